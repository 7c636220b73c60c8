package result

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Each kind of column is numbered in its own way, and long ones on several cores.
func TestGroupsAgreeWithSortingTheRows(t *testing.T) {
	const rows = 40_000
	r := rand.New(rand.NewPCG(1, 1))
	column := func(values int, cell func(int) Value) *Column {
		return Collect("x", make([]int, rows), func(int) Value {
			if i := r.IntN(values + 1); i < values {
				return cell(i)
			}
			return Value{}
		})
	}
	counts, words := column(5, func(i int) Value { return Float(float64(i)) }), column(9000, func(i int) Value { return Text(fmt.Sprint("P", i)) })
	fractions := column(9000, func(i int) Value { return Float(math.Copysign(float64(i/2)/8, float64(i%2)-0.5)) })
	for _, by := range [][]*Column{{counts}, {words}, {fractions}, {counts, words}, {fractions, words}} {
		compare := func(a, b int) (order int) {
			for _, c := range by {
				order = cmp.Or(order, Compare(c.At(a), c.At(b)))
			}
			return order
		}
		groups, err := Group(rows, by)
		if err != nil {
			t.Fatal(err)
		}
		order := groups.Ordered()
		for i := 1; i < rows; i++ {
			a, b := order[i-1], order[i]
			if want := compare(a, b); want != cmp.Compare(groups.Of[a], groups.Of[b]) || cmp.Or(want, a-b) > 0 {
				t.Fatalf("rows %d and %d are in the groups %d and %d, but compare as %d", a, b, groups.Of[a], groups.Of[b], want)
			}
		}
		if slices.Contains(groups.Firsts(), -1) {
			t.Error("a group is empty")
		}
	}
}

func TestConcatKeepsEachCellAndTheOrderOfWords(t *testing.T) {
	long := make([]string, 40_000)
	for i := range long {
		long[i] = fmt.Sprint(i * 7 % 30_000)
	}
	parts := []*Column{Texts("", []string{"14", "b"}), Missing("", 2), Texts("", long)}
	joined, at := Concat("x", parts), 0
	for _, part := range parts {
		for row := range part.Len() {
			if joined.At(at) != part.At(row) {
				t.Fatalf("cell %d is %v, want %v", at, joined.At(at), part.At(row))
			}
			at++
		}
	}
	if words := joined.Words(); len(words) != 30_001 || !slices.Equal(words[:5], []string{"14", "b", "0", "7", "21"}) {
		t.Errorf("there are %d words, which start with %q", len(words), words[:5])
	}
}
