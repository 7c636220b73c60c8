// Package docx writes a document as a Word file.
//
// The look comes from named styles (styles.xml), which are named as Pandoc's are.
// Numbers of sections, tables, figures and equations, and the references to them,
// are fields that Word keeps up to date. The file records no user and no time.
//
// Word refuses a file whose elements are out of the schema's order, so each set
// of properties is written by one function: [paragraph.open] and [format.open].
package docx

import (
	"bytes"
	_ "embed" // for the styles
	"encoding/xml"
	"fmt"
	"strings"

	"mkreport/internal/files/office"
	"mkreport/render/document"
)

//go:embed styles.xml
var styles string

const (
	declaration = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas     = "http://schemas.openxmlformats.org/"
	linkTypes   = schemas + "officeDocument/2006/relationships"
	namespaces  = ` xmlns:w="` + schemas + `wordprocessingml/2006/main" xmlns:r="` + linkTypes + `" xmlns:m="` + schemas + `officeDocument/2006/math"` +
		` xmlns:wp="` + schemas + `drawingml/2006/wordprocessingDrawing"`
)

// The page is A4, and these are the sizes of its text in twentieths of a point.
const (
	textWidth  = 9638 // 170 mm
	textHeight = 14002
	pageLayout = `<w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1418" w:right="1134" w:bottom="1418" w:left="1134" w:header="709" w:footer="709" w:gutter="0"/>`
)

// file is what the parts of one Word file share.
type file struct {
	page       *document.Document
	targets    map[string]target // by id
	isNumbered bool              // are its sections
	bookmarks  int
	notes      *part
	called     map[int]int // from a footnote's number in the document to that in the file
	lists      []*document.List
	media      []medium
	stored     map[*document.File]string // the names of the media
	pictures   int
	err        error
}

// part is the body or the footnotes, as it is written.
type part struct {
	*file
	bytes.Buffer
	links []link
	// tableEnd is where the last table ended. Word joins two tables that touch.
	tableEnd int
}

// link is a relationship to another part, or to an address outside the file.
type link struct {
	kind, target string
	isExternal   bool
}

// Write returns a document as a Word file. It fails if an image cannot be read.
func Write(page *document.Document) ([]byte, error) {
	f := &file{page: page, targets: map[string]target{}, called: map[int]int{}, stored: map[*document.File]string{}}
	f.findTargets()
	body := &part{file: f}
	f.notes = &part{file: f}
	f.notes.raw(`<w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>`,
		`<w:footnote w:type="continuationSeparator" w:id="0"><w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>`)
	footer := &part{file: f}
	paragraph{style: "Footer"}.open(footer)
	footer.field("PAGE", "1", format{})
	footer.raw("</w:p>")

	body.raw("<w:body>")
	body.titleBlock()
	body.block(page.Body, &paragraph{style: "BodyText"})
	body.closing()
	body.raw(`<w:sectPr><w:footerReference w:type="default" r:id="`, body.link(link{kind: linkTypes + "/footer", target: "footer.xml"}), `"/>`)
	if page.HasLetteredFootnotes {
		body.raw(`<w:footnotePr><w:numFmt w:val="lowerLetter"/></w:footnotePr>`)
	}
	body.raw(pageLayout)
	if page.IsManuscript {
		body.raw(`<w:lnNumType w:countBy="1" w:restart="continuous"/>`)
	}
	body.raw("</w:sectPr></w:body>")
	media, err := f.mediaParts()
	if err != nil {
		return nil, err
	}
	return office.Write(append(f.parts(body, footer), media...))
}

