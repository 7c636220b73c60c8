package formula

import (
	"math"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/stats/interval"
	"mkreport/stats/result"
	"mkreport/stats/solve"
	"mkreport/stats/wide"
)

// enclosure bounds the terms of a body while its variable lies within x. Any
// other variable has a single value. A term that is constant and has no numeric
// value, such as a text or a missing cell, is given the constant NaN.
type enclosure struct {
	*bodyRun
	x interval.Range
	// inner, if set, is the body of a nested integral whose variable lies within y.
	inner *body
	y     interval.Range
}

var noNumber = interval.Constant(wide.New(math.NaN()))

func known(r interval.Range) interval.Range {
	if r.Low.IsNaN() {
		return interval.Unknown()
	}
	return r
}

func truthOf(r interval.Range) interval.Range {
	if r.Low.IsNaN() {
		return r
	}
	return r.Compare(interval.Range{}, [3]bool{true, false, true})
}

func (e *enclosure) of(t term) interval.Range {
	switch t := t.(type) {
	case *path:
		if t.slot == e.slot {
			return e.x
		}
		if e.inner != nil && t.slot == e.inner.slot {
			return e.y
		}
		if t.keys == nil {
			break
		}
		return e.discrete(t, t.keys...)
	case *call:
		return e.call(t)
	case *comparison:
		left, right := e.of(t.left.term), e.of(t.right.term)
		switch {
		case !left.Varies && !right.Varies:
		case left.Low.IsNaN() || right.Low.IsNaN():
			return noNumber
		default:
			return left.Compare(right, t.holds)
		}
	case *choice:
		switch condition := truthOf(e.of(t.condition.term)); {
		case condition.Varies:
			return known(e.of(t.then.term)).Either(known(e.of(t.otherwise.term)))
		case condition.Low.IsNaN():
			return condition
		case condition.Low.IsZero():
			return e.of(t.otherwise.term)
		}
		return e.of(t.then.term)
	case *logic:
		return e.logic(t)
	case *memo:
		if slices.Contains(t.slots, e.slot) {
			return e.nested(t)
		}
	case *valueCall:
		return e.discrete(t, lists.Map(t.operands, func(o operand) term { return o.term })...)
	case *membership:
		return e.discrete(t, t.x.term)
	}
	return interval.Constant(e.value(t))
}

// value returns a term's value in the frame as it stands, or NaN.
func (e *enclosure) value(t term) wide.Number {
	if x, ok := plainNumber(e.f, t); ok {
		return x
	}
	value, err := t.eval(e.f)
	if x, ok := value.Number(); ok && err == nil {
		return x
	}
	return noNumber.Low
}

// discrete bounds a term, such as a look-up, that may have any value once its parts change.
func (e *enclosure) discrete(t term, parts ...term) interval.Range {
	if slices.ContainsFunc(parts, func(part term) bool { return part != nil && e.of(part).Varies }) {
		return interval.Unknown().Jumping()
	}
	return interval.Constant(e.value(t))
}

// sampled bounds a term from its values, as if it turned at most once within x.
func (e *enclosure) sampled(t term) interval.Range {
	defer func() { e.f.Locals[e.slot] = result.Number(e.x.Low) }()
	return e.x.Unimodal(func(x wide.Number) wide.Number {
		e.f.Locals[e.slot] = result.Number(x)
		if !e.pay(1) {
			return noNumber.Low
		}
		return e.value(t)
	})
}

func (e *enclosure) logic(l *logic) interval.Range {
	left, right := truthOf(e.of(l.left.term)), truthOf(e.of(l.right.term))
	switch {
	case !left.Varies && !right.Varies:
		return interval.Constant(e.value(l))
	case l.settling:
		return known(left).Max(known(right))
	}
	return known(left).Min(known(right))
}

func (e *enclosure) call(c *call) (r interval.Range) {
	f := e.f
	base, varying, count := len(f.ranges), 0, 0
	for i, o := range c.operands {
		r = e.of(o.term)
		if r.Low.IsNaN() {
			f.ranges = f.ranges[:base]
			return r
		}
		if r.Varies {
			varying, count = i, count+1
		}
		f.ranges = append(f.ranges, r)
	}
	if operands := f.ranges[base:]; c.function.Bounds != nil && (count > 0 || len(operands) == 1) {
		r = c.function.Bounds(operands)
	} else {
		r = e.byValues(c, operands, varying, count)
	}
	f.ranges = f.ranges[:base]
	return r
}

// byValues bounds a call from the function's values. count is how many of its
// operands vary, and varying is the position of the last of those.
func (e *enclosure) byValues(c *call, operands []interval.Range, varying, count int) interval.Range {
	f := e.f
	f.stack = slices.Grow(f.stack, len(operands))
	arguments := f.stack[len(f.stack):]
	for _, r := range operands {
		arguments = append(arguments, r.Low)
	}
	along := func(x wide.Number) wide.Number {
		arguments[varying] = x
		y, err := c.function.Apply(arguments)
		if err != nil {
			return noNumber.Low
		}
		return y
	}
	switch count {
	case 0:
		return interval.Constant(along(arguments[0]))
	case 1:
		return c.function.BoundsAlong(operands, varying, along)
	}
	r := e.sampled(c)
	if slices.ContainsFunc(operands, func(o interval.Range) bool { return o.Width().Scale(1e-6).Less(o.Rough) }) {
		return r.Jumping()
	}
	return r
}

