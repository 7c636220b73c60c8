package samples

import (
	"math"
	"slices"
	"strconv"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/stats/result"
	"mkreport/stats/sample"
)

// grouped is the values of one measurement in named groups.
type grouped struct {
	measure string         // its heading
	by      *result.Column // nil if the groups are not the levels of a column
	names   []string
	values  [][]float64
}

// groupByLevel parts values by the codes of a factor, leaving out missing ones.
func groupByLevel(values []float64, factor result.Factor) [][]float64 {
	sizes := make([]int, len(factor.Levels))
	for _, code := range factor.Codes {
		if code >= 0 {
			sizes[code]++
		}
	}
	groups := make([][]float64, len(sizes))
	for i, size := range sizes {
		groups[i] = make([]float64, 0, size)
	}
	for row, code := range factor.Codes {
		if code >= 0 && !math.IsNaN(values[row]) {
			groups[code] = append(groups[code], values[row])
		}
	}
	return groups
}

// groupedBy reads the inputs value and by, and notes the groups that are empty.
func groupedBy(args *method.Args, r *result.Result) (grouped, error) {
	by := args.Column("by")
	kept, err := method.Complete(r, args.Column("value"), by)
	if err != nil {
		return grouped{}, err
	}
	values, err := kept[0].Floats()
	if err != nil {
		return grouped{}, err
	}
	factor, err := kept[1].Factor()
	if err != nil {
		return grouped{}, err
	}
	if len(factor.Levels) == len(values) && len(values) > 2 {
		return grouped{}, args.Errorf("by", "every row has another value in %q; `by` needs a column of groups", by.Name)
	}
	all := by.Levels
	if all == nil && len(values) < by.Len() {
		before, _ := by.Factor() // fails only where kept[1] did
		all = before.Levels
	}
	empty := absentLevels(all, factor.Levels)
	if len(factor.Levels) < 2 {
		return grouped{}, args.Errorf("by", "only the group %q of %q has values of %q, so there is nothing to compare it with", factor.Levels[0], by.Name, kept[0].Name)
	}
	if len(empty) > 0 {
		r.Notef("Groups of %q with no values are left out: %s.", by.Name, quotedList(empty))
	}
	method.CountRows(r, len(values))
	return grouped{kept[0].Heading(), by, factor.Levels, groupByLevel(values, factor)}, nil
}

// absentLevels returns those of all that are not present.
func absentLevels(all, present []string) []string {
	seen := map[string]bool{}
	for _, level := range present {
		seen[result.Text(level).Key()] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(level string) bool { return seen[result.Text(level).Key()] })
}

func quotedList(names []string) string { return english.List(lists.Map(names, strconv.Quote), 7) }

// addTables adds the outputs groups and values.
func (g grouped) addTables(args *method.Args, r *result.Result, more ...*result.Column) {
	if args.Wants("groups") {
		descriptions := make([]description, len(g.values))
		for i, values := range g.values {
			descriptions[i] = description{Description: sample.Describe(values)}
		}
		group := method.LevelColumn(g.by, g.names, func(name string) string { return name })
		table := result.NewTable(slices.Concat([]*result.Column{group}, descriptionColumns(descriptions, false), more)...)
		table.Get("mean").Labelled(g.measure + ": mean").Measure = g.measure
		r.Add("groups", table.Value())
	}
	if args.Wants("values") {
		var codes []int32
		for i, values := range g.values {
			codes = append(codes, slices.Repeat([]int32{int32(i)}, len(values))...)
		}
		table := result.NewTable(method.GroupColumn(g.by, g.names, codes), result.Floats("value", slices.Concat(g.values...)).Labelled(g.measure))
		table.Private = true
		r.Add("values", table.Value())
	}
}
