// Package tables finds the results that are reported in a table.
//
// The headings say what each column holds (headings.go), and the notes how it
// was found (notes.go). Cells become counts and means (values.go), which give
// percentages (shares.go), totals (totals.go) and comparisons of groups
// (groups.go). Other cells are the parts of an effect (effects.go, stars.go).
//
// Where the layout allows several readings, a result carries them all, and
// package rules picks the one that fits its column.
package tables

import (
	"context"
	"strings"

	"mkreport/internal/paper/flow"
	"mkreport/internal/paper/grid"
	"mkreport/internal/paper/prose"
	"mkreport/internal/paper/reported"
	"mkreport/render/document"
	"mkreport/stats/printed"
)

// Found is what a table reports.
type Found struct {
	*grid.Grid
	// Results holds those that are laid out in rows and columns.
	Results []*reported.Result
	// Spelled holds those that are written out within a cell, as in prose.
	Spelled []*reported.Result
	// HasNumbers says that the table has numbers, and so might have been checked.
	HasNumbers bool
}

// table is a grid that is being read.
type table struct {
	Found
	notes   notes
	paper   *Paper
	columns [][]*column // by row, since headings may change part-way down
	labels  []*label    // by row
	values  [][]*value  // nil where a cell holds no count or mean
	// inCell holds the statistics and p-values that a cell names itself.
	inCell map[*grid.Cell]*reported.Result
	// These are asked of a column, or a pair of them, by each of its rows.
	withSharesOrMeans memo[int]
	offCentre         memo[[2]int]
}

// Paper reads the tables of one paper, in order. A table may leave out what an
// earlier one has said, such as the size of a group or the meaning of a star.
type Paper struct {
	// Said is what the text says of the paper's methods.
	Said reported.Remarks

	sizes  map[string]float64 // by the name of the group
	levels map[int]printed.Number
}

// Read returns the results in a table.
func (p *Paper) Read(ctx context.Context, source *document.Table) *Found {
	t := table{Found: Found{Grid: grid.Of(source)}, paper: p, inCell: map[*grid.Cell]*reported.Result{}}
	t.readSpelled(ctx)
	if !t.HasNumbers && len(t.inCell) == 0 || t.Width > widest {
		return &t.Found
	}
	t.notes = notesOf(source, t.Grid)
	for _, result := range t.Spelled {
		result.Allow(t.notes.remarks | p.Said&^reported.Corrections)
	}
	t.readHeadings()
	t.readValues()
	t.readShares()
	t.recallSizes()
	t.readTotals()
	t.readHeadcounts()
	t.readWholeMeans()
	t.readEffects()
	t.readStars()
	return &t.Found
}

// widest bounds the columns of a table whose layout is read, since each cell is compared with its row.
const widest = 200

// own returns the cell at a position if it starts there, and else nil.
func (t *table) own(row, column int) *grid.Cell {
	if row < 0 || row >= len(t.Rows) || column < t.Keys || column >= t.Width {
		return nil
	}
	if cell := t.Rows[row].Cells[column]; cell.Row == row && cell.Column == column {
		return cell
	}
	return nil
}

// single returns the one number of a cell that holds nothing else.
func (t *table) single(row, column int) (printed.Number, bool) {
	cell := t.own(row, column)
	if cell == nil || len(cell.Numbers) != 1 || strings.Trim(cell.Shape, "()%") != "#" {
		return printed.Number{}, false
	}
	return cell.Numbers[0].Number, true
}

func termAt(cell *grid.Cell, name string, n printed.Number) *reported.Term {
	return &reported.Term{Number: n, Name: name, Cell: positionOf(cell)}
}

func positionOf(cell *grid.Cell) reported.Cell {
	return reported.Cell{Row: cell.Row, Column: cell.Column}
}

// readSpelled hands the cells that hold words and numbers to the reader of prose.
func (t *table) readSpelled(ctx context.Context) {
	for r, row := range t.Rows {
		for c, cell := range row.Cells {
			if cell.Row != r || cell.Column != c {
				continue
			}
			t.HasNumbers = t.HasNumbers || c >= t.Keys && cell.IsNumeric()
			const sentence = 40
			if !strings.Contains(cell.Shape, "w") || len(cell.Numbers) == 0 || !strings.ContainsAny(cell.Text, "=<>≤≥") && (cell.IsNumeric() || len(cell.Numbers) < 3) && len(cell.Text) < sentence {
				continue
			}
			if strings.HasPrefix(cell.Shape, "#(#%w") && len(cell.Numbers) == 4 && !strings.Contains(cell.Shape, "=") {
				continue // an estimate and its interval, which its column judges
			}
			passages, _ := prose.Results(ctx, flow.Line(cell.Content), nil)
			for _, p := range passages {
				result := &p.Result
				result.PlaceAt(positionOf(cell))
				isPart := (result.P == nil) != (result.Statistic == nil) && result.Interval == nil && result.Error == nil
				if isPart && len(passages) == 1 && c >= t.Keys && len(cell.Text) < sentence {
					t.inCell[cell] = result
				} else {
					t.Spelled = append(t.Spelled, result)
				}
			}
		}
	}
}

// memo keeps the answers to a question that takes a pass over all rows.
type memo[K comparable] map[K]bool

func (m *memo[K]) of(key K, ask func() bool) bool {
	answer, ok := (*m)[key]
	if !ok {
		if *m == nil {
			*m = memo[K]{}
		}
		answer = ask()
		(*m)[key] = answer
	}
	return answer
}
