package rules

import (
	"fmt"
	"math"
	"slices"

	"mkreport/internal/judge/findings"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/reported"
	"mkreport/stats/dist"
	"mkreport/stats/printed"
	"mkreport/stats/wide"
)

// checkP recomputes a lone p-value from the best evidence that its result gives.
func checkP(r *reported.Result) *check {
	if r.P == nil {
		return nil
	}
	var tails []model
	doubtful := r.P.Doubtful || r.Allowed&reported.OtherMethod != 0
	switch s := r.Statistic; {
	case s != nil:
		tails = tailsOfAnyStatistic(r)
		doubtful = doubtful || s.Doubtful || hasOddDegrees(r) || r.Allowed&reported.Resampled != 0 && (s.Family == reported.Fisher || s.Family.IsCorrelation())
		doubtful = doubtful || s.IsWhole() && s.Value.Float() >= 1000 && s.Family != reported.RankSum // its comma may be a decimal one, as in 4,517
	case r.Error != nil:
		tails, doubtful = tailsOfT(r, quotient(r)), doubtful || quotientIsDoubtful(r)
	case r.Interval != nil:
		var unsure bool
		tails, unsure = tailsOfInterval(r)
		doubtful = doubtful || unsure || r.Estimate() != nil &&
			(r.Allowed&reported.Equivalence != 0 || r.Allowed&(reported.RankTest|reported.Resampled) != 0 && r.Estimate().Scale == reported.Difference)
	case r.Between != nil:
		tails = slices.Concat(fromMeans.tails(r, 0), fromMeansWithErrors.tails(r, 0))
		doubtful = doubtful || r.Stated&(reported.TTest|reported.RankTest|reported.Modelled) != reported.TTest
	}
	c := judgeP(r.P, asStated(r, tails))
	if c == nil {
		return nil
	}
	// An interval or a bound is a rough guide to p, so a near miss of it is no finding.
	isRough := c.isWeak || r.Statistic == nil && r.Error == nil || mayBeExact(r)
	leastGap := nearGap
	if r.Statistic == nil && r.Error == nil && r.Interval != nil || mayBeExact(r) && r.Statistic.Family != reported.Normal && r.Statistic.Family != reported.RankSum { // p may be from another test
		leastGap = 2 * nearGap
	}
	// A χ² far below its degrees of freedom has the sample's size in their place.
	if s := r.Statistic; s != nil && (s.Family == reported.ChiSquared || s.Family == reported.Lettered) && len(r.Degrees) > 0 {
		doubtful = doubtful || r.Degrees[0][0].Value.Float() >= 20 && c.Low.Float() > 0.999
	}
	// Where p and an interval agree on the conclusion, p may be from counts, ranks or logarithms.
	if r.Statistic == nil && r.Error == nil && r.Interval != nil && !changesConclusion(c) {
		leastGap = 1.5 * farGap
	}
	// A test that is reported whole stands for itself, unless the paper names another.
	mayBeOther := !c.fits() && (mayBeNonSpherical(r) || mayCompareVariances(r, c) || r.Degrees == nil && mayBeOfFourfoldTable(r, c) || mayBeUnnamedVariant(r, c) || nearsInterval(r))
	return c.withheldIf(doubtful || mayBeOther || isRough && (c.gap < leastGap || c.leastZ > farTail))
}

// mayCompareVariances reports whether an F, with the degrees of freedom of two samples, has about its two-sided p.
func mayCompareVariances(r *reported.Result, c *check) bool {
	if r.Statistic == nil || r.Statistic.Family != reported.Fisher || r.Degrees == nil || c.Computed.IsNaN() || r.Degrees[0][0].Value.Float() < 5 {
		return false
	}
	upper, sizes := c.Computed.Float(), r.Degrees[0][len(r.Degrees[0])-1].Value.Div(r.Degrees[0][0].Value).Float()
	return sizes < 3 && math.Abs(math.Log(2*min(upper, 1-upper)/r.P.Value.Float())) < 0.2
}

