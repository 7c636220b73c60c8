// Package printed reads and writes numbers as journals print them.
//
// A printed [Number] is a claim of a certain precision: 0.10 stands for
// anything from 0.095 to 0.105, and "< .001" for anything below 0.001. [Parse]
// makes one from text, and the formatting functions make one from a value.
// [Number.Admits] tests a value against the claim, and [Number.String],
// [Number.TeX] and [Number.Parts] write it.
package printed

import (
	"math"
	"strconv"
	"strings"

	"mkreport/stats/wide"
)

// Relation says how the true value stands to the printed one.
type Relation uint8

// The relations.
const (
	Equal Relation = iota
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
)

// String returns the relation's sign, which is empty for [Equal].
func (r Relation) String() string { return [...]string{"", "<", "≤", ">", "≥"}[r] }

// Number is a number as printed. Make one by parsing or formatting.
type Number struct {
	Relation Relation
	Value    wide.Number // 28.8% has the value 0.288

	negative        bool
	whole, fraction string // the digits on each side of the point; whole is empty in .05
	exponent        int64  // the printed power of ten
	form            form
	percent         bool
}

type form uint8

const (
	positional form = iota // 25.6
	scientific             // 8.00 × 10⁶
	barePower              // 10¹⁰⁰
)

// Digits returns the digits before any power of ten, leading zeros included:
// "0036" for 0.036.
func (n Number) Digits() string { return n.whole + n.fraction }

// Decimals counts the digits after the point.
func (n Number) Decimals() int { return len(n.fraction) }

// Precision counts the significant digits: 2 for 0.036, 3 for 8.00 × 10⁶.
func (n Number) Precision() int { return len(strings.TrimLeft(n.Digits(), "0")) }

// IsPercent reports whether n is printed with a percent sign.
func (n Number) IsPercent() bool { return n.percent }

// IsWhole reports whether n is printed as a count is: with no point, power,
// percent sign or relation.
func (n Number) IsWhole() bool {
	return n.whole != "" && n.fraction == "" && n.form == positional && !n.percent && n.Relation == Equal
}

// Place returns the power of ten of the last digit's value: -2 for 0.10, 4 for
// 8.00 × 10⁶ and -3 for 28.8%.
func (n Number) Place() int64 {
	place := n.exponent - int64(len(n.fraction))
	if n.percent {
		place -= 2
	}
	return place
}

// WithDigits returns n with other digits, and that number of them after the point.
func (n Number) WithDigits(digits string, decimals int) Number {
	digits = strings.Repeat("0", max(0, decimals-len(digits))) + digits
	point := len(digits) - decimals
	whole := strings.TrimLeft(digits[:point], "0")
	if whole == "" && (n.whole != "" || decimals == 0) {
		whole = "0"
	}
	n.whole, n.fraction = whole, digits[point:]
	if n.form == barePower {
		n.form = scientific
	}
	return n.valued()
}

// Shifted returns n × 10^power, with the same significant digits.
func (n Number) Shifted(power int) Number {
	if n.form != positional {
		n.exponent += int64(power)
		return n.valued()
	}
	decimals := len(n.fraction) - power
	return n.WithDigits(n.Digits()+strings.Repeat("0", max(0, -decimals)), max(0, decimals))
}

// Neg returns n with the other sign.
func (n Number) Neg() Number {
	n.negative, n.Value = !n.negative, n.Value.Neg()
	return n
}

// AsPercent returns n's digits read as a percentage: 28.8 becomes 28.8%.
func (n Number) AsPercent() Number {
	n.percent = true
	return n.valued()
}

// Range returns the least and the greatest value that n stands for. One end is
// infinite if n is a bound.
func (n Number) Range() (low, high wide.Number) {
	switch {
	case n.Relation == Less, n.Relation == LessOrEqual:
		return wide.New(math.Inf(-1)), n.Value
	case n.Relation != Equal:
		return n.Value, wide.New(math.Inf(1))
	case !n.Value.IsFinite():
		return n.Value, n.Value
	}
	digits, place := n.Digits(), n.Place()-1
	high = decimal(digits, "5", place)
	low = high.Neg()
	if !n.Value.IsZero() {
		low = decimal(decrement(digits), "5", place)
	}
	if n.negative {
		return high.Neg(), low.Neg()
	}
	return low, high
}

// Admits reports whether x rounds to n, or satisfies it if n is a bound.
// A value half-way between two roundings is admitted by both.
func (n Number) Admits(x wide.Number) bool { return !x.IsNaN() && n.Side(x) == 0 }

// Side returns -1 if x is too small for n to admit it, 1 if it is too large,
// and 0 otherwise.
func (n Number) Side(x wide.Number) int {
	low, high := n.Range()
	if side := n.compare(x, low); side < 0 || side == 0 && n.Relation == Greater {
		return -1
	}
	if side := n.compare(x, high); side > 0 || side == 0 && n.Relation == Less {
		return 1
	}
	return 0
}

// Arithmetic leaves a value that should lie on an edge a little off it. The
// allowance is relative, but no more than a sliver of the last digit, unless
// that is finer than the last few bits.
const (
	floatError   = 1e-12
	shareOfDigit = 1e-3
	lastBits     = 1e-15
	judgedDigits = 15 // float64 holds no more for certain
)

// compare orders x and an edge of n's range, with an allowance for float error.
func (n Number) compare(x, edge wide.Number) int {
	if gap := x.Sub(edge).Abs(); gap.Less(edge.Abs().Scale(floatError)) && edge.IsFinite() {
		allowance := wide.Pow10(float64(n.Place())).Scale(shareOfDigit)
		if unjudged := int64(n.Precision() - judgedDigits); unjudged > 0 {
			allowance = wide.Pow10(float64(n.Place() + unjudged))
		}
		if gap.Less(wide.Max(allowance, edge.Abs().Scale(lastBits))) {
			return 0
		}
	}
	return x.Cmp(edge)
}

// valued returns n with the Value that its digits spell.
func (n Number) valued() Number {
	n.Value = decimal(n.whole, n.fraction, n.Place())
	if n.negative && !n.Value.IsZero() {
		n.Value = n.Value.Neg()
	}
	return n
}

// decimal returns the integer whose digits are head and then tail, × 10^place.
func decimal(head, tail string, place int64) wide.Number {
	// With both factors exact in float64, one operation rounds correctly.
	if len(head)+len(tail) <= 15 && -22 <= place && place <= 22 {
		var integer float64
		for _, digits := range [...]string{head, tail} {
			for i := range len(digits) {
				integer = 10*integer + float64(digits[i]-'0')
			}
		}
		if place < 0 {
			return wide.New(integer / math.Pow10(int(-place)))
		}
		return wide.New(integer * math.Pow10(int(place)))
	}
	value, err := wide.Parse("0" + head + tail + "e" + strconv.FormatInt(place, 10))
	if err != nil {
		return wide.Pow10(float64(place))
	}
	return value
}

// decrement subtracts one from the positive integer that digits spell.
func decrement(digits string) string {
	kept := strings.TrimRight(digits, "0")
	if kept == "" {
		return digits
	}
	last := len(kept) - 1
	return kept[:last] + string(rune(kept[last]-1)) + strings.Repeat("9", len(digits)-len(kept))
}

// increment adds one to the integer that digits spell.
func increment(digits string) string {
	kept := strings.TrimRight(digits, "9")
	zeros := strings.Repeat("0", len(digits)-len(kept))
	if kept == "" {
		return "1" + zeros
	}
	last := len(kept) - 1
	return kept[:last] + string(rune(kept[last]+1)) + zeros
}
