package formula

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"mkreport/internal/base/lists"
	"mkreport/internal/base/memory"
	"mkreport/internal/report/formula/builtin"
	"mkreport/stats/montecarlo"
	"mkreport/stats/result"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// blockSize is the number of rows evaluated together, and drawn from one
// random stream. Changing it changes every simulation's draws.
const blockSize = 2048

// Within a block a term costs blockTermCost steps for each row, and a function is blockSpeedup times cheaper than alone.
const (
	blockTermCost = 1.5
	blockSpeedup  = 4
)

// needsRows is returned, in place of a value, by a term that has one per row.
type needsRows struct{ rows int }

func (*needsRows) Error() string { return "this has one value for each row" }

// wantsRows looks at err itself: a needsRows is never wrapped.
func wantsRows(err error) *needsRows {
	needs, _ := err.(*needsRows) //nolint:errorlint // see above; this is a hot path
	return needs
}

// whole evaluates the program once, or for each row if it asks for that.
func (p *Program) whole(f *Frame) (result.Value, error) {
	if t, ok := p.root.(columnar); ok {
		row := f.row
		f.row = noRow
		value, err := t.target(f)
		f.row = row
		if wantsRows(err) == nil {
			return value, err
		}
	}
	value, err := withoutRow(f, p.root)
	needs := wantsRows(err)
	if needs == nil {
		return value, err
	}
	column, err := p.rows(f, needs.rows, nil, 0)
	if err != nil {
		return result.Value{}, err
	}
	return column.Value(), nil
}

// Column evaluates the formula for a number of draws, or of other rows that
// belong to no table. The result may be a shared column, whose name is its own.
func (p *Program) Column(f *Frame, rows int, seed montecarlo.Seed) (*result.Column, error) {
	if column := storedColumn(p.root); column != nil && column.Len() == rows {
		return column, nil
	}
	return p.rows(f, rows, nil, seed)
}

// Over evaluates the formula for each row of a table. The result may be a shared
// column, whose name is its own.
func (p *Program) Over(f *Frame, table *result.Table) (*result.Column, error) {
	if t, ok := p.root.(columnar); ok {
		value, _ := t.target(f) // any error is met again in the first row
		if column := value.Column(); column != nil && (&Frame{rows: table.Len(), table: table}).admit(column) == nil {
			return column, nil
		}
	}
	return p.rows(f, table.Len(), table, 0)
}

// Subtotals returns a program for those who only add up its cells. It gives a few
// partial sums for each block of rows, so that the whole column is never stored.
func (p *Program) Subtotals() *Program {
	short := *p
	short.summed, short.subtotals = true, true
	return &short
}

func (p *Program) rows(parent *Frame, rows int, table *result.Table, seed montecarlo.Seed) (*result.Column, error) {
	terms := float64(p.Size)
	if err := parent.spend(float64(rows) * (terms*blockTermCost + max(0, p.cost-terms*nodeCost)/blockSpeedup)); err != nil {
		return nil, p.Expr.Fail(p.Expr.Root, err)
	}
	from := table
	var floats []float64
	if !p.subtotals {
		floats = memory.Make[float64](rows)
	}
	pieces := make([]*result.Column, (rows+blockSize-1)/blockSize)
	var scattered atomic.Bool // whether some piece does not lie in floats
	err := work.Parallel(len(pieces), parent.Workers, func() func(int) error {
		f := NewFrame(parent.ctx, slices.Clone(parent.Locals)...)
		f.Workers, f.rows, f.solving, f.drawn = parent.Workers, rows, parent.solving, map[*random][]float64{}
		f.table = table
		var scratch []float64
		if p.subtotals {
			scratch = make([]float64, min(rows, blockSize))
		}
		return func(i int) (err error) {
			f.row = i * blockSize
			if p.draws {
				f.rand = seed.Stream(i)
			}
			if i == 0 {
				defer func() { from = f.table }()
			}
			for r, drawn := range f.drawn {
				f.drawn[r] = drawn[:0]
			}
			out := scratch
			if floats != nil {
				out = floats[f.row:]
			}
			out = out[:min(rows-f.row, blockSize)]
			kind, ok := p.root.block(f, out)
			switch {
			case ok && p.subtotals:
				pieces[i] = result.Floats("", builtin.Subtotal(out))
			case ok:
				p.tidy(f, kind, out)
				pieces[i] = result.Measures("", kind, out)
			default:
				scattered.Store(true)
				pieces[i], err = p.oneByOne(f, lists.Range(f.row, f.row+len(out)))
			}
			return cmp.Or(err, f.ctx.Err())
		}
	})
	if err != nil {
		return nil, err
	}
	var column *result.Column
	if len(floats) == 0 || scattered.Load() {
		column = result.Concat("", pieces)
	} else {
		column = result.Measures("", pieces[0].Kind(), floats)
	}
	column.Private = p.private || slices.ContainsFunc(parent.Locals, result.Value.IsPrivate)
	column.From = from
	if labels := labelsOf(parent, p.root); labels != nil && labels.Source().Kind() == result.KindText {
		column.WithSource(result.Texts("", labels.Labels())) // all that it could hold, whatever the rows
	} else if passed := passedOn(p.root); passed != nil && passed.Source().Kind() == result.KindNumber && areAllOne(column) {
		column.WithSource(passed.Source()) // only that shows whether 1 is an event, or the first of the codes 1 and 2
	}
	return column, nil
}

