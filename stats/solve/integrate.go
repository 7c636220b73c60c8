package solve

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"mkreport/stats/wide"
)

// Errors of [Integrate].
var (
	ErrDiverges   = errors.New("the integral diverges")
	ErrInaccurate = errors.New("the integral does not settle")
)

const (
	// An integral is refined until its estimated relative error is below aim.
	// Where rounding in the integrand prevents that, acceptable will do.
	aim        = 1e-10
	acceptable = 1e-7
	// cancelling scales both for an integral that is small beside that of |f|.
	cancelling = 1e-3

	maxPanels   = 4000
	maxGaps     = 200
	maxRestarts = 12
	// An infinite range is first cut at these distances from 0.
	far, farther = 200, 20_000
	// An open panel this much smaller than it began may be taken for a power law.
	deep = 1e-7
)

// Integrate returns the integral of f over the range, with an estimated
// relative error below 1e-10, or 1e-7 if rounding in f allows no better.
//
// It divides the range into panels, integrates each by the Clenshaw–Curtis
// rule, and divides again those with the largest errors. f is not evaluated at
// the ends, so it may be singular there.
func Integrate(f Func, from, to float64, landmarks ...float64) (wide.Number, error) {
	switch {
	case math.IsNaN(from) || math.IsNaN(to):
		return wide.Number{}, errRange
	case from == to:
		return wide.Number{}, nil
	case from > to:
		area, err := Integrate(f, to, from, landmarks...)
		return wide.Number{}.Sub(area), err
	}
	gaps := []float64{from, to}
	for {
		in := integration{f: f, gaps: slices.Clone(gaps)}
		if err := in.begin(from, to, landmarks); err != nil {
			return wide.Number{}, err
		}
		area, err := in.refine()
		if err == nil {
			return area, nil
		}
		// A singularity inside the range is better approached as an end.
		x, found := in.singularity()
		if !found || slices.Contains(gaps, x) || len(gaps) > maxRestarts {
			return wide.Number{}, err
		}
		gaps = append(gaps, x)
	}
}

type integration struct {
	f         Func
	panels    []panel
	gaps      []float64 // the ends, and lone points where f has no finite value
	witnesses []sample  // samples that every panel around them must agree with
	scale     float64   // the width of a first panel at a finite end
	followed  int       // how many crests were looked into
	swept     bool      // whether sweep has had its turn
	obstacle  error     // why a panel could not be divided
}

// firstCuts returns the edges of the first panels.
func firstCuts(low, high float64, gaps []float64) []float64 {
	var cuts []float64
	if isFinite(low) && isFinite(high) {
		for i := 1.0; i < 6; i++ {
			cuts = append(cuts, between(low, high, i/6))
		}
		cuts = slices.DeleteFunc(cuts, func(x float64) bool { return math.Abs(x) < (high/2-low/2)/100 && low < 0 && high > 0 })
		cuts = append(cuts, 0)
	} else {
		cuts = []float64{0, 2 * low, 2 * high}
		for _, size := range [...]float64{3, far, farther} {
			cuts = append(cuts, max(low, 0)+size, min(high, 0)-size)
		}
	}
	return slices.Concat([]float64{low}, inside(append(cuts, gaps...), low, high), []float64{high})
}

func (in *integration) begin(low, high float64, landmarks []float64) error {
	cuts := firstCuts(low, high, in.gaps)
	in.scale = 1
	if isFinite(low) && isFinite(high) {
		in.scale = high/6 - low/6
	}
	// No node comes close to an end, so a witness stands there.
	nearLow, _ := span{start: low, stop: cuts[1]}.place(deep)
	nearHigh, _ := span{start: high, stop: cuts[len(cuts)-2]}.place(deep)
	in.witness(inside(append(withMiddles(landmarks, low, high), nearLow, nearHigh), low, high))
	if err := in.coverFirst(cuts); err != nil {
		return err
	}
	if _, size, doubt, _ := in.totals(); !size.IsZero() || !doubt.IsZero() {
		return nil
	}
	// All is 0 so far. Look harder before believing it.
	in.witness(inside(surveyPoints(low, high, nil), low, high))
	if !slices.ContainsFunc(in.witnesses, func(w sample) bool { return !w.y.IsZero() }) {
		return nil
	}
	in.panels = nil
	return in.coverFirst(cuts)
}

// coverFirst is coverAll, but gives up a far panel where f is an inner integral
// that has run out of digits, if f is utterly negligible before it gets there.
func (in *integration) coverFirst(cuts []float64) error {
	low, high := in.gaps[0], in.gaps[1]
	reachesFar := !isFinite(high-low) && low < far && high > -far
	var failure error
	var atStake wide.Number
	for i := range len(cuts) - 1 {
		count := len(in.panels)
		err := in.cover(cuts[i], cuts[i+1])
		if err == nil {
			continue
		}
		edge := cuts[i]
		if edge < 0 {
			edge = cuts[i+1]
		}
		if !errors.Is(err, ErrInaccurate) || math.Abs(edge) < far || !reachesFar {
			return err
		}
		// The edge of a second such panel may fail too, but that of the first cannot.
		if s := in.finiteAt(edge); s.err == nil {
			atStake = atStake.Add(s.y.Scale(edge).Abs())
		} else if math.Abs(edge) < farther {
			return err
		}
		in.panels, failure = in.panels[:count], err
	}
	if _, size, _, _ := in.totals(); !atStake.Less(size.Scale(1e-50)) {
		return failure
	}
	return nil
}

