package render

import (
	"slices"
	"strconv"

	"github.com/yuin/goldmark/ast"
)

func (c *composer) allFigures() []Figure {
	all := slices.Clone(c.doc.Figures)
	for _, analysis := range c.doc.Analyses {
		all = append(all, analysis.Figures...)
	}
	return all
}

func (c *composer) findFigure(name string) *Figure {
	for _, candidate := range c.allFigures() {
		if candidate.Name == name {
			return &candidate
		}
	}
	return nil
}

func (c call) figure() (*term, error) {
	name, chosen, err := c.subject("caption", "note", "label")
	if err != nil {
		return nil, err
	}
	found := c.findFigure(name)
	if found == nil {
		var known []string
		for _, candidate := range c.allFigures() {
			known = append(known, candidate.Name)
		}
		return nil, unknown("figure", name, known)
	}
	return blockTerm(func() ast.Node {
		node, err := c.figureOf(found, chosen)
		if err != nil {
			c.fail(c.at, err)
			c.isIncomplete = true
			return &group{}
		}
		return node
	})
}

func (c call) figureOf(described *Figure, chosen presentation) (*figure, error) {
	const drawingSteps = 1e6
	c.spend(c.at, drawingSteps)
	number := strconv.Itoa(c.counts[figureKind] + 1)
	drawing, err := described.Draw("svg_" + number)
	if err != nil {
		return nil, err
	}
	node := &figure{float: c.floatFor(figureKind, described.Name, chosen, func() passage {
		if described.Caption.File == "" {
			return builtIn(c.at, described.Caption.Text)
		}
		return typedPassage(described.Caption)
	})}
	c.grow(c.at, len(drawing.SVG))
	c.spend(c.at, 50*float64(len(drawing.SVG)))
	node.picture = &picture{file: &attachment{"figure-" + number + ".svg", "image/svg+xml", drawing.SVG}, alt: drawing.Alt, isDrawn: true}
	for _, note := range drawing.Notes {
		node.addNote(note)
	}
	for _, formula := range described.Tables {
		drawn := c.trace(&term{formula: formula, path: formula})
		node.source = node.source.and(drawn)
		c.addNotesOn(&node.float, drawn.name)
	}
	return node, nil
}
