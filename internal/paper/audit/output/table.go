package output

import (
	"slices"
	"strings"
	"unicode"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/audit/quantity"
)

var (
	// applying finds the statistic in a command such as tapply(weight, group, mean), colMeans(d) or d.groupby("sex").mean().
	applying = lazy.Regexp(`(?:apply|aggregate|\bby)\(.*, (?:FUN ?= ?)?(?:col)?(\pL{2,})(?:, na\.rm ?= ?\w+)?\)+(?:, \d\))?$|\bcol(Mean)s\(|\.groupby\(.*\.(mean|median|std|sem)\(\)(?:\.round\(\d\))?\)?$|^> (?:round\()?(exp\(coef)\(`)
	// diagnostic is the caption of a table that a model prints for itself, and that nobody reports.
	diagnostic = lazy.Regexp(`^(?:Correlation(?: of (?:Fixed Effects|Coefficients))?|Upper quantiles of permutations.*):$`)
	// peeking is a command that prints a few lines of what is usually a dataset.
	peeking = lazy.Regexp(`^> (?:head|tail)\(|\.(?:head|tail)\(\d*\)\)?$`)
	// legend is a line that gives the formula of one row of a comparison of models.
	legend = lazy.Regexp(`^(?:Model \d+|[^ :]+): .*~`)
)

// endTable turns the lines that were gathered into rows.
func (c *consoleReader) endTable() {
	if len(c.body) == 0 {
		return
	}
	header, body, across := c.takeHeader()
	c.body = nil
	// The digits in a header are no sentence's.
	if last := len(c.remarks) - 1; last >= 0 && header != nil && int(c.remarks[last].Values[0].Line) == header[len(header)-1].number {
		c.remarks = c.remarks[:last]
	}
	captions := c.captions(len(body))
	// A model of few records prints the residual of each, and otherwise their quartiles.
	isResiduals := strings.HasSuffix(strings.ToLower(captions[0]), "residuals:")
	if diagnostic().MatchString(captions[0]) && c.hasNumbers() || isResiduals && (header == nil || header[0].tokens[0].text != "Min") {
		c.words = nil
		return
	}
	s := alignedSheet(header, body)
	s.isPrinted, s.applied = true, c.applied(captions[0])
	for _, line := range c.words {
		if names, ok := strings.CutPrefix(textOf(line.tokens), "Summary statistics: "); ok {
			s.labelInTurn(strings.Split(names, ", "))
		}
	}
	if len(header) == 1 && len(s.headings) == 2 && quantity.OfHeading(textOf(header[0].tokens)).Kind.IsPair() && len(body[0].tokens) == 2 && !strings.Contains(body[0].tokens[1].text, ",") {
		s.headings[0], s.headings[1] = "lower limit", "upper limit"
	}
	rows := c.rowsOf(s)
	if isResiduals && len(rows) == 1 {
		rows[0].Keys = []string{"residuals"}
	}
	if c.isTest && c.single.has(quantity.P) && len(rows) > 1 {
		c.endBlock()
	}
	c.takeWords()
	c.describe(strings.TrimSpace(across + " " + s.subject()))
	isTallying := tallying().MatchString(c.command)
	isPeeking := peeking().MatchString(c.command)
	for i := range rows {
		rows[i].IsDoubtful = rows[i].IsDoubtful || isPeeking && !rows[i].has(quantity.SE) && !rows[i].has(quantity.P) && !rows[i].has(quantity.Lower)
		rows[i].IsTally = isTallying && holdsOnlyCounts(&rows[i], len(rows))
		for j := range rows[i].Values {
			if v := &rows[i].Values[j]; isTallying && v.IsWhole() {
				v.Name = quantity.Name{Kind: quantity.Count}
			}
		}
	}
	c.addRows(rows, captions)
}

// labelInTurn names the lines of each group, which Stata's tabstat lists only above its table.
func (s *sheet) labelInTurn(names []string) {
	if len(names) == 1 {
		s.applied = quantity.OfHeading(names[0])
	} else if len(s.lines)%len(names) == 0 && s.lines[1].cell(0) == "" {
		s.headings = slices.Insert(s.headings, 1, "")
		for i := range s.lines {
			s.lines[i].cells = slices.Insert(s.lines[i].cells, 1, names[i%len(names)])
		}
	}
}

