package tables

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/paper/grid"
	"mkreport/internal/paper/reported"
)

// mayBeRounded reports whether a whole number may be an amount, a percentage or an estimated count.
func (t *table) mayBeRounded(v *value) bool {
	return strings.ContainsAny(v.cell.Text, "$£€") || !v.isShare() && v.size > 0 && v.number() > v.size && v.number() <= 100 ||
		t.notes.remarks&reported.Weighted != 0 || has(t.notes.plain, "imputed|imputation|imputations")
}

// ungrouped returns how many subjects may be in a total but in none of its parts.
func (t *table) ungrouped(r, total int, parts []int) (count float64) {
	const few = 2 // whom a note on the total's heading may set apart
	if slices.ContainsFunc(t.Rows[r].Headings[total], func(h *grid.Cell) bool { return len(h.Marks) > 0 }) {
		count = few
	}
	rest := t.values[r][total].size
	for _, c := range parts {
		if t.values[r][c].size == 0 {
			return count
		}
		rest -= t.values[r][c].size
	}
	return max(count, rest)
}

// mayBeNoSum reports whether a number in a column of totals may be something other than the sum of the counts beside it.
func (t *table) mayBeNoSum(r, total int, parts []int, addends []float64) bool {
	v, l := t.values[r][total], t.labels[r]
	if addsUp(*v.count, addends) {
		return false
	}
	isNamedAlike := func(c int) bool { return normal(t.columns[r][c].name) == normal(t.columns[r][total].name) }
	least, most := slices.Min(addends), slices.Max(addends)
	isLikeParts := least <= v.number() && v.number() <= most && most-least <= max(1, most/10)
	// Extremes do not add up.
	return has(l.text, "minimum|maximum") ||
		// Where each group has a column of each measure, neighbours are of different measures.
		slices.ContainsFunc(parts, isNamedAlike) && slices.ContainsFunc(parts, func(c int) bool { return !isNamedAlike(c) }) ||
		// The "3 (1)" of a mean and its deviation may fit as a percentage too.
		isLikeParts && v.cell.Shape == "#(#)" && v.cell.Numbers[1].IsWhole() && l.own&saysCount == 0 ||
		// A subject with several events may be in several parts.
		t.isSizeRow(r) && most <= v.number() && v.number() < floats.Sum(addends) && t.countsSubjectsBelowEvents(r, total) ||
		t.coversRowsBelow(r, total, parts, addends)
}

// countsSubjectsBelowEvents reports whether a row counts subjects, and the one above more of something else.
func (t *table) countsSubjectsBelowEvents(r, c int) bool {
	if r == 0 {
		return false
	}
	above := t.values[r-1][c]
	return above != nil && above.count != nil && above.number() > t.values[r][c].number() && has(t.labels[r].text, "patients|participants|subjects")
}

// coversRowsBelow reports whether a total is that of its own row and the next ones, which have none.
func (t *table) coversRowsBelow(r, total int, parts []int, addends []float64) bool {
	addends = slices.Clone(addends)
	for below := r + 1; below < len(t.Rows) && (t.own(below, total) == nil || t.own(below, total).Text == ""); below++ {
		for _, c := range parts {
			if v := t.values[below][c]; v != nil && v.count != nil {
				addends = append(addends, v.number())
			}
		}
		if addsUp(*t.values[r][total].count, addends) {
			return true
		}
	}
	return false
}

// hasUnreadPart reports whether a count that was not read stands among the parts of a total.
func (t *table) hasUnreadPart(r, total int, parts []int) bool {
	for c := min(total, parts[0]) + 1; c < max(total, parts[len(parts)-1]); c++ {
		n, ok := t.single(r, c)
		if before := t.values[r][c-1]; ok && isCount(n) && n.Value.Sign() > 0 && t.values[r][c] == nil && (before == nil || before.percentCell.Column != c) && t.columns[r][c].role != percentages {
			return true
		}
	}
	return false
}

// lacksNextPart reports whether a total is that of its parts and the column just beyond them.
func (t *table) lacksNextPart(r, total int, columns, parts []int, addends []float64) bool {
	next := slices.Index(columns, parts[0]) - 1
	if parts[0] > total {
		next += len(parts) + 1
	}
	if next < 0 || next == len(columns) {
		return false
	}
	v := t.values[r][columns[next]]
	return v != nil && v.count != nil && v.number() > 0 && addsUp(*t.values[r][total].count, append([]float64{v.number()}, addends...))
}
