package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/reported"
	"mkreport/stats/dist"
	"mkreport/stats/printed"
	"mkreport/stats/wide"
)

// quotient is the model of |estimate / standard error|.
func quotient(r *reported.Result) model {
	b, se := r.Coefficient.Number, r.Error.Number
	return model{
		inputs:  []verdict.Input{magnitude(b), magnitude(se)},
		f:       func(x []float64) wide.Number { return wide.New(x[0] / max(x[1], 1e-300)) },
		working: b.String() + " / " + se.String(),
	}
}

// quotientIsDoubtful reports whether the error may be on another scale than its estimate.
func quotientIsDoubtful(r *reported.Result) bool {
	return r.Coefficient.Doubtful || r.Error.Doubtful || r.Allowed&reported.Standardised != 0
}

// checkStatistic compares a t, z or Wald statistic with its estimate over the
// standard error. Signs are left alone, since a statistic's is often dropped.
func checkStatistic(r *reported.Result) *check {
	s := r.Statistic
	if s == nil || r.Coefficient == nil || s.Relation != printed.Equal {
		return nil
	}
	plain := quotient(r)
	signed, squared := plain, plain
	signed.f = func(x []float64) wide.Number { return plain.f(x).Scale(math.Copysign(1, s.Value.Float())) }
	squared.f = func(x []float64) wide.Number { return plain.f(x).Mul(plain.f(x)) }
	squared.working = "(" + plain.working + ")²"
	var models []model
	switch s.Family {
	case reported.Student, reported.Normal:
		models = []model{signed}
	case reported.Wald:
		models = []model{squared, signed}
	default:
		return nil // it may test the term in another way
	}
	c := judge(s.Name, s.Number, models...)
	if c != nil {
		c.cell, c.isQuotient = s.Cell, true
	}
	return c.withheldIf(s.Doubtful || quotientIsDoubtful(r) || r.Coefficient.Scale == reported.Ratio)
}

// Where degrees of freedom are not printed, any from these up are allowed.
const (
	fewestBesideError    = 4
	fewestBesideInterval = 8
)

// sizeOf is the model of the size of a printed number.
func sizeOf(n printed.Number) model {
	return model{inputs: []verdict.Input{magnitude(n)}, f: func(x []float64) wide.Number { return wide.New(x[0]) }, working: n.String()}
}

// tailsOfRatio models p from a ratio and a standard error, which is that of its
// logarithm or, as Stata prints it, that times the ratio.
func tailsOfRatio(r *reported.Result) []model {
	ofLogarithm, scaled := quotient(r), quotient(r)
	ofLogarithm.f = func(x []float64) wide.Number { return wide.New(math.Log(x[0]) / max(x[1], 1e-300)) }
	scaled.f = func(x []float64) wide.Number { return ofLogarithm.f(x).Scale(x[0]) }
	ofLogarithm.working, scaled.working = "log "+scaled.working, r.Coefficient.String()+" × log "+scaled.working
	return append(tailsOfT(r, scaled), tailsOfT(r, ofLogarithm)...)
}

// tailsOfT models p from the model of a t, whose degrees of freedom may not be printed.
func tailsOfT(r *reported.Result, m model) []model {
	t := m.f
	m.working = "two-sided p of t = " + m.working
	if given := r.Degrees; given != nil && len(given[0]) == 1 && (r.Statistic == nil || r.Statistic.Family == reported.Student) {
		m, df := withDegrees(m, given[0][0])
		m.f = func(x []float64) wide.Number { return twoSided(t(x).Float(), df(x)) }
		m.working += " on " + given[0][0].String() + " df"
		return []model{m}
	}
	m, i := m.with(between(0, 0, 1.0/fewestBesideError))
	m.f = func(x []float64) wide.Number { return twoSided(t(x).Float(), 1/x[i]) }
	m.working += fmt.Sprintf(" on %d or more df", fewestBesideError)
	m.isWeak = r.Error == nil && r.Stars == nil
	return []model{m}
}

// span is an estimate with the limits of its interval, in the same units.
type span struct {
	estimate  *reported.Term
	value     printed.Number
	low, high printed.Number
	doubtful  bool
}

