// Package resample draws the rows for a bootstrap or a permutation test, and
// summarises what is computed from them.
package resample

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"mkreport/internal/base/memory"
	"mkreport/stats/result"
	"mkreport/stats/sample"
)

// Design says which rows are drawn together, and from which others.
type Design struct {
	strata, clusters *result.Groups
	units            [][]int // of each stratum: its clusters, or else its rows
}

// ErrCrossed says that a cluster has rows in several strata.
var ErrCrossed = errors.New("a cluster has rows in several strata")

// NewDesign returns the design in which units are drawn within strata. A unit is
// a cluster or, if clusters is nil, a row.
func NewDesign(strata, clusters *result.Groups) (*Design, error) {
	d := &Design{strata, clusters, make([][]int, strata.Len())}
	if clusters == nil {
		for stratum := range d.units {
			d.units[stratum] = strata.Rows(stratum)
		}
		return d, nil
	}
	for cluster, first := range clusters.Firsts() {
		rows, stratum := clusters.Rows(cluster), strata.Of[first]
		if slices.ContainsFunc(rows, func(row int) bool { return strata.Of[row] != stratum }) {
			return nil, ErrCrossed
		}
		d.units[stratum] = append(d.units[stratum], cluster)
	}
	return d, nil
}

// Units returns the number of units, and of strata that have only one.
func (d *Design) Units() (units, lone int) {
	for _, stratum := range d.units {
		units += len(stratum)
		if len(stratum) == 1 {
			lone++
		}
	}
	return units, lone
}

// Bootstrapper returns a function that draws as many units as each stratum has, with
// replacement. That returns their rows and, for each, how often its unit was drawn
// before. Both hold only until it is called again.
func (d *Design) Bootstrapper() func(*rand.Rand) (rows []int, copies []int32) {
	var times, units, rows []int
	var before, copies []int32
	return func(r *rand.Rand) ([]int, []int32) {
		units, before = units[:0], before[:0]
		for _, stratum := range d.units {
			times = append(times[:0], make([]int, len(stratum))...)
			for range stratum {
				times[r.IntN(len(stratum))]++
			}
			units, before = appendRepeated(units, before, stratum, times)
		}
		if d.clusters == nil {
			return units, before
		}
		rows, copies = rows[:0], copies[:0]
		for i, cluster := range units {
			for _, row := range d.clusters.Rows(cluster) {
				rows, copies = append(rows, row), append(copies, before[i])
			}
		}
		return rows, copies
	}
}

// appendRepeated appends times[i] copies of units[i] to drawn, and to before the number of
// each copy, from 0. The times must add up to the number of units.
func appendRepeated(drawn []int, before []int32, units, times []int) ([]int, []int32) {
	// A few copies are written whatever the count, since a branch on it would be mispredicted.
	const usual = 4
	at, end := len(drawn), len(drawn)+len(units)
	drawn, before = slices.Grow(drawn, len(units)+usual)[:end+usual], slices.Grow(before, len(units)+usual)[:end+usual]
	for i, unit := range units {
		*(*[usual]int)(drawn[at:]), *(*[usual]int32)(before[at:]) = [usual]int{unit, unit, unit, unit}, [usual]int32{0, 1, 2, 3}
		for k := usual; k < times[i]; k++ {
			drawn[at+k], before[at+k] = unit, int32(k)
		}
		at += times[i]
	}
	return drawn[:end], before[:end]
}

// Permute returns, for each row, the row of its stratum whose cell it takes.
// The design must have no clusters.
func (d *Design) Permute(r *rand.Rand) []int {
	rows, shuffled := memory.Make[int](len(d.strata.Of)), memory.Make[int32](len(d.strata.Of))
	// The places are drawn ahead of their use, so that the processor can fetch many of them at once.
	var places [256]int
	for _, units := range d.units {
		for from := 0; from < len(units); from += len(places) {
			places := places[:min(len(places), len(units)-from)]
			for i := range places {
				places[i] = r.IntN(from + i + 1)
			}
			for i, place := range places { // Fisher and Yates's shuffle, from the inside out
				shuffled[from+i] = shuffled[place]
				shuffled[place] = int32(units[from+i])
			}
		}
		for i, row := range units {
			rows[row] = int(shuffled[i])
		}
	}
	return rows
}

// Percentiles returns the standard deviation of bootstrap draws, and the limits
// of their central share. It needs at least two draws.
func Percentiles(draws []float64, level float64) (se, low, high float64) {
	limits := sample.Quantiles(draws, (1-level)/2, (1+level)/2)
	return math.Sqrt(sample.Variance(draws)), limits[0], limits[1]
}

// Tails returns the shares of permutation draws that are at most, and at least,
// the observed value, which counts as one of them: (hits + 1)/(draws + 1).
func Tails(observed float64, draws []float64) (below, above float64) {
	// The same statistic, summed in another order, differs in its last digits.
	tolerance := 0.0
	if !math.IsInf(observed, 0) {
		tolerance = 1e-10 * math.Abs(observed)
	}
	if spread := math.Sqrt(sample.Variance(draws)); spread <= math.MaxFloat64 {
		tolerance = max(tolerance, 1e-13*spread)
	}
	below, above = 1, 1
	for _, x := range draws {
		if x <= observed+tolerance {
			below++
		}
		if x >= observed-tolerance {
			above++
		}
	}
	return below / float64(len(draws)+1), above / float64(len(draws)+1)
}
