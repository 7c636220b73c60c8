package tex

import (
	"html"
	"unicode/utf8"
)

// An inline formula is cut once a piece has this many characters: sooner
// outside brackets than within them.
const (
	shortPiece = 8
	longPiece  = 20
)

var gapWidths = [...]string{0: "0", 3: "0.167em", 4: "0.222em", 5: "0.278em"}

func appendMath(out []byte, atoms []*node, display bool) []byte {
	if display {
		out = append(out, `<math display="block">`...)
		return append(appendRow(out, atoms, 0, len(atoms), displayStyle), "</math>"...)
	}
	for from := 0; from < len(atoms); {
		to := pieceEnd(atoms, from)
		out = append(out, "<math>"...)
		out = append(appendRow(out, atoms, from, to, textStyle), "</math>"...)
		from = to
	}
	return out
}

// pieceEnd finds the next place for a line break, since no browser breaks a <math>.
func pieceEnd(atoms []*node, from int) int {
	width, depth := 0, 0
	for i := from; i < len(atoms)-1; i++ {
		width += atoms[i].width()
		switch atoms[i].class {
		case opening:
			depth++
		case closing:
			depth--
		case relation, binary, punctuation, glue:
			outside := depth <= 0 && atoms[i].text != "×" // keeps 5 × 10²² whole
			if atoms[i+1].class != relation && (width >= longPiece || width >= shortPiece && outside) {
				return i + 1
			}
		}
	}
	return len(atoms)
}

// width is a rough count of characters.
func (n *node) width() int {
	width := utf8.RuneCountInString(n.text)
	for _, kid := range n.kids {
		width += kid.width()
	}
	return width
}

// appendRow writes atoms[from:to] with the space between them. An operator
// between two operands carries its own space, and other space is an <mspace>.
// (A row of one operator among text is itself an operator to MathML, whose
// space would go outside the row.)
func appendRow(out []byte, atoms []*node, from, to int, s style) []byte {
	hasOperand := false
	for _, atom := range atoms[from:to] {
		hasOperand = hasOperand || atom.tag == "mi" || atom.tag == "mn"
	}
	before := 0
	for i := from; i < to; i++ {
		after := gapAfter(atoms, i, s >= scriptStyle)
		if atoms[i].tag == "mo" && hasOperand {
			out, before = appendOperator(out, atoms[i], before, after), 0
			continue
		}
		out, before = appendNode(appendGap(out, before), atoms[i], s), after
	}
	return appendGap(out, before)
}

func appendGap(out []byte, mu int) []byte {
	if mu == 0 {
		return out
	}
	return appendAll(out, `<mspace width="`, gapWidths[mu], `"></mspace>`)
}

func appendOperator(out []byte, n *node, before, after int) []byte {
	out = appendAll(out, "<mo", n.attrs, ` lspace="`, gapWidths[before], `" rspace="`, gapWidths[after], `">`)
	return append(appendEscaped(out, n.text), "</mo>"...)
}

func appendNode(out []byte, n *node, s style) []byte {
	if n = n.core(); n.tag == "mo" {
		return appendOperator(out, n, 0, 0)
	}
	tag := n.tag
	if n.limits == stacked || n.limits == stackedInDisplay && s == displayStyle {
		switch tag {
		case "msub":
			tag = "munder"
		case "msup":
			tag = "mover"
		case "msubsup":
			tag = "munderover"
		}
	}
	out = appendAll(out, "<", tag, n.attrs, ">")
	switch tag {
	case "mi", "mn", "mtext":
		out = appendEscaped(out, n.text)
	case "mstyle", "mtable":
		out = appendRow(out, n.kids, 0, len(n.kids), n.style)
	case "mfrac":
		for _, kid := range n.kids {
			out = appendNode(out, kid, min(s+1, scriptScriptStyle))
		}
	case "msub", "msup", "msubsup", "munder", "mover", "munderover", "mroot":
		out = appendNode(out, n.kids[0], s)
		for _, kid := range n.kids[1:] {
			out = appendNode(out, kid, scriptStyle)
		}
	default:
		out = appendRow(out, n.kids, 0, len(n.kids), s)
	}
	return appendAll(out, "</", tag, ">")
}

func appendAll(out []byte, parts ...string) []byte {
	for _, part := range parts {
		out = append(out, part...)
	}
	return out
}

func appendEscaped(out []byte, text string) []byte {
	if len(text) == 1 && (isLetter(text[0]) || isDigit(text)) {
		return append(out, text...)
	}
	return append(out, html.EscapeString(text)...)
}
