// Package analysis runs a method: it evaluates the inputs that a spec gives it,
// once or for each point of a sweep, and adds what `keep` computes.
package analysis

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/limits"
	"mkreport/internal/files/source"
	"mkreport/internal/report/calc"
	"mkreport/internal/report/formula"
	"mkreport/internal/report/method"
	"mkreport/internal/report/study"
	"mkreport/stats/montecarlo"
	"mkreport/stats/result"
)

// Options are what an analysis needs besides formulas.
type Options struct {
	Read func(name string, limit limits.Limit) (source.File, error)
	// Wanted reports whether anything can read a table output.
	Wanted func(method.Output) bool
	// Rounded gives the value of a rounded number that is typed as an input.
	Rounded func(*study.Input) result.Value
	// Retyped gives the table that stands in for a matrix that is typed as an input, or nil.
	Retyped func(*study.Input) *result.Table
	// Replacing prepares to recompute what rests on a dataset, and tells which names do.
	Replacing func(data *study.Entry) (Recompute, func(name string) bool)
	// Point, if set, stands in for running one point of a sweep.
	Point func(row int, run func() (*result.Result, error)) (*result.Result, error)
}

// Plan is an analysis made ready to run many times, on many goroutines.
type Plan struct {
	calc.Calculator // with the swept names as locals
	Options
	entry  *study.Entry
	inputs []binding
	seed   montecarlo.Seed
	wants  func(string) bool
	keep   atomic.Pointer[compiledKeep]
	// readsRecords says that a formula looks up cells of a private table, so that a sweep could list them all.
	readsRecords atomic.Bool
}

// compiledKeep is `keep`, compiled for these outputs. Some rows of a sweep may have others.
type compiledKeep struct {
	*calc.Definitions
	outputs []string
}

// run is the state of one goroutine's runs of a plan.
type run struct {
	*calc.Calculator // its locals are the swept values
	// In a sweep, axes and row lead back to the cells that the swept values came from.
	axes    []calc.Axis
	row     int
	args    method.Args
	notes   []result.Note                   // on the rows that `where` left out
	visible []result.Field                  // the inputs that keep may name
	defined map[*study.Input]*method.Detail // made once, since a sweep may run a million times
}

// locked lets the goroutines of a sweep share the study's names.
type locked struct {
	formula.Env
	mutex *sync.Mutex
}

func (l locked) Bind(name string) (formula.Source, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.Env.Bind(name)
}

// New compiles the inputs of an analysis. It returns a plan even if some fail.
func New(c calc.Calculator, entry *study.Entry, options Options) (*Plan, error) {
	a := entry.Analysis
	c.Env = locked{c.Env, new(sync.Mutex)}
	for _, series := range a.Sweep {
		c.Locals = append(c.Locals, series.Name)
		if series.Column != nil {
			c.Observed = append(slices.Clip(c.Observed), series.Name)
		}
	}
	p := &Plan{Calculator: c, Options: options, entry: entry, seed: montecarlo.Seed(c.Spec.Seed).Named(entry.Name)}
	p.Compiled = func(program *formula.Program) {
		if slices.ContainsFunc(program.Lookups, func(name string) bool { return !p.IsPrinted(name) }) {
			p.readsRecords.Store(true)
		}
	}
	var unwanted []string
	for _, output := range a.Method.Outputs {
		kept := slices.ContainsFunc(a.Keep, func(d study.Definition) bool { return slices.Contains(d.Names(), output.Name) })
		if !kept && (output.Table && a.Sweep != nil || !options.Wanted(output)) {
			unwanted = append(unwanted, output.Name)
		}
	}
	p.wants = func(output string) bool { return !slices.Contains(unwanted, output) }
	var err error
	p.inputs, err = p.bindAll(a.Inputs)
	return p, cmp.Or(err, checkUnlike(a.Inputs), checkSweptGroups(entry))
}

func (p *Plan) names(output string) bool {
	return p.Wanted(method.Output{Name: output, OnDemand: true})
}

func (p *Plan) newRun() *run {
	return &run{
		Calculator: p.WithLocals(), defined: map[*study.Input]*method.Detail{},
		args: method.Args{Method: p.entry.Analysis.Method, Context: p.Context, Seed: p.seed, Limits: p.Limits, Wants: p.wants, Names: p.names, Position: p.entry.Position},
	}
}

