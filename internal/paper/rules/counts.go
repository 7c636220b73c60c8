package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/base/lists"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/reported"
	"mkreport/stats/granularity"
	"mkreport/stats/printed"
	"mkreport/stats/wide"
)

// fewestPresent is the share of a group that must have a value, for missing
// values to be the likely reason why a percentage or a mean does not fit its n.
const fewestPresent = 0.8

func whole(x float64) string { return printed.Integer(wide.New(x)).String() }

func exactly(x wide.Number, working string) model {
	return model{f: func([]float64) wide.Number { return x }, working: working}
}

// percentOf compares a percentage with its count over a total.
func percentOf(s *reported.Share, total float64) *check {
	share := s.Part.Value.Div(wide.New(total))
	c := judge("percentage", s.Percent, exactly(share, s.Part.String()+" of "+whole(total)+" is "+s.Percent.Beside(share).String()))
	c.cell = s.PercentCell
	return c
}

func fits(s *reported.Share, total float64) bool {
	return reported.IsShareOf(s.Percent, s.Part.Value.Float(), total)
}

// fittingWhole returns the first of a count's possible totals that gives its percentage, or 0.
func fittingWhole(s *reported.Share) float64 {
	isFitting := func(total float64) bool { return fits(s, total) }
	return cmp.Or(lists.Find(s.Wholes[:], isFitting), lists.Find(s.Others, isFitting))
}

func offBy(s *reported.Share, total float64) float64 {
	return math.Abs(s.Part.Value.Float()/total - s.Percent.Value.Float())
}

// isOtherRate reports whether what was read as a percentage is a rate per thousand,
// a proportion, or the percentage of the rest.
func isOtherRate(s *reported.Share, total float64) bool {
	return fits(s, total/10) || fits(s, total*100) || reported.IsShareOf(s.Percent, total-s.Part.Value.Float(), total)
}

// checkPercentage judges a percentage that is printed with its own total.
func checkPercentage(r *reported.Result) *check {
	s := r.Share
	total, doubtful := s.Wholes[reported.OfOwn], s.Doubtful || r.Allowed&reported.Weighted != 0 || s.Percent.Relation != printed.Equal
	if total == 0 { // it may be any number that was mentioned before
		if found := fittingWhole(s); found > 0 && s.Part.Value.Sign() > 0 {
			c := percentOf(s, found)
			c.Verdict, c.isWeak = verdict.Consistent, true
			return c
		}
		return nil
	}
	if total < s.Part.Value.Float() {
		return impossible("count", s.Part, "it exceeds its total, "+whole(total)).withheldIf(doubtful || total < 10) // or a score, as in "8 (42%) of 1"
	}
	return percentOf(s, cmp.Or(fittingWhole(s), total)).withheldIf(doubtful || !s.IsCloseTo(total) && (isOtherRate(s, total) || slices.ContainsFunc(s.Others, s.IsCloseTo)))
}

// smallerWhole returns the largest total, up to most, that gives the percentage, or
// 0. The percentage may be off by so many units of its last digit.
func smallerWhole(s *reported.Share, most, slack float64) float64 {
	part, percent, unit := s.Part.Value.Float(), s.Percent.Value.Float(), s.Unit()
	total := min(most, math.Floor(part/max(percent-slack*unit, 1e-300)+1e-9))
	if part == 0 || total < part || part/total > percent+slack*unit+1e-12 {
		return 0
	}
	return total
}

// fitsNearlyAll reports whether a total gives the percentage if a few of its values are missing.
func fitsNearlyAll(s *reported.Share, total float64) bool {
	return smallerWhole(s, total, 1) >= max(1, fewestPresent*total)
}

