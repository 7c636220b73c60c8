package models

import (
	"slices"

	"mkreport/internal/report/method"
	"mkreport/internal/report/method/fitted"
	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
	"mkreport/stats/survival"
)

// withOutcome declares the data of a survival analysis, and then more.
func withOutcome(more ...method.Input) []method.Input {
	return slices.Concat([]method.Input{
		method.DataInput,
		{Name: "time", Kind: method.Column, Required: true, Doc: "the time to the event, or to censoring"},
		{Name: "event", Kind: method.Column, Required: true, Doc: `1 or true for an event, 0 or false for a censored time; or a comparison, as in status == "dead"`},
	}, more, []method.Input{method.LevelInput})
}

// Cox is the method cox.
var Cox = fitted.WithOneAtATime(method.Method{
	Name:    "cox",
	Title:   "Cox regression",
	Doc:     "Proportional hazards, fitted by partial likelihood.",
	Example: "{method: cox, data: d, time: time, event: event, model: arm + x}",
	Inputs: withOutcome(
		method.Input{Name: "model", Kind: method.Model, Required: true, Doc: "the terms, as in age + sex"},
		method.Input{Name: "ties", Kind: method.Choice, Choices: method.ChoicesOf(survival.Efron, survival.Breslow), Default: "efron", Doc: "how to treat events at the same time"},
		method.Input{Name: "strata", Kind: method.Columns, Doc: "groups that each have a baseline hazard of their own"},
		method.Input{Name: "start", Kind: method.Column, Doc: "the time after which each row is at risk, for spells or late entry"},
		clusterInput, samplingInput,
	),
	Outputs: []method.Output{
		{Name: "n", Label: "Rows used"},
		method.DroppedOutput, clustersOutput,
		{Name: "events", Label: "Events"},
		{Name: "log_likelihood", Label: "Log partial likelihood"},
		{Name: "null_log_likelihood", Label: "Log partial likelihood with no terms"},
		{Name: "aic", Label: "AIC"},
		{Name: "concordance", Label: "Concordance", Doc: "Harrell's C: how often the higher risk of a pair fails first"},
		{Name: "df", Label: "Degrees of freedom"},
		{Name: "chi2", Label: `Likelihood-ratio $\chi^2$`, Doc: "not with robust errors, nor is the score test; `p` is then Wald's"},
		{Name: "p", Label: "*p*"},
		{Name: "score_chi2", Label: `Score $\chi^2$`},
		{Name: "score_p", Label: "*p* of the score test"},
		{Name: "wald_chi2", Label: `Wald $\chi^2$`},
		{Name: "wald_p", Label: "*p* of the Wald test"},
		{Name: "proportional_p", Label: "*p* of the test of proportional hazards", Doc: "not with sampling weights"},
		{Name: "coefficients", Label: "Log hazard ratios, with Wald tests and intervals", Doc: fitted.CoefficientsDoc, Table: true},
		fitted.TermsOutput, fitted.CovarianceOutput,
		{Name: "proportional", Label: "Tests that each term's hazard ratio stays the same over time", Doc: "term, df, chi2, p", Table: true},
	},
	Inline:  chi2Inline + `, {{pvalue .p}}`,
	Tables:  []string{"coefficients", "terms", "proportional"},
	Figures: []method.Figure{fitted.ForestFigure()},
	Run:     runCox,
})

