package prose

import (
	"slices"
	"strings"

	"mkreport/internal/paper/reported"
)

// sentence holds the terms of one sentence, and what its other words say.
type sentence struct {
	start, end int // in the cleaned text
	terms      []*term
	cues       reported.Remarks
}

// term is a part of a result: a statistic, a p-value, an interval and so on.
// Its sense's doubtful field means that the reading may be wrong, so that the
// term can confirm a result but never accuse one.
type term struct {
	sense
	start, end int    // in the cleaned text
	name       string // as printed
	linked     bool   // nothing but punctuation and qualifiers lies between it and the term before
	tight      bool   // not even punctuation

	value       figure
	degrees     []reported.Degrees // the ways to read a statistic's degrees of freedom
	size        float64            // the N in a statistic's brackets
	low, high   figure             // an interval's limits
	level       float64            // and its coverage, or 0 if that is not stated
	eitherSign  bool               // its upper limit follows two hyphens, as in -0.5--0.2
	part, whole figure             // the counts of a proportion
	// isApart marks an interval that is not of the number before it, or a total
	// that stands apart from its count, as in "Of the 80, 23 (29%)".
	isApart     bool
	isWordy     bool    // words stand between the numbers of a proportion
	isOfSubset  bool    // its total is "these" or "those"
	isSpelled   bool    // its counts are joined by "of", and not by a slash
	comparisons float64 // how many a correction is for
}

func (p *parser) endSentence() {
	if len(p.terms) > 0 || p.cues&reported.Headcount != 0 {
		p.end = p.at
		p.emit(p.sentence)
	}
	p.sentence, p.gap, p.label, p.loose.end = sentence{terms: p.terms[:0]}, gap{}, nil, 0
	p.skipPlainSentences()
	p.start = p.at
}

// skipPlainSentences passes the sentences that have no digit, and so no result.
// They are most of a paper.
func (p *parser) skipPlainSentences() {
	for c := p.cursor; c.at < len(c.text); {
		b := c.text[c.at]
		c.at++
		switch {
		case b > '?', b == ' ':
		case isDigit(b):
			return
		case b == '\n', (b == '.' || b == '?' || b == '!') && c.endsSentence():
			p.cursor = c
		}
	}
}

// endsSentence reports whether the stop just read is followed by a new sentence.
func (c cursor) endsSentence() bool {
	after := c
	after.take(`)"'`)
	if next := after.ahead(1); after.ahead(0) != ' ' || 'a' <= next && next <= 'z' {
		return false
	}
	before := c.text[:c.at-1]
	return !slices.ContainsFunc([]string{" vs", " al", "Fig", "Exp", "e.g", "i.e", " cf"}, func(abbreviation string) bool { return strings.HasSuffix(before, abbreviation) })
}
