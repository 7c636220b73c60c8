// Package chart holds what the layers of a figure share: the scales, the series
// with their looks and lanes, and the painters that wait for a panel.
package chart

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mkreport/figures/internal/guide"
	"mkreport/figures/internal/panel"
	"mkreport/figures/internal/scale"
	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/stats/printed"
)

// Chart is a figure whose layers have become coordinates and painters.
type Chart struct {
	X, Y, Z  *scale.Scale
	Layers   []*Layer
	Facets   []string // the title of each panel; empty for a single one
	Notation Notation
	Footnote string
	Page     panel.Page

	Painters []Painter
	Legend   guide.Legend
	Lanes    Lanes
	Key      *guide.ColourKey
	Forest   guide.Forest
	AtRisk   guide.RiskStrip

	Marked           []string // the labels of marks and rules, for the description
	Labelled         bool     // some points or rules have labels
	Dotted           bool     // there is a layer of dots
	Tiled, Contoured bool     // there is a heat map, or a contour

	err error // about the first column that could not be read
}

// Notation says how the numbers beside a forest are written.
type Notation struct {
	Style        printed.Style
	IntervalName string
}

// Painter draws a layer's marks, once the scales have a panel.
type Painter struct {
	Layer *Layer
	Part  int // of the layer, or -1 if it paints each in turn
	Paint func(panel.Area)
}

// Compose adds the layers to a chart with the given axes.
func Compose(layers []*Layer, notation Notation, x, y, z scale.Axis) (*Chart, error) {
	c, err := composeOn(layers, notation, scale.New("x", x, 0), scale.New("y", y, 0), scale.New("z", z, 0))
	// Only the data tell whether a linear axis lies beyond float64, and so needs a unit.
	if err == nil && cmp.Or(c.X.BestUnit(), c.Y.BestUnit(), c.Z.BestUnit()) != 0 {
		c, err = composeOn(layers, notation, scale.New("x", x, c.X.BestUnit()), scale.New("y", y, c.Y.BestUnit()), scale.New("z", z, c.Z.BestUnit()))
	}
	if err != nil {
		return nil, err
	}
	if !c.Z.IsEmpty() {
		c.Key = guide.Shade(c.Z, c.Contoured)
	}
	if c.X.IsEmpty() && c.Y.IsEmpty() {
		c.Page.Note("The figure has no values to show.")
	}
	return c, nil
}

func composeOn(layers []*Layer, notation Notation, x, y, z *scale.Scale) (*Chart, error) {
	c := &Chart{X: x, Y: y, Z: z, Layers: layers, Notation: notation}
	c.Lanes = Lanes{numbers: map[lane]int{}, last: map[spot]int{}, Crowded: map[string]bool{}, occupied: map[float64]bool{}}
	if err := errors.Join(x.Check(), y.Check(), z.Check()); err != nil {
		return nil, err
	}
	if err := c.planFacets(); err != nil {
		return nil, err
	}
	if err := c.planForest(); err != nil {
		return nil, err
	}
	for i, l := range layers {
		err := l.Add(c, l)
		if c.err != nil || err != nil {
			return nil, Blame(i, len(layers), cmp.Or(c.err, err))
		}
	}
	return c, nil
}

// Blame names the layer that an error is about, if there are several.
func Blame(index, layers int, err error) error {
	if layers == 1 {
		return err
	}
	return fmt.Errorf("layer %d: %w", index+1, err)
}

// Peers returns the layers of the same kind as l, which is one of them.
func (c *Chart) Peers(l *Layer) []*Layer {
	return lists.Filter(c.Layers, func(other *Layer) bool { return other.Kind == l.Kind })
}

// Paint registers how a layer is drawn.
func (c *Chart) Paint(l *Layer, paint func(panel.Area)) {
	c.PaintPart(l, -1, paint)
}

// PaintPart registers how one part of a layer is drawn.
func (c *Chart) PaintPart(l *Layer, part int, paint func(panel.Area)) {
	c.Painters = append(c.Painters, Painter{l, part, paint})
}

// Title returns an axis's label, unless it names only one of several series.
func (c *Chart) Title(s *scale.Scale) string {
	if s.Label != s.Given && len(c.Legend.Names) > 1 && slices.Contains(c.Legend.Names, s.Label) {
		return ""
	}
	return s.Label
}

// Describe tells a reader who cannot see the figure what it shows.
func (c *Chart) Describe() string {
	subject := english.List(lists.Distinct(lists.Map(c.Layers, func(l *Layer) string { return l.Noun })), 8)
	sentences := []string{english.Capitalised(subject) + "."}
	for _, part := range [][2]string{
		{"Horizontal axis", c.X.Describe(c.Title(c.X))},
		{"Vertical axis", c.Y.Describe(c.Title(c.Y))},
		{"Colour", c.Z.Describe(c.Z.Label)},
		{"Series", english.List(c.Legend.Names, 8)},
		{"Panels", english.List(c.Facets, 8)},
		{"Marked", english.List(c.Marked, 8)},
		{"Note", c.Footnote},
	} {
		if part[1] != "" {
			sentences = append(sentences, part[0]+": "+part[1]+".")
		}
	}
	return strings.Join(sentences, " ")
}
