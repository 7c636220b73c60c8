package builtin

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"mkreport/stats/dist"
	"mkreport/stats/interval"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/special"
	"mkreport/stats/wide"
)

// Function declares a function of numbers, or an operator.
type Function struct {
	Name       string
	Parameters []string
	optional   int // how many of the last parameters may be left out
	variadic   bool
	doc        string
	family     string      // of distributions, for a distribution's function
	Kind       result.Kind // KindBool, or else it gives a number
	Cost       float64
	Grows      bool // an infinite value from finite arguments other than 0 is an overflow
	Adds       bool // a sum or difference, whose rounding noise is on the scale of its operands
	NeedsUnits bool // its value turns on the last whole digit of its first argument
	// Narrow marks a function that reads its arguments as float64, except for the first WideArguments.
	Narrow        bool
	WideArguments int

	Apply        func([]wide.Number) (wide.Number, error)
	Block        func(out []float64, arguments [][]float64) bool             // a faster form for many values, which may give up
	Distribution func([]wide.Number) (dist.Distribution, error)              // instead of Apply, for a random function
	FillEach     func(r *rand.Rand, draws []float64, parameters [][]float64) // with Distribution, where the parameters vary
	// Bounds, if set, bounds the function over intervals. Otherwise that follows from its shape
	// in the first argument. By default it turns at most once in each argument.
	Bounds func([]interval.Range) interval.Range
	shape  shape
	median func(parameters []wide.Number) float64 // for a distribution's function of x
}

// Accepts reports whether it takes count arguments.
func (f *Function) Accepts(count int) bool {
	return signature{parameters: f.Parameters, optional: f.optional, variadic: f.variadic}.accepts(count)
}

var functionsByName = sync.OnceValue(func() map[string]*Function {
	byName := map[string]*Function{}
	for _, f := range slices.Concat(elementary(), distributions()) {
		byName[f.Name] = &f
	}
	return byName
})

// FindFunction returns the one with that name, or nil.
func FindFunction(name string) *Function { return functionsByName()[name] }

// ForeignName translates the names of R and of spreadsheets.
func ForeignName(name string) (string, bool) {
	ours, ok := map[string]string{
		"c": "the values with no c(…), as in cut(x, 18, 65), or as a list in the study: [1, 2]", "poly": "x + I(x^2)", "cbind": "only the count of events, and give their total as `trials`",
		"ln": "log", "ceiling": "ceil", "pow": "a^b", "ifelse": "c ? a : b", "if": "c ? a : b", "average": "mean", "rowmeans": "row_mean(a, b, …)", "rowmean": "row_mean",
		"stdev": "sd", "n": "count()", "n_distinct": "distinct", "paste": "concat", "paste0": "concat", "is_na": "missing", "length": "count", "nrow": "count", "gamma": "factorial(x - 1)", "beta": "exp(lbeta(a, b))",
	}[strings.ToLower(name)]
	if ok || len(name) < 2 {
		return ours, ok
	}
	family := map[string]string{
		"norm": "normal", "t": "t", "chisq": "chisq", "f": "f", "beta": "beta", "gamma": "gamma", "exp": "exponential",
		"unif": "uniform", "binom": "binomial", "pois": "poisson", "hyper": "hypergeometric", "nbinom": "negative_binomial",
	}[name[1:]]
	suffix := map[byte]string{'d': "_pdf", 'p': "_cdf", 'q': "_quantile", 'r': "_random"}[name[0]]
	return family + suffix, family != "" && suffix != ""
}

