package output

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mkreport/internal/base/lazy"
	"mkreport/internal/base/lists"
)

// token is a word or number of console output, with the columns that it covers.
type token struct {
	text      string
	from, to  int
	isNumeric bool
}

// tabWidth is wide enough that cells parted by tabs line up.
const tabWidth = 64

// tokensOf cuts a line at spaces and at the bars of a drawn table.
func tokensOf(line string) (tokens []token) {
	line = withTabs(line)
	column, start, from := 0, -1, 0
	end := func(at int) {
		if start >= 0 {
			tokens = append(tokens, token{text: line[start:at], from: from, to: column})
		}
		start = -1
	}
	for at, r := range line {
		// The bars of Pr(>|t|) are a part of it.
		isBar := r == '|' && !strings.HasSuffix(line[:at], ">") && !strings.HasSuffix(line[:max(0, at-1)], ">|") && !isThreshold(line, start, at) || '─' <= r && r <= '╿'
		if unicode.IsSpace(r) || isBar {
			end(at)
		} else if start < 0 {
			start, from = at, column
		}
		column++
		if r == '\t' {
			column += tabWidth - column%tabWidth
		}
	}
	end(len(line))
	tokens = joined(tokens)
	if strings.Contains(strings.TrimSpace(line), "\t") {
		return merged(tokens, func(a, b token) bool { return !a.isNumeric && !b.isNumeric && a.from/tabWidth == b.from/tabWidth })
	}
	if areNumberedHeadings(tokens) {
		return merged(tokens, func(_, b token) bool { return b.isNumeric })
	}
	return tokens
}

var (
	// cellBar parts the cells of a boxed table.
	cellBar = lazy.Regexp(` *\| *`)
	// noteLetter is the mark of a footnote at the end of a cell, as in ".389a".
	noteLetter = lazy.Regexp(`(\.\d+)[a-d](?:,[a-d])*(\t|$)`)
)

// withTabs parts the cells of a boxed table by tabs, as SPSS does in its other style, and drops the marks of its footnotes.
func withTabs(line string) string {
	if strings.HasPrefix(line, "|") && strings.HasSuffix(line, "|") && strings.Count(line, "|") > 2 && !strings.Contains(line, ">|") {
		line = cellBar().ReplaceAllString(line, "\t")[1:]
	}
	if strings.Contains(line, "\t") {
		line = noteLetter().ReplaceAllString(line, "$1$2")
	}
	return line
}

// areNumberedHeadings reports whether a line is one such as "Model 1  Model 2".
func areNumberedHeadings(tokens []token) bool {
	for i, t := range tokens {
		if i%2 == 0 && (t.isNumeric || t.text != tokens[0].text) || i%2 == 1 && (!t.isNumeric || len(t.text) > 2 || t.from != tokens[i-1].to+1) {
			return false
		}
	}
	return len(tokens) > 2 && len(tokens)%2 == 0
}

// merged makes one heading or label of the neighbours that belong together.
func merged(tokens []token, belong func(a, b token) bool) []token {
	kept := tokens[:0]
	for _, t := range tokens {
		if last := len(kept) - 1; last >= 0 && belong(kept[last], t) {
			kept[last] = token{text: kept[last].text + " " + t.text, from: kept[last].from, to: t.to}
		} else {
			kept = append(kept, t)
		}
	}
	return kept
}

// isThreshold reports whether the bar at a place joins the two levels that start a line, as in "1|2".
func isThreshold(line string, start, at int) bool {
	return start == 0 && at+1 < len(line) && line[at+1] > ' ' && strings.Count(line, "|") == 1
}

// joined makes one token of "< 2e-16", "12 (34%)" and "[0.1, 0.5]", drops stars
// and rules, and marks the numbers.
func joined(tokens []token) []token {
	var s sheet
	kept := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if last := len(kept) - 1; last >= 0 && i+1 < len(tokens) && isOperator(kept, t, tokens[i+1:]) {
			kept[last] = token{text: kept[last].text + " " + t.text + " " + tokens[i+1].text, from: kept[last].from, to: tokens[i+1].to}
			i++
			continue
		}
		if i+1 < len(tokens) && strings.HasSuffix(t.text, ",") && isBin(t.text+tokens[i+1].text) {
			kept = append(kept, token{text: t.text + " " + tokens[i+1].text, from: t.from, to: tokens[i+1].to})
			i++
			continue
		}
		if strings.Trim(t.text, "*.-_+") == "" || len(t.text) > 2 && strings.Trim(t.text, "=-+:#") == "" {
			if last := len(kept) - 1; last >= 0 && kept[last].isNumeric && t.from == kept[last].to+1 && len(t.text) <= 3 && t.text != "-" {
				kept[last].to = t.to // a heading may end above the stars
			}
			continue
		}
		for size := min(5, len(tokens)-i); size > 0 && !t.isNumeric && t.text[0] < 'A' || size > 0 && !t.isNumeric && t.text[0] == '['; size-- {
			if text, ok := oneCell(tokens[i : i+size]); ok && s.isNumeric(text) {
				t = token{text, t.from, tokens[i+size-1].to, true}
				i += size - 1
			}
		}
		kept = append(kept, t)
	}
	return kept
}

// isOperator reports whether a token joins its neighbours into a label, as in "80 - 0 == 0" and "1 vs 2".
// A dash does so only before the first number of a row, since it may also part two limits.
func isOperator(before []token, t token, after []token) bool {
	const longest = 12
	left := before[len(before)-1]
	if t.from != left.to+1 || after[0].from != t.to+1 || len(left.text) > 10*longest {
		return false
	}
	isInLabel := len(after) > 2 && len(before) < longest && !hasNumber(before[:len(before)-1]) && (len(before) == 1 || !strings.Contains(left.text, "."))
	isInCall := strings.IndexByte(left.text, '(') > 0 && !strings.Contains(left.text, ")") && !left.isNumeric // as in "I(age ** 2)"
	return isInCall && strings.Trim(t.text, "*/+-") == "" || t.text == "==" || t.text == "vs" || isInLabel && (t.text == "-" || t.text == "/")
}

// oneCell joins tokens if single spaces part them, and brackets or a relation bind them.
func oneCell(tokens []token) (string, bool) {
	text := tokens[0].text
	if text == "[0.025" { // a heading
		return "", false
	}
	for i, t := range tokens[1:] {
		isOpen := strings.Count(text, "(")+strings.Count(text, "[") > strings.Count(text, ")")+strings.Count(text, "]")
		opens := strings.IndexAny(t.text, "([") == 0 && !strings.ContainsAny(text, "([")
		if t.from > tokens[i].to+2 || !isOpen && !opens && !strings.HasSuffix(text, ",") && text != "<" && text != ">" {
			return "", false
		}
		text += " " + t.text
	}
	last, _ := utf8.DecodeLastRuneInString(text)
	isBalanced := strings.Count(text, "(")+strings.Count(text, "[") == strings.Count(text, ")")+strings.Count(text, "]")
	return text, isBalanced && last != ',' && !isIndex(text)
}

// isIndex reports whether text is R's [1] or [2,].
func isIndex(text string) bool {
	return len(text) > 2 && text[0] == '[' && strings.Trim(text[1:], "0123456789") == "]" || strings.HasSuffix(text, ",]") || strings.HasPrefix(text, "[,")
}

func hasNumber(tokens []token) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.isNumeric })
}

func textOf(tokens []token) string {
	return strings.Join(lists.Map(tokens, func(t token) string { return t.text }), " ")
}
