package sample

import (
	"math"
	"testing"
)

func TestSummariseDraws(t *testing.T) {
	// Batch b holds b − 1, b and b + 1, so the batches' means are 0 to 31, whose variance is 88.
	var draws []float64
	for b := range 32 {
		draws = append(draws, float64(b-1), float64(b), float64(b+1))
	}
	s, err := SummariseDraws(t.Context(), draws, false)
	if err != nil || s.All[0] != 15.5 || s.All[5] != 15.5 || s.Batches[7][1] != 1 || math.Abs(s.Errors[0]-math.Sqrt(88.0/32)) > 1e-12 {
		t.Errorf("got %v with errors %v, %v", s.All, s.Errors, err)
	}
}

func TestAnEventThatNeverHappenedIsUncertain(t *testing.T) {
	s, err := SummariseDraws(t.Context(), make([]float64, 32*98), true)
	if want := 0.01 / math.Sqrt(31); err != nil || s.All[0] != 0 || math.Abs(s.Errors[0]-want) > 1e-12 {
		t.Errorf("got %v ± %v, %v; want 0 ± %v", s.All[0], s.Errors[0], err, want)
	}
}
