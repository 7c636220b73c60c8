package steps

import (
	"slices"
	"strings"

	"mkreport/internal/base/lists"
	"mkreport/internal/files/dataset"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
)

// rename gives columns new names, all at once.
type rename []study.Pair

func (s rename) apply(r *Runner, t *result.Table) (*result.Table, error) {
	columns := slices.Clone(t.Columns)
	for _, p := range s {
		if !t.Has(p.From.Value) && t.Has(p.To.Value) {
			return nil, p.From.Errorf("there is no column %q; the old name comes first, as in {%[2]s: %[1]s}", p.From.Value, p.To.Value)
		}
		i, err := r.find(t, p.From)
		if err != nil {
			return nil, err
		}
		columns[i] = columns[i].Named(p.To.Value)
	}
	t.Columns = columns
	names := t.Names()
	for _, p := range s {
		if slices.Contains(names[slices.Index(names, p.To.Value)+1:], p.To.Value) {
			return nil, p.To.Errorf("two columns would be named %q", p.To.Value)
		}
	}
	return t, nil
}

func (s rename) narrow([]string) (step, []string) {
	return s, lists.Map(s, func(p study.Pair) string { return p.From.Value })
}

// split parts cells such as "0.04** (0.02)" into a column for each number.
type split []study.Listed

func (s split) apply(r *Runner, t *result.Table) (*result.Table, error) {
	for _, whole := range s {
		i, err := r.find(t, whole.Column)
		if err != nil {
			return nil, err
		}
		for _, name := range whole.Items {
			if name.Value != whole.Column.Value && t.Has(name.Value) {
				return nil, name.Errorf("there is a column %q already", name.Value)
			}
		}
		parts, err := dataset.Split(t.Columns[i], study.Values(whole.Items))
		if err != nil {
			return nil, whole.Column.Wrap(err)
		}
		t.Columns = slices.Replace(t.Columns, i, i+1, parts...)
	}
	return t, nil
}

func (s split) narrow(wanted []string) (part step, reads []string) {
	s = lists.Filter(s, func(whole study.Listed) bool {
		return slices.ContainsFunc(whole.Items, func(name study.Text) bool { return slices.Contains(wanted, name.Value) })
	})
	for _, whole := range s {
		reads = append(reads, whole.Column.Value)
	}
	return s, reads
}

// labels gives columns their headings.
type labels []study.Pair

func (s labels) apply(r *Runner, t *result.Table) (*result.Table, error) {
	for _, p := range s {
		i, err := r.find(t, p.From)
		if err != nil {
			return nil, err
		}
		t.Columns[i] = t.Columns[i].Named(p.From.Value).Labelled(p.To.Value)
	}
	return t, nil
}

func (labels) narrow([]string) (step, []string) { return labels(nil), nil }

// selection keeps some columns, in its own order, or leaves out those written as -name.
type selection []study.Text

func (s selection) apply(r *Runner, t *result.Table) (*result.Table, error) {
	if s == nil {
		return t, nil
	}
	names, leftOut := slices.Clone(s), 0
	for i, name := range s {
		if bare, ok := strings.CutPrefix(name.Value, "-"); ok && !t.Has(name.Value) {
			names[i].Value, leftOut = bare, leftOut+1
		}
	}
	columns, err := r.columns(t, names)
	switch {
	case err != nil:
		return nil, err
	case leftOut == len(s) && leftOut < len(t.Columns):
		columns = lists.Filter(t.Columns, func(c *result.Column) bool { return !slices.Contains(columns, c) })
	case leftOut > 0:
		return nil, s[0].Errorf("list either the columns to keep, or some to leave out, each after a minus")
	}
	if keys := t.KeyColumns(); len(columns) < len(keys) || !slices.Equal(keys, columns[:len(keys)]) {
		t.Keys = 1
	}
	t.Columns = columns
	return t, nil
}

func (selection) narrow([]string) (step, []string) { return selection(nil), nil }

// privacy makes a table private if any of its columns is. Where it is true, the
// author has made the table public, and so all that is derived from it.
type privacy bool

func (public privacy) apply(_ *Runner, t *result.Table) (*result.Table, error) {
	for i, column := range t.Columns {
		t.Private = (t.Private || column.Private) && !bool(public)
		if public {
			t.Columns[i] = column.Named(column.Name)
			t.Columns[i].Private = false
		}
	}
	return t, nil
}

func (public privacy) narrow([]string) (step, []string) { return public, nil }