// Run runs an analysis that has no sweep.
func (p *Plan) Run() (*result.Result, error) { return p.run(p.newRun()) }

// Draws returns how many draws a simulated result says that it has, or 0.
func Draws(r *result.Result) float64 {
	draws, _ := r.Get("draws")
	if table := draws.Table(); table != nil {
		return float64(table.Len())
	}
	count, _ := draws.Number()
	return count.Float()
}

// run evaluates the inputs at the run's swept values, and calls the method.
func (p *Plan) run(r *run) (*result.Result, error) {
	if err := r.evaluate(p.inputs, &r.args); err != nil {
		return nil, err
	}
	outputs, err := p.entry.Analysis.Method.Run(&r.args)
	if err == nil {
		outputs.Notes = append(slices.Clip(r.notes), outputs.Notes...)
	}
	if err != nil || p.entry.Analysis.Keep == nil {
		return outputs, p.entry.Wrap(err)
	}
	r.visible = p.appendInputs(r.visible[:0], &r.args)
	kept, err := p.withKept(outputs, r.visible, r.Frame())
	if err == nil && outputs.Batch != nil {
		swept, inputs := slices.Clone(r.Frame().Locals), slices.Clone(r.visible)
		kept.Batch = func(index int) *result.Result {
			batch := outputs.Batch(index)
			if kept, err := p.withKept(batch, inputs, p.NewFrame(slices.Clone(swept)...)); err == nil {
				return kept
			}
			return batch // a claim on what is absent then has no error estimate, and stays undecided
		}
	}
	return kept, err
}

func (r *run) evaluate(inputs []binding, args *method.Args) error {
	var errs diag.List
	args.Given = args.Given[:0]
	for i, in := range inputs {
		args.Given = append(args.Given, method.Arg{Name: in.Name, Position: in.Position})
		if err := in.fill(r, args, &args.Given[i]); err != nil {
			args.Given[i].Value = result.Value{}
			errs.Add(in.Wrap(err))
		}
	}
	return errs.Err()
}

// appendInputs appends the numeric inputs that keep may name: those whose
// names mean nothing else.
func (p *Plan) appendInputs(inputs []result.Field, args *method.Args) []result.Field {
	for _, arg := range args.Given {
		if arg.Value.Kind() == result.KindNumber && p.Spec.Find(arg.Name) == nil && !slices.Contains(p.Locals, arg.Name) {
			inputs = append(inputs, result.Field{Name: arg.Name, Value: arg.Value})
		}
	}
	return inputs
}

// withKept returns the outputs and, after them, those of `keep`.
func (p *Plan) withKept(outputs *result.Result, inputs []result.Field, frame *formula.Frame) (*result.Result, error) {
	keep, err := p.compiledKeep(inputs, outputs)
	if err != nil {
		return nil, err
	}
	swept := len(frame.Locals)
	for _, fields := range [...][]result.Field{inputs, outputs.Fields} {
		for i := range fields {
			frame.Locals = append(frame.Locals, fields[i].Value)
		}
	}
	kept, err := keep.Values(frame)
	frame.Locals = frame.Locals[:swept]
	return &result.Result{Fields: append(outputs.Fields, kept...), About: outputs.About, Notes: outputs.Notes, Fit: outputs.Fit, Model: outputs.Model}, err
}

func (p *Plan) compiledKeep(inputs []result.Field, outputs *result.Result) (*calc.Definitions, error) {
	named := func(name string, f result.Field) bool { return name == f.Name }
	if last := p.keep.Load(); last != nil && slices.EqualFunc(last.outputs, outputs.Fields, named) {
		return last.Definitions, nil
	}
	for _, d := range p.entry.Analysis.Keep {
		if outputs.Has(d.Name) || slices.Contains(p.Locals, d.Name) {
			return nil, d.Errorf("the analysis has an output %q already; keep this under another name", d.Name)
		}
	}
	names := (&result.Result{Fields: inputs}).Names()
	keep, err := p.Define(p.entry.Analysis.Keep, slices.Concat(names, outputs.Names())...)
	if err == nil {
		p.keep.Store(&compiledKeep{keep, outputs.Names()})
	}
	return keep, err
}
