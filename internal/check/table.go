package check

import (
	"errors"
	"slices"
	"strings"

	"mkreport/internal/diag"
	"mkreport/internal/engine"
	"mkreport/internal/formula"
	"mkreport/internal/nearest"
	"mkreport/stats/result"
)

// pairing is a column of the printed table and its counterpart.
type pairing struct{ printed, computed *result.Column }

// comparison lines up a printed table with its recomputation.
type comparison struct {
	*Claim
	paper, computed *result.Table
	keys, columns   []pairing
	rows            []int // for each printed row, the computed one, or -1 if it has no numbers
}

func (claim *Claim) expandTable(e *engine.Evaluator) error {
	var errs diag.List
	t := comparison{Claim: claim}
	var err error
	t.computed, err = e.Table(claim.spec.Table)
	errs.Add(err)
	t.paper, err = e.Table(claim.spec.Printed.Formula)
	if errs.Add(err); errs != nil {
		return errs.Err()
	}
	if err := t.pairColumns(); err != nil {
		return err
	}
	t.rows = make([]int, t.paper.Len())
	for row := range t.rows {
		t.rows[row] = -1
		if slices.ContainsFunc(t.columns, func(p pairing) bool { return !isBlank(p.printed, row) }) && !errs.Add(t.findRow(row)) {
			for j := range t.columns {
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

func (t *comparison) pairColumns() error {
	counterpart := map[string]string{}
	for _, p := range t.spec.Columns {
		if _, err := t.paper.Column(p.From.Value); err != nil {
			return p.From.Wrap(err)
		}
		if _, err := t.computed.Column(p.To.Value); err != nil {
			return p.To.Wrap(err)
		}
		counterpart[p.From.Value] = p.To.Value
	}
	var pairs []pairing
	for _, column := range t.paper.Columns {
		name, mapped := counterpart[column.Name]
		if !mapped {
			name = column.Name
		}
		pairs = append(pairs, pairing{column, t.computed.Get(name)})
	}
	// A key is the printed column of its name, or else the first that has no counterpart.
	for _, key := range t.computed.Columns[:keyCount(t.computed)] {
		i := slices.IndexFunc(pairs, func(p pairing) bool { return p.computed == key })
		if i < 0 && len(pairs) > 0 && pairs[0].computed == nil {
			i = 0
		}
		if i < 0 {
			return t.spec.Printed.Errorf("the rows of %s are found by %q, but the printed table has no such column", t.spec.Table.Source, key.Name)
		}
		t.keys, t.Keys = append(t.keys, pairing{pairs[i].printed, key}), append(t.Keys, pairs[i].printed.Heading())
		pairs = slices.Delete(pairs, i, i+1)
	}
	for _, p := range pairs {
		switch name := p.printed.Name; {
		case p.computed != nil && p.printed.Origin == nil && p.printed.Len() > 0:
			return t.spec.Printed.Errorf("the column %q is computed, so it has no printed precision; `printed` names the table that was typed or read", name)
		case p.computed != nil:
			t.columns, t.Columns = append(t.columns, p), append(t.Columns, p.printed.Heading())
		case t.spec.Columns != nil:
			t.notef("The printed column %q has no counterpart in %s, and is not checked.", name, t.spec.Table.Source)
		default:
			return t.spec.Printed.Errorf("%s has no column %q%s; map the headings with columns: {%[2]s: …}", t.spec.Table.Source, name, nearest.Advice(name, t.computed.Names()))
		}
	}
	return nil
}

// keyCount returns how many leading columns it takes to tell the rows apart.
func keyCount(table *result.Table) int {
	count := len(table.KeyColumns())
	if table.Keys > 0 {
		return count
	}
	keys := make([]string, table.Len())
	for i, column := range table.Columns[:max(count, len(table.Columns)-1)] {
		distinct := map[string]bool{}
		for row := range keys {
			keys[row] += column.At(row).Key() + "\n"
			distinct[keys[row]] = true
		}
		if len(distinct) == len(keys) {
			return i + 1
		}
	}
	return count
}

func (t *comparison) findRow(row int) (err error) {
	found := t.computed.Value()
	for _, key := range t.keys {
		cell := key.printed.At(row)
		if cell.Kind() == result.KindUndefined {
			return key.printed.Errorf(row, "this row has numbers but no %s to find it by", key.printed.Name)
		}
		if found, err = found.Index(cell); err != nil {
			return key.printed.Errorf(row, "in %s, %w", t.spec.Table.Source, err)
		}
		if found.Row() == nil {
			return key.printed.Errorf(row, "in %s, no row has the key %s", t.spec.Table.Source, cell.Quoted())
		}
	}
	if t.rows[row], err = found.Row().Position(); err != nil {
		return t.keys[0].printed.Errorf(row, "in %s, %w", t.spec.Table.Source, err)
	}
	return nil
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
		c.Keys, c.path = append(c.Keys, key.printed.Text(row)), append(c.path, keyOf(key.computed.At(at).String()))
		c.Formula += "[" + key.computed.At(at).Quoted() + "]"
	}
	c.Formula, c.path = c.Formula+"."+formula.Quote(p.computed.Name), append(c.path, p.computed.Name)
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
