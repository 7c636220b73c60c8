package solve

import (
	"errors"
	"fmt"
	"math"
)

// ErrNoMaximum is the error of a function that never reaches a greatest value.
var ErrNoMaximum = errors.New("there is no maximum")

// Maximize returns the place of the greatest value of f in the range, ends
// included. It surveys the range and climbs every crest that it sees. A smooth
// maximum is placed to about 1e-10 of its width, if f has all its digits there.
func Maximize(f Func, from, to float64, landmarks ...float64) (float64, error) {
	low, high := min(from, to), max(from, to)
	switch {
	case math.IsNaN(low):
		return low, errRange
	case low == high:
		return low, f.at(low).err
	}
	samples := survey(f, low, high, landmarks)
	if err := undefinedStretch(samples, low, high); err != nil {
		return math.NaN(), err
	}
	samples = defined(samples)
	first, last := samples[0], samples[len(samples)-1]
	best := first
	for _, c := range crests(samples) {
		top, err := c.climb(f)
		if err != nil {
			return math.NaN(), err
		}
		if best.y.Less(top.y) {
			best = top
		}
	}
	const rounding = 1e-15
	atLow, atHigh := nearly(first.y, best.y, rounding), nearly(last.y, best.y, rounding)
	switch {
	case atLow && isFinite(low):
		return low, nil
	case atHigh && isFinite(high):
		return high, nil
	case atLow || atHigh:
		return math.NaN(), fmt.Errorf("%w, because the function is highest towards an infinite end of the range", ErrNoMaximum)
	case isPole(f, best):
		return math.NaN(), fmt.Errorf("%w, because the function grows without bound at %.10g", ErrNoMaximum, best.x)
	}
	if zero := f.at(0); low < 0 && 0 < high && zero.err == nil && nearly(zero.y, best.y, rounding) {
		return 0, nil // exactly, and not a neighbour that ties with it
	}
	return polish(f, best, low, high), nil
}

// isPole reports whether f is infinite, or dwarfs its values a hair's breadth to either side.
func isPole(f Func, top sample) bool {
	dwarfs := func(factor float64) bool {
		s := f.at(top.x * factor)
		return s.err == nil && !s.y.IsZero() && s.y.Abs().Scale(10).Less(top.y)
	}
	return top.y.IsInf() || dwarfs(1-1e-13) && dwarfs(1+1e-13)
}

// undefinedStretch returns the error of a function that fails over more than
// lone points, the very ends, and the far reaches where its terms overflow.
func undefinedStretch(samples []sample, low, high float64) error {
	from, to := ordinary(low, high)
	margin := to/evenSteps - from/evenSteps
	start, working := -1, false
	for i, s := range samples {
		switch {
		case s.err == nil:
			start, working = -1, true
		case s.x < from || s.x > to:
		case start < 0:
			start = i
		case s.x-samples[start].x > margin/4:
			return samples[start].err
		}
	}
	if !working {
		return samples[0].err
	}
	return nil
}

// polish improves on comparisons, which place a smooth maximum to only half of
// float64's digits, by a Newton step on differences taken well clear of the
// rounding. It keeps the old place if the new one is lower, as beside a kink.
func polish(f Func, top sample, low, high float64) float64 {
	drop := func(offset float64) float64 {
		if x := top.x + offset; low <= x && x <= high {
			if s := f.at(x); s.err == nil {
				return top.y.Sub(s.y).Div(top.y.Abs()).Float()
			}
		}
		return math.NaN()
	}
	h := max(math.Abs(top.x)*0x1p-40, 0x1p-60)
	for range 60 {
		if !(drop(h)+drop(-h) < 3e-7) {
			break
		}
		h *= 4
	}
	right, left := drop(h), drop(-h)
	slope := (8*(right-left) - (drop(2*h) - drop(-2*h))) / 12
	step := -h * slope / (right + left)
	if math.Abs(step) < 1e-10*h || !(drop(step) < 1e-4*(right+left)) {
		return top.x
	}
	return top.x + step
}
