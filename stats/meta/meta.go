// Package meta pools the estimates of several studies:
//
//	estimateᵢ ~ N(xᵢ'β, varianceᵢ + τ²)
//
// where τ² is the variance of the true effects, and x is 1 or holds moderators.
package meta

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/base/lists"
	"mkreport/stats/dist"
	"mkreport/stats/model"
	"mkreport/stats/regression"
	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// Estimator is a way to estimate τ².
type Estimator string

// The estimators.
const (
	REML             Estimator = "reml"
	DerSimonianLaird Estimator = "dl"
	None             Estimator = "none" // one effect is common to all studies
)

// Analysis is the studies, and how to pool them.
type Analysis struct {
	Effects    []Effect
	Moderators regression.Model // with no terms, there is one pooled effect
	Columns    []*result.Column // the variables of Moderators, with a row for each study
	Estimator  Estimator
	// KnappHartung scales the errors by the spread of the studies, and uses Student's t.
	KnappHartung bool
	Level        float64 // of the intervals
}

// Fit is a fitted [Analysis]. With no more studies than coefficients, the measures of
// heterogeneity are NaN.
type Fit struct {
	*model.Fit
	Tau2 float64
	// Q is Cochran's statistic for what the moderators leave, with its test.
	Q   float64
	QDF int
	QP  wide.Number
	// I2 is τ² over τ² plus the typical variance of a study. Under [None] it is (Q − df)/Q, at least 0.
	I2     float64
	Shares []float64 // each study's share of the weights
	// EggerT and EggerP test the funnel's symmetry: the standard error joins the
	// moderators in a regression with weights 1/variance and an estimated dispersion.
	EggerT float64
	EggerP wide.Number
}

// Fit pools the studies, with weights 1/(variance + τ²).
func (a Analysis) Fit(ctx context.Context) (*Fit, error) {
	if len(a.Effects) == 0 {
		return nil, errors.New("there is no study")
	}
	reader := linear.Reader{Rows: len(a.Effects)}
	terms := reader.Terms(a.Moderators.Terms, a.Columns)
	if reader.Err != nil {
		return nil, reader.Err
	}
	s, err := newStudies(ctx, a.Effects, terms, !a.Moderators.NoIntercept)
	if err != nil {
		return nil, err
	}
	common, err := s.regress(0)
	if err != nil {
		return nil, err
	}
	f := &Fit{Fit: model.New(s.design)}
	err = f.findHeterogeneity(s, common, a.Estimator)
	if err != nil {
		return nil, err
	}
	pooled := common
	if f.Tau2 > 0 {
		pooled, err = s.regress(f.Tau2)
	}
	if err != nil {
		return nil, err
	}
	f.Beta, f.Covariance = pooled.beta, model.Inverse{Cholesky: pooled.root}
	f.Shares = lists.Map(a.Effects, func(e Effect) float64 { return 1 / (e.Variance + pooled.tau2) })
	floats.Scale(1/floats.Sum(f.Shares), f.Shares)
	if a.KnappHartung {
		f.Dispersion, f.DF = pooled.squares/float64(f.QDF), func([]float64) float64 { return float64(f.QDF) }
		if pooled.squares == 0 {
			f.Problem = "the studies do not vary about the fit, so Knapp and Hartung's method has no measure of error"
		}
	}
	err = f.testSymmetry(ctx, a, terms)
	if err != nil {
		return nil, err
	}
	return f, f.Infer(ctx, a.Level)
}

func (f *Fit) findHeterogeneity(s studies, common weighted, estimator Estimator) (err error) {
	f.Q, f.QDF = common.squares, len(s.effects)-s.design.Rank()
	df := float64(f.QDF)
	if df == 0 {
		f.Q, f.Tau2, f.I2, f.QP = math.NaN(), math.NaN(), math.NaN(), wide.New(math.NaN())
		return nil
	}
	f.QP, f.I2 = dist.ChiSquared{DF: df}.SF(f.Q), max(1-df/f.Q, 0)
	switch estimator {
	case None:
		return nil
	case DerSimonianLaird:
		f.Tau2 = max((f.Q-df)/common.trace, 0)
	case REML:
		f.Tau2, err = s.maximiseRestricted(common)
	default:
		return fmt.Errorf("there is no estimator %q of τ²", estimator)
	}
	f.I2 = f.Tau2 / (f.Tau2 + df/common.trace)
	return err
}

func (f *Fit) testSymmetry(ctx context.Context, a Analysis, terms [][]*linear.Variable) error {
	f.EggerT, f.EggerP = math.NaN(), wide.New(math.NaN())
	standardErrors := lists.Map(a.Effects, func(e Effect) float64 { return math.Sqrt(e.Variance) })
	added := &linear.Variable{Column: result.Floats("se", standardErrors), Values: standardErrors}
	s, err := newStudies(ctx, a.Effects, append(slices.Clip(terms), []*linear.Variable{added}), !a.Moderators.NoIntercept)
	if err != nil || f.QDF < 2 || s.design.Rank() == f.Design.Rank() {
		return err
	}
	fit, err := s.regress(0)
	if err != nil || fit.squares == 0 {
		return err
	}
	last, df := make([]float64, len(s.design.Columns)), float64(f.QDF-1)
	last[len(last)-1] = 1
	slope := s.design.InCoordinates(last)
	f.EggerT = floats.Dot(slope, fit.beta) / math.Sqrt(fit.root.Quadratic(slope)*fit.squares/df)
	f.EggerP = dist.TwoSided(df, f.EggerT)
	return nil
}

// Predict returns the limits of the true effect in a new study, around an estimate
// of this fit: its variance gains τ².
func (f *Fit) Predict(c model.Coefficient) (low, high float64) {
	margin := dist.Critical(c.DF, f.Level) * math.Sqrt(c.SE*c.SE+f.Tau2)
	return c.Estimate - margin, c.Estimate + margin
}
