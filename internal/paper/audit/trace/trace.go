// Package trace finds the result behind each number of a manuscript.
//
// It rests on one model of how a manuscript is written. The source of a number
// usually lies near the source of the number before it, in the same row, column
// or block, and is likelier if it is of the right kind and the words around the
// number describe it. The number is then that result rounded, or mistyped, or an
// earlier version of it; or it has no source here at all. Each of these is weighed
// against how often such digits arise by chance among these results (digits.go).
//
// That is a hidden Markov model, whose posterior chain.go computes exactly over a
// few hundred candidates for each number (candidates.go). The manuscript is read
// several times. Each reading learns from the last how much of the manuscript the
// results cover and how much is stale (lessons.go), where its tables lie (layout.go)
// and which results are spoken for (company.go). What one number cannot show of
// another is checked at the end (outcomes.go), as is all that speaks against a fault (accuse.go).
package trace

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/output"
	"mkreport/internal/paper/audit/quantity"
	"mkreport/stats/work"
)

// Source is a result, and how it becomes a typed number.
type Source struct {
	Block *output.Block
	Row   *output.Row
	*output.Value
	Reading
}

// Outcome is what was found for one number.
type Outcome struct {
	*mention.Mention
	// Source is nil unless a result is identified.
	Source *Source
	Agrees bool
	// IsStale means that the numbers typed with it are a little off as well.
	IsStale bool
	// HasRivals means that a wrong number's source is only the likeliest of several.
	HasRivals bool
	// Suspect is a result that a number with no source differs from, and may well stand for.
	Suspect *Source
	// Twin is another result that a wrong number equals, if chance would seldom give that.
	Twin *Source
}

// The posterior probabilities that verdicts need.
const (
	sureOfMatch = 0.8
	sureOfError = 0.75
	suspected   = 0.25 // for a hint, which is no verdict
	// A match must also be this many times likelier than chance, or else its source
	// must be this likely without its digits.
	leastEvidence, leastCompany = 3, 0.3
	surestCompany               = 0.7
)

// The manuscript is read until its sources stay the same.
const fewestReadings, mostReadings = 3, 5

// number is a typed number and what the last reading made of it.
type number struct {
	*digits
	phrase          *phrase
	at              int  // its place in its passage
	isCopy          bool // of a number that a study's report prints in the same words
	belief, earlier belief
}

// belief is the posterior of one number.
type belief struct {
	anchors         []int32 // the cells that it surely equals, likeliest first
	source          int32   // the cell that it agrees or disagrees with, or -1
	reading         Reading
	agrees, isStale bool
	hasRivals       bool // it is wrong, and its source is only the likeliest of several
	isTaken         bool // by another number, which equals it
	// The probabilities that it has a source, that this is stale, and that it was mistyped.
	sourced, stale, slipped float64
	right                   option  // the likeliest result that it equals, with the probability of them all
	wrong                   option  // and the likeliest that it differs from
	exponentiated           bool    // the result that it equals is likelier exponentiated than not
	company                 float64 // the probability of the results that it equals, without its own digits
}

// use is a result in one of the forms in which a manuscript may give it side by
// side, as with a coefficient, its odds ratio and the change in per cent.
type use struct {
	cell              int32
	isRatio, isChange bool
}

// useOf returns the use that a number would make of a cell, going by its name and the last reading.
func (n *number) useOf(cell int32) use {
	isChange := n.InPercent && n.IsRatio || n.earlier.source >= 0 && n.earlier.reading.Scale == Change
	return use{cell, !isChange && (n.IsRatio || n.earlier.exponentiated), isChange}
}

// foreign is near 1 if the number surely has no source. One that may only be wrong counts for little.
func (b *belief) foreign() float64 { return (1 - b.sourced) * (1 - b.sourced) }

type phrase struct {
	*mention.Phrase
	numbers []*number
	lifts   []lift  // of the terms that its words stand for
	rows    []int32 // to which its digits and words lead
}

type passage struct {
	*mention.Passage
	phrases []*phrase
	numbers []*number
}

// tracer holds a manuscript and its results.
type tracer struct {
	*index
	passages []*passage
	masses   map[class]*masses
	lessons
}

