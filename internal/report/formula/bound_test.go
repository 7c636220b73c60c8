package formula

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"mkreport/internal/base/limits"
	"mkreport/internal/report/formula/builtin"
	"mkreport/stats/interval"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// checkIdentities takes equations, one to a line, whose right side is a closed form.
func checkIdentities(t *testing.T, tolerance float64, lines string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		left, right, _ := strings.Cut(strings.TrimSpace(line), " = ")
		exact, err := evaluate(t.Context(), right)
		if err != nil {
			t.Fatal(right, err)
		}
		value, err := evaluate(work.WithBudget(t.Context(), 1e10), left)
		want, _ := exact.Number()
		if got, ok := value.Number(); err != nil || !ok || want.Abs().Scale(tolerance).Less(got.Sub(want).Abs()) {
			t.Errorf("%s = %v, %v; want %v", left, value, err, want)
		}
	}
}

func TestIntegrals(t *testing.T) {
	checkIdentities(t, 2e-9, `
		integrate(x, -inf, inf, exp(-x^2)) = sqrt(pi)
		integrate(x, -inf, inf, x * exp(-x^2)) = 0
		integrate(x, 0, 2 * pi, sin(3 * x) * cos(2 * x)) = 0
		integrate(x, -inf, inf, t_pdf(x, 0.1)) = 1
		integrate(x, -inf, inf, x^2 * t_pdf(x, 3)) = 3
		integrate(x, -1e308, 1e308, normal_pdf(x, 0, 1)) = 1
		integrate(x, 1, inf, x^-1.01) = 100
		integrate(x, 1, 1e300, 1 / x) = 300 * log(10)
		integrate(x, 1e5, inf, exp(1e5 - x)) = 1
		integrate(x, 0, inf, exponential_pdf(x, 1e20)) = 1
		integrate(x, 0, inf, exponential_pdf(x, 1e-40)) = 1
		integrate(x, 0, inf, x * gamma_pdf(x, 0.3, 2)) = 0.15
		integrate(x, -inf, inf, gamma_pdf(x, 2, 2)) = 1
		integrate(x, 0, inf, f_pdf(x, 1, 4)) = 1
		integrate(x, 0, 1, x^4999 * (1 - x)^2999) = exp(lbeta(5000, 3000))
		integrate(p, 0, 1, binomial_pdf(300, 1000, p)) = 1 / 1001
		integrate(m, 0, inf, poisson_pdf(7, m)) = 1
		integrate(s, 0, inf, normal_pdf(1, 0, s) / s) = 0.5
		integrate(x, 0, 1, log(x) / sqrt(x)) = -4
		integrate(x, 0, 1, x^-0.99) = 100
		integrate(x, 0, 1, x^x) = 0.7834305107121344
		integrate(x, 0, 1, x * log(x)) = -0.25
		integrate(x, 0, 1, log(1 - x)) = -1
		integrate(x, 0, 1, 1 / (x + 1e-14)) = 14 * log(10)
		integrate(x, 0, 1, beta_pdf(x, 0.5, 0.5)) = 1
		integrate(x, 0, 1, beta_pdf(x, 2, 0.1)) = 1
		integrate(x, -1, 1, 1 / sqrt(1 - x^2)) = pi
		integrate(x, 0, 1, sqrt(x - x^2)) = pi / 8
		integrate(p, 0, 1, normal_quantile(p, 3, 1)) = 3
		integrate(x, -1, 4, 1 / sqrt(abs(x))) = 6
		integrate(x, 0, 1, abs(x - 0.3)^-0.75) = 4 * (0.3^0.25 + 0.7^0.25)
		integrate(x, 0, pi / 2, log(sin(x))) = -pi / 2 * log(2)
		integrate(x, 0, pi, sin(x) / x) = 1.851937051982466
		integrate(x, -1, 2, sin(x) * x / x) = cos(1) - cos(2)
		integrate(x, 0, inf, x / (exp(x) - 1)) = pi^2 / 6
		integrate(x, -inf, inf, exp(x) / (1 + exp(x))^2) = 1
		integrate(x, -inf, inf, exp(-x - exp(-x))) = 1
		integrate(x, -inf, inf, 1 / (x^2 - x + 1)) = 2 * pi / sqrt(3)
		integrate(x, -inf, inf, -normal_pdf(x, 0, 1) * log(normal_pdf(x, 0, 1))) = log(2 * pi) / 2 + 0.5
		integrate(x, 0, inf, 1 - normal_cdf(x, 0, 1)) = 1 / sqrt(2 * pi)
		integrate(x, -inf, inf, normal_pdf(x, 0, 1) * logistic(3 * x)) = 0.5
		integrate(x, 0, inf, 2^x / factorial(x) * (x < 0)) = 0
		integrate(x, 0, inf, 1 / factorial(x - 1)) = 2.807770242028519
		integrate(x, 0, 1, abs(x - 0.3)) = 0.29
		integrate(x, 0, 30.5, floor(x)) = 450
		integrate(x, 0, 1, x >= 1) = 0
		integrate(x, 0, 10, poisson_pdf(floor(x), 3)) = poisson_cdf(9, 3)
		integrate(x, 0, inf, poisson_sf(x, 3)) = 3
		integrate(x, -1, 1, x > 0.3 ? log(x - 0.3) : 0) = 0.7 * log(0.7) - 0.7
		integrate(x, 0, 10, cos(200 * x)) = sin(2000) / 200
		integrate(x, 0, inf, exp(-x) * sin(x)) = 0.5
		integrate(x, 1, 3, short[floor(x)].x) = 3
		integrate(x, 0, 1, integrate(y, 0, x, x * y)) = 0.125
		integrate(x, -inf, inf, integrate(y, -inf, inf, exp(-x^2 - y^2))) = pi
		integrate(x, 0, inf, normal_pdf(x, 0, 1) * integrate(y, x, inf, normal_pdf(y, 1, 1))) = normal_cdf(1 / sqrt(2), 0, 1)^2 / 2
		integrate(x, 0, 1, integrate(y, 0, 1, y < x^2)) = 1 / 3
		integrate(x, 0, 1, integrate(y, 0, 1, integrate(z, 0, 1, exp(x + y + z)))) = (exp(1) - 1)^3
		integrate(x, 0, 1, solve(y, 0, 2, y^2 == x)) = 2 / 3
		integrate(x, 0, inf, x * sum(k, 0, inf, poisson_pdf(k, 2) * chisq_pdf(x, 3 + 2 * k))) = 7
		integrate(m, -inf, inf, exp(sum(log(normal_pdf(short.x, m, 1))))) = normal_pdf(1, 0, sqrt(2))`)
	// Near 0 these lose their digits.
	checkIdentities(t, 1e-7, `
		integrate(x, 0, 1, (1 - cos(x)) / x^2) = 0.48638537623532273
		integrate(x, 0, inf, log(1 + 1 / x^2)) = pi`)
}

