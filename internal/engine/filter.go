package engine

import (
	"fmt"
	"slices"
	"strings"

	"mkreport/internal/formula"
	"mkreport/internal/study"
	"mkreport/stats/result"
)

// filter returns the rows of a table for which a condition holds, and a note if
// it is undefined for some.
func (e *Evaluator) filter(table *result.Table, where *study.Formula) (rows []int, note string, err error) {
	env, err := e.conditionEnv(table, where)
	if err != nil {
		return nil, "", err
	}
	if rows, undefined, ok := e.pageRows(table, where); ok {
		return rows, leftOut(undefined, table), nil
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
	return rows, leftOut(undefined, table), nil
}

func leftOut(undefined int, table *result.Table) string {
	if undefined == 0 {
		return ""
	}
	return fmt.Sprintf("Left out because a value in the condition is missing: %d of %d rows.", undefined, table.Len())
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

// grouping is the rows of a column by their values.
type grouping struct {
	column *result.Column
	rows   map[result.Value][]int
}

// pageRows answers the usual condition under `each`, that a column equals the
// page's value, from one pass over the column for all pages.
func (e *Evaluator) pageRows(table *result.Table, where *study.Formula) (rows []int, undefined int, ok bool) {
	each := e.spec.Each
	if !slices.Contains(e.replaced, each) {
		return nil, 0, false
	}
	other, name, _ := strings.Cut(where.Source, "==")
	if strings.TrimSpace(other) == formula.Quote(each.Name) {
		other, name = name, other
	}
	if strings.TrimSpace(name) != formula.Quote(each.Name) {
		return nil, 0, false
	}
	column, value := e.storedColumn(table, other), e.outcome(each).value
	if column == nil || column.Len() != table.Len() || column.Doubt != nil || column.IsMixed() {
		return nil, 0, false
	}
	g := e.groupings[where]
	if g.column != column {
		g = grouping{column, map[result.Value][]int{}}
		for row := range column.Len() {
			g.rows[column.At(row)] = append(g.rows[column.At(row)], row)
		}
		e.groupings[where] = g
	}
	e.use(each)
	rows, ok = g.rows[value]
	return rows, len(g.rows[result.Value{}]), ok
}

// storedColumn returns the column that a text names, as name or dataset.name, or nil.
func (e *Evaluator) storedColumn(table *result.Table, text string) *result.Column {
	expr, err := formula.Parse(text, e.Limits)
	if err != nil {
		return nil
	}
	if name, ok := expr.Name(); ok {
		return table.Get(name)
	}
	if dataset, name, ok := expr.ColumnPath(); ok && !table.Has(dataset) {
		if source, err := e.Bind(dataset); source != nil && err == nil {
			if value, _ := source(nil); value.Table() != nil {
				return value.Table().Get(name)
			}
		}
	}
	return nil
}
