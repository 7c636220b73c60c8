package calc

import (
	"slices"
	"strings"

	"mkreport/internal/base/nearest"
	"mkreport/internal/report/formula/syntax"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
)

// Column evaluates a formula for each row of a table.
func (c *Calculator) Column(table *result.Table, expr *syntax.Expr) (*result.Column, error) {
	program, err := c.Over(table).Compile(expr)
	if err != nil {
		return nil, err
	}
	column, err := program.Over(c.Frame(), table)
	if err != nil {
		return nil, err
	}
	column = column.Named(column.Name)
	column.Reads = nil
	if expr.Root.Kind == syntax.CallNode && expr.Root.Text == "concat" && column.Private && !c.Passing {
		c.joined.add(column)
	}
	// In a bootstrap of sites, concat(site, id) or 100 * site + id must tell a site's copies
	// apart too. Other formulas would identify the sites of a small draw by chance.
	joinsKeys := expr.Root.Text == "concat" || expr.Root.Text == "+"
	for _, name := range expr.Names() {
		if read := table.Get(name); read != nil {
			column.Reads = append(column.Reads, read.Roots()...)
			if read.Copies != nil && joinsKeys && column.Copies == nil && column.Identifies(read) {
				column.Copies = read.Copies
			}
		}
	}
	slices.Sort(column.Reads)
	column.Reads = slices.Compact(column.Reads)
	return column, nil
}

// Named resolves a column's name or, failing that, a formula over the columns.
func (c *Calculator) Named(table *result.Table, named study.Column) (*result.Column, error) {
	name, f := named.Value, named.Formula
	if text, ok := c.SweptText(name); ok {
		name, f = text, nil
	}
	column, err := table.Column(name)
	if err == nil {
		return column, nil
	}
	// A bare word that names nothing, or words that are no formula, are a mistyped column.
	if f == nil {
		if _, similar := nearest.Find(name, table.Names()); !similar && named.Err != nil && strings.ContainsAny(name, "=<>+*^") {
			return nil, named.Err
		}
		return nil, named.Wrap(err)
	}
	if bare, ok := f.Name(); ok && !table.Has(bare) && c.Spec.Find(bare) == nil && !slices.Contains(c.Locals, bare) {
		return nil, named.Wrap(err)
	}
	column, err = c.Column(table, f.Expr)
	if err != nil || table.Has(column.Name) && f.IsPath() {
		return column, err
	}
	return column.Named(name), nil
}

// SweptText returns the present value of a swept name, if that is a text, as it is in a sweep over columns.
func (c *Calculator) SweptText(name string) (string, bool) {
	if slot := slices.Index(c.Locals, name); slot >= 0 && c.frame.Locals[slot].Kind() == result.KindText {
		return c.frame.Locals[slot].String(), true
	}
	return "", false
}