func elementary() []Function {
	one := func(name, doc string, s shape, f func(wide.Number) wide.Number) Function {
		return Function{Name: name, Parameters: oneOperand, doc: doc, Apply: unary(f), shape: s, Cost: 30}
	}
	bounded := func(f Function, bounds func([]interval.Range) interval.Range) Function {
		f.Bounds = bounds
		return f
	}
	growing := func(f Function) Function {
		f.Grows = true
		return f
	}
	two := func(name, a, b, doc string, f func(a, b float64) wide.Number) Function {
		apply := binary(func(a, b wide.Number) wide.Number { return f(a.Float(), b.Float()) })
		return Function{Name: name, Parameters: []string{a, b}, doc: doc, Apply: apply, Narrow: true, Cost: 300}
	}
	mod := bounded(two("mod", "a", "b", "the remainder of a / b, with the sign of b", modulo), ofAll(interval.Range.Mod))
	mod.NeedsUnits = true
	return []Function{
		{Name: "exp", Parameters: oneOperand, doc: "e to the power x", Apply: unary(exp), Block: expBlock, shape: monotone, Grows: true, Cost: 30},
		{Name: "log", Parameters: []string{"x", "base"}, optional: 1, doc: "the logarithm, natural by default", Apply: logarithm, Block: logBlock, shape: monotone, Cost: 30},
		one("log10", "the decimal logarithm", monotone, func(x wide.Number) wide.Number { return wide.New(x.Log10()) }),
		one("log1p", "log(1 + x), accurate near 0", monotone, odd(math.Log1p, func(x wide.Number) wide.Number { return wide.New(x.Log()) })),
		growing(one("expm1", "exp(x) - 1, accurate near 0", monotone, odd(math.Expm1, exp))),
		one("sqrt", "the square root", monotone, wide.Number.Sqrt),
		bounded(one("abs", "the absolute value", nil, wide.Number.Abs), ofOne(interval.Range.Abs)),
		one("sign", "-1, 0 or 1", steps, func(x wide.Number) wide.Number { return wide.New(float64(x.Sign())) }),
		one("floor", "the whole number at or below x", steps, tidied(wide.Number.Floor)),
		one("ceil", "the whole number at or above x", steps, tidied(wide.Number.Ceil)),
		{Name: "round", Parameters: []string{"x", "decimals"}, optional: 1, doc: "the nearest number; halves go away from 0", Apply: round, shape: rounded, Cost: 200},
		{Name: "min", Parameters: twoOperands, variadic: true, doc: "the least argument", Apply: fold(wide.Min), Bounds: ofAll(interval.Range.Min)},
		{Name: "max", Parameters: twoOperands, variadic: true, doc: "the greatest argument", Apply: fold(wide.Max), Bounds: ofAll(interval.Range.Max)},
		mod,
		growing(two("choose", "n", "k", "the binomial coefficient", special.Choose)),
		growing(one("factorial", "x!, which is Γ(x + 1)", gammaLike(-1), func(x wide.Number) wide.Number { return special.Factorial(x.Float()) })),
		one("lgamma", "log |Γ(x)|", gammaLike(0), logGamma),
		two("lbeta", "a", "b", "the logarithm of the beta function", func(a, b float64) wide.Number { return wide.New(special.LogBeta(a, b)) }),
		one("logit", "log(x / (1 - x))", monotone, func(p wide.Number) wide.Number { return wide.New(p.Div(wide.One.Sub(p)).Log()) }),
		{Name: "logistic", Parameters: oneOperand, doc: "1 / (1 + exp(-x))", Apply: unary(logistic), Block: logisticBlock, shape: monotone, Cost: 30},
		one("sin", "the sine, of radians", wave(math.Pi/2), odd(math.Sin, nil)),
		one("cos", "the cosine", wave(0), func(x wide.Number) wide.Number { return wide.New(math.Cos(x.Float())) }),
		one("tan", "the tangent", tangent, odd(math.Tan, nil)),
		one("asin", "the inverse sine", monotone, odd(math.Asin, nil)),
		one("acos", "the inverse cosine", monotone, func(x wide.Number) wide.Number { return wide.New(math.Acos(x.Float())) }),
		one("atan", "the inverse tangent", monotone, odd(math.Atan, nil)),
		two("atan2", "y", "x", "the angle of the point (x, y)", func(y, x float64) wide.Number { return wide.New(math.Atan2(y, x)) }),
		growing(one("sinh", "the hyperbolic sine", monotone, odd(math.Sinh, func(x wide.Number) wide.Number { return cosh(x).Scale(float64(x.Sign())) }))),
		growing(one("cosh", "the hyperbolic cosine", even, cosh)),
		one("tanh", "the hyperbolic tangent", monotone, odd(math.Tanh, nil)),
		one("asinh", "the inverse of sinh", monotone, odd(math.Asinh, func(x wide.Number) wide.Number { return acosh(x.Abs()).Scale(float64(x.Sign())) })),
		one("acosh", "the inverse of cosh", monotone, acosh),
		one("atanh", "the inverse of tanh: Fisher's z", monotone, odd(math.Atanh, nil)),
		{Name: "missing", Parameters: oneOperand, doc: "whether x is missing or undefined"},
	}
}

