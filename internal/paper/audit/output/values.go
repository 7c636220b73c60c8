package output

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"mkreport/internal/base/lists"
	"mkreport/internal/paper/audit/quantity"
	"mkreport/stats/result"
)

// OfStudy returns a study's results, with a block for each analysis and one for
// its single values. Datasets and other tables of records are left out.
func OfStudy(file, title string, values *result.Result) []Block {
	single := walker{isStudy: true}
	var blocks []Block
	for _, field := range values.Fields {
		w := walker{isStudy: true}
		if field.Value.IsScalar() {
			single.fields([]result.Field{field}, nil, "")
			continue
		}
		w.value(field.Value, nil, result.QuoteName(field.Name))
		about := ""
		if r := field.Value.Result(); r != nil {
			about = r.About
		}
		blocks = append(blocks, Block{File: file, Title: title + " " + field.Name + " " + about, Rows: w.rows})
	}
	blocks = append(blocks, Block{File: file, Title: title, Rows: single.rows})
	for i := range blocks {
		blocks[i].settle()
	}
	return blocks
}

// walker lists the rows in nested values. A study says which of its tables hold
// records. A JSON file does not, and its numbers may have been rounded.
type walker struct {
	isStudy    bool
	rows       []Row
	hasRecords bool
}

func (w *walker) value(v result.Value, keys []string, path string) {
	if t := v.Table(); t != nil && w.isStudy {
		w.studyTable(t, keys, path)
		return
	}
	switch {
	case v.IsPrivate() && w.isStudy:
	case v.Result() != nil:
		w.fields(v.Result().Fields, keys, path)
	case v.Table() != nil:
		w.table(v.Table(), keys, path)
	case v.Column() != nil && w.isStudy:
		w.add(Row{Keys: keys, Values: w.valuesOf(v.Column(), path)})
	case v.Column() != nil && len(keys) > 0:
		w.shortList(v.Column(), keys, path)
	}
}

// valuesOf returns the numbers of a list, each headed by a name and its place.
func (w *walker) valuesOf(list *result.Column, name string) (values []Value) {
	for i := range list.Len() {
		values = w.appendNumber(values, list.At(i), name+"["+strconv.Itoa(i+1)+"]", quantity.Name{})
	}
	return values
}

// shortList adds a few numbers, such as quartiles or an estimate with its limits.
// They may be records, so the row is doubtful. A longer list is left out.
func (w *walker) shortList(list *result.Column, keys []string, path string) {
	const longest = 5
	if list.Len() > longest {
		return
	}
	name, row := quantity.OfHeading(keys[len(keys)-1]), Row{Keys: keys, Path: path, IsDoubtful: true, Values: w.valuesOf(list, "")}
	var kinds []quantity.Kind
	switch v := row.Values; {
	case len(v) == 3 && name.Kind == quantity.Quartiles:
		kinds = []quantity.Kind{quantity.FirstQuartile, quantity.Median, quantity.ThirdQuartile}
	case len(v) == 3 && v[1].X < v[0].X && v[0].X < v[2].X:
		kinds = []quantity.Kind{quantity.Estimate, quantity.Lower, quantity.Upper}
	}
	for i, kind := range kinds {
		row.Values[i].Kind = kind
	}
	w.add(row)
}

// sizes adds how many rows a dataset has, and how many each of its steps kept and dropped.
func (w *walker) sizes(t *result.Table, keys []string, path string) {
	w.add(Row{Keys: keys, Path: path, Values: w.appendNumber(nil, result.Count(t.Len()), "rows", quantity.Name{Kind: quantity.Count})})
	for _, step := range t.Steps {
		row := Row{Keys: append(slices.Clip(keys), step.Name), Path: path + "." + result.QuoteName(step.Name)}
		for i, count := range [...]int{step.Before, step.After, step.Before - step.After} {
			row.Values = w.appendNumber(row.Values, result.Count(count), [...]string{"rows", "kept", "dropped"}[i], quantity.Name{Kind: quantity.Count})
		}
		w.add(row)
	}
}

func (w *walker) add(row Row) {
	if len(row.Values) > 0 {
		w.rows = append(w.rows, row)
	}
}