// All returns an outcome for each number, in the order of the passages. It fails only if ctx is cancelled.
func All(ctx context.Context, passages []*mention.Passage, blocks []output.Block) ([]Outcome, error) {
	t := newTracer(passages, blocks)
	workers := sync.Pool{New: func() any { return t.newWorker() }}
	each := func(job func(*worker, *passage)) error {
		return work.Each(len(t.passages), func(i int) error {
			w := workers.Get().(*worker)
			defer workers.Put(w)
			job(w, t.passages[i])
			return ctx.Err()
		})
	}
	if err := each((*worker).survey); err != nil {
		return nil, err
	}
	for reading := 0; reading < mostReadings && (reading < fewestReadings || !t.isSettled()); reading++ {
		t.learn()
		if err := each(func(w *worker, p *passage) { w.read(ctx, p) }); err != nil {
			return nil, err
		}
	}
	return t.outcomes(), nil
}

func (t *tracer) isSettled() bool {
	return !slices.ContainsFunc(t.passages, func(p *passage) bool {
		return slices.ContainsFunc(p.numbers, func(n *number) bool { return n.belief.source != n.earlier.source })
	})
}

func newTracer(passages []*mention.Passage, blocks []output.Block) *tracer {
	t := &tracer{index: newIndex(blocks), masses: map[class]*masses{}}
	for _, source := range passages {
		p := &passage{Passage: source}
		for _, typed := range source.Phrases {
			ph := &phrase{Phrase: typed}
			for _, m := range typed.Mentions {
				n := &number{digits: newDigits(m), phrase: ph, isCopy: len(t.copiesOf(m)) > 0, at: len(p.numbers) + len(ph.numbers), belief: belief{source: -1}}
				if t.masses[n.class] == nil {
					t.masses[n.class] = t.massesOf(n.class)
				}
				ph.numbers = append(ph.numbers, n)
			}
			p.phrases, p.numbers = append(p.phrases, ph), append(p.numbers, ph.numbers...)
		}
		t.passages = append(t.passages, p)
	}
	return t
}

// longestChain bounds the numbers that are weighed together, and so the memory.
const longestChain = 128

// read weighs the numbers of a passage once.
func (w *worker) read(ctx context.Context, p *passage) {
	company := w.companyOf(p)
	var steps []*step
	var numbers []*number
	for i, ph := range p.phrases {
		steps, numbers = append(steps, w.stepsOf(company, i)...), append(numbers, ph.numbers...)
		isLast := i+1 == len(p.phrases)
		if !isLast && (len(steps) < longestChain/2 || len(steps) < longestChain && p.phrases[i+1].numbers[0].Link != mention.Apart) {
			continue
		}
		w.run(steps)
		for k, s := range steps {
			n := numbers[k]
			n.belief = w.beliefOf(s)
			n.belief.isTaken = n.belief.source >= 0 && company.isTaken(n.belief.source, n) && !s.isLaidOut(n.belief.source)
		}
		steps, numbers, w.states = steps[:0], numbers[:0], w.states[:0]
		if ctx.Err() != nil {
			return
		}
	}
}

// option is a source and how probable it is.
type option struct {
	cell        int32
	reading     Reading
	probability float64
}

