package special

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// LogSumExp returns log Σ exp(logs[i]) without overflow. The empty sum gives −Inf.
func LogSumExp(logs []float64) float64 {
	if len(logs) == 0 {
		return math.Inf(-1)
	}
	return floats.LogSumExp(logs)
}

// LogRest returns x − log(1 + x), which is about x²/2 near 0, without cancellation.
func LogRest(x float64) float64 {
	if !(math.Abs(x) < 0.25) {
		return x - math.Log1p(x)
	}
	// log(1 + x) = 2 (v + v³/3 + v⁵/5 + …) with v = x/(2 + x), and x − 2v = xv.
	v := x / (2 + x)
	w := v * v
	series := 1./3 + w*(1./5+w*(1./7+w*(1./9+w*(1./11+w*(1./13+w*(1./15+w*(1./17+w/19)))))))
	return v * (x - 2*w*series)
}

// ExpRest returns e^x − 1 − x, which is about x²/2 near 0, without cancellation.
func ExpRest(x float64) float64 {
	if !(math.Abs(x) < 0.125) {
		return math.Expm1(x) - x
	}
	high := 1./5040 + x*(1./40320+x*(1./362880+x*(1./3628800+x/39916800)))
	return x * x * (1./2 + x*(1./6+x*(1./24+x*(1./120+x*(1./720+x*high)))))
}
