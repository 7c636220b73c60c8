// Package means asks a fitted model about groups.
//
// A [Grid] gives the model's mean where some variables are set, and
// [Grid.Compare] contrasts such means. [Effect] is one such contrast, which a
// subgroup analysis takes from a refit in each subgroup.
package means

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"mkreport/internal/base/lists"
	"mkreport/stats/dist"
	"mkreport/stats/model"
	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// Setting gives some columns a value each. A category is the text of its level.
type Setting = map[string]result.Value

// Formula is how a variable of a model, such as log(dose), comes from columns.
type Formula struct {
	Reads []*result.Column // in the rows of the fit
	// Over computes the variable from other values of those columns. It is nil if
	// the formula looks beyond one row.
	Over func(*result.Table) (*result.Column, error)
}

// Grid computes the means of a fit. Use [New] to make one.
type Grid struct {
	Level float64
	// Held lists the columns of numbers that [Grid.At] holds at their means unless they are set.
	Held []*result.Column

	fit       *model.Fit
	formulas  map[string]Formula
	variables []*linear.Variable
	typical   Setting // the mean of each variable and column of numbers
}

// New prepares for the means of a fit with a design. Formulas may be nil, and
// each variable then stands for itself.
func New(fit *model.Fit, formulas map[string]Formula, level float64) (*Grid, error) {
	g := &Grid{Level: level, fit: fit, formulas: formulas, variables: fit.Variables(), typical: Setting{}}
	hold := func(column *result.Column) {
		if _, known := g.typical[column.Name]; !known && isQuantity(column) {
			values, _ := column.Floats() // the model has read them
			g.typical[column.Name] = number(column, stat.Mean(values, nil))
		}
	}
	for _, v := range g.variables {
		hold(v.Column)
		held := []*result.Column{v.Column}
		if f := formulas[v.Column.Name]; f.Over != nil && isQuantity(v.Column) && !slices.ContainsFunc(f.Reads, func(c *result.Column) bool { return !isQuantity(g.Column(c.Name)) }) {
			held = f.Reads
		}
		for _, column := range held {
			hold(column)
			if isQuantity(column) && !slices.ContainsFunc(g.Held, func(c *result.Column) bool { return c.Name == column.Name }) {
				g.Held = append(g.Held, column)
			}
		}
	}
	return g, dist.CheckLevel(level)
}

// isQuantity tells numbers from categories, among which truth values count here.
func isQuantity(c *result.Column) bool { return !c.IsCategorical() && c.Kind() != result.KindBool }

// number returns x as a cell of the same kind as a column's.
func number(like *result.Column, x float64) result.Value {
	return result.Measures("", like.Kind(), []float64{x}).At(0)
}

// Typical returns the value at which one of Held is held.
func (g *Grid) Typical(name string) result.Value { return g.typical[name] }

// Columns lists what a [Setting] may name: the model's variables, and the columns that those read.
func (g *Grid) Columns() []*result.Column {
	columns := lists.Map(g.variables, func(v *linear.Variable) *result.Column { return v.Column })
	for _, v := range g.variables {
		columns = append(columns, g.formulas[v.Column.Name].Reads...)
	}
	return lists.DistinctBy(columns, func(c *result.Column) string { return c.Name })
}

// Column returns the one of [Grid.Columns] with that name, or nil.
func (g *Grid) Column(name string) *result.Column { return result.NewTable(g.Columns()...).Get(name) }

// Follows reports whether a variable is computed from a column that is set.
func (g *Grid) Follows(variable string, isSet func(column string) bool) bool {
	return slices.ContainsFunc(g.formulas[variable].Reads, func(c *result.Column) bool { return isSet(c.Name) })
}

// Mean is a fitted mean. Its test is against 0, on the scale on which it was averaged.
type Mean struct {
	model.Coefficient
	value    float64   // on that scale
	gradient []float64 // of value, by the coefficients; nil if there is no value
}

// cost is the work of one estimate.
func (g *Grid) cost() float64 { return 5000 + g.fit.Cost() + 50*float64(g.fit.Columns()) }

// estimate gives a value its error by the delta method.
func (g *Grid) estimate(m Mean) model.Coefficient {
	c := model.Undefined("no record is in this group")
	if m.gradient != nil {
		c = g.fit.Combine(m.gradient)
	}
	if !math.IsNaN(c.Estimate) && !math.IsNaN(m.value) {
		c.Estimate = m.value
	}
	c.Test(g.Level)
	return c
}

