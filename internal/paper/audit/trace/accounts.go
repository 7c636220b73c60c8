package trace

import (
	"cmp"
	"math"
	"slices"
)

// claim is what an account says of a number.
type claim uint8

const (
	sourceless claim = iota
	equal            // to its source
	unequal
	claims
)

// account is one way to explain a number. Results of the same value share one.
type account struct {
	claim
	cell    int32 // the likeliest of them
	reading Reading
	fit     float64
	odds
}

// odds are the probabilities of an account.
type odds struct {
	probability float64
	blind       float64 // without the number's own digits
	sized       float64 // with only their rough size
	stale       float64 // that it holds because the whole result is an earlier one
	laidOut     float64 // by the layout of a table alone
}

func (o *odds) add(other odds) {
	*o = odds{o.probability + other.probability, o.blind + other.blind, o.sized + other.sized, o.stale + other.stale, o.laidOut + other.laidOut}
}

// belief is what one reading makes of a number.
type belief struct {
	accounts     []account // the first is sourceless, and at most one is equal
	right, wrong account   // the likeliest of each claim, if there is one
	anchors      []int32   // the cells that it surely equals, likeliest first
	// The probabilities that it has a source, that this is stale, and that it was mistyped.
	sourced, stale, slipped float64
}

func (b *belief) agrees() bool { return len(b.anchors) > 0 }

func (b *belief) disagrees() bool { return b.wrong.probability > 0.5 }

// anchor returns the cell that a number surely equals, or -1.
func (b *belief) anchor() int32 {
	if b.agrees() {
		return b.anchors[0]
	}
	return -1
}

// likeliest returns the account with a source that is likelier than not, or else an empty one.
func (b *belief) likeliest() account {
	switch {
	case b.right.probability > 0.5:
		return b.right
	case b.disagrees():
		return b.wrong
	}
	return account{}
}

// foreign is near 1 if the number surely has no source. One that may only be wrong counts for little.
func (b *belief) foreign() float64 { return (1 - b.sourced) * (1 - b.sourced) }

func (x *index) valueOf(a *account) float64 { return a.reading.Apply(x.cells[a.cell].X) }

// beliefOf sums the posterior of a step into a few accounts: that the number has no
// source, that it equals its source, and that it is meant for this or that value.
func (w *worker) beliefOf(s *step) (b belief) {
	const mostCells, mostValues, mostAnchors = 24, 5, 3
	none, all := w.accountsOf(s)
	b.accounts, b.sourced = []account{none}, 1-none.probability
	for _, a := range all[:min(len(all), mostCells)] {
		if b.stale += a.stale; a.claim == unequal {
			b.slipped += a.probability - a.stale
		}
		at := slices.IndexFunc(b.accounts, func(other account) bool {
			return other.claim == a.claim && (a.claim == equal || math.Abs(w.valueOf(&a)-w.valueOf(&other)) < s.unit/2)
		})
		if at >= 0 {
			b.accounts[at].add(a.odds)
		} else if len(b.accounts) <= mostValues+1 || a.claim == equal {
			b.accounts = append(b.accounts, a)
		}
		if a.claim == equal && len(b.anchors) < mostAnchors && a.probability > 0.04 {
			b.anchors = append(b.anchors, a.cell)
		}
	}
	for _, a := range b.accounts {
		if a.claim == equal {
			b.right = a
		} else if a.claim == unequal && a.probability > b.wrong.probability {
			b.wrong = a
		}
	}
	if !w.isAnchored(s, &b.right) {
		b.anchors = nil
	}
	return b
}

// isAnchored reports whether a match is sure enough to guide the next reading. It must be
// probable, and either much likelier than chance or to be expected without its digits.
func (w *worker) isAnchored(s *step, right *account) bool {
	const unsure, leastEvidence, leastCompany = 0.3, 3, 0.3
	// The more numbers are wrong, the more of them equal some other result by chance.
	doubt := math.Pow(max(1, (w.staleRate+w.slipRate)/(3*leastRate)), 2)
	return 1-right.probability <= unsure/doubt && right.blind >= min(1-unsure, doubt*min(leastCompany, leastEvidence*s.chance))
}

// accountsOf returns the account of no source, and those of single results that have a chance, the best first.
func (w *worker) accountsOf(s *step) (none account, all []account) {
	const least = 1e-4
	absent := s.before * s.after
	none, all = account{odds: odds{probability: absent, blind: absent, sized: absent}}, w.accounts[:0]
	total := none.odds
	for i := range s.states {
		st := &s.states[i]
		// A number may equal a result in one form, and be a mistake for it in another.
		var accounts [claims]account
		var best [claims]float64
		for form := range forms {
			e, c := &st.evidence[form], unequal
			if e.right > 0 {
				c = equal
			}
			current, stale := st.before[form]*st.after[form], st.before[forms+form]*st.after[forms+form]
			o := odds{probability: current*(e.right+e.slipped) + stale*(e.unchanged+e.moved), blind: current + stale, sized: (current + stale) * e.sized, stale: stale * (e.unchanged + e.moved)}
			a := &accounts[c]
			if o.probability > best[c] {
				best[c], a.claim, a.cell, a.reading = o.probability, c, st.cell, Reading{e.form, e.scale, s.Units}
			}
			a.add(o)
			total.add(o)
		}
		for _, a := range accounts {
			if a.probability > 0 {
				a.fit = st.fit
				a.laidOut = s.predicted * st.expected / max(s.expected, math.SmallestNonzeroFloat64)
				all = append(all, a)
			}
		}
	}
	w.accounts = all
	none.divide(total)
	for i := range all {
		all[i].divide(total)
	}
	promise := func(a account) float64 { return a.probability + a.sized/20 }
	all = slices.DeleteFunc(all, func(a account) bool { return promise(a) < least })
	slices.SortStableFunc(all, func(a, b account) int { return cmp.Compare(promise(b), promise(a)) })
	return none, all
}

func (o *odds) divide(total odds) {
	*o = odds{o.probability / total.probability, o.blind / total.blind, o.sized / total.sized, o.stale / total.probability, o.laidOut}
}
