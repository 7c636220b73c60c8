// Package grid shows a paper's table as its reader sees it: each cell by row
// and column, with the headings that name it and the numbers that it holds.
package grid

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lazy"
	"mkreport/internal/base/lists"
	"mkreport/render/document"
)

// Grid is a table by position.
type Grid struct {
	// Rows leaves out those of the head, and any that repeat or refine it further down.
	Rows []Row
	// Keys is how many leading columns name the rows, and Width counts all columns.
	Keys, Width int
	// Head holds the headings above each column, from the top down.
	Head [][]*Cell
	// Notes holds the cell of each row at the foot that is one long cell.
	Notes []*Cell
}

// Row is one row of the body.
type Row struct {
	// Cells has one for each column, and none is nil. A cell that spans several
	// positions stands in each, and its Row and Column tell the first.
	Cells []*Cell
	// Label joins the row's key cells. Group is the label of the nearest row above
	// that has a label and no numbers, as a variable has above its levels.
	Label, Group string
	Indent       int
	// Headings holds those that apply to this row, by column and from the top down.
	Headings [][]*Cell
}

// Cell is a cell with what it holds.
type Cell struct {
	*document.Cell
	Row, Column int // Row is -1 in a heading
	Numbers     []Number
	// Shape is the cell's pattern, with # for each number: "#(#%)", "#±#" or
	// "#(#~#)". Brackets are round, ~ is any dash or "to", a comma is also a
	// semicolon, and w is some words. Space is left out, and a long pattern is cut short.
	Shape string
}

// IsNumeric reports whether the cell starts with a number, or with one in brackets.
func (c *Cell) IsNumeric() bool { return strings.HasPrefix(strings.TrimPrefix(c.Shape, "("), "#") }

// Start returns as much of the cell's text as a label or a heading would have.
func (c *Cell) Start() string {
	const most = 400
	if len(c.Text) <= most {
		return c.Text
	}
	return strings.ToValidUTF8(c.Text[:most], "")
}

// reports says whether the cell spells out a result, as "p = .5" does.
func (c *Cell) reports() bool {
	return strings.Contains(c.Shape, "w") && (strings.Contains(c.Shape, "=#") || strings.Contains(c.Shape, "w#") && strings.Contains(c.Start(), "<")) && slices.ContainsFunc(c.Numbers[:min(len(c.Numbers), longestShape)], func(n Number) bool { return n.Decimals() > 0 && !n.IsPercent() }) && !strings.HasPrefix(c.Shape, "w=#(")
}

// Heading joins the headings of a column, as they apply to the row.
func (r *Row) Heading(column int) string {
	return strings.Join(lists.Map(r.Headings[column], (*Cell).Start), " ")
}

// Name says which row this is. One with no label, such as a row of standard
// errors, has the name of its group.
func (r *Row) Name() string {
	const most = 50 // characters of each part
	if r.Group == "" || r.Label == "" || r.Group == r.Label {
		return english.Shorten(cmp.Or(r.Label, r.Group), 2*most)
	}
	return strings.TrimSuffix(english.Shorten(r.Group, most), ":") + ": " + english.Shorten(r.Label, most)
}

