package render

import (
	"strings"

	"github.com/yuin/goldmark/ast"

	"mkreport/render/internal/markup"
)

// A resolved page is goldmark's paragraphs, lists, quotations and emphasis
// around the nodes of this file, and grids. None of them refers to the tape.

// words is plain text.
type words struct {
	markup.Inline
	phrase
	offset int // on the tape, or -1
	style  wordStyle
	source source
}

type wordStyle uint8

const (
	plainStyle wordStyle = iota
	valueStyle
	numberStyle // a value that may end in a power of ten, and does not wrap
	codeStyle
	breakStyle // a forced line break
)

func plainWords(text string) *words { return &words{phrase: phrase{text: text}, offset: -1} }

func codeWords(text string) *words {
	return &words{phrase: phrase{text: text}, offset: -1, style: codeStyle}
}

// run and group only hold their children, inline and block.
type (
	run   struct{ markup.Inline }
	group struct{ markup.Block }
)

// link leads out of the page, or with a URL that begins with # within it.
type link struct {
	markup.Inline
	url, title string
}

type formula struct {
	markup.Inline
	tex, mathML, text string
	isDisplayed       bool
	id, number        string
	source            source
}

type heading struct {
	markup.Block
	level        int // as typed; then from 1
	id, number   string
	isUnnumbered bool
}

// listing is a block of code.
type listing struct {
	markup.Block
	language, text string
}

// callout has its body as children.
type callout struct {
	markup.Block
	tone  string
	title ast.Node
}

// footnote has its text as children.
type footnote struct {
	markup.Block
	number int // 0 until it is called
}

type footnoteCall struct {
	markup.Inline
	number  int
	isFirst bool
}

// attachment is a file that a page embeds, or that lies beside its Markdown.
type attachment struct {
	name, mediaType string
	content         []byte
}

type picture struct {
	markup.Inline
	file       *attachment
	alt, width string
	isDrawn    bool // by package figures, and so safe to stand in the page
}

// float is what a numbered table and figure have in common.
type float struct {
	id, name string   // such as "Table 2"; empty for a table without a caption
	caption  ast.Node // may be nil
	notes    []floatNote
	source   source
}

type floatNote struct {
	mark string // the letter that calls it, if any
	text ast.Node
}

func (f *float) addNote(text string) { f.notes = append(f.notes, floatNote{text: plainWords(text)}) }

type figure struct {
	markup.Block
	float
	picture *picture
}

// holding appends to parent those children that are not nil.
func holding[T ast.Node](parent T, children ...ast.Node) T {
	for _, child := range children {
		if child != nil {
			parent.AppendChild(parent, child)
		}
	}
	return parent
}

// adopt moves the children of from to the end of parent.
func adopt[T ast.Node](parent T, from ast.Node) T {
	for from.HasChildren() {
		parent.AppendChild(parent, from.FirstChild())
	}
	return parent
}

// replace puts one node in the place of another. A nil one removes it.
func replace(old, with ast.Node) {
	switch parent := old.Parent(); with {
	case old:
	case nil:
		parent.RemoveChild(parent, old)
	default:
		parent.ReplaceChild(parent, old, with)
	}
}

// plainText returns the words and formulas below a node, which may be nil, as one line.
func plainText(node ast.Node) string {
	if node == nil {
		return ""
	}
	var text strings.Builder
	_ = ast.Walk(node, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch n := node.(type) {
		case *words:
			if entering {
				text.WriteString(n.symbol + n.text)
			}
		case *formula:
			if entering {
				text.WriteString(n.text)
			}
		default:
			if node.Type() == ast.TypeBlock {
				text.WriteByte(' ')
			}
		}
		return ast.WalkContinue, nil
	})
	return strings.Join(strings.Fields(text.String()), " ")
}
