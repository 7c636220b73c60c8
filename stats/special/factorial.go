package special

import (
	"math"
	"math/bits"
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

// Factorial returns x! = Γ(x + 1), exactly wherever a float64 can hold it.
// It is NaN at the negative integers.
func Factorial(x float64) wide.Number {
	switch {
	case x < 0 && x == math.Floor(x):
		return wide.New(math.NaN())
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

// Choose returns the binomial coefficient n(n − 1)…(n − k + 1)/k!, exactly
// wherever n and k are whole and a float64 can hold it. It is 0 for a negative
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
		if exact, ok := chooseExactly(n, k); ok {
			return wide.New(float64(exact))
		}
	}
	if !wholeK || k > 40 {
		return wide.Exp(LogChoose(n, k))
	}
	product := wide.One
	for i := range int(k) {
		product = product.Scale(n - float64(i))
	}
	return product.Div(Factorial(k))
}

// chooseExactly works in integers, for k ≤ n/2, until they overflow.
func chooseExactly(n, k float64) (value uint64, ok bool) {
	if n >= 1<<63 || k > 40 {
		return 0, false
	}
	value = 1
	for i := range uint64(k) {
		high, low := bits.Mul64(value, uint64(n)-i)
		if high > i {
			return 0, false
		}
		value, _ = bits.Div64(high, low, i+1)
	}
	return value, true
}
