package dictionary

import (
	"hash/maphash"
	"math"

	"mkreport/internal/base/memory"
	"mkreport/stats/work"
)

// key stands for a text. Its bits are the text itself if that is short, and else a hash of it.
type key struct {
	bits   uint64
	length int32
	place  int32 // in a batch its row, and in a dictionary that of its long text
}

// short is the most bytes that a key holds.
const short = 8

var seed = maphash.MakeSeed()

// Batch is some rows whose texts are to be looked up. The zero value is empty.
type Batch struct {
	keys []key
	long []byte // the texts that their keys do not hold, end to end
}

// Put adds a row with its text to a batch.
func Put[T string | []byte](b *Batch, row int, text T) {
	var bits uint64
	switch n := len(text); {
	case n > short:
		b.long = append(b.long, text...)
		bits = maphash.Bytes(seed, b.long[len(b.long)-n:])
	case n >= 4: // the first and last four bytes, which may overlap
		first := uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24
		end := text[n-4:]
		last := uint32(end[0]) | uint32(end[1])<<8 | uint32(end[2])<<16 | uint32(end[3])<<24
		bits = uint64(first) | uint64(last)<<(8*(n-4)&63)
	case n > 0:
		bits = uint64(text[0]) | uint64(text[n/2])<<(8*(n/2)&63) | uint64(text[n-1])<<(8*(n-1)&63)
	}
	b.keys = append(b.keys, key{bits, int32(len(text)), int32(row)})
}

// PutBits adds a row whose text is eight bytes.
func (b *Batch) PutBits(row int, bits uint64) { b.keys = append(b.keys, key{bits, short, int32(row)}) }

// PutFloat adds a row with a number, unless it is NaN. It takes −0 for 0.
func (b *Batch) PutFloat(row int, x float64) {
	if !math.IsNaN(x) {
		b.PutBits(row, math.Float64bits(x+0))
	}
}

// Len returns the number of rows.
func (b *Batch) Len() int { return len(b.keys) }

func (b *Batch) reset() { b.keys, b.long = b.keys[:0], b.long[:0] }

// cut returns the text of a key if it is long, which is then the first in texts, and the rest of those.
func (k key) cut(texts []byte) (text, rest []byte) {
	if k.length <= short {
		return nil, texts
	}
	return texts[:k.length], texts[k.length:]
}

// Numbers looks up the text of each row on all cores, and returns their numbers. put adds a row's
// text to a batch; a row that it leaves out has 0. ask is the Find of a dictionary, or its Add,
// in which case the order of new numbers depends on timing and must not reach the output.
func Numbers(rows int, ask func(*Batch, []int32), put func(b *Batch, row int)) []int32 {
	const batchSize = 2048
	numbers := memory.Make[int32](rows)
	work.Ranges(rows, func(from, to int) {
		b := &Batch{keys: make([]key, 0, min(to-from, batchSize))}
		for row := from; row < to; row++ {
			put(b, row)
			if b.Len() == batchSize || row == to-1 {
				ask(b, numbers)
			}
		}
	})
	return numbers
}
