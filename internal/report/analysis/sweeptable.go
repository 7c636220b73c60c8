package analysis

import (
	"cmp"
	"slices"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/report/calc"
	"mkreport/stats/result"
)

// chunk is the outputs of consecutive rows.
type chunk struct {
	result.TableBuilder
	finished map[string]*result.Column
	notes    []sweptNote
}

// sweptNote is the first note of its kind, and the rows that have one like it.
type sweptNote struct {
	result.Note
	// nth tells apart the notes of one form that a single row has.
	nth  int
	row  string // the first
	rows int
}

// keepNote adds a note, or counts it with one like it. It keeps no more than can be shown.
func keepNote(notes []sweptNote, note sweptNote, row func() string) []sweptNote {
	at := slices.IndexFunc(notes, func(seen sweptNote) bool { return isLike(seen.Note, note.Note) && seen.nth == note.nth })
	if at >= 0 {
		notes[at].rows += note.rows
	} else if len(notes) <= mostNotes {
		note.row = row()
		notes = append(notes, note)
	}
	return notes
}

func isLike(a, b result.Note) bool { return cmp.Or(a.Form, a.Text) == cmp.Or(b.Form, b.Text) }

// worded returns the note, with the rows that it holds for.
func (n sweptNote) worded() result.Note {
	switch {
	case n.row == "":
	case n.rows == 1:
		n.Text += " (At " + n.row + ".)"
	default:
		n.Text += " (At " + n.row + "; " + english.Count(n.rows-1, "more row has", "more rows have") + " such a note.)"
	}
	return n.Note
}

func (c *chunk) add(outputs *result.Result, where func() string) {
	c.Append(outputs.Fields)
	for i, note := range outputs.Notes {
		swept := sweptNote{Note: note, rows: 1}
		for _, earlier := range outputs.Notes[:i] {
			if isLike(earlier, note) {
				swept.nth++
			}
		}
		c.notes = keepNote(c.notes, swept, where)
	}
}

// finish makes the chunk's columns, and counts their cells.
func (c *chunk) finish() (cells float64) {
	c.finished = map[string]*result.Column{}
	for _, column := range c.Columns() {
		c.finished[column.Name] = column
		cells += calc.Cells(column)
	}
	return cells
}

func (s *sweeping) table() *result.Table {
	table := &result.Table{Keys: len(s.axes), Private: s.readsRecords.Load()}
	for slot, axis := range s.axes {
		rows := make([]int, s.rows)
		for row := range rows {
			rows[row] = place(s.axes, slot, row)
		}
		keys := axis.Select(rows)
		keys.Origin, keys.Private, keys.Doubt = nil, false, nil
		table.Columns, table.Private = append(table.Columns, keys), table.Private || axis.PerRecord
	}
	var notes []sweptNote
	names := table.Names()
	for _, c := range s.chunks {
		names = append(names, c.Names...)
		for _, note := range c.notes {
			notes = keepNote(notes, note, func() string { return note.row })
		}
	}
	table.Columns = append(table.Columns, lists.Map(lists.Distinct(names)[table.Keys:], s.join)...)
	markIntervals(table)
	for _, note := range notes {
		table.Notes = append(table.Notes, note.worded())
	}
	if len(table.Notes) > mostNotes {
		table.Notes[mostNotes] = result.Notef("Later rows have further notes; only the first %d are shown.", mostNotes)
	}
	return table
}

func (s *sweeping) join(name string) *result.Column {
	parts := make([]*result.Column, len(s.chunks))
	for i := range s.chunks {
		c := &s.chunks[i]
		parts[i] = c.finished[name]
		if parts[i] == nil {
			parts[i] = result.Missing(name, c.Rows)
		}
		delete(c.finished, name) // frees the cells as the table grows
	}
	return result.Concat(name, parts)
}

// markIntervals gives their roles to the estimates that have limits, which are
// ratio_low and ratio_high for ratio, and low and high for the main estimate.
func markIntervals(table *result.Table) {
	outputs := result.NewTable(table.Columns[table.Keys:]...)
	for _, names := range [][3]string{{"estimate", "low", "high"}, {"ratio", "ratio_low", "ratio_high"}, {"ratio", "low", "high"}} {
		estimate, low, high := outputs.Get(names[0]), outputs.Get(names[1]), outputs.Get(names[2])
		if estimate != nil && low != nil && high != nil && estimate.Role == result.NoRole && low.Role == result.NoRole {
			estimate.Role, low.Role, high.Role = result.Estimate, result.LowerLimit, result.UpperLimit
		}
	}
}
