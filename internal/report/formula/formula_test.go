package formula

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"mkreport/internal/report/formula/syntax"
	"mkreport/stats/result"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// names is an Env of values that are computed already.
type names struct{ result.Result }

func (n *names) Bind(name string) (Source, error) {
	if value, ok := n.Get(name); ok {
		return Known(value), nil
	}
	return nil, nil
}

func study() *names {
	people := result.NewTable(
		result.Texts("name", []string{"Ann", "Bo", "Cy", "Di"}),
		result.Floats("age", []float64{40, math.NaN(), 10, 16}),
		result.Measures("seen", result.KindDate, []float64{19_000, 19_010, 19_020, 19_030}),
		result.Values("p", []result.Value{result.Number(wide.Pow10(-500)), result.Number(wide.Pow10(-500).Scale(3)), {}, {}}),
	)
	n := new(names)
	n.Add("θ₁", result.Float(2)).Add("a b", result.Float(3)).Add("é", result.Float(5)).Add("mean", result.Float(7))
	n.Add("people", people.Value()).Add("short", result.NewTable(result.Floats("x", []float64{1, 2})).Value())
	n.Add("r", result.Undefined("all values are equal"))
	return n
}

func compile(source string, scope Scope) (*Program, error) {
	expr, err := syntax.Parse(source, nil)
	if err != nil {
		return nil, err
	}
	return Compile(expr, scope)
}

func evaluate(ctx context.Context, source string) (result.Value, error) {
	program, err := compile(source, Scope{Env: study()})
	if err != nil {
		return result.Value{}, err
	}
	return program.Eval(NewFrame(ctx))
}

// checkNumbers takes pairs of a formula and its value.
func checkNumbers(t *testing.T, tolerance float64, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		want, err := wide.Parse(c[1])
		if err != nil {
			t.Fatal(c[1], err)
		}
		value, err := evaluate(t.Context(), c[0])
		if got, ok := value.Number(); err != nil || !ok || want.Abs().Scale(tolerance).Less(got.Sub(want).Abs()) {
			t.Errorf("%s = %v, %v; want %v", c[0], value, err, want)
		}
	}
}

func TestExactValues(t *testing.T) {
	for _, c := range [][2]string{
		{"-2^2", "-4"}, {"2^3^2", "512"}, {"2^-1 * 4", "2"}, {"1 - 2 - 3", "-4"}, {"8 / 4 / 2", "1"}, {"2 × 3 − 1", "5"},
		{"not 1 >= 18", "true"}, {"not 0 and 0", "false"}, {"1 or 0 and 0", "true"}, {"(1 < 2) + (2 ≤ 3)", "2"},
		{"0 ? 1 : 0 ? 2 : 3", "3"}, {"1 ? 0 ? 1 : 2 : 3", "2"}, {"1 ? 1 : log(-1)", "1"}, {"0 and log(-1)", "false"},
		{"θ₁ * `a b` * e\u0301 * mean", "210"}, {`"a" == 'a'`, "true"}, {"1e-400 > 1e-401", "true"}, {"10^-30 == 1e-30", "true"},
		{"1 / (0 - 0)", "Inf"}, {"log(0)", "-Inf"}, {"0^1e-400", "0"}, {"(-1)^1e400", "1"}, {"floor(-1e-400)", "-1"},
		{"round(2.5)", "3"}, {"round(2.675, 2)", "2.68"}, {"round(1250, -2)", "1300"}, {"mod(-1, 3)", "2"}, {"log(8, 2)", "3"},
		{"2024-03-01 - 2024-02-01", "29"}, {"2024-02-28 + 2", "2024-03-01"}, {"min(2024-01-02, 2023-05-06)", "2023-05-06"},
		{"2024-01-01 + inf", "Inf"}, {"2024-12-31" + strings.Repeat(" - 1", 100), "2024-09-22"},
		{`people["Cy"].age`, "10"}, {`people["Cy"]["age"]`, "10"}, {`missing(people["Bo"].age)`, "true"},
		{"count(people)", "4"}, {"count(people.age)", "3"}, {"mean(people.age)", "22"}, {"median(people.age)", "16"},
		{"quantile(people.age, 0.75)", "28"}, {"variance(people.age)", "252"}, {"sum(people.age > 12)", "2"},
		{"max(people.age - mean(people.age))", "18"}, {"max(people.seen)", "2022-02-07"}, {`sum(people.seen > "2022-01-20")`, "2"},
		{"mean(people.p)", "2e-500"}, {"max(people.p)", "3e-500"}, {"sum(k, 1, 2, sum(short.x * k))", "9"},
		{"max(sum(k, 1, short.x, k))", "3"}, {"sum(k, 1, 3, sum(k, 1, k, k))", "10"}, {"sum(pi, 1, 2, pi)", "3"}, {"sum(k, 1, 0, k)", "0"},
		{"missing(r + 1)", "true"}, {"r > 0 or 1", "true"}, {"r > 0 and 0", "false"}, {"missing(sum(k, 1, 2, r))", "true"},
	} {
		if got, err := evaluate(t.Context(), c[0]); err != nil || got.String() != c[1] {
			t.Errorf("%s = %v, %v; want %s", c[0], got, err, c[1])
		}
	}
}

