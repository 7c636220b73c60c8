// Package samples holds the methods that describe and compare columns of records.
package samples

import (
	"slices"
	"strings"

	"mkreport/figures"
	"mkreport/internal/base/english"
	"mkreport/internal/report/method"
	"mkreport/stats/result"
	"mkreport/stats/sample"
	"mkreport/stats/wide"
)

var (
	valueInput   = method.Input{Name: "value", Kind: method.Column, Required: true, Doc: "the measurement"}
	minusInput   = method.Input{Name: "minus", Kind: method.Column, Doc: "the paired measurement to subtract"}
	groupsOutput = method.Output{Name: "groups", Label: "Summary of each group", Doc: "group, n, mean, sd, min, q1, median, q3, max", Table: true}
	valuesOutput = method.Output{Name: "values", Label: "The values", Doc: "group, value; private", Table: true}
)

const boxCaption = "Each box spans the quartiles, with a line at the median and whiskers to the extremes."

func groupFigures() []method.Figure {
	return []method.Figure{{
		Caption: boxCaption,
		Layers:  []method.Layer{{Kind: figures.Box, Table: "groups", Columns: method.Roles{figures.X: "group"}}},
		Adjust: func(figure *figures.Figure, _ *result.Result) {
			figure.Y.Label = figure.Layers[0].Table.Get("mean").Measure
		},
	}, {
		Name:    "dots",
		Caption: "Each dot is one record.",
		Private: true,
		Layers:  []method.Layer{{Kind: figures.Dots, Table: "values", Columns: method.Roles{figures.X: "group", figures.Y: "value"}}},
	}}
}

// TTest is the method t_test.
var TTest = method.Method{
	Name:    "t_test",
	Title:   "Comparison of means",
	Doc:     "The t test of two groups (Welch's or Student's), of pairs, or of one mean.",
	Example: "{method: t_test, data: d, value: y, by: arm}",
	Inputs: []method.Input{
		method.DataInput, valueInput,
		{Name: "by", Kind: method.Column, Unlike: "value", Doc: "two groups; the difference is the first level minus the second"},
		minusInput,
		{Name: "mean", Doc: "the mean to test one sample against"},
		{Name: "equal_variance", Kind: method.Flag, Default: "false", Doc: "whether to pool the groups' variances"},
		method.LevelInput,
	},
	Outputs: []method.Output{
		{Name: "n", Label: "Rows used"},
		method.DroppedOutput,
		{Name: "comparison", Label: "Comparison", Doc: "what is subtracted from what, as text"},
		{Name: "difference", Label: "Difference"},
		{Name: "estimate", Label: "Mean", Doc: "with `mean`; `low` and `high` then bound it, and otherwise the difference"},
		{Name: "low", Label: method.LowerLimit},
		{Name: "high", Label: method.UpperLimit},
		{Name: "se", Label: "Standard error"},
		{Name: "t", Label: "*t*"},
		{Name: "df", Label: "Degrees of freedom"},
		{Name: "p", Label: "*p*"},
		{Name: "cohen_d", Label: "Cohen's *d*", Doc: "the difference over the pooled SD, or over the SD of the paired differences"},
		{Name: "cohen_d_low", Label: method.LowerLimit + " of *d*", Doc: "from the noncentral t distribution"},
		{Name: "cohen_d_high", Label: method.UpperLimit + " of *d*"},
		groupsOutput, valuesOutput,
	},
	Inline:  `*t*({{.df}}) = {{fixed 2 .t}}, {{pvalue .p}}`,
	Tables:  []string{"groups"},
	Figures: groupFigures(),
	Run:     runTTest,
}

