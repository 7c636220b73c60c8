package prose

import (
	"html"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// cleaned is a text in the one spelling that the grammar reads. Emphasis and
// math delimiters are gone, TeX and entities are characters, every dash is "-",
// a subscript starts with "_" and a superscript with "^", all space is one " ",
// and "\n" ends a paragraph. So *F*₂,₅₇ and $F_{2,57}$ both give F_2,57.
type cleaned struct {
	text   []byte
	shifts []shift
}

// shift says that the cleaned text from offset on was made from source on.
type shift struct{ offset, source int }

// source maps an offset in the cleaned text to one in the original.
func (c *cleaned) source(offset int) int {
	i := sort.Search(len(c.shifts), func(i int) bool { return c.shifts[i].offset > offset }) - 1
	at := c.shifts[i].source + offset - c.shifts[i].offset
	if i+1 < len(c.shifts) { // a respelling can be longer than its source, as that of ½ is
		at = max(c.shifts[i].source, min(at, c.shifts[i+1].source-1))
	}
	return at
}

// span maps a part of the cleaned text to whole characters of the source.
func (c *cleaned) span(source string, start, end int) (int, int) {
	start, end = min(c.source(start), len(source)-1), min(c.source(end-1)+1, len(source))
	for start > 0 && !utf8.RuneStart(source[start]) {
		start--
	}
	for end < len(source) && !utf8.RuneStart(source[end]) {
		end++
	}
	return start, end
}

// add appends text, which stands for the source from that offset.
func (c *cleaned) add(text string, source int) {
	if last := c.shifts[len(c.shifts)-1]; source-last.source != len(c.text)-last.offset {
		c.shifts = append(c.shifts, shift{len(c.text), source})
	}
	c.text = append(c.text, text...)
}

func (c *cleaned) last() byte {
	if len(c.text) == 0 {
		return '\n'
	}
	return c.text[len(c.text)-1]
}

func clean(source string) *cleaned {
	c := &cleaned{text: make([]byte, 0, len(source)), shifts: []shift{{}}}
	script := ""
	for at := 0; at < len(source); {
		if size := plainRun(source[at:]); size > 0 {
			c.add(source[at:at+size], at)
			at += size
			if size > 1 || source[at-1] != ',' && source[at-1] != '.' {
				script = ""
			}
			continue
		}
		text, size := respell(source[at:], c.last())
		// One mark serves a whole run of raised or lowered characters.
		if mark := text[:min(1, len(text))]; len(text) < 2 || mark != "^" && mark != "_" {
			script = ""
		} else if mark == script {
			text = text[1:]
		} else {
			script = mark
		}
		if text == " " || text == "\n" {
			c.addSpace(text, at)
		} else if text != "" {
			c.add(text, at)
		}
		at += size
	}
	return c
}

// addSpace merges neighbouring space. A paragraph does not end in mid-result,
// as it seems to in a double-spaced manuscript.
func (c *cleaned) addSpace(space string, source int) {
	if c.last() == ' ' {
		c.text = c.text[:len(c.text)-1]
	}
	if c.last() == '\n' || space == " " && (c.last() == '^' || c.last() == '_') {
		return
	}
	if strings.IndexByte(",=<(", c.last()) >= 0 {
		space = " "
	}
	c.add(space, source)
}

// plainRun measures the prefix of text that needs no respelling.
func plainRun(text string) int {
	for i := range len(text) {
		b := text[i]
		if b-'a' < 26 {
			continue
		}
		switch b {
		case ' ':
			if i == 0 || text[i-1] == ' ' {
				return i
			}
		case '\\', '$', '{', '}', '*', '_', '~', '`', '&', '<':
			return i
		default:
			if b < ' ' || b >= utf8.RuneSelf {
				return i
			}
		}
	}
	return len(text)
}

// respell returns what the start of text stands for, and its length there.
// last is the cleaned byte before it.
func respell(text string, last byte) (string, int) {
	switch text[0] {
	case '}':
		if isASCIILetter(last) && len(text) > 2 && isDigit(text[1]) && text[2] == '.' {
			return " ", 1 // a number after a subscript is no part of it
		}
		return "", 1
	case '$', '{', '`':
		return "", 1
	case '\\':
		return texCommand(text, last == ' ' || last|0x20 == 'p')
	case '<':
		return inlineTag(text)
	case '&':
		return entity(text)
	case '*':
		if isDigit(last) && strings.HasPrefix(text, "*10") || last == ' ' && strings.HasPrefix(text, "* 10") {
			return "×", 1
		}
		return "", 1
	case '~': // TeX's space and Pandoc's subscript, unless it stands alone, between digits or before a rough number
		if len(text) > 1 && (last == ' ' && text[1] == ' ' || (isDigit(last) || last == ' ' || last == '(') && isDigit(text[1])) {
			return "≈", 1
		}
		return " ", 1
	case '_':
		// Emphasis starts at the edge of a word, and a subscript has content.
		if strings.IndexByte(" \n([,;=", last) >= 0 && !strings.HasPrefix(text, "_{") || len(text) == 1 || strings.IndexByte(" _=<>,.;)", text[1]) >= 0 {
			return "", 1
		}
		return "_", 1
	case '\n':
		if rest := strings.TrimLeft(text[1:], " \t\r"); strings.HasPrefix(rest, "\n") {
			return "\n", len(text) - len(rest)
		}
	}
	r, size := utf8.DecodeRuneInString(text)
	if (r == '\u2009' || r == '\u202f') && isDigit(last) && startsWithGroup(text[size:]) {
		return "", size
	}
	return character(r), size
}

// startsWithGroup reports whether text starts with exactly three digits.
func startsWithGroup(text string) bool {
	text = text[:min(4, len(text))]
	return len(text)-len(strings.TrimLeft(text, "0123456789")) == 3
}

func character(r rune) string {
	switch r {
	case '−', '–', '‐', '‑', '‒', '－', '﹣':
		return "-"
	case '’', '′', '´':
		return "'"
	case '¼': // what some publishers' PDFs give for an equals sign
		return "="
	case '∼':
		return "≈"
	case '⁻':
		return "^-"
	case 'Δ', '∆': // as in ΔF, which is an F
		return "∆"
	}
	switch {
	case unicode.IsSpace(r):
		return " "
	case r < ' ', unicode.Is(unicode.Cf, r):
		return ""
	case r == '²', r == '³', r == '¹', '⁰' <= r && r <= 'ⁿ':
		return "^" + norm.NFKC.String(string(r))
	case '₀' <= r && r <= 'ₜ':
		return "_" + norm.NFKC.String(string(r))
	}
	return norm.NFKC.String(string(r)) // mathematical italics, ligatures and full-width forms
}

func entity(text string) (string, int) {
	const longest = 12
	if end := strings.IndexByte(text[:min(len(text), longest)], ';'); end > 0 {
		decoded := html.UnescapeString(text[:end+1])
		if r, size := utf8.DecodeRuneInString(decoded); size == len(decoded) {
			return character(r), end + 1
		}
	}
	return "&", 1
}

// inlineTag reads the HTML that authors type into Markdown and plain text.
func inlineTag(text string) (string, int) {
	const longest = len("</strong>")
	if end := strings.IndexByte(text[:min(len(text), longest)], '>'); end > 0 {
		switch strings.ToLower(text[1:end]) {
		case "sub":
			return "_", end + 1
		case "sup":
			return "^", end + 1
		case "i", "/i", "b", "/b", "em", "/em", "strong", "/strong", "italic", "/italic", "var", "/var", "/sub", "/sup":
			return "", end + 1
		}
	}
	return "<", 1
}

// texCommand reads a command, or a character that TeX or Markdown escapes.
// A command that is no symbol, such as \textit, leaves only its argument.
func texCommand(text string, isAfterP bool) (string, int) {
	end := 1
	for end < len(text) && isASCIILetter(text[end]) {
		end++
	}
	if end == 1 && len(text) > 1 {
		switch b := text[1]; {
		case b == '\\':
			return "\n", 2
		case b == ',' && startsWithGroup(text[2:]), b == '!', b == '(', b == ')', b == '/', b == '-':
			return "", 2
		case b == ' ' && len(text) > 2 && (text[2] == '.' || text[2] == '0') && isAfterP:
			return "<", 1 // as some publishers' PDFs give it
		case b == ',', b == ';', b == ':':
			return " ", 2
		}
	}
	switch text[1:end] {
	case "hspace", "vspace", "phantom", "label":
		const longest = 80
		return " ", max(end, strings.IndexByte(text[:min(len(text), longest)], '}')+1)
	}
	name := strings.TrimPrefix(strings.TrimPrefix(text[1:end], "text"), "up")
	return texSymbols[name], end
}

var texSymbols = map[string]string{
	"chi": "χ", "rho": "ρ", "varrho": "ρ", "beta": "β", "gamma": "γ", "eta": "η", "omega": "ω",
	"epsilon": "ε", "varepsilon": "ε", "tau": "τ", "phi": "φ", "varphi": "φ", "alpha": "α",
	"lambda": "λ", "Lambda": "Λ", "mu": "μ", "sigma": "σ", "delta": "δ", "kappa": "κ", "nu": "ν", "Delta": "∆",
	"times": "×", "cdot": "·", "pm": "±", "approx": "≈", "simeq": "≈", "sim": "≈", "minus": "-", "endash": "-", "percent": "%",
	"le": "≤", "leq": "≤", "leqslant": "≤", "ge": "≥", "geq": "≥", "geqslant": "≥",
	"lt": "<", "ll": "<", "less": "<", "gt": ">", "gg": ">", "greater": ">",
	"subscript": "_", "superscript": "^", "quad": " ", "qquad": " ", "thinspace": " ", "par": "\n", "item": "\n",
}
