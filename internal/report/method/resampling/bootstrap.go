package resampling

import (
	"math/rand/v2"
	"slices"

	"mkreport/internal/report/method"
	"mkreport/stats/resample"
	"mkreport/stats/result"
)

// Bootstrap is the method bootstrap.
var Bootstrap = method.Method{
	Name:    "bootstrap",
	Title:   "Bootstrap",
	Doc:     "Resamples a dataset, recomputes any formulas through all that lies between, and gives their standard errors and percentile intervals.",
	Example: `{method: bootstrap, data: d, draws: 200, define: {middle: median(d.y)}}`,
	Inputs: []method.Input{
		dataInput,
		{Name: "define", Kind: method.Recomputed, Required: true, Doc: "the quantities; they may name any value or analysis"},
		{Name: "draws", Domain: method.Natural, Default: "2000", Doc: "how many times"},
		strataInput,
		{Name: "cluster", Kind: method.Column, Doc: "draws whole clusters, such as subjects, and not rows"},
		method.LevelInput,
	},
	Outputs: append(slices.Clip(countOutputs),
		method.Output{Name: "summary", Label: "Estimates, with bootstrap standard errors and {level} percentile intervals", Table: true, Doc: "by name: estimate, se, low, high"},
		drawsOutput),
	Inline:  "{{.n}} bootstrap draws",
	Tables:  []string{"summary"},
	Figures: method.QuantityFigures("The estimates, with {level} percentile intervals from the bootstrap.", "Estimate", "estimate", "low", "high"),
	Run:     runBootstrap,
}

func runBootstrap(args *method.Args) (*result.Result, error) {
	plan, err := design(args, "cluster")
	if err != nil {
		return nil, err
	}
	data, level := args.Table(method.DataName), args.Float(method.LevelName)
	identifiers, err := identifyingColumns(args, data)
	if err != nil {
		return nil, err
	}
	d, err := run(args, "define", func() drawer {
		draw, selection := plan.Bootstrapper(), data.Selector()
		return func(r *rand.Rand) *result.Table {
			rows, copies := draw(r)
			table := selection(rows)
			for _, j := range identifiers {
				table.Columns[j] = table.Columns[j].WithCopies(copies)
			}
			return table
		}
	})
	if err != nil {
		return nil, err
	}
	r := d.results(func(r *result.Result, values [][]float64, _ bool) {
		r.Add("summary", summary(d.observed, values, level).Value())
	})
	r.About = "Bootstrap of rows"
	if cluster := args.Column("cluster"); cluster != nil {
		r.About = "Bootstrap of clusters by " + cluster.Heading()
	}
	const fewUnits, fewInTail = 20, 10
	if units, _ := plan.Units(); units < fewUnits {
		r.Notef("With only %d rows or clusters to draw from, percentile intervals are too narrow.", units)
	}
	if args.Float("draws")*(1-level)/2 < fewInTail {
		r.Notes = append(r.Notes, result.Notef("The limits rest on few draws.").Advise("Raise `draws`."))
	}
	return r, nil
}

// identifyingColumns returns the positions of the columns that name what is drawn, or
// parts of it. A subject who is drawn twice must count as two in a model or a group.
func identifyingColumns(args *method.Args, data *result.Table) (positions []int, err error) {
	cluster := args.Column("cluster")
	if cluster != nil && !data.Has(cluster.Name) {
		return nil, args.Errorf("cluster", "the clusters must be a column of the dataset; `derive` it there")
	}
	for j, column := range data.Columns {
		// The formulas have been computed once, so a column that is still unread is of no use to them.
		if cluster != nil && column.Name == cluster.Name || (j == 0 || !column.Unread()) && column.Identifies(cluster) {
			positions = append(positions, j)
		}
	}
	return positions, nil
}

func summary(observed []result.Field, values [][]float64, level float64) *result.Table {
	var estimates, errors, lows, highs []result.Value
	for j, field := range observed {
		x, _ := field.Value.Number()
		cells := [3]result.Value{tooManyFailed, tooManyFailed, tooManyFailed}
		if len(values[j]) > 1 {
			se, low, high := resample.Percentiles(values[j], level)
			cells = [3]result.Value{result.Float(se), result.Float(low), result.Float(high)}
		}
		cells[0] = method.DefinedUnless("some draws are infinite", cells[0])
		estimates, errors, lows, highs = append(estimates, result.Number(x)), append(errors, cells[0]), append(lows, cells[1]), append(highs, cells[2])
	}
	return result.NewTable(
		result.Texts("name", (&result.Result{Fields: observed}).Names()).Labelled("Quantity"),
		result.Values("estimate", estimates).As(result.Estimate), result.Values("se", errors).As(result.StandardError),
		result.Values("low", lows).As(result.LowerLimit), result.Values("high", highs).As(result.UpperLimit))
}
