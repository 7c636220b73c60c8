package markup

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"mkreport/render/tex"
)

// The commands that stand in the text of reports written with a PDF in mind.
const (
	// layoutCommands steer only LaTeX's pages and index, and are passed over with their arguments.
	layoutCommands = `\vspace \hspace \newpage \clearpage \cleardoublepage \pagebreak \noindent \indent \bigskip \medskip \smallskip \vfill \hfill \centering ` +
		`\frontmatter \mainmatter \backmatter \setcounter \setlength \addcontentsline \pagestyle \thispagestyle \pagenumbering \FloatBarrier ` +
		`\tiny \scriptsize \footnotesize \small \normalsize \large \Large \singlespacing \onehalfspacing \doublespacing`
	definingCommands = `\newcommand \renewcommand \providecommand \DeclareMathOperator \def`
)

// textCommands gives the HTML element that does what each command does.
var textCommands = map[string]string{
	`\emph`: "em", `\textit`: "em", `\textbf`: "strong", `\texttt`: "code", `\textsuperscript`: "sup", `\textsubscript`: "sub",
	`\mbox`: "span", `\text`: "span", `\textrm`: "span", `\textsf`: "span", `\textsc`: "span", `\underline`: "span",
}

// latexParser reads the commands outside math.
type latexParser struct{}

func (latexParser) Trigger() []byte { return []byte(`\`) }

func (latexParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	const longestName = 40
	s := sessionOf(pc)
	line, segment := block.PeekLine()
	name, _ := tex.CutToken(string(line[:min(len(line), longestName)]))
	before := block.PrecendingCharacter()
	switch after := line[len(name):]; {
	case bytes.HasPrefix(line, []byte(`\@ref(`)) || (name == `\ref` || name == `\eqref`) && bytes.IndexAny(after, "({") == 0:
		start, end := 1+bytes.IndexAny(line, "({"), bytes.IndexAny(line, ")}")
		if end <= start {
			s.Mistake(segment.Start, `this reference lacks its label or its closing bracket; write it as in \@ref(fig:curve)`)
			return nil
		}
		block.Advance(end + 1)
		return &Citation{Items: []Cited{{At: segment.Start, Key: string(line[start:end]), Bare: true, IsLabel: true}}}
	case name == `\ `:
		block.Advance(len(name))
		return ast.NewString([]byte("\u00a0"))
	case len(line) == 1 && segment.Stop == parent.Lines().At(parent.Lines().Len()-1).Stop:
		block.Advance(1) // a line break with no line after it
		return ast.NewString(nil)
	case len(name) < 3 || !isLetter(name[1]):
		return nil
	case name == `\LaTeX` || name == `\TeX`:
		s.skipCommand(block, name)
		return ast.NewString([]byte(name[1:]))
	case name == `\newline` || name == `\linebreak`:
		block.Advance(len(name))
		return &Tag{Name: "br"}
	case isAmong(name, layoutCommands) || strings.HasPrefix(name, `\index`):
		s.skipCommand(block, name)
		return ast.NewString(nil)
	case isAmong(name, definingCommands):
		return &Math{TeX: []text.Segment{text.NewSegment(segment.Start, s.skipCommand(block, name))}}
	case before == '$' && tex.IsCommand(name) && !bytes.HasSuffix(block.Source()[:segment.Start], []byte(`\$`)):
		s.Mistake(segment.Start-1, `this $ is not closed; end the math with a $ that follows no space, or write \$ for a dollar sign`)
		s.skipCommand(block, name)
		return ast.NewString(nil)
	case !bytes.HasPrefix(after, []byte("{")):
		if unicode.IsSpace(before) && tex.IsCommand(name) { // and so no part of C:\data\beta
			block.Advance(len(name))
			return &Math{TeX: []text.Segment{text.NewSegment(segment.Start, segment.Start+len(name))}}
		}
	case name == `\footnote` || textCommands[name] != "":
		start, end := segment.Start+len(name)+1, s.skipCommand(block, name)
		if end <= start {
			s.Mistake(segment.Start, "the brace after "+name+" is never closed")
			return ast.NewString(nil)
		} else if name == `\footnote` {
			return &Note{Body: text.NewSegment(start, end-1)}
		}
		return &Span{Body: text.NewSegment(start, end-1), Element: textCommands[name]}
	default:
		s.Mistake(segment.Start, name+` is TeX, which stands only in math; put it between dollar signs, write it in Markdown, or write \\ for a backslash`)
		s.skipCommand(block, name)
		return ast.NewString(nil)
	}
	return nil
}

// skipCommand moves past a command and the arguments that follow it without a space, and returns where they end.
func (s *session) skipCommand(block text.Reader, name string) (end int) {
	_, segment := block.PeekLine()
	source, defines := block.Source(), isAmong(name, definingCommands)
	end = segment.Start + len(name)
	at := end
arguments:
	for depth := 0; at < len(source) && !bytes.HasPrefix(source[at:], []byte("\n\n")); at++ {
		switch c := source[at]; {
		case c == '\\' && depth > 0:
			at++
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
			if depth == 0 {
				end = at + 1
			}
		case depth > 0 || c == '*' && at == end:
		case !defines || c == '\n' || at == end && source[end-1] == '}' && c != '[':
			break arguments
		}
	}
	s.Spend(segment.Start, 10*float64(at-segment.Start))
	advanceTo(block, end)
	return end
}
