// Package html writes a document as one HTML file that loads nothing.
package html

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html/template"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/util"

	"mkreport/render/document"
)

type writer struct {
	bytes.Buffer
	page *document.Document
	// isRepeat is set while a heading is written again in the contents, where it is a link's text.
	isRepeat bool
	isPaged  bool

	section  string           // names the one that is being written
	uses     map[string][]use // by the id of a definition
	useCount int
	// The last <math> element lies between these offsets.
	mathStart, mathEnd int
}

// use is the first link to a definition in one section, which the definition leads back to.
type use struct{ id, section string }

// toHTML writes a node, which may be nil, and takes all that has been written.
func (w *writer) toHTML(node document.Node) template.HTML {
	w.node(node)
	text := w.String()
	w.Reset()
	w.mathEnd = 0
	return template.HTML(text)
}

func (w *writer) nodes(nodes []document.Node) {
	for _, node := range nodes {
		w.node(node)
	}
}

func (w *writer) raw(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
}

func (w *writer) text(text string) { w.Write(util.EscapeHTML(util.StringToReadOnlyBytes(text))) }

// open writes a start tag. The attributes are names and values in turn; empty ones are left out.
func (w *writer) open(tag string, attributes ...string) {
	w.raw("<", tag)
	for i := 0; i < len(attributes); i += 2 {
		if attributes[i+1] != "" || attributes[i] == "alt" {
			w.raw(" ", attributes[i], `="`)
			w.text(attributes[i+1])
			w.raw(`"`)
		}
	}
	w.raw(">")
}

// groupTags holds what stands before and after a group of each role.
var groupTags = map[document.Role][2]string{
	document.Emphasis: {"<em>", "</em>"}, document.Strong: {"<strong>", "</strong>"}, document.Struck: {"<del>", "</del>"},
	document.Superscript: {"<sup>", "</sup>"}, document.Subscript: {"<sub>", "</sub>"},
	document.Paragraph: {"<p>", "</p>\n"}, document.Quotation: {"<blockquote>\n", "</blockquote>\n"}, document.Rule: {"<hr>\n"},
}

func (w *writer) node(node document.Node) {
	switch n := node.(type) {
	case *document.Group:
		if n.ID != "" {
			w.open("span", "id", n.ID)
			w.raw("</span>")
		}
		w.raw(groupTags[n.Role][0])
		w.nodes(n.Children)
		w.raw(groupTags[n.Role][1])
	case *document.List:
		w.list(n)
	case *document.Text:
		w.words(n)
	case *document.Math:
		w.formula(n)
	case *document.Link:
		if w.isRepeat {
			w.node(n.Text)
			return
		}
		w.open("a", "href", escapeURL(n.URL), "title", n.Title)
		w.node(n.Text)
		w.raw("</a>")
	case *document.FootnoteCall:
		w.footnoteCall(n)
	case *document.Picture:
		w.picture(n)
	case *document.Section:
		w.section = "§" + n.Number
		if n.Number == "" {
			w.section = document.Unstyled(n.Title)
		}
		tag := "h" + strconv.Itoa(min(n.Level+1, 6))
		w.open(tag, "id", n.ID)
		if n.Number != "" {
			w.raw(`<span class="number">`, n.Number, "</span> ")
		}
		w.node(n.Title)
		w.raw("</", tag, ">\n")
		w.nodes(n.Children)
	case *document.Listing:
		w.open("pre", "tabindex", "0", "data-language", n.Language)
		w.raw("<code>")
		w.text(n.Text)
		w.raw("</code></pre>\n")
	case *document.Callout:
		w.open("div", "id", n.ID, "class", "callout "+n.Tone, "role", "note")
		w.raw(`<p class="callout-title">`)
		w.node(n.Title)
		w.raw("</p>\n")
		w.nodes(n.Children)
		w.raw("</div>\n")
	case *document.Figure:
		w.figure(n)
	case *document.Table:
		w.table(n)
	}
}

func escapeURL(address string) string { return string(util.URLEscape([]byte(address), false)) }

// list leaves the paragraphs of a tight list without their tags.
func (w *writer) list(list *document.List) {
	tag, start := "ul", ""
	if list.IsOrdered {
		tag = "ol"
	}
	if list.IsOrdered && list.Start != 1 {
		start = strconv.Itoa(list.Start)
	}
	w.open(tag, "start", start)
	for _, item := range list.Items {
		w.raw("\n<li>")
		for i, block := range document.Children(item) {
			text, isGroup := block.(*document.Group)
			isBare := isGroup && text.Role == document.Paragraph && list.IsTight
			if !bytes.HasSuffix(w.Bytes(), []byte("\n")) && (i > 0 || !isBare) {
				w.raw("\n")
			}
			if isBare {
				block = document.Join(document.Run, text.Children...)
			}
			w.node(block)
		}
		w.raw("</li>")
	}
	w.raw("\n</", tag, ">\n")
}

func (w *writer) openSource(from document.Source, class string) {
	id := ""
	if uses := w.uses[from.ID]; w.uses != nil && (uses == nil || uses[len(uses)-1].section != w.section) {
		w.useCount++
		id = "use:" + strconv.Itoa(w.useCount)
		w.uses[from.ID] = append(uses, use{id, w.section})
	}
	w.open("a", "class", class, "id", id, "href", escapeURL("#"+from.ID), "title", from.Title)
}

