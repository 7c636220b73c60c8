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
		p.dropOverblamed()
		for _, n := range p.numbers {
			o, b := Outcome{Mention: n.Mention}, &n.belief
			if b.source >= 0 && isRelated && (b.agrees && !t.mayBeCopied(p, n) && !p.isDoubled(n) && !t.isOddOneOut(n) || !b.agrees && t.mayAccuse(n)) && (quotable(b.source) || b.agrees && (t.cells[b.source].IsComputed() || t.rowOf(b.source).IsShown)) {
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
		cells := t.cells[t.rows[number].from:t.rows[number].to]
		hasKind := slices.ContainsFunc(cells, func(c cell) bool { return c.Kind == source.Kind && !c.IsDerived })
		hasValue := slices.ContainsFunc(cells, func(c cell) bool {
			return n.weigh(&c, AsItIs, 0).right+n.weigh(&c, Negated, 0).right+n.weigh(&c, Exponentiated, 0).right > 0
		})
		if count >= fewest && hasKind && !hasValue && !n.isRepeated() {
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
	b, head := &n.belief, n.phrase.numbers[0]
	source := &t.cells[b.source]
	switch {
	case n.isCopy:
		return true
	case len(t.citations) < 3 && t.coverage < 0.3:
		return false // too little fits to show that these are its results
	case !n.phrase.isIdentified(), t.isContradicted(n), t.isTotal(n):
		return false
	case t.mayBeElsewhere(n), t.isOtherReading(n), t.isFarFetched(n), t.isOneOfMany(n), t.isAnotherResult(n.phrase):
		return false
	case n.HasDirection && n.x > 0 && n.rounds(-b.reading.Apply(source.X)):
		return false // words may carry its sign
	case n.IsSpread() && head.belief.reading.Form == Exponentiated:
		return false // the error of a ratio may be on either scale
	case n.Kind == quantity.DF && n.isWhole && !source.class.isWhole:
		return false // one is corrected and the other not
	}
	// An analysis beside the main one does not report what the manuscript gives elsewhere.
	return head.Standing != mention.Variant || head.confirms() || t.citations[b.source] == 0
}

// mayBeElsewhere reports whether a number in the text equals a result of its kind
// in another row, and only words say that this is not the one meant.
func (t *tracer) mayBeElsewhere(n *number) bool {
	right, row := &t.cells[n.belief.right.cell], t.cells[n.belief.source].row
	isHeld := slices.ContainsFunc(n.phrase.numbers, func(other *number) bool {
		b := &other.belief
		return other.confirms() || other != n && b.source >= 0 && !b.agrees && t.cells[b.source].row == row
	})
	return n.Cell == nil && !isHeld && n.belief.right.probability > 0.01 && n.chance < 0.02 && right.row != row && n.masses(t).fit(right.class) > 0.1
}

// isFarFetched reports whether a number stands alone in the text and is unlike its
// source, in kind, or in size where no slip explains that. Its own may not be at hand.
func (t *tracer) isFarFetched(n *number) bool {
	const farthest, leastFit = 2, 0.2
	c := &t.cells[n.belief.source]
	x := n.belief.reading.Apply(c.X)
	isOtherKind := n.Kind != quantity.Unknown && c.Kind != quantity.Unknown && n.masses(t).fit(c.class) < leastFit
	isOtherSize := n.Kind != quantity.P && math.Abs(math.Log(math.Abs(x/n.x))) > math.Log(farthest) && n.slips(x) == 0
	return n.Cell == nil && len(n.phrase.numbers) == 1 && (isOtherKind || isOtherSize)
}

// isOneOfMany reports whether a number in the text lies among many like results that
// no word tells apart, as those of a leave-one-out analysis are. Some row then fits the rest of its phrase by chance.
func (t *tracer) isOneOfMany(n *number) bool {
	const fewest, alike = 5, 0.1
	source := &t.cells[n.belief.source]
	isNamed := slices.ContainsFunc(n.phrase.lifts, func(l lift) bool {
		return l.factor > 2 && slices.Contains(t.rowOf(n.belief.source).terms, l.term)
	})
	if n.Cell != nil || isNamed || source.class.isWhole {
		return false
	}
	count, all := 0, 0
	for c := range t.columnOf(n.belief.source) {
		all++
		if math.Abs(n.belief.reading.Apply(c.X)-n.x) <= alike*math.Abs(n.x) {
			count++
		}
	}
	return count >= fewest && 2*count > all
}

// isAnotherResult reports whether an estimate and both its limits differ, and the interval
// does not even hold their source. A correction of the data seldom moves a result so far.
func (t *tracer) isAnotherResult(p *phrase) bool {
	at := slices.IndexFunc(p.numbers, func(n *number) bool { return n.Kind == quantity.Lower })
	if at < 1 || at+1 == len(p.numbers) {
		return false
	}
	head, lower, upper := p.numbers[0], p.numbers[at], p.numbers[at+1]
	if head.belief.source < 0 || head.belief.agrees || lower.belief.agrees || upper.belief.agrees {
		return false
	}
	x := head.belief.reading.Apply(t.cells[head.belief.source].X)
	return x < lower.low || x > upper.high
}

// isOtherReading reports whether a number is its source after all, in a form that its
// words do not show: on the other scale, or with the other group for reference.
func (t *tracer) isOtherReading(n *number) bool {
	const commonest = 0.03 // chance of digits that any of these may give
	c := &t.cells[n.belief.source]
	var others []float64
	switch {
	case n.InPercent:
		others = []float64{100 * c.X, 100 * math.Abs(math.Expm1(c.X)), 100 * math.Abs(c.X-1)}
	case n.IsRatio:
		others = []float64{c.X, math.Exp(c.X), 1 / c.X, math.Exp(-c.X)}
	case n.Kind == quantity.Estimate || n.Kind == quantity.Unknown:
		others = []float64{math.Exp(c.X), math.Log(c.X)}
	}
	// An estimate and its limits are all in one form.
	isSettled := slices.ContainsFunc(n.phrase.numbers, func(other *number) bool { return other.confirms() && !other.IsTest() && !other.IsSpread() })
	return n.chance < commonest && !isSettled && slices.ContainsFunc(others, n.rounds)
}

// isIdentified reports whether a phrase has a source of its own: that of its first
// number, or one that another number confirms.
func (p *phrase) isIdentified() bool {
	return slices.ContainsFunc(p.numbers, func(n *number) bool {
		b := &n.belief
		if n != p.numbers[0] {
			return n.confirms()
		}
		// Round numbers alone are as likely constants of the design.
		isRound := !slices.ContainsFunc(p.numbers, func(n *number) bool { return !n.isRound() })
		return b.source >= 0 && !b.isTaken && (b.agrees || !isRound) || b.source < 0 && b.right.probability > sureOfError
	})
}

// isRound reports whether a number in the text is one that someone might choose. A count may well be 15.
func (n *number) isRound() bool {
	isMeasure := n.Kind != quantity.Count && n.Kind != quantity.Unknown
	return n.unit > 0.5 && n.Cell == nil && (math.Mod(n.x, 50) == 0 && n.x <= 2000 || isMeasure && (n.x < 10 || n.x < 100 && math.Mod(n.x, 5) == 0))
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
	sum := 0.0
	for c := range t.columnOf(n.belief.source) {
		sum += c.X
	}
	return n.isWhole && sum == n.x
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
