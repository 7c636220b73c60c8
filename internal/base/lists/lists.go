// Package lists has the few operations on slices that package slices lacks.
// None changes its argument.
package lists

import "slices"

// Map returns f of each item, in order, or nil if there is none.
func Map[T, U any](items []T, f func(T) U) []U {
	mapped := slices.Grow([]U(nil), len(items))
	for _, item := range items {
		mapped = append(mapped, f(item))
	}
	return mapped
}

// Find returns the first item that is wanted, or else the zero value.
func Find[T any](items []T, wanted func(T) bool) (found T) {
	if at := slices.IndexFunc(items, wanted); at >= 0 {
		return items[at]
	}
	return found
}

// Filter returns the items that are wanted.
func Filter[S ~[]T, T any](items S, wanted func(T) bool) S {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

// Positions returns where a value occurs, or nil if it does not.
func Positions[T comparable](items []T, value T) (positions []int) {
	for i, item := range items {
		if item == value {
			positions = append(positions, i)
		}
	}
	return positions
}

// Pick returns the items at these positions. It keeps nil.
func Pick[T any](items []T, positions []int) []T {
	if items == nil {
		return nil
	}
	picked := make([]T, len(positions))
	for i, at := range positions {
		picked[i] = items[at]
	}
	return picked
}

// Distinct returns the first of each set of equal items, in order.
func Distinct[T comparable](items []T) []T { return DistinctBy(items, func(item T) T { return item }) }

// DistinctBy returns the first item that has each key, in order.
func DistinctBy[T any, K comparable](items []T, key func(T) K) (firsts []T) {
	seen := map[K]bool{}
	for _, item := range items {
		if k := key(item); !seen[k] {
			seen[k], firsts = true, append(firsts, item)
		}
	}
	return firsts
}

// GroupBy gathers the items that have each key. The groups are in the order of their first items.
func GroupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, known := places[k]; !known {
			places[k], groups = len(groups), append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], item)
	}
	return groups
}

// Product lists every choice of one item from each list. The last varies fastest.
func Product[T any](choices [][]T) [][]T {
	all := [][]T{nil}
	for _, items := range choices {
		var longer [][]T
		for _, start := range all {
			for _, item := range items {
				longer = append(longer, append(slices.Clip(start), item))
			}
		}
		all = longer
	}
	return all
}

// Sum adds the values in order.
func Sum[T int | float64](values []T) (total T) {
	for _, value := range values {
		total += value
	}
	return total
}

// NewMatrix returns zeros in one allocation.
func NewMatrix[T int | float64](rows, columns int) [][]T {
	cells, matrix := make([]T, rows*columns), make([][]T, rows)
	for i := range matrix {
		matrix[i] = cells[i*columns : (i+1)*columns : (i+1)*columns]
	}
	return matrix
}

// Range returns the whole numbers from ≤ i < to.
func Range[T int | int32](from, to T) []T {
	numbers := make([]T, to-from)
	for i := range numbers {
		numbers[i] = from + T(i)
	}
	return numbers
}
