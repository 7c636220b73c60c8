package prose

import (
	"cmp"
	"slices"

	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
)

// group is the terms of one result.
type group struct {
	reported.Result // only its remarks, until result is called
	start, end      int

	statistic, p, interval, standardError, sphericity, rankSum *term
	estimates                                                  []*term
	degrees, secondDegrees                                     []reported.Degrees
	size                                                       float64
	proportion                                                 *term

	pIsRival bool // p may be about something else in the group
}

// groups divides a sentence's terms into results.
func (s sentence) groups() (groups []*group) {
	for terms := s.terms; len(terms) > 0; {
		end := 1
		for end < len(terms) && terms[end].linked {
			end++
		}
		groups = append(groups, divide(terms[:end])...)
		terms = terms[end:]
	}
	s.spreadRemarks(groups)
	return groups
}

// divide cuts a run of linked terms wherever a new result starts.
func divide(run []*term) []*group {
	settleCommas(run)
	// A p-value follows its statistic, unless the run as a whole has them the other way round.
	first, last, lastP := role(0), role(0), -1
	for i, t := range run {
		if t.role == pValue || t.role == statistic && !t.isBareCorrelation() {
			first, last = cmp.Or(first, t.role), t.role
		}
		if t.role == pValue {
			lastP = i
		}
	}
	pFirst := first == pValue && last == statistic

	g := &group{start: run[0].start}
	groups := []*group{g}
	for i, t := range run {
		leadsNext := i+1 < len(run) && run[i+1].tight && run[i+1].role != remark
		if g.endsBefore(t, pFirst, i < lastP, leadsNext) {
			g = &group{start: t.start}
			groups = append(groups, g)
		}
		g.add(t, run[max(i-1, 0)])
	}
	// With two statistics to one p, or two p-values to one statistic, the pairs are unknown.
	for i, g := range groups[1:] {
		before := groups[i]
		followsOtherTest := before.statistic != nil && g.statistic != nil && before.statistic.family != g.statistic.family && !before.statistic.family.IsCorrelation()
		g.pIsRival = g.pIsRival || followsOtherTest && before.p == nil && !pFirst
		before.pIsRival = before.pIsRival || g.p != nil && g.p.start == g.start && g.p.end == g.end && before.p != nil && g.p.name == before.p.name && g.p.remarks == 0
	}
	return groups
}

// settleCommas reads 2,456 as a decimal if another number of the run has a
// decimal comma, or if it is a statistic that is never in the thousands.
func settleCommas(run []*term) {
	commas := slices.ContainsFunc(run, func(t *term) bool { return t.value.comma || t.low.comma || t.high.comma })
	for _, t := range run {
		small := t.family == reported.Student || t.family >= reported.Normal || t.scale == reported.Ratio
		if t.role != sampleSize && (commas || small) {
			t.value, t.low, t.high = t.value.decimal(), t.low.decimal(), t.high.decimal()
			commas = commas || t.value.comma
		}
	}
}

// tests reports whether t, which may be nil, is the statistic that goes with the other term, as Q does with I².
func (t *term) tests(other *term) bool {
	return t != nil && (t.family == other.family || t.family == reported.Lettered && other.family == reported.ChiSquared)
}

// isBareCorrelation reports whether t is an r that may be only an effect size.
func (t *term) isBareCorrelation() bool {
	return t.family.IsCorrelation() && t.degrees == nil && t.size == 0
}

// endsBefore reports whether t starts another result. pFollows says that the
// run has a p-value after t, and leadsNext that t is joined to the next term.
func (g *group) endsBefore(t *term, pFirst, pFollows, leadsNext bool) bool {
	complete := g.p != nil && !pFirst
	switch t.role {
	case proportion:
		return true
	case statistic:
		if t.isBareCorrelation() && g.statistic != nil && !g.statistic.family.IsCorrelation() {
			return complete && pFollows
		}
		return complete || g.statistic != nil && (!g.statistic.isBareCorrelation() || t.family.IsCorrelation()) || g.proportion != nil
	case pValue:
		return g.p != nil || g.proportion != nil
	case estimate:
		repeated := slices.ContainsFunc(g.estimates, func(e *term) bool { return e.name == t.name })
		return complete && pFollows || repeated || g.interval != nil && g.statistic == nil && t.scale != reported.EffectSize || g.proportion != nil
	case remark:
		return g.p != nil && leadsNext
	case degreesOfFreedom:
		return g.degrees != nil
	}
	return false
}

func (g *group) add(t, previous *term) {
	switch t.role {
	case statistic:
		if g.statistic != nil && t.isBareCorrelation() {
			return
		}
		g.statistic = t
		// A threshold named before a statistic is not its p-value.
		if g.p != nil && g.p.value.Relation != printed.Equal && g.p.value.float() == 0.05 {
			g.pIsRival = true
		}
	case pValue:
		g.p, g.Stated = t, g.Stated|t.remarks
		g.pIsRival = previous.role == rival && !g.statistic.tests(previous)
	case estimate:
		g.estimates = append(g.estimates, t)
	case interval:
		if g.interval != nil || previous.role == aside && previous.name != "SD" || previous.role == rival {
			return
		}
		g.interval = t
	case standardError:
		if previous.role != estimate && previous.role != interval || g.standardError != nil {
			return
		}
		g.standardError = t
	case degreesOfFreedom:
		g.degrees = t.degrees
	case secondDegrees:
		g.secondDegrees = t.degrees
	case sampleSize:
		if g.size != 0 {
			g.size = -1 // the sizes of several samples
		} else {
			g.size = t.value.float()
		}
	case sphericity:
		g.sphericity = t
	case proportion:
		g.proportion = t
	case remark:
		g.Stated |= t.remarks
	default:
		if t.role == rival && (t.name == "U" || t.name == "W") && t.value.Relation == printed.Equal {
			g.rankSum = t
		}
		if g.end == 0 {
			g.start = -1
		}
		return
	}
	if g.start < 0 {
		g.start = t.start
	}
	g.end = max(g.end, t.end)
}

// spreadRemarks applies what is said of one result, or of none, to the others
// in the sentence. A remark that ends a result does not reach later ones.
func (s sentence) spreadRemarks(groups []*group) {
	var anywhere, later, leading reported.Remarks
	comparisons, results := 0.0, 0
	for _, t := range s.terms {
		comparisons = max(comparisons, t.comparisons)
	}
	for _, g := range groups {
		if g.p != nil {
			results++
		}
		if g.p == nil || g.p.end == g.end && g.Stated != g.p.remarks {
			anywhere |= g.Stated
		}
		if results == 0 {
			leading |= g.Stated
		}
	}
	for _, g := range slices.Backward(groups) {
		if g.p != nil && g.p.end < g.end {
			later |= g.Stated
		}
		if results == 1 && (leading|g.Stated)&reported.TwoTailed == 0 {
			g.Stated |= leading & reported.OneTailed
		}
		g.Allow(g.Stated | anywhere | later | s.cues)
		g.Comparisons = comparisons
	}
}

// sharesP reports whether another interval nearby has the very same p-value, or one
// of the same name before it has none. The p-value then tests them together.
func (g *group) sharesP(nearby []*group) bool {
	return g.p != nil && g.interval != nil && g.statistic == nil && g.p.value.Relation == printed.Equal && slices.ContainsFunc(nearby, func(other *group) bool {
		if other == g || other.interval == nil {
			return false
		}
		if other.p == nil {
			return other.start < g.start && len(other.estimates) > 0 && len(g.estimates) > 0 && other.estimates[0].name == g.estimates[0].name
		}
		return other.p.value.Value == g.p.value.Value
	})
}
