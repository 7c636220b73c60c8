package site

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// stagingName holds a build's files until all are complete.
const stagingName = ".mkreport-staging"

// folder is an output folder, which one build holds at a time.
type folder struct {
	root    *os.Root
	log     *lockedfile.File // the manifest, which is also the lock
	earlier manifest
	created bool
}

// openFolder makes dir if it is absent, and waits for its turn there.
func openFolder(dir string) (*folder, error) {
	// A build that fails in a new folder takes it away, perhaps while this one waits.
	// If that happens inside MkdirAll, its error is that the folder exists.
	const attempts = 100
	for attempt := 1; ; attempt++ {
		_, absent := os.Lstat(dir)
		f := &folder{created: absent != nil}
		if err := f.lock(dir); (errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist)) && attempt < attempts {
			continue
		} else if err != nil {
			return nil, err
		}
		text, err := io.ReadAll(f.log)
		f.earlier = parseManifest(text)
		// Under the lock, any staging folder is what a killed build left.
		if err := cmp.Or(err, f.root.RemoveAll(stagingName), f.root.Mkdir(stagingName, 0o777)); err != nil {
			f.close()
			return nil, err
		}
		return f, nil
	}
}

func (f *folder) lock(dir string) (err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	name := filepath.Join(dir, manifestName)
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file; remove it", name)
	}
	if f.log, err = lockedfile.Edit(name); err != nil {
		return err
	}
	held, _ := f.log.Stat()
	if present, _ := os.Stat(name); os.SameFile(held, present) {
		f.root, err = os.OpenRoot(dir)
	} else {
		err = fs.ErrNotExist
	}
	if err != nil {
		_ = f.log.Close()
	}
	return err
}

// close gives up the folder, and leaves no trace if nothing was ever written to it.
func (f *folder) close() {
	_ = f.root.RemoveAll(stagingName) // or else the next build removes it
	info, err := f.log.Stat()
	// Windows removes no open file, and Unix must remove it before another build has the lock.
	stays := err == nil && info.Size() == 0 && f.root.Remove(manifestName) != nil
	_ = f.log.Close()
	if stays {
		_ = f.root.Remove(manifestName)
	}
	_ = f.root.Close()
	if f.created {
		_ = os.Remove(f.root.Name()) // fails unless it is empty
	}
}

func (f *folder) shown(name string) string {
	return filepath.Join(f.root.Name(), filepath.FromSlash(name))
}

var errNotPlain = errors.New("not a plain file")

// read follows no link, and opens no pipe.
func (f *folder) read(name string) ([]byte, error) {
	if dir := path.Dir(name); dir != "." {
		if info, err := f.root.Lstat(dir); err == nil && !info.IsDir() {
			return nil, errNotPlain
		}
	}
	if info, err := f.root.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return nil, errNotPlain
	}
	return f.root.ReadFile(name)
}

// record adds to the manifest, all or nothing.
func (f *folder) record(files manifest) error {
	end, err := f.log.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if _, err = f.log.Write(append([]byte("\n"), files.encode()...)); err != nil {
		_ = f.log.Truncate(end) // a line cut short is skipped anyway
	}
	return err
}

// rewrite replaces the manifest by a part of its lines. It may fail, since the longer one serves too.
func (f *folder) rewrite(files manifest) {
	text := files.encode()
	if _, err := f.log.WriteAt(text, 0); err == nil {
		_ = f.log.Truncate(int64(len(text)))
	}
}
