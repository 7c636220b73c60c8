package grouped

import (
	"maps"
	"slices"

	"mkreport/figures"
	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/internal/report/method/fitted"
	"mkreport/stats/anova"
	"mkreport/stats/model"
	"mkreport/stats/result"
)

const termInline = `{{if has . "epsilon"}}*F*({{if eq .epsilon 1}}{{.df1}}, {{.df2}}{{else}}{{fixed 2 .df_corrected1}}, {{fixed 2 .df_corrected2}}{{end}})` +
	` = {{fixed 2 .f}}, {{pvalue .p_corrected}}, generalised η² = {{fixed 3 .generalized_eta2}}` +
	`{{else}}*F*({{.df1}}, {{.df2}}) = {{fixed 2 .f}}, {{pvalue .p}}, partial η² = {{fixed 3 .partial_eta2}}{{end}}`

// ANOVA is the method anova.
var ANOVA = method.Method{
	Name:    "anova",
	Title:   "Analysis of variance",
	Doc:     "Factorial and repeated-measures analysis of variance, of type III.",
	Example: "{method: anova, data: d, value: y, between: [arm, site]}",
	Inputs: []method.Input{
		method.DataInput,
		{Name: "value", Kind: method.Column, Required: true, Doc: "the measurement"},
		{Name: "between", Kind: method.Columns, Unlike: "value", Doc: "the factors that vary between subjects"},
		{Name: "within", Kind: method.Columns, Doc: "those that vary within them"},
		{Name: "subject", Kind: method.Column, Doc: "whose each row is"},
		method.LevelInput,
	},
	Outputs: []method.Output{
		{Name: "n", Label: "Rows used"},
		method.DroppedOutput,
		{Name: "subjects", Label: "Subjects"},
		{
			Name: "terms", Label: "Analysis of variance (type III)", Table: true, Inline: termInline,
			Doc: "term, df1, df2, sum_squares, mse, f, p, partial_eta2, generalized_eta2; with `within`, epsilon, df_corrected1, df_corrected2, p_corrected",
		},
		{Name: "cells", Label: "Cell means", Doc: "each factor, n, mean, se, low, high", Table: true},
	},
	Inline: `{{$several := gt (len .terms) 1}}{{range $i, $_ := .terms}}{{if $i}}; {{end}}{{if $several}}{{.term}}: {{end}}` + termInline + `{{end}}`,
	Tables: []string{"terms", "cells"},
	Figures: []method.Figure{{
		Caption: "Cell means with their {level} confidence intervals.",
		Layers:  []method.Layer{{Kind: figures.Interval, Table: "cells", Columns: method.Roles{figures.Y: "mean", figures.Low: "low", figures.High: "high"}}},
		Adjust:  arrangeCells,
	}},
	Run: runANOVA,
}

func runANOVA(args *method.Args) (*result.Result, error) {
	r, between := new(result.Result), len(args.Columns("between"))
	kept, err := method.Complete(r, slices.Concat([]*result.Column{args.Column("value"), args.Column("subject")}, args.Columns("between"), args.Columns("within"))...)
	if err != nil {
		return nil, err
	}
	e := anova.Experiment{Value: kept[0], Subject: kept[1], Between: kept[2 : 2+between], Within: kept[2+between:]}
	analysis, err := e.Analyse(args.Context)
	if err != nil {
		return nil, err
	}
	method.CountRows(r, len(analysis.Rows))
	if e.Subject != nil {
		r.Add("subjects", result.Count(analysis.Subjects()))
	}
	r.About, r.Notes = describeANOVA(e), append(r.Notes, analysis.Notes...)
	r.Add("terms", termTable(analysis.Terms, len(e.Within) > 0))
	fit, err := analysis.Fit(args.Context, args.Float("level"))
	if err != nil || fit == nil {
		return r, err
	}
	fitted.Attach(args, r, fit)
	completeRows := fit.Rows
	fit.Rows = func() []int { return lists.Pick(completeRows(), analysis.Rows) } // without the subjects who lack a cell
	fit.Response = e.Value.Heading()
	return r.Add("cells", cellTable(analysis, fit, e.Value.Heading())), nil
}

func describeANOVA(e anova.Experiment) string {
	list := func(factors []*result.Column) string {
		return english.List(lists.Map(factors, (*result.Column).Heading), len(factors))
	}
	about := "Analysis of variance of " + e.Value.Heading() + " by "
	if len(e.Within) == 0 {
		return about + list(e.Between)
	}
	if len(e.Between) > 0 {
		about += list(e.Between) + " between subjects and "
	}
	return about + list(e.Within) + " within subjects, with Greenhouse and Geisser's correction"
}

