package engine

import (
	"context"

	"mkreport/internal/report/analysis"
	"mkreport/internal/report/calc"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
)

// resampled returns the function that makes variants in which a dataset has other
// rows, and a test of whether a name rests on that dataset.
func (e *Evaluator) resampled(data *study.Entry) (analysis.Recompute, func(name string) bool) {
	affected, named := e.dependents([]*study.Entry{data}), map[string]bool{}
	for entry := range affected {
		for _, word := range entry.Words {
			named[word] = true
		}
	}
	return func(ctx context.Context, table *result.Table) calc.Calculator {
			with := e.replacing(ctx, affected, data, table.Value())
			with.named, with.Memory = named, new(calc.Memory) // nothing may outlive the table, whose cells the next draw overwrites
			return with.Calculator
		},
		func(name string) bool { return affected[e.Spec.Find(name)] }
}
