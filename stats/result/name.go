package result

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsNameStart reports whether a name in a path may start with r.
func IsNameStart(r rune) bool { return r == '_' || unicode.IsLetter(r) }

// IsNamePart reports whether it may go on with r.
func IsNamePart(r rune) bool {
	return IsNameStart(r) || unicode.IsDigit(r) || unicode.IsMark(r) || '₀' <= r && r <= '₉' || r == '′'
}

// IsKeyword reports whether a word is an operator, and so no name unless quoted.
func IsKeyword(name string) bool { return name == "and" || name == "or" || name == "not" }

// QuoteName returns name as a formula spells it, in back quotes if it needs them.
func QuoteName(name string) string {
	first, _ := utf8.DecodeRuneInString(name)
	if IsNameStart(first) && !IsKeyword(name) && !strings.ContainsFunc(name, func(r rune) bool { return !IsNamePart(r) }) {
		return name
	}
	return "`" + strings.NewReplacer("`", "\\`", `\`, `\\`).Replace(name) + "`"
}
