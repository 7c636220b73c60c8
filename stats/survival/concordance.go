package survival

import (
	"context"
	"math"

	"mkreport/internal/base/memory"
	"mkreport/stats/internal/radix"
	"mkreport/stats/work"
)

// concordance returns Harrell's C: of the pairs in a stratum whose order of
// failure is known, the share in which the higher risk fails first. Equal
// risks count one half, and a pair weighs the product of its weights.
func (p partial) concordance(ctx context.Context, beta []float64) (float64, error) {
	if err := work.Spend(ctx, 120*float64(len(p.risk))); err != nil {
		return 0, err
	}
	if err := p.design.Predict(ctx, beta, p.risk); err != nil {
		return 0, err
	}
	var agreeing, pairs float64
	for sets := range eachStratum(p.sets) {
		from := sets[0].joining
		ranks, distinct := rank(p.risk[from:sets[len(sets)-1].end])
		lower, equal, added, total := fenwick(memory.Make[float64](distinct+1)), memory.Make[float64](distinct), int32(0), 0.0
		for _, set := range sets {
			for ; added < set.firstEvent-from; added++ {
				weight := p.weight(from + added)
				lower.add(ranks[added], weight)
				equal[ranks[added]] += weight
				total += weight
			}
			for row := set.firstEvent; row < set.end; row++ {
				r := ranks[row-from]
				agreeing, pairs = agreeing+p.failed[row]*(lower.below(r)+equal[r]/2), pairs+p.failed[row]*total
			}
		}
		if ctx.Err() != nil {
			return math.NaN(), ctx.Err()
		}
	}
	return agreeing / pairs, nil
}

// rank numbers the distinct values from 0, in order.
func rank(values []float64) (ranks []int32, distinct int) {
	entries := radix.Sorted(values)
	ranks, next := memory.Make[int32](len(values)), int32(0)
	for i, e := range entries {
		if i > 0 && e.Key != entries[i-1].Key {
			next++
		}
		ranks[e.Row] = next
	}
	return ranks, int(next) + 1
}

// fenwick adds up weights by rank, and in logarithmic time those below any one.
type fenwick []float64

func (f fenwick) add(rank int32, weight float64) {
	for i := int(rank) + 1; i < len(f); i += i & -i {
		f[i] += weight
	}
}

func (f fenwick) below(rank int32) (total float64) {
	for i := rank; i > 0; i &= i - 1 {
		total += f[i]
	}
	return total
}
