package steps

import (
	"maps"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/base/nearest"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
)

// levels orders and labels the categories of columns, and refuses a category
// that is not listed. Listing them also settles any doubt about them.
type levels struct {
	listed []study.Listed
	// last says that no later step can make a listed column. Before that, only those that are there are settled.
	last bool
}

func (s levels) apply(r *Runner, t *result.Table) (*result.Table, error) {
	for _, listed := range s.listed {
		name := listed.Column.Value
		if !t.Has(name) && (!s.last || r.levels.seen[name] != nil) || !s.last && slices.Contains(r.levels.awaited, name) {
			continue
		}
		i, err := r.find(t, listed.Column)
		if err != nil {
			return nil, err
		}
		column, unlisted := withLevels(t.Columns[i], listed)
		if unlisted >= 0 {
			label := column.At(unlisted).String()
			return nil, listed.Column.Wrap(column.Errorf(unlisted, "%q in column %q is not among its levels (%s)%s", label, name, listed.Column.Position, nearest.Advice(label, study.Values(listed.Items))))
		}
		if a, b := labelledAlike(column); a != "" {
			return nil, listed.Column.Errorf("%q and %q would be two categories that are both shown as %q; make them one with `recode: {%s: {%[2]q: %[1]q}}` where the column is read, or with `derive`", a, b, column.LevelLabel(a), name)
		}
		t.Columns[i] = column
	}
	return t, nil
}

func (s levels) narrow(wanted []string) (step, []string) {
	return levels{lists.Filter(s.listed, func(listed study.Listed) bool { return slices.Contains(wanted, listed.Column.Value) }), s.last}, nil
}

// withLevels returns a column with the listed levels and then any others, and the
// first row that has another, or -1.
func withLevels(original *result.Column, listed study.Listed) (column *result.Column, unlisted int) {
	column, unlisted = original.Named(original.Name), -1
	column.Doubt, column.Levels, column.LevelLabels = nil, study.Values(listed.Items), maps.Clone(listed.Labels)
	factor, _ := column.Factor() // it fails only by a doubt
	rankOf := column.LevelRanks()
	var others []string
	for code, level := range factor.Levels {
		if rank, ok := rankOf(level); !ok {
			others = append(others, level)
			if unlisted < 0 {
				unlisted, column.Doubt = slices.Index(factor.Codes, int32(code)), original.Ambiguity()
			}
		} else if label := listed.Labels[column.Levels[rank]]; label != "" {
			column.LevelLabels[level] = label
		}
	}
	column.Levels = append(column.Levels, others...)
	return column, unlisted
}

// labelledAlike returns two levels that a reader could not tell apart, if there are any.
func labelledAlike(c *result.Column) (a, b string) {
	if len(c.LevelLabels) == 0 {
		return "", ""
	}
	levelOf := map[string]string{}
	for _, level := range c.Levels {
		label := c.LevelLabel(level)
		if earlier, seen := levelOf[label]; seen {
			return earlier, level
		}
		levelOf[label] = level
	}
	return "", ""
}

// earlyLevels gives a column its levels as soon as it exists, so that every step
// sees their order. A category that is not listed may yet be filtered out.
type earlyLevels struct {
	listed  []study.Listed
	awaited []string                  // the columns that a formula is still to make or replace
	seen    map[string]*result.Column // as each column was before
}

func (e *earlyLevels) anticipate(t *result.Table) {
	for _, listed := range e.listed {
		name := listed.Column.Value
		if column := t.Get(name); column != nil && e.seen[name] == nil && !slices.Contains(e.awaited, name) {
			e.seen[name] = column
			t.Columns[slices.Index(t.Columns, column)], _ = withLevels(column, listed)
		}
	}
}

// arrived notes that a formula has made a column.
func (e *earlyLevels) arrived(name string) {
	if at := slices.Index(e.awaited, name); at >= 0 {
		e.awaited = slices.Delete(e.awaited, at, at+1)
	}
}

// undo gives a copy of the named column the levels that it had before.
func (e *earlyLevels) undo(name string, copied *result.Column) {
	if before := e.seen[name]; before != nil {
		copied.Levels, copied.LevelLabels = before.Levels, before.LevelLabels
	}
}
