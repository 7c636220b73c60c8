package svg

import (
	"math"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

const (
	fontSize = 15
	// LineHeight is the height of a line of text.
	LineHeight = 17
	// Raise makes the rest of a line an exponent. [Clean] keeps it out of labels.
	Raise = "\x01"

	raisedSize = 0.75
)

// advances holds Helvetica's widths from space to tilde, in hundredths of an em.
var advances = [...]uint8{
	28, 28, 35, 56, 56, 89, 67, 19, 33, 33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
	56, 56, 28, 28, 58, 58, 58, 56, 102, 67, 67, 72, 72, 67, 61, 78, 72, 28, 50, 67, 56, 83, 72, 78,
	67, 78, 72, 67, 61, 72, 67, 94, 67, 67, 61, 28, 28, 28, 47, 56, 33, 56, 56, 50, 56, 56, 28, 56,
	56, 22, 22, 50, 22, 83, 56, 56, 56, 56, 33, 50, 28, 56, 50, 72, 50, 50, 50, 33, 26, 33, 58,
}

// advance estimates the width of a character, erring on the wide side beyond ASCII.
func advance(r rune) vg.Length {
	hundredths := vg.Length(100)
	switch {
	case ' ' <= r && r <= '~':
		hundredths = vg.Length(advances[r-' '])
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		hundredths = 0
	case '⁰' <= r && r <= 'ₜ', strings.ContainsRune("¹²³°·′″‘’“”", r), r < 0x2e80 && unicode.Is(unicode.Lm, r):
		hundredths = 40
	case unicode.IsUpper(r):
		hundredths = 76
	case unicode.IsLower(r), strings.ContainsRune("−–×±≤≥≈≠", r):
		hundredths = 60
	case r >= 0x1f000: // emoji
		hundredths = 125
	}
	return hundredths * fontSize / 100
}

// Measure returns the size of a text of one or more lines.
func Measure(label string) (size vg.Point) {
	for line := range strings.SplitSeq(label, "\n") {
		width, scale := vg.Length(0), vg.Length(1)
		for _, r := range line {
			if r == rune(Raise[0]) {
				scale = raisedSize
				continue
			}
			width += scale * advance(r)
		}
		size = vg.Point{X: max(size.X, width), Y: size.Y + LineHeight}
	}
	return size
}

// Clean returns a label on one line, with � for each control character or invalid byte.
func Clean(label string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.Join(strings.Fields(label), " "))
}

// Wrap breaks a clean label into at most so many lines of a width, between
// words if it can. An ellipsis stands for what does not fit.
func Wrap(label string, width vg.Length, lines int) string {
	end := fitting(label, width)
	switch {
	case end == len(label):
		return label
	case lines == 1:
		return strings.TrimSpace(label[:fitting(label, width-advance('…'))]) + "…"
	case label[end] != ' ':
		if gap := strings.LastIndexAny(label[:end], " -_/"); gap > 0 {
			end = gap + 1
		}
	}
	return strings.TrimSpace(label[:end]) + "\n" + Wrap(strings.TrimSpace(label[end:]), width, lines-1)
}

// fitting returns the length of the longest prefix within width, of at least one character.
func fitting(label string, width vg.Length) int {
	for i, r := range label {
		if width -= advance(r); width < -1e-9 && i > 0 {
			return i
		}
	}
	return len(label)
}

// Style returns the one style of text, aligned as given, which draws on c.
func (c *Canvas) Style(x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{XAlign: x, YAlign: y, Handler: typesetter{c}}
}

// typesetter is a [text.Handler] that has no use for fonts.
type typesetter struct{ canvas *Canvas }

func (typesetter) Cache() *font.Cache { return nil }

func (typesetter) Extents(font.Font) font.Extents {
	return font.Extents{Ascent: LineHeight, Height: LineHeight}
}

func (typesetter) Lines(label string) []string { return strings.Split(label, "\n") }

func (typesetter) Box(line string, _ font.Font) (width, height, depth vg.Length) {
	return Measure(line).X, LineHeight, 0
}

// Draw anchors each line at its mid-height, where it stays at any font size.
func (t typesetter) Draw(_ vg.Canvas, label string, style text.Style, at vg.Point) {
	attributes := ` dy=".35em"`
	switch style.XAlign {
	case text.XCenter:
		attributes += ` text-anchor="middle"`
	case text.XRight:
		attributes += ` text-anchor="end"`
	}
	if style.Rotation != 0 {
		attributes += ` transform="rotate(` + decimal(vg.Length(-style.Rotation*180/math.Pi)) + " " + decimal(at.X) + " " + decimal(-at.Y) + `)"`
	}
	y := at.Y + Measure(label).Y*vg.Length(1+style.YAlign) - LineHeight/2.0
	for _, line := range t.Lines(label) {
		base, exponent, raised := strings.Cut(line, Raise)
		content := escape(base)
		if raised {
			content += `<tspan dy="-.5em" font-size="75%">` + escape(exponent) + `</tspan>`
		}
		t.canvas.markup(`<text x="` + decimal(at.X) + `" y="` + decimal(-y) + `"` + attributes + `>` + content + `</text>`)
		y -= LineHeight
	}
}
