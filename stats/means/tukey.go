package means

import (
	"math"

	"mkreport/stats/dist"
	"mkreport/stats/solve"
	"mkreport/stats/special"
	"mkreport/stats/wide"
)

// tukey is the distribution of the largest |t| among all pairs of several means,
// which is the studentised range over √2.
type tukey struct {
	*normalRange
	df float64
}

// beyond returns the chance that the largest |t| exceeds t.
//
// With s the estimated standard deviation over the true one, it is the mean over
// s of the same chance for normal variables at t·s. That is a multiple, from 1
// to the number of pairs, of one pair's chance, whose mean is the plain p-value.
// So only the multiple is integrated, and the smallest p-values keep their digits.
// The integrands are smooth bells, for which equal steps converge very fast.
func (d tukey) beyond(t float64) wide.Number {
	plain := dist.TwoSided(d.df, t)
	if d.means <= 2 || plain.IsNaN() {
		return plain
	}
	multiple := d.multiple(t)
	if d.df != dist.NormalDF {
		// The weight of u = log s peaks near centre, where it is about 1/√(2 df) wide.
		centre, step := -math.Log1p(t*t/d.df)/2, min(0.5/math.Sqrt(2*d.df), 0.1)
		logWeight := func(u float64) float64 {
			return dist.TwoSided(dist.NormalDF, t*math.Exp(u)).Log() - d.df/2*special.ExpRest(2*u)
		}
		peak, sum, total := logWeight(centre), 0.0, 0.0
		for _, way := range [...]float64{step, -step} {
			for u := centre + way/2; ; u += way {
				weight := math.Exp(logWeight(u) - peak)
				if !(weight > 1e-15) {
					break
				}
				sum, total = sum+weight*d.multiple(t*math.Exp(u)), total+weight
			}
		}
		multiple = sum / total
	}
	return wide.Min(plain.Scale(multiple), wide.One)
}

// normalRange is the distribution of the range of several normal means. It keeps what it has computed,
// since every contrast asks for dozens of values of one smooth function.
type normalRange struct {
	means float64
	known [(widestRange + 1) * pointsPerUnit]float64 // the multiples at even steps from 0, or 0 if unknown
}

const (
	widestRange   = 20 // beyond this z, two pairs at once are too rare to count
	pointsPerUnit = 32
)

// multiple returns the chance that some pair of the means differs by over z standard
// errors, as a multiple of the chance for one pair. It follows the polynomial
// through the nearest ten points, by the barycentric formula.
func (d *normalRange) multiple(z float64) float64 {
	if z > widestRange {
		return d.means * (d.means - 1) / 2
	}
	weights := [...]float64{1, -9, 36, -84, 126, -126, 84, -36, 9, -1}
	place := z * pointsPerUnit
	first := max(0, int(place)-len(weights)/2+1)
	var sum, total float64
	for i, weight := range weights {
		point := first + i
		if d.known[point] == 0 {
			d.known[point] = d.integrate(float64(point) / pointsPerUnit)
		}
		if math.Abs(place-float64(point)) < 1e-15 {
			return d.known[point]
		}
		weight /= place - float64(point)
		sum, total = sum+weight*d.known[point], total+weight
	}
	return sum / total
}

// integrate computes one multiple.
func (d *normalRange) integrate(z float64) float64 {
	below := func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }
	const step, reach = 0.2, 8.5
	width, sum := z*math.Sqrt2, 0.0
	for top := width/2 - reach; top < width/2+reach; top += step {
		// The largest mean is at top, and some other lies more than width below it.
		all := below(top)
		sum -= math.Exp((d.means-1)*math.Log(all)-top*top/2) * math.Expm1((d.means-1)*math.Log1p(-below(top-width)/all))
	}
	return d.means * sum * step / (math.Sqrt2 * math.SqrtPi) / (2 * below(-z))
}

// critical returns the t that all pairs stay within, with that chance. It lies
// between that of one pair and Bonferroni's.
func (d tukey) critical(level float64) float64 {
	least, most := dist.Critical(d.df, level), dist.Critical(d.df, 1-(1-level)/(d.means*(d.means-1)/2))
	if d.means <= 2 {
		return least
	}
	t, err := solve.Brent(func(t float64) float64 { return d.beyond(t).Log() - math.Log1p(-level) }, least, most*(1+1e-9))
	if err != nil {
		return math.NaN()
	}
	return t
}
