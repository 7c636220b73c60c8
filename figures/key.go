package figures

import (
	"image/color"
	"math"
	"sort"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"mkreport/figures/internal/svg"
)

// colourKey divides the z scale into classes, each with its shade.
type colourKey struct {
	title  string
	breaks []float64 // one more than the shades
	shades []color.NRGBA
	ticks  []plot.Tick
}

const keyWidth = 260

// newKey shades classes by their distance from the lowest, or from 0 if they lie on both sides of it.
func newKey(title string, breaks []float64, ticks []plot.Tick) *colourKey {
	key := &colourKey{title: title, breaks: breaks, ticks: ticks}
	low, high := breaks[0], breaks[len(breaks)-1]
	origin, reach := low, high-low
	if low < 0 && high > 0 {
		origin, reach = 0, max(-low, high)
	}
	for i, from := range breaks[:len(breaks)-1] {
		distance, colour := ((from+breaks[i+1])/2-origin)/reach, palette[0]
		if distance < 0 {
			colour = palette[1]
		}
		key.shades = append(key.shades, tint(colour, 0.03+0.97*math.Abs(distance)))
	}
	return key
}

// shade gives the chart a key for z: fine for a heat map, and coarse for contours.
func (c *chart) shade() {
	classes := 50.0
	if len(c.ofKind(Contour)) > 0 {
		classes = 14
	}
	low, high := c.z.extent()
	step := roundUp((high - low) / classes)
	breaks := step.multiples(step.times(math.Floor(low/step.times(1)+slack)), step.times(math.Ceil(high/step.times(1)-slack)))
	c.key = newKey(c.z.Label, breaks, c.z.numberTicks(breaks[0], breaks[len(breaks)-1], keyWidth))
}

// class returns the class of z, the nearest if z is beyond the key, or -1 if it is undefined.
func (k *colourKey) class(z float64) int {
	if !finite(z) {
		return -1
	}
	inner := k.breaks[1 : len(k.breaks)-1]
	return sort.Search(len(inner), func(i int) bool { return inner[i] > z })
}

// draw sets the key from top, and returns the bottom.
func (k *colourKey) draw(page area, indent, top vg.Length) vg.Length {
	if k == nil {
		return top
	}
	const barHeight = 9
	left := clamp(indent, 50, svg.Width-keyWidth-50)
	low, high := k.breaks[0], k.breaks[len(k.breaks)-1]
	x := func(z float64) vg.Length { return left + keyWidth*vg.Length((z-low)/(high-low)) }
	page.chart.canvas.Part("key", func() {
		if k.title != "" {
			title := svg.Wrap(k.title, svg.Width-margin-left, 2)
			page.text(title, vg.Point{X: left, Y: top}, draw.XLeft, draw.YTop)
			top -= svg.Measure(title).Y + 1
		}
		for i, shade := range k.shades {
			page.FillPolygon(shade, page.box(vg.Point{X: x(k.breaks[i]), Y: top}, vg.Point{X: x(k.breaks[i+1]), Y: top - barHeight}))
		}
		top -= barHeight
		for _, tick := range k.ticks {
			if !tick.IsMinor() {
				page.StrokeLine2(pen(ink, 0.8), x(tick.Value), top, x(tick.Value), top-3)
				page.caption(tick.Label, x(tick.Value), top-3)
			}
		}
	})
	return top - svg.LineHeight - 3 - margin
}
