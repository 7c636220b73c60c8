package trace

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/optimize"

	"mkreport/stats/work"
)

// choice is one observation of a conditional logit model.
type choice struct {
	weight       float64
	alternatives []alternative
}

type alternative struct {
	logOdds    float64 // with the weights as they are
	likelihood float64 // of what was seen, if it was the one chosen
	clues      []clue
}

// logit holds choices with their clues numbered. Its parameters are changes to the weights.
type logit struct {
	weights []*float64
	choices []choice
	entries [][][]entry // by choice and alternative
}

type entry struct {
	weight int32
	x      float32
}

func newLogit(choices []choice) *logit {
	l, numbers := &logit{choices: choices, entries: make([][][]entry, len(choices))}, numbering[*float64]{}
	for i, c := range choices {
		for k, a := range c.alternatives {
			entries := make([]entry, len(a.clues))
			for j, clue := range a.clues {
				entries[j] = entry{numbers.of(clue.weight), float32(clue.x)}
				if len(numbers) > len(l.weights) {
					l.weights = append(l.weights, clue.weight)
				}
			}
			l.entries[i], c.alternatives[k].clues = append(l.entries[i], entries), nil
		}
	}
	return l
}

// loss is the negative log likelihood, with its gradient and a rough curvature along each weight.
type loss struct {
	value               float64
	gradient, curvature []float64
}

// ridge is the precision of the normal prior of each weight.
const ridge = 2

func (l *logit) lossAt(changes []float64) loss {
	const pieces = 4
	parts := make([]loss, pieces)
	work.Do(pieces, func(piece int) {
		parts[piece] = loss{gradient: make([]float64, len(changes)), curvature: make([]float64, len(changes))}
		for i := piece; i < len(l.choices); i += pieces {
			l.addChoice(&parts[piece], i, changes)
		}
	})
	total := loss{gradient: make([]float64, len(changes)), curvature: make([]float64, len(changes))}
	for _, part := range parts {
		total.value += part.value
	}
	for k, change := range changes {
		weight := *l.weights[k] + change
		total.value, total.gradient[k], total.curvature[k] = total.value+ridge*weight*weight/2, ridge*weight, ridge
		for _, part := range parts {
			total.gradient[k], total.curvature[k] = total.gradient[k]+part.gradient[k], total.curvature[k]+part.curvature[k]
		}
	}
	return total
}

func (l *logit) addChoice(to *loss, i int, changes []float64) {
	c := &l.choices[i]
	shares := make([]float64, len(c.alternatives))
	for k, a := range c.alternatives {
		shares[k] = a.logOdds
		for _, e := range l.entries[i][k] {
			shares[k] += changes[e.weight] * float64(e.x)
		}
	}
	most := slices.Max(shares)
	for k := range shares {
		shares[k] = math.Exp(shares[k] - most)
	}
	normalise(shares)
	likelihood := 0.0
	for k, a := range c.alternatives {
		likelihood += shares[k] * a.likelihood
	}
	if likelihood == 0 {
		return // the truth is not among the alternatives
	}
	to.value -= c.weight * math.Log(likelihood)
	for k, a := range c.alternatives {
		slope, bend := c.weight*shares[k]*(1-a.likelihood/likelihood), c.weight*shares[k]*(1-shares[k])
		for _, e := range l.entries[i][k] {
			x := float64(e.x)
			to.gradient[e.weight], to.curvature[e.weight] = to.gradient[e.weight]+slope*x, to.curvature[e.weight]+bend*x*x
		}
	}
}

// fitLogit sets the weights of the choices' clues to their posterior mode, to two decimals.
func fitLogit(t *testing.T, choices []choice) {
	const iterations = 120
	l := newLogit(choices)
	changes := make([]float64, len(l.weights))
	first := l.lossAt(changes)
	// Clues differ greatly in how often they occur, so each weight is searched in units of its own.
	unitOf := func(k int) float64 { return 1 / math.Sqrt(first.curvature[k]) }
	last, lastAt := first, slices.Clone(changes)
	moveTo := func(at []float64) {
		if !slices.Equal(at, lastAt) {
			for k := range at {
				changes[k] = at[k] * unitOf(k)
			}
			last, lastAt = l.lossAt(changes), slices.Clone(at)
		}
	}
	best, err := optimize.Minimize(optimize.Problem{
		Func: func(at []float64) float64 { moveTo(at); return last.value },
		Grad: func(gradient, at []float64) {
			moveTo(at)
			for k := range gradient {
				gradient[k] = last.gradient[k] * unitOf(k)
			}
		},
	}, slices.Clone(lastAt), &optimize.Settings{MajorIterations: iterations, GradientThreshold: 0.01}, &optimize.LBFGS{})
	if err != nil {
		t.Fatal(err)
	}
	for k, weight := range l.weights {
		*weight = math.Round(100*(*weight+best.X[k]*unitOf(k)))/100 + 0 // and no negative zero
	}
	t.Logf("%d weights on %d choices gain %.0f", len(l.weights), len(choices), first.value-best.F)
}

// With three of four choices for one of two alternatives, its weight is the logarithm of 3.
func TestTheFitFindsKnownOdds(t *testing.T) {
	var weight float64
	choose := func(isFirst bool, times float64) choice {
		return choice{times, []alternative{{0, one(isFirst), []clue{{&weight, 1}}}, {0, one(!isFirst), nil}}}
	}
	fitLogit(t, []choice{choose(true, 30_000), choose(false, 10_000)})
	if math.Abs(weight-math.Log(3)) > 0.01 {
		t.Errorf("the weight is %v", weight)
	}
}
