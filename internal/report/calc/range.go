package calc

import (
	"math"
	"strconv"

	"mkreport/internal/base/limits"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// Spacing is an evaluated range.
type Spacing struct {
	from, to float64
	points   int
	log      bool
	exactEnd bool // whether the author gave the last point
}

func (c *Calculator) spaced(s *study.Series) (*result.Column, error) {
	const stepsPerValue = 60
	spacing, err := c.Spacing(s)
	if err == nil {
		err = s.Wrap(work.Spend(c.Context, stepsPerValue*float64(spacing.points)))
	}
	if err != nil {
		return nil, err
	}
	values := make([]float64, spacing.points)
	for i := range values {
		values[i] = spacing.At(i)
	}
	return result.Floats(s.Name, values), nil
}

// Spacing evaluates the range of a series.
func (c *Calculator) Spacing(s *study.Series) (*Spacing, error) {
	r := s.Range
	numbers := [...]float64{0, 0, 0, 1}
	for i, f := range [...]*study.Formula{r.From, r.To, r.Points, r.By} {
		if f == nil {
			continue
		}
		x, err := c.Number(f.Expr)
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
	if err := c.Limits.Check(limits.Points, points); err != nil {
		return nil, s.Wrap(err)
	}
	return &Spacing{from, to, int(points), r.Log, r.Points != nil}, nil
}

// At returns one point. It rounds away the last bits, so that a point meant to be 0.3 is 0.3.
func (s *Spacing) At(i int) float64 {
	switch {
	case i == 0:
		return s.from
	case i == s.points-1 && s.exactEnd:
		return s.to
	}
	share := float64(i) / float64(s.points-1)
	x, size := float64(s.from*(1-share))+float64(s.to*share), max(math.Abs(s.from), math.Abs(s.to))
	if s.log {
		x = math.Exp(float64(math.Log(s.from)*(1-share)) + float64(math.Log(s.to)*share))
		size = x
	}
	// Round to 14 digits by scaling, which is exact only for powers of ten up to 1e22.
	if unit := math.Pow10(13 - int(math.Floor(math.Log10(size)))); 1 <= unit && unit <= 1e22 {
		return math.Round(x*unit)/unit + 0 // never −0
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 13, 64), 64) // the same, more slowly
	return x
}
