package regression

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
	"mkreport/stats/special"
)

// response is the observed side of a model.
type response struct {
	distribution
	y      []float64     // for a binomial family, the share of events
	prior  []float64     // weights times trials
	trials []float64     // may be nil
	offset []float64     // may be nil
	scale  result.Factor // the categories of an ordinal response
	cases  []float64     // that each row stands for; may be nil
	event  string        // the category that counts as 1, if the column has categories
}

func readResponse(reader *linear.Reader, g GLM) (response, error) {
	r := response{distribution: distribution{family: g.Family.base(), link: cmp.Or(g.Link, g.Family.Links()[0])}}
	column := reader.Find(g.Model.Response, g.Columns)
	r.prior, r.offset = reader.Amounts(g.Weights, "a weight"), reader.Numbers(g.Offset)
	r.trials = reader.Amounts(g.Trials, "a number of trials")
	sampling := reader.SamplingWeights(g.SamplingWeights)
	switch {
	case reader.Err != nil:
	case r.trials != nil && (r.family != Binomial || g.Family == Ordinal):
		reader.Err = fmt.Errorf("trials belong to the families binomial and quasibinomial, not %s; set the family", g.Family)
	case g.Family == Ordinal:
		r.readScale(reader, column)
	case r.family == Binomial && column.IsCategorical() && r.trials == nil:
		r.readCategories(reader, column)
	case column.Kind() == result.KindText && column.Doubt == nil:
		reader.Err = fmt.Errorf("the response %q holds text, not numbers; for two categories use the family binomial, with no trials", column.Name)
	case r.family == Binomial && r.trials == nil && linear.CodedOneTwo(column):
		reader.Err = fmt.Errorf("the response %q has 2s and no 0s, but a binomial response is from 0 to 1; name the event with a comparison, as in %[1]s == 2, or give `trials` for counts of events", column.Name)
	default:
		r.y = reader.Numbers(column)
	}
	if reader.Err != nil {
		return r, reader.Err
	}
	if err := r.check(g.Family, column); err != nil {
		return r, err
	}
	r.weighTrials(reader.Rows)
	if err := r.checkWeights(g); err != nil {
		return r, err
	}
	if r.family == Binomial && (g.Trials != nil || g.Weights != nil) {
		r.cases = r.prior
	}
	if sampling != nil {
		r.prior = floats.MulTo(make([]float64, reader.Rows), r.prior, sampling)
		if r.cases == nil {
			r.cases = sampling
		} else {
			r.cases = r.prior
		}
	}
	if floats.Max(r.prior) == 0 {
		return r, errors.New("every row has a weight of 0 or no trials, so there is nothing to fit")
	}
	return r, nil
}

// readScale reads an ordinal response.
func (r *response) readScale(reader *linear.Reader, column *result.Column) {
	r.scale = reader.Categories(column)
	reader.Err = cmp.Or(reader.Err, linear.CheckOrdered(column))
	if count := len(r.scale.Levels); reader.Err == nil && (count < 2 || count > mostCategories) {
		reader.Err = fmt.Errorf("an ordinal response needs from 2 to %d categories, but %q has %d", mostCategories, column.Name, count)
	}
}

// mostCategories is the most that an ordinal response may have. Each takes a coefficient.
const mostCategories = 1000

// readCategories takes the second of two categories as the event, as R does.
func (r *response) readCategories(reader *linear.Reader, column *result.Column) {
	factor := reader.Categories(column)
	if reader.Err != nil {
		return
	}
	levels := factor.Levels
	if len(levels) == 1 { // a filter may have left only one of the two
		levels = column.AllLevels()
	}
	if len(levels) != 2 {
		reader.Err = fmt.Errorf("a binomial response needs 2 categories, but %q has %d; name the event with a comparison, as in %s == %q",
			column.Name, len(levels), column.Name, levels[len(levels)-1])
		return
	}
	r.event, r.y = levels[1], make([]float64, len(factor.Codes))
	var shares [2]float64
	if event := slices.Index(factor.Levels, r.event); event >= 0 {
		shares[event] = 1
	}
	for row, code := range factor.Codes {
		r.y[row] = shares[code]
	}
}

