package contingency

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"mkreport/stats/dist"
)

func TestUnconditional(t *testing.T) {
	for _, c := range []struct {
		table                   Table
		both, greater, boschloo float64
	}{
		{Table{{1, 0}, {0, 1}}, 0.5, 0.25, 0.25}, // worked in docs/methods/tables.md
		{Table{{0, 4}, {0, 7}}, 1, 1, 1},
		// By enumeration with SciPy.
		{Table{{8, 2}, {3, 7}}, 0.0413894653320313, 0.0206947326660156, 0.0206947326660156},
		{Table{{12, 2}, {5, 5}}, 0.0732682213306233, 0.0475249923849785, 0.0475249923849785},
		{Table{{30, 20}, {18, 35}}, 0.00938315578758363, 0.00469183662763833, 0.00469183662746374},
	} {
		test, name := must(Unconditional(t.Context(), c.table)), fmt.Sprint(c.table)
		near(t, name+" Barnard", test.Barnard.P.Float(), c.both, 1e-9)
		near(t, name+" Barnard greater", test.BarnardGreater.P.Float(), c.greater, 1e-9)
		near(t, name+" Boschloo greater", test.BoschlooGreater.P.Float(), c.boschloo, 1e-9)
	}
}

func TestUnconditionalBeyondFloat64(t *testing.T) {
	// Only this table is so extreme, and its chance is largest at π = ½.
	test := must(Unconditional(t.Context(), Table{{900, 0}, {0, 900}}))
	near(t, "log p", test.BarnardGreater.P.Log(), -1800*math.Ln2, 1e-12)
}

func TestSupremumIsNotExceeded(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 25 {
		g := groups{1 + r.IntN(12), 1 + r.IntN(70)}
		a, c := r.IntN(g.first+1), r.IntN(g.second+1)
		table := Table{{a, g.first - a}, {c, g.second - c}}
		test := must(Unconditional(t.Context(), table))
		var atPeak float64
		for x := range g.first + 1 {
			for y := range g.second + 1 {
				if math.Abs(g.z(x, x+y)) >= math.Abs(test.Z)-1e-9 {
					first, second := dist.Binomial{N: float64(g.first), P: test.Barnard.Chance}, dist.Binomial{N: float64(g.second), P: test.Barnard.Chance}
					atPeak += first.PDF(float64(x)).Mul(second.PDF(float64(y))).Float()
				}
			}
		}
		near(t, fmt.Sprint(table), test.Barnard.P.Float(), atPeak, 1e-11)
		for i := range 1001 {
			if at := test.Barnard.At(float64(i) / 1000); test.Barnard.P.Scale(1 + 1e-9).Less(at) {
				t.Fatalf("%v: %v at π = %d/1000 is above the supremum %v", table, at, i, test.Barnard.P)
			}
		}
		swapped := must(Unconditional(t.Context(), Table{table[1], table[0]}))
		near(t, "Barnard less", swapped.BarnardLess.P.Float(), test.BarnardGreater.P.Float(), 1e-9)
		near(t, "Boschloo less", swapped.BoschlooLess.P.Float(), test.BoschlooGreater.P.Float(), 1e-9)
		if fisher := must(OddsRatio(t.Context(), table, 0.95)).PGreater; fisher.Scale(1 + 1e-9).Less(test.BoschlooGreater.P) {
			t.Errorf("%v: Boschloo's p is above Fisher's", table)
		}
	}
}

func TestUnconditionalRefuses(t *testing.T) {
	for _, table := range []Table{small, {{0, 0}, {1, 2}}, {{1e9, 1}, {1, 1}}} {
		if _, err := Unconditional(t.Context(), table); err == nil {
			t.Errorf("%v was accepted", table)
		}
	}
}
