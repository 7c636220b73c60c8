package engine

import (
	"slices"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/lists"
	"mkreport/internal/report/analysis"
	"mkreport/internal/report/calc"
	"mkreport/internal/report/method"
	"mkreport/internal/report/study"
	"mkreport/stats/montecarlo"
	"mkreport/stats/result"
)

func (e *Evaluator) plan(entry *study.Entry) (*analysis.Plan, error) {
	options := analysis.Options{
		Read:   e.Read,
		Wanted: func(output method.Output) bool { return !output.OnDemand || e.Mentions(output.Name) },
		Rounded: func(in *study.Input) result.Value {
			return e.moved(Input{Source: Source{Entry: entry, Typed: in}}, in.Printed)
		},
	}
	options.Replacing = e.resampled
	options.Retyped = func(in *study.Input) *result.Table { return e.retypedAt(entry, in) }
	if e.named != nil && entry.Analysis.Sweep == nil {
		options.Wanted = func(output method.Output) bool { return e.named[output.Name] }
	}
	if e.inBatch {
		options.Point = func(row int, run func() (*result.Result, error)) (*result.Result, error) {
			return e.batchOfPoint(entry, row, run)
		}
	}
	return analysis.New(e.Calculator, entry, options)
}

func (e *Evaluator) analysis(entry *study.Entry, o *outcome) error {
	var r *result.Result
	if e.onlyBatched(entry) {
		r = e.parent.outcome(entry).value.Result()
	} else {
		plan, err := e.plan(entry)
		if err == nil {
			r, err = plan.Run()
		}
		if err != nil {
			return err
		}
	}
	o.value, o.simulated, o.draws = e.batched(r).Value(), r.Batch != nil, analysis.Draws(r)
	if !e.Passing {
		own := r.Fields[:len(r.Fields)-len(entry.Analysis.Keep)] // a kept table may be another analysis's
		method.StateLevel(own, e.Level(entry))
	}
	return nil
}

// Level returns the level of an analysis's intervals, or 0 if it has none, or several.
func (e *Evaluator) Level(entry *study.Entry) float64 {
	for _, in := range entry.Analysis.Inputs {
		swept := func(s *study.Series) bool { return slices.Contains(in.Formula.Names(), s.Name) }
		if in.Name == method.LevelName && !slices.ContainsFunc(entry.Analysis.Sweep, swept) {
			value, _ := e.Scalar(in.Formula.Expr) // the analysis has reported any error
			level, _ := value.Number()
			return level.Float()
		}
	}
	return 0
}

func (e *Evaluator) sweep(entry *study.Entry, o *outcome) error {
	var errs diag.List
	var axes []calc.Axis
	for _, series := range entry.Analysis.Sweep {
		axis, err := e.Axis(series)
		errs.Add(err)
		axes = append(axes, axis)
	}
	plan, err := e.plan(entry)
	errs.Add(err)
	if errs != nil {
		return errs.Err()
	}
	if o.sweep, err = plan.Sweep(axes); err != nil {
		return err
	}
	o.value, o.simulated, o.draws = o.sweep.Table.Value(), o.sweep.Simulated, o.sweep.Draws
	return nil
}

// batched returns the result as this evaluator sees it.
func (e *Evaluator) batched(r *result.Result) *result.Result {
	if e.inBatch && r != nil && r.Batch != nil {
		return r.Batch(e.batch)
	}
	return r
}

// batchOfPoint returns this evaluator's batch of one row of a sweep. A sweep does
// not keep its draws, which could fill the memory, so the row is simulated again,
// but only once for all its batches.
func (e *Evaluator) batchOfPoint(entry *study.Entry, row int, run func() (*result.Result, error)) (*result.Result, error) {
	if !e.onlyBatched(entry) {
		outputs, err := run()
		return e.batched(outputs), err
	}
	base := e.parent.outcome(entry)
	if base.batches[row] == nil {
		outputs, err := run()
		if err != nil {
			return nil, err
		}
		if base.batches == nil {
			base.batches = map[int][]*result.Result{}
		}
		for index := range montecarlo.Batches {
			batch := outputs
			if outputs.Batch != nil {
				batch = outputs.Batch(index)
			}
			scalars := lists.Filter(batch.Fields, func(f result.Field) bool { return f.Value.IsScalar() })
			base.batches[row] = append(base.batches[row], &result.Result{Fields: scalars})
		}
	}
	return base.batches[row][e.batch], nil
}
