package sample

import (
	"math"

	"mkreport/stats/dist"
	"mkreport/stats/special"
)

// noncentralityInterval returns the δ at which t is the upper, and the lower,
// (1 − level)/2 point of the noncentral t distribution. With S² ~ χ²(df)/df,
//
//	P(T ≤ t) = E Φ(tS − δ)
//
// which the trapezoidal rule gives to about 12 digits.
func noncentralityInterval(t, df, level float64) (low, high float64) {
	if !isFinite(t) {
		return math.NaN(), math.NaN()
	}
	// For a huge t the limits are in proportion to it, to six digits and more.
	if most := 1000 * math.Sqrt(df); math.Abs(t) > most {
		low, high = noncentralityInterval(math.Copysign(most, t), df, level)
		return low * math.Abs(t) / most, high * math.Abs(t) / most
	}
	tail := (1 - level) / 2
	nodes := nodesOfS(make([]node, 0, 128), df, math.Hypot(math.Sqrt(4*df), t), 1e-13*tail)
	z := dist.Critical(dist.NormalDF, level)
	return -upperLimit(nodes, -t, df, tail, z), upperLimit(nodes, t, df, tail, z)
}

// node is a value of S, with its probability.
type node struct{ s, weight float64 }

// nodesOfS appends a rule for means over S, of functions that change on a scale of
// 1/sharpness. It is even in v, where S = a log(1 + eᵛ), so its nodes are evenly
// spaced in S and yet approach 0 geometrically.
func nodesOfS(nodes []node, df, sharpness, negligible float64) []node {
	const step = 0.5
	a, total := 1.4/sharpness, 0.0
	for _, step := range [...]float64{step, -step} {
		for v, weight := 1/a+step/2, 1.0; weight > negligible; v += step {
			s, slope := a*v, 1.0
			if v < 37 { // beyond that, the 1 is lost beside eᵛ
				power := math.Exp(v)
				s, slope = a*math.Log1p(power), power/(1+power)
			}
			weight = math.Exp(-df*((s-1)*(s-1)/2+special.LogRest(s-1))) * slope / s
			nodes, total = append(nodes, node{s, weight}), total+weight
		}
	}
	for i := range nodes {
		nodes[i].weight /= total
	}
	return nodes
}

// upperLimit returns the δ at which E Φ(tS − δ) is tail, whose normal point is z.
// The logarithm of that mean is concave in δ, so Newton's method converges from
// anywhere. With Halley's correction it takes about two steps.
func upperLimit(nodes []node, t, df, tail, z float64) float64 {
	// The start rests on Wilson and Hilferty's approximation to the quantiles of S.
	quantile := func(z float64) float64 {
		root := max(0, 1-2/(9*df)+z*math.Sqrt(2/(9*df)))
		return root * math.Sqrt(root)
	}
	median := t * quantile(0)
	delta, last := median+math.Hypot(z, t*quantile(math.Copysign(z, t))-median), median
	for range 100 {
		var mean, fall, bend float64 // the last two are its first derivative, negated, and its second
		for _, n := range nodes {
			switch x := t*n.s - delta; {
			case x > 9:
				mean += n.weight
			case x > -z-9:
				density := n.weight * math.Exp(-x*x/2) / (math.Sqrt2 * math.SqrtPi)
				mean, fall, bend = mean+n.weight*math.Erfc(-x/math.Sqrt2)/2, fall+density, bend-x*density
			}
		}
		if fall == 0 { // beyond all nodes
			delta = (delta + last) / 2
			continue
		}
		step := math.Log(mean/tail) * mean / fall
		if correction := step * (bend/fall - fall/mean) / 2; math.Abs(correction) < 0.5 {
			step /= 1 - correction
		}
		delta, last = delta+step, delta
		if math.Abs(step) < 1e-4 { // the next would be about its cube
			break
		}
	}
	return delta
}
