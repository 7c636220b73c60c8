package output

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/audit/quantity"
)

// settle names what headings left open, and adds what follows from a block's values.
func (b *Block) settle() {
	b.restoreZeros()
	for i := range b.Rows {
		b.Rows[i].settle()
	}
	b.shareResidualDF()
}

func (r *Row) has(kind quantity.Kind) bool {
	return slices.ContainsFunc(r.Values, func(v Value) bool { return v.Kind == kind })
}

// shareResidualDF gives each F test of an analysis of variance the degrees of
// freedom of the row below that has no test of its own.
func (b *Block) shareResidualDF() {
	var residual []Value
	for i := len(b.Rows) - 1; i >= 0; i-- {
		row := &b.Rows[i]
		var degrees []Value
		for _, v := range row.Values {
			if v.Kind == quantity.DF {
				degrees = append(degrees, v)
			}
		}
		switch {
		case len(degrees) != 1:
			residual = nil
		case !row.has(quantity.P):
			residual, degrees[0].Heading = degrees, "residual "+degrees[0].Heading
		case residual != nil && row.Values[0].Kind != quantity.Estimate:
			row.Values = append(row.Values, residual[0])
		}
	}
}

// settle corrects the kinds of a row's values by the values themselves, and by
// one another.
func (r *Row) settle() {
	r.nameShares()
	r.nameLimits()
	var has [quantity.Kinds]bool
	for i := range r.Values {
		v := &r.Values[i]
		if v.Kind.IsPair() && i+1 < len(r.Values) && r.Values[i+1].Kind == v.Kind {
			v.Kind, r.Values[i+1].Kind = v.Kind.Ends()
		}
		if i+1 < len(r.Values) {
			nameByNeighbour(v, &r.Values[i+1])
		}
		if v.Kind == quantity.Unknown && !v.IsWhole() && i+1 < len(r.Values) {
			v.Kind = r.Values[i+1].Kind.Centre()
		}
		if v.Kind == quantity.Estimate && isRatio(r.Values[i:]) {
			v.Kind = quantity.Ratio
		} else if v.Kind == quantity.Ratio && v.X < 0 {
			v.Kind = quantity.Estimate // its logarithm
		}
		// What stands in brackets around an effect is its interval.
		if (v.Kind == quantity.Estimate || v.Kind == quantity.Ratio) && i+2 < len(r.Values) && r.Values[i+1].Kind == quantity.From && r.Values[i+1].Part > 0 {
			r.Values[i+1].Kind, r.Values[i+2].Kind = quantity.Lower, quantity.Upper
		}
		has[v.Kind] = true
		// Low, medium and high are levels, and not limits around an estimate.
		if i > 1 && v.Kind == quantity.Upper && r.Values[i-2].Kind == quantity.Lower && r.Values[i-1].Kind == quantity.Unknown && (r.Values[i-1].X-r.Values[i-2].X)*(v.X-r.Values[i-1].X) < 0 {
			v.Name, r.Values[i-2].Name = quantity.Name{}, quantity.Name{}
		}
	}
	isTested := has[quantity.Statistic] || has[quantity.SE] || has[quantity.DF] || has[quantity.Estimate] || has[quantity.Ratio] || has[quantity.Lower] || has[quantity.Correlation]
	for i := range r.Values {
		v := &r.Values[i]
		switch {
		case v.Kind == quantity.P && (v.X < 0 || v.X > 1),
			v.Kind == quantity.Count && v.X != math.Trunc(v.X),
			v.Kind == quantity.Correlation && math.Abs(v.X) > 1,
			v.Kind == quantity.Lower && !has[quantity.Upper], v.Kind == quantity.Upper && !has[quantity.Lower]:
			v.Name = quantity.Name{}
		case v.Kind == quantity.P && i > 0 && r.Values[i-1].IsWhole() && strings.HasSuffix(v.Heading, "p") && len(v.Heading) > 3 && strings.HasPrefix(r.Values[i-1].Heading, v.Heading[:len(v.Heading)-2]):
			v.Kind = quantity.Share // as "died_p" is beside "died"
		case v.Kind == quantity.P && !isTested && v.X > 0.001 && strings.HasPrefix(v.Heading, "p_") && !namesTest().MatchString(v.Heading):
			v.Name = quantity.Name{} // "p_female" may be a proportion
		case (v.Symbol == "deviance" || v.Heading == "L.Ratio") && i+1 < len(r.Values) && r.Values[i+1].Kind == quantity.P:
			v.Name = quantity.Name{Kind: quantity.Statistic, Symbol: "chi2"}
		case v.Kind == quantity.Upper && i > 1 && r.Values[i-1].Kind == quantity.Lower && r.Values[i-2].Kind == quantity.Median && !censusOf([]string{v.Heading}).isOfInterval():
			r.Values[i-1].Kind, v.Kind = quantity.From, quantity.To // they may be quartiles
		case v.Kind == quantity.Count:
			v.Low, v.High = v.X, v.X
		case v.Kind == quantity.Upper && i > 0 && r.Values[i-1].Kind == quantity.Lower:
			const farthest = 16 // that an estimate stands from its limits
			v.IsOfRatio = areOfRatio(r.Values[i-1].X, v.X, r.Values[max(0, i-farthest):min(len(r.Values), i+farthest)])
			r.Values[i-1].IsOfRatio = v.IsOfRatio
		}
	}
	if has[quantity.SE] && !has[quantity.Lower] {
		r.addWaldLimits()
	}
}

// namesTest is the rest of a heading such as "p_fisher".
var namesTest = lazy.Regexp(`(?i)_(?:val|adj|raw|unc|fdr|bh|bonf|holm|tukey|perm|boot|exact|fisher|chi|wilcox|mw|kw|welch|wald|lr|logrank|anova|trend|lin|quad|int|het|mod|diff|change|one|two|m\d)|test`)

