package regression_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"mkreport/stats/regression"
)

// Expected values are from R 4.2.2's glm.
func TestAssociationAgainstR(t *testing.T) {
	counts := [][]int{{50, 21, 9, 4}, {17, 62, 25, 10}, {6, 30, 71, 19}, {3, 8, 27, 44}}
	for _, c := range []struct {
		structure  regression.Structure
		g2         float64
		df         int
		parameters string
	}{
		{regression.Uniform, 36.04905691687, 8, "association"},
		{regression.RowEffects, 35.35724423334, 6, "bcd"},
		{regression.QuasiIndependence, 27.93114173392, 5, "abcd"},
		{regression.Symmetry, 3.245505613092, 6, ""},
		{regression.QuasiSymmetry, 1.672911082055, 3, "bcd"},
	} {
		fit := must(regression.Associate(t.Context(), counts, strings.Split("abcd", ""), c.structure, 0.95))
		near(t, string(c.structure), fit.G2, c.g2, 1e-11)
		names := ""
		for _, parameter := range fit.Parameters {
			names += parameter.Label
		}
		if fit.DF != c.df || names != c.parameters {
			t.Errorf("%s has %d df and the parameters %q", c.structure, fit.DF, names)
		}
	}
}

// The table that docs/methods/regression.md works by hand.
func TestSymmetryByHand(t *testing.T) {
	fit := must(regression.Associate(t.Context(), [][]int{{5, 6, 0}, {2, 7, 0}, {0, 4, 3}}, []string{"a", "b", "c"}, regression.Symmetry, 0.95))
	near(t, "G²", fit.G2, 2*(6*math.Log(1.5)+2*math.Log(0.5)+4*math.Log(2)), 1e-12)
	near(t, "χ²", fit.Chi2, 6, 1e-12)
	near(t, "fitted count", fit.Fitted[1][2], 2, 1e-12)
	if fit.DF != 3 || fit.Vanished != 2 || fit.Fitted[0][2] != 0 {
		t.Errorf("got %+v", fit)
	}
}

func TestAssociationRefusals(t *testing.T) {
	for want, counts := range map[string][][]int{
		"square": {{1, 2, 3}, {4, 5, 6}}, "negative": {{1, -2}, {3, 4}}, "one length": {{1, 2}, {3}}, "every count is 0": {{0, 0}, {0, 0}}, "at least 2": {{1}, {2}},
	} {
		if _, err := regression.Associate(t.Context(), counts, []string{"a", "b"}, regression.Symmetry, 0.95); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want an error with %q", counts, err, want)
		}
	}
}

func ExampleAssociate() {
	// Every 2×2 block of neighbours has an odds ratio of 2.
	counts := [][]int{{10, 10, 10}, {10, 20, 40}, {5, 20, 80}}
	fit, err := regression.Associate(context.Background(), counts, []string{"low", "middle", "high"}, regression.Uniform, 0.95)
	if err != nil {
		panic(err)
	}
	fmt.Printf("local odds ratio %.2f; G² = %.2f on %d df\n", math.Exp(fit.Parameters[0].Estimate), fit.G2, fit.DF)
	// Output: local odds ratio 2.00; G² = 0.00 on 3 df
}
