// Package special provides the gamma function's family in forms that keep
// their accuracy for huge and tiny arguments.
//
// Differences of log-gammas cancel, so most functions here take Stirling's
// formula apart: its leading terms are combined by hand, and only the small
// [StirlingRest] is subtracted numerically.
package special

import "math"

// stirlingFrom is where stirlingSeries reaches float64's precision.
const stirlingFrom = 12

// stirlingSeries holds B₂ₖ/(2k(2k−1)), the coefficients of x^(1−2k).
var stirlingSeries = [...]float64{1. / 12, -1. / 360, 1. / 1260, -1. / 1680, 1. / 1188, -691. / 360360, 1. / 156}

// LogGamma returns log |Γ(x)|.
func LogGamma(x float64) float64 {
	log, _ := math.Lgamma(x)
	return log
}

// stirlingError returns log x! − log(√(2πx) (x/e)^x) for x ≥ stirlingFrom.
func stirlingError(x float64) float64 {
	sum, inverse := 0.0, 1/x
	for k := len(stirlingSeries) - 1; k >= 0; k-- {
		sum = sum*inverse*inverse + stirlingSeries[k]
	}
	return sum * inverse
}

// StirlingRest returns log x! − (x log x − x) for x ≥ 0, which is about ½ log 2πx.
func StirlingRest(x float64) float64 {
	if i := int(x); 0 <= x && x < tabulated && float64(i) == x {
		return tables().stirlingRest[i]
	}
	return stirlingRest(x)
}

func stirlingRest(x float64) float64 {
	switch {
	case x < 1e-300:
		return 0
	case x < stirlingFrom:
		return LogGamma(x+1) - x*math.Log(x) + x
	}
	const log2Pi = 1.8378770664093454835606594728112353
	return (log2Pi+math.Log(x))/2 + stirlingError(x)
}

// LogRising returns log(Γ(x + n)/Γ(x)) for x > 0 and n ≥ 0. It stays accurate
// when n is tiny beside x.
func LogRising(x, n float64) float64 {
	if !(x > 0 && n >= 0) {
		return math.NaN()
	}
	if x < stirlingFrom && n >= 0.25 {
		return LogGamma(x+n) - LogGamma(x)
	}
	sum := 0.0
	for ; x < stirlingFrom; x++ {
		sum -= math.Log1p(n / x)
	}
	growth := math.Log1p(n / x)
	sum += (x-0.5)*growth + n*(math.Log(x+n)-1)
	// Add stirlingError(x+n) − stirlingError(x) by terms: gap is v^m − u^m.
	u, v := 1/x, 1/(x+n)
	gap, power := -n*v*u, u
	squareGap := gap * (u + v)
	for _, coefficient := range stirlingSeries {
		sum += coefficient * gap
		gap, power = gap*v*v+power*squareGap, power*u*u
	}
	return sum
}

// LogBeta returns log(Γ(a) Γ(b)/Γ(a + b)) for a, b > 0, and otherwise NaN.
func LogBeta(a, b float64) float64 {
	a, b = min(a, b), max(a, b)
	switch {
	case !(a > 0):
		return math.NaN()
	case math.IsInf(b, 1):
		return math.Inf(-1)
	case a < stirlingFrom:
		return LogGamma(a) - LogRising(b, a)
	}
	leading := -a*math.Log1p(b/a) - b*math.Log1p(a/b)
	return leading + StirlingRest(a) + StirlingRest(b) - StirlingRest(a+b) + math.Log(1/a+1/b)
}
