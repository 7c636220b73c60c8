package mention

import (
	"slices"
	"strings"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lazy"
	"mkreport/internal/judge/findings"
	"mkreport/internal/paper/audit/quantity"
	"mkreport/internal/paper/flow"
	"mkreport/internal/paper/prose"
)

func inParagraph(text *flow.Flow, start int, paragraph string, part part) *Passage {
	section := text.SectionName(start)
	p := &Passage{Phrases: (&textReader{text: paragraph, part: part}).read(), IsSummary: part == summary || part == discussion}
	for _, phrase := range p.Phrases {
		phrase.Words = appendWords(phrase.Words, section, 0.05)
		phrase.finish()
		for _, m := range phrase.Mentions {
			m.Context = contextOf(paragraph, m)
			m.Start, m.End = start+m.Start, start+m.End
			m.Place, m.Last, m.Within = text.Place(m.Start), text.Place(m.End-1).Offset, findings.Within{Section: section}
		}
	}
	return p
}

// contextOf returns a number with a few whole words on each side.
func contextOf(paragraph string, m *Mention) string {
	before, after := tail(paragraph[:m.Start], 32), head(paragraph[m.End:], 20)
	if len(before) < m.Start {
		before = before[strings.IndexByte(before, ' ')+1:]
	}
	if at := strings.LastIndexByte(after, ' '); at >= 0 && m.End+len(after) < len(paragraph) {
		after = after[:at]
	}
	return english.Shorten(before+paragraph[m.Start:m.End]+after, 2*flow.LongestName)
}

// textReader cuts running text into sentences, and their numbers into phrases.
type textReader struct {
	text    string
	part    part
	phrases []*Phrase
}

// InLine returns the phrases of a line or cell that stands alone.
func InLine(text string) []*Phrase { return (&textReader{text: text, part: results}).read() }

