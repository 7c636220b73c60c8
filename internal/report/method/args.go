package method

import (
	"context"
	"fmt"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/limits"
	"mkreport/internal/files/dataset"
	"mkreport/stats/means"
	"mkreport/stats/model"
	"mkreport/stats/montecarlo"
	"mkreport/stats/printed"
	"mkreport/stats/regression"
	"mkreport/stats/result"
	"mkreport/stats/solve"
	"mkreport/stats/wide"
)

// Args are the inputs of one run, evaluated and checked against their
// declarations. The getters return zero values for an input that is absent.
type Args struct {
	Context context.Context // carries the work budget
	Seed    montecarlo.Seed // this run's own
	Limits  limits.Set
	// Wants reports whether anything can read a table output. A sweep keeps
	// only scalars, so a method skips the tables that are not wanted.
	Wants func(output string) bool
	// Names reports whether the study or its report names an output, for one that
	// is sometimes too costly to give unasked.
	Names func(output string) bool

	// Whole is set in a run on one term of a model. It has the inputs as they were given.
	Whole *Args

	Method   *Method
	Position diag.Position // of the analysis
	Given    []Arg         // including defaults
}

// Arg is one evaluated input. Its kind decides which fields are set.
type Arg struct {
	Name     string
	Position diag.Position
	Value    result.Value // Number, Printed, Flag, Choice, Table, Matrix
	*Detail
}

// Detail holds the kinds of input that are more than a value.
type Detail struct {
	Printed     printed.Number
	Columns     []*result.Column // Column, Columns, and the variables of a Model
	Model       regression.Model
	Function    func(variables []string) (Func, error)
	Bounded     func(variable string) (solve.Function, error)
	RowFunction func(data *result.Table, variables []string) (RowFunc, error)
	Definitions Defined
	Recomputed  Formulas
	Lists       []List
	Groups      []*Args
	Fit         *model.Fit
	Formulas    map[string]means.Formula // of the variables of a Fit
	File        dataset.Source
}

// Func is a Function input: it takes one value for each variable. Its errors
// have a place. It must not be called from several goroutines at once.
type Func func(values ...float64) (wide.Number, error)

// RowFunc is a RowFunction input. Its functions are like a [Func], but give columns.
type RowFunc struct {
	Rows      func(values []float64) (*result.Column, error) // a value for each row
	Subtotals func(values []float64) (*result.Column, error) // fewer values, with the same total
}

// Defined is a Definitions input.
type Defined interface {
	// Values evaluates each formula once.
	Values() ([]result.Field, error)
	// Draw evaluates each formula once for every draw, with random functions.
	Draw(seed montecarlo.Seed, draws int) (*result.Table, error)
}

// Formulas is a Recomputed input.
type Formulas struct {
	Count   int
	Workers int // how many goroutines may call On, after a first call; 0 is all cores
	// On evaluates the formulas as if the dataset were this table.
	On func(ctx context.Context, data *result.Table) ([]result.Field, error)
}

// Recomputed returns a Recomputed input.
func (a *Args) Recomputed(name string) Formulas { return a.detail(name).Recomputed }

// List is one entry of a Lists input.
type List struct {
	Name   string
	Values []float64
}

func (a *Args) find(name string) *Arg {
	for i := range a.Given {
		if a.Given[i].Name == name {
			return &a.Given[i]
		}
	}
	return nil
}

func (a *Args) value(name string) result.Value {
	if arg := a.find(name); arg != nil {
		return arg.Value
	}
	return result.Value{}
}

func (a *Args) detail(name string) *Detail {
	if arg := a.find(name); arg != nil && arg.Detail != nil {
		return arg.Detail
	}
	return &Detail{}
}

// Has reports whether the input was given or has a default.
func (a *Args) Has(name string) bool { return a.find(name) != nil }

// Number returns a Number or Printed input.
func (a *Args) Number(name string) wide.Number {
	x, _ := a.value(name).Number()
	return x
}

// Float returns a Number input whose domain is not Wide.
func (a *Args) Float(name string) float64 { return a.Number(name).Float() }

