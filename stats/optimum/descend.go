package optimum

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Descend goes downhill from the point where the curvature was measured, by
// steps that reach at most c.Reach at first, and twice as far as any that has succeeded.
// The first is Newton's, or leads off a saddle, and the others update the Hessian by
// the rule of Broyden, Fletcher, Goldfarb and Shanno. It stops at a minimum, or
// when a fresh Hessian would help.
func (c *Curvature) Descend(f Func, at Point) (Point, error) {
	n := len(at.X)
	inverse := c.Inverse()
	if c.isSaddle() {
		way := c.axes[0]
		length := math.Copysign(0.5/floats.Norm(way, 2), -floats.Dot(way, at.Gradient))
		var err error
		at, _, err = search(f, at, floats.ScaleTo(make([]float64, n), length, way))
		if err != nil {
			return at, err
		}
	}
	step, change, product := mat.NewVecDense(n, nil), mat.NewVecDense(n, nil), mat.NewVecDense(n, nil)
	reach := c.Reach
	for range 25 + 2*n {
		gradient := mat.NewVecDense(n, at.Gradient)
		step.MulVec(inverse, gradient)
		if mat.Dot(step, gradient) < c.Enough {
			break
		}
		step.ScaleVec(-1/max(mat.Norm(step, math.Inf(1))/reach, 1), step)
		next, moved, err := search(f, at, step.RawVector().Data)
		if err != nil || !moved {
			return at, err
		}
		step.SubVec(mat.NewVecDense(n, next.X), mat.NewVecDense(n, at.X))
		reach = max(reach, 2*mat.Norm(step, math.Inf(1)))
		change.SubVec(mat.NewVecDense(n, next.Gradient), gradient)
		if bend := mat.Dot(step, change); bend > 1e-10*mat.Norm(step, 2)*mat.Norm(change, 2) {
			product.MulVec(inverse, change)
			inverse.SymRankOne(inverse, (1+mat.Dot(change, product)/bend)/bend, step)
			inverse.RankTwo(inverse, -1/bend, step, product)
		}
		at = next
	}
	return at, nil
}

// search shortens a step until it leads downhill, and reports whether it did.
func search(f Func, from Point, step []float64) (Point, bool, error) {
	// Below this gain rounding may hide a fall in the value, so the slope decides.
	const slight = 1e-5
	slope := floats.Dot(from.Gradient, step)
	for share := 1.0; share > 1e-9; {
		to, err := f.At(floats.AddScaledTo(make([]float64, len(step)), from.X, share, step))
		if err != nil {
			return from, false, err
		}
		rise := to.Value - from.Value
		levels := math.Abs(floats.Dot(to.Gradient, step)) < -0.9*slope
		switch isSlight := -slope*share < slight && math.Abs(rise) < slight; {
		case rise < 1e-4*share*slope, isSlight && levels:
			return to, true, nil
		case isSlight && share < 0.01:
			return from, false, nil
		}
		// The next try is the bottom of the parabola through what is known.
		bottom := -slope * share / (2 * (rise - slope*share))
		if !(bottom > 0.1) {
			bottom = 0.1
		}
		share *= min(bottom, 0.5)
	}
	return from, false, nil
}
