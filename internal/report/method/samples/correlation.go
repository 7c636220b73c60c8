package samples

import (
	"math"

	"mkreport/figures"
	"mkreport/internal/report/method"
	"mkreport/stats/result"
	"mkreport/stats/sample"
	"mkreport/stats/wide"
)

// Correlation is the method correlation.
var Correlation = method.Method{
	Name:    "correlation",
	Title:   "Correlation",
	Doc:     "Pearson's or Spearman's correlation of two columns, with its interval and test.",
	Example: "{method: correlation, data: d, x: x, y: y}",
	Inputs: []method.Input{
		method.DataInput,
		{Name: "x", Kind: method.Column, Required: true, Doc: "one measurement"},
		{Name: "y", Kind: method.Column, Unlike: "x", Required: true, Doc: "the other"},
		{Name: "kind", Kind: method.Choice, Choices: []string{"pearson", "spearman"}, Default: "pearson", Doc: "of the values, or of their ranks"},
		method.LevelInput,
	},
	Outputs: []method.Output{
		{Name: "n", Label: "Rows used"},
		method.DroppedOutput,
		{Name: "r", Label: "Correlation"},
		{Name: "low", Label: method.LowerLimit},
		{Name: "high", Label: method.UpperLimit},
		{Name: "t", Label: "*t*"},
		{Name: "df", Label: "Degrees of freedom"},
		{Name: "p", Label: "*p*"},
		{Name: "ranked", Label: "Of ranks (Spearman)", Doc: "true, for `kind: spearman`"},
		{Name: "exact", Label: "*p* is exact", Doc: "for `kind: spearman`: true for up to nine pairs with no ties"},
		{Name: "interval", Label: "The correlation and its interval", Doc: "pair, r, low, high", Table: true},
		{Name: "points", Label: "The pairs", Doc: "x, y; private", Table: true},
	},
	Inline: `{{if has . "ranked"}}*ρ*{{else}}*r*{{end}}({{.df}}) = {{fixed 2 .r}}, {{pvalue .p}}`,
	Tables: []string{"interval"},
	Figures: []method.Figure{{
		Caption: "The correlation with its {level} confidence interval.",
		X:       figures.Axis{Label: "Correlation", Min: new(wide.New(-1)), Max: &wide.One},
		Layers:  []method.Layer{{Kind: figures.Forest, Table: "interval", Columns: method.Roles{figures.X: "r", figures.Y: "pair", figures.Low: "low", figures.High: "high"}}},
		Adjust: func(figure *figures.Figure, r *result.Result) {
			figure.Layers = append(figure.Layers, method.RuleAt(figures.X, 0))
			if isUndefined(r, "low") {
				figure.Layers = nil
			}
		},
	}, {
		Name:    "scatter",
		Caption: "Each point is one record.",
		Private: true,
		Layers:  []method.Layer{{Kind: figures.Scatter, Table: "points", Columns: method.Roles{figures.X: "x", figures.Y: "y"}}},
	}},
	Run: runCorrelation,
}

func isUndefined(r *result.Result, output string) bool {
	value, _ := r.Get(output)
	return value.Kind() == result.KindUndefined
}

func runCorrelation(args *method.Args) (*result.Result, error) {
	r := new(result.Result)
	correlate, ranked := sample.Pearson, args.Choice("kind") == "spearman"
	if ranked {
		correlate, args = sample.Spearman, scoreOrdered(args, r, "x", "y")
	}
	values, err := method.CompleteFloats(args, r, "x", "y")
	if err != nil {
		return nil, err
	}
	c, err := correlate(values[0], values[1], args.Float("level"))
	if err != nil {
		return nil, args.Wrap("x", err)
	}
	r.Add("r", result.Float(c.R)).Add("low", result.Float(c.Low)).Add("high", result.Float(c.High))
	r.Add("t", result.Float(c.T)).Add("df", result.Count(int(c.DF))).Add("p", result.PValue(c.P))
	x, y := args.Column("x"), args.Column("y")
	r.About = map[bool]string{false: "Pearson’s", true: "Spearman’s"}[ranked] + " correlation of " + x.Heading() + " and " + y.Heading()
	switch {
	case math.IsNaN(c.R):
		constant := y
		if sample.MomentsOf(values[0]).IsConstant() {
			constant = x
		}
		r.Explain("the column " + constant.Name + " is constant")
		r.Notef("There is no correlation, since the column %q is constant.", constant.Name)
	case math.Abs(c.R) == 1 && c.Exact:
		r.Notef("One column determines the order of the other in these rows, so the interval understates the uncertainty.")
	case math.Abs(c.R) == 1:
		r.Notef("One column determines the other in these rows, so the interval and the p-value understate the uncertainty.")
	}
	r.Explain("an interval needs at least 4 pairs")
	if ranked {
		r.Add("ranked", result.Bool(true)).Add("exact", result.Bool(c.Exact))
	}
	row := r.Scalars()
	r.Add("interval", result.NewTable(result.Texts("pair", []string{x.Heading() + " and " + y.Heading()}).Labelled("Columns"),
		row.Get("r").Labelled("Correlation").As(result.Estimate), row.Get("low").As(result.LowerLimit), row.Get("high").As(result.UpperLimit)).Value())
	points := result.NewTable(result.Floats("x", values[0]).Labelled(x.Heading()), result.Floats("y", values[1]).Labelled(y.Heading()))
	points.Private = true
	return r.Add("points", points.Value()), nil
}
