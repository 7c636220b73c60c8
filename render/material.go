// Package render composes the document of a computed study. The packages html,
// markdown and docx below it write that document.
//
// [Compose] does all that can fail. It runs the actions in the author's
// Markdown (fill.go, functions.go), which print values and lay out tables and
// figures. Package internal/prose then parses the filled text into the document.
package render

import (
	"io/fs"

	"mkreport/figures"
	"mkreport/internal/base/diag"
	"mkreport/render/bibtex"
	"mkreport/render/document"
	"mkreport/render/internal/draft"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// Material is everything that a page is made from.
type Material struct {
	Name string // the page's file name, without an extension
	// Title, Subtitle and Abstract are written like the report itself.
	Title, Subtitle, Abstract Source
	Authors                   []document.Author
	Date                      string // as the author typed it
	// Report is the author's text. With no File, the built-in report is used.
	Report       Source
	Bibliography []Source // BibTeX
	Citations    bibtex.Style
	Style        printed.Style
	// Files holds the images that the report may name, relative to ImageDir.
	Files    fs.FS
	ImageDir string
	// Exists, if set, reports whether a link's relative address leads to a page or a file.
	Exists func(address string) bool

	// Unasked, if set, takes the place of Study in the body of the built-in report.
	Unasked Study
	// Download, if set, is called when a page is written, with each table that it
	// offers and the name that this belongs to. It returns what may be given out.
	Download func(name string, table *result.Table) *result.Table

	// Among gives, for a name whose value is one label of a column, that column.
	Among map[string]*result.Column

	Study    Study
	Analyses []Analysis // in the spec's order
	Figures  []Figure   // the author's, in the spec's order
	Claims   []Claim    // in the spec's order

	// Inputs lists the files read so far; it is called after images are read.
	Inputs  func() []document.Input
	Seed    uint64
	Version string
}

// Source is text that the author wrote, with its place for errors.
type Source struct {
	File string
	Line int // of the text's first line, from 1
	Text string
	// Lines, if set, are the file's lines from there on, which YAML may have joined in Text.
	Lines []string
}

func (s Source) passage() draft.Passage {
	return draft.Typed(diag.Position{File: s.File, Line: s.Line}, s.Text).JoinedFrom(s.Lines)
}

// Study gives access to the computed values.
type Study interface {
	// Names lists the data, values and analyses, in the spec's order.
	Names() []string
	// Lookup returns what one of the Names stands for.
	Lookup(name string) (result.Value, error)
	// Calc evaluates a path or formula.
	Calc(formula string) (result.Value, error)
	// Trace lists the definitions of the names in a path or formula, in order.
	Trace(formula string) []Definition
}

// Labeller is a [Study] that knows which texts a formula can give, so that a
// comparison with any other is refused.
type Labeller interface {
	// Labels returns a column that holds them, or nil if they are unknown.
	Labels(formula string) *result.Column
}

// Definition says, in plain text, where a name's value comes from.
type Definition struct {
	Name string
	// Kind is "data", "value" or "analysis".
	Kind string
	// Text is such as "colours.csv", "chisq_sf(nS, fit.df)" or "independence".
	Text string
	// Inputs are an analysis's or dataset's keys as the spec has them: "n: 529".
	Inputs []string
	// Uses lists the names that it rests on directly.
	Uses []string
}

// Analysis is an analysis with its method's default presentation.
type Analysis struct {
	Name  string
	Title string // of the method, such as "Test of independence"
	// Inline is the one-call form, written like a report with the analysis's
	// result as its dot: "*t*({{.df}}) = {{fixed 2 .t}}, {{pvalue .p}}".
	// It is empty for a sweep, whose value is a table.
	Inline string
	// RowInlines holds the same for the rows of some tables, by output.
	// For the others it follows from the roles of the columns.
	RowInlines map[string]string
	Level      float64 // of its intervals; 0 is unknown
	// Labels gives the display text of outputs, as Markdown: "$\\chi^2$".
	// For an output that is a table, it is the default caption.
	Labels map[string]string
	// Tables lists the outputs that the default section shows as tables. The
	// first is what {{table "NAME"}} shows; with none, that shows the scalars.
	Tables []string
	// Figures are the default figures, named "NAME" and "NAME.OTHER".
	Figures []Figure
}

// interval names the intervals of an analysis, which may be nil: "95% CI".
func (a *Analysis) interval() string {
	if a == nil || a.Level == 0 {
		return "CI"
	}
	return printed.Default(wide.New(100*a.Level)).String() + "% CI"
}

// Figure is a figure that a report may show.
type Figure struct {
	Name    string
	Caption Source // written like the report itself
	// Private marks a default figure that shows single records. The built-in
	// report leaves it out, and an author may name it.
	Private bool
	// Tables lists the paths of the tables that it draws, for its provenance.
	Tables []string
	// Draw is called only for figures that are shown. Its errors have a place.
	Draw func(id string) (figures.Drawing, error)
}

// Claim is one entry of a study's claims: a number, a statement or a table.
type Claim struct {
	Source string // where it was printed, such as "Table 1′"
	// Table names the printed table, if it checks one. Two claims may check the same.
	Table string
	// Keys and Columns are the headings of a printed table, and else empty.
	Keys, Columns []string
	Checks        []Check
}

// Check is the verdict on one printed number or statement.
type Check struct {
	// Subject is the author's words for it, or else its formula.
	Subject string
	Formula string
	// Keys and Column place a table's cell, as they were printed.
	Keys   []string
	Column string

	Statement bool
	Printed   string         // as typed
	Number    printed.Number // as read
	Computed  result.Value
	Verdict   printed.Verdict
	// Working explains a verdict that rests on a range or a simulation's error.
	Working    string
	Known      string // the reason for an expected difference
	Unexpected bool
	Hints      []string
}
