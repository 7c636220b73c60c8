package output

import (
	"slices"
	"strings"

	"mkreport/internal/paper/audit/quantity"
)

// isBracketed reports whether a line holds the standard errors or intervals of the one above.
func (s *sheet) isBracketed(line sheetLine, l layout) bool {
	return slices.ContainsFunc(l.values, func(c int) bool { return strings.IndexAny(line.cell(c), "([") == 0 })
}

// hasSharesOf reports whether a line of a cross-table holds the percentages of the counts above it.
func (s *sheet) hasSharesOf(above *Row, line sheetLine, l layout) bool {
	const most = 3 // of its row, of its column and of all
	return isMargin(s.headings[l.values[len(l.values)-1]]) &&
		!slices.ContainsFunc(above.Values, func(v Value) bool { return v.Part == 0 && !v.IsWhole() || v.Part >= most }) &&
		!slices.ContainsFunc(l.values, func(c int) bool {
			v, ok := plainValue(strings.TrimSuffix(line.cell(c), "%"))
			return !ok || v.IsWhole() || v.X < 0 || v.X > 100
		})
}

// addBelow puts each number of a line after the one above it, and gives those two their kinds.
func (s *sheet) addBelow(row *Row, line sheetLine, l layout, upper, lower quantity.Kind) {
	above := row.Values
	row.Values = nil
	for _, c := range l.values {
		start := len(row.Values)
		for ; len(above) > 0 && above[0].column == uint16(c); above = above[1:] {
			row.Values = append(row.Values, above[0])
		}
		parts := len(row.Values) - start
		if parts == 0 {
			continue
		}
		row.Values = s.appendCell(row.Values, line, c, quantity.Name{Kind: lower}, "")
		for i := start + parts; i < len(row.Values); i++ {
			row.Values[i].Part += uint8(parts)
			row.Values[start].Name = quantity.Name{Kind: upper}
		}
	}
}
