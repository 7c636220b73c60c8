package steps

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mkreport/internal/base/lists"
	"mkreport/internal/base/memory"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// longer gives a row for each cell of some columns, missing ones too.
type longer struct{ *study.Longer }

func (longer) narrow([]string) (step, []string) { return nil, nil }

func (s longer) apply(r *Runner, t *result.Table) (*result.Table, error) {
	if err := s.spellOut(r, t); err != nil {
		return nil, err
	}
	var parts []*result.Column
	var places []string
	for _, p := range s.Columns {
		column, err := r.column(t, p.From)
		if err != nil {
			return nil, err
		}
		if slices.Contains(parts, column) {
			return nil, p.From.Errorf("%q is here twice", p.From.Value)
		}
		parts, places = append(parts, column), append(places, "column "+strconv.Quote(column.Name))
	}
	others := lists.Filter(t.Columns, func(c *result.Column) bool { return !slices.Contains(parts, c) })
	taken := result.NewTable(others...).Names()
	for _, name := range append(slices.Clip(s.Names), s.Values) {
		if slices.Contains(taken, name.Value) {
			return nil, name.Errorf("there is a column %q already; give the new one another name", name.Value)
		}
		taken = append(taken, name.Value)
	}
	names, err := s.names(parts)
	if err == nil {
		err = r.Hold(float64(t.Len()) * float64(len(parts)) * float64(len(taken)))
	}
	if err != nil {
		return nil, s.Values.Wrap(err)
	}
	size := t.Len() * len(parts)
	rows, which, cells := memory.Make[int](size), memory.Make[int](size), memory.Make[int](size)
	work.Ranges(t.Len(), func(from, to int) {
		for row, length := from, t.Len(); row < to; row++ {
			for part := range parts {
				i := row*len(parts) + part
				rows[i], which[i], cells[i] = row, part, part*length+row
			}
		}
	})
	values := endToEnd(s.Values.Value, parts, places, s.Values.Position).Select(cells)
	values.Label = ""
	long := newRows(t, t.With(others).Select(rows).Columns)
	keys := len(lists.Filter(t.KeyColumns(), func(c *result.Column) bool { return !slices.Contains(parts, c) }))
	for i, column := range names {
		names[i] = column.Select(which)
	}
	long.Columns, long.Keys = append(slices.Insert(long.Columns, keys, names...), values), keys+len(names)
	return long, nil
}

// spellOut replaces a list such as [-id, -sex] by all the other columns.
func (s *longer) spellOut(r *Runner, t *result.Table) error {
	var listed selection
	for _, p := range s.Columns {
		listed = append(listed, p.From)
	}
	if !slices.ContainsFunc(listed, func(name study.Text) bool { return strings.HasPrefix(name.Value, "-") && !t.Has(name.Value) }) {
		return nil
	}
	chosen, err := listed.apply(r, t.With(t.Columns))
	if err != nil {
		return err
	}
	s.Longer = &study.Longer{Names: s.Names, Values: s.Values} // the spec is shared by all pages and draws
	for _, name := range chosen.Names() {
		text := listed[0]
		text.Value = name
		s.Columns = append(s.Columns, study.Pair{From: text, To: text})
	}
	return nil
}

// names returns, for each of Names, a column of what stands for the parts.
func (s longer) names(parts []*result.Column) ([]*result.Column, error) {
	texts, seen := make([][]string, len(s.Names)), map[string]bool{}
	headings := map[string]string{}
	for i, p := range s.Columns {
		pieces := []string{p.To.Value}
		if len(s.Names) > 1 {
			pieces = strings.Split(p.To.Value, "_")
		}
		if len(pieces) < len(s.Names) || len(s.Names) == 0 {
			return nil, p.To.Errorf("%q does not have a part for each of `names`; join them with underscores, as in columns: {%s: pre_left}, or leave the column out with -%[2]s", p.To.Value, p.From.Value)
		}
		pieces = pieces[len(pieces)-len(s.Names):]
		whole := strings.Join(pieces, "_")
		if seen[whole] {
			return nil, p.To.Errorf("two columns would stand for %q", whole)
		}
		seen[whole] = true
		for j, piece := range pieces {
			texts[j] = append(texts[j], piece)
		}
		if p.From.Value == whole && parts[i].Label != "" {
			headings[whole] = parts[i].Label
		}
	}
	columns := make([]*result.Column, len(s.Names))
	for j, name := range s.Names {
		columns[j] = numbersOrLevels(name.Value, texts[j], headings)
	}
	return columns, nil
}

