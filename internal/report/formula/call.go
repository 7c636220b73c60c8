package formula

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"mkreport/internal/base/lists"
	"mkreport/internal/report/formula/builtin"
	"mkreport/internal/report/formula/syntax"
	"mkreport/stats/dist"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// number evaluates an operand that must be a number, a date, a truth value or undefined.
func (o *operand) number(f *Frame) (result.Value, error) {
	value, err := o.eval(f)
	if err == nil && value.Kind() > result.KindDate {
		err = o.refuse(f, value)
	}
	return value, err
}

// scalar evaluates an operand that must be a single value of any kind.
func (o *operand) scalar(f *Frame) (result.Value, error) {
	value, err := o.eval(f)
	if err == nil && !value.IsScalar() {
		err = o.refuse(f, value)
	}
	return value, err
}

// refuse explains why the operand's value is not the single number that is needed.
func (o operand) refuse(f *Frame, value result.Value) error {
	text := o.expr.Text(o.node)
	switch value.Kind() {
	case result.KindText:
		if path, ok := o.term.(*path); ok {
			if cell, ok := path.cell(f); ok && cell.Column.Ambiguity() != nil {
				return cell.Column.Ambiguity()
			} else if ok && cell.Column.Origin != nil {
				_, err := cell.Column.Number(cell.Row)
				return err
			}
		}
		return o.expr.Failf(o.node, "a number is needed here, not the text %s", value.Quoted())
	case result.KindUndefined:
		if value.Reason() == "" {
			return o.expr.Failf(o.node, "%s is missing, and a number is needed here", text)
		}
		return o.expr.Failf(o.node, "%s is undefined: %s", text, value.Reason())
	case result.KindColumn:
		return o.expr.Failf(o.node, "%s is a whole column; look up one row by its key, or take a summary such as mean(…)", text)
	case result.KindTable:
		return o.expr.Failf(o.node, "%s is a table; pick a cell, as in %[1]s[key].column", text)
	}
	return o.expr.Failf(o.node, "%s is %v; pick one of them: %s", text, value.Kind(), strings.Join(value.Names(), ", "))
}

// call is a function or an arithmetic operator, applied to numbers.
type call struct {
	expr     *syntax.Expr
	node     *syntax.Node
	function *builtin.Function
	operands []operand
}

// dates tells which of a call's arguments are dates.
type dates struct {
	count int
	first bool
}

// plainNumber returns a number that is at hand, without the cost of passing a whole value.
func plainNumber(f *Frame, t term) (wide.Number, bool) {
	switch t := t.(type) {
	case *constant:
		return t.value.Quantity()
	case *path:
		if t.slot >= 0 && len(t.steps) == 0 {
			return f.Locals[t.slot].Quantity()
		}
		return t.value.Quantity()
	}
	return wide.Number{}, false
}

// arguments evaluates the operands onto the frame's stack, where they last until
// the next evaluation. At an undefined one it returns that, and no arguments.
func (c *call) arguments(f *Frame) (arguments []wide.Number, d dates, undefined result.Value, err error) {
	base := len(f.stack)
	for i := range c.operands {
		if x, ok := plainNumber(f, c.operands[i].term); ok {
			f.stack = append(f.stack, x)
			continue
		}
		value, err := c.operands[i].number(f)
		x, defined := value.Number()
		if err != nil || !defined {
			f.stack = f.stack[:base]
			return nil, d, value, err
		}
		if value.Kind() == result.KindDate {
			d = dates{d.count + 1, d.first || i == 0}
		}
		f.stack = append(f.stack, x)
	}
	arguments, f.stack = f.stack[base:], f.stack[:base]
	return arguments, d, undefined, nil
}

func (c *call) eval(f *Frame) (result.Value, error) {
	const calendar = 2_900_000 // days from 1970, within which a year has four digits at most
	arguments, dates, undefined, err := c.arguments(f)
	if arguments == nil {
		return undefined, err
	}
	if dates.count > 0 && f.solving == 0 && c.takesDateForNumber(dates, arguments) {
		return result.Value{}, c.expr.Failf(c.node, "%s sets a number against a date; write a date as 2024-12-31, or take year(…) of the other", c.expr.Text(c.node))
	}
	x, err := c.apply(f, arguments)
	switch {
	case err != nil:
		return result.Value{}, c.undefined(f, arguments, err)
	case c.function.Kind == result.KindBool:
		return result.Bool(!x.IsZero()), nil
	case dates.count > 0 && c.keepsDate(dates) && math.Abs(x.Float()) < calendar:
		return result.Date(x.Float()), nil
	}
	return result.Number(x), nil
}

