package formula

import (
	"errors"
	"fmt"
	"slices"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/nearest"
	"mkreport/internal/report/formula/syntax"
	"mkreport/stats/result"
)

// constant is a literal.
type constant struct{ value result.Value }

func (c *constant) eval(*Frame) (result.Value, error) { return c.value, nil }

func (c *constant) block(f *Frame, out []float64) (result.Kind, bool) { return fillUniform(f, c, out) }

// path is a name and the steps from it.
type path struct {
	expr   *syntax.Expr
	node   *syntax.Node
	source Source // nil for a local
	slot   int
	steps  []Step
	keys   []term // nil, or for each step, the term that computes its key if one does
	fixed  bool   // whether value is known at compile time
	value  result.Value
	// lookedUp is the column of the cell that it leads to, if that is known at
	// compile time, or the column from which `each` has taken its value.
	lookedUp *result.Column
}

func (c *compiler) path(n *syntax.Node) (term, error) {
	p := &path{expr: c.Expr, node: n, slot: -1, steps: make([]Step, len(n.Operands))}
	for slot, name := range c.Locals {
		if name == n.Text {
			p.slot = slot
		}
	}
	var err error
	if p.slot >= 0 {
		c.slots = append(c.slots, p.slot)
	} else if p.source, err = c.bind(n); err != nil {
		return nil, err
	}
	for i, step := range n.Operands {
		switch step.Kind {
		case syntax.FieldNode:
			p.steps[i] = Step{result.Text(step.Text), true}
		case syntax.LiteralNode:
			p.steps[i].Key = step.Value
		default:
			if p.keys == nil {
				p.keys = make([]term, len(p.steps))
			}
			if p.keys[i], err = c.compile(step); err != nil {
				return nil, err
			}
		}
	}
	p.fixed = p.source != nil && p.keys == nil
	if p.fixed {
		p.value, err = p.follow(nil, p.steps)
		c.private = c.private || p.value.IsPrivate()
		if n.IsName() && n.Text == c.Each && p.value.IsScalar() {
			p.lookedUp = c.EachAmong
		} else if p.value.Kind() == result.KindText && !c.Passing {
			// A text that a sweep has computed may rightly be the same in all its rows.
			if cell, ok := p.cell(&Frame{}); ok && (cell.Table.Private || cell.Column.Origin != nil || cell.Column == cell.Table.Columns[0]) {
				p.lookedUp = cell.Column
			}
		}
		return p, err
	}
	c.cost += lookupCost * float64(len(p.steps))
	if p.source != nil && !c.Passing {
		c.lookup(p)
	}
	return p, nil
}

// lookup notes the table in which a path finds a cell by a computed key. Such
// cells are records, however the keys were made.
func (c *compiler) lookup(p *path) {
	value, _ := p.source(p.steps[:slices.IndexFunc(p.keys, func(key term) bool { return key != nil })]) // any error is met again
	table := value.Table()
	if row := value.Row(); row != nil {
		table = row.Table
	}
	if table == nil {
		return
	}
	if last := p.steps[len(p.steps)-1]; last.Field {
		p.lookedUp = table.Get(last.Key.String())
	}
	if table.Private {
		c.private, c.lookups = true, append(c.lookups, p.node.Text)
	}
}

func (c *compiler) bind(n *syntax.Node) (Source, error) {
	if columns, ok := c.Env.(withColumns); ok {
		if c.Summaries != nil && c.Summaries.Has(n.Text) {
			return withColumns{table: c.Summaries}.Bind(n.Text)
		}
		c.own = c.own || columns.table.Has(n.Text)
	}
	if source, err := c.Env.Bind(n.Text); source != nil || err != nil {
		if err != nil && diag.PositionOf(err).File == "" {
			err = c.Fail(n, err)
		}
		return source, err
	}
	builtIn := result.Result{Fields: constants}
	if value, ok := builtIn.Get(n.Text); ok {
		return Known(value), nil
	}
	known := slices.Concat(c.Locals, c.Env.Names())
	if whole := c.Text(n); slices.Contains(known, whole) {
		return nil, c.Failf(n, "unknown name %q; write `%s` in back quotes", n.Text, whole)
	}
	if n.Text == "e" {
		return nil, c.Failf(n, `unknown name "e"; write exp(x) for e^x`)
	}
	if n.Text == "NA" {
		return nil, c.Failf(n, `unknown name "NA"; test for a missing cell with missing(…), or give one as in x > 0 ? x : NA`)
	}
	if _, ok := nearest.Find(n.Text, builtIn.Names()); ok && len(n.Text) > 2 {
		known = append(known, builtIn.Names()...)
	}
	return nil, c.Failf(n, "%w", result.NameError(fmt.Sprintf("unknown name %q%s", n.Text, nearest.Advice(n.Text, known))))
}

func (p *path) follow(f *Frame, steps []Step) (value result.Value, err error) {
	if p.source != nil {
		value, err = p.source(steps)
	} else {
		value, err = Walk(f.Locals[p.slot], steps)
	}
	if _, placed := errors.AsType[*diag.Error](err); err != nil && !placed {
		err = p.expr.Failf(p.node, "%s: %w", p.expr.Text(p.node), err)
	}
	return value, err
}

// resolve computes the keys. A missing key leads to a missing value.
func (p *path) resolve(f *Frame) (steps []Step, complete bool, err error) {
	steps = slices.Clone(p.steps)
	for i, key := range p.keys {
		if key == nil {
			continue
		}
		steps[i].Key, err = key.eval(f)
		if err != nil || steps[i].Key.Kind() == result.KindUndefined {
			return nil, false, err
		}
	}
	return steps, true, nil
}

// target returns what the path leads to, which may be a whole column.
func (p *path) target(f *Frame) (result.Value, error) {
	switch {
	case p.fixed:
		return p.value, nil
	case len(p.steps) == 0:
		return f.Locals[p.slot], nil
	}
	steps, complete, err := p.resolve(f)
	if !complete {
		return result.Value{}, err
	}
	return p.follow(f, steps)
}

func (p *path) eval(f *Frame) (result.Value, error) { return cellOf(f, p, p.expr, p.node) }

func (p *path) block(f *Frame, out []float64) (result.Kind, bool) {
	if f.points.values != nil && p.slot == f.points.slot {
		copy(out, f.points.values)
		return result.KindNumber, true
	}
	if p.keys != nil {
		return fillUniform(f, p, out)
	}
	value, _ := p.target(f) // fillUniform meets any error again
	return blockOf(f, p, value, out)
}

// cell finds the cell that the path's present value came from.
func (p *path) cell(f *Frame) (Cell, bool) {
	if value, _ := p.target(f); value.Column() != nil {
		return Cell{Column: value.Column(), Row: f.row}, f.row != noRow
	}
	steps, _, _ := p.resolve(f)
	root, err := p.follow(f, nil)
	if err != nil {
		return Cell{}, false
	}
	return FindCell(root, steps)
}

// Cell reports which cell the formula is a path to, if it is one.
func (p *Program) Cell(f *Frame) (Cell, bool) {
	if path, ok := p.root.(*path); ok {
		return path.cell(f)
	}
	return Cell{}, false
}
