package rules

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"mkreport/internal/base/lists"
	"mkreport/internal/judge/findings"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// Outcome is what became of one result.
type Outcome struct {
	// Entry is its verdict, or nil if nothing in it could be checked.
	Entry *findings.Entry
	// Cell holds the number that the entry is about, if it is in a table.
	Cell reported.Cell
	// Reason says why its p-value was left unchecked, if it has one and was.
	Reason Reason
	// Withheld holds the cells of its other numbers that do not fit, but were
	// left unchecked as Doubtful.
	Withheld []reported.Cell
}

// Reason is why a number was not checked.
type Reason string

// The reasons.
const (
	NothingBeside Reason = "too little is printed beside it"
	Doubtful      Reason = "it does not fit, but may be of something else"
	NoReadingFits Reason = "no usual test explains its column"
	OtherTest     Reason = "it may be from a test that needs the raw data"
	MayBeVariant  Reason = "it does not fit, but another test or missing values might explain that"
)

// outcomeOf sums up a result's checks as one entry, led by the worst. alpha is the
// level at which a change of significance is reported.
func outcomeOf(r *reported.Result, checks []*check, reason Reason, alpha float64) (o Outcome) {
	if r.P != nil && !slices.ContainsFunc(checks, func(c *check) bool { return c.isP && c.counts() }) {
		o.Reason = reason
	}
	for _, c := range checks {
		if cell := cmp.Or(c.cell, r.Cell); c.isWithheld && (!c.isP || c.isStars) && !slices.Contains(o.Withheld, cell) {
			o.Withheld = append(o.Withheld, cell)
		}
	}
	checks = lists.Filter(checks, (*check).counts)
	if len(checks) == 0 {
		return o
	}
	rank := map[verdict.Verdict]int{verdict.Consistent: 1, verdict.Differs: 2}
	worst := slices.MaxFunc(checks, func(a, b *check) int { return cmp.Or(rank[a.Verdict]-rank[b.Verdict], btoi(a.isCount)-btoi(b.isCount)) })
	e := &findings.Entry{Subject: worst.subject, Printed: worst.claimed.String(), Computed: result.Number(worst.Computed), Verdict: worst.Verdict, Unexpected: !worst.fits(), Weak: true}
	workings := []string{worst.working}
	for _, c := range checks {
		if c != worst && !c.fits() {
			workings = append(workings, c.subject+" also differs: "+c.working)
		} else if c != worst {
			workings = append(workings, c.subject+" agrees: "+c.working)
		}
		e.Weak = e.Weak && c.isWeak && c.fits()
		e.Severity = max(e.Severity, c.severity(wide.New(alpha)))
	}
	e.Working, e.SignificanceChanges = strings.Join(workings, "; "), e.Severity == findings.ChangesConclusion
	if worst.Low != worst.High && !worst.Low.IsNaN() {
		e.Low, e.High = result.Number(worst.Low), result.Number(worst.High)
	}
	if e.Unexpected && !worst.isCount {
		e.Hints = slices.DeleteFunc(verdict.Hints(worst.claimed, worst.Computed), func(h verdict.Hint) bool {
			return h.Kind == verdict.Reciprocal || h.Kind == verdict.OneTailed && !worst.isP
		})
	}
	o.Entry, o.Cell = e, cmp.Or(worst.cell, r.Cell)
	return o
}

// isRound reports whether a number that is so far off is right if its last zeros
// only fill places, as 58.30 is for 58.33 and 80% for 83%.
func isRound(n printed.Number, off float64) bool {
	zeros := len(n.Digits()) - len(strings.TrimRight(n.Digits(), "0"))
	if n.IsPercent() { // 100% is not any share above a half
		zeros = min(zeros, 1)
	}
	return zeros > 0 && off <= 0.5*math.Pow(10, float64(n.Place()+int64(zeros))) && (n.Decimals() > 0 || off <= n.Value.Float()/10)
}

// usualAlpha is the level by which a doubt is weighed, whichever is chosen for reporting.
var usualAlpha = wide.New(0.05)

func changesConclusion(c *check) bool { return c.severity(usualAlpha) == findings.ChangesConclusion }

// severity grades a check that differs. A conclusion changes if the printed p is
// on one side of alpha and the whole recomputed range on the other. A p printed
// as alpha is on neither.
func (c *check) severity(alpha wide.Number) findings.Severity {
	low, high := c.claimed.Range()
	off := max(c.Low.Sub(c.claimed.Value).Float(), c.claimed.Value.Sub(c.High).Float())
	switch {
	case c.fits():
		return 0
	case c.isP && (!alpha.Less(high) && alpha.Less(c.Low) || !low.Less(alpha) && c.High.Less(alpha)):
		return findings.ChangesConclusion
	case c.isP && c.claimed.Value.IsZero() && c.Computed.IsNaN(), // p < .000
		!c.isP && !c.isCount && (c.claimed.IsPercent() || c.claimed.Decimals() == 0 && c.claimed.Value.Float() >= 1000) && isRound(c.claimed, off),
		c.isP && !c.isStars && !c.Computed.IsNaN() && c.gap <= slightGap && c.leastZ < zOf(wide.Number{}), // the last digit of its statistic is off
		c.isQuotient && off <= c.High.Sub(c.Low).Float(),                                                  // the last digit of the estimate or its error is off
		!c.isCount && !c.isStars && off <= reported.LastDigit*math.Pow(10, float64(c.claimed.Place())):
		return findings.LastDigit
	}
	return findings.Substantive
}
