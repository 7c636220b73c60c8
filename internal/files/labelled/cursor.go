package labelled

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"mkreport/internal/files/source"
	"mkreport/internal/files/spelling"
)

// Cursor reads the fields of a dictionary in turn. After its first error, it
// gives zeros. No count in a file makes it take more than the file holds.
type Cursor struct {
	Order  binary.ByteOrder
	Offset int
	Err    error

	file  source.File
	ahead []byte // from Offset on
}

// NewCursor starts at the beginning of a file, in little-endian order.
func NewCursor(file source.File) *Cursor { return &Cursor{Order: binary.LittleEndian, file: file} }

// Fail records that the file is damaged, unless an error is known.
func (c *Cursor) Fail(how string) {
	c.Err = cmp.Or(c.Err, Damaged(how))
}

// Has reports whether count items of a size are left, and fails if not.
func (c *Cursor) Has(count, size int) bool {
	if count < 0 || size < 0 || float64(count)*float64(size) > float64(c.file.Size()-c.Offset) {
		c.Fail("it ends too early")
	}
	return c.Err == nil
}

// Skip passes over size bytes.
func (c *Cursor) Skip(size int) {
	if c.Has(size, 1) {
		c.Offset, c.ahead = c.Offset+size, c.ahead[min(size, len(c.ahead)):]
	}
}

// peek returns up to size bytes, without passing them.
func (c *Cursor) peek(size int) []byte {
	if len(c.ahead) < size && c.Err == nil {
		c.ahead, c.Err = c.file.Window(c.Offset, c.Offset+max(size, BlockSize), new([]byte))
	}
	if c.Err != nil {
		return nil
	}
	return c.ahead[:min(size, len(c.ahead))]
}

// Take returns the next size bytes, or nil. They stay valid.
func (c *Cursor) Take(size int) []byte {
	if !c.Has(size, 1) {
		return nil
	}
	taken := c.peek(size)
	c.Skip(size)
	return taken
}

// Accept passes over a text if it comes next, and reports whether it does.
func (c *Cursor) Accept(text string) bool {
	if string(c.peek(len(text))) != text {
		return false
	}
	c.Skip(len(text))
	return true
}

// AtEnd reports whether nothing more can be read.
func (c *Cursor) AtEnd() bool { return c.Err != nil || c.Offset == c.file.Size() }

// Uint reads an unsigned integer of up to 8 bytes.
func (c *Cursor) Uint(size int) int { return Unsigned(c.Take(size), c.Order) }

// Int32 reads a signed integer.
func (c *Cursor) Int32() int { return int(int32(c.Uint(4))) }

// Float64 reads a number.
func (c *Cursor) Float64() float64 { return math.Float64frombits(uint64(c.Uint(8))) }

// Unsigned returns the integer in up to 8 bytes. It is negative if it exceeds an int.
func Unsigned(raw []byte, order binary.ByteOrder) int {
	var padded [8]byte
	if order == binary.LittleEndian {
		copy(padded[:], raw)
		return int(binary.LittleEndian.Uint64(padded[:]))
	}
	copy(padded[8-len(raw):], raw)
	return int(binary.BigEndian.Uint64(padded[:]))
}

// Charset decodes the text of a file.
type Charset struct {
	// Encoding is nil for UTF-8, and for a file that does not say. Text that is
	// not UTF-8 is then taken for Windows-1252, as old versions mostly wrote.
	Encoding encoding.Encoding
	// UTF8 is set if the file says so. Its texts may still be cut in mid-character.
	UTF8    bool
	assumed bool
}

// Decode returns a text up to its first NUL, tidied as a cell of any file is.
func (c *Charset) Decode(raw []byte) string {
	raw, _, _ = bytes.Cut(raw, []byte{0})
	chosen := c.Encoding
	if chosen == nil && c.UTF8 {
		raw = bytes.TrimRight(raw, " ")
		last := len(raw) - 1
		for last > 0 && !utf8.RuneStart(raw[last]) {
			last--
		}
		if last >= 0 && !utf8.FullRune(raw[last:]) && utf8.Valid(raw[:last]) {
			raw = raw[:last]
		}
	}
	if chosen == nil && !utf8.Valid(raw) {
		chosen, c.assumed = charmap.Windows1252, true
	}
	if chosen != nil {
		raw, _ = chosen.NewDecoder().Bytes(raw) // which replaces what it cannot decode
	}
	return spelling.Tidy(string(raw))
}
