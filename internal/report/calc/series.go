package calc

import (
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// Series evaluates a list, a range or a formula into a column.
func (c *Calculator) Series(s *study.Series) (*result.Column, error) {
	switch {
	case s.Range != nil:
		return c.spaced(s)
	case s.Column == nil:
		return c.Items(s.Name, s.Items)
	}
	value, err := c.Eval(s.Column.Expr)
	switch {
	case err != nil:
		return nil, err
	case value.IsScalar():
		return result.Values(s.Name, []result.Value{value}), nil
	case value.Column() == nil:
		return nil, s.Errorf("%s is %v, but this needs a list, a range or a column such as table.name", s.Column.Source, value.Kind())
	}
	return value.Column().Named(s.Name), nil
}

// Axis is the distinct values of a series.
type Axis struct {
	*result.Column
	Rows []int // where each is in the series; nil if they all are
	// PerRecord says that most cells of a private column are distinct, so that listing them would publish it.
	PerRecord bool
}

// Axis evaluates a series. Its values are in the order of their levels, or else as they first appear.
func (c *Calculator) Axis(s *study.Series) (Axis, error) {
	column, err := c.Series(s)
	if err != nil || s.Range != nil {
		return Axis{Column: column}, err
	}
	if column.Copies != nil {
		return Axis{}, s.Errorf("a sweep has one row for each value of %s, however often a bootstrap draws it; make a dataset `from` the sweep, and resample that", s.Column.Source)
	}
	if column.Ambiguity() != nil && !column.IsMixed() {
		return Axis{}, column.Ambiguity()
	}
	if err := column.CheckLabels(); err != nil && column.Ambiguity() == nil {
		return Axis{}, err
	}
	const stepsPerKey = 20
	if err := work.Spend(c.Context, stepsPerKey*float64(column.Len())); err != nil {
		return Axis{}, s.Wrap(err)
	}
	rows := column.FirstRows()
	if column.Codes() == nil { // numbers that agree to 12 digits are one key
		rows = lists.DistinctBy(rows, func(row int) string { return column.At(row).Key() })
	}
	if len(rows) == 0 {
		return Axis{}, s.Errorf("%s has no values", s.Name)
	}
	if s.Items != nil && len(rows) < column.Len() {
		twice := 0
		for twice < len(rows) && rows[twice] == twice {
			twice++
		}
		return Axis{}, s.Items[twice].Errorf("%s is undefined, or is in the list twice; each value is the key of a row", s.Items[twice].Value)
	}
	if column.Levels != nil {
		rankOf := column.LevelRanks()
		slices.SortFunc(rows, func(a, b int) int {
			first, _ := rankOf(column.At(a).String())
			second, _ := rankOf(column.At(b).String())
			return first - second
		})
	}
	return Axis{column.Select(rows), rows, column.Private && 2*len(rows) > column.Len() && (s.Column == nil || !c.IsPrinted(s.Column.Names()...))}, nil
}

// IsPrinted reports whether the names are those of a table that a claim checks,
// and which is thus published already.
func (c *Calculator) IsPrinted(names ...string) bool {
	return slices.ContainsFunc(c.Spec.Claims, func(claim *study.Claim) bool {
		return claim.Err == nil && claim.Table != nil && slices.Equal(names, claim.Printed.Formula.Names())
	})
}
