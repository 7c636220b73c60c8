package render

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"mkreport/render/internal/markup"
)

// Mistake and Spend make the composer a markup.Host.
func (c *composer) Mistake(offset int, message string) {
	c.fail(c.tape.place(offset), errors.New(message))
}

func (c *composer) Spend(offset int, steps float64) { c.spend(c.tape.place(offset), steps) }

// blocks fills, parses and resolves a passage of paragraphs.
func (c *composer) blocks(from passage, dot *term) ast.Node {
	start := c.fill(from, dot)
	document := markup.Parse(c.tape.text, start, c)
	c.collectFootnotes(document)
	c.resolveBlocks(document)
	return adopt(&group{}, document)
}

// line is blocks for a title or caption. It returns nil if the passage is empty.
func (c *composer) line(from passage, dot *term) ast.Node {
	if strings.TrimSpace(from.text) == "" {
		return nil
	}
	c.nest(from.at, 1)
	defer c.nest(from.at, -1)
	start := c.fill(from, dot)
	return c.lineAt(start, len(c.tape.text))
}

// lineAt parses and resolves a stretch of the tape as one line.
func (c *composer) lineAt(start, end int) ast.Node {
	line := &run{}
	for part := markup.ParseLine(c.tape.text[:end], start, c).FirstChild(); part != nil; part = part.NextSibling() {
		if line.HasChildren() {
			holding(line, plainWords(" "))
		}
		adopt(line, part)
	}
	c.resolveInlines(line, false)
	return line
}

func (c *composer) resolveBlocks(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; {
		if caption, table := c.captionedTable(node); table != nil {
			parent.RemoveChild(parent, caption)
			node = table
			table.AppendChild(table, caption)
		}
		next := node.NextSibling()
		replace(node, c.resolveBlock(node))
		node = next
	}
}

// resolveBlock returns what stands in the page for a node, which may be the node or nil.
func (c *composer) resolveBlock(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		if image := c.loneImage(node); image != nil {
			return c.imageFigure(image)
		}
		c.resolveInlines(node, false)
		return splitAtBlocks(node)
	case *ast.Heading:
		return c.resolveHeading(n)
	case *ast.CodeBlock:
		return &listing{text: c.plainLines(n)}
	case *ast.FencedCodeBlock:
		return &listing{language: slug(string(n.Language(c.tape.text))), text: c.plainLines(n)}
	case *extast.Table:
		return c.typedTable(n)
	case *markup.Callout:
		return c.resolveCallout(n, n)
	case *ast.Blockquote:
		if alert := markup.Alert(n, c.tape.text); alert != nil {
			return c.resolveCallout(alert, n)
		}
	case *ast.LinkReferenceDefinition:
		return nil
	}
	c.resolveBlocks(node)
	return node
}

func (c *composer) plainLines(block ast.Node) string {
	return c.plain(block.Lines().Value(c.tape.text), false)
}

func (c *composer) resolveCallout(head *markup.Callout, body ast.Node) ast.Node {
	box := &callout{tone: head.Tone, title: c.line(builtIn(c.tape.place(body.Pos()), head.Title), c.root)}
	if first, ok := body.FirstChild().(*ast.Heading); ok && box.title == nil {
		box.title = adopt(&run{}, first)
		c.resolveInlines(box.title, false)
		body.RemoveChild(body, first)
	}
	box.title = cmp.Or(box.title, ast.Node(plainWords(strings.ToUpper(head.Tone[:1])+head.Tone[1:])))
	c.resolveBlocks(body)
	return adopt(box, body)
}

// splitAtBlocks lifts tables and figures out of the paragraph that they were
// called in, and drops a paragraph that is left empty.
func splitAtBlocks(paragraph ast.Node) ast.Node {
	isPlain := true
	for child := paragraph.FirstChild(); child != nil; child = child.NextSibling() {
		isPlain = isPlain && child.Type() == ast.TypeInline
	}
	if isPlain && !isBlank(paragraph) {
		return paragraph
	}
	parts := &group{}
	for paragraph.HasChildren() {
		text := ast.NewParagraph()
		for paragraph.HasChildren() && paragraph.FirstChild().Type() == ast.TypeInline {
			holding(text, paragraph.FirstChild())
		}
		if !isBlank(text) {
			holding(parts, text)
		}
		holding(parts, paragraph.FirstChild())
	}
	return parts
}

func isBlank(paragraph ast.Node) bool {
	for child := paragraph.FirstChild(); child != nil; child = child.NextSibling() {
		if text, ok := child.(*words); !ok || strings.TrimSpace(text.text) != "" {
			return false
		}
	}
	return true
}

// captionedTable finds a table and its caption, in either order, at node. It
// takes the caption's leading ":" or "Table:" away.
func (c *composer) captionedTable(node ast.Node) (caption, table ast.Node) {
	caption, table = node, node.NextSibling()
	if node.Kind() == extast.KindTable {
		caption, table = table, caption
	}
	if caption == nil || table == nil || table.Kind() != extast.KindTable || caption.Kind() != ast.KindParagraph {
		return nil, nil
	}
	first, ok := caption.FirstChild().(*ast.Text)
	if !ok {
		return nil, nil
	}
	text := first.Value(c.tape.text)
	rest, ok := bytes.CutPrefix(bytes.TrimPrefix(text, []byte("Table")), []byte(":"))
	if !ok {
		return nil, nil
	}
	first.Segment.Start += len(text) - len(bytes.TrimLeft(rest, " "))
	return caption, table
}

// typedTable turns a Markdown table, whose last child may be its caption, into a grid.
func (c *composer) typedTable(table *extast.Table) ast.Node {
	g := &grid{isTyped: true}
	if caption := table.LastChild(); caption.Kind() == ast.KindParagraph {
		table.RemoveChild(table, caption)
		g.float = c.newFloat(tableKind, c.labelOf(caption), "")
		g.caption = adopt(&run{}, caption)
		c.resolveInlines(g.caption, false)
	}
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []cell
		for typed := row.FirstChild(); typed != nil; typed = typed.NextSibling() {
			content := adopt(&run{}, typed)
			unescapePipes(content, c.tape.text)
			c.resolveInlines(content, false)
			cells = append(cells, cell{text: plainText(content), node: content})
		}
		g.rows = append(g.rows, cells)
	}
	g.head, g.rows = g.rows[0], g.rows[1:]
	g.alignNumbers()
	for i, typed := range table.Alignments {
		if typed == extast.AlignLeft || typed == extast.AlignCenter || typed == extast.AlignRight && g.align[i] != alignPoint {
			g.align[i] = alignment(typed.String())
		}
	}
	return g
}

// unescapePipes turns \| into | in the code of a cell. goldmark's own pass for this is quadratic.
func unescapePipes(parent ast.Node, source []byte) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		code, isText := node.(*ast.Text)
		if !isText || parent.Kind() != ast.KindCodeSpan {
			unescapePipes(node, source)
		} else if at := bytes.Index(code.Value(source), []byte(`\|`)); at >= 0 {
			parent.InsertAfter(parent, code, ast.NewRawTextSegment(code.Segment.WithStart(code.Segment.Start+at+1)))
			code.Segment.Stop = code.Segment.Start + at
		}
	}
}
