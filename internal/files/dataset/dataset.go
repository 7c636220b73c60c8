// Package dataset reads tables as people save them: CSV, TSV, workbooks, files
// of SPSS and Stata, and text that was pasted or typed.
//
// [Read] takes text in four steps. Package grid or workbook gives rows of cells, and
// package layout finds the header and the records among them. The scan reads
// plain numbers, in parallel, and numbers every other cell by its text. Last,
// each column is typed from its distinct texts. Whatever is skipped or converted
// is told in a note; whatever is ambiguous becomes the column's Doubt, an error
// only if the column is used.
package dataset

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mkreport/internal/base/limits"
	"mkreport/internal/base/nearest"
	"mkreport/internal/files/grid"
	"mkreport/internal/files/layout"
	"mkreport/internal/files/source"
	"mkreport/internal/files/spelling"
	"mkreport/internal/files/spss"
	"mkreport/internal/files/stata"
	"mkreport/internal/files/workbook"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// Source is the content of a file, or text that stands in a spec.
type Source = source.File

// Options settle what a file leaves ambiguous. The spec's keys are their names
// in lower case, and the zero value reads any ordinary file.
type Options struct {
	Encoding    string // a name such as windows-1252
	Separator   string // one character, "tab" or "space"
	Decimal     string // "." or ","
	Dates       string // dmy, mdy or ymd
	Sheet       string
	Range       string // such as B3:F40
	Totals      string // "keep" or "drop": what to do with last rows labelled as totals
	Parentheses string // "negative" or "plain": what (800) means
	Header      int    // the line of the header; 0 finds it

	Skip    []int                        // lines to leave out, such as a row of units; see [layout.Find]
	Missing []string                     // besides empty and NA
	Text    []string                     // columns kept as text
	Numbers []string                     // columns in which 007 is a number
	Recode  map[string]map[string]string // column → typed → meant
	Levels  map[string][]string          // column → the categories that the study lists
	Limits  limits.Set

	// Wanted, if set, says which columns are likely to be used. In a long table
	// the others are read only if they are used after all.
	Wanted func(column string) bool
	// Tell, if set, receives the notes on those others when they are read, from any goroutine.
	Tell func(column string, notes []result.Note)
}

func (o Options) check() error {
	for _, key := range []struct {
		name, value string
		choices     []string
	}{
		{"decimal", o.Decimal, []string{".", ","}},
		{"dates", o.Dates, spelling.DateOrders[:]},
		{"totals", o.Totals, []string{"keep", "drop"}},
		{"parentheses", o.Parentheses, []string{"negative", "plain"}},
	} {
		if key.value != "" && !slices.Contains(key.choices, key.value) {
			return fmt.Errorf("`%s` is %q; write one of \"%s\"", key.name, key.value, strings.Join(key.choices, `", "`))
		}
	}
	if o.Header < 0 {
		return fmt.Errorf("`header` is %d; write the line of the column names, counted from 1", o.Header)
	}
	return nil
}

// checkColumns refuses options for columns that the table lacks.
func (o Options) checkColumns(names []string) error {
	for _, name := range slices.Concat(o.Text, o.Numbers, slices.Sorted(maps.Keys(o.Recode))) {
		if !slices.Contains(names, spelling.Tidy(name)) {
			return fmt.Errorf("there is no column %q%s", name, nearest.Advice(name, names))
		}
	}
	return nil
}

// Read reads one table. Errors in the data are placed in the source; errors in
// the options have no place, so that the caller can give them the spec's.
func Read(ctx context.Context, file source.File, options Options) (*result.Table, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	if err := options.Limits.Check(limits.Data, float64(file.Size())); err != nil {
		return nil, file.At(0).Wrap(err)
	}
	switch {
	case file.FirstLine > 0:
	case spss.Is(file):
		return readLabelled(ctx, file, options, spss.Open)
	case stata.Is(file):
		return readLabelled(ctx, file, options, stata.Open)
	}
	g, err := open(ctx, file, options)
	if err != nil {
		return nil, err
	}
	found, err := layout.Find(g, options.Header, options.Skip, options.Missing)
	if err != nil {
		return nil, err
	}
	l := newReader(found, options)
	if err := options.Limits.Check(limits.Cells, float64(len(l.Records))*float64(len(l.Names))); err != nil {
		return nil, file.At(0).Wrap(err)
	}
	return l.readWithoutTotals(ctx)
}

func open(ctx context.Context, file source.File, o Options) (*grid.Grid, error) {
	switch {
	case workbook.Is(file):
		return workbook.Open(ctx, file, workbook.Options{Sheet: o.Sheet, Range: o.Range, Decimal: o.Decimal, Limits: o.Limits})
	case o.Sheet != "" || o.Range != "":
		return nil, errors.New("`sheet` and `range` apply only to an XLSX file; `header` gives the line on which a text table starts")
	}
	return grid.Open(ctx, file, o.Encoding, o.Separator, o.Header)
}

// inParallel runs every job, and returns the error of the first that fails, so
// that the outcome is the same on any number of cores.
func inParallel(ctx context.Context, jobs int, run func(job int) error) error {
	return work.Each(jobs, func(job int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return run(job)
	})
}
