// Package prose finds the results that are reported in running text.
//
// A text is cleaned of markup (clean.go) and cut into terms such as a statistic
// or a p-value (lexicon.go, parse*.go). The terms are then grouped into results
// (group.go).
package prose

import (
	"context"
	"slices"
	"strings"

	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
	"mkreport/stats/work"
)

// Passage is a result and the bytes of the text that hold it.
type Passage struct {
	reported.Result
	Start, End int
}

// Results returns the results in plain text, Markdown or LaTeX, and what the text
// says of the methods of them all. isAmongMethods, which may be nil, tells whether
// an offset lies in a section on methods. The parts of a long text are read in
// parallel, and some are left out if ctx is cancelled.
func Results(ctx context.Context, text string, isAmongMethods func(offset int) bool) (passages []*Passage, general reported.Remarks) {
	sections := sectionsOf(text)
	_ = work.Each(len(sections), func(i int) error { // the caller looks at ctx
		sections[i].read(text)
		return ctx.Err()
	})
	var statements []statement
	for _, s := range sections {
		passages, statements = append(passages, s.passages...), append(statements, s.statements...)
	}
	for _, s := range statements {
		general |= s.general(isAmongMethods != nil && isAmongMethods(s.start))
	}
	for _, p := range passages {
		p.allow(general)
	}
	return passages, general
}

// section is a stretch of whole sentences, and what was found in it.
type section struct {
	start, end int
	passages   []*Passage
	statements []statement
}

// sectionsOf cuts a text between sentences.
func sectionsOf(text string) (sections []section) {
	const size = 64 << 10
	for start := 0; start < len(text); {
		end := nextSentence(text, start+size)
		sections, start = append(sections, section{start: start, end: end}), end
	}
	return sections
}

// nextSentence returns a place after from where a sentence surely starts, or the
// end of the text. It wants a number or a long word, a stop, space, and a capital.
func nextSentence(text string, from int) int {
	for c := (cursor{text, from}); c.at < len(text); c.at++ {
		if text[c.at] != '.' {
			continue
		}
		word := 0
		for word < 5 && c.ahead(-1-word)-'a' < 26 {
			word++
		}
		next := len(text) - len(strings.TrimLeft(text[c.at+1:], " \r\n"))
		if (word == 5 || isDigit(c.ahead(-1)) || c.ahead(-1) == ')') && next > c.at+1 && next < len(text) && text[next]-'A' < 26 {
			return next
		}
	}
	return len(text)
}

func (s *section) read(text string) {
	text = text[s.start:s.end]
	cleaned := clean(text)
	plain := string(cleaned.text)
	// add takes a passage whose ends are in the cleaned text.
	add := func(p *Passage) {
		start, end := cleaned.span(text, p.Start, p.End)
		start, end = balanced(text, start, end)
		if !isThreshold(&p.Result, text[:start], text[start:end]) {
			p.Start, p.End = s.start+start, s.start+end
			s.passages = append(s.passages, p)
		}
	}
	planned := 0 // the end of the last plan of a sample size
	parse(plain, func(each sentence) {
		groups, withP, earlier := each.groups(), 0, len(s.passages)
		for _, g := range groups {
			if g.p != nil {
				withP++
			}
		}
		for i, g := range groups {
			if g.end == 0 {
				continue
			}
			p := &Passage{Result: g.result()}
			namesOtherTest := p.Statistic == nil && p.Interval != nil && each.cues&(reported.RankTest|reported.CountsTest) != 0 ||
				p.Statistic != nil && p.Statistic.Family == reported.Fisher && each.cues&reported.RankTest != 0
			if namesOtherTest || g.sharesP(groups[max(0, i-2):min(len(groups), i+3)]) {
				p.Allowed |= reported.OtherMethod
			}
			g.addGroups(&p.Result, plain, each, withP == 1)
			if p.Share != nil && g.proportion.isApart {
				p.Share.Others = countsBefore(plain, g.start)
			}
			p.Start, p.End = g.start, g.end
			add(p)
		}
		if each.cues&reported.Headcount != 0 || slices.ContainsFunc(each.terms, func(t *term) bool { return t.role == sampleSize }) {
			for _, p := range totalsIn(plain, each) {
				add(p)
			}
		}
		if each.cues&reported.Aged != 0 {
			if p := agesIn(plain, each); p != nil {
				// It replaces the same range where that was read as a nameless number's.
				start, end := cleaned.span(text, p.Start, p.End)
				s.passages = append(s.passages[:earlier], slices.DeleteFunc(s.passages[earlier:], func(other *Passage) bool {
					return other.Interval != nil && other.P == nil && other.Start < s.start+end && s.start+start < other.End
				})...)
				add(p)
			}
		}
		if each.cues&reported.Powered != 0 && each.start >= planned {
			paragraph := paragraphAround(plain, each)
			if p := planIn(plain, paragraph); p != nil {
				add(p)
				planned = paragraph.end
			}
		}
	})
	slices.SortStableFunc(s.passages, func(a, b *Passage) int { return a.Start - b.Start })
	s.statements = statementsIn(plain)
	for i, found := range s.statements {
		s.statements[i].start = s.start + cleaned.source(found.start)
	}
}

// isThreshold reports whether a lone p is the level of significance, or that of a
// table's stars, and so no result.
func isThreshold(r *reported.Result, before, passage string) bool {
	if r.P == nil || r.P.Relation == printed.Equal || r.Statistic != nil || r.Interval != nil || r.Error != nil {
		return false
	}
	before = strings.TrimRight(before, " }:")
	isStarred := strings.HasSuffix(before, "*") || strings.HasSuffix(before, "†") || strings.HasSuffix(before, "‡") || passage[0] == '*' && !strings.Contains(strings.TrimLeft(passage, "*"), "*")
	return isStarred || r.Allowed&reported.Threshold != 0
}

// countsBefore returns the whole numbers in the few sentences before an offset.
func countsBefore(text string, offset int) (counts []float64) {
	const reach = 600
	for _, n := range Numbers(text[max(0, offset-reach):offset]) {
		if n.IsWhole() {
			counts = append(counts, n.Value.Float())
		}
	}
	return counts
}

// balanced widens a passage to close any bracket or markup that it cuts.
func balanced(source string, start, end int) (int, int) {
	for start > 0 && strings.IndexByte("*_$", source[start-1]) >= 0 {
		start--
	}
	if open := strings.LastIndexByte(source[max(0, start-len(`\textit{`)):start], '\\'); open >= 0 && source[start-1] == '{' {
		start = max(0, start-len(`\textit{`)) + open
	}
	for ; end < len(source); end++ {
		part, closer := source[start:end], strings.IndexByte(")]}$", source[end])
		if closer < 0 || closer == 3 && strings.Count(part, "$")%2 == 0 ||
			closer < 3 && strings.Count(part, "([{"[closer:closer+1]) <= strings.Count(part, source[end:end+1]) {
			break
		}
	}
	return start, end
}
