package contingency

import (
	"math"
	"testing"
)

func TestMcNemar(t *testing.T) { // R 4.2.2
	test := must(McNemar(Table{{30, 12}, {4, 24}}, 0.95))
	near(t, "p", test.P.Float(), 0.04550026389636, 1e-11)
	near(t, "exact p", test.PExact.Float(), 0.07681274414063, 1e-11)
	nearInterval(t, "odds ratio", test.OddsRatio, Interval{3, 0.4762291801039 / (1 - 0.4762291801039), 0.9273379617471 / (1 - 0.9273379617471)}, 1e-10)
	near(t, "Bowker's χ²", must(McNemar(Table{{5, 3, 8}, {1, 9, 6}, {4, 2, 7}}, 0.95)).Chi2, 13./3, 1e-14)
	if test := must(McNemar(Table{{5, 0}, {0, 7}}, 0.95)); !test.P.IsNaN() || test.PExact.Float() != 1 {
		t.Errorf("with no discordant pair: %+v", test)
	}
	if _, err := McNemar(Table{{1, 2, 3}, {4, 5, 6}}, 0.95); err == nil {
		t.Error("a 2×3 table was accepted")
	}
}

func TestMantelHaenszelAgreesWithR(t *testing.T) { // R 4.2.2
	// The last two strata say nothing.
	strata := []Table{{{10, 5}, {3, 12}}, {{4, 2}, {6, 9}}, {{0, 7}, {2, 5}}, {{1, 0}, {0, 0}}, {{0, 0}, {0, 0}}}
	test := must(MantelHaenszel(t.Context(), strata, 0.95))
	near(t, "χ²", test.Chi2, 3.80332478735246, 1e-12)
	near(t, "p", test.P.Float(), 0.05115091896037, 1e-11)
	nearInterval(t, "odds ratio", test.OddsRatio, Interval{2.75862068965517, 0.95117380950618, 8.00062831139606}, 1e-12)
	near(t, "Breslow–Day χ²", test.HomogeneityChi2, 7.107034384602, 1e-11)
	near(t, "its p, on 2 degrees of freedom", test.HomogeneityP.Float(), math.Exp(-7.107034384602/2), 1e-11)
	near(t, "Woolf's limit", test.Strata[0].High, 8*math.Exp(1.959963984540054*math.Sqrt(1./10+1./5+1./3+1./12)), 1e-12)

	// An empty first column adds no degree of freedom.
	test = must(MantelHaenszel(t.Context(), []Table{{{0, 4, 2, 3}, {0, 1, 5, 3}}, {{0, 6, 1, 0}, {0, 2, 1, 7}}}, 0.95))
	near(t, "general χ²", test.Chi2, 8.687908426739, 1e-11)
	near(t, "its df", float64(test.DF), 2, 0)
}

// The case worked in docs/methods/tables.md: with a stratum for each pair, the test is McNemar's.
func TestMatchedPairsByHand(t *testing.T) {
	forward, backward, same := Table{{1, 0}, {0, 1}}, Table{{0, 1}, {1, 0}}, Table{{1, 0}, {1, 0}}
	test := must(MantelHaenszel(t.Context(), []Table{forward, forward, forward, backward, same}, 0.95))
	paired := must(McNemar(Table{{1, 3}, {1, 0}}, 0.95))
	near(t, "χ²", test.Chi2, 1, 1e-14)
	near(t, "McNemar's χ²", paired.Chi2, 1, 0)
	near(t, "exact p", paired.PExact.Float(), 5./8, 1e-14)
	near(t, "odds ratio", test.OddsRatio.Estimate, 3, 1e-14)
	if !test.HomogeneityP.IsNaN() {
		t.Errorf("pairs gave a test of homogeneity: %v", test.HomogeneityP)
	}
}

func TestMantelHaenszelRefuses(t *testing.T) {
	for _, strata := range [][]Table{nil, {small, {{1, 2}, {3, 4}}}, {{{1, -2}, {3, 4}}}, {NewTable(60, 60)}} {
		if _, err := MantelHaenszel(t.Context(), strata, 0.95); err == nil {
			t.Errorf("%v was accepted", strata)
		}
	}
}
