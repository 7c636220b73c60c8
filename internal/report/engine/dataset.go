package engine

import (
	"maps"
	"slices"
	"sync"

	"mkreport/internal/base/limits"
	"mkreport/internal/base/lists"
	"mkreport/internal/files/dataset"
	"mkreport/internal/report/calc"
	"mkreport/internal/report/steps"
	"mkreport/internal/report/study"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

func (e *Evaluator) dataset(entry *study.Entry, o *outcome) (err error) {
	if o.source, err = e.source(entry); err != nil {
		return err
	}
	runner := e.runner(entry)
	// All pages and variants share the file, but what is joined to it may differ between them.
	if file := e.files[entry]; file != nil && e.retypedAt(entry, nil) == nil && entry.Data.Joins == nil {
		runner.Printed = file.printed
	}
	table, err := runner.Run(steps.Of(entry.Data), o.source)
	if err == nil {
		o.value = table.Value()
	}
	return err
}

func (e *Evaluator) runner(entry *study.Entry) *steps.Runner {
	runner := &steps.Runner{Calculator: &e.Calculator}
	if e.move != nil {
		runner.Move = func(column string, row int, number *printed.Number) result.Value {
			return e.moved(Input{Source{Entry: entry, Column: column}, row}, number)
		}
	}
	return runner
}

// source returns the table to which a dataset's steps apply.
func (e *Evaluator) source(entry *study.Entry) (*result.Table, error) {
	switch data := entry.Data; {
	case e.retypedAt(entry, nil) != nil:
		return e.retyped.Table, nil
	case data.Rows != nil:
		return e.Rows(data.Rows.Columns, data.Rows.Cells)
	case data.Stack != nil:
		return e.runner(entry).Stack(data.Stack, func(name string) bool {
			part := e.Spec.Find(name)
			return part != nil && part.Data != nil && part.Data.From == nil && part.Data.Stack == nil && part.Data.Rows == nil
		})
	case data.From != nil:
		table, err := e.Table(data.From)
		if err == nil {
			table = table.With(table.Columns)
			table.Notes = nil // they are told once, where they arose
		}
		return table, err
	}
	return e.read(entry)
}

// Each bytesPerBudget of data add the limit of work to a study's budget again.
// Only its largest file counts, so that naming one many times adds nothing.
const bytesPerBudget = 100e6

// file is a file or inline text that was read. All variants share it.
type file struct {
	table   *result.Table
	printed map[string][]*printed.Number

	mutex     sync.Mutex
	lateNotes map[string][]result.Note // on the columns that were read only when they were used
}

func (f *file) tell(column string, notes []result.Note) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.lateNotes[column] = notes
}

// addLateNotes gives a dataset the notes on columns that were not parsed until their first use.
func (f *file) addLateNotes(dataset *result.Table) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, column := range f.table.Columns {
		if !column.Unread() {
			dataset.Notes = lists.Distinct(slices.Concat(dataset.Notes, f.lateNotes[column.Name]))
		}
	}
}

// AsRead returns the table that a dataset read from a file or from inline text, before any step, or nil.
func (e *Evaluator) AsRead(entry *study.Entry) *result.Table {
	if known := e.files[entry]; known != nil {
		return known.table
	}
	return nil
}

func (e *Evaluator) read(entry *study.Entry) (*result.Table, error) {
	if table := e.AsRead(entry); table != nil {
		return table, nil
	}
	data, at := entry.Data, entry.Position
	var from dataset.Source
	if data.CSV != nil {
		from = dataset.Source{Name: data.CSV.File, FirstLine: data.CSV.Line, Quoted: data.CSV.Column > 0, Bytes: []byte(data.CSV.Value)}
	} else {
		at = data.File.Position
		var err error
		if from, err = e.ReadData(data.File.Value); err != nil {
			return nil, at.Wrap(err)
		}
	}
	if data.File != nil && from.Size() > e.largestFile {
		work.Allow(e.Context, float64(e.Limits.Of(limits.Work))*float64(from.Size()-e.largestFile)/bytesPerBudget)
		e.largestFile = from.Size()
	}
	const stepsPerByte = 1
	if err := work.Spend(e.Context, stepsPerByte*float64(from.Size())); err != nil {
		return nil, err
	}
	options, read := data.Options, &file{printed: map[string][]*printed.Number{}, lateNotes: map[string][]result.Note{}}
	options.Levels, options.Wanted, options.Tell = e.listedLevels(entry), e.Mentions, read.tell
	table, err := dataset.Read(e.Context, from, options)
	if err != nil {
		return nil, at.Wrap(err)
	}
	if earlier := e.readAlike(data); earlier != nil && earlier.Len() == table.Len() {
		table.Describing(earlier, nil)
	}
	read.table, e.files[entry] = table, read
	return table, e.Hold(calc.Cells(table.Columns...))
}

// readAlike returns a table that was read from the same part of the same file, or nil.
func (e *Evaluator) readAlike(data *study.Data) *result.Table {
	for _, entry := range e.Spec.Entries {
		if known := e.files[entry]; known != nil && data.CSV == nil && entry.Data.CSV == nil && entry.Data.File.Value == data.File.Value {
			a, b := entry.Data.Options, data.Options
			if a.Sheet == b.Sheet && a.Range == b.Range && a.Header == b.Header && slices.Equal(a.Skip, b.Skip) {
				return known.table
			}
		}
	}
	return nil
}

// listedLevels returns the levels that a dataset, and those made from it, list
// for its columns, by the names that these have in its source.
func (e *Evaluator) listedLevels(entry *study.Entry) map[string][]string {
	levels := map[string][]string{}
	for _, other := range e.Spec.Entries {
		if other.Data == nil || other.Data.From == nil {
			continue
		}
		if name, ok := other.Data.From.Name(); ok && name == entry.Name {
			maps.Copy(levels, e.listedLevels(other))
		}
	}
	for _, listed := range entry.Data.Levels {
		levels[listed.Column.Value] = study.Values(listed.Items)
	}
	for _, derived := range entry.Data.Derive {
		delete(levels, derived.Name)
	}
	inSource := maps.Clone(levels)
	for _, pair := range entry.Data.Rename {
		inSource[pair.From.Value] = levels[pair.To.Value]
	}
	return inSource
}
