package survival_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"mkreport/stats/result"
	"mkreport/stats/survival"
)

// shape describes simulated data of 8 numeric columns and one factor.
type shape struct {
	rows, levels, strata int
	grain                float64 // times are rounded up to multiples of it
}

func (s shape) model() survival.Cox {
	random := rand.New(rand.NewPCG(1, 2))
	c := survival.Cox{Ties: survival.Efron, Level: 0.95}
	times, events := make([]float64, s.rows), make([]float64, s.rows)
	for j, effect := range []float64{0.3, -0.2, 0, 0, 0, 0, 0, 0} {
		x := make([]float64, s.rows)
		for row := range x {
			x[row] = random.NormFloat64()
			times[row] += effect * x[row]
		}
		c.Columns = append(c.Columns, result.Floats(fmt.Sprint("x", j), x))
	}
	for row, eta := range times {
		times[row], events[row] = math.Ceil(random.ExpFloat64()/math.Exp(eta)/s.grain)*s.grain, math.Floor(random.Float64()+0.7)
	}
	factor := func(name string, levels int) *result.Column {
		codes, words := make([]int32, s.rows), make([]string, levels)
		for row := range codes {
			codes[row] = random.Int32N(int32(levels))
		}
		for level := range words {
			words[level] = fmt.Sprint("g", level)
		}
		return result.Coded(name, codes, words)
	}
	c.Time, c.Event, c.Columns = result.Floats("time", times), result.Floats("event", events), append(c.Columns, factor("group", s.levels))
	for _, column := range c.Columns {
		c.Terms = append(c.Terms, []string{column.Name})
	}
	if s.strata > 1 {
		c.Strata = []*result.Column{factor("site", s.strata)}
	}
	return c
}

func BenchmarkCox(b *testing.B) {
	for _, s := range []shape{{100, 3, 1, 1e-3}, {1e6, 3, 1, 1e-3}, {1e6, 3, 1, 1e-9}, {1e6, 3, 1, 1}, {1e6, 3, 1e5, 1e-3}, {1e5, 200, 1, 1e-3}, {1e5, 200, 1, 1e-9}} {
		b.Run(fmt.Sprintf("%+v", s), func(b *testing.B) {
			model := s.model()
			for b.Loop() {
				mustFit(b, model)
			}
		})
	}
}

func BenchmarkKaplanMeier(b *testing.B) {
	model := shape{1e6, 3, 1, 1e-3}.model()
	for b.Loop() {
		if _, err := survival.KaplanMeier(b.Context(), model.Time, model.Event, model.Columns[8], 0.95); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkSmallSample(b *testing.B) {
	for _, s := range []survival.SmallSample{{N1: 8, N0: 8}, {N1: 50, N0: 50, Censoring: 0.3, Draws: 10_000}} {
		b.Run(fmt.Sprint(s.N1, "+", s.N0), func(b *testing.B) {
			s.HazardRatio, s.Level = 2, 0.95
			for b.Loop() {
				mustBehave(b, s)
			}
		})
	}
}

func mustFit(t testing.TB, c survival.Cox) *survival.CoxFit {
	t.Helper()
	fit, err := c.Fit(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return fit
}

func mustBehave(t testing.TB, s survival.SmallSample) survival.Behaviour {
	t.Helper()
	behaviour, err := s.Behaviour(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return behaviour
}
