package formula

import (
	"math"
	"slices"
	"strings"

	"mkreport/internal/report/formula/builtin"
	"mkreport/internal/report/formula/syntax"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// comparison compares numbers and dates by value, and texts for equality.
type comparison struct {
	left, right operand
	holds       [3]bool // when left is below, equal to and above right
	label       *labelCheck
}

func (c *compiler) comparison(n *syntax.Node) (term, error) {
	if side := n.Operands[1]; (n.Text == "==" || n.Text == "!=") && c.isRange(side) {
		return nil, c.Failf(side, "%s is a subtraction; write x >= %s and x <= %s for a range, or put a label in quotes", c.Text(side), c.Text(side.Operands[0]), c.Text(side.Operands[1]))
	}
	left, right, err := c.sides(n.Operands[0], n.Operands[1])
	if err != nil {
		return nil, err
	}
	if err := c.checkTwoColumns(left, right); err != nil {
		return nil, err
	}
	holds := [3]bool{strings.ContainsAny(n.Text, "<!"), n.Text != "!=" && strings.Contains(n.Text, "="), strings.ContainsAny(n.Text, ">!")}
	if holds[0] == holds[2] {
		if err := c.checkCategories(left, right); err != nil {
			return nil, err
		}
	}
	label := c.labelCheck(left, right)
	if label != nil {
		label.isOrdered = holds[0] != holds[2]
	}
	return &comparison{left, right, holds, label}, nil
}

// checkTwoColumns refuses operands that are one column.
func (c *compiler) checkTwoColumns(left, right operand) error {
	if a, b := storedColumn(left.term), storedColumn(right.term); a != nil && b != nil && isSameColumn(a, b) {
		return c.Failf(left.node, "this compares the column %q with itself; put a text in double quotes, or use `group` for a value in each group", a.Name)
	}
	return nil
}

// lastName returns the name with which a path ends, and "" for anything else.
func lastName(n *syntax.Node) string {
	if last := len(n.Operands) - 1; n.Kind == syntax.PathNode && last >= 0 {
		n = n.Operands[last]
	}
	if n.IsName() || n.Kind == syntax.FieldNode {
		return n.Text
	}
	return ""
}

// storedColumn returns the column that t is a path to, or nil.
func storedColumn(t term) *result.Column {
	if p, ok := t.(*path); ok {
		return p.value.Column()
	}
	return nil
}

func isSameColumn(a, b *result.Column) bool {
	return a.SameCells(b) || a.Source().SameCells(b.Source()) && a.From != nil && b.From != nil && a.From.SameRows(b.From)
}

// sides compiles the two sides of a comparison. Where a column has the name of
// `each` or of a swept value, site == site and trial.site == site compare the
// column with that value.
func (c *compiler) sides(a, b *syntax.Node) (left, right operand, err error) {
	nodes, scopes := [2]*syntax.Node{a, b}, [2]Scope{c.Scope, c.Scope}
	columns, hasColumns := c.Env.(withColumns)
	for _, i := range [...]int{1, 0} {
		name := nodes[i].Text
		if !hasColumns || !nodes[i].IsName() || lastName(nodes[1-i]) != name || !columns.table.Has(name) {
			continue
		}
		if slot := slices.Index(c.Locals, name); slot >= 0 {
			scopes[1-i].Locals = slices.Clone(c.Locals)
			scopes[1-i].Locals[slot] = ""
		} else if name == c.Each {
			scopes[i].Env = columns.outer
		}
		break
	}
	var sides [2]operand
	defer func(scope Scope) { c.Scope = scope }(c.Scope)
	for i, n := range nodes {
		c.Scope = scopes[i]
		t, err := c.compile(n)
		if column := storedColumn(sides[0].term); err != nil && column != nil && n.IsName() && !slices.Contains(c.Env.Names(), n.Text) && slices.Contains(column.Labels(), n.Text) {
			err = c.Failf(n, "unknown name %s; put a text in double quotes, as in %[1]q", n.Text)
		}
		if err != nil {
			return left, right, err
		}
		sides[i] = operand{t, c.Expr, n}
	}
	return sides[0], sides[1], nil
}

// order returns 0, 1 or 2 where a is below, equal to or above b. Rounding noise is no difference.
func order(a, b wide.Number) int {
	if a.FitsFloat() && b.FitsFloat() && wide.Indistinct(a.Float(), b.Float()) {
		return 1
	}
	return 1 + a.Cmp(b)
}

func (c *comparison) isOrdered() bool { return c.holds[0] != c.holds[2] }

func (c *comparison) eval(f *Frame) (result.Value, error) {
	var values [2]result.Value
	if err := c.label.run(f); err != nil {
		return result.Value{}, err
	}
	operands := [...]*operand{&c.left, &c.right}
	for i, o := range operands {
		value, err := o.scalar(f)
		if err != nil || value.Kind() == result.KindUndefined {
			return value, err
		}
		values[i] = value
	}
	if values[0].Kind() == result.KindText && values[1].Kind() == result.KindText && !c.isOrdered() {
		return result.Bool((values[0].String() == values[1].String()) == c.holds[1]), nil
	}
	var numbers [2]wide.Number
	for i, value := range values {
		o, ok := operands[i], false
		numbers[i], ok = value.Number()
		if ok && value.Kind() != result.KindDate && values[1-i].Kind() == result.KindDate {
			return value, o.expr.Failf(o.node, "%s is a number, and is compared with a date; write a date as 2024-12-31, or take year(…) of the other", o.expr.Text(o.node))
		}
		if !ok {
			numbers[i], ok = syntax.NumberLike(value.String(), values[1-i].Kind())
		}
		switch {
		case ok:
		case o.node.Kind == syntax.LiteralNode && !c.isOrdered():
			return result.Bool(!c.holds[1]), nil // as for 2 and "4+" in a column of labels
		default:
			return value, o.refuse(f, value)
		}
	}
	return result.Bool(c.holds[order(numbers[0], numbers[1])]), nil
}

func (c *comparison) block(f *Frame, out []float64) (result.Kind, bool) {
	if c.label.run(f) != nil {
		return 0, false
	}
	below, equal, above := builtin.Indicator(c.holds[0]), builtin.Indicator(c.holds[1]), builtin.Indicator(c.holds[2])
	if codes, code, ok := c.label.codes(f); ok && !c.isOrdered() {
		for row, cell := range codes[f.row:][:len(out)] {
			switch {
			case cell < 0:
				out[row] = math.NaN()
			case cell == code:
				out[row] = equal
			default:
				out[row] = below
			}
		}
		return result.KindBool, true
	}
	buffers, _, ok := blocks(f, []operand{c.left, c.right}, len(out))
	defer f.release(buffers)
	outcomes, rights := [...]float64{math.NaN(), below, above, equal}, buffers[1][:len(out)]
	for row, left := range buffers[0] {
		right, outcome := rights[row], 0 // which is found without a branch that the data decide
		if left < right {
			outcome = 1
		}
		if left > right {
			outcome = 2
		}
		if wide.Indistinct(left, right) {
			outcome = 3
		}
		out[row] = outcomes[outcome]
	}
	return result.KindBool, ok
}
