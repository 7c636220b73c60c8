package site

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/lockedfile"

	"mkreport/internal/diag"
)

// stagingName holds a build's files until all are complete.
const stagingName = ".mkreport-staging"

// Write puts the site into a folder, and returns the paths of its files.
//
// Every file is first staged, so that a failure leaves the earlier output
// whole, and then renamed into place. Builds that share a folder take turns.
func (s Site) Write(ctx context.Context, dir string) (paths []string, err error) {
	_, absent := os.Lstat(dir)
	defer func() {
		if err != nil && absent != nil {
			_ = os.Remove(dir) // fails unless it is empty
		}
		if pathError, ok := errors.AsType[*fs.PathError](err); ok && diag.PositionOf(err).File == "" {
			err = fmt.Errorf("%s: cannot write the site: %w; its earlier files are as they were", dir, pathError.Err)
		}
	}()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	w := writer{Site: s, root: root, staged: manifest{}, stagedAs: map[string]string{}}
	if err := w.lock(); err != nil {
		return nil, err
	}
	defer w.unlock()
	if err := s.Each(ctx, w.stage); err != nil {
		return nil, err
	}
	if err := cmp.Or(w.checkOwnership(), ctx.Err()); err != nil {
		return nil, err
	}
	return w.staged.paths(), w.commit()
}

type writer struct {
	Site
	root    *os.Root
	log     *lockedfile.File // the manifest, which is also the lock
	earlier manifest

	mutex    sync.Mutex
	staged   manifest
	stagedAs map[string]string
}

func (w *writer) lock() (err error) {
	if info, err := w.root.Lstat(manifestName); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file; remove it", w.shown(manifestName))
	}
	if w.log, err = lockedfile.Edit(w.shown(manifestName)); err != nil {
		return err
	}
	text, err := io.ReadAll(w.log)
	w.earlier = parseManifest(text)
	// Under the lock, any staging folder is what a killed build left.
	if err = cmp.Or(err, w.root.RemoveAll(stagingName), w.root.Mkdir(stagingName, 0o777)); err != nil {
		w.unlock()
	}
	return err
}

func (w *writer) unlock() {
	_ = w.root.RemoveAll(stagingName) // or else the next build removes it
	info, err := w.log.Stat()
	_ = w.log.Close()
	if err == nil && info.Size() == 0 {
		_ = w.root.Remove(manifestName)
	}
}

func (w *writer) shown(name string) string {
	return filepath.Join(w.root.Name(), filepath.FromSlash(name))
}

func (w *writer) stage(file File) error {
	if file.Study == "" && !w.Whole && w.hasOtherStudies() {
		return nil // this index would hide them
	}
	r := record{file.Path, file.Study, w.Format, len(file.Bytes), crc32.ChecksumIEEE(file.Bytes)}
	w.mutex.Lock()
	name := path.Join(stagingName, strconv.Itoa(len(w.staged)))
	w.staged[file.Path], w.stagedAs[file.Path] = r, name
	w.mutex.Unlock()
	return w.root.WriteFile(name, file.Bytes, 0o666)
}

func (w *writer) built() map[string]bool {
	names := map[string]bool{}
	for _, study := range w.Studies {
		names[study.Name] = true
	}
	return names
}

func (w *writer) hasOtherStudies() bool {
	built := w.built()
	_, indexed := w.earlier[IndexName+"."+string(w.Format)]
	return indexed && slices.ContainsFunc(slices.Collect(maps.Values(w.earlier)), func(r record) bool { return r.Study != "" && !built[r.Study] })
}

// checkOwnership refuses to replace a file that is somebody else's.
func (w *writer) checkOwnership() error {
	var errs diag.List
	for _, name := range w.staged.paths() {
		info, err := w.root.Lstat(name)
		_, ours := w.earlier[name]
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case !info.Mode().IsRegular() || !ours && !w.looksOurs(name):
			errs.Add(diag.Position{File: w.shown(name)}.Errorf("mkreport did not write this, and will not replace it; move it away, or choose another folder with -o"))
		}
	}
	return errs.Err()
}

// looksOurs recognises output that has lost its manifest, as when a site is
// copied without its dot-files.
func (w *writer) looksOurs(name string) bool {
	if content, err := w.root.ReadFile(name); err == nil && w.staged[name].holds(content) {
		return true
	}
	stem, ok := strings.CutSuffix(name, ".json")
	if !ok {
		stem, ok = strings.CutSuffix(name, ".html")
	}
	page, err := w.root.ReadFile(stem + ".html")
	return ok && err == nil && bytes.Contains(page, []byte(`<meta name="generator" content="mkreport`))
}

func (w *writer) commit() error {
	// Files are recorded before they appear, so that none is orphaned by a kill.
	if _, err := w.log.Write(append([]byte("\n"), w.staged.encode()...)); err != nil {
		return err
	}
	names := w.staged.paths()
	for _, name := range names {
		if err := w.root.MkdirAll(path.Dir(name), 0o777); err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := w.root.Rename(w.stagedAs[name], name); err != nil {
			return diag.Position{File: w.shown(name)}.Errorf("cannot replace this (%w); some other files of the site are new already", errors.Unwrap(err))
		}
	}
	w.prune()
	maps.Copy(w.earlier, w.staged)
	text := w.earlier.encode()
	if _, err := w.log.WriteAt(text, 0); err != nil {
		return err
	}
	return w.log.Truncate(int64(len(text)))
}

// prune removes the files of this format that the studies no longer have, and
// for a whole site, those of studies that are gone.
func (w *writer) prune() {
	built := w.built()
	for name, r := range w.earlier {
		if _, current := w.staged[name]; current || r.Format != w.Format || !w.Whole && !built[r.Study] {
			continue
		}
		if content, err := w.root.ReadFile(name); err == nil && r.holds(content) {
			if w.root.Remove(name) != nil {
				continue // the next build tries again
			}
			if dir := path.Dir(name); dir != "." {
				_ = w.root.Remove(dir) // fails unless it is empty
			}
		}
		delete(w.earlier, name)
	}
}
