package trace

import (
	_ "embed"
	"encoding/json"
	"math"
	"sync"
)

// weights say how much each clue counts. They are those of two conditional logit
// models, which fit_test.go fits to the marked manuscripts in ../testdata. Fit
// them again after any change to a clue, or to how numbers and results are read.
type weights struct {
	Aptness aptnessWeights
	Verdict verdictWeights
}

//go:embed weights.json
var weightsFile []byte

var fitted = sync.OnceValue(func() *weights {
	var w weights
	if err := json.Unmarshal(weightsFile, &w); err != nil {
		panic(err) // the file is a part of the program
	}
	return &w
})

// clue is one part of a score.
type clue struct {
	weight *float64
	x      float64
}

// score is a weighted sum of clues, and the logarithm of some odds.
type score struct {
	sum   float64
	clues *[]clue // kept only while the weights are fitted
}

func (t *tracer) newScore() score {
	if t.isFitting {
		return score{clues: new([]clue)}
	}
	return score{}
}

func (s *score) add(weight *float64, x float64) {
	s.sum += *weight * x
	if s.clues != nil && x != 0 {
		*s.clues = append(*s.clues, clue{weight, x})
	}
}

func (s *score) addIf(weight *float64, holds bool) {
	if holds {
		s.add(weight, 1)
	}
}

func (s *score) include(other score) {
	s.sum += other.sum
	if s.clues != nil {
		*s.clues = append(*s.clues, *other.clues...)
	}
}

// factor returns the odds of a score. No number of clues makes anything certain.
func (s *score) factor() float64 {
	const most = 20
	return math.Exp(max(-most, min(most, s.sum)))
}

// bit and one turn a condition into an index, and into a clue.
func bit(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func one(holds bool) float64 { return float64(bit(holds)) }