// mayBeUnnamedVariant reports whether a p that misfits would fit a variant of its
// test that papers often use without naming it beside the result.
func mayBeUnnamedVariant(r *reported.Result, c *check) bool {
	if r.Allowed&reported.InPaper == 0 || c.Computed.IsNaN() || c.severity(usualAlpha) == findings.LastDigit {
		return false
	}
	hasDirection := r.Statistic == nil || !r.Statistic.Family.IsUpperTailed() || r.Degrees == nil || r.Degrees[0][0].Value == wide.One
	uncorrected := *r // one tail with a correction would explain any p
	uncorrected.Allowed &^= reported.Corrections
	return hasDirection && r.Allowed&reported.TwoTailed == 0 && fitsIf(&uncorrected, reported.OneTailed) ||
		// With small counts Fisher's p is far above Pearson's, and his one-sided p is about half of it.
		isOnOneDegree(r) && r.P.Relation == printed.Equal && c.gap < farGap && c.Computed.Scale(0.4).Less(r.P.Value) ||
		r.Allowed&reported.Multiplicity != 0 && isRaised(c) && c.Low.Scale(1.5).Less(r.P.Value) ||
		r.Statistic == nil && r.Error != nil && r.Coefficient.MayBeStandardised
}

// nearsInterval reports whether a p with no statistic is near that of its interval on either
// scale. An error may be on another scale, and a "difference" of logarithms is printed as a ratio.
func nearsInterval(r *reported.Result) bool {
	return r.Statistic == nil && isNear(judgeP(r.P, fromInterval.tails(r, 0)))
}

// isNear reports whether a p, which may be nil, fits or would by a variant of its test.
func isNear(c *check) bool { return c != nil && c.gap <= nearGap }

// isOnOneDegree reports whether the statistic may be the χ² of a fourfold table.
func isOnOneDegree(r *reported.Result) bool {
	return r.Statistic != nil && r.Statistic.Family == reported.ChiSquared && (r.Degrees == nil || r.Degrees[0][0].Value == wide.One)
}

// hasOddDegrees reports whether a t, an r or an F has fewer residual degrees of freedom than
// a study has. They are then those of its term, or two numbers read as one.
func hasOddDegrees(r *reported.Result) bool {
	if r.Statistic == nil || r.Degrees == nil || r.Statistic.Family != reported.Student && r.Statistic.Family != reported.Fisher && !r.Statistic.Family.IsCorrelation() {
		return false
	}
	residual := r.Degrees[0][len(r.Degrees[0])-1]
	return residual.Value.Float() < 3 && (r.Statistic.Family == reported.Fisher || residual.Value.Float() != 2)
}

// mayBeExact reports whether p may be from an exact test, which its statistic only approximates.
func mayBeExact(r *reported.Result) bool {
	const mostRanked = 10 // degrees of freedom, up to which programs count the orders of ranks
	if r.Statistic == nil {
		return false
	}
	switch family, isOfRanks := r.Statistic.Family, r.Allowed&reported.RankTest != 0; {
	case family == reported.Normal:
		return isOfRanks
	case family == reported.ChiSquared:
		return r.Allowed&reported.ExactTest != 0
	case family.IsCorrelation():
		return (isOfRanks || family == reported.Spearman) && len(r.Degrees) > 0 && r.Degrees[0][0].Value.Float() <= mostRanked
	default:
		return family == reported.RankSum
	}
}

// mayBeOfFourfoldTable reports whether p may be another of those that programs print beside
// a χ² on 1 df, and gives the same conclusion. Yates's and Fisher's are a little larger, and
// Fisher's one-sided p is at least half as large.
func mayBeOfFourfoldTable(r *reported.Result, c *check) bool {
	if !isOnOneDegree(r) || r.P.Relation != printed.Equal || c.severity(usualAlpha) != findings.Substantive {
		return false
	}
	if c.High.Less(r.P.Value) {
		return c.gap < nearGap
	}
	return c.Computed.Scale(0.5).Less(r.P.Value)
}