// Numbers between these may be meant as years.
const firstYear, lastYear = 1800, 2200

// takesDateForNumber reports whether the call is such as 2024 - born, seen - 31/12/2024 or min(seen, 2024).
// A larger number than a year may well be a count of days, such as the midpoint of two dates.
func (c *call) takesDateForNumber(d dates, arguments []wide.Number) bool {
	isSmall := func(x wide.Number) bool { return 0 <= x.Float() && x.Float() < lastYear }
	switch c.function.Name {
	case "-":
		return len(c.operands) == 2 && (!d.first && isSmall(arguments[0]) || isSlashedDate(c.operands[1].node))
	case "min", "max":
		return d.count < len(c.operands) && slices.ContainsFunc(arguments, isSmall)
	}
	return false
}

// isSlashedDate reports whether n is a year and two more numbers, with slashes between them.
func isSlashedDate(n *syntax.Node) bool {
	dividesByNumber := func(n *syntax.Node) bool {
		return n.Kind == syntax.OperatorNode && n.Text == "/" && n.Operands[1].Kind == syntax.LiteralNode
	}
	isYear := func(n *syntax.Node) bool { // and not an hour, as in 1/24/60
		x, _ := n.Value.Number()
		return firstYear < x.Float() && x.Float() < lastYear
	}
	return dividesByNumber(n) && dividesByNumber(n.Operands[0]) && n.Operands[0].Operands[0].Kind == syntax.LiteralNode &&
		slices.ContainsFunc([]*syntax.Node{n.Operands[0].Operands[0], n.Operands[1]}, isYear)
}

// keepsDate reports whether the call gives a date: a date moved by some days,
// or to a whole day, or the earliest or latest of several.
func (c *call) keepsDate(d dates) bool {
	switch c.function.Name {
	case "+":
		return d.count == 1
	case "-":
		return len(c.operands) == 2 && d == dates{1, true}
	case "min", "max", "floor", "ceil", "round":
		return d.count == len(c.operands)
	}
	return false
}

var (
	errUndefined = errors.New("is undefined")
	errTooLarge  = errors.New("is too large: the exponent would pass 10^15")
	errNoUnits   = errors.New("cannot be told, since a number keeps only about 16 digits")
)

func (c *call) apply(f *Frame, arguments []wide.Number) (wide.Number, error) {
	// A solver probes the ends of an infinite range, where a limit is the right answer.
	strict := f.solving == 0
	if c.function.Narrow && strict && slices.ContainsFunc(arguments[c.function.WideArguments:], func(x wide.Number) bool { return !x.FitsFloat() }) {
		return wide.Number{}, builtin.ErrTooWide
	}
	if c.function.NeedsUnits && strict && math.Abs(arguments[0].Float()) > 1<<53 {
		return wide.Number{}, errNoUnits
	}
	x, err := c.function.Apply(arguments)
	switch {
	case errors.Is(err, builtin.ErrTooWide):
		return x, err
	case err != nil:
		return x, fmt.Errorf("is undefined: %w", err)
	case x.IsNaN():
		return x, errUndefined
	case x.IsInf() && strict && c.function.Grows && !slices.ContainsFunc(arguments, func(x wide.Number) bool { return x.IsInf() || x.IsZero() }):
		return x, errTooLarge
	case c.function.Adds && f.tidies() && x.FitsFloat():
		return wide.New(wide.Tidy(x.Float(), max(math.Abs(arguments[0].Float()), math.Abs(arguments[1].Float())))), nil
	}
	return x, nil
}

