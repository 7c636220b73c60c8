package privacy

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"mkreport/internal/base/lists"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// Screen takes secrets out of the values and texts that it was made for. It is
// not safe for concurrent use, but a copy of one from [Records.Unseen] is independent.
type Screen struct {
	secrets
	isOwnWord func(string) bool
	// aliases numbers the labels that were hidden. If it is nil, their rows and columns are left out.
	aliases map[string]int
	// sieve is set while the screen only learns what it will be given.
	sieve *sieve
	// withheld counts what it has taken out.
	withheld int
}

const withheld = "withheld"

// shortestCell is the number of digits from which a result that equals a cell is taken to be that cell.
const shortestCell = 4

// Prose screens a sentence, such as a note.
func (s *Screen) Prose(text string) string { return s.text(text, asProse) }

// Code screens a path, a formula or a line of the study.
func (s *Screen) Code(text string) string { return s.text(text, asKey) }

func (s *Screen) text(text string, read reading) string {
	if s.sieve != nil {
		s.sieve.putText(text)
	}
	spans := s.labelsIn(text, read)
	for _, n := range numbersIn(text) {
		isLabel := read == asKey && isNumericKey(text[:n.start], text[n.end:])
		if (isLabel || n.digits >= s.proseDigits) && s.hidesNumber(n.value, isLabel) {
			spans = append(spans, n.span)
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return a.start - b.start })
	var screened strings.Builder
	done := 0
	for _, at := range spans {
		if at.start >= done {
			screened.WriteString(text[done:at.start] + s.alias(text[at.start:at.end]))
			done = at.end
		}
	}
	return screened.String() + text[done:]
}

// isNumericKey reports whether a number between these texts is a whole key or level,
// as in id=17, and not the start of one, as in class=3rd or age=35-44.
func isNumericKey(before, after string) bool {
	isWhole := after == "" || strings.ContainsAny(after[:1], `:"',])`)
	return before+after == "" || strings.HasSuffix(before, "=") && !strings.HasSuffix(before, " =") && (isWhole || strings.HasSuffix(before, "=="))
}

// alias returns what stands for a label.
func (s *Screen) alias(label string) string {
	s.withheld++
	if s.aliases == nil {
		return "[" + withheld + "]"
	}
	if s.aliases[label] == 0 {
		s.aliases[label] = len(s.aliases) + 1
	}
	return "[" + withheld + " " + strconv.Itoa(s.aliases[label]) + "]"
}

// hidesNumber reports whether x is a secret. Unasked, a rare number is hidden
// only as a label, since nearly every measurement is rare.
func (s *Screen) hidesNumber(x float64, isLabel bool) bool {
	if s.sieve != nil {
		s.sieve.putNumber(x)
		s.sieve.putNumber(tidy(x))
	}
	found, ok := s.numbers[x]
	if !ok {
		found, ok = s.numbers[tidy(x)]
	}
	return ok && (s.aliases == nil || isLabel || found.identifies)
}

// tidy undoes what arithmetic that only passes a cell on may do to its last bits.
func tidy(x float64) float64 { return wide.Tidy(x, 10*math.Abs(x)) }

// label screens a text that names a row or column, which may be a number.
func (s *Screen) label(text string) string {
	if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(x) && s.hidesNumber(x, true) {
		return s.alias(text)
	}
	return s.Code(text)
}

// name screens the name of a column or field.
func (s *Screen) name(name string) string {
	if s.sieve == nil && s.isOwnWord(name) {
		return name
	}
	return s.label(name)
}

// Value screens a value. What is private as a whole is left as it is, since it
// is published only where an author names it.
func (s *Screen) Value(v result.Value) result.Value {
	before, screened := s.withheld, v
	switch {
	case v.IsPrivate() || s.sieve == nil && len(s.labels)+len(s.numbers) == 0:
	case v.Result() != nil:
		screened = s.result(v.Result()).Value()
	case v.Table() != nil:
		screened = s.table(v.Table()).Value()
	case v.Column() != nil:
		column, _ := s.column(v.Column(), false)
		screened = column.Value()
	case v.Row() != nil:
		row, _ := v.Row().Position()
		screened = result.Undefined(withheld)
		if table := s.table(v.Row().Table.Select([]int{row})); table.Len() > 0 {
			screened = table.Row(0)
		}
	default:
		screened = s.scalar(v, false)
	}
	if s.withheld == before {
		return v
	}
	return screened
}

func (s *Screen) scalar(v result.Value, isKey bool) result.Value {
	number, _ := v.Number()
	switch x := number.Float(); v.Kind() {
	case result.KindText:
		if isKey {
			return result.Text(s.label(v.String()))
		}
		return result.Text(s.Prose(v.String()))
	case result.KindUndefined:
		return result.Undefined(s.Prose(v.Reason()))
	case result.KindNumber, result.KindDate:
		isShort := v.Kind() == result.KindNumber && x == math.Trunc(x) && math.Abs(x) < math.Pow10(shortestCell-1)
		if isShort || v.Style() != result.StylePlain && !isKey || !s.hidesNumber(x, false) || v.Kind() == result.KindNumber && digitsOf(tidy(x)) < shortestCell {
			return v
		}
		if alias := s.alias(v.String()); isKey {
			return result.Text(alias)
		}
		return result.Undefined(withheld)
	}
	return v
}

