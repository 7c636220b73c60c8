package sample

import (
	"math"
	"slices"

	"mkreport/stats/internal/radix"
)

// Quantiles returns the quantiles of x at the given probabilities, by R's
// default rule (type 7): with h = (n − 1)p, the value a share h − ⌊h⌋ of the
// way from the order statistic ⌊h⌋ to the next, counting from 0.
//
// A quantile is NaN if x is empty or holds a NaN, or p is outside [0, 1].
// The time is linear in n.
func Quantiles(x []float64, probabilities ...float64) []float64 {
	var ranks []int
	for _, p := range probabilities {
		if h := p * float64(len(x)-1); 0 <= p && p <= 1 && len(x) > 0 {
			ranks = append(ranks, int(h), int(math.Ceil(h)))
		}
	}
	slices.Sort(ranks)
	ranks = slices.Compact(ranks)
	values := orderStatistics(x, ranks)
	quantiles := make([]float64, len(probabilities))
	for i, p := range probabilities {
		if quantiles[i] = math.NaN(); values == nil || !(0 <= p && p <= 1) {
			continue
		}
		h := p * float64(len(x)-1)
		at, _ := slices.BinarySearch(ranks, int(h))
		quantiles[i] = values[at]
		if share := h - math.Floor(h); share > 0 && values[at+1] != values[at] {
			quantiles[i] = float64((1-share)*values[at]) + float64(share*values[at+1])
		}
	}
	return quantiles
}

// orderStatistics returns the values that sorting x would put at the ascending
// ranks, or nil if x holds a NaN.
func orderStatistics(x []float64, ranks []int) []float64 {
	if len(ranks) == 0 {
		return nil
	}
	return selectByDigit(x, ranks, 64)
}

// countDigits counts the values by a digit of their keys, and fails at a NaN.
func countDigits(x []float64, shift uint, mask uint64) (counts []int, ok bool) {
	counts = make([]int, mask+1)
	for _, v := range x {
		if math.IsNaN(v) {
			return nil, false
		}
		counts[radix.Key(v)>>(shift&63)&mask]++
	}
	return counts, true
}

// selectByDigit is a radix selection among values whose keys agree above the
// lowest so many bits. It counts the values by their next digit, and gathers
// only those that share one with a wanted rank.
func selectByDigit(x []float64, ranks []int, bits int) []float64 {
	const few, many = 128, 1 << 16
	values := make([]float64, 0, len(ranks))
	if equal := !slices.ContainsFunc(x, func(v float64) bool { return v != x[0] }); equal || len(x) <= few {
		if !equal {
			x = slices.Clone(x)
			if slices.Sort(x); math.IsNaN(x[0]) {
				return nil
			}
		}
		for _, rank := range ranks {
			values = append(values, x[rank])
		}
		return values
	}
	width := 8
	if len(x) > many {
		width = min(16, bits)
	}
	shift, mask := uint(bits-width)&63, uint64(1)<<width-1
	counts, ok := countDigits(x, shift, mask)
	if !ok {
		return nil
	}
	type bucket struct {
		values []float64
		ranks  []int
	}
	buckets := []bucket{{}}
	var digits []int // of the buckets after the first
	digit, below := 0, 0
	for _, rank := range ranks {
		for ; below+counts[digit] <= rank; digit++ {
			below += counts[digit]
		}
		if counts[digit] == len(x) {
			return selectByDigit(x, ranks, bits-width)
		}
		if len(digits) == 0 || digits[len(digits)-1] != digit {
			digits = append(digits, digit)
			buckets = append(buckets, bucket{values: make([]float64, 0, counts[digit])})
		}
		b := &buckets[len(digits)]
		b.ranks = append(b.ranks, rank-below)
	}
	// The table of counts, which is in the cache, now gives each digit's bucket, or 0.
	bucketOf := counts
	clear(bucketOf)
	for i, digit := range digits {
		bucketOf[digit] = i + 1
	}
	for _, v := range x {
		if b := bucketOf[radix.Key(v)>>shift&mask]; b != 0 {
			buckets[b].values = append(buckets[b].values, v)
		}
	}
	for _, b := range buckets[1:] {
		values = append(values, selectByDigit(b.values, b.ranks, bits-width)...)
	}
	return values
}
