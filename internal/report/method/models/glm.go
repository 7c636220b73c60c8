// Package models holds the methods that fit a model, or use a fitted one.
package models

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mkreport/figures"
	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/internal/report/method/fitted"
	"mkreport/stats/model"
	"mkreport/stats/regression"
	"mkreport/stats/result"
)

var curveLayers = []method.Layer{
	{Kind: figures.Line, Table: "curve", Columns: method.Roles{figures.X: "x", figures.Y: "fit"}},
	{Kind: figures.Band, Table: "curve", Columns: method.Roles{figures.X: "x", figures.Low: "low", figures.High: "high"}},
}

// The inputs and output of the models that take clusters and sampling weights.
var (
	clusterInput   = method.Input{Name: "cluster", Kind: method.Column, Doc: "groups within which rows may be correlated, for clustered errors"}
	samplingInput  = method.Input{Name: "sampling_weights", Kind: method.Column, Doc: "weights of a survey or of propensity scores, with robust errors"}
	clustersOutput = method.Output{Name: "clusters", Label: "Clusters", Doc: "with `cluster`"}
)

// GLM is the method glm.
var GLM = fitted.WithOneAtATime(method.Method{
	Name:    "glm",
	Title:   "Regression",
	Doc:     "Linear, logistic, Poisson, gamma, negative binomial and ordinal regression, with usual, robust or clustered errors.",
	Example: "{method: glm, data: d, model: y ~ arm * dose}",
	Inputs: []method.Input{
		method.DataInput,
		{Name: "model", Kind: method.Model, Required: true, Doc: "the response and its terms, as in y ~ a * b + c"},
		{Name: "family", Kind: method.Choice, Choices: method.ChoicesOf(regression.Families...), Default: "gaussian", Doc: "the distribution of the response"},
		{Name: "link", Kind: method.Choice, Choices: method.ChoicesOf(regression.Binomial.Links()...), Doc: "by default the family's usual one"},
		{Name: "trials", Kind: method.Column, Doc: "the numbers of trials, if a binomial response counts events"},
		{Name: "weights", Kind: method.Column, Doc: "weights, which divide each row's variance"},
		{Name: "offset", Kind: method.Column, Doc: "a term whose coefficient is 1, such as log(exposure)"},
		{Name: "errors", Kind: method.Choice, Choices: append(method.ChoicesOf(regression.HC0, regression.HC1, regression.HC2, regression.HC3), "robust"), Doc: "standard errors that allow any variance in each row; robust is hc3"},
		clusterInput, samplingInput,
		method.LevelInput,
	},
	Outputs: []method.Output{
		{Name: "n", Label: "Rows used"},
		method.DroppedOutput, clustersOutput,
		{Name: "event", Label: "Event", Doc: "the category that counts as 1, if a binomial response has categories"},
		{Name: "deviance", Label: "Residual deviance", Doc: "for the Gaussian family, the residual sum of squares"},
		{Name: "df_residual", Label: "Residual degrees of freedom", Doc: "for a clustered linear model, the clusters less 1"},
		{Name: "dispersion", Label: "Dispersion", Doc: "1, or Pearson's χ² over its degrees of freedom"},
		{Name: "theta", Label: `$\theta$`, Doc: "for the negative binomial family, whose variance is μ + μ²/θ"},
		{Name: "theta_se", Label: `Standard error of $\theta$`},
		{Name: "null_deviance", Label: "Null deviance"},
		{Name: "r2", Label: "$R^2$", Doc: "for the Gaussian family"},
		{Name: "adjusted_r2", Label: "Adjusted $R^2$"},
		{Name: "explained", Label: "Share of deviance explained", Doc: "for the other families"},
		{Name: "df", Label: "Model degrees of freedom"},
		{Name: "f", Label: "$F$ for all terms", Doc: "if the dispersion is estimated"},
		{Name: "chi2", Label: `Likelihood-ratio $\chi^2$ for all terms`, Doc: "if the dispersion is 1"},
		{Name: "wald_chi2", Label: `Wald $\chi^2$ for all terms`, Doc: "in its place, with robust errors"},
		{Name: "p", Label: "*p*"},
		{Name: "log_likelihood", Label: "Log likelihood", Doc: "except for a quasi family or sampling weights"},
		{Name: "aic", Label: "AIC"},
		fitted.CoefficientsOutput, fitted.TermsOutput, fitted.CovarianceOutput,
		{Name: "thresholds", Label: "Thresholds between the categories", Doc: "term, estimate, se, statistic, p, low, high; for the ordinal family", Table: true},
		{Name: "anova", Label: "Each term, added to those before it", Doc: "term, df, deviance, df_residual, residual, statistic, p; not with robust errors, nor for over 30 terms that each need a refit unless it is named", Table: true},
		{Name: "curve", Label: "Fitted means", Doc: "group, x, fit, low, high; for one numeric variable and at most one factor", Table: true},
		{Name: "residuals", Label: "Fitted values and residuals", Doc: "row, observed, fitted, residual, pearson, deviance; private", Table: true, OnDemand: true},
		{Name: "points", Label: "The records behind the fitted means", Doc: "x, observed, group; private", Table: true},
	},
	Inline: `{{if has . "f"}}*F*({{.df}}, {{.df_residual}}) = {{fixed 2 .f}}{{else}}` + chi2Inline + `{{end}}, {{pvalue .p}}`,
	Tables: []string{"coefficients", "terms", "thresholds"},
	Figures: []method.Figure{
		fitted.ForestFigure(),
		{Name: "fit", Caption: "The fitted mean with its {level} confidence band.", Layers: curveLayers, Adjust: splitBy("group")},
		{
			Name: "scatter", Caption: "The records, and the fitted mean with its {level} confidence band.", Private: true, Adjust: splitBy("group"),
			Layers: append([]method.Layer{{Kind: figures.Scatter, Table: "points", Columns: method.Roles{figures.X: "x", figures.Y: "observed"}}}, curveLayers...),
		},
		fitted.ResidualFigure("Deviance residuals", "deviance"),
	},
	Run: runGLM,
})

