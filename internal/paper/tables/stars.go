package tables

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/grid"
	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
	"mkreport/stats/wide"
)

var (
	starRun   = lazy.Regexp(`\*+`)
	threshold = lazy.Regexp(`(?:^|[^\d.])(0?\.(?:10?|0+[15])\b|(?:10|5|1|0\.1|9[059])[ -]?(?:%|percent|per cent)|(?:10|5|1)(?:,| and| or))`)
)

// thresholds returns the level that a note gives to each number of stars. However
// the note is worded, more stars stand for a smaller level.
func (n *notes) thresholds() map[int]printed.Number {
	const before, after = 70, 110 // bytes around the stars
	runs := starRun().FindAllStringIndex(n.text, 20)
	if runs == nil {
		return nil
	}
	stars := map[int]printed.Number{}
	for _, run := range runs {
		stars[run[1]-run[0]] = printed.Number{}
	}
	var levels []printed.Number
	for _, match := range threshold().FindAllStringSubmatch(n.text[max(0, runs[0][0]-before):min(len(n.text), runs[len(runs)-1][1]+after)], -1) {
		level, _ := printed.Notation{}.Prefix(match[1])
		if level.IsPercent() || level.IsWhole() || strings.Contains(match[1], "per") {
			if !level.IsPercent() && !has(n.plain, "%|percent|per cent") {
				continue
			}
			// "99 percent confidence" is the level 0.01.
			percent := math.Round(1000 * level.AsPercent().Value.Float())
			if percent > 500 && !has(n.plain, "confidence level|confidence levels|% level|percent level") {
				continue
			}
			level = printed.Default(wide.New(min(percent, 1000-percent) / 1000))
		}
		level.Relation = printed.LessOrEqual
		levels = append(levels, level)
	}
	slices.SortFunc(levels, func(a, b printed.Number) int { return a.Value.Cmp(b.Value) })
	levels = slices.CompactFunc(levels, func(a, b printed.Number) bool { return a.Value == b.Value })
	if len(levels) == len(stars)+1 && strings.ContainsAny(n.text, "+†‡~") { // the largest level has another sign
		levels = levels[:len(stars)]
	}
	if len(levels) != len(stars) {
		return nil
	}
	for i, count := range slices.Sorted(maps.Keys(stars)) {
		stars[count] = levels[len(levels)-1-i]
	}
	return stars
}

func starsOn(cell *grid.Cell) int { return strings.Count(strings.Join(cell.Marks, ""), "*") }

// bracketed returns a coefficient's cell, and the cell and number in brackets beside or below it.
func (t *table) bracketed(r, c int) (cell, inBrackets *grid.Cell, n printed.Number) {
	cell = t.own(r, c)
	if cell == nil || t.columns[r][c].role != unnamed && t.columns[r][c].role != estimates {
		return nil, nil, n
	}
	below := t.own(r+1, c)
	switch {
	case cell.Shape == "#(#)" && (t.columns[r][c].role == estimates || t.notes.namesBrackets) && t.labels[r].words&(saysMean|saysCount) == 0:
		return cell, cell, cell.Numbers[1].Number
	case below != nil && (cell.Shape == "#" && below.Shape == "(#)" || cell.Shape == "#%" && below.Shape == "(#%)"):
		return cell, below, below.Numbers[0].Number
	}
	return nil, nil, n
}

// starredStatistic returns the statistic in a cell that may have stars itself: one
// in a column of statistics, or a correlation in a matrix whose n is stated.
func (t *table) starredStatistic(r, c int) (*reported.Term, []reported.Degrees) {
	x, ok := t.single(r, c)
	if !ok {
		return nil, nil
	}
	heading := t.columns[r][c]
	if heading.role == statistics && len(heading.family) == 1 {
		return t.statisticAt(r, c)
	}
	if !t.notes.isOfCorrelations || len(t.notes.sizes) != 1 || t.notes.sizes[0] < 4 || heading.role != unnamed || heading.words != 0 || is(normal(heading.name), "m|α|alpha") ||
		t.own(r, c).Shape != "#" || x.Decimals() == 0 || math.Abs(x.Value.Float()) >= 1 {
		return nil, nil
	}
	correlation := termAt(t.own(r, c), "r", x)
	correlation.Family = reported.Spearman // whose test covers Pearson's
	return correlation, []reported.Degrees{{printed.Integer(wide.New(t.notes.sizes[0] - 2))}}
}

// readStars reports each coefficient whose stars stand for a p-value.
func (t *table) readStars() {
	levels := t.notes.thresholds()
	if levels != nil {
		t.paper.levels = levels
	} else if !strings.Contains(t.notes.text, "*") {
		levels = t.paper.levels
	}
	if levels == nil || has(t.notes.plain, "p values in|p values are in|p value in|deviations in|deviations are in") && t.notes.words&saysError == 0 {
		return
	}
	areStatistics := has(t.notes.plain, "t statistics|t statistic|t values|t stats|t ratios|z statistics|z values|z stats|z scores in") && t.notes.words&saysError == 0
	scale := reported.Coefficient
	if scaleIn(t.notes.text, t.notes.plain) == reported.Ratio || has(t.notes.plain, "exponentiated") {
		scale = reported.Ratio
	}
	starredColumns, starredRows := map[int]bool{}, map[int]bool{}
	var results []*reported.Result
	for r := range t.Rows {
		for c := range t.Width {
			cell, inBrackets, n := t.bracketed(r, c)
			statistic, degrees := t.starredStatistic(r, c)
			if statistic != nil {
				cell, inBrackets = t.own(r, c), t.own(r, c)
			}
			if cell == nil || n.Relation != printed.Equal || cell.Numbers[0].Relation != printed.Equal || t.hasPAfter(r, c) ||
				has(t.labels[r].text, "df|r2|χ2|likelihood|f statistic|fit") { // the row describes the model's fit
				continue
			}
			stars := max(starsOn(cell), starsOn(inBrackets))
			if _, ok := levels[stars]; !ok && (stars > 0 || len(cell.Marks) > 0) {
				continue
			}
			result := &reported.Result{Cell: positionOf(cell), Stars: starsOf(stars, levels)}
			switch {
			case statistic != nil:
				result.Statistic, result.Degrees = statistic, degrees
			case areStatistics:
				result.Statistic = termAt(inBrackets, "t", n)
				result.Statistic.Family = reported.Student
			default:
				result.Coefficient, result.Error = termAt(cell, "estimate", cell.Numbers[0].Number), termAt(inBrackets, "SE", n)
				result.Error.Doubtful = (t.notes.words|t.columns[r][c].words)&saysError == 0
				result.Coefficient.Scale = cmp.Or(t.columns[r][c].scale, scale)
			}
			starredColumns[c], starredRows[r] = starredColumns[c] || stars > 0, starredRows[r] || stars > 0
			results = append(results, result)
		}
	}
	for _, result := range results {
		// Some rows, such as a constant or a mean, are never starred.
		result.Stars.MayBeUnmarked = !starredRows[result.Row]
		if starredColumns[result.Column] || starredRows[result.Row] {
			t.Results = append(t.Results, result)
		}
	}
}

// starsOf returns the bounds that so many stars put on p.
func starsOf(count int, levels map[int]printed.Number) *reported.Stars {
	stars := &reported.Stars{Count: count}
	if level, ok := levels[count]; ok {
		stars.Bounds = append(stars.Bounds, level)
	}
	for _, more := range slices.Sorted(maps.Keys(levels)) {
		if level := levels[more]; more > count {
			level.Relation = printed.GreaterOrEqual
			stars.Bounds = append(stars.Bounds, level)
			break
		}
	}
	return stars
}
