package wide

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Errors of [Parse].
var (
	ErrSyntax = errors.New("not a decimal number")
	ErrRange  = errors.New("the exponent is beyond ±10^15")
)

const maxDecimalExp = 1e15

// Parse reads a plain decimal number, such as -12.5 or 5.08e-432.
// Numbers as journals print them belong to package printed.
func Parse(text string) (Number, error) {
	if strings.TrimLeft(text, "0123456789+-.eE") != "" {
		return Number{}, ErrSyntax
	}
	x, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return Number{}, ErrSyntax
	}
	const mostDigits = 800 // beyond which ParseFloat can misplace the point
	if IsNormal(x) && len(text) <= mostDigits {
		return Number{frac: x}, nil
	}
	mantissa, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	whole, fraction, _ := strings.Cut(strings.TrimLeft(mantissa, "+-"), ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return Number{}, nil
	}
	// Both were checked above. An absent exponent reads as 0, a huge one as infinite.
	power, _ := strconv.ParseFloat(exponent, 64)
	lead, _ := strconv.ParseFloat(digits[:1]+"."+digits[1:], 64)
	power += float64(len(digits) - len(fraction) - 1)
	if math.Abs(power) > maxDecimalExp {
		return Number{}, ErrRange
	}
	return Pow10(power).Scale(math.Copysign(lead, x)), nil
}

// Digits rounds |x| to count significant digits and returns them with the
// decimal exponent of the first: 0.01234 to three digits is "123" and -2.
// A count of 0 asks for all the digits that x holds. x must be finite.
func (x Number) Digits(count int) (digits string, exponent int64) {
	x = x.Abs()
	if x.exp != 0 {
		shift := math.Floor(x.Log10())
		x, exponent = x.Div(Pow10(shift)), int64(shift)
		if count == 0 {
			digits, carry := x.Digits(15) // scaling costs the last bit or two
			return strings.TrimRight(digits, "0"), exponent + carry
		}
	}
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(x.frac, 'e', count-1, 64), "e")
	carry, _ := strconv.ParseInt(power, 10, 64)
	return strings.Replace(mantissa, ".", "", 1), exponent + carry
}

// String returns x at full precision. [Parse] reads it back if it is finite.
func (x Number) String() string { return string(x.Append(nil)) }

// Append appends [Number.String] to text.
func (x Number) Append(text []byte) []byte {
	size := math.Abs(x.frac)
	switch {
	case math.IsInf(x.frac, 1):
		return append(text, "Inf"...)
	case size == 0:
		return append(text, '0')
	case !x.IsFinite(), x.exp == 0 && 1e-5 <= size && size < 1e16:
		return strconv.AppendFloat(text, x.frac, 'f', -1, 64)
	}
	digits, exponent := x.Digits(0)
	if x.frac < 0 {
		text = append(text, '-')
	}
	text = append(text, digits[0])
	if len(digits) > 1 {
		text = append(append(text, '.'), digits[1:]...)
	}
	return strconv.AppendInt(append(text, 'e'), exponent, 10)
}
