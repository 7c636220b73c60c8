package check

import (
	"context"
	"errors"
	"slices"
	"strings"

	"mkreport/internal/base/diag"
	"mkreport/internal/report/calc"
	"mkreport/internal/report/engine"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// pairing is a column of the printed table and its counterpart.
type pairing struct{ printed, computed *result.Column }

// comparison lines up a printed table with its recomputation.
type comparison struct {
	*Claim
	paper, computed *result.Table
	keys, columns   []pairing
	rows            []int            // for each printed row, the computed one, or -1 if it has no numbers
	byKeys          map[string][]int // the computed rows
}

func (claim *Claim) expandTable(ctx context.Context, e *engine.Evaluator) error {
	var errs diag.List
	t := comparison{Claim: claim}
	var err error
	t.computed, err = e.Table(claim.spec.Table)
	errs.Add(err)
	t.paper, err = e.Table(claim.spec.Printed.Formula)
	errs.Add(err)
	if errs != nil {
		return errs.Err()
	}
	if err := t.pairColumns(); err != nil {
		return err
	}
	const stepsPerKey, stepsPerCheck = 300, 5000
	if err := work.Spend(ctx, float64(stepsPerKey*len(t.keys)*t.computed.Len()+stepsPerCheck*len(t.columns)*t.paper.Len())); err != nil {
		return err
	}
	t.indexRows()
	t.rows = make([]int, t.paper.Len())
	for row := 0; row < len(t.rows) && len(errs) <= calc.MostErrors; row++ {
		t.rows[row] = -1
		if slices.ContainsFunc(t.columns, func(p pairing) bool { return !isBlank(p.printed, row) }) {
			err := t.findRow(row)
			errs.Add(err)
			for j := 0; err == nil && j < len(t.columns); j++ {
				errs.Add(t.addCell(row, j))
			}
		}
	}
	if errs == nil && claim.Checks == nil {
		return claim.spec.Printed.Errorf("%s has no numbers to check", claim.spec.Printed.Value)
	}
	return errs.Err()
}

// isBlank reports whether a printed cell is empty, or holds only a dash or dots.
func isBlank(column *result.Column, row int) bool {
	return column.At(row).Kind() == result.KindUndefined || strings.Trim(column.Text(row), "-–—−.… ") == ""
}

var errHere = errors.New("here")

func (t *comparison) addCell(row, j int) (err error) {
	p, at := t.columns[j], t.rows[row]
	c := &Check{Column: p.printed.Heading(), expr: t.spec.Table.Expr, Formula: t.spec.Table.Source}
	c.Source, c.Printed, c.Computed = t.Source, p.printed.Text(row), p.computed.At(at)
	if isBlank(p.printed, row) || c.Computed.Kind() == result.KindText && c.Computed == p.printed.At(row) {
		return nil
	}
	if c.Number, err = p.printed.Printed(row); err != nil {
		return p.printed.Errorf(row, "%w; list a cell that is not to be checked under `missing`, and part one with several numbers by `split`", err)
	}
	if _, err := p.computed.Number(at); err != nil {
		return err
	}
	place := diag.PositionOf(p.printed.Origin.Locate(row, errHere))
	c.File, c.Line = place.File, place.Line
	for _, key := range t.keys {
		c.Keys, c.keys = append(c.Keys, key.printed.Text(row)), append(c.keys, keyOf(key.computed.At(at).String()))
		c.Formula += "[" + key.computed.At(at).Quoted() + "]"
	}
	c.Formula, c.names = c.Formula+"."+result.QuoteName(p.computed.Name), []string{c.Column, p.printed.Name, p.computed.Name}
	c.Subject = c.Formula
	c.recompute = func(e *engine.Evaluator) (result.Value, error) { return e.Cell(t.spec.Table, at, p.computed.Name) }
	c.neighbours = func() []neighbour { return t.neighbours(row, j) }
	t.Checks = append(t.Checks, c)
	return nil
}

// neighbour is the computed value of a cell beside another.
type neighbour struct {
	where string
	value result.Value
}

func (t *comparison) neighbours(row, j int) (neighbours []neighbour) {
	for _, n := range []struct {
		where       string
		down, right int
	}{{"above", -1, 0}, {"below", 1, 0}, {"to the left", 0, -1}, {"to the right", 0, 1}} {
		at := t.rows[row] + n.down // where the printed table has no such row, the computed one's next
		if next := row + n.down; next >= 0 && next < len(t.rows) && t.rows[next] >= 0 {
			at = t.rows[next]
		}
		if column := j + n.right; column >= 0 && column < len(t.columns) && at >= 0 && at < t.computed.Len() {
			neighbours = append(neighbours, neighbour{n.where, t.columns[column].computed.At(at)})
		}
	}
	return neighbours
}
