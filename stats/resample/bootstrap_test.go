package resample

import (
	"math/rand/v2"
	"slices"
	"testing"

	"mkreport/stats/result"
)

// The draws are repeated here one at a time, from the same random numbers.
func TestBootstrapDrawsWithinStrataAndCountsCopies(t *testing.T) {
	const rows = 600
	labels := make([]float64, rows)
	for row := range labels {
		labels[row] = float64(min(row%7, 2))
	}
	strata, err := result.Group(rows, []*result.Column{result.Floats("stratum", labels)})
	if err != nil {
		t.Fatal(err)
	}
	design, err := NewDesign(strata, nil)
	if err != nil {
		t.Fatal(err)
	}
	draw, most := design.Bootstrapper(), int32(0)
	for seed := range uint64(20) {
		var want []int
		r := rand.New(rand.NewPCG(seed, 0))
		for stratum := range strata.Len() {
			units, start := strata.Rows(stratum), len(want)
			for range units {
				want = append(want, units[r.IntN(len(units))])
			}
			slices.Sort(want[start:])
		}
		got, copies := draw(rand.New(rand.NewPCG(seed, 0)))
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d drew %v, want %v", seed, got, want)
		}
		for i, row := range got {
			if int(copies[i]) != i-slices.Index(got, row) {
				t.Fatalf("seed %d: place %d has %d earlier copies", seed, i, copies[i])
			}
		}
		most = max(most, slices.Max(copies))
	}
	if most < 4 {
		t.Error("no row was drawn five times, so the rare case is untested")
	}
}