// Int returns a Number input whose domain is Whole or Natural.
func (a *Args) Int(name string) int { return int(a.Float(name)) }

// Printed returns a Printed input as it was printed.
func (a *Args) Printed(name string) printed.Number { return a.detail(name).Printed }

// Flag returns a Flag input.
func (a *Args) Flag(name string) bool { return !a.Number(name).IsZero() }

// Choice returns a Choice input.
func (a *Args) Choice(name string) string { return a.value(name).String() }

// Table returns a Table input. A literal matrix gets a first column of labels.
func (a *Args) Table(name string) *result.Table { return a.value(name).Table() }

// Matrix returns a Matrix input, which must have that shape.
func (a *Args) Matrix(name string, rows, columns int) ([][]float64, error) {
	table := a.Table(name)
	if table != nil && (table.Len() != rows || len(table.Columns)-1 != columns) {
		return nil, a.Errorf(name, "%s is %d×%d, but must be %d×%d or a single number", name, table.Len(), len(table.Columns)-1, rows, columns)
	}
	matrix := make([][]float64, rows)
	for i := range matrix {
		matrix[i] = make([]float64, columns)
		for j := range matrix[i] {
			cell := a.value(name)
			if table != nil {
				cell = table.Columns[j+1].At(i)
			}
			x, _ := cell.Number()
			matrix[i][j] = x.Float()
		}
	}
	return matrix, nil
}

// Column returns a Column input.
func (a *Args) Column(name string) *result.Column {
	if columns := a.Columns(name); len(columns) > 0 {
		return columns[0]
	}
	return nil
}

// Columns returns a Columns input.
func (a *Args) Columns(name string) []*result.Column { return a.detail(name).Columns }

// Model returns a Model input and a column for each of its variables, the
// response included, named as in the model.
func (a *Args) Model(name string) (regression.Model, []*result.Column) {
	detail := a.detail(name)
	return detail.Model, detail.Columns
}

// Function returns a Function input, which must be present, in these variables.
// A truth value counts as 0 or 1.
func (a *Args) Function(name string, variables ...string) (Func, error) {
	return a.detail(name).Function(variables)
}

// Bounded returns a Function input of one variable, with the bounds that a solver needs.
func (a *Args) Bounded(name, variable string) (solve.Function, error) {
	return a.detail(name).Bounded(variable)
}

// RowFunction returns a RowFunction input, which must be present, over some rows of the data.
func (a *Args) RowFunction(name string, data *result.Table, variables []string) (RowFunc, error) {
	return a.detail(name).RowFunction(data, variables)
}

// Definitions returns a Definitions input.
func (a *Args) Definitions(name string) Defined { return a.detail(name).Definitions }

// Lists returns a Lists input, in the author's order.
func (a *Args) Lists(name string) []List { return a.detail(name).Lists }

// Groups returns a Groups input.
func (a *Args) Groups(name string) []*Args { return a.detail(name).Groups }

// File returns a File input.
func (a *Args) File(name string) dataset.Source { return a.detail(name).File }

// Fit returns a Fit input.
func (a *Args) Fit(name string) *model.Fit { return a.detail(name).Fit }

// Formulas says how those variables of a Fit input that are no columns come from columns.
func (a *Args) Formulas(name string) map[string]means.Formula { return a.detail(name).Formulas }

// Numbers returns a Numbers input.
func (a *Args) Numbers(name string) []float64 {
	if lists := a.Lists(name); lists != nil {
		return lists[0].Values
	}
	return nil
}

// Errorf returns an error at an input, or at the analysis if it is absent.
func (a *Args) Errorf(name, format string, args ...any) error {
	return a.Wrap(name, fmt.Errorf(format, args...))
}

// Wrap places err at an input, unless it is nil or has a place already.
func (a *Args) Wrap(name string, err error) error {
	if arg := a.find(name); arg != nil {
		return arg.Position.Wrap(err)
	}
	return a.Position.Wrap(err)
}
