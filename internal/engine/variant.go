package engine

import (
	"context"
	"slices"

	"mkreport/internal/formula"
	"mkreport/internal/limits"
	"mkreport/internal/study"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

type entrySet map[*study.Entry]bool

// variant is how an evaluator differs from its parent.
type variant struct {
	parent   *Evaluator
	affected entrySet // what is recomputed; the rest is the parent's
	// lazy says that the parent is complete, so that rows can be found in it
	// and recomputed one at a time.
	lazy bool
	rows map[rowKey]*result.Table

	replaced  *study.Entry
	move      func(Input, printed.Number) wide.Number
	inBatch   bool
	batch     int
	simulated entrySet // the affected set of this evaluator's own batches
}

type rowKey struct {
	entry *study.Entry
	row   int
}

// Input identifies a rounded input: a value, a cell of a dataset, or a number
// typed into an analysis.
type Input struct {
	Name, Column string
	Row          int
}

func (e *Evaluator) derived(ctx context.Context, v variant) *Evaluator {
	v.parent = e
	derived := &Evaluator{shared: e.shared, ctx: ctx, outcomes: map[*study.Entry]*outcome{}, variant: v}
	for at := e; at != nil; at = at.parent {
		if at.replaced != nil {
			derived.outcomes[at.replaced] = at.outcomes[at.replaced]
		}
	}
	return derived
}

// With returns the variant in which an entry has another value.
func (e *Evaluator) With(ctx context.Context, entry *study.Entry, value result.Value) *Evaluator {
	if e.affectedBy[entry] == nil {
		e.affectedBy[entry] = e.dependents(func(other *study.Entry) bool { return other == entry })
	}
	with := e.derived(ctx, variant{affected: e.affectedBy[entry], lazy: true, replaced: entry})
	with.outcomes[entry] = &outcome{value: value, done: true}
	return with
}

// Moving returns the variant in which each rounded input has the value that move
// gives it. Move is called for the inputs that are used, so it can also list them.
func (e *Evaluator) Moving(ctx context.Context, move func(Input, printed.Number) wide.Number) *Evaluator {
	if e.rounded == nil {
		e.rounded = e.dependents(isRounded)
	}
	return e.derived(ctx, variant{affected: e.rounded, lazy: true, move: move})
}

func isRounded(entry *study.Entry) bool {
	switch {
	case entry.Value != nil:
		return entry.Value.Printed != nil
	case entry.Data != nil:
		return entry.Data.Rounded != nil
	}
	return slices.ContainsFunc(entry.Analysis.Inputs, func(in *study.Input) bool { return in.Printed != nil })
}

// moved returns the value of a rounded input.
func (e *Evaluator) moved(input Input, number printed.Number) result.Value {
	if e.move == nil {
		return result.Number(number.Value)
	}
	return result.Number(e.move(input, number))
}

// InBatch returns the variant in which every simulation has only one batch of its draws.
func (e *Evaluator) InBatch(ctx context.Context, index int) *Evaluator {
	return e.derived(ctx, variant{affected: e.restingOnSimulations(), lazy: true, inBatch: true, batch: index})
}

// MayBeSimulated reports whether a formula may rest on a simulation.
func (e *Evaluator) MayBeSimulated(expr *formula.Expr) bool {
	return slices.ContainsFunc(expr.Names(), func(name string) bool { return e.restingOnSimulations()[e.spec.Find(name)] })
}

func (e *Evaluator) restingOnSimulations() entrySet {
	if e.simulated == nil {
		e.simulated = e.dependents(func(entry *study.Entry) bool { return e.outcome(entry).simulated })
	}
	return e.simulated
}

// dependents returns the chosen entries and all that use them.
func (e *Evaluator) dependents(chosen func(*study.Entry) bool) entrySet {
	set := entrySet{}
	queue := slices.DeleteFunc(slices.Clone(e.spec.Entries), func(entry *study.Entry) bool { return !chosen(entry) })
	for ; len(queue) > 0; queue = queue[1:] {
		if !set[queue[0]] {
			set[queue[0]], queue = true, append(queue, e.users[queue[0]]...)
		}
	}
	return set
}

// onlyBatched reports whether an entry differs from the parent's only by being
// cut down to a batch, so that the parent's draws will serve.
func (e *Evaluator) onlyBatched(entry *study.Entry) bool {
	return e.inBatch && !slices.ContainsFunc(entry.Uses, func(used *study.Entry) bool { return e.affected[used] })
}

// cellwise is the source of an affected entry. A path to a cell is followed in
// the parent, whose keys have not moved, and only that row is recomputed.
func (e *Evaluator) cellwise(entry *study.Entry) formula.Source {
	return func(steps []formula.Step) (result.Value, error) {
		base := e.parent.outcome(entry).value
		if cell, ok := formula.FindCell(base, steps); ok && cell.Table == base.Table() {
			return e.cell(entry, cell.Row, cell.Column.Name)
		}
		o := e.outcome(entry)
		if o.err != nil {
			return o.value, o.err
		}
		return formula.Walk(o.value, steps)
	}
}

func (e *Evaluator) cell(entry *study.Entry, row int, name string) (result.Value, error) {
	table, err := e.row(entry, row)
	if err != nil {
		return result.Value{}, err
	}
	return table.Row(0).Field(name)
}

// Cell returns a cell of the table that f gives, by its position in the
// evaluator that this one is a variant of.
func (e *Evaluator) Cell(f *study.Formula, row int, column string) (result.Value, error) {
	table, err := e.tableRow(f, row)
	if err != nil {
		return result.Value{}, err
	}
	return table.Row(0).Field(column)
}

// tableRow returns one row of the table that f gives, as a table.
func (e *Evaluator) tableRow(f *study.Formula, row int) (*result.Table, error) {
	if name, ok := f.Name(); ok && e.lazy && e.affected[e.spec.Find(name)] {
		return e.row(e.spec.Find(name), row)
	}
	table, err := e.Table(f)
	if err != nil {
		return nil, err
	}
	if row >= table.Len() {
		return nil, f.Errorf("the rows of %s have changed", f.Source)
	}
	return table.Select([]int{row}), nil
}

// row recomputes the row that has this position in the parent's table.
func (e *Evaluator) row(entry *study.Entry, row int) (table *result.Table, err error) {
	if table = e.rows[rowKey{entry, row}]; table != nil {
		return table, nil
	}
	switch base := e.parent.outcome(entry); {
	case entry.Analysis != nil:
		table, err = e.sweepRow(entry, base, row)
	case entry.Data != nil && isRowwise(entry.Data):
		table, err = e.datasetRow(entry, base, row)
	default:
		o := e.outcome(entry)
		if err = o.err; err == nil && !slices.Equal(o.sourceRows, base.sourceRows) || err == nil && o.value.Table().Len() != base.value.Table().Len() {
			err = entry.Errorf("the rows of %s have changed", entry.Name)
		}
		if err == nil {
			table = o.value.Table().Select([]int{row})
		}
	}
	if e.rows == nil {
		e.rows = map[rowKey]*result.Table{}
	}
	e.rows[rowKey{entry, row}] = table
	return table, entry.Wrap(err)
}

// Page is one repetition of a study.
type Page struct {
	*Evaluator
	// Value is the page's value of `each`, and is undefined if the study has none.
	Value result.Value
}

// Pages returns the study once, or once for each value of `each`.
func (e *Evaluator) Pages() ([]Page, error) {
	entry := e.spec.Each
	if entry == nil {
		return []Page{{Evaluator: e}}, nil
	}
	o := e.outcome(entry)
	if o.err != nil {
		return nil, o.err
	}
	values := o.value.Column()
	if err := e.Limits.Check(limits.Pages, float64(values.Len())); err != nil {
		return nil, entry.Wrap(err)
	}
	pages := make([]Page, values.Len())
	for i := range pages {
		pages[i] = Page{e.With(e.ctx, entry, values.At(i)), values.At(i)}
		pages[i].lazy = false
	}
	slices.SortStableFunc(pages, func(a, b Page) int { return result.Compare(a.Value, b.Value) })
	return pages, nil
}
