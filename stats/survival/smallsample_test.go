package survival_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"mkreport/stats/montecarlo"
	"mkreport/stats/survival"
	"mkreport/stats/work"
)

// The trial that docs/methods/survival.md works by hand.
func TestSmallSampleByHand(t *testing.T) {
	b := mustBehave(t, survival.SmallSample{N1: 2, N0: 1, HazardRatio: 2, Level: 0.95})
	near(t, "infinite", b.Infinite, 11.0/15, 1e-14)
	near(t, "bias", b.Bias, -1.5*math.Ln2, 1e-12)
	near(t, "sd", b.SD, 0, 0)
	near(t, "the only bin", b.Distribution[0].Probability, 4.0/15, 1e-14)
	if b.Orders != 3 || b.Batches != nil {
		t.Errorf("got %+v", b)
	}
}

// Expected values are from an enumeration in mpmath and SciPy.
func TestSmallSampleExact(t *testing.T) {
	b := mustBehave(t, survival.SmallSample{N1: 5, N0: 5, HazardRatio: 3, Level: 0.95})
	near(t, "infinite", b.Infinite, 0.0696787088040959, 1e-13)
	near(t, "bias", b.Bias, 0.0404579192074672, 1e-10)
	near(t, "coverage", b.WaldCoverage, 0.968584959216361, 1e-13)
	near(t, "rejection", b.ScoreRejection, 0.331548044318942, 1e-13)
}

func TestSwappingTheGroupsMirrorsTheLaw(t *testing.T) {
	a := mustBehave(t, survival.SmallSample{N1: 3, N0: 6, HazardRatio: 4, Level: 0.9})
	b := mustBehave(t, survival.SmallSample{N1: 6, N0: 3, HazardRatio: 0.25, Level: 0.9})
	near(t, "bias", a.Bias, -b.Bias, 1e-12)
	near(t, "rejection", a.ScoreRejection, b.ScoreRejection, 1e-13)
}

func TestSimulationAgreesWithEnumeration(t *testing.T) {
	trial := survival.SmallSample{N1: 4, N0: 3, HazardRatio: 2, Level: 0.95}
	exact := mustBehave(t, trial)
	trial.Censoring, trial.Draws = 1e-12, 10_000
	simulated := mustBehave(t, trial)
	near(t, "infinite", simulated.Infinite, exact.Infinite, 4*math.Sqrt(exact.Infinite/10_000))
	near(t, "bias", simulated.Bias, exact.Bias, 4*exact.SD/math.Sqrt(8000))
	if len(simulated.Batches) != montecarlo.Batches {
		t.Errorf("there are %d batches", len(simulated.Batches))
	}
}

// With hazards 1 and 4, a censoring rate of 2 censors (2/3 + 1/3)/2 = ½ of the
// subjects. The first of two to leave is then censored with chance 4/9.
func TestCensoringRate(t *testing.T) {
	b := mustBehave(t, survival.SmallSample{N1: 1, N0: 1, HazardRatio: 4, Censoring: 0.5, Level: 0.95, Draws: 10_000})
	near(t, "flat", b.Flat, 4.0/9, 4*0.005)
	near(t, "flat or infinite", b.Flat+b.Infinite, 1, 1e-15)
	if !math.IsNaN(b.Bias) {
		t.Errorf("with no finite estimate the bias is %v", b.Bias)
	}
}

func TestSmallSampleRefusals(t *testing.T) {
	for _, trial := range []survival.SmallSample{
		{N1: 0, N0: 3, HazardRatio: 1}, {N1: math.MaxInt, N0: 3, HazardRatio: 1}, {N1: 3, N0: 3},
		{N1: 3, N0: 3, HazardRatio: 1, Censoring: 1}, {N1: 3, N0: 3, HazardRatio: 1, Draws: 5},
	} {
		trial.Level = 0.95
		if _, err := trial.Behaviour(t.Context()); err == nil {
			t.Errorf("%+v is accepted", trial)
		}
	}
	trial := survival.SmallSample{N1: 50, N0: 50, HazardRatio: 1, Level: 0.95}
	if _, err := trial.Behaviour(work.WithBudget(t.Context(), 1e6)); !errors.Is(err, work.ErrExhausted) {
		t.Errorf("over budget: %v", err)
	}
}

func ExampleSmallSample_Behaviour() {
	b, err := survival.SmallSample{N1: 3, N0: 3, HazardRatio: 1, Level: 0.95}.Behaviour(context.Background())
	if err != nil {
		panic(err)
	}
	fmt.Printf("%d orders; infinite with chance %.2f\n", b.Orders, b.Infinite)
	// Output: 20 orders; infinite with chance 0.10
}
