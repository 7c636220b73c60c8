package formula

import (
	"sync"

	"mkreport/internal/report/formula/syntax"
	"mkreport/stats/result"
)

// This file finds the rows in which a column equals a value without looking at
// the others, so that a sweep over groups takes time in proportion to the rows.

// Indexes keeps an index for each place in a formula, from one page or sweep to the next.
type Indexes struct{ byNode sync.Map }

// Of returns an index of the column that a node uses, and whether it was asked for
// before. A nil Indexes keeps nothing.
func (x *Indexes) Of(node *syntax.Node, column *result.Column) (index *Index, known bool) {
	index = &Index{column: column}
	if x == nil {
		return index, false
	}
	stored, known := x.byNode.LoadOrStore(node, index)
	if earlier := stored.(*Index); known && earlier.column.SameCells(column) {
		return earlier, true
	}
	return index, false
}

// Index holds the rows of a column by their values.
type Index struct {
	column *result.Column
	once   sync.Once
	rows   map[result.Value][]int
}

// Rows returns the rows that hold exactly that value. The first call reads the column.
func (x *Index) Rows(value result.Value) []int {
	x.once.Do(func() {
		// A bootstrap's copies of a cell are different categories, but equal values.
		groups, err := result.Group(x.column.Len(), []*result.Column{x.column.WithCopies(nil)})
		if err != nil {
			return // the caller finds no rows, and meets the error when it reads them all
		}
		x.rows = make(map[result.Value][]int, groups.Len())
		for group, first := range groups.Firsts() {
			x.rows[x.column.At(first)] = groups.Rows(group)
		}
	})
	return x.rows[value]
}

// equality returns the two sides of a term that says that a stored column equals a single value.
func equality(t term) (column *result.Column, sides *labelCheck) {
	c, ok := t.(*comparison)
	if !ok || c.label == nil || c.holds != [3]bool{false, true, false} {
		return nil, nil
	}
	return storedColumn(c.label.column.term), c.label
}

// Equality returns the two sides of a formula that says only that a column of a
// table equals a single value.
func (p *Program) Equality(f *Frame, table *result.Table) (column *result.Column, value result.Value, ok bool) {
	column, sides := equality(p.root)
	if column == nil {
		return nil, value, false
	}
	value, err := withoutRow(f, sides.value.term)
	return column, value, err == nil && value.Kind() != result.KindUndefined && column.From != nil && column.From.SameRows(table)
}

// subset is the rows in which a column equals a value that changes: a local, such
// as a swept value, or that of the page.
type subset struct {
	*Index
	sides *labelCheck
}

// subset finds the rows outside which a term is 0 or missing: for x * (g == k),
// those of group k. It returns nil if the term has no such form.
func (c *compiler) subset(t term) *subset {
	if column, sides := equality(t); column != nil {
		if name, ok := sides.value.term.(*path); ok && (name.slot >= 0 || name.node.Text == c.Each) {
			index, _ := c.Indexes.Of(sides.column.node, column)
			return &subset{index, sides}
		}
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
		if s := c.subset(factor.term); s != nil {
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
	value, _ := withoutRow(f, s.sides.value.term) // a name has no error
	if x, ok := value.Number(); ok && !x.IsInteger() || value.Kind() == result.KindUndefined {
		return nil // == allows for rounding in a fraction, and the index does not
	}
	rows := s.Rows(value)
	if rows == nil || len(rows)*blockGain > s.column.Len() {
		return nil
	}
	f.remember(s.sides, value) // a cell holds it, so it need not be sought among the labels
	return rows
}
