package survival

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/base/lists"
	"mkreport/stats/dist"
	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// Curves are the Kaplan–Meier estimates of one or more groups.
type Curves struct {
	Groups    []Curve
	N, Events int
	// LogRank tests that the groups have one hazard.
	LogRank Test
	// Notes say what is doubtful.
	Notes []result.Note
}

// Curve is one group's estimate.
type Curve struct {
	Level     string
	N, Events int
	Expected  float64 // events, if all groups have one hazard
	// Steps has one entry for each time at which the group loses a member, in order.
	Steps []Step
	// Median is the time at which Survival reaches one half; MedianLow and
	// MedianHigh are those at which Low and High do. Each is NaN if there is none.
	Median, MedianLow, MedianHigh float64
}

// Step is a curve at one time.
type Step struct {
	Time                     float64
	AtRisk, Events, Censored int
	// Low and High are NaN once Survival is 0.
	Survival, Low, High float64
}

// KaplanMeier estimates the chance of surviving past t in each category of by,
// which may be nil. With d events among n at risk,
//
//	S(t) = ∏ (1 − d/n),   Var log S(t) = Σ d / (n (n − d)),
//
// over the times up to t. Intervals are normal for log S and end at 1, which
// is R's default. Time and event are as in [Cox].
func KaplanMeier(ctx context.Context, time, event, by *result.Column, level float64) (*Curves, error) {
	reader := linear.Reader{Err: dist.CheckLevel(level)}
	times, events, notes := readOutcome(&reader, time, event)
	groups := reader.Categories(by)
	if reader.Err != nil {
		return nil, reader.Err
	}
	if by == nil {
		groups = result.Factor{Codes: make([]int32, reader.Rows), Levels: []string{"all"}}
	}
	if len(groups.Levels) > linear.MostColumns {
		return nil, fmt.Errorf("%q has %d different values, too many to be groups; put them in classes first", by.Name, len(groups.Levels))
	}
	rows, times, err := timeline(ctx, times, events)
	if err != nil {
		return nil, err
	}
	curves := &Curves{N: len(rows), Groups: make([]Curve, len(groups.Levels)), Notes: notes}
	group, failed := make([]int32, len(rows)), make([]bool, len(rows))
	for i, row := range rows {
		group[i], failed[i] = groups.Codes[row], events[row] == 1
		curves.Groups[group[i]].join(times[i], failed[i])
	}
	critical := dist.Critical(dist.NormalDF, level)
	for g := range curves.Groups {
		curve := &curves.Groups[g]
		curve.Level, curves.Events = groups.Levels[g], curves.Events+curve.Events
		curve.estimate(critical)
	}
	sets := riskSets(len(rows), func(i int) (int32, float64, bool) { return 0, times[i], failed[i] })
	return curves, curves.logRank(ctx, sets, group)
}

// join adds a member, going backwards in time.
func (c *Curve) join(time float64, failed bool) {
	if len(c.Steps) == 0 || c.Steps[len(c.Steps)-1].Time != time {
		c.Steps = append(c.Steps, Step{Time: time})
	}
	step := &c.Steps[len(c.Steps)-1]
	c.N++
	step.AtRisk = c.N
	if failed {
		step.Events++
		c.Events++
	} else {
		step.Censored++
	}
}

func (c *Curve) estimate(critical float64) {
	slices.Reverse(c.Steps)
	survival, variance := 1.0, 0.0
	for i := range c.Steps {
		s := &c.Steps[i]
		n, d := float64(s.AtRisk), float64(s.Events)
		survival, variance = survival*((n-d)/n), variance+d/(n*(n-d))
		spread := math.Exp(critical * math.Sqrt(variance))
		s.Survival, s.Low, s.High = survival, survival/spread, min(survival*spread, 1)
		if survival == 0 {
			s.Low, s.High = math.NaN(), math.NaN()
		}
	}
	c.Median = c.halfway(func(s Step) float64 { return s.Survival })
	c.MedianLow = c.halfway(func(s Step) float64 { return s.Low })
	c.MedianHigh = c.halfway(func(s Step) float64 { return s.High })
}