// chi2Inline states the test of a whole model, which with robust errors is Wald's.
const chi2Inline = `{{if has . "chi2"}}χ²({{.df}}, *N* = {{.n}}) = {{fixed 2 .chi2}}{{else}}Wald χ²({{.df}}, *N* = {{.n}}) = {{fixed 2 .wald_chi2}}{{end}}`

func runGLM(args *method.Args) (*result.Result, error) {
	formula, variables := args.Model("model")
	if formula.Response == "" {
		return nil, args.Errorf("model", "the model has no response; write it as y ~ a + b")
	}
	r := new(result.Result)
	variables, others, err := fitted.ModelColumns(r, variables,
		args.Column("trials"), args.Column("weights"), args.Column("offset"), args.Column("cluster"), args.Column("sampling_weights"))
	if err != nil {
		return nil, err
	}
	glm := regression.GLM{
		Model: formula, Columns: variables, Family: regression.Family(args.Choice("family")), Link: model.Link(args.Choice("link")),
		Trials: others[0], Weights: others[1], Offset: others[2], Cluster: others[3], SamplingWeights: others[4],
		Errors: regression.Errors(args.Choice("errors")), Level: args.Float("level"),
	}
	if glm.Errors == "robust" {
		glm.Errors = regression.HC3
	}
	if err := cmp.Or(args.Wrap("link", glm.Family.CheckLink(glm.Link)), args.Wrap("errors", glm.CheckErrors()), fitted.CheckOffset(args, cmp.Or(glm.Link, glm.Family.Links()[0]))); err != nil {
		return nil, err
	}
	fit, err := glm.Fit(args.Context)
	if err != nil {
		return nil, args.Wrap("model", err)
	}
	method.CountRows(r, fit.N)
	r.Model = result.Model{Name: shortName(fit), Outcome: result.NewTable(variables...).Get(formula.Response).Heading()}
	r.About = regressionName(fit) + " of " + r.Model.Outcome + fitted.OnTerms(args)
	addRobustness(r, glm.Errors, glm.Cluster, glm.SamplingWeights, fit.Clusters)
	fitted.AddEvent(r, r.Model.Outcome, fit.Event)
	if err := addGLMScalars(args, r, fit); err != nil {
		return nil, err
	}
	r.Notes = append(r.Notes, fit.Notes...)
	if err := fitted.Add(args, r, fit.Fit); err != nil {
		return nil, err
	}
	return r, addGLMTables(args, r, fit)
}

func regressionName(fit *regression.Fit) string {
	switch name := usualName(fit.Family); {
	case fit.Family == regression.Gamma && fit.Link == model.Log:
		return "Gamma regression, with a log link,"
	case fit.Link != fit.Family.Links()[0]:
		return "Regression in the " + string(fit.Family) + " family, with the " + string(fit.Link) + " link,"
	case name != "":
		return name + " regression"
	}
	return "Regression in the " + string(fit.Family) + " family"
}

