package samples

import (
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"mkreport/figures"
	"mkreport/internal/base/english"
	"mkreport/internal/report/method"
	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
	"mkreport/stats/sample"
)

// Reliability is the method reliability.
var Reliability = method.Method{
	Name:    "reliability",
	Title:   "Reliability",
	Doc:     "Cronbach's α of a scale, from its complete rows.",
	Example: "{method: reliability, data: d, items: [y, x, dose]}",
	Inputs: []method.Input{
		method.DataInput,
		{Name: "items", Kind: method.Columns, Required: true, Doc: "the scale's items"},
		{Name: "reverse", Kind: method.Columns, Doc: "those of them that are scored the other way"},
		method.LevelInput,
	},
	Outputs: []method.Output{
		{Name: "n", Label: "Rows used"},
		method.DroppedOutput,
		{Name: "alpha", Label: `Cronbach's $\alpha$`},
		{Name: "low", Label: method.LowerLimit},
		{Name: "high", Label: method.UpperLimit},
		{Name: "items", Label: "The items", Doc: "item, mean, sd, rest_correlation, alpha_without", Table: true},
	},
	Inline: `{{estimate "α" (fixed 2 .alpha) (fixed 2 .low) (fixed 2 .high)}}`,
	Tables: []string{"items"},
	Figures: []method.Figure{{
		Caption: "Each item's correlation with the sum of the others.",
		Layers:  []method.Layer{{Kind: figures.Bar, Table: "items", Columns: method.Roles{figures.X: "rest_correlation", figures.Y: "item"}}},
	}},
	Run: runReliability,
}

func runReliability(args *method.Args) (*result.Result, error) {
	r := new(result.Result)
	columns, err := method.Complete(r, args.Columns("items")...)
	if err != nil {
		return nil, args.Wrap("items", err)
	}
	names, reversed := result.NewTable(columns...).Names(), result.NewTable(args.Columns("reverse")...).Names()
	for _, name := range reversed {
		if !slices.Contains(names, name) {
			return nil, args.Errorf("reverse", "%s is not among the items; list it there too", name)
		}
	}
	var reader linear.Reader
	items, labels := make([][]float64, len(columns)), map[string]string{}
	for i, column := range columns {
		items[i] = reader.Numbers(column)
		if _, repeated := labels[column.Name]; repeated {
			return nil, args.Errorf("items", "%s is listed twice", column.Name)
		}
		labels[column.Name] = column.Heading()
		if slices.Contains(reversed, column.Name) {
			items[i], labels[column.Name] = floats.ScaleTo(make([]float64, len(items[i])), -1, items[i]), column.Heading()+" (reversed)"
		}
	}
	if reader.Err != nil {
		return nil, reader.Err
	}
	scale, err := sample.CronbachAlpha(items, args.Float("level"))
	if err != nil {
		return nil, args.Wrap("items", err)
	}
	method.CountRows(r, reader.Rows)
	r.About = "Reliability of a scale of " + english.Count(len(items), "item")
	r.Add("alpha", result.Float(scale.Alpha)).Add("low", result.Float(scale.Low)).Add("high", result.Float(scale.High)).Explain("the sum of the items does not vary")
	var opposed, constant []string
	for i, item := range scale.Items {
		if slices.Contains(reversed, names[i]) {
			scale.Items[i].Mean = -item.Mean // as it was answered, since the ends of the scale are not known
		}
		if item.RestCorrelation < 0 {
			opposed = append(opposed, strconv.Quote(names[i]))
		} else if item.SD == 0 {
			constant = append(constant, strconv.Quote(names[i]))
		}
	}
	if opposed != nil {
		r.Notes = append(r.Notes, result.Notef("Some items fall as the sum of the others rises: %s.", english.List(opposed, 6)).Advise("List any that is worded the other way under `reverse`."))
	}
	if constant != nil {
		r.Notef("The same in every row, but counted as items: %s.", english.List(constant, 6))
	}
	key := result.Texts("item", names).Labelled("Item")
	key.Levels, key.LevelLabels = names, labels
	return r.Add("items", itemTable(key, scale.Items)), nil
}

func itemTable(key *result.Column, items []sample.Item) result.Value {
	type item = sample.Item
	return result.NewTable(key,
		method.FloatColumn("mean", "Mean as answered", items, func(i item) float64 { return i.Mean }),
		method.FloatColumn("sd", "SD", items, func(i item) float64 { return i.SD }),
		result.Collect("rest_correlation", items, func(i item) result.Value {
			return method.DefinedUnless("the item, or the sum of the others, does not vary", result.Float(i.RestCorrelation))
		}).Labelled("Correlation with the rest"),
		result.Collect("alpha_without", items, func(i item) result.Value {
			return method.DefinedUnless("it needs two other items whose sum varies", result.Float(i.AlphaWithout))
		}).Labelled("α without it"),
	).Value()
}
