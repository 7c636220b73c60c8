package rules

import (
	"cmp"
	"slices"
	"strings"

	"mkreport/internal/base/lists"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
)

// Table judges the results of one table, and returns an outcome for each.
//
// A table teaches its own method. Every plausible reading is fitted to a whole
// column. If one explains most rows, the others are judged by it, and if none
// does the column is left unchecked.
func Table(results []*reported.Result, alpha float64) []Outcome {
	checks, reasons := map[*reported.Result][]*check{}, map[*reported.Result]Reason{}
	add := func(r *reported.Result, c *check) {
		if c != nil {
			checks[r] = append(checks[r], c)
		}
	}
	for _, column := range grouped(lists.Filter(results, func(r *reported.Result) bool { return r.P != nil }), func(r *reported.Result) int { return r.P.Column }) {
		checkColumnOfP(column, add, reasons)
	}
	checkStars(results, add)
	checkByPeers(results, add, func(r *reported.Result) *reported.Term { return r.Statistic }, checkStatistic)
	checkByPeers(results, add, (*reported.Result).Estimate, func(r *reported.Result) *check {
		own := *r
		own.Allowed &^= reported.Standardised // the column shows whether estimate and interval share a scale
		return checkEstimate(&own)
	})
	checkShares(results, add)
	checkTotals(results, add)
	checkWholeMeans(results, add)
	withoutClusters(slices.Concat(lists.Map(results, func(r *reported.Result) []*check { return checks[r] })...), alpha)
	return lists.Map(results, func(r *reported.Result) Outcome {
		return outcomeOf(r, checks[r], cmp.Or(reasons[r], Doubtful), alpha)
	})
}

// grouped parts results by a key, in the order of the keys.
func grouped(results []*reported.Result, key func(*reported.Result) int) [][]*reported.Result {
	groups := lists.GroupBy(results, key)
	slices.SortFunc(groups, func(a, b []*reported.Result) int { return cmp.Compare(key(a[0]), key(b[0])) })
	return groups
}

// tally counts the results that a reading explains, and those that it does not.
type tally struct{ fits, misfits int }

func (t *tally) count(fits bool) {
	if fits {
		t.fits++
	} else {
		t.misfits++
	}
}

func (t tally) mostlyFits() bool { return t.fits >= t.misfits }

// isOfOtherKind reports whether most of some results misfit, so that they were probably misread.
func (t tally) isOfOtherKind() bool { return t.misfits > 1 && !t.mostlyFits() }

// hasOtherMethod reports whether several results misfit, and too few fit to judge them.
func (t tally) hasOtherMethod() bool { return t.misfits > 1 && !t.teaches() }

// teaches reports whether the reading explains enough results to judge the rest.
// Leaving out any one misfit, at least three in four of the other results must fit.
func (t tally) teaches() bool { return t.fits > 0 && t.fits >= 3*(t.misfits-1) }

// checkByPeers applies a rule that has one reading to each column of some term. A
// misfit stands if its column teaches the reading, or if its heading states it.
func checkByPeers(results []*reported.Result, add func(*reported.Result, *check), term func(*reported.Result) *reported.Term, rule func(*reported.Result) *check) {
	results = lists.Filter(results, func(r *reported.Result) bool { return term(r) != nil })
	columns := grouped(results, func(r *reported.Result) int { return term(r).Column })
	checks, byColumn, byRow := map[*reported.Result]*check{}, make([]tally, len(columns)), map[int]tally{}
	var whole tally
	for i, column := range columns {
		for _, r := range column {
			checks[r] = rule(r)
			// Where nothing names the brackets, even a doubtful misfit suggests that they hold no limits.
			if checks[r].counts() || checks[r] != nil && r.Interval != nil && !r.Interval.IsNamed && r.Interval.IsRange {
				whole.count(checks[r].fits())
				byColumn[i].count(checks[r].fits())
			}
		}
		for _, r := range column {
			if c, row := checks[r], byRow[r.Row]; c.counts() && byColumn[i].mostlyFits() {
				row.count(c.fits())
				byRow[r.Row] = row
			}
		}
	}
	for i, column := range columns {
		for _, r := range column {
			isStated := term(r).Scale != reported.UnknownScale || r.Error != nil && r.Coefficient.Scale != reported.UnknownScale || r.Interval != nil && r.Interval.Level > 0
			all, row := byColumn[i], byRow[r.Row]
			isTaught := all.teaches() && (all.fits > 1 || row.fits > 0) || all.misfits == 1 && row.fits > 0 && r.Interval != nil && r.Interval.IsNamed
			stands := (isTaught || isStated && all.misfits == 1) && !row.isOfOtherKind() && (all.fits >= 3 || !whole.hasOtherMethod())
			add(r, checks[r].withheldIf(!stands))
		}
	}
}

