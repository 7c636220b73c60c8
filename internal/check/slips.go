package check

import (
	"context"
	"fmt"
	"math"
	"slices"

	"mkreport/internal/engine"
	"mkreport/internal/study"
	"mkreport/internal/verdict"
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

// trial is one slip in one value.
type trial struct {
	verdict.Slip
	entry     *study.Entry
	typed     printed.Number
	variant   *engine.Evaluator
	explained []*Check
	agreeing  int // of all the numbers that rest on the value
	resting   int
}

// findSlips looks for one mistyped value that would explain the differences in
// a group of claims, and spoil none of its agreements.
func findSlips(ctx context.Context, e *engine.Evaluator, group []*Claim) error {
	if !slices.ContainsFunc(group, func(claim *Claim) bool { return slices.ContainsFunc(claim.Checks, (*Check).wantsHint) }) {
		return nil
	}
	var candidates []*trial
	near := map[*Check]map[wide.Number]bool{}
	entries, resting, err := restingOn(ctx, e.Spec(), group)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		typed, _ := engine.Typed(entry)
		differing := slices.DeleteFunc(slices.Clone(resting[entry]), func(c *Check) bool { return !c.wantsHint() })
		if len(differing) == 0 {
			continue
		}
		with, err := e.Replacing(ctx, entry)
		if err != nil {
			return err
		}
		for _, slip := range verdict.Slips(typed) {
			t := &trial{Slip: slip, entry: entry, typed: typed, variant: with(result.Number(slip.Value))}
			promising, err := t.screen(ctx, differing, near)
			if promising && err == nil {
				promising, err = t.confirm(ctx, resting[entry])
			}
			if err != nil {
				return err
			}
			if t.variant = nil; promising {
				candidates = append(candidates, t)
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b *trial) int { return len(b.explained) - len(a.explained) })
	told := map[*Check]bool{}
	for _, t := range candidates {
		if first := t.explained[0]; len(t.explained) == 1 && (first.Number.Precision() < 2 || len(near[first]) > mostNear && !t.keepsDigits()) {
			continue
		}
		hint := verdict.Hint{Kind: "input", Text: t.String()}
		for _, c := range t.explained {
			if !told[c] {
				told[c], c.Hints = true, slices.Insert(c.Hints, 0, hint)
			}
		}
	}
	return nil
}

func (c *Check) wantsHint() bool {
	return c.Verdict == verdict.Differs && !c.Statement && c.Number.Relation == printed.Equal
}

// restingOn returns the typed values that the checks use, and the checks for each.
func restingOn(ctx context.Context, spec *study.Spec, group []*Claim) (entries []*study.Entry, resting map[*study.Entry][]*Check, err error) {
	const stepsPerPair = 300
	resting = map[*study.Entry][]*Check{}
	for _, claim := range group {
		expr := claim.Checks[0].expr
		if _, itself := engine.Typed(spec.Find(expr.Source)); itself || claim.Checks[0].Statement {
			continue // a slip in the very number is no explanation
		}
		behind := spec.Behind(expr.Names())
		if err := work.Spend(ctx, stepsPerPair*float64(len(behind))); err != nil {
			return nil, nil, err
		}
		for _, entry := range behind {
			if _, typed := engine.Typed(entry); !typed {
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

// screen reports whether the slip explains any of a spread of the differing
// numbers, and records where it lands.
func (t *trial) screen(ctx context.Context, differing []*Check, near map[*Check]map[wide.Number]bool) (promising bool, err error) {
	count := min(screened, len(differing))
	for i := range count {
		c := differing[i*len(differing)/count]
		x, agrees, err := t.try(ctx, c)
		if err != nil {
			return false, err
		}
		promising = promising || agrees
		if x.Sub(c.Number.Value).Abs().Less(wide.Pow10(float64(c.Number.Place())).Scale(nearUnits)) {
			if near[c] == nil {
				near[c] = map[wide.Number]bool{}
			}
			near[c][c.Number.Like(x).Value] = true
		}
	}
	return promising, nil
}

// confirm tries the slip on every number that rests on the value. It must spoil
// none, and explain half of the differences or more, unless they stand alone.
func (t *trial) confirm(ctx context.Context, resting []*Check) (bool, error) {
	unexplained := 0
	for _, c := range resting {
		switch _, agrees, err := t.try(ctx, c); {
		case err != nil, !agrees && (c.Verdict == verdict.Matches || c.Verdict == verdict.Consistent):
			return false, err
		case !agrees:
			unexplained++
		case c.Verdict == verdict.Differs:
			t.explained = append(t.explained, c)
		}
	}
	t.resting, t.agreeing = len(resting), len(resting)-unexplained
	return len(t.explained) > 0 && len(t.explained) >= unexplained, nil
}

// try recomputes a number under the slip, and reports whether it then agrees.
func (t *trial) try(ctx context.Context, c *Check) (x wide.Number, agrees bool, err error) {
	q := numberOf(c.recompute)
	if x, err = q(t.variant); err != nil {
		return wide.New(math.NaN()), false, fatalOnly(err)
	}
	if c.Number.Admits(x) {
		return x, true, nil
	}
	// The other inputs' rounding may close the gap. A search is worth its cost only
	// if the gap is within a few times the relative play that they gave before.
	low, _ := c.Low.Number()
	high, _ := c.High.Number()
	before, _ := c.Computed.Number()
	play := high.Sub(low).Mul(x).Div(before).Abs().Add(wide.Pow10(float64(c.Number.Place())))
	if c.Verdict != verdict.Matches && (low == high || !x.Sub(c.Number.Value).Abs().Less(play.Scale(2))) {
		return x, false, nil
	}
	finding, err := rounding{ctx, ctx, t.variant, q}.judge(c, c.Number, x)
	return x, finding.Verdict == verdict.Consistent, err
}

// keepsDigits reports whether the slip only moves digits, the point or the sign.
// Such slips are few, so a hit is telling even in a crowd.
func (t *trial) keepsDigits() bool {
	sorted := func(x wide.Number) []byte {
		digits, _ := x.Digits(t.typed.Precision())
		return slices.Sorted(slices.Values([]byte(digits)))
	}
	return slices.Equal(sorted(t.Value), sorted(t.typed.Value))
}

func (t *trial) String() string {
	effect := "this number"
	switch {
	case t.resting > 1 && t.agreeing == t.resting:
		effect = fmt.Sprintf("all %d numbers", t.resting)
	case t.resting > 1:
		effect = fmt.Sprintf("%d of the %d numbers", t.agreeing, t.resting)
	}
	return fmt.Sprintf("it may have been computed with %s = %s for %v (%s), which makes %s agree", t.entry.Name, t.Text, t.typed, t.How, effect)
}
