// Package privacy decides what of a study's records may leave it.
//
// It works on values, and not on their history: it looks for the labels and
// cells of the private tables in whatever is about to be published. A method
// therefore needs no care of its own, and a new one is covered from the start.
//
// [Records.Unseen] gives the screen for all that a reader does not see: the
// JSON, the downloads, the provenance and the notes. [Records.Telling] gives the
// one for what mkreport shows unasked. [AreHarmless] guides its choice of columns.
package privacy

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mkreport/stats/result"
)

// FewestRecords is how many records a label must cover for mkreport to print it unasked.
const FewestRecords = 5

// Identifies reports whether the values of a column could point to single
// records. It judges by their shape and spread, and never by the column's name.
func Identifies(column *result.Column) bool {
	values, isPlain := column.Raw()
	if isPlain && column.Kind() != result.KindDate {
		return areCodes(values)
	}
	labels := column.Words()
	isWord := func(label string) bool { return !isAddress(label) }
	if len(labels) > 0 && !slices.ContainsFunc(labels, isWord) {
		return true
	}
	rare, all := 0, 0
	for _, count := range countLabels(column) {
		all += count
		if count < FewestRecords {
			rare += count
		}
	}
	return 2*rare > all
}

// shortestCode is the number of digits from which a number may be somebody's own.
const shortestCode = 5

// areCodes reports whether numbers are whole, long and not round, and either of
// one length or in the millions, as numbers that are handed out are.
func areCodes(values []float64) bool {
	least, most, areRound := math.Inf(1), 0.0, true
	for _, x := range values {
		if math.IsNaN(x) {
			continue
		}
		if x != math.Trunc(x) || x < math.Pow10(shortestCode-1) {
			return false
		}
		least, most, areRound = min(least, x), max(most, x), areRound && math.Mod(x, 10) == 0
	}
	return !areRound && (least >= 1e6 || math.Floor(math.Log10(least)) == math.Floor(math.Log10(most)))
}

// isAddress reports whether a label is one word that holds an @, one long run of
// digits, or digits in groups as a telephone number has them. Two groups are a range.
func isAddress(label string) bool {
	digits := strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsDigit(r) })
	const groupedCode = 9 // digits, which is one more than a date has
	if len(digits) > 2 && len(strings.Join(digits, "")) >= groupedCode && strings.Trim(label, "0123456789 -+()") == "" && !strings.Contains(label, " - ") {
		return true
	}
	return !strings.ContainsAny(label, " <>≤≥+") && (strings.Contains(label, "@") || len(digits) == 1 && len(digits[0]) >= shortestCode)
}

// countLabels counts the rows that hold each text or date.
func countLabels(column *result.Column) map[result.Value]int {
	counts := map[result.Value]int{}
	for row := range column.Len() {
		if cell := column.At(row); cell.Kind() == result.KindText || cell.Kind() == result.KindDate {
			counts[cell]++
		}
	}
	return counts
}

// AreHarmless reports for each column of a table whether mkreport may describe it
// unasked. It may not if the column [Identifies] records or only numbers them,
// if it has more than mostLabels labels, if its labels pair one to one with the
// values of a column that identifies, as names do with addresses, or if they may
// be the subjects of repeated measures.
func AreHarmless(columns []*result.Column, mostLabels int) []bool {
	identifies := make([]func() bool, len(columns))
	for i, column := range columns {
		identifies[i] = sync.OnceValue(func() bool { return Identifies(column) })
	}
	harmless := make([]bool, len(columns))
	for i, column := range columns {
		harmless[i] = HasFewLabels(column, mostLabels) && !identifies[i]() && (column.Source().Len() <= FewestRecords || !column.Source().RisesByOne())
		for j, other := range columns {
			if harmless[i] && i != j && column.Kind() == result.KindText && other.Kind() != result.KindDate && areTwins(column, other) && identifies[j]() {
				harmless[i] = false
			}
		}
		harmless[i] = harmless[i] && (column.Kind() != result.KindText || !areSubjects(column, columns[i+1:]))
	}
	return harmless
}

// areSubjects reports whether four or more labels each have one row for most
// values of a later column, as people have for their visits. Fewer are likelier arms.
func areSubjects(labels *result.Column, later []*result.Column) bool {
	subjects := len(labels.FirstRows())
	return subjects > 3 && slices.ContainsFunc(later, func(occasions *result.Column) bool {
		seen, cells := map[result.Value]bool{}, map[[2]result.Value]bool{}
		for row := range labels.Len() {
			cell := [2]result.Value{labels.At(row), occasions.At(row)}
			if cells[cell] || len(seen)*subjects > 2*labels.Len() {
				return false
			}
			cells[cell], seen[cell[1]] = true, true
		}
		return true
	})
}

// HasFewLabels reports whether a column holds no more than most different texts.
func HasFewLabels(column *result.Column, most int) bool {
	seen := map[string]bool{}
	for row := 0; column.Kind() == result.KindText && row < column.Len() && len(seen) <= most; row++ {
		if cell := column.At(row); cell.Kind() == result.KindText {
			seen[cell.String()] = true
		}
	}
	return len(seen) <= most
}

// areTwins reports whether two columns part the rows into the same three or more groups.
func areTwins(a, b *result.Column) bool {
	partnerOfA, partnerOfB := map[result.Value]result.Value{}, map[result.Value]result.Value{}
	for row := range a.Len() {
		x, y := a.At(row), b.At(row)
		knownY, hasX := partnerOfA[x]
		knownX, hasY := partnerOfB[y]
		if hasX && knownY != y || hasY && knownX != x {
			return false
		}
		partnerOfA[x], partnerOfB[y] = y, x
	}
	return len(partnerOfA) > 2
}
