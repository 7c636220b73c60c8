package render

import (
	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"mkreport/render/internal/markup"
)

// collectFootnotes takes the definitions out of a parsed passage.
func (c *composer) collectFootnotes(parent ast.Node) {
	for node := parent.FirstChild(); node != nil && node.Type() == ast.TypeBlock; {
		next := node.NextSibling()
		c.collectFootnotes(node)
		switch n := node.(type) {
		case *extast.FootnoteList:
			parent.RemoveChild(parent, n)
		case *extast.Footnote:
			name := c.plain(n.Ref, false)
			if c.footnotes[name] != nil {
				c.failf(c.tape.place(n.Pos()), "the footnote [^%s] is defined twice; rename one", name)
			}
			c.footnotes[name] = adopt(&footnote{}, n)
		}
		node = next
	}
}

// callFootnote numbers and resolves a footnote where it is first called.
func (c *composer) callFootnote(call *markup.Note) ast.Node {
	at, name, note := c.tape.place(call.Pos()), c.plain([]byte(call.Label), false), &footnote{}
	if call.Label != "" {
		note = c.footnotes[name]
	}
	if note == nil {
		c.failf(at, "the footnote [^%s] is not defined; add a line that begins with [^%[1]s]:", name)
		return nil
	}
	if note.number > 0 {
		return &footnoteCall{number: note.number}
	}
	c.page.footnotes = append(c.page.footnotes, note)
	note.number = len(c.page.footnotes)
	c.nest(at, 1)
	if c.resolveBlocks(note); call.Label == "" {
		holding(note, holding(ast.NewParagraph(), c.lineAt(call.Body.Start, call.Body.Stop)))
	}
	c.nest(at, -1)
	return &footnoteCall{number: note.number, isFirst: true}
}
