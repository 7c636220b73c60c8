package tables

import (
	"cmp"
	"slices"
	"strings"

	"mkreport/internal/base/lists"
	"mkreport/internal/paper/grid"
	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
)

// value is what one cell, or two side by side, say of a group of subjects.
type value struct {
	cell       *grid.Cell
	size       float64 // the group's n; 0 if it is not known
	isInferred bool    // size is what the column's percentages imply
	isRecalled bool    // size is from an earlier table, or is a bare number in its heading

	count       *printed.Number
	percent     *printed.Number
	percentCell *grid.Cell
	// parts holds the counts of a cell such as 22/9, whose second may be a total.
	parts []float64
	// split holds the counts in brackets of a cell such as 35 (22/13), which add up to the first.
	split []float64
	// whole is the total that the percentage turned out to be of, or 0.
	whole float64

	mean, spread *printed.Number
}

func (v *value) isShare() bool { return v != nil && v.count != nil && v.percent != nil }

// isFittingShare reports whether some total has been found that gives the percentage.
func (v *value) isFittingShare() bool { return v.isShare() && v.whole > 0 }

func (v *value) number() float64 { return v.count.Value.Float() }

// fits reports whether the count over a total gives the percentage.
func (v *value) fits(whole float64) bool {
	return reported.IsShareOf(*v.percent, v.number(), whole)
}

// isCutFrom reports whether the percentage has decimals, and is that of a total with the rest cut off.
func (v *value) isCutFrom(whole float64) bool {
	return v.percent.Decimals() > 0 && (&reported.Share{Part: *v.count, Percent: *v.percent}).IsCutFrom(whole)
}

// isNearlyAll reports whether a number is the group's n, or a little less where the
// percentages have digits enough that none would fit it by chance.
func (v *value) isNearlyAll(n float64) bool {
	return n == v.size || v.percent.Decimals() > 0 && 0.8*v.size <= n && n < v.size
}

// nearlyFits reports whether the percentage is about that of the group, as it is
// after a slip or with a few values missing.
func (v *value) nearlyFits() bool {
	implied := v.number() / v.percent.Value.Float()
	return 0.88*v.size <= implied && implied <= 1.05*v.size
}

func isCount(n printed.Number) bool {
	return n.IsWhole() && n.Value.Sign() >= 0 && n.Value.Float() < 1e12
}

// asPercent returns n as a percentage, or nil if it cannot be one of a count.
func asPercent(n printed.Number) *printed.Number {
	n = n.AsPercent()
	if n.Value.Sign() < 0 || n.Value.Float() > 1.5 {
		return nil
	}
	return &n
}

// bare returns a shape without its words, which are mostly units.
func bare(shape string) string { return strings.ReplaceAll(shape, "w", "") }

// valueAt reads a cell in every way that its shape allows. "51 (10)" is both a
// count with its percentage and a mean with its deviation, until its row is settled.
func (t *table) valueAt(r, c int) *value {
	cell, heading := t.own(r, c), t.columns[r][c]
	if cell == nil || !cell.IsNumeric() || cell.Numbers[0].Relation != printed.Equal || heading.role != unnamed && heading.role != counts && heading.role != percentages && (heading.role != estimates || heading.size == 0) {
		return nil
	}
	v := &value{cell: cell, percentCell: cell, size: heading.size}
	if last := t.columns[r][min(c+max(cell.ColSpan, 1), t.Width)-1]; last.size > 0 && last.name != heading.name {
		v.size = 0 // it spans several groups, and is of none alone
	}
	if strings.Contains(cell.Shape, "#w%") || strings.Contains(cell.Shape, "#(w#%") { // a letter stands for a digit, as in 8O%
		return nil
	}
	n, shape := cell.Numbers, strings.TrimSuffix(strings.TrimSuffix(bare(cell.Shape), "(#~#)"), ",")
	first := &n[0].Number
	switch shape {
	case "#", "#%":
		if len(n) > 1 || t.isPercentBefore(r, c) {
			return nil
		}
		if l := t.labels[r]; heading.role == unnamed && (first.IsPercent() || has(l.text, "%|percent|percentage") && l.words&(saysCount|saysPercentFirst|saysMean|saysMedian) == 0 && !t.isPair(r, c)) {
			v.percent = asPercent(*first) // it stands alone, and its count follows from the group's n
			if v.percent == nil {
				return nil
			}
			return v
		}
		t.withNeighbour(v, r, c)
	case "#(#)", "#(#%)", "#%(#)", "#,#%", "#(#)%":
		if shape != "#(#%)" && shape != "#,#%" && shape != "#(#)%" {
			v.mean, v.spread = first, &n[1].Number
		}
		percentFirst := first.IsPercent() || (t.labels[r].words|heading.words|t.notes.words)&saysPercentFirst != 0 && (t.labels[r].words|heading.words)&saysCount == 0 || (t.labels[r].own|heading.words)&saysPercentFirst != 0
		if percentFirst && isCount(n[1].Number) {
			v.count, v.percent = &n[1].Number, asPercent(*first)
		} else if isCount(*first) {
			v.count, v.percent = first, asPercent(n[1].Number)
		}
		if v.percent == nil {
			v.count = nil
		}
	case "#±#", "#(±#)", "#%±#%", "#±#%", "#%(#%)", "#(#,#~#)", "#±(#)":
		v.mean, v.spread = first, &n[1].Number
	case "#/#(#)", "#/#(#%)", "#/#,#%", "#/#=#%":
		t.withParts(v, n[:2], asPercent(n[2].Number))
	case "#%(#/#)", "#(#/#)":
		isSum := isCount(*first) && addsUp(*first, countsOf(n[1:3])) && !reported.IsShareOf(first.AsPercent(), n[1].Value.Float(), n[2].Value.Float())
		if l := t.labels[r].text; isSum || isCount(*first) && has(l, "/") && !has(l+normal(heading.name), "%|percent|percentage|n / n|total") {
			v.count, v.split = first, countsOf(n[1:3])
		} else {
			t.withParts(v, n[1:3], asPercent(*first))
		}
	default:
		if strings.Trim(shape, "#/:") != "" || strings.Contains(shape, "##") { // numbers with nothing between them are of stacked rows
			return nil
		}
		t.withParts(v, n, nil)
		t.withNeighbour(v, r, c)
	}
	if v.count == nil && v.mean == nil {
		return nil
	}
	return v
}

