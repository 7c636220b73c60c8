package trace

import (
	"slices"

	"mkreport/internal/paper/audit/mention"
)

func (t *tracer) outcomes() (outcomes []Outcome) {
	// A few numbers that fit, in a manuscript of which nothing else does, are a coincidence.
	const fewest, leastCoverage = 8, 0.05
	isRelated := len(t.citations) >= fewest || t.coverage >= leastCoverage
	quotable := t.quotable()
	t.markRetold()
	for _, p := range t.passages {
		p.dropOverblamed()
		for _, n := range p.numbers {
			o, b := Outcome{Mention: n.Mention}, &n.belief
			if b.source >= 0 && isRelated && t.isUpheld(p, n, quotable(b.source)) {
				o.Source, o.Agrees, o.IsStale, o.HasRivals = t.sourceOf(b.source, b.reading), b.agrees, b.isStale, b.hasRivals
				if b.isUnlike() {
					o.Twin = t.twinOf(n)
				}
			} else if w := b.wrong; isRelated && w.probability > max(suspected, b.right.probability) && n.Standing < mention.Background && quotable(w.cell) {
				o.Suspect = t.sourceOf(w.cell, w.reading)
			}
			outcomes = append(outcomes, o)
		}
	}
	return outcomes
}

// isUpheld reports whether nothing speaks against a number's source, and it may be named.
func (t *tracer) isUpheld(p *passage, n *number, isQuotable bool) bool {
	b := &n.belief
	if !b.agrees {
		return isQuotable && t.mayAccuse(n)
	}
	mayBeNamed := isQuotable || t.cells[b.source].IsComputed() || t.rowOf(b.source).IsShown
	return mayBeNamed && !t.mayBeCopied(p, n) && !p.isDoubled(n) && !t.isOddOneOut(n)
}

// mayBeCopied reports whether a number has little but its digits to show its source,
// which another number has too. It may have been pasted from there. A summary is meant to repeat.
func (t *tracer) mayBeCopied(p *passage, n *number) bool {
	const leastOwnCompany = 0.05
	isAlone := !slices.ContainsFunc(n.phrase.numbers, func(other *number) bool { return other != n && other.belief.agrees })
	return isAlone && !p.IsSummary && !n.isRepeated() && n.belief.company < leastOwnCompany && t.told[n.useOf(n.belief.source)] > 1
}

// isDoubled reports whether another number of the same sentence or row equals the same result.
// One of them may have been pasted, and nothing shows which. Only a denominator is meant to repeat.
func (p *passage) isDoubled(n *number) bool {
	isDenominator := n.isWhole && n.Link == mention.Close
	return !n.isRepeated() && !isDenominator && slices.ContainsFunc(p.around(n, 8), func(other *number) bool {
		isBeside := other.phrase == n.phrase || p.Table == nil && other.Slot.Column == n.Slot.Column
		return other != n && isBeside && other.Text == n.Text && other.belief.right.probability > 0.1 && other.belief.right.cell == n.belief.source
	})
}

// isOddOneOut reports whether the rest of a phrase comes from one row, which has
// a result of this number's kind, while the number equals that of another row.
func (t *tracer) isOddOneOut(n *number) bool {
	const fewest = 2
	if n.isRepeated() {
		return false
	}
	source, counts := &t.cells[n.belief.source], map[int32]int{}
	for _, other := range n.phrase.numbers {
		if other == n || !other.belief.agrees || other.isBound() {
			continue
		}
		if slices.ContainsFunc(other.belief.anchors, func(c int32) bool { return t.cells[c].row == source.row }) && other.chance < 0.05 {
			return false
		}
		counts[t.cells[other.belief.source].row]++
	}
	for number, count := range counts {
		if count < fewest {
			continue
		}
		cells := t.cells[t.rows[number].from:t.rows[number].to]
		hasKind := slices.ContainsFunc(cells, func(c cell) bool { return c.Kind == source.Kind && !c.IsDerived })
		hasValue := slices.ContainsFunc(cells, func(c cell) bool {
			return n.weigh(&c, AsItIs, 0).right+n.weigh(&c, Negated, 0).right+n.weigh(&c, Exponentiated, 0).right > 0
		})
		if hasKind && !hasValue {
			return true
		}
	}
	return false
}

// around returns a number and some on each side of it.
func (p *passage) around(n *number, each int) []*number {
	return p.numbers[max(0, n.at-each):min(len(p.numbers), n.at+each+1)]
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

// markRetold takes the source of a wrong number for another's if the text gives it elsewhere from
// a twin with the same label, as a ratio is of its coefficient. The body seldom tells a result twice.
func (t *tracer) markRetold() {
	const mostTwins = 64
	byLabel := map[int32][]*number{}
	var wrong []*number
	for _, p := range t.passages {
		for _, n := range p.numbers {
			b := &n.belief
			if !p.isBody() || b.source < 0 || n.isWhole {
				continue
			}
			if !b.agrees {
				wrong = append(wrong, n)
			} else if label := t.cells[b.source].groups[sameLabel]; len(byLabel[label]) < mostTwins {
				byLabel[label] = append(byLabel[label], n)
			}
		}
	}
	for _, n := range wrong {
		b := &n.belief
		b.isTaken = b.isTaken || slices.ContainsFunc(byLabel[t.cells[b.source].groups[sameLabel]], func(other *number) bool {
			return other.Kind == n.Kind && other.chance < 0.01 && other.rounds(b.reading.Apply(t.cells[b.source].X))
		})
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
		return !r.IsDoubtful || r.IsTally || 3*typed[r.block] >= doubtful[r.block]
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
