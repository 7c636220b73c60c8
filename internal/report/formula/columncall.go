package formula

import (
	"errors"
	"math"
	"sync"

	"mkreport/internal/base/lists"
	"mkreport/internal/report/formula/builtin"
	"mkreport/internal/report/formula/syntax"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// columnCall is a call of a [builtin.ColumnFunction].
type columnCall struct {
	*builtin.ColumnFunction
	expr      *syntax.Expr
	node      *syntax.Node
	column    *Program
	arguments []operand
	subset    *subset        // if set, the only rows that add to a sum
	groups    *result.Groups // nil unless it works in each group
	// shared, if set, keeps the value for all goroutines, since no local can change it.
	shared    *sharedValue
	summaries *result.Table // if set, a summary has one row for each group, as this table has
}

func (c *compiler) columnCall(n *syntax.Node) (term, error) {
	call := &columnCall{ColumnFunction: builtin.FindColumnFunction(n.Text, len(n.Operands)), expr: c.Expr, node: n}
	inner := compiler{Expr: c.Expr, Scope: c.Scope, arguments: c.arguments, inBody: c.inBody}
	inner.Random = false
	if call.Summary != nil {
		inner.Summaries = nil
	}
	root, operands, err := inner.columnArgument(n)
	if err != nil {
		return nil, err
	}
	if call.Name == "count" && isCondition(root) {
		return nil, c.Failf(n, "count takes every cell that is not missing, true or false; to count the rows that meet a condition, write sum(%s)", c.Text(n.Operands[0]))
	}
	call.column = &Program{Expr: c.Part(n), root: root, cost: inner.cost, Size: inner.size, private: inner.private, summed: call.Sums}
	if len(n.Operands) > 0 {
		call.column.Expr = c.Part(n.Operands[0])
	}
	if inner.own && !call.SpansGroups {
		call.groups, call.summaries = c.Groups, c.Summaries
	}
	if call.Name == "sum" && call.groups == nil {
		call.column, call.subset = call.column.Subtotals(), c.subset(root)
	}
	c.size, c.slots, c.expanded = c.size+inner.size, append(c.slots, inner.slots...), c.expanded+inner.expanded
	if call.Series != nil || call.Picks || call.groups != nil {
		c.private, c.lookups = c.private || inner.private, append(c.lookups, inner.lookups...)
	}
	if call.Series != nil || call.groups != nil && call.summaries == nil {
		c.own = c.own || inner.own
	}
	slots := len(c.slots)
	call.arguments, err = c.operands(operands)
	if len(inner.slots) == 0 && len(c.slots) == slots && (call.groups != nil || call.Series != nil) {
		call.shared = new(sharedValue)
	}
	return call, err
}

// columnArgument compiles the first argument of a call, and returns the others.
// For count() it is a column with a value in each row at hand.
func (c *compiler) columnArgument(n *syntax.Node) (t term, others []*syntax.Node, err error) {
	if len(n.Operands) > 0 {
		t, err = c.compile(n.Operands[0])
		return t, n.Operands[1:], err
	}
	columns, ok := c.Env.(withColumns)
	if !ok {
		return nil, nil, c.Failf(n, "count() needs rows at hand; name a table or a column, as in count(trial)")
	}
	rows := result.Floats("", make([]float64, columns.table.Len()))
	c.own, rows.From = true, columns.table
	return &path{expr: c.Expr, node: n, fixed: true, value: rows.Value()}, nil, nil
}

func (c *columnCall) block(*Frame, []float64) (result.Kind, bool) { return 0, false } // its memo has the block

// eval returns a whole column for a series, and for a summary of groups.
func (c *columnCall) eval(f *Frame) (result.Value, error) {
	if s := c.shared; s != nil {
		s.once.Do(func() { s.value, s.err = c.compute(f) })
		return s.value, s.err
	}
	return c.compute(f)
}

type sharedValue struct {
	once  sync.Once
	value result.Value
	err   error
}

// cells evaluates the first argument, in only the rows that matter if those are few.
func (c *columnCall) cells(f *Frame) (result.Value, error) {
	if rows := c.subset.rows(f); rows != nil {
		leave := f.enterRows(c.subset.column.Len())
		column, err := c.column.oneByOne(f, rows)
		leave()
		if err != nil {
			return result.Value{}, err
		}
		// Otherwise all rows are read: an error must name the true row, and their zeros give a total.
		if _, isNumbers := column.Raw(); isNumbers && !column.IsEmpty() {
			return column.Value(), nil
		}
	}
	return c.column.whole(f)
}

func (c *columnCall) compute(f *Frame) (result.Value, error) {
	value, err := c.cells(f)
	column, text := value.Column(), c.expr.Text(c.column.Expr.Root)
	switch {
	case err != nil:
		return value, err
	case value.Table() != nil && c.Name == "count":
		return result.Count(value.Table().Len()), value.Table().Doubt()
	case value.Table() != nil:
		return value, c.expr.Failf(c.node, "%s needs a column, as in %s.name", c.Name, text)
	case column == nil:
		return value, c.expr.Failf(c.node, "%s needs a column, but %s is %v", c.Name, text, value.Kind())
	}
	arguments := make([]result.Value, len(c.arguments))
	for i, o := range c.arguments {
		arguments[i], err = o.number(f)
		if err != nil || arguments[i].Kind() == result.KindUndefined {
			return arguments[i], err
		}
	}
	err = f.spend(c.Cost * float64(column.Len()))
	if err == nil {
		value, err = c.apply(column, arguments)
	}
	if err != nil {
		return value, c.expr.Fail(c.node, err)
	}
	return value, nil
}

func (c *columnCall) apply(column *result.Column, arguments []result.Value) (result.Value, error) {
	if c.Summary != nil && c.groups == nil {
		value, err := c.Summary(column, arguments)
		if row, ok := value.Number(); ok && c.Picks {
			value = column.At(int(row.Float()))
		}
		return value, err
	}
	if c.groups != nil && column.Len() != len(c.groups.Of) {
		return result.Value{}, errors.New("this mixes the rows of a group with its summaries")
	}
	out, err := c.inGroups(column, arguments)
	if err != nil {
		return result.Value{}, err
	}
	if c.Picks {
		out = column.Select(rowNumbers(out))
	} else if c.Name == "min" || c.Name == "max" {
		out.WithSource(column.Source()) // these are some of its cells, so its coding holds
	}
	from := column.From
	if c.Summary != nil && c.summaries != nil {
		from = c.summaries
	} else if c.Summary != nil {
		out = out.Select(lists.Map(c.groups.Of, func(group int32) int { return int(group) }))
	}
	out.From, out.Private = from, column.Private
	return out.Value(), nil
}

// inGroups returns a cell for each group from a summary, and one for each row from a series.
func (c *columnCall) inGroups(column *result.Column, arguments []result.Value) (*result.Column, error) {
	if c.groups == nil {
		return c.Series(column, arguments)
	}
	groupsInPiece := max(1, c.groups.Len()*work.RangeSize/max(1, len(c.groups.Of)))
	pieces := make([]*result.Column, (c.groups.Len()+groupsInPiece-1)/groupsInPiece)
	err := work.Each(len(pieces), func(i int) (err error) {
		pieces[i], err = c.inSomeGroups(column, arguments, i*groupsInPiece, min((i+1)*groupsInPiece, c.groups.Len()))
		return err
	})
	if err != nil {
		return nil, err
	}
	out := result.Concat("", pieces)
	if c.Series == nil {
		return out, nil
	}
	places := make([]int, out.Len())
	for place, row := range c.groups.Ordered() {
		places[row] = place
	}
	return out.Select(places).WithSource(nil), nil
}

// inSomeGroups returns the cells of the groups from ≤ group < to, in turn.
func (c *columnCall) inSomeGroups(column *result.Column, arguments []result.Value, from, to int) (*result.Column, error) {
	var cells result.Builder
	selection := column.Selector()
	for group := from; group < to; group++ {
		rows := c.groups.Rows(group)
		add := func(cell result.Value) {
			if x, ok := cell.Number(); ok && c.Picks {
				cell = result.Count(rows[int(x.Float())])
			} else if cell.Kind() == result.KindUndefined && len(rows) > 0 && !column.IsMixed() {
				cell = result.Value{} // a group that has too few values is only missing
			}
			cells.Append(cell)
		}
		if c.Summary != nil {
			value, err := c.Summary(selection(rows), arguments)
			if err != nil {
				return nil, err
			}
			add(value)
			continue
		}
		values, err := c.Series(selection(rows), arguments)
		if err != nil {
			return nil, err
		}
		for row := range values.Len() {
			add(values.At(row))
		}
	}
	return cells.Column(""), nil
}

// rowNumbers reads a column of row numbers, with -1 for a missing one.
func rowNumbers(column *result.Column) []int {
	numbers, _ := column.Floats() // they are whole numbers
	rows := make([]int, len(numbers))
	for i, x := range numbers {
		rows[i] = -1
		if !math.IsNaN(x) {
			rows[i] = int(x)
		}
	}
	return rows
}
