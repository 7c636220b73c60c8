package tables

import (
	"slices"

	"mkreport/internal/paper/grid"
	"mkreport/internal/paper/reported"
)

// basisIn returns what some words, as [normal] spells them, say of how percentages were found.
func basisIn(text string) (found reported.Basis) {
	for _, kind := range [...]struct {
		reported.Basis
		phrases string
	}{
		{reported.Estimated, "weighted|weighting|sampling weights|survey weights|imputed|imputation|imputations|averaged within|averaged across clusters|kaplan|actuarial|life table|" +
			"cumulative incidence|age standardised|age standardized|adjusted %|adjusted percentages|adjusted proportions|estimated %|estimated percentages|estimated proportions"},
		{reported.Rate, "rate per|rates per|per 100|per 1000|person years|patient years"},
		{reported.OfFewer, "denominator|denominators|% of|percent of|per cent of|percentage of|among|amongst|of those|in those|for those|out of|based on|n ="},
		{reported.Incomplete, "missing|available|unavailable|denominators|respondents|non response|nonresponse|excludes|excluding|evaluable"},
	} {
		if has(text, kind.phrases) {
			found |= kind.Basis
		}
	}
	return found
}

// basisOf returns what the words around a percentage say of it. What the notes say
// of subgroups or of rates is mostly of other rows, unless this one calls it.
func (t *table) basisOf(r, c int) reported.Basis {
	row, v := &t.Rows[r], t.values[r][c]
	basis := t.notes.basis&^(reported.OfFewer|reported.Rate) | t.labels[r].basis | t.columns[r][c].basis&(reported.Estimated|reported.Rate)
	for _, cell := range slices.Concat(row.Cells[:t.Keys], []*grid.Cell{v.cell, v.percentCell}) {
		for _, mark := range cell.Marks {
			basis |= t.notes.basisByMark[mark]
		}
	}
	return basis
}
