package models

import (
	"math"
	"slices"

	"mkreport/figures"
	"mkreport/internal/base/limits"
	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/stats/dist"
	"mkreport/stats/model"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/survival"
	"mkreport/stats/wide"
)

// KaplanMeier is the method kaplan_meier.
var KaplanMeier = method.Method{
	Name:    "kaplan_meier",
	Title:   "Survival",
	Doc:     "Kaplan–Meier curves with their medians, and the log-rank test between groups.",
	Example: "{method: kaplan_meier, data: d, time: time, event: event, by: arm}",
	Inputs: withOutcome(
		method.Input{Name: "by", Kind: method.Column, Doc: "the groups to compare"},
		method.Input{Name: "times", Kind: method.Numbers, Domain: method.NonNegative, Doc: "the times of the table `survival`; by default round ones"},
		method.Input{Name: "horizon", Domain: method.Positive, Doc: "the time up to which to give each group's restricted mean"},
	),
	Outputs: []method.Output{
		{Name: "n", Label: "Rows used"},
		method.DroppedOutput,
		{Name: "events", Label: "Events"},
		{Name: "median", Label: "Median survival", Doc: "without `by`"},
		{Name: "logrank_chi2", Label: `Log-rank $\chi^2$`, Doc: "with `by`"},
		{Name: "df", Label: "Degrees of freedom"},
		{Name: "p", Label: "*p*"},
		{Name: "restricted_difference", Label: "Difference in restricted means", Doc: "with `horizon` and two groups: the second less the first"},
		{Name: "restricted_low", Label: method.LowerLimit},
		{Name: "restricted_high", Label: method.UpperLimit},
		{Name: "restricted_p", Label: "*p* of that difference"},
		{Name: "groups", Label: "Events and median survival", Doc: "group, n, events, expected, median, low, high; and restricted_mean, restricted_mean_se", Table: true},
		{Name: "survival", Label: "Survival at fixed times", Doc: "group, time, at_risk, survival, low, high", Table: true},
		{Name: "at_risk", Label: "Numbers at risk at round times", Doc: "as `survival`, for the figure; with `times`", Table: true},
		{Name: "curves", Label: "Kaplan–Meier curves", Doc: "group, time, at_risk, events, censored, survival, low, high; private, since it lists every time", Table: true},
	},
	Inline: `{{if has . "p"}}log-rank χ²({{.df}}) = {{fixed 2 .logrank_chi2}}, {{pvalue .p}}{{else}}median {{.median}} ({{.events}} events, *N* = {{.n}}){{end}}`,
	Tables: []string{"groups", "survival"},
	Figures: []method.Figure{{
		Caption: "Kaplan–Meier curves with pointwise {level} confidence bands, and the numbers still at risk. Ticks mark censored times.",
		Layers: []method.Layer{
			{Kind: figures.Step, Table: "curves", Columns: method.Roles{figures.X: "time", figures.Y: "survival"}},
			{Kind: figures.StepBand, Table: "curves", Columns: method.Roles{figures.X: "time", figures.Low: "low", figures.High: "high"}},
			{Kind: figures.Censored, Table: "curves", Columns: method.Roles{figures.X: "time", figures.Y: "survival", figures.Count: "censored"}},
			{Kind: figures.AtRisk, Table: "survival", Columns: method.Roles{figures.X: "time", figures.Y: "at_risk"}},
		},
		Y: figures.Axis{Min: &wide.Number{}, Max: &wide.One},
		Adjust: func(figure *figures.Figure, r *result.Result) {
			if round, isOwn := r.Get("at_risk"); isOwn {
				figure.Layers[slices.IndexFunc(figure.Layers, func(l figures.Layer) bool { return l.Kind == figures.AtRisk })].Table = round.Table()
			}
			figure.Layers[1].Table = closeBands(figure.Layers[1].Table)
			splitBy("group")(figure, r)
			if p, _ := r.Get("p"); p.Kind() == result.KindNumber {
				figure.Footnote = "Log-rank " + method.StateP(figure.Notation.Style, p)
			}
		},
	}},
	Run: runKaplanMeier,
}

