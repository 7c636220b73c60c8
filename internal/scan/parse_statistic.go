package scan

import (
	"strings"

	"mkreport/stats/printed"
)

// degrees is one reading of a statistic's degrees of freedom: one number, or
// two for F.
type degrees []printed.Number

// statistic reads what follows a statistic's name: any label, its degrees of
// freedom in brackets or as a subscript, and its value.
func (p *parser) statistic(t *term, c *cursor) bool {
	by := bySign
	if c.ahead(0) == '-' || c.ahead(0) == '|' {
		c.at++
	}
	if c.phrase("test statistic", "statistic", "value", "ratio", "score", "test") || len(t.name) > len("chi") {
		by = byWords
	}
	if t.family == chiSquared && c.ahead(0) == '^' && !isDigit(c.ahead(1)) {
		c.at++ // as Pandoc closes a superscript
	}
	labelled := c.label(t)
	if !c.subscript(t) {
		return false
	}
	if t.name == "χ" {
		c.phrase("^2") // written after the subscript
	}
	if after := *c; after.take("_") && after.sees("([") {
		*c = after
	}
	if inside, ok := c.bracketed(); ok && !t.bracketedDegrees(inside) {
		return false
	}
	if t.degrees != nil {
		by = byWords
	}
	if c.ahead(0) == '|' {
		c.at++
	}
	_, signed := new(*c).relation()
	value, ok := c.value(by)
	if !ok || value.IsPercent() {
		return false
	}
	t.value, t.doubtful = value, c.damaged(value)
	if after := *c; t.degrees == nil && t.family <= chiSquared { // as in t = 2.20 (28)
		if inside, ok := after.bracketed(); ok && !strings.Contains(inside, ".") && after.sees(",;") {
			if t.degrees = readDegrees(inside, t.family); t.degrees != nil {
				*c = after
			}
		}
	}
	switch t.family {
	case fisher:
		if t.name == "f" && t.degrees == nil { // Cohen's
			t.role = aside
		}
	case normal:
		if p.follows(position) && value.IsWhole() {
			t.role = aside
		}
		t.doubtful = t.doubtful || labelled || !signed || new(*c).phrase("and") || value.IsWhole() && value.asDecimal == nil
	case lettered:
		t.doubtful = t.doubtful || t.name == "H" && t.degrees != nil && value.float() <= 1 // a heritability, H2
	case pearson:
		// Partialling costs degrees of freedom, and R may be a multiple correlation.
		t.doubtful = t.doubtful || t.degrees == nil && (labelled || t.name == "R" || len(t.name) > 1 && !strings.HasSuffix(t.name, "son") || strings.EqualFold(p.previous, "partial"))
	}
	t.doubtful = t.doubtful || strings.EqualFold(p.previous, "critical")
	return true
}

// compoundStatistic reads a statistic whose name is run together with a label,
// as in Fgroup(2, 57) or SBχ2(2).
func (p *parser) compoundStatistic(name string, after cursor) bool {
	if next := after.spaced().ahead(0); next != '(' && next != '[' {
		return false
	}
	t := term{sense: sense{role: statistic}, name: name}
	switch {
	case strings.Contains(name, "χ"):
		t.family = chiSquared
	case name[0] == 'F', strings.HasPrefix(name, "minF"):
		t.family = fisher
	default:
		return false
	}
	ok := p.statistic(&t, &after)
	if ok {
		p.add(t, after)
	}
	return ok
}

// label consumes a word that says which statistic this is, as in t_Welch or
// χ2diff, or the digit of F1 and F2 before their brackets.
func (c *cursor) label(t *term) bool {
	after := *c
	if marked := after.take("_"); (marked || t.family == chiSquared) && !new(after).phrase("df") && after.letters() != "" {
		*c = after
		return true
	}
	if (t.family == student || t.family == fisher) && after.take("12") && after.sees("([") {
		*c = after
	}
	return false
}

