package render

import "github.com/yuin/goldmark/ast"

// Line is a paragraph, heading, caption or typed cell of a page, as plain text.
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

// Prose returns the page's text, filled. Code and math count as a space, and
// computed tables are left out.
func (p *Page) Prose() []Line {
	r := proseReader{marks: p.marks}
	for _, part := range []ast.Node{p.title, p.subtitle, p.abstract, p.body} {
		r.readLine(part)
	}
	for _, note := range p.footnotes {
		r.readLine(note)
	}
	return r.lines
}

type proseReader struct {
	marks []mark
	locator
	lines []Line
	open  Line
}

func (r *proseReader) endLine() {
	if len(r.open.Spans) > 0 {
		r.lines = append(r.lines, r.open)
	}
	r.open = Line{}
}

func (r *proseReader) readLine(node ast.Node) {
	if node != nil {
		r.endLine()
		r.read(node)
		r.endLine()
	}
}

func (r *proseReader) read(node ast.Node) {
	switch n := node.(type) {
	case *words:
		r.readWords(n)
	case *formula:
		r.addUnplaced(" ")
	case *figure:
		r.readFloat(n.float)
	case *grid:
		r.readFloat(n.float)
		for _, row := range append([][]cell{n.head}, n.rows...) {
			for i := 0; n.isTyped && i < len(row); i++ {
				r.readLine(row[i].node)
			}
		}
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if child.Type() == ast.TypeBlock {
			r.readLine(child)
		} else {
			r.read(child)
		}
	}
}

func (r *proseReader) readFloat(f float) {
	r.readLine(f.caption)
	for _, note := range f.notes {
		r.readLine(note.text)
	}
}

func (r *proseReader) readWords(w *words) {
	switch {
	case w.style == codeStyle || w.text == "\n":
		r.addUnplaced(" ")
	case w.offset < 0:
		r.addUnplaced(w.text)
	default:
		from := markAt(r.marks, w.offset)
		position := r.position(from.place(w.offset))
		if position.File != r.open.File {
			r.endLine()
		}
		r.open.File = position.File
		r.open.Spans = append(r.open.Spans, Span{w.symbol + w.text, position.Line, position.Column, from.from.typed && w.style == plainStyle})
	}
}

// addUnplaced adds text that has no place of its own, at that of the span before.
func (r *proseReader) addUnplaced(text string) {
	if spans := r.open.Spans; len(spans) > 0 {
		last := spans[len(spans)-1]
		r.open.Spans = append(r.open.Spans, Span{Text: text, Line: last.Line, Column: last.Column})
	}
}
