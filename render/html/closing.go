package html

import (
	"fmt"
	"html/template"
	"strconv"
	"strings"

	"mkreport/render/document"
)

func closingID(title string) string { return "page:" + strings.ToLower(title) }

func contents(page *document.Document) template.HTML {
	if page.Contents == nil {
		return ""
	}
	w := writer{isRepeat: true}
	entry := func(level int, id string) {
		w.open("li", "class", "level-"+strconv.Itoa(level))
		w.open("a", "href", escapeURL("#"+id))
	}
	w.raw("<ol>\n")
	for _, h := range page.Contents {
		entry(h.Level, h.ID)
		w.raw(`<span class="number">`, h.Number, "</span> <span>")
		w.node(h.Title)
		w.raw("</span></a></li>\n")
	}
	for _, title := range []string{document.ReferencesTitle, document.ProvenanceTitle} {
		if title != document.ReferencesTitle || page.References != nil {
			entry(1, closingID(title))
			w.raw(`<span class="number"></span> <span>`, title, "</span></a></li>\n")
		}
	}
	w.raw("</ol>")
	return template.HTML(w.String())
}

func (w *writer) closing(page *document.Document) template.HTML {
	w.section = "the notes"
	section := func(title string, isShown bool, write func(*document.Document)) {
		if isShown {
			w.raw(`<section class="closing `, strings.ToLower(title), `"><h2 id="`, closingID(title), `">`, title, "</h2>\n")
			write(page)
			w.raw("</section>\n")
		}
	}
	section(document.FootnotesTitle, page.Footnotes != nil, w.footnotes)
	section(document.ReferencesTitle, page.References != nil, w.references)
	section(document.ProvenanceTitle, true, w.provenance)
	return w.toHTML(nil)
}

func (w *writer) footnotes(page *document.Document) {
	w.raw(map[bool]string{true: `<ol type="a">`, false: "<ol>"}[page.HasLetteredFootnotes], "\n")
	for _, note := range page.Footnotes {
		fmt.Fprintf(w, `<li id="note:%d">`, note.Number)
		w.nodes(note.Children)
		fmt.Fprintf(w, `<a href="#call:%d" class="back" role="doc-backlink" aria-label="Back to the call of note %[1]d">↩︎</a></li>`+"\n", note.Number)
	}
	w.raw("</ol>")
}

func (w *writer) references(page *document.Document) {
	w.raw("<ul>\n")
	for _, work := range page.References {
		w.open("li", "id", work.ID)
		if work.Label != "" {
			w.raw(`<span class="number">`, work.Label, "</span> ")
		}
		w.node(work.Text)
		w.raw("</li>\n")
	}
	w.raw("</ul>")
}

func (w *writer) provenance(page *document.Document) {
	w.nodes(page.Provenance.Notes)
	if page.Provenance.Definitions != nil {
		w.raw("<details><summary>The definitions behind the dotted numbers, and the results as CSV</summary>\n<dl>\n")
		for _, defined := range page.Provenance.Definitions {
			w.definition(defined)
		}
		w.raw("</dl></details>\n")
	}
	w.raw("<p>")
	w.text(page.Provenance.Colophon)
	w.raw("</p>\n")
	if page.Provenance.Inputs != nil {
		w.raw(`<dl class="inputs">`, "\n")
		for _, input := range page.Provenance.Inputs {
			w.raw("<div><dt>")
			w.node(document.Verbatim(input.Path))
			w.raw("</dt><dd>")
			w.node(document.Verbatim(input.SHA256))
			w.raw("</dd></div>\n")
		}
		w.raw("</dl>")
	}
}

func (w *writer) definition(defined document.Definition) {
	w.open("div", "id", defined.ID)
	w.raw("<dt>")
	if defined.Name == "" {
		w.raw("Formula")
	} else {
		w.node(document.Verbatim(defined.Name))
	}
	w.raw("</dt><dd>")
	w.node(defined.Wording)
	w.node(defined.RestsOn)
	for _, offered := range defined.Downloads {
		w.raw(" ")
		// The byte-order mark tells a spreadsheet that the text is UTF-8.
		w.open("a", "class", "download", "download", offered.Name, "href", dataURL(offered.MediaType, append([]byte("\uFEFF"), offered.Content()...)))
		w.text(offered.Name)
		w.raw("</a>")
	}
	for i, used := range w.uses[defined.ID] {
		w.raw(map[bool]string{true: ` <span class="back">Back to `, false: ", "}[i == 0])
		w.node(&document.Link{URL: "#" + used.id, Text: document.Plain(used.section)})
	}
	if w.uses[defined.ID] != nil {
		w.raw(".</span>")
	}
	w.raw("</dd></div>\n")
}
