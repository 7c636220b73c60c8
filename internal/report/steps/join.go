package steps

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/base/memory"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// join gives each row the columns of the one row of another table that has its key.
type join []*study.Join

func (join) narrow([]string) (step, []string) { return nil, nil }

func (s join) apply(r *Runner, t *result.Table) (joined *result.Table, err error) {
	for _, j := range s {
		other, err := r.Table(j.Table)
		if err != nil {
			return nil, err
		}
		m := &matching{Join: j, ours: t, theirs: other}
		if t, err = m.run(r); err != nil {
			return nil, j.Wrap(err)
		}
	}
	return t, nil
}

// matching is one join in progress.
type matching struct {
	*study.Join
	ours, theirs       *result.Table
	ourKeys, theirKeys []*result.Column
}

func (m *matching) run(r *Runner) (*result.Table, error) {
	for _, on := range m.On {
		if !m.ours.Has(on.From.Value) && m.ours.Has(on.To.Value) && m.theirs.Has(on.From.Value) {
			return nil, on.From.Errorf("this dataset's own column comes first; write on: {%s: %s}", on.To.Value, on.From.Value)
		}
		ours, err := r.column(m.ours, on.From)
		if err != nil {
			return nil, err
		}
		theirs, err := m.theirs.Column(on.To.Value)
		if err != nil && on.To.Value == on.From.Value {
			err = fmt.Errorf("%w; if its key has another name, write on: {%s: that name}", err, on.From.Value)
		}
		if err != nil {
			return nil, on.To.Errorf("in %s %w", m.Table.Source, err)
		}
		if err := cmp.Or(ours.CheckLabels(), theirs.CheckLabels(), checkKinds(ours, "this dataset", theirs, m.Table.Source)); err != nil {
			return nil, on.From.Wrap(err)
		}
		m.ourKeys, m.theirKeys = append(m.ourKeys, ours), append(m.theirKeys, theirs)
	}
	if err := r.payForRows(len(m.On) * (m.ours.Len() + m.theirs.Len())); err != nil {
		return nil, err
	}
	partners, err := m.partners()
	if err != nil {
		return nil, err
	}
	t, partners, err := m.settleUnmatched(partners)
	if err != nil {
		return nil, err
	}
	for _, column := range m.theirs.Columns {
		if slices.Contains(m.theirKeys, column) || t.Has(column.Name) && column.IsRowNumbers() {
			continue
		}
		gained := column.Select(partners)
		gained.Private = m.theirs.Private
		if own := t.Get(column.Name); own == nil {
			t.Columns = append(t.Columns, gained)
		} else if err := m.checkAgree(own, gained, partners); err != nil {
			return nil, err
		}
	}
	return t, r.Hold(float64(t.Len() * (len(m.theirs.Columns) - len(m.On))))
}

// partners returns, for each of our rows, their row with its key, or -1.
func (m *matching) partners() ([]int, error) {
	ours, theirs, count := numberKeys(m.ourKeys, m.theirKeys)
	rowOf := slices.Repeat([]int{-1}, 1+count)
	var repeats []int
	for row, key := range theirs {
		switch {
		case key == 0:
		case rowOf[key] < 0:
			rowOf[key] = row
		case !m.areCopies(rowOf[key], row):
			repeats = append(repeats, row)
		}
	}
	if repeats != nil {
		return nil, m.theirKeys[0].Errorf(repeats[0], "%s has more than one row for %s, so the join (%s) would duplicate rows; add a column to `on`, `summarise` %[1]s first, or start from %[1]s and join this dataset to it",
			m.Table.Source, describeRows(m.theirKeys, repeats), m.Position)
	}
	partners := memory.Make[int](len(ours))
	work.Ranges(len(ours), func(from, to int) {
		for row := from; row < to; row++ {
			partners[row] = rowOf[ours[row]]
		}
	})
	return partners, nil
}

// areCopies reports whether two of their rows have one key only because a bootstrap
// drew it twice, for both tables. The rows are then alike, and either will serve.
func (m *matching) areCopies(a, b int) bool {
	for i, key := range m.theirKeys {
		if key.Copies != nil && m.ourKeys[i].Copies != nil && key.Copies[a] != key.Copies[b] {
			return true
		}
	}
	return false
}

// settleUnmatched returns our rows that stay, and their partners.
func (m *matching) settleUnmatched(partners []int) (*result.Table, []int, error) {
	var alone []int
	used := make([]bool, m.theirs.Len())
	for row, partner := range partners {
		if partner < 0 {
			alone = append(alone, row)
		} else {
			used[partner] = true
		}
	}
	t := m.ours
	if unused := lists.Positions(used, false); unused != nil && t.Lineage().Len() == t.Len() {
		t.Notes = append(t.Notes, result.Note{}.Advise("The join does not use %s of %s: %s.", english.Count(len(unused), "row"), m.Table.Source, describeRows(m.theirKeys, unused)))
	}
	if alone == nil {
		return t, partners, nil
	}
	if err := m.checkSpellings(alone); err != nil {
		return nil, nil, err
	}
	count := fmt.Sprintf("%d of %d rows", len(alone), t.Len())
	switch m.Unmatched {
	case study.KeepUnmatched:
		t.Notes = append(t.Notes, result.Notef("Kept with no partner in %s, and so with missing cells: %s.", m.Table.Source, count))
		return t, partners, nil
	case study.DropUnmatched:
		t.Notes = append(t.Notes, result.Notef("Left out for having no partner in %s: %s.", m.Table.Source, count))
		matched := slices.DeleteFunc(lists.Range(0, len(partners)), func(row int) bool { return partners[row] < 0 })
		return t.Select(matched), lists.Pick(partners, matched), nil
	}
	return nil, nil, m.Errorf("%s have no partner in %s: %s; correct the keys, or write `unmatched: keep` or `unmatched: drop`", count, m.Table.Source, describeRows(m.ourKeys, alone))
}

// checkSpellings refuses a key that has no partner only because of how it is typed.
func (m *matching) checkSpellings(alone []int) error {
	spelling := func(keys []*result.Column, row int) string {
		parts := lists.Map(keys, func(column *result.Column) string { return looseSpelling(column.At(row)) })
		return strings.Join(parts, "\x00")
	}
	if !slices.ContainsFunc(m.ourKeys, func(c *result.Column) bool { return c.Kind() == result.KindText }) {
		return nil
	}
	rowOf := map[string]int{}
	for row := range m.theirs.Len() {
		rowOf[spelling(m.theirKeys, row)] = row
	}
	for _, row := range alone {
		partner, near := rowOf[spelling(m.ourKeys, row)]
		if !near {
			continue
		}
		for i, ours := range m.ourKeys {
			if a, b := ours.At(row), m.theirKeys[i].At(partner); a.Kind() == result.KindText && a != b {
				return ours.Errorf(row, "the key %s is %s in %s, and they differ only in case, spaces or leading zeros; write `recode: {%s: {%[1]s: %[2]s}}` where this file is read, or correct it",
					a.Quoted(), b.Quoted(), m.Table.Source, ours.Name)
			}
		}
	}
	return nil
}

// checkAgree lets both tables have a column of one name only if they agree on it.
func (m *matching) checkAgree(ours, theirs *result.Column, partners []int) error {
	for row, partner := range partners {
		if a, b := ours.At(row), theirs.At(row); partner >= 0 && !result.SameKey(a, b) {
			return m.Errorf("both tables have a column %q, and it differs: %s here and %s in %s; `rename` one of them, or add it to `on`", ours.Name, describe(a), describe(b), m.Table.Source)
		}
	}
	return nil
}