// undefined describes a call that failed, with its arguments' values.
func (c *call) undefined(f *Frame, arguments []wide.Number, problem error) error {
	values := lists.Map(arguments, func(x wide.Number) string { return printed.Default(x).String() })
	evaluated := c.function.Name + "(" + strings.Join(values, ", ") + ")"
	if c.node.Kind == syntax.OperatorNode {
		evaluated = strings.Join(values, " "+c.function.Name+" ")
	}
	text := c.expr.Text(c.node)
	if slices.ContainsFunc(c.operands, func(o operand) bool { return o.node.Kind != syntax.LiteralNode }) && strings.ReplaceAll(evaluated, "−", "-") != text {
		text += ", which is " + evaluated + ","
	}
	if f.row != noRow {
		text = fmt.Sprintf("in row %d, %s", f.row+1, text)
	}
	return c.expr.Failf(c.node, "%s %w", text, problem)
}

func (c *call) block(f *Frame, out []float64) (result.Kind, bool) {
	buffers, _, ok := blocks(f, c.operands, len(out))
	defer f.release(buffers)
	kind := max(c.function.Kind, result.KindNumber)
	if !ok {
		return kind, false
	}
	if len(out) > 1 && !anyVaries(buffers) { // as log(rate) is in a likelihood
		for i := range buffers {
			buffers[i] = buffers[i][:1]
		}
		ok = c.fill(f, out[:1], buffers)
		repeatFirst(out)
		return kind, ok
	}
	return kind, c.fill(f, out, buffers)
}

// fill applies the function to each row of its arguments.
func (c *call) fill(f *Frame, out []float64, buffers [][]float64) bool {
	if c.function.Block != nil && c.function.Block(out, buffers) {
		if c.function.Adds && f.tidies() {
			a, b := buffers[0], buffers[1]
			for row, x := range out {
				out[row] = wide.Tidy(x, max(math.Abs(a[row]), math.Abs(b[row])))
			}
		}
		return true
	}
	arguments := make([]wide.Number, len(buffers))
	for row := range out {
		for i, buffer := range buffers {
			arguments[i] = wide.New(buffer[row])
		}
		if slices.ContainsFunc(arguments, wide.Number.IsNaN) {
			out[row] = math.NaN()
			continue
		}
		x, err := c.apply(f, arguments)
		if err != nil || !x.FitsFloat() || x.IsInf() {
			return false
		}
		out[row] = x.Float()
	}
	return true
}

// random is a call of a function that draws.
type random struct{ *call }

func (r *random) eval(f *Frame) (result.Value, error) {
	if f.row == noRow {
		return result.Value{}, &needsRows{f.rows}
	}
	if drawn := f.drawn[r]; len(drawn) > 0 {
		return result.Float(drawn[f.row%blockSize]), nil
	}
	arguments, _, undefined, err := r.arguments(f)
	if arguments == nil {
		return undefined, err
	}
	d, err := r.function.Distribution(arguments)
	if err != nil {
		return result.Value{}, r.undefined(f, arguments, fmt.Errorf("is undefined: %w", err))
	}
	return result.Float(d.Random(f.rand)), nil
}

func (r *random) block(f *Frame, out []float64) (result.Kind, bool) {
	size := len(out)
	if !slices.ContainsFunc(r.operands, func(o operand) bool { _, typed := o.term.(*constant); return !typed }) {
		size = 1 // typed parameters are the same in every row
	}
	buffers, _, ok := blocks(f, r.operands, size)
	defer f.release(buffers)
	if !ok {
		return 0, false
	}
	if anyVaries(buffers) {
		r.function.FillEach(f.rand, out, buffers)
		ok = !slices.ContainsFunc(out, math.IsNaN)
	} else {
		d, err := r.function.Distribution(lists.Map(buffers, func(buffer []float64) wide.Number { return wide.New(buffer[0]) }))
		ok = err == nil
		if ok {
			dist.Fill(d, f.rand, out)
		}
	}
	if ok {
		f.drawn[r] = append(f.drawn[r], out...)
	}
	return result.KindNumber, ok && builtin.AllFinite(out)
}

// anyVaries reports whether some buffer holds different values. It looks at the
// start of each first, so that a constant one is not read to its end for nothing.
func anyVaries(buffers [][]float64) bool {
	for _, length := range [...]int{8, math.MaxInt} {
		for _, values := range buffers {
			first := values[0]
			if slices.ContainsFunc(values[:min(length, len(values))], func(x float64) bool { return x != first }) {
				return true
			}
		}
	}
	return false
}
