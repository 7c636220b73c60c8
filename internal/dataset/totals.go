package dataset

import (
	"context"
	"fmt"
	"math"
	"strings"

	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// totalLabel says what the label of a row or column claims about it.
type totalLabel uint8

const (
	notTotal   totalLabel = iota
	maybeTotal            // a total if it equals the sums, else an ordinary label
	total
	statistic // a mean or the like
)

func totalOf(label string) totalLabel {
	label = strings.ToLower(strings.Trim(label, " :*_."))
	if before, _, ok := strings.Cut(label, " ("); ok {
		label = before
	}
	switch label {
	case "total", "totals", "grand total", "column total", "column totals", "row total", "row totals", "sum", "sums", "σ", "∑",
		"gesamt", "summe", "insgesamt", "gesamtergebnis", "totale", "totaal", "totalt", "totaux", "total général", "total general", "suma", "合計", "合计", "итого":
		return total
	case "all", "overall", "both", "combined", "":
		return maybeTotal
	case "mean", "average", "avg", "median", "stdev", "std dev":
		return statistic
	}
	if strings.HasPrefix(label, "total ") || strings.HasSuffix(label, " total") {
		return maybeTotal
	}
	return notTotal
}

// labelOf returns what the label of a record claims. It is the first cell that
// holds anything; a row that starts with a gap and then a number has none.
func (l *layout) labelOf(row offset) totalLabel {
	rows := l.sample([]offset{row, l.records[0]})
	label, field := rows[0].first()
	if _, start := rows[1].first(); looksNumeric(label) && field > start {
		label = ""
	}
	if label != "" && label == rows[1].cell(field) { // a category of the records
		return notTotal
	}
	return totalOf(label)
}

// readWithoutTotals reads the records, less any last rows that sum them up.
func (l *layout) readWithoutTotals(ctx context.Context) (*result.Table, error) {
	const mostSummaries = 8
	end := len(l.records)
	for l.options.Totals != "keep" && end > 1 {
		label := l.labelOf(l.records[end-1])
		if label == notTotal || len(l.records)-end == mostSummaries || label == maybeTotal && (end < len(l.records) || end < 3) {
			break
		}
		if end--; label == maybeTotal {
			break
		}
	}
	table, err := l.read(ctx, l.records[:end])
	if err != nil || end == len(l.records) {
		return table, err
	}
	var doubt error
	for _, row := range l.records[end:] {
		if l.options.Totals != "drop" && doubt == nil {
			doubt = l.checkTotals(table, row)
		}
	}
	if doubt == nil {
		table.Notes = append(table.Notes, fmt.Sprintf("The totals on %s are left out; `totals: keep` would keep them.", l.place(l.records[end])))
		return table, nil
	}
	if table, err = l.read(ctx, l.records); err == nil && l.labelOf(l.records[end]) != maybeTotal {
		for _, column := range table.Columns {
			column.Doubt = doubt
		}
	}
	return table, err
}

// checkTotals returns an error unless the numbers in row are the sums of their columns.
func (l *layout) checkTotals(table *result.Table, row offset) error {
	const settle = "write `totals: drop` to leave the row out, or `totals: keep` if it is a record"
	compared := false
	for _, column := range table.Columns {
		source := column.Origin.(*origin)
		text := l.field(row, source.field)
		stated, err := source.notation.parse(text)
		values, plain := column.Raw()
		if err != nil || stated.Relation != printed.Equal || !plain || column.Kind() != result.KindNumber {
			continue
		}
		sum, size, terms := 0.0, 0.0, 0
		for _, x := range values {
			if !math.IsNaN(x) && x != 0 {
				sum, size, terms = sum+x, size+math.Abs(x), terms+1
			}
		}
		if math.Abs(sum-stated.Value.Float()) > 1e-12*size && (stated.IsWhole() || !stated.Admits(wide.New(sum))) {
			return l.locate(row, source.field, fmt.Errorf("this row sums up the others, but has %s in column %q, where they add up to %.12g; correct it, or %s", text, column.Name, sum, settle))
		}
		compared = compared || terms > 1
	}
	if !compared {
		return l.errorf(row, "this row is labelled as a summary of the others; %s", settle)
	}
	return nil
}
