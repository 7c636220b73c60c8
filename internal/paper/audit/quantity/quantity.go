// Package quantity tells what kind of number a name stands for, whether the
// name heads a column of output ("std.error") or stands in a manuscript ("SE").
package quantity

// Kind is a kind of statistical quantity.
type Kind uint8

// The kinds. Where a heading names several, as "se(coef)" does, the later wins.
const (
	Unknown Kind = iota
	Estimate
	Ratio
	Count
	Share
	Mean
	Median
	Correlation
	EffectSize
	Index // of fit or reliability, such as R², AIC or α
	Variance
	Statistic
	Minimum
	Maximum
	FirstQuartile
	ThirdQuartile
	DF
	SD
	SE
	// Interval, Quartiles and Range each name two numbers.
	Interval
	Quartiles
	Range
	Lower
	Upper
	P
	// Spread is an unnamed number after ± or in brackets, and From and To are the
	// ends of an unnamed range.
	Spread
	From
	To

	Kinds // how many there are
)

// Name is a kind, and for some kinds the symbol that tells one from another.
type Name struct {
	Kind   Kind
	Symbol string // such as "t" or "r2"
}

// Ends returns the kinds of the two numbers that k names, or else From and To.
func (k Kind) Ends() (low, high Kind) {
	switch k {
	case Interval, Lower, Upper:
		return Lower, Upper
	case Quartiles, FirstQuartile, ThirdQuartile:
		return FirstQuartile, ThirdQuartile
	case Range, Minimum, Maximum:
		return Minimum, Maximum
	}
	return From, To
}

// IsPair reports whether k names two numbers.
func (k Kind) IsPair() bool { return k == Interval || k == Quartiles || k == Range }

// IsEnd reports whether k is one end of an interval or range.
func (k Kind) IsEnd() bool {
	low, high := k.Ends()
	return k == low || k == high
}

// IsSpread reports whether k measures scatter in the units of an estimate.
func (k Kind) IsSpread() bool { return k == SD || k == SE || k == Spread }

// Centre returns what a number with no name is if one of kind k follows it.
func (k Kind) Centre() Kind {
	switch k {
	case SD:
		return Mean
	case SE:
		return Estimate
	}
	return Unknown
}

// IsTest reports whether k is a part of a test.
func (k Kind) IsTest() bool { return k == Statistic || k == DF || k == P }

// Follows reports whether k qualifies an estimate, and so usually stands after one.
func (k Kind) Follows() bool { return k.IsEnd() || k.IsPair() || k.IsSpread() || k.IsTest() }

// Mirrored returns what k becomes when signs are reversed.
func (k Kind) Mirrored() Kind {
	switch low, high := k.Ends(); k {
	case low:
		return high
	case high:
		return low
	}
	return k
}

// Fit says how readily a manuscript gives a result of one kind under the name
// of another, from 1 for the same kind down to nearly 0.
func Fit(typed, result Kind) float64 {
	const never, seldom, sometimes, often = 0.001, 0.02, 0.15, 0.6
	isLocation := func(k Kind) bool { return k == Estimate || k == Ratio || k == Share || k == Mean || k == Median }
	switch {
	case typed == result && typed != Unknown:
		return 1
	case typed == Unknown && result.IsTest(), typed == Unknown && result.IsSpread():
		return seldom
	case typed == Unknown && result.IsEnd():
		return sometimes
	case typed == Unknown:
		return often
	case typed == Share && (result == Minimum || result == Maximum), (typed == Share || typed == Index) && result == Variance:
		return sometimes
	case typed == Spread && result.IsSpread(), typed.IsSpread() && result == Spread:
		return 1
	case typed.IsEnd() && result.IsEnd():
		return fitOfEnds(typed, result)
	case typed == Spread && result == Share, typed == Share && result == Spread:
		return often
	case typed == Spread && (result == Statistic || result.IsPair()):
		return sometimes
	case (typed == From || typed == To || typed == Minimum || typed == Maximum) && (isLocation(result) || result == Unknown):
		return 2 * seldom
	case result == Unknown && typed.IsEnd():
		return 0.05
	case result == Unknown && typed == Ratio:
		return 0.15
	case typed == Estimate && (result == Index || result == Variance):
		return seldom
	case result == Unknown && !typed.Follows(), typed == Index && result == Share:
		return often / 2
	case result == Unknown, typed.IsSpread() && result.IsSpread(), typed == DF && result == Count, typed == Count && result == DF:
		return seldom
	case typed.Follows() || result.Follows():
		return never
	case result == Estimate && typed != Count && typed != Index:
		return often
	case typed == Estimate && result != Count, typed == Share && (result == Index || isLocation(result)):
		return often / 2
	case isLocation(typed) && isLocation(result), typed == Index && result == Estimate:
		return seldom
	}
	return never
}

func fitOfEnds(typed, result Kind) float64 {
	typedLow, _ := typed.Ends()
	resultLow, _ := result.Ends()
	switch {
	case (typed == typedLow) != (result == resultLow):
		return 0.002
	case typedLow == From && resultLow == Minimum:
		return 0.4
	case typedLow == From || resultLow == From:
		return 1
	}
	return 0.01
}
