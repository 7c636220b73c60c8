package steps

import (
	"cmp"
	"fmt"
	"slices"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/english"
	"mkreport/internal/report/study"
	"mkreport/stats/dictionary"
	"mkreport/stats/result"
)

// Stack returns the rows of several tables in turn, with columns matched by name.
// isRead tells the tables that come straight from a file, which may be one by mistake.
func (r *Runner) Stack(s *study.Stack, isRead func(name string) bool) (*result.Table, error) {
	var tables []*result.Table
	var sources, names []string
	stacked, rows := new(result.Table), 0
	for _, f := range s.Tables {
		t, err := r.Table(f)
		if err != nil {
			return nil, err
		}
		if slices.Contains(sources, f.Source) {
			return nil, f.Errorf("%s is here twice, so each of its rows would be too", f.Source)
		}
		for i, earlier := range tables {
			if isRead(sources[i]) && isRead(f.Source) && areCopies(earlier, t) {
				return nil, f.Errorf("%s holds the very records of %s, so each would count twice; look whether both read one file or sheet, or write `from: %[2]s` if a copy is meant", f.Source, sources[i])
			}
		}
		if err := r.PayForNames(len(t.Columns), len(names)); err != nil {
			return nil, err
		}
		for _, name := range t.Names() {
			near := slices.IndexFunc(names, func(known string) bool { return !t.Has(known) && sameLoosely(known, name) })
			switch {
			case slices.Contains(names, name):
			case near >= 0:
				return nil, f.Errorf("%s has a column %q where an earlier table has %q; `rename` one of them", f.Source, name, names[near])
			default:
				names = append(names, name)
			}
		}
		tables, sources, rows = append(tables, t), append(sources, f.Source), rows+t.Len()
		stacked.Private = stacked.Private || t.Private
	}
	if err := r.Hold(float64(rows) * float64(len(names))); err != nil {
		return nil, s.Wrap(err)
	}
	stacked.Keys = len(tables[0].KeyColumns())
	if s.Names.Value != "" {
		if slices.Contains(names, s.Names.Value) {
			return nil, s.Names.Errorf("there is a column %q already", s.Names.Value)
		}
		var codes []int32
		for i, t := range tables {
			codes = append(codes, slices.Repeat([]int32{int32(i)}, t.Len())...)
		}
		column := result.Coded(s.Names.Value, append([]int32{}, codes...), sources)
		column.Levels = sources
		stacked.Columns, stacked.Keys = []*result.Column{column}, stacked.Keys+1
	}
	for _, name := range names {
		parts, lacking := make([]*result.Column, len(tables)), []string(nil)
		for i, t := range tables {
			parts[i] = t.Get(name)
			if parts[i] == nil {
				parts[i], lacking = result.Missing(name, t.Len()), append(lacking, sources[i])
			}
		}
		if lacking != nil {
			stacked.Notes = append(stacked.Notes, result.Notef("The column %q is missing for the rows of %s.", name, english.List(lacking, 6)))
		}
		stacked.Columns = append(stacked.Columns, endToEnd(name, parts, sources, s.Position))
	}
	return stacked, nil
}

// areCopies reports whether two tables agree in too many cells for chance.
func areCopies(a, b *result.Table) bool {
	const fewestCells = 30
	if a.Len() != b.Len() || a.Len()*len(a.Columns) < fewestCells || !slices.Equal(a.Names(), b.Names()) {
		return false
	}
	for _, unread := range []bool{false, true} { // the columns in use mostly settle it
		for i, c := range a.Columns {
			if c.Unread() == unread && !areEqual(c, b.Columns[i]) {
				return false
			}
		}
	}
	return true
}

func sameLoosely(a, b string) bool {
	return looseSpelling(result.Text(a)) == looseSpelling(result.Text(b))
}

