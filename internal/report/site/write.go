package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/english"
	"mkreport/internal/report/pipeline"
	"mkreport/stats/work"
)

// Changes lists the files that a build wrote and removed, by their paths in the output folder.
type Changes struct{ Written, Removed []string }

// Write puts the site into a folder.
//
// Every file is first staged, so that a failure leaves the earlier output
// whole, and then renamed into place. Builds that share a folder take turns.
// A file is replaced or removed only if it is still as mkreport wrote it.
func (s Site) Write(ctx context.Context, dir string) (Changes, error) {
	changes, err := s.write(ctx, dir)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok && diag.PositionOf(err).File == "" {
		err = fmt.Errorf("%s: cannot write the site: %w; any earlier files are as they were", dir, pathError.Err)
	}
	return changes, err
}

func (s Site) write(ctx context.Context, dir string) (Changes, error) {
	folder, err := openFolder(dir)
	if err != nil {
		return Changes{}, err
	}
	defer folder.close()
	w := writer{Site: s, folder: folder, built: map[string]*pipeline.Study{}, staged: manifest{}, stagedAs: map[string]string{}}
	for _, study := range s.Studies {
		w.built[study.Name] = study
	}
	if err := w.checkSite(); err != nil {
		return Changes{}, err
	}
	if err := s.Each(ctx, w.stage); err != nil {
		return Changes{}, err
	}
	if err := cmp.Or(w.checkOwnership(), ctx.Err()); err != nil {
		return Changes{}, err
	}
	if err := w.commit(); err != nil {
		return Changes{}, err
	}
	removed := w.prune()
	maps.Copy(w.earlier, w.staged)
	w.rewrite(w.earlier)
	return Changes{w.staged.paths(), removed}, nil
}

type writer struct {
	Site
	*folder
	built map[string]*pipeline.Study // by name

	mutex    sync.Mutex
	staged   manifest
	stagedAs map[string]string
}

func (w *writer) stage(file File) error {
	if file.Study == "" && !w.Whole && w.hasOtherStudies() {
		return nil // this index would hide them
	}
	r := record{Path: file.Path, Study: file.Study, Format: w.Format, Size: len(file.Bytes), CRC: crc32.ChecksumIEEE(file.Bytes), Site: w.Name}
	if file.Study != "" {
		r.Public = w.built[file.Study].Datasets(true)
	}
	w.mutex.Lock()
	name := path.Join(stagingName, strconv.Itoa(len(w.staged)))
	w.staged[file.Path], w.stagedAs[file.Path] = []record{r}, name
	w.mutex.Unlock()
	return w.root.WriteFile(name, file.Bytes, 0o666)
}

func (w *writer) hasOtherStudies() bool {
	return w.earlier[IndexName+"."+string(w.Format)] != nil && slices.ContainsFunc(w.earlier.paths(), func(name string) bool {
		study := w.earlier.latest(name).Study
		return study != "" && w.built[study] == nil
	})
}

// checkSite refuses a whole site that would remove the pages of another. A site
// is known by its folder's name and by its studies, and not by its path, so
// that it may move.
func (w *writer) checkSite() error {
	gone, shares, sites := map[string]bool{}, false, map[string]bool{}
	for name := range w.earlier {
		r := w.earlier.latest(name)
		switch _, err := w.root.Lstat(name); {
		case r.Study == "" || err != nil:
		case w.built[r.Study] != nil:
			shares = true
		case r.Format == w.Format:
			gone[r.Study], sites[r.Site] = true, true
		}
	}
	isRenamedStudy := len(gone) == 1 && sites[w.Name]
	delete(sites, w.Name)
	delete(sites, "")
	if !w.Whole || len(gone) == 0 || len(sites) == 0 && (shares || isRenamedStudy) {
		return nil
	}
	return diag.Position{File: w.root.Name()}.Errorf("this folder holds another site, and building here would remove %s; choose another folder with -o, or delete those pages first",
		english.List(slices.Sorted(maps.Keys(gone)), 5))
}

// checkOwnership refuses to replace a file that holds somebody else's work.
func (w *writer) checkOwnership() error {
	names := w.staged.paths()
	errs := make([]error, len(names))
	work.Do(len(names), func(i int) {
		errs[i] = diag.Position{File: w.shown(names[i])}.Wrap(w.mayReplace(names[i]))
	})
	return diag.List(slices.DeleteFunc(errs, func(err error) bool { return err == nil })).Err()
}

func (w *writer) mayReplace(name string) error {
	const advice = "move it away, or choose another folder with -o"
	content, err := w.read(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case errors.Is(err, errNotPlain):
	case err != nil:
		return fmt.Errorf("cannot tell whether mkreport wrote this (%w); %s", errors.Unwrap(err), advice)
	case w.earlier.holds(name, content) || w.staged.holds(name, content):
		return nil
	case w.earlier[name] != nil:
		return errors.New("this has changed since mkreport wrote it, and will not be replaced; " + advice)
	}
	return errors.New("mkreport did not write this, and will not replace it; " + advice)
}

func (w *writer) commit() error {
	// Files are recorded before they appear, so that none is orphaned by a kill.
	if err := w.record(w.staged); err != nil {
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
	return nil
}

// isStale reports whether a file that this build did not write should go.
// Pages of other formats stay, unless they may hold records that are now
// private. Their downloads go once the study's values have changed.
func (w *writer) isStale(r record, changed map[string]bool) bool {
	study := w.built[r.Study]
	switch {
	case r.Format == w.Format:
		return w.Whole || study != nil
	case study == nil:
		return false
	}
	isWithdrawn := slices.ContainsFunc(study.Datasets(false), func(name string) bool { return slices.Contains(r.Public, name) })
	return isWithdrawn || changed[r.Study] && slices.Contains([]string{".csv", ".json"}, path.Ext(r.Path))
}

// prune removes the stale files, and returns their paths.
func (w *writer) prune() (removed []string) {
	changed := map[string]bool{}
	for name := range w.staged {
		if r := w.staged.latest(name); path.Ext(name) == ".json" && (w.earlier[name] == nil || w.earlier.latest(name).CRC != r.CRC) {
			changed[r.Study] = true
		}
	}
	for _, name := range w.earlier.paths() {
		if w.staged[name] != nil || !w.isStale(w.earlier.latest(name), changed) {
			continue
		}
		if content, err := w.read(name); err == nil && w.earlier.holds(name, content) && !w.isAlias(name) {
			if w.root.Remove(name) != nil {
				continue // the next build tries again
			}
			removed = append(removed, name)
			if dir := path.Dir(name); dir != "." {
				_ = w.root.Remove(dir) // fails unless it is empty
			}
		}
		delete(w.earlier, name)
	}
	return removed
}

// isAlias reports whether name leads to a new file, as the old name of a renamed
// study does where the file system ignores case.
func (w *writer) isAlias(name string) bool {
	for other := range w.staged {
		if strings.EqualFold(name, other) {
			a, _ := w.root.Lstat(name)
			b, _ := w.root.Lstat(other)
			return os.SameFile(a, b)
		}
	}
	return false
}
