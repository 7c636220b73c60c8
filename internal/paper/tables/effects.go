package tables

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"mkreport/internal/paper/grid"
	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
)

// limitsAt returns the interval that starts in a cell, with any estimate in the same cell.
func (t *table) limitsAt(r, c int) (interval *reported.Interval, estimate *reported.Term) {
	cell, heading := t.own(r, c), t.columns[r][c]
	if cell == nil || !cell.IsNumeric() || heading.words&saysOtherLimits != 0 {
		return nil, nil
	}
	if heading.role == statistics && heading.family[0] == reported.Fisher || is(t.labels[r].text, "f|f ( df|f value|f statistic") {
		return nil, nil // its brackets hold degrees of freedom
	}
	n, isNamed := cell.Numbers, heading.role == limits
	shape, level := cell.Shape, heading.level
	// The cell may name its own level, as "0.65 (95% CI, 0.44 to 0.96)" does.
	if before, after, ok := strings.Cut(shape, "(#%w"); ok && len(n) == 4 && n[1].Value.Float() >= 0.8 && !strings.Contains(after, "=") {
		shape, level, n = before+"("+strings.TrimLeft(after, ",:"), n[1].Value.Float(), slices.Delete(slices.Clone(n), 1, 2)
	}
	switch strings.ReplaceAll(strings.ReplaceAll(bare(shape), "%", ""), "(#,#)", "(#~#)") {
	case "#(#~#)", "#(#:#)", "#,#~#", "#,(#~#)":
		estimate, n = termAt(cell, "estimate", n[0].Number), n[1:]
	case "#(#)(#~#)", "#±#(#~#)":
		estimate = termAt(cell, "estimate", n[0].Number)
		if v := t.values[r][c]; v.isShare() { // the interval is that of the percentage
			estimate.Number = n[1].Number
		}
		n = n[2:]
	case "#~#", "#,#", "(#~#)":
		isNamed = isNamed || heading.words&saysInterval != 0
		if !isNamed && heading.role != unnamed && heading.role != estimates {
			return nil, nil
		}
	case "#", "(#":
		next := t.own(r, c+1)
		if !isNamed || next == nil || len(next.Numbers) != 1 || t.columns[r][c+1].role != limits && t.columns[r][c+1].name != "" || t.isUpperLimit(r, c) {
			return nil, nil
		}
		n = []grid.Number{n[0], next.Numbers[0]}
	default:
		return nil, nil
	}
	if slices.ContainsFunc(cell.Numbers, func(n grid.Number) bool { return n.Relation != printed.Equal }) || n[1].Relation != printed.Equal {
		return nil, nil
	}
	return &reported.Interval{Low: n[0].Number, High: n[1].Number, Level: level, EitherSign: n[1].EitherSign}, estimate
}

// isUpperLimit reports whether a column is the second of a pair of limits.
func (t *table) isUpperLimit(r, c int) bool {
	before := 0
	for c--; c >= 0 && t.columns[r][c].role == limits && len(t.Rows[r].Cells[c].Numbers) == 1; c-- {
		before++
	}
	return before%2 == 1
}

// pairing is the column that holds the estimates of a column of intervals.
type pairing struct {
	column int // -1 if there is none
	isSure bool
}

// estimateColumn returns the column whose numbers most often lie in the middle
// of the intervals of another. The nearest on the left wins a tie.
func (t *table) estimateColumn(c int) pairing {
	headings := t.columns[len(t.Rows)-1]
	best, most := pairing{column: -1}, 0.0
	if headings[c].role != limits && headings[c].words&saysInterval == 0 {
		most = 3 // nothing but the numbers says that they are intervals
	}
	for _, other := range [...]int{c - 1, c - 2, c - 3, c - 4, c - 5, c + 1, c + 2} {
		if other < 0 || other >= t.Width || other < c && best.column >= 0 && slices.ContainsFunc(headings[other:c], func(h *column) bool { return h.role == limits }) {
			continue // the last has an interval of its own
		}
		centred, within, outside := t.placeIn(other, c)
		score, rows := centred-0.5*(within+outside), centred+within+outside
		isNamed := headings[other].role == estimates && headings[other].scale != reported.EffectSize && headings[c].role == limits &&
			(headings[c].scale == reported.UnknownScale || headings[c].scale == headings[other].scale)
		if isNamed {
			score += 0.6 * rows
		}
		if other == c-1 && headings[c].role == limits && headings[other].scale != reported.EffectSize {
			score += 0.8 * within
		}
		if score > most { // one that is further away must do clearly better
			isSure := outside <= 1+rows/12 && (isNamed && other == c-1 || centred >= 0.75*(rows-outside) && (isNamed || centred >= 3))
			// Columns under different headings are of different things, and a range is surely that only of an average.
			isApart := headings[c].span != nil && headings[other].span != nil && headings[c].span != headings[other].span && (other != c-1 || !isNamed)
			isRange := headings[c].words&(saysMedian|saysInterval) == saysMedian
			isSure = isSure && !isApart && (!isRange || has(normal(headings[other].name), "mean|means|median|average"))
			best, most = pairing{other, isSure}, 1.25*score+1.5
		}
	}
	return best
}

