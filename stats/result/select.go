package result

import (
	"math"

	"mkreport/internal/base/memory"
	"mkreport/stats/work"
)

// Select returns the given rows, in that order. The row -1 gives a missing cell.
func (c *Column) Select(rows []int) *Column {
	selected := c.selection(&rows)
	c.fill(selected, rows)
	if c.later != nil {
		selected.later = c.later.changed(len(rows), func(held *Column) *Column { return held.Select(rows) })
	}
	return selected
}

// selection returns a copy of c without its cells. Its origin reads *rows, which a Selector changes.
func (c *Column) selection(rows *[]int) *Column {
	selected := *c
	selected.floats, selected.codes, selected.cells, selected.Copies = nil, nil, nil, nil
	selected.source, selected.From = c.Source(), nil
	if origin := c.Origin; origin != nil {
		selected.Origin = movedOrigin(func(row int) (Origin, int) {
			if (*rows)[row] < 0 {
				return noOrigin{}, row
			}
			return origin, (*rows)[row]
		})
	}
	return &selected
}

func (c *Column) fill(selected *Column, rows []int) {
	selected.floats, selected.codes = pick(selected.floats, c.floats, rows, math.NaN()), pick(selected.codes, c.codes, rows, -1)
	selected.cells, selected.Copies = pick(selected.cells, c.cells, rows, Value{}), pick(selected.Copies, c.Copies, rows, 0)
}

// Slice returns the rows from ≤ row < to, without a copy of their cells.
func (c *Column) Slice(from, to int) *Column {
	part := *c
	part.floats, part.codes, part.cells = between(c.floats, from, to), between(c.codes, from, to), between(c.cells, from, to)
	part.later = c.later.changed(to-from, func(held *Column) *Column { return held.Slice(from, to) })
	part.source, part.From, part.Copies = c.Source(), nil, between(c.Copies, from, to)
	if origin := c.Origin; origin != nil {
		part.Origin = movedOrigin(func(row int) (Origin, int) { return origin, from + row })
	}
	return &part
}

// pick returns some of all, in the memory of picked if that is enough.
func pick[T any](picked, all []T, rows []int, missing T) []T {
	if all == nil {
		return nil
	}
	if picked == nil || cap(picked) < len(rows) {
		picked = memory.Make[T](len(rows))
	}
	into := picked[:len(rows)]
	if len(rows) <= work.RangeSize { // spares a small selection the closure
		gather(into, all, rows, missing)
	} else {
		work.Ranges(len(rows), func(from, to int) { gather(into[from:to], all, rows[from:to], missing) })
	}
	return into
}

func gather[T any](picked, all []T, rows []int, missing T) {
	for i, row := range rows {
		if row < 0 {
			picked[i] = missing
		} else {
			picked[i] = all[row]
		}
	}
}

// Selector returns a function that does what [Column.Select] does, for one set of rows
// after another. It reuses its memory, so each column holds only until the next call.
func (c *Column) Selector() func(rows []int) *Column {
	if c.later != nil {
		return c.Select
	}
	var at []int
	selected := c.selection(&at)
	return func(rows []int) *Column {
		at = rows
		c.fill(selected, rows)
		return selected
	}
}
