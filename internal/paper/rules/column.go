package rules

import (
	"cmp"
	"math"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
	"mkreport/stats/wide"
)

// evidence is a kind of number from which a p-value can be recomputed.
type evidence uint8

const (
	fromStatistic evidence = iota
	fromError
	fromErrorOfRatio
	fromInterval
	fromCounts
	fromMeans
	fromMeansWithErrors
	evidenceKinds

	fromErrorAsStatistic // for stars, where nothing says what is in the brackets
)

// tails returns the models of a two-sided p. choice picks the groups that are compared.
func (e evidence) tails(r *reported.Result, choice int) []model {
	switch {
	case e == fromStatistic && r.Statistic != nil:
		var tails []model
		for _, family := range append([]reported.Family{r.Statistic.Family}, r.Families...) {
			if groups := chosen(r.Between, choice); family == reported.ChiSquared && r.Families != nil && groups != nil && groups[0].Mean != nil {
				continue // under "t or χ²", that of means is a t
			}
			other, statistic := *r, *r.Statistic
			other.Statistic, statistic.Family = &statistic, family
			if family == reported.ChiSquared && r.Degrees == nil {
				other.Degrees = degreesOfCounts(chosen(r.Between, choice), statistic.Number)
			}
			tails = append(tails, tailsOfAnyStatistic(&other)...)
		}
		return tails
	case e == fromError && r.Error != nil:
		return tailsOfT(r, quotient(r))
	case e == fromErrorOfRatio && r.Error != nil && r.Coefficient.Value.Sign() > 0:
		return tailsOfRatio(r)
	case e == fromErrorAsStatistic && r.Error != nil && r.Error.Doubtful:
		return tailsOfT(r, sizeOf(r.Error.Number))
	case e == fromInterval && r.Interval != nil && !r.Interval.IsRange:
		tails, _ := tailsOfInterval(r)
		// A column may mix ratios and differences, whatever its heading says.
		if spans := spansOf(r); len(tails) == 1 && spans != nil && spans[0].mayBeOnOtherScale() {
			tails = append(tails, spans[0].tail(cmp.Or(r.Interval.Level, 0.95), spans[0].estimate.Scale != reported.Ratio))
		}
		return tails
	case e == fromCounts:
		return tailsOfCounts(chosen(r.Between, choice))
	case e == fromMeans, e == fromMeansWithErrors && r.Between != nil && r.Between.MayBeErrors:
		return tailsOfMeans(chosen(r.Between, choice), e == fromMeansWithErrors)
	}
	return nil
}

// Gaps between a printed p-value and its recomputation, in units of z.
const (
	// Up to slightGap, a statistic that was cut short and not rounded would explain it.
	slightGap = 0.01
	// Up to nearGap, another variant of the same test would explain it.
	nearGap = 0.3
	// Beyond farGap, missing values or a test of ranks seldom would.
	farGap = 1.0
	// Beyond farTail, tests that agree on moderate p-values differ widely, so no gap counts.
	farTail = 2.5
)

// lesson is how well a kind of evidence explains a column's p-values.
type lesson struct {
	// exact counts those that fit. One that is only a bound counts less, since it fits easily.
	exact float64
	// The others are near, off or far, by their gaps.
	near, off, far, total int
	// values counts those that fit and are printed as values, not as bounds, where few values would fit.
	values int
	// raised counts those that misfit by being larger, but at most mostComparisons times, as corrected ones are.
	raised int
}

const mostComparisons = 12

func (l *lesson) count(c *check) {
	l.total++
	l.raised += btoi(isRaised(c))
	switch {
	case c.fits() && c.claimed.Relation == printed.Equal && !c.claimed.Value.IsZero():
		l.exact++
		l.values += btoi(zOf(c.Low)-zOf(c.High) < farGap)
	case c.fits():
		l.exact += 0.5
	case c.gap <= nearGap:
		l.near++
	case c.gap <= farGap:
		l.off++
	default:
		l.far++
	}
}

func isRaised(c *check) bool {
	return !c.fits() && c.claimed.Relation == printed.Equal && c.High.Less(c.claimed.Value) && c.claimed.Value.Less(c.High.Scale(mostComparisons))
}

// without returns the lesson of the other rows, given one that does not fit.
func (l *lesson) without(c *check) lesson {
	var one lesson
	one.count(c)
	return lesson{l.exact, max(0, l.near-one.near), max(0, l.off-one.off), max(0, l.far-one.far), l.total - 1, l.values, l.raised - one.raised}
}

