package sample

import (
	"mkreport/internal/base/memory"
	"mkreport/stats/internal/radix"
)

// Order returns the positions of the values from the least to the greatest. Further
// columns settle ties. Equal rows stay in their order, and NaN comes last.
func Order(x []float64, further ...[]float64) []int {
	order := memory.Make[int](len(x))
	for i, entry := range radix.SortedBy(append([][]float64{x}, further...)...) {
		order[i] = entry.Row
	}
	return order
}
