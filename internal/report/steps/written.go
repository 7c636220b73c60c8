package steps

import (
	"maps"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
)

// The keys of a dataset apply in one order, but people read them from the top.
// Where the two orders give different data, the study is refused.

func isAbove(a, b *study.Formula) bool {
	return a.Line < b.Line || a.Line == b.Line && a.Column < b.Column
}

// checkAsWritten compares the table that the step made of before with the one that the written order gives.
func (s derive) checkAsWritten(r *Runner, before, after *result.Table) error {
	for _, d := range s.definitions {
		if isAbove(s.where, d.Formula) && before.Has(d.Name) && slices.Contains(s.where.Names(), d.Name) {
			others := lists.Filter(s.definitions, func(other study.Definition) bool { return other.Name != d.Name })
			if written := r.try(before, derive{others, s.where, s.group}); written != nil && !haveSameRows(written, after) {
				return s.where.Errorf("this sees %q after `derive` has replaced it, and would keep other rows before; give the new column another name, or write `where` below `derive` if it means the new values", d.Name)
			}
		}
	}
	acrossRows := lists.Filter(s.definitions, func(d study.Definition) bool {
		return isAbove(d.Formula, s.where) && (d.UsesOrder() || s.group != nil && !d.IsRowwise())
	})
	if len(acrossRows) == 0 || after.Len() == before.Len() {
		return nil
	}
	written := r.try(before, derive{definitions: s.definitions, group: s.group}, derive{where: s.where, group: s.group})
	for _, d := range acrossRows {
		if written != nil && !areEqual(written.Get(d.Name), after.Get(d.Name)) {
			return d.Errorf("this sees only the rows that `where` keeps, and would give other values from all; filter in another dataset that is `from` this one, or write `where` above `derive` if it is to apply first")
		}
	}
	return nil
}

// fork returns a runner whose steps leave no trace in r.
func (r *Runner) fork() *Runner {
	forked := *r
	forked.levels.awaited, forked.levels.seen = slices.Clone(r.levels.awaited), maps.Clone(r.levels.seen)
	return &forked
}

// try returns what some steps would make of a table, or nil if they would fail.
func (r *Runner) try(t *result.Table, steps ...derive) *result.Table {
	r, t = r.fork(), t.With(slices.Clone(t.Columns))
	for _, s := range steps {
		var err error
		if t, err = s.compute(r, t); err != nil {
			return nil
		}
	}
	return t
}

// haveSameRows reports whether two filters of one table have kept the same rows.
func haveSameRows(a, b *result.Table) bool {
	x, y := a.Lineage(), b.Lineage()
	for row := range min(a.Len(), b.Len()) {
		if x.Row(row) != y.Row(row) {
			return false
		}
	}
	return a.Len() == b.Len()
}

// areEqual reports whether two columns hold the same values in the same order.
func areEqual(a, b *result.Column) bool {
	for row := range min(a.Len(), b.Len()) {
		if x, y := a.At(row), b.At(row); x != y && x.String() != y.String() {
			return false
		}
	}
	return a.Len() == b.Len()
}

// checkAsWritten refuses a formula below `summarise` that names one of its
// columns, and would get the records' column of that name.
func (s summarise) checkAsWritten() error {
	for _, d := range s.earlier {
		for _, summary := range s.definitions {
			if isAbove(summary.Formula, d) && slices.Contains(d.Names(), summary.Name) {
				return d.Errorf("this sees the records' %q, since `summarise` applies after `where` and `derive`; use the summary in another dataset that is `from` this one, or write this above `summarise`", summary.Name)
			}
		}
	}
	return nil
}
