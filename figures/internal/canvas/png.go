package canvas

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"sync"

	"mkreport/internal/base/memory"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"git.sr.ht/~sbinet/gg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot/vg"
)

// maxPixels bounds the memory of a PNG. A picture with more gets a lower resolution.
const maxPixels = 50e6

// fonts holds Liberation Sans, which has Arial's widths, by whether it is bold.
var fonts = sync.OnceValues(func() (map[bool]*sfnt.Font, error) {
	regular, err := sfnt.Parse(liberationsansregular.TTF)
	if err != nil {
		return nil, err
	}
	bold, err := sfnt.Parse(liberationsansbold.TTF)
	return map[bool]*sfnt.Font{false: regular, true: bold}, err
})

// MissingGlyphs returns the characters of the picture that a PNG shows as empty boxes.
func (c *Canvas) MissingGlyphs() (missing []rune) {
	faces, err := fonts()
	for _, item := range c.items {
		l, isText := item.(line)
		if !isText || err != nil {
			continue
		}
		for _, piece := range l.pieces(1) {
			for _, r := range norm.NFC.String(piece.text) {
				if glyphOf(faces[l.Bold], r).index == 0 && !slices.Contains(missing, r) {
					missing = append(missing, r)
				}
			}
		}
	}
	return missing
}

// glyph is an outline of a font, scaled and then raised by a share of the em.
type glyph struct {
	index       sfnt.GlyphIndex // 0 is the empty box
	scale, rise float64
}

// glyphOf makes a superscript or subscript that the font lacks from the ordinary character.
func glyphOf(face *sfnt.Font, r rune) glyph {
	index, err := face.GlyphIndex(nil, r)
	switch {
	case err != nil:
		return glyph{scale: 1}
	case index != 0 || r < '⁰' || r > 'ₜ':
		return glyph{index: index, scale: 1}
	}
	plain := []rune(norm.NFKC.String(string(r)))[0]
	if plain == r {
		return glyph{scale: 1}
	}
	small := glyph{glyphOf(face, plain).index, 0.6, 0.3}
	if r >= '₀' {
		small.rise = -0.12
	}
	return small
}

