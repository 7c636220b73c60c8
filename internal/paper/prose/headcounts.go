package prose

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"mkreport/internal/base/lazy"
	"mkreport/internal/base/lists"
	"mkreport/internal/paper/reported"
)

// headcount is a number of subjects in a sentence.
type headcount struct {
	figure
	start, end int // the end is that of the words that say who they are
	of         subjects
	isRough    bool // or it is a bound, or counts things that are no subjects
}

// subjects is who a headcount counts.
type subjects uint8

const (
	someSubjects subjects = iota + 1 // "24 patients"
	allSubjects                      // "a total of 24"
	males
	females
	oneGroup  // "12 in the control group"
	oneSample // "n = 12"
	eachGroup // "12 per group"
)

func (s subjects) isSex() bool { return s == males || s == females }

// headcountsIn lists the numbers of subjects in a sentence.
func headcountsIn(text string, s sentence) (counts []headcount) {
	for c := (cursor{text[:s.end], s.start}); c.at < s.end; {
		start, h := c, headcount{start: c.at}
		switch {
		case c.ahead(0) == ' ' || c.letter() == 0 && !isDigit(c.ahead(0)):
			c.at++
			continue
		case c.phrase("a total of", "in total", "total sample size", "total sample", "total number", "total"):
			c.phrase("of", "was", "is")
			c.take(",=:")
			c.phrase("n =")
			h.of = allSubjects
		case c.phrase("n ="):
			h.of = oneSample
		case c.phrase("2 ×") && !new(c).phrase("2", "3", "4", "10"): // as in "2 × 54 infants"
			h.of = eachGroup
		case c.at == s.start || c.at == s.start+1 && c.ahead(-1) == ' ':
			h.of = someSubjects
		}
		isCount := !start.followsSign() && c.count(new(term), &h.figure) && c.ahead(0) != '/' && h.float() > 0 && !new(c).phrase("percent", "per cent")
		if !isCount {
			c = start
			if _, isNumber := c.number(); !isNumber {
				c.symbol()
			}
			c.at = max(c.at, start.at+1)
			continue
		}
		of := c.whoAreCounted()
		if of > someSubjects || h.of == 0 || of == 0 && h.of == eachGroup {
			h.of = of
		}
		if h.of != 0 && !start.endsLargerNumber() {
			h.end = c.at
			h.isRough = start.isHedged() || strings.HasSuffix(text[:h.start], "than ") || of == someSubjects && !namesSubjects(text[h.start:h.end])
			counts = append(counts, h)
		}
	}
	return counts
}

// followsSign reports whether the number at the cursor is a measure, a bound or the end of a range.
func (c cursor) followsSign() bool {
	sign, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(c.text[:c.at], " "))
	return strings.IndexByte(".-/", c.ahead(-1)) >= 0 || strings.ContainsRune("<>≤≥=≈±", sign) && isDigit(c.ahead(0))
}

// whoAreCounted consumes the words after a count, if they say who it counts.
func (c *cursor) whoAreCounted() (of subjects) {
	const mostWords = 7
	after := *c
	if bracket := after; bracket.take("([") && bracket.percentage(new(term)) && bracket.take(")]") {
		after = bracket
	}
	if part := after; part.phrase("of the", "out of", "of") && part.count(new(term), new(figure)) { // as in "11 of the 20 sites"
		after = part
	}
	isPlaced := false // a word such as "in" has come, so that the name of a group may follow
	for words := range mostWords {
		switch {
		case words < 2 && after.phrase("males", "male", "men", "boys", "M"):
			*c, of = after, males
		case words < 2 && after.phrase("females", "female", "women", "girls", "F"):
			*c, of = after, females
		case after.phrase("per", "each", "in each", "for each", "to each"):
			after.phrase("treatment", "study", "intervention", "trial", "experimental")
			if after.namesGroup() {
				*c, of = after, eachGroup
			}
			return of
		case after.phrase("in total", "total") && !isPlaced:
			*c = after
			return allSubjects
		case isPlaced && after.namesGroup():
			*c = after
			return oneGroup
		case words == 0 && new(after).phrase("with"): // as in "210 with 70 in one arm"
			return someSubjects
		case after.phrase("in", "to", "from"):
			isPlaced = true
		case after.phrase("and", "or", "of", "year", "years", "month", "months", "week", "weeks", "day", "days", "hours", "minutes", "times", "groups", "arms"):
			return of
		default:
			word := after.symbol()
			if word == "" {
				return of
			}
			if words < 4 && of == 0 && !isPlaced && isPlural(word) {
				*c, of = after, someSubjects
			}
			if strings.HasSuffix(word, "/group") || strings.HasSuffix(word, "/arm") {
				*c = after
				return eachGroup
			}
			after.take("-")
		}
	}
	return of
}

