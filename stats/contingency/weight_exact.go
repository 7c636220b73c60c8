package contingency

import (
	"context"
	"math"
	"slices"

	"mkreport/stats/special"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// The budget of an exact sum of weights.
const (
	exactSumSteps = 6e8
	exactSumCells = 2 << 20 // the length of an array
)

// exactWeight returns Σ w by the cheapest exact way, if one is within the budget.
func exactWeight(ctx context.Context, a arranged) (total wide.Number, ok bool, err error) {
	uniform := a.prior.uniform()
	switch {
	case a.unique():
		return wide.Exp(a.prior.LogWeight(a.counts)), true, nil
	case uniform && a.counts.Is2x2():
		return wide.New(float64(a.rows[0] + 1)), true, nil
	}
	steps, compute := columnSumSteps(a, uniform), sumByColumns
	consider := func(other float64, way func(arranged) wide.Number) {
		if other < steps {
			steps, compute = other, way
		}
	}
	consider(quartersSteps(a), sumByQuarters)
	if uniform {
		consider(halvesSteps(a.rows, a.columns), func(a arranged) wide.Number { return countByHalves(a.rows, a.columns) })
		consider(halvesSteps(a.columns, a.rows), func(a arranged) wide.Number { return countByHalves(a.columns, a.rows) })
	}
	if steps > exactSumSteps {
		return total, false, nil
	}
	if err := work.Spend(ctx, steps); err != nil {
		return total, false, err
	}
	total = compute(a)
	return total, total.IsFinite(), nil
}

// scaledWeights gives cells' weights in a form that float64 can sum.
type scaledWeights struct {
	arranged
	uniform bool
	// Scaling a count t's weight by exp(t (rowTilt + columnTilt)) scales all tables
	// with these margins alike.
	rowTilt, columnTilt []float64
	logScale            float64 // what has been taken out of the sum
}

// newScaledWeights tilts each cell's weight into a negative binomial law with
// about the mean that the margins call for.
func newScaledWeights(a arranged) *scaledWeights {
	s := &scaledWeights{arranged: a, uniform: a.prior.uniform()}
	if s.uniform {
		return s
	}
	logChance := func(count int, prior float64) float64 { return -math.Log1p(prior / float64(count)) }
	rowPriors, columnPriors := s.prior.Margins()
	overall := logChance(s.total, sum(rowPriors))
	for i, size := range s.rows {
		s.rowTilt = append(s.rowTilt, logChance(size, rowPriors[i])-overall)
		s.logScale -= float64(size) * s.rowTilt[i]
	}
	for j, size := range s.columns {
		s.columnTilt = append(s.columnTilt, logChance(size, columnPriors[j]))
		s.logScale -= float64(size) * s.columnTilt[j]
	}
	return s
}

// cellWeights returns the weights of the counts from low to high in a cell, which
// add up to 1 unless they are uniform. Call it once for each cell.
func (s *scaledWeights) cellWeights(i, j, low, high int) []float64 {
	weights := slices.Repeat([]float64{1}, high-low+1)
	if s.uniform {
		return weights
	}
	for k := range weights {
		weights[k] = logMultichoose(s.prior[i][j], low+k) + float64(low+k)*(s.rowTilt[i]+s.columnTilt[j])
	}
	logSum := special.LogSumExp(weights)
	s.logScale += logSum
	for k, log := range weights {
		// Cutting off the far tail spares the sums from slow subnormal numbers.
		if weights[k] = math.Exp(log - logSum); weights[k] < smallestWeight {
			weights[k] = 0
		}
	}
	return weights
}

const smallestWeight = 1e-150

// unscaled returns Σ w from the sum of the scaled weights, or NaN if that is so
// small that the tails which were cut off could matter.
func (s *scaledWeights) unscaled(total float64) wide.Number {
	if total < 1e20*smallestWeight {
		return notEstimable
	}
	return wide.New(total).Mul(wide.Exp(s.logScale))
}
