package regression

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/base/lists"
	"mkreport/stats/model"
	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
)

// cumulative turns an ordinal model into a logistic one. With σ the logistic
// function, a record between the thresholds a and b has the chance
//
//	σ(η − a) − σ(η − b) = σ(η − a) · (1 − σ(η − b)) · (1 − e^(a − b)).
//
// So it is a row with an event at the threshold below it, a row without one at
// the threshold above, and a factor that depends only on the gap between them.
// The thresholds are the levels of a factor, which is the design's first term.
//
// The other families have a nil one, whose methods change nothing.
type cumulative struct {
	threshold *linear.Variable // of each row
	starts    []float64        // for each threshold, the η that fits the totals
	// Record i has the rows from firsts[i] to firsts[i+1], and is in categories[i].
	firsts, categories []int32
	gaps               []gap // of each category
}

// gap is the distance between the two thresholds of a category.
type gap struct {
	weight  float64        // of its records; 0 at either end, and if it has grown without limit
	row     int            // the first of the two rows of one of its records
	entries []linear.Entry // that give it from the coordinates
}

// thresholdName is no name of a column, since those come from text with no zero byte.
const thresholdName = "\x00threshold"

// newOrdinal returns the likelihood of an ordinal model of the records.
func newOrdinal(ctx context.Context, records response, terms [][]*linear.Variable) (likelihood, error) {
	levels, last := records.scale.Levels, int32(len(records.scale.Levels)-1)
	d := &cumulative{categories: records.scale.Codes, gaps: make([]gap, len(levels))}
	l := likelihood{response: response{distribution: records.distribution}, cumulative: d}
	var rows []int
	var thresholds []int32
	for record, category := range d.categories {
		d.firsts = append(d.firsts, int32(len(rows)))
		if weight := records.prior[record]; weight > 0 {
			d.gaps[category].weight += weight
			d.gaps[category].row = len(rows)
		}
		for threshold := max(category-1, 0); threshold <= min(category, last-1); threshold++ {
			rows, thresholds, l.y = append(rows, record), append(thresholds, threshold), append(l.y, float64(category-threshold))
		}
	}
	d.firsts = append(d.firsts, int32(len(rows)))
	l.prior, l.offset = lists.Pick(records.prior, rows), lists.Pick(records.offset, rows)
	d.threshold = &linear.Variable{Column: result.Floats(thresholdName, nil).Labelled("Threshold"), Factor: result.Factor{Codes: thresholds}}
	total, below := floats.Sum(records.prior), 0.0
	for j, g := range d.gaps {
		if g.weight == 0 {
			return l, fmt.Errorf("every row in the category %q has a weight of 0; leave those rows out", levels[j])
		}
		if j < int(last) {
			below += g.weight
			d.starts, d.threshold.Levels = append(d.starts, math.Log((total-below)/below)), append(d.threshold.Levels, levels[j]+"|"+levels[j+1])
		}
	}
	d.gaps[0].weight, d.gaps[last].weight = 0, 0
	var err error
	l.design, err = linear.NewDesign(ctx, len(rows), slices.Concat([][]*linear.Variable{{d.threshold}}, linear.SelectTerms(terms, rows)), true)
	for j := 1; j < int(last) && err == nil; j++ {
		for at, value := range l.design.InCoordinates(floats.SubTo(make([]float64, len(l.design.Columns)), d.weights(l.design, j), d.weights(l.design, j-1))) {
			if value != 0 {
				d.gaps[j].entries = append(d.gaps[j].entries, linear.Entry{At: at, Value: value})
			}
		}
	}
	return l, err
}

// weights returns the sum of the coefficients that is one threshold.
func (d *cumulative) weights(design *linear.Design, threshold int) []float64 {
	weights := make([]float64, len(design.Columns))
	_, end := design.Span(1) // the first threshold has a column only if it is the only one
	weights[0], weights[end-len(d.threshold.Levels)+threshold] = -1, -1
	return weights
}

// chance is the factor that a gap gives the chance of each of its records, by its width.
func (g gap) chance(beta []float64) logChance {
	width := 0.0
	for _, e := range g.within(beta) {
		width += e.Value * beta[e.At]
	}
	chance := logRest(-width)
	chance.slope = -chance.slope
	return chance
}

// within returns the entries that a model of the first terms has.
func (g gap) within(beta []float64) []linear.Entry {
	count, _ := slices.BinarySearchFunc(g.entries, len(beta), func(e linear.Entry, size int) int { return e.At - size })
	return g.entries[:count]
}

// addGaps adds the gaps' factors to the expansion of the rows.
func (d *cumulative) addGaps(e *linear.Expansion, beta []float64) {
	if d == nil {
		return
	}
	for _, g := range d.gaps {
		if g.weight == 0 {
			continue
		}
		chance, entries := g.chance(beta), g.within(beta)
		e.LogLikelihood += g.weight * chance.value
		for i, a := range entries {
			e.Score[a.At] += g.weight * chance.slope * a.Value
			for _, b := range entries[:i+1] {
				e.Information[a.At][b.At] -= g.weight * chance.curvature * a.Value * b.Value
			}
		}
	}
}

// limit drops the gaps that grow without end along a move.
func (d *cumulative) limit(move []float64) *cumulative {
	if d == nil {
		return nil
	}
	other := *d
	other.gaps = slices.Clone(d.gaps)
	for j, g := range d.gaps {
		if g.weight > 0 && move[g.row]-move[g.row+1] > linear.Moving {
			other.gaps[j].weight = 0
		}
	}
	return &other
}

// scores returns the scores of the records, given those of the rows.
func (d *cumulative) scores(rows model.Scores, beta, prior []float64) model.Scores {
	if d == nil {
		return rows
	}
	return func(entries []linear.Entry, record int) []linear.Entry {
		for row := d.firsts[record]; row < d.firsts[record+1]; row++ {
			entries = rows(entries, int(row))
		}
		if g := d.gaps[d.categories[record]]; g.weight > 0 {
			slope := prior[record] * g.chance(beta).slope
			for _, e := range g.entries {
				entries = append(entries, linear.Entry{At: e.At, Value: slope * e.Value})
			}
		}
		return entries
	}
}

// thresholds estimates each θ.
func (d *cumulative) thresholds(fit *model.Fit) []model.Coefficient {
	thresholds := make([]model.Coefficient, len(d.threshold.Levels))
	for j, name := range d.threshold.Levels {
		thresholds[j] = fit.Combine(d.weights(fit.Design, j))
		thresholds[j].Name, thresholds[j].Label = name, name
	}
	return thresholds
}
