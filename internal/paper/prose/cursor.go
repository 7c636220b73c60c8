package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"mkreport/stats/printed"
)

// cursor reads tokens from cleaned text. A method that fails leaves it where it
// was, and copying it marks a place to return to.
type cursor struct {
	text string
	at   int
}

func isDigit(b byte) bool       { return b-'0' <= 9 }
func isASCIILetter(b byte) bool { return (b|0x20)-'a' < 26 }

// ahead returns the byte so far from the cursor, or 0 outside the text.
func (c cursor) ahead(distance int) byte {
	if at := c.at + distance; 0 <= at && at < len(c.text) {
		return c.text[at]
	}
	return 0
}

// spaced returns the cursor after any space.
func (c cursor) spaced() cursor {
	if c.ahead(0) == ' ' {
		c.at++
	}
	return c
}

// sees reports whether one of the bytes comes next, space aside.
func (c cursor) sees(bytes string) bool {
	return strings.IndexByte(bytes, c.spaced().ahead(0)) >= 0
}

// take consumes one of the bytes.
func (c *cursor) take(bytes string) bool {
	if !c.sees(bytes) {
		return false
	}
	c.at = c.spaced().at + 1
	return true
}

// letter returns the size of the letter at the cursor, or 0.
func (c cursor) letter() int {
	b := c.ahead(0)
	if isASCIILetter(b) {
		return 1
	}
	if b >= utf8.RuneSelf {
		if r, size := utf8.DecodeRuneInString(c.text[c.at:]); unicode.IsLetter(r) && !isIdeographic(r) {
			return size
		}
	}
	return 0
}

// isIdeographic reports whether a letter is of a script that puts no space before a Latin word.
func isIdeographic(r rune) bool { return '\u2e80' <= r && r <= '\ud7ff' }

// letters consumes the letters at the cursor.
func (c *cursor) letters() string {
	start := c.at
	for size := c.letter(); size > 0; size = c.letter() {
		for c.at += size; c.at < len(c.text) && isASCIILetter(c.text[c.at]); {
			c.at++
		}
	}
	return c.text[start:c.at]
}

// symbol consumes a word or a name such as η_p^2, BF10, χ2/df or Cohen's.
func (c *cursor) symbol() string {
	start := c.spaced().at
	if c.spaced().letter() == 0 {
		return ""
	}
	c.at = start
	c.letters()
	c.restOfSymbol()
	return c.text[start:c.at]
}

// restOfSymbol goes on from a symbol's first letters.
func (c *cursor) restOfSymbol() {
	for b := c.ahead(0); isDigit(b) || b == '_' || b == '^' || b == '\'' || b == '/' && isASCIILetter(c.ahead(1)); b = c.ahead(0) {
		c.at++
		c.letters()
	}
}

// phrase consumes the first pattern that comes next as whole words. In a
// pattern, a small letter also matches its capital, and a space matches any
// joint or none: "chi 2" matches Chi2, chi-2 and chi^2.
func (c *cursor) phrase(patterns ...string) bool {
	start := c.spaced()
	for _, pattern := range patterns {
		if first := pattern[0]; first != ' ' && first|0x20 != start.ahead(0)|0x20 {
			continue
		}
		if after := start; after.match(pattern) && (!isASCIILetter(pattern[len(pattern)-1]) || after.letter() == 0) {
			*c = after
			return true
		}
	}
	return false
}

func (c *cursor) match(pattern string) bool {
	for i := range len(pattern) {
		switch want, got := pattern[i], c.ahead(0); {
		case want == ' ':
			for n := 0; n < 3 && strings.IndexByte(" -_^", c.ahead(0)) >= 0; n++ {
				c.at++
			}
		case want == got, isASCIILetter(got) && want == got|0x20:
			c.at++
		default:
			return false
		}
	}
	return true
}

// bracketed consumes a short text in brackets, and returns what is inside.
func (c *cursor) bracketed() (string, bool) {
	const longest = 48
	after := *c
	if !after.take("([") {
		return "", false
	}
	inside := after.text[after.at:min(len(after.text), after.at+longest)]
	end := strings.IndexAny(inside, ")]")
	if end < 0 {
		return "", false
	}
	c.at = after.at + end + 1
	return strings.TrimSpace(inside[:end]), true
}

// figure is a number in running text.
type figure struct {
	printed.Number
	comma     bool            // it has a decimal comma
	asDecimal *printed.Number // for the likes of 2,456, its reading with a decimal comma
}

func (f figure) float() float64 { return f.Value.Float() }

// decimal returns f with a doubtful comma read as a decimal one.
func (f figure) decimal() figure {
	if f.asDecimal == nil {
		return f
	}
	n := *f.asDecimal
	n.Relation = f.Relation
	return figure{Number: n, comma: true}
}

// number consumes a number with a decimal point or a decimal comma.
func (c *cursor) number() (figure, bool) {
	if isASCIILetter(c.spaced().ahead(0)) {
		return figure{}, false // the usual case, settled quickly
	}
	start := c.spaced().at
	text := c.text[start:]
	n, size := printed.Notation{}.Prefix(text)
	f := figure{Number: n}
	if n.Decimals() == 0 && strings.Contains(text[:min(len(text), size+2)], ",") {
		other, otherSize := printed.Notation{DecimalComma: true}.Prefix(text)
		switch after := (cursor{text, otherSize}); {
		case other.Decimals() == 0, after.ahead(0) == '.' && isDigit(after.ahead(1)):
		case otherSize > size:
			f, size = figure{Number: other, comma: true}, otherSize
		case otherSize == size:
			f.asDecimal = new(other)
		}
	}
	if size > 0 {
		c.at = start + size
	}
	return f, size > 0
}