// Each narrow feature lies on a broad background, or on none, where sampling alone misses it.
func TestNarrowFeatures(t *testing.T) {
	checkIdentities(t, 1e-8, `
		integrate(x, 0, 240, mod(x, 24) < 0.25 ? 1 : 0) = 2.5
		integrate(x, 0, 1000, x - floor(x) < 0.001) = 1
		integrate(x, 0, 100, sin(x) > 0.9999) = 32 * acos(0.9999)
		integrate(x, 0, 20 * pi, cos(x)^20000) = 20 * exp(lbeta(10000.5, 0.5))
		integrate(x, 0, inf, exp(-x / 100) * (mod(x, 7) < 0.01)) = 100 * expm1(-0.0001) / expm1(-0.07)
		integrate(x, -inf, inf, 0.5 * t_pdf(x, 1) + 0.5 * sum(k, 1, 3, normal_pdf(x, 100 * k + 37, 0.01)) / 3) = 1
		integrate(x, 0, 1000, 0.001 + sum(k, 0, inf, 0.5^k * normal_pdf(x, 100 * k + 37, 0.01))) = 3 - 2^-9
		integrate(x, -inf, inf, t_pdf(x, 1) + mean(normal_pdf(x, 37 * people.age, 0.001))) = 2
		integrate(x, -inf, inf, t_pdf(x, 1) + normal_pdf(x, -1169, 0.0004)) = 2
		integrate(x, -inf, inf, t_pdf(x, 1) + 1e-6 * normal_pdf(x, 3.3, 1e-4)) = 1.000001
		integrate(x, -inf, inf, t_pdf(x, 1) + normal_pdf(sqrt(2e5), x, 0.001)) = 2
		integrate(x, -inf, inf, t_pdf(x, 1) + uniform_pdf(x, 500, 500.01)) = 2
		integrate(x, -inf, inf, t_pdf(x, 1) + 100 * beta_pdf(100 * (x - 500), 2, 3)) = 2
		integrate(x, -inf, inf, normal_pdf(x, 1000, 0.01) + normal_pdf(x, 1001, 0.01) + normal_pdf(x, -500, 0.01)) = 3
		integrate(x, 0, 100, normal_pdf(x, 21.25, 0.6) + normal_pdf(x, 47.4, 0.01)) = 2
		integrate(x, -inf, inf, normal_pdf(x, -3e9, 1000)) = 1
		integrate(x, 0, inf, exp(-x) + normal_pdf(log(x), -6.69, 0.002) / x) = 2
		integrate(x, 0, 1, 1 + beta_pdf(x, 3e8, 7e8)) = 2
		integrate(p, 0, 1, 1 + 1e9 * binomial_pdf(3e8, 1e9 - 1, p)) = 2
		integrate(x, 0, 1, 1 + 1e20 * exp(-1e20 * x)) = 2
		integrate(x, 0, 10, 1 + 3e4 / sqrt(pi) * exp(-1e8 * (3 * x - 7)^2)) = 11
		integrate(x, 0, 100, 1 + 2e4 * x / sqrt(pi) * exp(-1e8 * (x^2 - 2000)^2)) = 101
		integrate(x, 0, 1000, 1 + 1e7 / (1 + 1e14 * (x - 3.21)^2)) = 1000 + pi
		integrate(x, 0, 1000, logistic(1e4 * (x - 617)) - logistic(1e4 * (x - 617.5))) = 0.5
		integrate(x, 0, 1000, t_cdf(1e4 * (x - 617), 50) - t_cdf(1e4 * (x - 617.5), 50)) = 0.5
		integrate(x, 0, 1000, max(0, 1 - 100 * abs(x - 617))) = 0.01
		integrate(x, 0, 1000, 2 * x > 1001 and 2 * x < 1001.5) = 0.25
		integrate(x, 0, 1000, integrate(y, 0, 1, 0.001 + normal_pdf(x - y, 317, 0.01))) = 2
		sum(m, 1, 2, integrate(x, 0, 1000, 0.001 + normal_pdf(x, 317 * m, 0.001))) = 4
		sum(k, 0, inf, mod(k, 365) == 0 ? 0.999^k : 0) = 1 / (1 - 0.999^365)
		sum(k, 1, inf, floor(sqrt(k))^2 == k and k > 5000 ? 0.999^k : 0) = sum(j, 71, 300, 0.999^(j^2))
		sum(k, 0, inf, 0.5^k + (k == 1000) + among(3 * k, 7, 90000)) = 4
		sum(k, 0, inf, choose(10, k - 500)) = 1024
		sum(k, 0, inf, hypergeometric_pdf(k, 500, 3, 500)) = 1
		sum(k, 1, inf, 1 / k^2 + poisson_pdf(k, 30000)) = pi^2 / 6 + 1
		maximize(x, -inf, inf, t_pdf(x, 1) + normal_pdf(x, 1000, 0.01)) = 1000
		maximize(x, 0, 1000, -abs(x - 1) / 1000 + sum(k, 1, 3, k * exp(-1e6 * (x^2 - 9999 * k)^2))) = sqrt(29997)
		solve(x, 0, 1000, t_pdf(x, 1) + normal_pdf(x, 617, 0.001) == 100) = 617 - 0.001 * sqrt(2 * log(3.98942280401))`)
}

