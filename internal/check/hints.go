package check

import (
	"context"
	"errors"
	"fmt"

	"mkreport/internal/engine"
	"mkreport/internal/verdict"
	"mkreport/stats/printed"
	"mkreport/stats/work"
)

// slipBudget bounds the search for slipped inputs in a study, which is a
// courtesy: a study is not refused because the search would take long.
const slipBudget = 2e9

func addHints(ctx context.Context, e *engine.Evaluator, claims []*Claim) error {
	// Numbers that were printed together were probably computed together.
	var groups [][]*Claim
	bySource := map[string]int{}
	for _, claim := range claims {
		for _, c := range claim.Checks {
			c.addOwnHints()
		}
		i, seen := bySource[claim.Source]
		if !seen || claim.spec.Table != nil {
			i, groups = len(groups), append(groups, nil)
		}
		if groups[i] = append(groups[i], claim); claim.spec.Table == nil {
			bySource[claim.Source] = i
		}
	}
	ctx = work.WithBudget(ctx, slipBudget)
	for _, group := range groups {
		if err := findSlips(ctx, e, group); errors.Is(err, work.ErrExhausted) {
			group[0].notef("The search for a mistyped input stopped here, because recomputing is slow.")
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

// addOwnHints adds the hints that need no recomputation.
func (c *Check) addOwnHints() {
	x, defined := c.Computed.Number()
	if c.Verdict != verdict.Differs || c.Statement || !defined {
		return
	}
	c.Hints = verdict.Hints(c.Number, x)
	if c.neighbours == nil || c.Number.Relation != printed.Equal || c.Number.Precision() < 2 {
		return
	}
	for _, n := range c.neighbours() {
		if y, ok := n.value.Number(); ok && c.Number.Admits(y) {
			text := fmt.Sprintf("It may belong to the cell %s, whose value is %v.", n.where, c.Number.LikeExtra(y, 1))
			c.Hints = append(c.Hints, verdict.Hint{Kind: "neighbour", Text: text})
			return
		}
	}
}
