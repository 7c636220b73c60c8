package trace

import (
	"math"
	"slices"

	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/quantity"
)

func (t *tracer) outcomes() (outcomes []Outcome) {
	// A few numbers that fit, in a manuscript of which nothing else does, are a coincidence.
	const fewest, leastCoverage = 8, 0.05
	isRelated := len(t.citations) >= fewest || t.coverage >= leastCoverage
	quotable := t.quotable()
	for _, p := range t.passages {
		p.dropCopies()
		p.dropOverblamed()
		for _, n := range p.numbers {
			o, b := Outcome{Mention: n.Mention}, &n.belief
			if b.source >= 0 && isRelated && (b.agrees || t.mayAccuse(n)) && (quotable(b.source) || b.agrees && (t.cells[b.source].IsComputed() || t.rowOf(b.source).IsShown)) {
				o.Source, o.Agrees, o.IsStale = t.sourceOf(b.source, b.reading), b.agrees, b.isStale
				if b.isUnlike() {
					o.Twin = t.twinOf(n)
				}
			}
			outcomes = append(outcomes, o)
		}
	}
	return outcomes
}

// dropCopies deals with two numbers that equal one result. The one whose neighbours
// point there less may have been pasted from the other, so it loses its source.
func (p *passage) dropCopies() {
	best := map[use]*number{}
	for _, n := range p.numbers {
		if other := best[n.useOf(n.belief.source)]; n.belief.agrees && (other == nil || other.belief.company < n.belief.company) {
			best[n.useOf(n.belief.source)] = n
		}
	}
	for _, n := range p.numbers {
		b := &n.belief
		if b.agrees && best[n.useOf(b.source)] != n && b.company < surestCompany && !n.isRepeated() && len(b.anchors) == 1 {
			b.source, b.agrees = -1, false
		}
	}
}

// dropOverblamed withdraws the faults that are too many to be mistakes. Several
// numbers cannot all be one result mistyped, and nobody slips in half of a column.
func (p *passage) dropOverblamed() {
	blamed, unlike := map[int32]int{}, p.unlikeColumns()
	for _, n := range p.numbers {
		if !n.belief.agrees {
			blamed[n.belief.source]++
		}
	}
	for _, n := range p.numbers {
		if b := &n.belief; b.isUnlike() && unlike[n.Slot] && !n.isCopy {
			b.source = -1
		} else if !b.agrees && blamed[b.source] > 1 && !n.isWhole {
			b.isTaken = true
		}
	}
}

// isUnlike reports whether a number is taken for a slip, and not for an earlier result.
func (b *belief) isUnlike() bool { return b.source >= 0 && !b.agrees && !b.isStale }

// unlikeColumns finds the columns of a table in which half the numbers seem to be slips.
// They hold something else, or have the other sign.
func (p *passage) unlikeColumns() map[mention.Slot]bool {
	const fewest = 3
	shares, unlike := map[mention.Slot]share{}, map[mention.Slot]bool{}
	for _, n := range p.numbers {
		s := shares[n.Slot]
		if n.belief.isUnlike() {
			s.add(1, 1)
		} else if n.belief.agrees {
			s.add(0, 1)
		}
		shares[n.Slot], unlike[n.Slot] = s, p.Table != nil && s.part >= fewest && s.value() >= 0.5
	}
	return unlike
}

// mayAccuse reports whether nothing speaks against the source of a number that differs from it.
func (t *tracer) mayAccuse(n *number) bool {
	b, head := &n.belief, &n.phrase.numbers[0].belief
	switch {
	case n.isCopy:
		return true
	case len(t.citations) < 3 && t.coverage < 0.3:
		return false // too little fits to show that these are its results
	case !n.phrase.isIdentified(), t.isFarFetched(n), t.isContradicted(n), t.isTotal(n):
		return false
	case n.Cell == nil && b.right.probability > 0.01 && b.right.cell != b.source && n.chance < 0.02 && !slices.ContainsFunc(n.phrase.numbers, (*number).confirms):
		return false // it equals some result, and only words say that another is meant
	case n.HasDirection && n.x > 0 && n.rounds(-b.reading.Apply(t.cells[b.source].X)):
		return false // words may carry its sign
	case n.IsSpread() && head.reading.Form == Exponentiated:
		return false // the error of a ratio may be on either scale
	case n.Kind == quantity.DF && n.isWhole && !t.cells[b.source].class.isWhole:
		return false // one is corrected and the other not
	}
	// An analysis beside the main one does not report what the manuscript gives elsewhere.
	return n.phrase.numbers[0].Standing != mention.Variant || head.agrees || t.citations[b.source] == 0
}

