package likelihood_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"mkreport/stats/dist"
	"mkreport/stats/likelihood"
	"mkreport/stats/special"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// pair is a model of two counts up to those limits, given their sum.
func pair(first, second int, theta float64, probability func(a, c, theta, phi float64) wide.Number) likelihood.Model {
	return likelihood.Model{
		Outcomes:    []likelihood.Range{{Name: "a", High: first}, {Name: "c", High: second}},
		Probability: func(x, p []float64) (wide.Number, error) { return probability(x[0], x[1], p[0], p[1]), nil },
		Given:       func(x []float64) (float64, error) { return x[0] + x[1], nil },
		Interest:    []likelihood.Parameter{{Name: "theta", Value: theta}},
		Nuisance:    []likelihood.Axis{{Name: "phi", Values: []float64{0.15, 0.3, 0.35, 0.45}}},
	}
}

func byOdds(theta, phi float64) float64  { return theta * phi / (1 - phi + theta*phi) }
func byRatio(theta, phi float64) float64 { return theta * phi }

func binomial(k, n, p float64) wide.Number { return dist.Binomial{N: n, P: p}.PDF(k) }
func poisson(k, mean float64) wide.Number  { return dist.Poisson{Mean: mean}.PDF(k) }

func coins(m, n int, theta float64, chance func(theta, phi float64) float64) likelihood.Model {
	return pair(m, n, theta, func(a, c, theta, phi float64) wide.Number {
		return binomial(a, float64(m), chance(theta, phi)).Mul(binomial(c, float64(n), phi))
	})
}

func waits(chance func(theta, phi float64) float64) likelihood.Model {
	return pair(25, 25, 1.5, func(a, c, theta, phi float64) wide.Number {
		return dist.NegativeBinomial{Size: 2, P: 1 - chance(theta, phi)}.PDF(a).Mul(dist.NegativeBinomial{Size: 3, P: 1 - phi}.PDF(c))
	})
}

// trinomial leaves the outcomes with a + c > 6 in, at probability 0.
func trinomial(theta float64, cells func(theta, phi float64) (p, q, r float64)) likelihood.Model {
	return pair(6, 6, theta, func(a, c, theta, phi float64) wide.Number {
		if a+c > 6 {
			return wide.Number{}
		}
		p, q, r := cells(theta, phi)
		return special.Choose(6, a).Mul(special.Choose(6-a, c)).Scale(math.Pow(p, a) * math.Pow(q, c) * math.Pow(r, 6-a-c))
	})
}

func lifeTable(theta float64) likelihood.Model {
	return trinomial(theta, func(theta, phi float64) (p, q, r float64) {
		return (1 + theta) * (1 - phi) / 2, (1 - theta) * (1 + phi) / 2, theta * phi
	})
}

func lindsay(theta float64) likelihood.Model {
	return trinomial(theta, func(theta, phi float64) (p, q, r float64) {
		low, high := (0.5-theta)*(0.5-theta), (0.5+theta)*(0.5+theta)
		return phi*low + (1-phi)*high, phi*high + (1-phi)*low, 0.5 - 2*theta*theta
	})
}

// split has a Poisson total of mean θ, which φ divides between the counts.
func split(limit int, theta float64) likelihood.Model {
	return pair(limit, limit, theta, func(a, c, theta, phi float64) wide.Number {
		return poisson(a, theta*phi).Mul(poisson(c, theta*(1-phi)))
	})
}

func withNuisance(model likelihood.Model, values ...float64) likelihood.Model {
	model.Nuisance = []likelihood.Axis{{Name: "phi", Values: values}}
	return model
}

func factorize(t *testing.T, model likelihood.Model) (*likelihood.Factorization, likelihood.Information) {
	t.Helper()
	f, err := likelihood.Factorize(t.Context(), model)
	if err != nil {
		t.Fatal(err)
	}
	information, err := f.Information(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	return f, information
}

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-8*math.Abs(want) }