// checkShares judges a table's percentages. Each column teaches which total its
// percentages are of, and each row whether it is an exception.
func checkShares(results []*reported.Result, add func(*reported.Result, *check)) {
	results = lists.Filter(results, func(r *reported.Result) bool { return r.Share != nil })
	rows := map[int]*tally{}
	for _, r := range results {
		if rows[r.Row] == nil {
			rows[r.Row] = &tally{}
		}
		if r.Share.Part.Value.Sign() > 0 || r.Share.Percent.Value.Sign() > 0 {
			rows[r.Row].count(slices.ContainsFunc(r.Share.Wholes[:], func(total float64) bool { return fits(r.Share, total) || total > 0 && r.Share.IsCloseTo(total) }) ||
				r.Share.Percent.Decimals() > 0 && r.Share.States(reported.OfGroup) && fitsNearlyAll(r.Share, r.Share.Wholes[reported.OfGroup]))
		}
	}
	ofTable, ofRow := peersOf(results), map[int]*peers{}
	for _, row := range grouped(results, func(r *reported.Result) int { return r.Row }) {
		ofRow[row[0].Row] = peersOf(row)
	}
	for _, column := range grouped(results, func(r *reported.Result) int { return r.Column }) {
		ofColumn := peersOf(column)
		var fitting [len(reported.Wholes{})]int
		var all tally
		incomplete := 0 // rows that fit only if some values are missing
		telling := 0    // rows whose count is not 0, which fits any total
		for _, r := range column {
			isTelling := r.Share.Part.Value.Sign() > 0
			telling += btoi(isTelling)
			for kind, total := range r.Share.Wholes {
				fitting[kind] += btoi(isTelling && fits(r.Share, total))
			}
			total := groupWhole(r.Share)
			isComplete := fittingWhole(r.Share) > 0
			isIncomplete := !isComplete && fitsNearlyAll(r.Share, total)
			incomplete += btoi(isIncomplete && !r.Share.IsCloseTo(total))
			if isComplete || r.Share.Percent.Value.Sign() > 0 {
				all.count(isComplete || isIncomplete)
			}
		}
		for i, r := range column {
			usual := reported.OfOwn
			for kind, total := range r.Share.Wholes {
				// A stated total gives way only to one that explains far more.
				if total > 0 && (r.Share.Wholes[usual] == 0 || fitting[kind] > fitting[usual]*(1+btoi(r.Share.States(usual)))) {
					usual = reported.Whole(kind)
				}
			}
			// A total that is not stated accuses only if most of the column has confirmed it.
			isConfirmed := r.Share.States(usual) || fitting[usual] >= 2 && 5*fitting[usual] >= 3*(telling-1)
			c := checkShare(r.Share, usual, all, *rows[r.Row], fitting[usual], incomplete > 1)
			if c.counts() && !c.fits() {
				c.withheldIf(!isConfirmed || hasWholeOfNeighbour(column, i) || misfit{r, i, usual, ofColumn, ofRow[r.Row], ofTable}.hasOtherMethod())
			}
			add(r, c)
		}
	}
}

// hasWholeOfNeighbour reports whether a percentage and one in the next row are both of
// another total than their column's, as those of lesions are among those of patients.
func hasWholeOfNeighbour(column []*reported.Result, i int) bool {
	own := column[i]
	return own.Share.Wholes[reported.OfOwn] == 0 && slices.ContainsFunc(column[max(0, i-1):min(len(column), i+2)], func(next *reported.Result) bool {
		if max(own.Row-next.Row, next.Row-own.Row) != 1 || next.Share.Part.Value == own.Share.Part.Value {
			return false
		}
		if found := fittingWhole(next.Share); found > 0 {
			return !slices.Contains(own.Share.Wholes[:], found) && own.Share.IsCloseTo(found) && !slices.ContainsFunc(own.Share.Wholes[:], own.Share.IsCloseTo)
		}
		total := min(smallerWhole(own.Share, math.Inf(1), 0.5), smallerWhole(next.Share, math.Inf(1), 0.5))
		return fits(own.Share, total) && fits(next.Share, total) ||
			own.Share.Part.Value.Less(next.Share.Part.Value.Scale(0.1)) && next.Share.Percent.Decimals() > 0 && own.Share.IsCloseTo(smallerWhole(next.Share, math.Inf(1), 0.5))
	})
}

