package models

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"mkreport/figures"
	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/internal/report/method/fitted"
	"mkreport/stats/means"
	"mkreport/stats/model"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// Subgroups is the method subgroups.
var Subgroups = method.Method{
	Name:    "subgroups",
	Title:   "Subgroups",
	Doc:     "One effect of a fitted model, refitted within each level of some columns, with tests that it differs between them.",
	Example: "{method: subgroups, fit: fit, term: arm, by: [site, outcome]}",
	Inputs: []method.Input{
		fitInput,
		{Name: "term", Kind: method.Choice, Doc: "the effect: a number, a factor of two levels, or a coefficient such as arm=drug; none for a pooled effect"},
		{Name: "by", Kind: method.Columns, Required: true, Doc: "columns of the model's data, each of which parts the rows"},
		method.LevelInput,
	},
	Outputs: []method.Output{
		{Name: "n", Label: "Rows used"},
		{Name: "events", Label: "Events", Doc: "if the model has any"},
		{Name: "estimate", Label: "Effect in all rows"},
		measureOutput,
		{Name: "ratio", Label: "Ratio in all rows", Doc: "in its place, if it is a logarithm"},
		{Name: "low", Label: method.LowerLimit},
		{Name: "high", Label: method.UpperLimit},
		{Name: "p", Label: "*p*"},
		{Name: "groups", Label: "The effect within each subgroup", Doc: "column, level, n, events, estimate, se, statistic, p, low, high; and ratio, ratio_low, ratio_high", Table: true},
		{Name: "interactions", Label: "Tests that the effect differs between subgroups", Doc: "column, df, q, p", Table: true},
	},
	Inline: `overall {{if has . "ratio"}}{{estimate .measure .ratio .low .high .p}}{{else}}{{estimate "effect" .estimate .low .high .p}}{{end}}`,
	Tables: []string{"groups", "interactions"},
	Figures: []method.Figure{{
		Caption: "The effect in each subgroup, with its {level} confidence interval. The area of a square follows its precision.",
		Layers:  []method.Layer{{Kind: figures.Forest, Table: "groups"}},
		Adjust:  drawSubgroups,
	}},
	Run: runSubgroups,
}

// subgroup is the effect within one level of a column.
type subgroup struct {
	column    *result.Column
	level     string
	n, events int
	model.Coefficient
}

// interaction is the test of one column.
type interaction struct {
	column *result.Column
	means.Heterogeneity
}

func runSubgroups(args *method.Args) (*result.Result, error) {
	fit := args.Fit("fit")
	effect, err := means.FindEffect(fit, args.Choice("term"))
	if err != nil {
		return nil, args.Wrap("term", err)
	}
	overall, err := effect.In(args.Context, fit, args.Float("level"))
	if err != nil {
		return nil, err
	}
	rows, by := fit.Rows(), slices.Clone(args.Columns("by"))
	for i, column := range by { // bands such as cut(age, 65) are headed by what they divide
		if roots := column.Roots(); column.Levels != nil && !fit.Data.Has(column.Name) && len(roots) == 1 && fit.Data.Has(roots[0]) {
			by[i] = column.Named(column.Name).Labelled(fit.Data.Get(roots[0]).Heading())
		}
	}
	about := "The effect of " + effect.Label
	if effect.Variable == nil {
		about = effect.Label
	}
	r := &result.Result{About: about + listHeadings(", within levels of ", by)}
	r.Add("n", result.Count(len(rows)))
	if fit.Events > 0 {
		r.Add("events", result.Count(fit.Events))
	}
	addEstimate(r, overall, fit.Ratio)
	if effect.Averaged {
		r.Notef("%s has an interaction in the model, so its effect is averaged over the other factors' levels, at the means of other numbers.", effect.Variable.Column.Heading())
	}
	var all []subgroup
	var tests []interaction
	for i, column := range by {
		if effect.Variable != nil && column.Name == effect.Variable.Column.Name || result.NewTable(by[:i]...).Has(column.Name) {
			return nil, args.Errorf("by", "%s is the term itself, or is named twice; leave it out", column.Name)
		}
		own, err := subgroupsOf(args, r, effect, column, rows)
		if err != nil {
			return nil, args.Wrap("by", err)
		}
		all, tests = append(all, own...), append(tests, interaction{column, means.Cochran(estimatesOf(own))})
	}
	return r.Add("groups", subgroupTable(fit, all).Value()).Add("interactions", interactionTable(tests).Value()), nil
}

func estimatesOf(groups []subgroup) []model.Coefficient {
	return lists.Map(groups, func(g subgroup) model.Coefficient { return g.Coefficient })
}

// subgroupsOf refits the model to those of its rows that have each level of a column.
func subgroupsOf(args *method.Args, r *result.Result, effect means.Effect, column *result.Column, rows []int) (groups []subgroup, err error) {
	const mostNumbers = 12
	factor, err := column.Select(rows).Factor()
	if err != nil {
		return nil, err
	}
	if !column.IsCategorical() && len(factor.Levels) > mostNumbers {
		return nil, fmt.Errorf("%s has %d different values; put them in bands, as in cut(%[1]s, 65), or list them under `levels`", column.Name, len(factor.Levels))
	}
	members := make([][]int, 1+len(factor.Levels)) // those with no level come first
	for i, code := range factor.Codes {
		members[1+code] = append(members[1+code], rows[i])
	}
	if missing := len(members[0]); missing > 0 {
		r.Notef("The subgroups of %q leave out %d of %d rows, in which it is missing.", column.Heading(), missing, len(rows))
	}
	for code, level := range factor.Levels {
		g := subgroup{column: column, level: level, n: len(members[1+code])}
		refit, err := args.Fit("fit").Refit(args.Context, members[1+code])
		if err == nil {
			g.events = refit.Events
			g.Coefficient, err = effect.In(args.Context, refit, args.Float("level"))
		}
		switch {
		case errors.Is(err, work.ErrExhausted) || args.Context.Err() != nil:
			return nil, err
		case err != nil:
			g.Coefficient = model.Undefined("the model cannot be fitted to these rows")
			r.Notes = append(r.Notes, result.Notef("The model cannot be fitted where %s is %q.", column.Heading(), level).Advise("The reason: %v.", err))
		case g.Problem != "":
			r.Notef("Where %s is %q, the effect has no interval: %s.", column.Heading(), level, g.Problem)
		}
		groups = append(groups, g)
	}
	return groups, nil
}

