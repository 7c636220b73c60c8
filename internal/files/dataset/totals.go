package dataset

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"mkreport/internal/files/grid"
	"mkreport/internal/files/spelling"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// labelOf returns what the label of a record claims. It is the first cell that
// holds anything; a row that starts with a gap and then a number has none.
func (l *reader) labelOf(row grid.Row) spelling.TotalLabel {
	rows := l.Sample([]grid.Row{row, l.Records[0]})
	label, field := rows[0].First()
	if _, start := rows[1].First(); spelling.LooksNumeric(label) && field > start {
		label = ""
	}
	if label != "" && label == rows[1].Cell(field) { // a category of the records
		return spelling.NotTotal
	}
	return spelling.TotalOf(label)
}

// mostSummaries is how many rows may sum up a table.
const mostSummaries = 8

// labelledSummaries returns where the last rows start that are labelled as summaries.
func (l *reader) labelledSummaries() int {
	end := len(l.Records)
	for end > 1 && len(l.Records)-end < mostSummaries {
		switch label := l.labelOf(l.Records[end-1]); {
		case label == spelling.Total, label == spelling.Statistic:
			end--
		case label == spelling.MaybeTotal && end == len(l.Records) && end >= 3:
			return end - 1
		default:
			return end
		}
	}
	return end
}

// readWithoutTotals reads the records, less any last rows that sum them up.
func (l *reader) readWithoutTotals(ctx context.Context) (*result.Table, error) {
	if l.options.Totals == "keep" {
		table, _, err := l.read(ctx, l.Records)
		return table, err
	}
	end := l.labelledSummaries()
	footer := l.footer()
	if end < len(l.Records) || len(footer) > 0 {
		l.options.Wanted = nil // every column has a say
	}
	table, totals, err := l.read(ctx, l.Records[:end])
	if err != nil {
		return nil, err
	}
	if start := l.findStatistics(table, footer); start >= 0 {
		if l.options.Totals != "drop" {
			return l.readInDoubt(ctx, l.errStatistics(start))
		}
		end = start
		if table, totals, err = l.read(ctx, l.Records[:end]); err != nil {
			return nil, err
		}
	}
	if doubt := l.totalAmongRecords(table, totals); doubt != nil {
		return l.readInDoubt(ctx, doubt)
	}
	if row := findSubtotal(table); row >= 0 {
		return l.readInDoubt(ctx, l.Errorf(l.Records[row], "this row seems to sum up others, or to give their scale; write `skip: [%d]` to leave it out, or `totals: keep` if it is a record", l.Line(l.Records[row])))
	}
	if end == len(l.Records) {
		return table, nil
	}
	var doubt error
	for _, row := range l.Records[end:] {
		if l.options.Totals != "drop" && doubt == nil {
			doubt = l.checkTotals(table, row)
		}
	}
	place := l.Place(l.Records[end])
	if doubt == nil {
		table.Notes = append(table.Notes, result.Notef("The totals on %s are left out.", place).Advise("`totals: keep` would keep them."))
		return table, nil
	}
	if l.labelOf(l.Records[end]) != spelling.MaybeTotal {
		return l.readInDoubt(ctx, doubt)
	}
	// The last row is no sum, but it may still be a mean or the like.
	if table, _, err = l.read(ctx, l.Records); err != nil {
		return nil, err
	}
	if errors.Is(doubt, errFewSums) {
		table.Notes = append(table.Notes, result.Notef("The row on %s is kept, though it equals the sum of the others.", place).Advise("`totals: drop` would leave it out."))
	} else if start := l.findStatistics(table, footer); start >= 0 {
		return l.readInDoubt(ctx, l.errStatistics(start))
	}
	return table, nil
}

const settleTotals = "write `totals: drop` to leave that out, or `totals: keep` if it is a record"

// readInDoubt reads every row, so that each can be looked up but no column summed.
func (l *reader) readInDoubt(ctx context.Context, doubt error) (*result.Table, error) {
	table, _, err := l.read(ctx, l.Records)
	if err != nil {
		return nil, err
	}
	for _, column := range table.Columns {
		column.Doubt = doubt
	}
	return table, nil
}

