package wide

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func exact(x Number) *big.Float {
	frac, exp := x.Frexp()
	return new(big.Float).SetMantExp(big.NewFloat(frac), int(exp))
}

// random favours the edges of float64's range.
func random(r *rand.Rand) Number {
	centres := []int64{0, 0, 1024, -1022, -1074, 512, -512, 5000, -5000}
	return Ldexp(r.NormFloat64(), centres[r.IntN(len(centres))]+r.Int64N(7)-3)
}

// math/big rounds to 53 bits as float64 does, but with no limit on the exponent.
func TestArithmeticIsCorrectlyRounded(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 30_000 {
		x, y := random(r), random(r)
		a, b := exact(x), exact(y)
		check := func(operation string, got Number, want *big.Float) {
			if exact(got).Cmp(want) != 0 || got != Ldexp(got.Frexp()) {
				t.Fatalf("%v %s %v = %#v, want %v", x, operation, y, got, want)
			}
		}
		check("+", x.Add(y), new(big.Float).Add(a, b))
		check("-", x.Sub(y), new(big.Float).Sub(a, b))
		check("×", x.Mul(y), new(big.Float).Mul(a, b))
		check("/", x.Div(y), new(big.Float).Quo(a, b))
		check("√", x.Abs().Sqrt(), new(big.Float).SetPrec(200).Sqrt(exact(x.Abs())).SetPrec(53))
		if x.Cmp(y) != a.Cmp(b) || Min(x, y).Cmp(Max(x, y)) > 0 {
			t.Fatalf("%v and %v are out of order", x, y)
		}
	}
}

func near(x, y Number, tolerance float64) bool { return math.Abs(x.Div(y).Float()-1) <= tolerance }

func TestPowersAndText(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		x, n := random(r), r.IntN(40)
		want := big.NewFloat(1).SetPrec(200)
		for range n {
			want.Mul(want, exact(x))
		}
		if ratio, _ := want.Quo(want, exact(x.Pow(New(float64(n))))).Float64(); math.Abs(ratio-1) > 1e-13 {
			t.Fatalf("%v^%d is off by the factor %v", x, n, ratio)
		}
		for _, text := range []string{x.String(), exact(x).Text('e', 20)} {
			if back, err := Parse(text); err != nil || !near(back, x, 1e-14) || x.FitsFloat() && back != x {
				t.Fatalf("%s is read as %v, %v; want %v", text, back, err, x)
			}
		}
		if back := Exp(x.Abs().Log()); !near(back, x.Abs(), 2e-12) {
			t.Fatalf("exp(log |%v|) = %v", x, back)
		}
	}
}

func TestPowersOfTenAreTheLiterals(t *testing.T) {
	for n := -400; n <= 400; n++ {
		if want, _ := Parse(fmt.Sprintf("1e%d", n)); Pow10(float64(n)) != want || want.Log10() != float64(n) {
			t.Errorf("10^%d is %#v, and the literal %#v", n, Pow10(float64(n)), want)
		}
	}
}

func TestSpecialValuesFollowFloat64(t *testing.T) {
	values := []float64{0, math.Copysign(0, -1), 1, -1, -2, 0.5, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, a := range values {
		for _, b := range values {
			x, y, power := New(a), New(b), math.Pow(a, b)
			if a == -2 && math.IsInf(b, 0) {
				power = math.NaN() // Go takes infinity for an even number
			}
			got := fmt.Sprint(x.Add(y).Float(), x.Sub(y).Float(), x.Mul(y).Float(), x.Div(y).Float(), x.Pow(y).Float(), x.Less(y))
			if want := fmt.Sprint(a+b, a-b, a*b, a/b, power, a < b); got != want {
				t.Errorf("%v and %v give %s, want %s", a, b, got, want)
			}
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{"", "inf", "NaN", "0x10", "1_0", "1 2", "1e", "--1", "1,5"} {
		if _, err := Parse(text); !errors.Is(err, ErrSyntax) {
			t.Errorf("%q gives %v", text, err)
		}
	}
	if _, err := Parse("1e-2000000000000000"); !errors.Is(err, ErrRange) {
		t.Errorf("a huge exponent gives %v", err)
	}
}

func ExampleExp() {
	digits, exponent := Exp(1000).Digits(12)
	fmt.Println(digits, exponent)
	// Output: 197007111402 434
}