// placeIn counts the numbers of one column by where they lie in the intervals of another.
func (t *table) placeIn(numbers, intervals int) (centred, within, outside float64) {
	for r := range t.Rows {
		interval, own := t.limitsAt(r, intervals)
		n, ok := t.estimateAt(r, numbers)
		if !ok || interval == nil || own != nil {
			continue
		}
		low, high, x := interval.Low.AsPercent().Value.Float(), interval.High.AsPercent().Value.Float(), n.AsPercent().Value.Float()
		isAverageInRange := t.columns[r][intervals].words&saysMedian != 0 && t.columns[r][numbers].words&(saysMean|saysMedian) != 0
		switch {
		case x < min(low, high) || x > max(low, high):
			outside++
		case isAverageInRange || isCentred(x, low, high) || isCentred(math.Log(x), math.Log(low), math.Log(high)):
			centred++
		default:
			within++
		}
	}
	return centred, within, outside
}

// isCentred reports whether x lies in the middle third of an interval.
func isCentred(x, low, high float64) bool { return math.Abs(x-(low+high)/2) <= math.Abs(high-low)/6 }

// estimateAt returns the number that starts a cell, if it may be an estimate.
func (t *table) estimateAt(r, c int) (printed.Number, bool) {
	cell := t.own(r, c)
	if cell == nil || !cell.IsNumeric() || cell.Numbers[0].Relation != printed.Equal {
		return printed.Number{}, false
	}
	role, shape := t.columns[r][c].role, strings.ReplaceAll(bare(cell.Shape), "%", "")
	return cell.Numbers[0].Number, (role == unnamed || role == estimates || role == percentages) && (shape == "#" || shape == "#(#)" || shape == "#±#")
}

// readEffects reports each estimate with its interval, error, statistic and p-value.
func (t *table) readEffects() {
	estimateOf, comparisons := map[int]pairing{}, map[int]comparison{}
	for r := range t.Rows {
		var effects []*reported.Result // in the order of their columns
		for c := t.Keys; c < t.Width; c++ {
			effects = t.addPart(effects, r, c, estimateOf)
			if p := t.pAt(r, c); p != nil {
				if _, ok := comparisons[c]; !ok {
					comparisons[c] = t.comparisonFor(c)
				}
				effects = t.addP(effects, p, r, c)
				effects[len(effects)-1].Between = t.between(r, c, comparisons[c])
			}
		}
		for _, e := range effects {
			e.Allow(e.Stated | (t.notes.remarks|t.paper.Said)&^reported.NamedTests)
			if e.Stated&reported.NamedTests == 0 {
				e.Stated |= t.notes.remarks & reported.NamedTests
			}
			if e.P != nil || e.Interval != nil || e.Statistic != nil && e.Error != nil {
				t.Results = append(t.Results, e)
			}
		}
	}
}

// open returns the last effect, if it still lacks a part, and else starts another.
func open(effects []*reported.Result, cell *grid.Cell, lacks func(*reported.Result) bool) ([]*reported.Result, *reported.Result) {
	if len(effects) == 0 || !lacks(effects[len(effects)-1]) {
		effects = append(effects, &reported.Result{Cell: positionOf(cell)})
	}
	return effects, effects[len(effects)-1]
}

