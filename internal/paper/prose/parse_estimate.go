package prose

import (
	"slices"
	"strings"

	"mkreport/internal/paper/reported"
)

// alias consumes an abbreviation in brackets, as in "hazard ratio [HR]".
func (c *cursor) alias() {
	after := *c
	if inside, ok := after.bracketed(); ok && inside != "" && len(inside) <= 5 && new(cursor{text: inside}).letters() == inside {
		*c = after
	}
}

// estimate reads what follows an estimate's name. A name with no value beside
// it is kept for a number later in the sentence.
func (p *parser) estimate(t term, c cursor) bool {
	if after := c; after.take("_") && after.symbol() == "" && after.take("0123456789") {
		for c = after; isDigit(c.ahead(0)); {
			c.at++
		}
	} else if c.ahead(0) == '_' {
		c = after
	}
	c.alias()
	level := c.heading()
	by := bySpace
	if len(t.name) == 1 {
		by = bySign
	}
	value, ok := c.value(by)
	if after := c; !ok || value.IsPercent() && after.phrase("CI", "confidence") {
		if len(t.name) > 1 && p.previous != "no" && p.previous != "significant" {
			t.start = p.at
			p.label = new(t)
		}
		return false
	}
	t.value, t.doubtful = value, c.damaged(value) || t.scale == reported.Ratio && value.float() > largestLikelyRatio
	t.doubtful = t.doubtful || strings.HasPrefix(t.name, "M_") // it may be one group's mean, and not what is tested
	c.unitBeforeInterval()
	p.add(t, c)
	p.label = nil
	p.bareInterval(level)
	p.bareError()
	return true
}

// Above this, HR and RR are more likely a heart rate and a respiratory rate.
const largestLikelyRatio = 15

// unitBeforeInterval consumes the unit in "2.3 percentage points; 95% CI".
func (c *cursor) unitBeforeInterval() {
	after := *c
	after.nouns(3)
	if strings.HasSuffix(after.text[:after.at], " per") { // per 10 years, per 1-SD increase
		after.number()
		after.take("-")
		after.nouns(3)
	}
	next := after
	next.take(",;([")
	if level, _ := next.number(); level.IsPercent() && next.phrase("CI", "confidence") {
		*c = after
	}
}

// heading consumes the "(95% CI)" of "OR (95% CI) = 1.85 (1.20-2.85)", and
// returns its level.
func (c *cursor) heading() float64 {
	after := *c
	if !after.take("([") {
		return 0
	}
	level, _ := after.number()
	if !level.IsPercent() || !after.phrase("CI", "confidence interval") || !after.take(")]") {
		return 0
	}
	*c = after
	return level.float()
}

// bareInterval reads limits in brackets right after an estimate: 1.85 (1.20-2.85).
func (p *parser) bareInterval(level float64) {
	about, after := p.last(), p.cursor
	t := term{sense: sense{role: interval}, level: level}
	if after.take("([") && after.limits(&t) && after.sees(")];,") && (about.value.Decimals() > 0 || level > 0) {
		// Only of a ratio is it the custom that they are a 95% interval.
		// Two whole numbers after one with decimals are more likely citations.
		t.doubtful = level == 0 && (about.scale != reported.Ratio || t.low.IsWhole() && t.high.IsWhole())
		if end := after; end.take(",;") && end.phrase("95% CI") && end.sees(")]") {
			after, t.level, t.doubtful = end, 0.95, false
		}
		after.take(")]")
		p.add(t, after)
	}
}

// bareError reads what is probably a coefficient's standard error: 0.52 (0.21) or 0.52 ± 0.21.
func (p *parser) bareError() {
	after := p.cursor
	signed := after.phrase("±")
	if p.last().scale != reported.Coefficient || !signed && !after.take("(") {
		return
	}
	if value, ok := after.number(); ok && value.Decimals() > 0 && (signed || after.take(")")) {
		p.add(term{sense: sense{role: standardError, doubtful: true}, value: value}, after)
	}
}

// levelledInterval reads an interval that starts with its level, as "95% CI" does.
func (p *parser) levelledInterval(level figure, c cursor) bool {
	if !level.IsPercent() && c.phrase("percent", "per cent") {
		level.Number = level.AsPercent()
	}
	if !level.IsPercent() || level.float() < 0.5 || level.float() >= 1 {
		return false
	}
	c.take("-")
	c = c.spaced()
	for _, e := range lookUp(new(c).letters()) {
		if after := c; e.role == interval && after.phrase(e.pattern) {
			return p.interval(term{sense: e.sense, level: level.float()}, after)
		}
	}
	return false
}

