// Package site turns rendered studies into files, and writes them safely.
package site

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"mkreport/internal/base/diag"
	"mkreport/internal/report/pipeline"
	"mkreport/render/document"
	"mkreport/render/docx"
	"mkreport/render/html"
	"mkreport/render/markdown"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// Format is the format of pages, and their extension.
type Format string

// The formats.
const (
	HTML     Format = "html"
	Markdown Format = "md"
	PDF      Format = "pdf"
	Word     Format = "docx"
)

// Site is studies that have run without errors.
type Site struct {
	Title   string
	Studies []*pipeline.Study
	Format  Format
	// Figures lists the formats in which each drawn figure is also written as a file of its own.
	Figures []FigureFormat
	// Frame holds the user's own CSS and template, or a preview's script.
	Frame html.Frame
	// Whole says that there are no other studies in the site, and Name is then that of its folder.
	Whole bool
	Name  string
}

// File is one file of a site.
type File struct {
	Path  string // with slashes
	Study string // empty for the index
	Bytes []byte
}

// IndexName is the front page's name, without an extension.
const IndexName = "index"

// Each makes the site's files and hands them to emit, from several goroutines,
// so that a large site need not fit in memory.
func (s Site) Each(ctx context.Context, emit func(File) error) error {
	type owned struct {
		*pipeline.Page
		study *pipeline.Study
	}
	var pages []owned
	var index []*document.Document
	s.Title = cmp.Or(s.Title, "Reports")
	for _, study := range s.Studies {
		for _, page := range study.Pages {
			pages, index = append(pages, owned{page, study}), append(index, page.Document)
		}
	}
	if len(pages) > 1 {
		if err := s.emitIndex(index, emit); err != nil {
			return err
		}
	}
	return work.Each(len(pages), func(i int) error {
		files, err := s.files(ctx, pages[i].Page, s.frame(index, i))
		if err != nil {
			return diag.Position{File: pages[i].study.Path}.Wrap(err)
		}
		for _, path := range slices.Sorted(maps.Keys(files)) {
			if err := emit(File{path, pages[i].study.Name, files[path]}); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
}

func (s Site) emitIndex(index []*document.Document, emit func(File) error) (err error) {
	file := File{Path: IndexName + "." + string(s.Format)}
	switch s.Format {
	case HTML:
		file.Bytes, err = html.Index(s.Title, index, s.Frame)
	case Markdown:
		file.Bytes = markdown.Index(s.Title, index)
	case PDF, Word:
		return nil // such files are sent one by one, and a browser would write this machine's paths into a PDF's links
	}
	if err != nil {
		return fmt.Errorf("the index: %w", err)
	}
	return emit(file)
}

// frame links a page to the index and to its neighbours.
func (s Site) frame(index []*document.Document, i int) html.Frame {
	frame := s.Frame
	if len(index) == 1 || s.Format != HTML {
		return frame
	}
	link := func(i int) html.Link {
		if i < 0 || i == len(index) {
			return html.Link{}
		}
		return html.Link{Text: document.Unstyled(index[i].Title), URL: index[i].URL(".html")}
	}
	frame.Site, frame.Previous, frame.Next = html.Link{Text: s.Title, URL: IndexName + ".html"}, link(i-1), link(i+1)
	return frame
}

func (s Site) files(ctx context.Context, page *pipeline.Page, frame html.Frame) (files map[string][]byte, err error) {
	var content []byte
	files = map[string][]byte{}
	values := make(chan []byte, 1) // they are written meanwhile, on another core
	go func() { values <- JSON(page.Published.Value()) }()
	switch s.Format {
	case Markdown:
		var figures map[string][]byte
		content, figures = markdown.Write(page.Document)
		maps.Copy(files, figures)
	case Word:
		content, err = docx.Write(page.Document)
	case HTML, PDF:
		frame.IsPaged = s.Format == PDF
		content, err = page.HTML(frame)
		if err == nil && s.Format == PDF {
			content, err = printPDF(ctx, content)
		}
	}
	if err != nil {
		return nil, err
	}
	files[page.Name+"."+string(s.Format)], files[page.Name+".json"] = content, <-values
	return files, addFigures(ctx, files, page, s.Figures)
}

// JSON returns the public values as the text of a file.
func JSON(values result.Value) []byte { return append(values.AppendJSON(nil, ""), '\n') }