func (t *table) withParts(v *value, parts []grid.Number, percent *printed.Number) {
	if counts := countsOf(parts); len(counts) > 1 && (percent != nil || !isCode(v.cell.Text)) {
		v.count, v.percent, v.parts = &parts[0].Number, percent, counts
	}
}

// countsOf returns the values of some numbers, or nil unless they are all counts.
func countsOf(numbers []grid.Number) []float64 {
	if slices.ContainsFunc(numbers, func(n grid.Number) bool { return !isCount(n.Number) }) {
		return nil
	}
	return lists.Map(numbers, func(n grid.Number) float64 { return n.Value.Float() })
}

// isCode reports whether a cell is a time or a name such as 57:01, and so holds no counts.
func isCode(text string) bool { return strings.Contains(text, ":0") && !strings.HasSuffix(text, ":0") }

// withNeighbour completes a lone number from the next column, if that holds its
// percentage or its deviation.
func (t *table) withNeighbour(v *value, r, c int) {
	first, heading := &v.cell.Numbers[0].Number, t.columns[r][c]
	if len(v.cell.Numbers) == 1 && isCount(*first) && heading.role != percentages && !is(normal(heading.name), "mean|median|average") && (t.labels[r].own&(saysMedian|saysNumber|saysCount) != saysMedian || heading.role == counts) {
		v.count = first
	}
	if t.isPercentBefore(r, c-1) && v.count != nil {
		v.percent, v.percentCell = asPercent(t.own(r, c-1).Numbers[0].Number), t.own(r, c-1)
		return
	}
	next, ok := t.single(r, c+1)
	if !ok {
		return
	}
	nextCell, nextHeading := t.own(r, c+1), t.columns[r][c+1]
	// One heading may cover a count and, in the next column, its percentage in brackets.
	shared := nextHeading.role == unnamed && nextCell.Shape != "#" && (nextHeading.name == heading.name || nextHeading.name == "")
	// Where one heading covers two bare columns, the row's label may say what they are.
	shared = shared || nextHeading.role == unnamed && heading.role == unnamed && t.isPair(r, c) && (t.labels[r].words|heading.words)&(saysCount|saysDeviation) != 0
	if (nextHeading.role == percentages || shared) && v.count != nil {
		v.percent, v.percentCell = asPercent(next), nextCell
	}
	if (nextHeading.role == deviations || shared && !next.IsPercent() || nextHeading.role == errorsOfEstimate && heading.words&saysMean != 0) && v.parts == nil {
		v.mean, v.spread = first, &next
		if v.percent == nil {
			v.count = nil
		}
	}
}

// isPair reports whether the lowest heading of a column covers just it and the next.
func (t *table) isPair(r, c int) bool {
	headings := t.Rows[r].Headings[c]
	return len(headings) > 0 && headings[len(headings)-1].ColSpan == 2 && headings[len(headings)-1].Column == c
}

// isPercentBefore reports whether a column of percentages precedes that of its counts.
func (t *table) isPercentBefore(r, c int) bool {
	_, ok := t.single(r, c)
	return ok && c+1 < t.Width && t.columns[r][c].role == percentages && t.columns[r][c+1].role == counts && !slices.ContainsFunc(t.columns[r][:slices.IndexFunc(t.columns[r], func(h *column) bool { return h.role == percentages })], func(h *column) bool { return h.role == counts })
}

