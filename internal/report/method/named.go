package method

import "mkreport/internal/base/english"

// IsNamed reports whether an input is a column of the dataset as it stands, with one
// of these lower-case words in its name. Some slips show in nothing but the name: a
// flag for censoring looks just like one for events. A formula is taken as meant.
func (a *Args) IsNamed(input string, words ...string) bool {
	column := a.Column(input)
	return column != nil && a.Table(DataName).Has(column.Name) && english.HasWord(column.Name, words...)
}