// RankTest is the method rank_test.
var RankTest = method.Method{
	Name:    "rank_test",
	Title:   "Comparison of ranks",
	Doc:     "Wilcoxon's rank-sum (Mann–Whitney) test of two groups, the Kruskal–Wallis test of more, or Wilcoxon's signed-rank test of pairs.",
	Example: "{method: rank_test, data: d, value: y, by: arm}",
	Inputs:  []method.Input{method.DataInput, valueInput, {Name: "by", Kind: method.Column, Unlike: "value", Doc: "the groups"}, minusInput},
	Outputs: []method.Output{
		{Name: "n", Label: "Rows used"},
		method.DroppedOutput,
		{Name: "statistic", Label: "Statistic", Doc: "W of the first level for two groups, H for more, and V for pairs"},
		{Name: "pairs", Label: "Pairs that differ", Doc: "with `minus`"},
		{Name: "df", Label: "Degrees of freedom", Doc: "for more than two groups"},
		{Name: "p", Label: "*p*"},
		{Name: "exact", Label: "*p* is exact", Doc: "true for two groups, or pairs, below 50 without ties"},
		{Name: "rank_biserial", Label: "Rank-biserial correlation", Doc: "for two groups, or pairs"},
		{Name: "epsilon2", Label: `$\varepsilon^2$`, Doc: "for more than two groups"},
		{Name: "groups", Label: groupsOutput.Label, Doc: groupsOutput.Doc + ", and with `by`, mean_rank", Table: true},
		valuesOutput,
	},
	Inline:  `{{if has . "df"}}*H*({{.df}}) = {{fixed 2 .statistic}}{{else if has . "pairs"}}*V* = {{.statistic}}{{else}}*W* = {{.statistic}}{{end}}, {{pvalue .p}}`,
	Tables:  []string{"groups"},
	Figures: groupFigures(),
	Run:     runRankTest,
}

func runTTest(args *method.Args) (*result.Result, error) {
	given := slices.DeleteFunc([]string{"by", "minus", "mean"}, func(name string) bool { return !args.Has(name) })
	if len(given) != 1 {
		return nil, args.Errorf("mean", "give exactly one of `by` for two groups, `minus` for pairs, or `mean` for one sample")
	}
	run := twoSampleT
	if !args.Has("by") {
		run = oneSampleT
	}
	r := new(result.Result)
	g, test, err := run(args, r)
	if err != nil {
		return nil, args.Wrap("value", err)
	}
	r.About = aboutTTest(args, g)
	r.Add("comparison", result.Text(g.comparison(args.Number("mean")))).Add("difference", result.Float(test.Difference))
	centre := args.Float("mean")
	if args.Has("mean") {
		r.Add("estimate", result.Float(sample.Mean(g.values[0])))
	}
	r.Add("low", result.Float(centre+test.Low)).Add("high", result.Float(centre+test.High)).Add("se", result.Float(test.SE))
	r.Add("t", result.Float(test.T)).Add("df", result.Float(test.DF)).Add("p", result.PValue(test.P)).Add("cohen_d", result.Float(test.CohenD))
	if args.Wants("cohen_d_low") || args.Wants("cohen_d_high") {
		low, high := test.CohenInterval(args.Float("level"))
		r.Add("cohen_d_low", result.Float(low)).Add("cohen_d_high", result.Float(high))
	}
	if test.Constant {
		constant := map[string]string{"by": "the values are constant within each group", "minus": "the differences are constant", "mean": "the values are constant"}[given[0]]
		r.Explain(constant)
		r.Notef("There is no t test, since %s.", constant)
	}
	g.addTables(args, r)
	return r, nil
}

func aboutTTest(args *method.Args, g grouped) string {
	switch {
	case args.Has("minus"):
		return "Paired t test of " + strings.Join(g.names, " and ")
	case args.Has("mean"):
		return "One-sample t test of " + g.names[0]
	case args.Flag("equal_variance"):
		return "Student’s t test of " + g.subject()
	}
	return "Welch’s t test of " + g.subject()
}

func (g grouped) subject() string { return g.measure + " by " + g.by.Heading() }

// comparison spells the difference of two groups, or of one group and a mean.
func (g grouped) comparison(mean wide.Number) string {
	terms := slices.Clone(g.names)
	for i := 0; i < len(terms) && g.by != nil; i++ {
		terms[i] = g.by.LevelLabel(terms[i])
	}
	return strings.Join(append(terms, mean.String())[:2], " − ")
}

func twoSampleT(args *method.Args, r *result.Result) (grouped, sample.TTest, error) {
	g, err := groupedBy(args, r)
	if err != nil {
		return g, sample.TTest{}, err
	}
	if len(g.names) > 2 {
		return g, sample.TTest{}, args.Errorf("by", "a t test compares 2 groups, but %q has %d (%s); choose two with `where`, or use glm or rank_test", g.by.Name, len(g.names), quotedList(g.names))
	}
	compare, moments := sample.PooledT, [2]sample.Moments{sample.MomentsOf(g.values[0]), sample.MomentsOf(g.values[1])}
	if !args.Flag("equal_variance") {
		compare = sample.WelchT
	}
	for i, m := range moments {
		if m.N < 2 && !args.Flag("equal_variance") {
			return g, sample.TTest{}, args.Errorf("by", "the group %q has only one value, so its variance is unknown; `equal_variance: true` takes it from the other", g.names[i])
		}
		if m.Variance == 0 && moments[1-i].Variance > 0 {
			r.Notef("The values of the group %q are constant.", g.names[i])
		}
	}
	test, err := compare(moments[0], moments[1], args.Float("level"))
	return g, test, err
}

