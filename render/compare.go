package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mkreport/stats/result"
)

// equal is eq and ne. Text equals a number or date that it spells; an undefined value equals nothing.
func (c call) equal() (*term, error) {
	for _, arg := range c.args {
		if !arg.isScalar() {
			return nil, c.misuse("single values", arg)
		}
	}
	for _, other := range c.args[1:] {
		if err := cmp.Or(c.checkLabel(c.args[0], other), c.checkLabel(other, c.args[0])); err != nil {
			return nil, err
		}
	}
	a := c.args[0].value
	found := slices.ContainsFunc(c.args[1:], func(other *term) bool {
		b := other.value
		if a.Kind() == result.KindUndefined || b.Kind() == result.KindUndefined {
			return false
		}
		if (a.Kind() == result.KindText) != (b.Kind() == result.KindText) {
			return a.Key() == b.Key()
		}
		return result.Compare(a, b) == 0
	})
	return truth(found == (c.name == "eq"))
}

// checkLabel refuses to compare a value with an author's text that it can never equal.
func (c *composer) checkLabel(cell, typed *term) error {
	column, text := cell.column, typed.value.String()
	if typed.markdown == nil || !typed.markdown.Typed || typed.value.Kind() != result.KindText || text == "" || c.heldLabels[columnLabel{column, text}] {
		return nil
	}
	hasDigits := strings.ContainsAny(text, "0123456789")
	if column == nil {
		if cell.value.Kind() == result.KindNumber && !hasDigits && cell.value.Key() != typed.value.Key() {
			return fmt.Errorf("a number never equals %q; test for a missing one with {{if defined …}}", text)
		}
		return nil
	}
	spellsValue := column.Kind() == result.KindBool || column.Kind() != result.KindText && hasDigits
	if err := column.CheckLabel(text, spellsValue || column.IsEmpty()); err != nil {
		return fmt.Errorf("the column %q %w", column.Name, err)
	}
	c.heldLabels[columnLabel{column, text}] = true
	return nil
}

type columnLabel struct {
	column *result.Column
	label  string
}

// ordered returns the comparison that is true for signs from least to most.
func ordered(least, most int) func(call) (*term, error) {
	return func(c call) (*term, error) {
		var values [2]result.Value
		for i, arg := range c.args {
			values[i] = arg.value
			switch {
			case !arg.isScalar():
				return nil, c.misuse("single values", arg)
			case arg.value.Kind() == result.KindUndefined:
				// Either branch would state something false.
				return nil, fmt.Errorf("%s cannot compare a value that is %s; test it first with {{if defined …}}", c.name, c.withReason(arg).Text)
			case arg.value.Kind() == result.KindDate && c.args[1-i].value.Kind() == result.KindText:
				values[i] = result.Text(arg.value.String())
			}
		}
		if (values[0].Kind() == result.KindText) != (values[1].Kind() == result.KindText) {
			return nil, fmt.Errorf("%s cannot compare %s with %s; write a number without quotes", c.name, values[0].Quoted(), values[1].Quoted())
		}
		sign := result.Compare(values[0], values[1])
		return truth(least <= sign && sign <= most)
	}
}
