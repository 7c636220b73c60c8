package radix

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortedAgreesWithAStableSort(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	special := []float64{0, math.Copysign(0, -1), 1, -1, 5e-324, math.Inf(1), math.Inf(-1)}
	for _, n := range []int{0, 1, 100, 5000, 100_000} {
		x, want := make([]float64, n), make([]int, n)
		for i := range x {
			x[i], want[i] = r.NormFloat64(), i
			if i%3 == 0 {
				x[i] = special[r.IntN(len(special))]
			}
		}
		slices.SortStableFunc(want, func(i, j int) int { return cmp.Compare(x[i], x[j]) })
		if !slices.EqualFunc(Sorted(x), want, func(e Entry, row int) bool { return e.Row == row }) {
			t.Errorf("%d values are out of order", n)
		}
	}
}

func TestLaterColumnsSettleTiesAndNaNComesLast(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, values := range []int{2, 30, 20_000} {
		columns, want := make([][]float64, 3), make([]int, 40_000)
		for row := range want {
			want[row] = row
			for i := range columns {
				x := float64(r.IntN(values+1) - 1)
				columns[i] = append(columns[i], -math.Sqrt(x))
			}
		}
		slices.SortStableFunc(want, func(a, b int) (order int) {
			for _, x := range columns {
				order = cmp.Or(order, cmp.Compare(-x[b], -x[a])) // which puts NaN first, so it is turned round
			}
			return order
		})
		if !slices.EqualFunc(SortedBy(columns...), want, func(e Entry, row int) bool { return e.Row == row }) {
			t.Errorf("columns of %d values are out of order", values)
		}
	}
}

func TestTextsAreInOrderOfTheirBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 3))
	for _, shared := range []string{"", "participant "} {
		texts := make([]string, 5000)
		for i := range texts {
			texts[i] = shared
			for range r.IntN(14) {
				texts[i] += []string{"\x00", "a", "é"}[r.IntN(3)]
			}
		}
		if !slices.EqualFunc(SortedTexts(texts), slices.Sorted(slices.Values(texts)), func(e Entry, text string) bool { return texts[e.Row] == text }) {
			t.Errorf("texts that start with %q are out of order", shared)
		}
	}
}
