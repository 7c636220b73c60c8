package dataset

import (
	"math"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/files/spelling"
	"mkreport/stats/printed"
	"mkreport/stats/result"
)

// missingCodes returns the numbers that `missing` lists, which apply however they are spelled.
func (d *draft) missingCodes() (codes []float64) {
	for _, text := range d.options.Missing {
		if code, err := d.notation.Parse(spelling.Tidy(text)); err == nil && code.Relation == printed.Equal {
			codes = append(codes, code.Value.Float())
		}
	}
	return codes
}

// blankMissingNumbers applies codes such as -99 to the plain numbers, and returns those that it met.
func (d *draft) blankMissingNumbers() (met []float64) {
	for _, code := range d.missingCodes() {
		found := false
		for row, x := range d.floats {
			if x == code && (d.codes == nil || d.codes[row] == 0) {
				d.floats[row], found = math.NaN(), true
			}
		}
		if found {
			met = append(met, code)
		}
	}
	return met
}

// checkMissingCodes tells of a code that looks like a value, and of a value that looks like a code.
func (d *draft) checkMissingCodes(kind result.Kind, blanked []float64) {
	const fewestOthers = 5
	if len(blanked) > 0 {
		least, most, _ := extentWithout(d.floats, nil)
		if at := slices.IndexFunc(blanked, func(code float64) bool { return least < code && code < most }); at >= 0 {
			d.note("a code for no value lies among the other values, and counts as missing", "`missing` applies to every column. If %v is a value here, write `recode: {NAME: {%[1]v: NA}}` for the others instead.", blanked[at])
		}
	}
	usual := usualCodes[kind]
	if usual == nil || listed(d.options.Numbers, d.name) {
		return
	}
	codes := lists.Distinct(lists.Filter(d.floats[:min(len(d.floats), leadingRecords)], func(x float64) bool { return slices.Contains(usual, x) }))
	if len(codes) == 0 {
		return
	}
	least, most, others := extentWithout(d.floats, codes)
	for _, code := range codes {
		isFar := code > most+(most-least) || kind == result.KindNumber && code < 0 && least >= 0 || kind == result.KindDate && code < least-(most-least)/2
		if others >= fewestOthers && isFar {
			d.note("a value far from the others looks like a code for no value, but counts as "+kind.String(),
				"Write `missing: [%s]` if it is a code, or `numbers: [%s]` if not.", d.Text(slices.Index(d.floats, code)), d.yamlName())
			return
		}
	}
}

// usualCodes are what people and programs write for no value.
var usualCodes = map[result.Kind][]float64{
	result.KindNumber: {-9, 99, -99, 999, -999, 9999, -9999, 99999, -99999, 999.9, -999.9},
	result.KindDate:   lists.Map([]string{"1899-12-30", "1900-01-01", "9999-09-09", "9999-12-31"}, func(day string) float64 { return spelling.ParseDate(day).Days[0] }),
}

// extentWithout returns the range and the number of the values that are neither missing nor among some codes.
func extentWithout(values, codes []float64) (least, most float64, count int) {
	least, most = math.Inf(1), math.Inf(-1)
	for _, x := range values {
		if !math.IsNaN(x) && !slices.Contains(codes, x) {
			least, most, count = min(least, x), max(most, x), count+1
		}
	}
	return least, most, count
}