var (
	sentenceEnd = lazy.Regexp(`[.!?]["”’)]?` + space + `+["“(]?[\p{Lu}\d]`)
	abbreviated = lazy.Regexp(`(?i)(?:\b(?:vs|al|figs?|eq|e\.g|i\.e|cf|no|approx|ca|pp?|ref|std|adj)|s\.[ed]|c\.i|d\.f)$`)
	// otherWork is what shows that a number was not found by this analysis.
	otherWork = lazy.Regexp(`(?i)et al|\b(?:previous|prior|earlier|other|published|recent|original|past|national|existing)(?:ly)? (?:[\w-]+ ){0,2}(?:stud|work|research|reports?\b|review|trial|estimate|literature|series|survey|finding|cohort|meta|data|sample)|` +
		`\b(?:reported|found|observed|obtained|described|published) (?:by (?:(?-i:\p{Lu})|others|the )|elsewhere|previously)|\breported (?:in|for)\b|\b(?:a|the|its) (?:reported|published|nominal)\b|\bfound in an?\b|literature|(?-i:\p{Lu})\w+,? \(?(?:19|20)\d\d[a-z]?[);]|` +
		`\bpower\b|\bassum|\bto detect\b`)
	variant = lazy.Regexp(`(?i)sensitivity analys|[a-z] \[\d+(?:[,–-] ?\d+)*\][.,;]|\bexclu[ds]|\brestrict(?:ed|ing)\b|\bimput|per[- ]protocol|\b(?:further|additional(?:ly)?) adjust|robustness|not shown|post[- ]hoc analys`)
	ownWork = lazy.Regexp(`(?i)\b(?:we|our|present|here|this study)\b`)
	// standard is what shows that a number is one to compare with.
	standard  = lazy.Regexp(`(?i)threshold|cut-?off|convention|benchmark|\bcriteri|\btarget|\b(?:usual|usually|customary|generally|typically|commonly|recommended)\b|\b(?:alpha|level|margin) of $`)
	explained = lazy.Regexp(`^(?:%| per ?cent)? of (?:the )?(?:[\w-]+ )?(?:varia|heterogeneity)`)
	hedge     = lazy.Regexp(`(?i)(?:\b(?:about|approximately|roughly|around|nearly|almost|some|(?:than|over|under|above|below)(?: the)?|least|exceeded|up to)|[~≈])` + space + `*[$£€]?$`)
	direction = lazy.Regexp(`(?i)\b(?:less|lower|fewer|smaller|shorter|lighter|slower|faster|worse|below|declin|decreas|reduc|fell|fall|drop|los[set]|cut|cost|negative|invers|deficit|gap|penalt|more|higher|greater|larger|longer|heavier|differ|improv)`)
	percent   = lazy.Regexp(`(?i)^` + space + `*(?:%|per ?cent|pp\b|(?:log|percentage)[ -]points?)`)
	multiple  = lazy.Regexp(`(?i)^` + space + `*(?:times|-?fold|×)`)
	rangeSign = lazy.Regexp(`^(?:` + space + `*[-–—−‐‑~]` + space + `*|(?: [\pL/]{1,7}| per cent)? to )[$£€]?$`)
	pairSign  = lazy.Regexp(`^(?:[,;]| and)` + space + `*[$£€]?$`)
	degrees   = lazy.Regexp(`(?:^|\PL)(?:[tFrQHZz]|[χXΧ](?:²|2|\^\{?2\}?))(?:_\{\w+\})?` + space + `?(?:_\{[(\[]?|[(\[])$`)
	// degreesAfter is the name that follows degrees of freedom.
	degreesAfter = lazy.Regexp(`^` + space + `*(?:d\.?f\b|degrees? of freedom)\.?(?:$|[^=]{2})`)
	preposition  = lazy.Regexp(`^ (?:for|in|among|with|at|on) `)
	// otherTest is a p-value that is named after its test, and forTest the same after the number.
	otherTest = lazy.Regexp(`\b[pP](?:[- ]values?)?(?: for |_\{| \()[^=;,.]{3,30}?[=:]?` + space + `*$`)
	forTest   = lazy.Regexp(`^ for (?:the )?(?:\w+ )?(?:interaction|trend|heterogeneity|difference)`)
	// withShare is the percentage that follows a count.
	withShare = lazy.Regexp(`^` + space + `+[(\[][\d.·]+%$`)
	// ofRatio is what changes by a ratio.
	ofRatio = lazy.Regexp(`\b(?:odds|hazards?|risks?|likely)\b`)
	// change is what follows a difference or an effect.
	change = lazy.Regexp(`(?i)^(?:[^\s,;()]* ){1,4}(?:less|lower|fewer|smaller|shorter|lighter|slower|faster|more|higher|greater|larger|longer|heavier|older|younger)\b|^` + space + `*(?:pp\b|(?:log|percentage)[ -]points?)`)
)

func (r *textReader) read() []*Phrase {
	numbers := withoutLabels(r.text, typedNumbers(r.text))
	start, line := 0, 0
	readTo := func(end int) {
		count := 0
		for count < len(numbers) && numbers[count].Start < end {
			count++
		}
		if count > 0 {
			r.readSentence(start, max(end, numbers[count-1].End), numbers[:count], line)
			end = max(end, numbers[count-1].End)
		}
		numbers, start, line = numbers[count:], max(start, end), line+1
	}
	for _, match := range sentenceEnd().FindAllStringIndex(r.text, -1) {
		if !abbreviated().MatchString(tail(r.text[:match[0]], 8)) {
			readTo(match[0] + 1)
		}
	}
	readTo(len(r.text))
	return r.phrases
}

