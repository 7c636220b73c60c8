package mention

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"mkreport/internal/paper/audit/quantity"
	"mkreport/internal/paper/grid"
)

// mostKeys bounds the columns that name a table's rows.
const mostKeys = 4

// isLevel reports whether a column holds the levels of a factor, such as lags or doses:
// the labels before it do not tell the rows apart, and its numbers come again.
func isLevel(g *grid.Grid, column int) bool {
	if column >= mostKeys || column+1 >= g.Width {
		return false
	}
	names, levels := map[[mostKeys + 1]string]bool{}, map[string]bool{}
	var name [mostKeys + 1]string
	for _, row := range g.Rows {
		cell := row.Cells[column]
		if cell.Shape != "#" && cell.Shape != "#~#" || column > 0 && cell.Numbers[0].Decimals() > 1 || isOfResults(row.Heading(column)) {
			return false
		}
		for c, key := range row.Cells[:column] {
			name[c] = cmp.Or(key.Text, name[c])
		}
		name[mostKeys] = row.Group
		names[name], levels[cell.Text] = true, true
	}
	isFew := func(distinct int) bool { return 4*distinct <= 3*len(g.Rows) }
	return len(levels) > 1 && isFew(len(levels)) && isFew(len(names))
}

// isOfResults reports whether a heading names a count, or a statistic by more than a letter. A dose may be in per cent.
func isOfResults(heading string) bool {
	return slices.ContainsFunc(quantity.InHeading(heading), func(f quantity.Found) bool {
		return f.Kind == quantity.Count || f.Kind == quantity.P || !f.IsAmbiguous && f.Kind != quantity.Share
	})
}

// isDose reports whether a table with no labels starts with a column of rising numbers that is headed as no statistic.
func isDose(g *grid.Grid, column int) bool {
	last := math.Inf(-1)
	for _, row := range g.Rows {
		if column > 0 || len(row.Cells) < 2 || len(row.Cells[0].Numbers) != 1 || row.Cells[0].Numbers[0].Value.Float() <= last || len(quantity.InHeading(row.Heading(0))) > 0 {
			return false
		}
		last = row.Cells[0].Numbers[0].Value.Float()
	}
	return len(g.Rows) > 1
}

// addToLabels makes a column a part of the labels. A row with no label has that of the row above.
func addToLabels(g *grid.Grid, column int) {
	label := ""
	for i := range g.Rows {
		row := &g.Rows[i]
		label = cmp.Or(row.Label, label)
		row.Label = strings.TrimPrefix(label+", "+row.Cells[column].Text, ", ")
	}
}
