package output

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// alignedLine is a line of a table that is lined up with spaces.
type alignedLine struct {
	number int
	tokens []token
}

// span is the columns of text that one column of a table covers.
type span struct{ from, to int }

// alignedSheet finds the columns of some lines by where their tokens overlap,
// and gives each the words that stand above it.
func alignedSheet(header, body []alignedLine) *sheet {
	spans := spansOf(body)
	s := &sheet{headings: make([]string, len(spans))}
	put := func(cells []string, t token) {
		if c := columnOf(spans, t); c >= 0 {
			cells[c] = strings.TrimSpace(cells[c] + " " + t.text)
		}
	}
	for _, line := range header {
		for _, t := range line.tokens {
			put(s.headings, t)
		}
	}
	for _, line := range body {
		cells := make([]string, len(spans))
		for _, t := range line.tokens {
			put(cells, t)
		}
		s.lines = append(s.lines, sheetLine{line.number, cells})
	}
	return s
}

// widestTable bounds the columns of a table in console output.
const widestTable = 256

func spansOf(lines []alignedLine) []span {
	var all []span
	for _, line := range lines {
		gap := 3
		if !hasNumber(line.tokens) {
			gap = 1 // pandas names its columns of labels on a line of their own
		}
		for i, t := range line.tokens {
			// The words of a label are one cell, and so is a number between them.
			isInLabel := !t.isNumeric || i+1 < len(line.tokens) && !line.tokens[i+1].isNumeric && line.tokens[i+1].from == t.to+1 && !isBlank(line.tokens[i+1].text)
			if i > 0 && isInLabel && !isBlank(t.text) && !line.tokens[i-1].isNumeric && t.from <= line.tokens[i-1].to+gap && len(all) > 0 {
				all[len(all)-1].to = t.to
			} else {
				all = append(all, span{t.from, t.to})
			}
		}
	}
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	var spans []span
	for _, s := range all {
		if last := len(spans) - 1; last >= 0 && s.from < spans[last].to {
			spans[last].to = max(spans[last].to, s.to)
		} else {
			spans = append(spans, s)
		}
	}
	return spans[:min(len(spans), widestTable)]
}

// columnOf returns the column that a token overlaps most, or else the next on its
// right, since headings are wider than their numbers and end where those do.
func columnOf(spans []span, t token) int {
	c := sort.Search(len(spans), func(c int) bool { return spans[c].to > t.from })
	if c == len(spans) {
		if c > 0 && t.from <= spans[c-1].to+2 {
			return c - 1
		}
		return -1
	}
	overlap := func(s span) int { return min(s.to, t.to) - max(s.from, t.from) }
	if c+1 < len(spans) && overlap(spans[c+1]) > overlap(spans[c]) {
		return c + 1
	}
	return c
}

// heads reports whether a line of words stands above the numbers of another, as a header does.
func heads(header, line alignedLine) bool {
	if len(header.tokens) == 0 {
		return false
	}
	numbers, covered := 0, 0
	for _, t := range line.tokens[:min(len(line.tokens), widestTable)] {
		if t.isNumeric {
			numbers++
			at := sort.Search(len(header.tokens), func(i int) bool { return header.tokens[i].to >= t.from })
			if at < len(header.tokens) && header.tokens[at].from <= t.to {
				covered++
			}
		}
	}
	return 2*covered >= numbers
}
