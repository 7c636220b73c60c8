package spelling

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"mkreport/stats/printed"
)

// Notation is how a column spells its numbers.
type Notation struct {
	DecimalComma bool
	Accounting   bool // (800) is -800
}

// Mark returns the decimal mark.
func (n Notation) Mark() Marks {
	if n.DecimalComma {
		return Comma
	}
	return Point
}

// Parse reads a printed number, which in a data file may also have a currency
// sign, or spaces or apostrophes between its thousands.
func (n Notation) Parse(text string) (printed.Number, error) {
	if strings.ContainsFunc(text, func(r rune) bool { return r > '\uff00' }) {
		text = width.Fold.String(text)
	}
	if currency := CurrencyOf(text); currency != "" {
		text = strings.TrimSpace(strings.Replace(text, currency, "", 1))
	}
	if inner, ok := Enclosed(text); ok && n.Accounting {
		text = "-" + inner
	}
	return printed.Notation{DecimalComma: n.DecimalComma}.Parse(n.Ungrouped(text))
}

// Plain reads the commonest numbers that the scan leaves, such as 1,234.5 or $12,
// much faster than parse.
func (n Notation) Plain(text string) (float64, bool) {
	if text == "" || IsLetter(text[0]) {
		return 0, false
	}
	if !IsDigit(rune(text[0])) || !IsDigit(rune(text[len(text)-1])) {
		text = strings.Trim(text, "$€£ ")
	}
	digits := n.appendUngrouped(make([]byte, 0, 32), text)
	x, length, _ := PlainNumber(digits, n.Mark())
	return x, length > 0 && length == len(digits)
}

// Ungrouped returns a number without the marks between its thousands.
func (n Notation) Ungrouped(text string) string {
	return string(n.appendUngrouped(make([]byte, 0, 32), text))
}

// appendUngrouped appends text without the marks that group the digits of a plain
// number by threes, or by twos and a last three as in India. Other text stays as it is.
func (n Notation) appendUngrouped(to []byte, text string) []byte {
	decimal, group := ".", ","
	if n.DecimalComma {
		decimal, group = group, decimal
	}
	rest := text
	if text != "" && !IsDigit(rune(text[0])) {
		rest = strings.TrimLeft(text, "+-−")
	}
	size := leadingDigits(rest)
	if size == 0 || size > 3 || rest[0] == '0' {
		return append(to, text...)
	}
	rest = rest[size:]
	for _, mark := range [...]string{group, " ", "'", "’"} {
		if !strings.HasPrefix(rest, mark) {
			continue
		}
		joined := append(to, text[:len(text)-len(rest)]...) //nolint:gocritic // to is needed again if the groups are wrong
		for size = 3; strings.HasPrefix(rest, mark) && (size == 3 || size == 2 && mark == ","); {
			size = leadingDigits(rest[len(mark):])
			joined, rest = append(joined, rest[len(mark):][:size]...), rest[len(mark)+size:]
		}
		if size == 3 && (rest == "" || strings.HasPrefix(rest, decimal)) {
			return append(joined, rest...)
		}
		break
	}
	return append(to, text...)
}

func leadingDigits(text string) (count int) {
	for count < len(text) && text[count]-'0' < 10 {
		count++
	}
	return count
}

// CurrencyOf returns the one currency sign in text. Two dollars enclose TeX.
func CurrencyOf(text string) string {
	at := strings.IndexFunc(text, func(r rune) bool { return r == '$' || r > unicode.MaxASCII && unicode.Is(unicode.Sc, r) })
	if at < 0 {
		return ""
	}
	_, size := utf8.DecodeRuneInString(text[at:])
	if sign := text[at : at+size]; strings.Count(text, sign) == 1 {
		return sign
	}
	return ""
}

// Enclosed returns what stands between a text's parentheses.
func Enclosed(text string) (string, bool) {
	if len(text) > 2 && text[0] == '(' && text[len(text)-1] == ')' {
		return strings.TrimSpace(text[1 : len(text)-1]), true
	}
	return text, false
}

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// IsDigit reports whether r is an ASCII digit.
func IsDigit(r rune) bool { return '0' <= r && r <= '9' }

// IsDigits reports whether text is one or more ASCII digits.
func IsDigits(text string) bool {
	return text != "" && leadingDigits(text) == len(text)
}

// MayBeNumber rules out most words without parsing them.
func MayBeNumber(text string) bool {
	const longest = 400
	first, _ := utf8.DecodeRuneInString(text)
	return len(text) <= longest && !unicode.IsLetter(first) && strings.ContainsFunc(text, unicode.IsDigit)
}

// NotationsOf returns the decimal marks under which text is a number, and
// whether the two readings differ.
func NotationsOf(text string) (valid Marks, differ bool) {
	if !MayBeNumber(text) {
		return 0, false
	}
	if at, last := strings.IndexAny(text, ".,"), strings.LastIndexAny(text, ".,"); at < last && text[at] != text[last] {
		n := Notation{DecimalComma: text[last] == ','}
		if _, ok := n.Plain(text); ok {
			return n.Mark(), false
		}
	}
	withPoint, err := Notation{}.Parse(text)
	if err == nil {
		valid = Point
		if !strings.ContainsAny(text, ".,") {
			return Point | Comma, false
		}
	}
	withComma, err := Notation{DecimalComma: true}.Parse(text)
	if err == nil {
		valid |= Comma
	}
	return valid, valid == Point|Comma && withPoint.Value != withComma.Value
}

// LooksNumeric reports whether text is a number in some notation.
func LooksNumeric(text string) bool {
	if _, _, ok := PlainCell([]byte(text), Point|Comma); ok {
		return true
	}
	valid, _ := NotationsOf(text)
	return valid != 0
}

// LooksMeasured reports whether text is a number or a date in some notation.
func LooksMeasured(text string) bool { return LooksNumeric(text) || ParseDate(text).Orders != 0 }
