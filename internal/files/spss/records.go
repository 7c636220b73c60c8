package spss

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"

	"mkreport/internal/files/labelled"
	"mkreport/internal/files/source"
	"mkreport/stats/work"
)

// The ways in which records are stored.
const (
	plain     = 0
	bytecodes = 1
	zipped    = 2 // bytecodes, in blocks of zlib
)

// findRecords tells f how to read its records, and refuses at once a file that
// is too short for as many as it claims.
func (d *dictionary) findRecords(f *labelled.File) {
	start, size := d.Offset, f.Source.Size()-d.Offset
	var open func() io.Reader
	switch d.compression {
	case plain:
		if f.Rows < 0 && f.Width > 0 {
			f.Rows = (size + f.Width - 1) / f.Width
		}
		d.Has(max(f.Rows, 0), f.Width)
		f.Records = f.Plain(start, start+f.Rows*f.Width)
		return
	case bytecodes:
		open = func() io.Reader { return f.Source.From(start).Reader() }
	case zipped:
		var blocks []block
		blocks, size = d.readBlocks()
		open = func() io.Reader { return &inflater{file: f.Source, blocks: blocks} }
	default:
		d.Fail("it is compressed in no known way")
	}
	if float64(f.Rows)*float64(len(d.bySlot)) > float64(size) { // a slot takes a byte at least
		d.Fail("it ends too early")
	}
	e := d.newExpander()
	f.Records = func(visit func([]byte) error) error {
		return e.expand(bufio.NewReaderSize(open(), labelled.BlockSize), f.Width, f.Rows, visit)
	}
}

// The bytecodes that stand for no number. Eight codes are followed by the slots
// that any of them leave verbatim.
const (
	padding     = 0
	endOfFile   = 252
	verbatim    = 253
	spaces      = 254
	missingCode = 255
)

// expander holds the slot that each bytecode stands for.
type expander [256][slot]byte

func (d *dictionary) newExpander() *expander {
	e := new(expander)
	for code := range e {
		d.Order.PutUint64(e[code][:], math.Float64bits(float64(code)-d.bias))
	}
	copy(e[spaces][:], "        ")
	d.Order.PutUint64(e[missingCode][:], math.Float64bits(d.systemMissing()))
	return e
}

// expand visits the first rows records, or all if rows is negative.
func (e *expander) expand(in *bufio.Reader, width, rows int, visit func([]byte) error) error {
	var out []byte
	for ended := false; !ended && rows != 0; {
		codes, err := in.Peek(in.Size())
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		var used int
		out, used, ended = e.appendSlots(out, codes, err != nil)
		_, _ = in.Discard(used) // they are in the buffer
		whole := len(out) / width
		if rows > 0 {
			whole = min(whole, rows)
			rows -= whole
		}
		if err := visit(out[:whole*width]); err != nil {
			return err
		}
		if whole > 0 {
			out = append(out[:0], out[whole*width:]...)
		}
	}
	if rows != 0 && len(out) > 0 {
		return labelled.Damaged("it ends within a record")
	}
	return nil
}

// appendSlots expands the groups of codes that are surely whole, or all if they are the last.
func (e *expander) appendSlots(out, codes []byte, last bool) (_ []byte, used int, ended bool) {
	const longestGroup = 9 * slot
	for len(codes)-used >= longestGroup || last && len(codes)-used >= slot {
		group := codes[used : used+slot]
		used += slot
		for _, code := range group {
			from := &e[code]
			switch code {
			case padding:
				continue
			case endOfFile:
				return out, used, true
			case verbatim:
				if len(codes)-used < slot {
					return append(out, 0), used, true // part of a record
				}
				from, used = (*[slot]byte)(codes[used:]), used+slot
			}
			out = binary.LittleEndian.AppendUint64(out, binary.LittleEndian.Uint64(from[:]))
		}
	}
	return out, used, last
}

// block is a zlib stream in a .zsav file.
type block struct{ start, size, unpacked int }

// readBlocks reads the list at the end of a .zsav file, and adds up their unpacked sizes.
func (d *dictionary) readBlocks() (blocks []block, unpacked int) {
	const mostPerByte, largest = 1032, 64 << 20 // by the nature of zlib; and sixteen times what SPSS writes
	d.Skip(8)
	list := d.Uint(8)
	d.Skip(8)
	next := d.Offset
	d.Skip(list - d.Offset)
	d.Skip(20)
	for count := d.Int32(); count > 0 && d.Has(count, 24); count-- {
		d.Skip(8)
		b := block{start: d.Uint(8), unpacked: d.Uint(4), size: d.Uint(4)}
		if b.start < next || b.start > list-b.size || b.unpacked > min(mostPerByte*b.size, largest) {
			d.Fail("its list of compressed blocks is wrong")
		}
		blocks, unpacked, next = append(blocks, b), unpacked+b.unpacked, b.start+b.size
	}
	return blocks, unpacked
}

// inflater reads the content of blocks, which it unpacks several at a time.
type inflater struct {
	file    source.File
	blocks  []block
	buffers [8][]byte
	ready   [][]byte
}

func (z *inflater) Read(into []byte) (int, error) {
	for len(z.ready) > 0 && len(z.ready[0]) == 0 {
		z.ready = z.ready[1:]
	}
	if len(z.ready) > 0 {
		count := copy(into, z.ready[0])
		z.ready[0] = z.ready[0][count:]
		return count, nil
	}
	if len(z.blocks) == 0 {
		return 0, io.EOF
	}
	batch := z.blocks[:min(len(z.blocks), len(z.buffers), runtime.GOMAXPROCS(0))]
	z.blocks = z.blocks[len(batch):]
	err := work.Each(len(batch), func(i int) error { return z.inflate(batch[i], &z.buffers[i]) })
	z.ready = slices.Clone(z.buffers[:len(batch)])
	return 0, err
}

func (z *inflater) inflate(b block, buffer *[]byte) error {
	packed, err := z.file.Window(b.start, b.start+b.size, new([]byte))
	if err != nil {
		return err
	}
	reader, err := zlib.NewReader(bytes.NewReader(packed))
	if err == nil {
		// Reading to the end tests the checksum.
		content := bytes.NewBuffer(slices.Grow((*buffer)[:0], b.unpacked+bytes.MinRead))
		_, err = content.ReadFrom(io.LimitReader(reader, int64(b.unpacked)+1))
		*buffer = content.Bytes()
	}
	if err != nil || len(*buffer) != b.unpacked {
		return labelled.Damaged("a compressed block cannot be unpacked")
	}
	return nil
}
