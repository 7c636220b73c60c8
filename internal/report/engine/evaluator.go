// Package engine decides when each name of a study is computed, and remembers it.
// Packages calc, steps and analysis do the computing.
//
// An [Evaluator] computes each name of the namespace when it is first needed,
// with fixed seeds and within a work budget. A variant of it, such as
// [Evaluator.Moving], answers "what if" questions: it recomputes only what depends
// on the change, and of a sweep or dataset only the row that is asked for.
// Rounded inputs, hints, Monte Carlo errors and `each` all rest on that.
//
// An Evaluator is not safe for concurrent use.
package engine

import (
	"context"
	"errors"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/limits"
	"mkreport/internal/files/source"
	"mkreport/internal/report/analysis"
	"mkreport/internal/report/calc"
	"mkreport/internal/report/formula"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// Options are what a study needs besides its spec.
type Options struct {
	Read func(name string, limit limits.Limit) (source.File, error)
	// ReadData is Read for the file of a dataset, which may be left on the disk.
	ReadData func(name string) (source.File, error)
	// Mentions reports whether a word occurs in the spec or the report.
	Mentions func(word string) bool
	// Starting, if set, is told each name as its computation begins.
	Starting func(name string)
}

// Evaluator computes the names of a study.
type Evaluator struct {
	*shared
	calc.Calculator
	outcomes map[*study.Entry]*outcome
	running  []*study.Entry // each waits for the next
	depth    int            // of calls to outcome
	variant

	rows      map[rowKey]*result.Table // that a variant has recomputed
	simulated entrySet                 // the entries that rest on a simulation
}

// shared is what an evaluator and all its variants have in common.
type shared struct {
	Options
	users       map[*study.Entry][]*study.Entry
	files       map[*study.Entry]*file
	largestFile int                      // in bytes
	bound       map[[2]*study.Entry]bool // a user, and what it did ask for
	rounded     entrySet                 // the entries that rest on a rounded input
}

// outcome is a computed entry.
type outcome struct {
	value result.Value
	err   error
	done  bool
	next  int // the first of the entry's Uses that may not have been begun

	source    *result.Table // of a dataset, before its steps
	sweep     *analysis.Sweep
	simulated bool
	draws     float64                  // of a simulation, or of the first in a sweep; 0 if unknown
	batches   map[int][]*result.Result // of a simulated sweep: by row, once asked for
}

// New returns the evaluator of a spec. The work budget is that of ctx.
func New(ctx context.Context, spec *study.Spec, bounds limits.Set, options Options) *Evaluator {
	s := &shared{Options: options, users: map[*study.Entry][]*study.Entry{}, files: map[*study.Entry]*file{}, bound: map[[2]*study.Entry]bool{}}
	for _, entry := range spec.Entries {
		for _, used := range entry.Uses {
			s.users[used] = append(s.users[used], entry)
		}
	}
	c := calc.Calculator{Context: ctx, Spec: spec, Limits: bounds, Memory: new(calc.Memory)}
	if each := spec.Each; each != nil {
		c.Each = each.Name
		if each.Err == nil && each.Value.List.Column != nil {
			c.Observed = []string{each.Name}
		}
	}
	return newEvaluator(s, c, variant{})
}

func newEvaluator(s *shared, c calc.Calculator, v variant) *Evaluator {
	e := &Evaluator{shared: s, Calculator: c, outcomes: map[*study.Entry]*outcome{}, variant: v}
	e.Env = e
	return e
}

// All computes every name, and returns those that succeed and the errors of the rest.
func (e *Evaluator) All() (*result.Result, error) {
	var errs diag.List
	all := new(result.Result)
	for _, entry := range e.Spec.Entries {
		o := e.outcome(entry)
		err := o.err
		if err == nil {
			err = entry.Wrap(work.Spend(e.Context, stepsPerWrittenByte*writtenSize(o.value)))
		}
		errs.Add(err)
		if err == nil {
			all.Add(entry.Name, o.value)
		}
		errs = distinct(errs)
		if IsFatal(err) || len(errs) > calc.MostErrors {
			break
		}
	}
	for _, field := range all.Fields {
		if read := e.files[e.Spec.Find(field.Name)]; read != nil {
			read.addLateNotes(field.Value.Table())
		}
	}
	return all, errs.Err()
}

// distinct drops the repeats that arise as an error is passed on to all that uses it.
func distinct(errs diag.List) (kept diag.List) {
	if len(errs) <= calc.MostErrors {
		return errs
	}
	kept.Add(errs.Err())
	return kept
}

// IsFatal tells an error that ends a run from one that says only that
// something has no value.
func IsFatal(err error) bool {
	return errors.Is(err, work.ErrExhausted) || errors.Is(err, context.Canceled) || errors.Is(err, errTooDeep)
}

// Names lists the namespace.
func (e *Evaluator) Names() []string { return e.Spec.Names() }

// Bind implements [formula.Env].
func (e *Evaluator) Bind(name string) (formula.Source, error) {
	entry := e.Spec.Find(name)
	switch {
	case entry == nil:
		return nil, nil
	case e.Passing && e.named == nil && e.affects(entry) && entry.Value == nil:
		return e.cellwise(entry), nil
	}
	e.use(entry)
	o := e.outcome(entry)
	return formula.Known(o.value), o.err
}
