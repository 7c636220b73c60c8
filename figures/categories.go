package figures

import (
	"cmp"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"mkreport/figures/internal/svg"
)

const (
	sideLabelWidth  = 140
	slantLabelWidth = 150
)

// categoryTicks labels the categories along an axis of that length. Under the
// frame, they are slanted if they do not fit side by side.
func (s *scale) categoryTicks(length vg.Length) (ticks []plot.Tick, slanted bool) {
	if len(s.categories) == 0 {
		return nil, false
	}
	low, high := s.limits()
	perUnit := length / vg.Length(high-low)
	slot := length / vg.Length(len(s.categories))
	for i, name := range s.categories {
		tick := plot.Tick{Value: float64(i), Label: cmp.Or(name, " ")} // an empty label would make it a minor tick
		if s.centres != nil {
			tick.Value = s.centres[i]
		}
		ticks = append(ticks, tick)
	}
	width, lines, leading := vg.Length(sideLabelWidth), clamp(int(slot/svg.LineHeight), 1, 3), vg.Length(1)
	if s.role == X {
		if upright := wrapTicks(ticks, slot-6, 3); s.fitUpright(upright, length) {
			return spread(upright, low, high, func(label string) float64 { return float64((svg.Measure(label).X + 6) / perUnit) }), false
		}
		slanted, width, leading = true, slantLabelWidth, 1.3
		lines = clamp(int(slot/(leading*svg.LineHeight)), 1, 2)
	}
	var kept []plot.Tick
	for i := 0; i < len(ticks); i += int(math.Ceil(float64(leading * svg.LineHeight / slot))) {
		kept = append(kept, ticks[i])
	}
	room := func(label string) float64 { return float64(leading * svg.Measure(label).Y / perUnit) }
	return spread(wrapTicks(kept, width, lines), low, high, room), slanted
}

func wrapTicks(ticks []plot.Tick, width vg.Length, lines int) []plot.Tick {
	wrapped := make([]plot.Tick, len(ticks))
	for i, tick := range ticks {
		wrapped[i] = plot.Tick{Value: tick.Value, Label: svg.Wrap(tick.Label, width, lines)}
	}
	return wrapped
}

// fitUpright reports whether wrapping kept every word whole and within its slot.
func (s *scale) fitUpright(wrapped []plot.Tick, length vg.Length) bool {
	for i, tick := range wrapped {
		if strings.TrimSpace(strings.ReplaceAll(tick.Label, "\n", " ")) != s.categories[i] ||
			svg.Measure(tick.Label).X+4 > length/vg.Length(len(wrapped)) {
			return false
		}
	}
	return true
}

// spread moves ticks just so far apart that each label has its room.
func spread(ticks []plot.Tick, low, high float64, room func(label string) float64) []plot.Tick {
	edge := low
	for i, tick := range ticks {
		half := room(tick.Label) / 2
		if i > 0 || tick.Value != 0 { // the first of many categories may overhang
			ticks[i].Value = max(tick.Value, edge+half)
		}
		edge = ticks[i].Value + half
	}
	edge = high + room(ticks[len(ticks)-1].Label)/2
	for i := len(ticks) - 1; i >= 0; i-- {
		half := room(ticks[i].Label) / 2
		ticks[i].Value = max(low, min(ticks[i].Value, edge-half))
		edge = ticks[i].Value - half
	}
	return ticks
}
