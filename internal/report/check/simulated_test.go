package check_test

import (
	"fmt"
	"math/big"
	"testing"

	"mkreport/internal/judge/verdict"
)

func simulating(draws int, formula string) string {
	return fmt.Sprintf("analyses: {s: {method: simulate, draws: %d, define: {x: '%s'}}}\n", draws, formula)
}

func TestASimulatedValueIsARange(t *testing.T) {
	const mean, sd = `s.summary["x"].mean`, `s.summary["x"].sd`
	const fisher = "analyses: {f: {method: fisher_test, table: [[900, 0, 0], [0, 800, 1], [1, 0, 700]]}}\n"
	for name, c := range map[string]struct{ study, want string }{
		"p below what draws can show":    {fisher + claimsOn("f.p", "0.00001", "f.p", "< 2.2e-16", "f.p > 1e-6", "", "f.p < 1e-6", ""), "DmDm"},
		"no shuffle as extreme":          {"data: {d: {csv: \"x,y\\n1,1\\n2,2\\n3,3\\n4,4\\n5,5\\n6,6\\n7,7\\n8,8\\n9,9\"}}\nanalyses: {t: {method: permutation, data: d, shuffle: y, statistic: sum(d.x * d.y)}}\n" + claimsOn("t.p > 0.0001", "", "t.p", "< .01", "t.p", "0.0002", "t.p", "0.05"), "umuD"}, // p is 2/9!
		"no hits":                        {simulating(200, "normal_random(0, 1) > 9") + claimsOn(mean, "< .001", mean, "< .5", mean+" < 0.001", "", mean, "0.5"), "umuD"},
		"no hits in the draws":           {simulating(200, "normal_random(0, 1)") + claimsOn("mean(s.draws.x > 9)", "< .001", "mean(s.draws.x > 9) < 0.001", ""), "uu"},
		"no hits, as a percentage":       {simulating(200, "normal_random(0, 1)") + "values: {share: mean(s.draws.x > 9), each: 1000 * mean(s.draws.x > 9)}\n" + claimsOn("100 * mean(s.draws.x > 9)", "< 0.1", "100 * share", "0.3", "each", "< 1", "100 * share < 0.1", "", "100 * share", "50", "100 * share", "< 10"), "uuuuDm"},
		"an amount that was never drawn": {simulating(1000, "normal_random(0, 1) > 4 ? 1000 : 0") + claimsOn(mean, "0.03", "mean(s.draws.x)", "0.03"), "uu"}, // which is its mean
		"no hits, as an equation":        {simulating(200, "normal_random(0, 1) > 9") + claimsOn(mean+" == 0", ""), "u"},
		// The mean is 11.
		"a heavy tail in the draws":      {simulating(100000, "uniform_random(0, 1)") + claimsOn("mean(s.draws.x^(-1/1.1))", "11", "mean(s.draws.x)", "0.6"), "uD"},
		"a bound within the error":       {simulating(10000, "uniform_random(0, 1)") + claimsOn(mean, "< 0.505", mean, "< 0.52", mean, "> 0.495", mean, "> 0.52"), "umuD"},
		"a statement within it":          {simulating(10000, "uniform_random(0, 1)") + claimsOn(mean+" < 0.505", "", mean+" < 0.52", "", "s.n == 10000", "", "sum(s.draws.x) > 4800", "", "min(s.draws.x) > 0", ""), "ummmm"},
		"a statement that allows for it": {simulating(10000, "uniform_random(0, 1)") + claimsOn("abs("+mean+" - 0.5) < 4 * "+mean+"_se", ""), "m"},
		// The SD is √(e¹⁸ − e⁹) = 8103 and the mean 90.0, while the median is 1.
		"heavy tail":         {simulating(100000, "exp(normal_random(0, 3))") + claimsOn(sd, "8103", mean, "90.0", "sd(s.draws.x)", "8103", `s.summary["x"].median`, "2.0"), "uuuD"},
		"no mean":            {simulating(100000, "t_random(1)") + claimsOn(mean, "0", mean, "100"), "uu"},
		"a moderate tail":    {simulating(100000, "exp(normal_random(0, 1))") + claimsOn(mean, "2", mean, "2.0", sd, "3.0"), "mDD"},
		"rare but not heavy": {simulating(100000, "uniform_random(0, 1) < 0.0005 ? 10 : 0") + claimsOn(mean, "0.050"), "D"},
	} {
		if got := letters(checksOf(t, c.study)); got != c.want {
			t.Errorf("%s: the verdicts are %s, want %s", name, got, c.want)
		}
	}
}

// The whole numbers are from math/big.
func TestOnlyFifteenDigitsAreJudged(t *testing.T) {
	var pairs []string
	for n := int64(20); n < 500; n += 7 {
		pairs = append(pairs, fmt.Sprintf("choose(%d, %d)", n, n/2), new(big.Int).Binomial(n, n/2).String())
		pairs = append(pairs, fmt.Sprintf("factorial(%d)", n/3), new(big.Int).MulRange(1, n/3).String())
		pairs = append(pairs, fmt.Sprintf("3^%d", n), new(big.Int).Exp(big.NewInt(3), big.NewInt(n), nil).String())
	}
	for _, n := range []int64{600, 1000, 1500} {
		pairs = append(pairs, fmt.Sprintf("choose(%d, %d)", n, n/2), new(big.Int).Binomial(n, n/2).String())
		pairs = append(pairs, fmt.Sprintf("factorial(%d)", n/3), new(big.Int).MulRange(1, n/3).String())
	}
	for _, c := range checksOf(t, claimsOn(append(pairs, "pi", "3.14159265358979323846264", "1 / 3", "0.33333333333333333333")...)) {
		if c.Verdict != verdict.Matches {
			t.Errorf("%s is %v, which %s against %s", c.Formula, c.Computed, c.Verdict, c.Printed)
		}
	}
	if got := letters(checksOf(t, claimsOn("choose(70, 35)", "112186277816672845432", "pi", "3.1415926535898932"))); got != "DD" {
		t.Errorf("a wrong 14th digit gives %s", got)
	}
}
