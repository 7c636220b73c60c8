package formula

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"mkreport/stats/result"
	"mkreport/stats/solve"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// binder declares a function whose last argument is a formula in a variable.
type binder struct {
	name, variable, doc string
	run                 func(body solve.Func, from, to float64, landmarks ...float64) (wide.Number, error)
}

var binders = []binder{
	{"sum", "k", "the total of body for each whole k; to may be inf", series},
	{"integrate", "x", "the integral of body; either end may be infinite", solve.Integrate},
	{"solve", "x", "an x at which body is 0", widened(solve.Root)},
	{"maximize", "x", "the x at which body is greatest", widened(solve.Maximize)},
}

func findBinder(name string) *binder {
	if i := slices.IndexFunc(binders, func(b binder) bool { return b.name == name }); i >= 0 {
		return &binders[i]
	}
	return nil
}

func widened(find func(solve.Func, float64, float64, ...float64) (float64, error)) func(solve.Func, float64, float64, ...float64) (wide.Number, error) {
	return func(body solve.Func, from, to float64, landmarks ...float64) (wide.Number, error) {
		x, err := find(body, from, to, landmarks...)
		return wide.New(x), err
	}
}

// bound is a call of a binder.
type bound struct {
	*binder
	node     *node
	from, to operand
	body     operand
	slot     int
	cost     float64 // of the body
	leaves   []term  // the body's literals and names that do not vary with the variable
}

func (c *compiler) binder(n *node) (term, error) {
	ends, err := c.operands(n.operands[1:bodyOperand])
	if err != nil {
		return nil, err
	}
	outer, cost, leaves := c.Locals, c.cost, len(c.leaves)
	c.Locals = append(slices.Clip(outer), n.operands[0].text)
	body, err := c.operands(n.operands[bodyOperand:])
	if err != nil {
		return nil, err
	}
	b := &bound{findBinder(n.text), n, ends[0], ends[1], body[0], len(outer), c.cost - cost, nil}
	b.leaves = slices.DeleteFunc(slices.Clone(c.leaves[leaves:]), func(t term) bool {
		p, ok := t.(*path)
		return ok && (p.keys != nil || p.slot >= b.slot)
	})
	c.Locals, c.cost = outer, cost
	return b, nil
}

func (b *bound) block(f *Frame, out []float64) (result.Kind, bool) { return fillUniform(f, b, out) }

// undefinedBody carries an undefined value out of a solver.
type undefinedBody struct{ value result.Value }

func (undefinedBody) Error() string { return "the body is undefined" }

func (b *bound) eval(f *Frame) (result.Value, error) {
	var ends [2]float64
	for i, o := range [...]operand{b.from, b.to} {
		value, err := o.number(f)
		x, ok := value.Number()
		if err != nil || !ok {
			return value, err
		}
		ends[i] = x.Float()
	}
	x, err := b.solve(f, ends[0], ends[1])
	if undefined, ok := errors.AsType[undefinedBody](err); ok {
		return undefined.value, nil
	}
	if err == nil && x.IsNaN() {
		err = b.body.expr.failf(b.node, "%s %w", b.body.expr.text(b.node), errUndefined)
	}
	return result.Number(x), err
}

func (b *bound) solve(f *Frame, from, to float64) (wide.Number, error) {
	cost, landmarks := b.cost, []float64(nil)
	var spent error // sticks, because a solver forgives an error at a lone point
	if terms := to - from + 1; b.name == "sum" && !math.IsInf(terms, 0) {
		cost, spent = 0, f.spend(max(terms, 0)*cost) // paid at once, so that a huge sum is refused at once
	} else {
		landmarks = b.landmarks(f)
		f.solving++
		defer func() { f.solving-- }()
	}
	f.Locals = append(f.Locals[:b.slot], result.Value{})
	defer func() { f.Locals = f.Locals[:b.slot] }()

	var inBody error // the body's last error, which is already placed
	x, err := b.run(func(x float64) (wide.Number, error) {
		if spent = cmp.Or(spent, f.spend(cost)); spent != nil {
			return wide.Number{}, spent
		}
		f.Locals[b.slot] = result.Float(x)
		value, err := b.body.number(f)
		y, ok := value.Number()
		if err == nil && !ok {
			err = undefinedBody{value}
		}
		if err != nil {
			if inBody = err; errors.Is(err, work.ErrExhausted) {
				spent = err
			}
		}
		return y, err
	}, from, to, landmarks...)
	switch err = cmp.Or(spent, err); {
	case err == nil:
		return x, nil
	case wantsRows(inBody) != nil || errors.Is(err, inBody):
		return x, inBody
	}
	return x, b.body.expr.fail(b.node, fmt.Errorf("%s: %w", b.name, err))
}

// landmarks returns the numbers that the body mentions. A narrow feature, such
// as the peak of normal_pdf(x, 1000, 0.01), usually lies at one of them.
func (b *bound) landmarks(f *Frame) []float64 {
	const most = 30
	var landmarks []float64
	for _, leaf := range b.leaves {
		value, _ := leaf.eval(f) // the body reports any error
		if x, ok := value.Number(); ok && len(landmarks) < most && !slices.Contains(landmarks, x.Float()) {
			landmarks = append(landmarks, x.Float())
		}
	}
	return landmarks
}
