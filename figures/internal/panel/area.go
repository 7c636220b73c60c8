// Package panel is the area in which marks are painted. It clips them, condenses
// those that are too many, and keeps labels clear of them.
package panel

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"mkreport/figures/internal/canvas"
	"mkreport/figures/internal/scale"
)

// Margin is the room left around a picture.
const Margin = 4

// Page is what the panels of a figure share.
type Page struct {
	Canvas     canvas.Canvas
	Panels     int
	Notes      []string
	Beyond     int // how many points lie outside the ranges that the author gave
	Unlabelled int // how many labels found no room
}

// Note tells the reader, once, of something left out or condensed.
func (p *Page) Note(format string, args ...any) {
	p.Notes, _ = Enlist(p.Notes, fmt.Sprintf(format, args...))
}

// Enlist returns a list that holds key, and its place there.
func Enlist(list []string, key string) ([]string, int) {
	if at := slices.Index(list, key); at >= 0 {
		return list, at
	}
	return append(list, key), len(list)
}

// Area is the inside of a panel, to which all marks are clipped. For a
// horizontal layer, across is the y axis and along is the x axis.
type Area struct {
	draw.Canvas
	Page          *Page
	Index         int // of the panel
	Labels        *Labels
	Across, Along func(coordinate float64) vg.Length
	horizontal    bool
	rising        vg.Point // the signs of the directions in which x and y grow
}

// Area returns a panel that spans the two scales.
func (p *Page) Area(frame vg.Rectangle, x, y *scale.Scale) Area {
	place := func(s *scale.Scale, from, to vg.Length) (func(float64) vg.Length, vg.Length) {
		fraction, sign := s.Mapping(), vg.Length(1)
		if s.Descends() {
			sign = -1
		}
		return func(at float64) vg.Length {
			// Clipping loses its precision if a point lies too far out, and rounding must not push an end of the range outside.
			share := fraction(at)
			if share == 1 {
				return to
			}
			return scale.Clamp(from+vg.Length(share)*(to-from), -1e9, 1e9)
		}, sign
	}
	a := Area{Canvas: draw.Canvas{Canvas: &p.Canvas, Rectangle: frame}, Page: p, Labels: new(Labels)}
	a.Across, a.rising.X = place(x, frame.Min.X, frame.Max.X)
	a.Along, a.rising.Y = place(y, frame.Min.Y, frame.Max.Y)
	return a
}

// towards turns a change of position and of value into a direction on the page.
func (a Area) towards(position, value float64) vg.Point {
	direction := a.Turn(vg.Length(position), vg.Length(value))
	return vg.Point{X: direction.X * a.rising.X, Y: direction.Y * a.rising.Y}
}

// Turned returns the area for a layer that may lie on its side.
func (a Area) Turned(horizontal bool) Area {
	if horizontal {
		a.Across, a.Along, a.horizontal = a.Along, a.Across, true
	}
	return a
}

// Point places a position and a value, which are x and y unless the area is horizontal.
func (a Area) Point(position, value float64) vg.Point {
	return a.Turn(a.Across(position), a.Along(value))
}

// Turn makes a point of lengths across and along the layer.
func (a Area) Turn(across, along vg.Length) vg.Point {
	if a.horizontal {
		return vg.Point{X: along, Y: across}
	}
	return vg.Point{X: across, Y: along}
}

// Inside returns the point of the area that is nearest to p.
func (a Area) Inside(p vg.Point) vg.Point {
	return vg.Point{X: scale.Clamp(p.X, a.Min.X, a.Max.X), Y: scale.Clamp(p.Y, a.Min.Y, a.Max.Y)}
}

// Lines strokes what can be seen of the lines.
func (a Area) Lines(style draw.LineStyle, lines ...[]vg.Point) {
	clipped := a.ClipLinesXY(lines...)
	a.StrokeLines(style, clipped...)
	for _, line := range clipped {
		a.Labels.avoid(line...)
	}
}

// Box returns what can be seen of the rectangle between two corners, which may be nothing.
func (a Area) Box(p, q vg.Point) []vg.Point {
	if !Overlap(Spanning(p, q), a.Rectangle) {
		return nil
	}
	r := Spanning(a.Inside(p), a.Inside(q))
	return []vg.Point{r.Min, {X: r.Max.X, Y: r.Min.Y}, r.Max, {X: r.Min.X, Y: r.Max.Y}}
}

// Spanning returns the rectangle between two corners.
func Spanning(p, q vg.Point) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: min(p.X, q.X), Y: min(p.Y, q.Y)}, Max: vg.Point{X: max(p.X, q.X), Y: max(p.Y, q.Y)}}
}

// Overlap reports whether two rectangles meet.
func Overlap(r, s vg.Rectangle) bool {
	return r.Min.X <= s.Max.X && s.Min.X <= r.Max.X && r.Min.Y <= s.Max.Y && s.Min.Y <= r.Max.Y
}

