package spelling

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strconv"

	"mkreport/stats/wide"
)

// Marks is a set of decimal marks.
type Marks uint8

// The decimal marks.
const (
	Point Marks = 1 << iota
	Comma
)

// Seen is a set of facts about how numbers are spelled: their decimal marks,
// sure and unsure, and how many decimals they have.
type Seen uint32

const (
	unsureShift   = 2
	endsInZero    = 1 << 4 // as 1.10 does
	isLong        = 1 << 5
	decimalsShift = 6
)

// Sure returns the marks that can only be decimal.
func (s Seen) Sure() Marks { return Marks(s) & (Point | Comma) }

// Unsure returns the marks that might group thousands, as in 1,200.
func (s Seen) Unsure() Marks { return (s >> unsureShift).Sure() }

// Marks returns the marks of both kinds.
func (s Seen) Marks() Marks { return s.Sure() | s.Unsure() }

// MayRepeat reports whether one number may be spelled in two ways, as 1.1 and 1.10 are.
func (s Seen) MayRepeat() bool {
	return s&endsInZero != 0 && bits.OnesCount32(uint32(s>>decimalsShift)) > 1
}

// HasLong reports whether some number has an exponent, or more than [ExactDigits] digits.
func (s Seen) HasLong() bool { return s&isLong != 0 }

// ExactDigits is how many decimal digits a float64 always holds.
const ExactDigits = 15

// powersOfTen are exact, and as many as the digits that a uint64 holds.
var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// PlainNumber reads a number such as -12.5, .5 or 3e-04 at the start of text. Its
// length is 0 if there is none, or if it might be an identifier, as 007 and
// integers too long for a float64 might.
func PlainNumber(text []byte, allowed Marks) (x float64, length int, seen Seen) {
	if len(text) == 0 {
		return 0, 0, 0
	}
	start := 0
	if text[0] == '-' { // written so that it compiles to no branch, which half of the signs would defeat
		start = 1
	}
	var digits uint64
	i := start
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		digits = digits*10 + uint64(text[i]-'0')
	}
	whole, decimals := i-start, 0
	if whole == 0 && (i == len(text) || text[i] != '.') || whole > ExactDigits || whole > 1 && text[start] == '0' {
		return 0, 0, 0
	}
	sign := float64(1 - 2*start)
	if i == len(text) || text[i] < '.' && (text[i] != ',' || allowed&Comma == 0) { // the usual end of a whole number
		return float64(int64(digits)) * sign, i, 0
	}
	if i+1 < len(text) && text[i+1]-'0' < 10 {
		switch text[i] {
		case '.':
			seen = Seen(allowed & Point)
		case ',':
			seen = Seen(allowed & Comma)
		}
	}
	if seen != 0 {
		for i++; i+8 <= len(text); i += 8 {
			word := binary.LittleEndian.Uint64(text[i:]) ^ zeros
			if nonDigits(word) != 0 {
				break
			}
			digits = digits*1e8 + joinDigits(word)
		}
		for ; i < len(text) && text[i]-'0' < 10; i++ {
			digits = digits*10 + uint64(text[i]-'0')
		}
		decimals = i - start - whole - 1
	} else if whole == 0 {
		return 0, 0, 0
	}
	long := whole+decimals > ExactDigits
	if long && (whole+decimals >= len(powersOfTen) || digits > 1<<53) || i < len(text) && text[i]|0x20 == 'e' {
		x, length = longNumber(text, i)
		return x, length, seen | isLong
	}
	if long {
		seen |= isLong
	} else if decimals > 0 {
		if decimals == 3 && whole <= 3 && text[start] > '0' {
			seen <<= unsureShift
		}
		seen |= Seen(oneIf(text[i-1] == '0'))*endsInZero | 1<<decimalsShift<<(decimals&15)
	}
	// Both operands are exact, so the quotient is correctly rounded.
	return float64(int64(digits)) / powersOfTen[decimals] * sign, i, seen
}

// PlainCell reads a cell that is wholly a [PlainNumber].
func PlainCell(cell []byte, allowed Marks) (x float64, seen Seen, ok bool) {
	x, length, seen := PlainNumber(cell, allowed)
	return x, seen, length > 0 && length == len(cell)
}

// longNumber finishes a number that has many digits, or an exponent at end.
func longNumber(text []byte, end int) (float64, int) {
	if end < len(text) && text[end]|0x20 == 'e' {
		end++
		if end < len(text) && (text[end] == '-' || text[end] == '+') {
			end++
		}
		for end < len(text) && text[end]-'0' < 10 {
			end++
		}
	}
	spelled := append(make([]byte, 0, 32), text[:end]...)
	if mark := bytes.IndexByte(spelled, ','); mark >= 0 {
		spelled[mark] = '.'
	}
	x, err := strconv.ParseFloat(string(spelled), 64)
	if err != nil || !wide.IsNormal(x) {
		return 0, 0
	}
	return x, end
}