// At returns the mean at a setting. On the scale of the link, it weights the
// levels of other factors equally and holds other numbers at their means.
func (g *Grid) At(ctx context.Context, set Setting) (Mean, error) {
	if err := work.Spend(ctx, g.cost()); err != nil {
		return Mean{}, err
	}
	at := maps.Clone(g.typical)
	for _, v := range g.variables {
		if v.Column.Kind() == result.KindBool && !v.IsFactor() {
			at[v.Column.Name] = result.Float(0.5)
		}
		column, err := g.compute(v, set, 1, func(c *result.Column) *result.Column {
			if value, isHeld := g.typical[c.Name]; isHeld && isQuantity(g.Column(c.Name)) {
				return constant(c, value, 1)
			}
			return nil
		})
		if err != nil {
			return Mean{}, err
		}
		if column != nil {
			at[v.Column.Name] = column.At(0)
		}
	}
	row, err := g.fit.Row(at)
	m := Mean{value: math.NaN(), gradient: row}
	m.Coefficient = g.estimate(m)
	link := g.fit.Link
	m.SE *= link.Slope(m.Estimate)
	m.Estimate, m.Low, m.High = link.Mean(m.Estimate), link.Mean(m.Low), link.Mean(m.High)
	return m, err
}

// compute returns the column of a variable under a setting, or nil if the
// variable stands for itself. Other gives a column that is not set, or nil.
func (g *Grid) compute(v *linear.Variable, set Setting, rows int, other func(*result.Column) *result.Column) (*result.Column, error) {
	if value, isSet := set[v.Column.Name]; isSet {
		return constant(v.Column, value, rows), nil
	}
	formula, inputs := g.formulas[v.Column.Name], result.NewTable()
	var changed string
	for _, column := range formula.Reads {
		if value, isSet := set[column.Name]; isSet {
			changed, column = column.Name, constant(column, value, rows)
		} else {
			column = other(column)
		}
		inputs.Columns = append(inputs.Columns, column)
	}
	switch canCompute := formula.Over != nil && !slices.Contains(inputs.Columns, nil); {
	case !canCompute && changed != "":
		return nil, fmt.Errorf("the model's %s cannot be computed for one value of %s; make it a column with `derive`, and set that", v.Column.Name, changed)
	case !canCompute || changed == "" && !isQuantity(v.Column):
		return nil, nil
	}
	column, err := formula.Over(inputs)
	if err != nil {
		return nil, err
	}
	column = column.Named(v.Column.Name)
	for row := range column.Len() {
		if x, isNumber := column.At(row).Number(); column.At(row).Kind() == result.KindUndefined || isNumber && !x.IsFinite() {
			return nil, fmt.Errorf("the model's %s has no finite value there; choose another under `at`", v.Column.Name)
		}
	}
	return column, nil
}

// constant returns a column like another, with one value in every row.
func constant(like *result.Column, value result.Value, rows int) *result.Column {
	if x, isNumber := value.Number(); isNumber && like.Kind() != result.KindText {
		return result.Measures(like.Name, like.Kind(), slices.Repeat([]float64{x.Float()}, rows))
	}
	for row := range like.Len() {
		if like.At(row).String() == value.String() {
			return like.Select(slices.Repeat([]int{row}, rows))
		}
	}
	return result.Coded(like.Name, make([]int32, rows), []string{value.String()})
}

// Over returns the average of the fitted means of some records, each changed by
// a setting. The records are those that have the values in among.
func (g *Grid) Over(ctx context.Context, set, among Setting) (Mean, error) {
	if g.fit.Relative {
		return Mean{}, errors.New("this model has no mean for a record")
	}
	rows := g.fit.Design.Rows()
	weights := slices.Repeat([]float64{1}, rows)
	copy(weights, g.fit.Weights)
	for name, value := range among {
		factor, err := g.Column(name).Factor()
		if err != nil {
			return Mean{}, err
		}
		level := slices.Index(factor.Levels, value.String())
		for row, code := range factor.Codes {
			if int(code) != level {
				weights[row] = 0
			}
		}
	}
	m := Mean{}
	if total := floats.Sum(weights); total > 0 && g.fit.Beta != nil {
		floats.Scale(1/total, weights)
		design, err := g.changed(ctx, set)
		if err != nil {
			return m, err
		}
		eta := make([]float64, rows)
		if err := design.Predict(ctx, g.fit.Design.InColumns(g.fit.Beta), eta); err != nil {
			return m, err
		}
		for row, x := range eta {
			m.value += weights[row] * g.fit.Link.Mean(x)
			weights[row] *= g.fit.Link.Slope(x)
		}
		sum := design.NewRowSum()
		sum.Add(0, weights)
		for k := range design.Columns {
			m.gradient = append(m.gradient, sum.At(k))
		}
	} else if total > 0 {
		m.gradient = make([]float64, g.fit.Columns()) // the fit says why it has no estimates
	}
	m.Coefficient = g.estimate(m)
	return m, work.Spend(ctx, g.cost()+40*float64(rows))
}

// changed returns the design of the records under a setting. Its coordinates are its columns.
func (g *Grid) changed(ctx context.Context, set Setting) (*linear.Design, error) {
	rows, replaced := g.fit.Design.Rows(), map[*linear.Variable]*linear.Variable{}
	for _, v := range g.variables {
		column, err := g.compute(v, set, rows, func(c *result.Column) *result.Column { return c })
		if err == nil && column != nil {
			replaced[v], err = v.With(column)
		}
		if err != nil {
			return nil, err
		}
	}
	return g.fit.Design.Replace(ctx, replaced)
}