// usualName is that of a regression with its family's usual link, or "" if it has none.
func usualName(family regression.Family) string {
	return map[regression.Family]string{
		regression.Gaussian: "Linear", regression.Binomial: "Logistic", regression.Poisson: "Poisson",
		regression.NegativeBinomial: "Negative binomial", regression.Ordinal: "Ordinal logistic",
	}[family]
}

// shortName names a regression in a cell of a table.
func shortName(fit *regression.Fit) string {
	if name := usualName(fit.Family); name != "" && fit.Link == fit.Family.Links()[0] {
		return name
	}
	return strings.ReplaceAll(string(fit.Family), "_", " ") + ", " + string(fit.Link) + " link"
}

// addRobustness says how a model's errors were made robust, if they were.
func addRobustness(r *result.Result, errors regression.Errors, cluster, sampling *result.Column, clusters int) {
	if sampling != nil {
		r.About += ", weighted by " + sampling.Heading()
	}
	switch {
	case cluster != nil:
		r.Model.Errors = "clustered by " + cluster.Heading()
		r.About += ", with errors " + r.Model.Errors
		r.Add("clusters", result.Count(clusters))
	case errors != "":
		kind := " (" + strings.ToUpper(string(errors)) + ")"
		r.About, r.Model.Errors = r.About+", with robust errors"+kind, "robust"+kind
	case sampling != nil:
		r.About, r.Model.Errors = r.About+", with robust errors", "robust"
	}
}

func addGLMScalars(args *method.Args, r *result.Result, fit *regression.Fit) error {
	df := fit.DFResidual
	if fit.Clusters > 0 && fit.DF != nil {
		df = fit.Clusters - 1
	}
	r.Add("deviance", result.Float(fit.Deviance)).Add("df_residual", result.Count(df)).Add("dispersion", result.Float(fit.Dispersion))
	if fit.Family == regression.NegativeBinomial {
		r.Add("theta", result.Float(fit.Theta)).Add("theta_se", result.Float(fit.ThetaSE)).Explain(cmp.Or(fit.Problem, "θ is infinite"))
	}
	r.Explain(fit.Problem)
	if slices.ContainsFunc([]string{"null_deviance", "r2", "adjusted_r2", "explained", "df", "f", "chi2", "wald_chi2", "p"}, args.Wants) {
		if err := addOverall(args, r, fit); err != nil {
			return err
		}
	}
	if !fit.Family.IsQuasi() && !args.Has("sampling_weights") {
		r.Add("log_likelihood", result.Float(fit.LogLikelihood)).Add("aic", result.Float(fit.AIC))
		r.Explain(cmp.Or(fit.Problem, "some counts are not whole numbers"))
	}
	return nil
}

// addOverall compares the model with one that has no terms.
func addOverall(args *method.Args, r *result.Result, fit *regression.Fit) error {
	overall, err := fit.Overall(args.Context)
	if err != nil {
		return err
	}
	r.Add("null_deviance", result.Float(overall.NullDeviance))
	if fit.Family == regression.Gaussian {
		r.Add("r2", result.Float(overall.R2)).Add("adjusted_r2", result.Float(overall.AdjustedR2))
	} else {
		r.Add("explained", result.Float(overall.R2))
	}
	r.Explain(cmp.Or(fit.Problem, "the response does not vary"))
	statistic, test := "chi2", model.Test{Statistic: overall.Statistic, P: overall.P, Problem: fit.Problem}
	if fit.Robust && overall.DF > 0 {
		statistic = "wald_chi2"
		test, err = fit.TestAll(args.Context)
	}
	if fit.DF != nil {
		statistic = "f"
	}
	r.Add("df", result.Count(overall.DF)).Add(statistic, result.Float(test.Statistic)).Add("p", result.PValue(test.P))
	r.Explain(cmp.Or(test.Problem, "the model has no term to test"))
	return err
}

// addGLMTables adds the tables that take further work, if anything reads them.
func addGLMTables(args *method.Args, r *result.Result, fit *regression.Fit) error {
	const mostRefits = 30
	isLinear := fit.Family == regression.Gaussian && fit.Link == model.Identity
	if args.Wants("anova") && len(fit.Terms) > 0 && !fit.Robust && (isLinear || len(fit.Terms) <= mostRefits || args.Names("anova")) {
		steps, err := fit.Anova(args.Context)
		if err != nil {
			return err
		}
		r.Add("anova", anovaTable(steps, fit))
	}
	if fit.Family == regression.Ordinal {
		shape := *fit.Fit
		shape.Ratio = model.Ratio{}
		r.Add("thresholds", fitted.CoefficientTable(&shape, fit.Thresholds))
		return nil
	}
	if args.Wants("curve") || args.Wants("points") {
		const steps, mostLevels = 50, 8
		switch curve := fit.Curve(steps, mostLevels); {
		case curve == nil:
		case fit.HasOffset: // the records are on another scale
			r.Add("curve", curveTable(curve, fit.Response+" at an offset of 0"))
		default:
			r.Add("curve", curveTable(curve, fit.Response)).Add("points", pointTable(curve, fit.Observed(), fit.Response))
		}
	}
	if args.Wants("residuals") {
		residuals, err := fit.Residuals(args.Context)
		if err != nil {
			return err
		}
		r.Add("residuals", residualTable(residuals, fit.Response).Describing(fit.Data, fit.Rows()).Value())
	}
	return nil
}

