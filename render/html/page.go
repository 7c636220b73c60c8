package html

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"strings"

	"mkreport/render/document"
	"mkreport/render/tex"
	"mkreport/stats/printed"
	"mkreport/templates"
	"mkreport/templates/font"
)

// Frame is what surrounds a page in a site. The zero Frame is a page alone.
type Frame struct {
	Site           Link // the site's title and its index
	Previous, Next Link
	CSS            string // follows the built-in style
	// Template replaces the built-in page template. Its dot is a [View].
	Template *template.Template
	// Script is the one script that the page may run, such as a live preview's.
	// It may connect to the page's own origin.
	Script string
	// IsPaged says that the page is only to be printed, so a wide table is split to fit the paper.
	IsPaged bool
}

// Link leads to another page. It is left out if URL is empty.
type Link struct{ Text, URL string }

// View is what a page template is filled with.
type View struct {
	// Head is all that belongs in the head element: the security policy, title and style.
	Head                 template.HTML
	Site, Previous, Next Link

	Title, Subtitle, Abstract template.HTML
	Authors                   []document.Author
	Date                      string
	Verdicts                  printed.Tally
	VerdictLine               template.HTML // states Verdicts, with links; may be empty

	Contents template.HTML // a list of links, or empty
	Body     template.HTML
	// Closing is the footnotes, references and provenance.
	Closing template.HTML
}

// Write returns a page as one file.
func Write(page *document.Document, frame Frame) ([]byte, error) {
	w := &writer{page: page, isPaged: frame.IsPaged, uses: map[string][]use{}, section: "the abstract"}
	view := View{
		Title: w.toHTML(page.Title), Subtitle: w.toHTML(page.Subtitle), Abstract: w.toHTML(page.Abstract),
		Authors: page.Authors, Date: page.Date, Verdicts: page.Verdicts, VerdictLine: w.toHTML(page.VerdictLine),
		Contents: contents(page),
	}
	w.section = "the opening"
	view.Body = w.toHTML(page.Body)
	view.Closing = w.closing(page)
	return frame.fill(document.Unstyled(page.Title), view)
}

// Index returns a site's front page, with links to NAME.html.
func Index(title string, pages []*document.Document, frame Frame) ([]byte, error) {
	type entry struct {
		URL, Title, Abstract string
		Verdicts             printed.Tally
	}
	var entries []entry
	for _, page := range pages {
		entries = append(entries, entry{page.URL(".html"), document.Unstyled(page.Title), document.Unstyled(page.Abstract), page.Verdicts})
	}
	var list strings.Builder
	if err := templates.Index().Execute(&list, entries); err != nil {
		return nil, err
	}
	return frame.fill(title, View{Title: new(writer).toHTML(document.Plain(title)), Body: template.HTML(list.String())})
}

func (f Frame) fill(title string, view View) ([]byte, error) {
	view.Site, view.Previous, view.Next = f.Site, f.Previous, f.Next
	view.Head = f.head(title, string(view.Title+view.Subtitle+view.Abstract+view.Body+view.Closing))
	var page bytes.Buffer
	page.Grow(len(view.Head) + len(view.Body) + len(view.Closing) + 4096)
	if err := cmp.Or(f.Template, templates.Page()).Execute(&page, view); err != nil {
		return nil, err
	}
	return page.Bytes(), nil
}

func (f Frame) head(title, content string) template.HTML {
	policy := "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; form-action 'none'"
	if f.Script != "" {
		hash := sha256.Sum256([]byte(f.Script))
		policy += "; script-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'; connect-src 'self'"
	}
	var w writer
	w.raw(`<meta charset="utf-8">`, "\n", `<meta http-equiv="Content-Security-Policy" content="`, policy, "\">\n",
		`<meta name="viewport" content="width=device-width, initial-scale=1">`, "\n", `<link rel="icon" href="data:,">`, "\n<title>")
	w.text(cmp.Or(title, "Report"))
	w.raw("</title>\n<style>\n", templates.Style)
	if faces := font.Faces(content); faces != "" {
		w.raw(tex.CSS, faces)
	}
	w.raw(strings.ReplaceAll(f.CSS, "</", `<\/`), "</style>")
	if f.Script != "" {
		w.raw("\n<script>", f.Script, "</script>")
	}
	return template.HTML(w.String())
}