// addPart adds what a cell holds, other than a p-value, to the row's effects.
func (t *table) addPart(effects []*reported.Result, r, c int, estimateOf map[int]pairing) []*reported.Result {
	cell, heading := t.own(r, c), t.columns[r][c]
	if cell == nil {
		return effects
	}
	var e *reported.Result
	if b, se := t.errorAt(r, c); b != nil {
		effects, e = open(effects, cell, func(e *reported.Result) bool {
			return e.P == nil && e.Error == nil && (e.Interval == nil || e.Estimates[0].Cell == b.Cell)
		})
		e.Coefficient, e.Error = b, se
	}
	if interval, estimate := t.intervalAt(r, c, estimateOf); estimate != nil {
		// An interval may follow its p-value, unless it has one of its own further right.
		effects, e = open(effects, cell, func(e *reported.Result) bool {
			if e.P != nil && slices.ContainsFunc(t.columns[r][e.P.Column+1:c], func(h *column) bool { return h.role == pValues }) {
				return false // its own p-value was not read
			}
			return e.Interval == nil && (e.P == nil && (e.Error == nil || e.Coefficient.Column >= estimate.Column-2) || e.P != nil && (estimate.Column < e.P.Column || (!t.hasPAfter(r, c) || t.pComesFirst(r)) && estimate.Scale != reported.UnknownScale))
		})
		e.Interval, e.Estimates = interval, []*reported.Term{estimate}
	}
	statistic, df := t.statisticAt(r, c)
	if statistic != nil {
		effects, e = open(effects, cell, func(e *reported.Result) bool { return e.Statistic == nil && (e.P == nil || !t.hasPAfter(r, c)) })
		e.Statistic, e.Degrees = statistic, df
		if len(heading.family) > 1 && t.inCell[cell] == nil {
			e.Families = heading.family
		}
	}
	return effects
}

func (t *table) hasPAfter(r, c int) bool {
	return slices.ContainsFunc(t.columns[r][c:], func(h *column) bool { return h.role == pValues })
}

// pComesFirst reports whether each p-value of a row stands before its estimate.
func (t *table) pComesFirst(r int) bool {
	var order []role
	for _, h := range t.columns[r] {
		if h.role == pValues || h.role == estimates {
			order = append(order, h.role)
		}
	}
	return len(order) > 2 && order[0] == pValues && order[len(order)-1] == estimates && len(slices.Compact(slices.Clone(order))) == len(order)
}

// intervalAt returns an interval with its estimate, wherever that stands.
func (t *table) intervalAt(r, c int, estimateOf map[int]pairing) (*reported.Interval, *reported.Term) {
	interval, estimate := t.limitsAt(r, c)
	if interval == nil {
		return nil, nil
	}
	heading, l := t.columns[r][c], t.labels[r]
	if estimate == nil && heading.role != limits && (t.Rows[r].Label == "" && t.own(r, c).Shape[0] == '(' || is(l.text, "95 % ci|ci|95 % confidence interval|range|min max|iqr")) {
		if x, ok := t.estimateAt(r-1, c); ok && (l.own&saysMedian == 0 || t.labels[r-1].own&(saysMean|saysMedian) != 0) { // it is stacked below its estimate
			estimate = termAt(t.own(r-1, c), "estimate", x)
			estimate.Doubtful = t.Rows[r].Label != "" && l.own&saysMedian == 0 // the row above may not be its own
		}
	} else if estimate == nil {
		if _, ok := estimateOf[c]; !ok {
			estimateOf[c] = t.estimateColumn(c)
		}
		if x, ok := t.estimateAt(r, estimateOf[c].column); ok {
			estimate = termAt(t.own(r, estimateOf[c].column), "estimate", x)
			estimate.Doubtful = !estimateOf[c].isSure
		}
	}
	if estimate == nil {
		return nil, nil
	}
	named := t.columns[r][estimate.Column]
	said := heading.words | named.words | l.words
	if text := t.own(r, c).Text; strings.Contains(text, "ange") || strings.Contains(text, "IQR") {
		said |= saysMedian
	}
	if interval.Level > 0 {
		said |= saysInterval
	}
	estimate.Scale = cmp.Or(l.scale, named.scale, heading.scale)
	interval.IsRange = said&saysInterval == 0 && (said&saysMedian != 0 || estimate.Scale == reported.UnknownScale && (t.notes.words&saysInterval == 0 || t.notes.words&saysMedian != 0))
	interval.IsNamed = said&(saysInterval|saysMedian) != 0
	estimate.Doubtful = estimate.Doubtful || t.mayBeNoInterval(r, c, interval, estimate, said) || t.mayBeOfOtherNumber(r, c, interval, estimate, said)
	// A percent sign that only some of the three have is meant for all.
	if estimate.IsPercent() || interval.Low.IsPercent() || interval.High.IsPercent() {
		estimate.Number, interval.Low, interval.High = estimate.AsPercent(), interval.Low.AsPercent(), interval.High.AsPercent()
	}
	return interval, estimate
}

