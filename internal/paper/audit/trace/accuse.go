package trace

import (
	"math"
	"slices"

	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/quantity"
)

// mayAccuse reports whether nothing speaks against an account by which a number is wrong.
// These cases are too rare for their weights to be fitted, and a false accusation costs most.
func (j *judge) mayAccuse(n *number, a *account) bool {
	head, source := n.phrase.numbers[0], &j.cells[a.cell]
	switch {
	case n.isCopy:
		return true
	case j.agreeing.value() < 0.2 && j.agreeing.value()+j.disagreeing.value() < 0.6 && !j.isPlaced(n, a, 1):
		return false // too little fits to show that these are its results
	case j.isTaken(n, a), j.isRetold(n, a), n.isBlamedTwice(a), j.isInOtherColumn(n, a), n.isHeadless():
		return false
	case j.contradicts(n.phrase, a.cell) && j.holders(n, a) == 0, j.isTotal(n, a), j.isOtherReading(n, a), j.isFarFetched(n, a), j.isAnotherResult(n.phrase):
		return false
	case n.IsSpread() && head.belief.likeliest().reading.Form == Exponentiated:
		return false // the error of a ratio may be on either scale
	case source.class.isWhole && !n.isWhole && math.Abs(j.valueOf(a)-n.x) <= 0.5:
		return false // the output may have fewer digits
	case n.Kind == quantity.DF && n.isWhole && math.Abs(source.X-math.Round(source.X)) > 0.01:
		return false // one is corrected and the other not
	}
	// An analysis beside the main one does not report what the manuscript gives elsewhere.
	return head.Standing != mention.Variant || head.confirms() || j.citations[a.cell] == 0
}

// holders counts the other numbers of a phrase that equal a result in the row of an account.
func (j *judge) holders(n *number, a *account) (count int) {
	isInRow := func(c int32) bool { return j.cells[c].row == j.cells[a.cell].row }
	mates, all := n.phrase.numbers, n.phrase.passage.numbers
	if n.at+1 < len(all) && all[n.at+1].Restates {
		mates = all[n.at+1].phrase.numbers
	}
	for _, other := range mates {
		count += bit(other != n && other.confirms() && slices.ContainsFunc(other.belief.anchors, isInRow))
	}
	return count
}

// isHeadless reports whether a number qualifies another that has no source, and nothing in their phrase agrees.
func (n *number) isHeadless() bool {
	head := n.phrase.numbers[0]
	return n != head && head.belief.sourced < 0.5 && !slices.ContainsFunc(n.phrase.numbers, (*number).confirms)
}

// isTaken reports whether the same passage, or the body of the text, gives a result already. Only a
// count is often given twice. Two models may share a value, if the layout of a table leaves no doubt.
func (j *judge) isTaken(n *number, a *account) bool {
	told := j.tellings(n, a.cell)
	isTold := told[samePassage] || told[sameLine] || told[body] && n.phrase.passage.genre() == body
	return isTold && !j.cells[a.cell].class.isWhole && j.holders(n, a) == 0 && (n.Cell == nil || a.laidOut < 0.1)
}

// isRetold reports whether the body of the text gives a result elsewhere from a twin
// with the same label, as a ratio is of its coefficient. It seldom tells a result twice.
func (j *judge) isRetold(n *number, a *account) bool {
	return n.phrase.passage.genre() == body && !n.isWhole && j.holders(n, a) == 0 && slices.ContainsFunc(j.byLabel[j.cells[a.cell].groups[sameLabel]], func(other *number) bool {
		return other.Kind == n.Kind && other.chance < 0.01 && other.rounds(j.valueOf(a))
	})
}

// isInOtherColumn reports whether most of a number's column disagrees, and not as an earlier run
// would. It then holds something else, such as a model that is not at hand, or has the other sign.
func (j *judge) isInOtherColumn(n *number, a *account) bool {
	const fewest = 3
	s := j.columns[tableColumn{n.phrase.passage, n.Slot.Column}]
	source, change := &j.cells[a.cell], math.Abs(j.valueOf(a)-n.x)
	isNear := a.isStale() || change < 0.06*math.Abs(n.x) || change < source.noiseOf(a.reading)/2
	return s.part >= fewest && s.value() > 0.6 && (!isNear || j.citations[a.cell] > 0 && !source.class.isWhole)
}

// isBlamedTwice reports whether another number nearby may as well be meant for the same result.
// Both cannot be it mistyped. If they have the same digits, one was pasted, and nothing shows which.
func (n *number) isBlamedTwice(a *account) bool {
	const likely = 0.3
	return !n.isWhole && slices.ContainsFunc(n.phrase.passage.around(n, 16), func(other *number) bool {
		return other != n && other.Standing < mention.Background && (!other.belief.agrees() || other.Text == n.Text) && other.useOf(a.cell) == n.useOf(a.cell) && slices.ContainsFunc(other.belief.accounts, func(b account) bool {
			return b.claim == unequal && b.cell == a.cell && (b.probability > likely || other.Text == n.Text && b.blind > likely)
		})
	})
}

