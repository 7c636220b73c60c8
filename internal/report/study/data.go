package study

import (
	"slices"

	"gopkg.in/yaml.v3"
)

func dataKeys() []key[Data] {
	return slices.Concat([]key[Data]{
		{"file", "A CSV, TSV, XLSX, SPSS or Stata file.", textShape, (*decoder).dataFile},
		{"csv", "The table itself, typed or pasted after |.", textShape, (*decoder).inline},
		{"from", "Another table: a dataset, a sweep or an output such as fit.expected.", formulaShape, func(d *decoder, n *yaml.Node, x *Data) { x.From = d.formula(n) }},
	}, readingKeys(), []key[Data]{
		{"rows", "Rows whose cells are formulas; the first column holds labels.", anyShape, (*decoder).rows},
		{"stack", "The rows of several tables in turn: {tables: [a, b], names: part}.", func() *jsonSchema { return orList(objectOf(stackKeys())) }, (*decoder).stack},
		{"rename", "New names of columns: {old: new}.", mapOf(textShape), func(d *decoder, n *yaml.Node, x *Data) { x.Rename = d.pairs(n) }},
		{"join", "Adds the columns of another table, by a key: {table: b, on: id, unmatched: keep}, or a list of those.", func() *jsonSchema { return orList(objectOf(joinKeys())) }, (*decoder).joins},
		{"longer", "A row for each cell of some columns: {columns: {t8: 8, t10: 10}, names: age, values: y}.", func() *jsonSchema { return objectOf(longerKeys()) }, (*decoder).longer},
		{"split", "Parts cells such as 0.04** (0.02) into columns: {column: [b, se]}.", mapOf(textsShape), func(d *decoder, n *yaml.Node, x *Data) { x.Split = d.listed(n) }},
		{"rounded", "Columns of printed numbers, each standing for any value that rounds to it.", textsShape, func(d *decoder, n *yaml.Node, x *Data) { x.Rounded = d.texts(n) }},
		{"where", "Keeps the rows for which this is true.", formulaShape, func(d *decoder, n *yaml.Node, x *Data) { x.Where = d.formula(n) }},
		{"derive", "New columns: {name: formula}.", mapOf(formulaShape), func(d *decoder, n *yaml.Node, x *Data) { x.Derive = d.definitions(n) }},
		{"group", "Columns within whose groups where, derive and summarise take their summaries.", textsShape, func(d *decoder, n *yaml.Node, x *Data) { x.Group = d.texts(n) }},
		{"summarise", "One row for each group: {name: formula}.", mapOf(formulaShape), func(d *decoder, n *yaml.Node, x *Data) { x.Summarise = d.definitions(n) }},
		{"wider", "A column for each value of a column: {names: age, values: y}.", func() *jsonSchema { return objectOf(widerKeys()) }, (*decoder).wider},
		{"sort", "Orders the rows by columns; -name is descending.", textsShape, (*decoder).sortKeys},
		{"levels", "The order of a column's categories: {column: [a, b]}, or with display labels {column: {a: A, b: B}}.", mapOf(anyShape),
			func(d *decoder, n *yaml.Node, x *Data) { x.Levels = d.listed(n) }},
		{"labels", "Headings of columns in tables and figures: {column: heading}.", mapOf(textShape), func(d *decoder, n *yaml.Node, x *Data) { x.Labels = d.pairs(n) }},
		{"select", "The columns to keep, in order; the first is the key. Or, as -name, those to leave out.", textsShape, func(d *decoder, n *yaml.Node, x *Data) { x.Select = d.texts(n) }},
		{"public", "Whether the rows may go into the JSON and the built-in report.", flagShape, func(d *decoder, n *yaml.Node, x *Data) { x.Public = d.flag(n) }},
	})
}