func (r *textReader) readSentence(start, end int, numbers []prose.Typed, sentence int) {
	// gaps[i] is the text before number i, and the last that after them all.
	gaps := make([]string, len(numbers)+1)
	mentions := make([]*Mention, len(numbers))
	at := start
	for i, n := range numbers {
		gaps[i], at = r.text[min(at, n.Start):n.Start], n.End
		mentions[i] = &Mention{Number: n.Number, Text: onTheLine(r.text[n.Start:n.End]), Start: n.Start, End: n.End, Slot: Slot{Column: sentence}}
	}
	gaps[len(numbers)] = r.text[at:end]
	s := sentenceReader{gaps: gaps, mentions: mentions}
	hasDirection, isOthers := direction().MatchString(r.text[start:end]), false
	wording := wordingOf(gaps...)
	for i, m := range mentions {
		m.Wording = Wording{wording, i}
		others := s.name(i)
		m.Link = s.link(i, others)
		m.InPercent, m.IsRatio = percent().MatchString(head(gaps[i+1], 24)), multiple().MatchString(head(gaps[i+1], 12))
		if m.Kind == quantity.Count && (m.InPercent || m.IsPercent()) {
			m.Name = quantity.Name{Kind: quantity.Share}
		}
		m.InPercent = m.InPercent || m.Kind == quantity.Estimate && strings.HasPrefix(gaps[i+1], " points")
		// A sign belongs after "b =", whatever the sentence says.
		isSigned := strings.Contains(tail(gaps[i], 3), "=") && (m.Kind == quantity.Estimate || m.Kind == quantity.Correlation || m.Kind == quantity.Mean)
		m.HasDirection = m.Kind == quantity.Statistic || m.Kind == quantity.Unknown || strings.HasSuffix(gaps[i], " by ") || hasDirection && !isSigned
		if m.Link < Close {
			s.phrases, s.firsts = append(s.phrases, &Phrase{Line: len(r.phrases) + len(s.phrases)}), append(s.firsts, i)
			if cue := otherWork().FindStringIndex(gaps[i]); cue != nil {
				isOthers = !ownWork().MatchString(gaps[i][cue[1]:]) || strings.Contains(gaps[i], "power")
			} else {
				isOthers = isOthers && !ownWork().MatchString(gaps[i])
			}
		}
		phrase := s.phrases[len(s.phrases)-1]
		phrase.Mentions = append(phrase.Mentions, m)
		m.Standing = r.standing(m, gaps[i], gaps[i+1], isOthers || hedge().MatchString(tail(gaps[i], 20)) || m.Link < Close && standard().MatchString(tail(gaps[i], 32)))
	}
	s.firsts = append(s.firsts, len(mentions))
	isVariant, units := variant().MatchString(r.text[start:end]), unitsIn(r.text[start:end])
	for i, phrase := range s.phrases {
		phrase.Mentions[0].Units = units
		if i > 0 {
			inherit(phrase, s.phrases[i-1])
		}
		if isVariant {
			phrase.Mentions[0].Standing = max(phrase.Mentions[0].Standing, Variant)
		}
		s.addWords(i)
		if after := gaps[s.firsts[i+1]]; !strings.ContainsAny(head(after, 2), ")],;") && (otherWork().MatchString(ownPart(after)) || standard().MatchString(head(ownPart(after), 32))) {
			phrase.Mentions[0].Standing = Background
		}
	}
	r.phrases = append(r.phrases, s.phrases...)
}

// inherit names the estimate of a phrase after that of the one before it, if they go on alike.
func inherit(phrase, before *Phrase) {
	own, other := phrase.Mentions, before.Mentions
	if own[0].Kind == quantity.Unknown && len(own) > 1 && len(other) > 1 && (own[1].Kind == other[1].Kind || own[1].Kind.IsSpread() && other[1].Kind.IsSpread()) {
		own[0].Name = other[0].Name
	}
}

func (r *textReader) standing(m *Mention, before, after string, isOthers bool) Standing {
	isSymbol := strings.Contains(tail(before, 3), "=")
	isNamed := m.Kind != quantity.Unknown && m.Kind != quantity.Share && (m.Kind != quantity.Count || isSymbol) && m.Kind != quantity.From && m.Kind != quantity.To
	switch {
	case isOthers, !m.IsWhole() && strings.HasSuffix(before, " the ") && !m.IsPercent(), !isNamed && (r.part == setting || r.part == discussion) && !people().MatchString(head(after, reach)):
		return Background
	case isNamed:
		return Named
	case m.IsWhole() && m.Kind != quantity.Count:
		return Whole
	}
	return Bare
}

// sentenceReader names the numbers of one sentence and groups them.
type sentenceReader struct {
	gaps     []string
	mentions []*Mention
	phrases  []*Phrase
	firsts   []int         // the first number of each phrase
	outer    quantity.Name // of the statistic whose degrees of freedom are being read
}

// isFiller reports whether a word says nothing of which result is meant.
func isFiller(word string) bool {
	switch word {
	case "of", "was", "were", "is", "are", "a", "an", "the", "value", "values", "percent", "from", "between", "s", "only", "95", "90", "99":
		return true
	}
	return false
}