// tidied keeps rounding noise from moving the step of a function: floor(0.29 * 100) is 29.
func tidied(f func(wide.Number) wide.Number) func(wide.Number) wide.Number {
	return func(x wide.Number) wide.Number {
		if whole := math.Round(x.Float()); x.FitsFloat() && wide.Indistinct(x.Float(), whole) {
			return wide.New(whole)
		}
		return f(x)
	}
}

func exp(x wide.Number) wide.Number { return wide.Exp(x.Float()) }

func logistic(x wide.Number) wide.Number { return wide.One.Div(wide.One.Add(exp(x.Neg()))) }

func cosh(x wide.Number) wide.Number { return exp(x).Add(exp(x.Neg())).Scale(0.5) }

func acosh(x wide.Number) wide.Number {
	if x.Float() > 1e150 {
		return wide.New(x.Log() + math.Ln2)
	}
	return wide.New(math.Acosh(x.Float()))
}

// odd extends a function that is close to x near 0. Where float64 overflows it
// turns to large, if there is one.
func odd(f func(float64) float64, large func(wide.Number) wide.Number) func(wide.Number) wide.Number {
	return func(x wide.Number) wide.Number {
		if math.Abs(x.Float()) < 1e-100 {
			return x
		}
		y := f(x.Float())
		if math.IsInf(y, 0) && large != nil && math.Abs(x.Float()) > 1 {
			return large(x)
		}
		return wide.New(y)
	}
}

func logarithm(x []wide.Number) (wide.Number, error) {
	if len(x) == 1 {
		return wide.New(x[0].Log()), nil
	}
	if x[1] == wide.One || x[1].Sign() <= 0 {
		return wide.Number{}, errors.New("a base must be above 0 and not 1")
	}
	log := x[0].Log() / x[1].Log()
	if whole := wide.New(math.Round(log)); x[1].Pow(whole) == x[0] {
		return whole, nil
	}
	return wide.New(log), nil
}

func logGamma(x wide.Number) wide.Number {
	switch size := math.Abs(x.Float()); {
	case size < 1e-100:
		return wide.New(-x.Abs().Log())
	case x.Float() > 1e100:
		return x.Scale(x.Log() - 1)
	}
	return wide.New(special.LogGamma(x.Float()))
}

func modulo(a, b float64) wide.Number {
	if times := math.Round(a / b); times != 0 && a != math.Trunc(a) && wide.Indistinct(a, times*b) { // mod(0.3, 0.1) leaves only noise
		return wide.Number{}
	}
	rest := math.Mod(a, b)
	if rest != 0 && (rest < 0) != (b < 0) {
		rest += b
	}
	return wide.New(rest)
}

func round(x []wide.Number) (wide.Number, error) {
	nearest := func(x wide.Number) wide.Number {
		if math.IsInf(x.Float(), 0) {
			return x
		}
		return wide.New(math.Round(x.Float()))
	}
	if len(x) == 1 {
		return nearest(x[0]), nil
	}
	switch decimals := x[1].Float(); {
	case !x[1].IsInteger() || math.Abs(decimals) > 300:
		return wide.Number{}, errors.New("the decimals must be a whole number from -300 to 300")
	case decimals <= 0:
		unit := wide.Pow10(-decimals)
		return nearest(x[0].Div(unit)).Mul(unit), nil
	case math.Abs(x[0].Float()) >= 1e15:
		return x[0], nil
	default:
		return printed.Fixed(x[0], int(decimals)).Value, nil
	}
}

func fold(pick func(a, b wide.Number) wide.Number) func([]wide.Number) (wide.Number, error) {
	return func(x []wide.Number) (wide.Number, error) {
		best := x[0]
		for _, next := range x[1:] {
			best = pick(best, next)
		}
		return best, nil
	}
}
