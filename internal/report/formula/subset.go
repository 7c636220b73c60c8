package formula

import (
	"sync"

	"mkreport/stats/result"
)

// This file finds the rows in which a column equals a value without looking at
// the others, so that a sweep over groups takes time in proportion to the rows.

// Index holds the rows of a column by their values.
type Index struct {
	Column *result.Column
	once   sync.Once
	rows   map[result.Value][]int
}

// Rows returns the rows that hold exactly that value. The first call reads the column.
func (x *Index) Rows(value result.Value) []int {
	x.once.Do(func() {
		groups, err := result.Group(x.Column.Len(), []*result.Column{x.Column})
		if err != nil {
			return // the caller finds no rows, and meets the error when it reads them all
		}
		x.rows = make(map[result.Value][]int, groups.Len())
		for group, first := range groups.Firsts() {
			x.rows[x.Column.At(first)] = groups.Rows(group)
		}
	})
	return x.rows[value]
}

// equality returns the two sides of a term that says that a stored column equals a single value.
func equality(t term) (column *result.Column, value term) {
	c, ok := t.(*comparison)
	if !ok || c.label == nil || c.holds != [3]bool{false, true, false} {
		return nil, nil
	}
	return storedColumn(c.label.column.term), c.label.value.term
}

// Equality returns the two sides of a formula that says only that a column of a
// table equals a single value.
func (p *Program) Equality(f *Frame, table *result.Table) (column *result.Column, value result.Value, ok bool) {
	column, other := equality(p.root)
	if column == nil {
		return nil, value, false
	}
	value, err := withoutRow(f, other)
	return column, value, err == nil && value.Kind() != result.KindUndefined && column.From != nil && column.From.SameRows(table)
}

// subset is the rows in which a column equals a local, such as a swept value.
type subset struct {
	Index
	slot int
}

// subsetOf returns a subset outside which a term is 0 or missing, as x * (g == k)
// is outside group k, or nil if it knows none.
func subsetOf(t term) *subset {
	column, value := equality(t)
	if local, ok := value.(*path); ok && column != nil && local.slot >= 0 {
		return &subset{Index{Column: column}, local.slot}
	}
	var factors []operand
	switch t := t.(type) {
	case *call:
		if t.function.Name == "*" {
			factors = t.operands
		}
	case *logic:
		if !t.settling {
			factors = []operand{t.left, t.right}
		}
	case *choice:
		if otherwise, ok := t.otherwise.term.(*constant); ok && otherwise.value == result.Float(0) {
			factors = []operand{t.condition}
		}
	}
	for _, factor := range factors {
		if s := subsetOf(factor.term); s != nil {
			return s
		}
	}
	return nil
}

// rows returns the subset's rows, or nil unless they are few enough to be quicker
// one by one than all rows are in blocks.
func (s *subset) rows(f *Frame) []int {
	const blockGain = 32
	if s == nil || f.solving > 0 {
		return nil
	}
	value := f.Locals[s.slot]
	if x, ok := value.Number(); ok && !x.IsInteger() { // it also equals what only rounding parts from it
		return nil
	}
	rows := s.Rows(value)
	if len(rows)*blockGain > s.Column.Len() {
		return nil
	}
	return rows
}
