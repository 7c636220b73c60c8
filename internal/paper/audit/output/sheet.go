package output

import (
	"cmp"
	"slices"
	"strings"

	"mkreport/internal/base/lists"
	"mkreport/internal/paper/audit/quantity"
	"mkreport/internal/paper/grid"
	"mkreport/stats/printed"
)

// sheet is a table as text, from a file of any format.
type sheet struct {
	title     string // of its file and its sheet
	headings  []string
	lines     []sheetLine
	notation  printed.Notation
	isPrinted bool // on a console
	// applied is the statistic that the command before it computes for each group, if any.
	applied quantity.Name
}

type sheetLine struct {
	number int // in its file
	cells  []string
}

func (l sheetLine) cell(column int) string {
	if column < len(l.cells) {
		return l.cells[column]
	}
	return ""
}

// labels returns a line's labels, and whether it has any of its own. Those of
// the line above hold until a new one starts.
func (l sheetLine) labels(keys []int, above []string) (labels []string, isOwn bool) {
	for k, c := range keys {
		label := l.cell(c)
		isOwn = isOwn || label != ""
		if !isOwn && above != nil {
			label = above[k]
		}
		labels = append(labels, label)
	}
	return labels, isOwn
}

// read returns the numbers of a cell and its shape, or nothing if it is a label.
func (s *sheet) read(text string, values []Value) ([]Value, string) {
	if v, ok := plainValue(text); ok {
		return append(values, v), "#"
	}
	if text == "" || text[0] >= 'A' && text[0] != '[' && text[0] < 0x80 || isBin(text) || strings.Contains(text, "==") {
		return values, ""
	}
	numbers, shape := grid.Read(text, s.notation)
	shape = strings.ReplaceAll(shape, "*", "")
	if !strings.HasPrefix(strings.TrimPrefix(shape, "("), "#") || strings.ContainsAny(shape, "w:+") || shape == "#~" || shape == "#~#~#" || shape == "#/#/#" {
		return values, ""
	}
	for _, n := range numbers {
		v, ok := valueOf(n.Number)
		if !ok {
			return nil, ""
		}
		values = append(values, v)
	}
	return values, shape
}

// isBin reports whether text is an interval that is open at one end, as "(39,59]" is.
func isBin(text string) bool {
	ends := text[:1] + text[len(text)-1:]
	return (ends == "(]" || ends == "[)") && strings.Count(text, ",") == 1 && !strings.ContainsAny(text[1:], "([")
}

func (s *sheet) isNumeric(text string) bool {
	_, shape := s.read(text, nil)
	return shape != ""
}

func isBlank(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "na", "nan", "<na>", "n/a", "inf", "-inf", ".", "-", "–", "—", "null", "none", "ref", "ref.", "reference":
		return true
	}
	return false
}

// isAffirmative reports whether a label says that its heading holds, as 1 does below "smoker".
func isAffirmative(label string) bool {
	return label == "1" || label == "Y" || strings.EqualFold(label, "yes") || strings.EqualFold(label, "true")
}

// sampleLines is how many lines decide what a sheet's columns are.
const sampleLines = 200

// layout is what the columns of a sheet are.
type layout struct {
	keys, values []int
	isNumbered   bool // a column only counts the lines
	plain        int  // columns of values that no statistic names, and that hold bare numbers
	isFormatted  bool // most lines have a cell such as "12 (34%)" or "(0.02)"
}

