package grid

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"unicode/utf8"

	"mkreport/internal/base/memory"
	"mkreport/internal/files/source"
	"mkreport/stats/work"
)

// pieceSize is how much of a text is read at once. It fits a processor's cache.
const pieceSize = 256 << 10

// index is what one pass over a text finds out about its rows.
type index struct {
	starts  []uint32 // of each row, and last, of the row that would follow
	endings []byte   // the last letter of each row, by which to find its repeats
	empty   []Row
	breaks  []Row // the row of each line break that stands inside quotes
}

// errNotPlain says that a text on the disk must be converted before it is cut.
var errNotPlain = errors.New("the text is not UTF-8 with plain line ends")

// SetText gives a grid its text, which is UTF-8 and less than 4 GB.
func (g *Grid) SetText(text []byte) *Grid {
	_ = g.findRows(context.Background(), source.File{Bytes: text}) // only reading from the disk can fail
	return g
}

// findRows indexes a text. Its pieces are indexed in parallel, on the guess that
// the first line break in each is not inside quotes, and again if it was.
func (g *Grid) findRows(ctx context.Context, text source.File) error {
	g.text = text
	pieces := make([]index, text.Size()/pieceSize+1)
	err := work.Parallel(len(pieces), 0, func() func(int) error {
		var buffer []byte
		return func(i int) (err error) {
			pieces[i], err = g.indexPiece(max(i*pieceSize-1, 0), (i+1)*pieceSize, i > 0, &buffer)
			return cmp.Or(ctx.Err(), err)
		}
	})
	if err != nil {
		return err
	}
	g.index = index{}
	var buffer []byte
	firsts, rows, next := make([]Row, len(pieces)), Row(0), 0
	for i := range pieces {
		piece := &pieces[i]
		if next >= min((i+1)*pieceSize, text.Size()) {
			*piece = index{starts: []uint32{uint32(next)}}
		} else if int(piece.starts[0]) != next {
			if *piece, err = g.indexPiece(next, (i+1)*pieceSize, false, &buffer); err != nil {
				return err
			}
		}
		for _, row := range piece.empty {
			g.empty = append(g.empty, rows+row)
		}
		for _, row := range piece.breaks {
			g.breaks = append(g.breaks, rows+row)
		}
		firsts[i], rows, next = rows, rows+Row(len(piece.endings)), int(piece.starts[len(piece.endings)])
	}
	g.starts, g.endings = memory.Make[uint32](int(rows)+1), memory.Make[byte](int(rows))
	work.Do(len(pieces), func(i int) {
		copy(g.starts[firsts[i]+1:], pieces[i].starts[1:])
		copy(g.endings[firsts[i]:], pieces[i].endings)
	})
	return nil
}

// indexPiece indexes the rows that start at from ≤ i < to. If midLine is set,
// they start after the first line break. It reads on until the last row is whole.
func (g *Grid) indexPiece(from, to int, midLine bool, buffer *[]byte) (index, error) {
	for margin := 2 << 10; ; margin *= 4 {
		content, err := g.text.Window(from, to+margin, buffer)
		if err != nil {
			return index{}, err
		}
		start, last := 0, from+len(content) == g.text.Size()
		if midLine {
			start = bytes.IndexByte(content, '\n') + 1
			if start == 0 || from+start >= to {
				return index{starts: []uint32{0}}, nil // no row starts here
			}
		}
		if !last {
			content = content[:bytes.LastIndexByte(content, '\n')+1]
		}
		if g.text.Large != nil && (!utf8.Valid(content[start:]) || bytes.IndexByte(content, 0) >= 0 || hasLoneReturn(content)) {
			return index{}, errNotPlain
		}
		if piece, whole := indexRows(NewText(content, g.Separator), start, to-from, from); whole || last {
			return piece, nil
		}
	}
}

// indexRows indexes the rows that start at start ≤ i < stop in a text that lies
// at offset in the whole. It reports whether more text could not change them.
func indexRows(text Text, start, stop, offset int) (rows index, whole bool) {
	most := bytes.Count(text.Bytes[start:min(stop, len(text.Bytes))], []byte{'\n'}) + 2
	starts, endings := append(make([]uint32, 0, most), uint32(offset+start)), make([]byte, 0, most)
	content, whole := text.Bytes, true
	for last := min(stop, len(content)); start < last; {
		end := -1
		if !text.quotes { // a call of rowEnd would take as long as the search
			end = start + bytes.IndexByte(content[start:], '\n')
		}
		if end < start {
			var unclosed bool
			end, unclosed = text.rowEnd(start)
			whole = whole && !unclosed
			for range bytes.Count(content[start:end], []byte{'\n'}) {
				rows.breaks = append(rows.breaks, Row(len(endings)))
			}
		}
		row := content[start:end]
		if !startsFilled(row, text.Separator) && (&Text{row, text.Separator, text.quotes}).isEmpty() {
			rows.empty = append(rows.empty, Row(len(endings)))
		}
		var ending byte
		for i := len(row) - 1; i >= 0; i-- {
			if row[i] != '"' {
				ending = row[i] | ' ' // in lower case
				break
			}
		}
		start = end + 1
		starts, endings = append(starts, uint32(offset+start)), append(endings, ending)
	}
	rows.starts, rows.endings = starts, endings
	return rows, whole && start >= stop
}

// hasLoneReturn reports whether a line ends in CR alone, as on old Macs.
func hasLoneReturn(text []byte) bool {
	for {
		at := bytes.IndexByte(text, '\r')
		if at < 0 || at+1 == len(text) || text[at+1] != '\n' {
			return at >= 0
		}
		text = text[at+2:]
	}
}