// isFarFetched reports whether a number is unlike its source: in kind, where nothing else places it
// there, or in size, where no slip explains that. Its own may not be at hand, or its column may be misread.
func (j *judge) isFarFetched(n *number, a *account) bool {
	const leastFit = 0.2
	farthest, source, x := 10.0, &j.cells[a.cell], j.valueOf(a)
	if n.isAlone() {
		farthest = 2.5
	}
	isOtherKind := n.isAlone() && n.Kind != quantity.Unknown && source.Kind != quantity.Unknown && a.fit < leastFit && j.isUnnamed(n, a)
	isOtherSize := !n.IsTest() && n.distanceFrom(x) > math.Log(farthest) && math.Abs(x-n.x) > 10*n.unit
	return isOtherKind || isOtherSize && n.slips(x) == 0
}

// isOneOfMany reports whether a number in the text lies among many like results that no word tells
// apart, as those of a leave-one-out analysis are. Some row then fits the rest of its phrase by chance.
func (j *judge) isOneOfMany(n *number, a *account) bool {
	const fewest, alike = 5, 0.1
	if n.Cell != nil || n.isCopy || j.cells[a.cell].class.isWhole || j.isNamedBy(n, j.rowOf(a.cell).terms) || n.isTransposed(j.valueOf(a)) {
		return false
	}
	count, all := 0, 0
	for c := range j.columnOf(a.cell) {
		all++
		if math.Abs(a.reading.Apply(c.X)-n.x) <= alike*math.Abs(n.x) {
			count++
		}
	}
	return count >= fewest && 2*count > all
}

// isAnotherResult reports whether an estimate in the text and both its limits differ, and the
// interval does not even hold their source. A correction of the data seldom moves a result so far.
func (j *judge) isAnotherResult(p *phrase) bool {
	at := slices.IndexFunc(p.numbers, func(n *number) bool { return n.Kind == quantity.Lower })
	if at < 1 || at+1 == len(p.numbers) || p.passage.Table != nil {
		return false
	}
	head, lower, upper := p.numbers[0], p.numbers[at], p.numbers[at+1]
	if head.belief.wrong.probability == 0 || head.belief.agrees() || lower.belief.agrees() || upper.belief.agrees() {
		return false
	}
	x := j.valueOf(&head.belief.wrong)
	return x < lower.low || x > upper.high
}

// isOtherReading reports whether a number is its source after all, in a form that its
// words do not show: on the other scale, with the other group for reference, or as a fall.
func (j *judge) isOtherReading(n *number, a *account) bool {
	const commonest = 0.03 // chance of digits that any of these may give
	if n.rounds(-j.valueOf(a)) {
		return n.IsDecrease && n.x > 0
	}
	c := &j.cells[a.cell]
	var others []float64
	switch {
	case n.InPercent:
		others = []float64{100 * c.X, 100 * math.Abs(math.Expm1(c.X)), 100 * math.Abs(c.X-1)}
	case n.IsRatio:
		others = []float64{c.X, c.exp, 1 / c.X, 1 / c.exp}
	case n.Kind == quantity.Estimate || n.Kind == quantity.Unknown:
		others = []float64{c.exp, math.Log(c.X)}
	}
	// An estimate and its limits are all in one form.
	isSettled := slices.ContainsFunc(n.phrase.numbers, func(other *number) bool { return other.confirms() && !other.IsTest() && !other.IsSpread() })
	return n.chance < commonest && !isSettled && slices.ContainsFunc(others, n.rounds)
}

// isRound reports whether a number in the text is one that someone might choose. A count may well be 15.
func (n *number) isRound() bool {
	isMeasure := n.Kind != quantity.Count && n.Kind != quantity.Unknown
	return n.unit > 0.5 && n.Cell == nil && (math.Mod(n.x, 50) == 0 && n.x <= 2000 || isMeasure && (n.x < 10 || n.x < 100 && math.Mod(n.x, 5) == 0))
}

// confirms reports whether a number agrees with a source that few results share.
func (n *number) confirms() bool { return n.belief.agrees() && !n.isRepeated() }

// isTotal reports whether a count is the sum of its source's column, which an author may have added up.
func (j *judge) isTotal(n *number, a *account) bool {
	if !n.isWhole {
		return false
	}
	sum := 0.0
	for c := range j.columnOf(a.cell) {
		sum += c.X
	}
	return sum == n.x
}
