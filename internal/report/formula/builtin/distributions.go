package builtin

import (
	"errors"
	"math"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/stats/dist"
	"mkreport/stats/wide"
)

// distributions derives five functions from each family of distributions.
func distributions() []Function {
	var functions []Function
	for _, family := range dist.Families {
		distribution := func(arguments []wide.Number) (dist.Distribution, error) {
			parameters := lists.Map(arguments, wide.Number.Float)
			d := family.New(parameters)
			return d, d.Validate()
		}
		quantileCost := 6000.0
		if family.Counts {
			quantileCost = 20_000
		}
		declare := func(suffix, argument, doc string, cost float64, value func(dist.Distribution, wide.Number) (wide.Number, error)) Function {
			if slices.Contains([]string{"normal", "uniform", "exponential"}, family.Name) { // which need no iteration
				cost = 200
			}
			return Function{
				Name: family.Name + suffix, Parameters: slices.Concat([]string{argument}, family.Parameters), doc: doc,
				family: family.Name, Cost: cost, Narrow: true, WideArguments: 1,
				Apply: func(x []wide.Number) (wide.Number, error) {
					d, err := distribution(x[1:])
					if err != nil {
						return wide.Number{}, err
					}
					return value(d, x[0])
				},
			}
		}
		at := func(suffix, doc string, cost float64, value func(dist.Distribution, float64) wide.Number) Function {
			f := declare(suffix, "x", doc, cost, func(d dist.Distribution, x wide.Number) (wide.Number, error) {
				if x.FitsFloat() {
					return value(d, x.Float()), nil
				}
				return beyondFloat(func(x float64) wide.Number { return value(d, x) }, x)
			})
			f.median = func(parameters []wide.Number) float64 {
				d, _ := distribution(parameters) // an invalid one gives NaN
				return d.Quantile(wide.New(0.5))
			}
			f.Bounds = closedForm(family.Name, suffix)
			if family.Counts {
				f.shape = ofCount(suffix == "_pdf")
			}
			return f
		}
		inverse := declare("_quantile", "p", "the least x with P(X ≤ x) ≥ p", quantileCost, quantile)
		inverse.shape = monotone
		if family.Counts {
			inverse.shape = steps
		}
		density := at("_pdf", "the density, or P(X = x)", 300, dist.Distribution.PDF)
		density.Block = func(out []float64, x [][]float64) bool { return family.Densities(out, x[0], x[1:]) }
		functions = append(functions,
			density,
			at("_cdf", "P(X ≤ x)", 2000, dist.Distribution.CDF),
			at("_sf", "P(X > x)", 2000, dist.Distribution.SF),
			inverse,
			Function{Name: family.Name + "_random", Parameters: family.Parameters, doc: "a random draw, in a simulation", family: family.Name, Cost: 100, Distribution: distribution, FillEach: family.FillEach},
		)
	}
	return functions
}

func quantile(d dist.Distribution, p wide.Number) (wide.Number, error) {
	if p.Sign() < 0 || wide.One.Less(p) {
		return p, errors.New("p must be from 0 to 1")
	}
	x, tail := d.Quantile(p), d.CDF
	if wide.IsNormal(x) || p.IsZero() || p == wide.One || !math.IsInf(x, 0) && !d.CDF(0).IsZero() {
		return wide.New(x), nil
	}
	if math.IsInf(x, 1) {
		p, tail = wide.One.Sub(p), d.SF
	}
	edge, height, power, err := powerLaw(tail, x)
	if err != nil || power == 0 {
		return p, ErrTooWide
	}
	return p.Div(height).Pow(wide.New(1 / power)).Scale(edge), nil
}

// beyondFloat returns f(x) for an x that float64 cannot hold.
func beyondFloat(f func(float64) wide.Number, x wide.Number) (wide.Number, error) {
	edge, height, power, err := powerLaw(f, x.Float())
	return x.Div(wide.New(edge)).Pow(wide.New(power)).Mul(height), err
}

// powerLaw fits f(x) = height (x/edge)^power at the edge of float64's range that
// is on the way to a signed 0 or infinity. There the functions of each distribution are
// of that form, unless its parameters are as extreme.
func powerLaw(f func(float64) wide.Number, toward float64) (edge float64, height wide.Number, power float64, err error) {
	edge, step := math.Copysign(0x1p-1000, toward), 0x1p300
	if math.Abs(toward) > 1 {
		edge, step = 1/edge, 1/step
	}
	height = f(edge)
	middle, inner := f(edge*step), f(edge*step*step)
	if height == middle && middle == inner {
		return edge, height, 0, nil
	}
	power = middle.Div(height).Log() / math.Log(step)
	if check := inner.Div(middle).Log() / math.Log(step); !(math.Abs(check-power) <= 1e-12*max(1, math.Abs(power))) {
		err = ErrTooWide
	}
	return edge, height, power, err
}

// ErrTooWide is the error of a function that needs float64 arguments.
var ErrTooWide = errors.New("needs arguments from 1e-308 to 1e308 in size")
