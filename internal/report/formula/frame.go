package formula

import (
	"context"
	"math/rand/v2"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/stats/interval"
	"mkreport/stats/result"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// Frame is the state of one goroutine's evaluations.
type Frame struct {
	// Locals holds the values of [Scope.Locals].
	Locals []result.Value
	// Workers limits the goroutines of a formula over columns; 0 is all cores.
	Workers int

	ctx     context.Context
	row     int             // noRow, or the row being evaluated
	rows    int             // their number
	table   *result.Table   // whose rows they are, if that is known
	paired  []*result.Table // other tables that are known to have those rows
	rand    *rand.Rand      // nil unless the rows are draws
	solving int             // depth of solvers, which probe extreme values
	unpaid  float64         // steps not yet charged

	points  points // set while the body of a solver is evaluated in a block
	stack   []wide.Number
	ranges  []interval.Range
	buffers [][]float64
	lent    int // how many of them are in use
	memos   map[*memo]*memoEntry
	labels  map[*labelCheck]*checkedLabel
	// drawn keeps this block's draws, in case it must be done again row by row.
	// Drawing afresh would thin out the extreme values that sent it there.
	drawn map[*random][]float64
}

const noRow = -1

// NewFrame returns a frame that charges its work to ctx.
func NewFrame(ctx context.Context, locals ...result.Value) *Frame {
	return &Frame{Locals: locals, ctx: ctx, row: noRow}
}

// Probing marks the frame as serving a solver, which tries extreme values, and
// returns it. An overflow then gives infinity and not an error.
func (f *Frame) Probing() *Frame {
	f.solving++
	return f
}

// tidies reports whether numbers may be decimals as people type them, so that
// rounding noise is to be removed. Draws and the probes of a solver are not.
func (f *Frame) tidies() bool { return f.solving == 0 && f.rand == nil }

// spend charges work in lots, because the budget is shared between goroutines.
func (f *Frame) spend(steps float64) error {
	const lot = 100_000
	f.unpaid += max(steps, 1)
	if f.unpaid < lot { // work that was paid for ahead still looks at ctx now and then
		return nil
	}
	steps, f.unpaid = f.unpaid, 0
	return work.Spend(f.ctx, steps)
}

// Left is [work.Left] for the frame's context, less what the frame has yet to charge.
func (f *Frame) Left() float64 { return work.Left(f.ctx) - f.unpaid }

// Eval returns the formula's value, which is a column if it uses one outside a
// summary such as mean.
func (p *Program) Eval(f *Frame) (result.Value, error) {
	if err := f.spend(p.cost); err != nil {
		return result.Value{}, p.Expr.Fail(p.Expr.Root, err)
	}
	return p.whole(f)
}

// Scalar is Eval for a formula that must give a single value.
func (p *Program) Scalar(f *Frame) (result.Value, error) {
	value, err := p.Eval(f)
	if err == nil && !value.IsScalar() {
		err = p.operand().refuse(f, value)
	}
	return value, err
}

// Number is Eval for a formula that must give a number, and a defined one.
func (p *Program) Number(f *Frame) (wide.Number, error) {
	value, err := p.Eval(f)
	x, ok := value.Number()
	if err == nil && !ok {
		err = p.operand().refuse(f, value)
	}
	return x, err
}

func (p *Program) operand() operand { return operand{p.root, p.Expr, p.Expr.Root} }

// enterRows makes the frame run over count rows of no table, until leave is called.
func (f *Frame) enterRows(count int) (leave func()) {
	row, rows, table, paired := f.row, f.rows, f.table, f.paired
	f.rows, f.table, f.paired = count, nil, nil
	return func() { f.row, f.rows, f.table, f.paired = row, rows, table, paired }
}

// withoutRow evaluates t as if no row were being evaluated.
func withoutRow(f *Frame, t term) (result.Value, error) {
	row := f.row
	f.row = noRow
	value, err := t.eval(f)
	f.row = row
	return value, err
}

// memo is a term that keeps its last value, with the locals that gave it.
type memo struct {
	operand
	slots []int
}

type memoEntry struct {
	locals []result.Value
	value  result.Value
	err    error
}

func (m *memo) target(f *Frame) (result.Value, error) {
	last := f.memos[m]
	if last == nil || !slices.EqualFunc(m.slots, last.locals, func(slot int, v result.Value) bool { return f.Locals[slot] == v }) {
		last = &memoEntry{locals: lists.Pick(f.Locals, m.slots)}
		last.value, last.err = withoutRow(f, m.term)
		if f.memos == nil {
			f.memos = map[*memo]*memoEntry{}
		}
		f.memos[m] = last
	}
	return last.value, last.err
}

func (m *memo) eval(f *Frame) (result.Value, error) {
	value, err := cellOf(f, m, m.expr, m.node)
	if wantsRows(err) != nil && f.row != noRow {
		return m.term.eval(f)
	}
	return value, err
}

func (m *memo) block(f *Frame, out []float64) (result.Kind, bool) {
	value, _ := m.target(f) // fillUniform meets any error again
	return blockOf(f, m, value, out)
}
