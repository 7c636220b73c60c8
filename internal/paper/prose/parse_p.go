package prose

import (
	"strings"

	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
)

// pValue reads what follows the name of a p-value.
func (p *parser) pValue(t *term, c *cursor) bool {
	by := bySign
	if c.phrase(" value", " val") {
		by = bySpace
		if c.ahead(0) == '-' { // the dash of "p value-0.02" is no sign
			c.at++
		}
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
		t.remarks |= reported.Corrected
	}
	if after := *c; after.take("=") && after.phrase("ns", "n.s.", "n.s") {
		*c, t.value = after, figure{Number: printed.NotSignificant()}
		return true
	}
	value, ok := c.measure(by)
	if !ok || value.IsWhole() && c.damaged(value) {
		return false
	}
	t.value = value.decimal()
	after := *c
	aboutElse := after.phrase("for") && after.phrase("trend", "interaction", "heterogeneity", "linear trend", "both", "all", "each")
	before := strings.TrimSuffix(strings.ToLower(p.text[max(0, p.at-len("log_{10} (adjusted ")):p.at]), "adjusted ")
	isLogarithm := strings.HasSuffix(strings.TrimRight(before, " _{}(10"), "log")                          // −log10 p = 3.9
	endsName := isDigit(p.ahead(-1)) || p.ahead(-1) == '-' && p.ahead(-2)-'A' < 26 && p.ahead(-3)-'A' < 26 // as in miR-21-5p or CHOP-P
	t.doubtful = t.doubtful || aboutElse || isLogarithm || endsName || value.hasLeadingZero() || c.damaged(value) || new(*c).phrase("±")
	if after := *c; after.phrase("(corrected)", "(adjusted)", ", corrected)", ", corrected.", "corrected") {
		t.remarks |= reported.Corrected
	}
	return true
}

// pLabel consumes the words that say which p-value this is: p_adj,
// p (one-tailed) or P for trend.
func (c *cursor) pLabel() string {
	after := *c
	if after.take("_") && !after.sees("([") || after.phrase("for") {
		start := after.at
		for range 3 {
			after.take("12-")
			after.symbol()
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

const oneSidedInR = "alternative hypothesis"

// isOneSidedInR reports whether the line that R prints below a test may name one side.
func (p *parser) isOneSidedInR() bool {
	line := p.text[p.at:min(len(p.text), p.at+120)]
	return strings.HasPrefix(line, oneSidedInR+":") && !strings.Contains(line, "not equal") && !strings.Contains(line, "two.sided")
}
