package render

import (
	"cmp"
	"fmt"
	"slices"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/render/document"
	"mkreport/render/internal/draft"
	"mkreport/render/internal/prose"
	"mkreport/stats/printed"
	"mkreport/stats/result"
)

func blockTerm(build func() document.Node) (*term, error) {
	return &term{build: build, isBlock: true}, nil
}

// shown is a table or set of results, with what the study says of it.
type shown struct {
	*term
	name     string    // of the data or analysis that it is or belongs to
	analysis *Analysis // may be nil
	caption  string    // the default, as Markdown; if empty, the path
	label    string    // the default
	output   string    // which of the analysis's outputs it is, if one
}

func (c call) table() (*term, error) {
	path, chosen, err := c.subject("columns", "heading", "digits", "decimals", "percentages", "rows", "intervals", "caption", "note", "label")
	if err != nil {
		return nil, err
	}
	subject := c.findShown(path)
	switch kind := subject.value.Kind(); {
	case subject.failed:
		return subject.term, nil
	case kind == result.KindColumn:
		subject.term = subject.step(result.NewTable(subject.value.Column()).Value(), "")
	case subject.value.IsScalar():
		return nil, fmt.Errorf("%s is %s, not a table; print it with {{calc %q}}", path, kind, path)
	}
	if err := chosen.checkColumns("column or output", subject.value.Names()); err != nil {
		return nil, err
	}
	return blockTerm(func() document.Node { return c.tableOf(subject, chosen) })
}

// findShown returns what {{table path}} shows.
func (c call) findShown(path string) shown {
	if _, isName := c.named[path]; isName {
		whole := shown{term: c.lookup(c.at, path), name: path, analysis: c.analyses[path], label: path}
		if whole.analysis == nil {
			return whole
		}
		if tables := whole.tables(whole.analysis.Tables); len(tables) > 0 {
			tables[0].label = path
			return tables[0]
		}
		whole.caption = whole.analysis.Title
		return whole
	}
	part := shown{term: c.calculated(c.at, path, c.material.Study.Calc), label: path}
	c.trace(part.term)
	part.name = c.traced[path].Name
	part.analysis = c.analyses[part.name]
	if part.analysis != nil && len(path) > len(part.name) {
		part.output = path[len(part.name)+1:]
		part.caption = part.analysis.Labels[part.output]
	}
	return part
}

// tables returns those of some outputs that are tables and hold no records.
func (s shown) tables(outputs []string) (tables []shown) {
	for _, name := range outputs {
		if table, ok := s.table(name); ok {
			tables = append(tables, table)
		}
	}
	return tables
}

// table returns an analysis's output, if that is a table and holds no records.
func (s shown) table(output string) (shown, bool) {
	value, err := s.value.Field(output)
	if err != nil || value.Table() == nil || value.IsPrivate() || s.analysis == nil {
		return s, false
	}
	return shown{s.step(value, "."+output), s.name, s.analysis, s.analysis.Labels[output], s.name + "." + output, output}, true
}

// tableOf lays out a table, or the single values of a row or set of results.
func (c call) tableOf(subject shown, chosen presentation) document.Node {
	g := c.newTable(subject.label, chosen, func() draft.Passage {
		if subject.caption == "" {
			return c.markdownOf(c.at, &term{value: result.Text(subject.label)})
		}
		return draft.BuiltIn(c.at, subject.caption)
	})
	g.Source = c.trace(subject.term)
	if data := subject.value.Table(); data != nil {
		c.fillTable(g, subject, data, chosen)
	} else {
		c.listScalars(g, subject, chosen)
	}
	c.addNotesOn(&g.Captioned, subject.name)
	return c.finish(g)
}

// newTable starts a table with one empty row of headings. Its arguments are those of captioned.
func (c call) newTable(shows string, chosen presentation, byDefault func() draft.Passage) *table {
	captioned := c.captioned(prose.Table, shows, chosen, byDefault)
	return &table{&document.Table{Place: c.at.InDocument(), Captioned: captioned, Head: make([]document.Row, 1)}, map[string]string{}, c.material.Style}
}

