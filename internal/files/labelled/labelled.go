// Package labelled makes a table from the file of a statistical package: records
// of one width, and a dictionary of variables with labels and missing values.
// Packages spss and stata read the dictionaries, and describe them as a [File].
package labelled

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"mkreport/internal/base/english"
	"mkreport/internal/base/limits"
	"mkreport/internal/files/source"
	"mkreport/stats/result"
)

// File is a data file whose dictionary has been read.
type File struct {
	Source    source.File
	Variables []*Variable
	Rows      int // -1 if the file does not say
	Width     int // of a record, in bytes
	Charset   *Charset
	Notes     []result.Note
	Records   Records
}

// Records calls visit with blocks of whole records, from the first to the last.
type Records func(visit func(block []byte) error) error

// Variable says where a column lies in a record, and what its values mean.
type Variable struct {
	Name, Label   string
	Offset, Width int

	// Number reads a numeric variable. It gives NaN for any missing value.
	Number func(raw []byte) float64
	// Days, if set, turns a number into days since 1970.
	Days func(x float64) float64
	// Text reads a string variable, from what Trim leaves. It gives "" for any missing value.
	Text func(trimmed []byte) string
	Trim func(raw []byte) []byte

	// ValueLabels leaves out the labels of missing values. Variables may share it.
	ValueLabels *ValueLabels
}

// ValueLabels are the labels of numbers, or of texts.
type ValueLabels struct {
	OfNumbers map[float64]string
	OfTexts   map[string]string
}

// Choices are what a study says of one column.
type Choices struct {
	AsText, AsNumbers bool
	Recode            map[string]string
	Missing           []string
	Wanted            bool // if not, it may be read only when it is used
	// Tell, if set, then receives its notes.
	Tell func(column string, notes []result.Note)
}

// Table reads the records.
func (f *File) Table(ctx context.Context, bounds limits.Set, choose func(column string) Choices) (*result.Table, error) {
	if err := f.checkSize(f.Rows, bounds); err != nil {
		return nil, err
	}
	all, named := make([]*collector, len(f.Variables)), map[string]bool{}
	var now []*collector
	for i, v := range f.Variables {
		if v.Name == "" || named[v.Name] {
			return nil, Damaged("a variable has no name of its own")
		}
		named[v.Name] = true
		c := &collector{Variable: v, Choices: choose(v.Name)}
		c.keeps = c.Wanted || v.Text != nil && v.ValueLabels != nil
		// Whether a variable with labels is a factor must be known even if its cells are not kept.
		if c.keeps || v.ValueLabels != nil {
			now = append(now, c)
		}
		all[i] = c
	}
	rows, err := f.collect(ctx, now, bounds)
	if err != nil {
		return nil, err
	}
	if rows == 0 {
		return nil, errors.New("the file has no records")
	}
	table := &result.Table{Private: true, Notes: f.Notes, Columns: make([]*result.Column, len(all))}
	var later []int
	var names []string
	for i, c := range all {
		table.Columns[i] = f.column(c)
		if c.keeps {
			table.Notes = append(table.Notes, c.notes...)
		} else {
			later, names = append(later, i), append(names, c.Name)
		}
	}
	deferred := result.Deferred(names, rows, func(positions []int) (columns []*result.Column, err error) {
		var some []*collector
		for _, i := range positions {
			some = append(some, &collector{Variable: all[later[i]].Variable, Choices: all[later[i]].Choices, keeps: true})
		}
		if _, err := f.collect(context.WithoutCancel(ctx), some, bounds); err != nil {
			return nil, f.Source.At(0).Wrap(err)
		}
		for _, c := range some {
			columns = append(columns, f.column(c))
			if c.Tell != nil {
				c.Tell(c.Name, c.notes)
			}
		}
		return columns, nil
	})
	for i, column := range deferred {
		model := table.Columns[later[i]]
		column.Label, column.Levels, column.Private = model.Label, model.Levels, true
		table.Columns[later[i]] = column
	}
	if f.Charset.assumed {
		table.Notes = append(table.Notes, result.Notef("Text that is not UTF-8 is read as Windows-1252.").Advise("`encoding` names another."))
	}
	return table, nil
}

// checkSize refuses a number of records that would pass the limit on cells, or that on unpacked bytes.
func (f *File) checkSize(rows int, bounds limits.Set) error {
	if len(f.Variables) == 0 {
		return errors.New("the file has no variables")
	}
	return cmp.Or(bounds.Check(limits.Cells, float64(rows)*float64(len(f.Variables))), bounds.Check(limits.Data, float64(rows)*float64(f.Width)))
}

// collect passes all records to the collectors, and counts them.
func (f *File) collect(ctx context.Context, collectors []*collector, bounds limits.Set) (rows int, err error) {
	err = f.Records(func(block []byte) error {
		rows += len(block) / f.Width
		if err := cmp.Or(ctx.Err(), f.checkSize(rows, bounds)); err != nil {
			return err
		}
		for _, c := range collectors {
			c.add(block, f.Width, f.Rows)
		}
		return nil
	})
	if err == nil && f.Rows >= 0 && rows != f.Rows {
		err = Damaged(fmt.Sprintf("it should have %s, but has %d", english.Count(f.Rows, "record"), rows))
	}
	return rows, err
}

// BlockSize is about how many bytes of records are worth handling at once.
const BlockSize = 256 << 10

// Plain returns the records that lie unpacked from start to end.
func (f *File) Plain(start, end int) Records {
	return func(visit func([]byte) error) error {
		var buffer []byte
		size := max(BlockSize/f.Width, 1) * f.Width
		for at := start; at < end; at += size {
			block, err := f.Source.Window(at, min(at+size, end), &buffer)
			if err == nil {
				err = visit(block)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}

// Damaged returns the error for a file that breaks its format.
func Damaged(how string) error {
	return fmt.Errorf("the file is damaged (%s); copy or save it again", how)
}
