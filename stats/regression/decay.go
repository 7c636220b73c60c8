package regression

import (
	"math"
	"sync"
)

const decaySteps = 64 // to each halving

var decayTable = sync.OnceValue(func() *[decaySteps]float64 {
	var table [decaySteps]float64
	for i := range table {
		table[i] = math.Exp2(-float64(i) / decaySteps)
	}
	return &table
})

// decay sets out[i] to exp(−|x[i]|), to within a few units in the last place.
// Calls of math.Exp wait on each other and would take a third of a logistic
// fit; this loop is several times faster.
func decay(out, x []float64) {
	// ln 2 / decaySteps in two parts, the first with few enough bits that its multiples are exact.
	const stepHigh = 0x1.62e42feep-1 / decaySteps
	const stepLow = math.Ln2/decaySteps - stepHigh
	table := decayTable()
	for i := range out {
		size := math.Abs(x[i])
		if !(size < 700) {
			out[i] = math.Exp(-size)
			continue
		}
		steps := uint64(int64(size*(decaySteps/math.Ln2) + 0.5))
		whole := float64(int64(steps))
		r := whole*stepHigh - size + whole*stepLow
		series := r + r*r*(1.0/2+r*(1.0/6)+r*r*(1.0/24+r*(1.0/120)))
		base := math.Float64frombits(math.Float64bits(table[steps%decaySteps]) - steps/decaySteps<<52)
		out[i] = base + base*series
	}
}
