package layout

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/files/grid"
	"mkreport/internal/files/spelling"
	"mkreport/stats/result"
)

// Survey tools put the questions, or their own identifiers, on rows below the
// names, and people put units there. Such a row is known by being unlike the
// records in every column that has a pattern.

// manyRecords is how many records make a pattern that one odd row can be held
// against, and fewRecords how many do if it is odd in several ways.
const fewRecords, manyRecords = 3, 8

// pattern is what the records hold in one field.
type pattern struct {
	counts                 map[string]int
	stems                  map[string]bool // of the cells with digits: what is left without those
	rows, filled, measured int
	withDigits, withBraces int
}

func patternOf(records []grid.Sampled, field int) pattern {
	p := pattern{counts: map[string]int{}, stems: map[string]bool{}, rows: len(records)}
	for _, record := range records {
		cell := record.Cell(field)
		p.counts[cell]++
		if spelling.IsMissing(cell) {
			continue
		}
		p.filled++
		if spelling.LooksMeasured(cell) {
			p.measured++
		}
		if strings.ContainsFunc(cell, spelling.IsDigit) {
			p.withDigits++
			p.stems[spelling.Stem(cell)] = true
		}
		if inBraces(cell) {
			p.withBraces++
		}
	}
	return p
}

func inBraces(cell string) bool { return strings.HasPrefix(cell, "{") && strings.HasSuffix(cell, "}") }

// fit is how a cell compares with a pattern.
type fit uint8

const (
	unknown     fit = iota
	alike           // a number among numbers, an identifier like the others, or a label that recurs
	newLabel        // a label of its own, where the others recur
	anotherKind     // a word among numbers or identifiers, JSON among words, or a gap in a full column
)

func (p pattern) compare(cell string) fit {
	numeric := 2*p.measured > p.filled
	switch {
	case cell == "" && p.filled == p.rows:
		return anotherKind
	case spelling.IsMissing(cell) || p.filled == 0:
		return unknown
	case p.counts[cell] > 0, numeric && spelling.LooksMeasured(cell), !numeric && len(p.stems) == 1 && spelling.Stem(cell) != cell && p.stems[spelling.Stem(cell)]:
		return alike
	case numeric, inBraces(cell) && p.withBraces == 0, p.withDigits == p.filled && !strings.ContainsFunc(cell, spelling.IsDigit):
		return anotherKind
	case 2*len(p.counts) <= p.filled:
		return newLabel
	}
	return unknown
}

// likeness sums up how a row compares with the records.
type likeness struct {
	alike, signs int
	sure         bool // whether any sign is more than a new label
}

// isSubheading allows for a few cells like the records', as a question may be called 2024.
func (l likeness) isSubheading() bool { return l.signs >= 3+4*l.alike }

func compareRow(row grid.Sampled, records []grid.Sampled, names, missing []string) (l likeness) {
	firstNamed := slices.IndexFunc(names, func(name string) bool { return name != "" })
	words, gaps := map[string]bool{}, 0 // one word in several columns, such as "absent", is one sign
	lacking, measuredWords := false, false
	for field := range names {
		if 4*l.alike > len(names) { // no signs could outweigh that
			return likeness{alike: l.alike}
		}
		cell := row.Cell(field)
		p := patternOf(records, field)
		fit := p.compare(cell)
		// Under a name that spans several columns, a subheading may be the very answer that the records hold.
		grouped := field > firstNamed && slices.Contains(names[field:min(field+2, len(names))], "")
		switch {
		case fit == alike && !grouped:
			l.alike++
		case slices.Contains(missing, cell), fit == anotherKind && cell == "" && row.Cell(0) != "": // a record may lack any value
			lacking = true
			continue
		case fit == anotherKind && cell == "":
			gaps++
		case strings.Trim(cell, "-–—") == "":
		case fit >= newLabel:
			words[cell], measuredWords = true, measuredWords || 2*p.measured > p.filled || inBraces(cell)
		}
		// The first field says who a record is, but Intercept may well stand above x1 and x2.
		if fit == anotherKind && field == 0 && (cell == "" || inBraces(cell) || 2*p.measured > p.filled) {
			l.signs++
		}
		l.sure = l.sure || fit == anotherKind
	}
	// A row with an odd identifier and a value missing may be a pilot's record.
	l.sure = l.sure && (!lacking || measuredWords)
	if l.sure && len(words) == len(names) && len(records) >= manyRecords { // two columns can show no more
		l.signs++
	}
	l.signs += len(words) + min(gaps, 1+l.signs)
	return l
}

