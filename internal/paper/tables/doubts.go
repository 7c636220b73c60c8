package tables

import (
	"math"
	"slices"
	"strings"

	"mkreport/internal/base/scripts"
	"mkreport/internal/paper/grid"
	"mkreport/internal/paper/reported"
)

// mayBeNoInterval reports whether the numbers that were read as an estimate and
// its limits may be something else. said is what their headings and label say.
func (t *table) mayBeNoInterval(r, c int, interval *reported.Interval, estimate *reported.Term, said words) bool {
	cell, estimateCell := t.own(r, c), t.own(estimate.Row, estimate.Column)
	low, high := interval.Low, interval.High
	isUnnamed, areWhole := !interval.IsNamed, low.IsWhole() && high.IsWhole()
	switch {
	// A number that is headed as an error is no estimate.
	case t.columns[r][estimate.Column].words&(saysError|saysMean) == saysError && len(estimateCell.Numbers) == 3,
		// Two whole numbers that nothing names may be anything, such as ranks or citations.
		isUnnamed && t.notes.words&(saysInterval|saysMedian) == 0 && areWhole && !t.hasLikeBeside(r, c),
		// The brackets of "410 (8,5)" may hold one number, with a decimal comma.
		isUnnamed && areWhole && strings.Contains(cell.Text, low.String()+","+high.String()),
		// Limits have the decimals of their estimate, unlike the n of "4.8 (5.1, 96)" or the halves of "7.9 (1,6)".
		isUnnamed && high.IsWhole() && estimate.Decimals() > 0,
		// The notes may say what else a pair is.
		isUnnamed && strings.Contains(cell.Shape, "#,#") && has(t.notes.plain, "sd n )|deviation n )|se n )|( n sd|( median sd|( sd median"),
		// A number with a letter, as chromosome 1B has, may be a name.
		isUnnamed && estimate.IsWhole() && strings.HasPrefix(estimateCell.Shape, "#w"),
		hasOtherWordsInBrackets(cell),
		// A mark may part two numbers, as in "40* 125".
		len(cell.Marks) > 0 && strings.Contains(strings.TrimLeft(estimateCell.Text[estimateCell.Numbers[0].Start:estimateCell.Numbers[0].End], "-−– "), " "),
		// Raised digits may be powers of ten, which may differ between the limits.
		len(cell.Numbers) > 2 && strings.ContainsAny(cell.Text[cell.Numbers[1].End:cell.Numbers[2].Start], scripts.RaisedDigits),
		// In "12 (4.1 to 9.8)" the count may stand beside the interval of its percentage.
		estimate.IsWhole() && len(estimateCell.Numbers) == 4,
		estimate.IsWhole() && estimate.Scale == reported.UnknownScale && (low.Decimals() > 0 || high.IsPercent()) && said&saysMedian == 0,
		// Two numbers that fall may be something else, such as an n and a deviation.
		said&saysInterval == 0 && estimate.Scale == reported.UnknownScale && high.Value.Less(low.Value):
		return true
	}
	return false
}

// hasOtherWordsInBrackets reports whether a cell's brackets hold words that do not name
// an interval. They may name two parts, as in "20 (9 men, 11 women)", or scale the limits.
func hasOtherWordsInBrackets(cell *grid.Cell) bool {
	_, inside, _ := strings.Cut(cell.Shape, "(")
	inside, _, _ = strings.Cut(inside, ")")
	return strings.Contains(inside, "w") && wordsIn(normal(cell.Start()))&(saysInterval|saysMedian) == 0
}

// hasLikeBeside reports whether the next cell on either side is a number within its brackets.
func (t *table) hasLikeBeside(r, c int) bool {
	return slices.ContainsFunc([]int{c - 1, c + 1}, func(other int) bool {
		if t.own(r, other) == nil {
			return false
		}
		interval, x := t.limitsAt(r, other)
		return x != nil && interval.Low.Value.Less(x.Value) && x.Value.Less(interval.High.Value)
	})
}

// mayBeOfOtherNumber reports whether an interval may be about something other than the estimate that was read with it.
func (t *table) mayBeOfOtherNumber(r, c int, interval *reported.Interval, estimate *reported.Term, said words) bool {
	estimateCell := t.own(estimate.Row, estimate.Column)
	isApart := estimateCell != t.own(r, c)
	x, low, high := estimate.Value.Float(), interval.Low.Value.Float(), interval.High.Value.Float()
	if interval.IsRange {
		// A note on an average may say that it is of other values than its range, such as those below a limit.
		return isApart && (len(estimateCell.Marks) > 0 && starsOn(estimateCell) == 0 || has(normal(t.columns[r][c].name), "range of")) ||
			// A mean need not lie between the quartiles.
			(said|t.notes.words)&saysQuartiles != 0 && (said&saysMean != 0 || t.notes.hasMeansWithQuartiles)
	}
	if min(low, high) <= x && x <= max(low, high) {
		return false
	}
	if isApart && estimate.Row == r && estimate.Scale == reported.Coefficient &&
		t.offCentre.of([2]int{estimate.Column, c}, func() bool { return t.isOffCentre(estimate.Column, c) }) {
		return true
	}
	// The interval of a mean may follow its median, and that of a difference its effect size.
	if before, ok := t.estimateAt(r, estimate.Column-1); ok && t.columns[r][estimate.Column-1].span == t.columns[r][c].span && before.Decimals() > 0 &&
		math.Abs(before.Value.Float()-(low+high)/2) <= math.Abs(high-low)/20 {
		return true
	}
	// The interval of a level may stand in the row of its reference.
	if below, ok := t.estimateAt(r+1, estimate.Column); ok && isApart && estimate.Row == r && t.Rows[r+1].Cells[c].Text == "" && low <= below.Value.Float() && below.Value.Float() <= high {
		return true
	}
	// The limits of a percentage may be proportions.
	return has(t.labels[r].text, "%") && estimate.Decimals() > 0 && low <= x/100 && x/100 <= high && -1 <= low && high <= 1 && x > 2
}

// isOffCentre reports whether a column's coefficients are often not halfway between their
// limits, as when they are standardised and the intervals are not.
func (t *table) isOffCentre(numbers, intervals int) bool {
	inside, off := 0, 0
	for r := range t.Rows {
		interval, _ := t.limitsAt(r, intervals)
		n, ok := t.estimateAt(r, numbers)
		if !ok || interval == nil {
			continue
		}
		x, low, high := n.Value.Float(), interval.Low.Value.Float(), interval.High.Value.Float()
		if low <= x && x <= high {
			inside++
			if math.Abs(x-(low+high)/2) > (high-low)/20+math.Pow(10, float64(max(n.Place(), interval.Low.Place()))) {
				off++
			}
		}
	}
	return 3*off > inside
}

// mayTestOtherNumber reports whether the p-value in a column may be of something
// other than the estimate and the error or interval before it.
func (t *table) mayTestOtherNumber(e *reported.Result, r, p int) bool {
	if e.Statistic != nil || e.Error == nil && e.Interval == nil {
		return false
	}
	// A product of paths is far from normal, and is mostly tested by resampling.
	if has(t.labels[r].text+normal(t.Rows[r].Group), "indirect|mediated") {
		return true
	}
	// A number between the error and p, which was not understood, may be what p tests.
	for c := p - 1; e.Error != nil && c > e.Error.Column; c-- {
		if n, ok := t.single(r, c); ok && n.Decimals() > 0 && t.columns[r][c].role == unnamed && t.columns[r][c].name != "" {
			return true
		}
	}
	return false
}