// mayBeNonSpherical reports whether p fits an F of repeated measures with a correction
// for sphericity. Such an F has a multiple of its first degrees of freedom as its second.
func mayBeNonSpherical(r *reported.Result) bool {
	if r.Allowed&reported.Repeated == 0 || len(r.Degrees) == 0 || len(r.Degrees[0]) != 2 || math.Mod(r.Degrees[0][1].Value.Float(), r.Degrees[0][0].Value.Float()) != 0 {
		return false
	}
	return fitsIf(r, reported.NonSpherical)
}

// fitsIf reports whether p would fit its statistic, or else its error, had the paper made a remark.
func fitsIf(r *reported.Result, remark reported.Remarks) bool {
	other := *r
	other.Allow(remark)
	from := fromStatistic
	if r.Statistic == nil {
		from = fromError
	}
	c := judgeP(r.P, asStated(&other, from.tails(&other, 0)))
	return c != nil && c.fits()
}

// asStated returns the models of p under the tails and corrections that are stated or allowed.
func asStated(r *reported.Result, tails []model) (models []model) {
	for _, tail := range tails {
		for _, one := range sided(r, tail) {
			models = append(models, corrected(r, one)...)
		}
	}
	return models
}

// judgeP is judge for a p-value, and also measures how far it is from fitting.
func judgeP(p *reported.Term, models []model) (first *check) {
	for _, m := range models {
		c := judge("p", p.Number, m)
		if c == nil {
			continue
		}
		c.isP, c.cell = true, p.Cell
		if c.fits() {
			return c
		}
		c.gap, c.leastZ = gapOf(p.Number, c.Low, c.High), min(zOf(p.Value), zOf(c.High))
		if first == nil {
			first = c
		} else if c.gap < first.gap {
			first.gap, first.leastZ = c.gap, c.leastZ
		}
	}
	return first
}

// zOf returns the size of the z whose two-sided p is given.
func zOf(p wide.Number) float64 {
	return math.Sqrt2 * math.Erfcinv(max(1e-16, min(1, p.Float())))
}

// gapOf returns the distance, in units of z, from a printed p to a range of p.
func gapOf(p printed.Number, low, high wide.Number) float64 {
	least, most := p.Range()
	return max(0, zOf(most)-zOf(low), zOf(high)-zOf(least))
}

// tailsOfAnyStatistic is tailsOfStatistic, or else what can be said with no degrees of freedom.
func tailsOfAnyStatistic(r *reported.Result) []model {
	if tails := tailsOfStatistic(r); tails != nil {
		return tails
	}
	s := r.Statistic
	switch s.Family {
	case reported.Student:
		return tailsOfT(r, sizeOf(s.Number))
	case reported.RankSum:
		return tailsOfRanks(r)
	case reported.ChiSquared, reported.Wald:
		// More degrees of freedom only raise p.
		m, i := sizeOf(s.Number).with(between(1, 1, mostUnstatedDegrees+min(2*math.Abs(s.Value.Float()), 1e6)))
		m.f = func(x []float64) wide.Number { return dist.ChiSquared{DF: x[i]}.SF(x[0]) }
		m.working, m.isWeak = "upper tail of χ² = "+s.String()+" on 1 or more df", true
		if s.Family == reported.Wald { // some programs print its square root
			return append([]model{m}, tailsOfT(r, sizeOf(s.Number))...)
		}
		return []model{m}
	case reported.Fisher:
		m, i := sizeOf(s.Number).with(between(1, 1, mostUnstatedDegrees))
		m, j := m.with(between(1e-6, 1e-6, 1.0/fewestResidualDegrees))
		m.f = func(x []float64) wide.Number { return dist.F{DF1: x[i], DF2: 1 / x[j]}.SF(x[0]) }
		m.working, m.isWeak = "upper tail of F = "+s.String()+" on any likely df", true
		// Near 1, p first falls with the first df and then rises, so the search also starts from the far end.
		fewest := m
		fewest.inputs = []verdict.Input{m.inputs[0], between(1, mostUnstatedDegrees, mostUnstatedDegrees), between(1e-6, 1.0/fewestResidualDegrees, 1.0/fewestResidualDegrees)}
		return []model{m, fewest}
	}
	return nil
}

