package engine

import (
	"context"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/report/formula/syntax"
	"mkreport/internal/report/study"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

type entrySet map[*study.Entry]bool

// variant is how an evaluator differs from its parent. The parent of a passing
// one is complete, so rows can be found in it and recomputed one at a time.
type variant struct {
	parent   *Evaluator
	affected []entrySet // what is recomputed; the rest is the parent's
	replaced []*study.Entry
	move     Move
	retyped  TypedTable // a table that is read as if it had been typed otherwise
	inBatch  bool
	batch    int
	// named is set only in a resampled variant, whose rows are not the parent's. It holds
	// every word of the formulas that are recomputed, so that a draw skips the other outputs.
	named map[string]bool
}

// Input identifies a rounded input: a value, a cell of a dataset, or a number
// typed into an analysis.
type Input struct {
	Source
	Row int
}

// Source is a rounded column, or the place of a single rounded number.
type Source struct {
	Entry  *study.Entry
	Column string
	Typed  *study.Input
}

// Move gives a rounded input its value in a variant.
type Move func(Input, *printed.Number) wide.Number

func (v *variant) affects(entry *study.Entry) bool {
	return slices.ContainsFunc(v.affected, func(set entrySet) bool { return set[entry] })
}

// derived returns a variant that also recomputes these entries. A variant of a
// variant has the same parent, so that neither need be computed whole.
func (e *Evaluator) derived(ctx context.Context, affected entrySet) *Evaluator {
	v := e.variant
	if !e.Passing {
		v = variant{parent: e, replaced: e.replaced}
	}
	v.affected = append(slices.Clip(v.affected), affected)
	derived := newEvaluator(e.shared, e.Calculator, v)
	derived.Context, derived.Passing = ctx, true
	for _, entry := range e.replaced {
		derived.outcomes[entry] = e.outcomes[entry]
	}
	return derived
}

// Replacing returns the function that makes variants in which an entry has
// another value.
func (e *Evaluator) Replacing(ctx context.Context, entry *study.Entry) (func(result.Value) *Evaluator, error) {
	const stepsPerEntry = 200
	affected := e.dependents([]*study.Entry{entry})
	return func(value result.Value) *Evaluator {
		return e.replacing(ctx, affected, entry, value)
	}, work.Spend(ctx, stepsPerEntry*float64(len(affected)))
}

func (e *Evaluator) replacing(ctx context.Context, affected entrySet, entry *study.Entry, value result.Value) *Evaluator {
	with := e.derived(ctx, affected)
	with.replaced, with.outcomes[entry] = append(slices.Clip(with.replaced), entry), &outcome{value: value, done: true}
	return with
}

// Moving returns the variant in which each rounded input has the value that move
// gives it. Move is called for the inputs that are used, so it can also list them.
func (e *Evaluator) Moving(ctx context.Context, move Move) *Evaluator {
	moving := e.derived(ctx, e.restingOnRounded())
	moving.move = move
	return moving
}

// MayBeRounded reports whether a formula may rest on a rounded input.
func (e *Evaluator) MayBeRounded(expr *syntax.Expr) bool { return e.uses(expr, e.restingOnRounded()) }

func (e *Evaluator) restingOnRounded() entrySet {
	if e.rounded == nil {
		e.rounded = e.dependents(lists.Filter(e.Spec.Entries, isRounded))
	}
	return e.rounded
}

func isRounded(entry *study.Entry) bool {
	switch {
	case entry.Value != nil:
		return entry.Value.Printed != nil
	case entry.Data != nil:
		return entry.Data.Rounded != nil
	}
	return anyRounded(entry.Analysis.Inputs)
}

func anyRounded(inputs []*study.Input) bool {
	return slices.ContainsFunc(inputs, func(in *study.Input) bool { return in.Printed != nil || slices.ContainsFunc(in.Groups, anyRounded) })
}

// moved returns the value of a rounded input.
func (e *Evaluator) moved(input Input, number *printed.Number) result.Value {
	if e.move == nil {
		return result.Number(number.Value)
	}
	return result.Number(e.move(input, number))
}

// InBatch returns the variant in which every simulation has only one batch of its draws.
func (e *Evaluator) InBatch(ctx context.Context, index int) *Evaluator {
	batch := e.derived(ctx, e.restingOnSimulations())
	batch.inBatch, batch.batch = true, index
	return batch
}

// MayBeSimulated reports whether a formula may rest on a simulation.
func (e *Evaluator) MayBeSimulated(expr *syntax.Expr) bool {
	return e.uses(expr, e.restingOnSimulations())
}

// FewestDraws returns the size of the smallest simulation behind a formula, or 0
// if none says.
func (e *Evaluator) FewestDraws(expr *syntax.Expr) (fewest float64) {
	for _, entry := range e.Behind(expr.Names()) {
		if o := e.outcome(entry); o.simulated && o.draws > 0 && (fewest == 0 || o.draws < fewest) {
			fewest = o.draws
		}
	}
	return fewest
}

func (e *Evaluator) restingOnSimulations() entrySet {
	if e.simulated == nil {
		e.simulated = e.dependents(lists.Filter(e.Spec.Entries, func(entry *study.Entry) bool { return e.outcome(entry).simulated }))
	}
	return e.simulated
}

// onlyBatched reports whether an entry differs from the parent's only by being
// cut down to a batch, so that the parent's draws will serve.
func (e *Evaluator) onlyBatched(entry *study.Entry) bool {
	return e.inBatch && !slices.ContainsFunc(entry.Uses, e.affects)
}

func (e *Evaluator) uses(expr *syntax.Expr, set entrySet) bool {
	return len(set) > 0 && slices.ContainsFunc(expr.Names(), func(name string) bool { return set[e.Spec.Find(name)] })
}

// dependents returns the entries in the queue and all that use them.
func (e *Evaluator) dependents(queue []*study.Entry) entrySet {
	set := entrySet{}
	for ; len(queue) > 0; queue = queue[1:] {
		if !set[queue[0]] {
			set[queue[0]], queue = true, append(queue, e.users[queue[0]]...)
		}
	}
	return set
}
