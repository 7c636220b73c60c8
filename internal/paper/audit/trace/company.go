package trace

import (
	"math"

	"mkreport/internal/paper/audit/mention"
)

// allowUnits lets a number be the effect of several units, unless the rest of its phrase is that of one.
func (n *number) allowUnits() {
	prior := 0.5
	for _, other := range n.phrase.numbers {
		if other != n && other.mayBeForUnits() && other.earlier.agrees() && other.earlier.right.reading.Scale < Multiplied && other.chance < 0.05 {
			prior = 0
		}
	}
	if n.mayBeForUnits() {
		n.scales[Multiplied], n.scales[Raised] = prior, prior
	}
}

// company is where the last reading found the numbers of one passage.
type company struct {
	*passage
	index    *index
	coverage float64
	lines    map[int][]*number
	slots    map[mention.Slot][]*number
	at       map[spot]*number
	foreign  map[int]share // by column
}

type spot struct {
	line int
	slot mention.Slot
}

func (w *worker) companyOf(p *passage) *company {
	c := &company{passage: p, index: w.index, coverage: w.coverage, lines: map[int][]*number{}, slots: map[mention.Slot][]*number{}, at: map[spot]*number{}, foreign: map[int]share{}}
	own := guess(usualCoverage*math.Sqrt(w.coverage), 10)
	for _, n := range p.numbers {
		if !w.isFirst {
			own.add(n.earlier.sourced, 1)
			if column := c.foreign[n.Slot.Column]; n.Link != mention.Tight {
				c.foreign[n.Slot.Column] = share{column.part + n.earlier.foreign(), column.whole + 1}
			}
		}
		if n.earlier.agrees() {
			line, slot := n.phrase.Line, c.slotOf(n)
			c.lines[line], c.slots[slot], c.at[spot{line, slot}] = append(c.lines[line], n), append(c.slots[slot], n), n
		}
	}
	if p.Table != nil { // its output may be missing as a whole
		c.coverage = coverageOf(own)
	}
	return c
}

// formsOf returns the prior of each form for a number. A column of a table tends to have one.
func (c *company) formsOf(n *number) [forms]float64 {
	priors := n.forms
	for _, other := range c.around(n, longestChain/2) {
		if c.Table != nil && other != n && other.Slot == n.Slot && other.earlier.likeliest().reading.Form == Exponentiated {
			priors[Exponentiated]++
		}
	}
	normalise(priors[:])
	return priors
}

// allowPercent lets a number be a percentage without its sign, if others of its column or sentence are.
func (c *company) allowPercent(n *number) {
	for _, other := range c.around(n, longestChain/4) {
		right := &other.earlier.right
		if other != n && other.Slot.Column == n.Slot.Column && !other.InPercent && other.Kind == n.Kind && right.reading.Scale == Percent && right.probability > 0.1 && n.scales[Percent] > 0 {
			n.scales[Percent] = max(n.scales[Percent], 0.5)
		}
	}
}

// slotOf returns a number's slot. Rows of one column of a table may hold different kinds.
func (c *company) slotOf(n *number) mention.Slot {
	slot := n.Slot
	if c.Table != nil {
		slot.Kind = 0
	}
	return slot
}
