package formula

import (
	"cmp"

	"mkreport/internal/report/formula/builtin"
	"mkreport/internal/report/formula/syntax"
	"mkreport/stats/result"
)

// valueCall is a call of a [builtin.ValueFunction].
type valueCall struct {
	*builtin.ValueFunction
	expr     *syntax.Expr
	node     *syntax.Node
	operands []operand
}

func (c *compiler) valueCall(n *syntax.Node, f *builtin.ValueFunction) (term, error) {
	if f.Apply == nil {
		return c.among(n)
	}
	private := c.private
	operands, err := c.operands(n.Operands)
	for _, o := range operands {
		if f.Name == "concat" {
			err = cmp.Or(err, checkSpelling(storedColumn(o.term)))
		}
	}
	if f.OnTable {
		c.private = private // a count of rows is no record
	}
	c.cost += lookupCost
	return &valueCall{f, c.Expr, n, operands}, err
}

func (c *valueCall) block(f *Frame, out []float64) (result.Kind, bool) { return fillUniform(f, c, out) }

func (c *valueCall) eval(f *Frame) (result.Value, error) {
	arguments := make([]result.Value, len(c.operands))
	for i, o := range c.operands {
		value, err := o.eval(f)
		switch {
		case err != nil || value.Kind() == result.KindUndefined && !c.SkipsMissing:
			return value, err
		case i == 0 && c.OnTable && value.Table() == nil:
			return value, o.expr.Failf(o.node, "%s needs a dataset, but %s is %v", c.Name, o.expr.Text(o.node), value.Kind())
		case !value.IsScalar() && (i > 0 || !c.OnTable):
			return value, o.refuse(f, value)
		}
		arguments[i] = value
	}
	value, err := c.Apply(arguments)
	if err != nil {
		return value, c.expr.Fail(c.node, err)
	}
	return value, nil
}

// among compiles among(x, a, b) as x == a or x == b. A column from elsewhere
// stands for all its values.
func (c *compiler) among(n *syntax.Node) (term, error) {
	var either operand
	for _, candidate := range n.Operands[1:] {
		own := c.own
		c.own = false
		probe, err := c.compile(candidate)
		if err != nil {
			return nil, err
		}
		next, set := operand{expr: c.Expr, node: n}, storedColumn(probe)
		if c.own || set == nil {
			next.term, err = c.comparison(&syntax.Node{Kind: syntax.OperatorNode, Text: "==", Operands: []*syntax.Node{n.Operands[0], candidate}, From: n.From, To: n.To, At: n.At})
		} else {
			next.term, err = c.membership(n.Operands[0], candidate, set)
		}
		if err != nil {
			return nil, err
		}
		c.own = c.own || own
		if either.term != nil {
			next.term = &logic{either, next, true}
		}
		either = next
		if c.size > mostExpanded {
			return nil, c.Failf(n, "this has too many values; put them in a list under `values`")
		}
	}
	return either.term, nil
}

// membership is whether a value is in a set.
type membership struct {
	x    operand
	keys map[result.Value]bool
}

func (c *compiler) membership(x, candidate *syntax.Node, set *result.Column) (term, error) {
	operands, err := c.operands([]*syntax.Node{x})
	if err != nil {
		return nil, err
	}
	m := &membership{operands[0], map[result.Value]bool{}}
	column, check := storedColumn(m.x.term), labelCheck{observed: set.From != nil}
	if column != nil && set.Len() > 0 && column.Source().Kind() != set.Kind() {
		return nil, c.Failf(candidate, "%s holds %v in each row, but %s holds %v", c.Text(x), column.Source().Kind(), c.Text(candidate), set.Kind())
	}
	for row := range set.Len() {
		value := set.At(row).Styled(result.StylePlain)
		m.keys[value] = true
		if column == nil || check.observed {
			continue
		}
		if err := check.check(column, value); err != nil {
			return nil, c.Failf(candidate, "%s %w", c.Text(x), err)
		}
	}
	return m, set.Ambiguity()
}

func (m *membership) block(*Frame, []float64) (result.Kind, bool) { return 0, false }

func (m *membership) eval(f *Frame) (result.Value, error) {
	value, err := m.x.scalar(f)
	if err != nil || value.Kind() == result.KindUndefined {
		return value, err
	}
	return result.Bool(m.keys[value.Styled(result.StylePlain)]), nil
}
