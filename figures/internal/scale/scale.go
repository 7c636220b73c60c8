// Package scale turns the cells of columns into coordinates along an axis, and
// chooses the axis's ticks and the bins of its histograms.
package scale

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"mkreport/figures/internal/canvas"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// Axis is what an author asks of an axis.
type Axis struct {
	Label    string
	Log      bool
	Min, Max *wide.Number
	Reversed bool
	Ends     [2]string
}

// Scale turns cells into float64 coordinates along one axis: a logarithm, a
// multiple of a unit, or the index of a category. It knows nothing of where it
// is drawn, so several panels can share it.
type Scale struct {
	Axis
	Role  string  // x, y or z
	Given string  // the author's own label
	Unit  float64 // on a linear axis, the coordinate 1 stands for 10^unit

	Categories []string // nil on an axis of numbers
	index      map[string]int
	Centres    []float64 // of the tiles of a mosaic, which are spaced unevenly
	edges      []float64 // the running total of the categories' sizes, if those differ
	Stride     int       // one category in Stride has a label
	binning    Bins      // of its histograms

	Measured, typed            bool        // it has read a column of numbers, and one with a value
	Dates, Fractional, Bounded bool        // some of those were dates, not whole, or bounds
	least, greatest            wide.Number // of the finite ones
	Low, High                  float64     // the coordinates that must be in view
	grounded                   bool        // bars rise from 0
	Pivot                      *float64    // where the first rule crosses it
	Flush                      bool        // the marks fill the frame
}

// Coordinates are a column on a scale. NaN is undefined, and -Inf is also any
// value too low for a log axis.
type Coordinates struct {
	At     []float64
	Bounds map[int]float64 // by row: 1 for "at least this", -1 for "at most this"
}

const (
	// MaxCategories is how many categories an axis can hold.
	MaxCategories = 10_000
	// FarAway keeps a finite value finite, with room for sums.
	FarAway = 1e300
)

// New returns an empty scale. An infinite end of the axis is left to the data.
func New(role string, axis Axis, unit float64) *Scale {
	inf := math.Inf(1)
	for _, end := range []**wide.Number{&axis.Min, &axis.Max} {
		if *end != nil && (*end).IsInf() {
			*end = nil
		}
	}
	if axis.Min != nil && axis.Max != nil && axis.Max.Less(*axis.Min) {
		axis.Min, axis.Max, axis.Reversed = axis.Max, axis.Min, true
	}
	axis.Label, axis.Ends = canvas.Clean(axis.Label), [2]string{canvas.Clean(axis.Ends[0]), canvas.Clean(axis.Ends[1])}
	return &Scale{Axis: axis, Role: role, Given: axis.Label, Unit: unit, least: wide.New(inf), greatest: wide.New(-inf), Low: inf, High: -inf}
}

// Finite reports whether a coordinate can be drawn.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Clamp returns the value from low to high that is nearest to v.
func Clamp[T cmp.Ordered](v, low, high T) T { return max(low, min(high, v)) }

// Check refuses a range that cannot be drawn.
func (s *Scale) Check() error {
	for _, end := range []*wide.Number{s.Min, s.Max} {
		if end != nil && (end.IsNaN() || s.Log && end.Sign() <= 0) {
			return fmt.Errorf("the %s axis cannot end at %v; give a number, above 0 on a log axis", s.Role, *end)
		}
	}
	if s.Ends != [2]string{} && s.Role != "x" {
		return fmt.Errorf("the %s axis has no room for texts at its ends; only the x axis has", s.Role)
	}
	if s.Min != nil && s.Max != nil && !s.Min.Less(*s.Max) {
		return fmt.Errorf("the %s axis starts and ends at %v; give two different numbers", s.Role, *s.Min)
	}
	return nil
}

// Entitle labels the axis, unless it has a label.
func (s *Scale) Entitle(heading string) { s.Label = cmp.Or(s.Label, canvas.Clean(heading)) }

// IsEmpty reports whether nothing lies on the axis.
func (s *Scale) IsEmpty() bool { return s.Low > s.High }

// Include widens the axis to hold the finite coordinates.
func (s *Scale) Include(at ...float64) {
	for _, v := range at {
		if (v < s.Low || v > s.High) && Finite(v) {
			s.Low, s.High = min(s.Low, v), max(s.High, v)
		}
	}
}

// Ground makes the axis start where bars do, and returns that coordinate.
func (s *Scale) Ground() float64 {
	s.grounded = true
	return s.coordinate(wide.Number{})
}

func (s *Scale) coordinate(x wide.Number) float64 {
	switch {
	case s.Log && x.Sign() < 0:
		return math.Inf(-1)
	case s.Log:
		return x.Log10()
	case !x.IsFinite():
		return x.Float()
	case s.Unit != 0:
		x = x.Div(wide.Pow10(s.Unit))
	}
	return Clamp(x.Float(), -FarAway, FarAway)
}

// Value undoes coordinate.
func (s *Scale) Value(at float64) wide.Number {
	if s.Log {
		return wide.Pow10(at)
	}
	return wide.Pow10(s.Unit).Scale(at)
}

// BestUnit returns the power of ten that brings the axis well within float64.
func (s *Scale) BestUnit() float64 {
	var size wide.Number
	for _, end := range []wide.Number{*cmp.Or(s.Min, &s.least), *cmp.Or(s.Max, &s.greatest)} {
		if end.IsFinite() {
			size = wide.Max(size, end.Abs())
		}
	}
	if power := math.Floor(size.Log10()); !s.Log && Finite(power) && math.Abs(power) > 200 {
		return power
	}
	return 0
}

