// Package prose turns a report's filled Markdown into a document.
//
// A value leaves only a slot in the text, so data is never read as Markdown.
// The text is parsed by package markup, and its tree is converted (blocks.go,
// inlines.go), with the values put in their slots. Once all passages are in,
// the sections are numbered and the references worded (numbering.go, citations.go).
package prose

import (
	"errors"
	"io/fs"

	"github.com/yuin/goldmark/ast"

	"mkreport/render/document"
	"mkreport/render/internal/draft"
	"mkreport/render/internal/markup"
	"mkreport/render/tex"
)

// Builder converts the passages of one report. It adds their footnotes and references to Page.
type Builder struct {
	*draft.Ledger
	Page *document.Document
	// Files holds the images that the report may name, relative to ImageDir.
	Files    fs.FS
	ImageDir string
	// Exists, if set, reports whether a relative address leads anywhere.
	Exists func(address string) bool
	// CanShow reports whether the study has a table or figure of that name.
	CanShow func(kind Kind, name string) bool

	filled    draft.Buffer
	slots     []Slot
	math      tex.Converter
	images    map[string]*document.File
	footnotes map[string]*footnote // by label
	texts     map[string]ast.Node  // that (ref:name) stands for

	counts    map[Kind]int
	targets   map[string]target // by id
	foldedIDs map[string]string
	headings  []heading
	citations []citation
	tables    []*document.Table // typed ones, whose cells may hold citations
	anchors   []anchor
	panels    *panels // of the figure that is being converted
}

// NewBuilder returns a builder for that page.
func NewBuilder(ledger *draft.Ledger, page *document.Document) *Builder {
	return &Builder{
		Ledger: ledger, Page: page, images: map[string]*document.File{}, footnotes: map[string]*footnote{},
		counts: map[Kind]int{}, targets: map[string]target{}, texts: map[string]ast.Node{},
	}
}

// Slot is what an action printed: a value, or a part of the page.
type Slot struct {
	At     draft.Place
	Failed bool // and its error is recorded
	Value  Phrase
	// Source is called if the value reaches the page.
	Source func() document.Source
	// Build makes a table, figure or other part, which stands in place of Value.
	Build   func() document.Node
	IsBlock bool
}

// Phrase is a value as it is printed.
type Phrase struct {
	Symbol string // in italics before the text: the p of "p = .036"
	Text   string
	TeX    string // empty for words
}

// Hold returns the text that stands for a slot until the Markdown is parsed.
func (b *Builder) Hold(slot Slot) draft.Passage {
	b.slots = append(b.slots, slot)
	return draft.BuiltIn(slot.At, markup.Slot(len(b.slots)-1))
}

// slot returns the slot of that number, if there is one, and charges for its use.
func (b *Builder) slot(number int) (Slot, bool) {
	if number < 0 || number >= len(b.slots) {
		return Slot{}, false
	}
	b.Spend(b.slots[number].At, draft.ActionSteps)
	return b.slots[number], !b.Stopped
}

// host lets package markup report to the ledger.
type host struct{ *Builder }

func (h host) Mistake(offset int, message string) {
	h.Fail(h.filled.Place(offset), errors.New(message))
}

func (h host) Spend(offset int, steps float64) bool {
	h.Ledger.Spend(h.filled.Place(offset), steps)
	return !h.Stopped
}