// Of returns the grid of a table, whose spans a reader has bounded.
func Of(t *document.Table) *Grid {
	source := slices.Concat(t.Head, t.Body)
	rows := cellsOf(withCorner(source, len(t.Head)))
	if len(rows) == 0 || len(rows[0]) == 0 {
		return &Grid{}
	}
	g := &Grid{Width: len(rows[0])}
	head := len(t.Head)
	if head == 0 && slices.ContainsFunc(rows[0], func(c *Cell) bool { return c.Shape != "" }) && (rows[0][0].Text == "" || !slices.ContainsFunc(rows[0][1:], (*Cell).IsNumeric)) {
		head = 1
	}
	if len(t.Head) == 0 && slices.ContainsFunc(rows[0], func(c *Cell) bool { return c.reports() && len(c.Numbers) > 1 }) {
		head = 0
	}
	head = min(head, len(rows)-1)
	g.Keys = keysOf(rows[head:], t.Keys)
	headings := make([][]*Cell, g.Width)
	var base [][]*Cell // the head, below which a later heading row is put
	group, groupIndent, isIndented := "", 0, false
	for r, cells := range rows {
		switch {
		case r < head || len(g.Rows) == 0 && r < deepestHead && g.isHeading(cells):
			headings = withHeadings(headings, cells)
			g.Head, base = headings, headings
		case !slices.ContainsFunc(cells, func(c *Cell) bool { return c.Text != "" && c.Row < 0 || len(c.Marks) > 0 }): // it only makes space
		case len(g.Rows) > 0 && g.isHeading(cells):
			if r > 0 && !g.isHeading(rows[r-1]) && base != nil {
				headings = base
			}
			headings, group = withHeadings(headings, cells), cmp.Or(g.label(cells), group)
		default:
			if cells[0] == cells[g.Width-1] && cells[0].Row < 0 && len(cells[0].Text) > longestLabel && !slices.ContainsFunc(rows[r+1:min(len(rows), r+2)], g.hasNumbers) {
				g.Notes = append(g.Notes, cells[0])
			}
			row := Row{Cells: cells, Label: g.label(cells), Indent: source[r].Indent, Headings: headings}
			switch {
			case row.Label != "" && !g.hasValues(cells):
				group, groupIndent, isIndented = row.Label, row.Indent, false
			case row.Indent > groupIndent:
				isIndented = true
			case isIndented && row.Label != "": // the indented levels have ended
				group, groupIndent, isIndented = "", row.Indent, false
			}
			row.Group = group
			for _, cell := range cells {
				if cell.Row < 0 {
					cell.Row = len(g.Rows)
				}
			}
			g.Rows = append(g.Rows, row)
		}
	}
	return g
}

// deepestHead bounds the rows of headings above a column.
const deepestHead = 8

// longestLabel is the length above which a row of one cell is a note.
const longestLabel = 30

// withCorner returns the rows with an empty cell before the last row of the head,
// if that is one cell short. Publishers often leave out the one above the labels.
func withCorner(rows []document.Row, head int) []document.Row {
	if head < 2 {
		return rows
	}
	positions := document.Grid(rows[:head])
	last, above := positions[head-1], positions[head-2]
	if n := len(last); n > 2 && last[n-1] == nil && last[n-2] != nil && last[0] != above[0] && last[0] != nil && last[0].Text != "" && above[n-1] != nil && above[n-1] == above[n-2] {
		rows[head-1].Cells = slices.Insert(slices.Clone(rows[head-1].Cells), 0, document.Cell{})
	}
	return rows
}

func cellsOf(source []document.Row) [][]*Cell {
	positions := document.Grid(source)
	notation := notationOf(source)
	rows := make([][]*Cell, len(positions))
	for r, row := range positions {
		rows[r] = make([]*Cell, len(row))
		for c, cell := range row {
			switch {
			case cell == nil:
				rows[r][c] = &Cell{Cell: &document.Cell{}, Row: -1, Column: c}
			case c > 0 && row[c-1] == cell:
				rows[r][c] = rows[r][c-1]
			case r > 0 && positions[r-1][c] == cell:
				rows[r][c] = rows[r-1][c]
			default:
				rows[r][c] = &Cell{Cell: cell, Row: -1, Column: c}
				rows[r][c].Numbers, rows[r][c].Shape = Read(cell.Text, notation)
			}
		}
	}
	return rows
}

