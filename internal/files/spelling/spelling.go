// Package spelling reads the text of one cell: as a number in some notation, as
// a date, or as the label of a total. It knows nothing of rows and columns.
package spelling

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// IsMissing reports whether a cell is empty or NA.
func IsMissing(text string) bool { return text == "" || text == "NA" }

// IsFormulaError reports whether text is what a spreadsheet shows for a formula
// that failed: #N/A, or in any language, the likes of #REF!, #DIV/0! and #NAME?.
func IsFormulaError(text string) bool {
	name, marked := strings.CutPrefix(text, "#")
	return marked && (name == "N/A" || len(name) > 3 && strings.ContainsAny(name[len(name)-1:], "!?") &&
		!strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsUpper(r) && !strings.ContainsRune("/0.!?¡¿", r) }))
}

// Stem returns an identifier without its digits, so that P01 is like P02.
func Stem(text string) string { return strings.Join(strings.FieldsFunc(text, IsDigit), "0") }

func isInvisible(r rune) bool {
	return r == '\ufeff' || r == '\u200b' || r == '\u200e' || r == '\u200f' || r == '\x1a'
}

// IsBlank reports whether r is a space or invisible.
func IsBlank(r rune) bool { return unicode.IsSpace(r) || isInvisible(r) }

// Tidy makes equal what looks equal: it composes accents, turns each run of
// spaces into one plain space, trims the ends, and unwraps the ="007" by which
// exports keep a spreadsheet from dropping zeros.
func Tidy(text string) string {
	if len(text) > 2 && strings.HasPrefix(text, `="`) && strings.HasSuffix(text, `"`) {
		text = text[2 : len(text)-1]
	}
	if isTidyASCII(text) {
		return text
	}
	visible := strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return r
	}, text)
	return norm.NFC.String(strings.Join(strings.Fields(visible), " "))
}

// isTidyASCII reports whether text is printable ASCII in words parted by single spaces.
func isTidyASCII(text string) bool {
	for i := range len(text) {
		if c := text[i]; (c <= ' ' || c > '~') && (c != ' ' || i == 0 || i == len(text)-1 || text[i-1] == ' ') {
			return false
		}
	}
	return true
}
