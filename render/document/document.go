// Package document is the tree of a paper: sections, paragraphs, math, figures
// and tables, each with its place in the source.
//
// Package render composes a document from a study, and the readers of papers
// make one from a file. The writers of HTML, Markdown and Word only read it, so
// several goroutines may write one document at once.
package document

import (
	"net/url"
	"strconv"
	"strings"

	"mkreport/internal/base/english"
	"mkreport/stats/printed"
)

// Document is a report or a paper. Any of its parts may be missing.
type Document struct {
	Name                      string // of its file, without an extension
	Title, Subtitle, Abstract Node
	Authors                   []Author
	Date                      string // as the author typed it
	Body                      Node
	Footnotes                 []*Footnote
	References                []Reference

	// Only a report has these.
	Contents    []*Section
	Verdicts    printed.Tally
	VerdictLine Node // states Verdicts, and leads to the tables behind them
	Provenance  Provenance
	// HasLetteredFootnotes is set where raised numbers stand for references.
	HasLetteredFootnotes bool
	// IsManuscript asks for the Word file that a journal takes for review.
	IsManuscript bool
}

// FootnoteMark returns the number or letter by which a footnote is called.
func (d *Document) FootnoteMark(number int) string {
	if d.HasLetteredFootnotes {
		return english.Letters(number)
	}
	return strconv.Itoa(number)
}

// URL returns the relative address of the document, given its file's extension: ".html".
func (d *Document) URL(extension string) string {
	return strings.ReplaceAll(url.PathEscape(d.Name), ":", "%3A") + extension
}

// The headings of the sections that close a report.
const (
	FootnotesTitle  = "Notes"
	ReferencesTitle = "References"
	ProvenanceTitle = "Provenance"
)

// Provenance says what a report rests on.
type Provenance struct {
	Notes       []Node // paragraphs on how the data were read
	Definitions []Definition
	Colophon    string // what made the report
	Inputs      []Input
}

// Definition says where one of a study's names comes from.
type Definition struct {
	ID, Name  string  // a formula in the text has no name
	Wording   Node    // what it is and how it is made
	RestsOn   Node    // links to other definitions; may be nil
	Downloads []*File // its tables, as CSV
}

// Input is a file that a report was made from.
type Input struct {
	Path   string // relative to the spec, with slashes
	SHA256 string
}

// Author is one name in the title block.
type Author struct{ Name, Affiliation string }

// Reference is an item of the list of works cited.
type Reference struct {
	ID, Label string // the label is such as "[1]", or empty
	Text      Node
}

// Place says where a node begins in its source. A reader fills in what its
// format can tell, and leaves the rest 0.
type Place struct {
	File                  string
	Page, Paragraph, Line int // from 1
	Offset                int // in bytes, from 0
	// IsTyped says that a report's author typed the words or table here, so nothing computed them.
	IsTyped bool
}

// At returns the place. Every node embeds a Place, and so has this method.
func (p Place) At() Place { return p }
