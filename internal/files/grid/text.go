package grid

import (
	"bytes"
	"strings"
	"unicode"

	"mkreport/internal/files/spelling"
)

// Text is delimited text that starts at a row: usually one row, without its line
// break. A place in it beyond its length means that no cell is left.
//
// encoding/csv is no fit: it is several times slower, cannot start in mid-file,
// and refuses a space after a closing quote.
type Text struct {
	Bytes     []byte
	Separator byte
	quotes    bool // whether it may hold quoted cells
}

// NewText returns content as delimited text.
func NewText(content []byte, separator byte) Text {
	return Text{content, separator, separator != UnitSeparator && bytes.IndexByte(content, '"') >= 0}
}

// What closingQuote finds in place of a closing quote.
const (
	notWholeCell = -1 - iota
	noMoreQuotes
)

// closingQuote returns the place of the quote that closes the cell opened at
// start. It is negative if the quote at start does not enclose a whole cell.
func (t *Text) closingQuote(start int) int {
	for i := start + 1; ; i += 2 {
		found := bytes.IndexByte(t.Bytes[i:], '"')
		if found < 0 {
			return noMoreQuotes
		}
		i += found
		if i+1 < len(t.Bytes) && t.Bytes[i+1] == '"' {
			continue
		}
		if next := t.skipSpaces(i + 1); next == len(t.Bytes) || t.Bytes[next] == t.Separator || t.Bytes[next] == '\n' {
			return i
		}
		return notWholeCell
	}
}

func (t *Text) isPadding(c byte) bool {
	return c == ' ' || c == '\r' || c == '\t' && t.Separator != '\t'
}

func (t *Text) skipSpaces(i int) int {
	for i < len(t.Bytes) && t.isPadding(t.Bytes[i]) {
		i++
	}
	return i
}

// Cell returns the cell that starts at i, without quotes or padding, and the
// start of the next.
func (t *Text) Cell(i int) (content []byte, next int) {
	content, next, quoted := t.cut(i)
	if quoted {
		content = undoubled(content)
	}
	return content, next
}

func (t *Text) cut(i int) (content []byte, next int, quoted bool) {
	text := t.Bytes
	i = t.skipSpaces(i)
	if t.quotes && i < len(text) && text[i] == '"' {
		if closing := t.closingQuote(i); closing >= 0 {
			return text[i+1 : closing], t.skipSpaces(closing+1) + 1, true
		}
	}
	end := bytes.IndexByte(text[i:], t.Separator) + i
	if end < i {
		end = len(text)
	}
	last := end
	for last > i && t.isPadding(text[last-1]) {
		last--
	}
	return text[i:last], end + 1, false
}

// undoubled returns the content of a quoted cell, in which each quote is doubled.
// With bytes.ReplaceAll, a file of such cells takes a tenth longer to read.
func undoubled(content []byte) []byte {
	if bytes.IndexByte(content, '"') < 0 {
		return content
	}
	single := make([]byte, 0, len(content))
	for i := 0; i < len(content); i++ {
		single = append(single, content[i])
		if content[i] == '"' {
			i++
		}
	}
	return single
}

// Field returns one cell of a row, which is empty if the row is short.
func (t *Text) Field(field int) (content []byte) {
	next := 0
	for ; field > 0 && next <= len(t.Bytes); field-- {
		_, next, _ = t.cut(next)
	}
	if next <= len(t.Bytes) {
		content, _ = t.Cell(next)
	}
	return content
}

// Cells returns the tidied cells of a row.
func (t *Text) Cells() []string {
	cells := make([]string, 0, bytes.Count(t.Bytes, []byte{t.Separator})+1)
	var texts strings.Builder // one allocation for a row of any width
	texts.Grow(len(t.Bytes))
	for i := 0; i <= len(t.Bytes); {
		var content []byte
		content, i = t.Cell(i)
		texts.Write(content)
		cells = append(cells, spelling.Tidy(texts.String()[texts.Len()-len(content):]))
	}
	return cells
}

// rowEnd returns the place of the line break that ends the row at start, or the
// end of the text. It also reports whether a quote opens a cell and has no
// partner, which more text might give it. It looks only at quotes and line breaks.
func (t *Text) rowEnd(start int) (end int, unclosed bool) {
	end = -1
	for i := start; ; i++ {
		if end < i {
			end = bytes.IndexByte(t.Bytes[i:], '\n') + i
			if end < i {
				end = len(t.Bytes)
			}
		}
		if !t.quotes {
			return end, false
		}
		found := bytes.IndexByte(t.Bytes[i:end], '"')
		if found < 0 {
			return end, unclosed
		}
		i += found
		before := i
		for before > start && t.isPadding(t.Bytes[before-1]) {
			before--
		}
		if before == start || t.Bytes[before-1] == t.Separator {
			closing := t.closingQuote(i)
			i, unclosed = max(i, closing), unclosed || closing == noMoreQuotes
		}
	}
}

// startsFilled reports whether a row's first letter shows that it is not empty.
func startsFilled(row []byte, separator byte) bool {
	if len(row) < 2 {
		return false
	}
	c := row[0]
	if c == '"' {
		c = row[1]
	}
	return c > '"' && c < unicode.MaxASCII && c != separator && c != '`'
}

// isEmpty reports whether no cell of a row holds anything. The fence around
// text that was copied from Markdown counts as nothing.
func (t *Text) isEmpty() bool {
	if bytes.HasPrefix(t.Bytes, []byte("```")) {
		return true
	}
	for i := 0; i <= len(t.Bytes); {
		var content []byte
		content, i = t.Cell(i)
		if len(bytes.TrimFunc(content, spelling.IsBlank)) > 0 {
			return false
		}
	}
	return true
}