func (w *walker) fields(fields []result.Field, keys []string, path string) {
	isDoubtful := false
	if !w.isStudy {
		content := contentOfFields(fields)
		if content == records {
			w.hasRecords = true
			return
		}
		isDoubtful = content == doubtful
	}
	var inherited quantity.Name
	areLevels := false // as the P and S of "yes_by_education" are
	if len(keys) > 0 {
		inherited, areLevels = quantity.OfHeading(keys[len(keys)-1]), slices.Contains(quantity.Words(keys[len(keys)-1]), "by")
	}
	row, start := Row{Keys: keys, Path: path}, len(w.rows)
	for _, field := range fields {
		name := quantity.OfHeading(field.Name)
		if name.Kind == quantity.Unknown || (field.Name == "F" || field.Name == "M") && len(fields) == 2 || areLevels && field.Name == strings.ToUpper(field.Name) && len(field.Name) <= 2 && name.Kind.IsTest() {
			name = inherited
		}
		switch column := field.Value.Column(); {
		case column != nil && column.Len() == 2 && name.Kind.IsPair():
			row.Values = w.appendNumber(row.Values, column.At(0), field.Name+"[1]", name)
			row.Values = w.appendNumber(row.Values, column.At(1), field.Name+"[2]", name)
		case field.Value.Kind() == result.KindText:
			row.Words = withWords(row.Words, field.Value.String())
			// A script may have formatted a statistic, as "<0.001" or "1.2 (0.9, 1.6)".
			if s := (sheet{headings: []string{field.Name}}); name.Kind != quantity.Unknown && !w.isStudy {
				row.Values = s.appendCell(row.Values, sheetLine{cells: []string{field.Value.String()}}, 0, name, "")
			}
		case field.Value.IsScalar():
			row.Values = w.appendNumber(row.Values, field.Value, field.Name, name)
		default:
			w.value(field.Value, append(slices.Clip(keys), field.Name), strings.TrimPrefix(path+"."+result.QuoteName(field.Name), "."))
		}
	}
	w.add(row)
	for i := start; i < len(w.rows) && isDoubtful; i++ {
		w.rows[i].IsDoubtful = true
	}
}

// contentOfFields judges a JSON object as the table that it may stand for: one whose lines
// are its fields, if those are all numbers, or mostly objects that start alike. A record may lack a field.
func contentOfFields(fields []result.Field) content {
	const fewest = 3
	if len(fields) < fewest {
		return statistics
	}
	s, columns := sheet{headings: []string{"key"}}, map[string]int{}
	var names []string
	for _, field := range fields {
		line := sheetLine{cells: []string{field.Name}}
		leaves := leavesOf(field.Value, "")
		for _, leaf := range leaves {
			if s.lines == nil && len(s.headings) < widestTable {
				s.headings, columns[leaf.Name] = append(s.headings, leaf.Name), len(s.headings)
			}
			if c := columns[leaf.Name]; c > 0 {
				line.cells = append(line.cells, make([]string, len(s.headings)-len(line.cells))...)
				line.cells[c] = leaf.Value.String()
			}
		}
		if known := len(slices.DeleteFunc(leaves, func(leaf result.Field) bool { return columns[leaf.Name] == 0 })); known > 0 && 2*known >= len(columns) {
			s.lines = append(s.lines, line)
		} else if field.Value.IsScalar() && field.Value.Kind() == fields[0].Value.Kind() {
			names = append(names, field.Name)
		}
	}
	if len(s.lines) >= fewest && 3*len(s.lines) >= 2*len(fields) {
		if l := s.layout(); len(l.values) > 0 {
			return s.content(l)
		}
	}
	keys := sheet{headings: s.headings[:1], lines: lists.Map(names, func(name string) sheetLine { return sheetLine{cells: []string{name}} })}
	if len(names) == len(fields) && (keys.isIdentifier(0) || len(fields) > 2*mostDoubtful && 8*censusOf(names).named < len(fields)) {
		return records
	}
	return statistics
}

