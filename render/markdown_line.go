package render

import (
	"bytes"
	"fmt"
	"net/url"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"mkreport/render/internal/markup"
	"mkreport/render/tex"
)

// markdownLine writes the inside of a paragraph, heading or cell.
type markdownLine struct {
	*markdownWriter
	out                 []byte
	inCell, inParagraph bool
	mathEnd             int // where the last formula ended
}

// inline writes a node, which may be nil, on one line.
func (w *markdownWriter) inline(node ast.Node) string {
	line := markdownLine{markdownWriter: w}
	if node != nil {
		line.node(node)
	}
	return string(bytes.TrimSpace(line.out))
}

func (w *markdownWriter) paragraph(node ast.Node) string {
	line := markdownLine{markdownWriter: w, inParagraph: true}
	line.node(node)
	return string(bytes.TrimSpace(line.out))
}

// attach adds a file and returns its address.
func (w *markdownWriter) attach(file *attachment) string {
	w.files[w.folder+file.name] = file.content
	return (&url.URL{Path: w.folder + file.name}).String()
}

func (l *markdownLine) raw(parts ...string) {
	for _, part := range parts {
		l.out = append(l.out, part...)
	}
}

func (l *markdownLine) around(before string, node ast.Node, after string) {
	l.raw(before)
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		l.node(child)
	}
	l.raw(after)
}

func (l *markdownLine) node(node ast.Node) {
	switch n := node.(type) {
	case *words:
		l.words(n)
	case *formula:
		l.formula(n)
	case *ast.Emphasis:
		l.around("**"[:n.Level], n, "**"[:n.Level])
	case *extast.Strikethrough:
		l.around("~~", n, "~~")
	case *markup.Script:
		l.formula(&formula{tex: map[bool]string{true: "^", false: "_"}[n.Raised] + `{\text{` + tex.EscapeText(plainText(n)) + "}}"})
	case *footnoteCall:
		l.out = fmt.Appendf(l.out, "[^%d]", n.number)
	case *picture:
		l.raw("![")
		l.text(n.alt)
		l.raw("](", destination(l.attach(n.file)), ")")
	case *link:
		if strings.HasPrefix(n.url, "#") {
			l.around("", n, "")
		} else {
			l.around("[", n, "]("+destination(n.url)+")")
		}
	default:
		l.around("", node, "")
	}
}

func destination(address string) string {
	return strings.NewReplacer("(", "%28", ")", "%29", "&", "&amp;").Replace(escapeURL(address))
}

func (l *markdownLine) words(n *words) {
	switch {
	case n.style == breakStyle && l.inParagraph:
		l.raw("  \n")
	case n.style == codeStyle && l.inCell:
		l.raw(strings.ReplaceAll(codeSpan(n.text), "|", `\|`))
	case n.style == codeStyle:
		l.raw(codeSpan(n.text))
	case n.symbol != "":
		l.raw("*", n.symbol, "*")
		fallthrough
	default:
		l.text(n.text)
	}
}

// text writes text so that no reader takes any of it for markup.
func (l *markdownLine) text(text string) {
	for i := range len(text) {
		c, next := text[i], byte(' ')
		if i+1 < len(text) {
			next = text[i+1]
		}
		switch {
		case c <= ' ':
			if len(l.out) > 0 && l.out[len(l.out)-1] != '\n' {
				l.raw(" ")
			}
			continue
		case '0' <= c && c <= '9' && len(l.out) == l.mathEnd && l.mathEnd > 0: // it would turn the math into money
			l.out = fmt.Appendf(l.out, "&#%d;", c)
			continue
		case strings.IndexByte("\\`*_[]<>|$#~^@&{}\"'", c) >= 0,
			c == '!' && i+1 == len(text), c == ':' && next == '/', (c == '-' || c == '.') && next == c,
			c == '.' && bytes.HasSuffix(l.out, []byte("www")),
			!l.inCell && l.wouldOpenBlock(c, next):
			l.raw(`\`)
		}
		l.out = append(l.out, c)
	}
}

// wouldOpenBlock reports whether c would make the line a list item, an underline or a caption.
func (l *markdownLine) wouldOpenBlock(c, next byte) bool {
	const longestMarker = 10
	tail := l.out[max(len(l.out)-longestMarker, 0):]
	line := tail[bytes.LastIndexByte(tail, '\n')+1:]
	if len(line) == 0 || string(line) == "Table" {
		return strings.IndexByte("-+=:(%", c) >= 0
	}
	return (c == '.' || c == ')') && next == ' ' && len(line) < longestMarker &&
		(len(line) == 1 || len(bytes.Trim(line, "0123456789ivxlIVXL")) == 0)
}

func fenceFor(code string) string {
	longest := 0
	for ticks := range strings.FieldsFuncSeq(code, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(ticks))
	}
	return strings.Repeat("`", longest+1)
}

func codeSpan(code string) string {
	code, fence := strings.Join(strings.Fields(code), " "), fenceFor(code)
	if len(fence) > 1 || code == "" {
		code = " " + code + " "
	}
	return fence + code + fence
}
