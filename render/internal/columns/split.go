package columns

import (
	"slices"

	"mkreport/render/document"
)

// Split cuts a table into parts that each fit in a width of room ems, if tightly padded.
// Each part repeats the columns that name the rows. The first has the caption,
// and the last the notes. Columns under one heading stay together if they can.
func Split(table *document.Table, room float64) []*document.Table {
	measures := Measure(table)
	if Least(measures, TightPadding) <= room {
		return []*document.Table{table}
	}
	keys := min(max(table.Keys, 1), len(measures)-1)
	for keys > 1 && Least(measures[:keys], TightPadding) > room/2 {
		keys--
	}
	room -= Least(measures[:keys], TightPadding)
	head := document.Grid(table.Head)
	// The narrowest room that needs no more parts makes them about equally wide.
	cuts := cutsFor(measures, head, keys, room)
	for narrower := room - 1; narrower > room/2; narrower-- {
		if even := cutsFor(measures, head, keys, narrower); len(even) == len(cuts) {
			cuts = even
		}
	}
	var parts []*document.Table
	body := document.Grid(table.Body)
	for i, from := range cuts[:len(cuts)-1] {
		part, to := *table, cuts[i+1]
		part.Head, part.Body, part.Keys = excerpt(table.Head, head, keys, from, to), excerpt(table.Body, body, keys, from, to), min(table.Keys, keys)
		if table.Align != nil {
			part.Align = slices.Concat(table.Align[:keys], table.Align[from:to])
		}
		if i > 0 {
			part.Captioned = document.Captioned{Label: table.Label, Caption: document.Plain("Continued."), Notes: table.Notes}
		}
		if to < len(measures) {
			part.Notes = nil
		}
		parts = append(parts, &part)
	}
	return parts
}

// cutsFor returns the column at which each part begins, and then the number of columns.
func cutsFor(measures []Column, head [][]*document.Cell, first int, room float64) []int {
	cuts := []int{first}
	for from := first; from < len(measures); from = cuts[len(cuts)-1] {
		to := from + 1
		for to < len(measures) && Least(measures[from:to+1], TightPadding) <= room {
			to++
		}
		between := to
		for between > from && between < len(measures) && len(head) > 0 && between < len(head[0]) && head[0][between] == head[0][between-1] {
			between--
		}
		if between > from {
			to = between
		}
		cuts = append(cuts, to)
	}
	return cuts
}

// excerpt returns the rows with only their first keys columns, and those from one column up to another.
func excerpt(rows []document.Row, grid [][]*document.Cell, keys, from, to int) []document.Row {
	rows = slices.Clone(rows)
	for r := range rows {
		rows[r].Cells = nil
		cells := slices.Concat(grid[r][:keys], grid[r][from:to])
		for i, cell := range cells {
			column := i
			if i >= keys {
				column += from - keys
			}
			switch {
			case cell == nil:
				rows[r].Cells = append(rows[r].Cells, document.Cell{})
			case r > 0 && grid[r-1][column] == cell:
			case i > 0 && cells[i-1] == cell:
				rows[r].Cells[len(rows[r].Cells)-1].ColSpan++
			default:
				rows[r].Cells = append(rows[r].Cells, *cell)
				rows[r].Cells[len(rows[r].Cells)-1].ColSpan = 1
			}
		}
	}
	return rows
}
