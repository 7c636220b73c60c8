// Package calc evaluates what a spec writes: formulas, lists, ranges, matrices,
// groups of definitions and conditions. It knows nothing of the order in which a
// study's names are computed, and only asks its scope for them.
package calc

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"mkreport/internal/base/limits"
	"mkreport/internal/report/formula"
	"mkreport/internal/report/formula/syntax"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// MostErrors ends the search for errors, since suggesting a name takes time.
const MostErrors = 100

// Calculator evaluates formulas in one scope. Copies of it share one [Memory].
type Calculator struct {
	Context context.Context // carries the work budget
	Spec    *study.Spec
	Limits  limits.Set
	// In a Scope that is Passing, cells do not add up towards the limit, and jobs
	// keep to one goroutine, because a path may compute something while a formula runs.
	formula.Scope
	// Compiled, if set, is told each program.
	Compiled func(*formula.Program)
	*Memory

	frame *formula.Frame // of a sweep's goroutine, with the swept values
}

// Memory is what a study's calculators keep between formulas.
type Memory struct {
	cells   atomic.Int64
	indexes formula.Indexes
	joined  joined
}

// WithLocals returns a calculator for one goroutine, in which the locals of the
// scope have values that the caller sets in its frame.
func (c Calculator) WithLocals() *Calculator {
	c.frame = c.NewFrame(make([]result.Value, len(c.Locals))...)
	return &c
}

// Over returns a calculator in which the columns of a table are names.
func (c Calculator) Over(table *result.Table) *Calculator {
	c.Env = formula.WithColumns(c.Env, table)
	return &c
}

// Frame returns the frame that holds the values of the scope's locals.
func (c *Calculator) Frame() *formula.Frame {
	if c.frame == nil {
		return c.NewFrame()
	}
	return c.frame
}

// NewFrame returns a frame with these values of locals.
func (c *Calculator) NewFrame(locals ...result.Value) *formula.Frame {
	f := formula.NewFrame(c.Context, locals...)
	f.Workers = c.Workers()
	return f
}

// Workers returns how many goroutines a job may use, where 0 is all cores.
func (c *Calculator) Workers() int {
	if c.Passing {
		return 1
	}
	return 0
}

// Compile compiles a formula that may also use further locals. It charges for
// that, because a "what if" compiles again and again.
func (c *Calculator) Compile(expr *syntax.Expr, locals ...string) (*formula.Program, error) {
	const stepsPerByte, stepsPerTerm = 100, 100
	scope := c.Scope
	scope.Indexes = &c.indexes
	scope.Locals = append(slices.Clip(scope.Locals), locals...)
	program, err := formula.Compile(expr, scope)
	if err != nil {
		return nil, err
	}
	if err := work.Spend(c.Context, stepsPerByte*float64(10+len(expr.Source))+stepsPerTerm*float64(program.Size)); err != nil {
		return nil, expr.Wrap(err)
	}
	if c.Compiled != nil {
		c.Compiled(program)
	}
	return program, nil
}

func evaluate[T result.Value | wide.Number](c *Calculator, expr *syntax.Expr, run func(*formula.Program, *formula.Frame) (T, error)) (value T, err error) {
	program, err := c.Compile(expr)
	if err != nil {
		return value, err
	}
	return run(program, c.Frame())
}

// Eval evaluates a formula.
func (c *Calculator) Eval(expr *syntax.Expr) (result.Value, error) {
	return evaluate(c, expr, (*formula.Program).Eval)
}

// Scalar evaluates a formula that must give a single value.
func (c *Calculator) Scalar(expr *syntax.Expr) (result.Value, error) {
	return evaluate(c, expr, (*formula.Program).Scalar)
}

// Number evaluates a formula that must give a number.
func (c *Calculator) Number(expr *syntax.Expr) (wide.Number, error) {
	return evaluate(c, expr, (*formula.Program).Number)
}

// Table evaluates a formula that must give a table.
func (c *Calculator) Table(f *study.Formula) (*result.Table, error) {
	value, err := c.Eval(f.Expr)
	if err != nil {
		return nil, err
	}
	return AsTable(f, value)
}

// AsTable returns the table that is the value of f, or an error that names the tables within it.
func AsTable(f *study.Formula, value result.Value) (*result.Table, error) {
	if table := value.Table(); table != nil {
		return table, nil
	}
	var tables []string
	for _, name := range value.Names() {
		if field, _ := value.Field(name); field.Table() != nil {
			tables = append(tables, f.Source+"."+result.QuoteName(name))
		}
	}
	if tables != nil {
		return nil, f.Errorf("%s is %v, not a table; its tables are %s", f.Source, value.Kind(), strings.Join(tables, ", "))
	}
	return nil, f.Errorf("%s is %v, not a table", f.Source, value.Kind())
}

// Hold counts cells that stay in memory, and refuses too many.
func (c *Calculator) Hold(cells float64) error {
	const stepsPerCell = 5
	if err := c.Limits.Check(limits.Cells, cells); err != nil {
		return err
	}
	if !c.Passing && c.cells.Add(int64(cells)) > c.Limits.Of(limits.Cells) {
		c.cells.Add(-int64(cells))
		return c.Limits.Exceeded(limits.Cells)
	}
	return work.Spend(c.Context, stepsPerCell*cells)
}

// Cells counts the cells of columns by the memory that they take.
func Cells(columns ...*result.Column) (cells float64) {
	const mixedCell = 7 // a result.Value, against a float64
	for _, column := range columns {
		if column.Unread() {
			continue
		}
		if column.IsMixed() {
			cells += mixedCell * float64(column.Len())
		} else {
			cells += float64(column.Len())
		}
	}
	return cells
}
