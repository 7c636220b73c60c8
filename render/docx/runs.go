package docx

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/util"

	"mkreport/render/document"
)

// format holds the properties of a run of text.
type format struct {
	style                      string
	isBold, isItalic, isStruck bool
	colour                     string
	script                     string // "superscript" or "subscript"
}

// open starts a run.
func (f format) open(p *part) {
	p.raw("<w:r>")
	if f == (format{}) {
		return
	}
	p.raw("<w:rPr>")
	value := func(name, value string) {
		if value != "" {
			p.raw("<w:", name, ` w:val="`, value, `"/>`)
		}
	}
	flag := func(name string, isSet bool) {
		if isSet {
			p.raw("<w:", name, "/>")
		}
	}
	value("rStyle", f.style)
	flag("b", f.isBold)
	flag("i", f.isItalic)
	flag("strike", f.isStruck)
	value("color", f.colour)
	value("vertAlign", f.script)
	p.raw("</w:rPr>")
}

// within returns the format of the text in a group.
func (f format) within(role document.Role) format {
	switch role {
	case document.Emphasis:
		f.isItalic = !f.isItalic
	case document.Strong:
		f.isBold = true
	case document.Struck:
		f.isStruck = true
	case document.Superscript:
		f.script = "superscript"
	case document.Subscript:
		f.script = "subscript"
	}
	return f
}

func (p *part) text(text string, f format) {
	if text == "" {
		return
	}
	f.open(p)
	p.raw(`<w:t xml:space="preserve">`)
	p.escaped(strings.Map(func(r rune) rune {
		if r == '\n' || r == '\r' || r == '\t' {
			return ' '
		}
		return r
	}, text))
	p.raw("</w:t></w:r>")
}

// number writes text whose closing power of ten is raised.
func (p *part) number(text string, f format) {
	base, exponent := document.SplitPower(text)
	p.text(base, f)
	p.text(exponent, f.within(document.Superscript))
}

// inline writes a node, which may be nil, within a paragraph.
func (p *part) inline(node document.Node, f format) {
	switch n := node.(type) {
	case *document.Text:
		p.text(n.Symbol, f.within(document.Emphasis))
		switch n.Style {
		case document.LineBreak:
			p.raw("<w:r><w:br/></w:r>")
		case document.Number:
			p.number(strings.ReplaceAll(n.Text, " ", "\u00a0"), f)
		case document.Code:
			f.style = "VerbatimChar"
			p.text(n.Text, f)
		default:
			p.text(n.Text, f)
		}
	case *document.Math:
		if n.Tree.Elements > 0 {
			p.raw(n.Tree.OMML())
		} else {
			p.text(n.Text, f)
		}
	case *document.Group:
		for _, child := range n.Children {
			p.inline(child, f.within(n.Role))
		}
	case *document.Link:
		p.hyperlink(n, f)
	case *document.FootnoteCall:
		p.footnote(n.Number)
	case *document.Picture:
		p.picture(n)
	}
}

// field writes an instruction for Word, with its present result.
func (p *part) field(instruction, result string, f format) {
	mark := func(kind string) {
		f.open(p)
		p.raw(`<w:fldChar w:fldCharType="`, kind, `"/></w:r>`)
	}
	mark("begin")
	f.open(p)
	p.raw(`<w:instrText xml:space="preserve"> `, instruction, " </w:instrText></w:r>")
	mark("separate")
	p.text(result, f)
	mark("end")
}

// target is something that a link within the document may lead to.
type target struct {
	bookmark string
	// switches tell a field how to fetch its number. They are empty if Word does not count such things.
	switches string
}

// findTargets gives a bookmark to all that has an id. Word restricts their names, so they are numbered.
func (f *file) findTargets() {
	// \r asks for a heading's number. Without MERGEFORMAT a caption's number would bring its bold type.
	const ofHeading, ofCounter = ` \r \h`, ` \h \* MERGEFORMAT`
	add := func(id, switches string) {
		if id != "" {
			f.targets[id] = target{"_Ref" + strconv.Itoa(100_000_001+len(f.targets)), switches}
		}
	}
	parts := []document.Node{f.page.Abstract, f.page.Body}
	for _, note := range f.page.Footnotes {
		parts = append(parts, note)
	}
	document.Walk(document.Join(document.Blocks, parts...), func(node document.Node) bool {
		switch n := node.(type) {
		case *document.Section:
			add(n.ID, ofHeading)
			f.isNumbered = f.isNumbered || n.Number != ""
		case *document.Callout:
			add(n.ID, "")
		case *document.Table:
			add(n.ID, ofCounter)
		case *document.Figure:
			add(n.ID, ofCounter)
		case *document.Group:
			for _, child := range n.Children {
				// Only an equation that stands directly in a paragraph is displayed.
				if math, ok := child.(*document.Math); ok && n.Role == document.Paragraph && isVisible(math) {
					add(math.ID, ofCounter)
				}
			}
		}
		return true
	})
	for _, work := range f.page.References {
		add(work.ID, "")
	}
}

// bookmark writes some content, under a name unless that is empty.
func (p *part) bookmark(name string, content func()) {
	if name == "" {
		content()
		return
	}
	p.bookmarks++
	id := p.bookmarks
	fmt.Fprintf(p, `<w:bookmarkStart w:id="%d" w:name="%s"/>`, id, name)
	content()
	fmt.Fprintf(p, `<w:bookmarkEnd w:id="%d"/>`, id)
}

func (p *part) hyperlink(l *document.Link, f format) {
	id, isInternal := strings.CutPrefix(l.URL, "#")
	to, text := p.targets[id], document.PlainText(l.Text)
	at := strings.LastIndex(text, l.Number)
	switch {
	case isInternal && to.bookmark == "" || l.URL == "":
		p.inline(l.Text, f)
		return
	case isInternal && to.switches != "" && l.Number != "" && at >= 0:
		p.text(strings.ReplaceAll(text[:at], " ", "\u00a0"), f)
		p.field("REF "+to.bookmark+to.switches, l.Number, f)
		p.text(text[at+len(l.Number):], f)
		return
	case isInternal:
		p.raw(`<w:hyperlink w:anchor="`, to.bookmark, `">`)
	default:
		f.style = "Hyperlink"
		p.raw(`<w:hyperlink r:id="`, p.link(link{linkTypes + "/hyperlink", string(util.URLEscape([]byte(l.URL), false)), true}), `">`)
	}
	p.inline(l.Text, f)
	p.raw("</w:hyperlink>")
}

// footnote writes the call of a note, and the note itself the first time.
// Word has no note within a note, so the words of such a one go in brackets.
func (p *part) footnote(number int) {
	note, mark := p.page.Footnotes[number-1], format{style: "FootnoteReference"}
	name := "_Ref" + strconv.Itoa(200_000_000+number)
	switch {
	case p.called[number] > 0:
		p.field("NOTEREF "+name+` \f \h`, p.page.FootnoteMark(p.called[number]), mark)
	case p == p.notes:
		p.text(" ["+document.Unstyled(note)+"]", format{})
	default:
		id := len(p.called) + 1
		p.called[number] = id
		p.bookmark(name, func() {
			mark.open(p)
			fmt.Fprintf(p, `<w:footnoteReference w:id="%d"/></w:r>`, id)
		})
		fmt.Fprintf(p.notes, `<w:footnote w:id="%d">`, id)
		props := &paragraph{style: "FootnoteText", opensNote: true}
		p.notes.blocks(note.Children, props)
		p.notes.mark(props)
		p.notes.afterTable()
		p.notes.raw("</w:footnote>")
	}
}
