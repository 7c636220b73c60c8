package mention

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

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
	within   findings.Within
	caption  string // without its number
	legend   legend
	wording  uint64          // of the caption
	keys     int             // leading columns that name the rows
	hasCodes bool            // its rows are called A, B, C or the like, so that B and F name no statistic
	above    map[int]*Phrase // in the row before, by column
	cell     *grid.Cell      // that is being read
	content  *flow.Flow      // of that cell
}

func inTable(text *flow.Flow, table *flow.Table) *Passage {
	r := tableReader{
		Passage: Passage{Table: table, Grid: grid.Of(table.Table)},
		within:  findings.Within{Section: text.SectionName(table.Start), Table: table.Name},
		caption: head(tableLabel().ReplaceAllString(flow.Line(table.Caption), ""), longestTitle),
	}
	r.wording, r.legend = wordingOf(r.caption), legendOf(text, table, r.caption, slices.ContainsFunc(r.Grid.Rows, isUnder))
	r.hasCodes = slices.ContainsFunc(r.Grid.Rows, func(row grid.Row) bool { return isCode(row.Label) && len(quantity.InHeading(row.Label)) == 0 })
	r.keys = r.Grid.Keys
	for isDose(r.Grid, r.keys) || isLevel(r.Grid, r.keys) {
		addToLabels(r.Grid, r.keys)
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

// isUnder reports whether a row only qualifies the one above it, as a row of standard errors does.
func isUnder(row grid.Row) bool {
	return row.Label == "" && slices.ContainsFunc(row.Cells, func(cell *grid.Cell) bool { return cell.Shape == "(#)" })
}

// isOfModel reports whether a name is one that tables give at the foot of a model.
func isOfModel(name quantity.Name) bool {
	return slices.Contains([]string{"n", "r2", "aic", "bic", "loglik", "deviance", "chi2"}, name.Symbol)
}

// isCode reports whether a label is a capital letter, with or without a digit.
func isCode(label string) bool {
	return (len(label) == 1 || len(label) == 2 && unicode.IsDigit(rune(label[1]))) && unicode.IsUpper(rune(label[0]))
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
				m.Name, m.Link = quantity.Name{Kind: quantity.Count, Symbol: "n"}, min(Across, Link(len(r.Phrases))*Across)
				r.Phrases = append(r.Phrases, &Phrase{Mentions: []*Mention{m}, Words: appendWords(nil, tail(cell.Text[:n.Start], longestTitle), Adjacent), Line: -1})
			}
		}
	}
}

func (r *tableReader) readRow(line int) {
	row := &r.Grid.Rows[line]
	above, link, units := r.above, Apart, unitsIn(row.Label)
	r.above = map[int]*Phrase{}
	var lead *Mention // the last estimate of the row
	isPooled := false // the next spread may be of several estimates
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
			r.legend.name(phrase.Mentions, phrase.Mentions[0].Cell.Shape)
			continue
		}
		// A spread in the next column tells what an estimate is, and limits are on its scale.
		if first := mentions[0]; !first.Kind.Follows() {
			lead, isPooled = first, lead != nil && lead.Slot.Column == c-1 && lead.Kind == quantity.Unknown
		} else if lead != nil && lead.Kind == quantity.Unknown && first.Kind.IsSpread() && lead.Slot.Column == c-1 && !isPooled {
			lead.Kind = map[quantity.Kind]quantity.Kind{quantity.SD: quantity.Mean, quantity.SE: r.legend.centre}[first.Kind]
		} else if lead != nil && first.Kind.IsEnd() && first.Kind != quantity.Minimum && first.Kind != quantity.Maximum {
			first.InPercent, first.IsRatio, first.HasDirection = first.InPercent || lead.InPercent && lead.Kind != quantity.Count, first.IsRatio || lead.IsRatio, lead.HasDirection
		}
		for _, m := range mentions {
			m.Units = units
		}
		mentions[0].Link, link = link, Across
		words := appendWords(appendWords(nil, row.Label, Adjacent), heading, Adjacent)
		words = appendWords(appendWords(words, row.Group, Beside), r.caption, InTitle)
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
					placed := r.mention(cell, grid.Number{Number: m.Number, Start: m.Start, End: m.End}, row.Name(), heading)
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
	headings := []string{withoutSize(own), withoutSize(heading)}
	// The fit and size of a model stand under the heading of its coefficients.
	if column, name := quantity.OfHeading(own).Kind, quantity.OfHeading(row.Label); (column == quantity.Estimate || column == quantity.Ratio || column == quantity.SE) && len(cell.Numbers) == 1 && isOfModel(name) && r.legend.centre != quantity.Unknown {
		headings = nil
	}
	if r.legend.tells(row.Label) && (!r.hasCodes || !isCode(row.Label)) {
		headings = append(headings, row.Label)
	}
	// A column of totals holds whatever the other columns do.
	headings = slices.DeleteFunc(headings, func(h string) bool { return strings.EqualFold(h, "total") })
	names := quantity.InCell(cell.Shape, append(headings, row.Group)...)
	for i, n := range cell.Numbers[:min(len(names), len(cell.Numbers))] {
		m := r.mention(cell, n, row.Name(), heading)
		m.Name = names[i]
		if names[0].Kind == quantity.Count && !cell.Numbers[0].IsWhole() { // as in "0.11 (0.03)" for "Catholic (%)"
			m.Name = quantity.Name{Kind: [...]quantity.Kind{quantity.Unknown, quantity.Spread}[min(i, 1)]}
		}
		mentions = append(mentions, m)
	}
	if len(mentions) > 0 {
		if r.isCountWithShare(mentions, heading) {
			mentions[0].Kind, mentions[1].Kind = quantity.Count, quantity.Share
		} else if r.legend.hasCorrelations && row.Label != "" && len(mentions) == 1 && variableNumber().MatchString(own) && math.Abs(mentions[0].Value.Float()) <= 1 {
			mentions[0].Name = quantity.Name{Kind: quantity.Correlation}
			if cell.Shape == "(#)" {
				mentions[0].Kind = quantity.Index // a reliability on the diagonal
			}
		}
		r.legend.name(mentions, cell.Shape)
		r.setScale(mentions, row, heading)
	}
	return mentions
}