// leavesOf lists the single values of an object, and of the objects in it, each named by its path.
func leavesOf(v result.Value, outer string) (leaves []result.Field) {
	r := v.Result()
	if r == nil {
		return nil
	}
	for _, field := range r.Fields {
		if field.Value.IsScalar() {
			leaves = append(leaves, result.Field{Name: outer + field.Name, Value: field.Value})
		} else if outer == "" {
			leaves = append(leaves, leavesOf(field.Value, field.Name+" ")...)
		}
	}
	return leaves
}

func (w *walker) appendNumber(values []Value, v result.Value, heading string, name quantity.Name) []Value {
	number, ok := v.Number()
	x := number.Float()
	if !ok || v.Kind() != result.KindNumber || math.IsNaN(x) || math.IsInf(x, 0) {
		return values
	}
	value := exact(x)
	if !w.isStudy {
		value, _ = plainValue(strconv.FormatFloat(x, 'g', -1, 64))
		if x == math.Trunc(x) {
			value = exact(x)
		}
	}
	value.Heading, value.Name = heading, name
	if v.Style() == result.StylePValue {
		value.Name = quantity.Name{Kind: quantity.P}
	}
	return append(values, value)
}

// table reads an array of a JSON file as a sheet, which tells whether it holds records.
func (w *walker) table(t *result.Table, keys []string, path string) {
	s := sheet{headings: t.Names()}
	for i := range t.Len() {
		line := sheetLine{number: i + 1}
		for _, column := range t.Columns {
			line.cells = append(line.cells, column.At(i).String())
		}
		s.lines = append(s.lines, line)
	}
	rows, isRecords := s.rows()
	w.hasRecords = w.hasRecords || isRecords
	for _, row := range rows {
		row.Keys, row.Path = slices.Concat(keys, row.Keys), path+"["+strconv.Itoa(int(row.Values[0].Line))+"]"
		for i := range row.Values {
			row.Values[i].Line = 0
		}
		w.rows = append(w.rows, row)
	}
}

func (w *walker) studyTable(t *result.Table, keys []string, path string) {
	isDataset := len(keys) == 0 && (t.Private || slices.ContainsFunc(t.Columns, func(c *result.Column) bool { return c.Origin != nil }))
	if isDataset {
		w.sizes(t, keys, path)
	}
	// A short summary of private records may itself have groups of one.
	isSummary := t.Len() <= mostDoubtful && slices.ContainsFunc(t.Steps, func(s result.StepCount) bool { return s.Name == "summarise" })
	// A sweep that leaves out one record at a time is private for its keys, but holds estimates and tests.
	isSummary = isSummary || slices.ContainsFunc(t.Columns, func(c *result.Column) bool { return c.Role == result.LowerLimit || !c.Unread() && c.HoldsPValues() }) && len(keys) == 0 && t.Steps == nil
	if t.Private && !isSummary || isDataset && t.Len() > sampleLines {
		return
	}
	keyCount := len(t.KeyColumns())
	names := lists.Map(t.Columns, nameOfColumn)
	for i := range t.Len() {
		row := Row{Keys: slices.Clone(keys), Path: path, IsDoubtful: t.Private}
		for c, column := range t.Columns {
			cell := column.At(i)
			if c < keyCount {
				row.Keys, row.Path = append(row.Keys, cell.String()), row.Path+"["+cell.Quoted()+"]"
				row.Words += " " + column.LevelLabels[cell.String()] + " " + column.Terms[cell.String()].Label
			} else {
				row.Values = w.appendNumber(row.Values, cell, column.Name, names[c])
			}
		}
		w.add(row)
	}
}

func nameOfColumn(column *result.Column) quantity.Name {
	name := quantity.OfHeading(column.Name)
	kind := map[result.Role]quantity.Kind{result.StandardError: quantity.SE, result.Statistic: quantity.Statistic, result.LowerLimit: quantity.Lower, result.UpperLimit: quantity.Upper}[column.Role]
	switch {
	case column.HoldsPValues():
		return quantity.Name{Kind: quantity.P}
	case kind != quantity.Unknown && kind != name.Kind:
		return quantity.Name{Kind: kind}
	case name.Kind == quantity.Unknown:
		return quantity.OfHeading(column.Label)
	}
	return name
}
