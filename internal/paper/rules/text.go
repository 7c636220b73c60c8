package rules

import (
	"fmt"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/judge/findings"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
	"mkreport/stats/work"
)

// Text judges the results of a paper's running text, and returns an outcome for
// each. alpha is the level at which a change of significance is reported.
func Text(results []*reported.Result, alpha float64) []Outcome {
	checks, outcomes := make([][]*check, len(results)), make([]Outcome, len(results))
	const batch = 64
	_ = work.Each((len(results)+batch-1)/batch, func(part int) error { // never fails
		for i := part * batch; i < min(len(results), (part+1)*batch); i++ {
			checks[i], outcomes[i] = sumUp(results[i], checksOf(results[i]), alpha)
		}
		return nil
	})
	withTailsShown(results, checks, outcomes, alpha)
	withoutMisreadings(results, checks, outcomes, alpha)
	for _, p := range patterns {
		p.apply(results, checks, outcomes, alpha)
	}
	withoutVariants(results, checks, outcomes, alpha)
	// A p-value that misfits a statistic and its degrees of freedom is seldom a misreading, however many do.
	withoutClusters(lists.Filter(slices.Concat(checks...), func(c *check) bool { return !c.isP || c.isWeak || c.Computed.IsNaN() }), alpha)
	for i, r := range results {
		if slices.ContainsFunc(checks[i], func(c *check) bool { return c.isWithheld }) {
			checks[i], outcomes[i] = sumUp(r, checks[i], alpha)
		}
	}
	return outcomes
}

// sumUp returns those of a result's checks that count, and its outcome.
func sumUp(r *reported.Result, checks []*check, alpha float64) ([]*check, Outcome) {
	outcome := outcomeOf(r, checks, reasonFor(r), alpha)
	return slices.DeleteFunc(checks, func(c *check) bool { return c.isWithheld }), outcome
}

func reasonFor(r *reported.Result) Reason {
	switch p := r.P; {
	case p == nil || p.Value.Sign() < 0 || p.Value.Float() > 1 || p.IsWhole() || p.Name[0]|0x20 == 'n':
		return "" // it is no p-value
	case r.Statistic != nil && (r.Degrees != nil || r.Statistic.Family == reported.Normal) || r.Error != nil || r.Estimates != nil:
		return Doubtful
	}
	return NothingBeside
}

// checksOf returns all that can be checked in a lone result, its p-value first.
func checksOf(r *reported.Result) []*check {
	if r.Share != nil {
		return present(checkPercentage(r))
	}
	if r.Plan != nil {
		return present(checkPlan(r))
	}
	if r.Total != nil {
		return present(checkHeadcount(r))
	}
	if c := checkPossible(r); c != nil {
		return []*check{c}
	}
	p, statistic := checkP(r), checkStatistic(r)
	// If p fits the estimate and its error, the statistic is the odd one out.
	if statistic.counts() && !statistic.fits() && p.counts() && !p.fits() {
		if other := judgeP(r.P, asStated(r, fromError.tails(r, 0))); other != nil && other.fits() {
			p = other
		}
	}
	return present(p, statistic, checkEstimate(r))
}

func present(checks ...*check) []*check {
	return slices.DeleteFunc(checks, func(c *check) bool { return c == nil })
}

// withTailsShown accuses the whole tests that were spared as perhaps one-tailed, if the paper
// shows its tails: several of its tests have two, or these are themselves a pattern.
func withTailsShown(results []*reported.Result, checks [][]*check, outcomes []Outcome, alpha float64) {
	spared, twoTailed := map[int][]*check{}, 0
	for i, r := range results {
		if r.Statistic == nil || r.Statistic.Family.IsUpperTailed() || r.P == nil || r.P.Relation != printed.Equal || r.Allowed&reported.OneTailed != 0 {
			continue
		}
		if len(checks[i]) > 0 && checks[i][0].isP {
			if !checks[i][0].isWeak && checks[i][0].fits() {
				twoTailed++
			}
			continue
		}
		stated := *r
		stated.Allowed |= reported.TwoTailed
		if again := checksOf(&stated); len(again) > 0 && again[0].isP && again[0].counts() && !again[0].isWeak {
			spared[i] = again
		}
	}
	if twoTailed >= several || len(spared) >= fewestOfPattern {
		for i, again := range spared {
			checks[i], outcomes[i] = sumUp(results[i], again, alpha)
		}
	}
}

