package mle

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"mkreport/stats/optimum"
)

// surface is the deviance, −2 log likelihood, as a function of the unfolded parameters t.
type surface struct {
	f          LogLikelihood
	parameters []Parameter
}

func (s surface) values(t []float64) []float64 {
	values := make([]float64, len(t))
	for i, p := range s.parameters {
		values[i] = p.fold(t[i])
	}
	return values
}

// deviance is +Inf where the likelihood is not finite.
func (s surface) deviance(t []float64) (float64, error) {
	value, err := s.f(s.values(t))
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return math.Inf(1), err
	}
	return -2 * value, err
}

// chart is the coordinates x of the points t + Σ xₖ·axisₖ.
type chart struct {
	t    []float64
	axes [][]float64
}

func (c chart) at(x []float64) []float64 { return c.move(slices.Clone(c.t), x) }

func (c chart) move(t, x []float64) []float64 {
	for k, axis := range c.axes {
		floats.AddScaled(t, x[k], axis)
	}
	return t
}

// The steps in a chart for the gradient and for the Hessian.
const gradientStep, hessianStep = 1e-3, 3e-3

func (s surface) in(c chart) optimum.Func {
	return func(x, gradient []float64) (float64, error) {
		t := c.at(x)
		value, err := s.deviance(t)
		for k := 0; k < len(x) && err == nil && !math.IsInf(value, 1); k++ {
			var below, above float64
			below, above, err = s.around(t, c.axes[k], gradientStep)
			gradient[k] = (above - below) / (2 * gradientStep)
		}
		return value, err
	}
}

// around returns the deviances on either side of t.
func (s surface) around(t, axis []float64, step float64) (below, above float64, err error) {
	below, err = s.deviance(floats.AddScaledTo(make([]float64, len(t)), t, -step, axis))
	if err == nil {
		above, err = s.deviance(floats.AddScaledTo(make([]float64, len(t)), t, step, axis))
	}
	return below, above, err
}

// calibrate scales an axis until the deviance bends by about 2 over a step on each
// side, as it does over a standard error. It lengthens the axis by a factor of at most growth.
func (s surface) calibrate(t, axis []float64, centre, growth float64) error {
	for length, tries := 1.0, 0; tries < 100; tries++ {
		below, above, err := s.around(t, axis, 1)
		if err != nil {
			return err
		}
		// Far from the maximum the slope dwarfs the bend, and a step must show in the sum.
		bend := math.Abs(below+above-2*centre) / max(1, 1e-6*math.Abs(centre))
		factor := min(max(math.Sqrt(2/bend), 0.1), 10, growth/length)
		if factor > 0.4 && factor < 2.5 {
			break
		}
		if factor < 1 {
			growth = min(growth, length/2) // never again so long
		}
		floats.Scale(factor, axis)
		length *= factor
	}
	return nil
}

type state uint8

const (
	lost state = iota
	atMaximum
	onRidge
	atKink
)

// summit is where a climb has ended.
type summit struct {
	// At a maximum, the outer products of the axes add up to the covariance of t.
	chart
	state    state
	deviance float64
	held     []bool
	flat     []int // the parameters that a ridge moves
}

// spread returns the standard error of tᵢ.
func (t summit) spread(i int) float64 {
	spread := 0.0
	for _, axis := range t.axes {
		spread = math.Hypot(spread, axis[i])
	}
	return spread
}

// climb maximises the likelihood over the parameters that are not held.
func (s surface) climb(start []float64, held []bool) (summit, error) {
	const mostRounds = 30
	top := summit{chart: chart{t: start}, held: held}
	var err error
	top.deviance, err = s.deviance(start)
	if !slices.Contains(held, false) {
		top.state = atMaximum
		return top, err
	}
	for round := 0; round < mostRounds && err == nil && !math.IsInf(top.deviance, 1); round++ {
		var m measurement
		m, err = s.measure(top)
		if err != nil || m.curvature == nil {
			break
		}
		// In a larger deviance, rounding would pass for a gradient of 0.
		isMinimum := m.curvature.IsMinimum(m.centre.Gradient) && round > 0 && math.Abs(top.deviance) < 1e11
		if isMinimum && m.curvature.Flat() != nil {
			return s.classify(top, m)
		}
		// The larger the sample, the more standard errors make a modest step.
		m.curvature.Reach = min(max(math.Sqrt(math.Abs(top.deviance))/8, 1), 125)
		var end optimum.Point
		end, err = m.curvature.Descend(s.in(m.chart), m.centre)
		isStuck := round > 0 && !(end.Value < top.deviance)
		top.t, top.deviance = m.at(end.X), end.Value
		if isMinimum && err == nil {
			return s.classify(top, m)
		}
		if isStuck {
			break
		}
	}
	return top, err
}

