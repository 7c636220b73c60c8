package mention

import (
	"slices"
	"strconv"
	"strings"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lazy"
	"mkreport/internal/judge/findings"
	"mkreport/internal/paper/audit/quantity"
	"mkreport/internal/paper/flow"
	"mkreport/internal/paper/grid"
)

// tableReader lists the numbers of one table.
type tableReader struct {
	Passage
	within  findings.Within
	caption string          // without its number
	spread  quantity.Kind   // that the caption or notes give to a number after ± or in brackets
	wording uint64          // of the caption
	keys    int             // leading columns that name the rows
	above   map[int]*Phrase // in the row before, by column
	cell    *grid.Cell      // that is being read
	content *flow.Flow      // of that cell
}

func inTable(text *flow.Flow, table *flow.Table) *Passage {
	r := tableReader{
		Passage: Passage{Table: table, Grid: grid.Of(table.Table)},
		within:  findings.Within{Section: text.SectionName(table.Start), Table: table.Name},
		caption: head(tableLabel().ReplaceAllString(flow.Line(table.Caption), ""), longestTitle),
	}
	r.keys, r.wording, r.spread = r.Grid.Keys, wordingOf(r.caption), spreadIn(legendOf(text, table))
	if hasNumberedKey(r.Grid) {
		r.keys++
	}
	r.readHead()
	for i := range r.Grid.Rows {
		r.readRow(i)
	}
	for _, phrase := range r.Phrases {
		phrase.finish()
	}
	return &r.Passage
}

// noteStart is how a paragraph shows that it explains the table above it.
var noteStart = lazy.Regexp(`(?i)^\W*(?:notes?\b|(?:values|data|results|entries|figures) (?:are|represent|show)|(?:\w+ ){0,2}standard (?:errors|deviations))`)

// legendOf returns a table's caption and notes, with a note that is typed as the next paragraph.
func legendOf(text *flow.Flow, table *flow.Table) string {
	legend := head(text.Text[table.Start:table.End], 2*longestTitle)
	if next, _, _ := strings.Cut(strings.TrimLeft(head(text.Text[table.End:], longestTitle), "\n"), "\n\n"); noteStart().MatchString(next) {
		return legend + " " + next
	}
	return legend
}

// spreadIn returns SD or SE if a legend names that one alone, and otherwise Spread.
func spreadIn(legend string) quantity.Kind {
	kind := quantity.Spread
	for _, f := range quantity.Find(quantity.Words(legend)) {
		if !f.Kind.IsSpread() || f.IsAmbiguous {
			continue
		}
		if kind != quantity.Spread && kind != f.Kind {
			return quantity.Spread
		}
		kind = f.Kind
	}
	return kind
}

// hasNumberedKey reports whether the column after the labels only goes through
// the same whole numbers under each label, as times and doses do.
func hasNumberedKey(g *grid.Grid) bool {
	var runs [][]string
	for i, row := range g.Rows {
		if g.Keys+1 >= len(row.Cells) || len(row.Cells[g.Keys].Numbers) != 1 || !row.Cells[g.Keys].Numbers[0].IsWhole() {
			return false
		}
		if i == 0 || row.Label != "" && row.Label != g.Rows[i-1].Label {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], row.Cells[g.Keys].Text)
	}
	return len(runs) > 1 && len(runs[0]) > 1 && runs[0][0] != runs[0][1] && !slices.ContainsFunc(runs, func(run []string) bool { return !slices.Equal(run, runs[0]) })
}

// readHead reads the sizes of groups, as in "Placebo (n = 120)".
func (r *tableReader) readHead() {
	for c, cells := range r.Grid.Head {
		for _, cell := range cells {
			for _, n := range cell.Numbers {
				before := strings.ToLower(strings.TrimRight(tail(cell.Text[:n.Start], reach), " \u00a0"))
				if cell.Column != c || !n.IsWhole() || !strings.HasSuffix(strings.TrimRight(strings.TrimSuffix(before, "="), " \u00a0"), "n") || !strings.HasSuffix(before, "=") {
					continue
				}
				m := r.mention(cell, n, "", cell.Start())
				m.Kind, m.Link = quantity.Count, min(Across, Link(len(r.Phrases))*Across)
				r.Phrases = append(r.Phrases, &Phrase{Mentions: []*Mention{m}, Words: appendWords(nil, tail(cell.Text[:n.Start], longestTitle), 1), Line: -1})
			}
		}
	}
}

func (r *tableReader) readRow(line int) {
	row := &r.Grid.Rows[line]
	above, link, units := r.above, Apart, unitsIn(row.Label)
	r.above = map[int]*Phrase{}
	for c, cell := range row.Cells {
		if c < r.keys || cell.Column != c || cell.Row != line || len(cell.Numbers) == 0 || isReference(cell) {
			continue
		}
		heading := row.Heading(c)
		mentions := r.readCell(cell, row, heading)
		if len(mentions) == 0 {
			continue
		}
		// A standard error or an interval below its estimate goes with it.
		if phrase := above[c]; phrase != nil && row.Label == "" && strings.HasPrefix(cell.Shape, "(") {
			for _, m := range mentions {
				m.Within.Row = phrase.Mentions[0].Within.Row
			}
			phrase.Mentions = append(phrase.Mentions, mentions...)
			continue
		}
		for _, m := range mentions {
			m.Units = units
		}
		mentions[0].Link, link = link, Across
		words := appendWords(appendWords(nil, row.Label, 1), heading, 1)
		words = appendWords(appendWords(words, row.Group, 0.5), r.caption, 0.05)
		for part := range slices.Chunk(mentions, longestPhrase) {
			phrase := &Phrase{Mentions: part, Words: words, Line: line}
			r.Phrases, r.above[c] = append(r.Phrases, phrase), phrase
		}
	}
}

