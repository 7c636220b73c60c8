package formula

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"mkreport/internal/report/formula/builtin"
	"mkreport/internal/report/formula/syntax"
	"mkreport/stats/result"
)

// truth evaluates a condition. If it is undefined, value says why.
func (o operand) truth(f *Frame) (value result.Value, holds, known bool, err error) {
	value, err = o.number(f)
	x, known := value.Number()
	return value, !x.IsZero(), known && err == nil, err
}

// choice is c ? a : b. Only the branch that is taken is evaluated.
type choice struct{ condition, then, otherwise operand }

func (c *choice) eval(f *Frame) (result.Value, error) {
	value, holds, known, err := c.condition.truth(f)
	switch {
	case !known:
		return value, err
	case holds:
		return c.then.eval(f)
	}
	return c.otherwise.eval(f)
}

// choice compiles c ? a : b. A branch that is NA, where nothing has that name, is a missing value.
func (c *compiler) choice(n *syntax.Node) (term, error) {
	var parts [3]operand
	for i, part := range n.Operands {
		parts[i] = operand{&constant{}, c.Expr, part}
		if i > 0 && part.IsName() && part.Text == "NA" && !slices.Contains(slices.Concat(c.Locals, c.Env.Names()), part.Text) {
			continue
		}
		var err error
		if parts[i].term, err = c.compile(part); err != nil {
			return nil, err
		}
	}
	return &choice{parts[0], parts[1], parts[2]}, nil
}

func (c *choice) block(f *Frame, out []float64) (result.Kind, bool) {
	buffers, kind, ok := blocks(f, []operand{c.condition, c.then, c.otherwise}, len(out))
	defer f.release(buffers)
	for row, condition := range buffers[0] {
		switch {
		case condition == 0:
			out[row] = buffers[2][row]
		case math.IsNaN(condition):
			out[row] = condition
		default:
			out[row] = buffers[1][row]
		}
	}
	return kind, ok && kind != result.KindUndefined
}

// logic is "and" or "or". An undefined operand matters only if the other does
// not settle the answer.
type logic struct {
	left, right operand
	settling    bool // the truth that settles it: true for "or"
}

func (l *logic) eval(f *Frame) (result.Value, error) {
	outcome := result.Bool(!l.settling)
	for _, o := range [...]*operand{&l.left, &l.right} {
		switch value, holds, known, err := o.truth(f); {
		case err != nil:
			return value, err
		case !known:
			outcome = value
		case holds == l.settling:
			return result.Bool(holds), nil
		}
	}
	return outcome, nil
}

func (l *logic) block(f *Frame, out []float64) (result.Kind, bool) {
	buffers, _, ok := blocks(f, []operand{l.left, l.right}, len(out))
	defer f.release(buffers)
	settles := func(x float64) bool { return (math.Abs(x) > 0) == l.settling && !math.IsNaN(x) }
	settled, unsettled := builtin.Indicator(l.settling), builtin.Indicator(!l.settling)
	for row, a := range buffers[0] {
		if b := buffers[1][row]; settles(a) || settles(b) {
			out[row] = settled
		} else {
			out[row] = unsettled + 0*a + 0*b // missing if either is
		}
	}
	return result.KindBool, ok
}

// missing is missing(x).
type missing struct{ operand operand }

func (m *missing) eval(f *Frame) (result.Value, error) {
	value, err := m.operand.scalar(f)
	return result.Bool(value.Kind() == result.KindUndefined), err
}

func (m *missing) block(f *Frame, out []float64) (result.Kind, bool) {
	_, ok := m.operand.block(f, out)
	for row, x := range out {
		out[row] = builtin.Indicator(math.IsNaN(x))
	}
	return result.KindBool, ok
}

// isCondition reports whether a term is written as a test, unlike a stored column of true and false.
func isCondition(t term) bool {
	switch t := t.(type) {
	case *comparison, *logic, *missing, *membership:
		return true
	case *call:
		return t.function.Kind == result.KindBool
	}
	return false
}

// continuesList reports whether a condition is followed by a bare value, as in
// site == 1 or 2, which would hold in every row.
func continuesList(condition, next *syntax.Node) bool {
	isValue := func(n *syntax.Node) bool { return n.Kind == syntax.LiteralNode && n.Value.Kind() != result.KindBool }
	return isValue(next) && condition.Kind == syntax.OperatorNode && (condition.Text == "==" || condition.Text == "!=") &&
		condition.Operands[0].Kind == syntax.PathNode && isValue(condition.Operands[1])
}

// isRange reports whether two rising numbers are joined by a bare hyphen, as in age == 60-70.
func (c *compiler) isRange(n *syntax.Node) bool {
	if n.Kind != syntax.OperatorNode || n.Text != "-" || len(n.Operands) != 2 {
		return false
	}
	from, to, _ := strings.Cut(c.Text(n), "-")
	low, err := strconv.ParseFloat(from, 64)
	high, failed := strconv.ParseFloat(to, 64)
	return err == nil && failed == nil && low < high
}

// isSettled reports whether a condition is x != 1 or x != 2, which always
// holds, or x == 1 and x == 2, which never does.
func (c *compiler) isSettled(n *syntax.Node) bool {
	a, b := n.Operands[0], n.Operands[1]
	fits := func(side *syntax.Node) bool {
		return side.Kind == syntax.OperatorNode && side.Text == map[string]string{"or": "!=", "and": "=="}[n.Text] &&
			side.Operands[0].Kind == syntax.PathNode && side.Operands[1].Kind == syntax.LiteralNode
	}
	return fits(a) && fits(b) && c.Text(a.Operands[0]) == c.Text(b.Operands[0]) && !result.SameKey(a.Operands[1].Value, b.Operands[1].Value)
}
