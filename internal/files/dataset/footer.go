package dataset

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/stat"

	"mkreport/internal/base/lists"
	"mkreport/internal/files/grid"
	"mkreport/internal/files/spelling"
	"mkreport/stats/printed"
)

// People put means, quartiles, p-values and the like below their records, under
// any label in any language. Such rows are known by their numbers, and by how
// they stand out from the records.

// beyondChance is the evidence that a footer needs, in decimal digits: chance
// gives as much about once in ten thousand tables.
const beyondChance = 4

// A footer needs fewestRecords above it, and manyRecords are enough to show how far the numbers spread.
const fewestRecords, manyRecords = 3, 8

// footerRow is one of the last rows, which may hold statistics.
type footerRow struct {
	grid.Sampled
	byLabel float64 // the evidence of a label that stands out, in digits
	byPlace float64 // that of a gap above it, or of having no label
	oddity
	sure bool // it is no record, whether or not its numbers can be recomputed
}

func (r footerRow) standsOut() bool { return r.byLabel > 0 || r.byPlace > 0 }

// footer returns the rows that could be statistics: the last ones whose labels
// occur nowhere else.
func (l *reader) footer() []footerRow {
	sample := l.Sample(l.Records[max(len(l.Records)-grid.SampleRows, 0):])
	labels := lists.Map(sample, func(row grid.Sampled) string { return row.Cell(l.labelField) })
	withDigits := 0
	for withDigits < len(labels) && strings.ContainsFunc(labels[withDigits], spelling.IsDigit) {
		withDigits++
	}
	identified := withDigits >= max(fewestRecords, len(sample)-mostSummaries)
	var rows []footerRow
	for i := len(sample) - 1; i >= fewestRecords && len(rows) < mostSummaries; i-- {
		row, label := footerRow{Sampled: sample[i]}, labels[i]
		if len(lists.Positions(labels, label)) > 1 && (label != "" || labels[0] == "") {
			break
		}
		// A word stands out below identifiers or numbers.
		odd := identified && !strings.ContainsFunc(label, spelling.IsDigit) && !spelling.IsMissing(label)
		named := spelling.TotalOf(label) == spelling.Statistic
		switch {
		case odd || named || l.hasOwnTotalLabel(row.Sampled, sample[:i]):
			row.byLabel = beyondChance
		case label == "" && identified:
			row.byPlace = beyondChance - 0.5
		case label == "" || l.GapAfter(sample[i-1].Row):
			row.byPlace = beyondChance / 2
		}
		described := slices.ContainsFunc(row.Cells[min(l.labelField+1, len(row.Cells)):], func(cell string) bool {
			return !spelling.IsMissing(cell) && !spelling.LooksNumeric(cell) && strings.ContainsFunc(cell, unicode.IsLetter)
		})
		if described && !row.standsOut() { // a statistic has no sex or ward
			break
		}
		if row.byLabel == 0 && isUnlike(label, labels[:i]) {
			row.byLabel, row.byPlace = beyondChance/2, row.byPlace/2
		}
		row.oddity = l.oddityOf(row, sample[:i])
		rows = slices.Insert(rows, 0, row)
		rows[0].sure = odd && named || !described && l.areUnlikeRecords(rows, sample[:i])
	}
	// A long table is not read whole on a mere chance.
	for len(l.Records) > leadingRecords && len(rows) > 0 && !rows[0].standsOut() && rows[0].count() < 2 {
		rows = rows[1:]
	}
	return rows
}

// hasOwnTotalLabel reports whether a row that is numbered like the others is
// labelled as a total in the next column, and none of them is.
func (l *reader) hasOwnTotalLabel(row grid.Sampled, above []grid.Sampled) bool {
	label := row.Cell(l.labelField + 1)
	claim := spelling.TotalOf(label)
	return claim != spelling.NotTotal && label != "" && !slices.ContainsFunc(above, func(other grid.Sampled) bool { return other.Cell(l.labelField+1) == label })
}

