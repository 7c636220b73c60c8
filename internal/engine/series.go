package engine

import (
	"math"
	"slices"

	"mkreport/internal/formula"
	"mkreport/internal/limits"
	"mkreport/internal/study"
	"mkreport/stats/result"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// series evaluates a list, a range or a formula into a column.
func (e *Evaluator) series(s *study.Series, scope formula.Scope, frame *formula.Frame) (*result.Column, error) {
	switch {
	case s.Range != nil:
		return e.spaced(s, scope, frame)
	case s.Column == nil:
		return e.items(s.Name, s.Items, scope, frame)
	}
	program, err := e.compile(s.Column.Expr, scope)
	if err != nil {
		return nil, err
	}
	value, err := program.Eval(frame)
	switch {
	case err != nil:
		return nil, err
	case value.IsScalar():
		return result.Values(s.Name, []result.Value{value}), nil
	case value.Column() == nil:
		return nil, s.Errorf("%s is %v, but this needs a list, a range or a column such as table.name", s.Column.Source, value.Kind())
	}
	return renamed(value.Column(), s.Name), nil
}

func renamed(column *result.Column, name string) *result.Column {
	other := *column
	other.Name = name
	return &other
}

func (e *Evaluator) spaced(s *study.Series, scope formula.Scope, frame *formula.Frame) (*result.Column, error) {
	r := s.Range
	numbers := [...]float64{0, 0, 0, 1}
	for i, f := range [...]*study.Formula{r.From, r.To, r.Points, r.By} {
		if f == nil {
			continue
		}
		program, err := e.compile(f.Expr, scope)
		var x wide.Number
		if err == nil {
			x, err = program.Number(frame)
		}
		if err == nil && (!x.FitsFloat() || x.IsInf()) {
			err = f.Errorf("a range needs finite numbers from 1e-308 to 1e308 in size; sweep the logarithm instead")
		}
		if err != nil {
			return nil, err
		}
		numbers[i] = x.Float()
	}
	from, to, points, by := numbers[0], numbers[1], numbers[2], numbers[3]
	if r.Points == nil {
		points = math.Floor((to-from)/by+1e-9) + 1
		to = from + (points-1)*by
	}
	switch {
	case r.Points == nil && !(points >= 1) || by == 0:
		return nil, s.Errorf("steps of %v never lead from %v to %v; give `by` the right sign, or give `points`", by, from, numbers[1])
	case r.Points == nil && r.By == nil && (from != math.Trunc(from) || numbers[1] != to):
		return nil, s.Errorf("a range whose ends are not whole numbers needs `points` or `by`")
	case r.Points != nil && (points != math.Trunc(points) || points < 2 && (points != 1 || from != to)):
		return nil, r.Points.Errorf("points is %v, but must be a whole number, 2 or more", points)
	case r.Log && (from <= 0 || to <= 0):
		return nil, s.Errorf("a range on the log scale needs ends above 0")
	}
	if err := e.Limits.Check(limits.Points, points); err != nil {
		return nil, s.Wrap(err)
	}
	values := evenlySpaced(from, to, int(points), r.Log)
	if r.Points != nil {
		values[len(values)-1] = to
	}
	return result.Floats(s.Name, values), s.Wrap(work.Spend(e.ctx, 30*points))
}

// evenlySpaced rounds away the last bits, so that a point meant to be 0.3 is 0.3.
func evenlySpaced(from, to float64, points int, log bool) []float64 {
	values := make([]float64, points)
	low, high := math.Log(from), math.Log(to)
	unit := lastDigit(max(math.Abs(from), math.Abs(to)))
	for i := range values {
		share := float64(i) / float64(max(points-1, 1))
		x := from*(1-share) + to*share
		if log {
			x = math.Exp(low*(1-share) + high*share)
			unit = lastDigit(x)
		}
		if values[i] = x; 1 <= unit && unit <= 1e22 { // where powers of ten are exact
			values[i] = math.Round(x*unit) / unit
		}
	}
	values[0] = from
	return values
}

// lastDigit returns the power of ten that makes the 14th digit of x the units digit.
func lastDigit(x float64) float64 { return math.Pow10(13 - int(math.Floor(math.Log10(x)))) }

// axis is the distinct values of a series.
type axis struct {
	*result.Column
	rows []int // where each is in the series; nil if they all are
	// perRecord says that the values are close to being a private column itself.
	perRecord bool
}

func (e *Evaluator) axis(s *study.Series) (axis, error) {
	column, err := e.series(s, formula.Scope{Env: e}, e.frame())
	if err != nil || s.Range != nil {
		return axis{Column: column}, err
	}
	if column.Doubt != nil && !column.IsMixed() {
		return axis{}, column.Doubt
	}
	var rows []int
	seen, repeated := map[string]bool{}, map[result.Value]bool{}
	for row := range column.Len() {
		cell := column.At(row)
		if cell.Kind() == result.KindUndefined || repeated[cell] {
			continue
		}
		if key := cell.Key(); !seen[key] {
			seen[key], rows = true, append(rows, row)
		}
		repeated[cell] = true
	}
	if rows == nil {
		return axis{}, s.Errorf("%s has no values", s.Name)
	}
	if s.Items != nil && len(rows) < column.Len() {
		twice := 0
		for twice < len(rows) && rows[twice] == twice {
			twice++
		}
		return axis{}, s.Items[twice].Errorf("%s is undefined, or is in the list twice; each value is the key of a row", s.Items[twice].Value)
	}
	return axis{column.Select(rows), rows, column.Private && 2*len(rows) > column.Len() && !e.isPrinted(s)}, nil
}

// isPrinted reports whether a series is a column of a table that a claim checks,
// and so is published already.
func (e *Evaluator) isPrinted(s *study.Series) bool {
	return s.Column != nil && slices.ContainsFunc(e.spec.Claims, func(c *study.Claim) bool {
		return c.Table != nil && slices.Equal(s.Column.Names(), c.Printed.Formula.Names())
	})
}
