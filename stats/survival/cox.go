package survival

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/base/lists"
	"mkreport/stats/dist"
	"mkreport/stats/model"
	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// Ties is a way to treat events at the same time.
type Ties string

// The ways.
const (
	Efron   Ties = "efron"
	Breslow Ties = "breslow"
)

// Cox is a proportional-hazards model, h(t) = h₀(t) exp(x'β), with its data.
// All columns have the same rows, and no missing value.
type Cox struct {
	// Start, which may be nil, is the time after which each row is at risk.
	Start, Time *result.Column
	// Event is 1 or true for an event, and 0 or false for a censored time.
	Event *result.Column
	// Terms lists the variables of each term, which are among Columns.
	Terms   [][]string
	Columns []*result.Column
	// Strata give each combination of their categories an h₀ of its own.
	Strata []*result.Column
	// Cluster and SamplingWeights each make the errors robust. They may be nil.
	Cluster, SamplingWeights *result.Column
	Ties                     Ties
	Level                    float64 // of the intervals
	// SkipConcordance saves a sort, and leaves the concordance NaN.
	SkipConcordance bool
}

// Test is a χ² test. Without degrees of freedom, Chi2 and P are NaN.
type Test struct {
	Chi2 float64
	DF   int
	P    wide.Number
}

func newTest(chi2 float64, df int) Test {
	if df == 0 || math.IsNaN(chi2) {
		return Test{math.NaN(), df, wide.New(math.NaN())}
	}
	chi2 = max(chi2, 0)
	return Test{chi2, df, dist.ChiSquared{DF: float64(df)}.SF(chi2)}
}

// CoxFit is a fitted [Cox] model. Numbers that the data leave undefined are NaN.
type CoxFit struct {
	*model.Fit // its coefficients are logarithms of hazard ratios
	N          int
	// LogLikelihood is the supremum, and NullLogLikelihood the value at β = 0.
	LogLikelihood, NullLogLikelihood float64
	AIC                              float64
	// The three tests of β = 0. Wald's is undefined if an estimate is infinite, and is
	// the only one that allows for clusters or sampling weights.
	Score, LikelihoodRatio, Wald Test
	// Concordance is Harrell's C: how often the higher risk of a pair fails first.
	Concordance float64
	// Clusters counts the clusters, if there are any.
	Clusters int
	// Reason says why any of these numbers is undefined.
	Reason string
	// Notes say what is doubtful.
	Notes []result.Note

	history history
	partial partial
	maximum *linear.Maximum
	sampled bool // with sampling weights
}

const monotone = "the partial likelihood rises without end, so the estimate is infinite or arbitrary"

// Fit maximises the partial likelihood by Newton's method. Where that rises
// without end, the coefficients that stay determined have their limiting
// values and the rest are undefined.
func (c Cox) Fit(ctx context.Context) (*CoxFit, error) {
	if c.Ties != Efron && c.Ties != Breslow {
		return nil, fmt.Errorf("ties must be %s or %s, not %q", Efron, Breslow, c.Ties)
	}
	var reader linear.Reader
	f := &CoxFit{sampled: c.SamplingWeights != nil}
	o, terms, clusters := c.read(&reader, f), reader.Terms(c.Terms, c.Columns), reader.Groups(c.Cluster)
	if reader.Err != nil {
		return nil, reader.Err
	}
	if len(terms) == 0 {
		return nil, errors.New("the model has no terms; name at least one column")
	}
	// The intercept gives the columns their contrasts and centres them.
	design, err := linear.NewDesign(ctx, reader.Rows, terms, true)
	if err != nil {
		return nil, err
	}
	if f.history, err = o.history(ctx); err != nil {
		return nil, err
	}
	f.partial = newPartial(design.Select(f.history.records), f.history.sets, f.history.weights, c.Ties == Efron)
	if f.maximum, err = linear.Maximise(ctx, f.partial.design, f.partial, linear.Search{}); err != nil {
		return nil, err
	}
	f.Fit = model.At(design, f.maximum, monotone)
	f.N, f.Events = o.count()
	f.Link, f.Ratio, f.Relative, f.Coefficients = model.Log, model.HazardRatio, true, f.Coefficients[1:] // h₀ absorbs the intercept
	if clusters != nil || f.sampled {
		if err := f.makeRobust(ctx, clusters, o.weights); err != nil {
			return nil, err
		}
	}
	if err := f.Infer(ctx, c.Level); err != nil {
		return nil, err
	}
	if err := f.summarise(ctx, !c.SkipConcordance); err != nil {
		return nil, err
	}
	f.Notes = slices.Concat(f.Notes, model.Notes(f.Coefficients), model.ClusterNotes(f.Clusters))
	return f, nil
}

