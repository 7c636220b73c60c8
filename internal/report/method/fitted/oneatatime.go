package fitted

import (
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/stats/model"
	"mkreport/stats/regression"
	"mkreport/stats/result"
)

// WithOneAtATime gives a method that has the input "model" the input
// one_at_a_time, which fits each term alone.
func WithOneAtATime(m method.Method) method.Method {
	run := m.Run
	m.Inputs = append(m.Inputs, method.Input{Name: "one_at_a_time", Kind: method.Flag, Doc: "whether to fit each term alone, for unadjusted estimates"})
	m.Outputs = append(m.Outputs, method.Output{Name: "models", Label: "Models fitted", Doc: "with `one_at_a_time`"})
	m.Inline = `{{if has . "models"}}each term fitted alone{{else}}` + m.Inline + `{{end}}`
	m.Run = func(args *method.Args) (*result.Result, error) {
		if formula, _ := args.Model("model"); args.Flag("one_at_a_time") && len(formula.Terms) > 0 {
			return oneAtATime(args, run)
		}
		return run(args)
	}
	return m
}

func oneAtATime(args *method.Args, run func(*method.Args) (*result.Result, error)) (*result.Result, error) {
	formula, _ := args.Model("model")
	r := new(result.Result)
	var fit *model.Fit
	var coefficients []model.Coefficient
	var tests []model.Test
	var sizes []result.Value
	var shared []result.Field // the counts that all the models have in common
	for t, term := range formula.Terms {
		alone, err := run(withTerm(args, term))
		if err != nil {
			return nil, err
		}
		fit = model.Of(alone)
		n, _ := alone.Get("n")
		if t == 0 {
			shared = slices.Clone(alone.Fields)
		}
		shared = slices.DeleteFunc(shared, func(f result.Field) bool {
			value, _ := alone.Get(f.Name)
			return value != f.Value || !slices.Contains([]string{"n", "event", "events", "clusters"}, f.Name)
		})
		for _, c := range fit.Coefficients {
			if fit.Design.Columns[c.Column].Term == len(fit.Design.Terms) {
				coefficients, sizes = append(coefficients, c), append(sizes, n)
			}
		}
		own, err := fit.TestTerms(args.Context)
		if err != nil {
			return nil, err
		}
		tests = append(tests, own[len(own)-1])
		r.Model, r.About, r.Notes = alone.Model, alone.About, lists.Distinct(append(r.Notes, alone.Notes...))
	}
	table := CoefficientTable(fit, coefficients).Table()
	n := result.Values("n", sizes).Labelled("n")
	table.Columns = slices.Insert(table.Columns, 1, n)
	r.Fields = shared
	n.Secondary = r.Has("n")
	r.Add("models", result.Count(len(formula.Terms)))
	return r.Add(CoefficientsOutput.Name, table.Value()).Add(TermsOutput.Name, termTable(fit, tests).Value()), nil
}

// modelOf returns the model of one term, after any terms that lie within it. It
// has an intercept, so that a factor's levels are compared with the first.
func modelOf(args *method.Args, term []string) regression.Model {
	formula, _ := args.Model("model")
	formula.Terms = slices.DeleteFunc(slices.Clone(formula.Terms), func(other []string) bool {
		return slices.ContainsFunc(other, func(name string) bool { return !slices.Contains(term, name) })
	})
	formula.NoIntercept = false
	return formula
}

// withTerm returns the inputs for the model of one term. Without the other
// terms' variables, it keeps the rows in which only those are missing.
func withTerm(args *method.Args, term []string) *method.Args {
	alone := *args
	alone.Given, alone.Wants, alone.Whole = slices.Clone(args.Given), wantsNothing, args
	at := slices.IndexFunc(alone.Given, func(arg method.Arg) bool { return arg.Name == "model" })
	detail := *alone.Given[at].Detail
	detail.Model = modelOf(args, term)
	used := detail.Model.Variables()
	detail.Columns = lists.Filter(detail.Columns, func(c *result.Column) bool { return slices.Contains(used, c.Name) })
	alone.Given[at].Detail = &detail
	return &alone
}