// nested bounds a solver or a summary within the body. A total is the total of
// the bounds of its terms. Anything else is sampled, with room for what is rough in its parts.
func (e *enclosure) nested(m *memo) interval.Range {
	var rough wide.Number
	switch t := m.term.(type) {
	case *columnCall:
		total, count := e.overRows(t.column)
		if t.Sums && t.groups == nil && count > 0 {
			if t.Name == "mean" {
				return total.Div(interval.Constant(wide.New(float64(count))))
			}
			return total
		}
		rough = total.Rough
	case *solverCall:
		from, to := known(e.of(t.from.term)), known(e.of(t.to.term))
		if from.Jumps || to.Jumps {
			return interval.Unknown().Jumping()
		}
		a, b := from.Low.Float(), to.High.Float()
		if t.Name == "sum" && !from.Varies && !to.Varies && !math.IsInf(b-a, 0) {
			total := interval.Constant(wide.Number{})
			for k := a; k <= b && e.fatal == nil; k++ {
				total = total.Add(e.within(&t.body, k))
			}
			return total
		}
		rough = e.roughWithin(t, a, b)
	}
	r := e.sampled(m)
	if !rough.IsZero() {
		r = r.Add(interval.Range{Low: rough.Neg(), High: rough, Rough: rough, Varies: true})
	}
	return r
}

// within bounds an inner body, at one value of its own variable.
func (e *enclosure) within(inner *body, x float64) interval.Range {
	outer := e.f.Locals
	e.f.Locals = append(slices.Clip(outer[:inner.slot]), result.Float(x))
	defer func() { e.f.Locals = outer }()
	if !e.pay(boundsWeight * inner.cost / e.cost) {
		return interval.Unknown()
	}
	return known(e.of(inner.term))
}

// roughWithin estimates how rough an endless sum or an integral is, from its body.
func (e *enclosure) roughWithin(s *solverCall, from, to float64) wide.Number {
	switch {
	case s.Name == "sum" && math.IsInf(to-from, 0):
		rough, err := solve.Sum(func(k float64) (wide.Number, error) { return e.within(&s.body, k).Rough, e.fatal }, from, to)
		if err != nil {
			return interval.Unknown().Rough
		}
		return rough
	case s.Name != "integrate" || from == to:
		return wide.Number{}
	}
	low, high := min(from, to), max(from, to)
	if math.IsInf(low, 0) {
		low = min(high, 1) - 1
	}
	if math.IsInf(high, 0) {
		high = low + 1
	}
	var rough wide.Number
	for _, y := range e.linesThrough(s, low, high, from, to) {
		rough = rough.Add(e.within(&s.body, y).Rough)
	}
	return rough.Scale(high - low)
}

// ordinaryShare places a point within a stretch where it is unlikely to be special.
const ordinaryShare = 2 - math.Phi

// crossing is some values of a nested integral's variable that serve for a stretch of x.
type crossing struct {
	call *solverCall
	x    interval.Range
	ys   []float64
}

// linesThrough returns values of an inner variable along which whatever is abrupt
// in x shows. One ordinary value shows a ridge, but would miss a spot. So the inner
// range is also halved wherever bounds over both variables are rough, until a line meets the cause.
func (e *enclosure) linesThrough(s *solverCall, low, high, from, to float64) []float64 {
	ordinary := low + ordinaryShare*(high-low)
	if e.inner != nil {
		return []float64{ordinary}
	}
	for _, c := range e.crossings {
		if c.call == s && !e.x.Low.Less(c.x.Low) && !c.x.High.Less(e.x.High) {
			return append(slices.Clip(c.ys), ordinary)
		}
	}
	const mostLines, mostStretches, farthest = 8, 200, 1e6
	var ys []float64
	queue := [][2]float64{{max(min(from, to), low-farthest), min(max(from, to), high+farthest)}}
	for i := 0; i < min(len(queue), mostStretches) && len(ys) < mostLines; i++ {
		a, b := queue[i][0], queue[i][1]
		y, both := a+ordinaryShare*(b-a), enclosure{e.bodyRun, e.x, &s.body, interval.Variable(a, b, false)}
		switch area := both.within(&s.body, y); {
		case !area.Size().Scale(1e-12).Less(area.Rough) || area.Rough.Less(e.within(&s.body, ordinary).Size().Scale(1e-12)):
		case area.Rough.Scale(1e-3).Less(e.within(&s.body, y).Rough):
			if y != ordinary {
				ys = append(ys, y)
			}
		case b-a > 1e-9*(high-low):
			queue = append(queue, [2]float64{a, y}, [2]float64{y, b})
		}
	}
	e.crossings = append(e.crossings, crossing{s, e.x, ys})
	return append(slices.Clip(ys), ordinary)
}

// overRows adds up the bounds of a formula over the rows in which it is not missing.
func (e *enclosure) overRows(p *Program) (total interval.Range, count int) {
	f := e.f
	_, err := withoutRow(f, p.root)
	needs := wantsRows(err)
	if needs == nil || !e.pay(float64(needs.rows)*p.cost/e.cost) {
		return total, 0
	}
	defer f.enterRows(needs.rows)()
	for f.row = 0; f.row < f.rows; f.row++ {
		if r := e.of(p.root); !r.Low.IsNaN() {
			total, count = total.Add(r), count+1
		}
	}
	return total, count
}
