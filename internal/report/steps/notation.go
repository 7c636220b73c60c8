package steps

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"mkreport/internal/files/spelling"
	"mkreport/stats/result"
)

// typedNumbers returns the cells of a column of numbers that was read from a file, or else nil.
func typedNumbers(c *result.Column) []float64 {
	if values, plain := c.Raw(); plain && c.Kind() == result.KindNumber && c.Origin != nil {
		return values
	}
	return nil
}

// checkPercentages returns an error if one part has 10%, which is read as 0.1,
// and another has a bare 30, which may be a percentage too.
func checkPercentages(parts []*result.Column, places []string) error {
	var signed, bare string
	for i, part := range parts {
		values := typedNumbers(part)
		if row := slices.IndexFunc(values, func(x float64) bool { return !math.IsNaN(x) }); row >= 0 && strings.Contains(part.Text(row), "%") {
			signed = fmt.Sprintf("%q in %s", part.Text(row), places[i])
		} else if row := slices.IndexFunc(values, func(x float64) bool { return math.Abs(x) > 1 }); row >= 0 && !strings.Contains(part.Text(row), "%") {
			bare = fmt.Sprintf("%q in %s", part.Text(row), places[i])
		}
		if signed != "" && bare != "" {
			return fmt.Errorf("%s is read as a fraction, but %s has no %% sign; put them on one scale with `derive` where they are read", signed, bare)
		}
	}
	return nil
}

// checkCurrencies returns an error if two parts are amounts in different currencies.
func checkCurrencies(parts []*result.Column, places []string) error {
	var currency, example string
	for i, part := range parts {
		row := slices.IndexFunc(typedNumbers(part), func(x float64) bool { return !math.IsNaN(x) })
		if row < 0 {
			continue
		}
		switch sign := spelling.CurrencyOf(part.Text(row)); {
		case currency == "":
			currency, example = sign, fmt.Sprintf("%q in %s", part.Text(row), places[i])
		case sign != "" && sign != currency:
			return fmt.Errorf("%s and %q in %s are in two currencies; convert one with `derive` where it is read", example, part.Text(row), places[i])
		}
	}
	return nil
}

// checkCodes returns an error if two parts spell one number as two codes. Each part has been checked alone.
func checkCodes(parts []*result.Column, places []string) error {
	type cell struct{ part, row int }
	firsts := map[float64]cell{}
	for i, part := range parts {
		fractions := spelling.Fractions(typedNumbers(part))
		if fractions == nil {
			return nil
		}
		for _, x := range slices.Sorted(maps.Keys(fractions)) {
			first, seen := firsts[x]
			if !seen {
				firsts[x] = cell{i, fractions[x]}
			} else if text, earlier := part.Text(fractions[x]), parts[first.part].Text(first.row); spelling.MayBeTwoCodes(text, earlier) {
				return fmt.Errorf("%q in %s is the same number as %q in %s; list the column under `text` where it is read if they are two categories, or give it `levels` if they are one", text, places[i], earlier, places[first.part])
			}
		}
	}
	return nil
}
