package grid

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"mkreport/render/document"
	"mkreport/stats/printed"
)

// Number is a number in a cell, with any sign of relation.
type Number struct {
	printed.Number
	Start, End int // its bytes in the cell's text
	// EitherSign means that the dash before it may be its minus sign, as in "-2.8 -0.3".
	EitherSign bool
}

// notationOf tells whether a table has decimal commas, by which kind of cell is commoner.
func notationOf(rows []document.Row) printed.Notation {
	balance := 0
	for _, row := range rows {
		for _, cell := range row.Cells {
			text := cell.Text
			at := strings.IndexAny(text, ".,")
			if at < 0 || digitsAt(text, at+1) == 0 {
				continue
			}
			if text[at] == '.' {
				balance--
			} else if digitsAt(text, at+1) != 3 || at == 0 || strings.TrimLeft(text[:at], "<-− ") == "0" {
				balance++
			}
		}
	}
	return printed.Notation{DecimalComma: balance > 0}
}

func digitsAt(text string, at int) int {
	text = text[min(at, len(text)):]
	return len(text) - len(strings.TrimLeft(text, "0123456789"))
}

// longestShape is far beyond the shape of any cell that holds one result.
const longestShape = 64

// longestFraction bounds the bytes that follow a number's thousands, so that a long cell is not copied for each.
const longestFraction = 32

const dashes = "-−–—‐‑‒－"

// Read returns the numbers in a cell's text, and its shape as [Cell] describes it.
// Digits that are part of a word, as in T10, are no number.
func Read(text string, notation printed.Notation) (numbers []Number, shape string) {
	var pattern []byte
	last := func() byte {
		if len(pattern) == 0 {
			return 0
		}
		return pattern[len(pattern)-1]
	}
	eitherSign := false
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		afterNumber, isDash := last() == '#' || last() == '%', strings.ContainsRune(dashes, r)
		if !isDash || !afterNumber {
			if n, length := numberAt(text[at:], notation, afterNumber); length > 0 {
				// Two hyphens are TeX's dash, unless a minus sign keeps the limits in order.
				if len(numbers) > 0 && text[at] == '-' && text[at-1] == '-' && n.Value.Less(numbers[len(numbers)-1].Value) {
					n = n.Neg()
				}
				numbers = append(numbers, Number{n, at, at + length, eitherSign})
				pattern = append(pattern, '#')
				if n.IsPercent() {
					pattern = append(pattern, '%')
				}
				at, eitherSign = at+length, false
				continue
			}
		}
		var sign string
		switch {
		case unicode.IsSpace(r), r == '$', r == '£', r == '€', r == '°', unicode.Is(unicode.No, r), unicode.Is(unicode.Cf, r):
		case strings.HasPrefix(text[at:], "+/-"), strings.HasPrefix(text[at:], "+/−"):
			_, dash := utf8.DecodeRuneInString(text[at+2:])
			sign, size = "±", 2+dash
		case isDash, r == '~', r == '∼', r == '～', r == '…':
			sign, eitherSign = "~", isDash && afterNumber && text[at-1] == ' ' && !strings.HasPrefix(text[at+size:], " ")
		case unicode.IsLetter(r):
			size = wordLength(text[at:], afterNumber)
			if word := text[at : at+size]; word == "to" && afterNumber {
				sign = "~"
			} else if last() != 'w' {
				sign = "w"
			}
		case r == '[', r == '{':
			sign = "("
		case r == ']', r == '}':
			sign = ")"
		case r == ';':
			sign = ","
		case r == '.' && last() == 'w', r == '#':
		default:
			sign = string(r)
		}
		pattern, at = append(pattern, sign...), at+size
	}
	return numbers, string(pattern[:min(len(pattern), longestShape)])
}

// wordLength measures a word with the digits that belong to it.
func wordLength(text string, afterNumber bool) int {
	if afterNumber && strings.HasPrefix(text, "to") && (len(text) == 2 || text[2] < 'A' || text[2] > 'z') {
		return len("to")
	}
	end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if end < 0 {
		return len(text)
	}
	return end
}

// numberAt reads a number with its relation and its sign, which a space may follow.
func numberAt(text string, notation printed.Notation, afterNumber bool) (printed.Number, int) {
	if text[0] == '=' || text[0] == ' ' || afterNumber && (text[0] == ',' || text[0] == '.') {
		return printed.Number{}, 0
	}
	relation, size := printed.RelationPrefix(text)
	rest := strings.TrimLeft(text[size:], " ")
	r, size := utf8.DecodeRuneInString(rest)
	negative := strings.ContainsRune(dashes, r)
	if negative {
		rest = strings.TrimLeft(rest[size:], " ")
	}
	if rest == "" || rest[0] != '.' && rest[0] != '+' && (rest[0] != ',' || !notation.DecimalComma) && digitsAt(rest, 0) == 0 {
		return printed.Number{}, 0
	}
	n, length := notation.Prefix(rest)
	if length == 0 {
		return n, 0
	}
	// Some journals part thousands by a space.
	for n.IsWhole() && (length <= 3 || rest[length-4] == ' ') && length < 12 && strings.HasPrefix(rest[length:], " ") && digitsAt(rest, length+1) == 3 {
		digits := strings.ReplaceAll(rest[:length+4], " ", "")
		var size int
		n, size = notation.Prefix(digits + rest[length+4:min(len(rest), length+4+longestFraction)])
		length += 4 + size - len(digits)
	}
	if negative {
		n = n.Neg()
	}
	n.Relation = relation
	return n, len(text) - len(rest) + length
}
