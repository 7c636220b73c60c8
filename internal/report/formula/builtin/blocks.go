package builtin

import (
	"math"
	"slices"

	"mkreport/stats/wide"

	"gonum.org/v1/gonum/floats"
)

// This file has the forms of functions for many values at once. Each reports
// whether every result is what wide arithmetic gives.

const smallestNormal = 0x1p-1022

func addBlock(out []float64, x [][]float64) bool {
	return NoneInfinite(floats.AddTo(out, x[0], x[1]))
}

func subtractBlock(out []float64, x [][]float64) bool {
	return NoneInfinite(floats.SubTo(out, x[0], x[1]))
}

func multiplyBlock(out []float64, x [][]float64) bool {
	// To find an underflow, both factors are scaled up until their product is 0 only if one of them is.
	// Subtracting 1 from its unsigned bits then lets 0 pass, without a branch that would be mispredicted.
	const magnifier = 0x1p600
	least := math.Float64bits(smallestNormal*magnifier*magnifier) << 1
	a, b := x[0][:len(out)], x[1][:len(out)]
	for i := range out {
		out[i] = a[i] * b[i]
		if math.Float64bits((a[i]*magnifier)*(b[i]*magnifier))<<1-1 < least {
			return false
		}
	}
	return NoneInfinite(out)
}

func divideBlock(out []float64, x [][]float64) bool {
	a, b := x[0][:len(out)], x[1][:len(out)]
	for i := range out {
		out[i] = a[i] / b[i]
		if size := math.Abs(out[i]); b[i] == 0 || size > math.MaxFloat64 || size < smallestNormal && a[i] != 0 {
			return false
		}
	}
	return true
}

func powerBlock(out []float64, x [][]float64) bool {
	bases, powers := x[0], x[1]
	if !slices.ContainsFunc(powers, func(power float64) bool { return power != 2 }) {
		return multiplyBlock(out, [][]float64{bases, bases})
	}
	for i, base := range bases {
		power := wide.New(base).Pow(wide.New(powers[i]))
		if !power.FitsFloat() || !power.IsFinite() || math.IsNaN(base+powers[i]) {
			return false
		}
		out[i] = power.Float()
	}
	return true
}

func negateBlock(out []float64, x [][]float64) bool {
	floats.ScaleTo(out, -1, x[0])
	return true
}

func notBlock(out []float64, x [][]float64) bool {
	for i, truth := range x[0] {
		out[i] = Indicator(truth == 0) + 0*truth // a missing value stays missing
	}
	return true
}

func expBlock(out []float64, x [][]float64) bool {
	for i, power := range x[0] {
		if math.Abs(power) >= 700 {
			return false
		}
		out[i] = power
	}
	wide.Exps(out[:len(x[0])])
	return true
}

func logisticBlock(out []float64, x [][]float64) bool {
	ok := negateBlock(out, x) && expBlock(out, [][]float64{out})
	for i, odds := range out {
		out[i] = 1 / (1 + odds)
	}
	return ok
}

func logBlock(out []float64, x [][]float64) bool {
	if len(x) > 1 { // there is a base
		return false
	}
	for i, value := range x[0] {
		if value < smallestNormal {
			return false
		}
		out[i] = math.Log(value)
	}
	return true
}

// AllFinite reports whether no value is infinite or NaN.
func AllFinite(values []float64) bool {
	return isFinite(floats.Sum(values)) || !slices.ContainsFunc(values, func(x float64) bool { return !isFinite(x) })
}

// NoneInfinite reports whether all values are finite or missing.
func NoneInfinite(values []float64) bool {
	return isFinite(floats.Sum(values)) || !slices.ContainsFunc(values, func(x float64) bool { return math.Abs(x) > math.MaxFloat64 })
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
