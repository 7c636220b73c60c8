package tables

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/paper/reported"
)

// mostGroups bounds the columns that one p-value is taken to compare.
const mostGroups = 8

// comparison is the columns that a column of p-values may compare.
type comparison struct {
	columns []int
	// choices lists sets of those columns, by index and likeliest first.
	choices [][]int
}

// comparisonFor finds the columns of groups near a column of p-values.
func (t *table) comparisonFor(p int) (found comparison) {
	isP := func(c int) bool {
		return slices.ContainsFunc(t.columns, func(row []*column) bool { return row[c].role == pValues })
	}
	isGroup := func(c int) bool {
		return slices.ContainsFunc(t.values, func(row []*value) bool {
			// A column of n beside a group's own is no group.
			v := row[c]
			return v != nil && (v.count == nil || v.isShare() || t.columns[v.cell.Row][c].role != counts ||
				!slices.ContainsFunc(row[max(0, c-2):min(t.Width, c+2)], func(other *value) bool {
					return other != nil && other != v && other.size == v.number() && (other.cell.Column > c || other.mean != nil)
				}))
		})
	}
	var near, all []int
	crossed := false
	for c := p - 1; c >= t.Keys && len(found.columns) < mostGroups; c-- {
		crossed = crossed || isP(c) && len(near) > 0
		if !isGroup(c) {
			continue
		}
		if t.columns[len(t.Rows)-1][c].words&saysTotal == 0 {
			all = append(all, len(found.columns))
			if !crossed {
				near = append(near, len(found.columns))
			}
		}
		found.columns = append(found.columns, c)
	}
	if len(near) < 2 && p+1 < t.Width && isGroup(p+1) { // p may stand between its groups
		for c := p + 1; c < t.Width && isGroup(c) && len(near) < 2; c++ {
			near, found.columns = append(near, len(found.columns)), append(found.columns, c)
		}
	}
	found.choices = [][]int{near, all}
	if len(near) > 2 && (has(normal(t.Rows[0].Heading(p)), "vs|versus|v") || p > 0 && isP(p-1)) {
		found.choices = [][]int{nil, nil} // it compares a pair
	}
	for j := range found.columns {
		for i := range j {
			found.choices = append(found.choices, []int{i, j})
		}
	}
	return found
}

// between returns the groups that a p-value may compare, or nil if there are none.
func (t *table) between(r, p int, with comparison) *reported.Between {
	if before := t.Rows[r].Cells[max(p-1, 0)]; strings.HasPrefix(strings.ToLower(before.Start()), "ref") || len(t.Rows[r].Cells[p].Numbers) > 1 {
		return nil // it is the p of a reference level, or of a statistic in its own cell
	}
	from, to := t.levelsOf(r, p, with.columns)
	b := &reported.Between{Choices: with.choices, Groups: make([]reported.Group, len(with.columns))}
	said, hasGroups := t.labels[r].words, false
	for i, c := range with.columns {
		v, g := t.values[r][c], &b.Groups[i]
		if v == nil && from == r+1 { // the p-value stands in the row of the variable's name
			v = t.values[from][c]
		}
		if v == nil {
			continue
		}
		hasGroups, said = true, said|t.labels[v.cell.Row].words|t.columns[r][c].words
		if sizeIn(t.Rows[r].Label) == 0 { // or else the row is of fewer subjects
			g.Size = v.size
		}
		b.SizesAreUnsure = b.SizesAreUnsure || v.isRecalled || v.isShare() && v.parts == nil && v.whole == 0 && v.size == 0
		g.Occasion = t.columns[r][c].occasion
		switch {
		case v.mean != nil && v.spread.Value.Sign() >= 0:
			g.Mean, g.Spread = v.mean, v.spread
		case v.count == nil && v.percent != nil:
			if count := math.Round(v.percent.Value.Float() * v.size); count <= v.size && reported.IsShareOf(*v.percent, count, v.size) && from == r && to == r+1 {
				g.Counts[0], b.SizesAreUnsure = []float64{count, v.size - count}, true
			}
		case v.count != nil:
			if t.isSizeRow(v.cell.Row) {
				return nil
			}
			g.Counts[0], g.Counts[1] = yesAndNo(v), t.levels(from, to, c)
			isSizeOfMeasure := !v.isShare() && v.parts == nil && r+1 < len(t.Rows) && t.labels[r+1].own&(saysMean|saysMedian) != 0 && t.Rows[r+1].Cells[p].Text == ""
			b.MayBeOfOtherCounts = b.MayBeOfOtherCounts || isSizeOfMeasure || to-from > 1 && g.Counts[1] == nil && (!v.isShare() || from != r)
			// A p-value in a row of its own is of all the levels below it.
			isOfLaterLevels := v.cell.Row > r && t.Rows[r].Label == "" && g.Counts[1] == nil
			b.MayBeOfOtherCounts = b.MayBeOfOtherCounts || isOfLaterLevels || t.areUnsureCounts(v, g.Counts[1])
			if v.parts != nil && !v.isShare() {
				g.Counts[1] = v.parts
			} else if v.cell.Row > r && g.Counts[1] != nil {
				g.Counts[0] = nil
			}
		}
	}
	// A test often leaves out the level of those with no value.
	for row := from; row < to; row++ {
		b.MayBeOfOtherCounts = b.MayBeOfOtherCounts || (has(t.labels[row].text, "missing|unknown") && to-from != 2 || t.notes.leavesOutLevels && to-from > 2) && slices.ContainsFunc(t.values[row], func(v *value) bool { return v != nil && v.count != nil && v.number() > 0 })
	}
	if said&(saysMean|saysMedian|saysDeviation|saysError) == 0 {
		said |= t.notes.words &^ saysMedian
		if t.notes.words&(saysMean|saysMedian) == saysMedian {
			said |= saysMedian
		}
	}
	if !hasGroups || said&saysMedian != 0 && said&(saysMean|saysCount) == 0 && !slices.ContainsFunc(t.values[r], (*value).isShare) && t.labels[r].words&saysMedian != 0 {
		return nil
	}
	b.MayBeErrors, b.MayBeDeviations = said&saysError != 0 || said&saysDeviation == 0, said&saysDeviation != 0 || said&saysError == 0
	return b
}