// fewestResidualDegrees is the least that the denominator of an F is taken to have.
const fewestResidualDegrees = 2

// mostUnstatedDegrees is the most that the numerator of an F is taken to have. A
// large χ² may have more.
const mostUnstatedDegrees = 100

// magnitude returns the input that a statistic's size stands for. A bound
// reaches to 0 or as far as matters.
func magnitude(f printed.Number) verdict.Input {
	size := f
	size.Relation = printed.Equal
	if size.Value.Sign() < 0 {
		size = size.Neg()
	}
	input := verdict.Rounded(size)
	input.Low = wide.Max(input.Low, wide.Number{})
	if f.Relation != printed.Equal {
		below := f.Relation == printed.Less || f.Relation == printed.LessOrEqual
		if below == (f.Value.Sign() >= 0) {
			input.Low = wide.Number{}
		} else {
			input.High = input.High.Add(wide.One).Scale(1000)
		}
	}
	return input
}

// withDegrees adds degrees of freedom to m, and returns how to read them from
// its arguments. Whole ones are exact, and others are rounded.
func withDegrees(m model, df printed.Number) (model, func(x []float64) float64) {
	if df.Decimals() == 0 {
		exact := df.Value.Float()
		return m, func([]float64) float64 { return exact }
	}
	m, i := m.with(verdict.Rounded(df))
	return m, func(x []float64) float64 { return x[i] }
}

// twoSided is P(|T| > t), and the normal limit for infinite degrees of freedom.
func twoSided(t, df float64) wide.Number {
	switch {
	case math.IsNaN(t):
		return wide.New(t)
	case df > 1e9:
		return dist.Normal{SD: 1}.SF(math.Abs(t)).Scale(2)
	}
	return dist.T{DF: df}.SF(math.Abs(t)).Scale(2)
}

// tailsOfStatistic returns a model of the uncorrected, two-sided p for each
// reading of the statistic.
func tailsOfStatistic(r *reported.Result) (tails []model) {
	s := r.Statistic
	if s.Family == reported.RankSum {
		return nil
	}
	base := model{inputs: []verdict.Input{magnitude(s.Number)}}
	value := s.String()
	if s.Relation == printed.Equal {
		value = "= " + value
	}
	if s.Family == reported.Normal {
		base.f = func(x []float64) wide.Number { return twoSided(x[0], math.Inf(1)) }
		base.working = "two-sided p of z " + value
		return []model{base}
	}
	for _, df := range r.Degrees {
		m, first := withDegrees(base, df[0])
		switch s.Family {
		case reported.Student:
			m.f = func(x []float64) wide.Number { return twoSided(x[0], first(x)) }
			m.working = "two-sided p of t " + value + " on " + df[0].String() + " df"
		case reported.Fisher:
			var second func([]float64) float64
			m, second = withDegrees(m, df[1])
			m.f = func(x []float64) wide.Number { return dist.F{DF1: first(x), DF2: second(x)}.SF(x[0]) }
			m.working = "upper tail of F " + value + " on " + df[0].String() + " and " + df[1].String() + " df"
			if epsilon, ok := epsilonOf(r, df[0]); ok {
				tails = append(tails, m)
				var i int
				m, i = m.with(epsilon)
				m.f = func(x []float64) wide.Number { return dist.F{DF1: x[i] * first(x), DF2: x[i] * second(x)}.SF(x[0]) }
				m.working += ", corrected for sphericity"
			}
		case reported.Pearson, reported.Spearman:
			m.inputs[0].High = wide.Min(m.inputs[0].High, wide.Max(wide.One, m.inputs[0].Value))
			m.f = func(x []float64) wide.Number {
				return twoSided(x[0]*math.Sqrt(first(x)/(1-min(1, x[0]*x[0]))), first(x))
			}
			m.working = "two-sided p of r " + value + " on " + df[0].String() + " df"
			if s.Family == reported.Spearman {
				tails = append(tails, m)
				m = exactSpearman(m, first)
			}
		default:
			m.f = func(x []float64) wide.Number { return dist.ChiSquared{DF: first(x)}.SF(x[0]) }
			m.working = "upper tail of χ² " + value + " on " + df[0].String() + " df"
		}
		tails = append(tails, m)
	}
	return tails
}

