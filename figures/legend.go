package figures

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"mkreport/figures/internal/svg"
)

// legend gives each series its look, and lists the named ones above the frame.
// Series of one name share a colour and an entry, whatever their layers.
type legend struct {
	title   string
	entries []legendEntry
	colours []string          // the series, in order of their colours
	cues    map[Kind][]string // and in order of their second cues
}

type legendEntry struct {
	name    string
	samples []func(area, vg.Point)
}

// sampler draws a piece of a series, centred on a point.
type sampler func(a area, look look, centre vg.Point)

const sampleWidth = 24

func lineSample(a area, look look, centre vg.Point) {
	a.StrokeLine2(look.line(lineWidth), centre.X-sampleWidth/2, centre.Y, centre.X+sampleWidth/2, centre.Y)
}

func symbolSample(a area, look look, centre vg.Point) { a.DrawGlyph(look.symbol(symbolRadius), centre) }

func swatch(a area, centre vg.Point) []vg.Point {
	half := vg.Point{X: sampleWidth/2 - 2, Y: 5}
	return a.box(centre.Sub(half), centre.Add(half))
}

// looks returns the look of each of a layer's series.
func (c *chart) looks(l *layer, g groups, sample sampler) []look {
	legend := &c.legend
	if legend.cues == nil {
		legend.cues = map[Kind][]string{}
	}
	looks := make([]look, len(g.names))
	for i, name := range g.names {
		// The first unnamed layer of each kind has one colour, the second another,
		// except that a line must stand out against bars.
		ordinal, key := slices.Index(c.ofKind(l.Kind), l), name
		if name == "" {
			key = fmt.Sprintln(ordinal, l.Kind == Bar || l.Kind == Histogram || l.Kind == Density)
		}
		if isBand := l.Kind == Band || l.Kind == StepBand; name != "" || !isBand {
			legend.colours, ordinal = enlist(legend.colours, key)
		}
		look := look{colour: palette[ordinal%len(palette)]}
		legend.cues[l.Kind], look.cue = enlist(legend.cues[l.Kind], key)
		looks[i] = look
		if name == "" || sample == nil {
			continue
		}
		if legend.find(name) < 0 {
			legend.entries = append(legend.entries, legendEntry{name: name})
		}
		entry := &legend.entries[legend.find(name)]
		entry.samples = append(entry.samples, func(a area, centre vg.Point) { sample(a, look, centre) })
	}
	return looks
}

// enlist returns a list that holds key, and its place there.
func enlist(list []string, key string) ([]string, int) {
	if at := slices.Index(list, key); at >= 0 {
		return list, at
	}
	return append(list, key), len(list)
}

func (l *legend) find(name string) int {
	return slices.IndexFunc(l.entries, func(entry legendEntry) bool { return entry.name == name })
}

// draw sets the entries in lines from top, and returns the bottom.
func (l *legend) draw(page area, indent, top vg.Length) vg.Length {
	if len(l.entries) == 0 {
		return top
	}
	const right, gap = svg.Width - margin, 12
	entries := l.entries
	if l.title != "" {
		entries = slices.Insert(entries, 0, legendEntry{name: l.title + ":"})
	}
	indent = min(indent, svg.Width/6)
	x, bottom := indent, top
	page.chart.canvas.Part("legend", func() {
		for _, entry := range entries {
			var lead vg.Length
			if entry.samples != nil {
				lead = sampleWidth + 5
			}
			name := svg.Wrap(entry.name, right-indent-lead, 3)
			size := svg.Measure(name)
			if x > indent && x+lead+size.X > right {
				x, top = indent, bottom
			}
			for _, sample := range entry.samples {
				sample(page, vg.Point{X: x + sampleWidth/2, Y: top - svg.LineHeight/2})
			}
			page.text(name, vg.Point{X: x + lead, Y: top}, draw.XLeft, draw.YTop)
			x, bottom = x+lead+size.X+gap, min(bottom, top-size.Y-1)
		}
	})
	return bottom - margin
}