func anovaTable(steps []regression.Comparison, fit *regression.Fit) result.Value {
	type step = regression.Comparison
	fall, left, statistic := "Deviance", "Residual deviance", "χ²"
	if fit.Family == regression.Gaussian {
		fall, left = "Sum of squares", "Residual sum of squares"
	}
	if fit.Family.EstimatesDispersion() {
		statistic = "F"
	}
	reason := cmp.Or(fit.Problem, "the term adds nothing to those before it")
	return result.NewTable(
		method.TermColumn(steps, func(s step) (string, string) { return s.Name, s.Label }),
		method.CountColumn("df", "df", steps, func(s step) int { return s.DF }),
		method.FloatColumn("deviance", fall, steps, func(s step) float64 { return s.Deviance }),
		method.CountColumn("df_residual", "Residual df", steps, func(s step) int { return s.DFResidual }),
		method.FloatColumn("residual", left, steps, func(s step) float64 { return s.Residual }),
		result.Collect("statistic", steps, func(s step) result.Value { return method.DefinedUnless(reason, result.Float(s.Statistic)) }).Labelled(statistic),
		result.Collect("p", steps, func(s step) result.Value { return method.DefinedUnless(reason, result.PValue(s.P)) }),
	).Value()
}

func curveTable(curve *model.Curve, response string) result.Value {
	type point = model.CurvePoint
	table := result.NewTable()
	if curve.By != nil {
		table.Keys = 2
		table.Columns = append(table.Columns, method.LevelColumn(curve.By, curve.Points, func(p point) string { return p.Level }))
	}
	x := lists.Map(curve.Points, func(p point) float64 { return p.X })
	kind := result.KindNumber
	if curve.X.Kind() == result.KindDate {
		kind = result.KindDate
	}
	table.Columns = append(table.Columns,
		result.Measures("x", kind, x).Labelled(curve.X.Heading()),
		method.FloatColumn("fit", response, curve.Points, func(p point) float64 { return p.Mean }),
		method.FloatColumn("low", "", curve.Points, func(p point) float64 { return p.Low }).As(result.LowerLimit),
		method.FloatColumn("high", "", curve.Points, func(p point) float64 { return p.High }).As(result.UpperLimit),
	)
	return table.Value()
}

func residualTable(residuals []regression.Residual, response string) *result.Table {
	type residual = regression.Residual
	return &result.Table{Private: true, Columns: []*result.Column{
		method.RowNumbers(len(residuals)).Labelled("Row used"),
		method.FloatColumn("observed", response, residuals, func(r residual) float64 { return r.Observed }),
		method.FloatColumn("fitted", "Fitted value", residuals, func(r residual) float64 { return r.Fitted }),
		method.FloatColumn("residual", "Residual", residuals, func(r residual) float64 { return r.Observed - r.Fitted }),
		method.FloatColumn("pearson", "Pearson residual", residuals, func(r residual) float64 { return r.Pearson }),
		method.FloatColumn("deviance", "Deviance residual", residuals, func(r residual) float64 { return r.Deviance }),
	}}
}

func pointTable(curve *model.Curve, observed []float64, response string) result.Value {
	renamed := func(name string, column *result.Column) *result.Column {
		return column.Named(name).Labelled(column.Heading())
	}
	table := &result.Table{Private: true, Columns: []*result.Column{renamed("x", curve.X), result.Floats("observed", observed).Labelled(response)}}
	if curve.By != nil {
		table.Columns = append(table.Columns, renamed("group", curve.By))
	}
	return table.Value()
}

// splitBy colours each layer by a column, where its table has that column.
func splitBy(column string) func(*figures.Figure, *result.Result) {
	return func(figure *figures.Figure, _ *result.Result) {
		for i, layer := range figure.Layers {
			if layer.Table.Get(column) != nil {
				figure.Layers[i].Columns = maps.Clone(layer.Columns)
				figure.Layers[i].Columns[figures.By] = column
			}
		}
	}
}
