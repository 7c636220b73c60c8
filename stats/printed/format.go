package printed

import (
	"math"
	"strings"

	"mkreport/stats/wide"
)

const (
	defaultDigits    = 4
	scientificDigits = 3
	reliableDigits   = 12  // beyond these, a computed value's digits are float error
	wideDigits       = 14  // the digits that survive scaling from beyond float64's range
	mostDigits       = 300 // bounds the digits that a caller may ask for

	// The powers of ten between which a number is written out.
	smallestWritten = -4
	largestWritten  = 5
	largestInteger  = 15
)

// Default prints x as running text would: about four significant digits, an
// ordinary integer in full, and a power of ten if x is very large or small.
// A value with fewer digits, such as 0.5, is not padded.
func Default(x wide.Number) Number {
	if !x.IsFinite() || x.IsZero() {
		return Fixed(x, 0)
	}
	digits, exponent := x.Digits(reliableDigits)
	needed := len(strings.TrimRight(digits, "0"))
	switch {
	case x.IsInteger() && exponent < reliableDigits:
		return Fixed(x, 0)
	case exponent < smallestWritten || exponent > largestWritten:
		return powerOfTen(x, min(needed, scientificDigits))
	case exponent >= int64(min(needed, defaultDigits))-1:
		return Fixed(x, 0)
	}
	return Significant(x, min(needed, defaultDigits))
}

// Significant prints x to the given number of significant digits. It uses a power of ten
// if x is very small, or if zeros would have to stand for unknown digits.
func Significant(x wide.Number, digits int) Number {
	digits = max(1, min(digits, mostDigits))
	if !x.IsFinite() || x.IsZero() {
		return Fixed(x, digits-1)
	}
	n := powerOfTen(x, digits)
	if n.exponent < smallestWritten || n.exponent >= int64(digits) {
		return n
	}
	return Number{negative: n.negative, whole: "0"}.WithDigits(n.Digits(), int(-n.Place()))
}

// Fixed prints x with the given number of decimals, rounding halves away from zero.
// From 10¹⁶, where float64 holds no units digit, it prints as [Default].
func Fixed(x wide.Number, decimals int) Number { return fixed(x, decimals, false) }

// Integer prints x rounded to a whole number, with all its digits.
func Integer(x wide.Number) Number { return Fixed(x, 0) }

// Percent prints the proportion x as a percentage with that number of decimals. Where
// that would round a share to none or to all, it prints < 0.1% or > 99.9%.
func Percent(x wide.Number, decimals int) Number {
	n := fixed(x, decimals, true)
	step := math.Pow10(-2 - len(n.fraction))
	switch share := x.Float(); {
	case n.Value.IsZero() && share > floatError:
		n = fixed(wide.New(step), decimals, true)
		n.Relation = Less
	case n.Value.Float() == 1 && share < 1-floatError:
		n = fixed(wide.New(1-step), decimals, true)
		n.Relation = Greater
	}
	return n
}

// PValue prints a p-value as .036, or as < .001 or > .999 where three decimals
// would suggest certainty.
func PValue(p wide.Number) Number {
	if below := (Number{Relation: Less, fraction: "001"}).valued(); below.Admits(p) {
		return below
	}
	if above := (Number{Relation: Greater, fraction: "999"}).valued(); above.Admits(p) && p.Less(wide.New(1-floatError)) {
		return above
	}
	return Fixed(p, 3).WithoutLeadingZero()
}

// WithoutLeadingZero returns 0.36 as .36, the custom for what cannot exceed 1.
func (n Number) WithoutLeadingZero() Number {
	if n.whole == "0" && n.fraction != "" {
		n.whole = ""
	}
	return n
}

// Like prints x in n's notation and precision, to stand beside n. Where that
// would hide x, because n is a bound or x would print as 0, it shows more.
func (n Number) Like(x wide.Number) Number { return n.LikeExtra(x, 0) }

// Beside is [Number.Like] with one more digit, which shows how near a miss was,
// and at least two significant ones. A whole number beside another stays whole.
func (n Number) Beside(x wide.Number) Number {
	like := n.Like(x)
	if n.IsWhole() && x.IsInteger() {
		return like
	}
	if n.Relation == Equal {
		like = n.LikeExtra(x, 1)
	}
	if like.Precision() < 2 && like.Value != x && x.IsFinite() {
		return n.twoDigits(x)
	}
	return like
}

// LikeExtra is [Number.Like] with extra more digits.
func (n Number) LikeExtra(x wide.Number, extra int) Number {
	if !x.IsFinite() || x.IsZero() && n.form != positional || !n.Value.IsFinite() {
		return Default(x)
	}
	if n.Relation != Equal {
		extra++
	}
	if n.form == barePower {
		return powerOfTen(x, scientificDigits+extra)
	}
	if n.form == scientific {
		return powerOfTen(x, n.Precision()+extra)
	}
	like := fixed(x, len(n.fraction)+extra, n.percent)
	if like.Value.IsZero() && !x.IsZero() && !n.Value.IsZero() {
		return n.twoDigits(x)
	}
	return n.withOwnZero(like)
}

func (n Number) twoDigits(x wide.Number) Number {
	like := Significant(x, 2)
	if n.percent && like.form == positional {
		like = fixed(x, int(-like.Place())-2, true)
	}
	return n.withOwnZero(like)
}

// withOwnZero drops the other number's leading zero if n has none.
func (n Number) withOwnZero(other Number) Number {
	if n.whole == "" {
		return other.WithoutLeadingZero()
	}
	return other
}

func fixed(x wide.Number, decimals int, percent bool) Number {
	if !x.IsFinite() {
		return Number{Value: x, negative: x.Sign() < 0}
	}
	digits, exponent := x.Digits(0)
	if exponent > largestInteger {
		return Default(x)
	}
	if percent {
		exponent += 2
	}
	decimals = max(0, min(decimals, mostDigits))
	digits = round(digits, exponent+1+int64(decimals))
	negative := x.Sign() < 0 && strings.Trim(digits, "0") != ""
	return Number{negative: negative, whole: "0", percent: percent}.WithDigits(digits, decimals)
}

// powerOfTen prints a finite x other than 0 in scientific form.
func powerOfTen(x wide.Number, count int) Number {
	count = max(1, min(count, mostDigits))
	digits, exponent := x.Digits(0)
	if !x.FitsFloat() {
		count = min(count, wideDigits)
		digits, exponent = x.Digits(count)
	}
	digits = round(digits, int64(count))
	exponent += int64(len(digits) - count)
	return Number{negative: x.Sign() < 0, whole: digits[:1], fraction: digits[1:count], exponent: exponent, form: scientific}.valued()
}

// round keeps the first count digits, and one more if rounding carries. It
// works on the shortest decimal of a value, so 2.675 rounds up as written.
func round(digits string, count int64) string {
	switch {
	case count < 0:
		return ""
	case count >= int64(len(digits)):
		return digits + strings.Repeat("0", int(count)-len(digits))
	case digits[count] >= '5':
		return increment(digits[:count])
	}
	return digits[:count]
}
