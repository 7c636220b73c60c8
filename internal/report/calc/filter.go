package calc

import (
	"mkreport/internal/report/formula"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
)

// Filter returns the rows of a table for which a condition holds, with a note if
// it is undefined for some.
func (c *Calculator) Filter(table *result.Table, where *study.Formula) (*result.Table, error) {
	program, err := c.Over(table).Compile(where.Expr)
	if err != nil {
		return nil, err
	}
	rows, undefined := c.indexed(table, where, program)
	if rows == nil {
		if rows, undefined, err = c.meeting(table, where, program); err != nil {
			return nil, err
		}
	}
	kept := table.Select(rows)
	switch {
	case len(rows) == 0 && table.Len() > 0:
		kept.Notes = append(kept.Notes, result.Notef("No row meets the condition."))
	case undefined > 0:
		kept.Notes = append(kept.Notes, result.Notef("Left out because a value in the condition is missing: %d of %d rows.", undefined, table.Len()))
	}
	return kept, nil
}

// meeting evaluates the condition in each row.
func (c *Calculator) meeting(table *result.Table, where *study.Formula, program *formula.Program) (rows []int, undefined int, err error) {
	holds, err := program.Over(c.Frame(), table)
	if err != nil {
		return nil, 0, err
	}
	rows = []int{}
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
			return nil, 0, where.Errorf("`where` needs a condition, such as age >= 18, but in row %d this is %s", row+1, cell.Quoted())
		}
	}
	return rows, undefined, nil
}

// indexed answers the usual condition of a page or a sweep, that a column equals
// one value, from one pass over the column for all values. It returns no rows
// for any other condition, and for one that is asked only once.
func (c *Calculator) indexed(table *result.Table, where *study.Formula, program *formula.Program) (rows []int, undefined int) {
	column, value, ok := program.Equality(c.Frame(), table)
	if !ok {
		return nil, 0
	}
	index, known := c.indexes.Of(where.Root, column)
	if !known {
		return nil, 0
	}
	return index.Rows(value), len(index.Rows(result.Value{}))
}
