package formulas

import (
	"slices"

	"mkreport/internal/base/limits"
	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/stats/montecarlo"
	"mkreport/stats/result"
	"mkreport/stats/sample"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// Simulate is the method simulate.
var Simulate = method.Method{
	Name:    "simulate",
	Title:   "Simulation",
	Doc:     "Evaluates formulas with random functions many times, and summarises each with its Monte Carlo error.",
	Example: `{method: simulate, draws: 1000, define: {x: "normal_random(0, 1)", large: abs(x) > 1.96}}`,
	Inputs: []method.Input{
		{Name: "draws", Domain: method.Natural, Default: "100000", Doc: "how many times"},
		{Name: "define", Kind: method.Definitions, Required: true, Doc: "the quantities; each may use the others, and functions such as normal_random"},
	},
	Outputs: []method.Output{
		{Name: "n", Label: "Draws"},
		{
			Name: "summary", Label: "Simulated quantities, with Monte Carlo errors", Table: true,
			Doc: "by name: mean, variance, sd, q025, q1, median, q3 and q975, and the Monte Carlo error of each as mean_se and so on",
		},
		{Name: "draws", Label: "The draws", Table: true, Doc: "a column for each name"},
	},
	Inline:  "{{.n}} draws",
	Tables:  []string{"summary"},
	Figures: method.QuantityFigures("The mean of each quantity, and the range that holds 95% of its draws.", "Value", "mean", "q025", "q975"),
	Run:     runSimulate,
}

// drawStatistics names and labels the entries of a sample.DrawStatistics.
var drawStatistics = [len(sample.DrawStatistics{})][2]string{
	{"mean", "Mean"}, {"variance", "Variance"}, {"sd", "SD"},
	{"q025", "2.5%"}, {"q1", "25%"}, {"median", "Median"}, {"q3", "75%"}, {"q975", "97.5%"},
}

func runSimulate(args *method.Args) (*result.Result, error) {
	if err := args.Limits.Check(limits.Draws, args.Float("draws")); err != nil {
		return nil, args.Wrap("draws", err)
	}
	draws, err := args.Definitions("define").Draw(args.Seed, args.Int("draws"))
	if err != nil {
		return nil, err
	}
	columns := lists.Filter(draws.Columns, func(c *result.Column) bool { return c.Kind() != result.KindText && args.Wants("summary") })
	names, summaries := result.NewTable(columns...).Names(), make([]sample.DrawSummary, len(columns))
	// Half the work on a column cannot be shared out, so the columns also run in parallel.
	err = work.Each(len(columns), func(i int) (err error) {
		summaries[i], err = summariseDraws(args, columns[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	r := simulated(draws, names, summaries, func(s sample.DrawSummary) sample.DrawStatistics { return s.All })
	r.Batch = func(index int) *result.Result {
		from, to := montecarlo.Bounds(draws.Len(), index)
		return simulated(draws.Slice(from, to), names, summaries, func(s sample.DrawSummary) sample.DrawStatistics { return s.Batches[index] })
	}
	return r, nil
}

func summariseDraws(args *method.Args, column *result.Column) (sample.DrawSummary, error) {
	values, err := column.Floats()
	if err == nil {
		return sample.SummariseDraws(args.Context, values, column.Kind() == result.KindBool)
	}
	draws := make([]wide.Number, column.Len())
	for row := range draws {
		if draws[row], err = column.Number(row); err != nil {
			return sample.DrawSummary{}, args.Wrap("define", err)
		}
	}
	return sample.SummariseWideDraws(args.Context, draws)
}

func simulated(draws *result.Table, names []string, summaries []sample.DrawSummary, pick func(sample.DrawSummary) sample.DrawStatistics) *result.Result {
	statistic := func(x wide.Number) result.Value {
		return method.DefinedUnless("there are too few draws, a few outweigh the rest, or some are infinite or undefined", result.Number(x))
	}
	table := result.NewTable(result.Texts("name", names).Labelled("Quantity"))
	for i, s := range drawStatistics {
		table.Columns = append(table.Columns,
			result.Collect(s[0], summaries, func(d sample.DrawSummary) result.Value { return statistic(pick(d)[i]) }).Labelled(s[1]),
			result.Collect(s[0]+"_se", summaries, func(d sample.DrawSummary) result.Value { return statistic(d.Errors[i]) }).Labelled("±"))
	}
	for _, column := range table.Columns {
		column.Secondary = !slices.Contains([]string{"name", "mean", "mean_se", "sd", "sd_se", "q025", "median", "q975"}, column.Name)
	}
	return new(result.Result).Add("n", result.Count(draws.Len())).Add("summary", table.Value()).Add("draws", draws.Value())
}
