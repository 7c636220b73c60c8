package tables

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"mkreport/internal/paper/reported"
)

// readShares reports each count that has a percentage, with the totals that it may be of.
func (t *table) readShares() {
	common, blocks, beside := make([]float64, t.Width), make([][]float64, t.Width), make([][]float64, t.Width)
	for c := range t.Width {
		common[c], blocks[c], beside[c] = t.commonWhole(c), t.blockWholes(c), t.wholesBeside(c)
	}
	t.dropLoneBlocks(blocks)
	for r, row := range t.values {
		shares := make([]*reported.Share, t.Width)
		for c, v := range row {
			if v != nil && v.size == 0 {
				v.size, v.isInferred = cmp.Or(sizeIn(t.Rows[r].Label), common[c]), sizeIn(t.Rows[r].Label) == 0
			}
		}
		for c, v := range row {
			if v.isShare() {
				shares[c] = t.shareOf(r, c, reported.Wholes{reported.OfLevels: blocks[c][r], reported.OfColumn: common[c], reported.OfBeside: beside[c][r]})
			}
		}
		isCounts := t.holdsCounts(r, shares)
		mayBeCounts := t.labels[r].words&(saysMean|saysDeviation|saysError) == 0 && slices.ContainsFunc(row, func(v *value) bool {
			return v.isShare() && v.percent.Decimals() > 0 && v.fits(v.size)
		})
		for c, share := range shares {
			switch v := row[c]; {
			case share == nil:
			case v.whole == 0 && v.mean != nil && t.columns[r][c].words&(saysMedian|saysCount) == saysMedian:
				row[c] = nil // its heading says that it is a median
			case isCounts || v.mean == nil && v.whole > 0:
				v.mean = nil
				t.Results = append(t.Results, &reported.Result{Cell: positionOf(v.cell), Share: share})
			default:
				v.count, v.percent = nil, nil
				if (t.labels[r].words|t.columns[r][c].words|t.notes.words)&(saysMean|saysDeviation|saysError) == 0 || mayBeCounts {
					row[c] = nil // nothing settles what it is
				}
			}
		}
	}
}

// shareOf completes the totals that a cell's column gives it.
func (t *table) shareOf(r, c int, wholes reported.Wholes) *reported.Share {
	v := t.values[r][c]
	wholes[reported.OfGroup], wholes[reported.OfLabel] = v.size, t.labels[r].size
	if v.parts != nil {
		wholes = reported.Wholes{reported.OfOwn: v.parts[1]}
	} else {
		wholes[reported.OfRow] = t.rowWhole(r, c)
	}
	if first := t.columns[0][c].size; first != v.size && v.parts == nil { // an n further down may hold only for a few rows
		wholes[reported.OfLabel] = cmp.Or(wholes[reported.OfLabel], first)
	}
	if len(t.notes.sizes) > 0 && v.parts == nil {
		wholes[reported.OfLabel] = cmp.Or(wholes[reported.OfLabel], t.notes.sizes[0])
	}
	if i := slices.IndexFunc(wholes[:], v.fits); i >= 0 {
		v.whole = wholes[i]
	}
	said := t.labels[r].words | t.columns[r][c].words
	return &reported.Share{
		Part: *v.count, Percent: *v.percent, Wholes: wholes, Others: t.otherWholes(r, c), PercentCell: positionOf(v.percentCell), IsInferred: v.isInferred, Basis: t.basisOf(r, c),
		Doubtful: (said|t.notes.words)&(saysCount|saysPercentFirst) == 0 && !strings.Contains(v.percentCell.Shape, "%") && v.percentCell == v.cell,
	}
}

// holdsCounts tells a row of counts and percentages from one of means and deviations.
func (t *table) holdsCounts(r int, readings []*reported.Share) bool {
	balance, means, shares, sure := 0, 0, 0, true
	for c, v := range t.values[r] {
		switch {
		case v == nil:
		case !v.isShare():
			if v.mean != nil {
				balance -= 2
				means++
			}
		case v.number() > 0 && (v.whole > 0 || v.percent.Decimals() > 0 && (readings[c].Wholes[reported.OfLevels] > 0 || readings[c].IsCloseTo(v.size))):
			balance++
		case v.whole == 0 && !v.nearlyFits():
			balance--
		}
		if v.isShare() {
			shares++
		}
		sure = sure && (!v.isShare() || v.mean == nil || t.columns[r][c].words&(saysCount|saysMean|saysDeviation|saysMedian) == saysCount && t.notes.words&(saysMean|saysDeviation|saysMedian) == 0)
	}
	// One "36 (7.7)" beside one such as "36.5 (7.9)" has only lost its zero.
	if means >= shares && !slices.ContainsFunc(t.values[r], (*value).isFittingShare) {
		return false
	}
	isMeasure := t.labels[r].words&(saysMean|saysMedian|saysDeviation|saysError) != 0 && t.labels[r].own&saysCount == 0
	onlyCounts := t.notes.words&(saysCount|saysMean|saysDeviation|saysMedian) == saysCount
	if t.notes.words&(saysCount|saysDeviation) == saysDeviation && balance == 0 { // the notes break the tie
		balance--
	}
	return balance > 1 && t.labels[r].own&(saysCount|saysDeviation) != saysDeviation || !isMeasure && (balance >= 0 || sure || t.labels[r].own&saysCount != 0 || onlyCounts)
}

