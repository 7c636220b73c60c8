package bayes_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"mkreport/stats/bayes"
	"mkreport/stats/contingency"
)

func evenMixture(y contingency.Table, a float64) []bayes.Component {
	return []bayes.Component{{Weight: 1, Prior: contingency.EvenPrior(y, a)}}
}

func weigh(t *testing.T, y contingency.Table, plan bayes.Plan, mixture []bayes.Component) bayes.Evidence {
	t.Helper()
	evidence, err := bayes.Dirichlet(t.Context(), y, plan, mixture, contingency.Simulation{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return evidence
}

func sameFactor(t *testing.T, what string, got bayes.Evidence, want, tolerance float64) {
	t.Helper()
	if factor := got.Factor.Value.Float(); !(math.Abs(factor/want-1) <= tolerance) {
		t.Errorf("%s: the factor is %.15g, want %.15g", what, factor, want)
	}
}

func TestDirichletFactors(t *testing.T) {
	small := contingency.Table{{4, 1, 2}, {1, 5, 2}, {0, 2, 6}}
	eyeHair := contingency.Table{{68, 119, 26, 7}, {20, 84, 17, 94}, {15, 54, 14, 10}, {5, 29, 14, 16}}
	income := contingency.Table{{2161, 3577, 2184, 1636}, {2755, 5081, 2222, 1052}, {936, 1753, 640, 306}, {225, 419, 96, 38}, {39, 98, 31, 14}}
	diagonal, empty := contingency.Table{{2, 0}, {0, 2}}, contingency.NewTable(2, 3)
	type factors = map[bayes.Plan]float64
	for _, c := range []struct {
		y       contingency.Table
		mixture []bayes.Component
		want    factors
	}{
		// Worked in docs/methods/dirichlet.md.
		{diagonal, evenMixture(diagonal, 1), factors{"none": 5, "total": 30. / 7, "rows": 10. / 3, "columns": 10. / 3, "both": 2}},
		{empty, evenMixture(empty, 1), factors{"none": 1, "total": 1, "rows": 1, "columns": 1, "both": 1}},
		// By mpmath 1.2.1.
		{small, evenMixture(small, 2), factors{"none": 10.3050957083062, "total": 7.22396637507806, "rows": 5.57969219878901, "columns": 6.07920750039488, "both": 4.38844051017877}},
		{small, []bayes.Component{{Weight: 1, Prior: contingency.Prior{{2, 1, 1.5}, {1, 3, 1}, {1, 1, 2}}}}, factors{"total": 52.9114576056464, "both": 16.9709539552796}},
		{eyeHair, evenMixture(eyeHair, 1), factors{"total": 9.44735452349516e24, "both": 2.27005639980754e24}},
		{income, evenMixture(income, 1), factors{"total": 2.94170767112575e103, "rows": 2.90493073618415e107}},
		// A prior this tight is independence itself.
		{small, evenMixture(small, 1e14), factors{"none": 1, "total": 1, "rows": 1, "both": 1}},
	} {
		for plan, want := range c.want {
			sameFactor(t, fmt.Sprint(c.y, plan), weigh(t, c.y, plan, c.mixture), want, 1e-11)
		}
	}
}

var unevenMixture = []bayes.Component{{Weight: 3, Prior: contingency.Prior{{1, 2, 0.7}, {4, 1, 1.5}}}, {Weight: 1, Prior: contingency.Prior{{9, 9, 9}, {9, 9, 9}}}}

func TestPredictiveProbabilitiesAddUpToOne(t *testing.T) {
	const n = 4
	sums := map[bayes.Plan][2]float64{}
	for code := range int(math.Pow(n+1, 6)) {
		y := contingency.NewTable(2, 3)
		for cell := range 6 {
			y[cell/3][cell%3], code = code%(n+1), code/(n+1)
		}
		if y.Total() != n {
			continue
		}
		rows, columns := y.RowSums()[0] == 2, fmt.Sprint(y.ColumnSums()) == "[1 2 1]"
		for plan, allowed := range map[bayes.Plan]bool{"total": true, "rows": rows, "columns": columns, "both": rows && columns} {
			if allowed {
				evidence := weigh(t, y, plan, unevenMixture)
				sums[plan] = [2]float64{sums[plan][0] + evidence.Association.Value.Float(), sums[plan][1] + evidence.Independence.Float()}
			}
		}
	}
	for _, plan := range bayes.Plans[1:] {
		if sum := sums[plan]; math.Abs(sum[0]-1)+math.Abs(sum[1]-1) > 1e-12 {
			t.Errorf("with %s fixed, they add up to %v", plan, sum)
		}
	}
}

func TestMixtureDividesItsProbabilities(t *testing.T) {
	y := contingency.Table{{5, 0, 3}, {1, 4, 6}}
	for _, plan := range bayes.Plans {
		first, second := weigh(t, y, plan, unevenMixture[:1]), weigh(t, y, plan, unevenMixture[1:])
		want := first.Association.Value.Scale(3).Add(second.Association.Value).Div(first.Independence.Scale(3).Add(second.Independence))
		sameFactor(t, string(plan), weigh(t, y, plan, unevenMixture), want.Float(), 1e-13)
	}
}

func TestTransposingSwapsThePlans(t *testing.T) {
	y, flipped := contingency.Table{{5, 0, 3}, {1, 4, 6}}, contingency.Table{{5, 1}, {0, 4}, {3, 6}}
	prior := []bayes.Component{{Weight: 1, Prior: contingency.Prior{{1, 4}, {2, 1}, {0.7, 1.5}}}}
	for plan, other := range map[bayes.Plan]bayes.Plan{"none": "none", "total": "total", "rows": "columns", "columns": "rows", "both": "both"} {
		sameFactor(t, string(plan), weigh(t, flipped, other, prior), weigh(t, y, plan, unevenMixture[:1]).Factor.Value.Float(), 1e-12)
	}
}

func TestDirichletRefuses(t *testing.T) {
	y := contingency.Table{{8, 2}, {3, 7}}
	try := func(plan bayes.Plan, mixture []bayes.Component) error {
		_, err := bayes.Dirichlet(t.Context(), y, plan, mixture, contingency.Simulation{})
		return err
	}
	if err := try(bayes.FixedTotal, evenMixture(y, 0.5)); !errors.Is(err, bayes.ErrNoNullPrior) {
		t.Errorf("a prior of ½ gave %v", err)
	}
	if err := try(bayes.FixedBoth, evenMixture(y, 0.5)); err != nil {
		t.Errorf("with both margins fixed, a prior of ½ gave %v", err)
	}
	even := contingency.EvenPrior(y, 1)
	for _, mixture := range [][]bayes.Component{nil, {{Weight: 0, Prior: even}}, {{Weight: -1, Prior: even}, {Weight: 2, Prior: even}}, {{Weight: math.NaN(), Prior: even}}, unevenMixture} {
		if try(bayes.FixedTotal, mixture) == nil {
			t.Errorf("%v was accepted", mixture)
		}
	}
	if try("all", evenMixture(y, 1)) == nil {
		t.Error("an unknown plan was accepted")
	}
}

func ExampleDirichlet() {
	table := contingency.Table{{8, 2}, {3, 7}}
	uniform := []bayes.Component{{Weight: 1, Prior: contingency.EvenPrior(table, 1)}}
	evidence, _ := bayes.Dirichlet(context.Background(), table, bayes.FixedRows, uniform, contingency.Simulation{Seed: 1})
	fmt.Printf("%.4f\n", evidence.Factor.Value.Float())
	// Output: 5.3982
}