// exactSpearman admits any p from the t approximation to the normal one,
// z = ρ√(n − 1), since software uses either, or an exact p close to both.
func exactSpearman(m model, df func([]float64) float64) model {
	byT := m.f
	m, i := m.with(between(0, 0, 1))
	m.f = func(x []float64) wide.Number {
		return byT(x).Scale(1 - x[i]).Add(twoSided(x[0]*math.Sqrt(df(x)+1), math.Inf(1)).Scale(x[i]))
	}
	m.working += ", by the t or the normal approximation"
	return m
}

// epsilonOf returns the factor of a stated sphericity correction, which lies
// between 1/df₁ and 1 if it is not printed.
func epsilonOf(r *reported.Result, numerator printed.Number) (verdict.Input, bool) {
	if e := r.Epsilon; e != nil && 0 < e.Value.Float() && e.Value.Float() <= 1 && e.Relation == printed.Equal {
		return verdict.Rounded(e.Number), true
	}
	return between(min(1, 1/numerator.Value.Float()), 1, 1), r.Allowed&reported.NonSpherical != 0
}

// sided returns the models of p for the tails that the text states or allows.
func sided(r *reported.Result, both model) []model {
	if r.Allowed&reported.OneTailed == 0 {
		return []model{both}
	}
	near, far := both, both
	near.f = func(x []float64) wide.Number { return both.f(x).Scale(0.5) }
	near.working += ", halved for one tail"
	far.f = func(x []float64) wide.Number { return wide.One.Sub(near.f(x)) }
	far.working += ", for one tail against the prediction"
	// F and χ² use one tail of their own distribution in any case.
	upperTail := r.Statistic != nil && r.Statistic.Family.IsUpperTailed()
	if r.Stated&(reported.OneTailed|reported.TwoTailed) == reported.OneTailed && !upperTail {
		return []model{near, far}
	}
	return []model{both, near, far}
}

// corrected returns the models of p under a correction for multiplicity. The
// plain p stays allowed, because a correction may be made to the threshold,
// unless the p-value itself is labelled as corrected.
func corrected(r *reported.Result, plain model) []model {
	if r.Allowed&reported.Corrections == 0 {
		return []model{plain}
	}
	count := r.Comparisons
	m := plain
	if r.Allowed&(reported.Bonferroni|reported.Stepwise) == reported.Bonferroni && count > 0 {
		m.f = func(x []float64) wide.Number { return wide.Min(wide.One, plain.f(x).Scale(count)) }
		m.working += fmt.Sprintf(", times %g for Bonferroni's correction", count)
		if r.Stated&reported.CorrectedP != 0 {
			return []model{m}
		}
		return []model{m, plain}
	}
	m, i := m.with(between(0, 0, 1))
	m.f = func(x []float64) wide.Number {
		p, most := plain.f(x), wide.One
		if r.Allowed&reported.Stepwise != 0 && count > 0 {
			most = wide.Min(most, p.Scale(count))
		}
		if p.IsZero() {
			return most.Scale(x[i])
		}
		return p.Mul(most.Div(p).Pow(wide.New(x[i])))
	}
	m.working += ", which the stated correction can only raise"
	return []model{m}
}
