// Package crosstab makes two-way tables of counts, from a table that holds them or
// from records, and deals with their totals.
package crosstab

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/files/spelling"
	"mkreport/stats/result"
)

// Table is a two-way table of counts with its labels.
type Table struct {
	Rows, Columns []string
	// ColumnHeading is empty unless the counts were made from records.
	RowHeading, ColumnHeading string
	Cells                     [][]int
	Notes                     []result.Note
	// RowLabels and ColumnLabels give the display text of some rows and columns.
	RowLabels, ColumnLabels map[string]string
}

const (
	largestCount = 1e15    // exact in a float64, and so are sums of a few
	mostCells    = 1 << 24 // two columns of identifiers would ask for far more
)

// Read reads a table that has labels in its first column and counts in the
// others. A last row or column that is labelled as a total must equal the sums,
// and is left out.
func Read(t *result.Table) (Table, error) {
	if len(t.Columns) < 3 || t.Len() < 2 {
		err := tooSmall(t.Len(), max(len(t.Columns)-1, 0))
		if len(t.Columns) > 0 && t.Columns[0].Origin != nil {
			err = fmt.Errorf("%w, once the first column, %q, is taken as labels; add any labels or counts that are missing, or for records give `data`, `rows` and `columns`", err, t.Columns[0].Name)
		}
		return Table{}, err
	}
	labels, columns := t.Columns[0], t.Columns[1:]
	counts := Table{RowHeading: labels.Heading(), Cells: make([][]int, t.Len()), RowLabels: labels.LevelLabels, ColumnLabels: map[string]string{}}
	for _, column := range columns {
		counts.Columns, counts.ColumnLabels[column.Name] = append(counts.Columns, column.Name), column.Label
	}
	seen := map[string]bool{}
	for row := range counts.Cells {
		label := labels.Text(row)
		if seen[label] {
			return Table{}, labels.Errorf(row, "the label %q is on two rows of a table of counts; for records, give `data`, `rows` and `columns`", label)
		}
		seen[label] = true
		counts.Rows = append(counts.Rows, label)
		for _, column := range columns {
			count, err := countAt(column, row)
			if err != nil {
				return Table{}, err
			}
			counts.Cells[row] = append(counts.Cells[row], count)
		}
	}
	if err := counts.checkLabels(labels); err != nil {
		return Table{}, err
	}
	if err := counts.dropTotals(columns); err != nil {
		return Table{}, err
	}
	return counts, counts.checkUnnamedTotals(labels.Origin != nil)
}

// checkLabels looks for a first column that may hold counts, in a table typed
// without labels. Numbers that rise, or are small codes, are likely to be labels.
func (c *Table) checkLabels(labels *result.Column) error {
	values, plain := labels.Raw()
	if !plain || labels.Kind() != result.KindNumber || labels.Origin == nil || labels.Levels != nil || namesLabels(labels.Name) ||
		slices.ContainsFunc(values, func(x float64) bool { return x < 0 || x != math.Trunc(x) }) {
		return nil
	}
	settle := fmt.Sprintf("if it holds counts, add a column of labels before it, and if not, write `text: [%q]`", labels.Name)
	if !slices.IsSorted(values) && slices.Max(values) > float64(len(values)) {
		return labels.Errorf(0, "the first column, %q, should hold labels, but looks like counts; %s", labels.Name, settle)
	}
	c.Notes = append(c.Notes, result.Notef("The first column, %q, is taken as labels.", labels.Name).Advise("I%s.", settle[1:]))
	return nil
}

// namesLabels reports whether a heading is a usual one for numbered categories.
func namesLabels(heading string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) }), func(word string) bool {
		return slices.Contains([]string{
			"row", "label", "id", "code", "group", "arm", "treatment", "condition", "category", "class", "type", "level", "grade", "stage", "score", "rating",
			"dose", "age", "year", "month", "week", "day", "time", "visit", "wave", "site", "centre", "center",
		}, word)
	})
}

