package prose

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"mkreport/render/document"
	"mkreport/render/internal/markup"
)

// setting is what an inline node stands within.
type setting uint8

const (
	inParagraph setting = iota // directly, where an action may print a table or figure
	inLine
	inLink // or in a heading; nothing there becomes a link
)

// inlines converts the children of a node, and puts the values into them.
func (b *Builder) inlines(parent ast.Node, within setting) []document.Node {
	line := document.Join(document.Run)
	var open []openTag
	for node := parent.FirstChild(); node != nil && !b.Stopped; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			// The parser cuts words wherever it has looked for markup.
			if next, ok := n.NextSibling().(*ast.Text); ok && next.Segment.Start == n.Segment.Stop && !n.SoftLineBreak() && !n.HardLineBreak() {
				next.Segment.Start = n.Segment.Start
			} else {
				b.addText(line, n, within)
			}
		case *markup.Citation:
			cited := citation{n, max(within, inLine), document.Join(document.Run), line, len(line.Children)}
			b.citations = append(b.citations, cited)
			line.Add(cited.worded)
		case *markup.Tag:
			open = b.addTag(line, open, n)
		default:
			line.Add(b.inline(node, max(within, inLine)))
		}
	}
	for _, tag := range open {
		b.Failf(b.placeOf(tag), `this <%s> is not closed in its paragraph; add </%[1]s>, or write \< for the sign`, tag.Name)
	}
	for i := 1; i < len(line.Children)-1; i++ {
		// Chinese and Japanese have no spaces, so the end of a typed line is none.
		if text, ok := line.Children[i].(*document.Text); ok && text.Text == "\n" && text.Style == document.Words && isUnspaced(line.Children[i-1], utf8.DecodeLastRuneInString) && isUnspaced(line.Children[i+1], utf8.DecodeRuneInString) {
			text.Text = ""
		}
	}
	return line.Children
}

// isUnspaced reports whether one end of a node is in a script that puts no space between words.
func isUnspaced(node document.Node, end func(string) (rune, int)) bool {
	var r rune
	if text, ok := node.(*document.Text); ok {
		r, _ = end(text.Text)
	} else {
		r, _ = end(document.PlainText(node))
	}
	// The two blocks hold the punctuation and the full-width forms.
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || 0x3000 <= r && r <= 0x30FF || 0xFF00 <= r && r <= 0xFF9F
}

// run is inlines, as one node.
func (b *Builder) run(parent ast.Node, within setting) *document.Group {
	at := b.placeOf(parent)
	b.Nest(at, 1)
	defer b.Nest(at, -1)
	return &document.Group{Place: at.InDocument(), Children: b.inlines(parent, within)}
}

func (b *Builder) inline(node ast.Node, within setting) document.Node {
	source := b.filled.Text
	switch n := node.(type) {
	case *ast.String:
		return document.Plain(string(n.Value))
	case *ast.CodeSpan:
		return b.codeSpan(n)
	case *markup.Span:
		return b.span(n)
	case *markup.Math:
		return b.formula(n, within)
	case *markup.Note:
		return b.callFootnote(n)
	case *ast.Image:
		return b.picture(n, b.run(n, inLink))
	case *ast.AutoLink:
		address := b.plain(n.URL(source), false)
		if n.AutoLinkType == ast.AutoLinkEmail {
			address = "mailto:" + address
		}
		return b.link(n, address, "", document.Plain(b.plain(n.Label(source), false)))
	case *ast.Link:
		return b.link(n, b.plain(n.Destination, true), b.plain(n.Title, true), b.run(n, inLink))
	}
	group := b.run(node, within)
	switch n := node.(type) {
	case *ast.Emphasis:
		group.Role = document.Emphasis + document.Role(n.Level-1)
	case *extast.Strikethrough:
		group.Role = document.Struck
	case *markup.Script:
		group.Role = map[bool]document.Role{true: document.Superscript, false: document.Subscript}[n.Raised]
	}
	return group
}

// addText adds the words and values of a text to a line.
func (b *Builder) addText(line *document.Group, text *ast.Text, within setting) {
	rest, offset := b.filled.Text[text.Segment.Start:text.Segment.Stop], text.Segment.Start
	for len(rest) > 0 {
		start, end, number := markup.FindSlot(rest)
		if start > 0 {
			b.addWords(line, offset, rest[:start], within)
		}
		if slot, ok := b.slot(number); ok {
			line.Add(b.slotNode(slot, within))
		}
		rest, offset = rest[end:], offset+end
	}
	if text.HardLineBreak() {
		line.Add(&document.Text{Text: "\n", Style: document.LineBreak})
	} else if text.SoftLineBreak() {
		line.Add(document.Plain("\n"))
	}
}

func (b *Builder) slotNode(slot Slot, within setting) document.Node {
	switch {
	case slot.Failed:
		return nil
	case slot.Build == nil:
		value := &document.Text{Place: slot.At.InDocument(), Symbol: slot.Value.Symbol, Text: slot.Value.Text, Source: slot.Source()}
		if slot.Value.TeX != "" {
			value.Style = document.Number
		}
		b.Grow(slot.At, len(value.Text)+len(value.Source.Title))
		return within.unlink(value)
	case slot.IsBlock && within != inParagraph:
		b.Failf(slot.At, "a table, figure or section cannot stand within a line; give it a paragraph of its own, between blank lines")
		b.Incomplete = true
		return nil
	}
	b.Nest(slot.At, 1)
	defer b.Nest(slot.At, -1)
	return within.unlink(slot.Build())
}