// areUnsureCounts reports whether a count, with those of its variable's levels, may not be what a test was given.
func (t *table) areUnsureCounts(v *value, levels []float64) bool {
	switch {
	case v.parts != nil:
		return false
	case !v.isShare() && levels == nil && t.hasSharesOrMeans(v.cell.Column): // it is the exception, and may be of a subgroup
		return true
	case !v.isShare(): // under "Smokers (%)" a bare number may be the percentage, and under "n" the size of a group
		l, heading := t.labels[v.cell.Row], t.columns[v.cell.Row][v.cell.Column]
		return has(l.text, "%") && l.own&saysNumber == 0 || v.size == 0 && (heading.role == counts || has(normal(heading.name), "subjects|patients|participants"))
	case v.whole > 0: // the levels of one variable make up nearly all the total of their percentages
		return levels != nil && math.Abs(floats.Sum(levels)/v.whole-1) > 0.05
	}
	return v.size > 0 && v.number() > 0 && !v.nearlyFits()
}

func (t *table) hasSharesOrMeans(c int) bool {
	return t.withSharesOrMeans.of(c, func() bool {
		return slices.ContainsFunc(t.values, func(row []*value) bool { return row[c].isShare() || row[c] != nil && row[c].mean != nil })
	})
}

// yesAndNo returns a count and the rest of its group.
func yesAndNo(v *value) []float64 {
	whole := cmp.Or(v.whole, v.size)
	switch {
	case len(v.parts) == 2 && (v.isShare() && v.fits(v.parts[1]) || v.size != v.parts[0]+v.parts[1]):
		whole = v.parts[1]
	case v.parts != nil:
		return nil
	case v.isShare() && v.fits(v.size):
		whole = v.size
	case v.isShare() && v.whole == 0 && v.percent.Value.Sign() > 0: // some values are missing
		if implied := math.Round(v.number() / v.percent.Value.Float()); whole == 0 || implied <= whole {
			whole = implied
		} else if implied > 1.1*whole {
			return nil
		}
	}
	if whole == 0 || whole < v.number() {
		return nil
	}
	return []float64{v.number(), whole - v.number()}
}

// levelsOf returns the rows of the variable that a p-value is about. They are
// those around it that have counts and no p-value of their own.
func (t *table) levelsOf(r, p int, columns []int) (from, to int) {
	const mostLevels = 20
	hasCounts := func(row int) bool {
		return row >= 0 && row < len(t.Rows) && slices.ContainsFunc(columns, func(c int) bool {
			v := t.values[row][c]
			return v != nil && (v.count != nil || v.percent != nil)
		})
	}
	isLevel := func(row int) bool {
		if !hasCounts(row) {
			return false
		}
		cell := t.Rows[row].Cells[p] // a count may reach into it from the left
		return cell == t.Rows[r].Cells[p] || cell.Column < p || len(cell.Numbers) == 0 && !strings.Contains(cell.Shape, "w")
	}
	hasShares := func(row int) bool { return slices.ContainsFunc(t.values[row], (*value).isShare) }
	from, to = r, r+1
	if !slices.ContainsFunc(columns, func(c int) bool { return t.own(r, c) != nil && t.own(r, c).IsNumeric() }) && r+1 < len(t.Rows) && (t.own(r+1, p) == nil || t.own(r+1, p).Text == "") {
		from, to = r+1, r+2
	}
	for to-from < mostLevels && isLevel(to) {
		to++
	}
	above := from
	for from == r && r-above < mostLevels && isLevel(above-1) && hasShares(above-1) == hasShares(r) {
		above--
	}
	// Rows above belong to it only if no other p-value could claim them.
	if above > 0 && len(t.Rows[above-1].Cells[p].Numbers) > 0 && to > r+1 {
		above = from
	}
	return above, to
}

// levels returns a column's counts in the rows of a variable, up to where they make the whole group.
func (t *table) levels(from, to, c int) (counts []float64) {
	sum := 0.0
	for r := from; r < to; r++ {
		v := t.values[r][c]
		switch {
		case v != nil && v.count != nil:
			if sum > 0 && sum == cmp.Or(v.size, v.whole) && v.number() > 0 {
				return counts
			}
			counts, sum = append(counts, v.number()), sum+v.number()
		case len(t.Rows[r].Cells[c].Numbers) == 0: // a dash stands for none
			counts = append(counts, 0)
		default:
			return nil
		}
	}
	// Rows that leave out much of the group are separate traits.
	if v := t.values[from][c]; len(counts) < 2 || v != nil && v.whole != sum && sum < 0.7*v.size {
		return nil
	}
	return counts
}