func TestSeries(t *testing.T) {
	checkIdentities(t, 1e-9, `
		sum(k, 0, inf, k * poisson_pdf(k, 700)) = 700
		sum(k, 0, inf, (k - 3) * poisson_pdf(k, 3)) = 0
		sum(k, 1, 5, k / 3 - 1) = 0
		sum(k, 1, inf, 6 / k^2) = pi^2
		sum(k, 1, inf, 1 / (k * (k + 1))) = 1
		sum(k, 1, inf, k^-1.5) = 2.612375348685488
		sum(k, -inf, inf, 1 / (1 + k^2)) = pi / tanh(pi)
		sum(k, -inf, 3, 2^k) = 16
		sum(k, 0, inf, (-1)^k / (2 * k + 1)) = pi / 4
		sum(k, 0, inf, (-3)^k / factorial(k)) = exp(-3)
		sum(k, 0, inf, cos(k) * 0.99^k) = (1 - 0.99 * cos(1)) / (1 - 1.98 * cos(1) + 0.99^2)
		sum(k, 0, inf, choose(k + 4, k) * 0.01^5 * 0.99^k) = 1
		sum(k, 0, inf, choose(k + 4, k) * 0.0001^5 * 0.9999^k) = 1
		sum(k, 0, inf, choose(2 * k, k) * 0.225^k) = 1 / sqrt(0.1)
		sum(k, 0, inf, exp(k * log(5) - lgamma(k + 1) - 5)) = 1
		sum(n, 0, inf, poisson_pdf(n, 10) * (n >= 3 ? binomial_pdf(3, n, 0.4) : 0)) = poisson_pdf(3, 4)
		sum(n, 0, inf, poisson_pdf(n, 10) * binomial_cdf(3, n, 0.4)) = poisson_cdf(3, 4)
		sum(k, 1, inf, 2 * exp(lbeta(k, 3))) = 1
		sum(j, 0, inf, sum(k, 0, inf, 0.5^j * 0.25^k)) = 8 / 3
		sum(k, 0, 10, (-1)^k * choose(10, k) * (1 - k / 10)^10) = factorial(10) / 10^10`)
}

