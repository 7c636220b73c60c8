package render

import (
	"math"
	"slices"

	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

const (
	missingCell   = "—"
	undefinedCell = "undefined"
)

// columnFormat returns how the first rows of a column are printed.
func (g *grid) columnFormat(column *result.Column, rows int, isKey bool, chosen presentation) func(row int) cell {
	decimals, isEven := evenDecimals(column, rows)
	isWhole := isEven && decimals == 0 || column.Style == result.StyleCount
	format := chosen.formatOf(column.Name, !isKey && !isWhole && !column.IsCategorical() && column.Style != result.StylePValue)
	return func(row int) cell {
		value := column.At(row)
		x, _ := value.Number()
		isNumber := value.Kind() == result.KindNumber
		if text, ok := typedText(column, row); ok && (format == nil || !isNumber) {
			return cell{text: text}
		}
		switch {
		case !isNumber || format != nil || value.Style() != result.StylePlain:
		case isKey && x.IsInteger() && x.Abs().Float() < 1e4: // such as a year
			return cell{text: x.String()}
		case isEven && !isKey:
			return cell{text: printed.Fixed(x, decimals).String()}
		}
		return g.valueCell(value, format)
	}
}

// valueCell prints a scalar. The reason for an undefined one goes below the table.
func (g *grid) valueCell(value result.Value, format *columnFormat) cell {
	x, _ := value.Number()
	switch {
	case value.Kind() == result.KindUndefined && value.Reason() == "":
		return cell{text: missingCell}
	case value.Kind() == result.KindUndefined:
		return cell{text: undefinedCell, marks: []string{g.mark(sentence("Undefined: " + value.Reason()))}}
	case value.Kind() != result.KindNumber:
		return cell{text: value.String()}
	case format != nil:
		return cell{text: format.format(x, format.digits).String()}
	case value.Style() == result.StylePValue:
		return cell{text: printed.PValue(x).String()}
	}
	return cell{text: defaultNumber(value).String()}
}

// evenDecimals returns one number of decimals that suits all of a column's
// numbers: four digits of the largest and two of the smallest, or fewer if no
// number has more. There is none if they span too many decades.
func evenDecimals(column *result.Column, rows int) (decimals int, ok bool) {
	const mostDecimals = 4
	var numbers []wide.Number
	smallest, largest := math.Inf(1), 0.0
	for row := range rows {
		if x, isNumber := column.At(row).Number(); isNumber && x.IsFinite() && !x.IsZero() {
			numbers = append(numbers, x)
			smallest, largest = min(smallest, x.Abs().Float()), max(largest, x.Abs().Float())
		}
	}
	if len(numbers) == 0 || smallest == 0 || largest >= 1e9 || column.IsMixed() {
		return 0, false
	}
	wanted := max(0, 3-int(math.Floor(math.Log10(max(largest, 1)))), 1-int(math.Floor(math.Log10(smallest))))
	for ; decimals < min(wanted, mostDecimals); decimals++ {
		scale := math.Pow10(decimals)
		if !slices.ContainsFunc(numbers, func(x wide.Number) bool { return math.Abs(math.Remainder(x.Float()*scale, 1)) > 1e-9*x.Abs().Float() }) {
			return decimals, true
		}
	}
	return wanted, wanted <= mostDecimals && largest/smallest < 1e3
}
