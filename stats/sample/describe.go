package sample

import "math"

// Description sums up one sample. What its size leaves undefined is NaN.
type Description struct {
	N                        int
	Mean, SD                 float64
	Min, Q1, Median, Q3, Max float64
}

// Describe returns the mean, the standard deviation and the quartiles of x.
func Describe(x []float64) Description {
	mean, variance := MeanVariance(x)
	q := Quantiles(x, 0, 0.25, 0.5, 0.75, 1)
	return Description{len(x), mean, math.Sqrt(variance), q[0], q[1], q[2], q[3], q[4]}
}