// relation consumes a sign such as = or ≤, or a colon.
func (c *cursor) relation() (printed.Relation, bool) {
	after := *c
	found := after.take(":")
	// Software prints "p = < .001" and "p-value: < 2e-16".
	if rest := after; rest.take("=") && rest.sees("<>") {
		after = rest
	}
	after = after.spaced()
	relation, size := printed.RelationPrefix(after.text[after.at:])
	if found || size > 0 {
		c.at = after.at + size
	}
	return relation, found || size > 0
}

// wordedRelation consumes the words that can stand for a relation.
func (c *cursor) wordedRelation() (printed.Relation, bool) {
	found := c.phrase("of", "was", "is")
	switch {
	case c.phrase("less than", "below", "smaller than"):
		return printed.Less, true
	case c.phrase("greater than", "above", "larger than"):
		return printed.Greater, true
	}
	return printed.Equal, c.phrase("equals", "equal to") || found
}

// link says how a name may be joined to its value.
type link uint8

const (
	bySign  link = iota // p = .03
	byWords             // also: a p-value of .03
	bySpace             // also: OR 1.85, and odds ratio, 1.85
)

// value consumes a relation and a number.
func (c *cursor) value(by link) (figure, bool) {
	after := *c
	relation, found := after.relation()
	if !found && by >= byWords {
		relation, found = after.wordedRelation()
	}
	if !found && by < bySpace {
		return figure{}, false
	}
	if !found && after.ahead(1) == ' ' {
		after.take(",")
	}
	f, ok := after.number()
	if ok {
		*c, f.Relation = after, relation
	}
	return f, ok
}

// substituted consumes a relation and a number, as older PDFs give them. Their
// fonts for symbols put other characters in place of =, < and >, and a colon in
// place of the point.
func (c *cursor) substituted() (figure, bool) {
	after := c.spaced()
	sign := after.ahead(0)
	relation, ok := map[byte]printed.Relation{'5': printed.Equal, 'Z': printed.Equal, ',': printed.Less, 'b': printed.Less, 'o': printed.Less, '!': printed.Less,
		'.': printed.Greater, 'N': printed.Greater, 'O': printed.Greater, '[': printed.Greater}[sign]
	isSpaced := after.at > c.at && after.ahead(1) == ' '
	if !ok || !isSpaced && sign != '!' && sign != 'Z' {
		return figure{}, false
	}
	after.at++
	f, ok := after.number()
	ok = ok && (f.Decimals() > 0 || sign == '5')
	if ok {
		*c, f.Relation = after, relation
	}
	return f, ok
}

// measure is value for a statistic or a p-value, whose signs may be substituted.
func (c *cursor) measure(by link) (figure, bool) {
	if f, ok := c.substituted(); ok {
		return f, true
	}
	f, ok := c.value(by)
	if ok && f.Decimals() == 0 && !f.IsPercent() && c.ahead(0) == ':' && isDigit(c.ahead(1)) && isDigit(c.ahead(2)) {
		decimals := c.text[c.at+1 : min(len(c.text), c.at+16)]
		decimals = decimals[:len(decimals)-len(strings.TrimLeft(decimals, "0123456789"))]
		f.Number = f.WithDigits(f.Digits()+decimals, len(decimals))
		c.at += 1 + len(decimals)
	}
	return f, ok
}

// hasLeadingZero reports whether a whole number is a code, or has lost its point as in P = 001.
func (f figure) hasLeadingZero() bool {
	return f.IsWhole() && len(f.Digits()) > 1 && f.Digits()[0] == '0'
}

// damaged reports whether the number just read goes on in a way that cannot be
// read, as when extraction has lost a sign or a list of values follows.
func (c cursor) damaged(f figure) bool {
	isSplit := f.IsWhole() && c.ahead(0) == '.' && c.ahead(1) == ' ' && isDigit(c.ahead(2))
	isRatio := (c.ahead(0) == '/' || c.ahead(0) == ':') && isDigit(c.ahead(1)) || c.ahead(0) == '/' && (cursor{c.text, c.at + 1}).letter() > 1
	if isSplit || isRatio {
		return true
	}
	if after := c; after.phrase("×", "x 10", "·") || after.ahead(0) == ' ' && after.phrase("10") || after.phrase("e") && after.sees("^-0123456789") {
		return true
	}
	// A power of ten may have lost its spelling, as in 2.55E⁻¹¹ or 1.542⁻⁵.
	if rest := strings.TrimLeft(c.text[c.at:], " eE"); strings.HasPrefix(rest, "^-") || f.float() > 1 && strings.HasSuffix(f.Digits(), "10") && strings.HasPrefix(rest, "-") {
		return true
	}
	if c.ahead(0) == '.' && isDigit(c.ahead(1)) { // as in 3.8e-0.5
		return true
	}
	listed := c.take(",-")
	if !c.phrase("and", "&", "to") && !listed {
		return false
	}
	next, ok := c.value(bySpace)
	return ok && next.Decimals() > 0 && !next.IsPercent() && !c.degreesWord()
}
