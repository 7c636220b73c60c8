package linear

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"mkreport/stats/result"
)

// A large factor stands between other terms. A weight of 0 for one of its levels
// sets that aside, and a column that is constant within levels makes the last collinear.
func TestBlockAgreesWithTheWholeTriangle(t *testing.T) {
	const rows, levels = 600, 60
	random := rand.New(rand.NewPCG(1, 2))
	x, z, constant := make([]float64, rows), make([]float64, rows), make([]float64, rows)
	var ids, years []string
	for row := range rows {
		x[row], z[row], constant[row] = random.NormFloat64(), 5+random.Float64(), float64(row%levels%7)
		ids, years = append(ids, fmt.Sprintf("p%02d", row%levels)), append(years, fmt.Sprint("y", random.IntN(4)))
	}
	columns := []*result.Column{result.Floats("x", x), result.Floats("c", constant), result.Texts("id", ids), result.Texts("year", years), result.Floats("z", z)}
	for _, names := range [][][]string{{{"x"}, {"c"}, {"id"}, {"year"}, {"z"}}, {{"year"}, {"id", "x"}}, {{"id"}}} {
		var reader Reader
		d, err := NewDesign(t.Context(), rows, reader.Terms(names, columns), len(names) > 1)
		if err != nil {
			t.Fatal(err)
		}
		weigh := func(b Block) float64 {
			for i := range b.Weight {
				b.Weight[i], b.Residual[i] = z[b.From+i]*float64(min((b.From+i+20)%levels, 1)), x[b.From+i]
			}
			return 0
		}
		whole, _ := d.Expand(t.Context(), nil, weigh)
		sparse, _ := d.ExpandSparse(t.Context(), nil, weigh)
		want, _ := Factorise(t.Context(), whole, Identified, nil)
		got, _ := Factorise(t.Context(), sparse, Identified, nil)
		if sparse.block.to-sparse.block.from < levels-2 || !slices.Equal(got.Aside, want.Aside) || got.Aside == nil {
			t.Fatalf("%v: the block %v sets aside %v, want %v", names, sparse.block, got.Aside, want.Aside)
		}
		for what, pair := range map[string][2][]float64{
			"solution": {got.Solve(whole.Score), want.Solve(whole.Score)},
			"effects":  {got.effects(whole.Score), want.effects(whole.Score)},
			"product":  {sparse.Times(whole.Score), whole.Times(whole.Score)},
			"null":     {got.null(got.Aside[0]), want.null(got.Aside[0])},
		} {
			if !floats.EqualApprox(pair[0], pair[1], 1e-9) {
				t.Errorf("%v: the %s is %v, want %v", names, what, pair[0], pair[1])
			}
		}
	}
}

// Beyond a few hundred coordinates the rows are solved in bands, after the block or with none.
func TestLargeFactorsSolveTheirEquations(t *testing.T) {
	const rows = 4000
	random := rand.New(rand.NewPCG(1, 2))
	var ids, firms []string
	for range rows {
		ids, firms = append(ids, fmt.Sprint("p", random.IntN(200))), append(firms, fmt.Sprint("f", random.IntN(190)))
	}
	var reader Reader
	d, err := NewDesign(t.Context(), rows, reader.Terms([][]string{{"id"}, {"firm"}}, []*result.Column{result.Texts("id", ids), result.Texts("firm", firms)}), true)
	if err != nil {
		t.Fatal(err)
	}
	weigh := func(b Block) float64 {
		for i := range b.Weight {
			b.Weight[i], b.Residual[i] = 1, float64((b.From+i)%7)
		}
		return 0
	}
	whole, _ := d.Expand(t.Context(), nil, weigh)
	sparse, _ := d.ExpandSparse(t.Context(), nil, weigh)
	for _, e := range []Expansion{whole, sparse} {
		root, err := Factorise(t.Context(), e, Identified, nil)
		if err != nil || !floats.EqualApprox(whole.Times(root.Solve(e.Score)), e.Score, 1e-9) {
			t.Errorf("with the block %v, the solution does not give the score back (%v)", e.block, err)
		}
	}
}
