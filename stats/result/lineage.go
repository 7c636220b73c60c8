package result

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Lineage says which rows of which table a table holds. Filtering, sorting and
// adding columns keep it. A step that makes new rows, as a summary does, starts
// a new one.
type Lineage struct {
	source *Table
	rows   []int // nil if they are all the source's, in its order
}

// Lineage returns where the rows of t came from.
func (t *Table) Lineage() Lineage {
	if t.lineage.source == nil {
		return Lineage{source: t}
	}
	return t.lineage
}

// Row returns the position in the source of one row.
func (l Lineage) Row(row int) int {
	if l.rows == nil {
		return row
	}
	return l.rows[row]
}

// Len returns the number of rows in the source.
func (l Lineage) Len() int { return l.source.Len() }

func (l Lineage) selected(rows []int) Lineage {
	if l.rows != nil {
		rows = pick(nil, l.rows, rows, -1)
	}
	return Lineage{l.source, rows}
}

// Describing records that the rows of a new table are these rows of data, as a
// model's residuals are, and returns t.
func (t *Table) Describing(data *Table, rows []int) *Table {
	t.lineage = data.Lineage().selected(rows)
	return t
}

// FindSourceRow returns the position of the row that has this position in the
// source, and whether t still holds it.
func (t *Table) FindSourceRow(row int) (int, bool) {
	rows := t.Lineage().rows
	if rows == nil {
		return row, row < t.Len()
	}
	if at, found := slices.BinarySearch(rows, row); found { // unless they were sorted anew, the rows ascend
		return at, true
	}
	at := slices.Index(rows, row)
	return at, at >= 0
}

// SameRows reports whether two tables hold the same rows of one source, in one order.
func (t *Table) SameRows(other *Table) bool {
	a, b := t.Lineage(), other.Lineage()
	if a.source != b.source || t.Len() != other.Len() {
		return false
	}
	for row := range max(len(a.rows), len(b.rows)) {
		if a.Row(row) != b.Row(row) {
			return false
		}
	}
	return true
}

// CheckPaired returns an error unless columns of two tables of one length may be
// combined row by row. They may if they are the same rows, or if their leading
// columns agree in every row and tell the rows apart, or if one holds the other's key.
func (t *Table) CheckPaired(other *Table) error {
	if t.Exchangeable || other.Exchangeable || t.SameRows(other) {
		return nil
	}
	err := t.checkLeadingColumns(other)
	if err != nil && (t.holdsKeyOf(other) || other.holdsKeyOf(t)) {
		return nil
	}
	return err
}

// holdsKeyOf reports whether a later column of t has, row by row, the key of the
// other table, as it does if that is a sweep over the column.
func (t *Table) holdsKeyOf(other *Table) bool {
	key := other.Columns[0]
	if groups, err := Group(t.Len(), other.Columns[:1]); err != nil || groups.Len() != t.Len() || key.IsRowNumbers() {
		return false
	}
	return slices.ContainsFunc(t.Columns[1:], func(c *Column) bool {
		// If t has a column of the key's name, only that one counts. A row counter would match by chance.
		if c.Name != key.Name && (t.Has(key.Name) || c.Unread() || c.counts()) {
			return false
		}
		for row := range t.Len() {
			if !SameKey(c.At(row), key.At(row)) {
				return false
			}
		}
		return true
	})
}

func (t *Table) checkLeadingColumns(other *Table) error {
	for i := range min(len(t.Columns), len(other.Columns)) {
		ours, theirs := t.Columns[i], other.Columns[i]
		if i >= len(t.KeyColumns()) && ours.Name != theirs.Name {
			break
		}
		if err := checkAgree(ours, theirs); err != nil {
			return err
		}
		if i == 0 && ours.IsRowNumbers() && len(t.Columns) > 1 && len(other.Columns) > 1 && t.Columns[1].Name == other.Columns[1].Name {
			continue // positions always agree, so the key is the next column
		}
		if groups, err := Group(t.Len(), t.Columns[:i+1]); err == nil && groups.Len() == t.Len() {
			return t.checkIdentifiers(other)
		}
	}
	return errors.New("their first columns do not tell the rows apart")
}

func checkAgree(ours, theirs *Column) error {
	for row := range ours.Len() {
		if a, b := ours.At(row), theirs.At(row); !SameKey(a, b) {
			return fmt.Errorf("row %d has %s = %s in one and %s = %s in the other", row+1, ours.Name, a.Quoted(), theirs.Name, b.Quoted())
		}
	}
	return nil
}

// checkIdentifiers is for two tables whose first columns agree. If those only
// count the rows they prove nothing, and a later column may show the same
// subjects in another order. Ranks are in another order by right.
func (t *Table) checkIdentifiers(other *Table) error {
	if !t.Columns[0].Source().counts() {
		return nil
	}
	for _, ours := range t.Columns[1:] {
		if !other.Has(ours.Name) || ours.Unread() {
			continue
		}
		theirs := other.Get(ours.Name)
		err := checkAgree(ours, theirs)
		if err != nil && ours.namesRows() && theirs.namesRows() {
			if both, _ := Group(2*t.Len(), []*Column{Concat("", []*Column{ours, theirs})}); both != nil && both.Len() == t.Len() {
				return err
			}
		}
	}
	return nil
}

// namesRows reports whether the cells all differ, and are texts or whole numbers too large for ranks.
func (c *Column) namesRows() bool {
	numbers, _ := c.Raw()
	if slices.ContainsFunc(numbers, func(x float64) bool { return x != math.Trunc(x) || x <= float64(max(c.Len(), 100)) }) {
		return false
	}
	groups, err := Group(c.Len(), []*Column{c})
	return err == nil && groups.Len() == c.Len() && c.Len() > 2
}

// IsRowNumbers reports whether c only counts the rows of a file, as the nameless
// first column does that R and pandas write.
func (c *Column) IsRowNumbers() bool {
	return c.Name == "row" && c.Origin != nil && c.Source().counts()
}

// counts reports whether the cells go up by one from 0 or 1.
func (c *Column) counts() bool {
	return c.RisesByOne() && (c.held().floats[0] == 0 || c.held().floats[0] == 1)
}

// RisesByOne reports whether c has cells, and each is 1 more than the one before.
func (c *Column) RisesByOne() bool {
	numbers, plain := c.Raw()
	for i, x := range numbers {
		if x != numbers[0]+float64(i) {
			return false
		}
	}
	return plain && len(numbers) > 0
}
