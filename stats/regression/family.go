package regression

import (
	"math"

	"mkreport/stats/regression/linear"
)

// Family is the law of the response, with its link.
type Family string

// The families. The quasi ones estimate a dispersion that the others fix at 1.
const (
	Gaussian      Family = "gaussian"      // identity link, variance ∝ 1
	Binomial      Family = "binomial"      // logit link, variance μ(1 − μ)
	Poisson       Family = "poisson"       // log link, variance μ
	QuasiBinomial Family = "quasibinomial" // logit link, variance ∝ μ(1 − μ)
	QuasiPoisson  Family = "quasipoisson"  // log link, variance ∝ μ
	Gamma         Family = "gamma"         // log link, variance ∝ μ²
)

// Families lists every family.
var Families = []Family{Gaussian, Binomial, Poisson, QuasiBinomial, QuasiPoisson, Gamma}

// EstimatesDispersion reports whether the dispersion comes from the residuals.
func (f Family) EstimatesDispersion() bool { return f != Binomial && f != Poisson }

// law returns the family whose deviance f uses.
func (f Family) law() Family {
	switch f {
	case QuasiBinomial:
		return Binomial
	case QuasiPoisson:
		return Poisson
	}
	return f
}

// mean is the inverse of the link.
func (f Family) mean(eta float64) float64 {
	switch f.law() {
	case Gaussian:
		return eta
	case Binomial:
		return 1 / (1 + math.Exp(-eta))
	}
	return math.Exp(eta)
}

// start returns an η that suits a response alone, and has a positive weight.
func (f Family) start(y float64) float64 {
	switch f.law() {
	case Gaussian:
		return y
	case Poisson:
		return math.Log(y + 0.1)
	case Gamma:
		return math.Log(y)
	}
	return 0
}

// escape returns the way, −1 or 1, in which η can go to infinity and fit a
// response ever better, or else 0.
func (f Family) escape(y float64) float64 {
	switch law := f.law(); {
	case y == 0 && (law == Binomial || law == Poisson):
		return -1
	case y == 1 && law == Binomial:
		return 1
	}
	return 0
}

// weigh fills in a block's derivatives, and returns its log likelihood less
// that of a perfect fit, which is minus half its deviance.
func (f Family) weigh(block linear.Block, y, prior []float64) float64 {
	law := f.law()
	if law == Binomial {
		return weighBinomial(block, y, prior)
	}
	total := 0.0
	for i, eta := range block.Eta {
		var loss, residual, weight float64
		switch y := y[i]; {
		case prior[i] == 0:
		case law == Gaussian:
			residual, weight = y-eta, 1
			loss = residual * residual / 2
		case law == Poisson:
			weight = math.Exp(eta)
			residual, loss = y-weight, weight
			if y > 0 {
				loss = y * excess(eta-math.Log(y))
			}
		default:
			gap := math.Log(y) - eta
			loss, weight = excess(gap), math.Exp(gap)
			residual = weight - 1
		}
		total -= prior[i] * loss
		block.Residual[i], block.Weight[i] = prior[i]*residual, prior[i]*weight
	}
	return total
}

// excess is eˣ − 1 − x.
func excess(x float64) float64 { return math.Expm1(x) - x }

func weighBinomial(block linear.Block, y, prior []float64) float64 {
	// One logarithm serves all the plain rows: a block's product is below 2^256.
	total, product := 0.0, 1.0
	for i, eta := range block.Eta {
		y, w, size := y[i], prior[i], math.Abs(eta)
		odds := math.Exp(-size)
		likelier := 1 / (1 + odds)
		rarer := odds * likelier
		// The share of the rarer outcome, with no branch on the sign of η.
		sign := math.Copysign(1, eta)
		share := (1+sign)/2 - sign*y
		block.Residual[i], block.Weight[i] = w*sign*(rarer-share), w*rarer*likelier
		switch {
		case y*(1-y) > 0:
			total -= w * (share*(size+math.Log(share)) + (1-share)*math.Log1p(-share) + math.Log1p(odds))
		case w == 1:
			total, product = total-share*size, product*(1+odds)
		default:
			total -= w * (share*size + math.Log1p(odds))
		}
	}
	return total - math.Log(product)
}
