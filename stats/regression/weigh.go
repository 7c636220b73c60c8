package regression

import (
	"math"

	"mkreport/stats/dist"
	"mkreport/stats/model"
	"mkreport/stats/regression/linear"
	"mkreport/stats/special"
	"mkreport/stats/wide"
)

// distribution is the likelihood of one row, given its η.
type distribution struct {
	family Family // a base one
	link   model.Link
	theta  float64 // of the negative binomial family
	// expected asks for the expected information in place of the observed.
	expected bool
}

// isCanonical reports whether the observed information is also the expected.
func (d distribution) isCanonical() bool {
	return d.family == Gaussian && d.link == model.Identity || d.link == model.Logit || d.family == Poisson && d.link == model.Log
}

// isBounded reports whether some values of η give no possible mean.
func (d distribution) isBounded() bool {
	return d.link == model.Identity && d.family != Gaussian || d.link == model.Log && d.family == Binomial
}

// isConcave reports whether no row's observed information can be negative.
func (d distribution) isConcave() bool {
	if d.link == model.Identity {
		return d.family != Gamma && d.family != NegativeBinomial
	}
	return d.family != Gaussian
}

// start returns an η that suits a response alone, and has a positive weight.
func (d distribution) start(y float64) float64 {
	switch d.family {
	case Gaussian:
		return y
	case Poisson, NegativeBinomial:
		return math.Log(y + 0.1)
	case Gamma:
		return math.Log(y)
	}
	return 0
}

// escape returns the way, −1 or 1, in which η can go to infinity and fit a
// response ever better, or else 0.
func (d distribution) escape(y float64) float64 {
	switch {
	case d.link == model.Identity || d.family == Gaussian:
	case y == 0:
		return -1
	case y == 1 && d.family == Binomial && d.link != model.Log:
		return 1
	}
	return 0
}

// weigh fills in a block's derivatives, and returns its log likelihood less
// that of a perfect fit, which is minus half its deviance.
func (d distribution) weigh(block linear.Block, y, prior []float64) float64 {
	if d.link == model.Logit {
		return weighBinomial(block, y, prior)
	}
	total, canonical := 0.0, d.isCanonical()
	for i, eta := range block.Eta {
		var loss, residual, weight float64
		switch y := y[i]; {
		case prior[i] == 0:
		case canonical && d.family == Gaussian:
			residual, weight = y-eta, 1
			loss = residual * residual / 2
		case canonical:
			weight = math.Exp(eta)
			residual, loss = y-weight, weight
			if y > 0 {
				loss = y * expRest(eta-math.Log(y), weight/y)
			}
		case d.family == Binomial:
			loss, residual, weight = d.weighShare(y, eta)
		default:
			loss, residual, weight = d.weighAmount(y, eta)
		}
		total -= prior[i] * loss
		block.Residual[i], block.Weight[i] = prior[i]*residual, prior[i]*weight
	}
	return total
}

// weighAmount weighs a row that is not binomial, by the chain rule through its mean.
func (d distribution) weighAmount(y, eta float64) (loss, residual, weight float64) {
	mean, slope, curvature := eta, 1.0, 0.0 // curvature is the second derivative over the first
	if d.link == model.Log {
		mean = math.Exp(max(eta, -widestEta/2))
		slope, curvature = mean, 1
	}
	var variance, growth float64 // and its derivative by the mean
	switch d.family {
	case Gaussian:
		loss, variance = (y-mean)*(y-mean)/2, 1
	case Gamma:
		loss, variance, growth = expRest(math.Log(y/mean), y/mean), mean*mean, 2*mean
	case Poisson:
		loss, variance, growth = mean-y, mean, 1
	default:
		loss, variance, growth = (y+d.theta)*math.Log1p((mean-y)/(y+d.theta)), mean+mean*mean/d.theta, 1+2*mean/d.theta
	}
	if y > 0 && (d.family == Poisson || d.family == NegativeBinomial) {
		loss += y * math.Log(y/mean)
	}
	perVariance := slope / variance
	residual, weight = (y-mean)*perVariance, slope*perVariance
	if !d.expected {
		weight -= residual * (curvature - growth*perVariance)
	}
	return loss, residual, weight
}