func TestRootsAndMaxima(t *testing.T) {
	checkIdentities(t, 1e-7, `
		solve(x, 0, 10, x^2 == 9) = 3
		solve(x, 0, 1000, exp(-100 * (x - 765)^2 - 1) + 1 == exp(-2) + 1) = 764.9
		solve(a, 0, 5, integrate(x, 0, a, x^2) - 9) = 3
		solve(m, 0, 10, sum(k, 1, 5, 1e9 * (k / 3 - m))) = 1
		maximize(x, 0, 10, x^3 * exp(-x)) = 3
		maximize(x, 0, inf, x^3 * exp(-x)) = 3
		maximize(x, -inf, inf, exp(x - 2) / (1 + exp(x - 2))^2) = 2
		maximize(x, 0, 1, 3 * log(x) + 7 * log(1 - x) - 1e4) = 0.3
		maximize(x, 0, inf, normal_pdf(x, 0, 1e6)) = 0
		maximize(p, 0, 1, binomial_pdf(3, 10, p)) = 0.3
		maximize(m, -100, 100, sum(log(normal_pdf(people.age, m, 1)))) = 22
		maximize(s, 0, inf, sum(log(normal_pdf(short.x, 0, s)))) = sqrt(2.5)
		maximize(m, 0, 100, -sum(abs(people.age - m))) = 16
		floor(maximize(x, 0, 10, binomial_pdf(floor(x), 10, 0.3))) = 3
		min(1, maximize(x, 0, 3, min(x, 1))) = 1`)
}

