package trace

import (
	"math"
	"slices"

	"mkreport/internal/base/lists"
)

// option is a cell to which a layout points, and how probable it is.
type option struct {
	cell        int32
	probability float64
}

// nearest returns the few numbers of a list that stand nearest to n, without n.
func nearest(list []*number, n *number, most int) []*number {
	at, _ := slices.BinarySearchFunc(list, n, func(a, b *number) int {
		if a.phrase.Line != b.phrase.Line {
			return a.phrase.Line - b.phrase.Line
		}
		return a.Slot.Column - b.Slot.Column
	})
	from := max(0, min(at-most/2, len(list)-most-1))
	return slices.DeleteFunc(slices.Clone(list[from:min(len(list), from+most+1)]), func(other *number) bool { return other == n })
}

// predict returns the cells where the layout of a table, or of parallel phrases in
// a sentence, puts a number's source, and how sure that is. Any three corners of a
// rectangle vote for the fourth. A sentence or cell that a report has word for word needs no votes.
func (c *company) predict(n *number) (options []option, sureness float64) {
	if copies := c.index.copiesOf(n.Mention); len(copies) > 0 {
		return lists.Map(copies, func(cell int32) option { return option{cell: cell, probability: 1 / float64(len(copies))} }), 0.999
	}
	votes := 0.0
	vote := func(a, b, corner *number) {
		if a == nil || b == nil || corner == nil {
			return
		}
		fourths := c.fourths(a, b, corner)
		if c.Table == nil {
			fourths = slices.DeleteFunc(fourths, func(cell int32) bool { return fit(n.class, c.index.cells[cell].class) < 0.1 })
		}
		for _, cell := range fourths {
			at := slices.IndexFunc(options, func(o option) bool { return o.cell == cell })
			if at < 0 {
				at, options = len(options), append(options, option{cell: cell})
			}
			options[at].probability++
		}
		votes += min(1, float64(len(fourths)))
	}
	slot := c.slotOf(n)
	for _, a := range nearest(c.lines[n.phrase.Line], n, 6) {
		for _, b := range nearest(c.slots[slot], n, 6) {
			vote(a, b, c.at[spot{b.phrase.Line, c.slotOf(a)}])
		}
	}
	// A sentence may also go through pairs, as in "90% and 86% were men, and 11% and 13% married".
	along := func(steps int) *number { return c.at[spot{n.phrase.Line + steps, slot}] }
	for _, steps := range [...][2]int{{1, 2}, {-1, 2}, {1, -2}, {-1, -2}} {
		if c.Table == nil {
			vote(along(steps[0]), along(steps[1]), along(steps[0]+steps[1]))
		}
	}
	most, total := 0.0, 0.0
	for _, o := range options {
		most = max(most, o.probability)
	}
	for i := range options {
		options[i].probability = math.Exp(2 * (options[i].probability - most))
		total += options[i].probability
	}
	for i := range options {
		options[i].probability /= total
	}
	if votes == 0 {
		return nil, 0
	} else if c.Table == nil {
		return options, 0.85
	}
	return options, 1 - max(0.00003, 0.06/(votes*votes*votes))
}

func (c *company) fourths(a, b, corner *number) (cells []int32) {
	for _, first := range a.earlier.anchors {
		for _, second := range b.earlier.anchors {
			for _, third := range corner.earlier.anchors {
				if cell := c.index.fourth(first, second, third); cell >= 0 && !slices.Contains(cells, cell) {
					cells = append(cells, cell)
				}
			}
		}
	}
	return cells
}