// namesSize reports whether a label has only words such as "Total number of patients (n)".
func namesSize(text string) bool {
	const words = "|n|no|number|of|total|all|overall|sample|size|subjects|patients|participants|observations|cases|evaluable|(|)|%|"
	for word := range strings.FieldsSeq(text) {
		if !strings.Contains(words, "|"+word+"|") {
			return false
		}
	}
	return strings.Trim(text, " ()%") != ""
}

// isSizeRow reports whether a row gives the n of each group.
func (t *table) isSizeRow(r int) bool {
	text := t.labels[r].text
	answers := func(row grid.Row, word string) bool { return is(normal(row.Cells[max(0, t.Keys-1)].Start()), word) }
	if answers(t.Rows[r], "no") && slices.ContainsFunc(t.Rows[max(0, r-1):min(len(t.Rows), r+2)], func(row grid.Row) bool { return answers(row, "yes") }) {
		return false
	}
	if t.Keys > 1 && is(normal(t.Rows[r].Cells[t.Keys-1].Start()), "n|no") {
		text = " n "
	}
	for _, v := range t.values[r] {
		if v != nil && v.split != nil { // as in "n (men/women)"
			text, _, _ = strings.Cut(text, "(")
		}
		if v != nil && (v.count == nil || v.parts != nil || v.isShare() && !v.fits(v.number()) && !strings.HasPrefix(text, " n") && !strings.HasPrefix(text, " total")) {
			return false
		}
	}
	isFirst := !slices.ContainsFunc(t.values[:min(r, 3)], func(row []*value) bool { return slices.ContainsFunc(row, func(v *value) bool { return v != nil }) })
	return namesSize(text) || len(text) < 40 && isFirst && r < 3 && has(text, "of patients|of participants|of subjects|of women|of children|total|randomised|randomized|analysed|analyzed|enrolled")
}

// readValues reads the cells that describe groups, and gives each its group's n.
func (t *table) readValues() {
	sizes, first := make([]float64, t.Width), make([]float64, t.Width) // from the rows that give them
	group := ""
	for r := range t.Rows {
		row := make([]*value, t.Width)
		for c := t.Keys; c < t.Width; c++ {
			row[c] = t.valueAt(r, c)
			if row[c] != nil && (row[c].percentCell.Column > c || row[c].mean != nil && len(row[c].cell.Numbers) == 1) {
				c++
			}
		}
		t.values = append(t.values, row)
		isSize := t.isSizeRow(r)
		for c, v := range row {
			switch {
			case v == nil:
			case isSize:
				sizes[c], first[c], group = v.number(), cmp.Or(first[c], v.number()), t.Rows[r].Group
			case sizes[c] > 0 && (v.size == 0 || t.Rows[r].Group == group && t.isSizeLabel(r-1)):
				v.size = sizes[c]
			}
			if v != nil && (v.mean != nil || v.percent != nil) {
				v.size = cmp.Or(t.sizeBeside(r, c), v.size)
			}
		}
	}
	for r, row := range t.values {
		for c, v := range row {
			if v != nil && v.size == 0 && !t.isSizeRow(r) {
				v.size = first[c]
			}
		}
	}
}

// sizeBeside returns the count in the column of n that stands before a group's
// own, or after it under the same heading. It is 0 if there is none.
func (t *table) sizeBeside(r, c int) float64 {
	sizeAt := func(c int) float64 {
		if c < 0 || c >= t.Width {
			return 0
		}
		if v := t.values[r][c]; v != nil && t.columns[r][c].role == counts && v.count != nil && !v.isShare() && v.parts == nil {
			return v.number()
		}
		return 0
	}
	span := t.columns[r][c].span
	if span != nil && span.Column == c && t.values[r][c].mean != nil {
		return cmp.Or(sizeAt(c+span.ColSpan-1), sizeAt(c-1))
	}
	return sizeAt(c - 1)
}

func (t *table) isSizeLabel(r int) bool { return r >= 0 && is(t.labels[r].text, "n") }

// recallSizes remembers the n of each named group, and gives it to a later table
// that names the group without one.
func (t *table) recallSizes() {
	if t.paper.sizes == nil {
		t.paper.sizes = map[string]float64{}
	}
	for r, row := range t.values {
		for c, v := range row {
			switch name := t.columns[r][c].group; {
			case v == nil || name == "":
			case v.size == 0 && t.paper.sizes[name] == 0:
				v.size, v.isRecalled = t.columns[r][c].bracketed, t.columns[r][c].bracketed > 0
			case v.size == 0:
				v.size, v.isRecalled = t.paper.sizes[name], true
			case t.paper.sizes[name] == 0:
				t.paper.sizes[name] = v.size
			}
		}
	}
}