func (w *writer) words(n *document.Text) {
	end := ""
	switch {
	case n.Style == document.LineBreak:
		w.raw("<br>")
	case n.Style == document.Code:
		w.raw("<code>")
		end = "</code>"
	case n.Source.ID != "" && n.Text != "":
		class := "v"
		if n.Style != document.Number {
			class = "v w" // words, which may wrap
		}
		w.openSource(n.Source, class)
		end = "</a>"
	case n.Style == document.Number:
		w.raw(`<span class="nowrap">`)
		end = "</span>"
	}
	if n.Symbol != "" {
		w.raw("<i>", n.Symbol, "</i>")
	}
	if n.Style == document.Number {
		w.number(n.Text)
	} else {
		w.plain(n.Text)
	}
	w.raw(end)
}

// plain writes words, and ties any punctuation that opens them to a formula just before.
func (w *writer) plain(text string) {
	if rest := strings.TrimLeft(text, ".,;:!?)]’”%-–—…"); rest != text && w.mathEnd > 0 && w.mathEnd == w.Len() {
		w.text(text[:len(text)-len(rest)])
		w.tie(w.mathStart)
		text = rest
	}
	w.text(text)
}

// number raises a closing power of ten. An unseen caret keeps 10^22 from being copied as 1022.
func (w *writer) number(text string) {
	base, exponent := document.SplitPower(text)
	w.text(base)
	if exponent != "" {
		w.raw(`<span class="power"><span>^</span>`, exponent, "</span>")
	}
}

func (w *writer) formula(n *document.Math) {
	switch {
	case n.Tree.Elements == 0:
	case n.IsDisplayed && !w.isRepeat:
		// In print there is no scrolling, and one equation that overran the line would shrink every page.
		const room = 38 // ems, beside its number
		style := ""
		if ems := n.Tree.Ems(); ems > room {
			style = fmt.Sprintf("--fit:%.3f", room/ems)
		}
		w.open("span", "class", "equation", "id", n.ID, "title", n.Source.Title, "style", style)
		w.raw(`<span class="scroll" tabindex="0">`, n.Tree.MathML(), "</span>")
		if n.Number != "" {
			w.raw(`<span class="number">(`)
			w.text(n.Number)
			w.raw(")</span>")
		}
		w.raw("</span>")
	default:
		w.inlineMath(n)
	}
}

// inlineMath writes the pieces of a formula. A browser may break a line on either
// side of a piece, so the first is tied to a bracket before it, and the last to
// the punctuation after it.
func (w *writer) inlineMath(n *document.Math) {
	for piece := range strings.SplitAfterSeq(n.Tree.MathML(), "</math>") {
		if piece == "" {
			break
		}
		opening := len(bytes.TrimRight(w.Bytes(), "([“‘"))
		start := w.Len()
		if n.Source.ID != "" {
			w.openSource(n.Source, "v w")
			piece += "</a>"
		}
		w.raw(piece)
		if opening < start {
			w.tie(opening)
		}
		w.mathStart, w.mathEnd = opening, w.Len()
	}
}

// tie keeps what has been written since an offset on one line.
func (w *writer) tie(start int) {
	tied := string(w.Bytes()[start:])
	w.Truncate(start)
	w.raw(`<span class="nowrap">`, tied, "</span>")
}

func (w *writer) footnoteCall(n *document.FootnoteCall) {
	if w.isRepeat {
		return
	}
	id := ""
	if n.IsFirst {
		id = fmt.Sprintf(` id="call:%d"`, n.Number)
	}
	fmt.Fprintf(w, `<sup class="call"><a href="#note:%d"%s role="doc-noteref">%s</a></sup>`, n.Number, id, w.page.FootnoteMark(n.Number))
}

func dataURL(mediaType string, content []byte) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(content)
}

// picture puts an author's SVG in an img, where its scripts do not run.
func (w *writer) picture(n *document.Picture) {
	if n.Drawing != nil {
		w.Write(n.Image.Content())
		return
	}
	style := ""
	if n.Width != "" {
		style = "width:" + n.Width
	}
	w.open("img", "src", dataURL(n.Image.MediaType, n.Image.Content()), "alt", n.Alt, "style", style)
}

func (w *writer) figure(n *document.Figure) {
	w.open("figure", "class", "picture", "id", n.ID)
	w.picture(n.Picture)
	w.raw("\n<figcaption>")
	w.caption(n.Captioned)
	w.notes(n.Captioned)
	w.raw("</figcaption></figure>\n")
}

func (w *writer) caption(f document.Captioned) {
	w.raw("<b>", f.Label, ".</b> ")
	w.node(f.Caption)
	if f.Source.ID != "" {
		w.raw(" ")
		w.openSource(f.Source, "source")
		w.raw("source</a>")
	}
}

func (w *writer) notes(f document.Captioned) {
	if len(f.Notes) == 0 {
		return
	}
	w.raw(`<div class="float-notes">`)
	for _, note := range f.Notes {
		w.raw("<p>")
		if note.Mark != "" {
			w.raw("<sup>", note.Mark, "</sup> ")
		}
		w.node(note.Text)
		w.raw("</p>")
	}
	w.raw("</div>")
}
