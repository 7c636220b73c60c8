package regression

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"mkreport/stats/model"
	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// Errors is a kind of standard error that allows any variance in each row. With
// h a row's leverage, its squared score is multiplied by the factor shown.
type Errors string

// The kinds. The empty one stands for the model's own errors.
const (
	HC0 Errors = "hc0" // 1
	HC1 Errors = "hc1" // n/(n − k)
	HC2 Errors = "hc2" // 1/(1 − h)
	HC3 Errors = "hc3" // 1/(1 − h)²
)

// isRobust reports whether the covariance is to be a sandwich.
func (g GLM) isRobust() bool { return g.Errors != "" || g.Cluster != nil || g.SamplingWeights != nil }

// CheckErrors refuses errors that do not suit the rest of the model.
func (g GLM) CheckErrors() error {
	switch {
	case g.Errors != "" && !slices.Contains([]Errors{HC0, HC1, HC2, HC3}, g.Errors):
		return fmt.Errorf("there are no errors of the kind %q", g.Errors)
	case g.Errors != "" && g.Cluster != nil:
		return errors.New("clustered errors are robust already; give `cluster` or `errors`, not both")
	case g.Family == Ordinal && (g.Errors == HC2 || g.Errors == HC3):
		return errors.New("an ordinal model has no leverages; use `errors: hc1`")
	}
	return nil
}

// makeRobust replaces the covariance by the sandwich that g asks for.
func (f *Fit) makeRobust(ctx context.Context, g GLM, clusters *result.Groups) error {
	n := float64(f.N)
	s := model.Sandwich{Rows: len(f.records.prior), Clusters: clusters, Factor: 1}
	switch {
	case clusters != nil:
		f.Clusters = model.CountClusters(clusters, f.records.prior)
		count := float64(f.Clusters)
		s.Factor, f.DF = count/(count-1), nil
		if g.Family == Gaussian {
			s.Factor *= (n - 1) / float64(f.DFResidual)
			f.DF = func([]float64) float64 { return count - 1 }
		}
	case g.Errors == HC1:
		s.Factor = n / float64(f.DFResidual)
	case g.Errors == "":
		s.Factor = n / (n - 1)
	}
	f.Robust = true
	switch {
	case f.Problem != "":
		return nil
	case f.Clusters == 1:
		f.Problem = model.OneCluster
		return nil
	case f.DFResidual == 0:
		f.Problem = noResidualDF
		return nil
	}
	l := f.limit()
	residuals, weights, err := l.derivatives(ctx, f.Beta)
	if err == nil && (g.Errors == HC2 || g.Errors == HC3) {
		err = f.inflate(ctx, residuals, weights, g.Errors)
	}
	if err != nil || f.Problem != "" {
		return err
	}
	rows := func(entries []linear.Entry, row int) []linear.Entry {
		return l.design.AppendRow(entries, row, residuals[row])
	}
	s.Scores = l.cumulative.scores(rows, f.Beta, f.records.prior)
	return f.UseSandwich(ctx, s)
}

// inflate raises each residual by its leverage h = w · x'(X'WX)⁻¹x.
func (f *Fit) inflate(ctx context.Context, residuals, weights []float64, kind Errors) error {
	size, terms := float64(len(f.Beta)), float64(len(f.Design.Terms)+1)
	if err := work.Spend(ctx, float64(len(residuals))*terms*(10+terms/2)+size*f.Cost()); err != nil {
		return err
	}
	inverse := make([][]float64, len(f.Beta))
	for j := range inverse {
		unit := make([]float64, len(f.Beta))
		unit[j] = 1
		inverse[j] = f.Covariance.Times(unit)
	}
	var entries []linear.Entry
	for row, weight := range weights {
		entries = f.Design.AppendRow(entries[:0], row, 1)
		leverage := 0.0
		for i, a := range entries {
			cells := inverse[a.At]
			half := cells[a.At] * a.Value / 2
			for _, b := range entries[:i] {
				half += cells[b.At] * b.Value
			}
			leverage += 2 * weight * a.Value * half
		}
		switch rest := 1 - leverage; {
		case rest < 1e-8:
			f.Problem = "one row alone fixes a coefficient, which leaves " + string(kind) + " undefined"
			f.advice = "Merge rare categories, or use `errors: hc1`."
		case kind == HC2:
			residuals[row] /= math.Sqrt(rest)
		default:
			residuals[row] /= rest
		}
	}
	return ctx.Err()
}
