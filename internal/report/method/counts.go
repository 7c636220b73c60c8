package method

import (
	"cmp"
	"math"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/files/crosstab"
	"mkreport/stats/result"
)

// WithCounts declares the two ways to give a table of counts, and then more.
func WithCounts(more ...Input) []Input {
	return slices.Concat([]Input{
		{Name: "table", Kind: Table, Aggregate: true, Doc: "counts: a matrix, or a dataset with labels in its first column"},
		{Name: DataName, Kind: Table, Doc: "records to count, instead of `table`"},
		{Name: "rows", Kind: Column, Doc: "the column of `data` that gives the rows"},
		{Name: "columns", Kind: Column, Unlike: "rows", Doc: "the column of `data` that gives the columns"},
		{Name: "count", Kind: Column, Aggregate: true, Doc: "how many cases each record stands for"},
	}, more)
}

// Counts reads the inputs of [WithCounts], and starts a result with their notes.
func (a *Args) Counts() (crosstab.Table, *result.Result, error) {
	return a.counts(crosstab.Read, crosstab.Tabulate)
}

// PairedCounts is [Args.Counts] for rows and columns of the same categories, which it matches by label.
func (a *Args) PairedCounts() (crosstab.Table, *result.Result, error) {
	return a.counts(crosstab.ReadPaired, crosstab.TabulatePaired)
}

func (a *Args) counts(
	read func(*result.Table) (crosstab.Table, error), tabulate func(rows, columns, count *result.Column) (crosstab.Table, error),
) (crosstab.Table, *result.Result, error) {
	var counts crosstab.Table
	var err error
	switch {
	case a.Has("table") && a.Has(DataName):
		err = a.Errorf(DataName, "give either `table` or `data`, not both")
	case a.Has("table"):
		counts, err = read(a.Table("table"))
	case a.Has("rows") && a.Has("columns"):
		counts, err = tabulate(a.Column("rows"), a.Column("columns"), a.Column("count"))
		err = cmp.Or(err, a.CheckCounted("rows", "columns"))
	default:
		err = a.Errorf(DataName, "the counts are missing; give `table`, or else `data`, `rows` and `columns`")
	}
	r := &result.Result{Notes: counts.Notes}
	if err == nil && !a.Has("table") {
		r.About = a.Column("rows").Heading() + " against " + a.Column("columns").Heading()
	}
	return counts, r, a.Wrap("table", err)
}

// CheckCounted refuses data without `count` that have one row for each combination
// of some column inputs, and a column that may say how many cases it stands for.
func (a *Args) CheckCounted(inputs ...string) error {
	const mostCells = 10_000 // of a table that someone has counted
	data, columns := a.Table(DataName), lists.Map(inputs, a.Column)
	if a.Has("count") || data.Len() > mostCells || data.Lineage().Len() != data.Len() {
		return nil
	}
	size := func(columns ...*result.Column) int {
		if groups, err := result.Group(data.Len(), columns); err == nil { // counting meets any error again
			return groups.Len()
		}
		return 0
	}
	cells := 1
	for _, column := range columns {
		cells *= size(column)
	}
	if cells != data.Len() || size(columns...) != cells {
		return nil
	}
	for _, column := range data.Columns {
		numbers, plain := column.Raw()
		isCount := plain && column.Kind() == result.KindNumber && !slices.ContainsFunc(numbers, func(x float64) bool { return x < 0 || x != math.Trunc(x) })
		if isCount && !column.RisesByOne() && !slices.ContainsFunc(columns, column.SameCells) {
			return a.Errorf(DataName, "each combination has exactly one row, so every count would be 1; if a column holds the counts, name it, as in `count: %s`, and else write `count: 1`", column.Name)
		}
	}
	return nil
}

// PlacesOf gives the position of each label.
func PlacesOf(labels []string) map[string]int {
	places := make(map[string]int, len(labels))
	for i, label := range labels {
		places[label] = i
	}
	return places
}

// CellTable lays out one value for each cell, under the labels of counts.
func CellTable[T any](counts crosstab.Table, cells [][]T, cell func(T) result.Value) result.Value {
	labels := result.Texts(counts.RowHeading, counts.Rows)
	labels.LevelLabels = counts.RowLabels
	table := &result.Table{Columns: []*result.Column{labels}, Across: counts.ColumnHeading}
	for j, name := range counts.Columns {
		column := result.Collect(name, cells, func(row []T) result.Value { return cell(row[j]) })
		table.Columns = append(table.Columns, column.Labelled(counts.ColumnLabels[name]))
	}
	return table.Value()
}
