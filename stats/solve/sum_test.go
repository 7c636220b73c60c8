package solve_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"mkreport/stats/solve"
	"mkreport/stats/wide"
)

func terms(f func(k float64) float64) solve.Func {
	return func(k float64) (wide.Number, error) { return wide.New(f(k)), nil }
}

// The values are closed forms, or from mpmath 1.2.1.
func TestSum(t *testing.T) {
	inf := math.Inf(1)
	for name, c := range map[string]struct {
		f              func(k float64) float64
		from, to, want float64
	}{
		"finite":           {func(k float64) float64 { return k }, -3, 100, 5044},
		"exact cancelling": {func(k float64) float64 { return 1e12 * k }, -50, 50, 0},
		"geometric":        {func(k float64) float64 { return math.Pow(0.999, k) }, 0, inf, 1000},
		"waves":            {func(k float64) float64 { return math.Cos(k) * math.Pow(0.99, k) }, 0, inf, (1 - 0.99*math.Cos(1)) / (1 - 1.98*math.Cos(1) + 0.99*0.99)},
		"downward":         {math.Exp2, -inf, 3, 16},
		"both ways":        {func(k float64) float64 { return 1 / (1 + k*k) }, -inf, inf, math.Pi / math.Tanh(math.Pi)},
		"zeta(1.5)":        {func(k float64) float64 { return math.Pow(k, -1.5) }, 1, inf, 2.612375348685488},
		"with a logarithm": {func(k float64) float64 { return math.Log(k) / (k * k) }, 1, inf, 0.9375482543158438},
		"cut off far out":  {func(k float64) float64 { return math.Exp(-k/1e7) / k }, 1, inf, -math.Log(-math.Expm1(-1e-7))},
		"alternating":      {func(k float64) float64 { return math.Pow(-1, k) / (2*k + 1) }, 0, inf, math.Pi / 4},
		"two in one":       {func(k float64) float64 { return math.Pow(-1, k)/k + 1/(k*k)/k }, 1, inf, 1.2020569031595942 - math.Ln2},
	} {
		if got, err := solve.Sum(terms(c.f), c.from, c.to); err != nil || math.Abs(got.Float()-c.want) > 1e-9*math.Abs(c.want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, c.want)
		}
	}
}

func TestSumRefuses(t *testing.T) {
	if _, err := solve.Sum(terms(func(k float64) float64 { return 1 / k }), 1, math.Inf(1)); !errors.Is(err, solve.ErrUnsettled) {
		t.Errorf("the harmonic series gives %v", err)
	}
	if _, err := solve.Sum(terms(func(k float64) float64 { return math.Pow(-30, k) / math.Gamma(k+1) }), 0, 150); !errors.Is(err, solve.ErrCancelled) {
		t.Errorf("the series of exp(-30) gives %v", err)
	}
}

func ExampleSum() {
	sum, _ := solve.Sum(func(k float64) (wide.Number, error) { return wide.New(6 / (k * k)), nil }, 1, math.Inf(1))
	fmt.Printf("%.9f\n", sum.Sqrt().Float())
	// Output: 3.141592654
}
