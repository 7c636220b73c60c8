package grouped

import (
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"mkreport/figures"
	"mkreport/internal/report/method"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

var metaFigures = []method.Figure{{
	Caption: "Each study's estimate with its {level} confidence interval. The area of a square shows the study's weight.",
	Layers: []method.Layer{{Kind: figures.Forest, Table: "studies", Columns: method.Roles{
		figures.Y: "study", figures.X: "estimate", figures.Low: "low", figures.High: "high", figures.Weight: "weight",
	}}},
	Adjust: finishForest,
}, {
	Name:    "funnel",
	Caption: "Each study's estimate against its standard error. By chance alone, 95% would lie within the funnel.",
	Y:       figures.Axis{Label: "Standard error", Reversed: true},
	Layers:  []method.Layer{{Kind: figures.Scatter, Table: "studies", Columns: method.Roles{figures.X: "estimate", figures.Y: "se"}}},
	Adjust:  finishFunnel,
}}

// shownScalars returns some outputs as one row, as ratios if the measure is one. It is
// nil unless all of them are numbers.
func shownScalars(r *result.Result, isRatio bool, names ...string) *result.Table {
	row := result.NewTable()
	for _, name := range names {
		value, _ := r.Get(name)
		number, ok := value.Number()
		if !ok {
			return nil
		}
		x := number.Float()
		if isRatio {
			x = math.Exp(x)
		}
		row.Columns = append(row.Columns, result.Floats(name, []float64{x}))
	}
	return row
}

func finishForest(figure *figures.Figure, r *result.Result) {
	const mostStudies = 200
	forest, noEffect := &figure.Layers[0], 0.0
	if forest.Table.Len() > mostStudies {
		figure.Layers = nil
		return
	}
	if forest.Table.Has("ratio") {
		forest.Columns = method.Roles{figures.Y: "study", figures.X: "ratio", figures.Low: "ratio_low", figures.High: "ratio_high", figures.Weight: "weight"}
		figure.X.Log, noEffect = true, 1
	}
	if forest.Table.Has("treated") {
		forest.Left = []string{"treated", "control"}
	}
	shares, _ := forest.Table.Get("weight").Raw()
	percentages := result.Collect("percentage", shares, func(share float64) result.Value { return result.Text(printed.Percent(wide.New(share), 1).String()) })
	forest.Table, forest.Right = forest.Table.With(append(slices.Clip(forest.Table.Columns), percentages.Labelled("Weight"))), []string{"percentage"}
	figure.Footnote = heterogeneityLine(figure.Notation.Style, r)
	if groups, ok := r.Get("groups"); ok {
		groupForest(figure, groups.Table())
	}
	if p, _ := r.Get("groups_p"); p.Kind() == result.KindNumber {
		figure.Footnote += ". Between groups: " + method.StateP(figure.Notation.Style, p)
	}
	pooledName := "Common effect"
	if r.Has("prediction_low") {
		pooledName = "Random effects"
	}
	if row := shownScalars(r, figure.X.Log, "estimate", "low", "high"); row != nil {
		figure.Layers = append(figure.Layers, figures.Layer{
			Kind: figures.Diamond, Table: row, Label: pooledName, Columns: method.Roles{figures.X: "estimate", figures.Low: "low", figures.High: "high"},
		})
	}
	if row := shownScalars(r, figure.X.Log, "prediction_low", "prediction_high"); row != nil {
		figure.Layers = append(figure.Layers, figures.Layer{
			Kind: figures.Diamond, Table: row, Label: "Prediction interval", Columns: method.Roles{figures.Low: "prediction_low", figures.High: "prediction_high"},
		})
	}
	figure.Layers = append(figure.Layers, method.RuleAt(figures.X, noEffect))
}

// groupForest lists the studies under their groups, and ends each group with its own diamond.
func groupForest(figure *figures.Figure, groups *result.Table) {
	forest := &figure.Layers[0]
	forest.Table, groups = withFullHeadings(forest.Table), withFullHeadings(groups)
	forest.Columns = maps.Clone(forest.Columns)
	forest.Columns[figures.Group] = "group"
	diamonds := figures.Layer{Kind: figures.Diamond, Table: groups, Label: "Subtotal", Columns: maps.Clone(forest.Columns)}
	delete(diamonds.Columns, figures.Y)
	delete(diamonds.Columns, figures.Weight)
	figure.Layers = append(figure.Layers, diamonds)
}

// withFullHeadings names each group with its column, since a level such as "Yes" says nothing alone.
func withFullHeadings(table *result.Table) *result.Table {
	group := table.Get("group")
	headed, columns := group.Named(group.Name), slices.Clone(table.Columns)
	headed.LevelLabels = map[string]string{}
	for _, level := range group.Levels {
		headed.LevelLabels[level] = group.Heading() + ": " + group.LevelLabel(level)
	}
	columns[slices.Index(columns, group)] = headed
	return table.With(columns)
}

// heterogeneityLine states how much the studies differ, as a forest plot does by custom.
func heterogeneityLine(style printed.Style, r *result.Result) string {
	var parts []string
	if tau2, _ := r.Get("tau2"); tau2.Kind() == result.KindNumber && r.Has("prediction_low") {
		x, _ := tau2.Number()
		parts = append(parts, "τ² = "+printed.Significant(x, 2).String())
	}
	if i2, _ := r.Get("i2"); i2.Kind() == result.KindNumber && r.Has("estimate") {
		x, _ := i2.Number()
		p, _ := r.Get("q_p")
		parts = append(parts, "I² = "+printed.Percent(x, 0).String(), method.StateP(style, p))
	}
	if parts == nil {
		return ""
	}
	return "Heterogeneity: " + strings.Join(parts, "; ")
}

// finishFunnel leaves the figure out if there is no one pooled estimate to centre it on.
func finishFunnel(figure *figures.Figure, r *result.Result) {
	points := figure.Layers[0]
	if points.Table.Has("ratio") {
		figure.X.Log, points.Columns = true, method.Roles{figures.X: "ratio", figures.Y: "se"}
	}
	figure.X.Label, figure.Layers = points.Table.Get(points.Columns[figures.X]).Heading(), nil
	if centre := shownScalars(r, figure.X.Log, "estimate"); centre != nil {
		standardErrors, _ := points.Table.Get("se").Raw()
		centre.Columns = append(centre.Columns, result.Floats("se", []float64{floats.Max(standardErrors)}))
		figure.Layers = []figures.Layer{{Kind: figures.Funnel, Table: centre, Columns: method.Roles{figures.X: "estimate", figures.Y: "se"}}, points}
	}
}
