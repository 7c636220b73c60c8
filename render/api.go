package render

import (
	"context"
	"errors"
	"html/template"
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
}

func (e *Error) Error() string { return e.Message }

// Page is a report with every number and reference resolved.
type Page struct{ Summary }

// Summary is what a site's index says of a page.
type Summary struct {
	Name            string
	Title, Abstract string // plain text
	Verdicts        Tally
}

// Tally counts verdicts.
type Tally struct{ Matches, Consistent, Differs, Undecided, Unexpected int }

// Frame is what surrounds a page in a site. The zero Frame is a page alone.
type Frame struct {
	Site           Link // the site's title and its index
	Previous, Next Link
	CSS            string             // follows the built-in style
	Template       *template.Template // replaces the built-in page template
	// Script is the one script that the page may run, such as a live preview's.
	// It may connect to the page's own origin.
	Script string
}

// Link leads to another page. It is left out if URL is empty.
type Link struct{ Text, URL string }

// Line is a paragraph, heading or cell of the report, as plain text.
type Line struct {
	File  string
	Spans []Span
}

// Span is a run of text from one line of the author's file.
type Span struct {
	Text         string
	Line, Column int
	Typed        bool // by hand, and not computed
}

// Index is a site's front page.
type Index struct {
	Title string
	Pages []Summary
}

var errPending = errors.New("render: not written yet")

// Compose fills, parses and resolves a document.
func Compose(context.Context, Document, Options) (*Page, error) { return nil, errPending }

// HTML returns the page as one self-contained file.
func (p *Page) HTML(Frame) ([]byte, error) { return nil, errPending }

// Markdown returns the page as Markdown, and its files by their relative paths.
func (p *Page) Markdown() (text []byte, files map[string][]byte) { return nil, nil }

// Prose returns the author's text, filled, without code and math.
func (p *Page) Prose() []Line { return nil }

// HTML returns the index, with links to NAME.html.
func (x Index) HTML(Frame) ([]byte, error) { return nil, errPending }

// Markdown returns the index, with links to NAME.md.
func (x Index) Markdown() []byte { return nil }
