package sample

import (
	"math"
	"testing"

	"mkreport/stats/wide"
)

func TestSummariseDraws(t *testing.T) {
	// Batch b holds b − 1, b and b + 1, so the batches' means are 0 to 31, whose variance is 88.
	var draws []float64
	for b := range 32 {
		draws = append(draws, float64(b-1), float64(b), float64(b+1))
	}
	s, err := SummariseDraws(t.Context(), draws, false)
	if err != nil || s.All[0].Float() != 15.5 || s.All[5].Float() != 15.5 || s.Batches[7][1].Float() != 1 || math.Abs(s.Errors[0].Float()-math.Sqrt(88.0/32)) > 1e-12 {
		t.Errorf("got %v with errors %v, %v", s.All, s.Errors, err)
	}
}

func TestAnEventThatNeverHappenedIsUncertain(t *testing.T) {
	s, err := SummariseDraws(t.Context(), make([]float64, 32*98), true)
	if want := 0.01 / math.Sqrt(31); err != nil || s.All[0].Float() != 0 || math.Abs(s.Errors[0].Float()-want) > 1e-12 {
		t.Errorf("got %v ± %v, %v; want 0 ± %v", s.All[0].Float(), s.Errors[0].Float(), err, want)
	}
}

func TestDrawsOfAnySize(t *testing.T) {
	// 1 to 65 have the mean 33, the variance 65·66/12, and 2.6 at 2.5%.
	for _, power := range []float64{-400, -200, 200, 400} {
		unit := wide.Pow10(power)
		draws, floats := make([]wide.Number, 65), make([]float64, 65)
		for i := range draws {
			draws[i] = unit.Scale(float64(65 - i))
			floats[i] = draws[i].Float()
		}
		s, err := SummariseWideDraws(t.Context(), draws)
		if unit.FitsFloat() {
			s, err = SummariseDraws(t.Context(), floats, false)
		}
		for i, want := range map[int]float64{0: 33, 2: math.Sqrt(357.5), 3: 2.6, 5: 33} {
			if got := s.All[i].Div(unit).Float(); err != nil || !(math.Abs(got-want) < 1e-12) || s.Errors[i].Sign() != 1 {
				t.Errorf("10^%v: statistic %d is %v ± %v units, %v; want %v", power, i, got, s.Errors[i], err, want)
			}
		}
	}
}
