package method

import (
	"mkreport/internal/base/lists"
	"mkreport/stats/result"
)

// DefinedUnless returns value, or else, if it is missing, one undefined for that reason.
func DefinedUnless(reason string, value result.Value) result.Value {
	if value.Kind() == result.KindUndefined {
		return result.Undefined(reason)
	}
	return value
}

// KeyColumn lists items by name, and displays them by label. Names may repeat,
// and are ordered as they first appear.
func KeyColumn[T any](name, heading string, items []T, spell func(T) (name, label string)) *result.Column {
	labels := map[string]string{}
	column := result.Collect(name, items, func(item T) result.Value {
		name, label := spell(item)
		labels[name] = label
		return result.Text(name)
	})
	column.Levels, column.LevelLabels = append([]string{}, column.Words()...), labels
	return column.Labelled(heading)
}

// TermColumn is the [KeyColumn] of a model's terms or coefficients.
func TermColumn[T any](items []T, spell func(T) (name, label string)) *result.Column {
	return KeyColumn("term", "Term", items, spell)
}

// FloatColumn lists one number for each item.
func FloatColumn[T any](name, label string, items []T, number func(T) float64) *result.Column {
	return result.Floats(name, lists.Map(items, number)).Labelled(label)
}

// CountColumn lists one count for each item.
func CountColumn[T any](name, label string, items []T, count func(T) int) *result.Column {
	column := FloatColumn(name, label, items, func(item T) float64 { return float64(count(item)) })
	column.Style = result.StyleCount
	return column
}

// LevelColumn lists a level of source, which may be nil, for each item. The
// items of one level must be adjacent.
func LevelColumn[T any](source *result.Column, items []T, level func(T) string) *result.Column {
	var levels []string
	codes := make([]int32, len(items))
	for i, item := range items {
		if text := level(item); i == 0 || text != levels[len(levels)-1] {
			levels = append(levels, text)
		}
		codes[i] = int32(len(levels) - 1)
	}
	return GroupColumn(source, levels, codes)
}

// GroupColumn lists a group for each code, in any order. by may be nil.
func GroupColumn(by *result.Column, names []string, codes []int32) *result.Column {
	column := result.Coded("group", codes, names).Labelled("Group")
	column.Levels = names
	if by != nil {
		column.Label, column.LevelLabels = by.Heading(), by.LevelLabels
		if by.Kind() == result.KindBool {
			column.LevelLabels = map[string]string{"true": by.LevelLabel("true"), "false": by.LevelLabel("false")}
		}
	}
	if by != nil && by.Kind() == result.KindText {
		column.WithSource(result.Coded("", nil, by.Labels())) // so that a group which a filter has emptied can still be named
	}
	return column
}

// RowNumbers returns the column "row", which counts from 1.
func RowNumbers(rows int) *result.Column {
	row := 0
	return CountColumn("row", "Row", make([]struct{}, rows), func(struct{}) int { row++; return row })
}