func (l *lesson) explained() tally { return tally{l.total - l.off - l.far, l.off + l.far} }

// firstPair is the first choice of groups that picks two from among the columns.
// Those before it take all that stand near the p-value.
const firstPair = 2

// choiceOfGroups returns the choice of columns whose comparison comes near most of the p-values.
func choiceOfGroups(column []*reported.Result) (best int) {
	const enough = 24 // rows, by which it is told
	column = lists.Filter(column, func(r *reported.Result) bool { return r.Between != nil })
	column = column[:min(len(column), enough)]
	most := 0
	for choice := 0; len(column) > 0 && choice < len(column[0].Between.Choices) && 7*most < 6*len(column); choice++ {
		near := 0
		for _, r := range column {
			if slices.ContainsFunc(slices.Concat(fromCounts.tails(r, choice), fromMeans.tails(r, choice), fromMeansWithErrors.tails(r, choice)), func(m model) bool {
				p := m.atPrinted()
				return gapOf(r.P.Number, p, p) < nearGap/2
			}) {
				near++
			}
		}
		// Among many choices, one fits a row or two by chance.
		if near > most && (choice < firstPair || near >= most+2) {
			best, most = choice, near
		}
	}
	return best
}

// checkColumnOfP judges a column of p-values by the evidence that explains it.
func checkColumnOfP(column []*reported.Result, add func(*reported.Result, *check), reasons map[*reported.Result]Reason) {
	choice := choiceOfGroups(column)
	checks := make([][evidenceKinds]*check, len(column))
	var lessons [evidenceKinds]lesson
	for i, r := range column {
		// Only what is said of this very p-value loosens the test of it.
		own := *r
		own.Allowed = r.Stated
		for e := range evidenceKinds {
			if e == fromErrorOfRatio && checks[i][fromError] != nil && r.Coefficient.Scale != reported.Ratio {
				continue
			}
			if c := judgeP(r.P, asStated(&own, e.tails(r, choice))); c != nil {
				checks[i][e] = c
				lessons[e].count(c)
			}
		}
	}
	// Spreads are errors or deviations, whichever explains more.
	loser := fromMeansWithErrors
	if errors := lessons[fromMeansWithErrors]; errors.total > 0 && errors.explained().fits > lessons[fromMeans].explained().fits {
		loser = fromMeans
	}
	var all lesson // of each row's best evidence
	best := make([]evidence, len(column))
	for i, r := range column {
		if checks[i][fromMeansWithErrors] != nil && (r.Between.MayBeDeviations || loser == fromMeans) {
			// One row may be the exception, as when a deviation is printed among errors.
			if c := checks[i][loser]; c != nil && (!c.fits() || r.P.Relation == printed.Equal && r.P.Value.Float() < 0.02) {
				checks[i][loser] = nil
			}
		}
		best[i] = bestEvidence(checks[i], lessons)
		if c := checks[i][best[i]]; c != nil {
			all.count(c)
		}
	}
	var usual reported.Remarks // what is said of the p-values that fit
	for i, r := range column {
		if c := checks[i][best[i]]; c != nil && c.fits() {
			usual |= r.Stated
		}
	}
	for i, r := range column {
		e := best[i]
		c := checks[i][e]
		switch {
		case c == nil:
			reasons[r] = NothingBeside
		case c.fits() && (all.explained().mostlyFits() || lessons[e].explained().mostlyFits()):
			add(r, c)
		case c.fits(), r.P.IsWhole(): // a bare 1 may mark a reference level
			reasons[r] = NoReadingFits
		case e != fromStatistic && r.Stated&^usual&reported.Modelled != 0, // its own note sets it apart
			e == fromCounts && isRepeated(column, i),
			e >= fromCounts && choice >= firstPair && nearsAllGroups(r, e):
			reasons[r] = OtherTest
		default:
			reasons[r] = doubtAbout(r, c, e, lessons[e], all, choice, len(column))
			// The nearest evidence may be in doubt while other evidence is not.
			for other, d := range checks[i] {
				if reasons[r] != "" && d != nil && !d.fits() && c.gap > farGap && lessons[other].exact >= 3 && doubtAbout(r, d, evidence(other), lessons[other], all, choice, len(column)) == "" {
					c, reasons[r] = d, ""
				}
			}
			if reasons[r] == "" {
				add(r, c)
			}
		}
	}
}

