package rules

import (
	"math"
	"slices"
	"sync"

	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
)

// misfit is a percentage of a table that its total does not give. A slip is in one
// cell, so one that has a cause in common with its peers was found by another method.
type misfit struct {
	*reported.Result
	at                 int            // its place in its column
	usual              reported.Whole // the kind of total that its column teaches
	column, row, table *peers
}

// peers are the percentages of a column, a row or a table. What they have in
// common is found when a misfit first asks, and serves all the others.
type peers struct {
	results []*reported.Result
	census  func() census
}

// census describes those of some percentages whose count is not 0.
type census struct {
	exact            tally // whether some total gives each, if need be with a few values missing
	ofFewer, ofNoSum int   // how many are of less than their group, and of those, of no sum of levels
	unexplained      []unexplained
}

// unexplained is a percentage that only totals which are not printed give.
type unexplained struct {
	*reported.Result
	least, most float64
}

func peersOf(results []*reported.Result) *peers {
	return &peers{results, sync.OnceValue(func() census { return censusOf(results) })}
}

func censusOf(results []*reported.Result) (c census) {
	for _, r := range results {
		s := r.Share
		if s.Part.Value.Sign() <= 0 {
			continue
		}
		isExplained := !isUnexplained(s)
		c.exact.count(isExplained || s.Wholes[reported.OfOwn] == 0 && smallerWhole(s, groupWhole(s), 0.5) >= max(1, fewestPresent*groupWhole(s)))
		if isOfFewer(s) {
			c.ofFewer++
			c.ofNoSum += btoi(s.Wholes[reported.OfLevels] == 0)
		}
		if least, most := wholesOf(s); !isExplained && s.Percent.Value.Sign() != 0 && least <= most {
			c.unexplained = append(c.unexplained, unexplained{r, least, most})
		}
	}
	return c
}

// hasOtherMethod reports whether its words or its peers suggest an innocent cause.
func (m misfit) hasOtherMethod() bool {
	if m.Share.Basis&(reported.Estimated|reported.Rate) != 0 || m.isAmongRoughLevels() || m.isRoughLikeItsPeers() {
		return true
	}
	return m.usual != reported.OfOwn && (m.isSaidToBeOfFewer() || m.isOfFewerLikeItsRow() || m.sharesOtherWhole() || m.isOfCountNearby())
}

func (m misfit) total() float64 { return m.Share.Wholes[m.usual] }

// isLevel reports whether a sum of levels gives the percentages of its neighbours.
func (m misfit) isLevel() bool { return m.Share.Wholes[reported.OfLevels] > 0 }

// isSaidToBeOfFewer reports whether its words allow a smaller total, and it needs one.
func (m misfit) isSaidToBeOfFewer() bool {
	s := m.Share
	return !m.isLevel() && (s.Basis&reported.OfFewer != 0 && s.Percent.Value.Float()*m.total() > s.Part.Value.Float() ||
		s.Basis&reported.Incomplete != 0 && !s.IsCloseTo(m.total()) && smallerWhole(s, m.total(), reported.LastDigit) >= fewestPresent*m.total())
}

// isOfFewerLikeItsRow reports whether it and most others of its row are of less than their groups.
func (m misfit) isOfFewerLikeItsRow() bool {
	if m.total() != groupWhole(m.Share) || !isOfFewer(m.Share) {
		return false
	}
	row := m.row.census()
	others, alike := row.exact.fits+row.exact.misfits-1, row.ofFewer-1
	if m.isLevel() { // if only its own counts add up to a total, they do so by chance
		alike = row.ofNoSum
	}
	return 2*alike > others
}

// sharesOtherWhole reports whether some total that is not printed gives it and others
// of its column. One other is enough if it is near, and allows few totals.
func (m misfit) sharesOtherWhole() bool {
	const nearest, narrowest = 2, 1.1
	least, most := wholesOf(m.Share)
	if least > most {
		return false
	}
	sharing := 0
	for _, other := range m.column.census().unexplained {
		if max(other.least, least) <= min(other.most, most) && other.Share.Part.Value != m.Share.Part.Value {
			sharing += 1 + btoi(max(other.Row-m.Row, m.Row-other.Row) <= nearest && other.most < narrowest*other.least)
		}
		if sharing > 1 {
			return true
		}
	}
	return false
}

// isOfCountNearby reports whether a printed count nearly gives it, while its total is only implied.
func (m misfit) isOfCountNearby() bool {
	const smallest = 10 // count, below which many totals would give it
	s := m.Share
	return s.IsInferred && !m.isLevel() && s.Part.Value.Float() >= smallest && !s.IsCloseTo(m.total()) && slices.ContainsFunc(s.Others, s.IsCloseTo)
}

// isAmongRoughLevels reports whether it is one of a run of percentages that add up
// to 100, though each misses its count. Weighting and imputing do that. So does one
// slip with its complement, so a pair needs another misfit in its column.
func (m misfit) isAmongRoughLevels() bool {
	const farthest, mostLevels = 0.1, 20 // farther off, the rows are more likely swapped
	column, at := m.column.results, m.at
	isRough := func(i int) bool {
		s := column[i].Share
		return column[i].Row-m.Row == i-at && isUnexplained(s) && offBy(s, groupWhole(s)) < farthest
	}
	for start := at; start >= max(0, at-mostLevels) && isRough(start); start-- {
		sum := 0.0
		for end := start; end < min(len(column), start+mostLevels) && isRough(end); end++ {
			s, levels := column[end].Share, end-start+1
			sum += s.Percent.Value.Float()
			if levels > 1 && end >= at && math.Abs(sum-1) <= float64(levels)/2*s.Unit() {
				return levels >= several || m.column.census().exact.misfits >= several
			}
		}
	}
	return false
}

// isRoughLikeItsPeers reports whether it is only a little off, among many that are off.
func (m misfit) isRoughLikeItsPeers() bool {
	const farthest, rarest = 0.02, 4 // fits to each misfit
	areRough := func(p *peers) bool {
		all := p.census().exact
		return all.misfits >= several && rarest*all.misfits >= all.fits
	}
	return offBy(m.Share, m.total()) < farthest && !m.Share.IsCloseTo(m.total()) && (areRough(m.column) || areRough(m.table))
}

// groupWhole returns the total that a percentage is of, unless it is of a subgroup.
func groupWhole(s *reported.Share) float64 { return slices.Max(s.Wholes[:reported.OfLevels]) }

// isOfFewer reports whether a percentage is of some total below its group's.
func isOfFewer(s *reported.Share) bool {
	least, most := wholesOf(s)
	return s.Wholes[reported.OfOwn] == 0 && s.Part.Value.Sign() > 0 && least <= most && most < groupWhole(s)
}

// isUnexplained reports whether no total gives a percentage, even with its decimals cut off.
func isUnexplained(s *reported.Share) bool {
	return s.Percent.Relation == printed.Equal && fittingWhole(s) == 0 && !slices.ContainsFunc(s.Wholes[:], s.IsCutFrom)
}

// wholesOf returns the least and the greatest total that give a percentage. One
// that ends in .0 may have been rounded to a whole number, and padded.
func wholesOf(s *reported.Share) (least, most float64) {
	part, percent, half := s.Part.Value.Float(), s.Percent.Value.Float(), s.Unit()/2
	if math.Abs(100*percent-math.Round(100*percent)) < 1e-9 {
		half = 0.005
	}
	return math.Ceil(part/(percent+half) - 1e-9), math.Floor(part/max(percent-half, 1e-300) + 1e-9)
}
