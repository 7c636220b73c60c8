package solve

import (
	"errors"
	"math"
	"slices"

	"mkreport/stats/wide"
)

// Errors of [Sum].
var (
	ErrUnsettled = errors.New("the series diverges, or settles too slowly to add up; give it a finite end")
	// ErrCancelled comes with the sum, which is then known only to be near 0.
	ErrCancelled = errors.New("large terms cancel, and leave little but their rounding; rearrange the formula")
)

const (
	largestIndex = 1 << 53
	// An endless series is first examined after firstLook terms, and then
	// whenever their number has doubled, up to longestSeries.
	firstLook, longestSeries = 16, 1 << 22
	// smoothFrom is the fewest terms after which the rest is estimated.
	smoothFrom = 256
	// farthest is how many terms ahead the rest is probed.
	farthest = 1e12
)

// Sum adds f(k) for each whole k from one end to the other, either of which may
// be infinite. An empty range gives 0.
//
// An endless series is added until the rest is negligible. If its terms fall
// slowly but smoothly, the rest is estimated, by Euler's transformation where
// they alternate and else by the Euler–Maclaurin formula, until two estimates
// agree to 1e-10.
func Sum(f Func, from, to float64, landmarks ...float64) (wide.Number, error) {
	whole := func(x float64) bool { return x == math.Trunc(x) && math.Abs(x) < largestIndex }
	downward, upward := math.IsInf(from, -1), math.IsInf(to, 1)
	if !whole(from) && !downward || !whole(to) && !upward {
		return wide.Number{}, errors.New("each end must be a whole number, or infinite")
	}
	var t total
	var err error
	switch {
	case downward && upward:
		if err = t.addEndless(f, 0, landmarks); err == nil {
			err = t.addDownward(f, -1, landmarks)
		}
	case downward:
		err = t.addDownward(f, to, landmarks)
	case upward:
		err = t.addEndless(f, from, landmarks)
	default:
		err = t.addRange(f, from, to)
	}
	if err == nil && t.isCancelled() {
		err = ErrCancelled
	}
	return t.sum, err
}

// total is a running sum with Kahan's compensation.
type total struct {
	sum, lost wide.Number
	rounded   wide.Number // the sizes of the terms that may not be exact
}

func (t *total) add(term wide.Number) {
	if x := term.Float(); x != math.Trunc(x) || math.Abs(x) > largestIndex {
		t.rounded = t.rounded.Add(term.Abs())
	}
	term = term.Add(t.lost)
	next := t.sum.Add(term)
	if t.lost = term.Sub(next.Sub(t.sum)); !t.lost.IsFinite() {
		t.lost = wide.Number{}
	}
	t.sum = next
}

// isCancelled reports whether the rounding of the terms is too large to pass
// for 0, and yet leaves the sum fewer than six digits.
func (t *total) isCancelled() bool {
	rounding := t.rounded.Scale(1e-16)
	return rounding.Float() > 1e-12 && t.sum.Abs().Scale(1e-6).Less(rounding)
}

func (t *total) addRange(f Func, from, to float64) error {
	for k := from; k <= to; k++ {
		term, err := f(k)
		if err != nil {
			return err
		}
		t.add(term)
	}
	return nil
}

func (t *total) addDownward(f Func, from float64, landmarks []float64) error {
	mirrored := make([]float64, len(landmarks))
	for i, x := range landmarks {
		mirrored[i] = -x
	}
	return t.addEndless(func(k float64) (wide.Number, error) { return f(0 - k) }, -from, mirrored)
}

