package actions

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"
	"unicode"
	"unicode/utf8"
)

const (
	mainName = "report"
	// opener stands for the {{ that begins an action. It is as long, so offsets hold.
	opener  = "\x01\x01"
	deepest = 200
	// longestLook is how far from two braces a sign of their meaning is sought.
	longestLook = 300
	// mostVariables is a limit because text/template finds a variable by searching through all.
	mostVariables = 2000

	backslashAdvice = "a backslash in \"…\" begins an escape; write it twice, or put the text between back quotes"
)

// Compile parses a template. Its error is an [*Error]. isKnown tells the names of
// functions and values, which make an action of braces that could also be TeX's.
func Compile(text string, isKnown func(name string) bool) (*Program, error) {
	marked, err := markActions(text, isKnown)
	if err != nil {
		return nil, err
	}
	r := rewriter{Program: &Program{trees: map[string]*parse.Tree{}}}
	tree := parse.New(mainName)
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(marked, opener, "}}", r.trees); err != nil {
		return nil, syntaxError(text, err)
	}
	for _, name := range slices.Sorted(maps.Keys(r.trees)) {
		r.isMain, r.dot, r.variables = name == mainName, nil, map[string][]string{}
		if r.isMain {
			r.dot = []string{}
		}
		r.list(r.trees[name].Root)
	}
	if r.err != nil {
		return nil, r.err
	}
	return r.Program, nil
}

// block is an if, with, range, block or define that awaits its end.
type block struct {
	at      int
	keyword string
	depth   int // with every "else if" so far
}

// markActions tells actions from the braces of TeX and of code. In
// \frac{{{.a}}}{2} the last two of a run of braces begin the action. It also
// finds what is left open, which the parser would report far below, and refuses
// nesting that would overflow the parser's stack.
func markActions(text string, isKnown func(string) bool) (string, error) {
	marked := []byte(strings.ReplaceAll(text, opener[:1], " "))
	open := []block{{}}
	for at, variables := 0, 0; ; {
		found, last := strings.Index(text[at:], "{{"), &open[len(open)-1]
		switch {
		case found < 0 && len(open) > 1:
			return "", &Error{last.at, "this {{" + last.keyword + "}} is still open at the end; add its {{end}}"}
		case found < 0:
			return string(marked), nil
		}
		at = len(text) - len(strings.TrimLeft(text[at+found:], "{"))
		start, body := at-len(opener), strings.TrimLeft(text[at:], "- \t\r\n")
		keyword := body[:len(body)-len(strings.TrimLeftFunc(body, isNameRune))]
		// Other braces are found out in the page, unless their branch is not taken.
		nearby := text[max(start-longestLook, 0):min(at+longestLook, len(text))]
		if !isAction(body, keyword, isKnown) && (len(open) == 1 || strings.ContainsAny(nearby, "$\\`")) {
			continue
		}
		copy(marked[start:], opener)
		switch {
		case last.depth > deepest:
			return "", &Error{at, fmt.Sprintf("actions are nested more than %d deep", deepest)}
		case slices.Contains(openingKeywords, keyword):
			open = append(open, block{start, keyword, last.depth + 1})
		case keyword == "else" && len(open) > 1:
			last.depth++
		case keyword == "end" && len(open) > 1:
			open = open[:len(open)-1]
		}
		rest, problem := afterAction(body)
		variables += strings.Count(body[:len(body)-len(rest)], ":=")
		if variables > mostVariables {
			problem = fmt.Sprintf("more than %d variables are declared; reuse one with = in place of :=", mostVariables)
		}
		if problem != "" {
			return "", &Error{start, problem}
		}
		at = len(text) - len(rest)
	}
}

