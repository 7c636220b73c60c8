// Package figures draws tables as SVG and PNG.
//
// A [Figure] is a stack of layers on one pair of axes, in one panel or several. A [Layer] is a kind of
// mark, a table, and the roles that the table's columns play.
//
// [Draw] passes a figure through the internal packages, each of which imports
// only those below it:
//
//   - mark has one function for each kind of layer, which reads the layer's
//     columns and leaves a painter on the chart.
//   - layout makes room for legend, ticks and labels, and calls the painters.
//   - chart holds what the layers share: the scales, the series and their lanes.
//   - guide draws what explains the marks: axes, legend, colour key and tables.
//   - panel is the area in which marks are painted, clipped and condensed.
//   - scale turns cells into coordinates, and chooses ticks.
//   - canvas measures text, records the picture and writes it.
package figures

import (
	"cmp"
	"errors"
	"fmt"

	"gonum.org/v1/plot/vg"

	"mkreport/figures/internal/canvas"
	"mkreport/figures/internal/chart"
	"mkreport/figures/internal/layout"
	"mkreport/figures/internal/scale"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// Figure describes one picture. All its texts are plain text.
type Figure struct {
	X, Y   Axis
	Z      Axis // the colour key of a heat map or contour
	Layers []Layer
	// Alt describes the picture to a reader who cannot see it.
	// If it is empty, a description is made from the layers.
	Alt string
	// Width and Height are the printed size in millimetres. Each 0 leaves one to the
	// layout. Text is 9 pt at any size.
	Width, Height float64
	// FacetColumns is the number of panels in a row, or 0 for a grid that is nearly square.
	FacetColumns int
	Notation     Notation
	// Footnote is a line under the figure, such as a test that belongs with the picture.
	Footnote string
}

// Notation says how the numbers beside a forest are written.
type Notation struct {
	Style        printed.Style
	IntervalName string // in the heading of the estimates, such as "95% CI"; default: "interval"
}

// Axis describes one axis.
type Axis struct {
	Label    string // default: the heading of the first column drawn on it
	Log      bool
	Min, Max *wide.Number // default: the range of the data
	// Reversed makes the axis run leftwards or downwards. So does a Min above the Max.
	Reversed bool
	// Ends says under the x axis what its left and right mean, such as which arm is better.
	Ends [2]string
}

// Layer is one set of marks.
type Layer struct {
	Kind    Kind
	Table   *result.Table
	Columns map[Role]string // the name of the column that plays each role
	Label   string          // its entry in the legend, or the text beside a mark or rule
	// Left and Right name columns that a forest prints as text, before its intervals and after its estimates.
	Left, Right []string
}

// Role is what a column does in a layer. It is also the key in a study.
type Role string

// The roles.
const (
	X    Role = "x"
	Y    Role = "y"
	Z    Role = "z"    // the height of a heat map or contour
	Low  Role = "low"  // the lower end of a band or interval
	High Role = "high" // the upper end
	By   Role = "by"   // one colour and legend entry for each category
	Text Role = "text" // a label beside each point

	Facet  Role = "facet"  // one panel for each category; a layer with none is drawn in all
	Group  Role = "group"  // the heading under which a forest lists a row
	Weight Role = "weight" // the area of a forest's squares
	Count  Role = "count"  // how many are censored at a time
)

// Kind is a kind of mark, spelled as in a study.
type Kind string

// Drawing is a drawn figure.
type Drawing struct {
	// SVG is one svg element, fit to stand inside a page or alone in a file.
	SVG []byte
	Alt string
	// Notes say what the picture leaves out or condenses, in whole sentences.
	Notes []string
	// Width and Height are the printed size in points, at which the text is 9 pt.
	Width, Height float64

	picture *canvas.Canvas
}

// Standalone returns the figure as an SVG file of its printed size, in the plain
// form that word processors and drawing programs read.
func (d Drawing) Standalone() []byte { return d.canvas().Standalone(d.Alt) }

// PNG returns the figure on white, at dpi pixels to the printed inch. It takes
// no font from the machine, so the same figure gives the same bytes.
func (d Drawing) PNG(dpi int) ([]byte, error) {
	if dpi < 10 {
		return nil, fmt.Errorf("a PNG needs at least 10 pixels to the inch, not %d", dpi)
	}
	return d.canvas().PNG(float64(dpi))
}

// Size returns Width and Height.
func (d Drawing) Size() (width, height float64) { return d.Width, d.Height }

// MissingGlyphs returns the characters that [Drawing.PNG] shows as empty boxes. Its
// font covers Latin, Greek, Cyrillic and Hebrew letters and common signs.
func (d Drawing) MissingGlyphs() string { return string(d.canvas().MissingGlyphs()) }

// canvas returns the picture, which is blank unless [Draw] made it.
func (d Drawing) canvas() *canvas.Canvas {
	return cmp.Or(d.picture, &canvas.Canvas{Width: 100, Height: 100})
}

// Steps estimates the cost of drawing the figure, for a budget of package work.
func (f Figure) Steps() float64 {
	const perLayer, perCell = 200_000, 40
	var once, inEachPanel float64
	panels := 1
	for _, l := range f.Layers {
		inEachPanel += perLayer
		if l.Table == nil {
			continue
		}
		cells := perCell * float64(l.Table.Len()) * float64(cmp.Or(len(l.Columns), len(l.Table.Columns)))
		if facet := l.Table.Get(l.Columns[Facet]); facet == nil {
			inEachPanel += cells
		} else if factor, err := facet.Factor(); err == nil {
			once, panels = once+cells, max(panels, min(len(factor.Levels), chart.MaxPanels))
		}
	}
	return once + inEachPanel*float64(panels)
}

// Draw draws the figure. The id, unique on its page, prefixes the ids in the SVG.
func Draw(id string, figure Figure) (Drawing, error) {
	if len(figure.Layers) == 0 {
		return Drawing{}, errors.New("the figure has no layer; give it a kind and a table")
	}
	for _, length := range []float64{figure.Width, figure.Height} {
		if length != 0 && !(length >= 25 && length <= 2000) {
			return Drawing{}, fmt.Errorf("size: a side is from 25 to 2000 mm long, not %v; an inch is 25.4 mm, and a journal's column about 85", length)
		}
	}
	layers := make([]*chart.Layer, len(figure.Layers))
	for i, given := range figure.Layers {
		var err error
		if layers[i], err = bind(given); err != nil {
			return Drawing{}, chart.Blame(i, len(layers), err)
		}
	}
	c, err := chart.Compose(layers, chart.Notation(figure.Notation), scale.Axis(figure.X), scale.Axis(figure.Y), scale.Axis(figure.Z))
	if err != nil {
		return Drawing{}, err
	}
	c.Footnote = canvas.Clean(figure.Footnote)
	alt := cmp.Or(canvas.Clean(figure.Alt), c.Describe())
	asked := layout.Request{Width: vg.Length(figure.Width) * vg.Millimeter, Height: vg.Length(figure.Height) * vg.Millimeter, Columns: max(0, figure.FacetColumns)}
	if err := layout.Draw(c, asked); err != nil {
		return Drawing{}, err
	}
	picture := c.Page.Canvas // a copy, so that the chart and its coordinates can be freed
	return Drawing{
		SVG: picture.Inline(id, alt), Alt: alt, Notes: c.Page.Notes, picture: &picture,
		Width: float64(picture.Width * picture.Unit()), Height: float64(picture.Height * picture.Unit()),
	}, nil
}
