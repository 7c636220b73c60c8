package special_test

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"mkreport/stats/special"
	"mkreport/stats/wide"
)

func asWide(n *big.Int) wide.Number {
	mantissa := new(big.Float)
	exponent := new(big.Float).SetInt(n).MantExp(mantissa)
	fraction, _ := mantissa.Float64()
	return wide.Ldexp(fraction, int64(exponent))
}

// agrees asks for equality where a float64 can hold the integer.
func agrees(got wide.Number, want *big.Int, tolerance float64) bool {
	if want.BitLen() <= 53 {
		return got == asWide(want)
	}
	return math.Abs(got.Div(asWide(want)).Float()-1) < tolerance
}

func TestChooseAgainstIntegers(t *testing.T) {
	for _, n := range []int64{0, 1, 7, 56, 57, 62, 67, 68, 80, 171, 2000, 1e6, 1e15} {
		for k := range min(n+2, 1001) {
			if n > 2000 && k > 60 {
				break
			}
			if got := special.Choose(float64(n), float64(k)); !agrees(got, new(big.Int).Binomial(n, k), 1e-12) {
				t.Fatalf("choose(%d, %d) = %v", n, k, got)
			}
		}
	}
}

func TestFactorialAgainstIntegers(t *testing.T) {
	want, table := big.NewInt(1), special.LogFactorials(3000)
	for n := range 3001 {
		want.Mul(want, big.NewInt(int64(max(n, 1))))
		if got := special.Factorial(float64(n)); !agrees(got, want, 1e-12) || n <= 22 && got != asWide(want) {
			t.Fatalf("%d! = %v", n, got)
		}
		if log := asWide(want).Log(); math.Abs(table[n]-log) > 1e-15*log {
			t.Fatalf("log %d! = %v, want %v", n, table[n], log)
		}
	}
}

// The values follow from the definitions.
func TestValues(t *testing.T) {
	const euler = 0.5772156649015329
	for _, c := range []struct {
		name      string
		got, want float64
	}{
		{"B(n, 2) = 1/(n(n + 1))", special.LogBeta(1e15, 2), -30*math.Ln10 - 1e-15},
		{"B(½, ½) = π", special.LogBeta(0.5, 0.5), math.Log(math.Pi)},
		{"B(n, n) ≈ 4⁻ⁿ √(4π/n)", special.LogBeta(1e12, 1e12), -2e12*math.Ln2 + math.Log(4*math.Pi/1e12)/2},
		{"B(a, 1) = 1/a", special.LogBeta(1e-200, 1), 200 * math.Ln10},
		{"log Γ(1 + n) ≈ −γn", special.LogRising(1, 1e-20), -euler * 1e-20},
		{"two rising factors", special.LogRising(1e9, 2), math.Log(1e9) + math.Log(1e9+1)},
		{"choose(n, 1)", special.LogChoose(1e15, 1), 15 * math.Ln10},
		{"choose(3, 4)", special.LogChoose(3, 4), math.Inf(-1)},
		{"choose(3, −1)", special.Choose(3, -1).Float(), 0},
		{"choose(−2, 3)", special.Choose(-2, 3).Float(), -4},
		{"choose(½, 2)", special.Choose(0.5, 2).Float(), -0.125},
		{"choose(4.5, 2)", special.Choose(4.5, 2).Float(), 7.875},
		{"choose(1, ½)", special.Choose(1, 0.5).Float(), 4 / math.Pi},
		{"(−½)!", special.Factorial(-0.5).Float(), math.SqrtPi},
		{"LogRest", special.LogRest(1e-8), 0.5e-16 - 1e-24/3},
		{"LogRest at its seam", special.LogRest(-0.2499), -0.2499 - math.Log1p(-0.2499)},
		{"ExpRest", special.ExpRest(-1e-8), 0.5e-16 - 1e-24/6},
		{"ExpRest at its seam", special.ExpRest(0.1249), math.Expm1(0.1249) - 0.1249},
		{"LogSumExp", special.LogSumExp([]float64{-2000, -2000}), math.Ln2 - 2000},
		{"LogSumExp of nothing", special.LogSumExp(nil), math.Inf(-1)},
	} {
		if c.got != c.want && !(math.Abs(c.got/c.want-1) < 1e-14) {
			t.Errorf("%s: got %v, want %v", c.name, c.got, c.want)
		}
	}
	if !special.Factorial(-3).IsNaN() || !math.IsNaN(special.LogBeta(-1, 2)) || !special.Choose(math.NaN(), 1).IsNaN() {
		t.Error("arguments outside the domain must give NaN")
	}
}

func ExampleChoose() {
	fmt.Println(special.Choose(52, 5))
	digits, exponent := special.Choose(2000, 1000).Digits(6)
	fmt.Println(digits, exponent)
	// Output:
	// 2598960
	// 204815 600
}
