// Package dist provides probability distributions whose densities and tails keep their
// relative accuracy however small they are.
//
// Every distribution is a plain struct that satisfies [Distribution]. Nearly all tails reduce to
// the incomplete gamma and beta functions, which compute the smaller tail
// directly and take a bounded number of steps. Invalid parameters give NaN,
// and Validate says why.
package dist

import (
	"fmt"
	"math"
	"math/rand/v2"

	"mkreport/stats/wide"
)

// Distribution is the probability distribution of a real or whole number X.
type Distribution interface {
	// Validate says which parameter is out of range, if any.
	Validate() error
	// PDF returns the density at x, or P(X = x) for a count.
	PDF(x float64) wide.Number
	// CDF returns P(X ≤ x).
	CDF(x float64) wide.Number
	// SF returns P(X > x).
	SF(x float64) wide.Number
	// Quantile returns the least x with CDF(x) ≥ p, or NaN unless 0 ≤ p ≤ 1.
	Quantile(p wide.Number) float64
	// Random draws a value.
	Random(r *rand.Rand) float64
}

// Family is a named kind of distribution.
type Family struct {
	Name       string
	Parameters []string
	Counts     bool // whether its values are whole numbers
	// New takes one value for each of Parameters, in order.
	New func(parameters []float64) Distribution
	// FillEach is [Fill] with a distribution for each draw, whose parameters stand in
	// columns. A draw is NaN where they are invalid.
	FillEach func(r *rand.Rand, draws []float64, parameters [][]float64)
	// Densities sets out to the density at each x, with parameters as for FillEach.
	// It gives up, and reports false, at one that is NaN, infinite or beyond float64.
	Densities func(out, x []float64, parameters [][]float64) bool
}

func family[D Distribution](name string, parameters []string, distribution func([]float64) D) Family {
	_, counts := any(*new(D)).(countDistribution)
	f := Family{Name: name, Parameters: parameters, Counts: counts, New: func(p []float64) Distribution { return distribution(p) }}
	// As a D, and not as an interface, a row's distribution need not be allocated.
	inRow := func(p []float64, columns [][]float64, row int) D {
		for i, column := range columns {
			p[i] = column[row]
		}
		return distribution(p)
	}
	f.FillEach = func(r *rand.Rand, draws []float64, columns [][]float64) {
		p := make([]float64, len(columns))
		for row := range draws {
			draws[row] = inRow(p, columns, row).Random(r)
		}
	}
	f.Densities = func(out, x []float64, columns [][]float64) bool {
		p := make([]float64, len(columns))
		for row := range out {
			density := inRow(p, columns, row).PDF(x[row])
			if !density.FitsFloat() || !density.IsFinite() {
				return false
			}
			out[row] = density.Float()
		}
		return true
	}
	return f
}

// Families lists every distribution of this package.
var Families = []Family{
	family("normal", []string{"mean", "sd"}, func(p []float64) Normal { return Normal{p[0], p[1]} }),
	family("t", []string{"df"}, func(p []float64) T { return T{p[0]} }),
	family("chisq", []string{"df"}, func(p []float64) ChiSquared { return ChiSquared{p[0]} }),
	family("f", []string{"df1", "df2"}, func(p []float64) F { return F{p[0], p[1]} }),
	family("beta", []string{"a", "b"}, func(p []float64) Beta { return Beta{p[0], p[1]} }),
	family("gamma", []string{"shape", "rate"}, func(p []float64) Gamma { return Gamma{p[0], p[1]} }),
	family("exponential", []string{"rate"}, func(p []float64) Exponential { return Exponential{p[0]} }),
	family("uniform", []string{"low", "high"}, func(p []float64) Uniform { return Uniform{p[0], p[1]} }),
	family("binomial", []string{"n", "p"}, func(p []float64) Binomial { return Binomial{p[0], p[1]} }),
	family("poisson", []string{"mean"}, func(p []float64) Poisson { return Poisson{p[0]} }),
	family("hypergeometric", []string{"good", "bad", "draws"}, func(p []float64) Hypergeometric { return Hypergeometric{p[0], p[1], p[2]} }),
	family("negative_binomial", []string{"size", "p"}, func(p []float64) NegativeBinomial { return NegativeBinomial{p[0], p[1]} }),
}

// tails holds P(X ≤ x) and P(X > x).
type tails struct{ lower, upper wide.Number }

var (
	belowSupport = tails{upper: wide.One}
	aboveSupport = tails{lower: wide.One}
)

func undefined() wide.Number { return wide.New(math.NaN()) }
func undefinedTails() tails  { return tails{undefined(), undefined()} }

func fromLower(p wide.Number) tails { return tails{p, wide.New(1 - p.Float())} }
func fromUpper(p wide.Number) tails { return fromLower(p).swapped() }
func (t tails) swapped() tails      { return tails{t.upper, t.lower} }

func isProbability(p wide.Number) bool { return p.Sign() >= 0 && p.Float() <= 1 }

// maxCount is the greatest number up to which float64 holds every integer.
const maxCount = 1 << 53

// require is small enough to inline, so that a valid parameter costs a comparison.
func require(ok bool, name string, value float64, need string) error {
	if ok {
		return nil
	}
	return outOfRange(name, value, need)
}

func outOfRange(name string, value float64, need string) error {
	return fmt.Errorf("%s is %g; it must be %s", name, value, need)
}

func finite(name string, value float64) error {
	return require(math.Abs(value) <= math.MaxFloat64, name, value, "finite")
}

func positive(name string, value float64) error {
	return require(0 < value && value <= math.MaxFloat64, name, value, "positive and finite")
}

// shape leaves room to add and multiply shapes without overflow or underflow.
func shape(name string, value float64) error {
	if 1e-100 <= value && value <= 1e100 {
		return nil
	}
	return either(positive(name, value), outOfRange(name, value, "from 1e-100 to 1e100"))
}

// degrees checks degrees of freedom, which are twice a shape.
func degrees(name string, value float64) error {
	if shape(name, value/2) == nil {
		return nil
	}
	return either(positive(name, value), outOfRange(name, value, "from 2e-100 to 2e100"))
}

func count(name string, value float64) error {
	return require(0 <= value && value <= maxCount && value == math.Floor(value), name, value, "a whole number from 0 to 9e15")
}

func either(first, second error) error {
	if first != nil {
		return first
	}
	return second
}
