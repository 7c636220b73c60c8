package samples

import (
	"fmt"
	"math"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/internal/report/privacy"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// summary is the columns of a dataset, described overall and in groups.
type summary struct {
	by      *result.Column // nil for no groups
	groups  []string
	sizes   []int // of the groups
	rows    int
	columns []described

	overall    bool   // whether the characteristics have a column for all rows
	comparison string // the choice of compare, if there is one
}

// summaryRow is a row of one of a summary's tables. Part 0 is all rows, and the
// groups follow.
type summaryRow struct {
	*described
	level, part int
}

func (s *summary) addTables(r *result.Result) {
	r.Add("characteristics", s.characteristics())
	s.addNumbers(r, "", 0, 1)
	if s.by != nil {
		s.addNumbers(r, "_by", 1, 1+len(s.groups))
	}
	if s.comparison != "" {
		r.Add("differences", s.differences())
	}
}

// addNumbers adds the tables of numbers and of categories, for a range of parts.
func (s *summary) addNumbers(r *result.Result, suffix string, from, to int) {
	var measures, levels []summaryRow
	var descriptions []description
	for i := range s.columns {
		d := &s.columns[i]
		for part := from; part < to && d.measures != nil; part++ {
			measures, descriptions = append(measures, summaryRow{d, 0, part}), append(descriptions, d.measures[part])
		}
		for level := range d.levels {
			for part := from; part < to; part++ {
				levels = append(levels, summaryRow{d, level, part})
			}
		}
	}
	table := func(rows []summaryRow, keys []*result.Column, values ...*result.Column) result.Value {
		keys = slices.Insert(keys, 0, columnKey(rows))
		if from > 0 {
			codes := make([]int32, len(rows))
			for i, row := range rows {
				codes[i] = int32(row.part - 1)
			}
			keys = append(keys, method.GroupColumn(s.by, s.groups, codes))
		}
		return (&result.Table{Columns: append(keys, values...), Keys: len(keys)}).Value()
	}
	r.Add("columns"+suffix, table(measures, nil, descriptionColumns(descriptions, true)...))
	r.Add("levels"+suffix, table(levels,
		[]*result.Column{result.Collect("level", levels, func(row summaryRow) result.Value { return result.Text(row.levels[row.level]) }).Labelled("Level")},
		method.CountColumn("count", "Count", levels, summaryRow.count),
		result.Collect("share", levels, func(row summaryRow) result.Value {
			return method.DefinedUnless("there are no values", result.Float(row.share()))
		}).Labelled("Share")))
}

func (row summaryRow) count() int { return row.counts[row.part][row.level] }

// share is the level's part of the values that are not missing.
func (row summaryRow) share() float64 {
	return float64(row.count()) / float64(lists.Sum(row.counts[row.part][:len(row.levels)]))
}

// columnKey returns the names of the rows' columns, which print as their headings.
func columnKey(rows []summaryRow) *result.Column {
	key := method.KeyColumn("column", "Variable", rows, func(row summaryRow) (string, string) { return row.column.Name, row.column.Heading() })
	key.Levels = nil
	return key
}

// value returns one of the description's statistics as a cell.
func (d description) value(x float64, isPlace bool) result.Value {
	switch {
	case d.N == 0:
		return result.Undefined("there are no values")
	case math.IsNaN(x) && d.N == 1:
		return result.Undefined("there is only one value")
	case math.IsNaN(x):
		return result.Undefined("some values are infinite")
	case d.date && isPlace:
		return result.Date(math.Floor(x))
	}
	return result.Float(x)
}

func descriptionColumns(descriptions []description, withMissing bool) []*result.Column {
	columns := []*result.Column{method.CountColumn("n", "n", descriptions, func(d description) int { return d.N })}
	if withMissing {
		columns = append(columns, method.CountColumn("missing", "Missing", descriptions, func(d description) int { return d.missing }))
	}
	for i, name := range [][2]string{{"mean", "Mean"}, {"sd", "SD"}, {"min", "Min"}, {"q1", "Q1"}, {"median", "Median"}, {"q3", "Q3"}, {"max", "Max"}} {
		columns = append(columns, result.Collect(name[0], descriptions, func(d description) result.Value {
			return d.value([...]float64{d.Mean, d.SD, d.Min, d.Q1, d.Median, d.Q3, d.Max}[i], name[0] != "sd")
		}).Labelled(name[1]))
	}
	return columns
}

// printedLine is a line of the characteristics, with the text for any part.
type printedLine struct {
	statistic string
	text      func(part int) string
}

// characteristics lays out the table that opens a paper: one or two lines for each
// measurement, a line for each category, and a column for each group.
func (s *summary) characteristics() result.Value {
	var rows []summaryRow
	var lines []printedLine
	for i := range s.columns {
		if d := &s.columns[i]; !d.unlisted {
			for at, line := range d.lines() {
				lines, rows = append(lines, line), append(rows, summaryRow{described: d, level: at})
			}
		}
	}
	table := result.NewTable(columnKey(rows), result.Collect("statistic", lines, func(l printedLine) result.Value { return result.Text(l.statistic) }).Labelled("Statistic"))
	table.Keys, table.IsOutline = 2, true
	// A statistic's name may follow its variable's on one line: "Age, mean (SD)".
	table.Columns[1].LevelLabels = map[string]string{meanLine: "mean (SD)", medianLine: "median [IQR]"}
	add := func(column *result.Column) {
		for table.Has(column.Name) {
			column.Name += "_"
		}
		table.Columns = append(table.Columns, column)
	}
	addPart := func(name, heading string, part, size int) {
		column := result.Collect(name, lines, func(l printedLine) result.Value { return result.Text(l.text(part)) })
		add(column.Labelled(fmt.Sprintf("%s (n\u00a0=\u00a0%s)", heading, printedCount(size))))
	}
	for i, group := range s.groups {
		addPart(group, s.by.LevelLabel(group), 1+i, s.sizes[i])
	}
	if s.overall {
		addPart("all", "All", 0, s.rows)
	}
	if s.comparison != "" && rows != nil {
		table.Notes = []result.Note{s.legend()}
		add(s.differenceColumn(rows, func(row summaryRow) result.Value {
			x, isNumber := row.difference.value.Number()
			switch {
			case row.level > 0: // a column's difference stands on its first line
				return result.Text("")
			case isNumber && s.comparison == compareSMD:
				return result.Text(printed.Fixed(x, 2).String())
			}
			return row.difference.value
		}))
	}
	return table.Value()
}

func printedCount(n int) string { return printed.Integer(wide.New(float64(n))).String() }

const (
	noValue    = "–"
	meanLine   = "Mean (SD)"
	medianLine = "Median [IQR]"
)

func (d *described) lines() (lines []printedLine) {
	missing := func(part int) int { return d.measures[part].missing }
	if d.isCounted() {
		lines, missing = d.countLines(), func(part int) int { return d.counts[part][len(d.counts[part])-1] }
	} else {
		lines = d.measureLines()
	}
	if missing(0) > 0 {
		lines = append(lines, printedLine{"(missing)", func(part int) string { return printedCount(missing(part)) }})
	}
	return lines
}

// countLines prints the count of each category, and its share of the values that are not missing.
func (d *described) countLines() (lines []printedLine) {
	line := func(statistic string, levels ...int) printedLine {
		return printedLine{statistic, func(part int) string {
			counts := d.counts[part]
			count, total := lists.Sum(lists.Pick(counts, levels)), lists.Sum(counts[:len(counts)-1])
			if total == 0 {
				return noValue
			}
			return fmt.Sprintf("%s (%v)", printedCount(count), printed.Percent(wide.New(float64(count)/float64(total)), 1))
		}}
	}
	if d.yes >= 0 {
		return []printedLine{line("n (%)", d.yes)}
	}
	var rare []int
	for level, name := range d.levels {
		if d.pooled && d.counts[0][level] < privacy.FewestRecords {
			rare = append(rare, level)
		} else {
			lines = append(lines, line(d.column.LevelLabel(name), level))
		}
	}
	if rare != nil {
		lines = append(lines, line("(rare categories)", rare...))
	}
	return lines
}

// measureLines prints a column to the decimals that give its overall SD two
// digits, and to at least one unless the SD is in the hundreds.
func (d *described) measureLines() []printedLine {
	all := d.measures[0]
	const mostDecimals, spreadForWhole = 6, 100
	decimals := 1
	if all.SD >= spreadForWhole {
		decimals = 0
	} else if all.SD > 0 {
		decimals = max(1, 1-int(math.Floor(math.Log10(all.SD))))
	}
	text := func(x float64) string {
		switch {
		case math.IsNaN(x):
			return noValue
		case all.date:
			return all.value(x, true).String()
		case !(all.SD > 0) || decimals > mostDecimals:
			return printed.Default(wide.New(x)).String()
		}
		return printed.Fixed(wide.New(x), decimals).String()
	}
	line := func(statistic, format string, pick func(description) []float64) printedLine {
		return printedLine{statistic, func(part int) string {
			if d.measures[part].N == 0 {
				return noValue
			}
			var texts []any
			for _, x := range pick(d.measures[part]) {
				texts = append(texts, text(x))
			}
			return fmt.Sprintf(format, texts...)
		}}
	}
	lines := []printedLine{
		line(meanLine, "%s (%s)", func(m description) []float64 { return []float64{m.Mean, m.SD} }),
		line(medianLine, "%s [%s, %s]", func(m description) []float64 { return []float64{m.Median, m.Q1, m.Q3} }),
	}
	switch {
	case all.date || d.show == showMedian:
		return lines[1:]
	case d.show == showMean:
		return lines[:1]
	}
	return lines
}
