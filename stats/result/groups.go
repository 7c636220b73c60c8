package result

import (
	"slices"
	"sync"

	"mkreport/internal/base/memory"
	"mkreport/stats/internal/radix"
	"mkreport/stats/work"
)

// Groups parts rows by the values of some columns. The groups are in the order
// of the columns' levels, and a missing value is a group of its own, at the end.
type Groups struct {
	Of     []int32      // for each row, its group
	rows   func() []int // by group, and in their own order within one
	starts []int        // of each group in rows, and then the end
}

// Group parts the rows by the values of the columns. With no columns there is one group.
func Group(rows int, columns []*Column) (*Groups, error) { return group(rows, columns, true) }

// GroupInAnyOrder is [Group] for a caller to whom the order of the groups means
// nothing. It saves sorting their labels.
func GroupInAnyOrder(rows int, columns []*Column) (*Groups, error) {
	return group(rows, columns, false)
}

func group(rows int, columns []*Column, sorted bool) (*Groups, error) {
	g, count := new(Groups), 1
	for i, column := range columns {
		if err := column.CheckLabels(); err != nil {
			return nil, err
		}
		codes, firsts := column.categories(sorted)
		width := len(firsts)
		if slices.Contains(codes, -1) {
			for row, code := range codes {
				codes[row] = int32(min(uint32(code), uint32(width)))
			}
			width++
		}
		if i == 0 {
			g.Of, count = codes, width
		} else {
			count = g.refine(count, codes, width)
		}
	}
	if len(columns) == 0 {
		g.Of = make([]int32, rows)
	}
	g.starts = make([]int, count+1)
	for _, group := range g.Of {
		g.starts[group+1]++
	}
	for group := range count {
		g.starts[group+1] += g.starts[group]
	}
	g.rows = sync.OnceValue(func() []int {
		ordered, next := memory.Make[int](rows), slices.Clone(g.starts)
		for row, group := range g.Of {
			ordered[next[group]] = row
			next[group]++
		}
		return ordered
	})
	return g, nil
}

// refine parts each of count groups by codes below width, and returns the new count.
func (g *Groups) refine(count int, codes []int32, width int) int {
	cell := func(row int) int { return int(g.Of[row])*width + int(codes[row]) }
	if count*width <= 4*len(g.Of) { // few enough to list every combination
		numbers, used := memory.Make[int32](count*width), int32(0)
		for row := range g.Of {
			numbers[cell(row)] = 1
		}
		for i, occurs := range numbers {
			numbers[i], used = used, used+occurs
		}
		work.Ranges(len(g.Of), func(from, to int) {
			for row := from; row < to; row++ {
				g.Of[row] = numbers[cell(row)]
			}
		})
		return int(used)
	}
	order, used := memory.Make[radix.Entry](len(g.Of)), 0
	for row := range order {
		order[row] = radix.Entry{Key: uint64(cell(row)), Row: row}
	}
	for i, e := range radix.Sort(order) {
		if i == 0 || e.Key != order[i-1].Key {
			used++
		}
		g.Of[e.Row] = int32(used - 1)
	}
	return used
}

// Len returns the number of groups.
func (g *Groups) Len() int { return len(g.starts) - 1 }

// Rows returns the rows of a group, in ascending order. The caller must not change them.
func (g *Groups) Rows(group int) []int {
	return g.rows()[g.starts[group]:g.starts[group+1]:g.starts[group+1]]
}

// Ordered returns all rows, group after group. The caller must not change them.
func (g *Groups) Ordered() []int { return g.rows() }

// Firsts returns the first row of each group, or -1 for one that is empty.
func (g *Groups) Firsts() []int {
	firsts := make([]int, g.Len())
	for group := range firsts {
		firsts[group] = -1
		if rows := g.Rows(group); len(rows) > 0 {
			firsts[group] = rows[0]
		}
	}
	return firsts
}
