package tables

import "mkreport/internal/paper/reported"

// readWholeMeans reports the means that the table shows to be of whole numbers:
// those of a "number of" something, or all if a note says so.
func (t *table) readWholeMeans() {
	all := has(t.notes.plain, "whole numbers|integers")
	for r, row := range t.values {
		l := t.labels[r]
		if !all && (l.own&saysWhole == 0 || has(l.text, "per|/|a day|a week|daily|weekly|log|change|adjusted|hours|years")) {
			continue
		}
		for c, v := range row {
			said := l.words | t.columns[r][c].words
			if v != nil && v.mean != nil && v.size > 0 && !v.isRecalled && !v.isInferred && v.mean.Decimals() > 0 && said&(saysMedian|saysAdjusted) == 0 && (said|t.notes.words)&saysMean != 0 {
				t.Results = append(t.Results, &reported.Result{Cell: positionOf(v.cell), WholeMean: &reported.Group{Size: v.size, Mean: v.mean}})
			}
		}
	}
}
