package sample

import (
	"math"
	"slices"
	"sync"

	"mkreport/internal/base/lists"
)

// Quantiles returns the quantiles of x at the given probabilities, by R's
// default rule (type 7): with h = (n − 1)p, the value a share h − ⌊h⌋ of the
// way from the order statistic ⌊h⌋ to the next, counting from 0.
//
// A quantile is NaN if x is empty or holds a NaN, or p is outside [0, 1].
// The time is linear in n.
func Quantiles(x []float64, probabilities ...float64) []float64 {
	ranks := make([]int, 0, 2*len(probabilities))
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
		quantiles[i] = math.NaN()
		if values == nil || !(0 <= p && p <= 1) {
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

// digitTable has a cell for each value of a digit.
type digitTable [1 << wideDigit]int32

// tables are reused, since a simulation asks for many selections, and fresh memory is slow.
var tables = sync.Pool{New: func() any { return new(digitTable) }}

// The bits in a digit, for many values and for few.
const wideDigit, narrowDigit = 16, 8

// selectByDigit is a radix selection among values that differ only in their
// lowest bits. It counts the values by their next digit, and gathers
// only those that share one with a wanted rank. With quickselect, a simulation
// of ten million draws takes half as long again.
func selectByDigit(x []float64, ranks []int, bits int) []float64 {
	const few = 128
	if equal := !slices.ContainsFunc(x, func(v float64) bool { return v != x[0] }); equal || len(x) <= few || len(x) > math.MaxInt32 {
		if !equal {
			sorted := append(make([]float64, 0, few), x...) // which few values keep on the stack
			slices.Sort(sorted)
			if math.IsNaN(sorted[0]) {
				return nil
			}
			return lists.Pick(sorted, ranks)
		}
		return lists.Pick(x, ranks)
	}
	width := narrowDigit
	if len(x) > 1<<wideDigit {
		width = min(wideDigit, bits)
	}
	table := tables.Get().(*digitTable)
	buckets := table.gather(x, ranks, uint(bits-width), width)
	tables.Put(table)
	if buckets == nil {
		return nil
	}
	values := make([]float64, 0, len(ranks))
	for _, b := range buckets {
		values = append(values, selectByDigit(b.values, b.ranks, bits-width)...)
	}
	return values
}

// bucket holds the values that share a digit, and the ranks wanted among them.
type bucket struct {
	digit  uint16
	values []float64
	ranks  []int
}

// gather returns the buckets of the ranks, by the digit above the lowest shift
// bits, or nil if x holds a NaN.
func (t *digitTable) gather(x []float64, ranks []int, shift uint, width int) (buckets []bucket) {
	mask := uint16(1<<width - 1)
	clear(t[:1<<width])
	if !t.count(x, shift, mask) {
		return nil
	}
	// inOrder returns the digit of the place-th smallest values. Those below 0 fall as their digits rise.
	inOrder := func(place uint16) uint16 {
		holdsSign, half := int(shift)+width == 64, mask/2+1
		switch {
		case holdsSign && place >= half:
			return place - half
		case holdsSign || math.Signbit(x[0]):
			return mask - place
		}
		return place
	}
	place, below := uint16(0), 0
	for _, rank := range ranks {
		for ; below+int(t[inOrder(place)]) <= rank; place++ {
			below += int(t[inOrder(place)])
		}
		digit := inOrder(place)
		if int(t[digit]) == len(x) {
			return []bucket{{digit, x, ranks}}
		}
		if len(buckets) == 0 || buckets[len(buckets)-1].digit != digit {
			buckets = append(buckets, bucket{digit: digit, values: make([]float64, 0, t[digit])})
		}
		b := &buckets[len(buckets)-1]
		b.ranks = append(b.ranks, rank-below)
	}
	clear(t[:1<<width])
	t.deal(x, shift, mask, buckets)
	return buckets
}

// The two loops over all values stand alone, so that their variables stay in registers.

//go:noinline
func (t *digitTable) count(x []float64, shift uint, mask uint16) (defined bool) {
	for _, v := range x {
		if math.IsNaN(v) {
			return false
		}
		t[uint16(math.Float64bits(v)>>(shift&63))&mask]++
	}
	return true
}

//go:noinline
func (t *digitTable) deal(x []float64, shift uint, mask uint16, buckets []bucket) {
	for i, b := range buckets {
		t[b.digit] = int32(i + 1)
	}
	for _, v := range x {
		if number := t[uint16(math.Float64bits(v)>>(shift&63))&mask]; number != 0 {
			b := &buckets[number-1]
			b.values = b.values[:len(b.values)+1] // there is room
			b.values[len(b.values)-1] = v
		}
	}
}