// withoutMisreadings drops the accusations of a statistic that has no degrees of
// freedom, if most of that name in the paper fail. The name then means something else.
func withoutMisreadings(results []*reported.Result, checks [][]*check, outcomes []Outcome, alpha float64) {
	byName := map[string][]int{}
	for i, r := range results {
		if r.Statistic != nil && r.Degrees == nil && len(checks[i]) == 1 && checks[i][0].isP {
			byName[r.Statistic.Name] = append(byName[r.Statistic.Name], i)
		}
	}
	for _, alike := range byName {
		var all tally
		for _, i := range alike {
			all.count(checks[i][0].fits())
		}
		for _, i := range alike {
			if all.isOfOtherKind() && !checks[i][0].fits() {
				checks[i], outcomes[i] = nil, outcomeOf(results[i], nil, Doubtful, alpha)
			}
		}
	}
}

// withoutVariants drops the near misses of a kind of statistic, if they are several
// and not rare. The paper then uses a variant of the test, such as an exact one.
func withoutVariants(results []*reported.Result, checks [][]*check, outcomes []Outcome, alpha float64) {
	total, near := map[reported.Family]int{}, map[reported.Family][]int{}
	for i, r := range results {
		if r.Statistic == nil || len(checks[i]) != 1 || !checks[i][0].isP {
			continue
		}
		total[r.Statistic.Family]++
		// One that stands for a pattern is explained by its hint.
		isPattern := slices.ContainsFunc(outcomes[i].Entry.Hints, func(h verdict.Hint) bool { return h.Kind == throughout })
		if c := checks[i][0]; !c.fits() && !c.Computed.IsNaN() && c.gap <= nearGap && !isPattern && outcomes[i].Entry.Severity != findings.ChangesConclusion {
			near[r.Statistic.Family] = append(near[r.Statistic.Family], i)
		}
	}
	for family, misses := range near {
		if len(misses) < several || 5*len(misses) < total[family] {
			continue
		}
		for _, i := range misses {
			if outcomes[i].Entry.Severity == findings.Substantive {
				checks[i], outcomes[i] = nil, outcomeOf(results[i], nil, MayBeVariant, alpha)
			}
		}
	}
}

// throughout is the kind of the hint that names a pattern.
const throughout = "throughout"

// fewestOfPattern is how many results make a pattern.
const fewestOfPattern = 2

// pattern is a method that a paper may use throughout without saying so.
type pattern struct {
	remark   reported.Remarks
	concerns func(*reported.Result, *check) bool
	hint     verdict.Hint // its text has a %d for the number of results
}

var patterns = [...]pattern{
	{reported.OneTailed, func(_ *reported.Result, c *check) bool { return c.isP && c.claimed.Relation == printed.Equal },
		verdict.Hint{Kind: throughout, Text: "%d results fit only as one-tailed, which the paper does not state; the others are not listed as differing"}},
	{reported.NonSpherical, func(r *reported.Result, c *check) bool {
		return c.isP && r.Statistic != nil && len(r.Degrees) > 0 && len(r.Degrees[0]) == 2 && r.Degrees[0][0].Value.Float() > 1 && c.claimed.Relation == printed.Equal
	}, verdict.Hint{Kind: throughout, Text: "%d results fit only with a correction for sphericity, which the paper does not state; the others are not listed as differing"}},
	{reported.Standardised, func(_ *reported.Result, c *check) bool { return c.isQuotient },
		verdict.Hint{Kind: throughout, Text: "%d statistics are not their estimate over its error, so the estimates may be standardised; the others are not listed as differing"}},
}

// apply makes one finding of the results that the pattern explains, if they are
// several and outnumber those that fit without it.
func (p pattern) apply(results []*reported.Result, checks [][]*check, outcomes []Outcome, alpha float64) {
	var explained, misfits []int
	plain := 0
	for i := range results {
		if at := slices.IndexFunc(checks[i], func(c *check) bool { return p.concerns(results[i], c) }); at >= 0 && checks[i][at].fits() {
			plain++
		} else if at >= 0 {
			misfits = append(misfits, i)
		}
	}
	again := func(i int) []*check {
		r := *results[i]
		r.Allow(p.remark)
		return checksOf(&r)
	}
	for _, i := range misfits {
		if 2*len(misfits) > plain && !slices.ContainsFunc(again(i), func(c *check) bool { return c.counts() && p.concerns(results[i], c) && !c.fits() }) {
			explained = append(explained, i)
		}
	}
	if len(explained) < fewestOfPattern || 2*len(explained) <= plain {
		return
	}
	first := outcomes[explained[0]].Entry
	first.Hints = append(first.Hints, verdict.Hint{Kind: p.hint.Kind, Text: fmt.Sprintf(p.hint.Text, len(explained))})
	for _, i := range explained[1:] {
		checks[i], outcomes[i] = sumUp(results[i], again(i), alpha)
	}
}
