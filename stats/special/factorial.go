package special

import (
	"math"
	"math/big"
	"sync"

	"mkreport/stats/wide"
)

const tabulated = 1024

type integerTables struct{ logFactorial, stirlingRest [tabulated]float64 }

var tables = sync.OnceValue(func() *integerTables {
	t := new(integerTables)
	for i := range tabulated {
		t.logFactorial[i] = LogGamma(float64(i + 1))
		t.stirlingRest[i] = stirlingRest(float64(i))
	}
	return t
})

// LogFactorial returns log n!, which is +Inf for a negative n.
func LogFactorial(n int) float64 {
	if 0 <= n && n < tabulated {
		return tables().logFactorial[n]
	}
	return LogGamma(float64(n) + 1)
}

// LogFactorials returns a new table of log k! for k = 0…n, for hot loops.
func LogFactorials(n int) []float64 {
	table := make([]float64, max(n+1, 0))
	for k := range table {
		table[k] = LogFactorial(k)
	}
	return table
}

// Factorial returns x! = Γ(x + 1), correctly rounded for a whole x up to 10,000.
// It is NaN at the negative integers.
func Factorial(x float64) wide.Number {
	switch {
	case x < 0 && x == math.Floor(x):
		return wide.New(math.NaN())
	case x == math.Floor(x) && x <= longestProduct:
		return product(x, int(x), false)
	case x == math.Floor(x) && x <= lastTabled:
		return rounded(factorials()[int(x)])
	case math.Abs(x) <= 170:
		return wide.New(math.Gamma(x + 1))
	case 0 < x && x < 1e13:
		base := wide.New(x)
		return base.Pow(base).Mul(wide.Exp(-x)).Scale(math.Exp(StirlingRest(x)))
	}
	log, sign := math.Lgamma(x + 1)
	return wide.Exp(log).Scale(float64(sign))
}

// LogChoose returns log(n!/(k! (n − k)!)) for real 0 ≤ k ≤ n, and −Inf for other k.
func LogChoose(n, k float64) float64 {
	switch {
	case k < 0 || k > n:
		return math.Inf(-1)
	case k == 0 || k == n:
		return 0
	}
	return -LogBeta(k+1, n-k+1) - math.Log1p(n)
}

// Choose returns the binomial coefficient n(n − 1)…(n − k + 1)/k!, correctly
// rounded where n is whole and up to 10,000, or k or n − k is up to 256. It is 0 for a negative
// whole k. For a fractional k it is n!/(k! (n − k)!).
func Choose(n, k float64) wide.Number {
	wholeN, wholeK := n == math.Floor(n), k == math.Floor(k)
	switch {
	case math.IsNaN(n-k) || math.IsInf(n-k, 0):
		return wide.New(math.NaN())
	case wholeK && k < 0, n-k < 0 && n-k == math.Floor(n-k) && (n >= 0 || !wholeN):
		return wide.Number{}
	case wholeK && n < 0:
		return Choose(k-n-1, k).Scale(math.Pow(-1, k))
	case k < 0 || k > n:
		return Factorial(n).Div(Factorial(k).Mul(Factorial(n - k)))
	case wholeK && wholeN:
		k = min(k, n-k)
	}
	if wholeK && wholeN && k > longestProduct && n <= lastTabled {
		table := factorials()
		below := new(big.Float).Mul(table[int(k)], table[int(n-k)])
		return rounded(below.Quo(table[int(n)], below))
	}
	if !wholeK || k > longestProduct {
		return wide.Exp(LogChoose(n, k))
	}
	return product(n, int(k), true)
}

// longestProduct is the most factors that are multiplied out.
const longestProduct = 256

// lastTabled is the last of the [factorials].
const lastTabled = 10_000

// factorials have twice the usual digits, so that their ratios are rounded only once.
var factorials = sync.OnceValue(func() []*big.Float {
	table := []*big.Float{big.NewFloat(1).SetPrec(128)}
	for n := 1; n <= lastTabled; n++ {
		table = append(table, new(big.Float).Mul(table[n-1], big.NewFloat(float64(n))))
	}
	return table
})

func rounded(x *big.Float) wide.Number {
	var mantissa big.Float
	exponent := x.MantExp(&mantissa)
	fraction, _ := mantissa.Float64() // the second result only tells which way it was rounded
	return wide.Ldexp(fraction, int64(exponent))
}

// product returns n(n − 1)… to the given number of factors, over that number's factorial
// if divided is set. It carries the rounding errors, and so rounds only once.
func product(n float64, factors int, divided bool) wide.Number {
	type pair struct{ high, low float64 }
	above, below, exponent := pair{1, 0}, pair{1, 0}, 0
	times := func(p *pair, factor float64, sign int) {
		if p.high > 1e250 || factor > 1e50 {
			var shift int
			factor, shift = math.Frexp(factor)
			_, own := math.Frexp(p.high)
			p.high, p.low, exponent = math.Ldexp(p.high, -own), math.Ldexp(p.low, -own), exponent+sign*(shift+own)
		}
		high := float64(p.high * factor)
		p.high, p.low = high, math.FMA(p.low, factor, math.FMA(p.high, factor, -high))
	}
	for i := range factors {
		times(&above, n-float64(i), 1)
		if divided {
			times(&below, float64(i+1), -1)
		}
	}
	quotient := above.high / below.high
	rest := math.FMA(-quotient, below.high, above.high) + above.low - quotient*below.low
	return wide.Ldexp(quotient+rest/below.high, int64(exponent))
}
