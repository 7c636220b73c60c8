package check

import (
	"context"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/report/calc"
	"mkreport/internal/report/engine"
	"mkreport/internal/report/study"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

const (
	// screened is how many differing numbers each slip is first tried on.
	screened = 8
	// A slip that explains a single number is told only if it is not one of a
	// crowd: if at most mostNear slips land within nearUnits of its last digit.
	// A number that is wrong at random then has one chance in ten, or less, to hit one.
	nearUnits, mostNear = 15, 3
)

// findSlips looks for one mistyped value that would explain the differences in
// a group of claims, and spoil none of its agreements.
func findSlips(ctx context.Context, e *engine.Evaluator, group []*Claim) error {
	if !slices.ContainsFunc(group, (*Claim).wantsHint) {
		return nil
	}
	var candidates []*trial
	suspects := map[*Check]int{} // how many typed values each rests on
	near := map[*Check]map[wide.Number]bool{}
	entries, resting, err := restingOn(ctx, e, group, func(entry *study.Entry) bool {
		_, typed := calc.Typed(entry)
		return typed
	})
	if err != nil {
		return err
	}
	for _, entry := range entries {
		typed, _ := calc.Typed(entry)
		differing := wantingHints(resting[entry])
		if len(differing) == 0 {
			continue
		}
		for _, c := range differing {
			suspects[c]++
		}
		with, err := e.Replacing(ctx, entry)
		if err != nil {
			return err
		}
		s := &suspect{name: entry.Name, typed: typed, rounded: entry.Value.Printed != nil}
		s.with = func(x wide.Number) *engine.Evaluator { return with(result.Number(x)) }
		found, err := s.trials(ctx, resting[entry], near)
		if err != nil {
			return err
		}
		candidates = append(candidates, found...)
	}
	slices.SortStableFunc(candidates, byExplained)
	for _, t := range candidates {
		if first := t.explained[0]; len(t.explained) > 1 || t.isTelling(first, len(near[first]), suspects[first]) {
			t.tell()
		}
	}
	return nil
}

func byExplained(a, b *trial) int { return len(b.explained) - len(a.explained) }

// trials returns the slips in s that explain differences among the checks that rest on it.
func (s *suspect) trials(ctx context.Context, resting []*Check, near map[*Check]map[wide.Number]bool) (found []*trial, err error) {
	differing := wantingHints(resting)
	for _, slip := range verdict.Slips(s.typed) {
		t := &trial{Slip: slip, suspect: s, variant: s.with(slip.Value)}
		promising, err := t.screen(ctx, differing, near)
		if promising && err == nil {
			promising, err = t.confirm(ctx, resting)
		}
		if err != nil {
			return nil, err
		}
		if promising {
			t.variant, found = nil, append(found, t)
		}
	}
	return found, nil
}

// tell gives the hint to each number that the slip explains, and that no other has explained.
func (t *trial) tell() {
	for _, c := range t.explained {
		if !c.slipped {
			c.slipped, c.Hints = true, slices.Insert(c.Hints, 0, verdict.Hint{Kind: "input", Text: t.String()})
		}
	}
}

func wantingHints(checks []*Check) []*Check { return lists.Filter(checks, (*Check).wantsHint) }

func (c *Claim) wantsHint() bool { return slices.ContainsFunc(c.Checks, (*Check).wantsHint) }

func (c *Check) wantsHint() bool {
	return c.Verdict == verdict.Differs && !c.slipped && !c.Statement && c.Number.Relation == printed.Equal
}

// restingOn returns the chosen entries that the checks use, and the checks for each.
func restingOn(ctx context.Context, e *engine.Evaluator, group []*Claim, chosen func(*study.Entry) bool) (entries []*study.Entry, resting map[*study.Entry][]*Check, err error) {
	const stepsPerPair = 300
	resting = map[*study.Entry][]*Check{}
	for _, claim := range group {
		expr := claim.Checks[0].expr
		if _, itself := calc.Typed(e.Spec.Find(expr.Source)); itself || claim.Checks[0].Statement {
			continue // a slip in the very number is no explanation
		}
		behind := e.Behind(expr.Names())
		if err := work.Spend(ctx, stepsPerPair*float64(len(behind))); err != nil {
			return nil, nil, err
		}
		for _, entry := range behind {
			if !chosen(entry) {
				continue
			}
			if err := work.Spend(ctx, stepsPerPair*float64(len(claim.Checks))); err != nil {
				return nil, nil, err
			}
			if resting[entry] == nil {
				entries = append(entries, entry)
			}
			resting[entry] = append(resting[entry], claim.Checks...)
		}
	}
	return entries, resting, nil
}
