package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/render/document"
	"mkreport/render/internal/draft"
	"mkreport/stats/printed"
	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// modelLayout is a table of models that is being laid out.
type modelLayout struct {
	call
	*table
	models []*fittedModel
	chosen presentation
}

// modelTable gives each of the rows a line. Of the absorbed ones it says only which models have their terms.
func (c call) modelTable(models []*fittedModel, rows, absorbed []modelRow, chosen presentation) document.Node {
	l := modelLayout{c, c.newTable("models", chosen, func() draft.Passage { return draft.BuiltIn(c.at, "Estimates by model") }), models, chosen}
	l.addHead()
	termOf := func(row modelRow) string { return row.Name }
	for _, term := range lists.GroupBy(rows, termOf) {
		l.addTerm(term)
	}
	first := len(l.Body)
	l.addIfUnlike("outcome", "Outcome", func(m result.Model) string { return m.Outcome })
	l.addIfUnlike("model", "Model", func(m result.Model) string { return m.Name })
	for _, term := range lists.GroupBy(absorbed, termOf) {
		l.addFixedEffect(term)
	}
	l.addStatistics()
	if first < len(l.Body) {
		l.Body[first].StartsGroup = true
	}
	l.addLegend()
	l.addNotes()
	return c.finish(l.table)
}

// remarks says what the table's rows do not: how a model's errors were made, and which terms are not shown.
// Without that, a model with further controls would look like one without.
func (m *fittedModel) remarks(chosen presentation) (remarks []remark) {
	const mostNamed = 12
	if m.about.Errors != "" {
		remarks = append(remarks, remark{text: "Errors are " + m.about.Errors + "."})
	}
	if chosen.terms == nil {
		return remarks
	}
	all, _ := modelRows([]*fittedModel{m}, nil)
	shown, labels := slices.Concat(chosen.terms, chosen.fixedEffects), []string(nil)
	for _, row := range all {
		if !isIntercept(row.name) && !slices.Contains(shown, row.Name) && !slices.Contains(labels, row.Label) {
			labels = append(labels, row.Label)
		}
	}
	if labels != nil {
		remarks = append(remarks, remark{text: "Adjusted also for " + english.List(labels, mostNamed) + "."})
	}
	return remarks
}

// isIntercept reports whether a coefficient is the constant, as it is named here or in R.
func isIntercept(name string) bool { return name == linear.Intercept || name == "(Intercept)" }

// title makes a heading of a model's name: "adjusted_for_age" gives "Adjusted for age".
func (m *fittedModel) title() string { return asHeading(m.label) }

func asHeading(name string) string { return english.Capitalised(strings.ReplaceAll(name, "_", " ")) }

func (m *fittedModel) hasInterval() bool { return m.low != nil && m.high != nil }

// width returns how many columns a model takes: its p-values have their own, unless stars stand for them.
func (l modelLayout) width(model *fittedModel) int {
	if model.p == nil || l.chosen.stars != nil || l.chosen.columns != nil && !slices.Contains(l.chosen.columns, "p") {
		return 1
	}
	return 2
}

func (l modelLayout) addHead() {
	style := l.material.Style
	above, below := []document.Cell{{}}, []document.Cell{l.headingOf("term", "Term", nil, l.chosen)}
	for _, model := range l.models {
		title := l.headingOf(model.label, model.title(), nil, l.chosen)
		title.ColSpan = l.width(model)
		name, key := "Estimate", "estimate"
		if model.isRatio {
			name, key = cmp.Or(model.estimate.Symbol, "Ratio"), "ratio"
		}
		if model.hasInterval() && l.chosen.stars == nil {
			name += style.Bracketed(model.analysis.interval())
		} else if model.se != nil {
			name += " (SE)"
		}
		above, below = append(above, title), append(below, l.headingOf(key, name, nil, l.chosen))
		if title.ColSpan == 2 {
			below = append(below, l.pHeading("p", l.chosen))
		}
	}
	l.Head, l.Keys = []document.Row{{Cells: above}, {Cells: below}}, 1
	if _, isNamed := l.chosen.headings[l.models[0].label]; len(l.models) == 1 && !isNamed {
		l.Head = l.Head[1:]
	} else if _, isNamed := l.chosen.headings["estimate"]; l.chosen.stars != nil && !isNamed {
		above[0], l.Head = below[0], l.Head[:1] // the legend says what the cells hold
	}
	align := document.OnPoint
	if l.chosen.stars != nil {
		align = document.Centre
	}
	l.Align = append([]document.Alignment{document.Left}, slices.Repeat([]document.Alignment{align}, len(below)-1)...)
}

