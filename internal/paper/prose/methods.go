package prose

import (
	"slices"
	"strings"
	"sync"

	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
)

// RemarksIn returns what some words, such as a table's notes, say of a method.
func RemarksIn(text string) reported.Remarks { return remarksOf(string(clean(text).text), cue) }

// remarksOf returns the remarks of the phrases in cleaned text, up to some role.
func remarksOf(text string, last role) (found reported.Remarks) {
	for c := (cursor{text: text}); c.at < len(text); c.at++ {
		if c.letter() == 0 && !isDigit(c.ahead(0)) {
			continue
		}
		for _, e := range lookUp(new(c).letters()) {
			if after := c; e.remarks != 0 && remark <= e.role && e.role <= last && after.phrase(e.pattern) && !c.isNegated() {
				found |= e.remarks
			}
		}
		c.letters()
	}
	return found
}

func (c cursor) isNegated() bool {
	before := c.text[:c.at]
	return strings.HasSuffix(before, " not ") || strings.HasSuffix(before, " no ") || strings.HasSuffix(before, " without ")
}

// statement is a sentence that says how results were found, and reports none.
type statement struct {
	remarks reported.Remarks
	start   int // its offset in the paper
}

// methodStems are parts of the words that a statement has. Searching for them
// spares the parser most sentences.
var methodStems = [...]string{"tail", "sided", "Tukey", "Bonferroni", "Holm", "Scheff", "Dunnett", "Games", "FDR", "false disc", "ermut", "PERMANOVA", "ootstrap",
	"Wilcoxon", "Whitney", "Kruskal", "parametric", "quivalence", "TOST", "inferiority", "ized ", "ised ", "Greenhouse", "Huynh", "phericity", "epeated", "n-subj", "rossover", "ross-over", "t-mouth", "xact test", "xact Test"}

// statementsIn finds the statements in cleaned text, with offsets in that text.
func statementsIn(text string) (found []statement) {
	const reach = 400 // bytes, within which a sentence's ends are sought
	var places []int
	starts, code := stemStarts(), uint16(0)
	for last := range len(text) {
		if code = trigram(code, text[last]); !starts[code] || last < 2 {
			continue
		}
		at := last - 2
		for _, stem := range methodStems {
			if stem[0] == text[at] && strings.HasPrefix(text[at:], stem) && (stem[0] != 'i' || stem[1] == 'n' || strings.HasSuffix(text[:at], "tandard")) {
				places = append(places, at+len(stem)-1)
			}
		}
	}
	slices.Sort(places)
	end := 0
	for _, at := range places {
		if at < end {
			continue
		}
		start := at
		for start > max(end, at-reach) && !(cursor{text, start}).followsSentence() {
			start--
		}
		for end = at + 1; end < min(len(text), at+reach) && !(cursor{text, end}).followsSentence(); {
			end++
		}
		if remarks := remarksOf(text[start:end], cue); remarks != 0 && !reportsResult(text[start:end]) {
			found = append(found, statement{remarks, start})
		}
	}
	return found
}

func (c cursor) followsSentence() bool {
	return c.ahead(-1) == '\n' || c.ahead(-1) == '.' && c.endsSentence()
}

func reportsResult(text string) (found bool) {
	parse(text, func(s sentence) {
		found = found || slices.ContainsFunc(s.terms, func(t *term) bool {
			return t.role == statistic || t.role == pValue && t.value.Relation == printed.Equal && t.value.float() != 0.05
		})
	})
	return found
}

// general returns what the statement says of the whole paper. A choice of tails
// holds there only if it is among the methods, or is said of all tests.
func (s statement) general(isAmongMethods bool) reported.Remarks {
	said := s.remarks & (reported.RankTest | reported.Resampled | reported.Corrections | reported.NonSpherical | reported.Repeated | reported.Paired | reported.ExactTest)
	if said&reported.Corrections != 0 {
		said |= reported.Multiplicity
	}
	if s.remarks&reported.Equivalence != 0 {
		said |= reported.OneTailed | reported.Equivalence
	}
	if s.remarks&reported.OfCoefficients != 0 {
		said |= s.remarks & reported.Standardised
	}
	if isAmongMethods || s.remarks&reported.Universal != 0 {
		said |= s.remarks & (reported.OneTailed | reported.TwoTailed)
	}
	return said
}

// allow lets what is said elsewhere hold for a passage. Corrections are for
// comparisons of pairs, so they do not reach an F or a χ².
func (p *Passage) allow(remarks reported.Remarks) {
	if p.Statistic != nil && p.Statistic.Family.IsUpperTailed() {
		remarks &^= reported.Corrections | reported.OneTailed
	}
	p.Allow(remarks)
}

// stemStarts marks how each of methodStems begins, so that one pass finds them all.
var stemStarts = sync.OnceValue(func() (starts *[1 << 15]bool) {
	starts = new([1 << 15]bool)
	for _, stem := range methodStems {
		starts[trigram(trigram(trigram(0, stem[0]), stem[1]), stem[2])] = true
	}
	return starts
})

// trigram adds a letter to a code of the last three, whatever their case.
func trigram(code uint16, letter byte) uint16 { return (code<<5 | uint16(letter&31)) & (1<<15 - 1) }
