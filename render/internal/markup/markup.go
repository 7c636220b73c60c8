// Package markup parses a report's Markdown: goldmark's CommonMark, tables and
// footnotes, with math, citations, call-outs and attributes as Pandoc spells them.
//
// What it takes for markup and cannot read is a mistake, and never text. The source may hold slots,
// which stand for values that are put in after parsing and behave as words.
package markup

import (
	"bytes"
	"strconv"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Host hears of mistakes and of costs, each at an offset in the source.
type Host interface {
	Mistake(at int, message string)
	// Spend charges steps of work, each roughly a nanosecond. It returns false once nothing
	// is left, and the guards then pass over the rest of the text unparsed.
	Spend(at int, steps float64) bool
}

// session is the state of one parse.
type session struct {
	Host
	maskedPipes []int
	block       ast.Node // whose delimiters are being counted
	delimiters  int
	depth       int // the greatest so far, of blocks within blocks

	closers  map[string]bool // whether the source closes an HTML element
	headings []ast.Node      // that are yet to be made references
}

var sessionKey = parser.NewContextKey()

func sessionOf(pc parser.Context) *session { return pc.Get(sessionKey).(*session) }

// Parse parses source[start:]. Positions in the tree count from the start of source.
func Parse(source []byte, start int, host Host) ast.Node {
	return parse(documentParser(), source, start, host)
}

// ParseLine is [Parse] for a title or caption, in which "1." or "> 5" begins no block.
func ParseLine(source []byte, start int, host Host) ast.Node {
	return parse(lineParser(), source, start, host)
}

func parse(p parser.Parser, source []byte, start int, host Host) ast.Node {
	s, pc := &session{Host: host, closers: map[string]bool{}}, parser.NewContext()
	pc.Set(sessionKey, s)
	reader := text.NewReader(source)
	reader.SetPosition(0, text.NewSegment(start, start))
	reader.AdvanceLine()
	document := p.Parse(reader, parser.WithContext(pc))
	for _, at := range s.maskedPipes {
		source[at] = '|'
	}
	return document
}

var documentParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(inOrder(
			nestingGuard{}, foreignTableGuard{}, mathBlockParser{}, divParser{}, itemParser{},
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(),
			parser.NewListParser(), parser.NewListItemParser(),
			parser.NewCodeBlockParser(), headingParser{parser.NewATXHeadingParser()},
			parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(),
			extension.NewFootnoteBlockParser(), parser.NewParagraphParser(),
		)...),
		inlineParsers(),
		parser.WithParagraphTransformers(inOrder(
			paragraphGuard{}, parser.LinkReferenceParagraphTransformer, extension.NewTableParagraphTransformer(),
		)...),
	)
})

var lineParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(inOrder(anyLineParser{parser.NewParagraphParser()})...), inlineParsers())
})

// anyLineParser makes a paragraph of indented text too.
type anyLineParser struct{ parser.BlockParser }

func (anyLineParser) CanAcceptIndentedLine() bool { return true }

func inlineParsers() parser.Option {
	return parser.WithInlineParsers(inOrder(
		delimiterGuard{}, parser.NewCodeSpanParser(), mathParser{}, latexParser{}, noteParser{}, spanParser{}, citationParser{},
		attributeParser{}, parser.NewLinkParser(), parser.NewAutoLinkParser(), tagParser{},
		parser.NewEmphasisParser(), scriptParser{}, extension.NewStrikethroughParser(), quoteParser{},
		extension.NewTypographerParser(extension.WithTypographicSubstitutions(map[extension.TypographicPunctuation][]byte{
			extension.LeftDoubleQuote: []byte("“"), extension.RightDoubleQuote: []byte("”"),
			extension.EnDash: []byte("–"), extension.EmDash: []byte("—"),
			extension.Ellipsis:       []byte("…"),
			extension.LeftAngleQuote: nil, extension.RightAngleQuote: nil,
		})),
	)...)
}

func inOrder(parsers ...any) []util.PrioritizedValue {
	ordered := make([]util.PrioritizedValue, len(parsers))
	for i, p := range parsers {
		ordered[i] = util.Prioritized(p, i)
	}
	return ordered
}

// A slot is its number between two Unicode noncharacters.
const (
	slotStart = "\uFDD0"
	slotEnd   = "\uFDD1"
)

// Slot returns the text that stands for a value.
func Slot(number int) string { return slotStart + strconv.Itoa(number) + slotEnd }

// FindSlot returns the bounds and the number of the first slot in text.
// If there is none, both bounds are len(text). A damaged slot has the number -1.
func FindSlot(text []byte) (start, end, number int) {
	start = bytes.Index(text, []byte(slotStart))
	if start < 0 {
		return len(text), len(text), -1
	}
	digits := text[start+len(slotStart):]
	rest := bytes.TrimLeft(digits, "0123456789")
	number, err := strconv.Atoi(string(digits[:len(digits)-len(rest)]))
	if err != nil || !bytes.HasPrefix(rest, []byte(slotEnd)) {
		return start, start + len(slotStart), -1
	}
	return start, len(text) - len(rest) + len(slotEnd), number
}

// Unescape resolves the backslash escapes and entities of Markdown text.
func Unescape(text []byte) []byte {
	var plain []byte
	for {
		at := bytes.IndexByte(text, '\\')
		if at < 0 || at == len(text)-1 {
			return append(plain, entities(text)...)
		}
		plain = append(plain, entities(text[:at])...)
		if util.IsPunct(text[at+1]) {
			at++
		}
		plain, text = append(plain, text[at]), text[at+1:]
	}
}

func entities(text []byte) []byte {
	return util.ResolveEntityNames(util.ResolveNumericReferences(text))
}

// Inline and Block give a node of this package its place in a tree.
type (
	// Inline is embedded in a node that stands within a line.
	Inline struct{ ast.BaseInline }
	// Block is embedded in a node that stands between paragraphs.
	Block struct{ ast.BaseBlock }
)

// Kind is shared by all nodes that embed Inline or Block, which are told apart by type.
var Kind = ast.NewNodeKind("Report")

// Kind implements ast.Node.
func (*Inline) Kind() ast.NodeKind { return Kind }

// Kind implements ast.Node.
func (*Block) Kind() ast.NodeKind { return Kind }

// Dump implements ast.Node.
func (n *Inline) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

// Dump implements ast.Node.
func (n *Block) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }
