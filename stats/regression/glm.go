package regression

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mkreport/stats/model"
	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
)

// GLM is a generalised linear model, link(E y) = Xβ + offset, with its data.
// All columns have the same rows, and no missing value.
type GLM struct {
	Model   Model
	Columns []*result.Column // the variables that Model names
	Family  Family
	Link    model.Link // empty for the family's usual one
	// Trials makes a binomial response a count of events. Weights divide the
	// variance of each row. Each of the three may be nil.
	Trials, Weights, Offset *result.Column
	// Errors, Cluster and SamplingWeights each make the errors robust. They may be zero.
	Errors                   Errors
	Cluster, SamplingWeights *result.Column
	Level                    float64 // of the intervals
}

// Fit is a fitted [GLM]. Numbers that the data leave undefined are NaN.
type Fit struct {
	*model.Fit
	Family Family
	// Event is the category that a binomial response counts as 1, if it has categories.
	Event      string
	N          int // rows whose weight is not 0
	DFResidual int
	Deviance   float64
	// LogLikelihood is undefined for a quasi family or sampling weights, and AIC with it.
	LogLikelihood, AIC float64
	// Separated counts the rows that infinite coefficients fit perfectly.
	Separated int
	// Clusters counts the clusters, if there are any.
	Clusters int
	// Theta is that of the negative binomial family. It is infinite if the counts
	// vary no more than Poisson's.
	Theta, ThetaSE float64
	// Thresholds are those of the ordinal family.
	Thresholds []model.Coefficient
	// Notes say what is doubtful.
	Notes []result.Note

	records    response
	advice     string // on the fit's Problem
	likelihood likelihood
	maximum    *linear.Maximum
}

// Fit finds the maximum-likelihood estimates by Newton's method. Tests and
// intervals are Wald's, from Student's t where the dispersion is estimated.
//
// Of several collinear columns the last is left out. Under separation, the
// coefficients that the other rows determine have their limiting values and
// the rest are undefined.
func (g GLM) Fit(ctx context.Context) (*Fit, error) {
	if !slices.Contains(Families, g.Family) {
		return nil, fmt.Errorf("there is no family %q; choose from %v", g.Family, Families)
	}
	if err := cmp.Or(g.Family.CheckLink(g.Link), g.CheckErrors()); err != nil {
		return nil, err
	}
	var reader linear.Reader
	f, terms, clusters := &Fit{Family: g.Family}, reader.Terms(g.Model.Terms, g.Columns), reader.Groups(g.Cluster)
	var err error
	if f.records, err = readResponse(&reader, g); err != nil {
		return nil, err
	}
	if err := f.maximise(ctx, terms, !g.Model.NoIntercept); err != nil {
		return nil, err
	}
	f.describe(g, terms)
	if err := f.findDispersion(ctx); err != nil {
		return nil, err
	}
	f.LogLikelihood, f.AIC = math.NaN(), math.NaN()
	if g.SamplingWeights == nil {
		f.findAIC()
	}
	if g.isRobust() {
		if err := f.makeRobust(ctx, g, clusters); err != nil {
			return nil, err
		}
	}
	if err := f.Infer(ctx, g.Level); err != nil {
		return nil, err
	}
	if g.Family == Ordinal {
		f.Thresholds = f.likelihood.cumulative.thresholds(f.Fit)
	}
	f.Notes = f.notes()
	return f, nil
}

// maximise builds the likelihood and finds its maximum, with the information from which errors come.
func (f *Fit) maximise(ctx context.Context, terms [][]*linear.Variable, intercept bool) (err error) {
	if f.Family == Ordinal {
		f.likelihood, err = newOrdinal(ctx, f.records, terms)
	} else {
		f.likelihood.response = f.records
		f.likelihood.design, err = linear.NewDesign(ctx, len(f.records.y), terms, intercept)
	}
	switch {
	case err != nil:
	case f.Family == NegativeBinomial:
		err = f.fitNegativeBinomial(ctx)
	default:
		f.maximum, err = f.likelihood.maximise(ctx, nil)
	}
	if err != nil || !f.maximum.Converged || f.likelihood.isCanonical() {
		return err
	}
	expected := f.limit()
	expected.expected = true
	e, err := expected.Expand(ctx, f.maximum.Beta)
	if err != nil {
		return err
	}
	return f.maximum.UseInformation(ctx, e)
}

// describe fills in all that needs no further pass over the rows.
func (f *Fit) describe(g GLM, terms [][]*linear.Variable) {
	f.Event, f.N = f.records.event, countPositive(f.records.prior)
	f.Separated = countPositive(f.likelihood.prior) - countPositive(f.limit().prior)
	f.DFResidual, f.Deviance = f.N-f.maximum.Rank(), deviance(f.maximum)
	f.Fit = model.At(f.likelihood.design, f.maximum, f.separation()+" makes it infinite or arbitrary")
	f.Terms, f.Weights, f.HasOffset = terms, f.records.cases, g.Offset != nil
	f.Link, f.Ratio = f.records.link, g.Family.ratio(f.records.link)
	if g.Family.base() == Binomial && f.records.cases == nil {
		for _, y := range f.records.y {
			f.Events += int(y) // which is 1 only for an event
		}
	}
	response := result.NewTable(g.Columns...).Get(g.Model.Response)
	f.Response = response.Heading()
	switch {
	case f.Event != "":
		f.Response = "Chance of " + f.Response + " = " + f.Event
	case g.Trials != nil:
		f.Response += " / " + g.Trials.Heading()
	case g.Family == Ordinal:
		_, first := f.Design.Span(1)
		f.Relative, f.Coefficients = true, f.Coefficients[first:]
	case f.Events > 0 && response.Label == "":
		f.Response = "Chance of " + f.Response
	case f.Ratio == model.RateRatio && g.isRobust() && g.Offset == nil && floats.Max(f.records.y) == 1:
		f.Ratio = model.RiskRatio
	}
	if !f.maximum.Converged && f.likelihood.isBounded() {
		f.Problem = "the likelihood has no maximum at which every fitted mean is possible"
		f.advice = "For a risk ratio, try the family poisson with `errors: robust`; for a difference, `means` with `average: records`."
	}
}

