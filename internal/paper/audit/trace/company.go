package trace

import (
	"math"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/paper/audit/mention"
)

// lessons is what the last reading showed of the whole manuscript.
type lessons struct {
	// coverage is how far the results account for the manuscript's numbers. It is
	// near 0 for another project's results, among which any match is then chance.
	coverage            float64
	staleRate, slipRate float64
	// foreign is how often a phrase has no source, by its standing.
	foreign   [mention.Constant + 1]share
	isFirst   bool
	citations map[int32]int // how many numbers equal each cell
	told      map[int32]int // and how many of those in the running text, outside summaries
	citedRows []int32
	// aliases holds the terms that the label of a table's row turned out to mean,
	// as "Hypertension" may mean "ht".
	aliases map[string][]int32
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
	t.lessons = lessons{isFirst: t.citations == nil, citations: map[int32]int{}, told: map[int32]int{}, aliases: map[string][]int32{}}
	covered, stale, slipped := guess(0.4, 2), guess(leastRate, 30), guess(leastRate, 60)
	t.foreign = [...]share{mention.Named: guess(0.01, 10), mention.Bare: guess(0.06, 10), mention.Whole: guess(0.15, 10), mention.Variant: guess(0.5, 20), mention.Background: guess(0.7, 40), mention.Constant: guess(0.999, 1e4)}
	for _, p := range t.passages {
		for _, n := range p.numbers {
			n.earlier = n.belief
			b := &n.earlier
			if n.Standing <= mention.Bare && !t.isFirst {
				covered.add(b.sourced, 1)
			}
			if n.Link != mention.Tight && n.Cell == nil && !t.isFirst {
				t.foreign[n.Standing].add(1-b.sourced, 1)
			}
			stale.add(b.stale, b.sourced)
			slipped.add(b.slipped, b.sourced-b.stale)
			for _, a := range b.anchors {
				t.citations[a]++
				t.citedRows = append(t.citedRows, t.cells[a].row)
			}
			if len(b.anchors) > 0 {
				t.learnAliases(n.phrase.Label, t.rowOf(b.anchors[0]))
				if p.isBody() && b.reading.Scale != Change {
					t.told[b.source]++
				}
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
	if !l.isFirst {
		others.add(n.earlier.sourced-1, -1)
	}
	if n.Link != mention.Apart && n.Standing < mention.Variant {
		return others.value() / 2
	}
	return others.value()
}

// coverageOf falls faster than the share of numbers with a source, so that a few chance matches cannot keep it up.
func coverageOf(covered share) float64 { return math.Pow(min(1, covered.value()/usualCoverage), 2) }

func (t *tracer) learnAliases(label []string, r *row) {
	const most = 8
	if len(r.Keys) == 0 || len(label) > 4 {
		return
	}
	for _, word := range pieces(label) {
		for _, term := range r.terms {
			if len(t.aliases[word]) < most && len(word) > shortestStem && !slices.Contains(t.aliases[word], term) && len(r.terms) <= 3 {
				t.aliases[word] = append(t.aliases[word], term)
			}
		}
	}
}

func (w *worker) aliasesOf(ph *phrase) (lifts []lift) {
	for _, word := range ph.Words {
		for _, term := range w.aliases[word.Text] {
			lifts = append(lifts, lift{term, w.lift(term, word.Weight, len(w.cells))})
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
	taken    map[int32]int // how many of its numbers have each cell as their source
}

type spot struct {
	line int
	slot mention.Slot
}

func (w *worker) companyOf(p *passage) *company {
	c := &company{passage: p, index: w.index, coverage: w.coverage, lines: map[int][]*number{}, slots: map[mention.Slot][]*number{}, at: map[spot]*number{}, taken: map[int32]int{}, foreign: map[int]share{}}
	own := guess(usualCoverage*math.Sqrt(w.coverage), 10)
	for _, n := range p.numbers {
		if !w.isFirst {
			own.add(n.earlier.sourced, 1)
			if column := c.foreign[n.Slot.Column]; n.Link != mention.Tight {
				c.foreign[n.Slot.Column] = share{column.part + 1 - n.earlier.sourced, column.whole + 1}
			}
		}
		if n.earlier.source >= 0 && n.earlier.reading.Scale != Change {
			c.taken[n.earlier.source]++
		}
		if len(n.earlier.anchors) > 0 {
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
	for _, a := range nearest(c.lines[n.phrase.Line], n, 6) {
		for _, b := range nearest(c.slots[c.slotOf(n)], n, 6) {
			corner := c.at[spot{b.phrase.Line, c.slotOf(a)}]
			if corner == nil {
				continue
			}
			fourths := c.fourths(a, b, corner)
			for _, cell := range fourths {
				at := slices.IndexFunc(options, func(o option) bool { return o.cell == cell })
				if at < 0 {
					at, options = len(options), append(options, option{cell: cell})
				}
				options[at].probability++
			}
			votes += min(1, float64(len(fourths)))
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
		return options, 0.8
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

// isTaken reports whether another number of the passage, or of the body of the text, has a cell as its source. Only a count is often given twice, or a ratio
// that is also put as a change.
func (c *company) isTaken(cell int32, n *number) bool {
	count := c.taken[cell]
	return (count > 1 || count == 1 && (n.earlier.source != cell || !n.earlier.agrees && c.isBody())) && !c.index.cells[cell].class.isWhole && n.scales[Change] == 0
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
			lift *= 12
		}
	}
	return lift
}
