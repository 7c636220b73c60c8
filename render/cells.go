package render

import (
	"math"
	"slices"
	"strings"

	"mkreport/internal/base/english"
	"mkreport/render/document"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// cellSteps is the charge for one cell.
const cellSteps = 1000

// table is a table that is being laid out.
type table struct {
	*document.Table
	marks map[string]string // of its notes, by their text
	style printed.Style
}

// mark returns the letter of a note below the table, which it adds if it is new.
func (g *table) mark(note string) string {
	if g.marks[note] == "" {
		letters := english.Letters(len(g.marks) + 1)
		g.marks[note] = letters
		g.Notes = append(g.Notes, document.Note{Mark: letters, Text: document.Plain(note)})
	}
	return g.marks[note]
}

// columnFormat returns how the first rows of a column are printed.
// It takes the decimals that suit all the columns in alike, of which it is one.
func (g *table) columnFormat(column *result.Column, alike []*result.Column, rows int, isKey bool, chosen presentation) func(row int) document.Cell {
	decimals, isEven := evenDecimals(alike, rows)
	usual := map[result.Role]int{result.Statistic: 2, result.Degrees: 2, result.Share: 3}[column.Role]
	if usual > 0 && fitsFixed(column, rows) && (column.Role != result.Degrees || decimals > 0) {
		decimals, isEven = usual, true
	}
	isWhole := isEven && decimals == 0 || column.Style == result.StyleCount
	format := chosen.formatOf(column.Name, !isKey && !isWhole && !column.IsCategorical() && !column.HoldsPValues())
	return func(row int) document.Cell {
		value := column.At(row)
		x, _ := value.Number()
		isNumber := value.Kind() == result.KindNumber
		if text, ok := typedText(column, row); ok && (format == nil || !isNumber) {
			return document.TextCell(text)
		}
		switch {
		case !isNumber || format != nil || value.Style() != result.StylePlain:
		case isKey && x.IsInteger() && x.Abs().Float() < 1e4: // such as a year
			return document.TextCell(x.String())
		case isEven && !isKey:
			return document.TextCell(printed.Fixed(x, decimals).String())
		}
		return g.valueCell(value, format)
	}
}

// valueCell prints a scalar. The reason for an undefined one goes below the table.
func (g *table) valueCell(value result.Value, format *columnFormat) document.Cell {
	x, _ := value.Number()
	switch {
	case value.Kind() == result.KindUndefined && value.Reason() == "":
		return document.Cell{Text: "—", Kind: document.Absent}
	case value.Style() == result.StyleReason:
		return document.Cell{Text: value.Reason(), Kind: document.Absent}
	case value.Kind() == result.KindUndefined:
		return document.Cell{Text: "undefined", Kind: document.Absent, Marks: []string{g.mark(sentence("Undefined: " + value.Reason()))}}
	case value.Kind() == result.KindBool:
		return document.Cell{Text: map[bool]string{true: "yes", false: "no"}[!x.IsZero()], Kind: document.Logical}
	case value.Kind() != result.KindNumber:
		return document.TextCell(value.String())
	case format != nil:
		return document.TextCell(format.format(x, format.digits).String())
	case value.Style() == result.StylePValue:
		return document.TextCell(g.style.PValue(x).String())
	}
	return document.TextCell(defaultNumber(value).String())
}

// foldKeys makes one column of two keys, as in a paper's Table 1. The first heads
// a row of its own, with the second indented below, unless it has only one line.
func (g *table) foldKeys() {
	var rows []document.Row
	for rest := g.Body; len(rest) > 0; {
		lines := rest[:1]
		for len(lines) < len(rest) && rest[len(lines)].Cells[0].Text == "" {
			lines = rest[:len(lines)+1]
		}
		rest = rest[len(lines):]
		first := lines[0].Cells
		if len(lines) == 1 {
			first[1] = document.Cell{Text: strings.TrimSuffix(first[0].Text+", "+first[1].Text, ", ")}
			rows = append(rows, document.Row{Cells: first[1:]})
			continue
		}
		heading := append([]document.Cell{first[0]}, make([]document.Cell, len(first)-2)...)
		for i := 2; i < len(first); i++ {
			// What only the first line has, such as a test, is of the whole group.
			if !slices.ContainsFunc(lines[1:], func(line document.Row) bool { return line.Cells[i].Text != "" }) {
				heading[i-1], first[i] = first[i], document.Cell{}
			}
		}
		rows = append(rows, document.Row{Cells: heading})
		for _, line := range lines {
			rows = append(rows, document.Row{Cells: line.Cells[1:], Indent: 1})
		}
	}
	g.Head[0].Cells = slices.Delete(g.Head[0].Cells, 1, 2)
	g.Body, g.Align, g.Keys = rows, g.Align[1:], 1
}

// intervalsAmong returns, for each estimate that has both its limits among some columns, the indices of the three.
func intervalsAmong(columns []*result.Column) (intervals [][3]int) {
	estimate, low := -1, -1
	for i, column := range columns {
		switch {
		case column.Role == result.Estimate:
			estimate, low = i, -1
		case column.Role == result.LowerLimit:
			low = i
		case column.Role == result.UpperLimit && estimate >= 0 && low >= 0:
			intervals, estimate = append(intervals, [3]int{estimate, low, i}), -1
		}
	}
	return intervals
}

// printTogether gives an estimate and its limits the digits that suit their own row. It does so if they
// are to share a cell, or if two of them would print alike, as those of a ratio near 1 do.
func printTogether(cells []document.Cell, columns []*result.Column, row int, at [3]int, areJoined bool) {
	var numbers []wide.Number
	var places []int
	for _, i := range at {
		if x, isNumber := columns[i].At(row).Number(); isNumber {
			numbers, places = append(numbers, x), append(places, i)
		}
	}
	format := printed.Estimates
	if !areJoined {
		if len(numbers) < 3 || numbers[1] == numbers[2] || cells[at[0]].Text != cells[at[1]].Text && cells[at[0]].Text != cells[at[2]].Text {
			return
		}
		format = printed.APA.Estimates
	}
	for j, number := range format(numbers...) {
		cells[places[j]] = document.TextCell(number.String())
	}
}

// joinInterval moves the limits of an estimate into its cell, and drops their columns.
func (g *table) joinInterval(at [3]int, name string) {
	head := g.Head[0].Cells
	head[at[0]] = document.CellOf(document.Join(document.Run, head[at[0]].Node(), document.Plain(g.style.Bracketed(name))))
	for _, row := range g.Body {
		estimate, low, high := &row.Cells[at[0]], row.Cells[at[1]], row.Cells[at[2]]
		if low.Kind == document.Absent && high.Kind == document.Absent && estimate.Kind == document.Absent {
			continue
		}
		estimate.Text += g.style.Bracketed(g.style.Range(low.Text, high.Text))
		estimate.Marks = slices.Compact(slices.Concat(estimate.Marks, low.Marks, high.Marks))
	}
	for _, i := range []int{at[2], at[1]} {
		g.Head[0].Cells, g.Align = slices.Delete(g.Head[0].Cells, i, i+1), slices.Delete(g.Align, i, i+1)
		for r := range g.Body {
			g.Body[r].Cells = slices.Delete(g.Body[r].Cells, i, i+1)
		}
	}
}

// fitsFixed reports whether a column's numbers are small enough to print in full.
func fitsFixed(column *result.Column, rows int) bool {
	for row := range rows {
		if x, isNumber := column.At(row).Number(); isNumber && x.Abs().Float() >= 1e6 {
			return false
		}
	}
	return true
}

// evenDecimals returns one number of decimals that suits all the numbers of some
// columns: four digits of the largest and two of the smallest, or fewer if no
// number has more. There is none if they span too many decades.
func evenDecimals(columns []*result.Column, rows int) (decimals int, ok bool) {
	const mostDecimals = 4
	var numbers []wide.Number
	smallest, largest := math.Inf(1), 0.0
	for _, column := range columns {
		for row := range rows {
			if x, isNumber := column.At(row).Number(); isNumber && x.IsFinite() && !x.IsZero() {
				numbers = append(numbers, x)
				smallest, largest = min(smallest, x.Abs().Float()), max(largest, x.Abs().Float())
			}
		}
	}
	if len(numbers) == 0 || smallest == 0 || largest >= 1e9 || slices.ContainsFunc(columns, (*result.Column).IsMixed) {
		return 0, false
	}
	wanted := max(0, 3-int(math.Floor(math.Log10(max(largest, 1)))), 1-int(math.Floor(math.Log10(smallest))))
	if smallest < 100 {
		wanted = max(wanted, 1) // 45.5 beside 3476 would lose its third digit
	}
	for ; decimals < min(wanted, mostDecimals); decimals++ {
		scale := math.Pow10(decimals)
		if !slices.ContainsFunc(numbers, func(x wide.Number) bool { return math.Abs(math.Remainder(x.Float()*scale, 1)) > 1e-9*x.Abs().Float() }) {
			return decimals, true
		}
	}
	return wanted, wanted <= mostDecimals && largest/smallest < 1e3
}
