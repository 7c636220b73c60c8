package prose

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"mkreport/render/document"
	"mkreport/render/internal/draft"
	"mkreport/render/internal/markup"
)

// Blocks parses and converts filled paragraphs.
func (b *Builder) Blocks(filled draft.Buffer) *document.Group {
	start := b.filled.Append(filled)
	tree := markup.Parse(b.filled.Text, start, host{b})
	b.collectFootnotes(tree)
	b.collectTexts(tree)
	return document.Join(document.Blocks, b.blocks(tree)...)
}

// Line is Blocks for a title or caption.
func (b *Builder) Line(filled draft.Buffer) document.Node {
	start := b.filled.Append(filled)
	return b.lineAt(start, len(b.filled.Text))
}

// lineAt parses and converts a stretch of the filled text as one line.
func (b *Builder) lineAt(start, end int) document.Node {
	line := document.Join(document.Run)
	for part := markup.ParseLine(b.filled.Text[:end], start, host{b}).FirstChild(); part != nil; part = part.NextSibling() {
		if line.Children != nil {
			line.Add(document.Plain(" "))
		}
		line.Add(b.inlines(part, inLine)...)
	}
	return line
}

// placeOf returns where a parsed node stands in the author's text.
func (b *Builder) placeOf(node ast.Node) draft.Place { return b.filled.Place(node.Pos()) }

// blocks converts the children of a node.
func (b *Builder) blocks(parent ast.Node) (blocks []document.Node) {
	for node := parent.FirstChild(); node != nil && !b.Stopped; node = node.NextSibling() {
		if caption, table := b.captionedTable(node); table != nil {
			blocks, node = append(blocks, b.typedTable(table, caption)), node.NextSibling()
		} else if block := b.block(node); block != nil {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// block returns what stands in the page for a node, or nil.
func (b *Builder) block(node ast.Node) document.Node {
	at := b.placeOf(node).InDocument()
	switch n := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		if image := loneImage(node); image != nil {
			return b.imageFigure(image)
		}
		if lines := node.Lines(); lines.Len() > 1 && bytes.HasPrefix(lines.Value(b.filled.Text), []byte("|")) {
			b.Failf(b.placeOf(node), "these lines are no table; its second line needs a --- for each heading, as in |---|---|")
		}
		if _, isCaption := markup.CutCaption(node.Lines().Value(b.filled.Text)); isCaption && b.labelOf(node).ID != "" {
			b.Failf(b.placeOf(node), "this caption has no pipe table directly above or below it")
		}
		return splitAtBlocks(at, b.inlines(node, inParagraph))
	case *ast.Heading:
		return b.heading(n)
	case *ast.CodeBlock:
		return &document.Listing{Place: at, Text: b.plainLines(n)}
	case *ast.FencedCodeBlock:
		return b.fencedCode(n)
	case *ast.List:
		return &document.List{Place: at, Marker: n.Marker, IsOrdered: n.IsOrdered(), Start: n.Start, IsTight: n.IsTight, Items: b.blocks(n)}
	case *ast.ThematicBreak:
		return &document.Group{Place: at, Role: document.Rule}
	case *extast.Table:
		return b.typedTable(n, nil)
	case *markup.Div:
		return b.div(n)
	case *markup.Item:
		return b.item(n)
	case *ast.Blockquote:
		if tone := markup.Alert(n, b.filled.Text); tone != "" {
			return b.callout(n, tone, "", "", "")
		}
		return &document.Group{Place: at, Role: document.Quotation, Children: b.blocks(n)}
	case *ast.LinkReferenceDefinition:
		return nil
	}
	return &document.Group{Place: at, Role: document.Blocks, Children: b.blocks(node)}
}

func (b *Builder) plainLines(block ast.Node) string {
	return b.plain(block.Lines().Value(b.filled.Text), false)
}

// splitAtBlocks makes a paragraph of some nodes. It lifts out the tables and
// figures that were called among them, and drops a paragraph that is left blank.
func splitAtBlocks(at document.Place, nodes []document.Node) document.Node {
	parts, start := document.Join(document.Blocks), 0
	for i, node := range append(nodes, nil) {
		if document.IsInline(node) {
			continue
		}
		if slices.ContainsFunc(nodes[start:i], func(node document.Node) bool { return !isBlank(node) }) {
			parts.Add(&document.Group{Place: at, Role: document.Paragraph, Children: nodes[start:i:i]})
		}
		parts.Add(node)
		start = i + 1
	}
	if len(parts.Children) == 1 {
		return parts.Children[0]
	}
	return parts
}

func isBlank(node document.Node) bool {
	text, isText := node.(*document.Text)
	return isText && strings.TrimSpace(text.Text) == ""
}

// captionedTable finds a table and its caption, in either order, at node. It
// takes the caption's leading ":" or "Table:" away.
func (b *Builder) captionedTable(node ast.Node) (caption, table ast.Node) {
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
	text := first.Value(b.filled.Text)
	rest, ok := markup.CutCaption(text)
	if !ok {
		return nil, nil
	}
	first.Segment.Start += len(text) - len(bytes.TrimLeft(rest, " "))
	return caption, table
}

// typedTable converts a Markdown table and its caption, which may be nil.
func (b *Builder) typedTable(typed, caption ast.Node) document.Node {
	table := &document.Table{Place: b.placeOf(typed).InDocument()}
	table.IsTyped = true
	if caption != nil {
		table.Captioned = b.Number(Table, b.captionLabel(caption), "")
		table.Caption = b.run(caption, inLine)
	}
	for row := typed.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []document.Cell
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			unescapePipes(cell, b.filled.Text)
			cells = append(cells, document.CellOf(b.run(cell, inLine)))
		}
		table.Body = append(table.Body, document.Row{Cells: cells})
	}
	table.Head, table.Body = table.Body[:1], table.Body[1:]
	b.tables = append(b.tables, table)
	table.AlignNumbers()
	for i, align := range typed.(*extast.Table).Alignments {
		switch {
		case align == extast.AlignLeft:
			table.Align[i] = document.Left
		case align == extast.AlignCenter:
			table.Align[i] = document.Centre
		case align == extast.AlignRight && table.Align[i] != document.OnPoint:
			table.Align[i] = document.Right
		}
	}
	return table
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
