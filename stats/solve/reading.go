package solve

import (
	"math"

	"mkreport/stats/wide"
)

// sharp is a change in log |f| between nodes that no polynomial can follow.
const sharp = 5

// reading holds a panel's samples.
type reading struct {
	span
	x    [degree + 1]float64
	f    [degree + 1]wide.Number
	g    [degree + 1]float64 // f |dx/dt| over unit
	unit wide.Number
}

func (r *reading) first() int {
	if r.open {
		return 1
	}
	return 0
}

// normalise fills g and unit from the products f |dx/dt|.
func (r *reading) normalise(products *[degree + 1]wide.Number) {
	for _, product := range products {
		r.unit = wide.Max(r.unit, product.Abs())
	}
	if r.unit.IsZero() {
		return
	}
	for j, product := range products {
		r.g[j] = product.Div(r.unit).Float()
	}
	if r.open { // extrapolate, by making the highest coefficient 0
		highest := &rule().highest[0]
		r.g[0] = -dot(highest, &r.g) / highest[0]
	}
}

func dot(a, b *[degree + 1]float64) float64 {
	sum := 0.0
	for j := range a {
		sum += float64(a[j] * b[j])
	}
	return sum
}

// assess integrates the polynomial through the samples and says how far to trust it.
func (r *reading) assess(witnesses []sample) panel {
	rule := rule()
	size, doubt := 0.0, 0.0
	for j := r.first(); j <= degree; j++ {
		size += rule.weights[j] * math.Abs(r.g[j])
	}
	for k := range rule.highest {
		doubt += math.Abs(dot(&rule.highest[k], &r.g))
	}
	p := panel{span: r.span, area: r.unit.Scale(dot(&rule.weights, &r.g)), size: r.unit.Scale(size), doubt: r.unit.Scale(doubt), cut: r.x[r.roughest()]}
	indivisible := math.Abs(r.stop-r.start) < 0x1p-47*math.Abs(r.stop)
	p.final = indivisible || doubt < 2e-15+r.blur()
	raise := func(doubt wide.Number, cut float64) {
		if p.doubt.Less(doubt) {
			p.doubt, p.cut, p.final = doubt, cut, indivisible
		}
	}
	var logs [degree + 1]float64
	for j := r.first(); j <= degree; j++ {
		logs[j] = r.f[j].Abs().Log()
	}
	for j := r.first() + 1; j < degree && !indivisible; j++ {
		if logs[j] > max(logs[j-1], logs[j+1])+sharp {
			p.crest, p.cut = true, r.x[j]
		}
	}
	raise(r.hiddenPeak(&logs))
	for _, w := range witnesses {
		if min(r.start, r.stop) < w.x && w.x < max(r.start, r.stop) {
			raise(r.surprise(w), w.x)
		}
	}
	if r.open {
		p.steep = r.g[1] != 0 && math.Abs(r.g[1])*r.share(r.x[1]) >= math.Abs(r.g[2])*r.share(r.x[2])*(1-1e-9)
		p.steep = p.steep || r.g[1] == 0 && r.f[2].Abs().Less(r.f[1].Abs().Scale(0.25))
	}
	return p
}

// blur returns the doubt, over unit, that comes from the rounding of each x.
func (r *reading) blur() float64 {
	nodes, sum := &rule().nodes, 0.0
	for j := r.first(); j < degree; j++ {
		if gap := r.x[j+1] - r.x[j]; gap != 0 {
			sum += math.Abs((r.g[j+1] - r.g[j]) * (r.x[j] / gap) * (nodes[j+1] - nodes[j]))
		}
	}
	return sum * 0x1p-52
}

// roughest returns the node beside a step, kink or spike if there is one, so
// that a cut closes in on it fast and keeps it in sight. Else it is the middle.
func (r *reading) roughest() int {
	nodes := &rule().nodes
	best, most, total := 0, 0.0, 0.0
	for j := 1; j < degree; j++ {
		bend := math.Abs(r.g[j] - between(r.g[j-1], r.g[j+1], (nodes[j]-nodes[j-1])/(nodes[j+1]-nodes[j-1])))
		if total += bend; bend > most {
			best, most = j, bend
		}
	}
	if most > 0.4*total {
		return best
	}
	return degree / 2
}

// hiddenPeak bounds the area of a peak between two nodes, and returns one of
// them. If log |f| is concave, it lies below its secants on either side,
// carried on into the gap. The bound is 0 where they climb little.
func (r *reading) hiddenPeak(logs *[degree + 1]float64) (bound wide.Number, beside float64) {
	for j := r.first(); j < degree; j++ {
		fromBelow, crestBelow := r.carry(logs, j, 1)
		fromAbove, crestAbove := r.carry(logs, j+1, -1)
		height := min(fromBelow, fromAbove)
		switch { // a flank that crests in the gap counts alone: the other side may be another peak's
		case crestBelow:
			height = fromBelow
		case crestAbove:
			height = fromAbove
		}
		if !isFinite(height) || height < max(logs[j], logs[j+1])+1 {
			continue
		}
		if area := wide.Exp(min(height, 1e15)).Scale(math.Abs(r.x[j+1] - r.x[j])); bound.Less(area) {
			bound, beside = area, r.x[max(j, 1)]
		}
	}
	return bound, beside
}

// carry returns the height at node j + step of the secant through nodes
// j − step and j, or +Inf if there is none. It also says whether those nodes
// are on a steep flank whose parabola crests before node j + step.
func (r *reading) carry(logs *[degree + 1]float64, j, step int) (height float64, crests bool) {
	distance := func(a, b int) float64 { return math.Abs(r.x[a] - r.x[b]) }
	slope := func(to int) float64 {
		if from := to - step; r.first() <= min(from, to) && max(from, to) <= degree {
			return (logs[to] - logs[from]) / distance(to, from)
		}
		return math.NaN()
	}
	last, before := slope(j), slope(j-step)
	if !isFinite(last) {
		return math.Inf(1), false
	}
	height = logs[j] + last*distance(j, j+step)
	if !isFinite(before) || logs[j]-logs[j-step] < sharp {
		return height, false
	}
	bend := (before - last) / distance(j, j-2*step)
	return height, last < bend*(distance(j, j-step)+2*distance(j, j+step))
}

// surprise weighs how far a sample taken earlier lies from the polynomial.
func (r *reading) surprise(w sample) wide.Number {
	t := r.share(w.x)
	above, below := 0.0, 0.0
	for j, node := range &rule().nodes {
		if t == node {
			return wide.Number{}
		}
		weight := halfAtEnds(j) * float64(1-j%2*2) / (t - node)
		above, below = above+weight*r.g[j], below+weight
	}
	_, stretch := r.place(t)
	return w.y.Mul(stretch).Sub(r.unit.Scale(above / below)).Abs().Scale(rule().nodes[1])
}

// powerLaw integrates an open panel as c·t^α, fitted near its end, and judges
// the fit by a second one further out. It fails if the samples do not allow it.
func (r *reading) powerLaw() (area, doubt wide.Number, ok bool) {
	const middle = degree / 2
	fit := func(j int) float64 {
		power := 1 + math.Log(r.g[j]/r.g[middle])/math.Log(r.share(r.x[j])/r.share(r.x[middle]))
		if !(power > 0) {
			return math.NaN()
		}
		return r.g[middle] * math.Pow(r.share(r.x[middle]), 1-power) / power
	}
	near, far := fit(1), fit(degree)
	return r.unit.Scale(near), r.unit.Scale(2 * math.Abs(near-far)), isFinite(near - far)
}
