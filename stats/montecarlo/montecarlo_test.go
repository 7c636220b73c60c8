package montecarlo

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"testing"

	"mkreport/stats/wide"
)

func meanOfUniforms(b Batch) (wide.Number, error) {
	sum := 0.0
	for range b.Size() {
		sum += b.Rand.Float64()
	}
	return wide.New(sum / float64(b.Size())), nil
}

func TestRunIsTheSameOnAnyCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one, _ := Run(t.Context(), 7, 1000, meanOfUniforms)
	runtime.GOMAXPROCS(4)
	if four, err := Run(t.Context(), 7, 1000, meanOfUniforms); err != nil || len(one) != Batches || !slices.Equal(one, four) {
		t.Errorf("got %v and %v, %v", one, four, err)
	}
}

func TestBatchesCoverTheDraws(t *testing.T) {
	for _, draws := range []int{0, 5, 32, 1001} {
		batches, _ := Run(t.Context(), 1, draws, func(b Batch) (Batch, error) { return b, nil })
		next := 0
		for _, b := range batches {
			if b.From != next {
				t.Errorf("of %d draws, batch %d starts at %d and not %d", draws, b.Index, b.From, next)
			}
			next = b.To
		}
		if next != draws {
			t.Errorf("%d draws end at %d", draws, next)
		}
	}
}

func TestStreamsAreDistinct(t *testing.T) {
	seen := map[uint64]bool{}
	for base := range Seed(20) {
		for _, seed := range []Seed{base, base.Named("a"), base.Named("b"), base.Numbered(0), base.Numbered(1)} {
			for index := range 20 {
				seen[seed.Stream(index).Uint64()] = true
			}
		}
	}
	if len(seen) != 20*5*20 {
		t.Errorf("only %d streams differ", len(seen))
	}
}

// The mean of n uniform draws has the standard error 1/√(12n).
func TestStandardError(t *testing.T) {
	const draws, runs = 3200, 100
	total := 0.0
	for seed := range Seed(runs) {
		batches, _ := Run(t.Context(), seed, draws, meanOfUniforms)
		total += StandardError(wide.New(0.5), batches).Float()
	}
	if ratio := total / runs * math.Sqrt(12*draws); math.Abs(ratio-1) > 0.05 {
		t.Errorf("the standard error is %v of the true one", ratio)
	}
}

func TestRunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, 1, 100, meanOfUniforms); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
