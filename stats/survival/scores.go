package survival

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/base/lists"
	"mkreport/internal/base/memory"
	"mkreport/stats/model"
	"mkreport/stats/regression/linear"
	"mkreport/stats/work"
)

// scores returns each cluster's share of the score. A row adds itself times its events
// less those expected, with each of the two measured from the mean row of its risk set.
// Clusters gives the cluster of each row of the first likelihood.
func (p partial) scores(ctx context.Context, beta []float64, clusters []int32, count int) (model.Scores, error) {
	size := len(beta)
	if err := work.Spend(ctx, float64(100*size*len(p.sets)+10*size*len(p.risk)+30*size*count)); err != nil {
		return nil, err
	}
	if err := p.design.Predict(ctx, beta, p.risk); err != nil {
		return nil, err
	}
	// For each set: the mean row of its events, and its hazard times the mean row,
	// as a survivor and as an event meet them.
	cells := make([]float64, 3*size*len(p.sets))
	vectors := func(set int) (mean, survivor, failure []float64) {
		own := cells[3*size*set:]
		return own[:size], own[size : 2*size], own[2*size : 3*size]
	}
	p.sweep(ctx, func(set int, t tie, atRisk, tied linear.RowSum) {
		mean, survivor, failure := vectors(set)
		h, first := p.hazard[set], t.weight*t.mean
		second := t.spread + first*t.mean
		for j := range size {
			all, failing := atRisk.At(j), tied.At(j)
			mean[j] = (all*h.survivor - failing*(h.survivor-h.failure)) / t.events
			survivor[j], failure[j] = all*t.weight-failing*first, all*(t.weight-first)-failing*(first-second)
		}
	})
	// Going forwards in time, add what each set's rows have been through before it.
	earlier := make([]float64, size)
	for s := range slices.Backward(p.sets) {
		_, survivor, failure := vectors(s)
		floats.Add(survivor, earlier)
		floats.Add(failure, earlier)
		floats.ScaleTo(earlier, p.hazard[s].rescale, survivor)
	}
	risks := slices.Clone(p.risk)
	p.expectEvents()
	if p.origins != nil {
		clusters = lists.Pick(clusters, p.origins)
	}
	// The rows are read in the order in which they are stored, which is far quicker than by cluster.
	totals := memory.Make[float64](count * size)
	var entries []linear.Entry
	for s, set := range p.sets {
		mean, through, failure := vectors(s)
		for row := set.joining; row < set.end; row++ {
			if row == set.firstEvent {
				through = failure
			}
			total := totals[int(clusters[row])*size:][:size]
			for j := range total {
				total[j] += risks[row]*through[j] - p.failed[row]*mean[j]
			}
			entries = p.design.AppendRow(entries[:0], int(row), p.failed[row]-p.risk[row])
			for _, e := range entries {
				total[e.At] += e.Value
			}
		}
	}
	return func(entries []linear.Entry, cluster int) []linear.Entry {
		for j, value := range totals[cluster*size:][:size] {
			entries = append(entries, linear.Entry{At: j, Value: value})
		}
		return entries
	}, ctx.Err()
}
