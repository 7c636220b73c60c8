package output

import (
	"strings"
	"unicode/utf8"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/audit/quantity"
)

// summaryTable is R's summary of a data frame, in which each cell has its own label.
type summaryTable struct {
	spans []span // of the cells in its first line
	rows  []Row  // one for each variable
}

var (
	// summaryCell is a cell such as "1st Qu.:1.600" or "setosa :50".
	summaryCell = lazy.Regexp(`(\S[^:]*?) *: *(\S+)`)
	// summaryLabel is a label that R gives, and not a level of a factor, which may be a record's.
	summaryLabel = lazy.Regexp(`^(?:Min\.|1st Qu\.|Median|Mean|3rd Qu\.|Max\.|NA's)$`)
)

// readSummary reads a line if it is a part of such a table, and otherwise ends the table.
func (c *consoleReader) readSummary(line string, number int) bool {
	t := &c.summary
	if t.spans != nil && (!strings.HasPrefix(line, " ") || !strings.Contains(line, ":")) {
		c.endSummary()
	}
	isFirst := t.spans == nil
	if isFirst && (!strings.Contains(line, " Min.   :") || len(c.words) == 0 || c.words[len(c.words)-1].number != number-1) {
		return false
	}
	for _, at := range summaryCell().FindAllStringSubmatchIndex(line, widestTable) {
		cell := token{from: utf8.RuneCountInString(line[:at[0]]), to: utf8.RuneCountInString(line[:at[1]])}
		if isFirst {
			t.spans, t.rows = append(t.spans, span{cell.from, cell.to}), append(t.rows, Row{IsShown: true})
		}
		v, ok := plainValue(line[at[4]:at[5]])
		if column := columnOf(t.spans, cell); ok && column >= 0 {
			v.Heading, v.Line, v.Kind = line[at[2]:at[3]], int32(number), quantity.Count
			row := &t.rows[column]
			if !summaryLabel().MatchString(v.Heading) {
				row.IsDoubtful = true
			} else if v.Heading != "NA's" {
				v.Name = quantity.OfHeading(v.Heading)
			}
			row.Values = append(row.Values, v)
		}
	}
	if last := len(c.words) - 1; isFirst {
		for _, name := range c.words[last].tokens {
			if column := columnOf(t.spans, name); column >= 0 {
				t.rows[column].Keys = append(t.rows[column].Keys, name.text)
			}
		}
		c.words = c.words[:last]
	}
	return true
}

func (c *consoleReader) endSummary() {
	for _, row := range c.summary.rows {
		if len(row.Values) > 0 {
			row.Words = c.captions(1)[0]
			c.block.Rows = append(c.block.Rows, row)
		}
	}
	c.takeWords()
	c.summary = summaryTable{}
}