// interval reads what follows the name of an interval.
func (p *parser) interval(t term, c cursor) bool {
	if after := c; t.level == 0 && (after.phrase(" 95%", "(95%)") || after.phrase(" 95", "_.95", ".95") && after.sees("=:[(")) {
		c, t.level = after, 0.95
	}
	if t.level == 0 && t.name == "ci" {
		return false
	}
	c.alias()
	aboutElse := c.phrase("for the difference", "of the difference", "for difference", "of difference", "for the mean difference", "of the mean difference")
	c.take(",:=")
	c.phrase("of", "was", "is", "ranged", "ranging")
	c.phrase("from")
	bracketed := c.take("([")
	if !c.limits(&t) {
		return false
	}
	if bracketed {
		c.take(")]")
	}
	if aboutElse && p.last().scale != reported.Difference && (p.loose.label == nil || p.loose.label.scale != reported.Difference) {
		t.isApart = true
	} else {
		p.adoptLooseNumber()
	}
	p.add(t, c)
	return true
}

// limits consumes two numbers and what parts them.
func (c *cursor) limits(t *term) bool {
	after := *c
	after.phrase("LL =", "LLCI =", "lower =")
	low, ok := after.number()
	if unit := after; ok && !unit.phrase("to", "and") && unit.symbol() != "" && unit.phrase("to") {
		// In "12% fewer to 7% more" the words carry the signs.
		t.doubtful = t.doubtful || after.phrase("fewer", "less", "lower", "more", "higher", "decrease", "increase", "reduction")
		if !new(after).phrase("to") {
			after.symbol()
		}
	}
	dashed := after.take("-")
	if !ok || !dashed && !after.take(",;:") && !after.phrase("to", "and", "—", "…", "≈") {
		return false
	}
	doubled := dashed && after.ahead(0) == '-'
	after.phrase("UL =", "ULCI =", "upper =")
	high, ok := after.number()
	if !ok || after.ahead(0) == '.' && isDigit(after.ahead(1)) {
		return false
	}
	// Two hyphens are TeX's dash, or else a dash and a minus sign.
	if doubled && high.Value.Less(low.Value) {
		high.Number = high.Neg()
	} else if doubled {
		t.eitherSign = true
	}
	*c, t.low, t.high = after, low, high
	return true
}

// namesOfParts are the words after which a number names a part of the paper.
var namesOfParts = []string{"column", "columns", "row", "table", "figure", "panel", "model", "study", "experiment", "equation", "section"}

// adoptLooseNumber takes the number just before an interval as its estimate:
// "the hazard ratio for death was 0.88 (95% CI", "fell by 2.3 kg (95% CI".
func (p *parser) adoptLooseNumber() {
	if p.loose.end == 0 {
		return
	}
	between := strings.Fields(strings.Trim(p.text[p.loose.end:p.at], " ,;:([)]"))
	if len(between) > 3 || slices.Contains(namesOfParts, strings.ToLower(p.loose.after)) || strings.ContainsAny(strings.Join(between, ""), "().=") {
		return
	}
	t := term{sense: sense{role: estimate}, name: "estimate", value: p.loose.figure, start: p.loose.start, end: p.loose.end}
	introduced := slices.Contains([]string{"was", "were", "is", "of", "by"}, p.loose.after)
	if label := p.loose.label; label != nil {
		t.scale, t.name, t.start = label.scale, label.name, label.start
		introduced = introduced || strings.HasSuffix(p.text[:p.loose.start], ", ")
	}
	isBound := strings.ContainsAny(p.text[max(0, p.loose.start-4):p.loose.start], "<>≤≥") // as in "a P value of <0.001"
	t.doubtful = isBound || !introduced || t.value.Decimals() == 0 || len(between) > 1
	p.link(t)
}

// withRange reads a number that has no name, with limits in brackets after it:
// "0.77 (0.71-0.84)" or "54 years (range, 19 to 87)". They may be of something
// else, so they can only confirm it.
func (p *parser) withRange(f figure, c cursor) bool {
	end := c.at
	if !strings.ContainsAny(c.text[end:min(len(c.text), end+12)], "([") {
		return false
	}
	c.nouns(1)
	if !c.take("([") {
		return false
	}
	isNamed := c.phrase("range", "IQR", "interquartile range")
	c.alias()
	c.take(",:=")
	t := term{sense: sense{role: interval, doubtful: true}}
	if !c.limits(&t) {
		return false
	}
	if isNamed {
		c.nouns(1)
	}
	if !c.take(")]") || !isNamed && (f.Decimals() == 0 || t.low.Decimals() == 0) {
		return false
	}
	p.gap.broken = true
	estimated := term{sense: sense{role: estimate, doubtful: true}, name: "estimate", value: f}
	p.add(estimated, cursor{c.text, end})
	p.add(t, c)
	p.gap.broken = isNamed
	return true
}
