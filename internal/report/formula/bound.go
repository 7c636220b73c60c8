package formula

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"mkreport/internal/report/formula/builtin"
	"mkreport/internal/report/formula/syntax"
	"mkreport/stats/interval"
	"mkreport/stats/result"
	"mkreport/stats/solve"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// body is a formula in a bound variable.
type body struct {
	operand
	slot     int     // of the variable
	cost     float64 // of one value
	inBlocks bool    // whether it can be evaluated at many points at once
}

// The charges for a body, in steps of work. The cost of nested bodies cannot be
// known beforehand, so the charges are high enough to end a runaway in seconds.
const (
	valueWeight  = 3    // times its own cost, for one value
	boundsWeight = 8    // and for its bounds
	solverCost   = 100  // added to its own cost
	runCost      = 2000 // of starting a solver
	// loneShare of those steps is nearer the truth. It is charged where nothing
	// multiplies the work but a sweep, whose size is known.
	loneShare = 0.25
)

func newBody(o operand, slot int, cost float64) body {
	return body{o, slot, cost + solverCost, isPointwise(o.term, slot)}
}

// isPointwise reports whether t uses the variable in that slot only through
// arithmetic, which has a form for blocks.
func isPointwise(t term, slot int) bool {
	all := func(operands ...operand) bool {
		return !slices.ContainsFunc(operands, func(o operand) bool { return !isPointwise(o.term, slot) })
	}
	switch t := t.(type) {
	case *constant:
		return true
	case *path:
		return t.keys == nil && (t.slot != slot || len(t.steps) == 0)
	case *memo:
		return !slices.Contains(t.slots, slot)
	case *call:
		return all(t.operands...)
	case *comparison:
		return t.label == nil && all(t.left, t.right)
	case *choice:
		return all(t.condition, t.then, t.otherwise)
	case *logic:
		return all(t.left, t.right)
	}
	return false
}

// solverCall is a call of a solver.
type solverCall struct {
	*builtin.Solver
	node     *syntax.Node
	from, to operand
	body     body
	isLone   bool // it neither stands in another's body nor holds one
}

func (c *compiler) solverCall(n *syntax.Node) (term, error) {
	isTyped := func(operand *syntax.Node) bool { return operand.Kind == syntax.LiteralNode }
	if variable := n.Operands[0].Text; n.Text == "sum" && !slices.ContainsFunc(n.Operands, isTyped) && !slices.Contains(c.Part(n.Operands[syntax.BodyOperand]).Names(), variable) {
		return nil, c.Failf(n, "sum(k, from, to, body) adds up a series, but this body has no %s; to add columns or values, write a + b + c + d", variable)
	}
	ends, err := c.operands(n.Operands[1:syntax.BodyOperand])
	if err != nil {
		return nil, err
	}
	inner := *n.Operands[syntax.BodyOperand]
	if n.Text == "solve" && inner.Kind == syntax.OperatorNode && slices.Contains(syntax.ComparisonSymbols, inner.Text) {
		if inner.Text != "==" {
			return nil, c.Failf(&inner, "solve needs an equation, with ==, or a formula to make 0")
		}
		inner.Text = "-"
	}
	outer, cost, nested := c.Locals, c.cost, c.inBody
	c.Locals, c.inBody = append(slices.Clip(outer), n.Operands[0].Text), true
	compiled, err := c.compile(&inner)
	if err != nil {
		return nil, err
	}
	b := newBody(operand{compiled, c.Expr, &inner}, len(outer), c.cost-cost)
	c.Locals, c.cost, c.inBody = outer, cost+valueWeight*b.cost, nested
	return &solverCall{builtin.FindSolver(n.Text), n, ends[0], ends[1], b, b.inBlocks && !nested}, nil
}

func (s *solverCall) block(f *Frame, out []float64) (result.Kind, bool) {
	return fillUniform(f, s, out)
}

func (s *solverCall) eval(f *Frame) (result.Value, error) {
	var ends [2]float64
	for i, o := range [...]operand{s.from, s.to} {
		value, err := o.number(f)
		x, ok := value.Number()
		if err != nil || !ok {
			return value, err
		}
		if !x.FitsFloat() && f.solving == 0 {
			return result.Value{}, o.expr.Failf(o.node, "an end of the range must be from 1e-308 to 1e308 in size, or 0 or inf; use the variable's logarithm as the variable")
		}
		ends[i] = x.Float()
		if whole := math.Round(ends[i]); s.Name == "sum" && wide.Indistinct(ends[i], whole) {
			ends[i] = whole
		}
	}
	x, err := s.solve(f, ends[0], ends[1])
	if failure, ok := errors.AsType[bodyFailure](err); ok {
		return failure.undefined, failure.err
	}
	switch expr := s.body.expr; {
	case errors.Is(err, solve.ErrCancelled) && f.solving > 0: // as a sum must, near a root
	case err != nil:
		return result.Value{}, expr.Fail(s.node, fmt.Errorf("%s: %w", s.Name, err))
	case x.IsNaN():
		return result.Value{}, expr.Failf(s.node, "%s %w", expr.Text(s.node), errUndefined)
	}
	return result.Number(x), nil
}