// The bounds of a sum of distances are loose, and each term has a kink.
func TestAMaximumAmongManyKinksIsWithinTheLimit(t *testing.T) {
	checkIdentities(t, 1e-7, `
		maximize(m, 0, 100, -sum(k, 1, 10001, abs(k^2 / 1e6 - m))) = 5001^2 / 1e6
		maximize(m, 0, 100, 30 * exp(-1e8 * (m - 26.3)^2) - sum(k, 1, 1001, abs(k^2 / 1e4 - m))) = 26.3
		maximize(m, 0, 100, 0.1 * exp(-1e8 * (m - 26.3)^2) - sum(k, 1, 1001, abs(k^2 / 1e4 - m))) = 501^2 / 1e4`)
}

func TestWhatCannotBeKnownIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		"maximize(x, 0, 1, 1 - (1 - x * (1 - x))^1000)":           "level to within rounding",
		"maximize(x, 0, 0.9, -(1 - x * (1 - x))^1000 + 1 - 1)":    "level to within rounding",
		"maximize(x, 0, 100, 1e20 + normal_pdf(x, 50, 1))":        "level to within rounding",
		"maximize(x, 0, 3, 1 - (x - 1)^8)":                        "level to within rounding",
		"solve(x, 0, 100, normal_cdf(x, 0, 1) == 1)":              "0 to within rounding",
		"sum(k, 0, 31, (-1)^k * choose(31, k) * (1 - k / 31)^31)": "cancel",
		"sum(k, 0, inf, (-20)^k / factorial(k) / 1e9)":            "cancel",
		"integrate(x, -inf, inf, cos(10.5 * x) * exp(-x^2))":      "cancel",
		"sum(k, 1, inf, mod(k, 365) == 0 ? 1 / k^2 : 0)":          "",
		"integrate(x, 1, inf, (mod(x, 24) < 0.25) / x^2)":         "does not settle",
		"integrate(x, 0, inf, sin(x) / x)":                        "does not settle",
		"integrate(x, 2, inf, 1 / x / log(x))":                    "does not settle",
		"integrate(x, 2, inf, 1 / x / log(x)^2)":                  "does not settle",
		"integrate(x, 0, 1, 1 + 1e-12 / x)":                       "diverges",
		"integrate(x, 0, 1, 1 / (x - 0.3)^2)":                     "diverges",
		"integrate(x, 0, 2, tan(x))":                              "",
		"integrate(x, -inf, inf, x * t_pdf(x, 1))":                "diverges",
		"integrate(x, 0, inf, exp(x / 1000) * t_pdf(x, 30))":      "diverges",
		"integrate(x, 0, 1000, sqrt((x - 617)^2 - 1e-4))":         "undefined",
	} {
		if got, err := evaluate(work.WithBudget(t.Context(), 1e10), source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, %v; want an error with %q", source, got, err, want)
		}
	}
}

// Each density is placed and scaled at random, and all are added to a broad one.
func TestRandomMixtures(t *testing.T) {
	densities := []string{
		"normal_pdf(%[1]s, 0, 1)", "t_pdf(%[1]s, 4)", "gamma_pdf(%[1]s, 3, 1)", "beta_pdf(%[1]s, 2, 5)", "uniform_pdf(%[1]s, -1, 2)", "exponential_pdf(%[1]s, 2)",
		"exp(-abs(%[1]s)) / 2", "1 / cosh(%[1]s) / pi", "max(0, 1 - abs(%[1]s))", "(abs(%[1]s) < 0.5)", "(floor(%[1]s) == 3)", "1 / (1 + %[1]s^2) / pi",
		"logistic(%[1]s) * logistic(-%[1]s)", "(abs(%[1]s) < pi / 2 ? cos(%[1]s) / 2 : 0)", "(normal_cdf(%[1]s, 0, 1) - normal_cdf(%[1]s, 1, 1))",
	}
	r := rand.New(rand.NewPCG(1, 2))
	var lines string
	for range 150 {
		body, total := "t_pdf(x, 2)", 1.0
		for range 1 + r.IntN(3) {
			place, weight := r.NormFloat64()*math.Pow(10, 6*r.Float64()-2), math.Pow(10, -4*r.Float64())
			scale := math.Abs(place) * math.Pow(10, -5*r.Float64())
			body += fmt.Sprintf(" + %g * ", weight/scale) + fmt.Sprintf(densities[r.IntN(len(densities))], fmt.Sprintf("((x - %g) / %g)", place, scale))
			total += weight
		}
		lines += fmt.Sprintf("integrate(x, -inf, inf, %s) = %v\n", body, total)
	}
	checkIdentities(t, 1e-8, lines)
}