// parts lists the XML parts of the file.
func (f *file) parts(body, footer *part) []office.Part {
	const settings = `<w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr>` +
		`<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>` +
		`<m:mathPr><m:mathFont m:val="Cambria Math"/></m:mathPr>`
	types := &part{}
	types.raw(declaration, `<Types xmlns="`, schemas, `package/2006/content-types">`,
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>`,
		`<Default Extension="png" ContentType="image/png"/><Default Extension="jpeg" ContentType="image/jpeg"/>`,
		`<Default Extension="gif" ContentType="image/gif"/><Default Extension="svg" ContentType="image/svg+xml"/>`,
		`<Override PartName="/docProps/core.xml" ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>`)
	var parts []office.Part
	for _, p := range []struct{ name, root, kind, content string }{
		{"document", "document", "document.main", body.String()},
		{"styles", "styles", "styles", f.styles()},
		{"numbering", "numbering", "numbering", f.numbering()},
		{"footnotes", "footnotes", "footnotes", f.notes.String()},
		{"settings", "settings", "settings", settings},
		{"footer", "ftr", "footer", footer.String()},
	} {
		types.raw(`<Override PartName="/word/`, p.name, `.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.`, p.kind, `+xml"/>`)
		parts = append(parts, office.Part{Name: "word/" + p.name + ".xml", Content: fmt.Appendf(nil, "%s<w:%s%s>%s</w:%[2]s>", declaration, p.root, namespaces, p.content)})
		if p.name == p.kind && p.name != "footer" {
			body.link(link{kind: linkTypes + "/" + p.kind, target: p.name + ".xml"})
		}
	}
	types.raw("</Types>")
	core := &part{}
	core.raw(declaration, `<cp:coreProperties xmlns:cp="`, schemas, `package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>`)
	core.escaped(document.Unstyled(f.page.Title))
	core.raw("</dc:title></cp:coreProperties>")
	return append([]office.Part{
		{Name: "[Content_Types].xml", Content: types.Bytes()},
		relationships("_rels/.rels", link{kind: linkTypes + "/officeDocument", target: "word/document.xml"},
			link{kind: schemas + "package/2006/relationships/metadata/core-properties", target: "docProps/core.xml"}),
		relationships("word/_rels/document.xml.rels", body.links...),
		relationships("word/_rels/footnotes.xml.rels", f.notes.links...),
		{Name: "docProps/core.xml", Content: core.Bytes()},
	}, parts...)
}

// styles fills in the places that styles.xml leaves open.
func (f *file) styles() string {
	spacing, abstractSpacing := `w:line="276"`, `w:line="240"`
	if f.page.IsManuscript {
		spacing, abstractSpacing = `w:line="480"`, `w:line="480"`
	}
	return strings.NewReplacer(append(f.headingNumbers(), `w:line="body"`, spacing, `w:line="abstract"`, abstractSpacing)...).Replace(styles)
}

func relationships(name string, links ...link) office.Part {
	p := &part{}
	p.raw(declaration, `<Relationships xmlns="`, schemas, `package/2006/relationships">`)
	for i, l := range links {
		fmt.Fprintf(p, `<Relationship Id="rId%d" Type="%s" Target="`, i+1, l.kind)
		p.escaped(l.target)
		p.raw(map[bool]string{true: `" TargetMode="External"/>`, false: `"/>`}[l.isExternal])
	}
	p.raw("</Relationships>")
	return office.Part{Name: name, Content: p.Bytes()}
}

// link adds a relationship and returns its id.
func (p *part) link(l link) string {
	p.links = append(p.links, l)
	return fmt.Sprint("rId", len(p.links))
}

func (p *part) raw(pieces ...string) {
	for _, piece := range pieces {
		p.WriteString(piece)
	}
}

// escaped writes text for an element or attribute. A character that XML cannot hold becomes U+FFFD.
func (p *part) escaped(text string) {
	_ = xml.EscapeText(p, []byte(text)) // a buffer cannot fail
}

func (p *part) titleBlock() {
	page := p.page
	p.paragraph(paragraph{style: "Title"}, page.Title)
	p.paragraph(paragraph{style: "Subtitle"}, page.Subtitle)
	for _, author := range page.Authors {
		p.paragraph(paragraph{style: "Author"}, document.Plain(strings.TrimSuffix(author.Name+", "+author.Affiliation, ", ")))
	}
	p.paragraph(paragraph{style: "Date"}, document.Plain(page.Date))
	if page.Abstract != nil {
		p.paragraph(paragraph{style: "AbstractTitle"}, document.Plain("Abstract"))
		p.block(page.Abstract, &paragraph{style: "Abstract"})
	}
	if !page.IsManuscript || page.Verdicts.Unexpected > 0 {
		p.paragraph(paragraph{style: "Verdicts"}, page.VerdictLine)
	}
}

// closing writes the references, and what the report was made from.
func (p *part) closing() {
	if p.page.References != nil {
		p.section(&document.Section{Level: 1, Title: document.Plain(document.ReferencesTitle)}, nil)
	}
	for _, work := range p.page.References {
		paragraph{style: "Bibliography"}.open(p)
		p.bookmark(p.targets[work.ID].bookmark, func() {
			if work.Label != "" {
				p.text(work.Label, format{})
				p.raw("<w:r><w:tab/></w:r>")
			}
			p.inline(work.Text, format{})
		})
		p.raw("</w:p>")
	}
	provenance, small := p.page.Provenance, paragraph{style: "Provenance"}
	if provenance.Colophon == "" || p.page.IsManuscript {
		return
	}
	p.section(&document.Section{Level: 1, Title: document.Plain(document.ProvenanceTitle), Children: provenance.Notes}, &small)
	p.paragraph(small, document.Plain(provenance.Colophon))
	for _, input := range provenance.Inputs {
		p.paragraph(small, document.Plain(input.Path+": "), document.Verbatim(input.SHA256))
	}
}
