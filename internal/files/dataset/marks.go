package dataset

import (
	"fmt"
	"strings"

	"mkreport/internal/files/grid"
	"mkreport/internal/files/spelling"
)

// markEvidence returns the marks that the column's numbers show to be decimal,
// and those that could as well group thousands.
func (d *draft) markEvidence() (sure, unsure spelling.Marks) {
	sure, unsure = d.seen.Sure(), d.seen.Unsure()
	if d.grid.Sheet != "" { // a workbook's own numbers are never grouped
		sure, unsure = sure|unsure&spelling.Point, unsure&^spelling.Point
	}
	for _, w := range d.words {
		if sure == spelling.Point && d.grid.Separator == ',' { // the usual file; a comma that is no separator of thousands will be a stray word
			break
		}
		if d.asText || !spelling.MayBeNumber(w.text) || !strings.ContainsAny(w.text, ".,") {
			continue
		}
		switch valid, differ := spelling.NotationsOf(w.text); {
		case differ && strings.Contains(w.text, ","):
			unsure |= spelling.Comma
		case differ:
			unsure |= spelling.Point
		case valid != spelling.Point|spelling.Comma:
			sure |= valid
		}
	}
	return sure, unsure
}

// chooseNotation finds the column's decimal mark: from the options, from its own
// numbers, from the marks that are sure elsewhere, or from the kind of file.
func (d *draft) chooseNotation(elsewhere spelling.Marks) {
	d.notation = spelling.Notation{DecimalComma: d.options.Decimal == ",", Accounting: d.options.Parentheses == "negative"}
	if d.options.Decimal != "" {
		return
	}
	sure, unsure := d.markEvidence()
	switch separator, inSheet := d.grid.Separator, d.grid.Sheet != ""; {
	case sure == spelling.Comma:
		d.notation.DecimalComma = true
		if separator == ',' && elsewhere&spelling.Point != 0 {
			d.doubtAt(spelling.Comma, "has a decimal comma, but other columns have points; write `text: [%s]` if it is not a number, or correct the file", d.yamlName())
		}
	case sure != 0 || unsure == 0:
	case elsewhere == spelling.Comma && (unsure == spelling.Comma || separator == ';'):
		d.notation.DecimalComma = true
	case elsewhere == spelling.Point && !inSheet:
	case elsewhere != spelling.Comma && (separator == ',' || unsure == spelling.Point && separator != ';' && !inSheet):
	default:
		d.doubtAt(unsure, "could be in thousands or have three decimals; write `decimal: \",\"` if the comma is the decimal mark, or `decimal: \".\"` if the point is")
	}
}

// doubtAt records a doubt at the first number with one of the marks.
func (d *draft) doubtAt(shown spelling.Marks, format string, args ...any) {
	characters := [...]string{spelling.Point: ".", spelling.Comma: ",", spelling.Point | spelling.Comma: ".,"}[shown]
	for row := range d.records {
		if text := d.Text(row); strings.ContainsAny(text, characters) && spelling.LooksNumeric(text) {
			d.doubtf(row, format, args...)
			return
		}
	}
}

// checkCodes returns an error if the column spells one number as two codes.
func (d *draft) checkCodes() error {
	if !d.seen.MayRepeat() || listed(d.options.Numbers, d.name) {
		return nil
	}
	fractions, spelled := spelling.Fractions(d.floats), map[float64]string{}
	if len(fractions) == 0 {
		return nil
	}
	return d.grid.Each(d.records, func(row int, text *grid.Text) error {
		x := d.floats[row]
		if _, isFraction := fractions[x]; !isFraction || d.codes != nil && d.codes[row] != 0 {
			return nil
		}
		cell := text.Field(d.field)
		switch first := spelled[x]; {
		case first == "":
			spelled[x] = string(cell)
		case first != string(cell) && spelling.MayBeTwoCodes(first, string(cell)):
			return d.Locate(row, fmt.Errorf("%q in column %q is the same number as %q; write `text: [%s]` if they are two categories, or `numbers: [%[4]s]` if they are one", cell, d.name, first, d.yamlName()))
		}
		return nil
	})
}
