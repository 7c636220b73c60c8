package render

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html/template"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"mkreport/render/internal/markup"
)

// htmlWriter writes this package's nodes, and hands goldmark's own to its renderer.
type htmlWriter struct {
	bytes.Buffer
	// isRepeat is set while a heading is written again in the contents, where it is a link's text.
	isRepeat bool
}

// Buffered and Flush make the writer a util.BufWriter, which goldmark passes on as it is.
func (*htmlWriter) Buffered() int { return 0 }
func (*htmlWriter) Flush() error  { return nil }

type ownNodes struct{}

func (ownNodes) RegisterFuncs(register renderer.NodeRendererFuncRegisterer) {
	register.Register(markup.Kind, func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			w.(nodeWriter).ownNode(node)
		}
		return ast.WalkSkipChildren, nil
	})
}

type nodeWriter interface{ ownNode(ast.Node) }

var htmlRenderer = sync.OnceValue(func() renderer.Renderer {
	return renderer.NewRenderer(renderer.WithNodeRenderers(
		util.Prioritized(html.NewRenderer(), 0), util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 1), util.Prioritized(ownNodes{}, 2)))
})

// toHTML writes a node, which may be nil.
func toHTML(node ast.Node) template.HTML {
	var w htmlWriter
	w.node(node)
	return template.HTML(w.String())
}

func (w *htmlWriter) node(node ast.Node) {
	if node != nil {
		_ = htmlRenderer().Render(w, nil, node) // neither the buffer nor a node can fail
	}
}

func (w *htmlWriter) children(parent ast.Node) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		w.node(child)
	}
}

func (w *htmlWriter) raw(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
}

func (w *htmlWriter) text(text string) { w.Write(util.EscapeHTML([]byte(text))) }

// open writes a start tag. The attributes are names and values in turn; empty ones are left out.
func (w *htmlWriter) open(tag string, attributes ...string) {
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

// element writes the children of a node within a tag.
func (w *htmlWriter) element(node ast.Node, tag string, attributes ...string) {
	w.open(tag, attributes...)
	w.children(node)
	w.raw("</", tag, ">")
}

func (w *htmlWriter) ownNode(node ast.Node) {
	switch n := node.(type) {
	case *words:
		w.words(n)
	case *formula:
		w.formula(n)
	case *link:
		if w.isRepeat {
			w.children(n)
		} else {
			w.element(n, "a", "href", escapeURL(n.url), "title", n.title)
		}
	case *markup.Script:
		w.element(n, map[bool]string{true: "sup", false: "sub"}[n.Raised])
	case *footnoteCall:
		w.footnoteCall(n)
	case *picture:
		w.picture(n)
	case *heading:
		tag := "h" + strconv.Itoa(min(n.level+1, 6))
		w.open(tag, "id", n.id)
		w.headingText(n)
		w.raw("</", tag, ">\n")
	case *listing:
		w.open("pre", "tabindex", "0", "data-language", n.language)
		w.raw("<code>")
		w.text(n.text)
		w.raw("</code></pre>\n")
	case *callout:
		w.open("div", "class", "callout "+n.tone, "role", "note")
		w.raw(`<p class="callout-title">`)
		w.node(n.title)
		w.raw("</p>\n")
		w.children(n)
		w.raw("</div>\n")
	case *figure:
		w.figure(n)
	case *grid:
		w.grid(n)
	default:
		w.children(node)
	}
}

func escapeURL(address string) string { return string(util.URLEscape([]byte(address), false)) }

func (w *htmlWriter) headingText(h *heading) {
	if h.number != "" {
		w.raw(`<span class="number">`, h.number, "</span> ")
	}
	w.children(h)
}

func (w *htmlWriter) openSource(from source, class string) {
	w.open("a", "class", class, "href", escapeURL("#"+definitionID(from.name)), "title", from.title)
}

func (w *htmlWriter) words(n *words) {
	end := ""
	switch {
	case n.style == breakStyle:
		w.raw("<br>")
	case n.style == codeStyle:
		w.raw("<code>")
		end = "</code>"
	case n.source.name != "" && n.text != "":
		class := "v"
		if n.style != numberStyle {
			class = "v w" // words, which may wrap
		}
		w.openSource(n.source, class)
		end = "</a>"
	case n.style == numberStyle:
		w.raw(`<span class="nowrap">`)
		end = "</span>"
	}
	if n.symbol != "" {
		w.raw("<i>", n.symbol, "</i>")
	}
	if n.style == numberStyle {
		w.number(n.text)
	} else {
		w.text(n.text)
	}
	w.raw(end)
}

const superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"

var lowered = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(strings.Fields("⁰ 0 ¹ 1 ² 2 ³ 3 ⁴ 4 ⁵ 5 ⁶ 6 ⁷ 7 ⁸ 8 ⁹ 9 ⁻ −")...)
})

