package printed

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"mkreport/stats/wide"
)

// Notation holds the conventions that a number's own text cannot settle.
// The zero Notation has a decimal point, and commas between thousands.
type Notation struct {
	// DecimalComma reads 2,46 as 2.46 and 1.200 as 1200. A point that cannot
	// separate thousands, as in 0.05, is still a decimal point.
	DecimalComma bool
}

// Parse reads text that holds one printed number and nothing else, in the zero
// [Notation].
func Parse(text string) (Number, error) { return Notation{}.Parse(text) }

// Parse reads text that holds one printed number and nothing else.
//
// Beyond what [Notation.Prefix] reads, it takes a leading relation, ∞, spaces
// between thousands, enclosing parentheses or dollar signs, and trailing stars,
// daggers or words in parentheses.
func (notation Notation) Parse(text string) (Number, error) {
	if n, size := notation.Prefix(text); size > 0 && size == len(text) {
		return n, nil
	}
	bare := undecorated(text)
	if n, ok := notation.whole(bare); ok {
		return n, nil
	}
	advice := "write one as in 0.036, 28.8%, 8.00×10^6 or < .001"
	if _, ok := (Notation{DecimalComma: true}).whole(bare); ok {
		advice = "if the comma is a decimal mark, write a point"
	}
	return Number{}, fmt.Errorf("%.60q is not a printed number; %s", text, advice)
}

// NotSignificant returns what "ns" stands for: > .05.
func NotSignificant() Number {
	n, _ := Notation{}.whole("> .05")
	return n
}

// ParseReported reads what [Notation.Parse] does, and also a p-value as papers
// report it: after its name, as in p = .036, or as ns.
func (notation Notation) ParseReported(text string) (Number, error) {
	n, err := notation.Parse(text)
	if err == nil {
		return n, nil
	}
	const emphasis = "*_ \u00a0\u2009\u202f"
	rest := strings.ToLower(strings.TrimLeft(undecorated(text), emphasis))
	for _, name := range [...]string{"p-value", "p value", "p"} {
		after, named := strings.CutPrefix(rest, name)
		after = strings.TrimLeft(after, emphasis)
		if _, size := RelationPrefix(after); named && size > 0 {
			if n, err := notation.Parse(after); err == nil {
				return n, nil
			}
			rest = strings.TrimPrefix(after, "=")
		}
	}
	if slices.Contains([]string{"ns", "n.s.", "n.s", "n. s."}, strings.Trim(rest, emphasis)) {
		return NotSignificant(), nil
	}
	return Number{}, err
}

// whole reads a relation and a number that fill the text.
func (notation Notation) whole(text string) (Number, bool) {
	relation, size := RelationPrefix(text)
	r := reader{Notation: notation, rest: text[size:], alone: true}
	r.spaces()
	n, ok := r.infinity()
	if !ok {
		n, ok = r.number()
	}
	n.Relation = relation
	return n, ok && r.rest == ""
}

func (r *reader) infinity() (Number, bool) {
	after := *r
	n := Number{Value: wide.New(math.Inf(1))}
	if after.sign() {
		n = n.Neg()
	}
	if !after.take("∞", `\infty`, "Infinity", "infinity", "Inf", "inf") {
		return Number{}, false
	}
	*r = after
	return n, true
}

// RelationPrefix reads the sign of a relation, "=" included, at the start of
// text. It returns the sign's length in bytes, which is 0 if there is none.
func RelationPrefix(text string) (Relation, int) {
	if text == "" || text[0]-'0' < 10 || text[0]-'a' < 26 { // prose, which is the usual case
		return Equal, 0
	}
	r := reader{rest: text}
	relation := Equal
	switch {
	case r.take("≤", "⩽", "≦", "<=", "=<", `\leqslant`, `\leq`, `\le`):
		relation = LessOrEqual
	case r.take("≥", "⩾", "≧", ">=", `\geqslant`, `\geq`, `\ge`):
		relation = GreaterOrEqual
	case r.take("<<", "<", "≪", "＜", `\lt`, `\ll`):
		relation = Less
	case r.take(">>", ">", "≫", "＞", `\gt`, `\gg`):
		relation = Greater
	default:
		r.take("=", "＝", "≈", "≃", `\approx`)
	}
	return relation, len(text) - len(r.rest)
}

// undecorated strips what a table prints around a number.
func undecorated(text string) string {
	if strings.Count(text, "$")%2 == 0 {
		text = strings.ReplaceAll(text, "$", "")
	}
	const deepest = 8
	for range deepest {
		text = strings.TrimSpace(text)
		shorter := withoutStars(withoutRemark(text))
		for _, pair := range [...][2]string{{"(", ")"}, {"[", "]"}, {`\(`, `\)`}, {"**", "**"}} {
			inner, opens := strings.CutPrefix(text, pair[0])
			if inner, closes := strings.CutSuffix(inner, pair[1]); opens && closes && shorter == withoutStars(text) {
				shorter = inner
				break
			}
		}
		if shorter == text {
			break
		}
		text = shorter
	}
	return text
}

// withoutStars strips marks of significance, plain or raised as in ^{**}.
func withoutStars(text string) string {
	const stars = "*∗⁎†‡"
	if i := strings.LastIndex(text, "^{"); i >= 0 && strings.Trim(text[i+2:], stars) == "}" {
		return text[:i]
	}
	if shorter := strings.TrimRight(text, stars); shorter != text {
		return strings.TrimSuffix(shorter, "^")
	}
	return text
}

// withoutRemark strips trailing words in parentheses, as in "20.0 (max)".
func withoutRemark(text string) string {
	open := strings.LastIndexByte(text, '(')
	if open < 1 || !strings.HasSuffix(text, ")") {
		return text
	}
	if remark := text[open:]; strings.ContainsFunc(remark, unicode.IsDigit) || !strings.ContainsFunc(remark, unicode.IsLetter) {
		return text
	}
	return text[:open]
}