// nameByNeighbour names two values by endings that mean little alone, as in "sens_l" and "sens_u".
func nameByNeighbour(v, next *Value) {
	if stem, ok := strings.CutSuffix(strings.ToLower(v.Heading), "_l"); ok && strings.EqualFold(next.Heading, stem+"_u") {
		v.Name, next.Name = quantity.Name{Kind: quantity.Lower}, quantity.Name{Kind: quantity.Upper}
	} else if stem, ok := strings.CutSuffix(next.Heading, "_err"); ok && stem == v.Heading {
		next.Name = quantity.Name{Kind: quantity.SE}
	}
}

// nameShares calls a row's values shares if they add up to 1 or to 100, without their count or their total.
func (r *Row) nameShares() {
	var parts []*Value
	low, high, isCounts := 0.0, 0.0, true
	for i := range r.Values {
		v := &r.Values[i]
		isLevel := v.Kind == quantity.Unknown || slices.Contains([]string{"no", "low", "high"}, strings.ToLower(v.Heading))
		switch {
		case v.Symbol == "n", v.X == 100:
		case v.X < 0 || !isLevel:
			return
		default:
			parts, low, high, isCounts = append(parts, v), low+v.Low, high+v.High, isCounts && v.IsWhole()
		}
	}
	reaches := func(total float64) bool { return low <= total*(1+1e-9) && total*(1-1e-9) <= high }
	if !isCounts && len(parts) > 1 && (reaches(1) || reaches(100)) {
		for _, v := range parts {
			v.Kind = quantity.Share
		}
	}
}

// nameLimits names an unnamed estimate and the two numbers after it, if it is midway between
// them and their headings are empty or go on from its own, as "ROR025" does from "ROR".
func (r *Row) nameLimits() {
	for i := 0; i+2 < len(r.Values); i++ {
		v, lower, upper := &r.Values[i], &r.Values[i+1], &r.Values[i+2]
		isLimit := func(limit *Value) bool {
			return limit.Kind == quantity.Unknown && !limit.IsWhole() && (limit.Heading == "" && len(r.Values) == 3 || v.Heading != "" && strings.HasPrefix(limit.Heading, v.Heading))
		}
		if !isLimit(lower) || !isLimit(upper) || lower.X >= upper.X || v.Kind.Follows() {
			continue
		}
		isMidway := func(centre float64) bool { return math.Abs(v.X-centre) < (upper.X-lower.X)/50 }
		if isMidway((lower.X+upper.X)/2) || lower.X > 0 && isMidway(math.Sqrt(lower.X*upper.X)) {
			v.Kind, lower.Kind, upper.Kind = cmp.Or(v.Kind, quantity.Estimate), quantity.Lower, quantity.Upper
		}
	}
}

// areOfRatio reports whether two limits hold a ratio of their row and no other
// estimate, or are centred on an estimate only once their logarithms are taken.
func areOfRatio(lower, upper float64, row []Value) bool {
	holds := func(kind quantity.Kind) bool {
		return slices.ContainsFunc(row, func(e Value) bool { return e.Kind == kind && lower < e.X && e.X < upper })
	}
	return lower > 0 && (holds(quantity.Ratio) && !holds(quantity.Estimate) || slices.ContainsFunc(row, func(e Value) bool {
		return e.Kind == quantity.Estimate && math.Abs(math.Log(lower*upper)/2-e.X) < math.Log(upper/lower)/20 && math.Abs((lower+upper)/2-e.X) > (upper-lower)/4
	}))
}

// isRatio reports whether an estimate is exponentiated, as the error and statistic after it show, or else its limits.
func isRatio(v []Value) bool {
	const farthest = 4
	if len(v) >= 3 && v[1].Kind == quantity.SE && v[2].Kind == quantity.Statistic {
		product := v[1].X * v[2].X
		return math.Abs(math.Log(v[0].X)-product) < math.Abs(v[0].X-product)/20
	}
	for i := 1; i <= farthest && i+1 < len(v) && v[i].Kind != quantity.SE; i++ {
		if v[i].Kind == quantity.Lower && v[i+1].Kind == quantity.Upper {
			return v[i].X > 0 && math.Abs(math.Sqrt(v[i].X*v[i+1].X)-v[0].X) < math.Abs((v[i].X+v[i+1].X)/2-v[0].X)/20
		}
	}
	return false
}

// addWaldLimits adds the 95% limits that authors work out from an estimate and its error.
func (r *Row) addWaldLimits() {
	const critical = 1.959964
	for i := 1; i < len(r.Values); i++ {
		estimate, se := r.Values[0], r.Values[i]
		if se.Kind != quantity.SE {
			continue
		}
		if before := r.Values[i-1]; before.Kind != quantity.Ratio {
			estimate = before
		}
		if estimate.Kind != quantity.Estimate && estimate.Kind != quantity.Mean {
			return
		}
		lower, upper := estimate, estimate
		lower.Kind, upper.Kind, lower.IsDerived, upper.IsDerived = quantity.Lower, quantity.Upper, true, true
		lower.Heading, upper.Heading = estimate.Heading+" − 1.96 SE", estimate.Heading+" + 1.96 SE"
		lower.X, lower.Low, lower.High = estimate.X-critical*se.X, estimate.Low-critical*se.High, estimate.High-critical*se.Low
		upper.X, upper.Low, upper.High = estimate.X+critical*se.X, estimate.Low+critical*se.Low, estimate.High+critical*se.High
		r.Values = append(r.Values, lower, upper)
		return
	}
}
