package resampling

import (
	"math"
	"math/rand/v2"
	"slices"

	"mkreport/figures"
	"mkreport/internal/report/method"
	"mkreport/stats/resample"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// Permutation is the method permutation.
var Permutation = method.Method{
	Name:    "permutation",
	Title:   "Permutation test",
	Doc:     "Shuffles one column of a dataset, recomputes any statistic through all that lies between, and gives twice the smaller tail.",
	Example: `{method: permutation, data: d, shuffle: y, draws: 200, statistic: sum(d.x * d.y)}`,
	Inputs: []method.Input{
		dataInput,
		{Name: "shuffle", Kind: method.Column, Required: true, Doc: "the column whose cells change rows"},
		{Name: "statistic", Kind: method.Recomputed, Required: true, Doc: "a formula; it may name any value or analysis"},
		{Name: "draws", Domain: method.Natural, Default: "10000", Doc: "how many times"},
		strataInput,
	},
	Outputs: append(slices.Clip(countOutputs),
		method.Output{Name: "statistic", Label: "Observed statistic"},
		method.Output{Name: "p", Label: "*p*, two-sided"},
		method.Output{Name: "p_less", Label: "*p*, lower tail"},
		method.Output{Name: "p_greater", Label: "*p*, upper tail", Doc: "the one to use for F, χ² or another statistic that only grows with an effect"},
		drawsOutput),
	Inline: "permutation test, {{pvalue .p}}",
	Figures: []method.Figure{{
		Caption: "The statistic in each permutation. The line marks its observed value.",
		X:       figures.Axis{Label: "Statistic"},
		Layers: []method.Layer{
			{Kind: figures.Histogram, Table: "draws", Columns: method.Roles{figures.X: "statistic"}},
			{Kind: figures.Rule, Columns: method.Roles{figures.X: "statistic"}},
		},
	}},
	Run: runPermutation,
}

func runPermutation(args *method.Args) (*result.Result, error) {
	plan, err := design(args, "")
	if err != nil {
		return nil, err
	}
	data, name := args.Table(method.DataName), args.Column("shuffle").Name
	at := slices.Index(data.Names(), name)
	if at < 0 {
		return nil, args.Errorf("shuffle", "this must be a column of the dataset; `derive` it there")
	}
	columns := slices.Clone(data.Columns)
	for i, column := range columns {
		if i != at && slices.Contains(column.Reads, name) {
			columns[i] = column.Named(column.Name)
			columns[i].Doubt = args.Errorf("shuffle", "%q was derived from %q before it is shuffled; derive it in a later dataset, or shuffle it instead", column.Name, name)
		}
	}
	shuffled := func(r *rand.Rand) *result.Table {
		table := data.With(slices.Clone(columns))
		table.Columns[at] = columns[at].Select(plan.Permute(r))
		return table
	}
	d, err := run(args, "statistic", func() drawer { return shuffled })
	if err != nil {
		return nil, err
	}
	x, _ := d.observed[0].Value.Number()
	values := slices.DeleteFunc(slices.Clone(d.values[0]), math.IsNaN)
	switch below, above := resample.Tails(x.Float(), values); {
	case len(d.observed) > 1:
		return nil, args.Errorf("statistic", "a test has one statistic; write its formula alone")
	case len(values) > 1 && below == 1 && above == 1:
		return nil, args.Errorf("shuffle", "shuffling %q never changes the statistic; check that it is computed from that column", name)
	}
	r := d.results(func(r *result.Result, values [][]float64, isFirst bool) {
		r.Add("statistic", result.Number(x))
		below, above := resample.Tails(x.Float(), values[0])
		// The observed value counts once, and not in every batch, which would inflate the error of a small p.
		if n := float64(len(values[0])); !isFirst && n > 0 {
			below, above = math.Round(below*(n+1)-1)/n, math.Round(above*(n+1)-1)/n
		}
		for i, p := range [...]float64{min(1, 2*min(below, above)), below, above} {
			value := result.PValue(wide.New(p))
			if values[0] == nil {
				value = tooManyFailed
			}
			r.Add([...]string{"p", "p_less", "p_greater"}[i], value)
		}
	})
	r.About = "Permutation test, with " + data.Columns[at].Heading() + " shuffled"
	return r, nil
}
