package dataset

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"mkreport/internal/base/lists"
	"mkreport/stats/printed"
	"mkreport/stats/result"
)

// findStatistics returns the row of a table from which on the footer holds
// statistics of the records above it, or -1.
func (l *reader) findStatistics(table *result.Table, footer []footerRow) int {
	first, found, strongest := len(l.Records)-len(footer), -1, 0.0
	for start := first; start < table.Len(); start++ {
		records := summaries{table: table, rows: start, known: map[*result.Column]*summary{}}
		evidence, previous := 0.0, -1
		for i, row := range footer[start-first:] {
			digits, candidates := records.agreement(row)
			if candidates == nil {
				if !row.standsOut() && !row.gap && !row.outside && !footer[start-first].standsOut() {
					evidence = 0 // a footer goes on to the end, and this is a record
				}
				break
			}
			if candidates[0] >= firstQuartile { // quartiles have several definitions, so one match is no proof
				row.byLabel = min(row.byLabel, beyondChance/2)
			}
			if candidates[0] < firstCommon || row.byLabel > 0 {
				evidence += digits + row.byLabel + row.byPlace
			}
			if row.standsOut() {
				evidence += float64(row.count())
			}
			if i > 0 && digits >= 1 && max(candidates[0], previous) < firstCommon && candidates[0] != previous { // one such row after another is a sign in itself
				evidence++
			}
			previous = candidates[0]
		}
		// Of two starts that are as good, the later keeps a record.
		if evidence >= max(beyondChance, strongest) {
			found, strongest = start, evidence
		}
		if footer[start-first].sure && found < 0 {
			return start
		}
	}
	return found
}

func (l *reader) errStatistics(start int) error {
	return l.Errorf(l.Records[start], "from this row on, the table sums up the records above it; %s", settleTotals)
}

// summaries describes the leading rows of a table, a column at a time as they are needed.
type summaries struct {
	table *result.Table
	rows  int
	known map[*result.Column]*summary
}

// summary describes the numbers of one column.
type summary struct {
	sorted []float64
	sd     float64
	// statistics has the sum, the mean, the SD and others, in the same order for every column.
	statistics []float64
}

// These are positions in summary.statistics. From firstCommon on, a record matches one so often by
// chance that they count only under a label that stands out. The quartiles come last.
const firstCommon, firstQuartile = 6, 16

func (s summaries) of(column *result.Column) *summary {
	values, plain := column.Raw()
	if known, ok := s.known[column]; ok || !plain || column.Kind() != result.KindNumber {
		return known
	}
	x := slices.DeleteFunc(slices.Clone(values[:s.rows]), math.IsNaN)
	if len(x) < 2 {
		return nil
	}
	slices.Sort(x)
	n := float64(len(x))
	at := func(rank float64) float64 {
		whole, part := math.Modf(max(0, min(rank, n-1)))
		return x[int(whole)] + part*(x[min(int(whole)+1, len(x)-1)]-x[int(whole)])
	}
	mean, sd := stat.MeanStdDev(x, nil)
	s.known[column] = &summary{x, sd, []float64{
		floats.Sum(x), mean, sd, sd * sd, sd * math.Sqrt(1-1/n), sd / math.Sqrt(n),
		sd / mean, 100 * sd / mean, 1.96 * sd / math.Sqrt(n), mean - 1.96*sd/math.Sqrt(n), mean + 1.96*sd/math.Sqrt(n),
		n, x[0], x[len(x)-1], x[len(x)-1] - x[0], at((n - 1) / 2),
	}}
	// Programs and textbooks place the quartiles at one of three depths.
	for _, depth := range []float64{(n - 1) / 4, (n - 2) / 4, (n - 3) / 4} {
		q1, q3 := at(depth), at(n-1-depth)
		s.known[column].statistics = append(s.known[column].statistics, q1, q3, q3-q1)
	}
	return s.known[column]
}

// agreement returns the statistics that all the numbers of a row equal in their
// columns, and by how many digits that beats chance.
func (s summaries) agreement(row footerRow) (digits float64, candidates []int) {
	for _, column := range s.table.Columns {
		source := column.Origin.(*origin)
		stated, err := source.notation.Parse(row.Cell(source.field))
		if err != nil || stated.Relation != printed.Equal || row.byLabel > 0 && column.RisesByOne() { // a total may be numbered like the records
			continue
		}
		records := s.of(column)
		if records == nil {
			continue
		}
		x := stated.Value.Float()
		var fitting []int
		for i, value := range records.statistics {
			if (candidates == nil || slices.Contains(candidates, i)) && equalsAsPrinted(stated, value) {
				fitting = append(fitting, i)
			}
		}
		if fitting == nil {
			return 0, nil
		}
		// A record agrees by chance about once in as many times as its last digit goes
		// into the spread or into itself, and no less often than others have that value.
		candidates = fitting
		rarity := math.Log10(float64(len(records.sorted)) / float64(len(lists.Positions(records.sorted, x))))
		digits += max(min(math.Log10(records.sd)-float64(stated.Place()), math.Log10(math.Abs(x))-float64(stated.Place())+0.5, rarity), 0)
	}
	return digits, candidates
}
