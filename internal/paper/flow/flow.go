// Package flow lays a document out as running text, for the reader of prose, and
// leads from any byte of that text back to its place and section.
package flow

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lazy"
	"mkreport/internal/base/scripts"
	"mkreport/render/document"
)

// Flow is the text of a document, with its headings, captions and notes but
// without its tables' cells. A blank line parts its paragraphs. A script that
// is a number is in Unicode, and any other is spelled as in TeX: F₂,₅₇, p_{adj}.
type Flow struct {
	Text   string
	Tables []Table

	marks    []mark
	sections []section
}

// Table is a table and where it stands in the text.
type Table struct {
	*document.Table
	// Name is its label, or else says which table it is.
	Name string
	// Start and End delimit its caption and notes in the text.
	Start, End int
}

// Place is where some text came from.
type Place struct {
	document.Place
	Footnote   int  // its number, if the text is in one
	InEquation bool // that stands on a line of its own
}

// String names a place that has no line: "page 3", "paragraph 12" or "footnote 2".
func (p Place) String() string {
	switch {
	case p.Line > 0, p.Place == document.Place{} && p.Footnote == 0:
		return ""
	case p.Footnote > 0:
		return fmt.Sprint("footnote ", p.Footnote)
	case p.Page > 0:
		return fmt.Sprint("page ", p.Page)
	}
	return fmt.Sprint("paragraph ", max(p.Paragraph, 1))
}

// mark says where the text from an offset on came from.
type mark struct {
	offset int
	Place
}

type section struct {
	offset int
	titles []string
}

// Of lays out a document.
func Of(d *document.Document) *Flow {
	var w writer
	for _, node := range []document.Node{d.Title, d.Subtitle, d.Abstract, d.Body} {
		w.endParagraph()
		w.node(node)
	}
	w.sections = append(w.sections, section{offset: len(w.text)})
	for _, note := range d.Footnotes {
		w.footnote = note.Number
		w.node(note)
	}
	w.Text = string(w.text)
	return &w.Flow
}

// Within lays out one node, such as a cell's content. It may be nil.
func Within(node document.Node) *Flow { return Of(&document.Document{Body: node}) }

// Line returns the text of a node, which may be nil, on one line and spelled as in a [Flow].
func Line(node document.Node) string { return strings.Join(strings.Fields(Within(node).Text), " ") }

// Place returns where the text at an offset came from. In a Word file, the
// place's own offset is that of the very character.
func (f *Flow) Place(offset int) Place {
	i := sort.Search(len(f.marks), func(i int) bool { return f.marks[i].offset > offset }) - 1
	if i < 0 {
		return Place{}
	}
	place := f.marks[i].Place
	if place.Offset > 0 && place.Footnote == 0 {
		place.Offset += offset - f.marks[i].offset
	}
	return place
}

// Section returns the titles of the sections around an offset, outermost first.
func (f *Flow) Section(offset int) []string {
	i := sort.Search(len(f.sections), func(i int) bool { return f.sections[i].offset > offset }) - 1
	if i < 0 {
		return nil
	}
	return f.sections[i].titles
}

// LongestName bounds the characters of a title, label or heading in a place.
const LongestName = 70

// HasSection reports whether the title of some section passes a test.
func (f *Flow) HasSection(test func(title string) bool) bool {
	return slices.ContainsFunc(f.sections, func(s section) bool { return slices.ContainsFunc(s.titles, test) })
}

// SectionName returns the title of the innermost section around an offset, or "".
func (f *Flow) SectionName(offset int) string {
	titles := f.Section(offset)
	if len(titles) == 0 {
		return ""
	}
	return english.Shorten(titles[len(titles)-1], LongestName)
}

type writer struct {
	Flow
	text       []byte
	titles     []string
	footnote   int
	inEquation bool
}

func (w *writer) node(node document.Node) {
	if node == nil {
		return
	}
	if !document.IsInline(node) {
		w.endParagraph()
		defer w.endParagraph()
	}
	start := len(w.text)
	switch n := node.(type) {
	case *document.Text:
		w.write(n.Place, n.Symbol+n.Text)
	case *document.Math:
		w.inEquation = n.IsDisplayed
		w.write(n.Place, n.Text)
		w.inEquation = false
	case *document.Section:
		outer := w.titles
		w.titles = append(slices.Clip(outer), document.PlainText(n.Title))
		w.sections = append(w.sections, section{start, w.titles})
		defer func() { w.titles, w.sections = outer, append(w.sections, section{len(w.text), outer}) }()
	case *document.Table:
		defer func() {
			nth := len(w.Tables) + 1
			w.Tables = append(w.Tables, Table{n, cmp.Or(n.Label, fmt.Sprintf("the %d%s table", nth, english.OrdinalSuffix(nth))), start, len(w.text)})
		}()
	case *document.Group:
		if n.Role == document.Superscript || n.Role == document.Subscript {
			w.script(n)
			return
		}
	}
	for _, child := range document.Children(node) {
		switch node.(type) {
		case *document.Table, *document.Figure: // a caption and each note stand apart
			w.endParagraph()
		}
		w.node(child)
	}
}

func (w *writer) write(place document.Place, text string) {
	if cap(w.text)-len(w.text) <= len(text) { // append alone grows a long text by only a quarter
		w.text = slices.Grow(w.text, len(w.text)+len(text)+1)
	}
	for part := range strings.Lines(text) {
		if n := len(w.marks); n == 0 || w.marks[n-1].Place != (Place{place, w.footnote, w.inEquation}) || place.Offset > 0 {
			w.marks = append(w.marks, mark{len(w.text), Place{place, w.footnote, w.inEquation}})
		}
		w.text = append(w.text, part...)
		if strings.HasSuffix(part, "\n") {
			w.text[len(w.text)-1] = ' '
			place.Line += min(place.Line, 1)
		}
	}
}

func (w *writer) script(g *document.Group) {
	text := document.PlainText(g)
	if digits, ok := Script(g.Role, text); ok {
		w.write(g.Place, digits)
	} else if g.Role == document.Superscript {
		w.write(g.Place, "^{"+text+"}")
	} else {
		w.write(g.Place, "_{"+text+"}")
	}
}

func (w *writer) endParagraph() {
	if len(w.text) > 0 && w.text[len(w.text)-1] != '\n' {
		w.text = append(w.text, "\n\n"...)
	}
}

var script = lazy.Regexp(`[_^]\{[(\[]?([^{}()[\]]*)[)\]]?\}`)

// Readable spells a passage of a [Flow] for a person, with brackets for the scripts
// that Unicode lacks, as in z(AB).
func Readable(passage string) string {
	if !strings.Contains(passage, "{") {
		return passage
	}
	return script().ReplaceAllString(passage, "($1)")
}

// Script returns a sub- or superscript in Unicode, if it is a number.
func Script(role document.Role, text string) (string, bool) {
	forms, signs := scripts.Raised, "-−–"
	if role == document.Subscript {
		forms, signs = scripts.Lowered, ","
	}
	if strings.Trim(text, "0123456789"+signs) != "" {
		return "", false
	}
	return strings.Map(func(r rune) rune { return cmp.Or(forms.Small(r), r) }, strings.NewReplacer("-", "−", "–", "−").Replace(text)), true
}