// spansOf returns each estimate that the result's interval may be about, the
// nearest before it first.
func spansOf(r *reported.Result) (spans []span) {
	ci := r.Interval
	for _, e := range r.Estimates {
		s := span{e, e.Number, ci.Low, ci.High, e.Doubtful}
		if s.value.IsPercent() || s.low.IsPercent() || s.high.IsPercent() {
			s.doubtful = s.doubtful || e.Scale == reported.Ratio || // RR is then a rate of response
				!s.value.IsPercent() || !s.high.IsPercent() && s.high.Value.Less(wide.New(2))
			s.value, s.low, s.high = s.value.AsPercent(), s.low.AsPercent(), s.high.AsPercent()
		}
		// Of the two signs, take the one that puts the estimate nearer the middle.
		if mirrored := s.value.Value.Scale(2).Sub(s.low.Value); ci.EitherSign && mirrored.Sign() != s.high.Value.Sign() && s.low.Value.Less(s.high.Value.Neg()) {
			s.high = s.high.Neg()
		}
		if s.high.Value.Less(s.low.Value) {
			s.low, s.high = s.high, s.low
		}
		spans = append(spans, s)
	}
	return spans
}

func (s span) String() string { return s.low.String() + " to " + s.high.String() }

// mayBeOnOtherScale reports whether what is named a difference may be a ratio, or
// the reverse. A ratio is doubted only if its interval is even where its logarithm's is not.
func (s span) mayBeOnOtherScale() bool {
	if s.estimate.Scale == reported.Ratio {
		return s.isEvenOnlyAs(reported.Difference)
	}
	return s.low.Value.Sign() > 0 && s.estimate.Scale != reported.EffectSize
}

// isEvenOnlyAs reports whether the estimate is in the middle of its interval as a
// ratio is, in logarithms, or as a difference is, but not both.
func (s span) isEvenOnlyAs(scale reported.Scale) bool {
	x, low, high := s.value.Value.Float(), s.low.Value.Float(), s.high.Value.Float()
	lopsidedness := func(x, low, high float64) float64 { return math.Abs(2*x-low-high) / (high - low) }
	own, other := lopsidedness(x, low, high), lopsidedness(math.Log(x), math.Log(low), math.Log(high))
	if scale == reported.Ratio {
		own, other = other, own
	}
	return low > 0 && own < 0.1 && other > 0.15
}

// isCentredWithOtherSigns reports whether some minus signs would put the estimate in the middle of its interval.
func (s span) isCentredWithOtherSigns() bool {
	x, a, b := s.value.Value.Abs().Float(), s.low.Value.Abs().Float(), s.high.Value.Abs().Float()
	return math.Abs(2*x-math.Abs(a-b)) <= 0.1*(a+b) || math.Abs(2*x-a-b) <= 0.1*math.Abs(a-b)
}

// check asks whether the estimate lies in its interval. Nothing is
// recomputed, so the check has only a range.
func (s span) check() *check {
	value, working := s.value.Value, "it lies within its interval, "
	if value.Less(s.low.Value) || s.high.Value.Less(value) {
		working = "it lies outside its interval, "
	}
	c := judge(s.estimate.Name, s.value, model{
		inputs:  []verdict.Input{verdict.Rounded(s.low), verdict.Rounded(s.high)},
		f:       func(x []float64) wide.Number { return wide.Max(wide.New(x[0]), wide.Min(value, wide.New(x[1]))) },
		working: working + s.String(),
	})
	if c != nil {
		c.Low, c.High, c.isWeak, c.cell = s.low.Value, s.high.Value, true, s.estimate.Cell
		c.Computed = undefined
	}
	return c
}

// checkEstimate finds an estimate that lies outside its own interval.
func checkEstimate(r *reported.Result) *check {
	spans := spansOf(r)
	lacksSigns := spans != nil && r.Allowed&reported.MayLackSigns != 0 && spans[0].isCentredWithOtherSigns()
	// The limits of a negative effect are often given by size, but a ratio's never are.
	if ci := r.Interval; spans != nil && spans[0].estimate.Scale == reported.Ratio && ci.High.Value.Sign() > 0 && ci.High.Value.Less(ci.Low.Value) {
		c := impossible("lower limit", ci.Low, "it is above the upper limit, "+ci.High.String())
		c.cell = spans[0].estimate.Cell
		return c.withheldIf(spans[0].doubtful || ci.Level == 0 || lacksSigns)
	}
	for _, s := range spans {
		if c := s.check(); c != nil && c.Verdict != verdict.Differs {
			return c
		}
	}
	if spans == nil {
		return nil
	}
	s := spans[0]
	holds := func(x float64) bool { return s.low.Value.Float() <= x && x <= s.high.Value.Float() }
	x, width := s.value.Value.Float(), s.high.Value.Sub(s.low.Value)
	// A power of ten may be printed with the estimate or with the limits, and hold for both.
	holdsInOtherUnit := !holds(0) && slices.ContainsFunc([]float64{1e5, 1e6, 1e9}, func(unit float64) bool { return holds(x*unit) || holds(x/unit) })
	doubtful := s.doubtful || r.Interval.Doubtful || lacksSigns ||
		s.estimate.Scale == reported.EffectSize && (r.Statistic != nil || r.P != nil) || // the interval may be of the raw effect
		(s.estimate.Scale == reported.UnknownScale || s.estimate.Scale == reported.EffectSize || s.estimate.Scale == reported.Difference && x > 0 && r.Cell == (reported.Cell{})) && holds(-x) || // "fell by 2.3 (95% CI −3.5 to −1.1)"
		holdsInOtherUnit ||
		s.value.Decimals() == 0 && holds(x/1000) || s.high.Decimals() == 0 && holds(x*1000) || // the comma of 1,266 is a decimal one
		s.value.Decimals() == 0 && s.high.Decimals() == 3 && s.low.Value.Float() <= x && x <= 1000*s.high.Value.Float() || // the point of 31.114 parts thousands
		r.Interval.IsRange && (s.value.Admits(width) || s.value.IsWhole() && s.value.Admits(width.Add(wide.One))) || // it is the range's width, or counts its members
		s.estimate.Scale == reported.Ratio && x < 0 && holds(-x) || // the dash of "OR-3.15" is no sign
		s.estimate.Scale == reported.Coefficient && (holds(math.Exp(x)) || r.Allowed&reported.Standardised != 0) // or of the odds ratio
	return s.check().withheldIf(doubtful)
}

