package render

import (
	"cmp"
	"html/template"
	"net/url"
	"strings"

	"mkreport/templates"
)

// Index is a site's front page.
type Index struct {
	Title string
	Pages []Summary
}

func (x Index) title() string { return cmp.Or(x.Title, "Reports") }

// URL returns the relative address of the page, given its file's extension: ".html".
func (s Summary) URL(extension string) string {
	return strings.ReplaceAll(url.PathEscape(s.Name), ":", "%3A") + extension
}

// HTML returns the index, with links to NAME.html.
func (x Index) HTML(frame Frame) ([]byte, error) {
	var list strings.Builder
	if err := templates.Index().Execute(&list, x); err != nil {
		return nil, err
	}
	return frame.fill(x.title(), View{Title: toHTML(plainWords(x.title())), Body: template.HTML(list.String())})
}

// Markdown returns the index, with links to NAME.md.
func (x Index) Markdown() []byte {
	var w markdownWriter
	blocks := []string{"# " + w.inline(plainWords(x.title()))}
	for _, page := range x.Pages {
		blocks = append(blocks, "## "+w.inline(holding(&link{url: page.URL(".md")}, plainWords(page.Title))),
			w.inline(plainWords(page.Abstract)), page.Verdicts.String())
	}
	return []byte(joinBlocks(blocks) + "\n")
}