var openingKeywords = []string{"if", "with", "range", "block", "define"}

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// isAction reports whether what follows two braces is meant as an action: it has
// a field, a variable or a quote, or it is closed and is a number, a word with numbers after it, or begins with a known word.
func isAction(body, word string, isKnown func(string) bool) bool {
	head := body[:min(len(body), longestLook)]
	if end := strings.IndexAny(head, `{}\`); end >= 0 {
		head = head[:end]
	}
	for i := range len(head) {
		next, _ := utf8.DecodeRuneInString(head[i+1:])
		beginsWord := i == 0 || strings.ContainsRune(" \t\n(|)", rune(head[i-1]))
		if beginsWord && (head[i] == '$' || head[i] == '"' || head[i] == '`' || head[i] == '.' && (i == 0 && !unicode.IsDigit(next) || unicode.IsLetter(next))) {
			return !strings.HasPrefix(head, "<")
		}
	}
	_, err := strconv.ParseFloat(strings.Trim(head, " -"), 64)
	isKeyword := slices.Contains(openingKeywords, word) || slices.Contains([]string{"else", "end", "break", "continue", "true", "false", "nil"}, word)
	arguments := strings.Fields(head[min(len(word), len(head)):])
	isCall := len(word) > 2 && len(arguments) > 0 && unicode.IsDigit(rune(arguments[0][0]))
	return strings.HasPrefix(body, "/*") || strings.HasPrefix(body[len(head):], "}}") && (err == nil || isKeyword || isCall || isKnown(word))
}

// afterAction skips the rest of an action, in whose strings and comment braces are text.
func afterAction(text string) (rest, problem string) {
	if strings.HasPrefix(text, "/*") {
		_, text, _ = strings.Cut(text[2:], "*/")
	}
	for !strings.HasPrefix(text, "}}") {
		if text == "" || strings.HasPrefix(text, "{{") {
			return "", `this {{ has no }}; to print the braces, write {{"{{"}}`
		}
		quote := text[0]
		text = text[1:]
		if quote != '"' && quote != '`' {
			continue
		}
		end := 0
		for ; end < len(text) && text[end] != quote && (quote == '`' || text[end] != '\n'); end++ {
			if text[end] == '\\' && quote != '`' {
				end++
			}
		}
		// A text in back quotes may have several lines, unless its first closes the action.
		first, _, isLong := strings.Cut(text[:min(end, len(text))], "\n")
		if end >= len(text) || text[end] != quote || isLong && strings.Count(first, "}}") > strings.Count(first, "{{") {
			return "", "a " + string(quote) + " in this action is never closed; add the second one"
		}
		text = text[end+1:]
	}
	return text, ""
}

// syntaxError places an error of the form "template: NAME:LINE: MESSAGE", and adds advice.
func syntaxError(text string, err error) error {
	number, message, _ := strings.Cut(strings.TrimPrefix(err.Error(), "template: "+mainName+":"), ": ")
	line, _ := strconv.Atoi(number)
	at := 0
	for ; line > 1; line-- {
		at += strings.IndexByte(text[at:], '\n') + 1
	}
	typed, _, _ := strings.Cut(text[at:], "\n")
	holds := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(typed) }
	const inAction = `\{\{([^}"\x60]|"[^"]*"|\x60[^\x60]*\x60)*` // and outside its quotes
	switch {
	case holds(`calc "[^"]*\["`):
		message = "a formula that holds quotes goes in back quotes, as in {{calc `fit.expected[\"Brown\"].Black`}}"
	case holds(inAction + `[“”„‘’]`):
		message = `an action needs straight quotes, as in {{table "fit"}}, and not curly ones`
	case holds(inAction + `\[`):
		message = `an action cannot hold brackets; look up a key with calc, as in ` + "{{calc `fit.groups[\"drug\"].median`}}"
	case holds(inAction+`=`) && !holds(`\$\w* *:?=`):
		message = `an action cannot hold =; an option goes in parentheses, as in (caption "Text"), and a comparison is {{if eq .x 1}}`
	case holds(inAction + `"[^"]*\\[^"\\]`):
		message = backslashAdvice
	case holds(`[\\^_][a-z]*\{\{`):
		message = "cannot read this action (" + message + `); if these braces are TeX's, part them with a space, as in x^{ {a} }`
	case holds(inAction + `([+*/<>^]| - )`):
		message = "cannot read this action (" + message + `); arithmetic goes through calc, as in {{calc "a / b"}}`
	default:
		message = "cannot read this action (" + message + ")"
	}
	return &Error{at + max(strings.Index(typed, "{{"), 0), strings.ReplaceAll(message, opener, "{{")}
}
