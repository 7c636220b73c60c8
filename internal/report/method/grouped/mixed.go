// Package grouped holds the methods for data that come in groups: repeated measures,
// clusters and whole studies.
package grouped

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/internal/report/method/fitted"
	"mkreport/stats/mixed"
	"mkreport/stats/model"
	"mkreport/stats/regression"
	"mkreport/stats/result"
)

// Mixed is the method mixed.
var Mixed = fitted.WithOneAtATime(method.Method{
	Name:    "mixed",
	Title:   "Mixed model",
	Doc:     "Linear, logistic and Poisson regression with crossed or nested random effects.",
	Example: "{method: mixed, data: d, model: y ~ arm + x + (1 | site)}",
	Inputs: []method.Input{
		method.DataInput,
		{Name: "model", Kind: method.Model, Random: true, Required: true, Doc: "as in y ~ x + (x | subject) + (1 | item)"},
		{Name: "family", Kind: method.Choice, Choices: method.ChoicesOf(mixed.Families...), Default: "gaussian", Doc: "the distribution of the response"},
		{Name: "trials", Kind: method.Column, Doc: "as in glm"},
		{Name: "offset", Kind: method.Column, Doc: "as in glm"},
		{Name: "estimation", Kind: method.Choice, Choices: []string{"reml", "ml"}, Doc: "by default reml, which only a linear model has"},
		method.LevelInput,
	},
	Outputs: []method.Output{
		{Name: "n", Label: "Rows used"},
		method.DroppedOutput,
		{Name: "event", Label: "Event"},
		{Name: "sigma", Label: "Residual SD"},
		{Name: "icc", Label: "Intraclass correlation", Doc: "for a linear model with only random intercepts"},
		{Name: "log_likelihood", Label: "Log likelihood", Doc: "restricted under reml"},
		{Name: "aic", Label: "AIC"},
		{Name: "df", Label: "Degrees of freedom of all terms"},
		{Name: "df_residual", Label: "Residual degrees of freedom"},
		{Name: "f", Label: "$F$ for all terms"},
		{Name: "wald_chi2", Label: `Wald $\chi^2$ for all terms`},
		{Name: "p", Label: "*p*"},
		{Name: "coefficients", Label: "Fixed effects", Doc: "as in glm, with Satterthwaite's df", Table: true},
		fitted.TermsOutput,
		fitted.CovarianceOutput,
		{Name: "variances", Label: "Random effects", Doc: "group, term, levels, sd, variance", Table: true},
		{Name: "correlations", Label: "Correlations of random effects", Doc: "group, term, other, correlation", Table: true},
		{Name: "effects", Label: "Each level's effects", Doc: "group, level, term, estimate; private", Table: true, OnDemand: true},
		{Name: "residuals", Label: "Fitted values and residuals", Doc: "row, observed, fitted, residual; private", Table: true, OnDemand: true},
	},
	Inline: `{{if has . "f"}}*F*({{.df}}, {{.df_residual}}) = {{fixed 2 .f}}, {{pvalue .p}}` +
		`{{else if has . "p"}}Wald χ²({{.df}}, *N* = {{.n}}) = {{fixed 2 .wald_chi2}}, {{pvalue .p}}` +
		`{{else if has . "icc"}}ICC = {{fixed 2 .icc}}{{else}}*N* = {{.n}}{{end}}`,
	Tables:  []string{"coefficients", "terms", "variances", "correlations"},
	Figures: []method.Figure{fitted.ForestFigure(), fitted.ResidualFigure("Residuals", "residual")},
	Run:     runMixed,
})

func runMixed(args *method.Args) (*result.Result, error) {
	formula, variables := args.Model("model")
	family := regression.Family(args.Choice("family"))
	switch {
	case formula.Response == "":
		return nil, args.Errorf("model", "the model has no response; write it as y ~ x + (1 | subject)")
	case family != regression.Gaussian && args.Choice("estimation") == "reml":
		return nil, args.Errorf("estimation", "a %s model is fitted by maximum likelihood; leave `estimation` out", family)
	}
	if err := fitted.CheckOffset(args, family.Links()[0]); err != nil {
		return nil, err
	}
	r := new(result.Result)
	variables, others, err := fitted.ModelColumns(r, variables, args.Column("trials"), args.Column("offset"))
	if err != nil {
		return nil, err
	}
	m := mixed.Model{
		Formula: formula, Columns: variables, Family: family, Trials: others[0], Offset: others[1],
		Restricted: args.Choice("estimation") != "ml", Level: args.Float("level"),
	}
	fit, err := m.Fit(args.Context)
	if err != nil {
		return nil, args.Wrap("model", err)
	}
	method.CountRows(r, fit.N)
	response := result.NewTable(variables...).Get(formula.Response).Heading()
	describeMixed(args, r, m, fit, response)
	fitted.AddEvent(r, response, fit.Event)
	if family == regression.Gaussian {
		r.Add("sigma", result.Float(fit.Sigma))
		if icc, ok := fit.IntraclassCorrelation(); ok {
			r.Add("icc", result.Float(icc))
		}
	}
	r.Add("log_likelihood", result.Float(fit.LogLikelihood)).Add("aic", result.Float(fit.AIC)).Explain(fit.Problem)
	r.Notes = append(r.Notes, fit.Notes...)
	err = cmp.Or(addOverallTest(args, r, fit.Fit), fitted.Add(args, r, fit.Fit))
	if err != nil {
		return nil, err
	}
	r.Add("variances", varianceTable(fit, family == regression.Gaussian))
	if slices.ContainsFunc(fit.Groupings, func(g *mixed.Grouping) bool { return g.Correlations != nil }) {
		r.Add("correlations", correlationTable(fit))
	}
	if args.Wants("effects") && fit.Problem == "" {
		r.Add("effects", effectTable(fit))
	}
	if args.Wants("residuals") && fit.Problem == "" {
		r.Add("residuals", residualTable(fit).Describing(fit.Data, fit.Rows()).Value())
	}
	return r, nil
}

