package source

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync/atomic"
	"syscall"

	"mkreport/internal/base/diag"
)

// largeSize is the size from which a data file is left on the disk. Reading it
// in pieces is faster than filling fresh memory, and keeps only what is used.
const largeSize = 4 << 20

// Size returns the length of the file.
func (f File) Size() int {
	if f.Large != nil {
		return int(f.Large.Size())
	}
	return len(f.Bytes)
}

// From returns the file from the byte at start on.
func (f File) From(start int) File {
	if f.Large != nil {
		f.Large = io.NewSectionReader(f.Large, int64(start), f.Large.Size()-int64(start))
	} else {
		f.Bytes = f.Bytes[start:]
	}
	return f
}

// Window returns the bytes from ≤ i < to, as far as the file has them. If they
// are on the disk, they are read into buffer, which grows as needed.
func (f File) Window(from, to int, buffer *[]byte) ([]byte, error) {
	to = min(to, f.Size())
	from = min(from, to)
	if f.Large == nil || from == to {
		return f.Bytes[min(from, len(f.Bytes)):min(to, len(f.Bytes))], nil
	}
	*buffer = slices.Grow((*buffer)[:0], to-from)[:to-from]
	_, err := f.Large.ReadAt(*buffer, int64(from))
	return *buffer, f.At(0).Wrap(err)
}

// Reader reads the file from its start.
func (f File) Reader() io.Reader {
	if f.Large != nil {
		return io.NewSectionReader(f.Large, 0, f.Large.Size())
	}
	return bytes.NewReader(f.Bytes)
}

// All returns the whole file.
func (f File) All() ([]byte, error) { return f.Window(0, f.Size(), new([]byte)) }

// Starts reports whether the file starts with a signature.
func (f File) Starts(signature string) bool {
	start, _ := f.Window(0, len(signature), new([]byte)) // a failure recurs when the file is read
	return string(start) == signature
}

var errChanged = errors.New("the file changed while it was in use; run the command again")

// diskFile reads a file that must stay as it was first seen. It keeps no handle
// open, since on Windows that would stop the author from saving the file.
type diskFile struct {
	name, path string
	info       fs.FileInfo
	failed     atomic.Bool
}

func (d *diskFile) ReadAt(into []byte, offset int64) (count int, err error) {
	defer func() { d.failed.CompareAndSwap(false, err != nil) }()
	file, err := os.OpenFile(d.path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a pipe in its place must not make this wait
	if err != nil {
		return 0, withoutPath(err)
	}
	defer file.Close()
	count, err = file.ReadAt(into, offset)
	now, statErr := file.Stat()
	if statErr != nil || !os.SameFile(now, d.info) || now.Size() != d.info.Size() || !now.ModTime().Equal(d.info.ModTime()) {
		return 0, errChanged
	}
	return count, withoutPath(err)
}

func (d *diskFile) content() *io.SectionReader { return io.NewSectionReader(d, 0, d.info.Size()) }

// Err returns an error if a large file could not be read again after it was
// opened. Results are then not to be trusted, so call it before giving any.
func (f *Folder) Err() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var errs diag.List
	for _, file := range f.large {
		if file.failed.Load() {
			errs.Add(diag.Position{File: file.name}.Wrap(errChanged))
		}
	}
	return errs.Err()
}
