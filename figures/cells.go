package figures

import (
	"strconv"
	"strings"

	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// holdsCategories reports whether a column is neither numbers nor printed numbers.
func holdsCategories(column *result.Column) bool {
	if column.Levels != nil || column.Kind() != result.KindText {
		return column.Levels != nil
	}
	for row := range column.Len() {
		if _, _, err := cell(column, row); err != nil {
			return true
		}
	}
	return false
}

// cell reads a number, or else a printed number, with the direction of its bound.
func cell(column *result.Column, row int) (x wide.Number, bound float64, err error) {
	if x, err = column.Number(row); err == nil {
		return x, 0, nil
	}
	number, unreadable := column.Printed(row)
	if unreadable != nil {
		return x, 0, err
	}
	switch number.Relation {
	case printed.Greater, printed.GreaterOrEqual:
		bound = 1
	case printed.Less, printed.LessOrEqual:
		bound = -1
	}
	return number.Value, bound, nil
}

// doubtBesideBounds returns a column's doubt, unless what it quotes is a bound,
// which a method cannot use but a figure can show.
func doubtBesideBounds(column *result.Column, bounds map[int]float64) error {
	for row := range bounds {
		if column.Doubt == nil || strings.Contains(column.Doubt.Error(), strconv.Quote(column.Text(row))) {
			return nil
		}
	}
	return column.Doubt
}
