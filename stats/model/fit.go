// Package model is what all fitted models have in common.
//
// A method such as regression fills in a [Fit]: estimates, their covariance,
// and the design that says what they mean. All that follows from those is
// written once against it. [Fit.Infer] gives the coefficients, [Fit.Row] the
// row of the design for any values, and [Fit.Combine] estimates such a row.
package model

import (
	"context"
	"slices"
	"strings"

	"mkreport/internal/base/lists"
	"mkreport/stats/dist"
	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// Fit is a fitted model. Numbers that the data leave undefined are NaN.
//
// Beta, Covariance and DF are in the coordinates of the design, which are well
// conditioned. All else takes weights on the design's columns.
type Fit struct {
	// Design is nil if the model has no linear predictor. Each coefficient is
	// then a coordinate.
	Design *linear.Design
	// Terms are the last terms of the design, in the rows of the data. Any before
	// them are no part of the model as it was written.
	Terms [][]*linear.Variable
	Link  Link
	// Relative marks a model that has effects but no means, as Cox's has.
	Relative bool
	Ratio    Ratio
	Beta     []float64
	// Covariance times Dispersion is the covariance of Beta.
	Covariance Covariance
	Dispersion float64
	// Robust is set if the covariance is a [Sandwich].
	Robust bool
	// DF returns the degrees of freedom of Student's t for the estimate x'Beta.
	// It is nil if the tests use the normal distribution.
	DF func(x []float64) float64
	// Satterthwaite is set if DF is an approximation, which differs between estimates.
	Satterthwaite bool
	// Undetermined lists the directions, as weights on the columns, along which
	// the data cannot place the estimates.
	Undetermined [][]float64
	// Problem says why the fit as a whole gives no tests, if it gives none.
	Problem string

	// Coefficients need their names, columns and any problems before [Fit.Infer].
	Coefficients []Coefficient
	Level        float64 // of the intervals

	// Response is the heading of a fitted mean. It may be empty.
	Response string
	// Events counts the events, in a model of those. Otherwise it is 0.
	Events int
	// Weights says how many cases each row stands for, or is nil if each stands for one.
	Weights []float64
	// HasOffset is set if means are those at an offset of 0, and Conditional if they
	// are those where random effects are 0.
	HasOffset, Conditional bool

	// Data is the table from which the model's columns came, if there is one, and
	// Rows returns the rows of it that were used.
	Data *result.Table
	Rows func() []int
	// Refit fits the same model to some rows of Data.
	Refit func(ctx context.Context, rows []int) (*Fit, error)
}

// Ratio names the exponential of a coefficient. It is zero if that means nothing.
type Ratio struct{ Name, Symbol string }

// The ratios.
var (
	OddsRatio   = Ratio{"Odds ratio", "OR"}
	RateRatio   = Ratio{"Rate ratio", "IRR"}
	HazardRatio = Ratio{"Hazard ratio", "HR"}
	RiskRatio   = Ratio{"Risk ratio", "RR"}
	MeanRatio   = Ratio{"Ratio of means", "RoM"}
)

// New starts a fit with one coefficient for each column of a design.
func New(design *linear.Design) *Fit {
	f := &Fit{Design: design, Terms: design.Terms, Link: Identity, Dispersion: 1, Undetermined: design.Aliases, Coefficients: make([]Coefficient, len(design.Columns))}
	for k, column := range design.Columns {
		f.Coefficients[k] = Coefficient{Name: column.Name, Label: column.Label, Term: termOf(column), Column: k, Gap: column.Gap}
	}
	return f
}

// termOf describes a column of a design. A factor's first level is its reference.
func termOf(column linear.Column) (term result.Term) {
	var names, labels, levels []string
	for _, piece := range column.Pieces {
		variable := piece.Variable
		names, labels = append(names, variable.Column.Name), append(labels, variable.Column.Heading())
		if variable.IsFactor() {
			levels = append(levels, variable.Column.LevelLabel(variable.Levels[piece.Level]))
			term.Reference = variable.Column.LevelLabel(variable.Levels[0])
		}
	}
	if len(names) > 1 {
		term.Reference = ""
	}
	term.Name, term.Label, term.Level = strings.Join(names, ":"), strings.Join(labels, " × "), strings.Join(levels, " × ")
	return term
}

// At starts the fit whose estimates maximise a likelihood of that design.
// Infinite says why an estimate can be infinite.
func At(design *linear.Design, m *linear.Maximum, infinite string) *Fit {
	f := New(design)
	f.Beta, f.Covariance, f.Undetermined = m.Beta, Inverse{m.Root}, m.Undetermined()
	for k, gap := range m.Gaps(infinite) {
		f.Coefficients[k].Gap = gap
	}
	if !m.Converged {
		f.Problem, f.Beta = linear.NotConverged, nil
	}
	return f
}

// Of returns the fit behind a result, or nil.
func Of(r *result.Result) (f *Fit) {
	if r != nil {
		f, _ = r.Fit.(*Fit)
	}
	return f
}

// Columns returns the number of weights that [Fit.Combine] takes.
func (f *Fit) Columns() int {
	if f.Design == nil {
		return len(f.Coefficients)
	}
	return len(f.Design.Columns)
}

// Variables lists the variables of the terms, each once.
func (f *Fit) Variables() []*linear.Variable { return lists.Distinct(slices.Concat(f.Terms...)) }

// unit returns the weights that pick one column.
func (f *Fit) unit(column int) []float64 {
	weights := make([]float64, f.Columns())
	weights[column] = 1
	return weights
}

func (f *Fit) inCoordinates(weights []float64) []float64 {
	if f.Design == nil {
		return weights
	}
	return f.Design.InCoordinates(weights)
}

// Infer gives each coefficient that has no problem its estimate, test and interval.
func (f *Fit) Infer(ctx context.Context, level float64) error {
	if err := dist.CheckLevel(level); err != nil {
		return err
	}
	if err := work.Spend(ctx, float64(f.Columns())*f.Cost()/2); err != nil {
		return err
	}
	f.Level = level
	const inPiece = 64 // so that an ordinary model keeps to one core
	work.Pieces(len(f.Coefficients), inPiece, func(from, to int) {
		unit := make([]float64, f.Columns())
		for i := from; i < to; i++ {
			c := &f.Coefficients[i]
			unit[c.Column] = 1
			f.estimate(c, unit)
			unit[c.Column] = 0
		}
	})
	var df, critical float64 // a quantile is costly, and most fits need only one
	for i := range f.Coefficients {
		c := &f.Coefficients[i]
		if c.DF != df {
			df, critical = c.DF, dist.Critical(c.DF, level)
		}
		c.test(critical)
	}
	return ctx.Err()
}
