package formula

import (
	"errors"
	"slices"

	"mkreport/stats/dist"
	"mkreport/stats/wide"
)

// distributions derives five functions from each family of laws.
func distributions() []function {
	var functions []function
	for _, family := range dist.Families {
		law := func(arguments []wide.Number) (dist.Law, error) {
			parameters := make([]float64, len(arguments))
			for i, argument := range arguments {
				parameters[i] = argument.Float()
			}
			law := family.New(parameters)
			return law, law.Validate()
		}
		at := func(suffix, doc string, cost float64, value func(dist.Law, float64) wide.Number) function {
			return function{
				name: family.Name + suffix, parameters: slices.Concat(oneOperand, family.Parameters), doc: doc, cost: cost, narrow: true,
				apply: func(x []wide.Number) (wide.Number, error) {
					law, err := law(x[1:])
					if err != nil {
						return wide.Number{}, err
					}
					return value(law, x[0].Float()), nil
				},
			}
		}
		quantile := func(x []wide.Number) (wide.Number, error) {
			law, err := law(x[1:])
			if err == nil && (x[0].Sign() < 0 || wide.One.Less(x[0])) {
				err = errors.New("p must be from 0 to 1")
			}
			if err != nil {
				return wide.Number{}, err
			}
			return wide.New(law.Quantile(x[0])), nil
		}
		for _, f := range []function{
			at("_pdf", "the density, or P(X = x)", 300, dist.Law.PDF),
			at("_cdf", "P(X ≤ x)", 2000, dist.Law.CDF),
			at("_sf", "P(X > x)", 2000, dist.Law.SF),
			{
				name: family.Name + "_quantile", parameters: slices.Concat([]string{"p"}, family.Parameters),
				doc: "the least x with P(X ≤ x) ≥ p", cost: 20_000, narrow: true, wideArguments: 1, apply: quantile,
			},
			{name: family.Name + "_random", parameters: family.Parameters, doc: "a random draw, in a simulation", cost: 100, law: law},
		} {
			f.family = family.Name
			functions = append(functions, f)
		}
	}
	return functions
}