// closeBands gives a curve that has fallen to 0 a band of no width. It has no limits
// there, which is usual, and no gap that the figure need tell of.
func closeBands(curves *result.Table) *result.Table {
	columns := slices.Clone(curves.Columns)
	for i, column := range columns {
		if column.Name != "low" && column.Name != "high" {
			continue
		}
		limits, _ := column.Floats() // they are numbers, or NaN
		limits = slices.Clone(limits)
		for row, x := range limits {
			if math.IsNaN(x) {
				survival, _ := curves.Get("survival").Number(row)
				limits[row] = survival.Float()
			}
		}
		columns[i] = result.Floats(column.Name, limits).Labelled(column.Label)
	}
	return curves.With(columns)
}

func runKaplanMeier(args *method.Args) (*result.Result, error) {
	if err := checkOutcome(args, "by", []*result.Column{args.Column("by")}); err != nil {
		return nil, err
	}
	r := new(result.Result)
	columns, err := method.Complete(r, args.Column("time"), args.Column("event"), args.Column("by"))
	if err != nil {
		return nil, err
	}
	time, by := columns[0], columns[2]
	curves, err := survival.KaplanMeier(args.Context, time, columns[1], by, args.Float("level"))
	if err != nil {
		return nil, err
	}
	method.CountRows(r, curves.N)
	r.About = "Kaplan–Meier estimate from " + time.Heading()
	if by != nil {
		r.About += ", by " + by.Heading()
	}
	r.Notes = append(r.Notes, curves.Notes...)
	r.Add("events", result.Count(curves.Events))
	if test := curves.LogRank; by == nil {
		r.Add("median", medianValue(curves.Groups[0].Median))
	} else {
		r.Add("logrank_chi2", result.Float(test.Chi2)).Add("df", result.Count(test.DF)).Add("p", result.PValue(test.P))
		if len(curves.Groups) == 1 {
			r.Explain("there is only one group")
		}
		r.Explain("no event tells the groups apart")
		if test.DF > 0 && test.DF < len(curves.Groups)-1 {
			r.Notef("Groups with no one at risk at any event are left out of the log-rank test: %d in all.", len(curves.Groups)-1-test.DF)
		}
	}
	groups := survivalGroups(curves.Groups, by)
	if args.Has("horizon") {
		addRestrictedMeans(args, r, groups, curves.Groups)
	}
	r.Add("groups", groups.Value())
	atTimes := func(times []float64) result.Value {
		return stepTable(curves.Groups, time, by, false, func(c *survival.Curve) []survival.Step { return lists.Map(times, c.At) })
	}
	if times := slices.Compact(slices.Sorted(slices.Values(args.Numbers("times")))); times != nil {
		if err := args.Limits.Check(limits.Points, float64(len(times)*len(curves.Groups))); err != nil {
			return nil, args.Wrap("times", err)
		}
		r.Add("survival", atTimes(times)).Add("at_risk", atTimes(ticksThrough(times, roundTimes(curves.Groups), lastTime(curves.Groups))))
	} else {
		r.Add("survival", atTimes(roundTimes(curves.Groups)))
	}
	if args.Wants("curves") {
		r.Add("curves", stepTable(curves.Groups, time, by, true, func(c *survival.Curve) []survival.Step {
			if c.Steps[0].Time == 0 {
				return c.Steps
			}
			return append([]survival.Step{c.At(0)}, c.Steps...)
		}))
	}
	return r, nil
}

func medianValue(time float64) result.Value {
	if math.IsNaN(time) {
		return result.Undefined("not reached").Styled(result.StyleReason)
	}
	return result.Float(time)
}

// addRestrictedMeans adds each group's restricted mean to its row, and for two groups their difference.
func addRestrictedMeans(args *method.Args, r *result.Result, table *result.Table, groups []survival.Curve) {
	const unknown = "no one in the group is followed to the horizon"
	var means, errors []float64
	for _, group := range groups {
		mean, se := group.RestrictedMean(args.Float("horizon"))
		means, errors = append(means, mean), append(errors, se)
	}
	cell := func(x float64) result.Value { return method.DefinedUnless(unknown, result.Float(x)) }
	horizon := printed.Default(args.Number("horizon")).String()
	table.Columns = append(table.Columns,
		result.Collect("restricted_mean", means, cell).Labelled("Mean up to "+horizon), result.Collect("restricted_mean_se", errors, cell).Labelled("SE"))
	if len(groups) != 2 {
		return
	}
	c := model.Coefficient{Estimate: means[1] - means[0], SE: math.Hypot(errors[0], errors[1]), DF: dist.NormalDF}
	c.Test(args.Float("level"))
	r.Add("restricted_difference", cell(c.Estimate)).Add("restricted_low", cell(c.Low)).Add("restricted_high", cell(c.High))
	if c.SE == 0 {
		r.Add("restricted_p", result.Undefined("neither mean has any error"))
	} else {
		r.Add("restricted_p", method.DefinedUnless(unknown, result.PValue(c.P)))
	}
}

