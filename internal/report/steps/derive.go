package steps

import (
	"slices"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/lists"
	"mkreport/internal/report/calc"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
)

// derive is `where` and `derive` together. It derives what the condition needs,
// filters, and then derives the rest, which may be undefined for the rows that are gone.
type derive struct {
	definitions []study.Definition
	where       *study.Formula
	group       []study.Text // in which functions of whole columns work
}

func (s derive) apply(r *Runner, t *result.Table) (*result.Table, error) {
	if s.where == nil || r.Move != nil { // a search repeats steps that have passed
		return s.compute(r, t)
	}
	before, trial := t.With(slices.Clone(t.Columns)), r.fork()
	after, err := s.compute(r, t)
	if err != nil {
		return nil, err
	}
	return after, s.checkAsWritten(trial, before, after)
}

func (s derive) compute(r *Runner, t *result.Table) (*result.Table, error) {
	original := t.Names()
	if err := r.PayForNames(len(s.definitions), len(original)); err != nil {
		return nil, err
	}
	exists := func(name string) bool { return slices.Contains(original, name) }
	order, err := calc.Ordered(s.definitions, nil, exists)
	if err != nil {
		return nil, err
	}
	needed := func(names []string) []int {
		positions, _ := calc.Ordered(s.definitions, append(names, ""), exists) // any cycle was found above
		return positions
	}
	// The groups' own columns come first, and are computed over all rows.
	d := deriving{derive: s, Runner: r, table: t, done: map[int]bool{}, ungrouped: needed(lists.Filter(study.Values(s.group), func(name string) bool { return !exists(name) }))}
	order = slices.Concat(d.ungrouped, order)
	if s.where != nil {
		early := needed(s.where.Names())
		switch {
		case slices.ContainsFunc(early, func(i int) bool { return exists(s.definitions[i].Name) }):
			early = order // an earlier formula may need the column that is replaced
		case !s.where.IsRowwise() || slices.ContainsFunc(early, func(i int) bool { return !s.definitions[i].IsRowwise() }):
			early = slices.Concat(d.ungrouped, early)
		}
		if err := d.add(early); err != nil {
			return nil, err
		}
		if err := d.filter(); err != nil {
			return nil, err
		}
	}
	if err := d.add(order); err != nil {
		return nil, err
	}
	sortAsWritten(d.table.Columns[len(original):], s.definitions)
	return d.table, nil
}

func sortAsWritten(columns []*result.Column, definitions []study.Definition) {
	written := map[string]int{}
	for i, d := range definitions {
		written[d.Name] = i
	}
	slices.SortFunc(columns, func(a, b *result.Column) int { return written[a.Name] - written[b.Name] })
}

// deriving is a derive in progress.
type deriving struct {
	derive
	*Runner
	table     *result.Table
	ungrouped []int // the definitions that the groups' columns need
	done      map[int]bool
	groups    *result.Groups
	by        []*result.Column // that gave those groups
}

// calculator returns the calculator for a formula, with the groups if it can use them.
func (d *deriving) calculator(f *study.Formula) (*calc.Calculator, error) {
	if d.derive.group == nil || f.IsRowwise() {
		return d.Calculator, nil
	}
	by, err := d.columns(d.table, d.derive.group)
	if err == nil && !slices.Equal(by, d.by) {
		d.by = by
		d.groups, err = d.Runner.group(d.table, by)
	}
	c := *d.Calculator
	c.Groups = d.groups
	return &c, err
}

func (d *deriving) filter() error {
	c, err := d.calculator(d.where)
	if err == nil {
		d.table, err = c.Filter(d.table, d.where)
	}
	if err != nil {
		return err
	}
	return d.Hold(calc.Cells(d.table.Columns...))
}

// add computes those definitions that are not done yet, and reports all errors that do not follow from another.
func (d *deriving) add(order []int) error {
	var errs diag.List
	failed := map[string]bool{}

	for _, i := range order {
		definition := d.definitions[i]
		switch {
		case d.done[i]:
		case errs != nil && (len(errs) > calc.MostErrors || slices.ContainsFunc(definition.Names(), func(name string) bool { return failed[name] })):
			failed[definition.Name] = true
		default:
			err := d.put(i)
			errs.Add(definition.Position.Wrap(err))
			failed[definition.Name] = err != nil
		}
		d.done[i] = true
	}
	return errs.Err()
}

// put computes one definition, whose column replaces any of its name.
func (d *deriving) put(i int) (err error) {
	definition, c := d.definitions[i], d.Calculator
	if !slices.Contains(d.ungrouped, i) {
		if c, err = d.calculator(definition.Formula); err != nil {
			return err
		}
	}
	column, err := c.Column(d.table, definition.Expr)
	if err != nil {
		return err
	}
	column = column.Named(definition.Name)
	if copied, bare := definition.Formula.Name(); bare {
		d.levels.undo(copied, column) // so that {dose_mg: dose} keeps the numbers of a factor
	}
	if at := slices.Index(d.table.Columns, d.table.Get(column.Name)); at >= 0 {
		d.table.Columns[at] = column
	} else {
		d.table.Columns = append(d.table.Columns, column)
	}
	d.levels.arrived(column.Name)
	d.levels.anticipate(d.table)
	return d.Hold(calc.Cells(column))
}

func (s derive) narrow(wanted []string) (step, []string) {
	reads := slices.Clone(wanted)
	for i := 0; i < len(reads); i++ {
		for _, d := range s.definitions {
			if d.Name != reads[i] {
				continue
			}
			if !d.IsRowwise() {
				return nil, nil
			}
			reads = append(reads, lists.Filter(d.Names(), func(name string) bool { return !slices.Contains(reads, name) })...)
		}
	}
	return derive{definitions: lists.Filter(s.definitions, func(d study.Definition) bool { return slices.Contains(reads, d.Name) })}, reads
}
