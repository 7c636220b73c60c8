package dataset

import (
	"slices"
	"strings"

	"mkreport/internal/base/scripts"
	"mkreport/internal/files/grid"
	"mkreport/internal/files/spelling"
)

func (d *draft) hasPowersOfTen() bool {
	return slices.ContainsFunc(d.words[:min(len(d.words), grid.SampleRows)], func(w word) bool {
		return strings.ContainsAny(w.text, "^×"+scripts.RaisedDigits) && spelling.LooksNumeric(w.text)
	})
}

// checkAmounts looks for numbers that may not mean what the others do.
func (d *draft) checkAmounts(c *census) {
	var currency string
	var percent, bracketed *word
	decorated, plain, unscaled := d.scientific || c.count[bound] > 0, d.numbers > 0, d.numbers > 0
	for i := range d.words {
		w := &d.words[i]
		if c.classes[i] != number {
			continue
		}
		if !strings.ContainsFunc(w.text, func(r rune) bool { return !spelling.IsDigit(r) && r != '.' && r != ',' }) { // the commonest, such as 1,234.5
			plain, unscaled = true, true
			continue
		}
		if sign := spelling.CurrencyOf(w.text); currency == "" {
			currency = sign
		} else if sign != "" && sign != currency {
			d.doubtf(w.first, "is in another currency than the %s above it; convert it, or write `text: [%s]`", currency, d.yamlName())
		}
		inner, isEnclosed := spelling.Enclosed(strings.Replace(w.text, currency, "", 1))
		decorated = decorated || strings.ContainsAny(inner, "(*†-−")
		plain = plain || !isEnclosed
		if isEnclosed && bracketed == nil {
			bracketed = w
		}
		if !strings.Contains(inner, "%") {
			unscaled = true
		} else if percent == nil {
			percent = w
		}
	}
	if currency != "" {
		d.note("the sign "+currency+" is left out", "")
	}
	if percent != nil {
		d.note("percentages are read as fractions, so that 50% is 0.5", "")
		if unscaled && d.grid.Sheet == "" {
			d.doubtf(percent.first, "is a percentage, but other cells have no %% sign; give it to all of them or to none")
		}
	}
	if bracketed != nil && plain && !decorated && d.options.Parentheses == "" {
		d.doubtf(bracketed.first, "may be a negative amount; write `parentheses: negative` if it is, or `parentheses: plain` if not")
	}
}
