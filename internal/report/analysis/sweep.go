package analysis

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/limits"
	"mkreport/internal/report/calc"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

const (
	stepsPerPoint = 1000
	mostNotes     = 8
)

// Sweep is the outcome of an analysis at every combination of swept values.
type Sweep struct {
	Table     *result.Table
	Axes      []calc.Axis
	Simulated bool
	Draws     float64 // of a simulation in the first row; 0 if unknown
}

// Sweep runs the analysis for each combination of the axes' values.
func (p *Plan) Sweep(axes []calc.Axis) (*Sweep, error) {
	points := 1.0
	for _, axis := range axes {
		points *= float64(axis.Len())
	}
	perPoint := stepsPerPoint + 5*float64(len(axes))*float64(len(axes))
	if err := cmp.Or(p.Limits.Check(limits.Points, points), work.Spend(p.Context, perPoint*points)); err != nil {
		return nil, p.entry.Analysis.Sweep[0].Wrap(err)
	}

	// The first row goes alone: it meets most errors, and tells the table's width.
	s := sweeping{Plan: p, axes: axes, rows: int(points), size: 1 + int(min(points/16, math.Sqrt(points)))}
	s.chunks = make([]chunk, 1+(s.rows-1+s.size-1)/s.size)
	if err := s.fill(p.newRun(), 0); err != nil {
		return nil, err
	}
	if err := p.Hold(points * float64(len(axes)+len(s.chunks[0].Names))); err != nil {
		return nil, err
	}
	if err := s.foresee(); err != nil {
		return nil, err
	}
	workers := p.Workers()
	if s.simulated.Load() {
		workers = 1 // a simulation uses all cores itself
	}
	err := work.Parallel(len(s.chunks)-1, workers, func() func(int) error {
		r := p.newRun()
		return func(task int) error { return s.fill(r, task+1) }
	})
	if err != nil {
		return nil, err
	}
	return &Sweep{s.table(), axes, s.simulated.Load(), s.draws}, nil
}

// Row runs one row of an earlier sweep again, at the values that valueAt gives
// for that row's place on each axis.
func (p *Plan) Row(earlier *Sweep, row int, valueAt func(slot, place int) (result.Value, error)) (*result.Table, error) {
	r, keys := p.newRun(), new(result.Result)
	for slot, name := range p.Locals {
		value, err := valueAt(slot, place(earlier.Axes, slot, row))
		if err != nil {
			return nil, err
		}
		r.Frame().Locals[slot] = value
		keys.Add(name, value)
	}
	outputs, err := p.point(r, earlier.Axes, row)
	if err != nil {
		return nil, err
	}
	keys.Fields = append(keys.Fields, slices.DeleteFunc(slices.Clone(outputs.Fields), func(f result.Field) bool { return keys.Has(f.Name) })...)
	table := keys.Scalars().Describing(earlier.Table, []int{row})
	table.Keys = len(earlier.Axes)
	return table, work.Spend(p.Context, 10*stepsPerPoint)
}

// point runs one row. Its seed depends on the row alone, and not on any values
// that a "what if" has moved.
func (p *Plan) point(r *run, axes []calc.Axis, row int) (*result.Result, error) {
	r.axes, r.row, r.args.Seed = axes, row, p.seed.Numbered(row)
	if p.Point != nil {
		return p.Point(row, func() (*result.Result, error) { return p.run(r) })
	}
	return p.run(r)
}

// sweeping is a sweep in progress.
type sweeping struct {
	*Plan
	axes       []calc.Axis
	rows, size int
	chunks     []chunk // the first row, then size rows each
	simulated  atomic.Bool
	draws      float64      // in the first row
	filled     atomic.Int64 // cells
}

// foresee refuses at once a long sweep that would run out of work. It tries the
// middle and the last row, and goes by the cheaper, since rows may differ.
func (s *sweeping) foresee() error {
	const long = 200
	if s.rows < long || s.Passing { // a variant may share its budget with others that run beside it
		return nil
	}
	r, cheapest := s.newRun(), math.Inf(1)
	for _, row := range [...]int{s.rows / 2, s.rows - 1} {
		before := r.Frame().Left()
		if _, err := s.row(r, row); err != nil {
			return nil //nolint:nilerr // the sweep meets the first row that fails
		}
		cheapest = min(cheapest, before-r.Frame().Left())
	}
	if cheapest*float64(s.rows) > work.Left(s.Context) && work.Left(s.Context) > 0 {
		return s.entry.Analysis.Sweep[0].Wrap(work.ErrExhausted)
	}
	return nil
}

// place returns where a row's value is on an axis. The last axis varies fastest.
func place(axes []calc.Axis, slot, row int) int {
	for _, later := range axes[slot+1:] {
		row /= later.Len()
	}
	return row % axes[slot].Len()
}

func (s *sweeping) fill(r *run, index int) error {
	from, to := max(0, 1+(index-1)*s.size), min(s.rows, 1+index*s.size)
	for row := from; row < to; row++ {
		if err := s.Context.Err(); err != nil {
			return err
		}
		outputs, err := s.row(r, row)
		if err != nil {
			return s.atPoint(r, row, err)
		}
		if outputs.Batch != nil {
			s.simulated.Store(true)
		}
		if row == 0 {
			s.draws = Draws(outputs)
		}
		s.chunks[index].add(outputs, func() string { return s.noted(r) })
	}
	// The first count took every cell for a number, and a column of mixed kinds takes more memory.
	cells := s.chunks[index].finish()
	return s.Limits.Check(limits.Cells, float64(s.filled.Add(int64(cells))))
}

func (s *sweeping) row(r *run, row int) (*result.Result, error) {
	for slot, axis := range s.axes {
		r.Frame().Locals[slot] = axis.At(place(s.axes, slot, row))
	}
	return s.point(r, s.axes, row)
}

// noted says in which row a note arose, unless that would quote a record.
func (s *sweeping) noted(r *run) string {
	if slices.ContainsFunc(s.axes, func(a calc.Axis) bool { return a.PerRecord }) {
		return ""
	}
	return s.describe(r)
}

func (p *Plan) describe(r *run) string {
	var parts []string
	for slot, name := range p.Locals {
		parts = append(parts, name+" = "+r.Frame().Locals[slot].Quoted())
	}
	return strings.Join(parts, ", ")
}

// atPoint says in an error which row it arose in, unless the first and the last
// row both have it: then it is most likely in all, or is another entry's.
func (s *sweeping) atPoint(r *run, row int, err error) error {
	if s.rows == 1 {
		return err
	}
	if row == 0 {
		if _, again := s.row(s.newRun(), s.rows-1); again != nil && again.Error() == err.Error() {
			return err
		}
	}
	var errs diag.List
	errs.Add(err)
	for i, err := range errs {
		if placed, ok := errors.AsType[*diag.Error](err); ok {
			errs[i] = placed.Errorf("%w (at %s)", placed.Err, s.describe(r))
		}
	}
	return errs.Err()
}
