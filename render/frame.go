package render

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"strings"

	"mkreport/render/tex"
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
}

// Link leads to another page. It is left out if URL is empty.
type Link struct{ Text, URL string }

// View is what a page template is filled with.
type View struct {
	// Head is all that belongs in the head element: the security policy, title and style.
	Head                 template.HTML
	Site, Previous, Next Link

	Title, Subtitle, Abstract template.HTML
	Authors                   []Author
	Date                      string
	Verdicts                  Tally

	Contents template.HTML // a list of links, or empty
	Body     template.HTML
	// Closing is the footnotes, references and provenance.
	Closing template.HTML
}

// HTML returns the page as one file that loads nothing.
func (p *Page) HTML(frame Frame) ([]byte, error) {
	html, err := frame.fill(p.Title, View{
		Title: toHTML(p.title), Subtitle: toHTML(p.subtitle), Abstract: toHTML(p.abstract),
		Authors: p.authors, Date: p.date, Verdicts: p.Verdicts,
		Contents: p.contentsHTML(), Body: toHTML(p.body), Closing: p.closingHTML(),
	})
	if err == nil && int64(len(html)) > p.maxBytes {
		return nil, tooLarge(p.maxBytes)
	}
	return html, err
}

func (f Frame) fill(title string, view View) ([]byte, error) {
	view.Site, view.Previous, view.Next = f.Site, f.Previous, f.Next
	view.Head = f.head(title, string(view.Title+view.Subtitle+view.Abstract+view.Body+view.Closing))
	var page bytes.Buffer
	page.Grow(len(view.Head) + len(view.Body) + len(view.Closing) + 4096)
	if f.Template == nil {
		f.Template = templates.Page()
	}
	if err := f.Template.Execute(&page, view); err != nil {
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
	var w htmlWriter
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