// takeHeader finds the header of the table that is being read, among the words above it or in its own
// first line. It also returns the name of the variable whose levels the header lists, if that is printed.
func (c *consoleReader) takeHeader() (header, body []alignedLine, across string) {
	body, words := c.body, c.words
	firstNumbers := body[max(0, slices.IndexFunc(body, func(l alignedLine) bool { return hasNumber(l.tokens) }))]
	// Labels of groups may stand between a header and its first numbers.
	for at := len(words) - 1; at >= max(0, len(words)-3) && header == nil; at-- {
		if heads(words[at], firstNumbers) && body[0].number-words[at].number < 6 {
			header, body, words = words[at:at+1], slices.Concat(words[at+1:], body), words[:at]
		}
	}
	if c.isHeadedByNumbers(header) {
		header, body, words = c.body[:1], c.body[1:], c.words
	}
	if last := len(words) - 1; header != nil && last >= 0 && words[last].number == header[0].number-1 {
		upper, lower := words[last], header[0]
		name, levels := upper.tokens[0], censusOf(strings.Fields(textOf(lower.tokens)))
		switch {
		case len(upper.tokens) == 1 && name.from > 0 && !strings.HasSuffix(name.text, ":") && (levels.kinds < 2 || !levels.hasWord):
			across, words = name.text, words[:last]
		case isUpperHeader(upper, lower):
			header, words = []alignedLine{upper, lower}, words[:last]
		}
	}
	c.words = words
	return header, body, across
}

// isHeadedByNumbers reports whether the first line of numbers lists levels, such as doses, and not results.
func (c *consoleReader) isHeadedByNumbers(header []alignedLine) bool {
	if len(c.body) < 2 {
		return false
	}
	first, second := c.body[0].tokens, c.body[1].tokens
	// R gives the cells of a vector one width, and may name it above.
	isVector := len(c.body) == 2 && (header == nil || len(header[0].tokens) == 1 && len(first) > 1 && len(first) == len(second) && first[1].to == 2*first[0].to+1 && areRising(first))
	isIndented := first[0].from > second[0].to
	if strings.Contains(textOf(first), ".") {
		isLevels := isIndented || isVector && (isWhole(c.body[1]) || c.applied("").Kind != quantity.Unknown || strings.HasSuffix(first[0].text, "%"))
		return isLevels && len(first) > 1 && areRising(first) && (header == nil || len(header[0].tokens) == 1)
	}
	return first[0].isNumeric && (isVector || isIndented) || areLevels(c.body[0], c.words)
}

// areRising reports whether tokens are all numbers, each greater than the last.
func areRising(tokens []token) bool {
	var last Value
	for i, t := range tokens {
		v, ok := plainValue(strings.TrimSuffix(t.text, "%"))
		if !ok || i > 0 && v.X <= last.X {
			return false
		}
		last = v
	}
	return true
}

// applied returns the statistic that the last command computes for each group, if it shows one.
func (c *consoleReader) applied(caption string) quantity.Name {
	switch match := applying().FindStringSubmatch(c.command); {
	case strings.Contains(c.command, "prop.table("), strings.Contains(c.command, "proportions("):
		return quantity.Name{Kind: quantity.Share}
	case c.isTest && !c.hasNumbers() && strings.Contains(c.block.Title, "Pairwise comparisons"), strings.HasPrefix(caption, "Probability values"):
		return quantity.Name{Kind: quantity.P}
	case match != nil:
		return quantity.OfHeading(strings.Join(match[1:], ""))
	}
	return quantity.Name{}
}

// captions returns the line above a table, or one line for each of its rows if those are models with a legend.
func (c *consoleReader) captions(rows int) (captions []string) {
	last := ""
	for _, line := range c.words {
		if text := textOf(line.tokens); !strings.HasPrefix(text, "(") { // a remark is no caption
			last = text
		}
		if legend().MatchString(last) {
			captions = append(captions, last)
		} else if len(captions) > 0 {
			captions[len(captions)-1] += " " + last // a long formula wraps
		}
	}
	if rows > 1 && len(captions) == rows {
		return captions
	}
	return []string{last}
}