func (r *response) check(family Family, column *result.Column) error {
	for row, y := range r.y {
		var problem string
		switch {
		case r.family == Gaussian:
			return nil
		case r.family == Gamma && y <= 0:
			problem = "a gamma response must be above 0; with zeros, try the family quasipoisson"
		case y < 0:
			problem = fmt.Sprintf("a %s response cannot be negative", family)
		case r.family == NegativeBinomial && !isWhole(y):
			problem = "a negative binomial response is a whole count; try the family quasipoisson"
		case r.trials != nil && y > r.trials[row]:
			problem = fmt.Sprintf("there are only %g trials", r.trials[row])
		case family == Binomial && r.trials != nil && y < 1 && !isWhole(y) && isWhole(y*r.trials[row]):
			problem = "with `trials` it counts events; for a share, give the trials as `weights`"
		case r.family == Binomial && r.trials == nil && y > 1:
			problem = "a binomial response is from 0 to 1; give `trials` for counts of events, or name the event with a comparison such as y == 2"
		default:
			continue
		}
		return column.Errorf(row, "the response %q is %g, but %s", column.Name, y, problem)
	}
	return nil
}

// checkWeights refuses weights that should count cases but are not whole.
func (r *response) checkWeights(g GLM) error {
	const advice = "for the weights of a survey or of propensity scores, use `sampling_weights`"
	if row := slices.IndexFunc(r.trials, func(n float64) bool { return !isWhole(n) }); row >= 0 && g.Family == Binomial {
		return g.Trials.Errorf(row, "binomial `trials` are whole numbers, but this one is %.6g; %s, and else the family quasibinomial", r.trials[row], advice)
	}
	if g.Weights == nil {
		return nil
	}
	for row, weight := range r.prior {
		switch {
		case g.Family == Binomial && !(isWhole(weight*r.y[row]) && isWhole(weight*(1-r.y[row]))):
			return g.Weights.Errorf(row, "binomial `weights` count trials, but here they make %.6g events in %.6g; %s", weight*r.y[row], weight, advice)
		case g.Family == Ordinal && !isWhole(weight):
			return g.Weights.Errorf(row, "ordinal `weights` count cases, but this one is %.6g; %s", weight, advice)
		}
	}
	return nil
}

// weighTrials turns counts of events into shares, weighted by their trials.
func (r *response) weighTrials(rows int) {
	if r.prior == nil {
		r.prior = slices.Repeat([]float64{1}, rows)
	}
	if r.trials == nil {
		return
	}
	r.prior, r.y = floats.MulTo(make([]float64, len(r.y)), r.prior, r.trials), slices.Clone(r.y)
	for row, trials := range r.trials {
		if trials > 0 {
			r.y[row] /= trials
		}
	}
}

// saturated returns the log likelihood of a perfect fit to counts,
// which is NaN if some count is not a whole number.
func (r *response) saturated() float64 {
	total := 0.0
	for row, y := range r.y {
		weight := r.prior[row]
		switch {
		case r.family == Binomial && y*(1-y) == 0, weight == 0 || y == 0:
		case r.family == NegativeBinomial:
			total += weight * (special.LogRising(r.theta, y) - logFactorial(y) - r.theta*math.Log1p(y/r.theta) + y*math.Log(y/(y+r.theta)))
		case r.family == Poisson:
			total += weight * (y*math.Log(y) - y - logFactorial(y))
		default:
			n := weight
			if r.trials != nil {
				n = r.trials[row]
			}
			ways := logFactorial(n) - logFactorial(n*y) - logFactorial(n*(1-y))
			total += weight * (ways/n + y*math.Log(y) + (1-y)*math.Log1p(-y))
		}
	}
	return total
}

// isWhole reports whether x is a whole number, as nearly as R asks of a count.
func isWhole(x float64) bool { return math.Abs(x-math.Round(x)) <= 1e-3 }

// logFactorial is NaN unless x is whole.
func logFactorial(x float64) float64 {
	if !isWhole(x) {
		return math.NaN()
	}
	log, _ := math.Lgamma(math.Round(x) + 1)
	return log
}