// number raises a closing power of ten, since few faces have all the superscript
// digits. An unseen caret keeps 10^22 from being copied as 1022.
func (w *htmlWriter) number(text string) {
	base := strings.TrimRight(text, superscripts)
	if base == text || !strings.HasSuffix(base, "10") {
		w.text(text)
		return
	}
	w.text(base)
	w.raw(`<span class="power"><span>^</span>`, lowered().Replace(text[len(base):]), "</span>")
}

func (w *htmlWriter) formula(n *formula) {
	switch {
	case n.mathML == "":
	case n.isDisplayed && !w.isRepeat:
		w.open("span", "class", "equation", "id", n.id, "title", n.source.title)
		w.raw(`<span class="scroll" tabindex="0">`, n.mathML, "</span>")
		if n.number != "" {
			w.raw(`<span class="number">(`)
			w.text(n.number)
			w.raw(")</span>")
		}
		w.raw("</span>")
	case n.source.name != "":
		w.openSource(n.source, "v w")
		w.raw(n.mathML, "</a>")
	default:
		w.raw(n.mathML)
	}
}

func (w *htmlWriter) footnoteCall(n *footnoteCall) {
	if w.isRepeat {
		return
	}
	id := ""
	if n.isFirst {
		id = fmt.Sprintf(` id="call:%d"`, n.number)
	}
	fmt.Fprintf(w, `<sup class="call"><a href="#note:%d"%s role="doc-noteref">%[1]d</a></sup>`, n.number, id)
}

func dataURL(mediaType string, content []byte) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(content)
}

// picture puts an author's SVG in an img, where its scripts do not run.
func (w *htmlWriter) picture(n *picture) {
	if n.isDrawn {
		w.Write(n.file.content)
		return
	}
	style := ""
	if n.width != "" {
		style = "width:" + n.width
	}
	w.open("img", "src", dataURL(n.file.mediaType, n.file.content), "alt", n.alt, "style", style)
}

func (w *htmlWriter) figure(n *figure) {
	w.open("figure", "class", "picture", "id", n.id)
	w.picture(n.picture)
	w.raw("\n<figcaption>")
	w.caption(n.float)
	w.floatNotes(n.float)
	w.raw("</figcaption></figure>\n")
}

func (w *htmlWriter) caption(f float) {
	w.raw("<b>", f.name, ".</b> ")
	w.node(f.caption)
	if f.source.name != "" {
		w.raw(" ")
		w.openSource(f.source, "source")
		w.raw("source</a>")
	}
}

func (w *htmlWriter) floatNotes(f float) {
	if len(f.notes) == 0 {
		return
	}
	w.raw(`<div class="float-notes">`)
	for _, note := range f.notes {
		w.raw("<p>")
		if note.mark != "" {
			w.raw("<sup>", note.mark, "</sup> ")
		}
		w.node(note.text)
		w.raw("</p>")
	}
	w.raw("</div>")
}
