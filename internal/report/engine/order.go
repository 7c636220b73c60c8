package engine

import (
	"errors"
	"fmt"
	"slices"

	"mkreport/internal/base/limits"
	"mkreport/internal/base/lists"
	"mkreport/internal/report/calc"
	"mkreport/internal/report/study"
)

// chainAllowance is how many datasets and analyses may rest on one another for
// each level of nesting that the limit allows.
const chainAllowance = 10

var errTooDeep = errors.New("too many datasets and analyses rest on one another")

// outcome computes an entry, unless that is done. It follows chains of values in
// a loop, since they may be far longer than the stack is deep.
func (e *Evaluator) outcome(entry *study.Entry) *outcome {
	if e.parent != nil && !e.affects(entry) {
		return e.parent.outcome(entry)
	}
	switch o := e.outcomes[entry]; {
	case o != nil && !o.done:
		return &outcome{err: cycle(entry, e.running)}
	case o != nil:
		return o
	case entry.Err != nil:
		return &outcome{err: entry.Err}
	}
	if err := e.Limits.Check(limits.Nesting, float64(e.depth/chainAllowance)); err != nil {
		return &outcome{err: entry.Wrap(fmt.Errorf("%w: %s", errTooDeep, err.Error()))}
	}
	e.depth++
	waiting := len(e.running)
	e.begin(entry)
	for len(e.running) > waiting {
		last := e.running[len(e.running)-1]
		o := e.outcomes[last]
		if used := e.nextValue(last, o); used != nil {
			e.begin(used)
			continue
		}
		if e.Starting != nil && !e.Passing {
			e.Starting(last.Name)
		}
		o.err = last.Wrap(e.compute(last, o))
		o.done, e.running = true, e.running[:len(e.running)-1]
	}
	e.depth--
	return e.outcomes[entry]
}

func (e *Evaluator) begin(entry *study.Entry) {
	e.outcomes[entry], e.running = new(outcome), append(e.running, entry)
}

// nextValue returns the next entry of `values` that this one needs and that has not
// been begun. Datasets and analyses get nil, since a column may hide a name that they list.
func (e *Evaluator) nextValue(entry *study.Entry, o *outcome) *study.Entry {
	for ; entry.Value != nil && o.next < len(entry.Uses); o.next++ {
		used := entry.Uses[o.next]
		if used.Value != nil && used.Err == nil && e.outcomes[used] == nil && (e.parent == nil || e.affects(used)) {
			return used
		}
	}
	return nil
}

func (e *Evaluator) compute(entry *study.Entry, o *outcome) (err error) {
	switch {
	case entry.Value != nil:
		o.value, err = e.value(entry)
		return err
	case entry.Data != nil:
		return e.dataset(entry, o)
	case entry.Analysis.Sweep != nil:
		return e.sweep(entry, o)
	}
	return e.analysis(entry, o)
}

func cycle(entry *study.Entry, running []*study.Entry) error {
	const longest = 20
	links := running[max(0, slices.Index(running, entry)):]
	names := lists.Map(links[:min(len(links), longest)], func(link *study.Entry) string { return link.Name })
	if len(links) > longest {
		names = append(names, "…")
	}
	return entry.Wrap(calc.Cycle(names))
}
