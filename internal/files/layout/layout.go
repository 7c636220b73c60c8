// Package layout finds the table in a grid: its header, the names of its columns
// and its records, without the titles, remarks and footnotes around them.
package layout

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/files/grid"
	"mkreport/internal/files/spelling"
)

// Layout is where the table stands in its grid.
type Layout struct {
	*grid.Grid
	Header  grid.Row
	Names   []string // of each field; empty where the header has none
	Records []grid.Row
}

// Find finds the table. The line of the header may be 0; skip lists lines to
// leave out. If it is empty but not nil, no row is taken for a heading.
// Missing lists the texts that stand for no value.
func Find(g *grid.Grid, header int, skip []int, missing []string) (*Layout, error) {
	rows := g.Rows(math.MaxInt)
	if len(rows) == 0 {
		return nil, g.Source.At(0).Errorf("there is no table here; it needs a line of column names, and rows below it")
	}
	at := 0
	if header == 0 {
		at = findHeader(g, g.Sample(rows[:min(len(rows), grid.SampleRows)]))
	} else {
		at = slices.IndexFunc(rows, func(row grid.Row) bool { return g.Line(row) == header })
	}
	if at < 0 {
		return nil, fmt.Errorf("`header` is %d, but no row starts on that line of the data", header)
	}
	l := &Layout{Grid: g, Header: rows[at], Records: rows[at+1:]}
	if at > 0 {
		l.Notef("The header is on %s; what stands above it is left out (%s).", g.Place(l.Header), english.Count(at, "line"))
	}
	l.Names = g.Cells(l.Header)
	if err := l.dropSkipped(skip); err != nil {
		return nil, err
	}
	l.dropFootnotes()
	l.dropRepeatedHeaders()
	if len(l.Records) == 0 {
		return nil, g.Errorf(l.Header, "there are no rows below this header")
	}
	if empty := g.EmptyBetween(l.Records[0], l.Records[len(l.Records)-1]); empty > 0 {
		l.Notef("Left out between the records: %s.", english.Count(empty, "empty row"))
	}
	if skip == nil || len(skip) > 0 {
		if err := l.dropSubheadings(missing); err != nil {
			return nil, err
		}
		if err := l.dropSectionRows(missing); err != nil {
			return nil, err
		}
		l.noteCopies()
	}
	body := g.Sample(l.Records[:min(len(l.Records), grid.SampleRows)])
	l.fitHeader(body)
	if header == 0 && l.headerIsRecord(body) {
		return nil, g.Errorf(l.Header, "this looks like a record, not the names of the columns; add a line of names above it, or write `header: %d` if these are the names", g.Line(l.Header))
	}
	return l, l.checkQuotes(body)
}

func (l *Layout) dropSkipped(skip []int) error {
	if len(skip) == 0 {
		return nil
	}
	all, lines := len(l.Records), slices.Compact(slices.Sorted(slices.Values(skip)))
	l.Records = slices.DeleteFunc(l.Records, func(row grid.Row) bool {
		_, listed := slices.BinarySearch(lines, l.Line(row))
		return listed
	})
	if all-len(l.Records) < len(lines) {
		return fmt.Errorf("`skip` names a line on which no record starts; lines count from 1, and the header is on line %d", l.Line(l.Header))
	}
	l.Notef("Left out by choice: %s.", english.Count(len(lines), "row"))
	return nil
}

// dropRepeatedHeaders leaves out the headers of files that were joined.
func (l *Layout) dropRepeatedHeaders() {
	// A first line with numbers may be a record, unless they rise after a corner, as years do.
	numbers := lists.Filter(l.Names, spelling.LooksMeasured)
	if len(l.Names) < 2 || len(numbers) > 0 && (spelling.LooksMeasured(l.Names[0]) || !areRising(numbers)) {
		return
	}
	all := len(l.Records)
	l.drop(l.Repeats(l.Header))
	if repeats := all - len(l.Records); repeats > 0 {
		l.Notef("The header is repeated on %s, which are left out.", english.Count(repeats, "later line"))
	}
}

// drop takes some rows, in ascending order, out of the records.
func (l *Layout) drop(rows []grid.Row) {
	if len(rows) > 0 {
		l.Records = slices.DeleteFunc(l.Records, func(row grid.Row) bool {
			_, found := slices.BinarySearch(rows, row)
			return found
		})
	}
}

// checkQuotes refuses a quoted cell that spans lines which are records of their
// own. Two stray quotes, such as ditto marks, would swallow all between them.
func (l *Layout) checkQuotes(body []grid.Sampled) error {
	broken := l.Broken()
	if len(broken) == 0 || len(l.Names) < 2 {
		return nil
	}
	numeric := grid.NumericFields(body)
	for _, row := range broken {
		if _, isRecord := slices.BinarySearch(l.Records, row); isRecord && l.swallows(l.Text(row).Bytes, numeric) {
			return l.Errorf(row, `a quote opens on this line and closes on line %d, so that several records would be one; remove it, or if it is part of a cell, double it and put the cell in quotes, as in "5"" nail"`,
				l.Source.At(l.Line(row+1)-1).Line)
		}
	}
	return nil
}

// swallows reports whether each line of a row has the shape of a record.
func (l *Layout) swallows(row []byte, numeric []int) bool {
	measured, loneQuote := 0, false
	for line := range bytes.Lines(row) {
		line = bytes.TrimSuffix(line, []byte("\n"))
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if bytes.Count(line, []byte{l.Separator}) < len(l.Names)-1 {
			return false
		}
		text := grid.NewText(line, l.Separator)
		cells := text.Cells()
		if len(cells) != len(l.Names) {
			return false
		}
		loneQuote = loneQuote || slices.Contains(cells, `"`)
		lead := 0 // of numbers over words, where the records have numbers
		for _, field := range numeric {
			if cell := strings.Trim(grid.Sampled{Cells: cells}.Cell(field), `"`); spelling.LooksMeasured(cell) {
				lead++
			} else if !spelling.IsMissing(cell) {
				lead--
			}
		}
		if lead > 0 {
			measured++
		}
	}
	// An address may well have a comma on its second line, and so fit two columns.
	return measured > 1 || loneQuote || len(numeric) == 0 && len(l.Names) > 2
}
