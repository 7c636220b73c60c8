package check

import (
	"context"
	"fmt"
	"slices"

	"mkreport/internal/base/diag"
	"mkreport/internal/report/engine"
	"mkreport/internal/report/study"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// mostCells is the size above which a table is taken for records, and not for a printed one.
const mostCells = 1000

// findCellSlips looks, in each small table that several differences rest on, for
// a slip in one cell that would explain them.
func findCellSlips(ctx context.Context, e *engine.Evaluator, claims []*Claim) error {
	if !slices.ContainsFunc(claims, (*Claim).wantsHint) {
		return nil
	}
	entries, resting, err := restingOn(ctx, e, claims, func(*study.Entry) bool { return true })
	for i := 0; i < len(entries) && err == nil; i++ {
		if checks := resting[entries[i]]; len(wantingHints(checks)) > 1 {
			for _, table := range e.TypedTables(entries[i]) {
				if err == nil && table.Table.Len()*len(table.Table.Columns) <= mostCells {
					err = searchTable(ctx, e, table, checks)
				}
			}
		}
	}
	return err
}

// searchTable reports likely typos in a table. A table has many possible typos, so
// one is reported only if it explains several numbers and no other does as well.
func searchTable(ctx context.Context, e *engine.Evaluator, table engine.TypedTable, resting []*Check) error {
	var candidates []*trial
	near, retyping := map[*Check]map[wide.Number]bool{}, e.Retyping(ctx, table.Source)
	for j, column := range table.Table.Columns {
		for row := 0; row < column.Len() && column.Origin != nil; row++ {
			s := cellSuspect(table, j, row, retyping)
			if s == nil {
				continue
			}
			moved, err := s.moves(ctx, resting)
			var found []*trial
			if moved != nil && err == nil {
				found, err = s.trials(ctx, moved, near)
			}
			if err != nil {
				return err
			}
			candidates = append(candidates, found...)
		}
	}
	slices.SortStableFunc(candidates, byExplained)
	for _, t := range candidates {
		rival := func(other *trial) bool {
			return other != t && len(other.explained) >= len(t.explained) && slices.Contains(other.explained, t.explained[0])
		}
		telling := func(c *Check) bool { return c.Number.Precision() > 2 && len(near[c]) <= mostNear }
		if (len(t.explained) > 2 || len(t.explained) == 2 && slices.ContainsFunc(t.explained, telling)) && !slices.ContainsFunc(candidates, rival) {
			t.tell()
		}
	}
	return nil
}

// moves returns the checks that depend on the cell, or none unless several of those differ.
func (s *suspect) moves(ctx context.Context, resting []*Check) ([]*Check, error) {
	const stepsPerCheck = 2000
	variant := s.with(s.typed.Value.Add(wide.Pow10(float64(s.typed.Place()))))
	moved := func(checks []*Check) (moved []*Check, err error) {
		err = work.Spend(ctx, stepsPerCheck*float64(len(checks)))
		for i := 0; i < len(checks) && err == nil; i++ {
			value, failure := checks[i].recompute(variant)
			if value != checks[i].Computed && !checks[i].Statement {
				moved = append(moved, checks[i])
			}
			err = fatalOnly(failure)
		}
		return moved, err
	}
	if differing, err := moved(wantingHints(resting)); len(differing) < 2 || err != nil {
		return nil, err
	}
	return moved(resting)
}

// cellSuspect returns the suspect in a cell, or nil if it holds no number.
func cellSuspect(table engine.TypedTable, j, row int, retyping func(*result.Table) *engine.Evaluator) *suspect {
	column, key := table.Table.Columns[j], table.Table.Columns[0]
	typed, err := column.Printed(row)
	if err != nil || column.At(row).Kind() != result.KindNumber || typed.Relation != printed.Equal {
		return nil
	}
	s := &suspect{typed: typed, name: table.Entry.Name}
	if table.Typed != nil {
		s.name += "." + table.Typed.Name
	}
	// What is typed into the study, or marked as printed, is no record.
	data := table.Entry.Data
	inPrivateFile := data != nil && data.File != nil && !data.Public
	s.private = inPrivateFile && !slices.Contains(study.Values(data.Rounded), column.Name)
	if place := diag.PositionOf(column.Origin.Locate(row, errHere)); inPrivateFile || j == 0 {
		s.name = fmt.Sprintf("the %s at line %d of %s", column.Name, place.Line, place.File)
	} else {
		s.name += fmt.Sprintf("[%s, %s]", key.At(row).Quoted(), result.Text(column.Name).Quoted())
	}
	s.with = func(x wide.Number) *engine.Evaluator {
		var cells result.Builder
		for i := range column.Len() {
			if i == row {
				cells.Append(result.Number(x))
			} else {
				cells.Append(column.At(i))
			}
		}
		columns := slices.Clone(table.Table.Columns)
		columns[j] = cells.Column(column.Name).Labelled(column.Label)
		columns[j].Origin = retypedCell{column.Origin, row, typed.Like(x)}
		return retyping(table.Table.With(columns))
	}
	return s
}

// retypedCell is the origin of a column in which one cell was typed otherwise.
type retypedCell struct {
	result.Origin
	row    int
	number printed.Number
}

func (c retypedCell) Printed(row int) (printed.Number, error) {
	if row == c.row {
		return c.number, nil
	}
	return c.Origin.Printed(row)
}
