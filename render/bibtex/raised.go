package bibtex

import (
	"strings"

	"mkreport/internal/base/lazy"
)

// pageLocator matches what a raised number can carry: "p. 3" or "pp. 3–5".
var pageLocator = lazy.Regexp(`^(, )?(pp?)\.?[ \x{a0}]?(\d[\d–-]*)$`)

// raised words a citation as the AMA does, in superscript: 1-3,5 or 1(p3).
// It returns nil for one with other words, which must stay on the line.
func (l *Library) raised(cites []Cite) []Span {
	var parts [][]Span
	for _, cite := range cites {
		locator := pageLocator().FindStringSubmatch(suffix(cite.Suffix))
		if cite.Prefix != "" || cite.Suffix != "" && locator == nil {
			return nil
		}
		part := l.mention(cite)
		if locator != nil {
			part = wrapped("", part, "("+locator[2]+strings.ReplaceAll(locator[3], "–", "-")+")")
		}
		parts = append(parts, part)
	}
	if l.areBare(cites) {
		parts = l.ranges(cites, "-")
	}
	spans := joined(",", parts...)
	for i := range spans {
		spans[i].Raised = true
	}
	return spans
}

// OnTheLine words a numbered citation where a superscript will not do: (see reference 1, chapter 2).
func (l *Library) OnTheLine(cites []Cite) []Span {
	l.settle()
	if l.areBare(cites) && len(cites) > 1 {
		return wrapped("(references ", joined(", ", l.ranges(cites, "-")...), ")")
	}
	return wrapped("(", l.listed(cites, "reference"), ")")
}
