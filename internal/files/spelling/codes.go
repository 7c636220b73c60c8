package spelling

import (
	"math"
	"strings"
)

// The items 1.1 and 1.10 are equal as quantities, but as categories they may not be.

// Fractions returns the first row of each distinct value that is not whole, or
// nil if there are too many for them to be categories.
func Fractions(values []float64) map[float64]int {
	const mostCategories = 10_000
	firsts := map[float64]int{}
	for row, x := range values {
		if x == math.Trunc(x) || math.IsNaN(x) {
			continue
		}
		if _, seen := firsts[x]; !seen {
			if len(firsts) == mostCategories {
				return nil
			}
			firsts[x] = row
		}
	}
	return firsts
}

// MayBeTwoCodes reports whether two spellings of one fraction differ in their final zeros.
func MayBeTwoCodes(a, b string) bool {
	return len(a)-len(strings.TrimRight(a, "0")) != len(b)-len(strings.TrimRight(b, "0"))
}
