// Package solve finds roots, maxima, sums and integrals of functions of one variable.
//
// Values are wide numbers, which do not underflow, so the flank of a narrow
// peak shows the way to it from far off. A range may be infinite or reversed.
// Each search reaches its tolerance or fails with an error.
//
// No search by sampling can see a feature that leaves no trace at the points
// sampled, such as a thin box or a spike on a broad background. A caller who
// knows where one may lie passes that place as a landmark.
package solve

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"mkreport/stats/wide"
)

// Func is a function that may fail. A failure at a lone point, such as an end
// of the range, marks a gap in the function; any other is passed on.
type Func func(x float64) (wide.Number, error)

var errRange = errors.New("an end of the range is not a number")

// sample is a value of the function, or the reason that it has none.
type sample struct {
	x   float64
	y   wide.Number
	err error
}

func (f Func) at(x float64) sample {
	y, err := f(x)
	if err == nil && y.IsNaN() {
		err = fmt.Errorf("the function is undefined at %g", x)
	}
	return sample{x, y, err}
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// between returns the point that share of the way from a to b, without overflow.
func between(a, b, share float64) float64 {
	if width := b - a; isFinite(width) {
		return a + share*width
	}
	return a*(1-share) + b*share
}

// inside returns the distinct points strictly between low and high, in order.
func inside(points []float64, low, high float64) []float64 {
	points = slices.DeleteFunc(points, func(x float64) bool { return !(low < x && x < high) })
	slices.Sort(points)
	return slices.Compact(points)
}

// withMiddles returns the landmarks in the range and the points half-way
// between them, since two landmarks are often the edges of a feature.
func withMiddles(landmarks []float64, low, high float64) []float64 {
	points := inside(slices.Clone(landmarks), low, high)
	for i := range len(points) - 1 {
		points = append(points, between(points[i], points[i+1], 0.5))
	}
	return points
}
