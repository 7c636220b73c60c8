package dataset

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/base/lists"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// A row that sums up others may also stand above or among them, under any label. It is
// found by its numbers, and only in short tables, since people lay those out by hand.

// measured is a column of quantities: not one that numbers the rows, or is constant.
type measured struct {
	*result.Column
	values []float64
}

func measuredColumns(table *result.Table) (columns []measured) {
	for _, column := range table.Columns {
		values, plain := column.Raw()
		if plain && column.Kind() == result.KindNumber && !column.RisesByOne() && floats.Min(values) < floats.Max(values) {
			columns = append(columns, measured{column, values})
		}
	}
	return columns
}

// findSubtotal returns a row that sums up other rows, or -1.
func findSubtotal(table *result.Table) int {
	const fewestRows = 4
	if table.Len() < fewestRows || table.Len() > leadingRecords {
		return -1
	}
	columns := measuredColumns(table)
	if len(columns) == 0 {
		return -1
	}
	largest := floats.MaxIdx(columns[0].values)
	others := func(values []float64) []float64 { return slices.Concat(values[:largest], values[largest+1:]) }
	// Of the rows, only the largest could be the sum of the rest. The last is judged as a footer.
	if largest < table.Len()-1 && digitsOfAgreement(columns, largest, others, floats.Sum) >= beyondChance {
		return largest
	}
	if isScaleRow(columns) {
		return 0
	}
	return findBlockSummary(table, columns)
}

// isScaleRow reports whether the first row gives the tops of several scales, as
// the possible points of tests do: round numbers that no other row exceeds.
func isScaleRow(columns []measured) bool {
	isUnround := func(x float64) bool { return math.Mod(x, 5) != 0 && !math.IsNaN(x) }
	exceeded := 0
	for _, c := range columns {
		top, rest := c.values[0], c.values[1:]
		if math.IsNaN(top) { // an identifier that the row lacks
			continue
		}
		if isUnround(top) || top < floats.Max(rest) || !slices.ContainsFunc(rest, isUnround) {
			return false
		}
		if top > floats.Max(rest) && top >= 10 {
			exceeded++
		}
	}
	return len(columns) >= 3 && exceeded >= 2
}

// findBlockSummary looks among the few rows that lack a label which the others
// have. It returns the first, if most of them hold the sums or the means of the
// rows since the one before, and otherwise -1.
func findBlockSummary(table *result.Table, columns []measured) int {
	mean := func(x []float64) float64 { return floats.Sum(x) / float64(len(x)) }
	for _, labels := range table.Columns {
		gaps := lists.Positions(labels.Codes(), -1)
		if len(gaps) == 0 || 3*len(gaps) > table.Len() {
			continue
		}
		var found []int
		evidence, from := 0.0, 0
		for _, row := range gaps {
			block := func(values []float64) []float64 { return values[from:row] }
			if digits := max(digitsOfAgreement(columns, row, block, floats.Sum), digitsOfAgreement(columns, row, block, mean)); digits > 0 {
				found, evidence = append(found, row), evidence+digits+1
			}
			from = row + 1
		}
		if evidence >= beyondChance && 2*len(found) > len(gaps) && found[0] < table.Len()-1 {
			return found[0]
		}
	}
	return -1
}

// digitsOfAgreement returns 0 unless each number of a row is the statistic of
// some other cells of its column, and else the digits by which that beats chance.
func digitsOfAgreement(columns []measured, row int, cells func([]float64) []float64, statistic func([]float64) float64) (digits float64) {
	for _, c := range columns {
		if math.IsNaN(c.values[row]) {
			continue
		}
		x := slices.DeleteFunc(slices.Clone(cells(c.values)), math.IsNaN)
		stated, err := c.Printed(row)
		if len(x) < 2 || err != nil || !equalsAsPrinted(stated, statistic(x)) {
			return 0
		}
		if !slices.Contains(x, c.values[row]) {
			spread := max(floats.Max(x), c.values[row]) - min(floats.Min(x), c.values[row])
			digits += max(math.Log10(spread)-float64(stated.Place()), 0)
		}
	}
	return digits
}

// equalsAsPrinted reports whether a value rounds to a printed number. Any small value would round to 0.
func equalsAsPrinted(stated printed.Number, value float64) bool {
	x := stated.Value.Float()
	return math.Abs(value-x) <= 1e-12*math.Abs(x) || x != 0 && stated.Admits(wide.New(value))
}
