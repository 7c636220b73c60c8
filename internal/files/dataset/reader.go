package dataset

import (
	"context"
	"slices"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/files/grid"
	"mkreport/internal/files/layout"
	"mkreport/internal/files/spelling"
	"mkreport/stats/result"
)

// reader makes columns from the records of a layout.
type reader struct {
	*layout.Layout
	options    Options
	names      []string // distinct, one for each field
	labelField int      // the first that is in use

	// The first records of all columns show the conventions of the table. Later
	// ones do not count, so that a column reads alike whichever others are read.
	sureMarks  spelling.Marks
	scientific bool
}

// leadingRecords is how many records show the conventions of a table.
const leadingRecords = 2000

func newReader(found *layout.Layout, options Options) *reader {
	l := &reader{Layout: found, options: options, names: found.ColumnNames()}
	_, l.labelField = l.Sample(l.Records[:1])[0].First()
	l.labelField = min(l.labelField, max(slices.IndexFunc(l.Names, func(name string) bool { return name != "" }), 0))
	return l
}

// read returns the table of the given records, and those that are labelled as totals.
func (l *reader) read(ctx context.Context, records []grid.Row) (*result.Table, []int, error) {
	var all, wanted, later []int
	for field, name := range l.names {
		all = append(all, field)
		// Whether a column without a name is one at all depends on its cells.
		if l.options.Wanted == nil || len(records) <= leadingRecords || l.Names[field] == "" || l.options.Wanted(name) {
			wanted = append(wanted, field)
		} else {
			later = append(later, field)
		}
	}
	drafts, odd, err := l.draft(ctx, records[:min(len(records), leadingRecords)], all)
	if err != nil {
		return nil, nil, err
	}
	l.sureMarks, l.scientific = 0, slices.ContainsFunc(drafts, (*draft).hasPowersOfTen)
	for _, d := range drafts {
		sure, _ := d.markEvidence()
		l.sureMarks |= sure
	}
	columns, err := l.finish(ctx, drafts)
	if err == nil && len(records) > leadingRecords {
		var whole []*draft
		var read []*result.Column
		whole, odd, err = l.draft(ctx, records, wanted)
		if err == nil {
			read, err = l.finish(ctx, whole)
		}
		for i, column := range read {
			drafts[wanted[i]], columns[wanted[i]] = whole[i], column
		}
		for _, field := range later {
			drafts[field].notes = nil // the first records may not be like the rest
		}
		l.putOff(context.WithoutCancel(ctx), records, later, columns)
	}
	if err != nil {
		return nil, nil, err
	}
	table := &result.Table{Private: true, Notes: slices.Clone(l.Notes)}
	if err := l.describeShortRows(table, records, odd.short); err != nil {
		return nil, nil, err
	}
	l.gather(table, drafts, columns)
	return table, odd.totals, l.options.checkColumns(table.Names())
}

// putOff replaces some columns by ones that are read when they are first used.
func (l *reader) putOff(ctx context.Context, records []grid.Row, fields []int, columns []*result.Column) {
	deferred := result.Deferred(lists.Pick(l.names, fields), len(records), func(needed []int) ([]*result.Column, error) {
		drafts, _, err := l.draft(ctx, records, lists.Pick(fields, needed))
		if err != nil {
			return nil, err
		}
		columns, err := l.finish(ctx, drafts)
		for i := 0; i < len(drafts) && l.options.Tell != nil; i++ {
			l.options.Tell(drafts[i].name, drafts[i].notes)
		}
		return columns, err
	})
	for i, field := range fields {
		columns[field], deferred[i].Private = deferred[i], true
	}
}

// draft scans some fields, taking any mark for a decimal one and any number for a quantity.
func (l *reader) draft(ctx context.Context, records []grid.Row, fields []int) ([]*draft, oddRows, error) {
	drafts, readings := make([]*draft, len(fields)), l.skipAll()
	for i, field := range fields {
		d := l.newDraft(records, field)
		drafts[i], readings[field] = d, reading{quantities: !d.asText && d.recode == nil, allowed: spelling.Point | spelling.Comma}
	}
	odd, err := l.scanInto(ctx, records, drafts, readings)
	return drafts, odd, err
}

func (l *reader) skipAll() []reading { return slices.Repeat([]reading{{skip: true}}, len(l.names)) }

// finish types the drafts. The few that the first scan took wrongly are scanned again.
func (l *reader) finish(ctx context.Context, drafts []*draft) ([]*result.Column, error) {
	var again []*draft
	readings := l.skipAll()
	for _, d := range drafts {
		d.scientific = l.scientific
		d.chooseNotation(l.sureMarks)
		if labels := d.numbers > 0 && d.holdsLabels(); labels || d.seen.Marks()&^d.notation.Mark() != 0 {
			readings[d.field], again = reading{quantities: !labels, allowed: d.notation.Mark()}, append(again, d)
		}
	}
	if again != nil {
		if _, err := l.scanInto(ctx, again[0].records, again, readings); err != nil {
			return nil, err
		}
	}
	columns := make([]*result.Column, len(drafts))
	return columns, inParallel(ctx, len(drafts), func(i int) error {
		columns[i] = drafts[i].column()
		return nil
	})
}

func (l *reader) scanInto(ctx context.Context, records []grid.Row, drafts []*draft, readings []reading) (oddRows, error) {
	fields, odd, err := l.scan(ctx, records, readings)
	if err != nil {
		return odd, err
	}
	for _, d := range drafts {
		d.scanned, d.counted = fields[d.field], nil
		for j, w := range d.words {
			d.words[j].text = d.meant(w.text)
		}
	}
	return odd, nil
}

// gather puts the columns that have a name or hold anything into a table, with their notes.
func (l *reader) gather(table *result.Table, drafts []*draft, columns []*result.Column) {
	var notes []result.Note
	for field, d := range drafts {
		switch name := l.Names[field]; {
		case name == "" && d.numbers == 0 && len(d.words) == 1 && d.words[0].text == "":
			continue
		case name == "" && table.Columns == nil && !slices.Contains(l.Names, "row"):
			columns[field].Name = "row"
		case name == "":
			table.Notes = append(table.Notes, result.Notef("A column without a name is called %q.", d.name))
		case name != d.name:
			table.Notes = append(table.Notes, result.Notef("Of the columns named %q, one is called %q.", name, d.name))
		}
		table.Columns, notes = append(table.Columns, columns[field]), append(notes, d.notes...)
	}
	table.Notes = append(table.Notes, notes...)
}

// describeShortRows tells of the rows that are short.
func (l *reader) describeShortRows(table *result.Table, records []grid.Row, short []int) error {
	if l.Sheet != "" {
		return nil
	}
	named := grid.Sampled{Cells: l.Names}.Extent()
	if named < len(l.Names) {
		short = slices.DeleteFunc(short, func(row int) bool { return len(l.Cells(records[row])) >= named })
	}
	if len(short) > 0 {
		first := records[short[0]]
		if l.Aligned {
			return l.Errorf(first, "this row has %s for %s, and its spaces do not show which are empty; write NA in those, or part the cells with commas",
				english.Count(len(l.Cells(first)), "cell"), english.Count(named, "column"))
		}
		table.Notes = append(table.Notes, result.Notef("The last cells are absent from %s (first on %s), and count as missing.", english.Count(len(short), "row"), l.Place(first)))
	}
	return nil
}