// errorAt returns the standard error in a cell, with its estimate.
func (t *table) errorAt(r, c int) (b, se *reported.Term) {
	cell, heading := t.own(r, c), t.columns[r][c]
	shape := strings.TrimSuffix(strings.TrimSuffix(cell.Shape, "(#~#)"), "(#,#)")
	switch x, ok := t.single(r, c); {
	case ok && heading.role == errorsOfEstimate && !t.isPooledError(r, c):
		for from := c - 1; from >= max(t.Keys, c-3) && b == nil; from-- {
			if estimate, ok := t.estimateAt(r, from); ok && (from == c-1 || t.columns[r][from].role == estimates) {
				// Of "B, β, SE" the error is that of the first, which is not standardised.
				if first, ok := t.estimateAt(r, from-1); ok && (is(normal(t.columns[r][from-1].name), "b") || has(normal(t.columns[r][from].name), "standardized|standardised")) {
					estimate, from = first, from-1
				}
				b, se = termAt(t.own(r, from), "estimate", estimate), termAt(cell, "SE", x)
			}
		}
	case heading.role == estimates && (heading.words|t.notes.words)&saysError != 0 && heading.words&saysDeviation == 0 && (shape == "#(#)" || shape == "#±#"):
		b, se = termAt(cell, "estimate", cell.Numbers[0].Number), termAt(cell, "SE", cell.Numbers[1].Number)
	}
	if b == nil || se.Relation != printed.Equal || b.Relation != printed.Equal || se.Value.Sign() < 0 {
		return nil, nil
	}
	b.Scale = t.columns[r][b.Column].scale
	b.MayBeStandardised = has(normal(t.columns[r][b.Column].name), "standardized|standardised")
	return b, se
}

// isPooledError reports whether an error follows the means of several groups, and so is of them all.
func (t *table) isPooledError(r, c int) bool {
	isGroup := func(c int) bool {
		_, ok := t.single(r, c)
		return ok && t.columns[r][c].role == unnamed && t.columns[r][c].words&saysMean == 0
	}
	return isGroup(c-1) && isGroup(c-2)
}

// statisticAt returns the test statistic in a cell, with its degrees of freedom.
func (t *table) statisticAt(r, c int) (*reported.Term, []reported.Degrees) {
	cell, heading := t.own(r, c), t.columns[r][c]
	if spelled := t.inCell[cell]; spelled != nil {
		return spelled.Statistic, spelled.Degrees
	}
	if heading.role != statistics || !cell.IsNumeric() || cell.Shape[0] != '#' || t.isRowOfP(r) {
		return nil, nil
	}
	s := termAt(cell, heading.name, cell.Numbers[0].Number)
	s.Family = heading.family[0]
	s.Doubtful = s.Family == reported.Normal && math.Abs(s.Value.Float()) > 100 // it is a sum of ranks, or has lost its point
	// A space may have split it, as in "4. 25".
	s.Doubtful = s.Doubtful || strings.HasPrefix(cell.Shape, "#.#") || strings.HasPrefix(cell.Shape, "##")
	df := cell.Numbers[1:]
	if len(df) == 0 && strings.Contains(heading.name, "(") {
		_, inside, _ := strings.Cut(heading.name, "(")
		df, _ = grid.Read(strings.ReplaceAll(inside, ",", "; "), printed.Notation{})
	}
	for _, other := range [...]int{c - 2, c - 1, c + 1, c + 2} {
		if beside := t.own(r, other); beside != nil && t.columns[r][other].role == degrees && len(df) < 2 && (t.columns[r][(other+c)/2].role == degrees || other == c-1 || other == c+1) {
			numbers, _ := grid.Read(strings.ReplaceAll(beside.Text, ",", "; "), printed.Notation{})
			df = append(slices.Clip(df), numbers...)
		}
	}
	var given reported.Degrees
	for _, n := range df {
		if n.Value.Sign() > 0 && n.Value.Float() < 1e12 && !n.IsPercent() {
			given = append(given, n.Number)
		}
	}
	if len(heading.family) == 1 && (len(given) == 2 && s.Family == reported.Fisher || len(given) == 1 && s.Family != reported.Fisher) {
		return s, []reported.Degrees{given}
	}
	return s, nil
}

// isRowOfP reports whether a row's label says that it holds p-values, whatever the headings say.
func (t *table) isRowOfP(r int) bool {
	return is(t.labels[r].text, "p|p value|p values|pvalue|p for trend|p trend|p for interaction")
}