// name gives a number its kind, and counts the other words before it.
func (s *sentenceReader) name(i int) (others int) {
	m, gap, after := s.mentions[i], s.gaps[i], s.gaps[i+1]
	if m.Kind != quantity.Unknown {
		return 0 // it ends a range
	}
	var previous *Mention
	if i > 0 {
		previous = s.mentions[i-1]
	}
	if isLowered := m.End-m.Start > len(m.Text); isLowered && gap != "," {
		gap += "(" // F₂,₅₇ is F(2, 57)
		s.gaps[i] = gap
	}
	direct, nearby, others := namesBefore(gap)
	sign := strings.TrimRight(gap, spaces+"$£€")
	isBracketed := strings.HasSuffix(sign, "(") || strings.HasSuffix(sign, "[")
	hasNext := i+1 < len(s.mentions)
	switch {
	case degrees().MatchString(tail(gap, 16)):
		m.Kind, s.outer = quantity.DF, direct
	case s.outer.Kind != quantity.Unknown && strings.Trim(gap, spaces) == ",":
		m.Kind = quantity.DF
	case s.outer.Kind != quantity.Unknown && strings.Trim(gap, spaces+")]}=") == "":
		m.Name, s.outer = s.outer, quantity.Name{}
	case hasNext && (rangeSign().MatchString(after) || pairSign().MatchString(after) && (direct.Kind.IsPair() || nearby.Kind.IsPair() || strings.HasSuffix(sign, "between") ||
		isBracketed && i > 0 && strings.IndexAny(s.gaps[i+2], ")]") == 0 && after != " and ")) && (!strings.HasSuffix(sign, "from") || direct.Kind.IsPair() || nearby.Kind.IsPair()):
		m.Kind, s.mentions[i+1].Kind = s.pairName(i, direct, nearby).Ends()
		if direct.Kind.IsPair() || nearby.Kind.IsPair() {
			return min(others, 2)
		}
	case explained().MatchString(head(after, reach)), strings.Contains(tail(gap, reach), "variance explained"):
		m.Kind = quantity.Index
	case otherTest().MatchString(tail(gap, reach)):
		m.Kind = quantity.P
	case m.IsWhole() && degreesAfter().MatchString(head(after, 24)):
		m.Kind, others = quantity.DF, 0
	case direct.Kind.IsSpread() && strings.HasPrefix(strings.TrimLeft(after, spaces+"%"), "±"):
		m.Kind = quantity.Mean
	case direct.Kind != quantity.Unknown && !direct.Kind.IsPair():
		m.Name = direct
	case strings.HasSuffix(sign, "±"), strings.HasSuffix(sign, "+/-"):
		m.Kind = quantity.Spread
	case m.IsWhole() && (gap == "/" || after == "/" || !isBracketed && (people().MatchString(head(after, reach)) && !preposition().MatchString(after) || withShare().MatchString(head(after+s.textOf(i+1), reach)))):
		m.Kind = quantity.Count
	case multiple().MatchString(head(after, 12)), strings.HasSuffix(sign, "factor of"), strings.HasSuffix(sign, " by") && slices.ContainsFunc(s.gaps[max(0, i-4):i+1], multiplies):
		m.Kind = quantity.Ratio
	case !isBracketed && (strings.HasSuffix(sign, " by") && !strings.HasPrefix(after, " of ") || change().MatchString(head(after, reach))):
		m.Kind = quantity.Estimate
		if (m.IsPercent() || percent().MatchString(head(after, 24))) && ofRatio().MatchString(tail(gap, reach)+ownPart(head(after, reach))) && !strings.Contains(head(after, 24), "point") {
			m.Kind = quantity.Ratio
		}
	case m.IsPercent() && (isBracketed || nearby.Kind != quantity.Mean && nearby.Kind != quantity.Median) || percent().MatchString(head(after, 24)) && nearby.Kind == quantity.Unknown:
		m.Kind = quantity.Share
	case isBracketed && previous != nil && others <= 1 && !previous.Kind.Follows() && strings.IndexAny(after, ")]") == 0 && !strings.Contains(gap, ")"):
		m.Kind = quantity.Spread
	case m.IsWhole() && nearby.Kind == quantity.Unknown && counted().MatchString(head(after+s.textOf(i+1), reach)) && !units().MatchString(head(after, reach)) && !preposition().MatchString(after) && !strings.ContainsAny(tail(gap, 3), "$£€"):
		m.Kind = quantity.Count
	case previous != nil && (others <= 2 && (strings.Contains(gap, "vs") || strings.Contains(gap, "versus")) || (gap == " and " || gap == " to ") && !m.IsWhole()):
		m.Name = s.phrases[len(s.phrases)-1].Mentions[0].Name
	case !nearby.Kind.IsPair() && (!m.IsWhole() || nearby.Kind == quantity.Mean || nearby.Kind == quantity.Median):
		m.Name = nearby
	}
	return others
}