// dropSubheadings leaves out the rows at the top that continue the header. A
// column without a name takes its name from them.
func (l *Layout) dropSubheadings(missing []string) error {
	const most = 3
	sample := l.Sample(l.Records[:min(len(l.Records), grid.SampleRows)])
	var rows []likeness
	count := 0
	for i := 0; i < most && i+1 < len(sample); i++ {
		if label := sample[i].Cell(0); label != "" && label == sample[i+1].Cell(0) {
			break // a category of the first few records
		}
		// The rows just below may be subheadings too, so they are no model if there are others.
		row := compareRow(sample[i], sample[max(i+1, min(most, len(sample)-2)):], l.Names, missing)
		rows = append(rows, row)
		if row.isSubheading() && (row.sure || count > 0) {
			count = i + 1
		} else if row.alike > 0 || row.signs == 0 {
			break
		}
	}
	if count+1+fewRecords <= len(sample) && lacksIdentity(sample[count], sample[count+1:], len(l.Names)) {
		if !slices.ContainsFunc(grid.NumericFields(sample[count+1:]), func(field int) bool { return isWord(sample[count].Cell(field), missing) }) {
			return l.Errorf(l.Records[count], "this row lacks the identifier and the labels that every record has; write `skip: [%d]` if it continues the header, or `skip: []` if it is a record", l.Line(l.Records[count]))
		}
		count++
	}
	// Two columns cannot give three signs, so there the questions are known by being sentences.
	if count == 0 && len(rows) > 0 && (rows[0].isSubheading() || len(sample) > manyRecords && len(l.Names) == 2 && rows[0].signs == 2 && areSentences(sample[0].Cells)) {
		return l.Errorf(l.Records[0], "this row is unlike the records in every column; write `skip: [%d]` if it continues the header, or `skip: []` if it is a record", l.Line(l.Records[0]))
	}
	if count == 0 && len(sample) > 1 && numbersSpans(sample[0], sample[1:], l.Names) {
		return l.Errorf(l.Records[0], "this row seems to number the columns that share a name; write `header: %d` to name them by it, `skip: [%[1]d]` to leave it out, or `skip: []` if it is a record", l.Line(l.Records[0]))
	}
	for _, row := range sample[:count] {
		for field, name := range l.Names {
			l.Names[field] = cmp.Or(name, row.Cell(field))
		}
	}
	if count > 0 {
		l.Notes = append(l.Notes, result.Notef("The header goes on for %s, from %s, and the records start below.", english.Count(count, "more row"), l.Place(l.Records[0])).
			Advise("`skip: []` would read every row as a record."))
		l.Records = l.Records[count:]
	}
	return nil
}

// lacksIdentity reports whether a row has nothing, after its label, in the
// columns that say who each record is: an identifier and at least one text. A
// gradebook's row of possible points is such a row.
func lacksIdentity(row grid.Sampled, records []grid.Sampled, width int) bool {
	lacking, identifier, text := 0, false, false
	for field := 1; field < width && row.Cell(field) == ""; field++ {
		if p := patternOf(records, field); p.filled == p.rows {
			lacking, identifier, text = lacking+1, identifier || len(p.counts) == p.rows && p.withDigits == p.rows, text || p.measured == 0
		}
	}
	return lacking >= 2 && identifier && text && row.Filled > 1 && patternOf(records, 0).compare(row.Cell(0)) != alike
}

// numbersSpans reports whether a row has no record's label, and has rising numbers,
// such as years or weeks, under each name that spans several columns.
func numbersSpans(row grid.Sampled, records []grid.Sampled, names []string) (found bool) {
	if corner := row.Cell(0); (corner == "" || corner != names[0]) && patternOf(records, 0).compare(corner) != anotherKind {
		return false
	}
	for from, to := 1, 2; from < len(names); from, to = to, to+1 {
		for to < len(names) && (names[to] == names[from] || names[to] == "" && row.Cell(to) != "") {
			to++
		}
		if to-from > 1 && !areRising(lists.Map(lists.Range(from, to), row.Cell)) {
			return false
		}
		found = found || to-from > 1
	}
	return found
}

// areRising reports whether cells are two or more whole numbers that rise.
func areRising(cells []string) bool {
	last := math.MinInt
	for _, cell := range cells {
		n, err := strconv.Atoi(cell)
		if err != nil || n <= last {
			return false
		}
		last = n
	}
	return len(cells) > 1
}

func isWord(cell string, missing []string) bool {
	return strings.ContainsFunc(cell, unicode.IsLetter) && !spelling.LooksMeasured(cell) && !spelling.IsMissing(cell) && !slices.Contains(missing, cell)
}

func areSentences(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !strings.Contains(cell, " ") })
}