func (t *total) addEndless(f Func, from float64, landmarks []float64) error {
	earlier := wide.New(math.NaN())
	for added, count := 0.0, float64(firstLook); count <= longestSeries; added, count = count, 2*count {
		last := from + count - 1
		if err := t.addRange(f, from+added, last); err != nil {
			return err
		}
		rest, err := probe(f, last, landmarks)
		if err != nil || !t.sum.IsFinite() || !t.sum.Abs().Scale(1e-15).Less(rest.bound) {
			return err
		}
		ahead := slices.ContainsFunc(landmarks, func(x float64) bool { return last < x && x < from+longestSeries/4 })
		if !rest.falls || count < smoothFrom || ahead {
			continue
		}
		tail, err := rest.estimate(f, last, landmarks)
		if errors.Is(err, ErrDiverges) {
			break
		}
		estimate := t.sum.Add(tail)
		if err == nil && estimate.Sub(earlier).Abs().Less(estimate.Abs().Scale(aim)) {
			t.add(tail)
			return nil
		}
		earlier = estimate
	}
	return ErrUnsettled
}

// remainder is what probes show of the terms that are still to be added.
type remainder struct {
	falls      bool        // they never rise
	bound      wide.Number // on the sum of their sizes; infinite if they surge
	alternates bool        // in sign, and they tend to 0
}

// probe looks at the terms after last, at growing steps and at the landmarks. A
// second mass far out shows as terms that rise, since wide numbers do not underflow.
func probe(f Func, last float64, landmarks []float64) (remainder, error) {
	var places []float64
	for k, step := last+1, 1.0; k < last+farthest; k, step = k+step, math.Ceil(1.25*step) {
		places = append(places, k)
	}
	for _, x := range withMiddles(landmarks, last, last+farthest) {
		places = append(places, math.Floor(x))
	}
	places = inside(places, last, math.Inf(1))
	const surge = 1000 // a lesser rise may be a wave in falling terms, and shows in the bound
	r := remainder{falls: true, alternates: true}
	var first, previous, lately wide.Number // lately is the last size that was not 0
	for i, k := range places[:len(places)-1] {
		a, b := f.at(k), f.at(k+1) // two neighbours, in case every other term is 0
		if a.err != nil {
			return r, a.err
		} else if b.err != nil {
			return r, b.err
		}
		size := a.y.Abs().Add(b.y.Abs())
		if i == 0 {
			first, previous, lately = size, size, size
		}
		if lately.Scale(surge).Less(size) {
			return remainder{bound: wide.New(math.Inf(1))}, nil
		}
		if !size.IsZero() {
			lately = size
		}
		r.falls = r.falls && !previous.Less(size)
		previous, r.bound = size, r.bound.Add(size.Scale(places[i+1]-k))
		r.alternates = r.alternates && a.y.Sign()*b.y.Sign() <= 0
	}
	r.alternates = r.alternates && previous.Less(first.Scale(1e-4))
	return r, nil
}

// estimate returns the sum of the terms after last, which is NaN with an error.
func (r remainder) estimate(f Func, last float64, landmarks []float64) (wide.Number, error) {
	var terms [12]wide.Number // from last on
	for i := range terms {
		s := f.at(last + float64(i))
		if s.err != nil {
			return wide.New(math.NaN()), s.err
		}
		terms[i] = s.y
	}
	if r.alternates { // average the partial sums, again and again
		sums := make([]wide.Number, len(terms))
		for i := 1; i < len(sums); i++ {
			sums[i] = sums[i-1].Add(terms[i])
		}
		for ; len(sums) > 1; sums = sums[:len(sums)-1] {
			for i := range len(sums) - 1 {
				sums[i] = sums[i].Add(sums[i+1]).Scale(0.5)
			}
		}
		return sums[0], nil
	}
	// The integral stands for the sum only if f runs smoothly between whole numbers.
	mean := terms[0].Add(terms[1]).Scale(0.5)
	if half := f.at(last + 0.5); half.err != nil || !half.y.Sub(mean).Abs().Less(mean.Abs().Scale(0.01)) {
		return wide.New(math.NaN()), ErrUnsettled
	}
	area, err := Integrate(f, last+0.5, math.Inf(1), landmarks...)
	if err != nil {
		return wide.New(math.NaN()), err
	}
	return area.Add(terms[1].Sub(terms[0]).Scale(1.0 / 24)), nil
}
