package wide

import (
	"math"
	"math/big"
	"sync"
)

// widestPower is the size of x up to which e^x is well within float64.
const widestPower = 700

const stepBits = 7

// A step is 2^(j/128) = head × (1 + tail), where head is the nearest float64.
type step struct{ head, tail float64 }

var steps = sync.OnceValue(func() (table *[1 << stepBits]step) {
	const precision = 128
	table = new([1 << stepBits]step)
	root, power, rest := big.NewFloat(2).SetPrec(precision), big.NewFloat(1).SetPrec(precision), new(big.Float)
	for range stepBits {
		root.Sqrt(root)
	}
	for j := range table {
		head, _ := power.Float64()
		tail, _ := rest.Sub(power, big.NewFloat(head)).Float64()
		table[j] = step{head, tail / head}
		power.Mul(power, root)
	}
	return table
})

// Exps replaces each x by e^x, to within 0.51 of a unit in the last place. It is
// Tang's method, and takes under half the time of calling math.Exp for each,
// which would be the largest cost of a logistic fit and of most likelihoods.
func Exps(x []float64) {
	const (
		// The length of a step, in two parts of which the first has so few digits that its multiples are exact.
		stepHead, stepTail = 0x1.62e42fefp-1 / (1 << stepBits), (math.Ln2 - 0x1.62e42fefp-1) / (1 << stepBits)
		rounder            = 0x1.8p52 // adding it leaves a whole number in the lowest bits
	)
	table := steps()
	for i, power := range x {
		if !(power*power < widestPower*widestPower) {
			x[i] = math.Exp(power)
			continue
		}
		rounded := power*((1<<stepBits)/math.Ln2) + rounder
		count, whole := math.Float64bits(rounded), rounded-rounder
		r, s := power-whole*stepHead-whole*stepTail, &table[count%(1<<stepBits)]
		scale, square := math.Float64frombits(math.Float64bits(s.head)+count>>stepBits<<52), r*r
		x[i] = scale + scale*(s.tail+r+square*(1./2+r*(1./6))+square*square*(1./24+r*(1./120)))
	}
}