// oneSampleT tests one column, or the differences of two.
func oneSampleT(args *method.Args, r *result.Result) (g grouped, test sample.TTest, err error) {
	g, err = ungrouped(args, r)
	switch {
	case err != nil:
	case args.Has("minus"):
		test, err = sample.PairedT(g.values[0], g.values[1], args.Float("level"))
	default:
		test, err = sample.OneSampleT(sample.MomentsOf(g.values[0]), args.Float("mean"), args.Float("level"))
	}
	return g, test, err
}

// ungrouped reads the input value, and minus if it is given, as one group each.
func ungrouped(args *method.Args, r *result.Result) (grouped, error) {
	inputs, names := []string{"value"}, []string{args.Column("value").Heading()}
	if args.Has("minus") {
		inputs, names = append(inputs, "minus"), append(names, args.Column("minus").Heading())
	}
	if len(names) == 2 && names[0] == names[1] {
		return grouped{}, args.Errorf("minus", "`value` and `minus` are both %q; name the other measurement of each pair", names[0])
	}
	values, err := method.CompleteFloats(args, r, inputs...)
	return grouped{measure: "Value", values: values, names: names}, err
}

// fewRanks is the size of group below which an approximate p-value is rough.
const fewRanks = 5

func runSignedRank(args *method.Args) (*result.Result, error) {
	r := new(result.Result)
	g, err := ungrouped(args, r)
	if err != nil {
		return nil, err
	}
	test, err := sample.SignedRank(g.values[0], g.values[1])
	if err != nil {
		return nil, args.Wrap("value", err)
	}
	r.About = "Wilcoxon’s signed-rank test of " + g.comparison(wide.Number{})
	r.Add("statistic", result.Float(test.Statistic)).Add("pairs", result.Count(test.Pairs))
	r.Add("p", result.PValue(test.P)).Add("exact", result.Bool(test.Exact)).Add("rank_biserial", result.Float(test.Effect))
	r.Explain("no pair differs")
	if equal := len(g.values[0]) - test.Pairs; equal > 0 {
		r.Notef("Left out of the ranks for a difference of 0: %s.", english.Count(equal, "pair"))
	}
	if !test.Exact && 0 < test.Pairs && test.Pairs < 2*fewRanks {
		r.Notef("The p-value is a large-sample approximation, and so is rough for fewer than %d pairs that differ.", 2*fewRanks)
	}
	g.addTables(args, r)
	return r, nil
}

func runRankTest(args *method.Args) (*result.Result, error) {
	switch {
	case args.Has("by") == args.Has("minus"):
		return nil, args.Errorf("minus", "give exactly one of `by` for groups, or `minus` for pairs")
	case args.Has("minus"):
		return runSignedRank(args)
	}
	r := new(result.Result)
	g, err := groupedBy(scoreOrdered(args, r, "value"), r)
	if err != nil {
		return nil, err
	}
	var test sample.RankTest
	two := len(g.values) == 2
	if two {
		test, err = sample.Wilcoxon(g.values[0], g.values[1])
		r.About = "Wilcoxon’s rank-sum test of " + g.subject()
	} else {
		test, err = sample.KruskalWallis(g.values)
		r.About = "Kruskal–Wallis test of " + g.subject()
	}
	if err != nil {
		return nil, args.Wrap("value", err)
	}
	effect := "rank_biserial"
	r.Add("statistic", result.Float(test.Statistic))
	if !two {
		effect = "epsilon2"
		r.Add("df", result.Count(len(g.values)-1))
	}
	r.Add("p", result.PValue(test.P)).Add("exact", result.Bool(test.Exact)).Add(effect, result.Float(test.Effect))
	r.Explain("all values are equal")
	if test.P.IsNaN() {
		r.Notef("There is no rank test, since all values are equal.")
	} else if !test.Exact && slices.ContainsFunc(g.values, func(values []float64) bool { return len(values) < fewRanks }) {
		r.Notef("The p-value is a large-sample approximation, and so is rough for a group of fewer than %d.", fewRanks)
	}
	g.addTables(args, r, result.Floats("mean_rank", test.MeanRanks).Labelled("Mean rank"))
	return r, nil
}
