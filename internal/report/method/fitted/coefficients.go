// Package fitted lays out what every fitted model gives, for the methods that fit one.
package fitted

import (
	"cmp"
	"slices"
	"strings"

	"mkreport/figures"
	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/stats/model"
	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// ModelColumns is [method.Complete] for the input "model" together with other columns.
func ModelColumns(r *result.Result, variables []*result.Column, others ...*result.Column) (kept, keptOthers []*result.Column, err error) {
	columns, err := method.Complete(r, slices.Concat(variables, others)...)
	if err != nil {
		return nil, nil, err
	}
	return columns[:len(variables)], columns[len(variables):], nil
}

// OnTerms ends a sentence with the terms of the input "model": " on dose, arm and dose × arm".
func OnTerms(args *method.Args) string {
	const mostNamed = 12
	formula, variables := cmp.Or(args.Whole, args).Model("model")
	var terms []string
	for _, term := range formula.Terms[:min(len(formula.Terms), mostNamed)] {
		headings := lists.Map(lists.Map(term, result.NewTable(variables...).Get), (*result.Column).Heading)
		terms = append(terms, strings.Join(headings, " × "))
	}
	if len(formula.Terms) > mostNamed {
		terms = append(terms, "others")
	}
	if len(terms) == 0 {
		return ""
	}
	return " on " + english.List(terms, len(terms))
}

// CoefficientsDoc names the columns of a [CoefficientTable].
const CoefficientsDoc = "term, estimate, se, statistic, p, low, high; and ratio, ratio_low, ratio_high, their exponentials, on a log or logit scale"

// CoefficientTable lays out some coefficients of a fit, with their exponentials if those are ratios.
func CoefficientTable(fit *model.Fit, coefficients []model.Coefficient) result.Value {
	names := method.TermColumn(coefficients, func(c model.Coefficient) (string, string) { return c.Name, c.Label })
	names.Terms = termsOf(coefficients)
	return result.NewTable(append([]*result.Column{names}, EstimateColumns(fit, coefficients)...)...).Value()
}

// DegreesColumn lists the degrees of freedom of some estimates of a fit.
func DegreesColumn(fit *model.Fit, estimates []model.Coefficient) *result.Column {
	return result.Collect("df", estimates, func(c model.Coefficient) result.Value {
		if c.Problem != "" {
			return result.Undefined(c.Problem)
		}
		return Degrees(fit, c.DF)
	}).Labelled("df")
}

// EstimateColumns is a [CoefficientTable] without its first column.
func EstimateColumns(fit *model.Fit, coefficients []model.Coefficient) []*result.Column {
	type coefficient = model.Coefficient
	statistic := "z"
	if fit.DF != nil {
		statistic = "t"
	}
	table := result.NewTable()
	add := func(name, label string, role result.Role, cell func(coefficient) result.Value) {
		column := result.Collect(name, coefficients, func(c coefficient) result.Value { return method.DefinedUnless(c.Problem, cell(c)) })
		table.Columns = append(table.Columns, column.Labelled(label).As(role))
	}
	add("estimate", "", result.Estimate, func(c coefficient) result.Value { return result.Float(c.Estimate) })
	add("se", "", result.StandardError, func(c coefficient) result.Value { return result.Float(c.SE) })
	if fit.Satterthwaite {
		table.Columns = append(table.Columns, DegreesColumn(fit, coefficients))
	}
	add("statistic", statistic, result.Statistic, func(c coefficient) result.Value { return result.Float(c.Statistic) })
	add("p", "", result.NoRole, func(c coefficient) result.Value { return result.PValue(c.P) })
	add("low", "", result.LowerLimit, func(c coefficient) result.Value { return result.Float(c.Low) })
	add("high", "", result.UpperLimit, func(c coefficient) result.Value { return result.Float(c.High) })
	table.Get("estimate").Symbol = "*b*"
	if ratio := fit.Ratio.Name; ratio != "" {
		table.Get("low").Secondary, table.Get("high").Secondary = true, true
		add("ratio", ratio, result.Estimate, func(c coefficient) result.Value { return result.Number(wide.Exp(c.Estimate)) })
		add("ratio_low", "", result.LowerLimit, func(c coefficient) result.Value { return result.Number(wide.Exp(c.Low)) })
		add("ratio_high", "", result.UpperLimit, func(c coefficient) result.Value { return result.Number(wide.Exp(c.High)) })
		table.Get("ratio").Symbol = fit.Ratio.Symbol
	}
	return table.Columns
}

// termsOf describes coefficients by name. A factor whose first level has a coefficient has no reference.
func termsOf(coefficients []model.Coefficient) map[string]result.Term {
	terms, isWhole := map[string]result.Term{}, map[string]bool{}
	for _, c := range coefficients {
		isWhole[c.Term.Name] = isWhole[c.Term.Name] || c.Term.Level == c.Term.Reference
		if isWhole[c.Term.Name] {
			c.Term.Reference = ""
		}
		terms[c.Name] = c.Term
	}
	return terms
}

// ForestFigure draws a [CoefficientTable], as ratios if it has them, against a
// line at no effect. It leaves out the intercept and what has no interval.
func ForestFigure() method.Figure {
	const mostRows = 60
	return method.Figure{
		Caption: "Estimates with their {level} confidence intervals. The line marks no effect.",
		Layers: []method.Layer{{Kind: figures.Forest, Table: "coefficients", Columns: method.Roles{
			figures.Y: "term", figures.X: "estimate", figures.Low: "low", figures.High: "high",
		}}},
		Adjust: func(figure *figures.Figure, _ *result.Result) {
			forest, noEffect := &figure.Layers[0], 0.0
			var rows []int
			for row := range forest.Table.Len() {
				if forest.Table.Get("term").At(row).String() != linear.Intercept && forest.Table.Get("low").At(row).Kind() != result.KindUndefined {
					rows = append(rows, row)
				}
			}
			if len(rows) == 0 || len(rows) > mostRows {
				figure.Layers = nil
				return
			}
			forest.Table = withComparisons(forest.Table.Select(rows))
			forest.Columns = method.Roles{figures.X: "estimate", figures.Low: "low", figures.High: "high"}
			if forest.Table.Get("ratio") != nil {
				forest.Columns = method.Roles{figures.X: "ratio", figures.Low: "ratio_low", figures.High: "ratio_high"}
				figure.X.Log, noEffect = true, 1
			}
			forest.Columns[figures.Y], forest.Columns[figures.Group] = "comparison", "heading"
			figure.Layers = append(figure.Layers, method.RuleAt(figures.X, noEffect))
		},
	}
}

// withComparisons names each coefficient for a forest, with what it is compared
// against. A term of several coefficients gets a heading.
func withComparisons(table *result.Table) *result.Table {
	column := table.Get("term")
	sizes := map[string]int{}
	for row := range table.Len() {
		sizes[column.Terms[column.Text(row)].Name]++
	}
	names, headings := make([]string, table.Len()), make([]string, table.Len())
	for row := range names {
		term, against := column.Terms[column.Text(row)], ""
		if term.Reference != "" {
			against = " vs " + term.Reference
		}
		names[row] = column.LevelLabel(column.Text(row)) + against
		if term.Level != "" && sizes[term.Name] > 1 {
			names[row], headings[row] = term.Level+against, term.Label
		}
	}
	return table.With(append(slices.Clip(table.Columns), result.Texts("comparison", names).Labelled(column.Heading()), result.Texts("heading", headings)))
}

// ResidualFigure draws one column of the table "residuals" against the fitted values.
func ResidualFigure(name, column string) method.Figure {
	return method.Figure{
		Name: "residuals", Caption: name + " against fitted values.", Private: true,
		Layers: []method.Layer{{Kind: figures.Scatter, Table: "residuals", Columns: method.Roles{figures.X: "fitted", figures.Y: column}}},
		Adjust: func(f *figures.Figure, _ *result.Result) { f.Layers = append(f.Layers, method.RuleAt(figures.Y, 0)) },
	}
}