// limit returns the likelihood without the separated rows.
func (f *Fit) limit() likelihood { return f.maximum.Likelihood.(likelihood) }

func deviance(m *linear.Maximum) float64 {
	if !m.Converged {
		return math.NaN()
	}
	return max(-2*m.LogLikelihood, 0)
}

func countPositive(weights []float64) int {
	return floats.Count(func(w float64) bool { return w > 0 }, weights)
}

// Why a fit has no dispersion.
const (
	noResidualDF = "there are as many coefficients as rows, so no residual degrees of freedom"
	perfectFit   = "the fit is perfect, so the residuals give no measure of error"
)

// findDispersion estimates the dispersion as Pearson's χ² over DFResidual, if the family has one.
func (f *Fit) findDispersion(ctx context.Context) error {
	if f.maximum.Converged && f.DFResidual == 0 && f.Family != Ordinal {
		f.Deviance = 0
	}
	if !f.Family.EstimatesDispersion() {
		return nil
	}
	pearson, rounding, err := f.pearson(ctx)
	if f.Family == Gaussian && f.maximum.Converged {
		f.Deviance = pearson
	}
	f.Dispersion, f.DF = math.NaN(), func([]float64) float64 { return float64(f.DFResidual) }
	switch {
	case f.Problem != "":
	case f.DFResidual == 0:
		f.Problem, f.Deviance = noResidualDF, 0
	case pearson <= rounding:
		f.Problem, f.Deviance, f.Dispersion = perfectFit, 0, 0
	default:
		f.Dispersion = pearson / float64(f.DFResidual)
	}
	return err
}

func (f *Fit) separation() string {
	switch {
	case f.records.family != Binomial:
		return "separation by counts that are all 0"
	case f.Separated == countPositive(f.likelihood.prior):
		return "complete separation"
	}
	return "quasi-complete separation"
}

// findAIC follows R: the dispersion counts as a parameter, and is taken to be
// the deviance over n, or for the gamma family over the sum of the weights.
func (f *Fit) findAIC() {
	parameters, n := float64(f.maximum.Rank()), float64(f.N)
	logWeights, weights, logY := 0.0, 0.0, 0.0
	if f.Family == NegativeBinomial {
		parameters++
	}
	if f.Family == Gaussian || f.Family == Gamma {
		parameters++
		for row, w := range f.likelihood.prior {
			if f.Family == Gamma {
				weights, logY = weights+w, logY+w*math.Log(f.likelihood.y[row])
			} else if w > 0 && w != 1 {
				logWeights += math.Log(w)
			}
		}
	}
	switch {
	case f.Problem != "" || f.Family.IsQuasi():
		f.LogLikelihood = math.NaN()
	case f.Family == Gaussian:
		f.LogLikelihood = (logWeights - n*(math.Log(2*math.Pi*f.Deviance/n)+1)) / 2
	case f.Family == Gamma:
		shape := weights / f.Deviance
		logGamma, _ := math.Lgamma(shape)
		f.LogLikelihood = weights*(shape*math.Log(shape)-shape-logGamma-0.5) - logY
	default:
		f.LogLikelihood = f.likelihood.saturated() - f.Deviance/2
	}
	f.AIC = 2 * (parameters - f.LogLikelihood)
}

func (f *Fit) notes() []result.Note {
	notes := model.Notes(f.Coefficients)
	const separated = "by letting coefficients grow without end. Any estimates that remain rest on the"
	switch {
	case f.Separated > 0 && f.Family == Ordinal:
		notes = append(notes, result.Notef("The model can put some rows on the right side of a threshold for certain, "+separated+" other comparisons."))
	case f.Separated > 0:
		notes = append(notes, result.Notef("The model can fit %d of the %d rows perfectly, "+separated+" other rows.", f.Separated, f.N))
	}
	if f.Problem != "" && f.maximum.Converged {
		notes = append(notes, result.Notef("There are no standard errors or tests: %s.", f.Problem))
	}
	if f.advice != "" && notes != nil {
		notes[len(notes)-1].Advice = f.advice
	}
	if unused := len(f.records.prior) - f.N; unused > 0 {
		notes = append(notes, result.Notef("Rows with a weight of 0 or no trials do not count: %d in all.", unused))
	}
	if !f.Family.EstimatesDispersion() && !f.Robust && f.Problem == "" && math.IsNaN(f.LogLikelihood) {
		notes = append(notes, result.Notef("Some counts are not whole numbers, so the standard errors may be wrong.").Advise("The family quasi%s allows for that.", f.Family))
	}
	if math.IsInf(f.Theta, 1) && f.maximum.Converged {
		notes = append(notes, result.Notef("The counts vary no more than Poisson's, so θ is infinite and the fit is Poisson's."))
	}
	return append(notes, model.ClusterNotes(f.Clusters)...)
}