// keysOf counts the leading columns that hold more words than numbers. The first
// is nearly always one of them, since a row may be named by a number.
func keysOf(body [][]*Cell, stated int) int {
	width := len(body[0])
	for len(body) > 1 && !slices.ContainsFunc(body[0][1:], func(c *Cell) bool { return c.IsNumeric() || c.reports() }) {
		body = body[1:] // it may still be a heading
	}
	keys := max(stated, min(1, width-1))
	if stated == 0 && len(body) > 2 && !slices.ContainsFunc(body, func(row []*Cell) bool {
		return row[0].Text != "" && (len(row[0].Numbers) != 1 || row[0].Numbers[0].Decimals() == 0 || strings.Contains(row[0].Shape, "w"))
	}) && body[0][0].Text != "" && body[1][0].Text != "" {
		return 0 // the first column holds results too
	}
	for ; stated == 0 && keys < width-1; keys++ {
		balance := 0
		for _, row := range body {
			if c := row[keys]; c.Column == keys && (c.IsNumeric() && !strings.HasSuffix(c.Shape, "w") || c.reports()) {
				balance--
			} else if strings.Contains(c.Shape, "w") && c.Column == keys && !strings.Contains(c.Shape, "=") && !isFiller(c.Text) {
				balance++
			}
		}
		if balance < 0 {
			break
		}
	}
	return min(keys, width)
}

func (g *Grid) label(cells []*Cell) string {
	var texts []string
	for c, cell := range cells[:g.Keys] {
		if cell.Text != "" && cell.Column == c {
			texts = append(texts, cell.Start())
		}
	}
	return strings.Join(texts, ", ")
}

func (g *Grid) hasNumbers(cells []*Cell) bool {
	return slices.ContainsFunc(cells[g.Keys:], func(c *Cell) bool { return c.Column >= g.Keys && c.IsNumeric() })
}

// hasValues reports whether a row has numbers in its first two columns of
// values. The row of a variable may hold a test further right.
func (g *Grid) hasValues(cells []*Cell) bool {
	return g.hasNumbers(cells[:min(g.Width, g.Keys+2)]) || slices.ContainsFunc(cells[g.Keys:], func(c *Cell) bool { return c.Column >= g.Keys && len(c.Numbers) > 1 })
}

// headingWords are what a row within the body says if it names columns.
var headingWords = lazy.Regexp(`(?i)(^|[^a-z])(n ?=|(n|no|df|number|percent|p|ci|sd|se|or|hr|rr|mean|median|value|total|group)($|[^a-z]))|%`)

// isHeading reports whether a row names columns and holds no results.
func (g *Grid) isHeading(cells []*Cell) bool {
	named, numbered := 0, 0
	for c, cell := range cells[g.Keys:] {
		switch {
		case cell.Column != g.Keys+c || cell.Shape == "":
		case len(cell.Text) > 5*longestLabel || cell.reports() && (len(cell.Numbers) > 1 || len(g.Rows) > 0 && strings.Contains(cell.Shape, "=#")):
			return false
		case cell.Text == "("+strconv.Itoa(numbered+1)+")":
			numbered++
		case cell.IsNumeric() && !strings.HasPrefix(strings.TrimPrefix(cell.Shape, "("), "#%w"):
			return false
		case len(g.Rows) == 0 && strings.Contains(cell.Shape, "w") && !strings.Contains(cell.Text, ".0") && !isFiller(cell.Text):
			named++
		case len(cell.Text) < 2*longestLabel && len(cell.Numbers) < 2 && !strings.ContainsAny(cell.Text, "<") && !strings.Contains(cell.Text, "0.") && headingWords().MatchString(cell.Text) && !isFiller(cell.Text):
			named++
		}
	}
	return named > 0 || numbered > 0 && g.label(cells) == "" && len(g.Rows) == 0 || numbered > 1 && len(g.Rows) == 0
}

// isFiller reports whether a word stands in for a result.
func isFiller(text string) bool {
	text = strings.ToLower(strings.Trim(text[:min(len(text), longestLabel)], "().[]"))
	return strings.HasPrefix(text, "ref") || slices.Contains([]string{"ns", "n.s", "na", "n/a", "n.a", "yes", "no", "nr", "nd"}, text)
}

// withHeadings returns the headings with one more row below them.
func withHeadings(headings [][]*Cell, cells []*Cell) [][]*Cell {
	headings = slices.Clone(headings)
	for c, cell := range cells {
		if cell.Text != "" && !slices.Contains(headings[c], cell) && len(headings[c]) < deepestHead {
			headings[c] = append(slices.Clip(headings[c]), cell)
		}
	}
	return headings
}