// endToEnd stacks columns that come from these places. Parts that differ in kind,
// or in how they spell a label, give a column that cannot be used until that is settled.
func endToEnd(name string, parts []*result.Column, places []string, at diag.Position) *result.Column {
	if slices.ContainsFunc(parts, func(part *result.Column) bool { return !part.Unread() || part.Levels != nil || part.Label != "" }) {
		return stackNow(name, parts, places, at)
	}
	rows := 0
	for _, part := range parts {
		rows += part.Len()
	}
	return result.Deferred([]string{name}, rows, func([]int) ([]*result.Column, error) { // a column that the study does not use stays unread
		return []*result.Column{stackNow(name, parts, places, at)}, nil
	})[0]
}

func stackNow(name string, parts []*result.Column, places []string, at diag.Position) *result.Column {
	column := result.Stack(name, parts)
	column.Doubt = cmp.Or(column.Doubt, at.Wrap(checkPercentages(parts, places)), at.Wrap(checkCurrencies(parts, places)))
	if column.Levels != nil {
		column.Levels = inOrderOfAll(column.Levels, parts)
		column.Doubt = cmp.Or(column.Doubt, at.Wrap(checkLabels(column, parts, places)))
	}
	column.GroupDoubt = cmp.Or(column.GroupDoubt, at.Wrap(checkCodes(parts, places)))
	first := max(0, slices.IndexFunc(parts, func(part *result.Column) bool { return !part.IsEmpty() }))
	for i, part := range parts {
		column.Doubt = cmp.Or(column.Doubt, at.Wrap(checkKinds(parts[first], places[first], part, places[i])))
	}
	if column.Doubt == nil && (column.IsMixed() || !slices.Equal(column.Words(), parts[first].Words())) {
		column.Doubt = at.Wrap(checkSpellings(parts, places))
	}
	return column
}

// inOrderOfAll returns the levels in the order of a part that lists them all, if
// there is one, so that low and high with low, mid and high are still a scale.
func inOrderOfAll(levels []string, parts []*result.Column) []string {
	if i := slices.IndexFunc(parts, func(part *result.Column) bool { return len(part.Levels) == len(levels) }); i >= 0 {
		return parts[i].Levels
	}
	return levels
}

// checkLabels returns an error if the parts give one code two labels, or two codes one label.
func checkLabels(stacked *result.Column, parts []*result.Column, places []string) error {
	const advice = "give them the same codes with `recode` where they are read"
	for i, part := range parts {
		for _, code := range part.Levels {
			if label := part.LevelLabels[code]; label != "" && label != stacked.LevelLabel(code) {
				return fmt.Errorf("%q stands for %q in %s, but for %q further on; %s, or label them alike", code, label, places[i], stacked.LevelLabel(code), advice)
			}
		}
	}
	if a, b := labelledAlike(stacked); a != "" {
		return fmt.Errorf("%q and %q in column %q would be two categories that are both shown as %q; %s", a, b, stacked.Name, stacked.LevelLabel(a), advice)
	}
	return nil
}

// checkSpellings returns an error if a part spells a label of an earlier one in another way.
func checkSpellings(parts []*result.Column, places []string) error {
	type spelling struct {
		label string
		part  int
	}
	count := 0
	for _, part := range parts {
		count += len(part.Words())
	}
	known, spelt := dictionary.New(count), make([]spelling, 1+count)
	for i, part := range parts {
		labels := part.Words()
		for j, loose := range dictionary.Numbers(len(labels), known.Add, func(b *dictionary.Batch, j int) { dictionary.Put(b, j, looseSpelling(result.Text(labels[j]))) }) {
			switch earlier := spelt[loose]; {
			case earlier.label == "":
				spelt[loose] = spelling{labels[j], i}
			case earlier.label != labels[j] && earlier.part != i && !slices.Contains(parts[earlier.part].Words(), labels[j]):
				return fmt.Errorf("%q in %s is %q in %s; `recode` one where it is read, or list both in `levels` if they differ", earlier.label, places[earlier.part], labels[j], places[i])
			}
		}
	}
	return nil
}
