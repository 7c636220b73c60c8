package check

import (
	"context"
	"fmt"
	"math"
	"slices"

	"mkreport/internal/judge/verdict"
	"mkreport/internal/report/engine"
	"mkreport/stats/printed"
	"mkreport/stats/wide"
)

// suspect is a typed number that may hold a slip.
type suspect struct {
	name    string
	typed   printed.Number
	rounded bool // whether it is a rounded input, which with replaces by an exact number
	private bool // whether it is a record's value, which a hint must not quote
	with    func(wide.Number) *engine.Evaluator
}

// trial is one slip in one number.
type trial struct {
	verdict.Slip
	*suspect
	variant   *engine.Evaluator
	explained []*Check
	agreeing  int // of all the numbers that rest on the value
	resting   int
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
// none that agrees, and explain at least half of those that do not.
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
	x, err = q(t.variant)
	if err != nil {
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
	if err == nil && finding.Verdict == verdict.Differs && t.rounded && t.keepsDigits() {
		// What was meant by a rounded value was rounded too.
		meant, _ := printed.Parse(t.Text) // it was printed from a number
		finding, err = verdict.Judge(c.Number, []verdict.Input{verdict.Rounded(meant)}, func(values []wide.Number) (wide.Number, error) {
			return q(t.with(values[0]))
		})
	}
	return x, finding.Verdict == verdict.Consistent, err
}

// isTelling reports whether chance is unlikely to explain that the slip fits one
// number, given how many slips land near it and how many values it rests on.
func (t *trial) isTelling(c *Check, near, suspects int) bool {
	switch digits := c.Number.Precision(); {
	case digits < 2:
		return false
	case digits == 2 && suspects > 1:
		return near <= mostNear && t.keepsDigits()
	}
	return near <= mostNear || t.keepsDigits()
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
	if t.private {
		return fmt.Sprintf("it may have been computed with a slip in %s (%s), which makes %s agree", t.name, t.How, effect)
	}
	return fmt.Sprintf("it may have been computed with %s = %s for %v (%s), which makes %s agree", t.name, t.Text, t.typed, t.How, effect)
}