// finish aligns a table and counts its size.
func (c call) finish(g *table) document.Node {
	g.AlignNumbers()
	for _, note := range g.Notes {
		c.Grow(c.at, len(document.PlainText(note.Text)))
	}
	return g.Table
}

func (c call) addRow(g *table, cells ...document.Cell) {
	c.Spend(c.at, cellSteps*float64(len(cells)))
	for _, added := range cells {
		c.Grow(c.at, len(added.Text)+len("<td></td>"))
	}
	g.Body = append(g.Body, document.Row{Cells: cells})
}

// headingOf returns the author's heading for a name, or else the method's, or else text.
func (c call) headingOf(name, text string, analysis *Analysis, chosen presentation) document.Cell {
	from, ok := chosen.headings[name]
	if !ok && analysis != nil && analysis.Labels[name] != "" {
		from, ok = draft.BuiltIn(c.at, analysis.Labels[name]), true
	}
	if ok {
		return document.CellOf(document.Join(document.Run, c.line(from, c.root)))
	}
	return document.TextCell(text)
}

// pHeading returns the author's heading for a column of p-values, or else that of the house style.
func (c call) pHeading(name string, chosen presentation) document.Cell {
	label := [...]string{printed.APA: "*p*", printed.AMA: "*P* value"}[c.material.Style]
	return c.headingOf(name, name, &Analysis{Labels: map[string]string{name: label}}, chosen)
}

func (c call) fillTable(g *table, subject shown, data *result.Table, chosen presentation) {
	columns := slices.DeleteFunc(slices.Clone(data.Columns), func(column *result.Column) bool {
		return column.Secondary && !slices.Contains(chosen.named, column.Name)
	})
	if chosen.columns != nil {
		columns = nil
		for _, name := range chosen.columns {
			columns = append(columns, data.Get(name))
		}
	}
	// Only a sweep's columns are the method's outputs. Those of other tables may be labels from the data.
	analysis := subject.analysis
	if subject.path != result.QuoteName(subject.name) {
		analysis = nil
	}
	if analysis != nil && chosen.columns == nil {
		columns = c.foldConstants(g, data, analysis, chosen)
	}
	rows := min(data.Len(), chosen.rows)
	c.Spend(c.at, cellSteps*float64(rows)*float64(len(columns)))
	formats := make([]func(row int) document.Cell, len(columns))
	g.Align = make([]document.Alignment, len(columns))
	intervals, joinsIntervals := intervalsAmong(columns), chosen.joinsIntervals || g.style == printed.AMA
	for i, column := range columns {
		isKey := len(data.Columns) > 1 && slices.Contains(data.KeyColumns(), column)
		if isKey && g.Keys == i {
			g.Keys++
		}
		if isKey && column.IsCategorical() {
			g.Align[i] = document.Left
		}
		heading := c.headingOf(column.Name, column.Heading(), analysis, chosen)
		if column.Role == result.MainP || column.Name == "p" && column.Label == "" && column.HoldsPValues() {
			heading = c.pHeading(column.Name, chosen)
		}
		g.Head[0].Cells = append(g.Head[0].Cells, heading)
		alike := []*result.Column{column}
		if at := slices.IndexFunc(intervals, func(at [3]int) bool { return slices.Contains(at[:], i) }); at >= 0 {
			alike = lists.Pick(columns, intervals[at][:])
		}
		formats[i] = g.columnFormat(column, alike, rows, isKey && !data.Private, chosen)
	}
	hasFormat := func(i int) bool { return chosen.formatOf(columns[i].Name, true) != nil }
	for row := 0; row < rows && !c.Stopped; row++ {
		cells := make([]document.Cell, len(columns))
		for i, format := range formats {
			cells[i] = format(row)
		}
		for _, at := range intervals {
			if !slices.ContainsFunc(at[:], hasFormat) {
				printTogether(cells, columns, row, at, joinsIntervals)
			}
		}
		// Of several keys, the first is printed once for its rows, as in a paper's Table 1.
		if first := columns[0]; g.Keys > 1 && row > 0 && first.IsCategorical() && first.At(row) == first.At(row-1) {
			cells[0] = document.Cell{}
		}
		c.addRow(g, cells...)
	}
	for _, at := range slices.Backward(intervals) {
		if joinsIntervals {
			g.joinInterval(at, subject.analysis.interval())
		}
	}
	if data.IsOutline && g.Keys == 2 {
		g.foldKeys()
	}
	if data.Across != "" && g.Keys == 1 && len(columns) > 1 {
		above := document.TextCell(data.Across)
		above.ColSpan = len(columns) - 1
		g.Head = slices.Insert(g.Head, 0, document.Row{Cells: []document.Cell{{}, above}})
	}
	if rows < data.Len() {
		g.AddNote(fmt.Sprintf("Showing the first %d of %s.", rows, english.Count(data.Len(), "row")))
	}
}

