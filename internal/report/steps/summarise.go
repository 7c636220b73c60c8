package steps

import (
	"mkreport/internal/report/calc"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
)

// summarise gives one row for each group, keyed by the group's columns.
type summarise struct {
	definitions []study.Definition
	group       []study.Text
	earlier     []*study.Formula // that apply before it
}

func (summarise) narrow([]string) (step, []string) { return nil, nil }

func (s summarise) apply(r *Runner, t *result.Table) (*result.Table, error) {
	if err := s.checkAsWritten(); err != nil {
		return nil, err
	}
	by, err := r.columns(t, s.group)
	if err != nil {
		return nil, err
	}
	groups, err := r.group(t, by)
	if err != nil {
		return nil, err
	}
	summaries := newRows(t, t.With(by).Select(groups.Firsts()).Columns)
	if by == nil {
		summaries.Columns = []*result.Column{result.Missing("", 1)} // so that there is a row
	}
	keys := len(summaries.Columns)
	order, err := calc.Ordered(s.definitions, nil, t.Has)
	if err != nil {
		return nil, err
	}
	c := r.Over(t)
	c.Groups, c.Summaries = groups, summaries
	for _, i := range order {
		d := s.definitions[i]
		if summaries.Has(d.Name) {
			return nil, d.Errorf("%q is a column of `group`; give the summary another name", d.Name)
		}
		program, err := c.Compile(d.Expr)
		if err != nil {
			return nil, err
		}
		column, err := program.Over(c.Frame(), summaries)
		if err == nil {
			err = r.Hold(calc.Cells(column))
		}
		if err != nil {
			return nil, d.Position.Wrap(err)
		}
		summaries.Columns = append(summaries.Columns, column.Named(d.Name))
	}
	sortAsWritten(summaries.Columns[keys:], s.definitions)
	summaries.Columns, summaries.Keys = summaries.Columns[keys-len(by):], len(by)
	return summaries, nil
}