// Shapes fills polygons and then outlines them.
func (a Area) Shapes(fill color.Color, outline draw.LineStyle, polygons ...[]vg.Point) {
	for _, corners := range polygons {
		a.FillPolygon(fill, corners)
	}
	for _, corners := range polygons {
		if len(corners) > 0 {
			a.Lines(outline, append(slices.Clip(corners), corners[0]))
		}
	}
}

// Symbol draws a symbol, if its centre can be seen.
func (a Area) Symbol(style draw.GlyphStyle, p vg.Point) {
	if a.Contains(p) {
		style.Radius *= a.Page.Canvas.MarkScale()
		a.DrawGlyph(style, p)
		for _, reach := range []vg.Point{{X: SymbolRadius}, {Y: SymbolRadius}} {
			a.Labels.avoid(p.Sub(reach), p.Add(reach))
		}
	}
}

// arrowhead draws a head at tip that points along the unit vector direction.
func (a Area) arrowhead(colour color.Color, tip, direction vg.Point) {
	back, side := tip.Sub(direction.Scale(6)), vg.Point{X: -direction.Y, Y: direction.X}.Scale(3.2)
	a.FillPolygon(colour, []vg.Point{tip, back.Add(side), back.Sub(side)})
}

// Bounds draws an arrow from each of the rows that is a bound, and returns the others.
func (a Area) Bounds(colour color.Color, rows []int, positions, values scale.Coordinates) []int {
	if len(positions.Bounds)+len(values.Bounds) == 0 {
		return rows
	}
	var exact []int
	drawn := map[vg.Point]bool{}
	for _, row := range rows {
		direction := a.towards(positions.Bounds[row], values.Bounds[row])
		if direction == (vg.Point{}) {
			exact = append(exact, row)
			continue
		}
		from := a.Point(positions.At[row], values.At[row])
		spot := vg.Point{X: vg.Length(math.Round(float64(from.X / 3))), Y: vg.Length(math.Round(float64(from.Y / 3)))}
		if !a.Contains(from) || drawn[spot] {
			continue
		}
		drawn[spot] = true
		direction = direction.Scale(1 / vg.Length(math.Hypot(float64(direction.X), float64(direction.Y))))
		foot, tip := vg.Point{X: direction.Y, Y: -direction.X}.Scale(3.5), a.Inside(from.Add(direction.Scale(17)))
		a.Lines(Pen(colour, 1.3), []vg.Point{from.Add(foot), from.Sub(foot)}, []vg.Point{from, tip.Sub(direction.Scale(4))})
		a.arrowhead(colour, tip, direction)
	}
	return exact
}

// Caption centres a label below a point, as nearly as the picture's edges allow.
func (a Area) Caption(label string, x, top vg.Length) {
	half := canvas.Measure(label).X / 2
	a.Text(label, vg.Point{X: scale.Clamp(x, half, a.Page.Canvas.Width-half), Y: top}, draw.XCenter, draw.YTop)
}

// Text sets a label, aligned to a point.
func (a Area) Text(label string, at vg.Point, x draw.XAlignment, y draw.YAlignment) {
	a.Page.Canvas.Text(label, at, canvas.TextStyle{X: x, Y: y})
}

// Whisker draws a row's interval. An end beyond the frame, or a bound, gets an arrowhead.
func (a Area) Whisker(colour color.Color, position float64, low, high scale.Coordinates, row int) {
	if math.IsNaN(low.At[row]) || math.IsNaN(high.At[row]) {
		return
	}
	from, to := a.Point(position, low.At[row]), a.Point(position, high.At[row])
	if !a.Contains(a.Turn(a.Across(position), a.Center().Dot(a.Turn(0, 1)))) {
		return
	}
	a.Lines(Pen(colour, 1.3), []vg.Point{from, to})
	for i, end := range []vg.Point{from, to} {
		direction := a.towards(0, []scale.Coordinates{low, high}[i].Bounds[row])
		if !a.Contains(end) {
			direction = a.Turn(0, vg.Length(math.Copysign(1, float64(end.Sub(a.Center()).Dot(a.Turn(0, 1))))))
		}
		if direction != (vg.Point{}) {
			a.arrowhead(colour, a.Inside(end), direction)
		}
	}
}

// MarkCut puts an arrowhead where the frame cuts a bar short, since it would seem to end there.
func (a Area) MarkCut(position, value float64) {
	end := a.Point(position, value)
	if cut := end.Sub(a.Inside(end)); cut.Dot(a.Turn(1, 0)) == 0 && cut.Dot(cut) > 0.01 {
		a.arrowhead(Ink, a.Inside(end), cut.Scale(1/vg.Length(math.Sqrt(float64(cut.Dot(cut))))))
	}
}
