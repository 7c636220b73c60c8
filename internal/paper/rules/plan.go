package rules

import (
	"fmt"
	"math"

	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/reported"
	"mkreport/stats/dist"
	"mkreport/stats/wide"
)

// checkPlan asks whether each of two groups is large enough for the planned power,
// at the 5% level:
//
//	n = 2 (z for the level + z for the power)² / effect size²
//
// A plan may add subjects for losses, clusters or a stricter level, so this is
// only a bound. It is judged by the reading of the paragraph that comes nearest.
func checkPlan(r *reported.Result) *check {
	const (
		shortfall = 0.85 // down to which another formula would explain it
		farthest  = 3    // the factor beyond which the paragraph was misread
		paired    = 2    // the factor by which pairs, or an effect size that is Cohen's f, need fewer
	)
	plan := r.Plan
	z := func(p float64) float64 { return dist.Normal{SD: 1}.Quantile(wide.New(p)) }
	var nearest *check
	least, suffices := math.Inf(1), false
	for _, effect := range plan.Effects {
		for _, tails := range []float64{2, 1}[:2-btoi(plan.IsTwoTailed)] {
			needed := math.Ceil(2 * math.Pow((z(1-0.05/tails)+z(plan.Power))/effect.Size, 2))
			groups := "in each of two groups"
			if plan.IsOfBoth {
				needed, groups = 2*needed, "in two groups together"
			}
			for _, size := range plan.Sizes {
				ratio := size.Value.Float() / needed
				isEnough, distance := ratio >= shortfall, math.Abs(math.Log(ratio))
				if isEnough && !suffices || isEnough == suffices && distance < least {
					least, suffices = distance, isEnough
					nearest = &check{Finding: verdict.Finding{Verdict: verdict.Differs, Computed: wide.New(needed), Low: undefined, High: undefined},
						subject: "sample size", claimed: size, isCount: true, isWeak: true,
						working: fmt.Sprintf("%s needs about %s %s, for %.4g%% power in a %s test at 5%%",
							effect.Text, whole(needed), groups, 100*plan.Power, [...]string{1: "one-sided", 2: "two-sided"}[int(tails)])}
				}
			}
		}
	}
	if least > math.Log(farthest) {
		return nearest.withheldIf(true)
	}
	if suffices {
		nearest.Verdict = verdict.Consistent
	}
	return nearest.withheldIf(plan.Doubtful || r.Allowed&reported.Paired != 0 || least > math.Log(paired))
}
