package tables

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
	"mkreport/stats/wide"
)

// readTotals reports the counts that a column or a row of totals adds up.
func (t *table) readTotals() {
	var columns []int // that hold counts
	for c := range t.Width {
		if slices.ContainsFunc(t.values, func(row []*value) bool { return row[c] != nil && row[c].count != nil }) {
			columns = append(columns, c)
		}
	}
	shares := map[reported.Cell]*reported.Result{}
	for _, result := range t.Results {
		shares[result.Cell] = result
	}
	report := func(v *value, total *reported.Total) {
		said := t.columns[v.cell.Row][v.cell.Column].words | t.labels[v.cell.Row].words
		isOfSubjects := v.isShare() || t.isSizeRow(v.cell.Row) && !total.IsBelow
		total.MayBeRounded = !isOfSubjects && (said&saysNumber == 0 || (said|t.notes.words)&saysMean != 0)
		total.MayBeRounded = total.MayBeRounded || t.mayBeRounded(v)
		total.MayOverlap = !isOfSubjects
		total.Doubtful = total.Doubtful || len(v.cell.Marks) > 0 // its note may say why it is no sum
		if result := shares[positionOf(v.cell)]; result == nil {
			shares[positionOf(v.cell)] = &reported.Result{Cell: positionOf(v.cell), Total: total}
			t.Results = append(t.Results, shares[positionOf(v.cell)])
		} else if result.Total == nil {
			result.Total = total
		}
	}
	for i, c := range columns {
		parts := t.withLastPart(columns, i, t.partsOf(columns, i))
		for r, row := range t.values {
			if addends := t.addends(r, c, parts); addends != nil {
				report(row[c], &reported.Total{Sum: *row[c].count, Parts: addends, Ungrouped: t.ungrouped(r, c, parts), Doubtful: t.mayBeNoSum(r, c, parts, addends) || t.hasUnreadPart(r, c, parts) || t.lacksNextPart(r, c, columns, parts, addends)})
			}
		}
	}
	for r, row := range t.values {
		if t.labels[r].own&(saysTotal|saysMean) == saysTotal && len(t.labels[r].text) < len(" total number ( % ) ") {
			from := t.startOfParts(r, columns)
			for _, c := range columns {
				if addends := t.above(from, r, c); addends != nil {
					report(row[c], &reported.Total{Sum: *row[c].count, Parts: addends, IsBelow: true})
				}
			}
		}
	}
}

// addends returns the counts of a row in some columns, if the column of totals
// has one too. A measure such as a median is no sum, and lies among its parts.
func (t *table) addends(r, total int, parts []int) (addends []float64) {
	sum := t.values[r][total]
	if sum == nil || sum.count == nil || len(parts) == 0 || !sum.isShare() && t.labels[r].words&(saysMean|saysMedian) != 0 && !t.isSizeLabel(r) {
		return nil
	}
	for _, c := range parts {
		v := t.values[r][c]
		if v == nil || v.count == nil || len(v.parts) != len(sum.parts) {
			return nil
		}
		addends = append(addends, v.number())
	}
	isCount := sum.isShare() && slices.ContainsFunc(t.values[r], (*value).isFittingShare) || t.isSizeRow(r) || t.columns[r][total].words&(saysNumber|saysMean|saysMedian) == saysNumber && t.columns[r][total].size == 0 && t.notes.words&(saysMean|saysMedian) == 0
	// A bare total that is just its largest part is a rate, or counts subjects who are in several parts.
	isCount = isCount && (sum.isShare() || slices.Max(addends) != sum.number())
	if !isCount && !addsUp(*sum.count, addends) && slices.Min(addends) <= sum.number() && sum.number() <= slices.Max(addends) {
		return nil
	}
	return addends
}

func addsUp(total printed.Number, parts []float64) bool {
	return len(parts) > 0 && total.Value.Float() == floats.Sum(parts)
}

// partsOf returns the neighbouring columns that add up to columns[i] in most
// rows, if it is headed as a total.
func (t *table) partsOf(columns []int, i int) (best []int) {
	const mostParts = 12
	total, most := columns[i], 0
	if !slices.ContainsFunc(t.columns, func(row []*column) bool { return row[total].words&saysTotal != 0 }) {
		return nil
	}
	for count := 2; count <= mostParts; count++ {
		for _, from := range [...]int{i - count, i + 1} {
			if from < 0 || from+count > len(columns) {
				continue
			}
			parts, fitting := columns[from:from+count], 0
			span := t.columns[0][total].span
			spansParts := span != nil && span.ColSpan > count && span.ColSpan < t.Width-t.Keys && t.columns[0][total].role == unnamed
			if spansParts && slices.ContainsFunc(parts, func(c int) bool { return c < span.Column || c >= span.Column+span.ColSpan }) {
				continue // they are under another heading than their total
			}
			for r, row := range t.values {
				if addends := t.addends(r, total, parts); addends != nil && addsUp(*row[total].count, addends) && row[total].number() > 0 {
					fitting++
				}
			}
			if fitting > most {
				best, most = parts, fitting
			}
		}
	}
	return best
}

// withLastPart adds the next column to the parts that follow a total, if some row
// adds up only with it. A part that is nearly always 0 or blank is easily overlooked.
func (t *table) withLastPart(columns []int, i int, parts []int) []int {
	total, end := columns[i], i+len(parts)+2
	if len(parts) == 0 || parts[0] < total || end > len(columns) {
		return parts
	}
	for r, row := range t.values {
		if longer := t.addends(r, total, columns[i+1:end]); longer != nil && longer[len(longer)-1] > 0 && addsUp(*row[total].count, longer) {
			return columns[i+1 : end]
		}
	}
	return parts
}

// above returns the counts of a column from one row up to a row of totals.
func (t *table) above(from, total, c int) (addends []float64) {
	for _, row := range t.values[from : total+1] {
		if row[c] == nil || row[c].count == nil || row[c].parts != nil {
			return nil
		}
		addends = append(addends, row[c].number())
	}
	if len(addends) < 3 {
		return nil
	}
	return addends[:len(addends)-1]
}

// startOfParts returns the row from which most columns add up to a row of totals.
func (t *table) startOfParts(total int, columns []int) int {
	const mostParts = 40
	best, most := total, 0
	for from := total - 2; from >= max(0, total-mostParts); from-- {
		fitting := 0
		for _, c := range columns {
			if addends := t.above(from, total, c); addends != nil && addsUp(*t.values[total][c].count, addends) {
				fitting++
			}
		}
		if fitting > most {
			best, most = from, fitting
		}
	}
	return best
}

// readHeadcounts reports the cells that part a group by sex or the like, as 22/13
// does below "n = 35". Each needs another in its row that adds up.
func (t *table) readHeadcounts() {
	for r, row := range t.values {
		var found []*reported.Result
		addingUp := 0
		for _, v := range row {
			total := &reported.Total{IsHeadcount: true}
			switch {
			case v == nil:
				continue
			case v.split != nil:
				total.Sum, total.Parts = *v.count, v.split
			case v.parts != nil && v.size > 0 && !v.isShare() && strings.ContainsAny(t.Rows[r].Label, "/:") && v.parts[1] != v.size:
				total.Sum, total.Parts = printed.Integer(wide.New(v.size)), v.parts
			default:
				continue
			}
			found = append(found, &reported.Result{Cell: positionOf(v.cell), Total: total})
			if addsUp(total.Sum, total.Parts) {
				addingUp++
			}
		}
		if len(found) > 1 && 2*addingUp >= len(found) {
			t.Results = append(t.Results, found...)
		}
	}
}