// variableNumber heads a column of a matrix of correlations.
var variableNumber = lazy.Regexp(`^\(?\d\d?[.)]?$`)

// isCountWithShare reports whether a cell that no heading explains is one such as "23 (9.5)".
func (r *tableReader) isCountWithShare(mentions []*Mention, heading string) bool {
	count := mentions[0]
	if count.Cell.Shape != "#(#)" || len(mentions) != 2 || !count.IsWhole() || mentions[1].Kind != quantity.Spread {
		return false
	}
	isExplained := (r.legend.spread != quantity.Unknown || r.legend.centre == quantity.Estimate) && !r.legend.hasShares
	return !isExplained && quantity.IsPercentage(count.Kind, count.Value.Float(), mentions[1].Value.Float(), math.Pow10(-mentions[1].Decimals())/2, heading)
}

// inPercent is how a heading gives its unit as per cent, unlike "95% CI" or "≥10%".
var inPercent = lazy.Regexp(`(?i)(?:^|[^\d\s]` + space + `*)%|\bper ?cent(?:ages?)?\b|\bpct\b`)

// setScale tells whether the numbers of a cell are percentages, ratios, or the sizes of a fall.
func (r *tableReader) setScale(mentions []*Mention, row *grid.Row, heading string) {
	first, heading := mentions[0], head(heading, longestTitle)
	isOpen := first.Kind == quantity.Unknown || first.Kind == quantity.Share
	// The unit of a row of coefficients is that of the predictor.
	isInPercent := inPercent().MatchString(heading) || first.Kind != quantity.Estimate && first.Kind != quantity.Ratio && r.legend.tells(row.Label) && inPercent().MatchString(head(row.Name(), longestTitle)) || isOpen && inPercent().MatchString(r.caption)
	// In "8.65 (17.0)" under "Mean (CV%)", only the second is one.
	share := slices.IndexFunc(mentions, func(m *Mention) bool { return m.Kind == quantity.Share })
	for _, m := range mentions[max(0, share):] {
		m.InPercent = isInPercent && m.Kind != quantity.Count && !m.Kind.IsTest()
	}
	mayBeRatio := first.Kind == quantity.Unknown || first.Kind == quantity.Estimate || first.Kind.IsEnd()
	first.IsRatio = first.Kind == quantity.Ratio || mayBeRatio && (r.legend.hasRatios || slices.ContainsFunc(quantity.InHeading(heading), func(f quantity.Found) bool { return f.Kind == quantity.Ratio }))
	first.HasDirection = !first.Kind.Follows() && first.Kind != quantity.Count && !isNegative(first) && fall().MatchString(heading)
	if len(mentions) == 1 && first.Value.Float() == 1 && !first.IsPercent() && (first.IsRatio || first.Kind != quantity.Count && first.Kind != quantity.P && !first.IsWhole()) {
		first.Standing = Background // a reference category, or a diagonal
	}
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
