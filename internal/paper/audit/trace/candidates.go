package trace

import (
	"math"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/quantity"
)

// worker has the scratch space for reading one passage at a time.
type worker struct {
	*tracer
	chain
	*index
	scores     []float64 // by row, in a search
	scored     []int32
	held       sparse[struct{}] // the rows that the numbers around may come from
	similar    map[string][]echo
	setting    setting
	candidates []candidate
	states     []state
	accounts   []account
}

func (t *tracer) newWorker() *worker {
	return &worker{
		tracer: t, index: t.index, similar: map[string][]echo{},
		chain:  chain{index: t.index, sums: make([]groupSum, t.groups), place: make([]int32, len(t.cells))},
		scores: make([]float64, len(t.rows)), setting: newSetting(t.index), held: newSparse[struct{}](len(t.rows)),
	}
}

// stepsOf weighs each number of a phrase against its candidates.
func (w *worker) stepsOf(c *company, i int) []*step {
	ph := c.phrases[i]
	steps, expected := make([]*step, len(ph.numbers)), make([][]option, len(ph.numbers))
	for k, n := range ph.numbers {
		n.allowUnits()
		c.allowPercent(n)
		steps[k] = w.newStep(c, n)
		expected[k], steps[k].predicted = c.predict(n)
		steps[k].foreign *= 1 - steps[k].predicted
	}
	w.enterPhrase(c, i)
	rows := w.rowsFor(c, i, expected)
	ofRows := lists.Map(rows, func(row int32) score { return w.scoreRow(c, row) })
	for k, n := range ph.numbers {
		s := steps[k]
		w.enterNumber(c, n)
		s.none = w.scoreNone(c, n)
		w.candidates = w.candidates[:0]
		for j, row := range rows {
			for cell := w.rows[row].from; cell < w.rows[row].to; cell++ {
				w.consider(c, n, s, cell, ofRows[j], expected[k])
			}
		}
		w.keepLikeliest(s, k == 0)
		w.allowMisplacing(s)
	}
	return steps
}

// candidate is a result that is scored, but not yet weighed against the digits.
type candidate struct {
	cell int32
	score
	fit, weight, expected float64
	inForm                [forms]float64
	isEqual               bool
}

// consider scores a result, unless it is of quite another kind and nothing else points to it.
func (w *worker) consider(c *company, n *number, s *step, number int32, ofRow score, expected []option) {
	const leastFit = 0.002
	v, k := &w.cells[number], candidate{cell: number}
	for _, o := range expected {
		if o.cell == number {
			k.expected = o.probability
		}
	}
	_, k.isEqual = slices.BinarySearch(s.matches, number)
	if s.masses.fit(v.class) < leastFit && !k.isEqual && k.expected == 0 && !w.isNamed(v) {
		return
	}
	k.fit, k.inForm = s.fitOf(v, k.expected > 0)
	k.score = w.scoreCell(c, n, &k, ofRow)
	k.weight = k.fit * k.factor()
	w.candidates = append(w.candidates, k)
}

// isNamed reports whether a phrase's own words name the column of a result.
func (w *worker) isNamed(v *cell) bool {
	return slices.ContainsFunc(w.columnTerms[v.column], func(t int32) bool {
		e := w.setting.echoes.find(t)
		return e != nil && e.IsOwn() && w.terms[t].isParticular
	})
}

// keepLikeliest makes states of the candidates that have a chance: by their scores, by
// their digits, or by lying in a row that the numbers beside this one may come from.
func (w *worker) keepLikeliest(s *step, isHead bool) {
	const leastFit = 0.01
	start, total, usual := len(w.states), 0.0, guess(0, 0.1)
	for i := range w.candidates {
		total += w.candidates[i].weight
	}
	least := total / 100
	if isHead {
		least /= 20 // the others mostly follow it
	}
	for i := range w.candidates {
		k := &w.candidates[i]
		row := w.cells[k.cell].row
		if k.weight < least && !k.isEqual && k.expected == 0 && (k.fit < leastFit || w.held.find(row) == nil) {
			usual.add(k.fit*k.sum, k.fit)
			continue
		}
		st := state{cell: k.cell, score: k.score, fit: k.fit, weight: k.weight, expected: k.expected * k.weight / k.fit}
		w.weighState(s, &st, k.inForm)
		s.candidates, s.weight, s.expected = s.candidates+st.fit, s.weight+st.weight, s.expected+st.expected
		w.states, s.fit = append(w.states, st), s.fit+st.fit-s.masses.fit(w.cells[k.cell].class)
	}
	s.states = w.states[start:len(w.states):len(w.states)]
	for i := range s.states {
		w.held.at(w.cells[s.states[i].cell].row)
	}
	// Any result that is no state counts as one that was passed over.
	s.fit = max(s.candidates, s.fit+s.masses.all) + 0.1
	s.noneAptness, s.usualAptness = s.none.factor(), min(math.Exp(usual.value()), (total+1e-9)/s.fit)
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

func (w *worker) newStep(c *company, n *number) *step {
	s := &step{digits: n.digits, masses: n.masses, found: 0.995 * c.coverage}
	if n.Link != mention.Tight || n.Standing == mention.Constant {
		s.foreign = w.foreignRate(c, n)
	}
	s.hasLimits = n.Kind == quantity.Unknown && slices.ContainsFunc(n.phrase.numbers, (*number).IsEnd)
	s.isLooseEnd = n.isLooseEnd()
	// A threshold or a quoted figure says nothing of the result that follows it.
	if n.at == 0 || n.Link >= mention.Close || c.numbers[n.at-1].Standing < mention.Whole || n.Standing >= mention.Whole {
		s.absent = habits[n.Link].absent
	}
	for form, prior := range c.formsOf(n) {
		s.prior[form], s.prior[int(forms)+form] = prior*(1-w.staleRate), prior*w.staleRate
	}
	return s
}

// weighState compares the digits of a number with a result in each form.
func (w *worker) weighState(s *step, st *state, inForm [forms]float64) {
	c := &w.cells[st.cell]
	plain := s.weigh(c, AsItIs, w.slipRate)
	for form := range forms {
		e := plain
		// An estimate that words give without its sign may keep that of its statistic.
		if formOf(form, c) != AsItIs && (c.Kind != quantity.Statistic || plain.right == 0) {
			e = s.weigh(c, form, w.slipRate)
		}
		st.evidence[form] = e.times(inForm[form])
	}
}
