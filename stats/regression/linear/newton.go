package linear

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Likelihood is a concave log likelihood of the linear predictor.
type Likelihood interface {
	// Expand returns the expansion at beta. For nil it returns one about 0 in
	// which no row has lost its weight, and whose maximum is a fair start.
	Expand(ctx context.Context, beta []float64) (Expansion, error)
	// Limit returns what the likelihood tends to as η moves for ever by
	// multiples of move, or nil if it does not keep rising that way.
	Limit(move []float64) Likelihood
}

// How [Likelihood.Limit] reads a move of η.
const (
	Still  = 1e-6 // a smaller move the wrong way is rounding error
	Moving = 1e-3 // a larger one goes on for ever
)

// Steps are measured by the most that they can move any row's η.
const (
	settledStep = 1e-8
	// With many rows a further pass is costly, and the most that any row moves
	// is far more than the mean, which is the relative error of a standard error.
	settledStepOfMany = 1e-6
	finestStep        = 1e-13
	noisyStep         = 1e-4 // a smaller step that no longer shrinks is rounding error
	safeStep          = 0.25 // a smaller step always gains, and is not heading for infinity

	mostSteps     = 200
	ordinarySteps = 4  // after these, long steps are suspected of heading for infinity
	patientSteps  = 20 // and after these, any that move at all
	usable        = 1e-14
)

// Search says how to look for a maximum.
type Search struct {
	// Unit is the size of η's values; 0 stands for 1.
	Unit float64
	// Near is a point close to a maximum that is known to be finite and
	// unique. The search then starts there, and cares only for the height.
	Near []float64
	// Wary is for a likelihood that has edges or is not concave, where even a
	// small step can lose height, or be far from the top.
	Wary bool
}

// Maximum is the highest point of a likelihood, or its limit at infinity.
type Maximum struct {
	// Likelihood is the one that was given, or its limit.
	Likelihood    Likelihood
	Beta          []float64
	LogLikelihood float64
	Converged     bool
	// Root factorises the information at Beta, and StartRoot that of Start,
	// the expansion for nil.
	Root, StartRoot *Cholesky
	Start           Expansion

	design *Design
	// escapes are the directions, as weights of the columns, that the limit
	// leaves undetermined.
	escapes [][]float64
}

// Infinite reports whether the likelihood is highest at infinity.
func (m *Maximum) Infinite() bool { return m.escapes != nil }

// UseInformation makes Root factorise another estimate of the information, such as the expected one.
func (m *Maximum) UseInformation(ctx context.Context, e Expansion) error {
	root, err := Factorise(ctx, e, usable, m.Root.Aside)
	if err == nil {
		m.Converged, m.Root = len(root.Aside) == len(m.Root.Aside), root
	}
	return err
}

// Maximise climbs l by Newton's method, halving steps that overshoot. If it
// finds a direction in which l rises for ever, it goes on with the limit of l
// in that direction, which has fewer parameters.
func Maximise(ctx context.Context, d *Design, l Likelihood, search Search) (*Maximum, error) {
	m := &Maximum{design: d, Likelihood: l, Beta: search.Near, StartRoot: &Cholesky{}}
	if search.Near == nil {
		var err error
		if m.Start, m.StartRoot, err = begin(ctx, l, nil); err != nil {
			return nil, err
		}
	}
	c := climber{m, search, m.Start, m.StartRoot}
	for limited := true; limited; {
		var err error
		if limited, err = c.climb(ctx); err != nil {
			return nil, err
		}
	}
	for _, j := range c.freeRoot.Aside {
		if !m.StartRoot.isAside(j) {
			m.escapes = append(m.escapes, d.InColumns(d.tidy(c.freeRoot.null(j))))
		}
	}
	return m, nil
}

func begin(ctx context.Context, l Likelihood, held []int) (Expansion, *Cholesky, error) {
	start, err := l.Expand(ctx, nil)
	if err != nil {
		return start, nil, err
	}
	root, err := Factorise(ctx, start, Identified, held)
	return start, root, err
}

// climber is a search in progress.
type climber struct {
	*Maximum
	search Search
	// The start of the current likelihood, and what that can determine.
	start    Expansion
	freeRoot *Cholesky
}