// read reads all but the terms and clusters.
func (c Cox) read(reader *linear.Reader, f *CoxFit) (o outcomes) {
	o.times, o.events, f.Notes = readOutcome(reader, c.Time, c.Event)
	if c.Start != nil {
		o.starts = readTimes(reader, c.Start)
	}
	o.weights = reader.SamplingWeights(c.SamplingWeights)
	if strata := reader.Groups(c.Strata...); strata != nil {
		o.strata = strata.Of
	}
	for row := 0; row < reader.Rows && reader.Err == nil; row++ {
		if o.starts != nil && o.starts[row] >= o.times[row] {
			reader.Err = c.Start.Errorf(row, "this spell starts at %g and ends at %g, but must end after it starts; leave it out, or lengthen it", o.starts[row], o.times[row])
		}
	}
	return o
}

// makeRobust replaces the covariance by Lin and Wei's sandwich.
func (f *CoxFit) makeRobust(ctx context.Context, clusters *result.Groups, weights []float64) (err error) {
	s := model.Sandwich{Rows: f.Design.Rows(), Factor: float64(f.N) / float64(f.N-1)}
	clusterOf := lists.Range(0, int32(s.Rows))
	if clusters != nil {
		s.Rows, clusterOf = clusters.Len(), clusters.Of
		f.Clusters, s.Factor = model.CountClusters(clusters, weights), 1
		s.Unmeasured = f.clusterEffects(clusters)
	}
	f.Robust = true
	if f.Clusters == 1 {
		f.Problem = cmp.Or(f.Problem, model.OneCluster)
	}
	if f.Problem != "" {
		return nil
	}
	if s.Scores, err = f.maximum.Likelihood.(partial).scores(ctx, f.Beta, lists.Pick(clusterOf, f.history.records), s.Rows); err != nil {
		return err
	}
	return f.UseSandwich(ctx, s)
}

// clusterEffects returns the coordinates of any variable that gives each cluster
// an effect of its own. Within a cluster its scores all but cancel, and its error with them.
func (f *CoxFit) clusterEffects(clusters *result.Groups) (coordinates []int) {
	weights := make([]float64, f.Columns())
	for t, term := range f.Terms {
		v := term[0]
		from, to := f.Design.Span(t + 1)
		saturates := len(term) == 1 && to-from == clusters.Len()-1
		for row, firsts := 0, clusters.Firsts(); saturates && row < len(clusters.Of); row++ {
			first := firsts[clusters.Of[row]]
			saturates = v.IsFactor() && v.Codes[row] == v.Codes[first] || !v.IsFactor() && v.Values[row] == v.Values[first]
		}
		if saturates {
			floats.AddConst(1, weights[from:to])
		}
	}
	for j, weight := range f.Design.InCoordinates(weights) {
		if weight != 0 {
			coordinates = append(coordinates, j)
		}
	}
	return coordinates
}

// summarise fills in the numbers that describe the whole fit.
func (f *CoxFit) summarise(ctx context.Context, withConcordance bool) (err error) {
	m, df := f.maximum, f.maximum.Rank()
	f.LogLikelihood, f.NullLogLikelihood, f.Concordance = m.LogLikelihood, m.Start.LogLikelihood, math.NaN()
	_, wald := m.Restricted(0)
	switch {
	case !m.Converged:
		f.Reason, f.LogLikelihood, wald = linear.NotConverged, math.NaN(), math.NaN()
	case m.Infinite():
		f.Reason, wald = "an estimate is infinite", math.NaN()
	case f.Events == 0:
		f.Reason = noEvents
		for i := range f.Coefficients {
			f.Coefficients[i].Gap = linear.Gap{Problem: noEvents}
		}
	case df == 0:
		f.Reason = "no coefficient can be estimated"
	case withConcordance:
		if f.Concordance, err = f.partial.concordance(ctx, m.Beta); err != nil {
			return err
		}
		if math.IsNaN(f.Concordance) {
			f.Reason = "no two subjects fail in a known order"
		}
	}
	f.AIC = 2 * (float64(df) - f.LogLikelihood)
	f.Score, f.Wald = newTest(scoreChi2(m), df), newTest(wald, df)
	f.LikelihoodRatio = newTest(2*(f.LogLikelihood-f.NullLogLikelihood), df)
	if f.Robust {
		var all model.Test
		all, err = f.TestAll(ctx)
		f.Wald, f.Reason = newTest(all.Statistic, df), cmp.Or(f.Reason, all.Problem)
	}
	return err
}

const noEvents = "there are no events"

func scoreChi2(m *linear.Maximum) float64 { return m.StartRoot.Quadratic(m.Start.Score) }
