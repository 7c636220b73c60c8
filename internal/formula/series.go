package formula

import (
	"errors"
	"math"

	"mkreport/stats/solve"
	"mkreport/stats/wide"
)

const (
	largestIndex = 1 << 53
	// longestSeries is how many terms an infinite series has to settle.
	longestSeries = 1 << 22
)

// series adds body(k) for each whole k in a range, which may have no upper end.
func series(body solve.Func, from, to float64, _ ...float64) (wide.Number, error) {
	whole := func(x float64) bool { return x == math.Trunc(x) && math.Abs(x) < largestIndex }
	endless := math.IsInf(to, 1)
	if !whole(from) || !whole(to) && !endless {
		return wide.Number{}, errors.New("the ends must be whole numbers, though the upper one may be inf")
	}
	var sum, lost wide.Number // Kahan's compensation keeps a long sum accurate
	checkpoint := 16.0
	for k := from; k <= to; k++ {
		term, err := body(k)
		if err != nil {
			return term, err
		}
		term = term.Add(lost)
		next := sum.Add(term)
		if lost = term.Sub(next.Sub(sum)); !lost.IsFinite() {
			lost = wide.Number{}
		}
		if sum = next; !endless || k-from < checkpoint {
			continue
		}
		if settled, err := tailIsNegligible(body, from, k, sum); settled || err != nil {
			return sum, err
		}
		if checkpoint *= 2; checkpoint > longestSeries {
			return sum, errors.New("the series diverges, or settles too slowly to add up; give it a finite end")
		}
	}
	return sum, nil
}

// tailIsNegligible probes the terms after k at growing steps. A second mass far
// out shows as terms that rise again, since wide numbers do not underflow.
func tailIsNegligible(body solve.Func, from, k float64, sum wide.Number) (bool, error) {
	const tolerance, farthest = 1e-15, 1e12
	var tail wide.Number
	previous := sum.Abs()
	for step := 1.0; k-from < farthest; step = math.Ceil(1.25 * step) {
		var size wide.Number // of two neighbours, in case every other term is 0
		for _, next := range [...]float64{k + 1, k + 2} {
			term, err := body(next)
			if err != nil {
				return false, err
			}
			size = size.Add(term.Abs())
		}
		if tail = tail.Add(size.Scale(step)); previous.Less(size) || sum.Abs().Scale(tolerance).Less(tail) {
			return false, nil
		}
		previous, k = size, k+step
	}
	return true, nil
}