// climb goes up the current likelihood, and reports whether it has replaced it by a limit.
func (c *climber) climb(ctx context.Context) (limited bool, err error) {
	var here Expansion
	if c.search.Near != nil {
		here, err = c.Likelihood.Expand(ctx, c.Beta)
	} else {
		c.Beta = make([]float64, c.design.Rank())
		here, err = c.advance(ctx, c.freeRoot.Solve(c.start.Score), c.start.LogLikelihood)
	}
	previous, settled := math.Inf(1), settledStep
	if c.design.isLarge() {
		settled = settledStepOfMany
	}
	for steps := 1; err == nil && steps <= mostSteps; steps++ {
		if c.Root, err = Factorise(ctx, here, usable, c.freeRoot.Aside); err != nil {
			break
		}
		step := c.Root.Solve(here.Score)
		size, gain := c.reach(step), floats.Dot(step, here.Score)/2
		lost := len(c.Root.Aside) > len(c.freeRoot.Aside)
		c.LogLikelihood = here.LogLikelihood + gain
		if lost || steps > ordinarySteps && size > safeStep || steps > patientSteps && size > 10*Moving {
			limited, err = c.escape(ctx, step)
			if limited || err != nil {
				break
			}
		}
		heightKnown := c.search.Near != nil && size < safeStep && size*gain < settled
		nearEdge := c.search.Wary && size > finestStep && gain > 1e-12*math.Abs(here.LogLikelihood)
		if (size < settled || size < noisyStep && size > previous/2 || heightKnown) && !nearEdge {
			floats.Add(c.Beta, step)
			c.Converged = !lost && !math.IsNaN(c.LogLikelihood)
			break
		}
		previous = size
		here, err = c.advance(ctx, step, here.LogLikelihood)
	}
	return limited, err
}

// advance moves Beta by step, or by as much of it as does not lose height.
func (c *climber) advance(ctx context.Context, step []float64, height float64) (Expansion, error) {
	safe := safeStep
	if c.search.Wary {
		safe = finestStep
	}
	for {
		beta := floats.AddTo(make([]float64, len(step)), c.Beta, step)
		there, err := c.Likelihood.Expand(ctx, beta)
		size := c.reach(step)
		level := there.LogLikelihood >= height-1e-12*math.Abs(height) && !math.IsInf(there.LogLikelihood, 0)
		if err != nil || level || !(size > safe && size < math.MaxFloat64) {
			c.Beta = beta
			return there, err
		}
		const longestRetry = 64
		floats.Scale(min(0.5, longestRetry/size), step)
	}
}

// reach bounds the move of any row's η.
func (c *climber) reach(step []float64) float64 {
	total, most := 0.0, 0.0
	d := c.design
	for j, x := range d.coordinates {
		// Two slots of one factor are never in the same row.
		shared := j > 0 && x.slot == d.coordinates[j-1].slot+1 && x.slot == x.column+1 &&
			d.Columns[x.column].Term == d.Columns[x.column-1].Term
		if !shared {
			total, most = total+most, 0
		}
		most = max(most, math.Abs(step[j])*x.peak)
	}
	if c.search.Unit > 0 {
		return (total + most) / c.search.Unit
	}
	return total + most
}

// escape tries the directions in which the likelihood may rise for ever: the
// next step, the way come so far, and any in which the information has faded.
func (c *climber) escape(ctx context.Context, step []float64) (bool, error) {
	if c.search.Near != nil {
		return false, nil
	}
	// The present coefficients are tried as a direction too. They are scaled up, so that
	// even a row that is barely on the right or the wrong side counts as moving.
	const magnified = 1e8
	directions := [][]float64{step, floats.ScaleTo(slices.Clone(step), magnified/c.reach(c.Beta), c.Beta)}
	for _, j := range c.Root.Aside {
		if !c.freeRoot.isAside(j) {
			null := c.Root.null(j)
			floats.Scale(1/c.reach(null), null)
			directions = append(directions, null, floats.ScaleTo(slices.Clone(null), -1, null))
		}
	}
	move := make([]float64, c.design.rows)
	for _, direction := range directions {
		if err := c.design.Predict(ctx, direction, move); err != nil {
			return false, err
		}
		limit := c.Likelihood.Limit(move)
		if limit == nil {
			continue
		}
		start, root, err := begin(ctx, limit, c.StartRoot.Aside)
		if err != nil {
			return false, err
		}
		// Under true separation the rows that remain say nothing of this direction, so the
		// rank falls. A far outlier looks like separation, but leaves the rank as it was.
		if len(root.Aside) > len(c.freeRoot.Aside) {
			c.Likelihood, c.start, c.freeRoot = limit, start, root
			return true, nil
		}
	}
	return false, nil
}

// tidy clears the rounding error from a direction.
func (d *Design) tidy(direction []float64) []float64 {
	most := 0.0
	for j, c := range d.coordinates {
		most = max(most, math.Abs(direction[j])*c.peak)
	}
	for j, c := range d.coordinates {
		if math.Abs(direction[j])*c.peak < negligibleShare*most {
			direction[j] = 0
		}
	}
	return direction
}

// Restricted returns the maximum of the quadratic approximation at m when only
// that many coordinates are free, and twice the height that this loses.
func (m *Maximum) Restricted(free int) (beta []float64, loss float64) {
	effects := m.Root.effects(m.Beta)
	m.Root.backward(effects[:free])
	return effects[:free], floats.Dot(effects[free:], effects[free:])
}