func (s *sheet) layout() (l layout) {
	sample := s.lines[:min(len(s.lines), sampleLines)]
	formatted := make([]bool, len(sample))
	for c, heading := range s.headings {
		numeric, words, bare := 0, 0, 0
		for i, line := range sample {
			if _, shape := s.read(line.cell(c), nil); shape != "" && (shape != "#~#" || len(l.values) > 0 || c > 0 && c+1 == len(s.headings)) { // 18–29 names a row
				if numeric++; shape == "#" {
					bare++
				}
				formatted[i] = formatted[i] || strings.Contains(shape, "(#") && !strings.Contains(shape, ")#") || strings.Contains(shape, "±")
			} else if !isBlank(line.cell(c)) {
				words++
			}
		}
		isUnnamed := quantity.OfHeading(heading).Kind == quantity.Unknown || heading == "T" && !strings.Contains(sample[0].cell(c), ".") // a time or a temperature
		switch {
		case numeric+words == 0:
		case c == 0 && len(s.headings) > 1 && len(heading) < 2 && isUnnamed && s.isSerial(c) && (len(s.lines) > 1 || heading == ""):
			l.isNumbered = true
		case len(l.values) == 0 && len(sample) > 1 && c+2 < len(s.headings) && isUnnamed && sample[0].cell(c) == "1" && s.isSerial(c) && s.isPrinted && s.areDistinct(l.keys):
			// It numbers the models or variables that are named before it.
		case words >= numeric, len(l.values) == 0 && len(sample) > 1 && c+1 < len(s.headings) && isUnnamed && s.namesRows(c, l.keys):
			l.keys = append(l.keys, c)
		default:
			if l.values = append(l.values, c); isUnnamed && bare == numeric {
				l.plain++
			}
		}
	}
	count := 0
	for _, is := range formatted {
		if is {
			count++
		}
	}
	l.isFormatted = 4*count > len(sample)
	return l
}

// isSerial reports whether a column only numbers the lines.
func (s *sheet) isSerial(column int) bool {
	first, _ := plainValue(strings.TrimRight(s.lines[0].cell(column), ".:"))
	for i, line := range s.lines[:min(len(s.lines), sampleLines)] {
		if v, ok := plainValue(strings.TrimRight(line.cell(column), ".:")); !ok || !v.IsWhole() || v.X != first.X+float64(i) || first.X > 1 {
			return false
		}
	}
	return true
}

// namesRows reports whether a leading column of numbers, such as a year or a dose,
// is needed to tell the lines apart.
func (s *sheet) namesRows(column int, keys []int) bool {
	isInner := s.isPrinted && len(keys) == 1 && s.headings[column] == "" && s.lines[len(s.lines)-1].cell(keys[0]) == "" // a level of pandas' index
	if len(keys) > 0 && s.areDistinct(keys) && !isInner || len(keys) > 2 {
		return false
	}
	if len(keys) == 0 && column > 0 && !s.isOrdered(column) { // the serial numbers before it may be the labels
		return false
	}
	const longest = 4
	return !slices.ContainsFunc(s.lines, func(l sheetLine) bool {
		return len(l.cell(column)) > longest && strings.Contains(l.cell(column), ".") || strings.HasPrefix(l.cell(column), "(")
	})
}

// isOrdered reports whether the distinct numbers of a column first appear in rising order, as years and doses do.
func (s *sheet) isOrdered(column int) bool {
	var seen []float64
	for _, line := range s.lines[:min(len(s.lines), sampleLines)] {
		if v, ok := plainValue(line.cell(column)); ok && !slices.Contains(seen, v.X) {
			seen = append(seen, v.X)
		}
	}
	return slices.IsSorted(seen)
}

func (s *sheet) areDistinct(keys []int) bool {
	seen := map[string]bool{}
	var labels []string
	for _, line := range s.lines[:min(len(s.lines), sampleLines)] {
		var isOwn bool
		labels, isOwn = line.labels(keys, labels)
		key := strings.Join(labels, "\x00")
		if seen[key] && isOwn || len(keys) == 0 && len(seen) > 0 {
			return false
		}
		seen[key] = true
	}
	return true
}

