// Package scan finds the statistical results in a paper and checks each against
// the other numbers printed with it.
//
// A text goes through four stages. It is cleaned of markup (clean.go), cut into
// terms such as a statistic or a p-value (lexicon.go, parse*.go), the terms are
// grouped into results (group.go), and each result is recomputed and judged by
// package verdict (check*.go). Package paper gets the text out of a file.
//
// A false accusation costs more than a miss, so a doubtful reading can confirm
// a result, but one that fails is only counted as unchecked.
package scan

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"mkreport/internal/findings"
	"mkreport/stats/printed"
)

// DefaultAlpha is the customary level of significance.
const DefaultAlpha = 0.05

// Finding is the verdict on one result. Its entry has no file or line until
// the caller, who knows where the text came from, gives it one.
type Finding struct {
	findings.Entry
	Start, End int // the bytes of the text that hold the result
}

// Text checks the results in plain text, Markdown or LaTeX. It also counts the
// p-values that had too little beside them to be checked. alpha is the level at
// which a change of significance is reported.
func Text(text string, alpha float64) (found []Finding, unchecked int) {
	return search(context.Background(), text, alpha)
}

// search is [Text], cut short if ctx is cancelled.
func search(ctx context.Context, text string, alpha float64) (found []Finding, unchecked int) {
	cleaned := clean(text)
	var general remarks
	parse(string(cleaned.text), func(s sentence) {
		general |= s.generalRemarks()
		for _, g := range s.groups(general) {
			if ctx.Err() != nil {
				return
			}
			checks := g.checks()
			if g.p != nil && g.p.looksLikeP() && !slices.ContainsFunc(checks, func(c *check) bool { return c.isP || c.Computed.IsNaN() }) {
				unchecked++
			}
			if len(checks) > 0 {
				f := Finding{Entry: entryOf(checks, alpha)}
				f.Start, f.End = cleaned.span(text, g.start, g.end)
				f.Text = oneLine(text[f.Start:f.End])
				found = append(found, f)
			}
		}
	})
	return found, unchecked
}

func (t *term) looksLikeP() bool {
	p := t.value.float()
	return 0 <= p && p <= 1 && !t.value.IsWhole() && t.name[0]|0x20 != 'n'
}

// span maps a part of the cleaned text to the source, and widens it to close
// any bracket or markup that it cuts.
func (c *cleaned) span(source string, start, end int) (int, int) {
	start, end = c.source(start), min(c.source(end-1)+1, len(source))
	for start > 0 && !utf8.RuneStart(source[start]) {
		start--
	}
	for end < len(source) && !utf8.RuneStart(source[end]) {
		end++
	}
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

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Typed is a number in prose.
type Typed struct {
	printed.Number
	Start, End int // its bytes in the text
}

// Numbers lists the numbers in prose. Digits that are part of a name, as in H0,
// χ², COVID-19 or v2.10, and of a date or version such as 4.3.1, are left out.
func Numbers(text string) []Typed {
	cleaned := clean(text)
	var numbers []Typed
	for c := (cursor{text: string(cleaned.text)}); c.at < len(c.text); {
		start, b := c.at, c.ahead(0)
		named := c.symbol() != ""
		if !named {
			if !isDigit(b) && (b != '.' && b != '-' || c.followsWord() || !c.startsNumber()) {
				c.at++
				continue
			}
			n, size := printed.Notation{}.Prefix(c.text[start:])
			c.at += max(size, 1)
			if size > 0 && !c.continuesAsName() {
				from, to := cleaned.source(start), cleaned.source(c.at-1)+1
				for to < len(text) && !utf8.RuneStart(text[to]) {
					to++
				}
				numbers = append(numbers, Typed{n, from, to})
				continue
			}
		}
		for strings.IndexByte(".-/", c.ahead(0)) >= 0 && isDigit(c.ahead(1)) {
			for c.at++; isDigit(c.ahead(0)); {
				c.at++
			}
		}
	}
	return numbers
}

// continuesAsName reports whether the number just read is the start of a
// version or a date, which have three parts.
func (c cursor) continuesAsName() bool {
	joint := c.ahead(0)
	if strings.IndexByte(".-/", joint) < 0 || !isDigit(c.ahead(1)) {
		return false
	}
	for c.at++; isDigit(c.ahead(0)); {
		c.at++
	}
	return joint == '.' || c.ahead(0) == joint && isDigit(c.ahead(1))
}