// PNG returns the picture on white, at dpi pixels to the inch.
func (c *Canvas) PNG(dpi float64) ([]byte, error) {
	faces, err := fonts()
	if err != nil {
		return nil, fmt.Errorf("the font of figures: %w", err)
	}
	zoom := min(float64(c.Unit())/72*dpi, math.Sqrt(maxPixels/float64(c.Width*c.Height)))
	width, height := int(math.Round(float64(c.Width)*zoom)), int(math.Round(float64(c.Height)*zoom))
	pixels := &image.RGBA{Pix: memory.Make[uint8](4 * width * height), Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
	draw.Draw(pixels, pixels.Rect, image.White, image.Point{}, draw.Src)
	r := raster{Context: gg.NewContextForRGBA(pixels), zoom: zoom}
	r.SetLineCapButt()
	r.Scale(zoom, zoom)
	for _, item := range c.items {
		switch item := item.(type) {
		case *shape:
			r.shape(item)
		case line:
			for _, piece := range item.pieces(c.textSize()) {
				if err := r.text(piece, faces[item.Bold]); err != nil {
					return nil, fmt.Errorf("the text %q: %w", piece.text, err)
				}
			}
		}
	}
	return encodePNG(pixels, zoom*72/float64(c.Unit())), nil
}

// raster paints in the picture's units, with y pointing down.
type raster struct {
	*gg.Context
	zoom   float64 // pixels to a unit
	buffer sfnt.Buffer
}

func (r *raster) shape(s *shape) {
	for _, step := range s.path {
		x, y := float64(step.to.X), float64(-step.to.Y)
		switch step.kind {
		case vg.MoveComp:
			r.MoveTo(x, y)
		case vg.LineComp:
			r.LineTo(x, y)
		case vg.ArcComp:
			r.DrawArc(x, y, float64(step.radius), 0, -2*math.Pi)
		case vg.CloseComp:
			r.ClosePath()
		}
	}
	r.SetColor(s.colour)
	if s.width == 0 {
		r.Fill()
		return
	}
	// A pen is measured in pixels, whatever the transformation.
	var dashes []float64
	for _, dash := range s.dashes {
		dashes = append(dashes, float64(dash)*r.zoom)
	}
	r.SetDash(dashes...)
	r.SetLineWidth(float64(s.width) * r.zoom)
	r.Stroke()
}

// text fills the outlines of the glyphs, which stay sharp at any angle.
func (r *raster) text(p piece, face *sfnt.Font) error {
	em := fixed.I(int(face.UnitsPerEm()))
	var glyphs []glyph
	starts := []float64{0}
	for i, character := range []rune(norm.NFC.String(p.text)) {
		g := glyphOf(face, character)
		advance, err := face.GlyphAdvance(&r.buffer, g.index, em, font.HintingNone)
		if err != nil {
			return err
		}
		glyphs, starts = append(glyphs, g), append(starts, starts[i]+g.scale*float64(advance))
	}
	r.Push()
	defer r.Pop()
	r.RotateAbout(-p.Rotation, float64(p.at.X), float64(-p.at.Y))
	r.Translate(float64(p.baseline.X), float64(-p.baseline.Y))
	r.Scale(float64(p.size)/float64(em), float64(p.size)/float64(em))
	r.Translate(float64(p.X)*starts[len(glyphs)], 0)
	for i, g := range glyphs {
		segments, err := face.LoadGlyph(&r.buffer, g.index, em, nil)
		if err != nil {
			return err
		}
		place := func(p fixed.Point26_6) (x, y float64) {
			return starts[i] + g.scale*float64(p.X), g.scale*float64(p.Y) - g.rise*float64(em)
		}
		for _, s := range segments { // a TrueType outline has no cubic segment
			x, y := place(s.Args[0])
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				r.MoveTo(x, y)
			case sfnt.SegmentOpQuadTo:
				endX, endY := place(s.Args[1])
				r.QuadraticTo(x, y, endX, endY)
			default:
				r.LineTo(x, y)
			}
		}
	}
	r.SetColor(color.Black)
	r.Fill()
	return nil
}

// encodePNG writes opaque pixels, with the resolution from which a journal's checks
// and a word processor learn the printed size. The standard library does not write
// that, and tries five filters on each row, which was half the time of a Word file.
// A drawing needs only the difference from the row above.
func encodePNG(pixels *image.RGBA, dpi float64) []byte {
	const filterUp, metresPerInch = 2, 0.0254
	const stretch = 32 // pixels that are compared at once
	width, height := pixels.Rect.Dx(), pixels.Rect.Dy()
	var packed bytes.Buffer
	packer, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed) // the level is valid, and a buffer cannot fail
	above, line := make([]byte, 4*width), make([]byte, 1+3*width)
	for row := range slices.Chunk(pixels.Pix, 4*max(width, 1)) {
		clear(line)
		line[0] = filterUp
		for from := 0; from < width; from += stretch {
			to := min(from+stretch, width)
			if bytes.Equal(row[4*from:4*to], above[4*from:4*to]) {
				continue
			}
			for x := from; x < to; x++ {
				line[3*x+1], line[3*x+2], line[3*x+3] = row[4*x]-above[4*x], row[4*x+1]-above[4*x+1], row[4*x+2]-above[4*x+2]
			}
		}
		_, _ = packer.Write(line)
		above = row
	}
	_ = packer.Close()

	file := []byte("\x89PNG\r\n\x1a\n")
	number := func(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }
	chunk := func(kind string, parts ...[]byte) {
		body := append([]byte(kind), slices.Concat(parts...)...)
		file = binary.BigEndian.AppendUint32(slices.Concat(file, number(len(body)-len(kind)), body), crc32.ChecksumIEEE(body))
	}
	perMetre := number(int(math.Round(dpi / metresPerInch)))
	chunk("IHDR", number(width), number(height), []byte{8, 2, 0, 0, 0}) // eight bits each of red, green and blue
	chunk("pHYs", perMetre, perMetre, []byte{1})
	chunk("IDAT", packed.Bytes())
	chunk("IEND")
	return file
}
