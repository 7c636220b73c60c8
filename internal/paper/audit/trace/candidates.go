package trace

import (
	"cmp"
	"math"
	"slices"

	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/quantity"
)

// worker has the scratch space for reading one passage at a time.
type worker struct {
	*tracer
	chain
	*index
	scores  []float64 // by row
	scored  []int32
	lifts   []float64 // by term, and 0 for none
	states  []state
	similar map[string][]int32
}

func (t *tracer) newWorker() *worker {
	return &worker{
		tracer: t, index: t.index, similar: map[string][]int32{},
		chain:  chain{index: t.index, sums: make([]groupSum, t.groups), place: make([]int32, len(t.cells))},
		scores: make([]float64, len(t.rows)), lifts: make([]float64, len(t.terms)),
	}
}

// lift is how much likelier a term makes the results that it describes.
type lift struct {
	term   int32
	factor float64
}

// survey finds, for each phrase, the rows to which its digits and words lead.
func (w *worker) survey(p *passage) {
	const neighbours, mostRows = 3, 10
	for _, n := range p.numbers {
		n.survey(w.index, w.masses[n.class])
	}
	at := 0
	for _, ph := range p.phrases {
		ph.lifts = w.liftsOf(ph.Words)
		for _, n := range p.numbers[max(0, at-neighbours):min(len(p.numbers), at+min(len(ph.numbers), 8)+neighbours)] {
			weight := -math.Log(n.chance)
			if n.phrase != ph {
				weight /= 2
			}
			for _, c := range n.matches {
				w.score(w.cells[c].row, weight*min(1, 0.3+w.masses[n.class].fit(w.cells[c].class)))
			}
		}
		for _, l := range ph.lifts {
			if rows := w.terms[l.term].rows; len(rows) <= mostRowsOfTerm {
				for _, r := range rows {
					w.score(r, 2*math.Log(l.factor))
				}
			}
		}
		ph.rows, at = w.takeBest(mostRows), at+len(ph.numbers)
	}
}

func (w *worker) score(row int32, evidence float64) {
	if w.scores[row] == 0 {
		w.scored = append(w.scored, row)
	}
	w.scores[row] += evidence + 1e-9
}

// takeBest returns the rows with the highest scores, and clears all scores.
func (w *worker) takeBest(most int) (best []int32) {
	for _, row := range w.scored {
		if len(best) < most || w.scores[row] > w.scores[best[most-1]] {
			at, _ := slices.BinarySearchFunc(best, w.scores[row], func(r int32, score float64) int { return cmp.Or(cmp.Compare(score, w.scores[r]), -1) })
			best = slices.Insert(best, at, row)
			best = best[:min(len(best), most)]
		}
	}
	for _, row := range w.scored {
		w.scores[row] = 0
	}
	w.scored = w.scored[:0]
	return best
}

func (w *worker) liftsOf(words []mention.Word) (lifts []lift) {
	for _, word := range words {
		for _, piece := range pieces([]string{word.Text}) {
			terms, ok := w.similar[piece]
			if !ok {
				terms = w.like(piece)
				w.similar[piece] = terms
			}
			for _, t := range terms {
				lifts = append(lifts, lift{t, w.lift(t, word.Weight, len(w.cells))})
			}
		}
	}
	slices.SortFunc(lifts, func(a, b lift) int { return cmp.Or(cmp.Compare(a.term, b.term), cmp.Compare(b.factor, a.factor)) })
	return slices.CompactFunc(lifts, func(a, b lift) bool { return a.term == b.term })
}

// mostCandidates bounds the results that are weighed for one number. Fewer are
// weighed among very many, where those that nothing points to could never be identified.
const mostCandidates, fewerCandidates, manyResults = 700, 160, 5000

// rowsFor lists the rows in which a phrase's sources may lie, likeliest first.
func (w *worker) rowsFor(c *company, i int, expected [][]option) []int32 {
	budget := mostCandidates
	if len(w.cells) > manyResults {
		budget = fewerCandidates
	}
	offer := func(row int32) {
		if w.scores[row] == 0 && budget > 0 {
			w.score(row, 1)
			budget -= int(w.rows[row].to - w.rows[row].from)
		}
	}
	for _, options := range expected {
		for _, o := range options {
			offer(w.cells[o.cell].row)
		}
	}
	nearby := c.phrases[max(0, i-2):min(len(c.phrases), i+3)]
	var anchored []int32
	for _, ph := range nearby {
		for _, n := range ph.numbers {
			for _, a := range n.earlier.anchors {
				anchored = append(anchored, w.cells[a].row)
				offer(w.cells[a].row)
			}
		}
		if len(ph.rows) > 0 {
			offer(ph.rows[0])
		}
	}
	for _, row := range c.phrases[i].rows {
		offer(row)
	}
	for distance := int32(1); distance < 16; distance++ {
		for _, row := range anchored {
			block := w.rows[row].block
			offer(max(w.blockRows[block], row-distance))
			offer(min(w.blockRows[block+1]-1, row+distance))
		}
	}
	for _, row := range w.citedRows[:min(len(w.citedRows), mostCandidates)] {
		if c.IsSummary {
			offer(row)
		}
	}
	for row := 0; row < len(w.rows) && budget > 0 && len(w.cells) <= manyResults; row++ {
		offer(int32(row))
	}
	rows := slices.Clone(w.scored)
	w.takeBest(1)
	return rows
}

