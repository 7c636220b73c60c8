package figures

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"mkreport/figures/internal/svg"
)

// area is the inside of the frame, to which all marks are clipped. For a
// horizontal layer, across is the y axis and along is the x axis.
type area struct {
	draw.Canvas
	chart         *chart
	frame         *plot.Plot
	across, along func(coordinate float64) vg.Length
	horizontal    bool
}

func (c *chart) area(canvas draw.Canvas, frame *plot.Plot, horizontal bool) area {
	// Clipping loses its precision if a point lies too far out.
	near := func(place func(float64) vg.Length) func(float64) vg.Length {
		return func(at float64) vg.Length { return clamp(place(at), -1e9, 1e9) }
	}
	x, y := frame.Transforms(&canvas)
	if horizontal {
		x, y = y, x
	}
	return area{canvas, c, frame, near(x), near(y), horizontal}
}

// point places a position and a value, which are x and y unless the area is horizontal.
func (a area) point(position, value float64) vg.Point {
	return a.turn(a.across(position), a.along(value))
}

func (a area) turn(across, along vg.Length) vg.Point {
	if a.horizontal {
		return vg.Point{X: along, Y: across}
	}
	return vg.Point{X: across, Y: along}
}

// inside returns the point of the area that is nearest to p.
func (a area) inside(p vg.Point) vg.Point {
	return vg.Point{X: clamp(p.X, a.Min.X, a.Max.X), Y: clamp(p.Y, a.Min.Y, a.Max.Y)}
}

func (a area) lines(style draw.LineStyle, lines ...[]vg.Point) {
	clipped := a.ClipLinesXY(lines...)
	a.StrokeLines(style, clipped...)
	for _, line := range clipped {
		a.chart.labels.avoid(line...)
	}
}

// box returns what can be seen of the rectangle between two corners, which may be nothing.
func (a area) box(p, q vg.Point) []vg.Point {
	if !overlap(spanning(p, q), a.Rectangle) {
		return nil
	}
	r := spanning(a.inside(p), a.inside(q))
	return []vg.Point{r.Min, {X: r.Max.X, Y: r.Min.Y}, r.Max, {X: r.Min.X, Y: r.Max.Y}}
}

func spanning(p, q vg.Point) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: min(p.X, q.X), Y: min(p.Y, q.Y)}, Max: vg.Point{X: max(p.X, q.X), Y: max(p.Y, q.Y)}}
}

func overlap(r, s vg.Rectangle) bool {
	return r.Min.X <= s.Max.X && s.Min.X <= r.Max.X && r.Min.Y <= s.Max.Y && s.Min.Y <= r.Max.Y
}

// shapes fills polygons and then outlines them.
func (a area) shapes(fill color.Color, outline draw.LineStyle, polygons ...[]vg.Point) {
	for _, corners := range polygons {
		a.FillPolygon(fill, corners)
	}
	for _, corners := range polygons {
		if len(corners) > 0 {
			a.lines(outline, append(slices.Clip(corners), corners[0]))
		}
	}
}

func (a area) symbol(style draw.GlyphStyle, p vg.Point) {
	if a.Contains(p) {
		a.DrawGlyph(style, p)
		for _, reach := range []vg.Point{{X: symbolRadius}, {Y: symbolRadius}} {
			a.chart.labels.avoid(p.Sub(reach), p.Add(reach))
		}
	}
}

// arrowhead draws a head at tip that points along the unit vector direction.
func (a area) arrowhead(colour color.Color, tip, direction vg.Point) {
	back, side := tip.Sub(direction.Scale(6)), vg.Point{X: -direction.Y, Y: direction.X}.Scale(3.2)
	a.FillPolygon(colour, []vg.Point{tip, back.Add(side), back.Sub(side)})
}

// bounds draws an arrow from each of the rows that is a bound, and returns the others.
func (a area) bounds(colour color.Color, rows []int, positions, values coordinates) []int {
	if len(positions.bounds)+len(values.bounds) == 0 {
		return rows
	}
	var exact []int
	drawn := map[vg.Point]bool{}
	for _, row := range rows {
		direction := a.turn(vg.Length(positions.bounds[row]), vg.Length(values.bounds[row]))
		if direction == (vg.Point{}) {
			exact = append(exact, row)
			continue
		}
		from := a.point(positions.at[row], values.at[row])
		spot := vg.Point{X: vg.Length(math.Round(float64(from.X / 3))), Y: vg.Length(math.Round(float64(from.Y / 3)))}
		if !a.Contains(from) || drawn[spot] {
			continue
		}
		drawn[spot] = true
		direction = direction.Scale(1 / vg.Length(math.Hypot(float64(direction.X), float64(direction.Y))))
		foot, tip := vg.Point{X: direction.Y, Y: -direction.X}.Scale(3.5), a.inside(from.Add(direction.Scale(17)))
		a.lines(pen(colour, 1.3), []vg.Point{from.Add(foot), from.Sub(foot)}, []vg.Point{from, tip.Sub(direction.Scale(4))})
		a.arrowhead(colour, tip, direction)
	}
	return exact
}

// caption centres a label below a point, as nearly as the picture's edges allow.
func (a area) caption(label string, x, top vg.Length) {
	half := svg.Measure(label).X / 2
	a.text(label, vg.Point{X: clamp(x, half, svg.Width-half), Y: top}, draw.XCenter, draw.YTop)
}

func (a area) text(label string, at vg.Point, x draw.XAlignment, y draw.YAlignment) {
	a.FillText(a.chart.canvas.Style(x, y), at, label)
}