func (in *integration) witness(points []float64) {
	for _, x := range points {
		if s := in.finiteAt(x); s.err == nil {
			in.witnesses = append(in.witnesses, s)
		}
	}
}

func (in *integration) finiteAt(x float64) sample {
	s := in.f.at(x)
	if s.err == nil && s.y.IsInf() {
		s.err = fmt.Errorf("%w: the integrand is infinite at %g", ErrDiverges, x)
	}
	return s
}

// coverAll adds panels between successive cuts.
func (in *integration) coverAll(cuts []float64) error {
	for i := range len(cuts) - 1 {
		if err := in.cover(cuts[i], cuts[i+1]); err != nil {
			return err
		}
	}
	return nil
}

// cover adds a panel from a to b, or several if it finds gaps.
func (in *integration) cover(a, b float64) error {
	openA, openB := slices.Contains(in.gaps, a), slices.Contains(in.gaps, b)
	switch middle := between(a, b, 0.5); {
	case a == b:
		return nil
	case openA && openB && middle != a && middle != b && isFinite(middle):
		return in.coverAll([]float64{a, middle, b})
	case openB && isFinite(a):
		a, b = b, a
	}
	r := reading{span: in.span(a, b, openA || openB)}
	var products [degree + 1]wide.Number
	for j := r.first(); j <= degree; j++ {
		x, stretch := r.place(rule().nodes[j])
		s := in.finiteAt(x)
		if s.err != nil {
			if !in.admitGap(x, stretch.Scale(1e-4).Float()) {
				return s.err
			}
			return in.coverAll([]float64{a, x, b})
		}
		r.x[j], r.f[j], products[j] = x, s.y, s.y.Mul(stretch)
	}
	r.normalise(&products)
	p := r.assess(in.witnesses)
	if p.open {
		in.treatOpenEnd(&p, &r)
	}
	in.panels = append(in.panels, p)
	return nil
}

// admitGap records x as a gap if f has values that far to either side of it.
func (in *integration) admitGap(x, distance float64) bool {
	if len(in.gaps) >= maxGaps || slices.Contains(in.gaps, x) {
		return false
	}
	distance = max(distance, math.Abs(x)*0x1p-50)
	for _, beside := range [...]float64{x - distance, x + distance} {
		if beside <= in.gaps[0] || beside >= in.gaps[1] || in.finiteAt(beside).err != nil {
			return false
		}
	}
	in.gaps = append(in.gaps, x)
	return true
}

// span spaces the nodes geometrically if the panel covers several scales of
// distance from a gap, or from 0 in an infinite range.
func (in *integration) span(a, b float64, open bool) span {
	s, widest := span{start: a, stop: b, open: open}, 8.0
	if open {
		return s
	}
	consider := func(origin float64) {
		near, far := a, b
		if math.Abs(b-origin) < math.Abs(a-origin) {
			near, far = b, a
		}
		if ratio := (far - origin) / (near - origin); ratio > widest && isFinite(ratio) {
			s, widest = span{start: near, stop: far, origin: origin, growth: math.Log(ratio)}, ratio
		}
	}
	consider(0)
	for _, gap := range in.gaps {
		consider(gap)
	}
	return s
}

// treatOpenEnd closes in on a singular or infinite end in growing strides,
// until the rest is negligible, follows a power law, or is out of float64's reach.
func (in *integration) treatOpenEnd(p *panel, r *reading) {
	width := math.Abs(p.stop - p.start)
	depth := width / max(in.scale, math.Abs(p.start))
	room := max(math.Abs(p.start)*0x1p-44, 1e-295) / width // the least share of the panel worth cutting off
	if !isFinite(p.start) {
		depth, room = 1/math.Abs(p.stop), math.Abs(p.stop)/1e295
	}
	if p.steep {
		p.doubt, p.cut, p.final = wide.New(math.Inf(1)), r.x[1], false
	} else if area, doubt, ok := r.powerLaw(); ok && depth < deep && doubt.Less(p.doubt) {
		p.area, p.size, p.doubt, p.cut = area, area.Abs(), doubt, r.x[1]
		if p.start != 0 && isFinite(p.start) { // go gently, and stop before the rounding of x outweighs the gain
			p.cut, p.final = r.x[4], doubt.Less(p.size.Scale(0x1p-50*math.Abs(p.start)/width))
		}
	}
	if p.cut == r.x[1] && (p.start == 0 || !isFinite(p.start)) {
		p.cut, _ = p.place(max(room, min(rule().nodes[1], max(math.Pow(depth, 0.25), 1e-20))))
	}
	p.final = p.final || room > 0.25*rule().nodes[1] && p.cut != r.x[degree/2] || room > 0.25
}
