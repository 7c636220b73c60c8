package prose

import (
	"strings"

	"mkreport/internal/paper/reported"
)

// statistic reads what follows a statistic's name: any label, its degrees of
// freedom in brackets or as a subscript, and its value.
func (p *parser) statistic(t *term, c *cursor) bool {
	by := bySign
	if c.ahead(0) == '-' || c.ahead(0) == '|' {
		c.at++
	}
	isScore := c.phrase("score") // as of height for age, which is no test
	if isScore || c.phrase("test statistic", "statistic", "value", "ratio", "test") || len(t.name) > len("chi") {
		by = byWords
	}
	if t.family == reported.ChiSquared && c.ahead(0) == '^' && !isDigit(c.ahead(1)) {
		c.at++ // as Pandoc closes a superscript
	}
	labelled := c.label(t)
	if !c.subscript(t) || isDigit(c.ahead(-1)) && c.ahead(0) == ':' && isDigit(c.ahead(1)) { // C22:6 is a fatty acid
		return false
	}
	// T3 and t₃ more often name a time than a test with so few degrees of freedom.
	isTime := t.family == reported.Student && t.degrees != nil && (t.degrees[0][0].Value.Float() <= 5 || t.name == "T" && t.degrees[0][0].Value.Float() <= 24)
	// The digits of rWeek14 end its label, and are no degrees of freedom.
	endsLabel := labelled && t.degrees != nil && t.family.IsCorrelation()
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
	} else if t.family == reported.ChiSquared && strings.IndexByte("cvw", t.name[0]|0x20) >= 0 && len(t.name) <= len("c^2") && isDigit(t.name[len(t.name)-1]) {
		return false // these stand for a χ in another font only before degrees of freedom
	}
	if c.ahead(0) == '|' {
		c.at++
	}
	_, signed := new(*c).relation()
	read := c.value
	if t.degrees != nil || signed {
		read = c.measure
	}
	isRankSum := t.name == "T" && t.degrees == nil // a capital T is Wilcoxon's as often as Student's
	value, ok := read(by)
	if !ok || value.IsPercent() {
		return false
	}
	t.value, t.doubtful = value, c.damaged(value) || isScore || isTime || endsLabel || value.hasLeadingZero() || isRankSum || new(*c).phrase("±")
	if after := *c; t.degrees == nil && t.family <= reported.ChiSquared { // as in t = 2.20 (28)
		if inside, ok := after.bracketed(); ok && !strings.Contains(inside, ".") && after.sees(",;") {
			t.degrees = readDegrees(inside, t.family)
			if t.degrees != nil {
				*c = after
			}
		}
	}
	switch t.family {
	case reported.Fisher:
		if t.name == "f" && t.degrees == nil { // Cohen's
			t.role = aside
		}
	case reported.Normal:
		if p.follows(position) && value.IsWhole() {
			t.role = aside
		}
		t.doubtful = t.doubtful || !signed || new(*c).phrase("and") || value.IsWhole() && value.asDecimal == nil
	case reported.Lettered:
		t.doubtful = t.doubtful || t.name == "H" && t.degrees != nil && value.float() <= 1 // a heritability, H2
	case reported.Pearson:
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
	switch {
	case strings.Contains(name, "χ"):
		return p.named(sense{role: statistic, family: reported.ChiSquared}, after)
	case name[0] == 'F', strings.HasPrefix(name, "minF"):
		return p.named(sense{role: statistic, family: reported.Fisher}, after)
	}
	return false
}

// label consumes a word that says which statistic this is, as in t_Welch or
// χ2diff, or the digit of F1 and F2 before their brackets.
func (c *cursor) label(t *term) bool {
	after := *c
	if marked := after.take("_"); (marked || t.family == reported.ChiSquared) && !new(after).phrase("df") && after.letters() != "" {
		*c = after
		return true
	}
	if (t.family == reported.Student || t.family == reported.Fisher) && after.take("12") && after.sees("([") {
		*c = after
	}
	return false
}

// lostChiSquared reads "2(1) = 2.04" or "(1, N = 96) = 2.04", which is what
// extraction leaves when it drops a χ.
func (p *parser) lostChiSquared() bool {
	after := p.cursor
	squared := after.take("2")
	if before := p.ahead(-1); isASCIILetter(before) || before == '.' || !after.sees("([") {
		return false
	}
	t := term{sense: sense{role: statistic, family: reported.Lettered}, name: "χ²"}
	inside, ok := after.bracketed()
	if !ok || !after.sees("=<>") || !t.bracketedDegrees(inside) || !squared && t.size == 0 {
		return false
	}
	t.value, ok = after.value(bySign)
	if ok {
		// After a symbol of one letter, the 2 may be that symbol's.
		t.family, t.doubtful = reported.ChiSquared, after.damaged(t.value) || len(p.previous) == 1 && !p.gap.punctuated || !squared && strings.HasSuffix(strings.TrimSuffix(p.text[:p.at], " "), "F")
		p.add(t, after)
	}
	return ok
}