// isRepeated reports whether the next row has the very same p-value, which may then test both rows together.
func isRepeated(column []*reported.Result, i int) bool {
	r := column[i]
	return r.P.Relation == printed.Equal && r.P.Decimals() > 1 && slices.ContainsFunc(column[max(0, i-1):min(len(column), i+2)], func(next *reported.Result) bool {
		return max(r.Row-next.Row, next.Row-r.Row) == 1 && next.P.Relation == printed.Equal && next.P.Value == r.P.Value
	})
}

// nearsAllGroups reports whether p is near that of all the groups, in a column that otherwise compares two of them.
func nearsAllGroups(r *reported.Result, e evidence) bool {
	for choice := range firstPair {
		if isNear(judgeP(r.P, e.tails(r, choice))) {
			return true
		}
	}
	return false
}

// bestEvidence returns the kind that fits a row, or else the nearest of those
// that explain its column.
func bestEvidence(checks [evidenceKinds]*check, lessons [evidenceKinds]lesson) (best evidence) {
	least := math.Inf(1)
	for e, c := range checks {
		if c == nil {
			continue
		}
		distance := c.gap
		if c.fits() && c.isWeak {
			distance = -1
		} else if c.fits() {
			distance = -2
		}
		if l := lessons[e]; l.total > 2 && !l.explained().mostlyFits() {
			distance += 100
		}
		if distance < least {
			best, least = evidence(e), distance
		}
	}
	return best
}

// isStatedFor reports whether the table itself says that p comes from this evidence.
func (e evidence) isStatedFor(r *reported.Result) bool {
	switch e {
	case fromStatistic:
		return true
	case fromError, fromErrorOfRatio:
		return r.Coefficient.Scale != reported.UnknownScale
	case fromInterval:
		return r.Estimates[0].Scale != reported.UnknownScale
	}
	return r.Stated&e.namedTest() != 0 && (r.Stated|r.Allowed)&e.otherTests() == 0 && !r.Between.SizesAreUnsure
}

// namedTest is the remark that names the test of groups by this evidence.
func (e evidence) namedTest() reported.Remarks {
	if e == fromCounts {
		return reported.CountsTest
	}
	return reported.TTest
}

// otherTests holds the remarks that name another test of the same groups.
func (e evidence) otherTests() reported.Remarks {
	if e == fromCounts {
		return reported.Modelled | reported.Resampled
	}
	return reported.Modelled | reported.Resampled | reported.RankTest
}

// mayBeOtherTest reports whether something suggests that p is not from this evidence.
func (e evidence) mayBeOtherTest(r *reported.Result) bool {
	if e < fromCounts {
		return e != fromStatistic && r.Stated&(reported.RankTest|reported.CountsTest) != 0
	}
	return r.Between.SizesAreUnsure || r.Allowed&(reported.Modelled|reported.Weighted) != 0 ||
		r.Stated&e.otherTests() != 0 && r.Stated&e.namedTest() == 0
}

