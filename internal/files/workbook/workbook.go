// Package workbook reads a sheet of an XLSX file as a grid, in which each cell
// is text that reads back as its value.
//
// It does not use excelize, which is seven times slower, and whose
// initialisation would slow every run of the program.
package workbook

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"mkreport/internal/base/limits"
	"mkreport/internal/base/lists"
	"mkreport/internal/base/nearest"
	"mkreport/internal/files/grid"
	"mkreport/internal/files/office"
	"mkreport/internal/files/source"
	"mkreport/internal/files/spelling"
	"mkreport/stats/result"
)

// Options choose the cells of a workbook.
type Options struct {
	Sheet, Range string
	Decimal      string // the mark with which to spell numbers
	Limits       limits.Set
}

// Is reports whether a file is a workbook, by its name or its first bytes.
func Is(file source.File) bool {
	extension := strings.ToLower(path.Ext(file.Name))
	return file.FirstLine == 0 && (extension == ".xlsx" || extension == ".xlsm" || file.Starts(office.ZipSignature) || file.Starts(office.OldSignature))
}

// workbook is an open XLSX file (ECMA-376).
type workbook struct {
	file    *office.Package
	options Options

	sheets    []sheetEntry // in the order of their tabs
	strings   []string
	formats   []cellFormat // by style index
	epoch1904 bool
	stale     bool // whether it asks to be calculated on loading
	durations bool // whether the sheet that was last read has any
}

type sheetEntry struct {
	name, part string
	hidden     bool
}

// Open reads the sheet that is named, or else the first that holds a table.
func Open(ctx context.Context, file source.File, options Options) (*grid.Grid, error) {
	window, err := parseRange(options.Range)
	if err != nil {
		return nil, err
	}
	book := &workbook{options: options}
	if err := book.open(ctx, file); err != nil {
		return nil, file.At(0).Wrap(err)
	}
	names := lists.Map(book.sheets, func(entry sheetEntry) string { return entry.name })
	wanted, err := findSheet(options.Sheet, names)
	if err != nil {
		return nil, err
	}
	// A cover or an empty tab may come before the data.
	var chosen *grid.Grid
	for i, entry := range book.sheets {
		if i != wanted && (wanted >= 0 || entry.hidden) {
			continue
		}
		g := &grid.Grid{Source: file, Separator: grid.UnitSeparator, Sheet: entry.name, FirstColumn: window.left}
		if err := book.readSheet(ctx, entry.part, window, g); err != nil {
			return nil, file.At(0).Wrap(err)
		}
		if chosen == nil || likeness(g) > likeness(chosen) {
			chosen = g
		}
		if likeness(chosen) == likeData {
			break
		}
	}
	if chosen == nil {
		return nil, file.At(0).Errorf("the workbook has no visible sheet; name one with `sheet`")
	}
	if wanted < 0 && len(names) > 1 {
		chosen.Notes = append(chosen.Notes, result.Notef("Of the workbook's %d sheets, %q is read.", len(names), chosen.Sheet).Advise("`sheet` chooses another."))
	}
	return chosen, nil
}

// OpenAll reads every visible sheet.
func OpenAll(ctx context.Context, file source.File, set limits.Set) (grids []*grid.Grid, err error) {
	book := &workbook{options: Options{Limits: set}}
	if err := book.open(ctx, file); err != nil {
		return nil, file.At(0).Wrap(err)
	}
	whole, _ := parseRange("") // no range is no error
	for _, entry := range book.sheets {
		if entry.hidden {
			continue
		}
		g := &grid.Grid{Source: file, Separator: grid.UnitSeparator, Sheet: entry.name, FirstColumn: whole.left}
		if err := book.readSheet(ctx, entry.part, whole, g); err != nil {
			return nil, file.At(0).Wrap(err)
		}
		grids = append(grids, g)
	}
	return grids, nil
}

// findSheet returns the index of the sheet with that name or number, or -1 for no name.
func findSheet(name string, names []string) (int, error) {
	if name == "" {
		return -1, nil
	}
	if i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(spelling.Tidy(n), spelling.Tidy(name)) }); i >= 0 {
		return i, nil
	}
	if number, err := strconv.Atoi(name); err == nil && 1 <= number && number <= len(names) {
		return number - 1, nil
	}
	return 0, fmt.Errorf("there is no sheet %q%s", name, nearest.Advice(name, names))
}

const likeData = 3

// likeness ranks how much a sheet looks like data: 0 is empty, 1 prose, 2 a table of words.
func likeness(g *grid.Grid) int {
	rows := g.Rows(grid.SampleRows)
	sample := g.Sample(rows)
	wide := 0
	for _, row := range sample {
		if row.Filled > 1 {
			wide++
		}
	}
	switch {
	case len(sample) > 1 && len(grid.NumericFields(sample[1:])) > 0, wide > 10:
		return likeData
	case wide > 1:
		return 2
	}
	return min(len(sample), 1)
}

func (b *workbook) open(ctx context.Context, file source.File) error {
	content, err := file.All()
	if err != nil {
		return err
	}
	b.file, err = office.Open(content, b.options.Limits)
	if errors.Is(err, office.ErrOldOrLocked) {
		return errors.New("this is an old XLS workbook, or one with a password; save it as XLSX without a password, or as CSV")
	} else if err != nil {
		return fmt.Errorf("this is not an XLSX workbook (%w); save it again, or if it is text, name it .csv", err)
	}
	b.file.Allowance = allowance(len(content))
	root, err := b.file.Related(ctx, "")
	if err != nil {
		return err
	}
	main := root.OfType("officeDocument")
	related, err := b.file.Related(ctx, main)
	if err != nil {
		return err
	}
	parts := map[string]string{}
	for _, link := range related {
		parts[link.ID] = link.Part
	}
	err = b.file.Walk(ctx, main, func(t *office.Token) error {
		switch {
		case t.Opens("sheet"):
			b.sheets = append(b.sheets, sheetEntry{t.Attr("name"), parts[t.Attr("id")], t.Attr("state") == "hidden" || t.Attr("state") == "veryHidden"})
		case t.Opens("workbookPr"):
			b.epoch1904 = b.epoch1904 || isTrue(t.Attr("date1904"))
		case t.Opens("calcPr"):
			b.stale = isTrue(t.Attr("fullCalcOnLoad"))
		}
		return nil
	})
	if part := related.OfType("styles"); part != "" && err == nil {
		err = b.readStyles(ctx, part)
	}
	if part := related.OfType("sharedStrings"); part != "" && err == nil {
		err = b.readStrings(ctx, part)
	}
	return err
}

func isTrue(value string) bool { return value == "1" || value == "true" }

// allowance lets a large workbook unpack as far as real ones do, since its sheet
// is read in pieces. A small file that unpacks to much is still refused.
func allowance(size int) float64 {
	const large, ratio = 8 << 20, 15
	return ratio * float64(max(size-large, 0))
}
