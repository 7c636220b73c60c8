package contingency

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestValidate(t *testing.T) {
	for _, table := range []Table{nil, {{1, 2}}, {{1}, {2}}, {{1, 2}, {3}}, {{1, 2}, {3, -1}}, {{math.MaxInt, 1}, {1, 1}}, {{6e14, 6e14}, {0, 0}}} {
		if table.Validate() == nil {
			t.Errorf("%v was accepted", table)
		}
	}
}

func TestIndependenceAgreesWithR(t *testing.T) { // R 4.2.2
	test := must(Independence(income))
	near(t, "χ²", test.Chi2, 568.5662976005, 1e-12)
	near(t, "p", test.P.Float(), 5.42813030384e-114, 1e-10)
	near(t, "G²", test.G2, 569.4205003332, 1e-12)
	near(t, "V", test.CramersV, 0.08661387483506, 1e-12)
	near(t, "Yates's χ²", must(Independence(Table{{12, 2}, {5, 5}})).Chi2Yates, 2.080192076831, 1e-12)
	test = must(Independence(Table{{5, 0, 3}, {1, 4, 6}}))
	near(t, "G² with an empty cell", test.G2, 8.999931004181, 1e-12)
	near(t, "adjusted residual", test.AdjustedResiduals[0][1], -1.9195959170743, 1e-12)
}

// The case worked in docs/methods/tables.md.
func TestIndependenceLeavesOutEmptyLines(t *testing.T) {
	test := must(Independence(Table{{3, 0, 1}, {0, 0, 0}, {1, 0, 3}}))
	if test.DF != 1 || test.Chi2 != 2 || test.Chi2Yates != 0.5 || test.CramersV != 0.5 ||
		!slices.Equal(test.EmptyRows, []int{1}) || !slices.Equal(test.EmptyColumns, []int{1}) {
		t.Errorf("got %+v", test)
	}
	for _, table := range []Table{{{0, 0}, {0, 0}}, {{3, 4}, {0, 0}}} {
		if test := must(Independence(table)); test.DF != 0 || !math.IsNaN(test.Chi2) || !test.P.IsNaN() || !math.IsNaN(test.CramersV) {
			t.Errorf("%v: got %+v", table, test)
		}
	}
}

func TestIndependenceDoesNotCancel(t *testing.T) {
	// Each expected count is m, and each count is 1 away, so both statistics are 4/m.
	const m = 1e14
	test := must(Independence(Table{{m + 1, m - 1}, {m - 1, m + 1}}))
	near(t, "χ²", test.Chi2, 4/m, 1e-12)
	near(t, "G²", test.G2, 4/m, 1e-12)
}

func TestIndependenceIgnoresOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		table := randomTable(r, 2+r.IntN(5), 2+r.IntN(5), 40, 0.3)
		other, _ := scrambled(r, table, EvenPrior(table, 1))
		got, want := must(Independence(other)), must(Independence(table))
		near(t, "p", got.P.Float(), want.P.Float(), 1e-12)
		near(t, "p from G²", got.G2P.Float(), want.G2P.Float(), 1e-12)
		near(t, "V", got.CramersV, want.CramersV, 1e-12)
	}
}
