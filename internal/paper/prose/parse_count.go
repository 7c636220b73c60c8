package prose

import (
	"slices"
	"strings"

	"mkreport/stats/printed"
	"mkreport/stats/wide"
)

// counted reads a term that starts with the number f: a count with its
// percentage, in either order, or the number of comparisons.
func (p *parser) counted(f figure, after cursor) bool {
	t := term{sense: sense{role: proportion}}
	if before := p.ahead(-1); before == '/' || before == '.' || before == '-' || before == ':' && isDigit(p.ahead(-2)) {
		return false
	}
	ok := false
	if c := p.cursor; c.percentage(&t) {
		after = c
		ok = after.countsAfterPercentage(&t)
		// A percentage far below that of its counts may be a drug's strength, as in "1% (11 of 12)".
		t.doubtful = t.doubtful || ok && 8*t.value.float() < t.part.float()/t.whole.float()
		// In "10% to 40% (77 of 212)" it bounds a class, whose members are counted.
		t.doubtful = t.doubtful || p.isBound() || p.isHedged()
	} else if f.IsWhole() && f.Value.Sign() >= 0 {
		if end := after; end.comparisons() {
			p.add(term{sense: sense{role: remark}, comparisons: f.float()}, end)
			return true
		}
		if p.namesCategories(f, after) {
			return false
		}
		t.part = f
		// In "none of the 40 (20%) who left" the percentage is that of the 40.
		t.doubtful = p.isHedged() || f.Value.IsZero() && p.letter() > 0
		after.spacedThousands(&t, &t.part)
		ok = after.restOfCounts(&t, strings.IndexByte("([", p.ahead(-1)) >= 0)
	}
	if ok {
		// Numbers with words between them are one result only if they roughly agree.
		share := t.part.float() / t.whole.float()
		t.doubtful = t.doubtful || t.isWordy && max(share, t.value.float()) > 3*min(share, t.value.float())
		// "1 of the 3 arms" picks one, "1 out of 4 women" is a rate, and "15/92 (8%) group" names a dose.
		t.doubtful = t.doubtful || t.isSpelled && t.part.float() == 1 && t.whole.float() < 10 || new(after).phrase("group", "groups", "arm", "arms")
		// A percentage with its own interval may be a model's estimate, and "rated 5/5" is a score.
		t.doubtful = t.doubtful || after.seesInterval() || !t.isSpelled && slices.Contains([]string{"rated", "scored", "scoring", "rating"}, p.previous)
		// A smaller percentage beside "of these 19" may be of all who were enrolled.
		t.doubtful = t.doubtful || t.isOfSubset && t.value.float() < share
		p.add(t, after)
	}
	return ok
}

// seesInterval reports whether a confidence interval comes next.
func (c cursor) seesInterval() bool {
	c.take(",;([")
	c.percentage(new(term))
	return c.phrase("CI", "CI95", "confidence")
}

// isHedged reports whether the word before the cursor makes a number a rough one.
func (c cursor) isHedged() bool {
	before := strings.TrimSuffix(c.text[max(0, c.at-len("(approximately ")):c.at], " ")
	word := before[strings.LastIndexAny(before, " ([\n")+1:]
	return slices.ContainsFunc([]string{"≈", "about", "approximately", "nearly", "almost", "roughly", "around", "but"}, func(hedge string) bool { return strings.EqualFold(word, hedge) })
}

// isBound reports whether the number at the cursor is a bound, or the end of a range.
func (p *parser) isBound() bool {
	before := strings.TrimSuffix(p.text[:p.at], " ")
	start := strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(before, " to"), " and"), "%")
	endsRange := start != before && start != "" && isDigit(start[len(start)-1]) && (strings.HasSuffix(before, "% to") || strings.Contains(start[max(0, len(start)-len("between 100.0")):], "between"))
	return endsRange || strings.HasSuffix(before, "<") || strings.HasSuffix(before, ">") || slices.Contains([]string{"below", "above", "under", "over", "than"}, strings.ToLower(p.previous))
}

// namesCategories reports whether the number starts the likes of "grade 3/4" or "2019/2020".
func (p *parser) namesCategories(first figure, after cursor) bool {
	if !after.take("/") {
		return false
	}
	second, _ := after.number()
	word := strings.TrimSuffix(strings.ToLower(p.previous), "s")
	return slices.Contains([]string{"grade", "stage", "phase", "type", "level", "score", "ecog", "nyha"}, word) && second.float() < 10 ||
		first.float() > 1900 && first.float() < 2100 && second.float() == first.float()+1 ||
		strings.HasSuffix(strings.TrimSuffix(p.text[:p.at], "of "), "acuity ")
}

