package sample

import (
	"math"
	"testing"
)

// With 2 degrees of freedom, and r = √(t² + 2), the distribution has a closed form:
//
//	P(T ≤ t) = Φ(−δ) + (t/r) exp(−δ²/r²) Φ(δt/r)
func TestNoncentralLimitsHaveTheirTails(t *testing.T) {
	phi := func(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }
	below := func(x, delta float64) float64 {
		r := math.Sqrt(x*x + 2)
		return phi(-delta) + x/r*math.Exp(-delta*delta/(r*r))*phi(delta*x/r)
	}
	for _, level := range []float64{0.05, 0.95, 0.9999} {
		for _, x := range []float64{0, 0.3, -2, 7, -40, 900} {
			low, high := noncentralityInterval(x, 2, level)
			for _, tail := range []float64{below(x, high), below(-x, -low)} {
				if !(math.Abs(tail/((1-level)/2)-1) < 1e-9) {
					t.Errorf("t = %v at level %v: the limits %v and %v leave a tail of %v", x, level, low, high, tail)
				}
			}
		}
	}
}
