package analysis

import (
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
)

// These analyses would run, but cannot be what their authors meant.

// checkUnlike refuses one column on both sides of a comparison.
func checkUnlike(inputs []*study.Input) error {
	for _, in := range inputs {
		other := inputNamed(inputs, in.Unlike)
		for _, column := range in.Columns {
			if other != nil && slices.ContainsFunc(other.Columns, func(c study.Column) bool { return c.Value == column.Value }) {
				return in.Errorf("`%s` and `%s` are both %q; name another column for one of them", other.Name, in.Name, column.Value)
			}
		}
	}
	return nil
}

// checkSweptGroups refuses a sweep over a column of the data whose value nothing
// uses. Each row would bear a group's name, and hold the result for all groups.
func checkSweptGroups(entry *study.Entry) error {
	data := inputNamed(entry.Analysis.Inputs, method.DataName)
	if data == nil || data.Formula == nil {
		return nil
	}
	dataset, _ := data.Formula.Name()
	for _, series := range entry.Analysis.Sweep {
		if series.Column == nil || inputNamed(entry.Analysis.Inputs, series.Name) != nil {
			continue
		}
		table, column, ok := series.Column.ColumnPath()
		mentions := func(words []string) int { return len(lists.Positions(words, series.Name)) }
		if ok && table == dataset && mentions(entry.Words) == mentions(series.Column.AppendWords(nil)) {
			return series.Errorf("nothing uses %s, so every row would be the same; to analyse each group, add `where: %s == %[1]s`", series.Name, result.QuoteName(column))
		}
	}
	return nil
}

func inputNamed(inputs []*study.Input, name string) *study.Input {
	if i := slices.IndexFunc(inputs, func(in *study.Input) bool { return in.Name == name }); i >= 0 {
		return inputs[i]
	}
	return nil
}
