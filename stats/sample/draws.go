package sample

import (
	"context"
	"math"
	"slices"

	"mkreport/stats/montecarlo"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// DrawStatistics are the mean, the variance, the standard deviation, and the
// quantiles at 2.5%, 25%, 50%, 75% and 97.5%. An undefined one is NaN.
type DrawStatistics [8]float64

// DrawSummary describes one simulated quantity.
type DrawSummary struct {
	All     DrawStatistics
	Batches [montecarlo.Batches]DrawStatistics
	// Errors are the Monte Carlo standard errors of All, from the batches.
	Errors DrawStatistics
}

// SummariseDraws describes the draws of a simulation.
//
// Event says that they are 0 or 1, for whether something happened. An event
// that never or always did has a chance that is uncertain all the same, so each
// batch then estimates it by Laplace's rule, (hits + 1)/(draws + 2).
func SummariseDraws(ctx context.Context, draws []float64, event bool) (DrawSummary, error) {
	const stepsPerDraw = 30
	var summary DrawSummary
	if err := work.Spend(ctx, stepsPerDraw*float64(len(draws)+1000)); err != nil {
		return summary, err
	}
	err := work.Each(1+montecarlo.Batches, func(task int) error {
		if task == 0 {
			summary.All = describeDraws(draws)
		} else {
			from, to := montecarlo.Bounds(len(draws), task-1)
			summary.Batches[task-1] = describeDraws(draws[from:to])
		}
		return ctx.Err()
	})
	if mean := summary.All[0]; event && (mean == 0 || mean == 1) {
		size := float64(len(draws)) / montecarlo.Batches
		for i := range summary.Batches {
			summary.Batches[i][0] = (mean*size + 1) / (size + 2)
		}
	}
	for i, estimate := range summary.All {
		batches := make([]wide.Number, montecarlo.Batches)
		for b := range batches {
			batches[b] = wide.New(summary.Batches[b][i])
		}
		summary.Errors[i] = montecarlo.StandardError(wide.New(estimate), batches).Float()
	}
	return summary, err
}

func describeDraws(draws []float64) (statistics DrawStatistics) {
	mean, variance := MeanVariance(draws)
	if math.IsNaN(mean) && (len(draws) == 0 || slices.ContainsFunc(draws, math.IsNaN)) {
		for i := range statistics {
			statistics[i] = math.NaN()
		}
		return statistics
	}
	statistics = DrawStatistics{mean, variance, math.Sqrt(variance)}
	copy(statistics[3:], Quantiles(draws, 0.025, 0.25, 0.5, 0.75, 0.975))
	return statistics
}
