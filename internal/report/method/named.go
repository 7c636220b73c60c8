package method

import (
	"slices"
	"strings"
	"unicode"
)

// IsNamed reports whether an input is a column of the dataset as it stands, with one
// of these lower-case words in its name. Some slips show in nothing but the name: a
// flag for censoring looks just like one for events. A formula is taken as meant.
func (a *Args) IsNamed(input string, words ...string) bool {
	column := a.Column(input)
	if column == nil || !a.Table(DataName).Has(column.Name) {
		return false
	}
	own := strings.FieldsFunc(strings.ToLower(column.Name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(own, func(word string) bool { return slices.Contains(words, word) })
}
