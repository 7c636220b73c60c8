package sample

import (
	"context"
	"math"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/stats/montecarlo"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// DrawStatistics are the mean, the variance, the standard deviation, and the
// quantiles at 2.5%, 25%, 50%, 75% and 97.5%. An undefined one is NaN.
type DrawStatistics [8]wide.Number

// DrawSummary describes one simulated quantity.
type DrawSummary struct {
	All     DrawStatistics
	Batches [montecarlo.Batches]DrawStatistics
	// Errors are the Monte Carlo standard errors of All, from the batches. They
	// and the batches are NaN for a moment that a few draws dominate.
	Errors DrawStatistics
}

// SummariseDraws describes the draws of a simulation.
//
// Event says that they are 0 or 1, for whether something happened. An event
// that never or always did has a chance that is uncertain all the same, so each
// batch then estimates it by Laplace's rule, (hits + 1)/(draws + 2). An amount that
// was 0 in every draw may be rare and of any size, so its batches have no mean.
func SummariseDraws(ctx context.Context, draws []float64, event bool) (DrawSummary, error) {
	const stepsPerDraw = 30
	summary, err := describeBatches(ctx, draws, stepsPerDraw, describeDraws)
	// An ordinary variance shows that the draws need no further look.
	if variance := summary.All[1].Float(); err == nil && !(1e-250 < variance && variance < 1e250) && squaresLeaveFloat(draws) {
		return SummariseWideDraws(ctx, lists.Map(draws, wide.New))
	}
	if mean := summary.All[0].Float(); event && (mean == 0 || mean == 1) {
		size := float64(len(draws)) / montecarlo.Batches
		for i := range summary.Batches {
			summary.Batches[i][0] = wide.New((mean*size + 1) / (size + 2))
		}
	}
	summary = summary.withErrors(len(draws), func(i int) wide.Number { return wide.New(draws[i]) })
	if !event && summary.All[0].IsZero() && summary.All[1].IsZero() {
		for i := range summary.Batches {
			summary.Batches[i][0] = wide.New(math.NaN())
		}
	}
	return summary, err
}

// SummariseWideDraws is [SummariseDraws] for draws of any size.
func SummariseWideDraws(ctx context.Context, draws []wide.Number) (DrawSummary, error) {
	const stepsPerDraw = 600
	summary, err := describeBatches(ctx, draws, stepsPerDraw, describeWideDraws)
	return summary.withErrors(len(draws), func(i int) wide.Number { return draws[i] }), err
}

// squaresLeaveFloat reports whether float64 might not hold the variance.
func squaresLeaveFloat(draws []float64) bool {
	largest := 0.0
	for _, x := range draws {
		if size := math.Abs(x); size > largest {
			largest = size
		}
	}
	return 0 < largest && largest < 1e-130 || 1e130 < largest && !math.IsInf(largest, 0)
}

func describeBatches[T any](ctx context.Context, draws []T, stepsPerDraw float64, describe func([]T) DrawStatistics) (DrawSummary, error) {
	var summary DrawSummary
	if err := work.Spend(ctx, stepsPerDraw*float64(len(draws)+1000)); err != nil {
		return summary, err
	}
	err := work.Each(1+montecarlo.Batches, func(task int) error {
		if task == 0 {
			summary.All = describe(draws)
		} else {
			from, to := montecarlo.Bounds(len(draws), task-1)
			summary.Batches[task-1] = describe(draws[from:to])
		}
		return ctx.Err()
	})
	return summary, err
}

func (s DrawSummary) withErrors(count int, draw func(int) wide.Number) DrawSummary {
	for i, estimate := range s.All {
		batches := lists.Map(s.Batches[:], func(batch DrawStatistics) wide.Number { return batch[i] })
		s.Errors[i] = montecarlo.StandardError(estimate, batches)
	}
	if !s.All[1].Less(s.Errors[1].Scale(50)) { // the batches agree on the variance, so many draws share in it
		return s
	}
	mean, spread := dominated(s.All[0], s.All[2], count, draw)
	for i, unsure := range [...]bool{mean, spread, spread} {
		for b := 0; unsure && b < len(s.Batches); b++ {
			s.Batches[b][i], s.Errors[i] = wide.New(math.NaN()), wide.New(math.NaN())
		}
	}
	return s
}

// Dominated reports whether the mean, and the variance, of some draws rest on a few of them.
func Dominated(draws []float64) (mean, spread bool) {
	m, variance := MeanVariance(draws)
	return dominated(wide.New(m), wide.New(variance).Sqrt(), len(draws), func(i int) wide.Number { return wide.New(draws[i]) })
}

// dominated reports whether the mean, and the variance, rest on a few of the
// draws. The distribution then has a heavy tail, and what lies further out than
// any draw may outweigh all of them. Extreme draws that are tied show no such tail.
func dominated(mean, sd wide.Number, count int, draw func(int) wide.Number) (byMean, bySpread bool) {
	var sizes, squares, fourths, largest float64
	ties := 0
	for i := range count {
		z := math.Abs(draw(i).Sub(mean).Div(sd).Float())
		sizes, squares, fourths = sizes+z, squares+z*z, fourths+z*z*z*z
		if z > largest {
			largest, ties = z, 0
		} else if z == largest {
			ties++
		}
	}
	// (Σ t)² / Σ t² is the number of equal terms that would be as steady as the terms t.
	fewest := min(500, float64(count)/30)
	return ties == 0 && sizes*sizes/squares < fewest, ties == 0 && squares*squares/fourths < fewest
}

var drawQuantiles = [...]float64{0.025, 0.25, 0.5, 0.75, 0.975}

func undefinedDraws() (statistics DrawStatistics) {
	for i := range statistics {
		statistics[i] = wide.New(math.NaN())
	}
	return statistics
}

func describeDraws(draws []float64) DrawStatistics {
	mean, variance := MeanVariance(draws)
	if math.IsNaN(mean) && (len(draws) == 0 || slices.ContainsFunc(draws, math.IsNaN)) {
		return undefinedDraws()
	}
	statistics := DrawStatistics{wide.New(mean), wide.New(variance), wide.New(math.Sqrt(variance))}
	for i, quantile := range Quantiles(draws, drawQuantiles[:]...) {
		statistics[3+i] = wide.New(quantile)
	}
	return statistics
}

func describeWideDraws(draws []wide.Number) DrawStatistics {
	if len(draws) == 0 || slices.ContainsFunc(draws, wide.Number.IsNaN) {
		return undefinedDraws()
	}
	sorted, n := slices.SortedFunc(slices.Values(draws), wide.Number.Cmp), float64(len(draws))
	var sum, squares wide.Number
	for _, x := range sorted {
		sum = sum.Add(x)
	}
	// Rounding must not carry the mean of equal draws away from them.
	mean := wide.Min(wide.Max(sum.Div(wide.New(n)), sorted[0]), sorted[len(sorted)-1])
	for _, x := range sorted {
		gap := x.Sub(mean)
		squares = squares.Add(gap.Mul(gap))
	}
	variance := squares.Div(wide.New(n - 1))
	statistics := DrawStatistics{mean, variance, variance.Sqrt()}
	for i, p := range drawQuantiles {
		at, share := math.Modf(p * (n - 1))
		quantile := sorted[int(at)]
		if share > 0 && sorted[int(at)+1].Cmp(quantile) != 0 {
			quantile = quantile.Scale(1 - share).Add(sorted[int(at)+1].Scale(share))
		}
		statistics[3+i] = quantile
	}
	return statistics
}