func TestUndefinedKeepsItsReason(t *testing.T) {
	for _, source := range []string{"2 * r", "r < 1", "r ? 1 : 2", "integrate(x, 0, 1, r * x)", "mean(short.x * r)"} {
		if got, err := evaluate(t.Context(), source); err != nil || got.Reason() != "all values are equal" {
			t.Errorf("%s has the reason %q, %v", source, got.Reason(), err)
		}
	}
}

// The values are from mpmath 1.2.1, or from the closed form beside them.
func TestWideFunctions(t *testing.T) {
	checkNumbers(t, 1e-11, [][2]string{
		{"exp(1000)", "1.97007111401705e434"}, {"exp(-800) + exp(-801)", "5.01721023649191e-348"}, {"log10(7e-321)", "-320.154901959986"},
		{"factorial(200)", "7.88657867364791e374"}, {"choose(2000, 1000)", "2.04815162698949e600"}, {"lbeta(1e15, 2)", "-69.0775527898214"},
		{"chisq_sf(2000, 4)", "5.08103485644701e-432"}, {"normal_quantile(1e-200, 0, 1)", "-30.2055941795796"},
		{"sinh(-1000)", "-9.85035557008525e433"}, {"sin(1e-400)", "1e-400"}, {"logistic(-1000)", "5.07595889754946e-435"},
		{"t_sf(1e400, 1)", "3.18309886183791e-401"},        // 1/(πx)
		{"t_quantile(1e-500, 1)", "-3.18309886183791e499"}, // −1/(πp)
		{"chisq_cdf(1e-400, 2)", "5e-401"}, {"chisq_quantile(1e-500, 2)", "2e-500"},
		{"beta_quantile(0.1, 0.001, 1)", "1e-1000"}, // p^(1/a)
		{"normal_cdf(exp(1000), 0, 1)", "1"}, {"normal_cdf(1e-400, 0, 1)", "0.5"}, {"poisson_quantile(0.1, 0.5)", "0"},
	})
}

// In each formula, § stands where the error must point.
func TestErrors(t *testing.T) {
	for _, c := range [][2]string{
		{"§", "empty"}, {"1 §+", "ends after +"}, {"§(1", "has no )"}, {"2 §x", "write * to multiply"}, {"1§,5", "decimal point"},
		{"2 §** 3", "write ^"}, {"1 < 2 §< 3", "do not chain"}, {`§"a`, "never closed"}, {"§2023-02-30", "no date"},
		{"§1e9999999999999999", "exponent"}, {strings.Repeat("(", 200) + "§((1", "--limit nesting"},
		{"1 + §peeple", `did you mean "people"`}, {"§pnorm(1)", "write normal_cdf"}, {"§sqr(2)", `did you mean "sqrt"`},
		{"§t_sf(1)", "write t_sf(x, df)"}, {"§normal_random(0, 1)", "simulate"}, {`§people["Al"].age`, `no row has the key "Al"`},
		{"1 + §log(-1)", "undefined"}, {"0 §/ 0", "undefined"}, {"inf §- inf", "undefined"}, {"(-2)§^1e-400", "undefined"},
		{"§exp(1e20)", "too large"}, {"§normal_pdf(0, 0, -1)", "undefined"}, {"§beta_quantile(2, 1, 1)", "from 0 to 1"},
		{"§poisson_pdf(1, 1e-400)", "1e-308"}, {"§normal_cdf(1e400, 0, 1e300)", "1e-308"},
		{`1 + §"a"`, "not the text"}, {"1 + §people", "is a table"}, {"people.age + §short.x", "has 2 rows"},
		{"§log(people.age - 20)", "in row 3"}, {`people.name == §"ann"`, `did you mean "Ann"`},
		{"integrate(x, -1, 1, §sqrt(x))", "undefined"}, {"§integrate(x, 0, 1, 1 / x)", "diverges"}, {"integrate(x, 1, §1e400, 1 / x^2)", "1e308"},
		{"§solve(x, 0, 1, x^2 + 1)", "no root"}, {"§solve(x, 0, 1, x - 1e-400)", "no root"}, {"solve(x, 0, 1, x §> 0.5)", "equation"},
		{"§sum(k, 1, inf, 1 / k)", "diverges"}, {"§sum(k, 0, 2.5, k)", "whole number"}, {"§sum(pi, pi, inf, inf)", "a + b + c + d"}, {"1 == §NA", "missing(…)"}, {"§sum(k, 0, 100, (-1)^k * choose(100, k))", "cancel"},
	} {
		before, after, _ := strings.Cut(c[0], "§")
		_, err := evaluate(t.Context(), before+after)
		// The place must come first, and so be the outermost error.
		if placed, ok := err.(*syntax.Error); !ok || placed.Offset != len(before) || !strings.Contains(err.Error(), c[1]) { //nolint:errorlint // see above
			t.Errorf("%s gives %#v (%v); want %q at %d", c[0], err, err, c[1], len(before))
		}
	}
}

