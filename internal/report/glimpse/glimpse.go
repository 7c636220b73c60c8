// Package glimpse shows a table on the terminal, so that an author can see what
// the steps of a dataset did.
package glimpse

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/judge/findings"
	"mkreport/stats/result"
)

// widestCell is the number of characters at which a cell or heading is cut.
const widestCell = 32

// Write prints a table's size, the rows after each of its steps, a line for each
// column with its type and missing cells, and the given number of its first rows.
func Write(w io.Writer, name string, t *result.Table, rows int) error {
	lines := []string{fmt.Sprintf("%s: %s, %s", name, english.Count(t.Len(), "row"), english.Count(len(t.Columns), "column"))}
	if len(t.Steps) > 1 {
		var steps []string
		for _, step := range t.Steps {
			steps = append(steps, fmt.Sprintf("%s %d", step.Name, step.After))
		}
		lines = append(lines, "Rows after each step: "+strings.Join(steps, ", "))
	}
	lines = append(lines, "", "column\ttype\tmissing\tvalues")
	var doubts []string
	for _, column := range t.Columns {
		missing := column.MarkUndefined(make([]bool, column.Len()))
		lines = append(lines, fmt.Sprintf("%s\t%s\t%d\t%s", cell(column.Name), typeOf(column), missing, findings.Harmless(valuesOf(column))))
		if doubt := column.Ambiguity(); doubt != nil && !slices.Contains(doubts, findings.Harmless(doubt.Error())) {
			doubts = append(doubts, findings.Harmless(doubt.Error()))
		}
	}
	shown := min(max(rows, 0), t.Len())
	if shown > 0 {
		lines = append(lines, "", line(t, func(c *result.Column) string { return c.Name }))
	}
	for row := range shown {
		lines = append(lines, line(t, func(c *result.Column) string { return text(c.At(row)) }))
	}
	if 0 < shown && shown < t.Len() {
		lines = append(lines, "and "+english.Count(t.Len()-shown, "more row"))
	}
	if doubts != nil {
		lines = slices.Concat(lines, []string{"", "These must be settled before their columns are used:"}, doubts)
	}
	aligned := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(aligned, strings.Join(lines, "\n")+"\n"); err != nil {
		return err
	}
	return aligned.Flush()
}

func line(t *result.Table, of func(*result.Column) string) string {
	return strings.Join(lists.Map(lists.Map(t.Columns, of), cell), "\t")
}

func cell(text string) string { return english.Shorten(findings.Harmless(text), widestCell) }

func text(v result.Value) string {
	x, _ := v.Number()
	switch {
	case v.Kind() == result.KindUndefined:
		return "NA"
	case v.Kind() == result.KindNumber && x.FitsFloat() && !x.IsInteger():
		return fmt.Sprintf("%.7g", x.Float())
	}
	return v.String()
}

func typeOf(column *result.Column) string {
	switch {
	case column.Ambiguity() != nil:
		return "ambiguous"
	case column.Levels != nil:
		return "factor"
	}
	return map[result.Kind]string{result.KindNumber: "number", result.KindBool: "true/false", result.KindDate: "date", result.KindText: "text"}[column.Kind()]
}

// valuesOf gives the first categories of a column, or its range.
func valuesOf(column *result.Column) string {
	const mostCategories = 6
	if column.IsCategorical() {
		factor, _ := column.Factor() // an ambiguous column has none
		return english.Shorten(english.List(factor.Levels, mostCategories), 2*widestCell)
	}
	var least, greatest result.Value
	for row := range column.Len() {
		if v := column.At(row); v.Kind() != result.KindUndefined {
			if result.Compare(v, least) < 0 {
				least = v
			}
			if greatest.Kind() == result.KindUndefined || result.Compare(v, greatest) > 0 {
				greatest = v
			}
		}
	}
	if least.Kind() == result.KindUndefined {
		return ""
	}
	return text(least) + " to " + text(greatest)
}