// readingKeys settle what a file or inline text leaves ambiguous.
func readingKeys() []key[Data] {
	text := func(name, doc string, field func(*Data) *string) key[Data] {
		return key[Data]{name, doc, textShape, func(d *decoder, n *yaml.Node, x *Data) { *field(x) = d.text(n).Value }}
	}
	list := func(name, doc string, field func(*Data) *[]string) key[Data] {
		return key[Data]{name, doc, textsShape, func(d *decoder, n *yaml.Node, x *Data) { *field(x) = d.strings(n) }}
	}
	return []key[Data]{
		text("encoding", "The encoding of a file that is not UTF-8, such as windows-1252.", func(x *Data) *string { return &x.Options.Encoding }),
		text("separator", "What separates cells: one character, tab or space.", func(x *Data) *string { return &x.Options.Separator }),
		text("decimal", `The decimal mark: "." or ",".`, func(x *Data) *string { return &x.Options.Decimal }),
		text("sheet", "The sheet of a workbook.", func(x *Data) *string { return &x.Options.Sheet }),
		text("range", "The cells of a sheet, such as B3:F40.", func(x *Data) *string { return &x.Options.Range }),
		choiceKey("dates", "The order of day, month and year.", []string{"dmy", "mdy", "ymd"}, func(x *Data, v string) { x.Options.Dates = v }),
		choiceKey("totals", "What to do with a last row labelled as a total.", []string{"keep", "drop"}, func(x *Data, v string) { x.Options.Totals = v }),
		choiceKey("parentheses", "What (800) means.", []string{"negative", "plain"}, func(x *Data, v string) { x.Options.Parentheses = v }),
		{"header", "The line of the header.", wholeShape, func(d *decoder, n *yaml.Node, x *Data) { x.Options.Header = int(d.whole(n)) }},
		{"skip", "Lines to leave out, such as a row of units.", listOf(wholeShape), func(d *decoder, n *yaml.Node, x *Data) {
			x.Options.Skip = []int{} // which differs from no `skip` at all
			for _, line := range d.items(n) {
				x.Options.Skip = append(x.Options.Skip, int(d.whole(line)))
			}
		}},
		list("missing", "Cells that stand for a missing value, besides empty and NA.", func(x *Data) *[]string { return &x.Options.Missing }),
		list("text", "Columns that are text, whatever they look like.", func(x *Data) *[]string { return &x.Options.Text }),
		list("numbers", "Columns in which 007 is a number.", func(x *Data) *[]string { return &x.Options.Numbers }),
		{"recode", "Corrects cells: {column: {typed: meant}}.", mapOf(mapOf(textShape)), (*decoder).recode},
	}
}

func (d *decoder) data(n *yaml.Node, entry *Entry) {
	x := new(Data)
	x.Options.Limits, entry.Data = d.bounds, x
	if n.Kind == yaml.ScalarNode && n.Style != yaml.LiteralStyle && !isNull(n) {
		x.File = new(d.path(n))
		return
	}
	pairs, ok := readMapping(d, n, "{file: trial.csv}, or put rows under `csv: |`", dataKeys(), x)
	if !ok {
		return
	}
	d.exactlyOne(n, pairs, "a dataset", "file", "csv", "from", "rows", "stack")
	d.checkStepOrder(pairs, x)
	if x.File != nil || x.CSV != nil {
		return
	}
	for _, p := range pairs {
		if slices.Contains(keyNames(readingKeys()), p.name) && (p.name != "text" || x.Rows == nil) {
			d.errorf(p.key, "%s says how to read a file or csv; move it to the dataset that is read", p.name)
		}
	}
}

// path reads a file's name, which is not normalised, since the file system may not be.
func (d *decoder) path(n *yaml.Node) Text {
	text, ok := d.scalar(n)
	if ok && text.Value == "" {
		d.errorf(n, "the file's name is missing")
	}
	return text
}

func (d *decoder) inline(n *yaml.Node, x *Data) {
	if n.Style == yaml.FoldedStyle || n.Style == 0 && n.Kind == yaml.ScalarNode {
		d.errorf(n, "write `csv: |` and then the rows, indented, so that YAML keeps their line breaks")
	}
	text, _ := d.scalar(n)
	x.CSV = &text
}

func (d *decoder) recode(n *yaml.Node, x *Data) {
	x.Options.Recode = map[string]map[string]string{}
	for _, column := range d.mapping(n) {
		x.Options.Recode[column.name] = map[string]string{}
		for _, p := range d.pairs(column.value) {
			x.Options.Recode[column.name][p.From.Value] = p.To.Value
		}
	}
}

func (d *decoder) listed(n *yaml.Node) []Listed {
	var all []Listed
	for _, p := range d.mapping(n) {
		listed := Listed{Column: d.text(p.key)}
		if p.value.Kind == yaml.MappingNode {
			listed.Labels = map[string]string{}
			for _, label := range d.pairs(p.value) {
				listed.Items, listed.Labels[label.From.Value] = append(listed.Items, label.From), label.To.Value
			}
		} else {
			listed.Items = d.texts(p.value)
		}
		all = append(all, listed)
	}
	return all
}

func (d *decoder) dataFile(n *yaml.Node, x *Data) {
	if n.Kind == yaml.SequenceNode {
		d.errorf(n, "a dataset has one file; make a dataset of each, and combine them with `stack` or `join`")
		return
	}
	x.File = new(d.path(n))
}
