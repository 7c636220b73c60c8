package survival

import (
	"context"

	"mkreport/stats/internal/radix"
	"mkreport/stats/work"
)

// concordance returns Harrell's C: of the pairs in a stratum whose order of
// failure is known, the share in which the higher risk fails first. Equal
// risks count one half.
func (p partial) concordance(ctx context.Context, beta []float64) (float64, error) {
	if err := work.Spend(ctx, 120*float64(len(p.risk))); err != nil {
		return 0, err
	}
	if err := p.design.Predict(ctx, beta, p.risk); err != nil {
		return 0, err
	}
	var agreeing, pairs float64
	for first := 0; first < len(p.sets) && ctx.Err() == nil; {
		last := first
		for last+1 < len(p.sets) && !p.sets[last+1].startsStratum {
			last++
		}
		from := p.sets[first].joining
		ranks := rank(p.risk[from:p.sets[last].end])
		below, equal, added := make(fenwick, len(ranks)+1), make([]int32, len(ranks)), int32(0)
		for _, set := range p.sets[first : last+1] {
			for ; added < set.firstEvent-from; added++ {
				below.add(ranks[added])
				equal[ranks[added]]++
			}
			for _, r := range ranks[added : set.end-from] {
				agreeing, pairs = agreeing+float64(below.countBelow(r))+float64(equal[r])/2, pairs+float64(added)
			}
		}
		first = last + 1
	}
	return agreeing / pairs, ctx.Err()
}

// rank numbers the distinct values from 0, in order.
func rank(values []float64) []int32 {
	entries := radix.Sorted(values)
	ranks, next := make([]int32, len(values)), int32(0)
	for i, e := range entries {
		if i > 0 && e.Key != entries[i-1].Key {
			next++
		}
		ranks[e.Row] = next
	}
	return ranks
}

// fenwick counts ranks, and in logarithmic time those below any one.
type fenwick []int32

func (f fenwick) add(rank int32) {
	for i := int(rank) + 1; i < len(f); i += i & -i {
		f[i]++
	}
}

func (f fenwick) countBelow(rank int32) (count int32) {
	for i := rank; i > 0; i &= i - 1 {
		count += f[i]
	}
	return count
}
