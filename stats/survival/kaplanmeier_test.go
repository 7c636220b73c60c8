package survival_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"mkreport/stats/result"
	"mkreport/stats/survival"
)

func mustEstimate(t *testing.T, time, event, by *result.Column) *survival.Curves {
	t.Helper()
	curves, err := survival.KaplanMeier(t.Context(), time, event, by, 0.95)
	if err != nil {
		t.Fatal(err)
	}
	return curves
}

// The curve that docs/methods/survival.md works by hand.
func TestKaplanMeierByHand(t *testing.T) {
	curves := mustEstimate(t, numbers("time", 2, 1, 3, 2), numbers("event", 1, 1, 1, 0), nil)
	curve := curves.Groups[0]
	half := curve.At(2)
	near(t, "S(2)", half.Survival, 0.5, 1e-15)
	near(t, "its lower end", half.Low, 0.5*math.Exp(-1.959963984540054/2), 1e-14)
	near(t, "its upper end", half.High, 1, 0)
	near(t, "median", curve.Median, 2.5, 0)
	near(t, "its lower end", curve.MedianLow, 1, 0)
	if half.AtRisk != 3 || curve.At(2.1).AtRisk != 1 || curve.At(0).Survival != 1 || curve.At(9).Survival != 0 {
		t.Errorf("the steps are %+v", curve.Steps)
	}
	if !math.IsNaN(curve.MedianHigh) || !math.IsNaN(curve.At(3).Low) || !curves.LogRank.P.IsNaN() {
		t.Errorf("something undefined has a value in %+v", curves)
	}
}

func TestCurveIsUnknownPastTheLastCensoring(t *testing.T) {
	curve := mustEstimate(t, numbers("time", 1, 2, 3), numbers("event", 1, 0, 0), nil).Groups[0]
	if !math.IsNaN(curve.At(4).Survival) || !math.IsNaN(curve.Median) {
		t.Errorf("S(4) = %v and the median is %v", curve.At(4).Survival, curve.Median)
	}
}

// At time 1, O − E = ½ with variance 2·(¼·¾)·(2/3) = ¼. Group c is never at risk.
func TestLogRankByHand(t *testing.T) {
	curves := mustEstimate(t, numbers("time", 1, 1, 2, 3, 0.5), numbers("event", 1, 1, 0, 1, 0), letters("g", "abbbc"))
	near(t, "χ²", curves.LogRank.Chi2, 1, 1e-14)
	near(t, "events expected in b", curves.Groups[1].Expected, 2.5, 1e-14)
	if curves.LogRank.DF != 1 {
		t.Errorf("the test has %d df", curves.LogRank.DF)
	}
}

// Without ties, the log-rank test is Cox's score test.
func TestLogRankIsTheScoreTest(t *testing.T) {
	for groups := 2; groups < 12; groups++ {
		data := shape{40 * groups, groups, 1, 1e-12}.model()
		by := data.Columns[len(data.Columns)-1]
		near(t, "χ²", mustEstimate(t, data.Time, data.Event, by).LogRank.Chi2, mustFit(t, cox(data.Time, data.Event, by)).Score.Chi2, 1e-11)
	}
}

func ExampleKaplanMeier() {
	weeks, died := result.Floats("weeks", []float64{3, 5, 7, 9, 12}), result.Floats("died", []float64{1, 0, 1, 1, 0})
	curves, err := survival.KaplanMeier(context.Background(), weeks, died, nil, 0.95)
	if err != nil {
		panic(err)
	}
	all := curves.Groups[0]
	fmt.Printf("S(8) = %.3f, median %g\n", all.At(8).Survival, all.Median)
	// Output: S(8) = 0.533, median 9
}
