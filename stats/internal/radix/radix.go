// Package radix sorts rows by the digits of their keys, which on a million rows
// is several times faster than sorting by comparisons.
package radix

import (
	"cmp"
	"math"
	"slices"
)

// Entry is a row with its key.
type Entry struct {
	Key uint64
	Row int
}

// keyOf maps a float64 to an integer of the same order, in which −0 is below 0.
func keyOf(x float64) uint64 {
	bits := math.Float64bits(x)
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
}

// Sorted returns the rows of x in order of their values. Equal values have equal keys.
func Sorted(x []float64) []Entry {
	entries := make([]Entry, len(x))
	for row, v := range x {
		if v == 0 {
			v = 0 // and not −0
		}
		entries[row] = Entry{keyOf(v), row}
	}
	return Sort(entries)
}

// Sort returns the entries in order of their keys, and keeps the order of ties.
// It overwrites its argument.
func Sort(entries []Entry) []Entry {
	const bits, mask = 11, 1<<11 - 1
	if len(entries) < mask/4 {
		slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Key, b.Key) })
		return entries
	}
	var varying uint64
	for _, e := range entries {
		varying |= e.Key ^ entries[0].Key
	}
	spare := make([]Entry, len(entries))
	for shift := 0; shift < 64; shift += bits {
		if varying>>shift&mask == 0 {
			continue
		}
		var next [mask + 2]int
		for _, e := range entries {
			next[e.Key>>shift&mask+1]++
		}
		for digit := range mask {
			next[digit+1] += next[digit]
		}
		for _, e := range entries {
			digit := e.Key >> shift & mask
			spare[next[digit]] = e
			next[digit]++
		}
		entries, spare = spare, entries
	}
	return entries
}