// countOfTotal reads on from the first word of "Of the 80 patients, 23 (29%)".
func (p *parser) countOfTotal(c cursor) bool {
	t := term{sense: sense{role: proportion}, isApart: true}
	c.phrase("the", "these")
	if !c.count(&t, &t.whole) || t.whole.Value.IsZero() {
		return false
	}
	c.nouns(3)
	ok := c.take(",") && c.count(&t, &t.part) && c.take("([") && c.percentage(&t) && c.take(")]") && !new(c).phrase("of", "out of")
	// A smaller percentage may be of a larger total, such as all who were enrolled.
	t.doubtful = t.doubtful || t.value.float() < t.part.float()/t.whole.float()
	if ok {
		p.add(t, c)
	}
	return ok
}

var numberWords = [...]string{"none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
	"thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
	"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}

// spelled consumes a number below a thousand that is written in words.
func (c *cursor) spelled() (figure, bool) {
	value, ok := c.belowHundred()
	if !ok {
		return figure{}, false
	}
	after := *c
	after.take("-")
	if value < 10 && after.phrase("hundred") {
		*c = after
		after.phrase("and")
		rest, hasRest := after.belowHundred()
		if hasRest {
			*c = after
		}
		value = 100*value + rest
	}
	return figure{Number: printed.Integer(wide.New(float64(value)))}, true
}

func (c *cursor) belowHundred() (int, bool) {
	after := c.spaced()
	var buffer [16]byte
	value := slices.Index(numberWords[:], string(lower(buffer[:0], after.letters())))
	if value < 0 {
		return 0, false
	}
	if value >= 20 {
		value = 10 * (value - 18)
		if units := after; units.take("-") || units.ahead(0) == ' ' {
			units = units.spaced()
			if i := slices.Index(numberWords[:10], units.letters()); i > 0 {
				value, after = value+i, units
			}
		}
	}
	*c = after
	return value, true
}

// numberWord reads a term that starts with a number in words.
func (p *parser) numberWord() bool {
	after := p.cursor
	f, ok := after.spelled()
	return ok && !p.endsLargerNumber() && p.counted(f, after)
}

// endsLargerNumber reports whether the number at the cursor is the last words of one such as "a hundred and twelve".
func (c cursor) endsLargerNumber() bool {
	before := strings.TrimSuffix(strings.TrimRight(c.text[:c.at], " -"), " and")
	return strings.HasSuffix(before, "hundred") || strings.HasSuffix(before, "thousand")
}

// comparisons consumes the likes of "pairwise tests". It may move c even if it fails.
func (c *cursor) comparisons() bool {
	c.phrase("pairwise", "planned", "post hoc", "multiple")
	return c.phrase("comparisons", "tests", "contrasts")
}

func (c *cursor) percentage(t *term) bool {
	after := *c
	isRough := after.phrase("approximately", "about", "≈")
	relation, _ := after.relation()
	f, ok := after.number()
	f.Relation = relation
	if ok && !f.IsPercent() && after.phrase("percent", "per cent") {
		f.Number = f.AsPercent()
	}
	if !ok || !f.IsPercent() || f.Value.Sign() < 0 {
		return false
	}
	*c, t.value, t.doubtful = after, f.decimal(), t.doubtful || isRough
	return true
}

// count consumes a whole number that is not a part of a date or of a compound word.
func (c *cursor) count(t *term, f *figure) bool {
	after := *c
	n, ok := after.number()
	if !ok {
		n, ok = after.spelled()
	}
	if !ok {
		return false
	}
	if !n.IsWhole() || n.Value.Sign() < 0 || n.hasLeadingZero() || after.ahead(0) == '-' || after.letter() > 0 {
		return false
	}
	*c, *f = after, n
	c.spacedThousands(t, f)
	return true
}

// spacedThousands goes on with a count such as 12 345, which may be two numbers.
func (c *cursor) spacedThousands(t *term, f *figure) {
	for f.float() < 1e9 && (len(f.Digits()) <= 3 || t.doubtful) && c.ahead(0) == ' ' && startsWithGroup(c.text[c.at+1:]) {
		f.Number, t.doubtful = f.WithDigits(f.Digits()+c.text[c.at+1:c.at+4], 0), true
		c.at += 4
	}
}

// outOf consumes the total: "/80", "of 80" or "out of the 80".
func (c *cursor) outOf(t *term) bool {
	after := *c
	slash, hasNoun := after.take("/"), false
	if !slash {
		after.nouns(1)
		hasNoun = after.at > c.at
		t.isWordy, t.isSpelled = hasNoun, true
		if !after.phrase("of", "out of") {
			return false
		}
		if _, isCount := new(*c).spelled(); isCount { // the number before it is a citation
			return false
		}
		t.isOfSubset = after.phrase("these", "those")
		after.phrase("a total of", "the", "all")
	}
	if !after.count(t, &t.whole) || after.ahead(0) == '/' || t.whole.Value.IsZero() || slash && t.whole.Value.Less(t.part.Value) {
		return false
	}
	// In "28 eyes of 14 patients" and "7 (22%) of two drugs" the second number is no total.
	t.doubtful = t.doubtful || (hasNoun || !isDigit(after.ahead(-1))) && t.whole.float() < t.part.float() || !isDigit(after.ahead(-1)) && t.whole.float() < 10
	// A number with a unit is a dose or a measure.
	t.doubtful = t.doubtful || new(after).phrase("mg", "g", "ml", "μg", "mcg", "mmHg", "mm", "cm", "IU", "min", "h")
	// "0/1" and "1/2" often name grades.
	t.doubtful = t.doubtful || slash && t.whole.float() <= 4 && t.whole.float() == t.part.float()+1
	*c = after
	return true
}

// nouns consumes up to so many words that name what was counted.
func (c *cursor) nouns(most int) {
	for range most {
		after := *c
		if after.phrase("of", "out", "with", "had", "have", "at", "and", "or", "than", "who", "to", "from", "in", "for", "percent") || after.symbol() == "" {
			return
		}
		for after.ahead(0) == '-' {
			after.at++
			after.letters()
		}
		*c = after
	}
}

// restOfCounts reads on from the first count of "23/80 (29%)", "23 of 80
// patients (29%)", "(23/80; 29%)" or "23 (29%) of 80".
func (c *cursor) restOfCounts(t *term, inBrackets bool) bool {
	if !c.outOf(t) {
		c.nouns(1)
		if !c.take("([") || !c.percentage(t) || !c.take(")]") || c.sees("/") {
			return false
		}
		if !c.outOf(t) {
			t.whole, t.isApart = figure{}, true
		}
		return true
	}
	if c.take("=") {
		return c.percentage(t)
	}
	start := c.at
	c.nouns(3)
	t.isWordy = t.isWordy || strings.Count(c.text[start:c.at], " ") > 1
	if after := *c; after.phrase("in the", "in") { // "in the placebo group"
		after.nouns(3)
		if strings.HasSuffix(after.text[:after.at], "group") || strings.HasSuffix(after.text[:after.at], "arm") {
			*c = after
		}
	}
	if after := *c; after.take(",") && after.phrase("or") {
		*c = after
		return c.percentage(t)
	}
	opened := c.take("([")
	if !opened && (!inBrackets || !c.take(",;")) || !c.percentage(t) || !c.sees(")];,") {
		return false
	}
	if next := *c; next.take(",") && next.percentage(new(term)) && !next.phrase("CI", "confidence") {
		t.doubtful = true // it starts a list of percentages
	}
	if opened {
		c.take(")]")
	}
	return true
}

// countsAfterPercentage reads on from the percentage of "29% (23/80)", "29% of
// patients (23 of 80)" or "(29%; 23/80)".
func (c *cursor) countsAfterPercentage(t *term) bool {
	if c.phrase("of the", "of") {
		c.nouns(3)
	}
	opened := c.take("([")
	if !opened && !c.take(",;") {
		return false
	}
	c.phrase("n =", "n=", "n/N =")
	if !c.count(t, &t.part) || !c.outOf(t) {
		return false
	}
	c.nouns(2)
	if after := *c; opened && after.take(",;") && after.percentage(new(term)) && after.sees(")];") {
		return false // the counts have their own percentage
	}
	// A percentage before a list of counts may be of them all together.
	if after, next := *c, new(term); after.take(",;") && after.count(next, &next.part) && after.outOf(next) {
		t.doubtful = true
	}
	if !opened { // the bracket is not the result's own
		return c.sees(")]")
	}
	return c.take(")]") || c.sees(";,")
}