// The first six are Pereira and Lindley's examples; the rest follow from their formulas.
func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		name                           string
		model                          likelihood.Model
		conditional, marginal, factors bool
		classes                        int
	}{
		{"binomial odds", coins(8, 6, 1.5, byOdds), true, false, false, 15},
		{"binomial ratio", coins(8, 6, 1.5, byRatio), false, false, false, 63},
		{"negative binomial odds", waits(byOdds), false, false, false, 676},
		{"negative binomial ratio", waits(byRatio), true, false, false, 51},
		{"life table", lifeTable(0.4), false, false, true, 28},
		{"Lindsay", lindsay(0.2), false, true, false, 28},
		{"ratio 1 is odds 1", coins(8, 6, 1, byRatio), true, false, false, 15},
		{"ratio nearly 1", coins(8, 6, 1+1e-6, byRatio), false, false, false, 63},
		{"Lindsay at 0", lindsay(0), true, true, false, 1},
		{"life table at its boundary", lifeTable(1), true, false, true, 7},
		{"life table near its boundary", lifeTable(1 - 1e-9), false, false, true, 28},
		{"nuisance at its boundaries", withNuisance(coins(3, 2, 2, byOdds), 0, 0.3, 0.5, 1), true, false, false, 6},
		{"probabilities below float64", coins(900, 2, 1.5, byOdds), true, false, false, 903},
		{"truncated ranges", split(9, 3), false, true, true, 100},
	} {
		f, _ := factorize(t, c.model)
		got := fmt.Sprint(f.Conditional == nil, f.Marginal == nil, f.Likelihood == nil, f.Classes, f.Isolated)
		if want := fmt.Sprint(c.conditional, c.marginal, c.factors, c.classes, false); got != want {
			t.Errorf("%s: got %s, want %s", c.name, got, want)
		}
		if f.Forgiven != (c.name == "truncated ranges") {
			t.Errorf("%s: Forgiven is %v", c.name, f.Forgiven)
		}
	}
}

// The case worked in docs/methods/factorization.md.
func TestOneTossOfEachCoin(t *testing.T) {
	f, information := factorize(t, withNuisance(coins(1, 1, 2, byRatio), 0.25, 0.4))
	w := f.Conditional
	if w == nil || w.Statistic != 1 || w.Outcome[0] != 0 || !near(w.Values[0].Float(), 1./4) || !near(w.Values[1].Float(), 1./7) {
		t.Errorf("witness: %+v", w)
	}
	if k := information.Known; !near(k.Whole, 1./4) || !near(k.Conditional, 3./32) || !near(k.Marginal, 5./32) || !near(information.Efficient.Whole, 1./16) {
		t.Errorf("information: %+v", information)
	}
}

func TestWitnessesCanBeRecomputed(t *testing.T) {
	model := coins(8, 6, 1.5, byRatio)
	f, _ := factorize(t, model)
	probability := func(x, parameters []float64) float64 {
		p, _ := model.Probability(x, parameters)
		return p.Float()
	}
	for side := range 2 {
		point, sum := f.Points[f.Marginal.Points[side]], 0.0
		for a := range 9 {
			sum += probability([]float64{float64(a), f.Marginal.Statistic - float64(a)}, point)
		}
		w := f.Likelihood
		point = f.Points[w.Points[side]]
		ratio := probability(w.Outcome, []float64{w.Nearby[0], point[1]}) / probability(w.Outcome, point)
		if !near(f.Marginal.Values[side].Float(), sum) || !near(w.Values[side].Float(), ratio) {
			t.Errorf("side %d: %+v and %+v, want %g and %g", side, f.Marginal, w, sum, ratio)
		}
	}
}

func TestInformation(t *testing.T) {
	// Poisson counts of means θφ and φ: conditioning on their sum loses nothing once φ is unknown.
	for _, theta := range []float64{1e-8, 1.5, 40} {
		const phi = 0.15
		_, i := factorize(t, pair(60, 20, theta, func(a, c, theta, phi float64) wide.Number { return poisson(a, theta*phi).Mul(poisson(c, phi)) }))
		kept := phi / theta / (1 + theta)
		if !near(i.Known.Whole, phi/theta) || !near(i.Known.Conditional, kept) || !near(i.Efficient.Whole, kept) || !near(i.Efficient.Conditional, kept) || i.Efficient.Marginal != 0 {
			t.Errorf("θ = %g: %+v", theta, i)
		}
	}
	// Lindsay's t is binomial with chance ½ − 2θ².
	if _, i := factorize(t, lindsay(0.2)); !near(i.Known.Marginal, 6*0.8*0.8/(0.42*0.58)) || !near(i.Efficient.Marginal, i.Known.Marginal) {
		t.Errorf("Lindsay: %+v", i)
	}
	theta := 1 - 1e-7
	want := 6 * (0.85/2/(1+theta) + 1.15/2/(1-theta) + 0.15/theta)
	if _, i := factorize(t, lifeTable(theta)); !near(i.Known.Whole, want) {
		t.Errorf("near the boundary: %+v, want %g", i, want)
	}
	if _, i := factorize(t, lifeTable(1)); !math.IsNaN(i.Known.Whole) {
		t.Errorf("on the boundary: %+v", i)
	}
	if _, i := factorize(t, split(30, 3)); i.Known.Conditional != 0 || !near(i.Known.Marginal, 1./3) {
		t.Errorf("θ only in the margin: %+v", i)
	}
}