// stepsOf weighs each number of a phrase against its candidates.
func (w *worker) stepsOf(c *company, i int) []*step {
	ph := c.phrases[i]
	steps, expected := make([]*step, len(ph.numbers)), make([][]option, len(ph.numbers))
	for k, n := range ph.numbers {
		n.allowUnits()
		steps[k] = w.newStep(c, n)
		expected[k], steps[k].predicted = c.predict(n)
		steps[k].foreign *= 1 - steps[k].predicted
	}
	lifts := slices.Concat(ph.lifts, w.aliasesOf(ph))
	for _, l := range lifts {
		w.lifts[l.term] = max(w.lifts[l.term], l.factor)
	}
	rows := w.rowsFor(c, i, expected)
	rowLifts, blockLifts := make([]float64, len(rows)), map[int32]float64{}
	for k, number := range rows {
		r := &w.rows[number]
		if blockLifts[r.block] == 0 {
			blockLifts[r.block] = min(max(20, float64(len(w.blocks))), w.liftOf(w.blockTerms[r.block]))
		}
		rowLifts[k] = blockLifts[r.block] * w.liftOf(r.terms)
	}
	// What words add among the results that are no candidates is only estimated.
	average := 1.0
	for _, l := range lifts {
		average += (l.factor - 1) * float64(w.terms[l.term].cells) / float64(len(w.cells))
	}
	for k, n := range ph.numbers {
		s, start, rest := steps[k], len(w.states), steps[k].masses.all
		favoured := c.favoured(n, i)
		for j, number := range rows {
			rowLift := rowLifts[j]
			if k == 0 {
				rowLift *= w.completeness(ph, &w.rows[number])
			}
			for cell := w.rows[number].from; cell < w.rows[number].to; cell++ {
				rest -= s.masses.fit(w.cells[cell].class)
				w.addState(s, cell, rowLift*w.liftOf(w.columnTerms[w.cells[cell].column])*w.companyLift(c, n, favoured, cell), c.freedom(cell, n), expected[k])
			}
		}
		s.states = w.states[start:len(w.states):len(w.states)]
		s.weight += max(0, rest)*average + 0.1
		w.allowMisplacing(s)
	}
	for _, l := range lifts {
		w.lifts[l.term] = 0
	}
	return steps
}

// completeness lowers a row for each part of a phrase that it lacks. Someone who
// types an interval or a p-value usually has it beside the estimate.
func (w *worker) completeness(ph *phrase, r *row) float64 {
	lift := 1.0
	for _, n := range ph.numbers[1:min(len(ph.numbers), 6)] {
		m := w.masses[n.class]
		if n.Link == mention.Tight && n.Follows() && n.Kind != quantity.DF && m.groups[w.cells[r.from].groups[sameRow]] < 0.25 {
			lift *= 0.2
		}
	}
	return lift
}

// allowMisplacing adds the chance that a number was copied from beside its source:
// from another cell of its row, column or block, or from its label in another model.
func (w *worker) allowMisplacing(s *step) {
	shares := [levels]float64{sameRow: 0.3, sameLabel: 0.25, sameColumn: 0.35, sameBlock: 0.1}
	// The eye slips to a number that looks alike, whatever its name and whether or not it is typed elsewhere.
	likeness := func(st *state) float64 { return max(0.03, s.masses.fit(w.cells[st.cell].class)) }
	w.stamp++
	for i := range s.states {
		st, right := &s.states[i], 0.0
		for form, prior := range s.forms {
			right += prior * st.evidence[form].right
		}
		for _, g := range w.cells[st.cell].groups {
			sum := w.sum(g)
			sum.fit, sum.weight = sum.fit+likeness(st), sum.weight+likeness(st)*right
		}
	}
	for i := range s.states {
		st, copied := &s.states[i], 0.0
		for l, g := range w.cells[st.cell].groups {
			copied += shares[l] * w.sum(g).weight / max(1, w.sum(g).fit-likeness(st))
		}
		for form := range forms {
			e := &st.evidence[form]
			if e.right == 0 && e.slipped > 0 {
				e.slipped += w.slipRate * misplaced * copied * min(1, e.moved/leastMoved)
			}
			st.emission[form], st.emission[forms+form] = e.right+e.slipped, e.unchanged+e.moved
		}
	}
}

