package render

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"

	"mkreport/render/internal/markup"
)

// grid is a table as it is shown.
type grid struct {
	markup.Block
	float
	groups  []cell // an optional row of headings above head, each over span columns
	head    []cell
	rows    [][]cell
	keys    int // leading columns that name the rows
	align   []alignment
	isTyped bool // in Markdown, by the author
	marks   map[string]string
}

type cell struct {
	text    string
	node    ast.Node // shown in place of text, if it is set
	span    int
	verdict string
	marks   []string // of the notes that it calls
}

// words returns the cell's text as a value within a line.
func (c cell) words() *words {
	return &words{phrase: phrase{text: c.text}, offset: -1, style: numberStyle}
}

type alignment string

const (
	alignLeft  alignment = "left"
	alignPoint alignment = "point"
)

// cellSteps is the charge for one cell.
const cellSteps = 1000

// mark returns the letter of a note below the table, which it adds if it is new.
func (g *grid) mark(note string) string {
	if g.marks == nil {
		g.marks = map[string]string{}
	}
	if g.marks[note] == "" {
		letters := ""
		for n := len(g.marks) + 1; n > 0; n = (n - 1) / 26 {
			letters = string(rune('a'+(n-1)%26)) + letters
		}
		g.marks[note] = letters
		g.notes = append(g.notes, floatNote{letters, plainWords(note)})
	}
	return g.marks[note]
}

// alignNumbers aligns the columns that are not yet: on the decimal point if most cells are numbers.
func (g *grid) alignNumbers() {
	g.align = append(g.align, make([]alignment, len(g.head)-len(g.align))...)
	for i := range g.align {
		if g.align[i] != "" {
			continue
		}
		numbers, others := 0, 0
		for _, row := range g.rows {
			if _, _, ok := splitNumber(row[i].text); ok {
				numbers++
			} else if utf8.RuneCountInString(row[i].text) > 1 && !slices.Contains([]string{undefinedCell, "missing", "true", "false"}, row[i].text) {
				others++
			}
		}
		if g.align[i] = alignLeft; numbers > 4*others || numbers > others && i >= g.keys && !g.isTyped {
			g.align[i] = alignPoint
		}
	}
}

// splitNumber cuts text that begins with a number after its units digit.
func splitNumber(text string) (whole, rest string, ok bool) {
	const longest = 40
	digits := strings.TrimLeft(text, "<>≤≥−-+( \u00a0")
	rest = strings.TrimLeft(digits, "0123456789,")
	ok = len(rest) < len(digits) || strings.HasPrefix(rest, "∞") || len(rest) > 1 && rest[0] == '.' && '0' <= rest[1] && rest[1] <= '9'
	if !ok || len(text) > longest || strings.ContainsAny(rest[:min(len(rest), 1)], "-+/:") || strings.HasPrefix(rest, "–") {
		return text, "", false // a range, date or ratio
	}
	return text[:len(text)-len(rest)], rest, true
}

// textWidth estimates a width in digits. It is exact for tabular digits, and
// for the point and comma of the usual book faces.
func textWidth(text string) (width float64) {
	for _, r := range text {
		switch {
		case strings.ContainsRune("., \u00a0", r):
			width += 0.5
		case strings.ContainsRune("-()"+superscripts, r):
			width += 0.72
		case strings.ContainsRune("<>≤≥−+×", r):
			width += 1.13
		case r == '%' || r == '∞':
			width += 1.67
		default:
			width++
		}
	}
	return width
}
