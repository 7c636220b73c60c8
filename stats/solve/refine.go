package solve

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"mkreport/stats/wide"
)

// totals also returns the largest doubt that dividing a panel could reduce.
func (in *integration) totals() (area, size, doubt, worst wide.Number) {
	for i := range in.panels {
		p := &in.panels[i]
		area, size, doubt = area.Add(p.area), size.Add(p.size), doubt.Add(p.doubt)
		if !p.final {
			worst = wide.Max(worst, p.doubt)
		}
	}
	return area, size, doubt, worst
}

func (in *integration) refine() (wide.Number, error) {
	record, recordPanels := wide.New(math.Inf(1)), 0
	for {
		area, size, doubt, worst := in.totals()
		scale := wide.Max(area.Abs(), size.Scale(cancelling))
		// A value such as e^(−10⁹) carries the rounding of its logarithm.
		rounding := min(1, 1e-15*math.Abs(size.Log()))
		within := func(tolerance float64) bool { return !scale.Scale(max(tolerance, rounding)).Less(doubt) }
		if relative := doubt.Div(scale); relative.Less(record.Scale(0.5)) || !within(acceptable) {
			record, recordPanels = relative, len(in.panels)
		}
		stalled := len(in.panels) > recordPanels*3/2+8
		exhausted := len(in.panels) > maxPanels || !doubt.Less(worst.Scale(1e5)) && !worst.IsInf()
		switch {
		case within(aim), within(acceptable) && (stalled || exhausted):
			if in.followCrests() || in.sweep() {
				continue
			}
			if area.Abs().Less(size.Scale(1e-15)) { // all that is left of cancellation is rounding
				return wide.Number{}, nil
			}
			return area, nil
		case exhausted:
			return wide.Number{}, in.failure()
		}
		threshold := worst.Scale(0.25)
		in.divide(func(p *panel) bool { return !p.final && !p.doubt.Less(threshold) })
	}
}

// divide cuts each chosen panel in two, and reports whether it could cut any.
func (in *integration) divide(chosen func(*panel) bool) bool {
	before := len(in.panels)
	for i := range before {
		if !chosen(&in.panels[i]) {
			continue
		}
		p, count := in.panels[i], len(in.panels)
		in.panels[i].final, in.panels[i].crest = true, false
		if !(min(p.start, p.stop) < p.cut && p.cut < max(p.start, p.stop)) {
			continue
		}
		if err := in.coverAll([]float64{p.start, p.cut, p.stop}); err != nil {
			in.panels, in.obstacle = in.panels[:count], cmp.Or(in.obstacle, err)
			continue
		}
		last := len(in.panels) - 1
		in.panels[i], in.panels = in.panels[last], in.panels[:last]
	}
	return len(in.panels) > before
}

// followCrests looks into sharp crests, however negligible they seem.
func (in *integration) followCrests() bool {
	const most = 100
	return in.divide(func(p *panel) bool {
		if p.crest {
			in.followed++
		}
		return p.crest && in.followed <= most
	})
}

// sweep samples the range closely if the area lies in a narrow peak, because
// an integrand with one such peak often has others. In an infinite range it
// reaches three times as far from 0 as the peak.
func (in *integration) sweep() bool {
	if in.swept {
		return false
	}
	in.swept = true
	const pieces = 48
	peak := slices.MaxFunc(in.panels, func(p, q panel) int { return p.size.Cmp(q.size) })
	low, high := in.gaps[0], in.gaps[1]
	if reach := 3 * math.Abs(peak.stop); !isFinite(high - low) {
		low, high = max(low, -reach), min(high, reach)
	}
	widest := high/pieces - low/pieces
	width := math.Abs(peak.stop - peak.start)
	atGap := slices.ContainsFunc(in.gaps, func(gap float64) bool { return math.Abs(gap-peak.start) < 2*width })
	if atGap || !(width < 2*widest) {
		return false
	}
	tooWide := func(p *panel) bool {
		from, to := max(low, min(p.start, p.stop)), min(high, max(p.start, p.stop))
		if !(to-from > 1.5*widest) || !isFinite(to-from) {
			return false
		}
		p.cut = between(from, to, 0.5)
		return true
	}
	divided := false
	for in.divide(tooWide) {
		divided = true
	}
	return divided
}

func (in *integration) worst() panel {
	return slices.MaxFunc(in.panels, func(p, q panel) int { return p.doubt.Cmp(q.doubt) })
}

// singularity returns the point on which the panels have closed in, if there is one.
func (in *integration) singularity() (x float64, found bool) {
	worst := in.worst()
	reach := 1e-9 * math.Abs(worst.stop)
	if !(math.Abs(worst.stop-worst.start) < reach) {
		return 0, false
	}
	if i := slices.IndexFunc(in.gaps, func(gap float64) bool { return math.Abs(gap-worst.stop) < 2*reach }); i >= 0 {
		return in.gaps[i], true
	}
	size := Func(func(x float64) (wide.Number, error) {
		y, err := in.f(x)
		return y.Abs(), err
	})
	top, err := crest{size.at(worst.stop - reach), size.at(worst.stop), size.at(worst.stop + reach)}.climb(size)
	return top.x, err == nil && in.gaps[0] < top.x && top.x < in.gaps[1]
}

func (in *integration) failure() error {
	worst := in.worst()
	switch {
	case in.obstacle != nil:
		return in.obstacle
	case worst.steep && worst.final && (!isFinite(worst.start) || in.finiteAt(worst.start).err != nil):
		return fmt.Errorf("%w at %.10g", ErrDiverges, worst.start)
	}
	return fmt.Errorf("%w near %.6g; it may diverge or oscillate without end there, or the formula may lose its digits", ErrInaccurate, worst.start)
}