// rows returns the results of a sheet, or tells that it holds records.
func (s *sheet) rows() (rows []Row, isRecords bool) {
	if len(s.lines) == 0 {
		return nil, false
	}
	l := s.layout()
	if len(l.values) == 0 {
		return nil, false
	}
	content := s.content(l)
	if content == records {
		return nil, true
	}
	across, down := censusOf(s.headingsOf(l.values)), censusOf(s.labelsOf(l))
	// Statistics name the rows of what pandas' describe prints, whatever the names of its columns sound like.
	isTurned := down.isSummary() && down.isSure && !across.isSummary() && !across.isInference()
	names := s.namesOf(l, content)
	// If the first column of values has no heading, the one above the labels is probably meant for it.
	if first := l.values[0]; s.headings[first] == "" && len(l.keys) == 1 {
		s.headings[first] = s.headings[l.keys[0]]
	}
	// SPSS lists tests by name beside a column "Value".
	group, areLabelsNames := "", l.isFormatted || down.isSure && (across.named == 0 || isTurned || down.has[quantity.Statistic] && s.headings[l.values[0]] == "Value")
	var labels []string
	for _, line := range s.lines {
		row := Row{IsDoubtful: content == doubtful, IsShown: s.isPrinted && !l.isNumbered, Words: group, Values: make([]Value, 0, len(l.values))}
		var isLabelled bool
		labels, isLabelled = line.labels(l.keys, labels)
		row.Keys = labels
		label, isUnlabelled := "", len(l.keys) > 0 && !isLabelled && len(rows) > 0
		for k, c := range l.keys {
			if areLabelsNames {
				label = strings.TrimSpace(label + " " + line.cell(c))
			}
			if isAffirmative(labels[k]) {
				row.Words += " " + s.headings[c]
			}
		}
		if isUnlabelled && s.isBracketed(line, l) {
			s.addBelow(&rows[len(rows)-1], line, l, quantity.Estimate, quantity.Unknown)
			continue
		}
		if isUnlabelled && s.hasSharesOf(&rows[len(rows)-1], line, l) {
			s.addBelow(&rows[len(rows)-1], line, l, quantity.Count, quantity.Share)
			continue
		}
		var own quantity.Name
		if isTurned || l.isFormatted {
			own = quantity.OfHeading(label)
		}
		for _, c := range l.values {
			name := names[c]
			if len(labels) > 0 && (name.Kind == quantity.Correlation && s.headings[c] == labels[len(labels)-1] || isTurned && down.has[quantity.Correlation] && s.headings[c] == labels[0]) {
				continue // nobody reports the diagonal
			}
			if isUnlabelled && content == correlations {
				name = quantity.Name{Kind: quantity.P}
			} else if isTurned || own.Symbol == "n" || own.Symbol == "r2" {
				name = cmp.Or(own, name)
			}
			row.Values = s.appendCell(row.Values, line, c, name, label)
		}
		if len(row.Values) == 0 {
			if isLabelled && !slices.ContainsFunc(l.values, func(c int) bool { return strings.EqualFold(line.cell(c), "yes") }) { // as fixed effects are marked
				group = strings.Join(labels, " ")
			}
			continue
		}
		rows = append(rows, row)
	}
	if isTurned && !l.isFormatted {
		rows = turned(rows)
	}
	if sizes := s.sizes(l); len(sizes) > 0 {
		rows = append(rows, Row{Keys: []string{"n"}, Values: sizes, IsDoubtful: content == doubtful})
	}
	return rows, false
}

// sizes returns the sizes of the groups that head the columns, as in "Placebo (n = 120)".
func (s *sheet) sizes(l layout) (sizes []Value) {
	for _, heading := range s.headingsOf(l.values) {
		if v := exact(quantity.SizeIn(heading)); v.X > 0 {
			v.Name, v.Heading, v.Line = quantity.Name{Kind: quantity.Count, Symbol: "n"}, heading, int32(max(1, s.lines[0].number-1))
			sizes = append(sizes, v)
		}
	}
	return sizes
}

func (s *sheet) headingsOf(columns []int) []string {
	return lists.Map(columns, func(c int) string { return s.headings[c] })
}