func isPlural(word string) bool {
	return len(word) > len("was") && strings.HasSuffix(word, "s") || slices.Contains([]string{"people", "children", "mice"}, word)
}

// namesSubjects reports whether a count and its words end by naming people or animals,
// or name nothing. Sessions and items are no sum of the subjects who had them.
func namesSubjects(words string) bool {
	last := strings.ToLower(words[strings.LastIndexAny(words, " -")+1:])
	endings := []string{"ents", "ants", "ers", "ists", "ians", "subjects", "adults", "individuals", "persons", "cases", "controls", "couples", "babies", "neonates",
		"people", "children", "animals", "mice", "rats", "dogs", "pigs", "birds", "survivors", "nurses", "athletes", "veterans", "undergraduates"}
	return !strings.Contains(words, "million") && (!isPlural(last) || slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(last, ending) }))
}

func (c *cursor) namesGroup() bool { return c.phrase("group", "arm", "condition") }

// totalsIn returns the numbers of subjects in a sentence that others should add up to.
func totalsIn(text string, s sentence) (passages []*Passage) {
	const most = 24 // beyond which the sentence is a table that has lost its layout
	if !mayHaveParts(text[s.start:s.end]) {
		return nil
	}
	counts := headcountsIn(text, s)
	if len(counts) > most {
		return nil
	}
	report := func(whole headcount, parts []headcount, total *reported.Total) {
		total.Sum = whole.Number
		total.Doubtful = total.Doubtful || whole.isRough || slices.ContainsFunc(parts, func(h headcount) bool { return h.isRough })
		passages = append(passages, &Passage{Result: reported.Result{Total: total}, Start: min(whole.start, parts[0].start), End: max(whole.end, parts[len(parts)-1].end)})
	}
	for i := 0; i < len(counts); i++ {
		if counts[i].of == eachGroup {
			if whole, total := totalOfEqualGroups(text, counts, i); total != nil {
				report(whole, counts[i:i+1], total)
			}
		} else if parts := partsFrom(counts, i); i > 0 && parts != nil {
			if whole, total := totalOfParts(text, counts, i, parts, s.cues&reported.Allocation != 0); total != nil {
				report(whole, parts, total)
				i += len(parts) - 1
			}
		}
	}
	return passages
}

// mayHaveParts is a quick test that spares most sentences a search for headcounts.
// Parts need a sign, a word for females or for each group, or two groups that subjects are in.
func mayHaveParts(sentence string) bool {
	if strings.Contains(sentence, "/") || strings.Contains(sentence, "×") {
		return true
	}
	groups, isPlaced := 0, false
	for c := (cursor{text: sentence}); c.at < len(sentence); c.at++ {
		start := c.at
		for isASCIILetter(c.ahead(0)) {
			c.at++
		}
		var buffer [len("condition")]byte
		if c.at-start > len(buffer) {
			continue
		}
		switch string(lower(buffer[:0], sentence[start:c.at])) {
		case "females", "female", "women", "girls", "f", "per", "each", "n":
			return true
		case "in", "to", "from":
			isPlaced = true
		case "group", "arm", "condition":
			if isPlaced {
				groups, isPlaced = groups+1, false
			}
		}
	}
	return groups > 1
}

// partsFrom returns the counts from one on that no subject can be in two of: the
// two sexes, or several groups.
func partsFrom(counts []headcount, first int) []headcount {
	end, of := first+1, counts[first].of
	if end < len(counts) && of.isSex() && counts[end].of.isSex() && of != counts[end].of && counts[end].start-counts[first].end <= len(" (100.0%), and ") {
		return counts[first : end+1]
	}
	for end < len(counts) && (of == oneGroup || of == oneSample) && counts[end].of == of {
		end++
	}
	if end-first < 2 {
		return nil
	}
	return counts[first:end]
}

