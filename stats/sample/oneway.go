package sample

import (
	"errors"
	"fmt"
	"math"

	"mkreport/stats/dist"
	"mkreport/stats/wide"
)

// OneWay is the outcome of a one-way analysis of variance. F and P are NaN if
// nothing varies within the groups.
type OneWay struct {
	Between, Within float64 // sums of squares
	F, DF1, DF2     float64
	P               wide.Number
}

// PooledOneWay tests whether k groups of one variance have equal means.
//
//	F = [Σ nᵢ(x̄ᵢ − x̄)² / (k − 1)] / [Σ (nᵢ − 1)sᵢ² / (N − k)]
func PooledOneWay(groups []Moments) (OneWay, error) {
	if len(groups) < 2 {
		return OneWay{}, fmt.Errorf("an analysis of variance needs at least 2 groups, not %d", len(groups))
	}
	k := float64(len(groups))
	total, between := weightedSpread(groups, func(g Moments) float64 { return g.N })
	test := OneWay{Between: between, DF1: k - 1, DF2: total - k}
	for _, g := range groups {
		if g.N > 1 {
			test.Within += (g.N - 1) * g.Variance
		}
	}
	switch {
	case test.DF2 < 1:
		return OneWay{}, errors.New("an analysis of variance needs a group with at least 2 values")
	case !isFinite(test.Between) || !isFinite(test.Within):
		return OneWay{}, errNotFinite
	}
	return test.with(test.Between / test.DF1 / (test.Within / test.DF2)), nil
}

// WelchOneWay tests whether k groups have equal means, whatever their
// variances. With wᵢ = nᵢ/sᵢ², the weighted mean x̃ and
// h = Σ (1 − wᵢ/Σw)² / (nᵢ − 1) / (k² − 1),
//
//	F = Σ wᵢ(x̄ᵢ − x̃)² / (k − 1) / (1 + 2(k − 2)h), on k − 1 and 1/3h degrees of freedom
func WelchOneWay(groups []Moments) (OneWay, error) {
	test, err := PooledOneWay(groups)
	if err != nil {
		return OneWay{}, err
	}
	weight := func(g Moments) float64 { return g.N / g.Variance }
	total, spread := weightedSpread(groups, weight)
	k, h := float64(len(groups)), 0.0
	for _, g := range groups {
		if g.N < 2 {
			return OneWay{}, errors.New("unequal variances need at least 2 values in each group")
		}
		h += math.Pow(1-weight(g)/total, 2) / (g.N - 1) / (k*k - 1)
	}
	test.DF2 = 1 / (3 * h)
	return test.with(spread / (k - 1) / (1 + 2*(k-2)*h)), nil
}

// weightedSpread returns Σw and Σw(x̄ − x̃)², where x̃ is the weighted mean of the means.
func weightedSpread(groups []Moments, weight func(Moments) float64) (total, spread float64) {
	centre := 0.0
	for _, g := range groups {
		total += weight(g)
		centre += weight(g) / total * (g.Mean - centre)
	}
	for _, g := range groups {
		spread += weight(g) * (g.Mean - centre) * (g.Mean - centre)
	}
	return total, spread
}

func (test OneWay) with(f float64) OneWay {
	test.F, test.P = math.NaN(), wide.New(math.NaN())
	if isFinite(f) {
		test.F, test.P = f, dist.F{DF1: test.DF1, DF2: test.DF2}.SF(f)
	}
	return test
}
