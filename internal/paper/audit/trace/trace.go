// Package trace finds the result behind each number of a manuscript.
//
// It rests on one model of how a manuscript is written. The source of a number
// usually lies near the source of the number before it, in the same row, column
// or block, and is likelier the better it suits the words and numbers around it
// (aptness.go). The number is then that result rounded, or mistyped, or an earlier
// version of it; or it has no source here at all. Each of these is weighed against
// how often such digits arise by chance among these results (digits.go).
//
// That is a Markov chain, whose posterior chain.go computes exactly over the likeliest
// results for each number (search.go, candidates.go) and accounts.go sums up. The
// manuscript is read several times. Each reading learns from the last how much of the
// manuscript the results cover (lessons.go), where its tables lie (layout.go) and where
// the numbers nearby came from (setting.go). At the end each account is corrected by what
// the chain cannot see (verdict.go), and none is a fault if anything speaks against that (accuse.go).
//
// The clues of aptness.go and verdict.go have weights that are fitted to marked manuscripts (weights.go).
package trace

import (
	"context"
	"slices"
	"sync"

	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/output"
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

// number is a typed number and what the last reading made of it.
type number struct {
	*digits
	masses          *masses
	phrase          *phrase
	at              int  // its place in its passage
	isCopy          bool // of a number that a study's report prints in the same words
	belief, earlier belief
}

// use is a result in one of the forms in which a manuscript may give it side by
// side, as with a coefficient, its odds ratio and the change in per cent.
type use struct {
	cell              int32
	isRatio, isChange bool
}

// useOf returns the use that a number would make of a cell, going by its name and the last reading.
func (n *number) useOf(cell int32) use {
	reading := n.earlier.likeliest().reading
	isChange := n.InPercent && n.IsRatio || reading.Scale == Change
	return use{cell, !isChange && (n.IsRatio || reading.Form == Exponentiated), isChange}
}

type phrase struct {
	*mention.Phrase
	passage    *passage
	numbers    []*number
	echoes     []echo
	tone       tone
	adjustment adjustment
	isRepeated bool    // in a summary, from elsewhere in the manuscript
	rows       []int32 // to which its digits and words lead
}

type passage struct {
	*mention.Passage
	phrases []*phrase
	numbers []*number
}

// genre is the sort of passage in which a number stands.
type genre uint8

const (
	body genre = iota
	summary
	table
	genres
)

func (p *passage) genre() genre {
	switch {
	case p.Table != nil:
		return table
	case p.IsSummary:
		return summary
	}
	return body
}

// around returns a number and some on each side of it.
func (p *passage) around(n *number, each int) []*number {
	return p.numbers[max(0, n.at-each):min(len(p.numbers), n.at+each+1)]
}

// tracer holds a manuscript and its results.
type tracer struct {
	*index
	passages  []*passage
	isFitting bool // so that scores keep their clues
	lessons
}

// All returns an outcome for each number, in the order of the passages. It fails only if ctx is cancelled.
func All(ctx context.Context, passages []*mention.Passage, blocks []output.Block) ([]Outcome, error) {
	t := newTracer(passages, blocks)
	if err := t.settle(ctx); err != nil {
		return nil, err
	}
	return t.outcomes(), nil
}

// settle reads the manuscript until its sources stay the same, and learns from the last reading.
func (t *tracer) settle(ctx context.Context) error {
	const fewestReadings, mostReadings = 3, 5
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
		return err
	}
	t.markSpoken()
	for reading := 0; reading < mostReadings && (reading < fewestReadings || !t.isSettled()); reading++ {
		t.learn()
		if err := each(func(w *worker, p *passage) { w.read(ctx, p) }); err != nil {
			return err
		}
	}
	t.learn()
	return nil
}

func (t *tracer) isSettled() bool {
	return !slices.ContainsFunc(t.passages, func(p *passage) bool {
		return slices.ContainsFunc(p.numbers, func(n *number) bool { return n.belief.anchor() != n.earlier.anchor() })
	})
}

func newTracer(passages []*mention.Passage, blocks []output.Block) *tracer {
	t, masses := &tracer{index: newIndex(blocks)}, map[class]*masses{}
	for _, source := range passages {
		p := &passage{Passage: source}
		for _, typed := range source.Phrases {
			ph := &phrase{Phrase: typed, passage: p}
			for _, m := range typed.Mentions {
				n := &number{digits: newDigits(m), phrase: ph, isCopy: len(t.copiesOf(m)) > 0, at: len(p.numbers) + len(ph.numbers)}
				if masses[n.class] == nil {
					masses[n.class] = t.massesOf(n.class)
				}
				n.masses, ph.numbers = masses[n.class], append(ph.numbers, n)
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
			numbers[k].belief = w.beliefOf(s)
		}
		steps, numbers, w.states = steps[:0], numbers[:0], w.states[:0]
		if ctx.Err() != nil {
			return
		}
	}
}