func runCox(args *method.Args) (*result.Result, error) {
	formula, variables := args.Model("model")
	if formula.Response != "" {
		return nil, args.Errorf("model", "a Cox model has no response, since `time` and `event` give it; write only the terms, as in age + sex")
	}
	if err := checkOutcome(args, "model", slices.Concat(variables, args.Columns("strata"))); err != nil {
		return nil, err
	}
	r := new(result.Result)
	others := []*result.Column{args.Column("time"), args.Column("event"), args.Column("start"), args.Column("cluster"), args.Column("sampling_weights")}
	variables, others, err := fitted.ModelColumns(r, variables, append(others, args.Columns("strata")...)...)
	if err != nil {
		return nil, err
	}
	cox := survival.Cox{
		Time: others[0], Event: others[1], Start: others[2], Cluster: others[3], SamplingWeights: others[4], Strata: others[5:],
		Terms: formula.Terms, Columns: variables, Ties: survival.Ties(args.Choice("ties")), Level: args.Float("level"), SkipConcordance: !args.Wants("concordance"),
	}
	fit, err := cox.Fit(args.Context)
	if err != nil {
		return nil, err
	}
	method.CountRows(r, fit.N)
	r.Model = result.Model{Name: "Cox", Outcome: cox.Event.Heading()}
	r.About = "Cox regression of " + cox.Time.Heading() + fitted.OnTerms(args)
	addRobustness(r, "", cox.Cluster, cox.SamplingWeights, fit.Clusters)
	r.Add("events", result.Count(fit.Events))
	if cox.SamplingWeights == nil {
		r.Add("log_likelihood", result.Float(fit.LogLikelihood)).Add("null_log_likelihood", result.Float(fit.NullLogLikelihood)).Add("aic", result.Float(fit.AIC))
	}
	r.Add("concordance", result.Float(fit.Concordance)).Add("df", result.Count(fit.Score.DF))
	if fit.Robust {
		r.Add("p", result.PValue(fit.Wald.P))
	} else {
		r.Add("chi2", result.Float(fit.LikelihoodRatio.Chi2)).Add("p", result.PValue(fit.LikelihoodRatio.P))
		r.Add("score_chi2", result.Float(fit.Score.Chi2)).Add("score_p", result.PValue(fit.Score.P))
	}
	r.Add("wald_chi2", result.Float(fit.Wald.Chi2)).Add("wald_p", result.PValue(fit.Wald.P))
	r.Explain(fit.Reason)
	r.Notes = append(r.Notes, fit.Notes...)
	if err := fitted.Add(args, r, fit.Fit); err != nil || cox.SamplingWeights != nil || !args.Wants("proportional") && !args.Wants("proportional_p") {
		return r, err
	}
	return r, addProportional(args, r, fit)
}

func addProportional(args *method.Args, r *result.Result, fit *survival.CoxFit) error {
	tests, err := fit.Proportionality(args.Context)
	if err != nil {
		return err
	}
	type test = survival.Test
	r.Add("proportional_p", method.DefinedUnless(tests.Problem, result.PValue(tests.All.P)))
	r.Add("proportional", result.NewTable(
		method.TermColumn(fit.Terms, linear.NameTerm),
		method.CountColumn("df", "df", tests.Terms, func(t test) int { return t.DF }),
		result.Collect("chi2", tests.Terms, func(t test) result.Value { return method.DefinedUnless(tests.Problem, result.Float(t.Chi2)) }).Labelled("χ²").As(result.Statistic),
		result.Collect("p", tests.Terms, func(t test) result.Value { return method.DefinedUnless(tests.Problem, result.PValue(t.P)) }),
	).Value())
	return nil
}

// checkOutcome refuses a flag for censoring as the event. It also refuses the event as a variable, or
// one that is computed from the time of leaving, which would predict the outcome from itself.
func checkOutcome(args *method.Args, input string, variables []*result.Column) error {
	time, event := args.Column("time"), args.Column("event")
	if args.IsNamed("event", "cnsr", "censored", "alive", "survived") && !args.IsNamed("event", "not", "non") {
		return args.Errorf("event", "%s is named for those who had no event; say which value is an event with a comparison, as in %[1]s == 0", event.Name)
	}
	for _, v := range variables {
		switch {
		case v == nil:
		case slices.Equal(event.Roots(), []string{v.Name}) || v.Name == event.Name:
			return args.Errorf(input, "%s gives the event, which is the outcome and is not known in advance; leave it out", v.Name)
		case args.Has("start") && v.Name != time.Name && args.Table(method.DataName).Has(v.Name):
			// In spells, a column such as the number of the spell may rightly come from the times.
		case len(time.Roots()) > 0 && !slices.ContainsFunc(time.Roots(), func(root string) bool { return !slices.Contains(v.Roots(), root) }):
			return args.Errorf(input, "%s rests on the time %s, which is the outcome and is not known in advance; in `cox`, the output `proportional` tests whether an effect changes with time, and spells with `start` let a variable change", v.Name, time.Name)
		}
	}
	return nil
}
