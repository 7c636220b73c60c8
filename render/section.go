package render

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/yuin/goldmark/ast"

	"mkreport/internal/diag"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// analysis returns the analysis that a call names.
func (c call) analysis() (shown, error) {
	name, err := c.texts(c.args)
	if err != nil {
		return shown{}, err
	}
	found := c.analyses[name[0]]
	if found == nil {
		var known []string
		for _, analysis := range c.doc.Analyses {
			known = append(known, analysis.Name)
		}
		return shown{}, unknown("analysis", name[0], known)
	}
	return shown{c.lookup(c.at, found.Name), found.Name, found, found.Title, found.Name}, nil
}

func (c call) inline() (*term, error) {
	whole, err := c.analysis()
	if err != nil {
		return nil, err
	}
	if whole.analysis.Inline == "" {
		return nil, fmt.Errorf("%q has no one-line form; show it with {{table %[1]q}}", whole.name)
	}
	return &term{build: func() ast.Node { return c.inlineForm(whole) }}, nil
}

func (c call) inlineForm(whole shown) ast.Node {
	return c.line(builtIn(c.at, whole.analysis.Inline), whole.term)
}

// section shows an analysis as the built-in report does, without a heading.
func (c call) section() (*term, error) {
	whole, err := c.analysis()
	if err != nil || whole.failed {
		return whole.term, err
	}
	return blockTerm(func() ast.Node {
		parts := &group{}
		if line := c.inlineForm(whole); line != nil {
			holding(parts, holding(ast.NewParagraph(), line, plainWords(".")))
		}
		holding(parts, notesBox(c.takeNotes(c.at, whole.name), false))
		tables := c.defaultTables(whole)
		if results := whole.value.Result(); results == nil && !whole.value.IsPrivate() ||
			results != nil && slices.ContainsFunc(results.Fields, func(f result.Field) bool { return f.Value.IsScalar() }) {
			tables = append([]shown{whole}, tables...)
		}
		for _, table := range tables {
			holding(parts, c.gridOf(table, defaultPresentation()))
		}
		for _, described := range whole.analysis.Figures {
			if !described.Private {
				holding(parts, c.defaultFigure(&described, whole))
			}
		}
		return parts
	})
}

// defaultFigure is one that the author did not ask for, so data that it cannot show fail no build.
func (c call) defaultFigure(described *Figure, of shown) ast.Node {
	node, err := c.figureOf(described, defaultPresentation())
	if err == nil {
		node.source = c.trace(of.term)
		return node
	}
	if placed, ok := errors.AsType[*diag.Error](err); ok {
		err = placed.Err
	}
	if errors.Is(err, work.ErrExhausted) {
		c.fail(c.at, err)
	}
	return notesBox([]remark{{text: sentence("The usual figure is left out: " + err.Error())}}, false)
}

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
		node.source = node.source.and(c.trace(&term{formula: formula, path: formula}))
	}
	return node, nil
}

// remark is a note on one of the study's names.
type remark struct{ name, text string }

func (c *composer) notesOf(at place, name string) (notes []remark) {
	whole := c.lookup(at, name)
	var texts []string
	if results := whole.value.Result(); results != nil {
		texts = slices.Clip(results.Notes)
	}
	for _, table := range tablesOf(whole) {
		texts = append(texts, table.value.Table().Notes...)
	}
	seen := map[string]bool{}
	for _, text := range texts {
		c.spend(at, float64(actionSteps+len(text)))
		if !seen[text] {
			seen[text], notes = true, append(notes, remark{name, text})
		}
	}
	return notes
}

// takeNotes returns those notes on the names that the page does not show yet, which it now will.
func (c *composer) takeNotes(at place, names ...string) (notes []remark) {
	for _, name := range names {
		for _, note := range c.notesOf(at, name) {
			if !c.shownNotes[note] {
				c.shownNotes[note], notes = true, append(notes, note)
			}
		}
	}
	return notes
}

// notes shows the notes on some names, or else all that are not shown yet.
func (c call) notes() (*term, error) {
	names, err := c.texts(c.args)
	if err != nil {
		return nil, err
	}
	return blockTerm(func() ast.Node {
		if len(names) == 0 {
			return holding(&group{}, notesBox(c.takeNotes(c.at, c.doc.Study.Names()...), true))
		}
		var notes []remark
		for _, name := range names {
			c.takeNotes(c.at, name)
			notes = append(notes, c.notesOf(c.at, name)...)
		}
		return holding(&group{}, notesBox(notes, len(names) > 1))
	})
}

// notesBox returns a call-out of notes, or nil if there is none.
func notesBox(notes []remark, showsNames bool) ast.Node {
	if len(notes) == 0 {
		return nil
	}
	box := &callout{tone: "note", title: plainWords("Notes on the results")}
	for _, note := range notes {
		paragraph := ast.NewParagraph()
		if showsNames {
			holding(paragraph, codeWords(note.name), plainWords(": "))
		}
		holding(box, holding(paragraph, plainWords(note.text)))
	}
	return box
}

// appendUnshown ends the body with the notes and unexpected verdicts that the author's text left out.
func (c *composer) appendUnshown(at place) {
	var unshown []*Claim
	for _, claim := range c.allClaims() {
		if !c.shownClaims[claim] && tally([]*Claim{claim}).Unexpected > 0 {
			unshown = append(unshown, claim)
		}
	}
	if unshown != nil {
		title := holding(&heading{level: 1, isUnnumbered: true}, plainWords("Unexpected verdicts"))
		c.headings = append(c.headings, title)
		holding(c.page.body, title, call{composer: c, at: at}.claimGrids(unshown, defaultPresentation()))
	}
	holding(c.page.body, notesBox(c.takeNotes(at, c.doc.Study.Names()...), true))
}

// namesOfKind lists the data or values that pass a test and hold no records.
func (c *composer) namesOfKind(at place, kind string, passes func(result.Value) bool) (names []string) {
	for _, name := range c.doc.Study.Names() {
		c.spend(at, actionSteps)
		if value := c.lookup(at, name).value; c.analyses[name] == nil && passes(value) && !value.IsPrivate() {
			if found := c.definitionsBehind(quoteName(name)); len(found) > 0 && found[0].Kind == kind {
				names = append(names, name)
			}
		}
	}
	return names
}

// outline lists what the study has that holds no records, for a report that fits any study.
func (c call) outline() (*term, error) {
	var analyses, titles, drawn []string
	for _, analysis := range c.doc.Analyses {
		analyses, titles = append(analyses, analysis.Name), append(titles, cmp.Or(analysis.Title, "Analysis"))
	}
	for _, candidate := range c.doc.Figures {
		if !candidate.Private {
			drawn = append(drawn, candidate.Name)
		}
	}
	isTable := func(v result.Value) bool { return v.Table() != nil }
	return &term{value: new(result.Result).
		Add("values", result.Texts("name", c.namesOfKind(c.at, "value", result.Value.IsScalar)).Value()).
		Add("tables", result.Texts("name", c.namesOfKind(c.at, "data", isTable)).Value()).
		Add("analyses", result.NewTable(result.Texts("name", analyses), result.Texts("title", titles)).Value()).
		Add("figures", result.Texts("name", drawn).Value()).Value()}, nil
}
