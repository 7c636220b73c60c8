package solve

import (
	"math"
	"sync"

	"mkreport/stats/wide"
)

// degree is that of the polynomial through a panel's Chebyshev nodes.
const degree = 24

// clenshawCurtis is the quadrature rule on [0, 1].
type clenshawCurtis struct {
	nodes, weights [degree + 1]float64
	// highest maps values to the last Chebyshev coefficients, which measure the error.
	highest [degree / 4][degree + 1]float64
}

var rule = sync.OnceValue(func() *clenshawCurtis {
	r := new(clenshawCurtis)
	for j := range r.nodes {
		angle := math.Pi * float64(j) / degree
		r.nodes[j] = (1 - math.Cos(angle)) / 2
		for k := range degree + 1 {
			coefficient := 2.0 / degree * halfAtEnds(j) * halfAtEnds(k) * math.Cos(float64(k)*angle)
			if k%2 == 0 {
				r.weights[j] += coefficient / float64(1-k*k)
			}
			if degree-k < len(r.highest) {
				r.highest[degree-k][j] = coefficient
			}
		}
	}
	r.nodes[degree/2] = 0.5
	return r
})

func halfAtEnds(j int) float64 {
	if j == 0 || j == degree {
		return 0.5
	}
	return 1
}

// span maps t in [0, 1] to x from start to stop, which may run either way.
type span struct {
	start, stop float64
	// open says that f is not to be evaluated at start, which may be infinite.
	open bool
	// x is a geometric progression about origin if growth is not 0.
	origin, growth float64
}

// place returns x and |dx/dt|.
func (s span) place(t float64) (x float64, stretch wide.Number) {
	switch {
	case !isFinite(s.start):
		return s.stop / t, wide.New(math.Abs(s.stop)).Scale(1 / (t * t))
	case s.growth != 0:
		x = s.start + (s.start-s.origin)*math.Expm1(t*s.growth)
		stretch = wide.New(s.start - s.origin).Scale(math.Exp(t*s.growth) * s.growth)
	default:
		x, stretch = between(s.start, s.stop, t), wide.New(s.stop).Sub(wide.New(s.start))
	}
	if t == 1 {
		x = s.stop
	}
	return x, stretch.Abs()
}

// share is the inverse of place.
func (s span) share(x float64) float64 {
	switch {
	case !isFinite(s.start):
		return s.stop / x
	case s.growth != 0:
		return math.Log1p((x-s.start)/(s.start-s.origin)) / s.growth
	}
	return (x/2 - s.start/2) / (s.stop/2 - s.start/2)
}

// panel is a piece of an integral.
type panel struct {
	span
	area, size wide.Number // the integrals of f and |f|
	doubt      wide.Number // the estimated error of area
	cut        float64     // where to divide it
	steep      bool        // the integrand grows too fast at the open end to be integrable
	crest      bool        // the cut is at a sharp crest, which may be a flank of something far higher
	final      bool        // dividing it cannot help
}
