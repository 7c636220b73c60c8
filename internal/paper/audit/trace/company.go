package trace

import (
	"math"
	"slices"

	"mkreport/internal/paper/audit/mention"
)

// allowUnits lets a number be the effect of several units, unless the rest of its phrase is that of one.
func (n *number) allowUnits() {
	prior := 0.5
	for _, other := range n.phrase.numbers {
		if other != n && other.mayBeForUnits() && other.earlier.agrees && other.earlier.reading.Scale < Multiplied && other.chance < 0.05 {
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
	taken    map[use]int   // how many of its numbers have each cell as their source
	own      map[use]int   // and how many equal it
}

type spot struct {
	line int
	slot mention.Slot
}

func (w *worker) companyOf(p *passage) *company {
	c := &company{passage: p, index: w.index, coverage: w.coverage, lines: map[int][]*number{}, slots: map[mention.Slot][]*number{}, at: map[spot]*number{}, taken: map[use]int{}, own: map[use]int{}, foreign: map[int]share{}}
	own := guess(usualCoverage*math.Sqrt(w.coverage), 10)
	for _, n := range p.numbers {
		if !w.isFirst {
			own.add(n.earlier.sourced, 1)
			if column := c.foreign[n.Slot.Column]; n.Link != mention.Tight {
				c.foreign[n.Slot.Column] = share{column.part + n.earlier.foreign(), column.whole + 1}
			}
		}
		if n.earlier.source >= 0 {
			c.taken[n.useOf(n.earlier.source)]++
		}
		if len(n.earlier.anchors) > 0 {
			c.own[n.useOf(n.earlier.source)]++
			line, slot := n.phrase.Line, c.slotOf(n)
			c.lines[line], c.slots[slot], c.at[spot{line, slot}] = append(c.lines[line], n), append(c.slots[slot], n), n
		}
	}
	if p.isBody() {
		c.taken = w.told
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
		if c.Table != nil && other != n && other.Slot == n.Slot && other.earlier.exponentiated {
			priors[Exponentiated]++
		}
	}
	normalise(priors[:])
	return priors
}

// slotOf returns a number's slot. Rows of one column of a table may hold different kinds.
func (c *company) slotOf(n *number) mention.Slot {
	slot := n.Slot
	if c.Table != nil {
		slot.Kind = 0
	}
	return slot
}

// favour is a group of results that a number's company makes likelier.
type favour struct {
	level
	group  int32
	factor float64
}

// favoured lists the groups that most of a number's column shares, the rows of the
// rest of its phrase, and the blocks of the phrases beside it.
func (c *company) favoured(n *number, i int) (favours []favour) {
	offer := func(l level, other *number, factor float64) {
		f := favour{l, c.index.cells[other.earlier.anchors[0]].groups[l], factor}
		if !slices.Contains(favours, f) {
			favours = append(favours, f)
		}
	}
	column := nearest(c.slots[c.slotOf(n)], n, 8)
	for _, other := range column {
		for _, l := range [...]level{sameRow, sameColumn, sameBlock} {
			group, count := c.index.cells[other.earlier.anchors[0]].groups[l], 0
			for _, third := range column {
				if c.index.cells[third.earlier.anchors[0]].groups[l] == group {
					count++
				}
			}
			if c.Table != nil && count > 1 && 2*count > len(column) {
				offer(l, other, 8)
			}
		}
	}
	for _, other := range nearest(c.lines[n.phrase.Line], n, 6) {
		if other.phrase == n.phrase {
			offer(sameRow, other, 4)
			offer(sameLabel, other, 4)
		}
	}
	for _, ph := range c.phrases[max(0, i-2):min(len(c.phrases), i+3)] {
		if first := ph.numbers[0]; ph != n.phrase && len(first.earlier.anchors) > 0 && c.Table == nil {
			offer(sameBlock, first, 2)
		}
	}
	return favours
}

func (p *passage) isBody() bool { return p.Table == nil && !p.IsSummary }

// isTaken reports whether another number of the passage, or of the body of the text,
// has a cell as its source. Only a count is often given twice.
func (c *company) isTaken(cell int32, n *number) bool {
	count := c.taken[n.useOf(cell)]
	return (count > 1 || count == 1 && (n.earlier.source != cell || !n.earlier.agrees && c.isBody())) && !c.index.cells[cell].class.isWhole
}

// freedom is the factor that lowers a cell's weight if another number already has it as its source.
func (c *company) freedom(cell int32, n *number) float64 {
	others := c.own[n.useOf(cell)]
	if n.earlier.source == cell && n.earlier.agrees {
		others--
	}
	switch isTaken := c.isTaken(cell, n); {
	case others > 0 && (isTaken || !n.isRepeated() && c.Table == nil):
		return 0.04
	case isTaken:
		return 0.1
	}
	return 1
}

// companyLift is how much likelier a cell is for what the last reading found. A
// summary repeats what the manuscript gives elsewhere.
func (w *worker) companyLift(c *company, n *number, favours []favour, cell int32) float64 {
	lift := 1.0
	for _, f := range favours {
		if w.cells[cell].groups[f.level] == f.group {
			lift *= f.factor
		}
	}
	if c.IsSummary && !c.isTaken(cell, n) {
		count := w.singled[cell]
		if n.isLooseEnd() {
			count = w.citations[cell]
		}
		if slices.Contains(n.earlier.anchors, cell) {
			count--
		}
		if count > 0 {
			lift *= 3
		}
	}
	// The first number of a passage is often the size of the whole sample.
	if n == c.numbers[0] && w.cells[cell].X == w.largestSample {
		lift *= 5
	}
	return lift
}