// totalFinder finds the rows that are labelled as a total, a subtotal or a statistic.
type totalFinder struct {
	field  int
	judged map[string]bool
}

// find appends the labelled rows of a block to totals. The block's rows are counted from first.
func (f *totalFinder) find(totals []int, block *grid.Block, first int) []int {
	for i, cell := range block.Column(f.field) {
		// Numbers and most identifiers are passed over quickly.
		if cell.From < cell.To && block.Bytes[cell.From]-'-' > '9'-'-' && f.isTotal(block.Content(cell)) {
			totals = append(totals, first+i)
		}
	}
	return totals
}

func (f *totalFinder) isTotal(label []byte) bool {
	if len(label) == 0 || len(label) >= 20 || spelling.IsDigit(rune(label[len(label)-1])) {
		return false
	}
	total, known := f.judged[string(label)]
	if !known {
		claim := spelling.TotalOf(string(label))
		total = claim != spelling.NotTotal && claim != spelling.MaybeTotal
		if f.judged == nil {
			f.judged = map[string]bool{}
		}
		if len(f.judged) < 1000 {
			f.judged[string(label)] = total
		}
	}
	return total
}

// totalAmongRecords returns an error if one of some labelled rows seems to be no
// record, and would count twice. Among words, a Mean or a Total that recurs may
// be a category, but among identifiers it cannot.
func (l *reader) totalAmongRecords(table *result.Table, rows []int) error {
	if len(table.Columns) < 2 || len(rows) == 0 {
		return nil
	}
	identifiers := !slices.ContainsFunc(l.Sample(l.Records[:min(table.Len(), grid.SampleRows)]), func(row grid.Sampled) bool {
		label := row.Cell(l.labelField)
		return !strings.ContainsFunc(label, spelling.IsDigit) && spelling.TotalOf(label) == spelling.NotTotal
	}) && 2*len(rows) < table.Len()
	recode := l.options.recodeOf(l.names[l.labelField])
	at := slices.IndexFunc(rows[:min(len(rows), grid.SampleRows)], func(row int) bool {
		label := l.Field(l.Records[row], l.labelField)
		claim := spelling.TotalOf(label)
		return recode[label] == "" && (identifiers || claim == spelling.Subtotal || claim == spelling.Total && len(rows) == 1)
	})
	if at < 0 {
		return nil
	}
	row := l.Records[rows[at]]
	label := l.Field(row, l.labelField)
	return l.ErrorAt(l.Line(row), l.labelField, fmt.Errorf("the row %q stands among the records; write `skip: [%d]` to leave it out, or `totals: keep` if it is a record", label, l.Line(row)))
}

var errFewSums = errors.New("the row may equal the sums by chance")

// checkTotals returns an error unless the numbers in row are the sums of their columns.
func (l *reader) checkTotals(table *result.Table, row grid.Row) error {
	// A row that does not say it is a total must agree with more sums than chance would.
	agreement, needed := 0, 1
	if l.labelOf(row) == spelling.MaybeTotal {
		needed = 2
	}
	for _, column := range table.Columns {
		source := column.Origin.(*origin)
		text := l.Field(row, source.field)
		stated, err := source.notation.Parse(text)
		values, plain := column.Raw()
		if err != nil || stated.Relation != printed.Equal || !plain || column.Kind() != result.KindNumber {
			continue
		}
		sum, size, terms := 0.0, 0.0, 0
		for _, x := range values {
			if !math.IsNaN(x) && x != 0 {
				sum, size, terms = sum+x, size+math.Abs(x), terms+1
			}
		}
		if math.Abs(sum-stated.Value.Float()) > 1e-12*size && (stated.IsWhole() || !stated.Admits(wide.New(sum))) {
			return l.ErrorAt(l.Line(row), source.field, fmt.Errorf("this row sums up the others, but has %s in column %q, where they add up to %.12g; correct it, or %s", text, column.Name, sum, settleTotals))
		}
		agreement += max(terms-1, 0)
		if needed == 1 || terms > 1 && stated.Precision() > 1 {
			agreement++
		}
	}
	if 0 < agreement && agreement < needed {
		return errFewSums
	}
	if agreement < needed {
		return l.Errorf(row, "this row is labelled as a summary of the others; %s", settleTotals)
	}
	return nil
}
