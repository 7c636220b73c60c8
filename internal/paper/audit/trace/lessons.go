package trace

import (
	"math"
	"slices"

	"mkreport/internal/paper/audit/mention"
)

// lessons is what the last reading showed of the whole manuscript.
type lessons struct {
	// coverage is how far the results account for the manuscript's numbers. It is
	// near 0 for another project's results, among which any match is then chance.
	coverage            float64
	staleRate, slipRate float64
	// The shares of plain results that have no source, that agree with one, and that disagree.
	missing, agreeing, disagreeing share
	repeated                       share // of the results in summaries, those that the rest of the manuscript gives too
	// foreign is how often a phrase has no source, by its standing.
	foreign   [mention.Constant + 1]share
	isFirst   bool
	citations map[int32]int       // how many numbers equal each cell
	citers    map[int32][]*number // the first few of them
	cited     []int32             // how many numbers equal a cell of each group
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
// It is high, so that no mistake is lost before the verdicts, which allow for a manuscript that has few.
const leastRate = 0.08

func (t *tracer) learn() {
	const mostCiters = 8
	t.lessons = lessons{isFirst: t.citations == nil, citations: map[int32]int{}, citers: map[int32][]*number{}, cited: make([]int32, t.groups), uses: map[string][]*phrase{}}
	covered, stale, slipped := guess(0.4, 2), guess(leastRate/2, 30), guess(leastRate/2, 60)
	t.missing, t.agreeing, t.disagreeing = guess(0, 10), guess(0.8, 2), guess(0.06, 8)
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
				t.missing.add(b.foreign(), 1)
				t.agreeing.add(one(b.agrees()), 1)
				t.disagreeing.add(one(b.disagrees()), 1)
			}
			if n.Link != mention.Tight && n.Cell == nil && !t.isFirst {
				t.foreign[n.Standing].add(b.foreign(), 1)
			}
			stale.add(b.stale, b.sourced)
			slipped.add(b.slipped, b.sourced-b.stale)
			for _, a := range b.anchors {
				t.citations[a]++
				if len(t.citers[a]) < mostCiters {
					t.citers[a] = append(t.citers[a], n)
				}
				t.citedRows = append(t.citedRows, t.cells[a].row)
			}
			if b.agrees() {
				t.learnUses(n.phrase)
				for _, g := range t.cells[b.anchors[0]].groups {
					t.cited[g]++
				}
			}
		}
	}
	t.repeated = guess(0.5, 2)
	for _, p := range t.passages {
		for _, ph := range p.phrases {
			if n := ph.numbers[0]; p.IsSummary && n.earlier.agrees() {
				ph.isRepeated = slices.ContainsFunc(n.earlier.anchors, func(c int32) bool { told := t.tellings(n, c); return told[body] || told[table] })
				t.repeated.add(one(ph.isRepeated), 1)
			}
		}
	}
	slices.Sort(t.citedRows)
	t.citedRows = slices.Compact(t.citedRows)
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

// missingBeside is the share of the rest of the manuscript that has no source.
func (l *lessons) missingBeside(p *phrase) float64 {
	missing := l.missing
	for _, own := range p.numbers {
		if own.showsMissing() && !l.isFirst {
			missing.add(-own.earlier.foreign(), -1)
		}
	}
	return max(0, missing.value())
}

// repeatedBeside is how far the other phrases of the summaries repeat the rest of the manuscript.
func (l *lessons) repeatedBeside(p *phrase) float64 {
	repeated := l.repeated
	if p.numbers[0].earlier.agrees() {
		repeated.add(-one(p.isRepeated), -1)
	}
	return repeated.value()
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
		if word.IsOwn() && len(uses) <= mostUses && len(word.Text) >= shortestStem && !isCommon(word.Text) && !slices.Contains(uses, ph) {
			t.uses[word.Text] = append(uses, ph)
		}
	}
}

// anchor returns the first cell that a number of the phrase equalled in the last reading, or -1.
func (p *phrase) anchor() int32 {
	for _, n := range p.numbers {
		if n.earlier.agrees() {
			return n.earlier.anchors[0]
		}
	}
	return -1
}