// foldConstants moves the outputs that a sweep leaves unchanged to a note, and returns the other columns.
func (c call) foldConstants(g *table, data *result.Table, analysis *Analysis, chosen presentation) []*result.Column {
	const fewestRows = 3
	c.Spend(c.at, 20*float64(data.Len()*len(data.Columns)))
	keys := data.KeyColumns()
	varying, constant := slices.Clone(keys), []*result.Column(nil)
	for _, column := range data.Columns[len(keys):] {
		if data.Len() >= fewestRows && isConstant(column) && !slices.Contains(chosen.named, column.Name) {
			constant = append(constant, column)
		} else {
			varying = append(varying, column)
		}
	}
	if constant == nil || len(varying) == len(keys) {
		return data.Columns
	}
	note := document.Join(document.Run, document.Plain("The same in every row"))
	for i, column := range constant {
		name := c.headingOf(column.Name, column.Heading(), analysis, chosen)
		value := g.columnFormat(column, constant[i:i+1], 1, false, chosen)(0)
		note.Add(document.Plain(map[bool]string{true: ". ", false: "; "}[i == 0]), name.Node(), document.Plain(":\u00a0"), &document.Text{Text: value.Text, Style: document.Number})
	}
	g.Notes = append(g.Notes, document.Note{Text: note.Add(document.Plain("."))})
	return varying
}

func isConstant(column *result.Column) bool {
	for row := 1; row < column.Len(); row++ {
		if column.At(row) != column.At(0) {
			return false
		}
	}
	return column.At(0).Kind() != result.KindUndefined
}

// listScalars gives each single value a row.
func (c call) listScalars(g *table, subject shown, chosen presentation) {
	g.Head[0].Cells, g.Keys = []document.Cell{{Text: "Quantity"}, {Text: "Value"}}, 1
	names := chosen.columns
	if names == nil {
		names = subject.value.Names()
	}
	for _, name := range names {
		if value := c.field(c.at, subject.term, name).value; value.IsScalar() {
			format := chosen.formatOf(name, value.Style() == result.StylePlain)
			c.addRow(g, c.headingOf(name, name, subject.analysis, chosen), g.valueCell(value, format))
		}
	}
}

// values lists those of the study's values that are single, or those named.
func (c call) values() (*term, error) {
	names, chosen, err := c.presentation("digits", "decimals", "percentages", "heading", "caption", "note", "label")
	if err == nil {
		err = chosen.checkColumns("value", c.material.Study.Names())
	}
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		names = c.namesOfKind(c.at, "value", result.Value.IsScalar)
	}
	return blockTerm(func() document.Node {
		g := c.newTable("values", chosen, func() draft.Passage { return draft.BuiltIn(c.at, "The study's values") })
		g.Head[0].Cells, g.Keys = []document.Cell{{Text: "Name"}, {Text: "Definition"}, {Text: "Value"}}, 1
		for _, name := range names {
			value := c.lookup(c.at, name)
			c.trace(value)
			formula := cmp.Or(c.used[name].Text, name)
			c.addRow(g, c.headingOf(name, name, nil, chosen), document.Cell{Text: formula, Content: document.Verbatim(formula)},
				g.valueCell(value.value, chosen.formatOf(name, true)))
		}
		return c.finish(g)
	})
}
