package engine

import (
	"fmt"
	"slices"
	"strings"

	"mkreport/internal/formula"
	"mkreport/internal/nearest"
	"mkreport/internal/study"
	"mkreport/stats/result"
)

// column evaluates a formula for each row of a table.
func (e *Evaluator) column(table *result.Table, expr *formula.Expr, scope formula.Scope, frame *formula.Frame) (*result.Column, error) {
	scope.Env = formula.WithColumns(scope.Env, table)
	program, err := e.compile(expr, scope)
	if err != nil {
		return nil, err
	}
	return program.Column(frame, table.Len(), 0)
}

// named resolves a column's name or, failing that, a formula over the columns.
func (e *Evaluator) named(table *result.Table, c study.Column, scope formula.Scope, frame *formula.Frame) (*result.Column, error) {
	name := c.Value
	if slot := slices.Index(scope.Locals, name); slot >= 0 && frame.Locals[slot].Kind() == result.KindText {
		name, c.Formula = frame.Locals[slot].String(), nil // a sweep over columns
	}
	column, err := table.Column(name)
	if err == nil {
		return column, nil
	}
	// A bare word that names nothing, or words that are no formula, are a mistyped column.
	if c.Formula == nil {
		if _, similar := nearest.Find(name, table.Names()); !similar && c.Err != nil && strings.ContainsAny(name, "=<>+*^") {
			return nil, c.Err
		}
		return nil, c.Wrap(err)
	}
	if bare, ok := c.Formula.Name(); ok && !table.Has(bare) && e.spec.Find(bare) == nil && !slices.Contains(scope.Locals, bare) {
		return nil, c.Wrap(err)
	}
	if column, err = e.column(table, c.Formula.Expr, scope, frame); err != nil || table.Has(column.Name) && c.Formula.IsPath() {
		return column, err
	}
	return renamed(column, name), nil
}

// filter returns the rows of a table for which a condition holds, and a note if
// it is undefined for some.
func (e *Evaluator) filter(table *result.Table, where *study.Formula) (rows []int, note string, err error) {
	env, err := e.conditionEnv(table, where)
	if err != nil {
		return nil, "", err
	}
	program, err := e.compile(where.Expr, formula.Scope{Env: env})
	if err != nil {
		return nil, "", err
	}
	holds, err := program.Column(e.frame(), table.Len(), 0)
	if err != nil {
		return nil, "", err
	}
	rows, undefined := []int{}, 0
	floats, raw := holds.Raw()
	for row := range holds.Len() {
		if raw && floats[row] == 0 {
			continue
		}
		switch cell := holds.At(row); {
		case cell.Kind() == result.KindUndefined:
			undefined++
		case cell == result.Bool(true) || cell == result.Float(1):
			rows = append(rows, row)
		case cell.Kind() != result.KindBool && cell != result.Float(0):
			return nil, "", where.Errorf("`where` needs a condition, such as age >= 18, but in row %d this is %s", row+1, cell.Quoted())
		}
	}
	if undefined > 0 {
		note = fmt.Sprintf("Left out because a value in the condition is missing: %d of %d rows.", undefined, holds.Len())
	}
	return rows, note, nil
}

// conditionEnv gives a condition its names. A column shadows the study's names,
// but one that shadowed the value of `each` would put every row on every page.
func (e *Evaluator) conditionEnv(table *result.Table, where *study.Formula) (formula.Env, error) {
	each := e.spec.Each
	if each == nil || !table.Has(each.Name) || !slices.Contains(where.Names(), each.Name) || slices.Contains(e.running, each) {
		return formula.WithColumns(e, table), nil
	}
	name := formula.Quote(each.Name)
	if strings.Contains(where.Source, "."+name) {
		return formula.WithColumns(e, table.With(those(table.Columns, func(c *result.Column) bool { return c.Name != each.Name }))), nil
	}
	column := "DATASET." + name
	if series := each.Value.List; series.Column != nil {
		column = series.Column.Source
	}
	return nil, where.Errorf("%s is both a column and the page's value of `each`; write %s == %[1]s, or give `each` another name", name, column)
}