// countAt reads a cell as a count.
func countAt(column *result.Column, row int) (int, error) {
	cell := column.At(row)
	if cell.Kind() == result.KindUndefined {
		return 0, column.Errorf(row, "a count is missing in column %q; write 0 if there were none", column.Name)
	}
	x, ok := cell.Number()
	if cell.Kind() == result.KindText || column.Doubt != nil {
		// A count has no decimals, so 1,200 and 1.200 are not in doubt here.
		text := column.Text(row)
		digits := spelling.Notation{DecimalComma: true}.Ungrouped(spelling.Notation{}.Ungrouped(text))
		if n, err := (spelling.Notation{}).Parse(digits); err == nil && spelling.IsDigits(digits) {
			x, ok = n.Value, true
		} else if _, bracketed := spelling.Enclosed(text); bracketed && column.Doubt != nil {
			return 0, column.Doubt
		}
	}
	if count := x.Float(); !ok || cell.Kind() == result.KindDate || !x.IsInteger() || count < 0 || count > largestCount {
		return 0, column.Errorf(row, "%q in column %q is not a count; write a whole number from 0 to 10^15", column.Text(row), column.Name)
	}
	return int(x.Float()), nil
}

func (c *Table) checkSize() error {
	if len(c.Rows) < 2 || len(c.Columns) < 2 {
		return tooSmall(len(c.Rows), len(c.Columns))
	}
	return nil
}

func tooSmall(rows, columns int) error {
	return fmt.Errorf("a table of counts must be at least 2×2, but this is %d×%d", rows, columns)
}

// Tabulate counts records by two categories. If count is not nil, each record
// stands for that many. Records with a missing value are left out, with a note.
func Tabulate(rows, columns, count *result.Column) (Table, error) {
	counts, err := tabulate(rows, columns, count)
	if err != nil {
		return Table{}, err
	}
	if err := counts.checkSize(); err != nil {
		return Table{}, fmt.Errorf("%w; %q and %q each need two categories that occur", err, rows.Name, columns.Name)
	}
	return counts, nil
}

func tabulate(rows, columns, count *result.Column) (Table, error) {
	down, err := rows.Factor()
	if err != nil {
		return Table{}, err
	}
	across, err := columns.Factor()
	if err != nil {
		return Table{}, err
	}
	if float64(len(down.Levels))*float64(len(across.Levels)) > mostCells {
		return Table{}, fmt.Errorf("%q and %q have %d and %d distinct values, too many to tabulate; choose columns of categories", rows.Name, columns.Name, len(down.Levels), len(across.Levels))
	}
	cells := lists.NewMatrix[int](len(down.Levels), len(across.Levels))
	usedRows, usedColumns := make([]bool, len(down.Levels)), make([]bool, len(across.Levels))
	dropped := 0
	for record, i := range down.Codes {
		j, weight := across.Codes[record], 1
		if i < 0 || j < 0 || count != nil && count.At(record).Kind() == result.KindUndefined {
			dropped++
			continue
		}
		if count != nil {
			if weight, err = countAt(count, record); err != nil {
				return Table{}, err
			}
		}
		cells[i][j] += weight
		if cells[i][j] > math.MaxInt/2 {
			return Table{}, errors.New("the counts are too large to add up")
		}
		usedRows[i], usedColumns[j] = true, true
	}
	keptRows, keptColumns := lists.Positions(usedRows, true), lists.Positions(usedColumns, true)
	counts := Table{RowHeading: rows.Heading(), ColumnHeading: columns.Heading(), Rows: lists.Pick(down.Levels, keptRows), Columns: lists.Pick(across.Levels, keptColumns), Cells: lists.Pick(cells, keptRows)}
	counts.RowLabels, counts.ColumnLabels = rows.LevelLabels, columns.LevelLabels
	for i := range counts.Cells {
		counts.Cells[i] = lists.Pick(counts.Cells[i], keptColumns)
	}
	if dropped > 0 {
		counts.Notes = append(counts.Notes, result.Notef("Left out for a missing value: %s.", english.Count(dropped, "row")))
	}
	return counts, nil
}