// isReference reports whether a cell is the "1.00 (reference)" of a category with which others are compared.
func isReference(cell *grid.Cell) bool {
	return len(cell.Numbers) == 1 && strings.Contains(strings.ToLower(cell.Text), "ref")
}

func (r *tableReader) readCell(cell *grid.Cell, row *grid.Row, heading string) (mentions []*Mention) {
	if !cell.IsNumeric() || strings.Contains(cell.Shape, "=") {
		for _, phrase := range InLine(cell.Text) {
			for _, m := range phrase.Mentions {
				if m.Standing < Whole {
					placed := r.mention(cell, grid.Number{Number: m.Number, Start: m.Start, End: m.End}, r.nameOf(row), heading)
					placed.Name, placed.Standing, placed.Link = m.Name, m.Standing, max(m.Link, Clause)
					mentions = append(mentions, placed)
				}
			}
		}
		return mentions
	}
	own := heading
	if cells := row.Headings[cell.Column]; len(cells) > 0 {
		own = cells[len(cells)-1].Start()
	}
	names := quantity.InCell(cell.Shape, withoutSize(own), withoutSize(heading), row.Label, row.Group)
	for i, n := range cell.Numbers[:min(len(names), len(cell.Numbers))] {
		m := r.mention(cell, n, r.nameOf(row), heading)
		m.Name = names[i]
		if names[0].Kind == quantity.Count && !cell.Numbers[0].IsWhole() { // as in "0.11 (0.03)" for "Catholic (%)"
			m.Name = quantity.Name{Kind: [...]quantity.Kind{quantity.Unknown, quantity.Spread}[min(i, 1)]}
		}
		mayBeShare := i > 0 && cell.Numbers[0].IsWhole() && !strings.Contains(cell.Shape, "±") // as in "12 (34)"
		if m.Kind == quantity.Spread && !mayBeShare {
			m.Kind = r.spread
		}
		isInPercent := func(text string) bool {
			return slices.ContainsFunc(quantity.InHeading(text), func(f quantity.Found) bool { return f.Kind == quantity.Share })
		}
		m.InPercent = m.Kind != quantity.Count && (isInPercent(heading) || isInPercent(row.Name()))
		m.IsRatio = slices.ContainsFunc(quantity.InHeading(heading+" "+r.caption), func(f quantity.Found) bool { return f.Kind == quantity.Ratio })
		if len(cell.Numbers) == 1 && n.Value.Float() == 1 && !n.IsPercent() && (m.IsRatio || m.Kind != quantity.Count && !n.IsWhole()) {
			m.Standing = Background // a reference category, or a diagonal
		}
		mentions = append(mentions, m)
	}
	return mentions
}

// nameOf says which row this is, with its time or dose if a column gives that.
func (r *tableReader) nameOf(row *grid.Row) string {
	if r.keys > r.Grid.Keys {
		return row.Name() + ", " + row.Cells[r.Grid.Keys].Text
	}
	return row.Name()
}

// withoutSize drops the "(n = 120)" of a heading, which does not say what its cells are.
func withoutSize(heading string) string {
	before, after, ok := strings.Cut(heading, "=")
	if !ok {
		return heading
	}
	return strings.TrimRight(strings.TrimRight(before, " \u00a0"), "nN") + strings.TrimLeft(after, " \u00a00123456789,")
}

var tableLabel = lazy.Regexp(`(?i)^table.?\w?\d+`)

func (r *tableReader) mention(cell *grid.Cell, n grid.Number, row, column string) *Mention {
	m := &Mention{
		Number: n.Number, Link: Tight, Slot: Slot{Column: cell.Column},
		Text: cell.Text[n.Start:n.End], Context: english.Shorten(cell.Start(), flow.LongestName), Start: n.Start, End: n.End, Cell: cell,
		Place: flow.Place{Place: cell.Place}, Within: r.within,
	}
	index, _ := slices.BinarySearchFunc(cell.Numbers, n.End, func(other grid.Number, end int) int { return other.End - end })
	m.Wording = Wording{r.wording ^ wordingOf(row, withoutSize(column), strconv.Itoa(len(cell.Numbers))), index}
	m.Within.Row, m.Within.Column = english.Shorten(row, flow.LongestName), english.Shorten(column, flow.LongestName)
	if r.cell != cell {
		r.cell, r.content = cell, flow.Within(cell.Node())
	}
	content := r.content
	m.Place.IsTyped = r.Table.IsTyped && content.Place(n.Start).IsTyped
	if cell.Content != nil && cell.Line == 0 {
		skip := min(n.Start, len(content.Text))
		at := strings.Index(content.Text[skip:], m.Text)
		from, to := skip+at, skip+at+len(m.Text)
		if at < 0 {
			from, to = 0, len(strings.TrimRight(content.Text, " \n"))
		}
		m.Place.Offset, m.Last = content.Place(from).Offset, content.Place(to-1).Offset
	}
	return m
}