// checkShare judges one percentage of a column, of which so many fit the usual kind of total.
// hasMissing says that several of its rows fit only if some values are missing.
func checkShare(s *reported.Share, usual reported.Whole, column, row tally, fitting int, hasMissing bool) *check {
	total := s.Wholes[usual]
	if found := fittingWhole(s); found > 0 {
		if !column.mostlyFits() && !fits(s, total) {
			return nil // the fit may be chance
		}
		return percentOf(s, found)
	}
	if total == 0 {
		return nil
	}
	if !column.teaches() && (usual != reported.OfOwn || column.misfits > 2) || usual != reported.OfOwn && fitting == 0 && column.misfits > 1 {
		return percentOf(s, total).withheldIf(true)
	}
	if i := slices.IndexFunc(s.Wholes[:], s.IsCloseTo); i >= 0 && !s.IsCloseTo(total) {
		total = s.Wholes[i]
	} else if usual == reported.OfOwn && !s.IsCloseTo(total) { // its parts may be cases and controls
		total = cmp.Or(lists.Find(s.Others, s.IsCloseTo), total)
	}
	c := percentOf(s, total)
	isImplied := total == s.Wholes[reported.OfColumn] && !s.States(usual) && total != s.Wholes[reported.OfLevels]
	stated := max(total, s.Wholes[reported.OfGroup])
	isSettled := usual == reported.OfOwn || s.Wholes[reported.OfLevels] == stated && !hasMissing && stated >= 30 // nothing can be missing; small counts add up by chance
	if present := smallerWhole(s, stated, 0.5); !isSettled && present >= fewestPresent*stated {
		c = percentOf(s, present)
		c.Verdict, c.isWeak = verdict.Consistent, true
		c.working += ", if " + whole(stated-present) + " of the " + whole(stated) + " have no value"
		return c
	}
	switch {
	case s.Percent.Relation != printed.Equal:
		return nil
	case s.IsCloseTo(total):
		return c
	case s.Wholes[reported.OfLevels] > 0 && offBy(s, s.Wholes[reported.OfLevels]) < offBy(s, total)/4: // its variable has another total
		return c.withheldIf(true)
	case s.Doubtful && fitting == 0: // zeros fit whatever the brackets hold
		return c.withheldIf(true)
	case usual != reported.OfOwn && (s.Percent.Value == wide.One || fits(s, 2*total)): // it is a total itself, or is of eyes or alleles
		return c.withheldIf(true)
	case isImplied && s.Percent.Decimals() == 0 && (fitting < 5 || column.misfits > 1): // whole percentages imply a total by chance
		return c.withheldIf(true)
	case s.Wholes[reported.OfLevels] == total && fitting > 1 && !row.isOfOtherKind() && s.Percent.Value.Float() != 1: // its count is in the total that gives the other levels' percentages
		return c
	case usual == reported.OfBeside && fitting >= 4 && column.misfits == 1 && !row.isOfOtherKind(): // its total is printed in its row
		return c
	case usual == reported.OfOwn && isOtherRate(s, total):
		return c.withheldIf(true)
	case usual == reported.OfOwn:
		return c.withheldIf(row.misfits > 1 && row.fits == 0 || !column.teaches() && (column.misfits > 1 || s.Doubtful))
	}
	if s.Doubtful && s.Percent.Decimals() == 0 && (column.fits < 5 || s.IsInferred && s.Wholes[reported.OfLevels] == 0) { // it may be a mean with its deviation
		return c.withheldIf(true)
	}
	isOdd := row.misfits <= 1 && (row.fits > 0 || !s.Doubtful) || row.fits >= 2*row.misfits
	if s.IsInferred || isImplied { // the rows may be of groups that differ in size
		stated *= 1.3
	}
	slack := 0.6
	if column.misfits > 1 || hasMissing { // the column is careless, or has other totals
		slack = reported.LastDigit
	}
	other := smallerWhole(s, math.Floor(stated), slack)
	// A row about a subgroup is so in every column.
	isOfAll := row.fits > 0 && row.misfits == 1 && other < 0.6*stated && column.misfits == 1 && column.fits >= 4 && !slices.ContainsFunc(s.Others, s.IsCloseTo)
	hasOtherWhole := other > 0 && !isOfAll && (!isSettled || other < fewestPresent*stated)
	return c.withheldIf(!isOdd || hasOtherWhole || s.Part.Value.Float() >= total && usual != reported.OfLevels)
}

// sumOf compares a total with the sum of its parts.
func sumOf(r *reported.Result) *check {
	sum := floats.Sum(r.Total.Parts)
	c := judge("total", r.Total.Sum, exactly(wide.New(sum), strings.Join(lists.Map(r.Total.Parts, whole), " + ")+" is "+whole(sum)))
	c.cell, c.isCount = r.Cell, true
	return c
}

// checkHeadcount judges a number of subjects by those of its groups, or of its sexes.
// They may fall short of it, since some subjects may be in none, but cannot exceed it.
func checkHeadcount(r *reported.Result) *check {
	c := sumOf(r)
	c.isWeak = r.Total.IsOfEqualGroups
	const farthest = 1.5 // the factor beyond which the parts are of other subjects too
	sum, whole := floats.Sum(r.Total.Parts), r.Total.Sum.Value.Float()
	ratio := sum / whole
	// Equal groups are rounded up, where their number does not divide the total.
	isRounded := r.Total.IsOfEqualGroups && sum-whole < float64(len(r.Total.Parts))
	return c.withheldIf(r.Total.Doubtful || isRounded || ratio < 1 || ratio > farthest)
}