// unlink keeps the values of a node from being links within a link, and returns the node.
func (s setting) unlink(node document.Node) document.Node {
	document.Walk(node, func(part document.Node) bool {
		if text, ok := part.(*document.Text); ok && s == inLink {
			text.Source = document.Source{}
		} else if math, ok := part.(*document.Math); ok && s == inLink {
			math.Source = document.Source{}
		}
		return s == inLink
	})
	return node
}

// eachPiece calls typed for each stretch of text between slots, and value for each slot.
func (b *Builder) eachPiece(text []byte, typed func(offset int, text []byte), value func(Slot)) {
	for offset := 0; offset < len(text); {
		start, end, number := markup.FindSlot(text[offset:])
		typed(offset, text[offset:offset+start])
		offset += end
		switch filled, ok := b.slot(number); {
		case !ok:
		case filled.Build != nil:
			b.Failf(filled.At, "only a single value can stand within math, code or an address; move this out, and do not indent it by four spaces")
			b.Incomplete = true
		default:
			b.Grow(filled.At, len(filled.Value.Text))
			value(filled)
		}
	}
}

// plain returns text with its values put in, where no markup is read.
func (b *Builder) plain(text []byte, hasEscapes bool) string {
	var plain strings.Builder
	b.eachPiece(text, func(_ int, typed []byte) {
		if hasEscapes {
			typed = markup.Unescape(typed)
		}
		plain.Write(typed)
	}, func(slot Slot) { plain.WriteString(slot.Value.Symbol + slot.Value.Text) })
	return plain.String()
}

// link checks an address. One within the page is checked once all ids are known.
func (b *Builder) link(node ast.Node, address, title string, text document.Node) document.Node {
	at := b.placeOf(node)
	b.Grow(at, len(address)+len(title)) // one definition may give them to any number of links
	link := &document.Link{Place: at.InDocument(), URL: address, Title: title, Text: text}
	parsed, err := url.Parse(strings.ReplaceAll(address, "%", "%25"))
	switch {
	case strings.HasPrefix(address, "#"):
		b.anchors = append(b.anchors, anchor{at, link})
	case err != nil || !slices.Contains([]string{"", "http", "https", "mailto"}, parsed.Scheme):
		b.Failf(at, "cannot link to %q; an address is relative, or begins with https:, http: or mailto:", address)
	case parsed.Scheme == "" && parsed.Path != "" && !strings.HasPrefix(address, "/") && b.Exists != nil:
		if name, err := url.PathUnescape(parsed.Path); err != nil || !b.Exists(name) {
			b.Failf(at, "the link to %q leads to no page of the site and no file of the study; correct it, or give a whole address with https://", address)
		}
	}
	return link
}

// span converts [text]{.class}. Its class belongs to a style sheet that the page does not have.
func (b *Builder) span(span *markup.Span) document.Node {
	if isHidden(markup.AttributesOf(span)) {
		return nil
	}
	at := b.placeOf(span)
	b.Nest(at, 1)
	defer b.Nest(at, -1)
	content := &document.Group{Place: at.InDocument(), ID: b.anchor(b.labelOf(span)), Children: []document.Node{b.lineAt(span.Body.Start, span.Body.Stop)}}
	return asElement(span.Element, content)
}

// asElement gives a run the look of an HTML element.
func asElement(name string, content *document.Group) document.Node {
	switch name {
	case "b", "strong":
		content.Role = document.Strong
	case "i", "em", "cite", "var":
		content.Role = document.Emphasis
	case "s", "del", "strike":
		content.Role = document.Struck
	case "sub":
		content.Role = document.Subscript
	case "sup":
		content.Role = document.Superscript
	case "code", "kbd", "samp", "tt":
		return document.Verbatim(document.PlainText(content))
	}
	return content
}

// openTag is an HTML element whose content is the line from start on.
type openTag struct {
	*markup.Tag
	start int
}

// addTag opens or closes an element in a line, and returns those that are then open.
func (b *Builder) addTag(line *document.Group, open []openTag, tag *markup.Tag) []openTag {
	const deepest = 20
	last := len(open) - 1
	switch {
	case tag.Name == "br":
		line.Add(&document.Text{Text: "\n", Style: document.LineBreak})
		return open
	case tag.Name == "li":
		line.Add(&document.Text{Text: "\n", Style: document.LineBreak}, document.Plain("•\u00a0"))
		return open
	case !tag.Closes && len(open) < deepest:
		return append(open, openTag{tag, len(line.Children)})
	case !tag.Closes || last < 0 || open[last].Name != tag.Name:
		b.Failf(b.placeOf(tag), `this tag does not pair with the last <%s> of its paragraph; remove it, or write \< for the sign`, tag.Name)
		return open
	}
	opener := open[last]
	content := document.Join(document.Run, line.Children[opener.start:]...)
	node := asElement(tag.Name, content)
	content.ID = b.anchor(Label{b.placeOf(opener), opener.Values["id"] + opener.Values["name"]})
	if address := opener.Values["href"]; address != "" {
		node = b.link(opener, b.plain([]byte(address), true), "", inLink.unlink(content))
	}
	line.Children = append(line.Children[:opener.start], node)
	return open[:last]
}