// isIdentified reports whether a phrase has a source of its own: that of its first
// number, or one that another number confirms.
func (p *phrase) isIdentified() bool {
	return slices.ContainsFunc(p.numbers, func(n *number) bool {
		b := &n.belief
		if n != p.numbers[0] {
			return n.confirms()
		}
		// A lone round number is as likely a constant of the design.
		isRound := n.isWhole && n.Cell == nil && len(p.numbers) == 1 && (math.Mod(n.x, 50) == 0 && n.x <= 2000 || n.Precision() < 3 && n.Kind != quantity.Count && n.Kind != quantity.Unknown)
		return b.source >= 0 && !b.isTaken && (b.agrees || !isRound) || b.source < 0 && b.right.probability > sureOfError
	})
}

// confirms reports whether a number agrees with a source that is its own.
func (n *number) confirms() bool {
	return n.belief.agrees && !n.belief.isTaken && !n.isRepeated()
}

// isContradicted reports whether a number is called adjusted and its source crude, or the other way round.
func (t *tracer) isContradicted(n *number) bool {
	var typed, found adjustment
	for _, word := range n.phrase.Words {
		if word.Weight == 1 {
			typed |= adjustmentOf(word.Text)
		}
	}
	for _, term := range t.termsOfCell(n.belief.source) {
		found |= adjustmentOf(t.terms[term].text)
	}
	return typed != 0 && found != 0 && typed&found == 0
}

// isTotal reports whether a count is the sum of its source's column, which an author may have added up.
func (t *tracer) isTotal(n *number) bool {
	const mostGroups = 30
	block, sum := t.rowOf(n.belief.source).block, 0.0
	rows := t.rows[t.blockRows[block]:t.blockRows[block+1]]
	for _, r := range rows[:min(len(rows), mostGroups)] {
		for _, c := range t.cells[r.from:r.to] {
			if c.column == t.cells[n.belief.source].column {
				sum += c.X
			}
		}
	}
	return n.isWhole && sum == n.x
}

// isFarFetched reports whether a number in the text is nothing like its supposed source,
// and only a loose name leads there. Its own may not be at hand.
func (t *tracer) isFarFetched(n *number) bool {
	const farthest = 1.5
	c := &t.cells[n.belief.source]
	isLoose := n.isWhole && c.class.isWhole && n.Link != mention.Tight || n.Kind == quantity.Spread || n.masses(t).fit(c.class) < 0.5
	x := n.belief.reading.Apply(c.X)
	return n.Cell == nil && isLoose && math.Abs(math.Log(math.Abs(x/n.x))) > math.Log(farthest) && n.slips(x) == 0
}

func (t *tracer) sourceOf(c int32, reading Reading) *Source {
	r := t.rowOf(c)
	return &Source{t.blocks[r.block], r.Row, t.cells[c].Value, reading}
}

// quotable returns the test of whether a cell's value may be shown. One that might
// be a private record may be, if the manuscript prints a third of such cells in its block.
func (t *tracer) quotable() func(c int32) bool {
	doubtful, typed := map[int32]int{}, map[int32]int{}
	cited := map[int32]bool{}
	for _, p := range t.passages {
		for _, n := range p.numbers {
			if n.belief.agrees {
				cited[n.belief.source] = true
			}
		}
	}
	for i := range t.rows {
		r := &t.rows[i]
		for c := r.from; c < r.to && r.IsDoubtful; c++ {
			doubtful[r.block]++
			if cited[c] {
				typed[r.block]++
			}
		}
	}
	return func(c int32) bool {
		r := t.rowOf(c)
		return !r.IsDoubtful || 3*typed[r.block] >= doubtful[r.block]
	}
}

// twinOf returns the result that a wrong number was probably copied from: one
// that it equals, of the same kind and in the row, column or label of its source.
func (t *tracer) twinOf(n *number) *Source {
	source := &t.cells[n.belief.source]
	var twin *Source
	best := levels
	for _, c := range n.matches {
		other := &t.cells[c]
		for l := range min(best, sameBlock) {
			if other.groups[l] != source.groups[l] || t.rowOf(c).IsDoubtful || l != sameRow && n.masses(t).fit(other.class) < 0.3 || float64(n.masses(t).groups[other.groups[l]])*n.chance > 0.5 {
				continue
			}
			for _, form := range [...]Form{n.belief.reading.Form, AsItIs, Exponentiated} {
				if e := n.weigh(other, formOf(form, other), 0); e.right > 0 && l < best {
					twin, best = t.sourceOf(c, Reading{formOf(form, other), e.scale, n.Units}), l
				}
			}
		}
	}
	return twin
}

func (n *number) masses(t *tracer) *masses { return t.masses[n.class] }