// doubtAbout returns why a p-value that does not fit must not be accused, or "".
// own is the lesson of its kind of evidence, and all that of the whole column of so many rows.
func doubtAbout(r *reported.Result, c *check, e evidence, own, all lesson, choice, rows int) Reason {
	groups, taught := chosen(r.Between, choice), own
	if own.total < 4 && own.off+own.far <= 1 && (e != fromInterval || e.isStatedFor(r)) { // its own kind has few rows, as one mean among counts has
		taught = all
	}
	others := taught.without(c)
	misfits := others.off + others.far
	// In a firm column nearly all other rows are explained, and in a tight one they fit to the digit.
	isFirm := others.exact >= 3 && 7*misfits <= others.total && 3*others.near <= others.total
	isTight := others.exact >= 4 && misfits == 0 && 8*others.near <= others.total
	isStated, comparesGroups := e.isStatedFor(r), e >= fromCounts
	hasLevels := e == fromCounts && len(groups[0].Counts[1]) > 2 // which may be ordered, or misread
	switch {
	case !comparesGroups && r.Stated&reported.OtherMethod != 0, r.P.Doubtful, e == fromStatistic && (r.Statistic.Doubtful || hasOddDegrees(r)), e == fromError && r.Coefficient.MayBeStandardised, comparesGroups && areOccasions(groups[0], groups[1]), e == fromCounts && r.Between.MayBeOfOtherCounts,
		e == fromStatistic && r.Allowed&reported.Resampled != 0 && r.Statistic.Family == reported.Fisher,
		!comparesGroups && e != fromStatistic && r.Stated&reported.OfSeveral != 0,
		e == fromInterval && r.Allowed&reported.Resampled != 0 && !isTight,
		e > fromCounts && r.Stated&(reported.RankTest|reported.TTest) == reported.RankTest,
		e > fromCounts && r.P.Value.Less(c.Low) && isSkewed(groups, 1.5) && groups[0].Mean.Value.Sign() > 0 && !isTight,
		e == fromStatistic && own.values == 0 && (r.P.Relation == printed.Equal || r.Allowed&reported.OneTailed != 0) && fitsIf(r, reported.OneTailed), // no other row shows the tails
		e == fromStatistic && isLeastPrintable(r.Statistic.Number) && c.High.Less(r.P.Value),
		e == fromInterval && c.Computed.Float() < 1e-30, // the null value is another
		e == fromStatistic && (isRaised(c) && own.raised > 1 || mayBeOfFourfoldTable(r, c)),
		e == fromStatistic && own.values == 0 && rows > 1 && r.Statistic.Family == reported.ChiSquared && c.High.Less(wide.New(1e-10)), // p may compare two rows' models
		e != fromStatistic && c.leastZ > farTail && c.gap > 4*farGap,                                                                   // both are significant, and the error may be of something else
		e != fromStatistic && e != fromCounts && c.High.Less(wide.New(1e-30)),                                                          // the spreads are on another scale, or the estimate is a mean
		comparesGroups && c.High.Less(wide.New(1e-6)) && (taught.values < 3 || e != fromCounts),                                        // so gross a fault is more likely a misreading
		e.mayBeOtherTest(r) && !isTight && (!isFirm || c.gap < 1.6*farGap || hasLevels),
		e > fromCounts && r.Allowed&reported.RankTest != 0 && isSkewed(groups, 0.75) && (!isFirm || c.gap < 2*farGap):
		return OtherTest
	// Where the groups of no other row could be read, those of this one may have been misread.
	case others.total == 0 && comparesGroups && rows > 3:
		return NoReadingFits
	case others.total == 0 && isStated && (c.gap > nearGap && e != fromInterval && !hasLevels || c.gap > farGap && e == fromInterval || e == fromStatistic):
		return ""
	// A row may be of a few of the subjects, as the dose is of those who had any. With a tenth of them, z falls to 0.3 of itself.
	case comparesGroups && c.High.Less(r.P.Value) && c.leastZ > 0.3*zOf(c.High):
		return MayBeVariant
	case !taught.explained().teaches(), !isStated && (others.exact < 1 || comparesGroups && 2*others.near > others.explained().fits):
		return NoReadingFits
	// An estimate far from 0 fits any small bound, so only values show that p tests it.
	case !comparesGroups && !isStated && own.values < 2:
		return NoReadingFits
	// Bounds fit a paired or adjusted test too, so only values show that the groups give p.
	case comparesGroups && !isStated && all.values < 2:
		return NoReadingFits
	// Nearly any pair of groups fits "NS", so only values show which pair was compared.
	case comparesGroups && choice >= firstPair && len(r.Between.Groups) > 2 && (2*all.values < all.total-1 || all.values < several):
		return NoReadingFits
	// Summaries give p only roughly, so a second exception shows another method.
	case comparesGroups && others.far > 0:
		return NoReadingFits
	case e == fromStatistic && !c.isWeak && own.near+own.off+own.far <= 1+own.total/10,
		c.gap > farGap && e < fromInterval,
		// An interval or a summary is a rough guide, so it accuses only a gross exception.
		c.gap > 1.2*farGap && c.leastZ < farTail && 15*others.far <= others.total && changesConclusion(c),
		c.gap > nearGap && c.leastZ < farTail && isTight && isStated && e < fromInterval:
		return ""
	}
	return MayBeVariant
}

// isLeastPrintable reports whether a number is one unit of its last place. Authors print that for any less, to avoid 0.00.
func isLeastPrintable(n printed.Number) bool {
	return n.Decimals() > 1 && math.Abs(n.Value.Float()) < 1.5*math.Pow(10, float64(n.Place()))
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}
