package regression_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"mkreport/stats/regression"
	"mkreport/stats/result"
)

// simulated returns a logistic model of 8 numeric columns and one factor.
func simulated(rows, levels int) regression.GLM {
	random := rand.New(rand.NewPCG(1, 2))
	g := regression.GLM{Model: regression.Model{Response: "y"}, Family: regression.Binomial, Level: 0.95}
	y, codes := make([]float64, rows), make([]int32, rows)
	for j, effect := range []float64{0.3, -0.2, 0, 0, 0, 0, 0, 0} {
		x := make([]float64, rows)
		for row := range x {
			x[row] = random.NormFloat64()
			y[row] += effect * x[row]
		}
		g.Columns = append(g.Columns, result.Floats(fmt.Sprint("x", j), x))
	}
	for row, eta := range y {
		y[row], codes[row] = math.Floor(random.Float64()+1/(1+math.Exp(-eta))), random.Int32N(int32(levels))
	}
	var words []string
	for level := range levels {
		words = append(words, fmt.Sprint("g", level))
	}
	g.Columns = append(g.Columns, result.Coded("group", codes, words))
	for _, column := range g.Columns {
		g.Model.Terms = append(g.Model.Terms, []string{column.Name})
	}
	g.Columns = append(g.Columns, result.Floats("y", y))
	return g
}

func BenchmarkLogistic(b *testing.B) {
	for _, size := range [][2]int{{100, 3}, {1e6, 3}, {1e6, 200}} {
		g := simulated(size[0], size[1])
		b.Run(fmt.Sprintf("fit/rows=%d/levels=%d", size[0], size[1]), func(b *testing.B) {
			for b.Loop() {
				mustFit(b, g)
			}
		})
		b.Run(fmt.Sprintf("anova/rows=%d/levels=%d", size[0], size[1]), func(b *testing.B) {
			fit := mustFit(b, g)
			for b.Loop() {
				if _, err := fit.Anova(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func mustFit(t testing.TB, g regression.GLM) *regression.Fit {
	t.Helper()
	fit, err := g.Fit(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return fit
}