func TestTwoNuisanceParameters(t *testing.T) {
	toss := func(x []float64, theta, phi float64) wide.Number {
		return binomial(x[0], 1, byOdds(theta, phi)).Mul(binomial(x[1], 1, phi))
	}
	model := likelihood.Model{
		Outcomes: []likelihood.Range{{Name: "a", High: 1}, {Name: "b", High: 1}, {Name: "c", High: 1}, {Name: "d", High: 1}},
		Probability: func(x, p []float64) (wide.Number, error) {
			return toss(x, p[0], p[1]).Mul(toss(x[2:], p[0], p[2])), nil
		},
		Given:    func(x []float64) (float64, error) { return 0.1*(x[0]+x[1]) + 0.7*x[2] + 0.7*x[3], nil },
		Interest: []likelihood.Parameter{{Name: "theta", Value: 1}},
		Nuisance: []likelihood.Axis{{Name: "phi", Values: []float64{0.5, 0.2}}, {Name: "psi", Values: []float64{0.5, 0.6, 0.9}}},
	}
	// At θ = 1 and fair coins, each pair gives (1/¼ + 1/¼)⁻¹ = ⅛.
	f, i := factorize(t, model)
	if f.Conditional != nil || f.Classes != 9 || len(f.Points) != 6 || !near(i.Efficient.Whole, 0.25) || !near(i.Efficient.Conditional, 0.25) {
		t.Errorf("both sums: %+v, %+v", f, i)
	}
	model.Given = func(x []float64) (float64, error) { return x[0] + x[1], nil }
	if f, _ := factorize(t, model); f.Conditional == nil {
		t.Error("one sum cannot remove both parameters")
	}
}

func TestTotalShowsAWrongCoefficient(t *testing.T) {
	f, _ := factorize(t, withNuisance(pair(60, 60, 0.75, func(a, c, theta, phi float64) wide.Number {
		p := theta * phi
		chances := math.Pow(p, a) * math.Pow(phi, c) * (1 - p) * (1 - p) * (1 - phi) * (1 - phi) * (1 - phi)
		return special.Choose(a+1, a-1).Mul(special.Choose(c+2, c-1)).Scale(chances)
	}), 0.4, 0.2))
	if !near(f.Totals[0].Float(), 2./7) || f.Conditional != nil || f.Marginal == nil { // p/(1 − p) · q/(1 − q)
		t.Errorf("got %+v", f)
	}
}

func TestRefusals(t *testing.T) {
	for want, model := range map[string]likelihood.Model{
		"two different values":      withNuisance(coins(2, 2, 1, byOdds), 0.3, 0.3),
		"over the limit":            coins(1e6, 1e6, 1, byOdds),
		"lower end first":           coins(-1, 2, 1, byOdds),
		"theta = 3, phi = 0.35":     coins(2, 2, 3, byRatio),
		"every outcome has probabi": pair(1, 1, 1, func(_, _, _, _ float64) wide.Number { return wide.Number{} }),
	} {
		if _, err := likelihood.Factorize(t.Context(), model); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := likelihood.Factorize(work.WithBudget(t.Context(), 20_000), coins(8, 6, 1, byOdds)); !errors.Is(err, work.ErrExhausted) {
		t.Errorf("small budget: got %v", err)
	}
}

func ExampleFactorize() {
	// Two Poisson counts with means θφ and φ, given their sum.
	f, err := likelihood.Factorize(context.Background(), likelihood.Model{
		Outcomes: []likelihood.Range{{Name: "a", Low: 0, High: 40}, {Name: "c", Low: 0, High: 40}},
		Probability: func(x, p []float64) (wide.Number, error) {
			return dist.Poisson{Mean: p[0] * p[1]}.PDF(x[0]).Mul(dist.Poisson{Mean: p[1]}.PDF(x[1])), nil
		},
		Given:    func(x []float64) (float64, error) { return x[0] + x[1], nil },
		Interest: []likelihood.Parameter{{Name: "theta", Value: 2}},
		Nuisance: []likelihood.Axis{{Name: "phi", Values: []float64{1, 2, 3}}},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println("partial likelihood:", f.Conditional == nil)
	fmt.Println("marginal likelihood:", f.Marginal == nil)
	// Output:
	// partial likelihood: true
	// marginal likelihood: false
}

func BenchmarkFactorize(b *testing.B) {
	for _, n := range []int{10, 100, 316} {
		b.Run(fmt.Sprint(n*n, " outcomes"), func(b *testing.B) {
			for b.Loop() {
				if _, err := likelihood.Factorize(b.Context(), coins(n-1, n-1, 1.5, byOdds)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
