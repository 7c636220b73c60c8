package trace

import (
	"math"
	"slices"

	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/quantity"
)

// lessons is what the last reading showed of the whole manuscript.
type lessons struct {
	// coverage is how far the results account for the manuscript's numbers. It is
	// near 0 for another project's results, among which any match is then chance.
	coverage            float64
	staleRate, slipRate float64
	missing             share // the share of plain results that have no source
	// foreign is how often a phrase has no source, by its standing.
	foreign   [mention.Constant + 1]share
	isFirst   bool
	citations map[int32]int // how many numbers equal each cell
	singled   map[int32]int // and how many of those are more than the end of a range
	told      map[use]int   // and how many of those in the running text, outside summaries
	citedRows []int32
	uses      map[string][]*phrase // of each word, among the phrases with a source
}

// share is an estimate of a proportion that starts from a guess.
type share struct{ part, whole float64 }

func guess(value, weight float64) share { return share{value * weight, weight} }

func (s *share) add(part, whole float64) { s.part, s.whole = s.part+part, s.whole+whole }

func (s share) value() float64 { return s.part / s.whole }

// usualCoverage is the share of numbers that have a source when all the output is at hand.
const usualCoverage = 0.8

// leastRate is how often any manuscript is taken to have a stale result, and a mistyped number.
const leastRate = 0.04

func (t *tracer) learn() {
	t.lessons = lessons{isFirst: t.citations == nil, citations: map[int32]int{}, singled: map[int32]int{}, told: map[use]int{}, uses: map[string][]*phrase{}}
	covered, stale, slipped := guess(0.4, 2), guess(leastRate, 30), guess(leastRate, 60)
	missing := guess(0, 10)
	t.foreign = [...]share{
		mention.Named: guess(0.01, 10), mention.Bare: guess(0.06, 10), mention.Whole: guess(0.15, 10),
		mention.Variant: guess(0.15, 20), mention.Background: guess(0.7, 40), mention.Constant: guess(0.999, 1e4),
	}
	for _, p := range t.passages {
		for _, n := range p.numbers {
			n.earlier = n.belief
			b := &n.earlier
			if n.Standing <= mention.Bare && !t.isFirst {
				covered.add(b.sourced, 1)
			}
			if n.showsMissing() && !t.isFirst {
				missing.add(b.foreign(), 1)
			}
			if n.Link != mention.Tight && n.Cell == nil && !t.isFirst {
				t.foreign[n.Standing].add(b.foreign(), 1)
			}
			stale.add(b.stale, b.sourced)
			slipped.add(b.slipped, b.sourced-b.stale)
			for _, a := range b.anchors {
				t.citations[a]++
				if !n.isLooseEnd() {
					t.singled[a]++
				}
				t.citedRows = append(t.citedRows, t.cells[a].row)
			}
			if len(b.anchors) > 0 {
				t.learnUses(n.phrase)
				if p.isBody() {
					t.told[n.useOf(b.source)]++
				}
			}
		}
	}
	slices.Sort(t.citedRows)
	t.citedRows = slices.Compact(t.citedRows)
	t.missing = missing
	t.coverage, t.staleRate, t.slipRate = coverageOf(covered), max(leastRate, stale.value()), max(leastRate, slipped.value())
}

// foreignRate is the chance that a number has no source, judged by the others of
// its standing or its column. It is less for one that goes on from another.
func (l *lessons) foreignRate(c *company, n *number) float64 {
	others := l.foreign[n.Standing]
	if n.Cell != nil {
		others = guess(0.01, 3)
		others.add(c.foreign[n.Slot.Column].part, c.foreign[n.Slot.Column].whole)
	}
	if !l.isFirst && n.Link != mention.Tight {
		others.add(-n.earlier.foreign(), -1)
	}
	if n.Link != mention.Apart && n.Standing < mention.Variant {
		return others.value() / 2
	}
	return others.value()
}

// akinRate is the chance that a number comes from a missing result that resembles one
// that is here. It grows with what else is missing, in the whole manuscript and around
// the number, and shrinks with each number of its phrase that agrees.
func (l *lessons) akinRate(c *company, n *number) float64 {
	const neighbours = 5
	// A result that is in doubt is no evidence that it is missing itself.
	missing := l.missing
	for _, own := range n.phrase.numbers {
		if own.showsMissing() && !l.isFirst {
			missing.add(-own.earlier.foreign(), -1)
		}
	}
	around, rate := guess(0, 1), max(0, missing.value()-0.01)
	for _, other := range c.around(n, neighbours) {
		switch {
		case other.phrase == n.phrase && other != n && other.earlier.agrees && other.Kind != quantity.DF:
			rate *= min(1, 15.0*other.chance)
		case other.phrase.Line != n.phrase.Line && other.Standing < mention.Variant && !other.isFew() && !l.isFirst:
			around.add(other.earlier.foreign(), 1)
		}
	}
	switch {
	case n.Cell == nil:
		return rate * (0.3 + 5*around.value())
	case len(c.lines[n.phrase.Line]) > 1: // its row is here, so only its column can be missing
		return rate * 8 * l.foreignRate(c, n)
	}
	return rate * 8 * max(around.value(), l.foreignRate(c, n))
}

// showsMissing reports whether a number's lack of a source would mean that output is missing.
func (n *number) showsMissing() bool { return n.Standing <= mention.Bare && !n.isFew() }

// isFew reports whether a number is a small count in the text, as those of a design are.
func (n *number) isFew() bool {
	return n.isWhole && n.x < 10 && n.Cell == nil && n.Standing != mention.Named
}

// coverageOf falls faster than the share of numbers with a source, so that a few chance matches cannot keep it up.
func coverageOf(covered share) float64 { return math.Pow(min(1, covered.value()/usualCoverage), 2) }

// mostUses is how many phrases can have a word as their own before it tells nothing of any.
const mostUses = 24

// learnUses records the words of a phrase whose source is known.
func (t *tracer) learnUses(ph *phrase) {
	for _, word := range ph.Words {
		uses := t.uses[word.Text]
		if word.Weight == 1 && len(uses) <= mostUses && len(word.Text) >= shortestStem && !isCommon(word.Text) && !slices.Contains(uses, ph) {
			t.uses[word.Text] = append(uses, ph)
		}
	}
}

// anchor returns the first cell that a number of the phrase equalled in the last reading, or -1.
func (p *phrase) anchor() int32 {
	for _, n := range p.numbers {
		if len(n.earlier.anchors) > 0 {
			return n.earlier.anchors[0]
		}
	}
	return -1
}

// aliasesOf returns the terms that a phrase's words turned out to mean elsewhere,
// as "hypertension" may mean "ht".
func (w *worker) aliasesOf(ph *phrase) (lifts []lift) {
	for _, word := range ph.Words {
		uses := w.uses[word.Text]
		if len(uses) > mostUses || word.Weight < 0.5 {
			continue
		}
		var terms []int32
		others := 0.0
		for _, other := range uses {
			if other != ph {
				cell := other.anchor()
				terms, others = append(terms, w.termsOfCell(cell)...), others+1
			}
		}
		slices.Sort(terms)
		for len(terms) > 0 {
			count, _ := slices.BinarySearch(terms, terms[0]+1)
			// A word means a term only if it has gone with it often, and seldom with others.
			share := float64(count) / (others + 2.5)
			if use := &w.terms[terms[0]]; use.isParticular || use.position == inTitle {
				lifts = append(lifts, lift{terms[0], w.lift(terms[0], word.Weight*share*share*share, len(w.cells))})
			}
			terms = terms[count:]
		}
	}
	return lifts
}
