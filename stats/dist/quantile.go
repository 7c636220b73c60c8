package dist

import (
	"math"

	"mkreport/stats/wide"
)

// score returns the standard normal point that has these tails.
func (t tails) score() float64 {
	if t.upper.Less(t.lower) {
		return -lowerNormalQuantile(t.upper)
	}
	return lowerNormalQuantile(t.lower)
}

// invert returns the x > 0 at which a law has the target's tails. The law gives
// its tails and the density of log X; spread is roughly that of log X, and
// centre roughly its middle. Every such law here is log-concave in log x, so
// Newton's method on the logarithm of the smaller tail converges from anywhere.
func invert(target tails, centre, spread float64, law func(x wide.Number) (tails, wide.Number)) wide.Number {
	switch {
	case target.lower.IsZero():
		return wide.Number{}
	case target.upper.IsZero():
		return wide.New(math.Inf(1))
	}
	shift := target.score() * spread
	x := wide.New(centre).Scale(math.Pow(1+math.Abs(shift), math.Copysign(1, shift)))
	side := 1.0
	if target.upper.Less(target.lower) {
		side, target = -1, target.swapped()
	}
	const beyondFloat = 1e4 // a stride in log x after which any caller's answer is 0 or infinite
	stride := 1.0
	for range 200 {
		at, density := law(x)
		if side < 0 {
			at = at.swapped()
		}
		step := target.lower.Div(at.lower).Log() * at.lower.Div(density).Float()
		if !(math.Abs(step) <= stride) {
			// Far from the answer, stride towards it: longer each time, shorter after a tail of 0.
			if at.lower.IsZero() {
				stride /= 4
			}
			step = stride * float64(target.lower.Cmp(at.lower))
			stride *= 2
		}
		x = x.Mul(wide.Exp(side * step))
		settled := math.Abs(step) < max(1e-8*min(spread, 1), 2e-16) // the next step would be its square
		if settled || stride > beyondFloat {
			break
		}
	}
	return x
}

// ratioQuantile returns the quantile of (X/a)/(Y/b) for gamma variables of shapes a and b.
func ratioQuantile(a, b float64, target tails) wide.Number {
	return invert(target, 1, math.Sqrt(1/a+1/b), func(ratio wide.Number) (tails, wide.Number) {
		point := betaAtRatio(a, b, ratio)
		return point.tails(), point.kernel()
	})
}