var joinsCount = lazy.Regexp(`^ and \d`)

// totalOfParts relates some parts to the count before them, if they are its sexes,
// or stand right after it, or the sentence says that it was divided.
func totalOfParts(text string, counts []headcount, first int, parts []headcount, isDivided bool) (headcount, *reported.Total) {
	whole := counts[first-1]
	gap := text[whole.end:parts[0].start]
	switch {
	case whole.of.isSex() && parts[0].of.isSex():
		return whole, nil
	case isOpening(gap) && !strings.Contains(text[parts[0].end:parts[1].start], ")"):
	case whole.of == parts[0].of, whole.of == oneGroup, whole.of == eachGroup:
		return whole, nil
	case !parts[0].of.isSex() && !isDivided && len(gap) > len(", including "):
		return whole, nil
	}
	total := &reported.Total{Parts: lists.Map(parts, headcount.float), IsHeadcount: true}
	sum := lists.Sum(total.Parts)
	if i := slices.IndexFunc(counts, func(h headcount) bool { return h.float() == sum }); i >= 0 && whole.float() != sum {
		whole = counts[i]
	}
	// The parts may be of two counts together, or of a number that was not read as a count.
	total.Doubtful = first > 1 && counts[first-2].float()+whole.float() == sum || !parts[0].of.isSex() && strings.ContainsAny(gap, "0123456789")
	// A count that ends a bracket is an aside, and the parts that follow are of something else.
	total.Doubtful = total.Doubtful || strings.IndexAny(gap, ")]") == 0
	// Another count may stand between them, or a part be the total of a fraction.
	total.Doubtful = total.Doubtful || joinsCount().MatchString(gap) || slices.ContainsFunc(parts, func(h headcount) bool {
		return strings.HasSuffix(text[:h.start], "] of ") || strings.HasSuffix(text[:h.start], ") of ")
	})
	// The list may hold its own total, or go on to other subjects.
	for i, part := range total.Parts {
		total.Doubtful = total.Doubtful || part >= whole.float() || sum-part == whole.float() || lists.Sum(total.Parts[:i]) == whole.float()
	}
	return whole, total
}

// isOpening reports whether the text after a count is a few words that end by opening a bracket.
func isOpening(gap string) bool {
	words, rest, ok := strings.Cut(strings.ReplaceAll(gap, "[", "("), "(")
	return ok && strings.Count(words, " ") <= 4 && len(rest) < len("i.e., ")+1 && !strings.ContainsAny(words, ",;)0123456789")
}

// totalOfEqualGroups relates the size of each group to a neighbouring count of them all.
func totalOfEqualGroups(text string, counts []headcount, each int) (headcount, *reported.Total) {
	const mostGroups = 8
	size := counts[each].float()
	var whole headcount
	var total *reported.Total
	for _, i := range [...]int{each + 1, each - 1} {
		if i < 0 || i == len(counts) || counts[i].float() <= size || counts[i].float() > mostGroups*size {
			continue
		}
		gap := text[counts[min(i, each)].end:counts[max(i, each)].start]
		isAttached, groups := isOpening(gap) || gap == ", " || gap == ", with ", max(2, math.Round(counts[i].float()/size))
		isTotal := counts[i].of == allSubjects || isAttached && (counts[i].of == oneSample || i < each && counts[i].of != eachGroup && counts[i].of != oneGroup)
		if isTotal && (total == nil || groups*size == counts[i].float()) {
			whole, total = counts[i], &reported.Total{Parts: slices.Repeat([]float64{size}, int(groups)), IsHeadcount: true, IsOfEqualGroups: true,
				Doubtful: !isOpening(gap) && (counts[i].of != allSubjects || strings.ContainsAny(gap, "0123456789") || len(gap) > len(", giving a sample of ") ||
					new(cursor{text, counts[i].end}).phrase("completed", "finished", "remained", "were analysed", "were analyzed", "were evaluable"))}
		}
	}
	return whole, total
}