// measurement is the shape of the deviance around a point. It has no curvature if
// the deviance is not finite there.
type measurement struct {
	chart
	centre    optimum.Point
	curvature *optimum.Curvature
	own       []float64 // the step in each t alone that bends the deviance by 2
}

// measure takes the Hessian along the parameters, and then along its own principal
// axes, which tells close correlation from a ridge.
func (s surface) measure(top summit) (m measurement, err error) {
	m.t, m.own = top.t, make([]float64, len(top.t))
	for i, t := range top.t {
		if top.held[i] {
			continue
		}
		axis := make([]float64, len(top.t))
		axis[i] = 0.01 * max(math.Abs(t), 1e-3)
		err = s.calibrate(top.t, axis, top.deviance, 1e12)
		if err != nil {
			return m, err
		}
		m.axes, m.own[i] = append(m.axes, axis), axis[i]
	}
	err = s.curve(&m)
	if err != nil || m.curvature == nil || len(m.axes) == 1 {
		return m, err
	}
	m.axes = m.standardAxes()
	for _, axis := range m.axes {
		err = s.calibrate(top.t, axis, top.deviance, 1)
		if err != nil {
			return m, err
		}
	}
	return m, s.curve(&m)
}

// curve takes the gradient and the Hessian at the centre of a chart, from the bends
// along each axis and along the sum of each pair.
func (s surface) curve(m *measurement) (err error) {
	m.curvature = nil
	m.centre, err = s.in(m.chart).At(make([]float64, len(m.axes)))
	if err != nil || math.IsInf(m.centre.Value, 1) {
		return err
	}
	hessian := mat.NewSymDense(len(m.axes), nil)
	for k, axis := range m.axes {
		for j, other := range slices.Backward(m.axes[:k+1]) {
			below, above, err := s.around(m.t, floats.AddTo(make([]float64, len(axis)), axis, other), hessianStep)
			bend := (below + above - 2*m.centre.Value) / (hessianStep * hessianStep)
			if err != nil || math.IsInf(bend, 0) {
				return err
			}
			if j == k {
				hessian.SetSym(k, k, bend/4)
			} else {
				hessian.SetSym(j, k, (bend-hessian.At(j, j)-hessian.At(k, k))/2)
			}
		}
	}
	m.curvature = optimum.NewCurvature(hessian, nil)
	return nil
}

// standardAxes returns axes along which the Hessian of the deviance is 2I.
func (m measurement) standardAxes() (axes [][]float64) {
	for _, x := range m.curvature.Root() {
		floats.Scale(math.Sqrt2, x)
		axes = append(axes, m.move(make([]float64, len(m.t)), x))
	}
	return axes
}

// classify says what kind of stationary point has been measured.
func (s surface) classify(top summit, m measurement) (summit, error) {
	top.axes, top.state = m.standardAxes(), atMaximum
	for _, k := range m.curvature.Flat() {
		// An axis that has shrunk to fit beside an edge looks flat too.
		if floats.Norm(m.axes[k], 2) < 1e-6*floats.Norm(top.t, 2) {
			top.state = atKink
			return top, nil
		}
		top.addRidge(m.axes[k], m.own)
	}
	// A smooth deviance bends alike over small steps of any size. It bends ever more
	// along the tangent of a curved ridge, and ever less around a corner.
	for k := 0; k < len(top.axes) && top.state == atMaximum; k++ {
		const step = 0.05
		below, above, err := s.around(top.t, top.axes[k], step)
		if err != nil {
			return top, err
		}
		switch bend := (below + above - 2*top.deviance) / (2 * step * step); {
		case bend < 0.9 || math.IsInf(bend, 1):
			top.state = atKink
		case bend > 3:
			top.addRidge(top.axes[k], m.own)
		}
	}
	return top, nil
}

// addRidge names the parameters that a flat axis moves, each in its own steps.
func (t *summit) addRidge(axis, own []float64) {
	moves := make([]float64, len(axis))
	for i := range moves {
		if !t.held[i] {
			moves[i] = math.Abs(axis[i] / own[i])
		}
	}
	for i, move := range moves {
		if move > 0.01*floats.Max(moves) && !slices.Contains(t.flat, i) {
			t.flat = append(t.flat, i)
		}
	}
	t.state = onRidge
	slices.Sort(t.flat)
}

// standard returns the curvature of a chart whose axes are all standard.
func standard(axes int) *optimum.Curvature {
	hessian := mat.NewSymDense(axes, nil)
	for k := range axes {
		hessian.SetSym(k, k, 2)
	}
	return optimum.NewCurvature(hessian, nil)
}
