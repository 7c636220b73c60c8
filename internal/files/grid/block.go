package grid

import (
	"slices"

	"mkreport/internal/files/spelling"
)

// blockSize is about how much text a block holds. With its cells it fits a processor's nearest cache.
const blockSize = 16 << 10

// Block is some rows that are cut into cells all at once, and then read a column
// at a time. No cell waits for the one before it, so a processor works on several.
// The zero value is ready for [Grid.Blocks].
type Block struct {
	Text
	First int // the place of its first row among those that were asked for
	// These are the rows, counted from First, with fewer cells than was asked for, or with more.
	Short, Long []int

	buffer       []byte
	rows         []spelling.Span
	ends, quoted bitmap // the byte after each cell, and the quotes
	// In a tidy block, quotes only enclose whole cells, without padding, or are doubled inside them.
	tidy, doubled bool
	starts        []uint32 // of the cells, and after each row's, of the cell that would follow
	firsts        []int    // where each row begins in starts
	column        []spelling.Span
}

// Blocks calls visit with all the rows, which are in order and should have width
// cells, a block at a time. It stops at the first error.
func (g *Grid) Blocks(rows []Row, width int, b *Block, visit func() error) error {
	return g.eachPiece(rows, &b.buffer, func(piece Text, offset uint32, first, last int) error {
		for first < last {
			b.First, b.rows = first, b.rows[:0]
			start := g.starts[rows[first]]
			for _, row := range rows[first:last] {
				from, to := g.starts[row]-start, g.starts[row+1]-1-start
				// A few rows at least share the cost of each column of a wide table.
				if max(int(from), len(b.rows)*width) > blockSize && len(b.rows) >= 32 {
					break
				}
				b.rows = append(b.rows, spelling.Span{From: from, To: to})
			}
			first += len(b.rows)
			b.Text = piece
			b.Bytes = piece.Bytes[start-offset:][:b.rows[len(b.rows)-1].To]
			b.cut(width)
			if err := visit(); err != nil {
				return err
			}
		}
		return nil
	})
}

// Rest returns the text of a row from one of its cells on.
func (b *Block) Rest(row, field int) Text {
	return b.part(spelling.Span{From: b.starts[b.firsts[row]+field], To: b.rows[row].To})
}

func (b *Block) part(s spelling.Span) Text { return Text{b.Bytes[s.From:s.To], b.Separator, b.quotes} }

// Column returns where each row has a field, with any quotes and padding. It holds until the next call.
func (b *Block) Column(field int) []spelling.Span {
	column, starts := b.column[:len(b.firsts)], b.starts[field:]
	for i, first := range b.firsts {
		to := starts[first+1] - 1
		column[i] = spelling.Span{From: min(starts[first], to), To: to}
	}
	return column
}

// Content returns a cell of [Block.Column] without quotes or padding.
func (b *Block) Content(s spelling.Span) []byte {
	cell := b.Bytes[s.From:s.To]
	if len(cell) == 0 || min(cell[0], cell[len(cell)-1]) > '"' {
		return cell
	}
	if cell[0] == '"' && b.quotes && b.tidy {
		if cell = cell[1 : len(cell)-1]; b.doubled {
			return undoubled(cell)
		}
		return cell
	}
	text := b.part(s)
	cell, _ = text.Cell(0)
	return cell
}

// cut finds the cells of the rows.
func (b *Block) cut(width int) {
	b.ends.find(b.Bytes, b.Separator)
	for i := range b.rows {
		row := &b.rows[i]
		if row.To > row.From && b.Bytes[row.To-1] == '\r' {
			row.To--
		}
		b.markEnds(*row)
	}
	b.tidy, b.doubled = true, false
	if b.quotes {
		b.quoted.find(b.Bytes, '"')
		b.tidy, b.doubled = b.ends.clearQuoted(b.quoted)
	}
	if !b.tidy {
		b.markEachCell()
	}
	b.starts = b.ends.following(b.starts)
	b.Short, b.Long = b.Short[:0], b.Long[:0]
	b.firsts, b.column = resized(b.firsts, len(b.rows)), resized(b.column, len(b.rows))
	starts, next := b.starts, 0
	for i, row := range b.rows {
		for starts[next] != row.From {
			next++
		}
		b.firsts[i] = next
		if next+width < len(starts) && starts[next+width] == row.To+1 {
			next += width
			continue
		}
		cells := slices.Index(starts[next:], row.To+1)
		if cells > width {
			b.Long = append(b.Long, i)
			continue
		}
		// The cells that a row lacks are empty ones at its end.
		b.Short, b.firsts[i] = append(b.Short, i), len(b.starts)
		b.starts = append(b.starts, starts[next:next+cells]...)
		for ; cells <= width; cells++ {
			b.starts = append(b.starts, row.To+1)
		}
	}
}

// markEnds marks the end of a row, and that of the line before it.
func (b *Block) markEnds(row spelling.Span) {
	if row.From > 0 {
		b.ends.set(row.From - 1)
	}
	b.ends.set(row.To)
}

// markEachCell marks the ends of the cells anew, one by one, which suits any quotes.
func (b *Block) markEachCell() {
	clear(b.ends)
	for _, row := range b.rows {
		b.markEnds(row)
		for text, next := b.part(row), 0; next <= len(text.Bytes); {
			_, next, _ = text.cut(next)
			b.ends.set(row.From + uint32(next) - 1)
		}
	}
}

// resized returns a slice of a given length, whose content is arbitrary.
func resized[T uint32 | uint64 | int | spelling.Span](s []T, length int) []T {
	return slices.Grow(s[:0], length)[:length]
}