func (s *solverCall) solve(f *Frame, from, to float64) (wide.Number, error) {
	outer := f.Locals
	f.Locals = append(slices.Clip(outer[:s.body.slot]), result.Value{})
	defer func() { f.Locals = outer }()
	r := &bodyRun{body: &s.body, f: f, fatal: f.spend(runCost)}
	if terms := to - from + 1; s.Name == "sum" && !math.IsInf(terms, 0) {
		weight := float64(valueWeight)
		if s.body.inBlocks {
			weight = 1
		}
		r.pay(max(terms, 0) * weight) // at once, so that a huge sum is refused at once
		r.prepaid = true
	} else {
		r.isLone = s.isLone && f.solving == 0 && f.row == noRow && s.Name != "sum"
		f.solving++
		defer func() { f.solving-- }()
	}
	x, err := s.Run(r.function(), from, to)
	return x, cmp.Or(r.fatal, err)
}

// Function returns the formula as a function of the last of [Scope.Locals], for
// package solve. It takes over the frame, which holds the other locals.
func (p *Program) Function(f *Frame) solve.Function {
	b := newBody(p.operand(), p.locals-1, p.cost)
	f.Locals = append(slices.Clip(f.Locals[:b.slot]), result.Value{})
	function := (&bodyRun{body: &b, f: f.Probing()}).function()
	function.At = func(x float64) (wide.Number, error) {
		f.Locals[b.slot] = result.Float(x)
		return p.Number(f)
	}
	return function
}

// bodyFailure carries an error, which is already placed, or else an undefined
// value, out of a solver.
type bodyFailure struct {
	err       error
	undefined result.Value
}

func (bodyFailure) Error() string { return "the body has no value" }

func (e bodyFailure) Unwrap() error { return e.err }

// bodyRun evaluates a body for one run of a solver.
type bodyRun struct {
	*body
	f         *Frame
	prepaid   bool
	isLone    bool
	bounds    enclosure  // kept here, so that it is allocated once
	crossings []crossing // of its nested integrals
	fatal     error      // it is kept, because a solver forgives an error at a lone point
}

func (r *bodyRun) function() solve.Function {
	return solve.Function{At: r.at, Over: r.over, Block: r.atAll}
}

// pay charges a multiple of the body's cost, and reports whether the run may go on.
func (r *bodyRun) pay(times float64) bool {
	switch {
	case r.fatal != nil:
	case r.prepaid:
		r.fatal = r.f.ctx.Err()
	case r.isLone:
		r.fatal = r.f.spend(loneShare * times * r.cost)
	default:
		r.fatal = r.f.spend(times * r.cost)
	}
	return r.fatal == nil
}

func (r *bodyRun) at(x float64) (wide.Number, error) {
	if !r.pay(valueWeight) {
		return wide.Number{}, r.fatal
	}
	r.f.Locals[r.slot] = result.Float(x)
	value, err := r.number(r.f)
	if y, ok := value.Number(); ok && err == nil {
		return y, nil
	}
	const wordingCost = 10_000
	failure := bodyFailure{err, value}
	r.fatal = r.f.spend(wordingCost)
	if wantsRows(err) != nil || errors.Is(err, work.ErrExhausted) {
		r.fatal = failure
	}
	return wide.Number{}, failure
}

func (r *bodyRun) atAll(x, y []float64) bool {
	if !r.inBlocks || !r.pay(float64(len(x))) {
		return false
	}
	f := r.f
	row, outer := f.row, f.points
	f.row, f.points = noRow, points{r.slot, x}
	_, ok := r.block(f, y)
	f.row, f.points = row, outer
	return ok && builtin.AllFinite(y)
}

func (r *bodyRun) over(x interval.Range) interval.Range {
	if !r.pay(boundsWeight) {
		return interval.Unknown()
	}
	r.f.Locals[r.slot] = result.Number(x.Low)
	r.bounds.bodyRun, r.bounds.x = r, x
	return known(r.bounds.of(r.term))
}

// points are the values that a bound variable takes in a block.
type points struct {
	slot   int
	values []float64
}
