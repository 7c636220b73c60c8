// Package templates embeds what every page is set in: the page and index
// templates, the style sheet, and the report of a study that has none of its own.
package templates

import (
	_ "embed"
	"html/template"
	"sync"
)

var (
	// Style is the style sheet of every page.
	//go:embed style.css
	Style string

	// Report is the built-in report, written as an author would write one.
	//go:embed report.md
	Report string

	//go:embed page.html
	page string

	//go:embed index.html
	index string
)

var (
	// Page returns the template of a whole page.
	Page = parsed("page.html", &page)
	// Index returns the template of the list of a site's pages.
	Index = parsed("index.html", &index)
)

func parsed(name string, text *string) func() *template.Template {
	return sync.OnceValue(func() *template.Template { return template.Must(template.New(name).Parse(*text)) })
}