// Locate reads a column as categories if it or the axis holds some, and else as numbers.
func (s *Scale) Locate(column *result.Column) (Coordinates, error) {
	if s.Categories != nil || !s.Measured && HoldsCategories(column) {
		return s.InOrder(column)
	}
	return s.Measure(column)
}

// Measure reads a column as numbers.
func (s *Scale) Measure(column *result.Column) (Coordinates, error) {
	if s.Categories != nil {
		return Coordinates{}, fmt.Errorf("%q holds numbers, but an earlier layer put categories on the %s axis", column.Name, s.Role)
	}
	if kind := column.Kind(); kind != result.KindUndefined && column.Len() > 0 {
		dates := kind == result.KindDate && !s.Log
		if s.typed && dates != s.Dates {
			return Coordinates{}, fmt.Errorf("the %s axis would hold both dates and numbers, with %q; write a date as in 2024-12-31", s.Role, column.Name)
		}
		s.Dates, s.typed = dates, true
	}
	s.Measured = true
	if floats, ok := column.Raw(); ok && !s.Log && s.Unit == 0 {
		s.observe(floats)
		return Coordinates{At: floats}, column.Ambiguity()
	}
	read := Coordinates{At: make([]float64, column.Len()), Bounds: map[int]float64{}}
	if floats, ok := column.Raw(); ok && s.Log {
		for row, x := range floats {
			read.At[row] = s.coordinate(wide.New(x))
		}
		return read, column.Ambiguity()
	}
	for row := range read.At {
		x, bound, err := cell(column, row)
		if err != nil {
			return Coordinates{}, err
		}
		read.At[row] = s.coordinate(x)
		if bound != 0 {
			read.Bounds[row], s.Bounded = bound, true
		}
		if !s.Log && x.IsFinite() {
			s.least, s.greatest = wide.Min(s.least, x), wide.Max(s.greatest, x)
			s.Fractional = s.Fractional || !x.IsInteger()
		}
	}
	if errors.Is(column.Ambiguity(), result.ErrBound) {
		return read, nil // a method cannot use a bound, but a figure can show it
	}
	return read, column.Ambiguity()
}

func (s *Scale) observe(floats []float64) {
	least, greatest := math.Inf(1), math.Inf(-1)
	for _, x := range floats {
		if Finite(x) {
			if x < least || x > greatest {
				least, greatest = min(least, x), max(greatest, x)
			}
			s.Fractional = s.Fractional || x != math.Trunc(x)
		}
	}
	s.least, s.greatest = wide.Min(s.least, wide.New(least)), wide.Max(s.greatest, wide.New(greatest))
}

// InOrder reads a column as categories, which keep the order of its rows unless it has levels.
func (s *Scale) InOrder(column *result.Column) (Coordinates, error) { return s.classify(column, true) }

// Sorted reads a column as categories, which are sorted unless it has levels.
func (s *Scale) Sorted(column *result.Column) (Coordinates, error) { return s.classify(column, false) }

// classify adds a column's new categories to the axis.
func (s *Scale) classify(column *result.Column, keepOrder bool) (Coordinates, error) {
	switch {
	case s.Measured:
		return Coordinates{}, fmt.Errorf("%q holds categories, but an earlier layer put numbers on the %s axis; put this layer first", column.Name, s.Role)
	case s.Log:
		return Coordinates{}, fmt.Errorf("%q holds categories, which a log axis cannot show; make the %s axis linear", column.Name, s.Role)
	case s.Min != nil || s.Max != nil:
		return Coordinates{}, fmt.Errorf("%q holds categories, which have no range; remove %s_range, and choose the rows with where", column.Name, s.Role)
	}
	factor, err := Categorise(column, keepOrder)
	if err != nil {
		return Coordinates{}, err
	}
	if s.Categories == nil {
		s.Categories, s.index = []string{}, map[string]int{}
	}
	places := make([]float64, len(factor.Levels))
	for code, level := range factor.Levels {
		place, known := s.index[level]
		if !known {
			place = len(s.Categories)
			if s.edges != nil {
				return Coordinates{}, fmt.Errorf("%q in column %q is no row of the forest; draw it with a forest or diamond layer", level, column.Name)
			}
			if place == MaxCategories {
				return Coordinates{}, fmt.Errorf("%q has more than the %d categories that an axis can show; select or merge some", column.Name, MaxCategories)
			}
			s.index[level], s.Categories = place, append(s.Categories, canvas.Clean(level))
		}
		places[code] = float64(place)
	}
	at := make([]float64, len(factor.Codes))
	for row, code := range factor.Codes {
		at[row] = math.NaN()
		if code >= 0 {
			at[row] = places[code]
		}
	}
	return Coordinates{At: at}, nil
}

// List fills an empty scale with categories of the given sizes. Names may repeat,
// and other layers then find the first.
func (s *Scale) List(names []string, sizes []float64) {
	s.Categories, s.index, s.edges = names, map[string]int{}, []float64{0}
	for i, name := range names {
		if _, known := s.index[name]; !known {
			s.index[name] = i
		}
		s.edges = append(s.edges, s.edges[i]+sizes[i])
	}
	s.Include(0, float64(len(names)-1))
}
