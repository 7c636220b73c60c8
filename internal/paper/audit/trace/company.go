package trace

import (
	"math"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/quantity"
)

// lessons is what the last reading showed of the whole manuscript.
type lessons struct {
	// coverage is how far the results account for the manuscript's numbers. It is
	// near 0 for another project's results, among which any match is then chance.
	coverage            float64
	staleRate, slipRate float64
	missing             float64 // the share of plain results that have no source
	// foreign is how often a phrase has no source, by its standing.
	foreign   [mention.Constant + 1]share
	isFirst   bool
	citations map[int32]int // how many numbers equal each cell
	told      map[use]int   // and how many of those in the running text, outside summaries
	citedRows []int32
	cited     []int32              // how many cells of each group some number equals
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
	t.lessons = lessons{isFirst: t.citations == nil, citations: map[int32]int{}, told: map[use]int{}, uses: map[string][]*phrase{}}
	covered, stale, slipped := guess(0.4, 2), guess(leastRate, 30), guess(leastRate, 60)
	missing := guess(0, 10)
	t.foreign = [...]share{mention.Named: guess(0.01, 10), mention.Bare: guess(0.06, 10), mention.Whole: guess(0.15, 10), mention.Variant: guess(0.15, 20), mention.Background: guess(0.7, 40), mention.Constant: guess(0.999, 1e4)}
	for _, p := range t.passages {
		for _, n := range p.numbers {
			n.earlier = n.belief
			b := &n.earlier
			if n.Standing <= mention.Bare && !t.isFirst {
				covered.add(b.sourced, 1)
				missing.add(b.foreign(), 1)
			}
			if n.Link != mention.Tight && n.Cell == nil && !t.isFirst {
				t.foreign[n.Standing].add(b.foreign(), 1)
			}
			stale.add(b.stale, b.sourced)
			slipped.add(b.slipped, b.sourced-b.stale)
			for _, a := range b.anchors {
				t.citations[a]++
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
	t.cited = make([]int32, t.groups)
	for cell := range t.citations {
		for _, g := range t.cells[cell].groups {
			t.cited[g]++
		}
	}
	slices.Sort(t.citedRows)
	t.citedRows = slices.Compact(t.citedRows)
	t.missing = missing.value()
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
	around, rate := guess(0, 1), 1.0*max(0, l.missing-0.01)
	for _, other := range c.numbers[max(0, n.at-neighbours):min(len(c.numbers), n.at+neighbours+1)] {
		switch {
		case other.phrase == n.phrase && other != n && other.earlier.agrees && other.Kind != quantity.DF:
			rate *= min(1, 15.0*other.chance)
		case other.phrase != n.phrase && other.Standing < mention.Variant && !l.isFirst:
			around.add(other.earlier.foreign(), 1)
		}
	}
	if n.Cell != nil {
		if len(c.lines[n.phrase.Line]) > 1 { // its row is here
			return rate * 8.0 * l.foreignRate(c, n)
		}
		return rate * 8.0 * max(around.value(), l.foreignRate(c, n))
	}
	return rate * (0.3 + 5.0*around.value())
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
			if share := float64(count) / (others + 2.5); w.terms[terms[0]].isParticular || w.terms[terms[0]].position == inTitle {
				lifts = append(lifts, lift{terms[0], w.lift(terms[0], word.Weight*math.Pow(share, 3.0), len(w.cells))})
			}
			terms = terms[count:]
		}
	}
	return lifts
}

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
	for _, other := range c.numbers[max(0, n.at-longestChain/2):min(len(c.numbers), n.at+longestChain/2)] {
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
	best, _ := likeliest(options)
	total := 0.0
	for i := range options {
		options[i].probability = math.Exp(2 * (options[i].probability - best.probability))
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
				offer(l, other, 8.0)
			}
		}
	}
	for _, other := range nearest(c.lines[n.phrase.Line], n, 6) {
		if other.phrase == n.phrase {
			offer(sameRow, other, 4.0)
			offer(sameLabel, other, 4.0)
		}
	}
	for _, ph := range c.phrases[max(0, i-2):min(len(c.phrases), i+3)] {
		if first := ph.numbers[0]; ph != n.phrase && len(first.earlier.anchors) > 0 && c.Table == nil {
			offer(sameBlock, first, 2.0)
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

// freedom is how much less likely a cell is for being the source of another number.
func (c *company) freedom(cell int32, n *number) float64 {
	others := c.own[n.useOf(cell)]
	if n.earlier.source == cell && n.earlier.agrees {
		others--
	}
	switch {
	case c.isTaken(cell, n) && others > 0:
		return 0.04
	case c.isTaken(cell, n):
		return 0.1
	case others > 0 && n.Kind != quantity.DF && n.Symbol != "n" && c.Table == nil:
		return 0.1
	}
	return 1
}

// popularity is how much likelier a cell is than most, as the rest of the
// manuscript draws on its block and its column.
func (w *worker) popularity(ph *phrase, cell int32) float64 {
	usual, lift := (float64(len(w.citations))+1)/(float64(len(w.cells))+1), 1.0
	if w.isFirst {
		return 1
	}
	for _, l := range [...]level{sameColumn, sameBlock} {
		g := w.cells[cell].groups[l]
		cited := w.cited[g]
		for _, n := range ph.numbers[:min(len(ph.numbers), 8)] {
			for _, a := range n.earlier.anchors {
				if w.cells[a].groups[l] == g && w.citations[a] == 1 {
					cited--
				}
			}
		}
		const weight = 6.0
		lift *= (float64(cited)/usual + weight*2.5) / (float64(w.sizes[g]) + weight)
	}
	return math.Pow(lift, 0.5)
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
		count := w.citations[cell]
		if slices.Contains(n.earlier.anchors, cell) {
			count--
		}
		if count > 0 {
			lift *= 3.0
		}
	}
	// An account often starts with the size of the whole sample.
	if n == c.numbers[0] && w.cells[cell].X == w.largestSample {
		lift *= 5.0
	}
	return lift
}
