package output

import (
	"fmt"
	"strings"

	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/flow"
)

// OfReport returns the numbers that a study's report computes, with a block for
// each paragraph or table. A manuscript often starts as a copy of the report, and
// then has the same words around them.
func OfReport(path string, report []*mention.Passage) (blocks []Block) {
	for _, passage := range report {
		block, line := Block{File: path}, 0
		for _, phrase := range passage.Phrases {
			var values []Value
			for _, m := range phrase.Mentions {
				if v, ok := valueOf(m.Number); ok && m.IsComputed() {
					v.Name, v.Heading, v.Part, v.Printed = m.Name, m.Within.Column, uint8(m.Slot.Part), m
					values = append(values, v)
				}
			}
			if len(values) == 0 {
				continue
			}
			if len(block.Rows) == 0 || phrase.Line != line {
				block.Rows, line = append(block.Rows, rowOf(phrase)), phrase.Line
			}
			row := &block.Rows[len(block.Rows)-1]
			row.Values = append(row.Values, values...)
		}
		if passage.Table != nil {
			block.Title = flow.Line(passage.Table.Caption)
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// rowOf starts the row of results for a phrase of a report, or for its row of a table.
func rowOf(phrase *mention.Phrase) Row {
	first := phrase.Mentions[0]
	if first.Cell != nil {
		return Row{Keys: []string{first.Within.Row}, Path: strings.TrimSuffix("the report, "+first.Within.Table+", "+first.Within.Row, ", ")}
	}
	row := Row{Path: fmt.Sprintf("the report, “%s”", first.Context)}
	for _, word := range phrase.Words {
		if word.IsOwn() {
			row.Words += " " + word.Text
		}
	}
	return row
}