// subscript consumes degrees of freedom that are not in brackets: F_2,57, or
// F2,57 where the markup is lost. It fails on numbers that are only a part of
// the name, as in t1, Q3, r2 or rs4680.
func (c *cursor) subscript(t *term) bool {
	after := *c
	marked := after.take("_")
	if marked && after.phrase("df") {
		after.take("=")
	}
	after = after.spaced()
	start := after.at
	if !isDigit(after.ahead(0)) {
		return true
	}
	for after.at-start < 24 && after.take("0123456789,.;_") {
	}
	t.degrees = readDegrees(strings.ReplaceAll(c.text[start:after.at], "_", ""), t.family)
	if t.degrees == nil {
		return false
	}
	*c = after
	df := t.degrees[0][0].Value.Float()
	switch t.family {
	case student, pearson:
		return df > 2
	case spearman:
		return df > 2 && marked
	case lettered:
		return t.name == "Q" && marked && df != 1 && df != 3 || t.name != "Q" && (marked || df > 1)
	}
	return true
}

// bracketedDegrees reads the likes of "2, 57", "df = 3" and "2, N = 170".
func (t *term) bracketedDegrees(inside string) bool {
	c := cursor{text: inside}
	if at := strings.IndexAny(inside, "Nn"); at >= 0 {
		c.at = at + 1
		size, ok := c.value(bySign)
		if !ok {
			return false
		}
		t.size = size.float()
		c = cursor{text: strings.Trim(inside[:at]+inside[c.at:], " ,;")}
		if c.text == "" {
			return true
		}
	}
	t.degrees = readDegrees(withoutNames(c.text), t.family)
	return t.degrees != nil
}

// withoutNames leaves the numbers of "df = 3", "3 df" or "df1 = 2, df2 = 57".
func withoutNames(list string) string {
	var numbers []byte
	for c := (cursor{text: list}); c.at < len(list); {
		if c.phrase("df1 =", "df2 =") || c.degreesWord() {
			c.take("=:")
		} else {
			numbers = append(numbers, list[c.at])
			c.at++
		}
	}
	return string(numbers)
}

func (c *cursor) degreesWord() bool {
	return c.phrase("df", "d.f.", "d.f", "dof", "degrees of freedom", "degree of freedom")
}

// readDegrees returns each way to read a list of degrees of freedom, likeliest
// first. A comma may part two numbers, mark thousands or mark decimals.
func readDegrees(text string, f family) []degrees {
	var readings []degrees
	if n, ok := positive(text); ok && f != fisher {
		readings = append(readings, degrees{n})
	}
	for at := range len(text) {
		if strings.IndexByte(",;/", text[at]) < 0 && (text[at] != ' ' || f != fisher) {
			continue
		}
		first, firstOK := positive(text[:at])
		second, secondOK := positive(text[at+1:])
		switch {
		case !firstOK || !secondOK:
		case f == fisher || f == 0:
			readings = append(readings, degrees{first, second})
		case f == student && first.Value.Float() == 1: // written as if for F
			readings = append([]degrees{{second}}, readings...)
			if len(readings) > 1 && readings[1][0].IsWhole() {
				readings[0], readings[1] = readings[1], readings[0]
			}
		case f == chiSquared && first.IsWhole(): // the second is N
			readings = append([]degrees{{first}}, readings...)
		}
	}
	return readings
}

// positive reads a text that is one number above 0.
func positive(text string) (printed.Number, bool) {
	text = strings.TrimSpace(text)
	if before, after, _ := strings.Cut(text, " "); len(after) == 3 && startsWithGroup(after) && isDigit(before[len(before)-1]) {
		text = before + after
	}
	c := cursor{text: text}
	f, ok := c.number()
	return f.Number, ok && c.at == len(c.text) && f.Value.Sign() > 0 && !f.IsPercent() && f.float() < 1e12
}

// namedDegrees reads what follows "df": = 28, = 2, 57 or = (2, 57).
func (c *cursor) namedDegrees() ([]degrees, bool) {
	after := *c
	after.take("=:")
	list, ok := after.bracketed()
	if !ok {
		list = after.degreesList()
	}
	readings := readDegrees(list, 0)
	if readings != nil {
		*c = after
	}
	return readings, readings != nil
}