// addLine adds a row, for which cellsOf gives each model's cells, or the first of them.
func (l modelLayout) addLine(label document.Cell, indent int, cellsOf func(*fittedModel) []document.Cell) {
	label.Kind = document.Heading
	cells := []document.Cell{label}
	for _, model := range l.models {
		own := append(cellsOf(model), document.Cell{}, document.Cell{})
		cells = append(cells, own[:l.width(model)/max(own[0].ColSpan, 1)]...)
	}
	if !l.Stopped {
		l.addRow(l.table, cells...)
		l.Body[len(l.Body)-1].Indent = indent
	}
}

// addTerm adds the rows of one term. One with levels has a heading, and then
// each level that a model takes as its reference.
func (l modelLayout) addTerm(rows []modelRow) {
	term, indent, references := rows[0].Term, 0, map[*fittedModel]string{}
	if term.Level != "" {
		l.addLine(l.headingOf(term.Name, term.Label, nil, l.chosen), 0, func(*fittedModel) []document.Cell { return nil })
		indent = 1
	}
	for _, model := range l.models {
		for _, row := range rows {
			references[model] = cmp.Or(references[model], model.terms.Terms[row.name].Reference)
		}
		if level := references[model]; level != "" && !slices.ContainsFunc(rows, func(row modelRow) bool { return row.Level == level }) {
			rows = append([]modelRow{{Term: result.Term{Level: level}}}, rows...)
		}
	}
	for _, row := range rows {
		l.addLine(l.headingOf(row.name, cmp.Or(row.Level, row.Label), nil, l.chosen), indent, func(model *fittedModel) []document.Cell {
			switch at, has := model.rows[row.name]; {
			case has:
				return l.coefficientCells(model, at)
			case row.Level == "" || references[model] != row.Level:
				return nil
			case l.material.Style == printed.AMA && model.isRatio:
				return []document.Cell{document.TextCell("1 [Reference]")}
			}
			return []document.Cell{{Text: "Reference"}}
		})
	}
}

func (l modelLayout) coefficientCells(model *fittedModel, row int) []document.Cell {
	cells := []document.Cell{l.estimateCell(model, row)}
	if l.width(model) == 1 || cells[0].Kind == document.Absent {
		return cells
	}
	p := model.p.At(row)
	if x, ok := p.Number(); ok {
		p = result.PValue(x)
	}
	return append(cells, l.valueCell(p, l.chosen.formatOf("p", false)))
}

// estimateCell prints an estimate with its interval, or else with its stars and standard error.
func (l modelLayout) estimateCell(model *fittedModel, row int) document.Cell {
	columns := []*result.Column{model.estimate}
	if model.hasInterval() && l.chosen.stars == nil {
		columns = append(columns, model.low, model.high)
	} else if model.se != nil {
		columns = append(columns, model.se)
	}
	var numbers []wide.Number
	for _, column := range columns {
		x, ok := column.At(row).Number()
		if !ok {
			return l.valueCell(column.At(row), nil)
		}
		numbers = append(numbers, x)
	}
	texts := printed.Estimates(numbers...)
	if len(numbers) == 2 {
		texts = printed.WithError(numbers[0], numbers[1])
	}
	if format := cmp.Or(l.chosen.formatOf(model.label, false), l.chosen.formatOf("estimate", true)); format != nil {
		for i, x := range numbers {
			texts[i] = format.format(x, format.digits)
		}
	}
	cell := document.TextCell(texts[0].String())
	switch style := l.material.Style; {
	case l.chosen.stars != nil:
		above, below := cell.Text+l.stars(model, row), "("+texts[1].String()+")"
		lineBreak := &document.Text{Text: "\n", Style: document.LineBreak}
		return document.Cell{Text: above + "\n" + below, Content: document.Join(document.Run, document.Plain(above), lineBreak, document.Plain(below))}
	case len(texts) == 2:
		cell.Text += " (" + texts[1].String() + ")"
	case len(texts) == 3:
		cell.Text += style.Bracketed(style.Range(texts[1].String(), texts[2].String()))
	}
	return cell
}

func (l modelLayout) stars(model *fittedModel, row int) (stars string) {
	for _, threshold := range l.chosen.stars {
		if p, ok := model.p.At(row).Number(); ok && p.Less(threshold) {
			stars += "*"
		}
	}
	return stars
}

// addSummary adds a row with one cell across each model's columns.
func (l modelLayout) addSummary(label document.Cell, cellOf func(*fittedModel) document.Cell) {
	l.addLine(label, 0, func(model *fittedModel) []document.Cell {
		cell := cellOf(model)
		cell.ColSpan = l.width(model)
		return []document.Cell{cell}
	})
}

// differIn reports whether the models that state something of themselves do not all state the same.
func (l modelLayout) differIn(aspect func(result.Model) string) bool {
	stated := lists.Distinct(lists.Map(l.models, func(m *fittedModel) string { return aspect(m.about) }))
	return len(lists.Filter(stated, func(text string) bool { return text != "" })) > 1
}