func multiplies(text string) bool { return strings.Contains(tail(text, 2*reach), "multipl") }

// textOf returns a number as it is typed, or nothing if the sentence has no more.
func (s *sentenceReader) textOf(i int) string {
	if i == len(s.mentions) {
		return ""
	}
	return s.mentions[i].Text
}

// pairName tells whether a range is an interval, quartiles or extremes. One with
// no name is like the last that had one.
func (s *sentenceReader) pairName(i int, names ...quantity.Name) quantity.Kind {
	for _, name := range names {
		if name.Kind.IsPair() {
			return name.Kind
		}
	}
	for j := i - 1; j >= 0; j-- {
		if kind := s.mentions[j].Kind; kind.IsEnd() {
			return kind
		}
	}
	return quantity.From
}

// namesBefore returns the name that ends a gap, the last name of an estimate a
// little further back, and how many words are no part of a name.
func namesBefore(gap string) (direct, nearby quantity.Name, others int) {
	const farthest = 9
	text := tail(gap, 4*reach)
	words := slices.DeleteFunc(quantity.Words(withoutSubscripts(text)), isFiller)
	others = len(words)
	for _, f := range quantity.Find(words) {
		// A letter is a name only before a sign, and "or" only in capitals.
		isSymbol := f.To == len(words) && !strings.HasSuffix(strings.TrimRight(text, spaces), ")") &&
			(strings.ContainsAny(tail(text, 4), "=") || f.Kind == quantity.P || strings.Contains(tail(text, 12), "OR") && f.Kind == quantity.Ratio || f.Kind == quantity.Statistic && strings.ContainsAny(tail(text, 1), "({[") ||
				f.Kind == quantity.Correlation && strings.HasSuffix(text, "("))
		switch {
		case f.IsAmbiguous && !isSymbol:
			continue
		case f.To == len(words) && (!f.Kind.IsSpread() || !strings.ContainsAny(tail(text, 3), ")]")):
			direct = f.Name
		case len(words)-f.To < 4 && (f.Kind == quantity.Statistic && strings.Contains(tail(text, 3), "=") || f.Kind == quantity.SD && f.To-f.From > 1 && !strings.ContainsAny(text, ")]")):
			nearby = f.Name
		case len(words)-f.To < farthest && (!f.Kind.Follows() || f.Kind.IsPair() && len(words)-f.To < 4) && f.Kind != quantity.Count && f.Kind != quantity.Share:
			nearby = f.Name
		}
		others -= f.To - f.From
	}
	if strings.HasSuffix(strings.TrimRight(text, spaces+"="), "p") && strings.Contains(tail(text, 12), "η") {
		direct = quantity.Name{Kind: quantity.Index, Symbol: "eta2"}
	}
	return direct, nearby, others
}

var subscript = lazy.Regexp(`_\{[^}]+\}|~\w+~`)

// withoutSubscripts drops the "age" of M_{age}, so that the name comes last.
func withoutSubscripts(text string) string {
	if !strings.ContainsAny(text, "_~") {
		return text
	}
	return subscript().ReplaceAllString(text, "")
}