// liftOf multiplies the lifts of some terms. A label that the phrase does not mention lowers the product a little.
func (w *worker) liftOf(terms []int32) float64 {
	product, unspoken := 1.0, 0
	for _, t := range terms {
		if w.lifts[t] > 0 {
			product *= w.lifts[t]
		} else if use := &w.terms[t]; use.isParticular {
			unspoken++
		}
	}
	for range min(unspoken, 3) {
		product *= 0.7
	}
	return min(max(200, float64(len(w.cells))), product)
}

func (w *worker) newStep(c *company, n *number) *step {
	s := &step{digits: n.digits, masses: w.masses[n.class], found: 0.995 * c.coverage}
	if n.Link != mention.Tight || n.Standing == mention.Constant {
		s.foreign = w.foreignRate(c, n)
	}
	s.hasLimits = n.Kind == quantity.Unknown && slices.ContainsFunc(n.phrase.numbers, (*number).IsEnd)
	s.isLooseEnd = n.isLooseEnd()
	// A threshold or a quoted figure says nothing of the result that follows it.
	if n.at == 0 || n.Link >= mention.Close || c.numbers[n.at-1].Standing < mention.Whole || n.Standing >= mention.Whole {
		s.absent = habits[n.Link].absent
	}
	if !n.isCopy {
		s.akin = w.akinRate(c, n)
	}
	for form, prior := range c.formsOf(n) {
		s.prior[form], s.prior[int(forms)+form] = prior*(1-w.staleRate), prior*w.staleRate
	}
	return s
}

// isLooseEnd reports whether a number ends a range in the text that qualifies no estimate, and so may run over several results.
func (n *number) isLooseEnd() bool {
	return n.Cell == nil && n.IsEnd() && n.phrase.numbers[0].IsEnd() && n.Kind != quantity.Lower && n.Kind != quantity.Upper
}

// looseFit corrects the fit of a cell to an end of a range that qualifies nothing.
// That is more often the extreme of a column than a confidence limit.
func looseFit(end quantity.Kind, c *cell, usual float64) float64 {
	switch low, _ := end.Ends(); {
	case c.extreme == quantity.Minimum && end == low, c.extreme == quantity.Maximum && end != low:
		return 1
	case c.Kind == quantity.Lower || c.Kind == quantity.Upper:
		return usual / 5
	}
	return usual
}

func (w *worker) addState(s *step, number int32, lift, freedom float64, expected []option) {
	c := &w.cells[number]
	st := state{cell: number, fit: s.masses.fit(c.class)}
	for _, o := range expected {
		if o.cell == number {
			st.expected = o.probability
		}
	}
	// Reversing the signs of an interval turns its lower limit into the upper. That
	// is rare, so the other limit gets a small weight, which inForm restores for the negated form.
	inForm := [forms]float64{1, 1, 1}
	if s.IsEnd() && c.Kind.IsEnd() && st.expected == 0 {
		own, mirrored := st.fit, s.masses.fit(class{c.Kind.Mirrored(), c.class.isWhole})
		st.fit = max(own, mirrored/20)
		inForm = [forms]float64{AsItIs: own / st.fit, Negated: mirrored / st.fit, Exponentiated: own / st.fit}
	}
	if s.isLooseEnd {
		st.fit = looseFit(s.Kind, c, st.fit)
	}
	if c.Kind == quantity.Unknown && formOf(Exponentiated, c) == Exponentiated {
		inForm[Exponentiated] /= 10 // a logarithm is seldom saved without a name
	}
	switch {
	case s.Symbol == "":
	case c.Symbol == s.Symbol:
		lift *= 5
	case c.Kind != s.Kind && s.Kind == quantity.Index && c.Kind != quantity.Share && c.Kind != quantity.Mean:
		st.fit /= 10
	case c.Kind == s.Kind && c.Kind != quantity.Count && c.Kind != quantity.P && (c.Symbol != "" || c.Kind != quantity.Statistic):
		st.fit /= 100
	}
	if s.hasLimits && c.Kind.IsEnd() {
		st.fit /= 50
	}
	if !s.IsEnd() && s.Cell == nil && (c.Kind == quantity.Lower || c.Kind == quantity.Upper) {
		st.fit /= 3 // the text seldom gives one limit alone
	}
	if c.IsDerived {
		st.fit /= 8
	}
	st.fit *= freedom
	if s.masses.fit(c.class) < 0.003 && st.fit < 0.003 && st.expected == 0 && (c.Low > s.high || c.High < s.low) {
		return
	}
	st.weight = st.fit * lift
	s.weight += st.weight
	plain := s.weigh(c, AsItIs, w.slipRate)
	for form := range forms {
		e := plain
		if formOf(form, c) != AsItIs {
			e = s.weigh(c, form, w.slipRate)
		}
		st.evidence[form] = e.times(inForm[form])
	}
	w.states = append(w.states, st)
}