// addIfUnlike adds a row for something in which the models differ, since their estimates then mean different things.
func (l modelLayout) addIfUnlike(name, label string, aspect func(result.Model) string) {
	if l.differIn(aspect) {
		l.addSummary(l.headingOf(name, label, nil, l.chosen), func(m *fittedModel) document.Cell { return document.Cell{Text: aspect(m.about)} })
	}
}

// addFixedEffect says which models have any of one term's coefficients.
func (l modelLayout) addFixedEffect(rows []modelRow) {
	l.addSummary(l.headingOf(rows[0].Name, asHeading(rows[0].Label)+" fixed effects", nil, l.chosen), func(m *fittedModel) document.Cell {
		has := slices.ContainsFunc(rows, func(row modelRow) bool { _, ok := m.rows[row.name]; return ok })
		return document.Cell{Text: map[bool]string{true: "Yes", false: "No"}[has], Kind: document.Logical}
	})
}

// statistic returns one of a model's single outputs. Terms that were fitted one at a time may have a range of sizes.
func (m *fittedModel) statistic(name string) (result.Value, bool) {
	value, err := m.value.Field(name)
	if err != nil && name == "n" && m.sizes != nil {
		if sizes, err := m.sizes.Floats(); err == nil && len(sizes) > 0 {
			return result.Text(fmt.Sprintf("%v to %v", printed.Integer(wide.New(slices.Min(sizes))), printed.Integer(wide.New(slices.Max(sizes))))), true
		}
	}
	return value, err == nil && value.IsScalar() && value.Kind() != result.KindUndefined
}

// fitStatistics are the outputs that stand below the coefficients of the models that have them.
var fitStatistics = []struct {
	name, label string
	decimals    int
}{{"n", "Observations", 0}, {"nobs", "Observations", 0}, {"clusters", "Clusters", 0}, {"events", "Events", 0}, {"r2", "*R*²", 3}, {"concordance", "Concordance", 2}, {"aic", "AIC", 1}}

func (l modelLayout) addStatistics() {
	names := l.chosen.statistics
	// The AIC compares only models of one outcome.
	hasOneOutcome := !l.differIn(func(m result.Model) string { return m.Outcome })
	labels, decimals := map[string]string{}, map[string]int{}
	for _, usual := range fitStatistics {
		labels[usual.name], decimals[usual.name] = usual.label, usual.decimals
		if l.chosen.statistics == nil && (usual.name != "aic" || hasOneOutcome) {
			names = append(names, usual.name)
		}
	}
	for _, name := range names {
		values := map[*fittedModel]result.Value{}
		for _, model := range l.models {
			if value, ok := model.statistic(name); ok {
				values[model] = value
				if model.analysis != nil {
					labels[name] = cmp.Or(labels[name], model.analysis.Labels[name])
				}
			}
		}
		if len(values) == 0 {
			continue
		}
		format := l.chosen.formatOf(name, false)
		if decimals[name] > 0 {
			format = cmp.Or(format, &columnFormat{format: printed.Fixed, digits: decimals[name]})
		}
		l.addSummary(l.headingOf(name, name, &Analysis{Labels: labels}, l.chosen), func(model *fittedModel) document.Cell {
			if value, ok := values[model]; ok {
				return l.valueCell(value, format)
			}
			return document.Cell{}
		})
	}
}

// addNotes gives each of the models' notes once. It names the models unless the note is on all.
func (l modelLayout) addNotes() {
	var texts []string
	titles := map[string][]string{}
	for _, model := range l.models {
		l.Source = l.Source.And(l.trace(model.term))
		for _, note := range append(model.remarks(l.chosen), l.takeNotes(l.at, model.name)...) {
			if titles[note.text] == nil {
				texts = append(texts, note.text)
			}
			titles[note.text] = append(titles[note.text], l.headingOf(model.label, model.title(), nil, l.chosen).Text)
		}
	}
	for _, text := range texts {
		if on := titles[text]; len(on) < len(l.models) {
			text = english.List(on, len(on)) + ": " + text
		}
		l.AddNote(text)
	}
}

// addLegend spells out the ratios' symbols, and says what the stars stand for.
func (l modelLayout) addLegend() {
	var meanings []string
	for _, model := range l.models {
		meaning := model.estimate.Symbol + ", " + strings.ToLower(model.estimate.Heading())
		if model.isRatio && model.estimate.Symbol != "" && !slices.Contains(meanings, meaning) {
			meanings = append(meanings, meaning)
		}
	}
	for i, threshold := range l.chosen.stars {
		meanings = append(meanings, fmt.Sprintf(`%s *%s* < %v`, strings.Repeat(`\*`, i+1), l.material.Style.PSymbol(), printed.Default(threshold).WithoutLeadingZero()))
	}
	text := sentence(strings.Join(meanings, "; "))
	if l.chosen.stars != nil {
		text = "Standard errors in parentheses. " + text
	}
	if text != "" {
		l.Notes = append(l.Notes, document.Note{Text: l.line(draft.BuiltIn(l.at, text), l.root)})
	}
}