// areAllOne reports whether a column holds numbers, and none but 1.
func areAllOne(column *result.Column) bool {
	numbers, plain := column.Raw()
	return plain && column.Kind() == result.KindNumber && !slices.ContainsFunc(numbers, func(x float64) bool { return x < 1 || x > 1 })
}

// tidy removes rounding noise from computed cells, so that equal values are ties.
func (p *Program) tidy(f *Frame, kind result.Kind, cells []float64) {
	_, calls := p.root.(*call)
	if _, chooses := p.root.(*choice); (calls || chooses) && kind == result.KindNumber && f.tidies() && !p.summed {
		for i, x := range cells {
			cells[i] = wide.Tidy(x, math.Abs(x))
		}
	}
}

// oneByOne evaluates some rows in wide arithmetic.
func (p *Program) oneByOne(f *Frame, rows []int) (*result.Column, error) {
	if err := f.spend(float64(len(rows)) * p.cost); err != nil {
		return nil, p.Expr.Fail(p.Expr.Root, err)
	}
	var builder result.Builder
	root := p.operand()
	for _, f.row = range rows {
		value, err := root.scalar(f)
		if err != nil {
			return nil, err
		}
		builder.Append(value)
	}
	column := builder.Column("")
	cells, _ := column.Raw()
	p.tidy(f, column.Kind(), cells)
	return column, nil
}

// fillUniform is the block of a term that has the same value in every row.
func fillUniform(f *Frame, t term, out []float64) (result.Kind, bool) {
	value, err := withoutRow(f, t)
	x, ok := value.Number()
	if err != nil || !ok || !x.FitsFloat() || !x.IsFinite() || value.Kind() == result.KindDate {
		return 0, false
	}
	out[0] = x.Float()
	repeatFirst(out)
	return value.Kind(), true
}

func repeatFirst(values []float64) {
	for filled := 1; filled < len(values); filled *= 2 {
		copy(values[filled:], values[:filled])
	}
}

// blocks evaluates each operand into a buffer, which is valid until release. It
// also returns the kind of the last two, or KindUndefined if they differ.
func blocks(f *Frame, operands []operand, size int) (buffers [][]float64, kind result.Kind, ok bool) {
	from := f.lent
	f.lent += len(operands)
	f.buffers = append(f.buffers, make([][]float64, max(0, f.lent-len(f.buffers)))...)
	for i := from; i < f.lent; i++ {
		f.buffers[i] = slices.Grow(f.buffers[i][:0], size)[:size]
	}
	buffers = f.buffers[from:f.lent]
	var before result.Kind
	for i, o := range operands {
		before = kind
		kind, ok = o.block(f, buffers[i])
		if !ok {
			return buffers, kind, false
		}
	}
	if kind != before {
		kind = result.KindUndefined
	}
	return buffers, kind, true
}

func (f *Frame) release(buffers [][]float64) { f.lent -= len(buffers) }