func addOverallTest(args *method.Args, r *result.Result, fit *model.Fit) error {
	if len(fit.Terms) == 0 {
		return nil
	}
	test, err := fit.TestAll(args.Context)
	r.Add("df", result.Count(test.DF))
	if fit.DF != nil {
		r.Add("df_residual", result.Float(test.DFResidual)).Add("f", result.Float(test.Statistic))
	} else {
		r.Add("wald_chi2", result.Float(test.Statistic))
	}
	r.Add("p", result.PValue(test.P)).Explain(test.Problem)
	return err
}

func describeMixed(args *method.Args, r *result.Result, m mixed.Model, fit *mixed.Fit, response string) {
	name, estimation := "Linear", "maximum likelihood"
	switch {
	case m.Family == regression.Binomial:
		name, estimation = "Logistic", "Laplace's approximation"
	case m.Family == regression.Poisson:
		name, estimation = "Poisson", "Laplace's approximation"
	case m.Restricted:
		estimation = "REML"
	}
	groups := lists.Map(fit.Groupings, func(g *mixed.Grouping) string { return g.Label })
	r.Model = result.Model{Name: name + " mixed", Outcome: response}
	r.About = r.Model.Name + " model of " + response + fitted.OnTerms(args) + ", with random effects of " + english.List(groups, len(groups)) + ", by " + estimation
}

// key is a name, with its display text.
type key struct{ name, label string }

// numberColumn lists numbers, of which any NaN is undefined for that reason.
func numberColumn[T any](name, heading, reason string, items []T, number func(T) float64) *result.Column {
	return result.Collect(name, items, func(item T) result.Value { return method.DefinedUnless(reason, result.Float(number(item))) }).Labelled(heading)
}

func varianceTable(fit *mixed.Fit, hasResidual bool) result.Value {
	type row struct {
		group, term key
		levels      int
		sd          float64
	}
	var rows []row
	for _, g := range fit.Groupings {
		for _, e := range g.Effects {
			rows = append(rows, row{key{g.Name, g.Label}, key{e.Name, e.Label}, g.Levels, e.SD})
		}
	}
	if hasResidual {
		rows = append(rows, row{key{"residual", "Residual"}, key{"residual", "Within groups"}, fit.N, fit.Sigma})
	}
	return (&result.Table{Keys: 2, Columns: []*result.Column{
		method.KeyColumn("group", "Group", rows, func(r row) (string, string) { return r.group.name, r.group.label }),
		method.KeyColumn("term", "Term", rows, func(r row) (string, string) { return r.term.name, r.term.label }),
		method.CountColumn("levels", "Levels", rows, func(r row) int { return r.levels }),
		numberColumn("sd", "SD", fit.Problem, rows, func(r row) float64 { return r.sd }),
		numberColumn("variance", "Variance", fit.Problem, rows, func(r row) float64 { return r.sd * r.sd }),
	}}).Value()
}

func correlationTable(fit *mixed.Fit) result.Value {
	type row struct {
		group, term, other key
		value              float64
	}
	var rows []row
	for _, g := range fit.Groupings {
		for _, c := range g.Correlations {
			first, second := g.Effects[c.First], g.Effects[c.Second]
			rows = append(rows, row{key{g.Name, g.Label}, key{first.Name, first.Label}, key{second.Name, second.Label}, c.Value})
		}
	}
	return (&result.Table{Keys: 3, Columns: []*result.Column{
		method.KeyColumn("group", "Group", rows, func(r row) (string, string) { return r.group.name, r.group.label }),
		method.KeyColumn("term", "Term", rows, func(r row) (string, string) { return r.term.name, r.term.label }),
		method.KeyColumn("other", "With", rows, func(r row) (string, string) { return r.other.name, r.other.label }),
		numberColumn("correlation", "Correlation", cmp.Or(fit.Problem, "one of the variances is 0"), rows, func(r row) float64 { return r.value }),
	}}).Value()
}

func effectTable(fit *mixed.Fit) result.Value {
	type row struct {
		group, term key
		level       string
		mode        float64
	}
	var rows []row
	for _, g := range fit.Groupings {
		for level, first := range g.FirstRows {
			parts := lists.Map(g.By, func(column *result.Column) string { return column.At(first).String() })
			for _, e := range g.Effects {
				rows = append(rows, row{key{g.Name, g.Label}, key{e.Name, e.Label}, strings.Join(parts, ":"), e.Modes[level]})
			}
		}
	}
	return (&result.Table{Keys: 3, Private: true, Columns: []*result.Column{
		method.KeyColumn("group", "Group", rows, func(r row) (string, string) { return r.group.name, r.group.label }),
		result.Collect("level", rows, func(r row) result.Value { return result.Text(r.level) }).Labelled("Level"),
		method.KeyColumn("term", "Term", rows, func(r row) (string, string) { return r.term.name, r.term.label }),
		method.FloatColumn("estimate", "Estimate", rows, func(r row) float64 { return r.mode }),
	}}).Value()
}

func residualTable(fit *mixed.Fit) *result.Table {
	return &result.Table{Private: true, Columns: []*result.Column{
		method.RowNumbers(len(fit.Fitted)).Labelled("Row used"),
		result.Floats("observed", fit.Observed).Labelled(fit.Response),
		result.Floats("fitted", fit.Fitted).Labelled("Fitted value"),
		result.Floats("residual", floats.SubTo(make([]float64, len(fit.Fitted)), fit.Observed, fit.Fitted)).Labelled("Residual"),
	}}
}
