package figures

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// ink is drawn in the colour of the page's text.
var ink = color.NRGBA{A: 255}

// palette follows the hues of Okabe and Ito, which stay apart under the common
// kinds of colour blindness, in middle tones that show on white and on black.
var palette = []color.NRGBA{
	{0x2b, 0x7b, 0xc8, 255}, {0xd9, 0x5f, 0x18, 255}, {0x12, 0x9c, 0x78, 255}, {0xc4, 0x6c, 0xa4, 255},
	{0xb8, 0x8c, 0x08, 255}, {0x3c, 0x9f, 0xcc, 255}, {0x88, 0x88, 0x88, 255},
}

// The second cues. Their counts share no factor with the palette's, so pairs do not soon repeat.
var (
	dashPatterns = [][]vg.Length{nil, {6, 3}, {1.8, 2.4}, {8, 2.5, 2, 2.5}, {12, 4}}
	fillTints    = []float64{0.8, 0.4, 0.12, 0.6}
	symbols      = []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.PyramidGlyph{}, draw.BoxGlyph{}, bold{draw.CrossGlyph{}},
		bold{draw.RingGlyph{}}, bold{draw.PlusGlyph{}}, bold{draw.TriangleGlyph{}}, bold{draw.SquareGlyph{}},
	}
)

// bold draws an outlined glyph with a heavier pen than the hairline that gonum fixes.
type bold struct{ draw.GlyphDrawer }

type boldCanvas struct{ vg.Canvas }

func (c boldCanvas) SetLineWidth(vg.Length) { c.Canvas.SetLineWidth(1.2) }

func (b bold) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	b.GlyphDrawer.DrawGlyph(&draw.Canvas{Canvas: boldCanvas{c.Canvas}, Rectangle: c.Rectangle}, style, at)
}

// look is how one series is drawn.
type look struct {
	colour color.NRGBA
	cue    int // its place among the series of its kind, which picks the dashes, symbol or tint
}

func (l look) line(width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: l.colour, Width: width, Dashes: dashPatterns[l.cue%len(dashPatterns)]}
}

func (l look) symbol(radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: l.colour, Radius: radius, Shape: symbols[l.cue%len(symbols)]}
}

func (l look) fill(strength float64) color.NRGBA {
	return tint(l.colour, strength*fillTints[l.cue%len(fillTints)])
}

// tint lets the page show through, so that a weak colour is pale on white and dim on black.
func tint(colour color.NRGBA, opacity float64) color.NRGBA {
	colour.A = uint8(math.Round(255 * opacity))
	return colour
}

func pen(colour color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: colour, Width: width}
}