// numbersOrLevels returns numbers if the different texts are all different numbers, and else labels in the order given.
func numbersOrLevels(name string, texts []string, headings map[string]string) *result.Column {
	var numbers []float64
	levels, spelt := lists.Distinct(texts), map[float64]string{}
	for _, text := range texts {
		if x, err := wide.Parse(text); err == nil && x.IsFinite() && x.FitsFloat() {
			numbers, spelt[x.Float()] = append(numbers, x.Float()), text
		}
	}
	if len(spelt) == len(levels) {
		return result.Floats(name, numbers)
	}
	column := result.Texts(name, texts)
	column.Levels, column.LevelLabels = levels, headings
	return column
}

// wider gives a column for each value of one column. The other columns identify a row.
type wider struct{ *study.Wider }

func (wider) narrow([]string) (step, []string) { return nil, nil }

func (s wider) apply(r *Runner, t *result.Table) (*result.Table, error) {
	used, err := r.columns(t, append([]study.Text{s.Names}, s.Values...))
	if err != nil {
		return nil, err
	}
	names, identifiers := used[0], lists.Filter(t.Columns, func(c *result.Column) bool { return !slices.Contains(used, c) })
	factor, err := names.Factor()
	if err != nil {
		return nil, err
	}
	if row := slices.Index(factor.Codes, -1); row >= 0 {
		return nil, s.Names.Wrap(names.Errorf(row, "%q is missing here, so the row belongs to no column; leave such rows out with `where: not missing(%s)`", names.Name, result.QuoteName(names.Name)))
	}
	groups, err := r.group(t, identifiers)
	if err == nil {
		err = r.Hold(float64(groups.Len()) * float64(len(factor.Levels)*len(s.Values)+len(identifiers)))
	}
	if err == nil {
		err = s.checkIdentifiers(identifiers, names, groups)
	}
	if err != nil {
		return nil, s.Names.Wrap(err)
	}
	rows, placeOf := make([][]int, len(factor.Levels)), slices.Repeat([]int{-1}, groups.Len())
	for level := range rows {
		rows[level] = slices.Clone(placeOf)
	}
	firsts := make([]int, 0, groups.Len()) // rows stay in the order in which they first appear
	for row, group := range groups.Of {
		if placeOf[group] < 0 {
			placeOf[group], firsts = len(firsts), append(firsts, row)
		}
		cell := &rows[factor.Codes[row]][placeOf[group]]
		if *cell >= 0 {
			return nil, s.Names.Wrap(used[1].Errorf(row, "there are two values for %s, and `wider` has one cell for them; `summarise` them first, or keep a column that tells them apart",
				describeRows(append(slices.Clip(identifiers), names), []int{row})))
		}
		*cell = row
	}
	wide := newRows(t, t.With(identifiers).Select(firsts).Columns)
	wide.Keys = len(lists.Filter(t.KeyColumns(), func(c *result.Column) bool { return !slices.Contains(used, c) }))
	for _, values := range used[1:] {
		for level, name := range factor.Levels {
			column := values.Select(rows[level])
			column.Name, column.Label = name, names.LevelLabels[name]
			if len(s.Values) > 1 {
				column.Name, column.Label = values.Name+"_"+name, ""
			}
			if result.NewTable(identifiers...).Has(column.Name) {
				return nil, s.Names.Errorf("there is a column %q already; `rename` it", column.Name)
			}
			wide.Columns = append(wide.Columns, column)
		}
	}
	return wide, nil
}

// checkIdentifiers refuses a second measurement that was left among the identifiers.
// It would spread each subject over several rows, with missing cells.
func (s wider) checkIdentifiers(identifiers []*result.Column, names *result.Column, groups *result.Groups) error {
	for count := 1; count < len(identifiers); count++ {
		subjects, _ := result.Group(names.Len(), identifiers[:count]) // all were grouped before
		if subjects.Len() == groups.Len() {
			return nil
		}
		if cells, _ := result.Group(names.Len(), append(slices.Clip(identifiers[:count]), names)); cells.Len() < names.Len() {
			continue
		}
		for _, column := range identifiers[count:] {
			if finer, _ := result.Group(names.Len(), append(slices.Clip(identifiers[:count]), column)); finer.Len() > subjects.Len() {
				return fmt.Errorf("%q changes within one %s, which would thus get several rows; add it to `values`, or leave it out with `select: [-%[1]s]` in an earlier dataset",
					column.Name, strings.Join(result.NewTable(identifiers[:count]...).Names(), " and "))
			}
		}
	}
	return nil
}
