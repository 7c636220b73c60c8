// Package mle maximises any smooth log likelihood of a few parameters.
//
// Errors come from the observed information, and intervals from the profile
// likelihood. Derivatives are differences, taken along axes on which a step of 1 is
// about one standard error, so the parameters may have any units.
package mle

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/stats/dist"
	"mkreport/stats/model"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// MostParameters is the greatest number of parameters.
const MostParameters = 50

// Parameter is an unknown, with where to start. A bound that is absent is infinite.
type Parameter struct {
	Name            string
	Start, Min, Max float64
}

// LogLikelihood takes a value for each parameter. It returns NaN or −Inf where the
// model does not hold. An error ends the search.
type LogLikelihood func(values []float64) (float64, error)

// remembering returns a function that does not compute its last few values again.
// The stages of a search each begin where the one before has ended.
func (f LogLikelihood) remembering() LogLikelihood {
	type point struct {
		values []float64
		height float64
	}
	recent, count := make([]point, 4*MostParameters), 0
	return func(values []float64) (float64, error) {
		at := slices.IndexFunc(recent, func(p point) bool { return slices.Equal(p.values, values) })
		if at >= 0 {
			return recent[at].height, nil
		}
		height, err := f(values)
		if err == nil {
			recent[count%len(recent)] = point{values, height}
			count++
		}
		return height, err
	}
}

// ErrStart is the error for a likelihood that cannot be computed at the start.
var ErrStart = errors.New("the log likelihood is not finite at the starting values")

// Fit is a maximum. If it has a Problem, it has no estimates. A parameter that ends
// on a bound has none either, and the others take it as known.
type Fit struct {
	*model.Fit
	LogLikelihood float64
	Free          int // parameters that are not on a bound
	Notes         []result.Note
}

// Maximise climbs from the starting values to the nearest maximum. If a profile
// passes a higher point, it starts again from there.
func Maximise(ctx context.Context, f LogLikelihood, parameters []Parameter, level float64) (*Fit, error) {
	err := errors.Join(dist.CheckLevel(level), Check(parameters))
	if err != nil {
		return nil, err
	}
	s := surface{f.remembering(), parameters}
	start := lists.Map(parameters, func(p Parameter) float64 { return p.unfold(p.Start) })
	deviance, err := s.deviance(start)
	if err != nil {
		return nil, err
	}
	if math.IsInf(deviance, 1) {
		return nil, ErrStart
	}
	const mostStarts = 6
	for range mostStarts {
		top, err := s.climb(start, make([]bool, len(start)))
		if err == nil && top.state == atMaximum {
			top, err = s.holdAtBounds(top)
		}
		if err != nil {
			return nil, err
		}
		if top.state != atMaximum {
			return s.failure(ctx, top.problem(parameters), level)
		}
		p := profiler{surface: s, top: top, depth: dist.Critical(dist.NormalDF, level)}
		limits, err := p.limits()
		switch {
		case err != nil:
			return nil, err
		case p.higher != nil:
			start = p.higher
		case p.level != nil:
			return s.failure(ctx, summit{state: onRidge, flat: p.level}.problem(parameters), level)
		default:
			return s.success(ctx, top, limits, level)
		}
	}
	return s.failure(ctx, summit{}.problem(parameters), level)
}

// Check refuses too few or too many parameters, and any that starts outside its bounds.
func Check(parameters []Parameter) error {
	if len(parameters) == 0 || len(parameters) > MostParameters {
		return fmt.Errorf("there must be from 1 to %d parameters", MostParameters)
	}
	for _, p := range parameters {
		switch {
		case !(p.Min < p.Max):
			return fmt.Errorf("the min of %s must be below its max; to fix a value, write it in the formula", p.Name)
		case !(p.Min <= p.Start && p.Start <= p.Max):
			return fmt.Errorf("%s starts at %g, which is outside its bounds", p.Name, p.Start)
		}
	}
	return nil
}

func (t summit) problem(parameters []Parameter) string {
	switch t.state {
	case onRidge:
		names := lists.Map(lists.Pick(parameters, t.flat), func(p Parameter) string { return p.Name })
		return "the likelihood is flat in some direction, so the data give no one finite value to " + english.List(names, 6)
	case atKink:
		return "the likelihood has a corner or an edge at its highest point, so it has no curvature to give errors"
	}
	return "the search did not converge, and the likelihood may have no smooth maximum"
}

func (s surface) newFit() *Fit {
	f := &Fit{Fit: &model.Fit{Link: model.Identity, Dispersion: 1}, LogLikelihood: math.NaN()}
	for i, p := range s.parameters {
		f.Coefficients = append(f.Coefficients, model.Coefficient{Name: p.Name, Label: p.Name, Column: i})
	}
	return f
}

func (s surface) failure(ctx context.Context, problem string, level float64) (*Fit, error) {
	f := s.newFit()
	f.Problem = problem
	f.Notes = append(f.Notes, result.Notef("There are no estimates: %s.", problem).Advise("Try other starting values, bounds, or fewer parameters."))
	return f, f.Infer(ctx, level)
}

func (s surface) success(ctx context.Context, top summit, limits [][2]float64, level float64) (*Fit, error) {
	f := s.newFit()
	f.Beta, f.LogLikelihood = s.values(top.t), -top.deviance/2
	var covariance model.Matrix
	for i, p := range s.parameters {
		row := make([]float64, len(s.parameters))
		for _, axis := range top.axes {
			floats.AddScaled(row, axis[i]*p.slope(top.t[i]), axis)
		}
		for j, other := range s.parameters {
			row[j] *= other.slope(top.t[j])
		}
		covariance = append(covariance, row)
		if top.held[i] {
			bound := printed.Default(wide.New(f.Beta[i])).String()
			f.Coefficients[i].Problem = "the likelihood is highest at its bound, " + bound
			f.Notes = append(f.Notes, result.Notef("The likelihood is highest where %s is at its bound, %s. It has no ordinary estimate, and the others take it as known.", p.Name, bound))
		} else {
			f.Free++
		}
	}
	f.Covariance = covariance
	err := f.Infer(ctx, level)
	for i, p := range s.parameters {
		c := &f.Coefficients[i]
		c.Low, c.High = limits[i][0], limits[i][1]
		switch {
		case top.held[i]:
		case slices.ContainsFunc(limits[i][:], math.IsNaN):
			c.Problem = "its profile likelihood could not be followed that far"
			f.Notes = append(f.Notes, result.Notef("The interval of %s lacks a limit: %s.", p.Name, c.Problem))
		case c.Low == p.Min || c.High == p.Max:
			f.Notes = append(f.Notes, result.Notef("The interval of %s reaches the end of its range, since the likelihood does not fall far enough before that.", p.Name))
		}
	}
	return f, err
}
