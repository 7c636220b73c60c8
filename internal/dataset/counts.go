package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"mkreport/stats/result"
)

// CountTable is a two-way table of counts with its labels.
type CountTable struct {
	Rows, Columns []string
	RowHeading    string
	Cells         [][]int
	Notes         []string
	// RowLabels and ColumnLabels give the display text of some rows and columns.
	RowLabels, ColumnLabels map[string]string
}

const (
	largestCount = 1e15    // exact in a float64, and so are sums of a few
	mostCells    = 1 << 24 // two columns of identifiers would ask for far more
)

// Counts reads a table that has labels in its first column and counts in the
// others. A last row or column that is labelled as a total must equal the sums,
// and is left out.
func Counts(t *result.Table) (CountTable, error) {
	if len(t.Columns) < 3 || t.Len() < 2 {
		return CountTable{}, fmt.Errorf("a table of counts needs a column of labels and at least 2×2 counts, but this has %s and %s; for records, give `data`, `rows` and `columns`",
			plural(t.Len(), "row"), plural(len(t.Columns), "column"))
	}
	labels, columns := t.Columns[0], t.Columns[1:]
	counts := CountTable{RowHeading: labels.Heading(), Cells: make([][]int, t.Len()), RowLabels: labels.LevelLabels, ColumnLabels: map[string]string{}}
	for _, column := range columns {
		counts.Columns, counts.ColumnLabels[column.Name] = append(counts.Columns, column.Name), column.Label
	}
	seen := map[string]bool{}
	for row := range counts.Cells {
		label := labels.Text(row)
		if seen[label] {
			return CountTable{}, labels.Errorf(row, "the label %q is on two rows of a table of counts; for records, give `data`, `rows` and `columns`", label)
		}
		seen[label] = true
		counts.Rows = append(counts.Rows, label)
		for _, column := range columns {
			count, err := countAt(column, row)
			if err != nil {
				return CountTable{}, err
			}
			counts.Cells[row] = append(counts.Cells[row], count)
		}
	}
	if err := counts.dropTotals(columns); err != nil {
		return CountTable{}, err
	}
	return counts, counts.checkSize()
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
		digits := notation{decimalComma: true}.ungrouped(notation{}.ungrouped(text))
		if n, err := (notation{}).parse(digits); err == nil && isDigits(digits) {
			x, ok = n.Value, true
		} else if _, bracketed := enclosed(text); bracketed && column.Doubt != nil {
			return 0, column.Doubt
		}
	}
	if count := x.Float(); !ok || cell.Kind() == result.KindDate || !x.IsInteger() || count < 0 || count > largestCount {
		return 0, column.Errorf(row, "%q in column %q is not a count; write a whole number from 0 to 10^15", column.Text(row), column.Name)
	}
	return int(x.Float()), nil
}

// dropTotals leaves out the rows and columns of totals, which may stand last or first.
func (c *CountTable) dropTotals(columns []*result.Column) error {
	for _, last := range []bool{true, false} {
		i, j := 0, 0
		if last {
			i, j = len(c.Rows)-1, len(c.Columns)-1
		}
		row, err := isTotal(c.Rows[i], i, len(c.Rows), len(c.Columns), func(line, k int) (int, *result.Column, int) { return c.Cells[line][k], columns[k], line })
		if err != nil {
			return err
		}
		column, err := isTotal(c.Columns[j], j, len(c.Columns), len(c.Rows), func(line, k int) (int, *result.Column, int) { return c.Cells[k][line], columns[line], k })
		if err != nil {
			return err
		}
		if row {
			c.Notes = append(c.Notes, fmt.Sprintf("The row %q holds the totals, and is left out.", c.Rows[i]))
			c.Rows, c.Cells = slices.Delete(c.Rows, i, i+1), slices.Delete(c.Cells, i, i+1)
		}
		if column {
			c.Notes = append(c.Notes, fmt.Sprintf("The column %q holds the totals, and is left out.", c.Columns[j]))
			c.Columns = slices.Delete(c.Columns, j, j+1)
			for k := range c.Cells {
				c.Cells[k] = slices.Delete(c.Cells[k], j, j+1)
			}
		}
		if err := c.checkSize(); err != nil {
			return err
		}
	}
	return nil
}

// isTotal reports whether one of so many lines, rows or columns, is the sum of
// the others. cell gives the kth count of a line, and its column and row.
func isTotal(label string, line, lines, length int, cell func(line, k int) (int, *result.Column, int)) (bool, error) {
	claim := totalOf(label)
	if claim != total && (claim != maybeTotal || lines < 3) {
		return false, nil
	}
	for k := range length {
		stated, column, row := cell(line, k)
		sum := -stated
		for other := range lines {
			count, _, _ := cell(other, k)
			sum += count
		}
		if sum != stated && claim == total {
			return false, column.Errorf(row, "the total %d in column %q is not the sum of its counts, which is %d; correct the table, or remove its totals", stated, column.Name, sum)
		} else if sum != stated {
			return false, nil
		}
	}
	return true, nil
}

func (c *CountTable) checkSize() error {
	if len(c.Rows) < 2 || len(c.Columns) < 2 {
		return fmt.Errorf("a table of counts must be at least 2×2, but this is %d×%d", len(c.Rows), len(c.Columns))
	}
	return nil
}

// Tabulate counts records by two categories. If count is not nil, each record
// stands for that many. Records with a missing value are left out, with a note.
func Tabulate(rows, columns, count *result.Column) (CountTable, error) {
	down, err := rows.Factor()
	if err != nil {
		return CountTable{}, err
	}
	across, err := columns.Factor()
	if err != nil {
		return CountTable{}, err
	}
	if float64(len(down.Levels))*float64(len(across.Levels)) > mostCells {
		return CountTable{}, fmt.Errorf("%q and %q have %d and %d distinct values, too many to tabulate; choose columns of categories", rows.Name, columns.Name, len(down.Levels), len(across.Levels))
	}
	cells := make([][]int, len(down.Levels))
	for i := range cells {
		cells[i] = make([]int, len(across.Levels))
	}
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
				return CountTable{}, err
			}
		}
		if cells[i][j] += weight; cells[i][j] > math.MaxInt/2 {
			return CountTable{}, errors.New("the counts are too large to add up")
		}
		usedRows[i], usedColumns[j] = true, true
	}
	counts := CountTable{RowHeading: rows.Heading(), Rows: used(down.Levels, usedRows), Columns: used(across.Levels, usedColumns), Cells: used(cells, usedRows)}
	counts.RowLabels, counts.ColumnLabels = rows.LevelLabels, columns.LevelLabels
	for i := range counts.Cells {
		counts.Cells[i] = used(counts.Cells[i], usedColumns)
	}
	if dropped > 0 {
		counts.Notes = append(counts.Notes, fmt.Sprintf("Left out for a missing value: %s.", plural(dropped, "row")))
	}
	if err := counts.checkSize(); err != nil {
		return CountTable{}, fmt.Errorf("%w; %q and %q each need two categories that occur", err, rows.Name, columns.Name)
	}
	return counts, nil
}

func used[T any](items []T, keep []bool) []T {
	var kept []T
	for i, item := range items {
		if keep[i] {
			kept = append(kept, item)
		}
	}
	return kept
}
