package result

import (
	"errors"
	"slices"
	"sync"

	"mkreport/internal/base/lists"
)

// Table is a dataset or a table of results, stored by column.
type Table struct {
	Columns []*Column // all of one length
	// Keys is how many leading columns identify a row; 0 stands for 1.
	Keys int
	// IsOutline marks a table whose two keys a page shows as a heading and the lines under it.
	IsOutline bool
	// Across names the variable whose categories the columns after the key are, in a cross-tabulation.
	Across string
	// Private marks one row per record, subject or draw. Such a table is
	// published only where an author names it.
	Private bool
	// Exchangeable marks rows that have no identity, as draws and typed matrices have none. They pair by position.
	Exchangeable bool
	Notes        []Note
	// Steps counts the rows of a dataset at each step that can change them.
	Steps []StepCount

	lineage   Lineage
	indexOnce sync.Once
	byKey     map[string][]int // rows by their first key
}

// StepCount is how many rows a dataset has before and after one step.
type StepCount struct {
	Name          string
	Before, After int
}

// NewTable returns a table that is keyed by its first column.
func NewTable(columns ...*Column) *Table { return &Table{Columns: columns} }

// Value returns t as a Value.
func (t *Table) Value() Value { return Value{kind: KindTable, parts: t} }

// Len returns the number of rows.
func (t *Table) Len() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return t.Columns[0].Len()
}

// Doubt returns the doubt that all columns share, as they do where it is unclear which rows are records.
func (t *Table) Doubt() error {
	if len(t.Columns) < 2 || slices.ContainsFunc(t.Columns, func(c *Column) bool { return c.Doubt == nil || !errors.Is(c.Doubt, t.Columns[0].Doubt) }) {
		return nil
	}
	return t.Columns[0].Doubt
}

// KeyColumns returns the columns that identify a row.
func (t *Table) KeyColumns() []*Column { return t.Columns[:min(max(t.Keys, 1), len(t.Columns))] }

// Names lists the columns.
func (t *Table) Names() []string {
	return lists.Map(t.Columns, func(c *Column) string { return c.Name })
}

// Get returns the column of that name, or nil.
func (t *Table) Get(name string) *Column {
	return lists.Find(t.Columns, func(c *Column) bool { return c.Name == name })
}

// Has reports whether there is a column of that name.
func (t *Table) Has(name string) bool { return t.Get(name) != nil }

// Column is [Table.Get] with an error that suggests the nearest name.
func (t *Table) Column(name string) (*Column, error) {
	if column := t.Get(name); column != nil {
		return column, nil
	}
	return nil, unknown("column", name, t.Names())
}

// With returns a table of the same rows as t that has these columns.
func (t *Table) With(columns []*Column) *Table {
	return &Table{Columns: columns, Keys: t.Keys, Private: t.Private, Exchangeable: t.Exchangeable, Notes: slices.Clip(t.Notes), Steps: slices.Clip(t.Steps), lineage: t.Lineage()}
}

// Select returns the given rows, in that order.
func (t *Table) Select(rows []int) *Table {
	return t.ofRows(rows, lists.Map(t.Columns, func(c *Column) *Column { return c.Select(rows) }))
}

// Selector is [Column.Selector] for a table.
func (t *Table) Selector() func(rows []int) *Table {
	selectors := lists.Map(t.Columns, (*Column).Selector)
	return func(rows []int) *Table {
		return t.ofRows(rows, lists.Map(selectors, func(selector func([]int) *Column) *Column { return selector(rows) }))
	}
}

func (t *Table) ofRows(rows []int, columns []*Column) *Table {
	selected := t.With(columns)
	selected.Exchangeable = false
	return selected.Describing(t, rows)
}

// Slice returns the rows from ≤ row < to, without a copy.
func (t *Table) Slice(from, to int) *Table {
	sliced := t.With(lists.Map(t.Columns, func(c *Column) *Column { return c.Slice(from, to) }))
	sliced.lineage = Lineage{}
	return sliced
}

func between[T any](all []T, from, to int) []T {
	if all == nil {
		return nil
	}
	return all[from:to]
}
