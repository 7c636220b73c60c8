package read

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"mkreport/render/document"
)

// markupReader reads HTML and JATS XML, with their MathML. One lenient
// tokeniser serves both, since their tables are alike and their other names differ.
type markupReader struct {
	*builder
	stack    []element
	sections int // how deeply those of JATS are nested
}

// element is an open element.
type element struct {
	name     string
	children int  // so far
	hidden   bool // it, or one around it, is not part of the text
	inMath   bool
	// float holds the caption and notes of the table or figure around it.
	float *document.Captioned
	ends  [2]func() // what its end tag does
}

// tag is a start tag, with the attributes that matter.
type tag struct {
	name             string
	hidden           bool // as the copy of a formula that is only for show is
	refType          string
	colSpan, rowSpan int
}

// deepest bounds the nesting that is tracked, and so the cost of an end tag.
const deepest = 256

func readMarkup(b *builder, source string) {
	r := markupReader{builder: b, stack: []element{{}}}
	tokens := html.NewTokenizer(strings.NewReader(source))
	tokens.AllowCDATA(true)
	for line := max(b.place.Line, 1); ; {
		kind := tokens.Next()
		r.place.Line = line
		line += bytes.Count(tokens.Raw(), []byte("\n"))
		switch kind {
		case html.ErrorToken: // from a string, only its end
			r.closeFrom(1)
			return
		case html.TextToken:
			if !r.top().hidden {
				r.characters(string(tokens.Text()))
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			t := tagOf(tokens)
			if kind == html.SelfClosingTagToken || t.name != "script" && t.name != "style" {
				tokens.NextIsNotRawText() // a JATS title holds markup
			}
			r.start(t)
			if kind == html.SelfClosingTagToken || slices.Contains(voidElements, t.name) {
				r.end(t.name)
			}
		case html.EndTagToken:
			r.end(tagOf(tokens).name)
		}
	}
}

func tagOf(tokens *html.Tokenizer) tag {
	full, more := tokens.TagName()
	t := tag{name: string(full[bytes.LastIndexByte(full, ':')+1:])}
	for more {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		switch string(key) {
		case "aria-hidden":
			t.hidden = string(value) == "true"
		case "ref-type":
			t.refType = string(value)
		case "colspan":
			t.colSpan = span(string(value))
		case "rowspan":
			t.rowSpan = span(string(value))
		}
	}
	return t
}

// span reads how many rows or columns a cell covers. HTML allows 1000 columns.
func span(text string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(text)) // anything else is 1, as in a browser
	return min(max(n, 1), 1000)
}

// voidElements have no end tag.
var voidElements = []string{"br", "hr", "img", "meta", "link", "input", "col", "wbr", "area", "base", "embed", "track"}

func (r *markupReader) top() *element { return &r.stack[len(r.stack)-1] }

func (r *markupReader) characters(text string) {
	switch parent := r.top(); {
	case parent.name == "tex-math":
		readTeX(r.builder, text, true)
	case !parent.inMath || strings.TrimSpace(text) != "":
		r.write(text)
	}
}

func (r *markupReader) start(t tag) {
	r.closeImplied(t.name)
	if len(r.stack) == deepest {
		return
	}
	parent := r.top()
	if t.name != "graphic" && t.name != "inline-graphic" { // which is no alternative that has text
		parent.children++
	}
	e := element{name: t.name, hidden: parent.hidden || t.hidden || parent.name == "alternatives" && parent.children > 1, inMath: parent.inMath || t.name == "math", float: parent.float}
	switch t.name {
	case "script", "style", "template", "del", "annotation", "annotation-xml", "ref-list", "object-id", "journal-meta", "svg", "nav":
		e.hidden = true
	}
	if !e.hidden {
		e.ends[1] = r.openOperand(parent)
		e.ends[0] = r.openElement(t, &e, parent.name)
	}
	r.stack = append(r.stack, e)
}

// closeImplied ends an element whose end tag HTML lets authors leave out.
func (r *markupReader) closeImplied(name string) {
	var closed []string
	switch name {
	case "td", "th":
		closed = []string{"td", "th"}
	case "tr":
		closed = []string{"tr", "td", "th"}
	case "tbody", "tfoot":
		closed = []string{"thead", "tbody", "tr", "td", "th"}
	case "p", "li":
		if r.top().name == name {
			r.closeFrom(len(r.stack) - 1)
		}
	}
	for i := len(r.stack) - 1; closed != nil && i > 0 && r.stack[i].name != "table"; i-- {
		if slices.Contains(closed, r.stack[i].name) {
			r.closeFrom(i)
		}
	}
}