// checkTotals judges a table's totals, where most of their column or row add up.
func checkTotals(results []*reported.Result, add func(*reported.Result, *check)) {
	line := func(r *reported.Result) int {
		if r.Total.IsBelow {
			return -1 - r.Row
		}
		return r.Column
	}
	results = lists.Filter(results, func(r *reported.Result) bool { return r.Total != nil })
	for _, r := range results {
		if r.Total.IsHeadcount {
			add(r, checkHeadcount(r))
		}
	}
	for _, peers := range grouped(lists.Filter(results, func(r *reported.Result) bool { return !r.Total.IsHeadcount }), line) {
		var all tally
		explained := 0.0 // small counts add up by chance
		short := 0       // totals below their sum. If several all err one way, the parts overlap or one is left out.
		for _, r := range peers {
			short += btoi(r.Total.Sum.Value.Float() < floats.Sum(r.Total.Parts))
			addsUp := r.Total.Sum.Value.Float() == floats.Sum(r.Total.Parts)
			all.count(addsUp)
			explained += float64(btoi(addsUp)) * r.Total.Sum.Value.Float()
		}
		for _, r := range peers {
			c, sum := sumOf(r), floats.Sum(r.Total.Parts)
			if all.fits >= 2 && all.teaches() {
				printedSum := r.Total.Sum.Value.Float()
				isRounded := (r.Total.MayBeRounded || sum > 1e4) && 2*math.Abs(sum-printedSum) <= float64(len(r.Total.Parts))
				isUnion := r.Total.MayOverlap && slices.Max(r.Total.Parts) <= printedSum && printedSum < min(sum, max(1.15*slices.Max(r.Total.Parts), 0.7*sum*float64(btoi(r.Total.IsBelow))))
				isAverage := r.Total.IsBelow && slices.Min(r.Total.Parts) <= printedSum && printedSum <= slices.Max(r.Total.Parts) && r.Share == nil
				// A first or last part that is mostly 0 may be none.
				hasStrayPart := len(r.Total.Parts) > 2 && !r.Total.IsBelow && (sum-printedSum == r.Total.Parts[0] || sum-printedSum == r.Total.Parts[len(r.Total.Parts)-1])
				hasOtherParts := hasStrayPart || sum < printedSum && printedSum <= sum+r.Total.Ungrouped || all.misfits > 2 && (short == 0 || short == all.misfits) || r.Total.IsBelow && all.misfits > 1
				add(r, c.withheldIf(explained < 20 || sum == 0 || r.Total.Doubtful || hasOtherParts || isRounded || isUnion || isAverage))
			}
		}
	}
}

// checkWholeMeans judges the means of whole numbers. If several fail, the values were not whole.
func checkWholeMeans(results []*reported.Result, add func(*reported.Result, *check)) {
	checks, all := make([]*check, len(results)), tally{}
	for i, r := range results {
		checks[i] = checkWholeMean(r)
		if checks[i] != nil {
			all.count(checks[i].fits())
		}
	}
	for i, r := range results {
		add(r, checks[i].withheldIf(all.misfits > 1+all.fits/8))
	}
}

// checkWholeMean asks whether a mean can be that of so many whole numbers (GRIM).
func checkWholeMean(r *reported.Result) *check {
	g := r.WholeMean
	if g == nil || g.Size < 2 || g.Size > 1e4 {
		return nil
	}
	var c *check
	for n := g.Size; n >= max(1, fewestPresent*g.Size); n-- {
		test, err := granularity.GRIM(*g.Mean, granularity.Sample{N: int(n), Items: 1})
		if err != nil || test.Power == 0 {
			return nil
		}
		nearest := math.Round(g.Mean.Value.Float()*n) / n
		if c == nil || test.Possible {
			c = judge("mean", *g.Mean, exactly(wide.New(nearest), fmt.Sprintf("the nearest mean of %g whole numbers is %s", n, g.Mean.Beside(wide.New(nearest)))))
			c.cell, c.isWeak = r.Cell, true
		}
		if test.Possible {
			break
		}
	}
	return c
}