// namesColumn lists columns by name, and displays them by heading.
func namesColumn[T any](items []T, column func(T) *result.Column) *result.Column {
	return method.KeyColumn("column", "Subgroups of", items, func(item T) (string, string) { return column(item).Name, column(item).Heading() })
}

func subgroupTable(fit *model.Fit, groups []subgroup) *result.Table {
	// Two columns may spell one level differently, and then it keeps its plain name.
	levels, clashes := result.Collect("level", groups, func(g subgroup) result.Value { return result.Text(g.level) }).Labelled("Level"), map[string]bool{}
	levels.LevelLabels = map[string]string{}
	for _, g := range groups {
		label, isKnown := levels.LevelLabels[g.level]
		clashes[g.level] = clashes[g.level] || isKnown && label != g.column.LevelLabel(g.level)
		levels.LevelLabels[g.level] = g.column.LevelLabel(g.level)
	}
	maps.DeleteFunc(levels.LevelLabels, func(level, _ string) bool { return clashes[level] })
	table := &result.Table{Keys: 2, Columns: []*result.Column{
		namesColumn(groups, func(g subgroup) *result.Column { return g.column }), levels,
		method.CountColumn("n", "n", groups, func(g subgroup) int { return g.n }),
	}}
	if fit.Events > 0 {
		table.Columns = append(table.Columns, method.CountColumn("events", "Events", groups, func(g subgroup) int { return g.events }))
	}
	table.Columns = append(table.Columns, fitted.EstimateColumns(fit, estimatesOf(groups))...)
	for _, column := range table.Columns { // a test within one subgroup invites the wrong comparison
		column.Secondary = column.Secondary || column.Role == result.Statistic || column.Name == "p" || table.Has("ratio") && (column.Name == "estimate" || column.Name == "se")
	}
	return table
}

func interactionTable(tests []interaction) *result.Table {
	const reason = "it needs two subgroups with estimates, and none that is infinite"
	return result.NewTable(
		namesColumn(tests, func(t interaction) *result.Column { return t.column }),
		method.CountColumn("df", "df", tests, func(t interaction) int { return t.DF }),
		result.Collect("q", tests, func(t interaction) result.Value { return method.DefinedUnless(reason, result.Float(t.Q)) }).Labelled("Q").As(result.Statistic),
		result.Collect("p", tests, func(t interaction) result.Value { return method.DefinedUnless(reason, result.PValue(t.P)) }),
	)
}

// drawSubgroups lists each column's levels under its heading, beside the p-value of
// its interaction, and ends with the effect in all rows.
func drawSubgroups(figure *figures.Figure, r *result.Result) {
	groups := figure.Layers[0].Table
	tests, _ := r.Get("interactions")
	var p, precision result.Builder
	for row := range groups.Len() {
		test, _ := tests.Index(groups.Columns[0].At(row))
		value, _ := test.Field("p")
		p.Append(value)
		se, _ := groups.Get("se").Number(row)
		precision.Append(result.Float(min(math.Pow(se.Float(), -2), math.MaxFloat64)))
	}
	interaction := p.Column("interaction").Labelled(figure.Notation.Style.PSymbol() + " for interaction")
	interaction.Style = result.StylePValue
	forest := figures.Layer{
		Kind: figures.Forest, Table: groups.With(append(slices.Clip(groups.Columns), interaction, precision.Column("precision"))), Left: []string{"n"}, Right: []string{"interaction"},
		Columns: method.Roles{figures.Group: "column", figures.Y: "level", figures.X: "estimate", figures.Low: "low", figures.High: "high", figures.Weight: "precision"},
	}
	if groups.Has("events") {
		forest.Left = append(forest.Left, "events")
	}
	overall := figures.Layer{Kind: figures.Diamond, Table: r.Scalars(), Label: "Overall", Columns: method.Roles{figures.X: "estimate", figures.Low: "low", figures.High: "high"}}
	figure.Y.Label = "Subgroup"
	overall.Table = overall.Table.With(slices.Clone(overall.Table.Columns))
	for _, name := range forest.Left { // under the same headings
		overall.Table.Columns[slices.Index(overall.Table.Names(), name)] = overall.Table.Get(name).Named(name).Labelled(groups.Get(name).Heading())
	}
	overall.Left = forest.Left
	noEffect := 0.0
	if groups.Has("ratio") {
		forest.Columns[figures.X], forest.Columns[figures.Low], forest.Columns[figures.High] = "ratio", "ratio_low", "ratio_high"
		overall.Columns[figures.X], figure.X.Log, noEffect = "ratio", true, 1
	}
	figure.Layers = []figures.Layer{forest, overall, method.RuleAt(figures.X, noEffect)}
}