func (s *Screen) result(r *result.Result) *result.Result {
	// The fit is left behind, since it knows the labels too.
	screened := &result.Result{About: s.Prose(r.About), Notes: s.notes(r.Notes)}
	for _, field := range r.Fields {
		switch name := s.name(field.Name); {
		case s.aliases != nil && field.Value.Table() != nil && field.Value.IsPrivate():
			screened.Add(name, s.legend(field.Value.Table()).Value())
		case s.aliases != nil || name == field.Name:
			screened.Add(name, s.Value(field.Value))
		}
	}
	return screened
}

// legend screens the labels of a private table of results, which a default figure may draw.
func (s *Screen) legend(table *result.Table) *result.Table {
	columns := slices.Clone(table.Columns)
	for i, column := range columns {
		if slices.ContainsFunc(column.Words(), func(word string) bool { return s.label(word) != word }) {
			columns[i], _ = s.column(column, true)
		}
	}
	return table.With(columns)
}

func (s *Screen) notes(notes []result.Note) []result.Note {
	notes = slices.Clone(notes)
	for i := range notes {
		notes[i].Text = s.Prose(notes[i].Text)
	}
	return notes
}

func (s *Screen) table(table *result.Table) *result.Table {
	var columns []*result.Column
	isNamed := make([]bool, table.Len()) // by a secret
	for i, column := range table.Columns {
		isKey := i < len(table.KeyColumns())
		screened, changed := s.column(column, isKey)
		for _, row := range changed {
			// The other statistics of a column of identifiers lie too near to them.
			x, isNumber := column.At(row).Number()
			isNamed[row] = isNamed[row] || isKey || isNumber && s.numbers[x.Float()].identifies
		}
		screened.Name, screened.Label = s.name(column.Name), s.Prose(column.Label)
		if screened.Name != column.Name {
			x, _ := strconv.ParseFloat(column.Name, 64) // or 0, if the label is no number
			screened.Label = s.Code(column.Label)
			for _, display := range slices.Concat(s.labels[column.Name].display, s.numbers[x].display) {
				screened.Label = strings.ReplaceAll(screened.Label, display, screened.Name)
			}
		}
		if screened.Name == column.Name || s.aliases != nil {
			columns = append(columns, screened)
		}
	}
	screened := table.With(columns)
	screened.Notes = s.notes(table.Notes)
	if s.aliases != nil || !slices.Contains(isNamed, true) {
		return screened
	}
	return screened.Select(lists.Positions(isNamed, false))
}

// column returns a screened copy of a column, and the rows that have changed.
func (s *Screen) column(column *result.Column, isKey bool) (screened *result.Column, changed []int) {
	texts, cells := map[result.Value]result.Value{}, map[int]result.Value{}
	for row := range column.Len() {
		cell := column.At(row)
		if _, isNumber := cell.Number(); isNumber && isKey && column.IsCategorical() {
			cell = result.Text(cell.String())
		}
		after, isKnown := texts[cell]
		if !isKnown {
			after = s.scalar(cell, isKey)
		}
		if cell.Kind() == result.KindText {
			texts[cell] = after
		}
		if after != cell {
			cells[row], changed = after, append(changed, row)
		}
	}
	if changed == nil {
		return column.Named(column.Name), nil
	}
	var builder result.Builder
	for row := range column.Len() {
		after, isChanged := cells[row]
		if !isChanged {
			after = column.At(row)
		}
		builder.Append(after)
	}
	screened = builder.Column(column.Name)
	screened.Label, screened.Style, screened.Role, screened.Secondary = column.Label, column.Style, column.Role, column.Secondary
	screened.LevelLabels = maps.Clone(column.LevelLabels)
	for _, level := range column.Levels {
		screened.Levels = append(screened.Levels, cmp.Or(texts[result.Text(level)].String(), level))
	}
	return screened, changed
}

// Remarks lists the sentences that a page may print about a value without being
// asked: its notes other than legends, and the reasons why parts of it are undefined.
func Remarks(v result.Value) (remarks []string) {
	var notes []result.Note
	switch {
	case v.Result() != nil:
		notes = v.Result().Notes
		for _, field := range v.Result().Fields {
			remarks = append(remarks, Remarks(field.Value)...)
		}
	case v.Table() != nil:
		notes = v.Table().Notes
		for _, column := range v.Table().Columns {
			for row := 0; !v.IsPrivate() && column.IsMixed() && row < column.Len(); row++ {
				remarks = append(remarks, Remarks(column.At(row))...)
			}
		}
	case v.Reason() != "":
		return []string{v.Reason()}
	}
	for _, note := range notes {
		if !note.IsLegend {
			remarks = append(remarks, note.Text)
		}
	}
	return remarks
}