func survivalGroups(groups []survival.Curve, by *result.Column) *result.Table {
	type curve = survival.Curve
	table := result.NewTable(
		method.LevelColumn(by, groups, func(c curve) string { return c.Level }),
		method.CountColumn("n", "n", groups, func(c curve) int { return c.N }),
		method.CountColumn("events", "Events", groups, func(c curve) int { return c.Events }),
	)
	if by != nil {
		table.Columns = append(table.Columns, method.FloatColumn("expected", "Expected", groups, func(c curve) float64 { return c.Expected }))
	}
	table.Columns = append(table.Columns,
		result.Collect("median", groups, func(c curve) result.Value { return medianValue(c.Median) }).Labelled("Median").As(result.Estimate),
		result.Collect("low", groups, func(c curve) result.Value { return medianValue(c.MedianLow) }).As(result.LowerLimit),
		result.Collect("high", groups, func(c curve) result.Value { return medianValue(c.MedianHigh) }).As(result.UpperLimit),
	)
	return table
}

// roundTimes returns up to eight multiples of a round step, from 0 to the last time.
func roundTimes(groups []survival.Curve) []float64 {
	last := lastTime(groups)
	times := []float64{0}
	if last == 0 {
		return times
	}
	exponent := int(math.Floor(math.Log10(last))) - 1
	// Dividing by a power of ten gives the nearest float64 to 0.3, where multiplying by 0.1 does not.
	at := func(units float64) float64 {
		return units * math.Pow10(max(exponent, 0)) / math.Pow10(max(-exponent, 0))
	}
	step := 20.0
	for _, smaller := range []float64{10, 5, 2} {
		if at(8*smaller) > last {
			step = smaller
		}
	}
	for units := step; at(units) <= last; units += step {
		times = append(times, at(units))
	}
	return times
}

// stepTable lists some steps of each curve. A full table has one row for each
// time in the data, so it also counts events and is private.
func stepTable(groups []survival.Curve, time, by *result.Column, full bool, pick func(*survival.Curve) []survival.Step) result.Value {
	type step = survival.Step
	var steps []step
	var levels []string
	for g := range groups {
		picked := pick(&groups[g])
		steps, levels = append(steps, picked...), append(levels, slices.Repeat([]string{groups[g].Level}, len(picked))...)
	}
	table := &result.Table{Private: full}
	add := func(columns ...*result.Column) { table.Columns = append(table.Columns, columns...) }
	if by != nil {
		table.Keys = 2
		add(method.LevelColumn(by, levels, func(level string) string { return level }))
	}
	add(method.FloatColumn("time", time.Heading(), steps, func(s step) float64 { return s.Time }),
		method.CountColumn("at_risk", "At risk", steps, func(s step) int { return s.AtRisk }))
	if full {
		add(method.CountColumn("events", "Events", steps, func(s step) int { return s.Events }),
			method.CountColumn("censored", "Censored", steps, func(s step) int { return s.Censored }))
	}
	add(method.FloatColumn("survival", "Survival", steps, func(s step) float64 { return s.Survival }).As(result.Estimate),
		method.FloatColumn("low", "", steps, func(s step) float64 { return s.Low }).As(result.LowerLimit),
		method.FloatColumn("high", "", steps, func(s step) float64 { return s.High }).As(result.UpperLimit))
	return table.Value()
}

func lastTime(groups []survival.Curve) (last float64) {
	for _, group := range groups {
		last = max(last, group.Steps[len(group.Steps)-1].Time)
	}
	return last
}

// ticksThrough returns even times from 0 to last that pass through the author's, so
// that the figure and the table can be read together. If none suit, it returns round.
func ticksThrough(times, round []float64, last float64) []float64 {
	const fewest, most = 3, 9
	step := times[0]
	if step == 0 && len(times) > 1 {
		step = times[1]
	}
	if last/step >= most || last/step < fewest-1 || step == 0 || slices.ContainsFunc(times, func(t float64) bool { return math.Mod(t, step) != 0 }) {
		return round
	}
	if last/step < most/2.0 && math.Mod(step, 2) == 0 {
		step /= 2
	}
	var ticks []float64
	for i := 0.0; i*step <= last; i++ {
		ticks = append(ticks, i*step)
	}
	return ticks
}
