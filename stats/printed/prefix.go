package printed

import (
	"strconv"
	"strings"
	"unicode"

	"mkreport/internal/base/scripts"
)

// Prefix reads the number at the start of running text, and returns it with its
// length in bytes, which is 0 if there is none.
//
// A number is a sign, digits with a point or middle dot and separators between
// thousands, a power of ten (8e6, 8 × 10^6, 8 \times 10^{6}, 8×10⁶ or 10^6
// alone) and a percent sign.
func (notation Notation) Prefix(text string) (Number, int) {
	r := reader{Notation: notation, rest: text}
	n, ok := r.number()
	if !ok {
		return Number{}, 0
	}
	return n, len(text) - len(r.rest)
}

// reader consumes text from the left. Copying it marks a place to return to.
type reader struct {
	Notation
	rest  string
	alone bool // the text holds only the number, so a space cannot end it
}

func (r *reader) number() (Number, bool) {
	n := Number{negative: r.sign()}
	n.whole = r.wholePart()
	if n.whole == "10" {
		if exponent, ok := r.raised(); ok {
			n.whole, n.exponent, n.form = "1", exponent, barePower
			return n.valued(), true
		}
	}
	if !r.power(&n) {
		n.fraction = r.fractionPart(n.whole != "")
		r.power(&n)
	}
	if after := *r; !r.seesWord() && after.spaces().take("%", `\%`, "％") {
		*r, n.percent = after, true
	}
	if n.whole == "" && n.fraction == "" {
		return n, false
	}
	return n.valued(), true
}

// take consumes the first of the choices that the text starts with.
func (r *reader) take(choices ...string) bool {
	if r.rest == "" {
		return false
	}
	for _, choice := range choices {
		if r.rest[0] == choice[0] && strings.HasPrefix(r.rest, choice) {
			r.rest = r.rest[len(choice):]
			return true
		}
	}
	return false
}

func (r *reader) spaces() *reader {
	for {
		r.rest = strings.TrimLeftFunc(r.rest, unicode.IsSpace)
		if !r.take(`\,`, `\;`, `\!`, `\ `, "~") {
			return r
		}
	}
}

// seesWord reports whether a space and a letter come next that cannot stand for "times".
func (r *reader) seesWord() bool {
	return len(r.rest) > 1 && r.rest[0] == ' ' && (r.rest[1]|0x20)-'a' < 26 && r.rest[1]|0x20 != 'x'
}

// sign consumes any sign, and reports whether it is a minus.
func (r *reader) sign() bool {
	if r.take("--", "-", minus, "–", "‐", "‑", "‒", "－") {
		r.spaces()
		return true
	}
	r.take("+")
	return false
}

func (r *reader) digits() string {
	end := 0
	for end < len(r.rest) && r.rest[end]-'0' <= 9 {
		end++
	}
	digits := r.rest[:end]
	r.rest = r.rest[end:]
	return digits
}

// wholePart reads the digits before the point, without their separators.
func (r *reader) wholePart() string {
	first := r.digits()
	if first == "" || len(first) > 3 || first[0] == '0' {
		return first
	}
	var groups []byte
	for after := *r; after.separator(); *r = after {
		group := after.digits()
		if len(group) != 3 {
			break
		}
		groups = append(groups, group...)
	}
	if groups == nil {
		return first
	}
	return first + string(groups)
}

func (r *reader) separator() bool {
	if r.take(`\,`, "\u2009", "\u202f") || r.alone && r.take(" ", "\u00a0", "'", "’") {
		return true
	}
	if r.DecimalComma {
		return r.take(".")
	}
	return r.take(",", "{,}")
}

func (r *reader) fractionPart(afterDigits bool) string {
	after := *r
	point := after.take(".")
	if !point && !after.take("·", "⋅", "∙") && (!r.DecimalComma || !after.take(",", "{,}")) {
		return ""
	}
	fraction := after.digits()
	if fraction != "" || point && afterDigits && r.alone {
		*r = after
	}
	return fraction
}

// power reads a power of ten that multiplies n, if one follows.
func (r *reader) power(n *Number) bool {
	if r.rest == "" || r.rest[0] == '.' || r.rest[0] == ',' || r.rest[0] == ')' || r.seesWord() {
		return false // the usual cases, settled quickly
	}
	after := *r
	var exponent int64
	var ok bool
	switch {
	case after.take("e", "E"):
		exponent, ok = after.integer()
	case after.spaces().take("×", "x", "X", "*", "·", "⋅", "∙", "∗", "✕", `\times`, `\cdot`) && after.spaces().take("10"):
		exponent, ok = after.raised()
		if !ok {
			// Text copied from a page loses the raising, but a minus still shows it.
			// An exponent has no fraction, so 1·10–1·91 is a range.
			signed := *after.spaces()
			exponent, ok = after.integer()
			further := after
			ok = ok && signed.sign() && (!further.take("·", "⋅", "∙") || further.digits() == "")
		}
	}
	if ok {
		*r, n.exponent, n.form = after, exponent, scientific
	}
	return ok
}

// raised reads an exponent in superscript digits or after a caret.
func (r *reader) raised() (exponent int64, ok bool) {
	after := *r
	switch {
	case after.take("^{"):
		exponent, ok = after.spaces().integer()
		ok = ok && after.spaces().take("}")
	case after.take("^("):
		exponent, ok = after.spaces().integer()
		ok = ok && after.spaces().take(")")
	case after.take("^", "**"):
		exponent, ok = after.integer()
		after.take("^") // as Pandoc closes a superscript
	default:
		exponent, ok = after.superscript()
	}
	if ok {
		*r = after
	}
	return exponent, ok
}

func (r *reader) integer() (int64, bool) {
	negative := r.sign()
	return exponentOf(negative, r.digits())
}

func (r *reader) superscript() (int64, bool) {
	negative := r.take("⁻")
	if !negative {
		r.take("⁺")
	}
	digits := r.rest[:len(r.rest)-len(strings.TrimLeft(r.rest, scripts.RaisedDigits))]
	r.rest = r.rest[len(digits):]
	return exponentOf(negative, strings.Map(scripts.Raised.Ordinary, digits))
}

// exponentOf refuses an exponent that a wide number cannot hold.
func exponentOf(negative bool, digits string) (int64, bool) {
	const longest = 14
	if digits == "" || len(digits) > longest {
		return 0, false
	}
	exponent, err := strconv.ParseInt(digits, 10, 64)
	if negative {
		exponent = -exponent
	}
	return exponent, err == nil
}