// commonWhole returns the total that most of a column's percentages are of, or 0.
func (t *table) commonWhole(c int) float64 {
	const enough = 60 // rows, from which it is sought
	var shares []*value
	for _, row := range t.values {
		if v := row[c]; v.isShare() && v.parts == nil && v.number() > 0 && v.percent.Value.Sign() > 0 && len(shares) < enough {
			shares = append(shares, v)
		}
	}
	slices.SortStableFunc(shares, func(a, b *value) int { return cmp.Compare(b.number(), a.number()) })
	best, most := 0.0, 0
	for _, v := range shares[:min(len(shares), 8)] {
		near := math.Round(v.number() / v.percent.Value.Float())
		for _, whole := range [...]float64{v.size, near, near - 1, near + 1} {
			fitting, last := 0, 0.0
			for _, other := range shares {
				if other.fits(whole) && other.number() != last {
					fitting, last = fitting+1, other.number()
				}
			}
			if fitting > most {
				best, most = whole, fitting
			}
		}
		if !slices.ContainsFunc(shares, func(other *value) bool { return !other.fits(best) }) {
			break
		}
	}
	if most < 3 || 3*most < len(slices.CompactFunc(shares, func(a, b *value) bool { return a.number() == b.number() })) {
		return 0
	}
	return best
}

// blockWholes returns, by row, the sum of the counts of a variable's levels. A
// run of rows is taken for one variable if that sum gives their percentages, or
// all but one of several.
func (t *table) blockWholes(c int) []float64 {
	const mostLevels = 20
	wholes := make([]float64, len(t.values))
	for start := 0; start < len(t.values); start++ {
		sum := 0.0
		for end := start; end < min(len(t.values), start+mostLevels) && t.values[end][c].isShare(); end++ {
			sum += t.values[end][c].number()
			if sum > 2*t.values[end][c].size && t.values[end][c].size > 0 {
				break
			}
			fitting, misses := 0, 0
			for _, row := range t.values[start : end+1] {
				if !row[c].fits(sum) && !row[c].isCutFrom(sum) {
					misses++
				} else if row[c].number() > 0 {
					fitting++
				}
			}
			if end > start && (fitting > 0 && misses == 0 || misses == 1 && (fitting > 1 || fitting == 1 && t.values[end][c].isNearlyAll(sum))) {
				for ; start <= end; start++ {
					wholes[start] = sum
				}
				start = end
				break
			}
		}
	}
	return wholes
}

// dropLoneBlocks forgets a sum of levels that misses a percentage, if the other groups'
// counts in that row are no levels. Its rows then add up to the group by chance.
func (t *table) dropLoneBlocks(blocks [][]float64) {
	for r, row := range t.values {
		groups, inBlocks := 0, 0
		for c, v := range row {
			if v.isShare() {
				groups++
			}
			if blocks[c][r] > 0 {
				inBlocks++
			}
		}
		for c, v := range row {
			if groups > 2 && inBlocks == 1 && blocks[c][r] > 0 && !v.fits(blocks[c][r]) {
				blocks[c][r] = 0
			}
		}
	}
}

// reach is how many rows or columns away the total of a percentage is sought.
const reach = 12

// wholesBeside returns, by row, the counts of the column that gives most of the
// percentages of another, as the number tested gives those of the number positive.
func (t *table) wholesBeside(c int) []float64 {
	best, most := c, 1
	for other := max(0, c-reach); other < min(t.Width, c+reach); other++ {
		fitting := 0
		for _, row := range t.values {
			if v, whole := row[c], row[other]; v.isShare() && whole != nil && whole.count != nil && 0 < v.number() && v.number() < whole.number() && v.fits(whole.number()) {
				fitting++
			}
		}
		if fitting > most {
			best, most = other, fitting
		}
	}
	wholes := make([]float64, len(t.values))
	for r, row := range t.values {
		if whole := row[best]; best != c && whole != nil && whole.count != nil {
			wholes[r] = whole.number()
		}
	}
	return wholes
}

// rowWhole returns the count in a row's column of totals, or else the sum of its counts.
func (t *table) rowWhole(r, c int) (sum float64) {
	for other, v := range t.values[r] {
		if v == nil || v.count == nil || t.columns[r][other].span != t.columns[r][c].span && t.columns[r][c].role != counts && t.columns[r][other].span != nil {
			continue
		}
		if other != c && t.columns[r][other].words&saysTotal != 0 {
			return v.number()
		} else if v.isShare() {
			sum += v.number()
		}
	}
	return sum
}

// otherWholes returns the numbers nearby of which a count may be a part.
func (t *table) otherWholes(r, c int) (wholes []float64) {
	v := t.values[r][c]
	if v.parts != nil {
		return []float64{v.parts[0] + v.parts[1]}
	}
	for row := max(0, r-reach); row < r; row++ {
		if above := t.values[row][c]; above != nil && above.count != nil {
			wholes = append(wholes, above.number())
		} else if size := sizeIn(t.Rows[row].Cells[c].Start()); size > 0 { // a cell such as "N = 96" heads the rows below
			wholes = append(wholes, size)
		}
	}
	for other := max(0, c-reach); other < min(t.Width, c+reach); other++ {
		if beside := t.values[r][other]; beside != nil && beside.count != nil && other != c {
			wholes = append(wholes, beside.number(), beside.number()+v.number(), beside.size)
		}
	}
	for _, n := range t.Rows[r].Cells[0].Numbers[:min(len(t.Rows[r].Cells[0].Numbers), reach)] {
		if isCount(n.Number) && n.Value.Float() >= 20 {
			wholes = append(wholes, n.Value.Float())
		}
	}
	return append(wholes, t.notes.sizes...)
}
