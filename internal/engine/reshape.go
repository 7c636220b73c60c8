package engine

import (
	"slices"

	"mkreport/internal/dataset"
	"mkreport/internal/formula"
	"mkreport/internal/nearest"
	"mkreport/internal/study"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// reshaping applies a dataset's keys to its source.
type reshaping struct {
	*Evaluator
	entry    *study.Entry
	table    *result.Table // with a list of columns of its own
	firstRow int           // the place of its first row in the whole source
	kept     []int         // the rows that `where` kept
}

func (r *reshaping) run(where *study.Formula) error {
	data := r.entry.Data
	const stepsPerColumn = 200
	if err := work.Spend(r.ctx, stepsPerColumn*float64(len(r.table.Columns))); err != nil {
		return err
	}
	for _, step := range []func(*study.Data) error{
		r.rename, r.split, r.round, func(*study.Data) error { return r.deriveAndFilter(data.Derive, where) }, r.order, r.label, r.choose,
	} {
		if err := step(data); err != nil {
			return err
		}
	}
	private := r.table.Private || slices.ContainsFunc(r.table.Columns, func(c *result.Column) bool { return c.Private })
	r.table.Private = private && !data.Public
	return nil
}

// find returns the position of a column.
func (r *reshaping) find(name study.Text) (int, error) {
	column, err := r.table.Column(name.Value)
	return slices.Index(r.table.Columns, column), name.Wrap(err)
}

// change replaces a column by a copy that edit has changed.
func (r *reshaping) change(name study.Text, edit func(*result.Column) error) error {
	i, err := r.find(name)
	if err != nil {
		return err
	}
	r.table.Columns[i] = renamed(r.table.Columns[i], name.Value)
	return edit(r.table.Columns[i])
}

// put replaces the column of the same name, or else appends.
func (r *reshaping) put(column *result.Column) {
	if i := slices.Index(r.table.Names(), column.Name); i >= 0 {
		r.table.Columns[i] = column
	} else {
		r.table.Columns = append(r.table.Columns, column)
	}
}

func (r *reshaping) rename(data *study.Data) error {
	columns := slices.Clone(r.table.Columns)
	for _, p := range data.Rename {
		i, err := r.find(p.From)
		if err != nil {
			return err
		}
		columns[i] = renamed(columns[i], p.To.Value)
	}
	r.table.Columns = columns
	for _, p := range data.Rename {
		if names := r.table.Names(); slices.Contains(names[slices.Index(names, p.To.Value)+1:], p.To.Value) {
			return p.To.Errorf("two columns would be named %q", p.To.Value)
		}
	}
	return nil
}

func (r *reshaping) split(data *study.Data) error {
	for _, split := range data.Split {
		i, err := r.find(split.Column)
		if err != nil {
			return err
		}
		var names []string
		for _, name := range split.Items {
			if names = append(names, name.Value); name.Value != split.Column.Value && r.table.Has(name.Value) {
				return name.Errorf("there is a column %q already", name.Value)
			}
		}
		parts, err := dataset.Split(r.table.Columns[i], names)
		if err != nil {
			return split.Column.Wrap(err)
		}
		r.table.Columns = slices.Replace(r.table.Columns, i, i+1, parts...)
	}
	return nil
}

// round moves the cells of rounded columns, in a variant that asks for that.
func (r *reshaping) round(data *study.Data) error {
	for _, name := range data.Rounded {
		i, err := r.find(name)
		if err != nil {
			return err
		}
		column := r.table.Columns[i]
		if column.Origin == nil && column.Len() > 0 {
			return name.Errorf("%q is computed, so it has no printed precision; mark the columns that it comes from", name.Value)
		}
		if r.move == nil {
			continue
		}
		const stepsPerCell = 500
		if err := work.Spend(r.ctx, stepsPerCell*float64(column.Len())); err != nil {
			return err
		}
		var cells result.Builder
		for row := range column.Len() {
			cell := column.At(row)
			if number, err := column.Printed(row); err == nil && cell.Kind() == result.KindNumber && number.Value.IsFinite() {
				if x, _ := cell.Number(); x.Sign() != number.Value.Sign() {
					number = number.Neg() // an accountant's (800)
				}
				cell = r.moved(Input{r.entry.Name, name.Value, r.firstRow + row}, number)
			}
			cells.Append(cell)
		}
		moved := cells.Column(column.Name)
		moved.Origin, moved.Doubt, r.table.Columns[i] = column.Origin, column.Doubt, moved
	}
	return nil
}

// deriveAndFilter derives what the condition needs, filters, and then derives
// the rest, which may be undefined for the rows that are gone.
func (r *reshaping) deriveAndFilter(definitions []study.Definition, where *study.Formula) error {
	original := r.table.Names()
	exists := func(name string) bool { return slices.Contains(original, name) }
	order, err := ordered(definitions, nil, exists)
	if err != nil {
		return err
	}
	var early []int
	if where != nil {
		early, _ = ordered(definitions, append(where.Names(), ""), exists) // any cycle was found above
		if slices.ContainsFunc(early, func(i int) bool { return exists(definitions[i].Name) }) {
			early = order // an earlier formula may need the column that is replaced
		}
		if err := r.derive(definitions, early); err != nil {
			return err
		}
		if err := r.keep(where); err != nil {
			return err
		}
	}
	if err := r.derive(definitions, slices.DeleteFunc(slices.Clone(order), func(i int) bool { return slices.Contains(early, i) })); err != nil {
		return err
	}
	written := func(c *result.Column) int {
		return slices.IndexFunc(definitions, func(d study.Definition) bool { return d.Name == c.Name })
	}
	slices.SortFunc(r.table.Columns[len(original):], func(a, b *result.Column) int { return written(a) - written(b) })
	return nil
}

func (r *reshaping) derive(definitions []study.Definition, order []int) error {
	for _, i := range order {
		d := definitions[i]
		if err := r.hold(float64(r.table.Len())); err != nil {
			return d.Position.Wrap(err)
		}
		column, err := r.column(r.table, d.Expr, formula.Scope{Env: r.Evaluator}, r.frame())
		if err != nil {
			return err
		}
		r.put(renamed(column, d.Name))
	}
	return nil
}

func (r *reshaping) keep(where *study.Formula) error {
	rows, note, err := r.filter(r.table, where)
	if err == nil {
		err = r.hold(float64(len(rows)) * float64(len(r.table.Columns)))
	}
	if err != nil {
		return err
	}
	if len(rows) == 0 && r.table.Len() > 0 {
		note = "No row meets the condition."
	}
	if r.table, r.kept = r.table.Select(rows), rows; note != "" {
		r.table.Notes = append(r.table.Notes, note)
	}
	return nil
}

// order sets levels. Listing a column's categories also settles any doubt about them.
func (r *reshaping) order(data *study.Data) error {
	for _, listed := range data.Levels {
		err := r.change(listed.Column, func(column *result.Column) error {
			column.Doubt, column.Levels, column.LevelLabels = nil, []string{}, map[string]string{}
			typed := map[string]string{}
			for _, level := range listed.Items {
				typed[result.Text(level.Value).Key()], column.Levels = level.Value, append(column.Levels, level.Value)
			}
			factor, _ := column.Factor() // it fails only by a doubt
			for code, level := range factor.Levels {
				as, ok := typed[result.Text(level).Key()]
				if !ok {
					row := slices.IndexFunc(factor.Codes, func(c int32) bool { return int(c) == code })
					return column.Errorf(row, "%q in column %q is not among its levels (%s)%s", level, column.Name, listed.Column.Position, nearest.Advice(level, column.Levels))
				}
				if label := listed.Labels[as]; label != "" {
					column.LevelLabels[level] = label
				}
			}
			return nil
		})
		if err != nil {
			return listed.Column.Wrap(err)
		}
	}
	return nil
}

func (r *reshaping) label(data *study.Data) error {
	for _, label := range data.Labels {
		if err := r.change(label.Column, func(column *result.Column) error { column.Label = label.Heading; return nil }); err != nil {
			return err
		}
	}
	return nil
}

func (r *reshaping) choose(data *study.Data) error {
	var columns []*result.Column
	for _, name := range data.Select {
		i, err := r.find(name)
		if err != nil {
			return err
		}
		columns = append(columns, r.table.Columns[i])
	}
	if columns == nil {
		return nil
	}
	if keys := r.table.KeyColumns(); len(columns) < len(keys) || !slices.Equal(keys, columns[:len(keys)]) {
		r.table.Keys = 1
	}
	r.table.Columns = columns
	return nil
}