// degreesList consumes one or two numbers, and returns them as a list.
func (c *cursor) degreesList() string {
	start := c.spaced().at
	if _, ok := c.number(); !ok {
		return ""
	}
	first := c.text[start:c.at]
	if after := *c; after.take(",/;") || after.phrase("and", "&") {
		start = after.at
		if second, ok := after.number(); ok && !second.IsPercent() && !after.sees("-") && after.letter() == 0 {
			*c = after
			return first + ";" + c.text[start:c.at]
		}
	}
	return first
}

// trailingDegrees reads "28 df" or "2 and 57 degrees of freedom".
func (p *parser) trailingDegrees() bool {
	if p.gap.broken || len(p.terms) == 0 {
		return false
	}
	after := p.cursor
	list := after.degreesList()
	if !after.degreesWord() || after.sees("=") {
		return false
	}
	readings := readDegrees(list, 0)
	if readings != nil {
		p.add(term{sense: sense{role: degreesOfFreedom}, degrees: readings}, after)
	}
	return readings != nil
}

// lostChiSquared reads "2(1) = 2.04" or "(1, N = 96) = 2.04", which is what
// extraction leaves when it drops a χ.
func (p *parser) lostChiSquared() bool {
	after := p.cursor
	squared := after.take("2")
	if before := p.ahead(-1); isASCIILetter(before) || before == '.' || !after.sees("([") {
		return false
	}
	t := term{sense: sense{role: statistic, family: lettered}, name: "χ²"}
	inside, ok := after.bracketed()
	if !ok || !after.sees("=<>") || !t.bracketedDegrees(inside) || !squared && t.size == 0 {
		return false
	}
	if t.value, ok = after.value(bySign); ok {
		// After a symbol of one letter, the 2 may be that symbol's.
		t.family, t.doubtful = chiSquared, after.damaged(t.value) || len(p.previous) == 1 && !p.gap.punctuated
		p.add(t, after)
	}
	return ok
}

// pValue reads what follows the name of a p-value.
func (p *parser) pValue(t *term, c *cursor) bool {
	by := bySign
	if c.phrase(" value", " val") {
		by = bySpace
	}
	if c.phrase("> F", "> chi 2", ">F", "> |z|", "> |t|", "(>F)", "(>chi)", "(>chisq)", "(>|t|)", "(>|z|)", "(|T| > |t|)") && p.last().role == statistic {
		p.gap = gap{} // software prints other columns in between
	}
	if label := c.pLabel(); label != "" {
		said := remarksIn(label)
		t.remarks |= said
		t.doubtful = t.doubtful || said == 0
	}
	if strings.EqualFold(p.previous, "adjusted") || strings.EqualFold(p.previous, "corrected") || strings.EqualFold(p.previous, "adj") {
		t.remarks |= corrected
	}
	if after := *c; after.take("=") && after.phrase("ns", "n.s.", "n.s") {
		*c, t.value = after, aboveFivePercent()
		return true
	}
	value, ok := c.value(by)
	if !ok || value.IsWhole() && c.damaged(value) {
		return false
	}
	t.value = value.decimal()
	after := *c
	aboutElse := after.phrase("for") && after.phrase("trend", "interaction", "heterogeneity", "linear trend", "both", "all", "each")
	t.doubtful = t.doubtful || aboutElse || c.damaged(value)
	if after := *c; after.phrase("(corrected)", "(adjusted)", ", corrected)", ", corrected.", "corrected") {
		t.remarks |= corrected
	}
	return true
}

// pLabel consumes the words that say which p-value this is: p_adj,
// p (one-tailed) or P for trend.
func (c *cursor) pLabel() string {
	after := *c
	if after.take("_") && !after.sees("([") || after.phrase("for") {
		start := after.at
		for words := 0; words < 3 && (after.take("12-") || after.symbol() != ""); words++ {
		}
		*c = after
		return c.text[start:c.at]
	}
	label, ok := after.bracketed()
	if !ok || remarksIn(label) == 0 {
		return "" // P(A) = 0.3 is no p-value
	}
	*c = after
	return label
}
