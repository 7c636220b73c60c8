package prose

import (
	"slices"
	"strings"

	"mkreport/internal/base/lists"
	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
	"mkreport/stats/wide"
)

// result returns what the group reports.
func (g *group) result() reported.Result {
	r := g.Result
	r.Statistic, r.P, r.Epsilon, r.Degrees = g.statistic.plain(), g.p.plain(), g.sphericity.plain(), g.degreesOfFreedom()
	// A t of so few subjects has fewer degrees of freedom than are allowed for.
	if g.pIsRival || (r.Statistic != nil || g.standardError != nil) && r.Degrees == nil && 0 < g.size && g.size < 5 {
		r.Allowed |= reported.OtherMethod
	}
	if g.p != nil && g.p.remarks&reported.Corrections != 0 {
		r.Stated |= reported.CorrectedP
	}
	if e := g.coefficient(); e != nil {
		r.Coefficient, r.Error = e.plain(), g.standardError.plain()
		r.Coefficient.MayBeStandardised = (e.name == "β" || strings.EqualFold(e.name, "beta")) && e.value.Value.Abs().Float() < 1
	}
	if t := g.proportion; t != nil {
		r.Share = &reported.Share{Part: t.part.Number, Wholes: reported.Wholes{t.whole.float()}, Percent: t.value.Number, Doubtful: t.doubtful}
	}
	if ci := g.interval; ci != nil {
		r.Interval = &reported.Interval{Low: ci.low.Number, High: ci.high.Number, Level: ci.level, Doubtful: ci.doubtful, EitherSign: ci.eitherSign}
		candidates := g.estimates
		if s := g.statistic; s != nil && s.family.IsCorrelation() && !slices.ContainsFunc(candidates, func(e *term) bool { return e.start < ci.start }) {
			candidates = []*term{s}
		}
		for _, e := range slices.Backward(candidates) {
			if !ci.isApart && e.start <= ci.start && e.value.Relation == printed.Equal {
				r.Estimates = append(r.Estimates, e.plain())
			}
		}
		// In "MD = 3.7, 95% CI 0.2 to 1.2, d = 0.7" the interval may be that of d.
		if size := lists.Find(g.estimates, func(e *term) bool { return e.scale == reported.EffectSize && e.start > ci.start }); size != nil && r.Estimates != nil {
			r.Estimates = append(r.Estimates, size.plain())
		}
	}
	return r
}

// plain returns a copy of t, which may be nil, without its place in the text.
func (t *term) plain() *reported.Term {
	if t == nil {
		return nil
	}
	return &reported.Term{Number: t.value.Number, Name: t.name, Family: t.family, Scale: t.scale, Doubtful: t.doubtful}
}

// coefficient returns the estimate that the group's standard error is of.
func (g *group) coefficient() *term {
	if g.standardError == nil || g.standardError.value.Relation != printed.Equal || g.standardError.value.Value.Sign() < 0 {
		return nil
	}
	// In "b = 0.5, β = 0.3, SE = 0.2" the error is that of the first.
	return lists.Find(g.estimates, func(e *term) bool {
		return (e.scale == reported.Coefficient || e.scale == reported.Difference) && e.value.Relation == printed.Equal && e.start < g.standardError.start
	})
}

// degreesOfFreedom returns the readings that suit the group's statistic.
func (g *group) degreesOfFreedom() (readings []reported.Degrees) {
	s := g.statistic
	given := g.degrees
	if s != nil && s.degrees != nil {
		given = s.degrees
	}
	wanted := 1
	if s != nil && s.family == reported.Fisher {
		wanted = 2
	}
	for _, df := range given {
		if len(df) == 1 && wanted == 2 && g.secondDegrees != nil {
			df = reported.Degrees{df[0], g.secondDegrees[0][0]}
		}
		if len(df) == wanted {
			readings = append(readings, df)
		}
	}
	if readings != nil || s == nil {
		return readings
	}
	if pairs := max(s.size, g.size); s.family.IsCorrelation() && pairs > 2 && pairs < 1e12 {
		return []reported.Degrees{{printed.Integer(wide.New(pairs - 2))}}
	}
	if s.family == reported.Wald && g.coefficient() != nil {
		return []reported.Degrees{{printed.Integer(wide.One)}}
	}
	return nil
}
