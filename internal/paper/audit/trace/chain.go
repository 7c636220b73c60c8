package trace

import (
	"mkreport/internal/paper/audit/mention"
)

// habit is where the source of a number lies, seen from the source of the number
// before it. Each share is of what those before it leave, and the rest goes anywhere.
type habit struct {
	next   float64 // the next cell of the row that is of the right kind
	levels [levels]float64
	keeps  float64 // the chance that the form and staleness stay
	absent float64 // the chance of having no source if the number before has none
}

// habits is by the link between the two numbers.
var habits = [...]habit{
	mention.Apart:  {0.02, [levels]float64{0.08, 0.08, 0.12, 0.15, 0.3}, 0, 0},
	mention.Clause: {0.1, [levels]float64{0.15, 0.1, 0.65, 0.4, 0.3}, 0.2, 0.05},
	mention.Across: {0.25, [levels]float64{0.4, 0.35, 0.5, 0.3, 0.4}, 0.6, 0.6},
	mention.Close:  {0.25, [levels]float64{0.6, 0.3, 0.1, 0.4, 0.3}, 0.5, 0.5},
	mention.Tight:  {0.75, [levels]float64{0.99, 0.4, 0.02, 0.5, 0.3}, 0.9, 0.8},
}

// modes holds a number for each form, first for a current result and then for a stale one.
type modes [2 * forms]float64

func (m *modes) sum() (total float64) {
	for _, x := range m {
		total += x
	}
	return total
}

func (m *modes) add(other *modes, factor float64) {
	for i := range m {
		m[i] += factor * other[i]
	}
}

func (m *modes) times(other *modes) (product modes) {
	for i := range m {
		product[i] = m[i] * other[i]
	}
	return product
}

func (m *modes) dot(other *modes) (total float64) {
	for i, x := range m {
		total += x * other[i]
	}
	return total
}

// state is a result that a number may have come from.
type state struct {
	cell int32
	score
	fit, weight float64 // by its kind, and by that and its score
	expected    float64 // its share of what the table's layout predicts, times its score
	evidence    [forms]evidence
	emission    modes
	// before is the probability of the state given the numbers before it, and after
	// is the likelihood of the numbers after it.
	before, after modes
}

// step is one number with its candidates. Any other source, or none, is one more state.
type step struct {
	*digits
	masses *masses
	states []state
	none   score // of having no source
	prior  modes
	// foreign is the chance that it has no source whatever stands before it, predicted
	// that it is where the layout says, and found that a search of all results can find it.
	foreign, predicted, found float64
	absent                    float64 // its chance of having no source because the number before has none
	isLooseEnd                bool    // of a range that qualifies no estimate
	hasLimits                 bool    // it has no name, but an interval follows it, so it is no limit itself
	fit, candidates           float64 // of all results, and of its states
	weight, expected          float64 // of its states
	noneAptness, usualAptness float64 // of having no source, and of a result that is no state
	before, after             float64 // of the state of no source
}

// groupSum is what a step knows of one group of results.
type groupSum struct {
	stamp       int
	fit, weight float64 // the adjustment of its candidates' fit, and their weight
	candidates  float64 // their fit
	flow        modes   // into it, or out of it
}

// chain runs the forward-backward algorithm over a passage. A transition is a sum
// over the few groups of a result, so a step costs no more than its candidates.
type chain struct {
	*index
	sums  []groupSum
	place []int32 // one more than each cell's place among the states of the step in hand
	stamp int
}

// route is how the probability of one state divides.
type route struct {
	following       *state // the next of its row that is of the right kind
	next, predicted float64
	levels          [levels]float64 // for each unit of weight
	anywhere        float64         // likewise
	lost            float64         // to no candidate
}

// enter prepares the sums of the groups for routes into a step.
func (c *chain) enter(to *step) {
	c.stamp++
	for i := range to.states {
		s := &to.states[i]
		c.place[s.cell] = int32(i + 1)
		base := to.masses.fit(c.cells[s.cell].class)
		for _, g := range c.cells[s.cell].groups {
			sum := c.sum(g)
			sum.candidates, sum.fit, sum.weight = sum.candidates+s.fit, sum.fit+s.fit-base, sum.weight+s.weight
		}
	}
}

func (c *chain) leave(to *step) {
	for i := range to.states {
		c.place[to.states[i].cell] = 0
	}
}

func (c *chain) sum(group int32) *groupSum {
	sum := &c.sums[group]
	if sum.stamp != c.stamp {
		*sum = groupSum{stamp: c.stamp}
	}
	return sum
}

// stateAt returns the state of a cell in the step that was entered, or nil.
func (c *chain) stateAt(to *step, cell int32) *state {
	if c.place[cell] == 0 {
		return nil
	}
	return &to.states[c.place[cell]-1]
}

// farthestNext is how far along a row the next result of a kind is sought.
const farthestNext = 4

// restated is how often the ratio in brackets after a change in per cent is that change.
const restated = 0.9

