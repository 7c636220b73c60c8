package tex

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// textFonts gives the attributes of each command that sets text.
var textFonts = map[string]string{
	`\text`: "", `\textrm`: "", `\textup`: "", `\textnormal`: "", `\mbox`: "", `\hbox`: "",
	`\textbf`: ` class="tex-bf"`, `\textit`: ` class="tex-it"`, `\emph`: ` class="tex-it"`,
	`\textsf`: ` class="tex-sf"`, `\texttt`: ` class="tex-tt"`, `\textsc`: ` class="tex-sc"`,
}

var textAccents = map[string]string{
	"\\`": "\u0300", `\'`: "\u0301", `\^`: "\u0302", `\~`: "\u0303", `\"`: "\u0308", `\v`: "\u030c", `\c`: "\u0327",
}

// A browser trims and merges the ordinary spaces of an <mtext>.
const noBreakSpace = "\u00a0"

// text reads the argument of \text or its kin, with any $…$ inside.
func (p *parser) text(of token) *node {
	if p.peek().text != "{" {
		p.push(braced(p.rawArgument(of), of.at)...)
	}
	opener := p.take()
	p.descend(of.at)
	var parts []*node
	var run strings.Builder
	flush := func() {
		if run.Len() > 0 {
			n := p.tree.leaf("mtext", textFonts[of.text], run.String())
			n.plain = strings.ReplaceAll(n.text, noBreakSpace, " ")
			parts = append(parts, n)
			run.Reset()
		}
	}
	for depth := 1; depth > 0 && p.err == nil; {
		if p.expand() {
			continue
		}
		t := p.take()
		_, isFont := textFonts[t.text]
		switch {
		case t.text == "":
			p.unclosed(opener, "}")
		case t.text == "{":
			depth++
		case t.text == "}":
			depth--
		case t.text == "$" || t.text == `\(`:
			flush()
			parts = append(parts, p.mathInText(t))
		case isFont:
			flush()
			parts = append(parts, p.text(t))
		case spaces[t.text] != 0 && t.text != `\ ` && t.text != "~":
			flush()
			parts = append(parts, p.space(spaces[t.text]))
		default:
			run.WriteString(p.character(t))
		}
	}
	flush()
	p.depth--
	return p.tree.row(parts)
}

func (p *parser) mathInText(opener token) *node {
	outer := p.alphabet
	p.alphabet = nil
	atoms := p.list()
	p.alphabet = outer
	if opener.text == "$" {
		p.close(opener, "$")
	} else {
		p.close(opener, `\)`)
	}
	return p.tree.row(atoms)
}

// character returns what a token of text prints, taking the rest of a ligature or accent.
func (p *parser) character(t token) string {
	repeated := func() bool { return p.ahead(0).text == t.text && p.take().text != "" }
	switch {
	case t.text == " " || t.text == "~" || t.text == `\ `:
		return noBreakSpace
	case t.text == "-" && repeated():
		if repeated() {
			return "—"
		}
		return "–"
	case t.text == "`" && repeated():
		return "“"
	case t.text == "'" && repeated():
		return "”"
	case !t.isCommand():
		return t.text
	case textAccents[t.text] != "":
		return norm.NFC.String(p.word(t) + textAccents[t.text])
	case tables().text[t.text] != "":
		return tables().text[t.text]
	case p.isDefined(t.text):
		p.fail(t.at, `%s is math, but this is text; put it between dollar signs, or after the closing brace`, t.text)
	default:
		p.unknown(t)
	}
	return ""
}

var escapes = map[rune]string{
	'\\': `\textbackslash{}`, '~': `\textasciitilde{}`, '^': `\textasciicircum{}`,
	'|': `\textbar{}`, '<': `\textless{}`, '>': `\textgreater{}`, // these three matter to the Markdown around a formula
	'{': `\{`, '}': `\}`, '$': `\$`, '%': `\%`, '&': `\&`, '#': `\#`, '_': `\_`,
}

// EscapeText returns the TeX that prints s as typed inside \text{…}. Line ends
// and other control characters become spaces.
func EscapeText(s string) string {
	var escaped strings.Builder
	var previous rune
	for _, r := range s {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			r = ' '
		}
		switch {
		case escapes[r] != "":
			escaped.WriteString(escapes[r])
		case r == previous && r == ' ':
			escaped.WriteString(`~`)
		case r == previous && strings.ContainsRune("-`'", r):
			escaped.WriteString("{}" + string(r)) // no ligature
		default:
			escaped.WriteRune(r)
		}
		previous = r
	}
	return escaped.String()
}