// holdsOnlyCounts reports whether words set a row of a tally apart from its levels, which may be the values of records.
func holdsOnlyCounts(row *Row, rows int) bool {
	isWord := func(text string) bool { return strings.IndexFunc(text, unicode.IsLetter) == 0 }
	isLabelled := len(row.Keys) > 0 && isWord(row.Keys[0])
	return (isLabelled || rows == 1) && !slices.ContainsFunc(row.Values, func(v Value) bool { return !v.IsWhole() || !isWord(v.Heading) })
}

// areLevels reports whether a line names the rows of a cross-table and lists the levels
// of its columns, below the name of those.
func areLevels(line alignedLine, words []alignedLine) bool {
	if len(words) == 0 || len(line.tokens) < 3 || line.tokens[0].isNumeric {
		return false
	}
	above, a, b := words[len(words)-1], line.tokens[1].text, line.tokens[2].text
	isRising := len(a) < len(b) || len(a) == len(b) && a < b
	return above.number == line.number-1 && len(above.tokens) == 1 && above.tokens[0].from >= line.tokens[0].to && isRising && isWhole(alignedLine{tokens: line.tokens[1:3]})
}

// isUpperHeader reports whether a line holds the first halves of some headings.
func isUpperHeader(upper, header alignedLine) bool {
	last := upper.tokens[len(upper.tokens)-1]
	return upper.tokens[0].from > 4 && len(upper.tokens) <= len(header.tokens) && !strings.ContainsAny(last.text, ":=") && last.to <= header.tokens[len(header.tokens)-1].to+2
}

// addRows adds a table to the block. A lone row with no label joins the single
// numbers, unless it is an estimate with its error, and a table that goes on from an earlier one joins its rows.
func (c *consoleReader) addRows(rows []Row, captions []string) {
	if len(rows) == 1 && len(rows[0].Keys) == 0 && !rows[0].IsDoubtful && !rows[0].has(quantity.SE) {
		c.single.Values = append(c.single.Values, rows[0].Values...)
		return
	}
	// A named vector that is too long for a line goes on below.
	isVector := func(row *Row) bool { return len(row.Keys) == 0 && row.IsDoubtful }
	if last := len(c.block.Rows) - 1; last >= 0 && len(rows) == 1 && isVector(&rows[0]) && isVector(&c.block.Rows[last]) {
		if values := &c.block.Rows[last].Values; len(*values) < widestTable && (*values)[len(*values)-1].Line+2 == rows[0].Values[0].Line && captions[0] == "" {
			*values = append(*values, rows[0].Values...)
			return
		}
	}
	if earlier := c.continuedBy(rows); earlier != nil && captions[0] == "" {
		for i, row := range earlier {
			row.Values = append(row.Values, newValues(row, &rows[i])...)
		}
		return
	}
	c.table = len(c.block.Rows)
	for i, row := range rows {
		row.Words += " " + captions[min(i, len(captions)-1)]
		c.labels[strings.Join(row.Keys, " ")] = len(c.block.Rows)
		c.block.Rows = append(c.block.Rows, row)
	}
}

// continuedBy returns the earlier rows to which some rows add columns: those with
// their labels, or as many of the last table if they have none.
func (c *consoleReader) continuedBy(rows []Row) (earlier []*Row) {
	for i := range rows {
		at, ok := c.labels[strings.Join(rows[i].Keys, " ")]
		if len(rows[i].Keys) == 0 {
			at, ok = c.table+i, len(rows) > 1 && c.table+len(rows) == len(c.block.Rows)
		}
		if !ok {
			return nil
		}
		row := &c.block.Rows[at]
		if row.IsDoubtful || len(row.Values) >= widestTable || 2*len(newValues(row, &rows[i])) <= len(rows[i].Values) {
			return nil
		}
		earlier = append(earlier, row)
	}
	return earlier
}

// newValues returns the values of a row whose headings an earlier row lacks.
func newValues(earlier, row *Row) []Value {
	return slices.DeleteFunc(slices.Clone(row.Values), func(v Value) bool {
		return slices.ContainsFunc(earlier.Values, func(other Value) bool { return other.Heading == v.Heading })
	})
}
