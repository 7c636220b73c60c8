package prose

import (
	"strings"
	"unicode/utf8"

	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
)

// parser cuts a text into sentences of terms, and hands each one on.
type parser struct {
	cursor
	emit func(sentence)

	sentence
	gap      gap
	previous string // the last word that was no term
	label    *term  // the last name of an estimate that had no value beside it
	loose    looseNumber
}

// gap describes what has come since the last term.
type gap struct {
	broken      bool // by prose
	punctuated  bool
	closed      bool // by a bracket
	conjunction bool
}

// looseNumber is the last number in the prose, which an interval may be about.
type looseNumber struct {
	figure
	start, end int
	after      string // the word before it
	label      *term  // the name of an estimate earlier in its clause
}

// parse calls emit for each sentence that has terms, or may count subjects.
func parse(text string, emit func(sentence)) {
	p := parser{cursor: cursor{text: text}, emit: emit}
	for p.at < len(text) {
		switch b := text[p.at]; {
		case b == ' ':
			p.at++
		case isASCIILetter(b) || b >= utf8.RuneSelf && p.letter() > 0:
			p.word()
		case isDigit(b), (b == '.' || b == '-') && !p.followsWord() && p.startsNumber():
			p.numeral()
		default:
			p.punctuation(b)
		}
	}
	p.endSentence()
}

func (c cursor) followsWord() bool { return isASCIILetter(c.ahead(-1)) || isDigit(c.ahead(-1)) }

func (c cursor) startsNumber() bool {
	return isDigit(c.ahead(1)) || c.ahead(0) == '-' && c.ahead(1) == '.' && isDigit(c.ahead(2))
}

func (p *parser) last() *term {
	if len(p.terms) == 0 {
		return &noTerm
	}
	return p.terms[len(p.terms)-1]
}

var noTerm term

// follows reports whether the last term has the role and is still in reach.
func (p *parser) follows(r role) bool { return !p.gap.broken && p.last().role == r }

// add records a term that runs from the cursor to after.
func (p *parser) add(t term, after cursor) {
	t.start, t.end = p.at, after.at
	p.link(t)
	p.cursor = after
}

func (p *parser) link(t term) {
	opens := t.role == statistic || t.role == estimate || t.role == aside || t.role == rival
	t.linked = len(p.terms) > 0 && !p.gap.broken && (!p.gap.conjunction || !opens)
	t.tight = t.linked && !p.gap.punctuated
	p.terms = append(p.terms, &t)
	p.gap, p.previous, p.loose.end = gap{}, "", 0
}

func (p *parser) punctuation(b byte) {
	if b == '(' && p.lostChiSquared() {
		return
	}
	r, size := utf8.DecodeRuneInString(p.text[p.at:])
	if after := (cursor{p.text, p.at + size}); r == '∆' && after.sees("=") && p.named(sense{role: estimate, scale: reported.Difference}, after) {
		return
	}
	p.at += size
	switch r {
	case '\n':
		p.endSentence()
	case '.', '?', '!':
		p.gap.broken = true
		if p.endsSentence() {
			p.endSentence()
		}
	case ')', ']':
		p.gap.closed, p.gap.punctuated = true, true
	case '|':
		p.gap.broken = p.gap.broken || p.sees("|") // the end of a table's row
	case ',', ';', ':':
		p.gap.punctuated = true
		if next := p.spaced(); r == ';' || !isDigit(next.ahead(0)) && !next.startsNumber() {
			p.label = nil // its clause has ended
		}
	case '(', '[', '&', '—', '/':
		p.gap.punctuated = true
	case '±':
		p.number()
	case '-', '^', '_', '\'', '∆', utf8.RuneError:
	default:
		p.gap.broken = true
	}
}

// word reads the term that starts with a word, or else the word as prose.
func (p *parser) word() {
	after := p.cursor
	entries := lookUp(after.letters())
	for i := range entries {
		if e, end := &entries[i], p.cursor; e.role < qualifier && end.phrase(e.pattern) && p.named(e.sense, end) {
			return
		}
	}
	after.restOfSymbol()
	word := p.text[p.at:after.at]
	if p.compoundStatistic(word, after) || !p.gap.broken && len(p.terms) > 0 && p.named(sense{role: aside}, after) {
		return
	}
	if word == "Of" && p.countOfTotal(after) {
		return
	}
	p.prose(entries, after)
	p.previous = word
}

