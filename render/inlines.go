package render

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"mkreport/render/internal/markup"
)

// resolveInlines puts the values into the children of parent.
// Within a link or heading, nothing else becomes a link.
func (c *composer) resolveInlines(parent ast.Node, inLink bool) {
	for node := parent.FirstChild(); node != nil; {
		next := node.NextSibling()
		replace(node, c.resolveInline(node, inLink))
		node = next
	}
}

func (c *composer) resolveInline(node ast.Node, inLink bool) ast.Node {
	source := c.tape.text
	switch n := node.(type) {
	case *words:
		return n
	case *ast.Text:
		c.splitText(n, inLink)
		return nil
	case *ast.String:
		return plainWords(string(n.Value))
	case *ast.CodeSpan:
		var code []byte
		for part := n.FirstChild(); part != nil; part = part.NextSibling() {
			code = append(code, part.(*ast.Text).Value(source)...)
		}
		return codeWords(c.plain(bytes.ReplaceAll(code, []byte("\n"), []byte(" ")), false))
	case *markup.Math:
		return c.resolveMath(n, inLink)
	case *markup.Citation:
		c.citations = append(c.citations, citation{n, inLink})
		return n
	case *markup.Note:
		return c.callFootnote(n)
	case *ast.Image:
		c.resolveInlines(n, true)
		return c.picture(n)
	case *ast.AutoLink:
		address := c.plain(n.URL(source), false)
		if n.AutoLinkType == ast.AutoLinkEmail {
			address = "mailto:" + address
		}
		return holding(c.newLink(n, address), plainWords(c.plain(n.Label(source), false)))
	case *ast.Link:
		c.countAddress(n, n.Destination, n.Title)
		target := adopt(c.newLink(n, c.plain(n.Destination, true)), n)
		target.title = c.plain(n.Title, true)
		node, inLink = target, true
		target.SetPos(n.Pos())
	}
	at := c.tape.place(max(node.Pos(), 0))
	c.nest(at, 1)
	c.resolveInlines(node, inLink)
	c.nest(at, -1)
	return node
}

// splitText puts the words and values of a text before it.
func (c *composer) splitText(text *ast.Text, inLink bool) {
	parent := text.Parent()
	rest, offset := c.tape.text[text.Segment.Start:text.Segment.Stop], text.Segment.Start
	for len(rest) > 0 {
		start, end, number := markup.FindSlot(rest)
		if start > 0 {
			parent.InsertBefore(parent, text, &words{phrase: phrase{text: string(markup.Unescape(rest[:start]))}, offset: offset})
		}
		if filled, ok := c.slot(number); ok {
			parent.InsertBefore(parent, text, c.resolveSlot(filled, parent, offset+start, inLink))
		}
		rest, offset = rest[end:], offset+end
	}
	if text.HardLineBreak() || text.SoftLineBreak() {
		lineEnd := plainWords("\n")
		if text.HardLineBreak() {
			lineEnd.style = breakStyle
		}
		parent.InsertBefore(parent, text, lineEnd)
	}
}

// slot returns the slot of that number, if there is one, and charges for its use.
func (c *composer) slot(number int) (slot, bool) {
	if number < 0 || number >= len(c.slots) {
		return slot{}, false
	}
	filled := c.slots[number]
	c.spend(filled.at, actionSteps)
	return filled, true
}

func (c *composer) resolveSlot(filled slot, parent ast.Node, offset int, inLink bool) ast.Node {
	switch {
	case filled.failed:
		return plainWords("")
	case filled.build == nil:
		value := &words{phrase: filled.printed(), offset: offset, style: valueStyle}
		if value.tex != "" {
			value.style = numberStyle
		}
		if source := c.trace(filled.term); !inLink {
			value.source = source
		}
		c.grow(filled.at, len(value.text)+len(value.source.title))
		return value
	case filled.isBlock && parent.Kind() != ast.KindParagraph && parent.Kind() != ast.KindTextBlock:
		c.failf(filled.at, "a table, figure or section cannot stand within a line; give it a paragraph of its own, between blank lines")
		c.isIncomplete = true
		return plainWords("")
	}
	c.nest(filled.at, 1)
	defer c.nest(filled.at, -1)
	part := filled.build()
	if inLink {
		unlink(part)
	}
	return part
}

// unlink keeps the values below a node from being links.
func unlink(node ast.Node) {
	if value, ok := node.(*words); ok {
		value.source = source{}
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		unlink(child)
	}
}

// eachPiece calls typed for each stretch of text between slots, and value for each slot.
func (c *composer) eachPiece(text []byte, typed func(offset int, text []byte), value func(slot)) {
	for offset := 0; offset < len(text); {
		start, end, number := markup.FindSlot(text[offset:])
		typed(offset, text[offset:offset+start])
		offset += end
		switch filled, ok := c.slot(number); {
		case !ok:
		case filled.build != nil:
			c.failf(filled.at, "only a single value can stand within math, code or an address; move this out, and do not indent it by four spaces")
			c.isIncomplete = true
		default:
			c.grow(filled.at, len(filled.printed().text))
			value(filled)
		}
	}
}

// plain returns text with its values put in, where no markup is read.
func (c *composer) plain(text []byte, hasEscapes bool) string {
	var plain strings.Builder
	c.eachPiece(text, func(_ int, typed []byte) {
		if hasEscapes {
			typed = markup.Unescape(typed)
		}
		plain.Write(typed)
	}, func(filled slot) {
		shown := filled.printed()
		plain.WriteString(shown.symbol + shown.text)
	})
	return plain.String()
}

// countAddress charges for an address, which one definition may give to any number of links.
func (c *composer) countAddress(node ast.Node, address, title []byte) {
	c.grow(c.tape.place(node.Pos()), len(address)+len(title))
}

// newLink checks an address. One within the page is checked once all ids are known.
func (c *composer) newLink(node ast.Node, address string) *link {
	at, target := c.tape.place(node.Pos()), &link{url: address}
	parsed, err := url.Parse(strings.ReplaceAll(address, "%", "%25"))
	switch {
	case strings.HasPrefix(address, "#"):
		c.anchors = append(c.anchors, anchor{target, at})
	case err != nil || !slices.Contains([]string{"", "http", "https", "mailto"}, parsed.Scheme):
		c.failf(at, "cannot link to %q; an address is relative, or begins with https:, http: or mailto:", address)
	}
	return target
}
