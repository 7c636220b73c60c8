package means

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mkreport/stats/dist"
	"mkreport/stats/model"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// Comparison says which means are set against each other.
type Comparison string

// The comparisons.
const (
	Pairs     Comparison = "pairs"
	Reference Comparison = "reference" // each against the first
)

// Adjustment is a way to allow for making several comparisons.
type Adjustment string

// The adjustments. Holm's has no intervals of its own, and takes Bonferroni's.
const (
	Tukey      Adjustment = "tukey"
	Holm       Adjustment = "holm"
	Bonferroni Adjustment = "bonferroni"
	None       Adjustment = "none"
)

// Contrast is a later mean less an earlier one, by their places in a list.
type Contrast struct {
	Later, Earlier int
	model.Coefficient
}

// Difference returns one mean less another, on the scale on which they were averaged.
func (g *Grid) Difference(later, earlier Mean) model.Coefficient {
	if later.gradient == nil || earlier.gradient == nil {
		return g.estimate(Mean{})
	}
	return g.estimate(Mean{value: later.value - earlier.value, gradient: floats.SubTo(make([]float64, len(later.gradient)), later.gradient, earlier.gradient)})
}

// Compare contrasts some means, and adjusts the p-values and intervals for the
// number of contrasts, in which those that are undefined count too.
func (g *Grid) Compare(ctx context.Context, means []Mean, compare Comparison, adjust Adjustment) ([]Contrast, error) {
	bases := len(means)
	if compare == Reference {
		bases = 1
		if adjust == Tukey {
			return nil, errors.New("tukey adjusts for all pairs; against the reference, use holm")
		}
	}
	cost := g.cost()
	if adjust == Tukey {
		cost += 1e5
	}
	if err := work.Spend(ctx, float64(bases*len(means))/2*cost); err != nil {
		return nil, err
	}
	var contrasts []Contrast
	for later := range means {
		for earlier := range min(later, bases) {
			contrasts = append(contrasts, Contrast{later, earlier, g.Difference(means[later], means[earlier])})
		}
	}
	var defined []*Contrast
	for i := range contrasts {
		if c := &contrasts[i]; !c.P.IsNaN() {
			defined = append(defined, c)
		}
	}
	if adjust == None {
		return contrasts, nil
	}
	slices.SortStableFunc(defined, func(a, b *Contrast) int { return a.P.Cmp(b.P) })
	count, floor, criticals := float64(len(contrasts)), wide.Number{}, map[float64]float64{}
	spread := &normalRange{means: float64(len(means))}
	for i, c := range defined {
		family := tukey{spread, c.DF}
		switch adjust {
		case Tukey:
			c.P = family.beyond(math.Abs(c.Statistic))
		case Holm:
			floor = wide.Max(floor, c.P.Scale(count-float64(i)))
			c.P = wide.Min(floor, wide.One)
		default:
			c.P = wide.Min(c.P.Scale(count), wide.One)
		}
		if _, known := criticals[c.DF]; !known && adjust == Tukey {
			criticals[c.DF] = family.critical(g.Level)
		} else if !known {
			criticals[c.DF] = dist.Critical(c.DF, 1-(1-g.Level)/count)
		}
		c.Low, c.High = c.Estimate-criticals[c.DF]*c.SE, c.Estimate+criticals[c.DF]*c.SE
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return contrasts, nil
}