// widestEta keeps e^η finite and above zero.
const widestEta = 700

// logChance is the logarithm of a chance, with its first two derivatives by η.
type logChance struct{ value, slope, curvature float64 }

// weighShare weighs a binomial row from the logarithms of μ and 1 − μ, so that neither tail loses digits.
func (d distribution) weighShare(y, eta float64) (loss, residual, weight float64) {
	var event, rest logChance
	switch d.link {
	case model.Probit:
		event, rest = logNormal(eta), logNormal(-eta)
		rest.slope = -rest.slope
	case model.CLogLog:
		hazard := math.Exp(max(-widestEta, min(eta, widestEta)))
		slope := hazard / math.Expm1(hazard)
		event, rest = logChance{math.Log(-math.Expm1(-hazard)), slope, slope * (1 - hazard - slope)}, logChance{-hazard, -hazard, -hazard}
	case model.Log:
		event, rest = logChance{eta, 1, 0}, logRest(eta)
	default:
		event, rest = logChance{math.Log(eta), 1 / eta, -1 / (eta * eta)}, logChance{math.Log1p(-eta), -1 / (1 - eta), -1 / ((1 - eta) * (1 - eta))}
	}
	add := func(share float64, chance logChance) {
		if share > 0 {
			loss, residual, weight = loss+share*(math.Log(share)-chance.value), residual+share*chance.slope, weight-share*chance.curvature
		}
	}
	add(y, event)
	add(1-y, rest)
	if d.expected {
		weight = -event.slope * rest.slope
	}
	return loss, residual, weight
}

// logRest is log(1 − e^x).
func logRest(x float64) logChance {
	odds := 1 / math.Expm1(-x)
	return logChance{math.Log(-math.Expm1(x)), -odds, -odds * (1 + odds)}
}

// logNormal is log Φ(x).
func logNormal(x float64) logChance {
	value := math.Log(model.Probit.Mean(x))
	if x < -30 {
		value = dist.Normal{SD: 1}.CDF(x).Log()
	}
	slope := math.Exp(-x*x/2-value) / (math.Sqrt2 * math.SqrtPi)
	return logChance{value, slope, -slope * (slope + x)}
}

// expRest is [special.ExpRest], given e^x, which serves unless the terms cancel.
func expRest(x, exp float64) float64 {
	if math.Abs(x) < 0.125 {
		return special.ExpRest(x)
	}
	return exp - 1 - x
}

// weighBinomial works with the odds of the rarer outcome, which cannot overflow.
// Its main loop makes no call and no branch on the sign of η, for speed.
func weighBinomial(block linear.Block, y, prior []float64) float64 {
	n := len(block.Eta)
	etas, residuals, weights, y, prior := block.Eta, block.Residual[:n], block.Weight[:n], y[:n], prior[:n]
	for i, eta := range etas {
		weights[i] = -math.Abs(eta)
	}
	wide.Exps(weights)
	// One logarithm serves all rows of weight 1: a block's product is at most 2^256.
	total, product, plain := 0.0, 1.0, true
	for i, eta := range etas {
		y, w, odds := y[i], prior[i], weights[i]
		likelier, sign := 1/(1+odds), math.Copysign(1, eta)
		rarer, share := odds*likelier, (1+sign)/2-sign*y // the fitted and observed share of the rarer outcome
		residuals[i], weights[i] = w*sign*(rarer-share), w*rarer*likelier
		total -= w * share * sign * eta
		if w == 1 {
			product *= 1 + odds
		}
		if w != 1 || y*(1-y) > 0 {
			plain = false
		}
	}
	for i := 0; i < n && !plain; i++ {
		if w := prior[i]; w != 1 && w != 0 {
			total -= w * math.Log1p(math.Exp(-math.Abs(etas[i])))
		}
		if y := y[i]; y*(1-y) > 0 {
			total -= prior[i] * (y*math.Log(y) + (1-y)*math.Log1p(-y))
		}
	}
	return total - math.Log(product)
}
