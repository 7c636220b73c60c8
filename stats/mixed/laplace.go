package mixed

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"mkreport/stats/mixed/internal/sparse"
	"mkreport/stats/model"
	"mkreport/stats/regression"
	"mkreport/stats/special"
	"mkreport/stats/work"
)

// laplace is Laplace's approximation to the deviance of a logistic or Poisson model:
//
//	−2 log P(y | β, u) + u'u + log det(Λ'Z'WZΛ + I)
//
// at the u that minimises the first two parts. W holds the variances of the rows.
type laplace struct {
	ctx context.Context
	data
	*sparse.System
	family   regression.Family
	constant float64 // the part of −2 log P that does not depend on η
	rowSteps float64 // the work of one visit to the rows

	u []float64 // of the last evaluation, where the next one starts
	// For each row: the derivative of log P by η, W, and the derivative of W.
	residuals, weights, skews []float64
}

func newLaplace(ctx context.Context, d data, family regression.Family, start *regression.Fit) (*laplace, error) {
	system, err := sparse.New(ctx, d.factors, nil)
	if err != nil {
		return nil, err
	}
	rows, effects := len(d.y), 0
	for _, f := range d.factors {
		effects += len(f.Columns)
	}
	l := &laplace{
		ctx: ctx, data: d, System: system, family: family, rowSteps: float64(rows * (16 + effects*(effects+3))),
		residuals: make([]float64, rows), weights: make([]float64, rows), skews: make([]float64, rows),
	}
	l.constant = -2*start.LogLikelihood - l.weigh(d.x.predict(d.start, d.offset))
	return l, nil
}

func (l *laplace) equations() *sparse.System { return l.System }

func (l *laplace) begin() (beta []float64, information float64) {
	return l.start, floats.Sum(l.weights)
}

func (l *laplace) gradientSteps() float64 {
	return 2*l.Steps() + l.rowSteps + float64(len(l.y)*len(l.start))/2
}

// steps allows for the three rounds that the modes take from nearby.
func (l *laplace) steps() float64 { return 3*(l.Steps()+l.rowSteps) + l.gradientSteps() }

// weigh sets the derivatives for each row, and returns −2 log P less the constant.
func (l *laplace) weigh(etas []float64) float64 {
	total, product := 0.0, 1.0
	for row, eta := range etas {
		y, n := l.y[row], l.trials[row]
		if l.family == regression.Poisson {
			mean := math.Exp(eta)
			l.residuals[row], l.weights[row], l.skews[row] = y-mean, mean, mean
			if y > 0 { // measured from a perfect fit, since the terms of a large count cancel
				total += y * special.ExpRest(eta-math.Log(y))
			} else {
				total += mean
			}
			continue
		}
		odds, sign := math.Exp(-math.Abs(eta)), math.Copysign(1, eta) // of the rarer outcome, so it cannot overflow
		likelier := 1 / (1 + odds)
		rarer, observed := odds*likelier, (1+sign)/2-sign*y
		l.residuals[row], l.weights[row] = n*sign*(rarer-observed), n*rarer*likelier
		l.skews[row] = l.weights[row] * sign * (rarer - likelier)
		total += n * observed * sign * eta
		switch {
		case n != 1:
			total += n * math.Log1p(odds)
		case product > 1e100: // one logarithm serves hundreds of single trials
			total, product = total+math.Log(product), 1+odds
		default:
			product *= 1 + odds
		}
	}
	return 2 * (total + math.Log(product))
}

// findModes runs Newton's method on u, and returns the deviance.
func (l *laplace) findModes(at parameters) (float64, error) {
	fixed, eta := l.x.predict(at.beta, l.offset), make([]float64, len(l.y))
	penalised := func(u []float64) float64 {
		copy(eta, fixed)
		l.AddEffects(eta, l.Effects(at.lambda, u))
		return l.weigh(eta) + floats.Dot(u, u)
	}
	u := l.u
	l.u = nil // a failure must not spoil the next start
	if u == nil {
		u = make([]float64, l.Size)
	}
	value, lastLength := penalised(u), math.Inf(1)
	for range 100 {
		err := work.Spend(l.ctx, l.Steps()+l.rowSteps)
		if err != nil {
			return 0, err
		}
		l.Weigh(l.weights)
		logDet := l.Factorise(at.lambda)
		step := l.Spherical(at.lambda, l.Totals(l.residuals))
		floats.Sub(step, u)
		l.Solve(step)
		// The determinant depends on u to first order, so u must be nearly exact.
		length := floats.Norm(step, math.Inf(1))
		switch {
		case math.IsNaN(logDet + length + value):
			return math.Inf(1), nil
		case length < 1e-10, length < 1e-7 && length > lastLength/2: // or rounding has stopped the progress
			// With large weights even this step shows in the residuals, and it takes up their rounding.
			clear(eta)
			l.AddEffects(eta, l.Effects(at.lambda, step))
			floats.Sub(l.residuals, floats.MulTo(eta, eta, l.weights))
			l.u = floats.AddTo(step, u, step)
			return l.constant + value + logDet, nil
		}
		lastLength = length
		for ; ; floats.Scale(0.5, step) {
			next := floats.AddTo(make([]float64, l.Size), u, step)
			nextValue := penalised(next)
			if nextValue <= value+1e-10*math.Abs(value) || floats.Equal(next, u) {
				u, value = next, nextValue
				break
			}
		}
	}
	return math.Inf(1), nil
}

// evaluate differentiates through the modes. With leverages h, the determinant
// changes with η by t = hW′. The modes then add the effect of v = M⁻¹Λ'Z't, so
// that in all the deviance changes with Xβ + ZΛu by e = t − 2r − WZΛv.
func (l *laplace) evaluate(at, gradient parameters) (float64, error) {
	isWarm := l.u != nil
	deviance, err := l.findModes(at)
	if isWarm && math.IsInf(deviance, 1) { // the last modes may suit these parameters worse than none
		deviance, err = l.findModes(at)
	}
	if err != nil || gradient.lambda == nil || math.IsInf(deviance, 1) {
		return deviance, err
	}
	l.Invert(nil)
	l.AddGradient(at.lambda, gradient.lambda)
	e, moves := make([]float64, len(l.y)), make([]float64, len(l.y))
	l.Leverages(at.lambda, e)
	floats.Mul(e, l.skews)
	v := l.Spherical(at.lambda, l.Totals(e))
	l.Solve(v)
	l.AddEffects(moves, l.Effects(at.lambda, v))
	for row, move := range moves {
		e[row] -= 2*l.residuals[row] + l.weights[row]*move
	}
	l.AddOuter(gradient.lambda, l.Totals(e), l.u)
	l.AddOuter(gradient.lambda, l.Totals(l.residuals), v)
	for j, column := range l.x.columns {
		gradient.beta[j] = floats.Dot(column, e)
	}
	return deviance, work.Spend(l.ctx, l.gradientSteps())
}

func (l *laplace) modes() (u []float64, sigma float64) { return l.u, 1 }

func (l *laplace) covariance() model.Matrix { return nil }

// solve takes the covariance of β from 2H⁻¹, where H is the Hessian of the deviance.
func (l *laplace) solve(best *minimum) solution {
	s, inverse := solution{beta: best.beta, u: l.u, sigma: 1}, best.curvature.Inverse()
	first := inverse.SymmetricDim() - len(s.beta)
	for i := range s.beta {
		row := make([]float64, len(s.beta))
		for j := range row {
			row[j] = 2 * inverse.At(first+i, first+j)
		}
		s.covariance = append(s.covariance, row)
	}
	return s
}
