package bibtex

import (
	"slices"
	"strconv"
	"strings"
)

// Cite is one mention of an entry, as in Pandoc's [see -@key, p. 3].
type Cite struct {
	Key            string
	Prefix         string // "see"
	Suffix         string // "p. 3", which gets a comma, or ", p. 3" or " and others", as they stand
	SuppressAuthor bool
}

// Group words a citation in brackets: (see Cox, 1975, p. 3; Basu, 1977), [1–3] or a superscript.
// A key that was not marked prints as @key.
func (l *Library) Group(cites []Cite) []Span {
	l.settle()
	switch {
	case l.style == AuthorYear:
		return wrapped("(", l.listed(cites, ""), ")")
	case l.style == Numeric && l.areBare(cites):
		return wrapped("[", joined(", ", l.ranges(cites, "–")...), "]")
	case l.style == Numeric:
		return wrapped("[", l.listed(cites, ""), "]")
	}
	if spans := l.raised(cites); spans != nil {
		return spans
	}
	return l.OnTheLine(cites)
}

// areBare reports whether all the works are known, and cited with no further words.
func (l *Library) areBare(cites []Cite) bool {
	return !slices.ContainsFunc(cites, func(c Cite) bool { return c.Prefix+c.Suffix != "" || l.works[c.Key] == nil })
}

// listed gives each work with its own words around it, and any noun before it.
func (l *Library) listed(cites []Cite, noun string) []Span {
	parts := make([][]Span, len(cites))
	for i, cite := range cites {
		parts[i] = joined("", joined(" ", plain(strings.TrimSpace(cite.Prefix)), plain(noun), l.mention(cite)), plain(suffix(cite.Suffix)))
	}
	return joined("; ", parts...)
}

// InText words a citation that is part of a sentence: Cox and Hinkley (1974, p. 3), Cox [1] or Cox¹.
func (l *Library) InText(cite Cite) []Span {
	l.settle()
	var author []Span
	if w := l.works[cite.Key]; w != nil && !cite.SuppressAuthor {
		author = w.author("and")
	}
	cite.SuppressAuthor = true
	mark := l.Group([]Cite{cite})
	if mark[0].Raised {
		return joined("", author, mark)
	}
	return joined(" ", author, mark)
}

func (l *Library) mention(cite Cite) []Span {
	var spans []Span
	switch w := l.works[cite.Key]; {
	case w == nil:
		return plain("@" + cite.Key)
	case l.style != AuthorYear:
		spans = plain(strconv.Itoa(w.number))
	case cite.SuppressAuthor:
		spans = plain(w.date())
	default:
		spans = joined(", ", w.author("&"), plain(w.date()))
	}
	for i := range spans {
		spans[i].Key = cite.Key
	}
	return spans
}

func suffix(text string) string {
	text = strings.TrimRight(text, " ")
	if text == "" || strings.ContainsRune(" ,;:.", rune(text[0])) {
		return text
	}
	return ", " + text
}

// ranges sorts the numbers, and gives three or more in a row by their ends.
func (l *Library) ranges(cites []Cite, dash string) [][]Span {
	number := func(c Cite) int { return l.works[c.Key].number }
	cites = slices.SortedFunc(slices.Values(cites), func(a, b Cite) int { return number(a) - number(b) })
	cites = slices.CompactFunc(cites, func(a, b Cite) bool { return a.Key == b.Key })
	var parts [][]Span
	for len(cites) > 0 {
		run := 1
		for run < len(cites) && number(cites[run]) == number(cites[0])+run {
			run++
		}
		part := l.mention(cites[0])
		if run < 3 {
			run = 1
		} else {
			part = joined(dash, part, l.mention(cites[run-1]))
		}
		parts, cites = append(parts, part), cites[run:]
	}
	return parts
}