// openOperand starts a child of a MathML element, whose meaning is its position.
func (r *markupReader) openOperand(parent *element) (end func()) {
	switch name, nth := parent.name, parent.children; {
	case nth == 2 && (name == "msub" || name == "msubsup"):
		return r.openScript(document.Subscript)
	case nth == 2 && name == "msup", nth == 3 && name == "msubsup":
		return r.openScript(document.Superscript)
	case nth == 2 && name == "mfrac":
		r.write("/")
	case nth > 1 && name == "mfenced":
		r.write(",")
	}
	return nil
}

// openElement does what a start tag stands for, and returns what its end does.
func (r *markupReader) openElement(t tag, e *element, parent string) (end func()) {
	switch t.name {
	case "sub":
		return r.openScript(document.Subscript)
	case "sup":
		return r.openScript(document.Superscript)
	case "xref": // a citation's number must not join the number before it
		if t.refType == "table-fn" || t.refType == "fn" || '0' <= r.last && r.last <= '9' && t.refType == "bibr" {
			return r.openScript(document.Superscript)
		}
	case "mfenced":
		r.write("(")
		return func() { r.write(")") }
	case "br", "break", "mspace":
		r.write(" ")
	case "h1", "h2", "h3", "h4", "h5", "h6":
		return r.heading(int(t.name[1] - '0'))
	case "sec", "app", "ack":
		r.sections++
		return func() { r.sections-- }
	case "abstract":
		r.block(&document.Section{Place: r.place, Level: 1, Title: document.Plain("Abstract")})
		r.sections++
		return func() { r.sections-- }
	case "title":
		if parent == "sec" || parent == "app" || parent == "ack" {
			return r.heading(r.sections)
		}
		fallthrough
	case "p", "div", "li", "dt", "dd", "pre", "blockquote", "section", "article", "article-title", "list-item", "fn", "aff", "kwd", "body", "contrib":
		if parent != "fn" || t.name != "p" { // a note's text goes on from its label
			r.endParagraph()
		}
		return r.endParagraph
	default:
		return r.openFloat(t, e, parent)
	}
	return nil
}

// openFloat is openElement for the parts of tables and figures.
func (r *markupReader) openFloat(t tag, e *element, parent string) (end func()) {
	float := e.float
	switch t.name {
	case "table-wrap", "fig", "figure":
		e.float, end = r.float(t.name == "table-wrap")
		return end
	case "table":
		table, end := r.table()
		if float == nil {
			e.float = &table.Captioned
		}
		return end
	case "label":
		switch parent {
		case "fn":
			return r.openScript(document.Superscript)
		case "table-wrap", "fig":
			return r.gather(func(text []document.Node) {
				float.Label = strings.TrimRight(document.PlainText(document.Join(document.Blocks, text...)), ".:")
			})
		}
		r.endParagraph()
		return r.endParagraph
	case "caption", "figcaption":
		if float != nil {
			return r.gather(func(text []document.Node) { float.Caption = document.Join(document.Blocks, float.Caption).Add(text...) })
		}
	case "table-wrap-foot":
		if float != nil {
			return r.gather(func(text []document.Node) { addNotes(float, text) })
		}
	}
	if len(r.tables) == 0 {
		return nil
	}
	switch table := r.tables[len(r.tables)-1]; t.name {
	case "thead":
		table.inHead = true
		return func() { table.inHead = false }
	case "tr":
		table.startRow()
	case "td", "th":
		cell, end := r.cell(table)
		cell.ColSpan, cell.RowSpan = t.colSpan, t.rowSpan
		return end
	}
	return nil
}

// end closes the nearest open element of that name, and all inside it.
func (r *markupReader) end(name string) {
	i := len(r.stack) - 1
	for i > 0 && r.stack[i].name != name {
		i--
	}
	if i > 0 {
		r.closeFrom(i)
	}
}

func (r *markupReader) closeFrom(depth int) {
	for ; len(r.stack) > depth; r.stack = r.stack[:len(r.stack)-1] {
		for _, end := range r.top().ends {
			if end != nil {
				end()
			}
		}
	}
}
