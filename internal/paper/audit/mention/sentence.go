package mention

import (
	"regexp"
	"slices"
	"strings"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/audit/quantity"
)

// sentenceReader names the numbers of one sentence and groups them.
type sentenceReader struct {
	gaps     []string
	mentions []*Mention
	phrases  []*Phrase
	models   []*Mention    // for each number, an earlier one of the same list
	firsts   []int         // the first number of each phrase
	outer    quantity.Name // of the statistic whose degrees of freedom are being read
}

// isFiller reports whether a word says nothing of which result is meant.
func isFiller(word string) bool {
	switch word {
	case "of", "was", "were", "is", "are", "being", "a", "an", "the", "value", "values", "percent", "from", "between", "s", "only", "95", "90", "99":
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
	if m.End-m.Start > len(m.Text) && gap != "," {
		gap += "(" // its digits are subscripts, and F₂,₅₇ is F(2, 57)
		s.gaps[i] = gap
	}
	direct, nearby, others := namesBefore(gap)
	sign := strings.TrimRight(gap, spaces+"$£€")
	isBracketed := strings.HasSuffix(sign, "(") || strings.HasSuffix(sign, "[")
	// A mean may be of seizures, but a ratio is not of trials, and no name outlasts its clause.
	isMeasured := nearby.Kind != quantity.Unknown && nearby.Kind != quantity.Ratio && !strings.HasSuffix(gap, " the ") && !strings.HasSuffix(gap, ", and ")
	isCount := m.IsWhole() && !m.InPercent
	hasNext := i+1 < len(s.mentions)
	switch {
	case degrees().MatchString(tail(gap, 16)):
		m.Kind = quantity.DF
		s.outer, _, _ = namesBefore(degrees().FindString(tail(gap, 16)))
	case strings.Trim(gap, spaces) == "," && (s.outer.Kind != quantity.Unknown || previous != nil && previous.Kind == quantity.DF && m.IsWhole()):
		m.Kind = quantity.DF
	case s.outer.Kind != quantity.Unknown && strings.Trim(gap, spaces+")]}=") == "":
		m.Name, s.outer = s.outer, quantity.Name{}
	case hasNext && (rangeSign().MatchString(after) || pairSign().MatchString(after) && s.gaps[i+2] != ", and " && (direct.Kind.IsPair() || nearby.Kind.IsPair() || strings.HasSuffix(sign, "between") ||
		(isBracketed || gap == "; " && strings.HasSuffix(s.gaps[i-1], "(")) && i > 0 && strings.IndexAny(s.gaps[i+2], ")];") == 0 && after != " and ")) && (!strings.HasSuffix(sign, "from") || direct.Kind.IsPair() || nearby.Kind.IsPair()):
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
	case direct.Kind == quantity.Count && m.InPercent:
		m.Kind = quantity.Share
	case direct.Kind != quantity.Unknown && !direct.Kind.IsPair() && (direct.Kind != quantity.Count || m.IsWhole()):
		m.Name = direct
	case i > 0 && len(gap) < reach/2 && (strings.HasSuffix(sign, "±") || strings.HasSuffix(sign, "+/-")): // alone, it is a tolerance
		m.Kind = quantity.Spread
	case isCount && (gap == "/" || after == "/" || s.isPartOrWhole(i) || !isBracketed && s.counts(i, people(), withShare())):
		m.Kind = quantity.Count
	case s.isMultiple(i), strings.HasSuffix(sign, "factor of"), strings.HasSuffix(sign, " by") && slices.ContainsFunc(s.gaps[max(0, i-4):i+1], multiplies):
		m.Kind = quantity.Ratio
	case !isBracketed && (isChangedBy(gap) && !strings.HasPrefix(after, " of ") || changeOf().MatchString(tail(gap, reach)) || isChange(head(after, reach))):
		m.Kind = quantity.Estimate
		if m.InPercent && ofRatio().MatchString(tail(gap, reach)+ownPart(head(after, reach))) && !strings.Contains(head(after, 24), "point") {
			m.Kind = quantity.Ratio
		}
	case !m.IsWhole() && nearby.Kind == quantity.Unknown && (points().MatchString(head(after, reach)) || effectOf().MatchString(tail(gap, reach))):
		m.Kind = quantity.Estimate
	case m.InPercent:
		m.Name = s.percentName(i, nearby, isBracketed)
	case isBracketed && others == 0 && i > 1 && s.isPartOrWhole(i-1) && strings.IndexAny(after, ")]") == 0:
		m.Kind = quantity.Share
	case isBracketed && previous != nil && others <= 1 && !previous.Kind.Follows() && strings.IndexAny(after, ")]") == 0 && !strings.Contains(gap, ")"):
		m.Kind = quantity.Spread
	case isCount && !isMeasured && s.counts(i, counted(), ofThe()) && !units().MatchString(head(after, reach)), m.IsWhole() && s.continuesCounts(i):
		m.Kind = quantity.Count
	case previous != nil && (others <= 4 && contrast().MatchString(tail(gap, reach)) || nearby.Kind == quantity.Unknown && s.continuesList(i, others)):
		s.models[i] = s.model(i)
		m.Name = s.models[i].Name
	case !nearby.Kind.IsPair() && (!m.IsWhole() || nearby.Kind == quantity.Mean || nearby.Kind == quantity.Median):
		m.Name = nearby
	}
	return others
}

func multiplies(text string) bool { return multiplying().MatchString(tail(text, 2*reach)) }

// counts reports whether one of some cues follows a number, and shows that it counts something.
func (s *sentenceReader) counts(i int, cues ...*regexp.Regexp) bool {
	after := head(s.gaps[i+1], reach)
	if i+1 < len(s.mentions) && len(after) < reach {
		after += head(s.mentions[i+1].Text, reach)
	}
	isMoney := strings.ContainsAny(tail(s.gaps[i], 3), "$£€")
	return !isMoney && !measure().MatchString(after) && !preposition().MatchString(after) && slices.ContainsFunc(cues, func(cue *regexp.Regexp) bool { return cue.MatchString(after) })
}

// isPartOrWhole reports whether a number is either count of "65 of 158".
func (s *sentenceReader) isPartOrWhole(i int) bool {
	joins := func(i int) bool {
		return 0 < i && i < len(s.mentions) && outOf().MatchString(s.gaps[i]) && s.mentions[i-1].IsWhole() && s.mentions[i].IsWhole() && !s.mentions[i-1].IsPercent()
	}
	return joins(i) || joins(i+1)
}

// continuesCounts reports whether a number is the next of a list such as "315 patients to one arm, and 310 to the other".
func (s *sentenceReader) continuesCounts(i int) bool {
	after := head(s.gaps[i+1], reach)
	return i > 0 && s.phrases[len(s.phrases)-1].Mentions[0].Kind == quantity.Count && inList().MatchString(tail(s.gaps[i], 8)) &&
		ofGroup().MatchString(after) && !measure().MatchString(after) && !units().MatchString(after) && !period().MatchString(after)
}

// model returns the number of the last phrase to which number i is parallel. That is
// its first, unless the two share a name as in "SDs = 1.78 and 1.66".
func (s *sentenceReader) model(i int) *Mention {
	previous, phrase := s.mentions[i-1], s.phrases[len(s.phrases)-1].Mentions
	if previous.Kind == quantity.Index && !strings.Contains(s.gaps[i], ")") || plainJoint().MatchString(s.gaps[i]) && isSymbol(s.gaps[i-1]) && previous.Kind != quantity.P {
		return previous
	}
	return phrase[max(0, slices.IndexFunc(phrase, func(m *Mention) bool { return m.Kind != quantity.DF && m.Symbol != "n" }))]
}

// continuesList reports whether a number is the next of a list such as "0.73 for one marker and 0.61 for the other".
func (s *sentenceReader) continuesList(i, others int) bool {
	m, model, gap := s.mentions[i], s.model(i), s.gaps[i]
	if model.Kind == quantity.Count || model.InPercent != m.InPercent && model.Kind != quantity.Estimate || model.Kind.IsEnd() {
		return false
	}
	if plainJoint().MatchString(gap) {
		return !m.IsWhole() || model.IsWhole() && (model.Kind == quantity.Mean || model.Kind == quantity.Median)
	}
	return others <= 8 && !m.IsWhole() && m.Decimals() == model.Decimals() && nextItem().MatchString(tail(gap, reach))
}

// findPercentages marks the numbers that are in per cent, of which a list may say so only once, as in "28 and 21%".
func (s *sentenceReader) findPercentages() {
	for i, m := range slices.Backward(s.mentions) {
		after := s.gaps[i+1]
		isShared := i+1 < len(s.mentions) && s.mentions[i+1].InPercent && s.mentions[i+1].Decimals() == m.Decimals() && plainJoint().MatchString(after) && !isSymbol(s.gaps[i]) && (after != ", " || !m.IsWhole())
		m.InPercent = m.IsPercent() || isShared || percent().MatchString(head(after, 24))
	}
}

// percentName names a percentage: a share, unless the words before it or an earlier number of its list say otherwise.
func (s *sentenceReader) percentName(i int, nearby quantity.Name, isBracketed bool) quantity.Name {
	switch {
	case strings.HasPrefix(s.gaps[i+1], " of "):
	case !isBracketed && (nearby.Kind == quantity.Mean || nearby.Kind == quantity.Median || nearby.Kind == quantity.Index), nearby.Kind == quantity.Estimate && !s.mentions[i].IsPercent():
		return nearby
	case i > 0 && s.model(i).InPercent && s.model(i).Kind != quantity.Mean && (!isBracketed && s.continuesList(i, len(strings.Fields(s.gaps[i]))) || plainJoint().MatchString(s.gaps[i])):
		s.models[i] = s.model(i)
		return s.models[i].Name
	}
	return quantity.Name{Kind: quantity.Share}
}

// isMultiple reports whether a number is that of "2.3 times", and not of "11 times a day" or "2.5 × 10 m".
func (s *sentenceReader) isMultiple(i int) bool {
	after := head(s.gaps[i+1], reach)
	return multiple().MatchString(after) && !occasions().MatchString(after) && (i+1 == len(s.mentions) || strings.Trim(after, spaces) != "×")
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
	// What stands in brackets after an effect is its interval.
	effects := []quantity.Kind{quantity.Estimate, quantity.Ratio, quantity.Correlation, quantity.EffectSize}
	if gap := s.gaps[i]; i > 0 && slices.Contains(effects, s.mentions[i-1].Kind) && len(gap) < reach/2 && strings.ContainsAny(tail(gap, 2), "([,;") {
		return quantity.Interval
	}
	return quantity.From
}

// namesBefore returns the name that ends a gap, the last name of an estimate a
// little further back, and how many words are no part of a name.
func namesBefore(gap string) (direct, nearby quantity.Name, others int) {
	const farthest = 9
	text := tail(gap, 4*reach)
	words := slices.DeleteFunc(quantity.Words(plainNames(text)), isFiller)
	others = len(words)
	for _, f := range quantity.Find(words) {
		// A letter is a name only before a sign, and "or" only in capitals.
		isSigned := f.To == len(words) && !strings.HasSuffix(strings.TrimRight(text, spaces), ")") &&
			(strings.ContainsAny(tail(text, 4), "=") || f.Kind == quantity.P || strings.Contains(tail(text, 12), "OR") && f.Kind == quantity.Ratio || f.Kind == quantity.Statistic && strings.ContainsAny(tail(text, 1), "({[") ||
				f.Kind == quantity.Correlation && strings.HasSuffix(text, "(") || bareSymbol().MatchString(tail(text, 6)))
		isCapital := f.Kind == quantity.Ratio && capitalOR().MatchString(text)
		switch {
		case f.IsAmbiguous && !isSigned && (!isCapital || f.To == len(words)):
			continue
		case f.To == len(words) && (!f.Kind.IsSpread() || !strings.ContainsAny(tail(text, 3), ")]")):
			direct = f.Name
		case len(words)-f.To < 4 && (f.Kind == quantity.Statistic && isSymbol(text) || f.Kind == quantity.SD && f.To-f.From > 1 && !strings.ContainsAny(text, ")]")):
			nearby = f.Name
		case len(words)-f.To < farthest && (!f.Kind.Follows() || f.Kind.IsPair() && len(words)-f.To < 4) && f.Kind != quantity.Count && f.Kind != quantity.Share:
			nearby = f.Name
		}
		others -= f.To - f.From
	}
	if limits().MatchString(text) {
		direct = quantity.Name{Kind: quantity.Interval}
	}
	if strings.HasSuffix(strings.TrimRight(text, spaces+"="), "p") && strings.Contains(tail(text, 12), "η") {
		direct = quantity.Name{Kind: quantity.Index, Symbol: "eta2"}
	}
	return direct, nearby, others
}

// ornament is what hides a name: the subscript of M_{age}, the brackets of R²(adj), the plural of "HRs" or the Δ of Δχ².
var ornament = lazy.Regexp(`_\{[^}]+\}|~\w+~|([²F])(?: ?\(\pL+\.?\)| change)|\b([A-Z]{2,})s\b|[Δ∆](χ)`)

// lowerThan is the word of "3 lower (95% CI", which names no lower limit.
var lowerThan = lazy.Regexp(`\blower(?: [(\[]|[,;])`)

// plainNames returns text in which the lexicon finds the names that are meant.
func plainNames(text string) string {
	return lowerThan().ReplaceAllString(ornament().ReplaceAllString(text, "$1$2$3"), "less ")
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
	case len(phrase) >= longestPhrase:
		return Clause
	case previous.Kind == low && m.Kind == low.Mirrored() && len(phrase) == 1 && low != quantity.Lower:
		return Close // a range that qualifies nothing may run over several results
	case previous.Kind == low && m.Kind == low.Mirrored(), previous.Kind == quantity.DF && others == 0:
		return Tight
	case m.Kind == quantity.DF && strings.ContainsAny(tail(gap, 1), "({[") && slices.ContainsFunc(phrase, func(other *Mention) bool { return other.Kind == quantity.Statistic }):
		return Clause
	case m.Kind == quantity.P && (forTest().MatchString(s.gaps[i+1]) || otherTest().MatchString(tail(gap, reach)) && !strings.Contains(gap, "adj")):
		return Clause
	case newClause().MatchString(tail(gap, 4*reach)) && (others >= 3 && m.Kind.IsTest() || m.Kind.IsEnd() && strings.Contains(gap, "prediction")):
		return Clause
	case others >= 3 && strings.Contains(gap, ")") && strings.LastIndexByte(gap, '(') > strings.IndexByte(gap, ')') && previous.Kind.IsTest():
		return Clause // the brackets of one test have closed, and those of another open
	case m.Kind.IsTest() && newSubject().MatchString(gap) && previous.Kind.Follows():
		return Clause
	case previous.Standing == Background && (m.Kind.IsTest() || !m.Kind.Follows() && m.Kind != quantity.Share) && len(phrase) == 1:
		return Clause
	case !m.Kind.Follows() && !isSymbol(gap) && others == 0 && strings.Contains(gap, ")") && !strings.ContainsAny(gap, "(["):
		return Clause // it starts a new statement, as in "(SD 1.5); 26 women"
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