// halfway returns the first time at which height is at most one half. If it is
// exactly one half until it falls again, the answer is the middle of that stretch.
func (c *Curve) halfway(height func(Step) float64) float64 {
	const tolerance = 0x1p-26
	first := slices.IndexFunc(c.Steps, func(s Step) bool { return height(s) < 0.5+tolerance })
	if first < 0 {
		return math.NaN()
	}
	reached, later := c.Steps[first], c.Steps[first:]
	next := slices.IndexFunc(later, func(s Step) bool { return height(s) < height(reached) })
	if next < 0 || height(reached) <= 0.5-tolerance {
		return reached.Time
	}
	return (reached.Time + later[next].Time) / 2
}

// At returns the curve at any time, with the events and censorings at just
// that time. Past the last time it is unknown, so NaN, unless it has reached 0.
func (c *Curve) At(time float64) Step {
	next := sort.Search(len(c.Steps), func(i int) bool { return c.Steps[i].Time >= time })
	if next < len(c.Steps) && c.Steps[next].Time == time {
		return c.Steps[next]
	}
	at := Step{Time: time, Survival: 1, Low: 1, High: 1}
	if next > 0 {
		last := c.Steps[next-1]
		at.Survival, at.Low, at.High = last.Survival, last.Low, last.High
	}
	if next < len(c.Steps) {
		at.AtRisk = c.Steps[next].AtRisk
	} else if at.Survival > 0 {
		at.Survival, at.Low, at.High = math.NaN(), math.NaN(), math.NaN()
	}
	return at
}

// RestrictedMean returns the mean time without an event up to a horizon, which
// is the area under the curve, and its standard error. With A the area from a
// time of events to the horizon, the variance is Σ A² d / (n (n − d)). Both are
// NaN if the curve is unknown at the horizon.
func (c *Curve) RestrictedMean(horizon float64) (mean, se float64) {
	if math.IsNaN(c.At(horizon).Survival) {
		return math.NaN(), math.NaN()
	}
	area, variance, end := 0.0, 0.0, horizon
	for _, s := range slices.Backward(c.Steps) {
		if s.Time >= horizon {
			continue
		}
		area, end = area+s.Survival*(end-s.Time), s.Time
		if n, d := float64(s.AtRisk), float64(s.Events); d < n {
			variance += area * area * d / (n * (n - d))
		}
	}
	return area + end, math.Sqrt(variance)
}

// logRank sums the events' hypergeometric means and covariances over the risk
// sets, and tests (O − E)' V⁻¹ (O − E). A member stays in every set after the one
// that it joins, so it is counted once, with the total weight of those sets.
func (c *Curves) logRank(ctx context.Context, sets []riskSet, group []int32) error {
	if err := work.Spend(ctx, float64(len(group))*(10+float64(len(c.Groups))/2)); err != nil {
		return err
	}
	// These are totals from each set to the last, of what one member or one pair adds.
	type weight struct{ expected, variance, pair float64 }
	weights := make([]weight, len(sets)+1)
	for s, set := range slices.Backward(sets) {
		n, d, rest := float64(set.end), float64(set.end-set.firstEvent), weights[s+1]
		variance := d * (n - d) / max(n-1, 1) / n
		weights[s] = weight{rest.expected + d/n, rest.variance + variance, rest.pair + variance/n}
	}
	sums, atRisk := linear.NewExpansion(len(c.Groups)), make([]float64, len(c.Groups))
	pairs := lists.NewMatrix[float64](len(c.Groups), len(c.Groups)) // by the groups of the later and the earlier member to join
	for s, set := range sets {
		if s%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		w := weights[s]
		for _, g := range group[set.joining:set.end] {
			c.Groups[g].Expected += w.expected
			sums.Scale[g] += w.variance
			floats.AddScaled(pairs[g], w.pair, atRisk)
			pairs[g][g] += w.pair / 2
			atRisk[g]++
		}
	}
	for g, curve := range c.Groups {
		sums.Score[g] = float64(curve.Events) - curve.Expected
		for h := range g + 1 {
			sums.Information[g][h] = -pairs[g][h] - pairs[h][g]
		}
		sums.Information[g][g] += sums.Scale[g]
	}
	// The differences add up to 0, so the group that expects most is left out.
	root, err := linear.Factorise(ctx, sums, linear.Identified, []int{floats.MaxIdx(sums.Scale)})
	if err != nil {
		return err
	}
	c.LogRank = newTest(root.Quadratic(sums.Score), len(c.Groups)-len(root.Aside))
	return nil
}