// routeFrom divides the probability of a cell among the results of the next step. A group takes
// its share only as far as it has a result of the right kind, and then by how apt its results are.
func (c *chain) routeFrom(from int32, to *step) (r route) {
	h, source := &habits[to.Link], &c.cells[from]
	left, own := (1-to.foreign)*(1-to.predicted), c.stateAt(to, from)
	if own != nil && to.Restates {
		r.following, r.next = own, left*restated
	}
	for cell := from + 1; cell < min(from+1+farthestNext, c.rowOf(from).to) && r.following == nil; cell++ {
		if next := c.stateAt(to, cell); next != nil && next.fit > 0.25 {
			r.following, r.next = next, left*h.next*next.fit
			if cell > from+1 {
				r.next *= 0.8
			}
		}
	}
	if left -= r.next; r.following != nil {
		r.next *= r.following.weight / r.following.fit
	}
	ownFit, ownCandidate, ownWeight := to.masses.fit(source.class), 0.0, 0.0
	if own != nil {
		ownFit, ownCandidate, ownWeight = own.fit, own.fit, own.weight
	}
	found := r.next
	for l, g := range source.groups {
		sum := c.sum(g)
		available := float64(to.masses.groups[g]) + sum.fit - ownFit
		if available < 1e-4 {
			continue
		}
		share := left * h.levels[l] * min(1, available)
		r.levels[l] = share / available
		found += r.levels[l] * max(0, sum.weight-ownWeight)
		r.lost += r.levels[l] * max(0, available+ownCandidate-sum.candidates) * to.usualAptness
		left -= share
	}
	return r.finish(to, left, found)
}

// routeFromNone is the route of a number that follows one with no source.
func routeFromNone(to *step) route {
	left := (1 - to.foreign) * (1 - to.predicted)
	return route{lost: left * to.absent * to.noneAptness}.finish(to, left*(1-to.absent), 0)
}

// finish sends what is left of a route anywhere, and makes its parts add up to 1.
func (r route) finish(to *step, left, found float64) route {
	r.predicted, r.anywhere = (1-to.foreign)*to.predicted, left*to.found/to.fit
	r.lost += (to.foreign+left*(1-to.found))*to.noneAptness + r.anywhere*(to.fit-to.candidates)*to.usualAptness
	scale := 1 / (found + r.lost + r.anywhere*to.weight + r.predicted*to.expected)
	r.next, r.predicted, r.anywhere, r.lost = scale*r.next, scale*r.predicted, scale*r.anywhere, scale*r.lost
	for l := range r.levels {
		r.levels[l] *= scale
	}
	return r
}

// run fills in the probabilities before and after each state.
func (c *chain) run(steps []*step) {
	start := &step{before: 1}
	for i, to := range steps {
		if i == 0 {
			c.forward(start, to)
		} else {
			c.forward(steps[i-1], to)
		}
	}
	last := steps[len(steps)-1]
	last.after = 1
	for i := range last.states {
		last.states[i].after = modes{1, 1, 1, 1, 1, 1}
	}
	for i := len(steps) - 2; i >= 0; i-- {
		c.backward(steps[i], steps[i+1])
	}
}

// negligible is the probability below which a state leads nowhere.
const negligible = 1e-12

func (c *chain) forward(from, to *step) {
	c.enter(to)
	defer c.leave(to)
	total := from.before
	for i := range from.states {
		total += from.states[i].before.dot(&from.states[i].emission)
	}
	var anywhere, predicted modes
	none := routeFromNone(to)
	anywhere.add(&to.prior, from.before/total*none.anywhere)
	predicted.add(&to.prior, from.before/total*none.predicted)
	to.before = from.before / total * none.lost
	keeps := habits[to.Link].keeps
	for i := range from.states {
		s := &from.states[i]
		alpha := s.before.times(&s.emission)
		mass := alpha.sum() / total
		if mass < negligible {
			continue
		}
		var carried modes
		carried.add(&alpha, keeps/total)
		carried.add(&to.prior, (1-keeps)*mass)
		r, own := c.routeFrom(s.cell, to), c.stateAt(to, s.cell)
		anywhere.add(&carried, r.anywhere)
		predicted.add(&carried, r.predicted)
		to.before += mass * r.lost
		if r.next > 0 {
			r.following.before.add(&carried, r.next)
		}
		for l, g := range c.cells[s.cell].groups {
			c.sum(g).flow.add(&carried, r.levels[l])
			if own != nil {
				own.before.add(&carried, -r.levels[l]*own.weight) // no result follows itself
			}
		}
	}
	for i := range to.states {
		s := &to.states[i]
		for _, g := range c.cells[s.cell].groups {
			s.before.add(&c.sum(g).flow, s.weight)
		}
		s.before.add(&anywhere, s.weight)
		s.before.add(&predicted, s.expected)
		for m := range s.before {
			s.before[m] = max(0, s.before[m])
		}
	}
}

func (c *chain) backward(from, to *step) {
	c.enter(to)
	defer c.leave(to)
	var anywhere, predicted modes
	for i := range to.states {
		s := &to.states[i]
		beta := s.emission.times(&s.after)
		for _, g := range c.cells[s.cell].groups {
			c.sum(g).flow.add(&beta, s.weight)
		}
		anywhere.add(&beta, s.weight)
		predicted.add(&beta, s.expected)
	}
	// All is scaled so that the state of no source has 1.
	none := routeFromNone(to)
	scale := none.lost*to.after + none.anywhere*anywhere.dot(&to.prior) + none.predicted*predicted.dot(&to.prior)
	from.after = 1
	keeps := habits[to.Link].keeps
	for i := range from.states {
		s := &from.states[i]
		r := c.routeFrom(s.cell, to)
		var onward modes
		onward.add(&anywhere, r.anywhere)
		onward.add(&predicted, r.predicted)
		if r.next > 0 {
			beta := r.following.emission.times(&r.following.after)
			onward.add(&beta, r.next)
		}
		shares := 0.0
		for l, g := range c.cells[s.cell].groups {
			onward.add(&c.sum(g).flow, r.levels[l])
			shares += r.levels[l]
		}
		if own := c.stateAt(to, s.cell); own != nil {
			beta := own.emission.times(&own.after)
			onward.add(&beta, -shares*own.weight)
		}
		common := r.lost*to.after + (1-keeps)*max(0, onward.dot(&to.prior))
		for m := range s.after {
			s.after[m] = (common + keeps*max(0, onward[m])) / scale
		}
	}
}