// methodAllowance is how far z may lie from the one that an interval implies,
// because p and the interval often come from different approximations.
const methodAllowance = 0.1

// tailsOfInterval models p from an estimate and its interval:
//
//	z = critical value × distance from the null / half-width
//
// on the log scale for a ratio. The half-width is any from half the whole
// interval to its arm towards the null, which differ if it is lopsided.
func tailsOfInterval(r *reported.Result) (tails []model, doubtful bool) {
	spans := spansOf(r)
	if ci := r.Interval; spans == nil && ci.Level > 0 { // the estimate is not printed, and may be in the middle
		middle := printed.Fixed(ci.Low.Value.Add(ci.High.Value).Scale(0.5), ci.High.Decimals())
		return []model{span{value: middle, low: ci.Low, high: ci.High}.tail(ci.Level, false)}, true
	}
	if spans == nil || !spans[0].check().withheldIf(true).counts() {
		return nil, false
	}
	s, level := spans[0], r.Interval.Level
	doubtful = s.doubtful || r.Interval.Doubtful || level == 0 && s.estimate.Scale != reported.Ratio || level != 0 && level != 0.95 && r.Allowed&reported.OneTailed != 0
	level = cmp.Or(level, 0.95)
	positive := s.low.Value.Sign() > 0
	switch s.estimate.Scale {
	case reported.Ratio:
		if !positive {
			return nil, false
		}
		return []model{s.tail(level, true)}, doubtful
	case reported.UnknownScale:
		tails = []model{s.tail(level, false)}
		if positive {
			tails = append(tails, s.tail(level, true))
		}
		return tails, true // with no name, the null value is unknown
	}
	return []model{s.tail(level, false)}, doubtful || s.estimate.Scale == reported.EffectSize || s.isEvenOnlyAs(reported.Ratio)
}

func (s span) tail(level float64, logarithmic bool) model {
	const value, low, high, lopsided, allowance, inverseDF = 0, 1, 2, 3, 4, 5
	m := model{inputs: []verdict.Input{verdict.Rounded(s.value), verdict.Rounded(s.low), verdict.Rounded(s.high),
		between(0, 0, 1), between(1-methodAllowance, 1, 1+methodAllowance)}}
	scaled, scaleName := math.Log, " on the log scale"
	if !logarithmic {
		m, _ = m.with(between(0, 0, 1.0/fewestBesideInterval))
		scaled, scaleName = func(x float64) float64 { return x }, ""
	}
	upper := wide.New((1 + level) / 2)
	normalCritical := dist.Normal{SD: 1}.Quantile(upper)
	m.f = func(x []float64) wide.Number {
		estimate, a, b := scaled(x[value]), scaled(x[low]), scaled(x[high])
		half, arm := (b-a)/2, estimate-a
		if estimate < 0 {
			arm = b - estimate
		}
		df, critical := math.Inf(1), normalCritical
		if !logarithmic && x[inverseDF] > 1e-9 {
			df = 1 / x[inverseDF]
			critical = dist.T{DF: df}.Quantile(upper)
		}
		return twoSided(x[allowance]*critical*estimate/max(1e-300, half+x[lopsided]*(arm-half)), df)
	}
	m.working = fmt.Sprintf("two-sided p of %s with the %.4g%% interval %s%s, allowing z to be %g%% off", s.value, 100*level, s, scaleName, 100*methodAllowance)
	return m
}