// prose steps over a word, which parts the terms on each side unless it is one
// that belongs in a result.
func (p *parser) prose(entries []entry, after cursor) {
	measured := p.last().role == aside || p.last().role == estimate || p.last().role == interval
	belongs := measured && p.gap == gap{} && after.sees(",;()[]")   // as a unit does
	belongs = belongs || strings.HasSuffix(p.text[:after.at], "'s") // Glass's
	for i := range entries {
		if e, end := &entries[i], p.cursor; e.role >= qualifier && end.phrase(e.pattern) {
			p.cues |= e.remarks
			p.gap.conjunction = p.gap.conjunction || e.role == conjunction
			belongs = belongs || e.role == qualifier || e.role == conjunction && !p.gap.closed
			after.at = max(after.at, end.at)
			break
		}
	}
	if len(entries) > 0 && entries[0].pattern == oneSidedInR && p.isOneSidedInR() {
		p.link(term{sense: sense{role: remark, remarks: reported.OneTailed}})
	}
	if !belongs && p.follows(remark) && !p.gap.punctuated {
		p.last().linked = false // it starts a clause of its own
	}
	p.gap.broken = p.gap.broken || !belongs
	p.cursor = after
}

// named reads the rest of a term whose name ends at after.
func (p *parser) named(s sense, after cursor) bool {
	t := term{sense: s, name: p.text[p.at:after.at]}
	var ok bool
	switch s.role {
	case statistic:
		ok = p.statistic(&t, &after)
	case pValue:
		ok = p.ahead(-1) != '_' && p.pValue(&t, &after) // β_P is no p-value
	case notSignificant:
		ok = !p.gap.broken && p.gap.punctuated && (after.sees(",;.)]\n\x00") || len(t.name) <= len("n. s.") && !after.sees("=<>"))
		t.role, t.value = pValue, figure{Number: printed.NotSignificant()}
		if ok && p.last().role == pValue {
			t.role = aside
		}
	case degreesOfFreedom, secondDegrees:
		t.degrees, ok = after.namedDegrees()
	case estimate:
		return p.estimate(t, after)
	case interval:
		return p.interval(t, after)
	case numberWord:
		return p.numberWord()
	case remark:
		after.phrase("'s")
		ok = !p.isNegated()
	case standardError:
		after.alias()
		t.value, ok = after.value(bySpace)
	case aside:
		ok = after.aside(t.name)
	default:
		t.value, ok = after.value(bySign)
		ok = ok && after.ahead(0) != '/'
	}
	if ok {
		p.add(t, after)
	}
	return ok
}

// aside consumes the value of something that is not checked, with any interval.
func (c *cursor) aside(name string) bool {
	by := bySign
	if name == "M" || name == "SD" || name == "mean" {
		by = bySpace
	}
	_, ok := c.value(by)
	if after := *c; ok && after.take("([") && after.limits(new(term)) && after.take(")]") {
		*c = after
	}
	return ok
}

// numeral reads the term that starts with a number, or else the number as prose.
func (p *parser) numeral() {
	after := p.cursor
	f, ok := after.number()
	if !ok {
		p.at++
		return
	}
	if f.IsWhole() && f.float() <= 2 {
		for _, e := range lookUp("") {
			if end := p.cursor; end.phrase(e.pattern) && p.named(e.sense, end) {
				return
			}
		}
		if p.lostChiSquared() {
			return
		}
	}
	if end := after; end.take("<") && end.phrase("p") { // of ".01 < p < .05", the upper bound is checked
		p.at = end.at - 1
		return
	}
	if p.levelledInterval(f, after) || p.counted(f, after) || p.trailingDegrees() {
		return
	}
	if p.withRange(f, after) {
		return
	}
	p.loose = looseNumber{f, p.at, after.at, p.previous, p.label}
	p.gap.broken, p.previous, p.cursor = true, "", after
}
