package trace

import (
	"math"
	"slices"

	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/quantity"
)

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
