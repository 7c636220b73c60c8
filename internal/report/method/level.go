package method

import (
	"math"
	"strings"

	"mkreport/internal/base/english"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// LevelName is the input that gives the level of a method's intervals.
const LevelName = "level"

// The labels of the limits of an interval, for [WithLevel].
const (
	LowerLimit = "Lower {level} limit"
	UpperLimit = "Upper {level} limit"
)

// WithLevel fills in "{level}" in a declared label, caption or inline form, as
// "95%". A level of 0 is unknown, and is left out.
func WithLevel(text string, level float64) string {
	if level != 0 {
		return strings.ReplaceAll(text, "{level}", printed.Default(wide.New(math.Round(level*1e6)/1e4)).String()+"%")
	}
	if rest, ok := strings.CutPrefix(text, "{level} "); ok {
		text = english.Capitalised(rest)
	}
	return strings.ReplaceAll(text, "{level} ", "")
}

// StateLevel names the level in the headings of the limits in a method's new tables.
func StateLevel(outputs []result.Field, level float64) {
	labels := map[result.Role]string{result.LowerLimit: LowerLimit, result.UpperLimit: UpperLimit}
	for _, field := range outputs {
		if table := field.Value.Table(); table != nil && level != 0 {
			for _, column := range table.Columns {
				if label, ok := labels[column.Role]; ok {
					column.Label = WithLevel(label, level)
				}
			}
		}
	}
}
