package fitted

import (
	"context"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/stats/model"
	"mkreport/stats/result"
)

// The outputs that [Add] gives.
var (
	CoefficientsOutput = method.Output{Name: "coefficients", Label: "Coefficients, with Wald tests and intervals", Doc: CoefficientsDoc, Table: true}
	TermsOutput        = method.Output{Name: "terms", Label: "Wald tests of terms (type III)", Doc: "term, df, df_residual, statistic, p", Table: true}
	CovarianceOutput   = method.Output{Name: "covariance", Label: "Covariance of the coefficients", Doc: "term, and a column for each", Table: true, OnDemand: true}
)

// Add attaches a fit to a result, and adds those of its coefficients, terms and
// covariance that are wanted.
func Add(args *method.Args, r *result.Result, fit *model.Fit) error {
	Attach(args, r, fit)
	if args.Wants(CoefficientsOutput.Name) {
		r.Add(CoefficientsOutput.Name, CoefficientTable(fit, fit.Coefficients))
	}
	if args.Wants(TermsOutput.Name) && len(fit.Terms) > 0 {
		tests, err := fit.TestTerms(args.Context)
		if err != nil {
			return err
		}
		table := termTable(fit, tests)
		table.Notes = fit.TermNotes()
		r.Add(TermsOutput.Name, table.Value())
	}
	if args.Wants(CovarianceOutput.Name) {
		covariances, err := fit.Covariances(args.Context)
		if err != nil {
			return err
		}
		r.Add(CovarianceOutput.Name, covarianceTable(fit.Coefficients, covariances))
	}
	return nil
}

// Attach lets other analyses take a result's fit. The fit learns its data, and is
// refitted by running its method on other rows.
func Attach(args *method.Args, r *result.Result, fit *model.Fit) {
	own := *args
	own.Given, own.Wants = slices.Clone(args.Given), wantsNothing // a sweep reuses the original
	r.Fit, fit.Data, fit.HasOffset = fit, args.Table(method.DataName), args.Has("offset")
	fit.Rows = func() []int { return CompleteRows(&own) }
	fit.Refit = func(ctx context.Context, rows []int) (*model.Fit, error) {
		again := own
		again.Context, again.Given = ctx, slices.Clone(own.Given)
		for i, arg := range again.Given {
			switch {
			case arg.Name == method.DataName:
				again.Given[i].Value = arg.Value.Table().Select(rows).Value()
			case arg.Detail != nil && arg.Columns != nil:
				detail := *arg.Detail
				detail.Columns, again.Given[i].Detail = result.NewTable(arg.Columns...).Select(rows).Columns, &detail
			}
		}
		other, err := again.Method.Run(&again)
		return model.Of(other), err
	}
}

func wantsNothing(string) bool { return false }

// CompleteRows returns the rows of the data in which no column input is missing.
func CompleteRows(args *method.Args) []int {
	incomplete := make([]bool, args.Table(method.DataName).Len())
	for _, arg := range args.Given {
		for _, column := range args.Columns(arg.Name) {
			column.MarkUndefined(incomplete)
		}
	}
	return lists.Positions(incomplete, false)
}

func termTable(fit *model.Fit, tests []model.Test) *result.Table {
	type test = model.Test
	column := func(name, label string, cell func(test) result.Value) *result.Column {
		return result.Collect(name, tests, func(t test) result.Value { return method.DefinedUnless(t.Problem, cell(t)) }).Labelled(label)
	}
	table := result.NewTable(
		method.TermColumn(tests, func(t test) (string, string) { return t.Name, t.Label }),
		method.CountColumn("df", "df", tests, func(t test) int { return t.DF }),
	)
	statistic := column("statistic", "χ²", func(t test) result.Value { return result.Float(t.Statistic) }).As(result.Statistic)
	if fit.DF != nil {
		statistic.Label = "F"
		table.Columns = append(table.Columns, column("df_residual", "Residual df", func(t test) result.Value { return Degrees(fit, t.DFResidual) }))
	}
	table.Columns = append(table.Columns, statistic, column("p", "", func(t test) result.Value { return result.PValue(t.P) }))
	return table
}

// Degrees returns degrees of freedom of a fit, as a count if they are exact.
func Degrees(fit *model.Fit, df float64) result.Value {
	if fit.Satterthwaite {
		return result.Float(df)
	}
	return result.Float(df).Styled(result.StyleCount)
}

func covarianceTable(coefficients []model.Coefficient, covariances [][]float64) result.Value {
	names := method.TermColumn(coefficients, func(c model.Coefficient) (string, string) { return c.Name, c.Label })
	table := result.NewTable(names)
	for i, c := range coefficients {
		if c.Name == names.Name {
			names.Name += "_" // a variable has taken the name
		}
		table.Columns = append(table.Columns, result.Floats(c.Name, covariances[i]).Labelled(c.Label))
	}
	return table.Value()
}

// AddEvent says which category of a response counts as 1, if it has categories.
func AddEvent(r *result.Result, response, event string) {
	if event != "" {
		r.Add("event", result.Text(event))
		note := result.Notef("The model is for the chance that %s is %q.", response, event).Advise("Order its `levels` to change that.")
		note.IsLegend = true
		r.Notes = append(r.Notes, note)
	}
}