// areUnlikeRecords reports whether some last rows are surely no records. Each that has numbers
// must show two signs, of oddity or of standing out, and together they must show one more.
// Where the records are few, the first must also stand out or have a gap.
func (l *reader) areUnlikeRecords(rows []footerRow, records []grid.Sampled) bool {
	if first := rows[0]; !first.standsOut() && !first.gap && len(records) < manyRecords {
		return false
	}
	surplus, numbered := 0, false
	for i, row := range rows {
		hasNumbers, signs := slices.ContainsFunc(row.Cells[min(l.labelField+1, len(row.Cells)):], spelling.LooksNumeric), 0
		if row.standsOut() {
			signs++
		}
		if hasNumbers {
			signs, numbered = signs+l.oddityOf(row, records).count()-2, true
		}
		if signs < 0 || i == 0 && !hasNumbers && signs == 0 {
			return false
		}
		surplus += signs
	}
	return numbered && surplus > 0
}

// isUnlike reports whether the labels above have one form, and this one has
// another: Q1 below P07, or CV or p-value below Ann.
func isUnlike(label string, above []string) bool {
	form := func(text string) string {
		if strings.ContainsFunc(text, spelling.IsDigit) {
			return spelling.Stem(text)
		}
		switch {
		case strings.IndexFunc(text, unicode.IsLower) == 0:
			return "a"
		case strings.ContainsFunc(text, unicode.IsLower):
			return "Aa"
		}
		return "A"
	}
	if last := len(above) - 1; last >= fewestRecords && form(above[last]) == form(label) { // Q3 follows Q1
		above = above[:last]
	}
	forms := lists.Distinct(lists.Map(above, form))
	return len(forms) == 1 && forms[0] != form(label) && label != "" && !spelling.LooksMeasured(label)
}

// oddity tells how the cells of a row differ from those of all the rows above.
type oddity struct {
	gap bool // it has an empty cell in a column that has no other
	// The rest hold for each of its numbers.
	outside bool // it lies outside the range of the others, and does not continue their sorted order
	far     bool // it lies orders of magnitude below them, or three SDs below under a label that stands out
	finer   bool // it has more decimals than any of them, and most of them have the same number
}

func (o oddity) count() int {
	return len(lists.Positions([]bool{o.gap, o.outside, o.far, o.finer}, true))
}

func (l *reader) oddityOf(row footerRow, above []grid.Sampled) oddity {
	notation := spelling.Notation{DecimalComma: l.options.Decimal == "," || l.options.Decimal == "" && l.Separator == ';'}
	numberAt := func(row grid.Sampled, field int) (printed.Number, bool) {
		if !spelling.MayBeNumber(row.Cell(field)) {
			return printed.Number{}, false
		}
		n, err := notation.Parse(row.Cell(field))
		return n, err == nil && n.Relation == printed.Equal
	}
	o, hasNumbers := oddity{outside: true, far: true, finer: true}, false
	for field := l.labelField + 1; field < len(l.Names); field++ {
		o.gap = o.gap || row.Cell(field) == "" && !slices.ContainsFunc(above, func(other grid.Sampled) bool { return other.Cell(field) == "" })
		if !o.outside && !o.far && !o.finer {
			continue
		}
		n, ok := numberAt(row.Sampled, field)
		if !ok {
			continue
		}
		var others []float64
		var places []int64
		for _, other := range above {
			if m, ok := numberAt(other, field); ok {
				others, places = append(others, m.Value.Float()), append(places, m.Place())
			}
		}
		if others == nil {
			continue
		}
		finest := slices.Min(places)
		o.finer = o.finer && n.Place() < finest && 2*len(lists.Positions(places, finest)) > len(places)
		x, least, most := n.Value.Float(), slices.Min(others), slices.Max(others)
		rises, falls := slices.IsSorted(others), slices.IsSortedFunc(others, func(a, b float64) int { return cmp.Compare(b, a) })
		mean, sd := stat.MeanStdDev(others, nil)
		tiny := x > 0 && least >= 1 && least/x > max(10, most/least)
		outlying := row.byLabel >= beyondChance && len(others) >= manyRecords && mean-x > 3*sd
		hasNumbers, o.outside, o.far = true, o.outside && (x < least && !falls || x > most && !rises), o.far && (tiny || outlying)
	}
	if !hasNumbers {
		return oddity{}
	}
	return o
}
