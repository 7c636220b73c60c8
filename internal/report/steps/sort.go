package steps

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/base/memory"
	"mkreport/internal/report/calc"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
	"mkreport/stats/sample"
)

// sorting orders rows, and keeps those that tie as they were. Categories follow
// their levels, and missing values come last.
type sorting []study.SortKey

func (sorting) narrow([]string) (step, []string) { return sorting(nil), nil }

func (s sorting) apply(r *Runner, t *result.Table) (*result.Table, error) {
	if len(s) == 0 {
		return t, nil
	}
	var keys [][]float64
	for _, key := range s {
		column, err := r.column(t, key.Column)
		if err != nil {
			return nil, err
		}
		ranks, err := sortRanks(column, key.Descending)
		if err = cmp.Or(err, r.payForRows(t.Len())); err != nil {
			return nil, key.Column.Wrap(err)
		}
		keys = append(keys, ranks)
	}
	if err := r.Hold(calc.Cells(t.Columns...)); err != nil {
		return nil, err
	}
	return t.Select(sample.Order(keys[0], keys[1:]...)), nil
}

// sortRanks returns a number for each cell that is in the order of the cells, and NaN for a missing one.
func sortRanks(column *result.Column, descending bool) ([]float64, error) {
	ranks, sign := memory.Make[float64](column.Len()), 1.0
	if descending {
		sign = -1
	}
	if cells, raw := column.Raw(); raw && !column.IsCategorical() {
		return floats.ScaleTo(ranks, sign, cells), column.Ambiguity()
	}
	factor, err := column.Factor()
	for row, code := range factor.Codes {
		ranks[row] = sign * float64(code)
		if code < 0 {
			ranks[row] = math.NaN()
		}
	}
	return ranks, err
}
