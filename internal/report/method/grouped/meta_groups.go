package grouped

import (
	"fmt"

	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/internal/report/method/fitted"
	"mkreport/stats/means"
	"mkreport/stats/meta"
	"mkreport/stats/model"
	"mkreport/stats/result"
)

// addGroups pools the studies of each group apart, with a τ² of their own, and compares the groups.
func addGroups(args *method.Args, r *result.Result, whole meta.Analysis, s studies) error {
	if len(s.moderators.Terms) > 0 {
		return args.Errorf("by", "`by` pools each group apart, and `model` fits moderators to all the studies; give one of the two")
	}
	members := make([][]meta.Effect, len(s.groups.Levels))
	for row, code := range s.groups.Codes {
		members[code] = append(members[code], s.effects[row])
	}
	fits, codes := make([]*meta.Fit, len(members)), make([]int32, len(members))
	for i, effects := range members {
		part := whole
		part.Effects = effects
		fit, err := part.Fit(args.Context)
		if err != nil {
			return args.Wrap("by", fmt.Errorf("in the group %q: %w", s.groups.Levels[i], err))
		}
		fit.Ratio = s.scale.ratio
		fits[i], codes[i] = fit, int32(i)
	}
	pooled := lists.Map(fits, func(fit *meta.Fit) model.Coefficient { return fit.Coefficients[0] })
	table := result.NewTable(method.GroupColumn(s.by, s.groups.Levels, codes), method.CountColumn("n", "Studies", members, func(m []meta.Effect) int { return len(m) }))
	table.Columns = append(table.Columns, fitted.EstimateColumns(fits[0].Fit, pooled)...)
	table.Columns = append(table.Columns,
		method.FloatColumn("tau2", "τ²", fits, func(fit *meta.Fit) float64 { return fit.Tau2 }),
		method.FloatColumn("i2", "I²", fits, func(fit *meta.Fit) float64 { return fit.I2 }).As(result.Share))
	test := means.Cochran(pooled)
	r.Add("groups", table.Value()).Add("groups_p", method.DefinedUnless("it needs two groups with standard errors", result.PValue(test.P)))
	return nil
}
