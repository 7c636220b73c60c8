package grid

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// bitmap has a bit for each byte of a text, and for the place after it.
type bitmap []uint64

func (m bitmap) set(place uint32) { m[place/64] |= 1 << (place % 64) }

// find makes m the places of a character in a text.
func (m *bitmap) find(text []byte, c byte) {
	*m = resized(*m, len(text)/64+1)
	words, eight := *m, 0x0101010101010101*uint64(c)
	var last [64]byte
	for i := range words {
		part := &last
		if len(text) >= 64 {
			part, text = (*[64]byte)(text), text[64:]
		} else {
			copy(last[:], text)
		}
		words[i] = equalBytes(part[:], eight) | equalBytes(part[8:], eight)<<8 |
			equalBytes(part[16:], eight)<<16 | equalBytes(part[24:], eight)<<24 |
			equalBytes(part[32:], eight)<<32 | equalBytes(part[40:], eight)<<40 |
			equalBytes(part[48:], eight)<<48 | equalBytes(part[56:], eight)<<56
	}
}

// equalBytes has a bit for each of the first eight bytes of text that equals that of word.
func equalBytes(text []byte, word uint64) uint64 {
	const low, gather = 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	word ^= binary.LittleEndian.Uint64(text)
	return ^((word&low + low) | word | low) * gather >> 56
}

// clearQuoted clears the ends of cells that stand between quotes. That holds only if the
// text is tidy: each quote opens a cell, closes one, or is doubled inside one.
func (m bitmap) clearQuoted(quotes bitmap) (tidy, doubled bool) {
	var open, lastCloses, stray, pairs uint64
	lastEnds := uint64(1) // the text starts with a cell
	for i, q := range quotes {
		inside := q ^ q<<1 // becomes the parity of the quotes so far
		inside ^= inside << 2
		inside ^= inside << 4
		inside ^= inside << 8
		inside ^= inside << 16
		inside ^= inside<<32 ^ open
		ends, closes := m[i]&^inside, q&^inside
		afterEnd, afterClose := ends<<1|lastEnds, closes<<1|lastCloses
		stray |= q&inside&^(afterEnd|afterClose) | afterClose&^(ends|q)
		pairs |= afterClose & q
		m[i], open, lastEnds, lastCloses = ends, -(inside >> 63), ends>>63, closes>>63
	}
	return stray|open == 0, pairs != 0
}

// following lists 0, and the place after each bit, in the memory of places.
func (m bitmap) following(places []uint32) []uint32 {
	places = append(places[:0], 0)
	count := 1
	for i, word := range m {
		end, base := count+bits.OnesCount64(word), uint32(64*i+1)
		if end+4 > cap(places) {
			places = slices.Grow(places[:count], 64+4)
		}
		// Four are written at a time, needed or not, which is faster than guessing where to stop.
		for ; count < end; count += 4 {
			four := (*[4]uint32)(places[count : count+4])
			four[0], word = base+uint32(bits.TrailingZeros64(word)), word&(word-1)
			four[1], word = base+uint32(bits.TrailingZeros64(word)), word&(word-1)
			four[2], word = base+uint32(bits.TrailingZeros64(word)), word&(word-1)
			four[3], word = base+uint32(bits.TrailingZeros64(word)), word&(word-1)
		}
		count = end
	}
	return places[:count]
}