// pAt returns the p-value in a cell.
func (t *table) pAt(r, c int) *reported.Term {
	cell := t.own(r, c)
	if spelled := t.inCell[cell]; spelled != nil {
		return spelled.P
	}
	if cell == nil || t.columns[r][c].role != pValues && !t.isRowOfP(r) {
		return nil
	}
	if is(normal(cell.Text), "ns|n s") {
		return termAt(cell, "p", printed.NotSignificant())
	}
	if !cell.IsNumeric() || len(cell.Numbers) != 1 || cell.Numbers[0].IsPercent() {
		return nil
	}
	p := cell.Numbers[0].Number
	if p.Value.Sign() < 0 || p.Value.Float() > 1 || p.Value.IsZero() && p.IsWhole() {
		return nil
	}
	if p.Value.IsZero() { // "< 0.00" is a program's way to print 0.00
		p.Relation = printed.Equal
	}
	if p.Relation == printed.Equal && strings.HasSuffix(t.columns[r][c].name, "<") {
		p.Relation = printed.Less
	}
	return termAt(cell, "p", p)
}

// mayTestSeveral reports whether the p-value of a row's last effect may test earlier ones too.
// Two that are under no common heading are more likely a crude and an adjusted estimate.
func (t *table) mayTestSeveral(effects []*reported.Result, p *column) bool {
	last := effects[len(effects)-1]
	untested := 0
	for _, e := range slices.Backward(effects[:len(effects)-1]) {
		if e.P != nil || e.Interval == nil || last.Interval == nil || e.Estimate().Scale != last.Estimate().Scale {
			break
		}
		untested++
		if span := t.columns[e.Row][e.Column].span; untested > 1 || span != nil && span != p.span && span == t.columns[last.Row][last.Column].span {
			return true
		}
	}
	return false
}

// addP adds a p-value to the effect before it, or as a result of its own.
func (t *table) addP(effects []*reported.Result, p *reported.Term, r, c int) []*reported.Result {
	cell, heading := t.own(r, c), t.columns[r][c]
	// One that follows the intervals or errors of several groups compares them, and tests none.
	severalGroups := len(effects) > 1 && effects[len(effects)-2].P == nil && (effects[len(effects)-2].Interval != nil || effects[len(effects)-2].Error != nil)
	effects, e := open(effects, cell, func(e *reported.Result) bool {
		ofGroup := e.Interval != nil && (e.Interval.IsRange || severalGroups && (e.Estimates[0].Scale == reported.UnknownScale || t.columns[r][e.Column].size > 0)) && e.Statistic == nil
		ofGroup = ofGroup || severalGroups && e.Error != nil && e.Coefficient.Scale == reported.UnknownScale && e.Statistic == nil
		hasOtherP := slices.ContainsFunc(t.columns[r][e.Column:c], func(h *column) bool { return h.role == pValues }) && (e.Interval != nil || e.Error != nil) && t.inCell[cell] == nil
		// A cell between them that was not read, as for want of a bracket, may be the one that it tests.
		hasOtherEstimate := e.Interval != nil && c-1 > e.Column && len(t.Rows[r].Cells[c-1].Numbers) == 3 && t.Rows[r].Cells[c-1].Column > e.Column && e.Estimates[0].Column == e.Column && len(t.Rows[r].Cells[e.Column].Numbers) == 3
		return e.P == nil && !ofGroup && !hasOtherP && !hasOtherEstimate && !t.pComesFirst(r) && (heading.role == pValues || t.inCell[cell] != nil)
	})
	e.P, e.Stated = p, heading.remarks|t.notes.calledBy(cell)|t.notes.calledBy(t.Rows[r].Cells[0])
	if spelled := t.inCell[cell]; spelled != nil {
		e.Stated |= spelled.Stated
	}
	if t.mayTestSeveral(effects, heading) {
		e.Stated |= reported.OfSeveral
	}
	// One in brackets is often a second kind, such as that of a trend.
	p.Doubtful = p.Doubtful || strings.Contains(cell.Shape, "(") || heading.words&saysTrend != 0 && e.Statistic == nil || t.mayTestOtherNumber(e, r, c)
	// A row that runs past the last heading has slipped, so its numbers are under the wrong ones.
	if _, ok := t.single(r, t.Width-1); ok && t.columns[r][t.Width-1].name == "" && heading.role == pValues {
		p.Doubtful = true
	}
	// If the next estimate has no p-value of its own, this one may test them both.
	if estimate := cmp.Or(e.Coefficient, e.Estimate()); estimate != nil && estimate.Row == r && r+1 < len(t.Rows) {
		below, next := t.own(r+1, c), t.own(r+1, estimate.Column)
		if (below == nil || below.Text == "") && next != nil && next.IsNumeric() && next.Shape == t.Rows[r].Cells[estimate.Column].Shape && next.Numbers[0].Value.Float() != 1 {
			e.Stated |= reported.OfSeveral
		}
		if cell.RowSpan > 2 { // it stands beside three levels or more
			e.Stated |= reported.OfSeveral
		}
	}
	return effects
}