// link says how a number follows the one before it, given the other words between them.
func (s *sentenceReader) link(i, others int) Link {
	if i == 0 {
		return Apart
	}
	m, previous, gap := s.mentions[i], s.mentions[i-1], s.gaps[i]
	phrase := s.phrases[len(s.phrases)-1].Mentions
	low, _ := previous.Kind.Ends()
	isRepeat := m.Kind != quantity.DF && slices.ContainsFunc(phrase, func(other *Mention) bool { return other.Name == m.Name || other.Kind.IsEnd() && m.Kind.IsEnd() })
	switch {
	case previous.Kind == low && m.Kind == low.Mirrored(), previous.Kind == quantity.DF && others == 0:
		return Tight
	case m.Kind == quantity.DF && strings.ContainsAny(tail(gap, 1), "({[") && slices.ContainsFunc(phrase, func(other *Mention) bool { return other.Kind == quantity.Statistic }):
		return Clause
	case m.Kind == quantity.P && (forTest().MatchString(s.gaps[i+1]) || otherTest().MatchString(tail(gap, reach)) && !strings.Contains(gap, "adj")):
		return Clause
	case others >= 3 && strings.Contains(gap, ")") && strings.LastIndexByte(gap, '(') > strings.IndexByte(gap, ')') && previous.Kind.IsTest():
		return Clause // the brackets of one test have closed, and those of another open
	case previous.Standing == Background && (m.Kind.IsTest() || !m.Kind.Follows() && m.Kind != quantity.Share) && len(phrase) == 1:
		return Clause
	case m.IsWhole() && (strings.TrimSpace(gap) == "of" || gap == "/"):
		return Close
	case m.Kind == quantity.Share && (previous.Kind == quantity.Unknown && !previous.IsWhole() || strings.HasSuffix(s.gaps[i-1], " of the ")):
		return Clause // it is no share of the number before
	case isRepeat, m.Kind == quantity.Unknown, strings.Contains(gap, " vs") || strings.Contains(gap, "versus"):
		return Clause
	case others <= 1 && ((m.Kind == quantity.Statistic || m.Kind == quantity.DF) && strings.HasPrefix(gap, ")") || m.Kind == quantity.Index && !previous.Kind.IsTest()):
		return Close // it is often from another part of the output
	case others == 0, others == 1 && m.Kind.IsTest() && strings.ContainsAny(tail(gap, 6), ";,"), others <= 2 && !m.Kind.IsTest() && (m.Kind.Follows() || m.Kind == quantity.Share && strings.ContainsAny(tail(gap, 1), "([")):
		return Tight
	case others <= 8 && (m.Kind.Follows() || m.Kind == quantity.Share && strings.ContainsAny(tail(gap, 1), "([")) && (m.Kind != quantity.From || strings.ContainsAny(tail(gap, 2), "([,")):
		return Close
	case m.Kind.IsSpread() && m.Kind != quantity.Spread && others <= 20:
		return Close
	}
	return Clause
}

// ownPart returns the words after a number up to the end of its clause.
func ownPart(after string) string {
	if strings.HasPrefix(after, ")") && strings.ContainsAny(head(after, 2), ",;") {
		return ""
	}
	for _, stop := range [...]string{",", ";", " and ", " but ", " than ", " whereas ", " while ", " nor ", " compared ", " versus ", " vs"} {
		after, _, _ = strings.Cut(after, stop)
	}
	return after
}

// addWords gives a phrase the words of its sentence, of which those of its own clause count most.
func (s *sentenceReader) addWords(index int) {
	const own, around = 1, 6
	const rest, before, after = 0.05, 0.15, 0.05
	phrase, from, to := s.phrases[index], s.firsts[index], s.firsts[index+1]
	for i := max(0, from-around); i < min(len(s.gaps), to+around); i++ {
		gap := s.gaps[i]
		former := ""
		if i > 0 && !strings.ContainsAny(head(gap, 1), ")]") {
			former = ownPart(gap)
		}
		switch {
		case i == from:
			phrase.Words = appendWords(appendWords(phrase.Words, former, before), gap[len(former):], own)
		case i == to:
			phrase.Words = appendWords(appendWords(phrase.Words, former, own), gap[len(former):], after)
		case from < i && i < to:
			phrase.Words = appendWords(phrase.Words, gap, own)
		default:
			phrase.Words = appendWords(phrase.Words, gap, rest)
		}
	}
	if from > around {
		phrase.Words = appendWords(phrase.Words, s.gaps[0], rest)
	}
}
