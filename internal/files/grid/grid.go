// Package grid cuts text into rows and cells, whether it is delimited, drawn with
// bars or lined up with spaces, and knows the place of each cell in its file.
//
// A [Grid] holds only where its rows start. Cells are cut on demand, so a large
// file stays on the disk, and a table leads back to it for a few bytes a row.
package grid

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"

	"mkreport/internal/base/english"
	"mkreport/internal/base/memory"
	"mkreport/internal/files/source"
	"mkreport/internal/files/spelling"
	"mkreport/stats/result"
)

// Row is the number of a row, from 0. Empty rows count.
type Row = int32

// UnitSeparator delimits the grids that are made from other formats. Their
// cells hold no line break, and quotes in them mean nothing.
const UnitSeparator = '\x1f'

// Grid is delimited text. It is safe for concurrent use once its notes are made.
type Grid struct {
	Source    source.File
	Separator byte
	// These are set for a workbook, whose lines are its rows.
	Sheet              string
	FirstColumn, Width int
	// Aligned is set if cells were parted by spaces, so that an empty one leaves no trace.
	Aligned bool
	Notes   []result.Note

	text source.File
	index

	mutex       sync.Mutex
	recent      []byte // the piece of a large text in which the last row was looked up
	recentStart int
}

// Notef tells the reader of something that is left out or assumed.
func (g *Grid) Notef(format string, args ...any) {
	g.Notes = append(g.Notes, result.Notef(format, args...))
}

// Line returns the line of the text on which a row starts.
func (g *Grid) Line(row Row) int {
	before, _ := slices.BinarySearch(g.breaks, row)
	return int(row) + 1 + before
}

// Place names a row in a note, which never quotes a record.
func (g *Grid) Place(row Row) string {
	switch {
	case g.Sheet != "":
		return fmt.Sprintf("row %d", g.Line(row))
	case g.Source.Quoted:
		return fmt.Sprintf("line %d of the text", g.Line(row))
	}
	return fmt.Sprintf("line %d", g.Source.At(g.Line(row)).Line)
}

// Errorf returns an error at a row.
func (g *Grid) Errorf(row Row, format string, args ...any) error {
	return g.Source.At(g.Line(row)).Errorf(format, args...)
}

// ErrorAt places a problem at a field of a line.
func (g *Grid) ErrorAt(line, field int, problem error) error {
	if g.Sheet != "" {
		problem = fmt.Errorf("cell %s%d of sheet %q: %w", strings.ToUpper(english.Letters(g.FirstColumn+field+1)), line, g.Sheet, problem)
	}
	return g.Source.At(line).Errorf("%w", problem)
}

// Rows returns the rows that hold anything, up to the given number.
func (g *Grid) Rows(most int) []Row {
	rows, empty := memory.Make[Row](min(most, len(g.endings)-len(g.empty))), g.empty
	row := Row(0)
	for i := range rows {
		for len(empty) > 0 && empty[0] == row {
			row, empty = row+1, empty[1:]
		}
		rows[i] = row
		row++
	}
	return rows
}

// EmptyBetween counts the empty rows from ≤ row < to.
func (g *Grid) EmptyBetween(from, to Row) int {
	first, _ := slices.BinarySearch(g.empty, from)
	last, _ := slices.BinarySearch(g.empty, to)
	return last - first
}

// GapAfter reports whether an empty row follows row.
func (g *Grid) GapAfter(row Row) bool { return g.EmptyBetween(row+1, row+2) > 0 }

// Broken lists the rows in which a quoted cell holds a line break.
func (g *Grid) Broken() []Row { return slices.Compact(slices.Clone(g.breaks)) }

// Repeats lists the later rows that have the cells of row, in any quotes or letter
// case. They may start with a byte-order mark, as the headers of joined files do.
func (g *Grid) Repeats(row Row) (repeats []Row) {
	const mark = "\ufeff"
	cells, size := g.Cells(row), len(g.Text(row).Bytes)
	quotes := 2*len(cells) + len(mark) // by which the lengths may differ
	start := func(row Row) []byte { return bytes.TrimLeft(g.Text(row).Bytes, mark+`"`) }
	first := slices.Clone(start(row))
	first = first[:min(1, len(first))]
	for other := row + 1; int(other) < len(g.endings); other++ {
		ahead := bytes.IndexByte(g.endings[other:], g.endings[row])
		if ahead < 0 {
			break
		}
		other += Row(ahead)
		if extra := int(g.starts[other+1]-g.starts[other]) - 1 - size; max(extra, -extra) > quotes {
			continue
		}
		if text := start(other); len(text) < len(first) || !bytes.EqualFold(text[:len(first)], first) {
			continue
		}
		text := NewText(bytes.TrimPrefix(g.Text(other).Bytes, []byte(mark)), g.Separator)
		if theirs := text.Cells(); len(theirs) <= len(cells) && slices.EqualFunc(cells, append(theirs, make([]string, len(cells)-len(theirs))...), strings.EqualFold) {
			repeats = append(repeats, other)
		}
	}
	return repeats
}

// Text returns one row. It is empty if a large file can no longer be read,
// which [source.Folder.Err] then tells.
func (g *Grid) Text(row Row) Text {
	const pieceSize = 16 << 10
	from, to := int(g.starts[row]), int(g.starts[row+1])-1
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if from < g.recentStart || to > g.recentStart+len(g.recent) {
		piece, err := g.text.Window(from, max(to, from+pieceSize), new([]byte))
		if err != nil {
			return Text{Separator: g.Separator}
		}
		g.recent, g.recentStart = piece, from
	}
	return NewText(g.recent[from-g.recentStart:to-g.recentStart], g.Separator)
}

// Each calls visit with each of some rows, which are in order, and stops at the
// first error. The text holds only during the call.
func (g *Grid) Each(rows []Row, visit func(i int, text *Text) error) error {
	return g.eachPiece(rows, new([]byte), func(piece Text, offset uint32, first, last int) error {
		text := piece
		for i := first; i < last; i++ {
			text.Bytes = piece.Bytes[g.starts[rows[i]]-offset : g.starts[rows[i]+1]-1-offset]
			if err := visit(i, &text); err != nil {
				return err
			}
		}
		return nil
	})
}

// eachPiece reads the rows a piece at a time. A piece lies at offset in the text, and holds rows[first:last].
func (g *Grid) eachPiece(rows []Row, buffer *[]byte, visit func(piece Text, offset uint32, first, last int) error) error {
	for first, last := 0, 0; first < len(rows); first = last {
		from := g.starts[rows[first]]
		last = first + 1 + sort.Search(len(rows)-first-1, func(i int) bool { return g.starts[rows[first+1+i]+1]-from > pieceSize })
		content, err := g.text.Window(int(from), int(g.starts[rows[last-1]+1])-1, buffer)
		if err == nil {
			err = visit(NewText(content, g.Separator), from, first, last)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Cells returns the tidied cells of a row.
func (g *Grid) Cells(row Row) []string {
	text := g.Text(row)
	cells := text.Cells()
	if g.Sheet != "" { // a sheet's rows have no length of their own
		return append(cells, make([]string, max(g.Width-len(cells), 0))...)[:g.Width]
	}
	return cells
}

// Field returns one tidied cell of a row, which is empty if the row is short.
func (g *Grid) Field(row Row, field int) string {
	text := g.Text(row)
	return spelling.Tidy(string(text.Field(field)))
}
