package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"mkreport/internal/diag"
	"mkreport/internal/limits"
	"mkreport/internal/study"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

const (
	stepsPerPoint = 1000
	mostNotes     = 8
)

func (e *Evaluator) sweep(entry *study.Entry, o *outcome) error {
	var errs diag.List
	points := 1.0
	for _, series := range entry.Analysis.Sweep {
		if axis, err := e.axis(series); !errs.Add(err) {
			o.axes, points = append(o.axes, axis), points*float64(axis.Len())
		}
	}
	p, err := e.plan(entry)
	if errs.Add(err); errs != nil {
		return errs.Err()
	}
	if err := cmp.Or(e.Limits.Check(limits.Points, points), work.Spend(e.ctx, stepsPerPoint*points)); err != nil {
		return entry.Analysis.Sweep[0].Wrap(err)
	}

	// The first row goes alone: it meets most errors, and tells the table's width.
	s := sweeping{plan: p, axes: o.axes, rows: int(points), size: min(4096, 1+int(points)/64)}
	s.chunks = make([]chunk, 1+(s.rows-1+s.size-1)/s.size)
	if err := s.fill(p.newRun(), 0); err != nil {
		return err
	}
	if err := e.hold(points * float64(len(o.axes)+len(s.chunks[0].names))); err != nil {
		return err
	}
	workers := e.workers()
	if s.simulated.Load() {
		workers = 1 // a simulation uses all cores itself
	}
	err = work.Parallel(len(s.chunks)-1, workers, func() func(int) error {
		r := p.newRun()
		return func(task int) error { return s.fill(r, task+1) }
	})
	if err != nil {
		return err
	}
	o.value, o.simulated = s.table().Value(), s.simulated.Load()
	return nil
}

// sweeping is a sweep in progress.
type sweeping struct {
	*plan
	axes       []axis
	rows, size int
	chunks     []chunk // the first row, then size rows each
	simulated  atomic.Bool
}

// chunk is the outputs of consecutive rows.
type chunk struct {
	rows    int
	names   []string
	columns []*result.Builder
	notes   []string
}

// place returns where a row's value is on an axis. The last axis varies fastest.
func place(axes []axis, slot, row int) int {
	for _, later := range axes[slot+1:] {
		row /= later.Len()
	}
	return row % axes[slot].Len()
}

func (s *sweeping) fill(r *run, index int) error {
	from, to := max(0, 1+(index-1)*s.size), min(s.rows, 1+index*s.size)
	row := from
	r.typed = func(slot int) (*result.Column, int) { return s.axes[slot].Column, place(s.axes, slot, row) }
	for ; row < to; row++ {
		if err := s.ctx.Err(); err != nil {
			return err
		}
		for slot, axis := range s.axes {
			r.Locals[slot] = axis.At(place(s.axes, slot, row))
		}
		outputs, err := s.point(r, row)
		if err != nil {
			return s.atPoint(r, row, err)
		}
		if outputs.Batch != nil {
			s.simulated.Store(true)
		}
		s.chunks[index].add(outputs, func() string { return s.describe(r) })
	}
	return nil
}

func (p *plan) describe(r *run) string {
	var parts []string
	for slot, name := range p.scope.Locals {
		parts = append(parts, name+" = "+r.Locals[slot].Quoted())
	}
	return strings.Join(parts, ", ")
}

// atPoint says in an error which row it arose in. An error in the first row is
// most likely in all, or is another entry's.
func (p *plan) atPoint(r *run, row int, err error) error {
	var errs diag.List
	errs.Add(err)
	for i, err := range errs {
		if placed, ok := errors.AsType[*diag.Error](err); ok && row > 0 {
			errs[i] = placed.Errorf("%w (at %s)", placed.Err, p.describe(r))
		}
	}
	return errs.Err()
}

func (c *chunk) add(outputs *result.Result, where func() string) {
	next := 0
	for _, field := range outputs.Fields {
		if !field.Value.IsScalar() {
			continue
		}
		if next == len(c.names) || c.names[next] != field.Name {
			next = c.column(field.Name)
		}
		c.columns[next].Pad(c.rows)
		c.columns[next].Append(field.Value)
		next++
	}
	c.rows++
	for _, note := range outputs.Notes {
		if len(c.notes) <= mostNotes && !slices.ContainsFunc(c.notes, func(seen string) bool { return strings.HasPrefix(seen, note) }) {
			c.notes = append(c.notes, note+firstAt+where()+".)")
		}
	}
}

const firstAt = " (First at "

// column returns the place of an output, which may be new: some rows lack some.
func (c *chunk) column(name string) int {
	if i := slices.Index(c.names, name); i >= 0 {
		return i
	}
	c.names, c.columns = append(c.names, name), append(c.columns, new(result.Builder))
	return len(c.names) - 1
}

func (s *sweeping) table() *result.Table {
	table := &result.Table{Keys: len(s.axes)}
	for slot, axis := range s.axes {
		rows := make([]int, s.rows)
		for row := range rows {
			rows[row] = place(s.axes, slot, row)
		}
		keys := axis.Select(rows)
		keys.Origin, keys.Private, keys.Doubt = nil, false, nil
		table.Columns, table.Private = append(table.Columns, keys), table.Private || axis.perRecord
	}
	var told []string
	for _, c := range s.chunks {
		for _, name := range c.names {
			if !table.Has(name) {
				table.Columns = append(table.Columns, s.join(name))
			}
		}
		for _, note := range c.notes {
			if text, _, _ := strings.Cut(note, firstAt); !slices.Contains(told, text) && len(told) <= mostNotes {
				told, table.Notes = append(told, text), append(table.Notes, note)
			}
		}
	}
	if len(table.Notes) > mostNotes {
		table.Notes[mostNotes] = fmt.Sprintf("Later rows have further notes; only the first %d are shown.", mostNotes)
	}
	return table
}

func (s *sweeping) join(name string) *result.Column {
	parts := make([]*result.Column, len(s.chunks))
	for i := range s.chunks {
		c := &s.chunks[i]
		builder := c.columns[c.column(name)]
		builder.Pad(c.rows)
		parts[i] = builder.Column(name)
		*builder = result.Builder{} // frees the cells as the table grows
	}
	return result.Concat(name, parts)
}