func TestRunawaysAreRefused(t *testing.T) {
	for _, source := range []string{
		"sum(k, 1, 1e12, k)", "sum(i, 1, 1000, sum(j, 1, 1000, sum(k, 1, 1000, i * j * k)))", "sum(k, 0, inf, k)",
		"integrate(a, 0, 1, integrate(b, 0, 1, integrate(c, 0, 1, integrate(d, 0, 1, a * b * c * d))))",
	} {
		if _, err := evaluate(work.WithBudget(t.Context(), 2e7), source); !errors.Is(err, work.ErrExhausted) {
			t.Errorf("%s gives %v", source, err)
		}
	}
}

// cancelledLater is a context that is cancelled once it has been asked.
type cancelledLater struct {
	context.Context
	asked bool
}

func (c *cancelledLater) Err() (err error) {
	if c.asked {
		err = context.Canceled
	}
	c.asked = true
	return err
}

func TestLongSumCanBeCancelled(t *testing.T) {
	if _, err := evaluate(&cancelledLater{Context: t.Context()}, "sum(k, 1, 1e6, k)"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestQuoteIsReadBack(t *testing.T) {
	for _, name := range []string{"x", "θ₁", "and", "Age (years)", "1st", "`q`", `a\`, "a.b"} {
		expr, err := syntax.Parse(result.QuoteName(name), nil)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got, ok := expr.Name(); !ok || got != name {
			t.Errorf("%s is read back as %q", name, got)
		}
	}
}

func TestNamesAreFreeAndUnique(t *testing.T) {
	expr, _ := syntax.Parse("sum(k, a, k, k * b[c].d + a)", nil)
	if got := expr.Names(); !slices.Equal(got, []string{"a", "k", "b", "c"}) {
		t.Errorf("got %v", got)
	}
}

func TestMarginHasTheSignOfTheTruth(t *testing.T) {
	for source, want := range map[string]string{"1 < 3": "2", "1 >= 3": "-2", "not 1 < 3": "-2", "1 < 3 and 4 < 5": "1", "1 > 3 or 4 > 5": "-1", `"a" == "b"`: "-0.5"} {
		expr, _ := syntax.Parse(source, nil)
		program, err := Compile(expr.Margin(), Scope{Env: study()})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := program.Eval(NewFrame(t.Context())); err != nil || got.String() != want {
			t.Errorf("%s has the margin %v, %v; want %s", source, got, err, want)
		}
	}
}

var fuzzSeeds = []string{
	"-2^3 * `a b` ≥ θ₁ ? 1e-400 : 'x'", `people["Cy"].age + mean(people.age > 3)`, "2024-01-31 - min(people.seen)", "y ~ (a + .)^2 - factor(b):c",
	"sum(k, 0, inf, poisson_pdf(k, 3))", "integrate(x, 0, 1, solve(y, 0, 2, y^2 == x))", "t_quantile(1e-500, r) or not missing(people.p)",
	"round(choose(5, 2.5), 3) / maximize(x, -inf, inf, beta_cdf(x, 2, 3))", "hypergeometric_sf(3, 10, 20, 5) + quantile(short.x, 0.3)",
}

func FuzzParse(f *testing.F) {
	for _, seed := range fuzzSeeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, err := syntax.Parse(source, nil)
		checkPlace(t, source, err)
		model, err := syntax.ParseModel(source, nil, nil)
		if err == nil {
			_, _, err = model.Expand([]string{"a", "b.c", "y"})
		}
		checkPlace(t, source, err)
	})
}

func checkPlace(t *testing.T, source string, err error) {
	t.Helper()
	if placed, ok := errors.AsType[*syntax.Error](err); err != nil && (!ok || placed.Offset < 0 || placed.Offset > len(source)) {
		t.Errorf("%q gives an error with no place in it: %v", source, err)
	}
}

func FuzzEval(f *testing.F) {
	for _, seed := range fuzzSeeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		value, err := evaluate(work.WithBudget(t.Context(), 1e7), source)
		checkPlace(t, source, err)
		if x, ok := value.Number(); err == nil && ok && x.IsNaN() {
			t.Errorf("%q gives NaN", source)
		}
	})
}

func BenchmarkSum(b *testing.B) {
	for b.Loop() {
		if _, err := evaluate(b.Context(), "sum(k, 1, 1e5, 1 / k^2)"); err != nil {
			b.Fatal(err)
		}
	}
}