func termTable(terms []anova.Term, corrected bool) result.Value {
	type term = anova.Term
	table := result.NewTable(method.TermColumn(terms, func(t term) (string, string) { return t.Name, t.Label }))
	add := func(name, heading string, shown bool, cell func(term) result.Value) *result.Column {
		column := result.Collect(name, terms, func(t term) result.Value { return method.DefinedUnless(t.Problem, cell(t)) })
		column.Label, column.Secondary = heading, !shown
		table.Columns = append(table.Columns, column)
		return column
	}
	uncorrected := map[bool]string{true: "Uncorrected "}[corrected]
	add("df1", uncorrected+"df₁", !corrected, func(t term) result.Value { return result.Count(t.DF1) })
	add("df2", uncorrected+"df₂", !corrected, func(t term) result.Value { return result.Count(t.DF2) })
	if corrected { // the table has the same numbers as a sentence
		add("df_corrected1", "df₁", true, func(t term) result.Value { return result.Float(t.Epsilon * float64(t.DF1)) }).As(result.Degrees)
		add("df_corrected2", "df₂", true, func(t term) result.Value { return result.Float(t.Epsilon * float64(t.DF2)) }).As(result.Degrees)
		table.Notes = []result.Note{result.Notef("Degrees of freedom and p-values are corrected by Greenhouse and Geisser’s ε.")}
	}
	add("sum_squares", "Sum of squares", false, func(t term) result.Value { return result.Float(t.Squares) })
	add("mse", "MSE", !corrected, func(t term) result.Value { return result.Float(t.Error / float64(t.DF2)) })
	add("f", "F", true, func(t term) result.Value { return result.Float(t.F) }).As(result.Statistic)
	add("p", map[bool]string{true: "Uncorrected p"}[corrected], !corrected, func(t term) result.Value { return result.PValue(t.P) })
	if corrected {
		add("p_corrected", "", true, func(t term) result.Value { return result.PValue(t.PCorrected) }).As(result.MainP)
		add("epsilon", "ε", true, func(t term) result.Value { return result.Float(t.Epsilon) })
	}
	add("partial_eta2", "Partial η²", true, func(t term) result.Value { return result.Float(t.PartialEta2) }).As(result.Share)
	add("generalized_eta2", "Generalised η²", corrected, func(t term) result.Value { return result.Float(t.GeneralizedEta2) }).As(result.Share)
	return table.Value()
}

// cellTable lists the coefficients of a model that has one for each cell, with the last factor varying fastest.
func cellTable(analysis *anova.Analysis, fit *model.Fit, measure string) result.Value {
	type cell = model.Coefficient
	levelOf := func(c cell, factor int) int { return fit.Design.Columns[c.Column].Pieces[factor].Level }
	cells, factors := slices.Clone(fit.Coefficients), fit.Design.Terms[0]
	for i := range slices.Backward(factors) {
		slices.SortStableFunc(cells, func(a, b cell) int { return levelOf(a, i) - levelOf(b, i) })
	}
	summaries := []*result.Column{
		method.CountColumn("n", "n", cells, func(c cell) int { return analysis.Size(c.Column) }),
		method.FloatColumn("mean", measure, cells, func(c cell) float64 { return c.Estimate }).As(result.Estimate),
		numberColumn("se", "", fit.Problem, cells, func(c cell) float64 { return c.SE }).As(result.StandardError),
		numberColumn("low", "", fit.Problem, cells, func(c cell) float64 { return c.Low }).As(result.LowerLimit),
		numberColumn("high", "", fit.Problem, cells, func(c cell) float64 { return c.High }).As(result.UpperLimit),
	}
	summaries[1].Symbol = "*M*"
	table := &result.Table{Keys: len(factors)}
	for i, factor := range factors {
		codes := make([]int32, len(cells))
		for row, c := range cells {
			codes[row] = int32(levelOf(c, i))
		}
		column := method.GroupColumn(factor.Column, factor.Levels, codes)
		column.Name = factor.Column.Name
		if result.NewTable(summaries...).Has(column.Name) {
			column.Name += "_level"
		}
		table.Columns = append(table.Columns, column)
	}
	table.Columns = append(table.Columns, summaries...)
	return table.Value()
}

// arrangeCells puts the last factor along x, colours by the one before, and gives a third its panels.
func arrangeCells(figure *figures.Figure, _ *result.Result) {
	const mostCells, mostColours = 200, 8
	layer, roles := &figure.Layers[0], []figures.Role{figures.X, figures.By, figures.Facet}
	factors := layer.Table.KeyColumns()
	if len(factors) > len(roles) || layer.Table.Len() > mostCells || len(factors) > 1 && len(factors[len(factors)-2].Levels) > mostColours {
		figure.Layers = nil
		return
	}
	layer.Columns = maps.Clone(layer.Columns)
	for i, factor := range factors {
		layer.Columns[roles[len(factors)-1-i]] = factor.Name
	}
	if len(factors) > 1 { // lines that are not parallel show an interaction
		line := figures.Layer{Kind: figures.Line, Table: layer.Table, Columns: maps.Clone(layer.Columns)}
		delete(line.Columns, figures.Low)
		delete(line.Columns, figures.High)
		figure.Layers = append(figure.Layers, line)
	}
}
