package formulas

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"mkreport/figures"
	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/internal/report/method/fitted"
	"mkreport/stats/mle"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// MaximumLikelihood is the method maximum_likelihood.
var MaximumLikelihood = method.Method{
	Name:    "maximum_likelihood",
	Title:   "Maximum likelihood",
	Doc:     "Fits any model whose log likelihood is a formula, with profile intervals.",
	Example: `{method: maximum_likelihood, data: d, parameters: {rate: {start: 1, min: 0}}, log_likelihood: event * log(rate) - rate * time}`,
	Inputs: []method.Input{
		method.DataInput,
		{Name: "parameters", Kind: method.NamedGroups, Required: true, Doc: "the unknowns", Fields: []method.Input{
			{Name: "start", Required: true, Doc: "where the search begins"},
			{Name: "min", Doc: "its lower bound"},
			{Name: "max", Doc: "its upper bound"},
		}},
		{Name: "log_likelihood", Kind: method.RowFunction, Required: true, Doc: "of one row, in the columns and parameters"},
		method.LevelInput,
	},
	Outputs: []method.Output{
		{Name: "n", Label: "Rows used"},
		method.DroppedOutput,
		{Name: "log_likelihood", Label: "Log likelihood"},
		{Name: "aic", Label: "AIC"},
		{Name: "coefficients", Label: "Estimates, with profile-likelihood intervals", Doc: "as in glm", Table: true, Inline: `{{estimate .term .estimate .low .high}}`},
		fitted.CovarianceOutput,
	},
	Inline: `log *L* = {{fixed 2 .log_likelihood}}, AIC = {{fixed 1 .aic}}`,
	Tables: []string{"coefficients"},
	Figures: []method.Figure{{
		Caption: "Each parameter's estimate with its {level} confidence interval, from the profile likelihood.",
		Layers:  []method.Layer{{Kind: figures.Forest, Table: "coefficients", Columns: method.Roles{figures.Y: "term", figures.X: "estimate", figures.Low: "low", figures.High: "high"}}},
		Adjust: func(figure *figures.Figure, r *result.Result) {
			if value, _ := r.Get("log_likelihood"); value.Kind() == result.KindUndefined {
				figure.Layers = nil
			}
		},
	}},
	Run: runMaximumLikelihood,
}

func runMaximumLikelihood(args *method.Args) (*result.Result, error) {
	parameters, names, err := readParameters(args)
	if err != nil {
		return nil, err
	}
	r, data := new(result.Result), args.Table(method.DataName)
	if len(args.Columns("log_likelihood")) == 0 {
		return nil, args.Errorf("log_likelihood", "this names no column of the data, so every row would add the same; write the likelihood of one row")
	}
	_, err = method.Complete(r, args.Columns("log_likelihood")...)
	if err != nil {
		return nil, err
	}
	if used := fitted.CompleteRows(args); len(used) < data.Len() {
		data = data.Select(used)
	}
	method.CountRows(r, data.Len())
	rows, err := args.RowFunction("log_likelihood", data, names)
	if err != nil {
		return nil, err
	}
	err = checkStart(args, rows, parameters, data)
	if err != nil {
		return nil, err
	}
	fit, err := mle.Maximise(args.Context, total(args, rows), parameters, args.Float("level"))
	if err != nil {
		return nil, args.Wrap("parameters", err)
	}
	r.About, r.Notes = "Maximum-likelihood fit of "+english.List(names, 12), append(r.Notes, fit.Notes...)
	r.Add("log_likelihood", result.Float(fit.LogLikelihood)).Add("aic", result.Float(2*(float64(len(names))-fit.LogLikelihood))).Explain(fit.Problem)
	err = fitted.Add(args, r, fit.Fit)
	// A Wald test of 0 means little for a scale or a shape, so it is not shown.
	if coefficients, ok := r.Get(fitted.CoefficientsOutput.Name); ok {
		table := coefficients.Table()
		table.Get("statistic").Secondary, table.Get("p").Secondary, table.Get("estimate").Symbol = true, true, ""
	}
	return r, err
}

func readParameters(args *method.Args) (parameters []mle.Parameter, names []string, err error) {
	for _, group := range args.Groups("parameters") {
		p := mle.Parameter{Name: group.Choice("name"), Start: group.Float("start"), Min: math.Inf(-1), Max: math.Inf(1)}
		if args.Table(method.DataName).Has(p.Name) {
			return nil, nil, group.Errorf("name", "%s is both a parameter and a column of the data; rename the parameter", p.Name)
		}
		if group.Has("min") {
			p.Min = group.Float("min")
		}
		if group.Has("max") {
			p.Max = group.Float("max")
		}
		parameters, names = append(parameters, p), append(names, p.Name)
	}
	return parameters, names, args.Wrap("parameters", mle.Check(parameters))
}

// checkStart reports the formula's own errors, which the search will take as the edge of the model.
func checkStart(args *method.Args, rows method.RowFunc, parameters []mle.Parameter, data *result.Table) error {
	column, err := rows.Rows(lists.Map(parameters, func(p mle.Parameter) float64 { return p.Start }))
	if err != nil {
		return err
	}
	if terms, isPlain := column.Raw(); isPlain && column.Kind() == result.KindNumber && math.Abs(floats.Sum(terms)) < math.Inf(1) {
		return nil
	}
	for row := range column.Len() {
		if x, ok := column.At(row).Number(); !ok || !x.IsFinite() || column.Kind() != result.KindNumber {
			return args.Errorf("log_likelihood", "at the starting values this is %s in row %d, but it must be a finite number; choose other starts", column.At(row).Quoted(), data.Lineage().Row(row)+1)
		}
	}
	return nil
}

// total sums the rows, and carries the rounding error of each addition, since the
// search takes differences of the sums.
func total(args *method.Args, rows method.RowFunc) mle.LogLikelihood {
	return func(values []float64) (float64, error) {
		column, err := rows.Subtotals(values)
		if errors.Is(err, work.ErrExhausted) {
			return 0, args.Wrap("log_likelihood", err)
		}
		if err != nil {
			return math.NaN(), args.Context.Err()
		}
		terms, isPlain := column.Raw()
		if !isPlain {
			terms = make([]float64, column.Len())
			for row := range terms {
				x, ok := column.At(row).Number()
				if !ok {
					return math.NaN(), nil
				}
				terms[row] = x.Float()
			}
		}
		return floats.SumCompensated(terms), work.Spend(args.Context, 2000)
	}
}
