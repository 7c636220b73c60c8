package wide

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// exactExp sums the series of e^(x/2^12) in 200 bits, and squares that twelve times.
func exactExp(x float64) *big.Float {
	const halvings = 12
	small := big.NewFloat(math.Ldexp(x, -halvings))
	sum, term := big.NewFloat(1).SetPrec(200), big.NewFloat(1).SetPrec(200)
	for k := 1.0; k < 30; k++ {
		sum.Add(sum, term.Quo(term.Mul(term, small), big.NewFloat(k)))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

func TestExpsAreNearlyCorrectlyRounded(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 6000 {
		x := (2*r.Float64() - 1) * []float64{1e-9, 1, 30, 690}[i%4]
		got := []float64{x}
		Exps(got)
		exact := exactExp(x)
		off, _ := exact.Sub(exact, big.NewFloat(got[0])).Float64()
		if unit := math.Nextafter(got[0], math.Inf(1)) - got[0]; math.Abs(off) > 0.51*unit {
			t.Fatalf("e^%v is %v, which is off by %.3f of the last place", x, got[0], off/unit)
		}
	}
}

func TestExpsAtTheEdges(t *testing.T) {
	x := []float64{0, 1, math.Inf(-1), -800, 800, math.NaN()}
	Exps(x)
	if x[0] != 1 || x[1] != math.E || x[2] != 0 || x[3] != 0 || !math.IsInf(x[4], 1) || !math.IsNaN(x[5]) {
		t.Errorf("got %v", x)
	}
}
