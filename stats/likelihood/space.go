package likelihood

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"mkreport/stats/work"
)

// space is a model with its outcomes listed and grouped by the statistic.
type space struct {
	*Model
	places     []int     // of the outcomes, in the box
	statistics []float64 // by outcome
	byT        partition
}

// stepsPerOutcome is this package's own work for each value of a model's function.
const stepsPerOutcome = 60

func enumerate(ctx context.Context, m *Model) (*space, error) {
	box := 1
	for _, r := range m.Outcomes {
		box *= r.High - r.Low + 1
	}
	if err := work.Spend(ctx, float64(box)*stepsPerOutcome); err != nil {
		return nil, err
	}
	s, x := &space{Model: m}, make([]float64, len(m.Outcomes))
	for place := range box {
		if err := s.include(place, m.outcome(place, x)); err != nil {
			return nil, fmt.Errorf("%w (at %s)", err, m.DescribeOutcome(x))
		}
	}
	if len(s.places) == 0 {
		return nil, errors.New("no outcome satisfies the condition")
	}
	s.byT = byValue(s.statistics)
	return s, nil
}

func (s *space) include(place int, x []float64) error {
	if s.Where != nil {
		if ok, err := s.Where(x); err != nil || !ok {
			return err
		}
	}
	t, err := s.Given(x)
	if err == nil && math.IsNaN(t) {
		err = errors.New("the statistic is undefined")
	}
	s.places, s.statistics = append(s.places, place), append(s.statistics, t)
	return err
}

func (s *space) outcomeAt(i int) []float64 {
	return s.outcome(s.places[i], make([]float64, len(s.Outcomes)))
}

// invalidError says that the model has no probabilities at some parameters.
type invalidError struct {
	cause error
	where string
}

func (e *invalidError) Error() string { return fmt.Sprintf("%v (at %s)", e.cause, e.where) }
func (e *invalidError) Unwrap() error { return e.cause }

// logs returns the logarithm of each outcome's probability.
func (s *space) logs(ctx context.Context, parameters []float64) ([]float64, error) {
	if err := work.Spend(ctx, float64(len(s.places))*stepsPerOutcome); err != nil {
		return nil, err
	}
	logs, x := make([]float64, len(s.places)), make([]float64, len(s.Outcomes))
	for i, place := range s.places {
		p, err := s.Probability(s.outcome(place, x), parameters)
		switch {
		case errors.Is(err, work.ErrExhausted) || err != nil && ctx.Err() != nil:
			return nil, err
		case err == nil && (!p.IsFinite() || p.Sign() < 0):
			err = fmt.Errorf("the probability is %.6g; check the formula and the parameters' ranges", p.Float())
		}
		if err != nil {
			return nil, &invalidError{err, s.DescribeOutcome(x) + ", " + s.DescribeInterest(parameters) + ", " + s.DescribeNuisance(parameters)}
		}
		logs[i] = p.Log()
	}
	return logs, nil
}

// shifted is logs with one parameter moved. It returns nil where that leaves the model.
func (s *space) shifted(ctx context.Context, parameters []float64, index int, step float64) ([]float64, error) {
	logs, err := s.logs(ctx, moved(parameters, index, step))
	if _, outside := errors.AsType[*invalidError](err); outside {
		return nil, nil
	}
	return logs, err
}

func moved(parameters []float64, index int, step float64) []float64 {
	parameters = slices.Clone(parameters)
	parameters[index] += step
	return parameters
}