// beliefOf sums the posterior of a step, and identifies its source if that is sure enough.
func (w *worker) beliefOf(s *step) belief {
	b := belief{source: -1}
	// The more numbers are wrong, the more of them equal some other result by chance.
	doubt := max(1, (w.staleRate+w.slipRate)/(6*leastRate))
	doubt *= doubt
	total := s.before * s.after
	blind, blindRight := total, 0.0 // the same without the number's own digits
	var rival option                // and the likeliest result that the number is not
	var right, wrong []option
	for i := range s.states {
		st := &s.states[i]
		beta := st.emission.times(&st.after)
		total += st.before.dot(&beta)
	}
	for i := range s.states {
		st, rivalOfState := &s.states[i], 0.0
		isRival := !slices.ContainsFunc(st.evidence[:], func(e evidence) bool { return e.right > 0 })
		for form := range forms {
			e := &st.evidence[form]
			current, stale := st.before[form]*st.after[form], st.before[forms+form]*st.after[forms+form]
			blind += current + stale
			if isRival {
				rivalOfState += current + stale
			}
			current, stale = current/total, stale/total
			if e.right == 0 && e.moved > 0 {
				// However well it fits, it may be a like result that is not at hand.
				asWrong := w.staleRate*e.moved + e.slipped
				trust := asWrong / (asWrong + s.akin*e.moved)
				current, stale = trust*current, trust*stale
			}
			b.stale, b.slipped = b.stale+stale*(e.unchanged+e.moved), b.slipped+current*e.slipped
			b.sourced += current*(e.right+e.slipped) + stale*(e.unchanged+e.moved)
			reading := Reading{formOf(form, &w.cells[st.cell]), e.scale, s.Units}
			if e.right > 0 {
				blindRight += (current + stale) * total
				// Where much is stale, a number of one digit often agrees by luck.
				if s.chance > 0.1 && doubt > 1 {
					stale = 0
				}
				right = appendOption(right, option{st.cell, reading, current*e.right + stale*e.unchanged})
			} else {
				wrong = appendOption(wrong, option{st.cell, reading, current*e.slipped + stale*e.moved})
			}
		}
		if rivalOfState > rival.probability {
			rival = option{cell: st.cell, probability: rivalOfState}
		}
	}
	b.isStale = b.stale > 0.5
	b.company = blindRight / blind
	best, probability := likeliest(right)
	var ofWrong float64
	b.wrong, ofWrong = likeliest(wrong)
	// A number that equals one result where its company points to the one beside it may be misplaced.
	isMisplaced := rival.probability > max(0.5*blind, 4*blindRight) && w.areNeighbours(best.cell, rival.cell)
	b.right, b.exponentiated = option{best.cell, best.reading, probability}, best.probability > 0.5 && best.reading.Form == Exponentiated
	if 1-probability <= (1-sureOfMatch)/doubt && !isMisplaced && b.company >= min(surestCompany, doubt*leastCompany, doubt*leastEvidence*s.chance) {
		b.source, b.reading, b.agrees = best.cell, best.reading, true
		for _, o := range right[:min(len(right), 3)] {
			if o.probability > best.probability/20 {
				b.anchors = append(b.anchors, o.cell)
			}
		}
	} else if ofWrong >= sureOfError && s.Standing < mention.Background {
		w.identify(&b, s, wrong, ofWrong)
	}
	return b
}

func appendOption(options []option, o option) []option {
	if last := len(options) - 1; last >= 0 && options[last].cell == o.cell && options[last].reading == o.reading {
		options[last].probability += o.probability
	} else if o.probability > 1e-5 {
		return append(options, o)
	}
	return options
}

// likeliest sorts the options, and returns the first and the probability of them all.
func likeliest(options []option) (best option, probability float64) {
	if len(options) == 0 {
		return option{}, 0
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.probability, a.probability) })
	for _, o := range options {
		probability += o.probability
	}
	return options[0], probability
}

// identify names the source of a wrong number, if one value is likelier than all the
// others together. A result that the output repeats counts once. An effect that is surely
// wrong may lie near that of several models, and is held to the likeliest.
func (w *worker) identify(b *belief, s *step, wrong []option, total float64) {
	const surelyWrong = 0.9
	leastShare := 0.5
	if total > surelyWrong && (s.Kind == quantity.Estimate || s.Kind == quantity.Ratio || s.IsEnd() && s.Link == mention.Tight) {
		leastShare = 0.3
	}
	wrong = wrong[:min(len(wrong), 32)]
	for _, o := range wrong {
		value, probability := o.reading.Apply(w.cells[o.cell].X), 0.0
		for _, other := range wrong {
			if other.cell == o.cell || math.Abs(other.reading.Apply(w.cells[other.cell].X)-value) < s.unit {
				probability += other.probability
			}
		}
		if probability > leastShare*total {
			b.hasRivals = probability <= total/2
			b.source, b.reading, b.exponentiated = o.cell, o.reading, o.reading.Form == Exponentiated
			return
		}
	}
}