func TestBoundsHoldEveryValue(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, doc := range builtin.Functions() {
		name, function := doc.Name, builtin.FindFunction(doc.Name)
		for range 40 {
			if function == nil || function.Apply == nil || name == "choose" { // which oscillates where k passes n
				break
			}
			var arguments []string
			for range function.Parameters {
				arguments = append(arguments, []string{"x", "(3 - x)", "0.3", "2", "7"}[r.IntN(5)])
			}
			if function.Bounds == nil && strings.Count(strings.Join(arguments, ""), "x") > 1 {
				continue // the function may then turn more than once
			}
			source := name + "(" + strings.Join(arguments, ", ") + ")"
			program, err := compile(source, Scope{Env: study(), Locals: []string{"x"}})
			if err != nil {
				t.Fatal(err)
			}
			low := 3 * r.NormFloat64()
			high, f := low+r.ExpFloat64(), program.Function(NewFrame(t.Context(), result.Value{}))
			bounds := f.Over(interval.Variable(low, high, false))
			slack := bounds.Size().Scale(1e-9)
			for share := 0.0; share < 1 && bounds.Size().IsFinite(); share += 1.0 / 16 {
				if y, err := f.At(low + share*(high-low)); err != nil || y.Less(bounds.Low.Sub(slack)) || bounds.High.Add(slack).Less(y) {
					t.Errorf("%s from %g to %g is %v, %v, outside its bounds %v and %v", source, low, high, y, err, bounds.Low, bounds.High)
					break
				}
			}
		}
	}
}

func BenchmarkIntegral(b *testing.B) {
	program, _ := compile("integrate(u, 0, inf, exp(-x * u^2))", Scope{Env: study(), Locals: []string{"x"}})
	f := NewFrame(b.Context(), result.Value{})
	for i := 0; b.Loop(); i++ {
		f.Locals[0] = result.Float(1 + float64(i%1000)/1000)
		if _, err := program.Eval(f); err != nil {
			b.Fatal(err)
		}
	}
}

// Each feature is small in both variables, so that most lines across the range miss it.
func TestNestedIntegralsFindASpot(t *testing.T) {
	checkNumbers(t, 1e-9, [][2]string{
		{"integrate(x, 0, 1, integrate(y, 0, 1, 1 + normal_pdf(x, 0.3137, 1e-4) * normal_pdf(y, 0.6211, 1e-4)))", "2"},
		{"integrate(x, 0, 1, integrate(y, 0, 1, abs(x - 0.7137) < 0.001 and abs(y - 0.12) < 0.001))", "4e-6"},
		{"integrate(x, -inf, inf, integrate(y, -inf, inf, normal_pdf(x, 0, 1) * normal_pdf(y, 0, 1) + normal_pdf(x, 37, 0.01) * normal_pdf(y, 53, 0.01)))", "2"},
	})
}

// A sweep of 150,000 such integrals takes a few seconds, and must fit the default limit.
func TestALoneIntegralIsChargedWhatItTakes(t *testing.T) {
	ctx := work.WithBudget(t.Context(), limits.Work.Default/150_000)
	if _, err := evaluate(ctx, "integrate(x, -inf, inf, normal_pdf(x, 1, 1) * logistic(x))"); err != nil {
		t.Error(err)
	}
}
