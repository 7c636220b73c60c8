// Package steps turns the source of a dataset into the dataset.
//
// Each key of a dataset is a step from a table to a table, and [Of] lists them in
// the one order in which they apply. A table knows which rows of its source it
// holds, so a step that works row by row can be run again for one row alone.
package steps

import (
	"cmp"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/report/calc"
	"mkreport/internal/report/study"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// step is one key of a dataset.
type step interface {
	// apply returns the table after the step. It may change the table's list of
	// columns, but not the columns.
	apply(r *Runner, t *result.Table) (*result.Table, error)
	// narrow returns the part of the step that the wanted columns of one row need,
	// and the columns that this part reads. The step is nil if those cells depend
	// on other rows.
	narrow(wanted []string) (part step, reads []string)
}

// List is the steps of a dataset, in order.
type List struct {
	data  *study.Data
	steps []keyedStep
}

type keyedStep struct {
	step
	key string // of a step that can change the rows
}

// Of returns the steps of a dataset.
func Of(data *study.Data) *List {
	l := &List{data: data}
	add := func(given bool, key string, s step) {
		if given {
			l.steps = append(l.steps, keyedStep{s, key})
		}
	}
	where := ""
	if data.Where != nil {
		where = "where"
	}
	add(true, "", rename(data.Rename))
	add(data.Joins != nil, "join", join(data.Joins))
	add(data.Longer != nil, "longer", longer{data.Longer})
	add(data.Split != nil, "", split(data.Split))
	add(data.Rounded != nil, "", rounded(data.Rounded))
	add(data.Where != nil || data.Derive != nil, where, derive{data.Derive, data.Where, data.Group})
	add(data.Summarise != nil || data.Wider != nil, "", levels{listed: data.Levels})
	add(data.Summarise != nil, "summarise", summarise{data.Summarise, data.Group, rowFormulas(data)})
	add(data.Wider != nil, "wider", wider{data.Wider})
	add(data.Levels != nil, "", levels{data.Levels, true})
	add(data.Sort != nil, "", sorting(data.Sort))
	add(data.Labels != nil, "", labels(data.Labels))
	add(data.Select != nil, "", selection(data.Select))
	add(true, "", privacy(data.Public))
	return l
}

// Narrow returns the steps that compute the wanted columns of one row from the
// same row of the source, and the columns that they may read there. It returns
// nil if those cells depend on other rows. The row stays, whatever `where` says.
func (l *List) Narrow(wanted []string) (narrowed *List, reads []string) {
	narrowed, reads = &List{data: new(study.Data), steps: make([]keyedStep, len(l.steps))}, wanted
	for i, s := range slices.Backward(l.steps) {
		part, more := s.narrow(reads)
		if part == nil {
			return nil, nil
		}
		narrowed.steps[i].step, reads = part, slices.Concat(reads, more)
	}
	return narrowed, reads
}

// Runner applies steps.
type Runner struct {
	*calc.Calculator
	// Move, if set, gives each cell of a rounded column another value.
	Move func(column string, row int, number *printed.Number) result.Value
	// Printed, if set, keeps the cells of rounded columns as they were printed,
	// for a search that runs the steps on one source again and again.
	Printed map[string][]*printed.Number

	levels earlyLevels
}

// Run applies the steps to a source, which it does not change.
func (r *Runner) Run(list *List, source *result.Table) (t *result.Table, err error) {
	const stepsPerColumn = 200
	if err := work.Spend(r.Context, stepsPerColumn*float64(len(source.Columns))); err != nil {
		return nil, err
	}
	t = source.With(slices.Clone(source.Columns))
	t.Steps = []result.StepCount{{Name: "source", Before: t.Len(), After: t.Len()}}
	r.levels = earlyLevels{listed: list.data.Levels, seen: map[string]*result.Column{}}
	for _, d := range slices.Concat(list.data.Derive, list.data.Summarise) {
		r.levels.awaited = append(r.levels.awaited, d.Name)
	}
	for _, s := range list.steps {
		before := t
		if t, err = s.apply(r, t); err != nil {
			return nil, cmp.Or(usedTooEarly(list.data, before), usedTooLate(s.step, source, before), err)
		}
		if s.key != "" {
			t.Steps = append(t.Steps, result.StepCount{Name: s.key, Before: before.Len(), After: t.Len()})
		}
		r.levels.anticipate(t)
	}
	return t, nil
}

// rowFormulas lists the formulas of `derive` and `where`.
func rowFormulas(data *study.Data) []*study.Formula {
	formulas := lists.Map(data.Derive, func(d study.Definition) *study.Formula { return d.Formula })
	if data.Where != nil {
		formulas = append(formulas, data.Where)
	}
	return formulas
}

// usedTooEarly explains a failure by a formula that names a column which only a
// later step makes. It returns nil if there is none in the table at hand.
func usedTooEarly(data *study.Data, t *result.Table) error {
	later := map[string]string{}
	for _, d := range data.Summarise {
		later[d.Name] = "summarise"
	}
	if w := data.Wider; w != nil && t.Has(w.Names.Value) {
		for _, level := range t.Get(w.Names.Value).AllLevels() {
			later[level] = "wider"
			for _, values := range w.Values {
				later[values.Value+"_"+level] = "wider"
			}
		}
	}
	for _, d := range data.Derive {
		delete(later, d.Name)
	}
	for _, f := range rowFormulas(data) {
		for _, name := range f.Names() {
			if later[name] != "" && !t.Has(name) {
				return f.Errorf("%q is made by `%s`, which applies after `where` and `derive`; use it in another dataset that is `from` this one", name, later[name])
			}
		}
	}
	return nil
}

// usedTooLate explains a failure of `select` by a column that an earlier step took away.
func usedTooLate(s step, source, t *result.Table) error {
	names, _ := s.(selection)
	for _, name := range names {
		if source.Has(name.Value) && !t.Has(name.Value) {
			return name.Errorf("%q is gone by now, since `select` applies last; to choose columns first, put the other steps in another dataset that is `from` this one", name.Value)
		}
	}
	return nil
}

// newRows returns a table whose rows are made from those of t, but are not the same rows.
func newRows(t *result.Table, columns []*result.Column) *result.Table {
	private := t.Private || slices.ContainsFunc(t.Columns, func(c *result.Column) bool { return c.Private })
	return &result.Table{Columns: columns, Private: private, Notes: t.Notes, Steps: t.Steps}
}

func (r *Runner) column(t *result.Table, name study.Text) (*result.Column, error) {
	i, err := r.find(t, name)
	if err != nil {
		return nil, err
	}
	return t.Columns[i], nil
}

func (r *Runner) columns(t *result.Table, names []study.Text) (columns []*result.Column, err error) {
	for _, name := range names {
		column, err := r.column(t, name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(columns, column) {
			return nil, name.Errorf("%q is named twice", name.Value)
		}
		columns = append(columns, column)
	}
	return columns, nil
}

func (r *Runner) group(t *result.Table, by []*result.Column) (*result.Groups, error) {
	if err := r.payForRows(t.Len() * len(by)); err != nil {
		return nil, err
	}
	return result.Group(t.Len(), by)
}

// payForRows charges for hashing or sorting a number of cells.
func (r *Runner) payForRows(cells int) error { return work.Spend(r.Context, 30*float64(cells)) }

// find returns the position of a column. It charges for the search, and so
// refuses a step with tens of thousands of names.
func (r *Runner) find(t *result.Table, name study.Text) (int, error) {
	column, err := t.Column(name.Value)
	if err == nil {
		err = r.PayForNames(1, len(t.Columns))
	}
	return slices.Index(t.Columns, column), name.Wrap(err)
}
