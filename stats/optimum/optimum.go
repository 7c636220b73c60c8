// Package optimum finds the minimum of a smooth function of several variables,
// and says what kind of point it has found.
//
// A caller works in rounds. It chooses coordinates in which 1 is a long step,
// measures the [Curvature] there, and either accepts the point or has
// [Curvature.Descend] find a better one. The function should be on the scale of
// a deviance, where a change of 1 matters and one of 1e-8 does not.
package optimum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// flat is the eigenvalue of the scaled Hessian that differences cannot tell from 0.
	flat = 1e-5
	// A point is a minimum if a Newton step promises to gain less than settled.
	settled = 1e-8
)

// Func returns a function's value at x, and fills in its gradient. Outside its
// domain the value is +Inf. An error ends the search.
type Func func(x, gradient []float64) (float64, error)

// Point is a place with the function's value and gradient there.
type Point struct {
	X, Gradient []float64
	Value       float64
}

// At evaluates f. The value is +Inf if it or the gradient is not finite.
func (f Func) At(x []float64) (Point, error) {
	p := Point{X: x, Gradient: make([]float64, len(x))}
	var err error
	p.Value, err = f(x, p.Gradient)
	if sum := p.Value + floats.Sum(p.Gradient); math.IsNaN(sum) || math.IsInf(sum, 0) {
		p.Value = math.Inf(1)
	}
	return p, err
}

// Hessian differences the gradient around a point, on one side or on both. It
// returns nil if a step leaves the function's domain.
func (f Func) Hessian(at Point, step float64, central bool) (*mat.SymDense, error) {
	n := len(at.X)
	hessian := mat.NewSymDense(n, nil)
	for j := range n {
		ends := [2]Point{at, at}
		for side, shift := range []float64{step, -step} {
			if side == 1 && !central {
				break
			}
			x := slices.Clone(at.X)
			x[j] += shift
			var err error
			ends[side], err = f.At(x)
			if err != nil || math.IsInf(ends[side].Value, 1) {
				return nil, err
			}
		}
		for i := range n {
			slope := (ends[0].Gradient[i] - ends[1].Gradient[i]) / (ends[0].X[j] - ends[1].X[j])
			if i != j {
				slope = hessian.At(i, j) + slope/2
			}
			hessian.SetSym(i, j, slope)
		}
	}
	return hessian, nil
}

// Curvature is a Hessian H along its principal axes: axis' H axis = value, and 0
// between two axes. H is first scaled so that no diagonal entry is above 1.
type Curvature struct {
	// Enough ends a descent, once a step promises to gain less. [NewCurvature] sets it near rounding.
	Enough float64
	// Reach is the longest first step of a descent. [NewCurvature] sets it to 1.
	Reach float64

	values []float64 // ascending
	axes   [][]float64
	scales []float64
}

// NewCurvature analyses the rows and columns of a Hessian that are not held.
// Held may be nil. No step, and no part of the inverse, moves a held coordinate.
func NewCurvature(hessian *mat.SymDense, held []bool) *Curvature {
	n := hessian.SymmetricDim()
	c := &Curvature{Enough: 1e-13, Reach: 1, scales: make([]float64, n)}
	var free []int
	for i := range n {
		c.scales[i] = math.Sqrt(max(math.Abs(hessian.At(i, i)), 1))
		if held == nil || !held[i] {
			free = append(free, i)
		}
	}
	if free == nil {
		return c
	}
	scaled := mat.NewSymDense(len(free), nil)
	for a, i := range free {
		for b, j := range free[:a+1] {
			scaled.SetSym(a, b, hessian.At(i, j)/c.scales[i]/c.scales[j])
		}
	}
	var eigen mat.EigenSym
	var vectors mat.Dense
	eigen.Factorize(scaled, true) // it converges for any finite matrix
	eigen.VectorsTo(&vectors)
	c.values = eigen.Values(nil)
	for k := range free {
		axis := make([]float64, n)
		for a, i := range free {
			axis[i] = vectors.At(a, k) / c.scales[i]
		}
		c.axes = append(c.axes, axis)
	}
	return c
}

// IsMinimum reports whether no nearby point is lower than one with this gradient.
func (c *Curvature) IsMinimum(gradient []float64) bool {
	gain := 0.0
	for _, axis := range c.Root() {
		slope := floats.Dot(axis, gradient)
		gain += slope * slope
	}
	return gain < settled && !c.isSaddle()
}

func (c *Curvature) isSaddle() bool { return len(c.values) > 0 && c.values[0] < -flat }

// Flat lists the coordinates that take part in a direction with no curvature.
func (c *Curvature) Flat() []int {
	var coordinates []int
	for i, scale := range c.scales {
		share := 0.0
		for k, axis := range c.axes {
			if c.values[k] < flat {
				share = math.Hypot(share, axis[i]*scale)
			}
		}
		if share > 1e-3 {
			coordinates = append(coordinates, i)
		}
	}
	return coordinates
}

// Root returns vectors whose outer products add up to the inverse of the Hessian.
// Negative curvature counts as positive, and a flat direction as nearly flat.
func (c *Curvature) Root() [][]float64 {
	root := make([][]float64, len(c.axes))
	for k, axis := range c.axes {
		root[k] = floats.ScaleTo(make([]float64, len(axis)), 1/math.Sqrt(max(math.Abs(c.values[k]), flat)), axis)
	}
	return root
}

// Inverse returns the sum of the outer products of [Curvature.Root].
func (c *Curvature) Inverse() *mat.SymDense {
	n := len(c.scales)
	inverse := mat.NewSymDense(n, nil)
	for _, axis := range c.Root() {
		inverse.SymRankOne(inverse, 1, mat.NewVecDense(n, axis))
	}
	return inverse
}
