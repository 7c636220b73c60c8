package contingency

import (
	"cmp"
	"slices"

	"mkreport/stats/special"
)

// tieTolerance is the relative gap within which a table's probability or χ²
// counts as equal to the observed one.
const tieTolerance = 1e-7

// arranged is a table in the form that the exact and simulated methods work on:
// no empty row or column, no more rows than columns, and both in ascending order
// of their sums. Permuting or transposing a table leaves its margins here alone.
type arranged struct {
	counts        Table
	prior         Prior // rearranged alike, if one was given
	rows, columns []int // the margins
	total         int
}

func arrange(t Table, prior Prior) arranged {
	rowAt, rows := ascending(t.RowSums())
	columnAt, columns := ascending(t.ColumnSums())
	flip := cmp.Or(cmp.Compare(len(rows), len(columns)), slices.Compare(rows, columns)) > 0
	if flip {
		rows, columns = columns, rows
	}
	a := arranged{counts: pick(t, rowAt, columnAt, flip), rows: rows, columns: columns, total: sum(rows)}
	if prior != nil {
		a.prior = pick(prior, rowAt, columnAt, flip)
	}
	return a
}

// unique reports whether no other table has these margins.
func (a arranged) unique() bool { return len(a.rows) < 2 }

func (a arranged) cells() int { return len(a.rows) * len(a.columns) }

func (a arranged) freeCells() int { return (len(a.rows) - 1) * (len(a.columns) - 1) }

// ascending returns the positive sums in ascending order, and where each stood.
func ascending(sums []int) (positions, sorted []int) {
	positions, _ = split(sums)
	slices.SortStableFunc(positions, func(i, j int) int { return cmp.Compare(sums[i], sums[j]) })
	for _, i := range positions {
		sorted = append(sorted, sums[i])
	}
	return positions, sorted
}

// pick returns those rows and columns of matrix, transposed if flip is set.
func pick[T int | float64](matrix [][]T, rowAt, columnAt []int, flip bool) [][]T {
	height, width := len(rowAt), len(columnAt)
	if flip {
		height, width = width, height
	}
	picked := newMatrix[T](height, width)
	for i, row := range rowAt {
		for j, column := range columnAt {
			if flip {
				picked[j][i] = matrix[row][column]
			} else {
				picked[i][j] = matrix[row][column]
			}
		}
	}
	return picked
}

// logFactorials holds log k! for small k.
type logFactorials []float64

func newLogFactorials(n int) logFactorials { return special.LogFactorials(min(n, 1<<17)) }

// of returns log k! for any k.
func (f logFactorials) of(k int) float64 {
	if k < len(f) {
		return f[k]
	}
	return special.LogFactorial(k)
}