// namesOf returns the quantity that each column holds.
func (s *sheet) namesOf(l layout, content content) []quantity.Name {
	// Letters are levels, such as F and M, if some letter is no symbol. So are common words, if a command says what is below them.
	areLevels := slices.ContainsFunc(l.values, func(c int) bool {
		return len(s.headings[c]) == 1 && quantity.OfHeading(s.headings[c]).Kind == quantity.Unknown
	}) && !slices.ContainsFunc(l.values, func(c int) bool { return len(s.headings[c]) > 2 && !isMargin(s.headings[c]) && !isBlank(s.headings[c]) })
	names := make([]quantity.Name, len(s.headings))
	for _, c := range l.values {
		name := quantity.OfHeading(s.headings[c])
		v, ok := plainValue(s.lines[0].cell(c))
		if s.applied.Kind != quantity.Unknown && s.headings[c] != "n" && !censusOf(s.headings[c : c+1]).spelled[name.Kind] || len(s.headings[c]) == 1 && (areLevels && s.headings[c] != "n" || ok && len(l.values) <= 3 && v.IsWhole() && name.Kind != quantity.Count) {
			name = quantity.Name{}
		}
		names[c] = cmp.Or(name, s.applied)
		isDiagonal := func(line sheetLine) bool {
			v, _ := plainValue(line.cell(c))
			return v.X == 1 && s.headings[c] >= "A" && line.cell(l.keys[len(l.keys)-1]) == s.headings[c]
		}
		if content == correlations || len(l.keys) > 0 && len(s.lines) > 2 && slices.ContainsFunc(s.lines[:min(len(s.lines), sampleLines)], isDiagonal) && content == statistics {
			names[c] = quantity.Name{Kind: quantity.Correlation}
		}
	}
	return names
}

// turned makes a row of each column, for a table whose last labels name statistics, so that a mean is beside its SD.
func turned(rows []Row) (columns []Row) {
	places := map[string]int{}
	for _, row := range rows {
		last := len(row.Keys) - 1
		for _, v := range row.Values {
			keys := slices.Concat(row.Keys[:last], []string{v.Heading})
			place := strings.Join(keys, "\x00") + row.Words
			if _, ok := places[place]; !ok {
				places[place] = len(columns)
				columns = append(columns, Row{Keys: keys, Words: row.Words, IsDoubtful: row.IsDoubtful, IsShown: row.IsShown})
			}
			v.Heading = row.Keys[last]
			columns[places[place]].Values = append(columns[places[place]].Values, v)
		}
	}
	return columns
}

// appendCell appends the numbers of one cell. Where the heading does not say what they are, the label may.
func (s *sheet) appendCell(values []Value, line sheetLine, column int, name quantity.Name, label string) []Value {
	start := len(values)
	all, shape := s.read(line.cell(column), values)
	if shape == "" {
		return values
	}
	names := []quantity.Name{name}
	if shape != "#" {
		names = quantity.InCell(shape, s.headings[column], label)
	} else if name.Kind == quantity.Unknown {
		names[0] = quantity.OfHeading(label)
	}
	for i := range len(all) - start {
		v := &all[start+i]
		v.Heading, v.Line, v.Part, v.column = s.headings[column], int32(line.number), uint8(i), uint16(column)
		if i < len(names) {
			v.Name = names[i]
		}
	}
	if v := all[start:]; shape == "#(#)" && v[0].IsWhole() && v[1].Kind == quantity.Spread && quantity.IsPercentage(v[0].Kind, v[0].X, v[1].X, (v[1].High-v[1].Low)/2, v[0].Heading) {
		v[0].Kind, v[1].Kind = quantity.Count, quantity.Share
	}
	return all
}

// subject returns the headings of a sheet's labels, which say what its rows are of.
func (s *sheet) subject() string {
	if len(s.lines) == 0 {
		return ""
	}
	return strings.Join(s.headingsOf(s.layout().keys), " ")
}
