package render

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/limits"
	"mkreport/render/document"
	"mkreport/render/internal/actions"
	"mkreport/render/internal/draft"
	"mkreport/render/internal/prose"
	"mkreport/stats/result"
	"mkreport/templates"
)

// Options bounds a page.
type Options struct {
	// MaxBytes limits the page's size, and in proportion the work of filling
	// and parsing it. 0 stands for 64 MiB.
	MaxBytes int64
}

// Error is a mistake at a place in the author's files.
type Error struct {
	File         string
	Line, Column int // from 1; 0 is unknown
	Message      string

	cause error
}

func (e *Error) Error() string {
	return diag.Position{File: e.File, Line: e.Line, Column: e.Column}.String() + ": " + e.Message
}

// Unwrap returns the underlying error.
func (e *Error) Unwrap() error { return e.cause }

// composer holds the state of one call of Compose.
type composer struct {
	*prose.Builder
	material Material
	start    draft.Place // of the report, for errors that belong to no line

	programs map[string]*actions.Program
	root     *term
	named    map[string]*term // by every name of the study; nil until looked up
	analyses map[string]*Analysis
	figures  map[string]*Figure
	// reasons gathers why numbers are undefined. It is nil unless a one-line form is being filled.
	reasons []string

	traced      map[string]Definition   // by formula, the first that it names
	used        map[string]Definition   // by name
	calcs       map[string]*calculation // by formula
	heldLabels  map[columnLabel]bool    // those found in their columns already
	shownNotes  map[remark]bool
	shownClaims map[*Claim]*document.Table // the first that shows each
}

// Compose fills and parses a report, and resolves its references. Its error
// joins an [*Error] for each independent mistake.
func Compose(ctx context.Context, material Material, options Options) (*document.Document, error) {
	page := &document.Document{Name: material.Name}
	c := &composer{
		Builder: prose.NewBuilder(draft.NewLedger(ctx, cmp.Or(options.MaxBytes, limits.Page.Default)), page), material: material,
		programs: map[string]*actions.Program{}, root: &term{isNamespace: true}, heldLabels: map[columnLabel]bool{},
		named: map[string]*term{}, analyses: map[string]*Analysis{}, traced: map[string]Definition{}, used: map[string]Definition{},
		shownNotes: map[remark]bool{}, shownClaims: map[*Claim]*document.Table{}, calcs: map[string]*calculation{}, figures: map[string]*Figure{},
	}
	c.Files, c.ImageDir, c.Exists, c.CanShow = material.Files, material.ImageDir, material.Exists, c.canShow
	for _, name := range material.Study.Names() {
		c.named[name] = nil
	}
	for i := range material.Analyses {
		c.analyses[material.Analyses[i].Name] = &material.Analyses[i]
		c.addFigures(material.Analyses[i].Figures)
	}
	c.addFigures(material.Figures)
	c.compose()
	for i, err := range c.Errors {
		placed, _ := errors.AsType[*diag.Error](err)
		c.Errors[i] = &Error{placed.File, placed.Line, placed.Column, placed.Err.Error(), placed}
	}
	if err := cmp.Or(ctx.Err(), c.Errors.Err()); err != nil {
		return nil, err
	}
	return page, nil
}

func (c *composer) compose() {
	material, page := c.material, c.Page
	report := draft.Typed(diag.Position{File: material.Report.File, Line: material.Report.Line, Column: 1}, material.Report.Text)
	if material.Report.File == "" {
		report = Source{File: "built-in report", Text: templates.Report}.passage()
		report.Typed = false
	}
	c.start = report.At
	front := prose.Front{
		Title: material.Title.passage(), Subtitle: material.Subtitle.passage(), Abstract: material.Abstract.passage(),
		Authors: material.Authors, Date: material.Date,
	}
	for _, file := range material.Bibliography {
		front.Bibliography = append(front.Bibliography, file.passage())
	}
	c.FrontMatter(&report, &front)

	page.Authors, page.Date = front.Authors, front.Date
	page.Title = c.line(front.Title, c.root)
	page.Subtitle = c.line(front.Subtitle, c.root)
	if front.Abstract.Text != "" {
		page.Abstract = c.Blocks(c.fill(front.Abstract, c.root))
	}
	if material.Report.File == "" && material.Unasked != nil {
		c.material.Study = material.Unasked
		for name := range c.named {
			c.named[name] = nil
		}
	}
	body := c.Blocks(c.fill(report, c.root))
	if c.Stopped {
		return
	}
	if page.Title == nil {
		page.Title = cmp.Or(c.TakeTitle(body), document.Node(document.Plain(material.Name)))
	}
	c.CheckFootnotes(report.Text)
	c.appendUnshown(body)
	c.NumberSections(front.Layout)
	page.Body = document.Join(document.Blocks, document.Nest(body.Children)...)
	c.sumUpVerdicts()

	c.ResolveReferences(front.Bibliography, material.Citations)
	c.addProvenance()
}

// line fills and parses a title or caption. It returns nil if the passage is empty.
func (c *composer) line(from draft.Passage, dot *term) document.Node {
	if strings.TrimSpace(from.Text) == "" || c.Stopped {
		return nil
	}
	c.Nest(from.At, 1)
	defer c.Nest(from.At, -1)
	return c.Line(c.fill(from, dot))
}

func (c *composer) canShow(kind prose.Kind, name string) bool {
	_, isName := c.named[name]
	return isName && kind == prose.Table || kind == prose.Figure && c.figures[name] != nil
}

// lookup returns what one of the study's names stands for.
func (c *composer) lookup(at draft.Place, name string) *term {
	found, known := c.named[name]
	if !known {
		return c.reject(at, unknown("name", name, c.material.Study.Names()))
	}
	if found == nil {
		found = c.calculated(at, result.QuoteName(name), func(string) (result.Value, error) { return c.material.Study.Lookup(name) })
		c.named[name], found.column = found, c.material.Among[name]
	}
	return found
}

// calculated returns the value of a formula, with its provenance.
func (c *composer) calculated(at draft.Place, formula string, evaluate func(string) (result.Value, error)) *term {
	value, err := evaluate(formula)
	if err != nil {
		return c.reject(at, err)
	}
	return &term{value: value, formula: formula, path: formula}
}
