// Package radix sorts rows by the digits of their keys, which on a million rows
// is several times faster than sorting by comparisons.
package radix

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"

	"mkreport/internal/base/memory"
	"mkreport/stats/work"
)

// Entry is a row with its key.
type Entry struct {
	Key uint64
	Row int
}

// keyOf maps a float64 to an integer of the same order. −0 equals 0, and NaN comes last.
func keyOf(x float64) uint64 {
	if math.IsNaN(x) {
		return math.MaxUint64
	}
	bits := math.Float64bits(x + 0)
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
}

func entriesOf(count int, key func(row int) uint64) []Entry {
	entries := memory.Make[Entry](count)
	work.Ranges(count, func(from, to int) {
		for row := from; row < to; row++ {
			entries[row] = Entry{key(row), row}
		}
	})
	return entries
}

// Sorted returns the rows of x in order of their values, with NaN last. Equal values have equal keys.
func Sorted(x []float64) []Entry {
	return Sort(entriesOf(len(x), func(row int) uint64 { return keyOf(x[row]) }))
}

// SortedBy is [Sorted] for several columns, of which each settles the ties of
// those before it. The keys of its entries mean nothing.
func SortedBy(columns ...[]float64) []Entry {
	entries := Sorted(columns[0])
	var settle func(tied []Entry, by [][]float64)
	settle = func(tied []Entry, by [][]float64) {
		for i, e := range tied {
			tied[i].Key = keyOf(by[0][e.Row])
		}
		Sort(tied)
		if len(by) > 1 {
			eachTie(tied, func(tied []Entry) { settle(tied, by[1:]) })
		}
	}
	if len(columns) > 1 {
		eachTie(entries, func(tied []Entry) { settle(tied, columns[1:]) })
	}
	return entries
}

// SortedTexts returns the positions of texts in order of their bytes. The keys of its entries mean nothing.
func SortedTexts(texts []string) []Entry {
	shared := 0 // the length of a beginning that all have
	if len(texts) > 0 {
		shared = len(texts[0])
	}
	for _, text := range texts {
		for !strings.HasPrefix(text, texts[0][:shared]) {
			shared--
		}
	}
	entries := Sort(entriesOf(len(texts), func(i int) uint64 {
		var start [8]byte
		copy(start[:], texts[i][shared:])
		return binary.BigEndian.Uint64(start[:])
	}))
	eachTie(entries, func(tied []Entry) {
		slices.SortStableFunc(tied, func(a, b Entry) int { return strings.Compare(texts[a.Row], texts[b.Row]) })
	})
	return entries
}

// eachTie calls settle, on all cores, with each run of several entries that have one key.
func eachTie(entries []Entry, settle func(tied []Entry)) {
	const piece = 1 << 14
	var pieces [][]Entry
	for rest := entries; len(rest) > 0; {
		end := min(piece, len(rest))
		for end < len(rest) && rest[end].Key == rest[end-1].Key {
			end++
		}
		pieces, rest = append(pieces, rest[:end]), rest[end:]
	}
	work.Do(len(pieces), func(i int) {
		for rest := pieces[i]; len(rest) > 0; {
			end := 1
			for end < len(rest) && rest[end].Key == rest[0].Key {
				end++
			}
			if end > 1 {
				settle(rest[:end])
			}
			rest = rest[end:]
		}
	})
}

// Sort puts the entries in order of their keys and returns them. It keeps the order of ties.
func Sort(entries []Entry) []Entry {
	if len(entries) <= fewEntries {
		insert(entries, entries)
	} else {
		distribute(entries, memory.Make[Entry](len(entries)), false)
	}
	return entries
}

// fewEntries is how many are best sorted by insertion.
const fewEntries = 24

// insert sorts entries into sorted, which may be the same slice.
func insert(sorted, entries []Entry) {
	for i, e := range entries {
		for ; i > 0 && sorted[i-1].Key > e.Key; i-- {
			sorted[i] = sorted[i-1]
		}
		sorted[i] = e
	}
}

// distribute deals the entries into buckets that divide the range of their keys, and
// sorts each of those in the same way. They end up in spare if across is set.
func distribute(entries, spare []Entry, across bool) {
	const mostBits, manyEntries = 11, 1 << 16
	least, most := uint64(math.MaxUint64), uint64(0)
	for _, e := range entries {
		least, most = min(least, e.Key), max(most, e.Key)
	}
	if len(entries) <= fewEntries || least == most {
		if across {
			insert(spare, entries)
		} else {
			insert(entries, entries)
		}
		return
	}
	shift := max(0, bits.Len64(most-least)-min(mostBits, bits.Len(uint(len(entries)))-1)) & 63
	ends := make([]int32, (most-least)>>shift+2)
	for _, e := range entries {
		ends[(e.Key-least)>>shift+1]++
	}
	for digit := range len(ends) - 1 {
		ends[digit+1] += ends[digit]
	}
	for _, e := range entries {
		end := &ends[(e.Key-least)>>shift]
		spare[*end] = e
		*end++
	}
	if len(entries) < manyEntries {
		sortBuckets(spare, entries, 0, ends, !across)
		return
	}
	work.Do(len(ends), func(digit int) {
		start := int32(0)
		if digit > 0 {
			start = ends[digit-1]
		}
		sortBuckets(spare, entries, start, ends[digit:digit+1], !across)
	})
}

func sortBuckets(entries, spare []Entry, start int32, ends []int32, across bool) {
	for _, end := range ends {
		if end > start {
			distribute(entries[start:end], spare[start:end], across)
		}
		start = end
	}
}