// checkStars judges stars of significance by the coefficient and what is in brackets with it.
func checkStars(results []*reported.Result, add func(*reported.Result, *check)) {
	results = lists.Filter(results, func(r *reported.Result) bool { return r.Stars != nil })
	var best []*check
	var most, starred tally
	for _, from := range [...]evidence{fromStatistic, fromError, fromErrorOfRatio, fromErrorAsStatistic} {
		checks, all, withStars := make([]*check, len(results)), tally{}, tally{}
		for i, r := range results {
			for _, bound := range r.Stars.Bounds {
				if c := judgeP(&reported.Term{Number: bound, Cell: r.Cell}, from.tails(r, 0)); c != nil && (checks[i] == nil || !c.fits() && !r.Stars.MayBeUnmarked) {
					checks[i] = c
					c.subject, c.isStars, c.working = "stars", true, starsMean(r.Stars)+"; "+c.working
				}
			}
			if checks[i] != nil {
				all.count(checks[i].fits())
			}
			if checks[i] != nil && r.Stars.Count > 0 { // the lack of a star fits many a wrong reading
				withStars.count(checks[i].fits())
			}
		}
		// Among few results, a reading that nothing states may fit by chance.
		if all.fits > most.fits && (from <= fromError || all.fits >= 8 && withStars.fits >= 4 || results[0].Coefficient != nil && results[0].Coefficient.Scale == reported.Ratio) {
			best, most, starred = checks, all, withStars
		}
	}
	rows, columns := map[int]tally{}, map[int]tally{}
	for i, c := range best {
		if r := results[i]; c != nil {
			row, column := rows[r.Row], columns[r.Column]
			row.count(c.fits())
			column.count(c.fits())
			rows[r.Row], columns[r.Column] = row, column
		}
	}
	for i, c := range best {
		r := results[i]
		isStated := r.Error == nil || !r.Error.Doubtful
		if c == nil || !most.mostlyFits() || !starred.mostlyFits() {
			continue
		}
		// Too few stars claim nothing false, so they are pointed out only if far off.
		leastGap := nearGap / 3
		if c.claimed.Relation == printed.GreaterOrEqual {
			leastGap = farGap
		}
		isTaught := most.teaches() && starred.teaches() && (isStated || starred.fits >= 10*starred.misfits)
		// An estimate that is very far from 0 and has too few stars is something else, as a mean is.
		isOfOtherKind := rows[r.Row].hasOtherMethod() || columns[r.Column].hasOtherMethod() || c.Computed.Float() < 1e-50
		mayBeOneTailed := c.claimed.Relation == printed.LessOrEqual && c.Low.Less(c.claimed.Value.Scale(2))
		add(r, c.withheldIf(!isTaught || isOfOtherKind || mayBeOneTailed || c.gap < leastGap || r.Stars.Count == 0 && r.Stars.MayBeUnmarked))
	}
}

func starsMean(s *reported.Stars) string {
	text := cmp.Or(strings.Repeat("*", s.Count), "no star") + " stands for p " + s.Bounds[0].String()
	if len(s.Bounds) > 1 {
		text += " and " + s.Bounds[1].String()
	}
	return text
}

func (c *check) fits() bool { return c.Verdict != verdict.Differs }
