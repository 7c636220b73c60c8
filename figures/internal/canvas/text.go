package canvas

import (
	"math"
	"strings"
	"unicode"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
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
	case r == '\u00a0':
		return advance(' ')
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

// Wrap breaks a clean label into lines of a width, up to the given number, between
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
		width -= advance(r)
		if width < -1e-9 && i > 0 {
			return i
		}
	}
	return len(label)
}

// TextStyle says how a text is set. Its zero value stands upright on its bottom left corner.
type TextStyle struct {
	X        draw.XAlignment
	Y        draw.YAlignment
	Rotation float64 // anticlockwise, in radians
	Bold     bool
}

// Width returns the width of a text in the style.
func (s TextStyle) Width(label string) vg.Length {
	if s.Bold {
		return 1.08 * Measure(label).X
	}
	return Measure(label).X
}

// Text sets a label of one or more lines. Each is anchored at its mid-height, where
// it stays at any font size.
func (c *Canvas) Text(label string, at vg.Point, style TextStyle) {
	sin, cos := math.Sincos(style.Rotation)
	up := vg.Point{X: vg.Length(-sin), Y: vg.Length(cos)}
	at = at.Add(up.Scale(Measure(label).Y*vg.Length(1+style.Y) - LineHeight/2.0))
	for text := range strings.SplitSeq(label, "\n") {
		if text != "" {
			c.items = append(c.items, line{style, text, at})
		}
		at = at.Sub(up.Scale(LineHeight))
	}
}

// piece is a stretch of a line in one size. Its baseline is placed before the line is rotated.
type piece struct {
	line
	baseline vg.Point
	size     vg.Length
}

// pieces places a line and any exponent apart, for programs that cannot be trusted to shift text.
func (l line) pieces(size vg.Length) []piece {
	whole := piece{l, l.at.Sub(vg.Point{Y: 0.35 * size}), size}
	base, exponent, raised := strings.Cut(l.text, Raise)
	if !raised {
		return []piece{whole}
	}
	whole.baseline.X += (vg.Length(l.X)*Measure(l.text).X + Measure(base).X) * size / fontSize
	first, second := whole, whole
	first.text, first.X = base, draw.XRight
	second.text, second.X, second.size = exponent, draw.XLeft, raisedSize*size
	second.baseline.Y += second.size / 2
	return []piece{first, second}
}
