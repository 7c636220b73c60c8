package regression

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestDecayAgreesWithExp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	x := []float64{0, 1e-300, 699.999, 700, 745, math.Inf(-1)}
	for range 100_000 {
		x = append(x, random.NormFloat64()*math.Pow10(random.IntN(6)-3))
	}
	got := make([]float64, len(x))
	decay(got, x)
	for i := range x {
		if want := math.Exp(-math.Abs(x[i])); !(math.Abs(got[i]-want) <= 1e-15*want) {
			t.Fatalf("decay(%v) = %v, want %v", x[i], got[i], want)
		}
	}
}
