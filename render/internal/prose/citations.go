package prose

import (
	"errors"
	"slices"
	"strings"

	"mkreport/render/bibtex"
	"mkreport/render/document"
	"mkreport/render/internal/draft"
	"mkreport/render/internal/markup"
	"mkreport/render/tex"
)

// citation waits for the end of the page, where all its targets are known.
type citation struct {
	*markup.Citation
	within setting
	worded *document.Group // stands in the page, and is empty until then
	line   *document.Group // that holds worded, at index
	index  int
}

func referenceID(key string) string { return "ref:" + key }

// ResolveReferences words every citation and cross-reference.
func (b *Builder) ResolveReferences(bibliography []draft.Passage, style bibtex.Style) {
	entries, isSound := b.readBibliography(bibliography)
	library := bibtex.NewLibrary(entries, style)
	isCrossReference := func(item markup.Cited) bool {
		_, ok := kindOfKey(labelKey(item.Key))
		return item.IsLabel || ok && !library.Has(item.Key)
	}
	for _, cited := range b.citations {
		for i := range cited.Items {
			item := &cited.Items[i]
			item.Key = b.plain([]byte(item.Key), false)
			item.Prefix, item.Suffix = b.plain([]byte(item.Prefix), true), b.plain([]byte(strings.ReplaceAll(item.Suffix, "--", "–")), true)
			switch at := b.filled.Place(item.At); {
			case isCrossReference(*item) || !isSound:
			case strings.HasPrefix(item.Key, "tab-") && !library.Has(item.Key):
				b.Failf(at, "a table's label begins with tbl-; write @tbl-%s", item.Key[len("tab-"):])
			case len(bibliography) == 0:
				b.Failf(at, `cannot cite @%s, as the study has no bibliography; add "bibliography: refs.bib", or write \@ for the sign itself`, item.Key)
			default:
				b.Fail(at, library.Mark(item.Key))
			}
		}
	}
	var lastRaised document.Node
	for _, cited := range b.citations {
		switch {
		case b.Stopped:
			return
		case slices.ContainsFunc(cited.Items, isCrossReference):
			b.wordEach(cited, library, isCrossReference)
		default:
			spans := b.wordCitation(cited, library, lastRaised)
			cited.worded.Add(styled(spans, cited.within))
			if spans[len(spans)-1].Raised {
				lastRaised = cited.worded
			}
		}
	}
	b.rereadCells()
	for _, work := range library.References() {
		b.Page.References = append(b.Page.References, document.Reference{ID: referenceID(work.Key), Label: work.Label, Text: styled(work.Spans, inLine)})
	}
	b.Page.HasLetteredFootnotes = style == bibtex.Vancouver && b.Page.References != nil
	b.checkAnchors()
}

// rereadCells gives the cells of typed tables the words that their citations now have, since widths follow from those.
func (b *Builder) rereadCells() {
	for _, table := range b.tables {
		for _, row := range slices.Concat(table.Head, table.Body) {
			for i, cell := range row.Cells {
				row.Cells[i] = document.CellOf(cell.Content)
			}
		}
	}
}

// wordEach words the items of a bracket that holds a cross-reference, one by one.
func (b *Builder) wordEach(cited citation, library *bibtex.Library, isCrossReference func(markup.Cited) bool) {
	for i, item := range cited.Items {
		if i > 0 {
			cited.worded.Add(document.Plain(", "))
		}
		if item.Prefix != "" {
			cited.worded.Add(document.Plain(item.Prefix + " "))
		}
		if isCrossReference(item) {
			cited.worded.Add(b.crossReference(item, cited.within), document.Plain(item.Suffix))
		} else {
			cited.worded.Add(styled(library.InText(bibtex.Cite{Key: item.Key, Suffix: item.Suffix}), cited.within))
		}
	}
}

func (b *Builder) wordCitation(cited citation, library *bibtex.Library, lastRaised document.Node) []bibtex.Span {
	cites := make([]bibtex.Cite, len(cited.Items))
	for i, item := range cited.Items {
		cites[i] = bibtex.Cite{Key: item.Key, Prefix: item.Prefix, Suffix: item.Suffix, SuppressAuthor: item.Bare}
	}
	spans := library.InText(cites[0])
	if cited.Bracketed {
		spans = library.Group(cites)
	}
	b.Grow(b.filled.Place(cited.Items[0].At), len(bibtex.Plain(spans)))
	if !spans[len(spans)-1].Raised {
		return spans
	}
	spans = cited.raise(spans, lastRaised, func() []bibtex.Span { return library.OnTheLine(cites) })
	return slices.DeleteFunc(spans, func(span bibtex.Span) bool { return span.Text == "" })
}

func (b *Builder) readBibliography(files []draft.Passage) (entries []bibtex.Entry, isSound bool) {
	errs := len(b.Errors)
	for _, file := range files {
		found, err := bibtex.Parse(file.Text)
		placed := func(err error) error {
			mistake, ok := errors.AsType[*bibtex.Error](err)
			if !ok {
				return err
			}
			at := file.At.Position()
			at.Line += mistake.Line - 1
			return at.Errorf("%s", mistake.Message)
		}
		b.Fail(file.At, placed(err))
		for i := range found {
			found[i].Fault = placed(found[i].Fault)
		}
		entries = append(entries, found...)
	}
	return entries, len(b.Errors) == errs
}

// styled converts the words of a citation or reference.
func styled(spans []bibtex.Span, within setting) document.Node {
	line := document.Join(document.Run)
	into := line
	for i, span := range spans {
		if !span.Raised {
			into = line
		} else if i == 0 || !spans[i-1].Raised {
			into = document.Join(document.Superscript)
			line.Add(into)
		}
		var node document.Node = document.Plain(span.Text)
		if span.Math {
			if math, err := new(tex.Converter).Convert(span.Text, false); err == nil {
				node = &document.Math{TeX: span.Text, Tree: math, Text: math.Text}
			}
		}
		if span.Italic {
			node = document.Join(document.Emphasis, node)
		}
		switch {
		case within == inLink:
		case span.Key != "":
			node = &document.Link{URL: "#" + referenceID(span.Key), Text: node}
		case span.Link != "":
			node = &document.Link{URL: span.Link, Text: node}
		}
		into.Add(node)
	}
	return line
}
