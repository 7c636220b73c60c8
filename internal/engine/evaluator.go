// Package engine computes a study.
//
// An [Evaluator] computes each name of the namespace when it is first needed,
// with fixed seeds and within a work budget. A variant of it, such as
// [Evaluator.With], answers "what if" questions: it recomputes only what depends
// on the change, and of a sweep or dataset only the row that is asked for.
// Rounded inputs, hints, Monte Carlo errors and `each` all rest on that.
//
// An Evaluator is not safe for concurrent use.
package engine

import (
	"context"
	"errors"
	"slices"
	"strings"

	"mkreport/internal/diag"
	"mkreport/internal/formula"
	"mkreport/internal/limits"
	"mkreport/internal/source"
	"mkreport/internal/study"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// Options are what a study needs besides its spec.
type Options struct {
	Read   func(name string, limit limits.Limit) (source.File, error)
	Limits limits.Set
	// Mentions reports whether a word occurs in the spec or the report.
	Mentions func(word string) bool
	// Starting, if set, is told each name as its computation begins.
	Starting func(name string)
}

// Evaluator computes the names of a study.
type Evaluator struct {
	*shared
	ctx      context.Context
	outcomes map[*study.Entry]*outcome
	running  []*study.Entry
	variant
}

// shared is what an evaluator and all its variants have in common.
type shared struct {
	Options
	spec       *study.Spec
	users      map[*study.Entry][]*study.Entry
	tables     map[*study.Entry]*result.Table // as read
	cells      float64                        // held so far
	affectedBy map[*study.Entry]entrySet
	rounded    entrySet // the entries that rest on a rounded input
}

// outcome is a computed entry.
type outcome struct {
	value result.Value
	err   error
	done  bool

	sourceRows []int  // of a filtered dataset: where each row was in its source
	axes       []axis // of a sweep
	simulated  bool
	batches    map[int][]*result.Result // of a simulated sweep: by row, once asked for
}

// New returns the evaluator of a spec. The work budget is that of ctx.
func New(ctx context.Context, spec *study.Spec, options Options) *Evaluator {
	s := &shared{
		Options: options, spec: spec, users: map[*study.Entry][]*study.Entry{},
		tables: map[*study.Entry]*result.Table{}, affectedBy: map[*study.Entry]entrySet{},
	}
	for _, entry := range spec.Entries {
		for _, used := range entry.Uses {
			s.users[used] = append(s.users[used], entry)
		}
	}
	return &Evaluator{shared: s, ctx: ctx, outcomes: map[*study.Entry]*outcome{}}
}

// Spec returns the study.
func (e *Evaluator) Spec() *study.Spec { return e.spec }

// All computes every name, and returns those that succeed and the errors of the rest.
func (e *Evaluator) All() (*result.Result, error) {
	var errs diag.List
	all := new(result.Result)
	for _, entry := range e.spec.Entries {
		o := e.outcome(entry)
		if !errs.Add(o.err) {
			all.Add(entry.Name, o.value)
		} else if errors.Is(o.err, context.Canceled) {
			break
		}
	}
	return all, errs.Err()
}

// Names lists the namespace.
func (e *Evaluator) Names() []string { return e.spec.Names() }

// Bind implements [formula.Env].
func (e *Evaluator) Bind(name string) (formula.Source, error) {
	entry := e.spec.Find(name)
	switch {
	case entry == nil:
		return nil, nil
	case e.lazy && e.affected[entry] && entry.Value == nil:
		return e.cellwise(entry), nil
	}
	o := e.outcome(entry)
	return formula.Known(o.value), o.err
}

// Eval evaluates a formula in the study's namespace.
func (e *Evaluator) Eval(expr *formula.Expr) (result.Value, error) {
	program, err := e.compile(expr, formula.Scope{Env: e})
	if err != nil {
		return result.Value{}, err
	}
	return program.Eval(e.frame())
}

// Scalar evaluates a formula that must give a single value.
func (e *Evaluator) Scalar(expr *formula.Expr) (result.Value, error) {
	program, err := e.compile(expr, formula.Scope{Env: e})
	if err != nil {
		return result.Value{}, err
	}
	return program.Scalar(e.frame())
}

// Table evaluates a formula that must give a table.
func (e *Evaluator) Table(f *study.Formula) (*result.Table, error) {
	value, err := e.Eval(f.Expr)
	if err != nil {
		return nil, err
	}
	return asTable(f, value)
}

func asTable(f *study.Formula, value result.Value) (*result.Table, error) {
	if table := value.Table(); table != nil {
		return table, nil
	}
	var tables []string
	for _, name := range value.Names() {
		if field, _ := value.Field(name); field.Table() != nil {
			tables = append(tables, f.Source+"."+formula.Quote(name))
		}
	}
	if tables != nil {
		return nil, f.Errorf("%s is %v, not a table; its tables are %s", f.Source, value.Kind(), strings.Join(tables, ", "))
	}
	return nil, f.Errorf("%s is %v, not a table", f.Source, value.Kind())
}

// compile charges for compiling, which a variant does again and again.
func (e *Evaluator) compile(expr *formula.Expr, scope formula.Scope) (*formula.Program, error) {
	const stepsPerByte = 100
	if err := work.Spend(e.ctx, stepsPerByte*float64(10+len(expr.Source))); err != nil {
		return nil, expr.Wrap(err)
	}
	return formula.Compile(expr, scope)
}

func (e *Evaluator) frame(locals ...result.Value) *formula.Frame {
	f := formula.NewFrame(e.ctx, locals...)
	f.Workers = e.workers()
	return f
}

// workers is 1 where a path may compute something while a formula runs.
func (e *Evaluator) workers() int {
	if e.lazy {
		return 1
	}
	return 0
}

// chainAllowance is how many names may rest on one another for each level of
// nesting that the limit allows.
const chainAllowance = 50

func (e *Evaluator) outcome(entry *study.Entry) *outcome {
	if e.parent != nil && !e.affected[entry] {
		return e.parent.outcome(entry)
	}
	o := e.outcomes[entry]
	switch {
	case o != nil && !o.done:
		return &outcome{err: e.cycle(entry)}
	case o != nil:
		return o
	case entry.Err != nil:
		return &outcome{err: entry.Err}
	}
	if err := e.Limits.Check(limits.Nesting, float64(len(e.running)/chainAllowance)); err != nil {
		return &outcome{err: entry.Wrap(err)}
	}
	o = new(outcome)
	e.outcomes[entry], e.running = o, append(e.running, entry)
	if e.Starting != nil && !e.lazy {
		e.Starting(entry.Name)
	}
	o.err = entry.Wrap(e.compute(entry, o))
	o.done, e.running = true, e.running[:len(e.running)-1]
	return o
}

func (e *Evaluator) compute(entry *study.Entry, o *outcome) (err error) {
	switch {
	case entry.Value != nil:
		o.value, err = e.value(entry)
		return err
	case entry.Data != nil:
		return e.dataset(entry, o)
	case entry.Analysis.Sweep != nil:
		return e.sweep(entry, o)
	}
	return e.analysis(entry, o)
}

func (e *Evaluator) cycle(entry *study.Entry) error {
	var names []string
	for _, link := range e.running[max(0, slices.Index(e.running, entry)):] {
		names = append(names, link.Name)
	}
	return entry.Errorf("%s depends on itself: %s → %[1]s", entry.Name, strings.Join(names, " → "))
}

// hold counts cells that stay in memory, and refuses too many. A variant's are
// passing, so they are only compared with the limit.
func (e *Evaluator) hold(cells float64) error {
	if e.parent != nil {
		return e.Limits.Check(limits.Cells, cells)
	}
	if err := e.Limits.Check(limits.Cells, e.cells+cells); err != nil {
		return err
	}
	e.cells += cells
	return nil
}
