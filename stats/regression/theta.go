package regression

import (
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"

	"mkreport/stats/model"
	"mkreport/stats/solve"
	"mkreport/stats/work"
)

// fitNegativeBinomial starts from Poisson's fit, and finds θ and the coefficients
// in turn. They are nearly independent, so a few turns are enough. If the
// likelihood is highest at an infinite θ, the fit stays Poisson's.
func (f *Fit) fitNegativeBinomial(ctx context.Context) (err error) {
	const mostTurns, settled = 100, 1e-9
	l := &f.likelihood
	f.Theta, f.ThetaSE, l.family = math.Inf(1), math.NaN(), Poisson
	for range mostTurns {
		// A maximum that is finite and unique stays so at any θ, and the next one is close to it.
		var near []float64
		if m := f.maximum; m != nil && m.Converged && !m.Infinite() && m.Root.Aside == nil && l.link == model.Log {
			near = m.Beta
		}
		f.maximum, err = l.maximise(ctx, near)
		if err != nil || !f.maximum.Converged && l.family != Poisson {
			return err
		}
		score, err := f.limit().thetaScore(ctx, f.maximum.Beta)
		if err != nil {
			return err
		}
		theta, err := score.root(ctx, f.Theta)
		if err != nil {
			return err
		}
		if theta == f.Theta || math.Abs(math.Log(theta/f.Theta)) < settled*max(1, theta) {
			const step = 1e-4
			f.ThetaSE = math.Sqrt(2 * step * theta / (score.at(theta*(1-step)) - score.at(theta*(1+step))))
			return nil
		}
		f.Theta, l.theta, l.family = theta, theta, NegativeBinomial
		if math.IsInf(theta, 1) {
			l.family = Poisson
		}
	}
	f.maximum.Converged = false
	return nil
}

// thetaScore is the derivative of the log likelihood by θ, with the means held.
type thetaScore struct {
	y, prior, means []float64
	counts, weights []float64 // the distinct counts in order, and the weight of each
}

func (l likelihood) thetaScore(ctx context.Context, beta []float64) (thetaScore, error) {
	s := thetaScore{y: l.y, prior: l.prior, means: make([]float64, len(l.y))}
	if err := l.design.Predict(ctx, beta, s.means); err != nil {
		return s, err
	}
	if l.offset != nil {
		floats.Add(s.means, l.offset)
	}
	weights := map[float64]float64{}
	for row, eta := range s.means {
		s.means[row] = max(l.link.Mean(eta), 0)
		weights[math.Round(l.y[row])] += l.prior[row]
	}
	s.counts = slices.Sorted(maps.Keys(weights))
	for _, count := range s.counts {
		s.weights = append(s.weights, weights[count])
	}
	return s, nil
}

// at returns Σ w (ψ(y + θ) − ψ(θ) − log(1 + μ/θ) + (μ − y)/(μ + θ)).
func (s thetaScore) at(theta float64) float64 {
	total, rise, reached := 0.0, 0.0, 0.0 // rise is ψ(reached + θ) − ψ(θ)
	for i, count := range s.counts {
		// A sum of reciprocals keeps the digits that a difference of digammas would lose for a large θ.
		const longestSum = 1000
		for end := min(count, reached+longestSum); reached < end; reached++ {
			rise += 1 / (theta + reached)
		}
		if reached < count {
			rise, reached = rise+mathext.Digamma(theta+count)-mathext.Digamma(theta+reached), count
		}
		total += s.weights[i] * rise
	}
	parts := make([]float64, len(s.y)/work.RangeSize+1)
	work.Ranges(len(s.y), func(from, to int) {
		part := 0.0
		for row := from; row < to; row++ {
			if mean := s.means[row]; s.prior[row] > 0 {
				part += s.prior[row] * ((mean-s.y[row])/(mean+theta) - math.Log1p(mean/theta))
			}
		}
		parts[from/work.RangeSize] = part
	})
	return total + floats.Sum(parts)
}

// root returns the θ at which the likelihood peaks, starting from an earlier one. It
// is infinite once the variance would exceed Poisson's by less than a millionth.
func (s thetaScore) root(ctx context.Context, earlier float64) (float64, error) {
	if err := work.Spend(ctx, 300*float64(len(s.y))); err != nil {
		return 0, err
	}
	known := map[float64]float64{} // the search for a bracket has met both its ends
	at := func(logTheta float64) float64 {
		if _, ok := known[logTheta]; !ok {
			known[logTheta] = s.at(math.Exp(logTheta))
		}
		return known[logTheta]
	}
	from, step := math.Log(earlier), 0.01
	if math.IsInf(earlier, 1) {
		from, step = 0, 1
	}
	score := at(from)
	step = math.Copysign(step, score)
	most := math.Log(1e6 * max(1, floats.Dot(s.y, s.prior)/floats.Sum(s.prior)))
	for ; at(min(from+step, most))*score > 0; step = math.Copysign(min(4*math.Abs(step), 1), step) {
		from += step
		if from >= most || from < -widestEta/10 {
			return math.Inf(1), nil
		}
	}
	logTheta, err := solve.Brent(at, from, min(from+step, most))
	if err != nil { // no row has weight, or the means are no numbers
		return math.Inf(1), ctx.Err()
	}
	return math.Exp(logTheta), nil
}
