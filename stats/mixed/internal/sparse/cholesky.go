package sparse

import (
	"math"

	"gonum.org/v1/gonum/blas/blas64"
)

// Factorise finds L in LL' = M, and returns log det(Λ'Z'WZΛ + I). That is NaN if
// rounding has left M without a root.
func (s *System) Factorise(lambda Blocks) float64 {
	s.assemble(lambda)
	s.eachPanel(s.independent(), func(s *System, _ int, p *panel) { s.finish(p) })
	for j := range s.densePanel {
		if j >= s.independent() {
			s.finish(&s.panels[j])
		}
		s.eliminate(&s.panels[j])
	}
	square{s.root[s.denseCell:], s.side}.factorise()
	logDet, product := 0.0, 1.0
	for j := range s.panels {
		p := &s.panels[j]
		for c := range p.factor.width {
			pivot := s.root[p.start+c*p.stride+c]
			switch {
			case !(pivot > 0):
				return math.NaN()
			case p.factor.given < 0:
			case product > 1e100: // one logarithm serves many pivots, none of which is below 1
				logDet, product = logDet+math.Log(product), pivot
			default:
				product *= pivot
			}
		}
	}
	return 2 * (logDet + math.Log(product))
}

// finish turns a panel into that of L, once the earlier ones have been taken out of it.
func (s *System) finish(p *panel) {
	for c := range p.factor.width {
		column := p.column(s.root, c)[c:]
		for d := range c {
			earlier := p.column(s.root, d)[c:]
			addScaled(column, -earlier[0], earlier)
		}
		scale := 1 / math.Sqrt(column[0])
		for a := range column {
			column[a] *= scale
		}
	}
}

// eliminate takes the part of a finished panel out of the later ones.
func (s *System) eliminate(p *panel) {
	k := p.factor.width
	for b := k; b < len(p.rows); b++ {
		start, places := s.locate(p.rows[b:])
		for c := range k {
			column := p.column(s.root, c)[b:][:len(places)]
			times := column[0]
			for a, place := range places {
				s.root[start+int(place)] -= times * column[a]
			}
		}
	}
}

// locate finds the cells of these rows in the column of the first: each is at start + place.
func (s *System) locate(rows []int32) (start int, places []int32) {
	first := int(rows[0])
	if first >= s.denseUnknown {
		return s.denseCell + (first-s.denseUnknown)*s.side - s.denseUnknown, rows
	}
	p, place := &s.panels[s.owner[first]], int32(0)
	places = s.places[:len(rows)]
	for a, row := range rows {
		for p.rows[place] != row {
			place++
		}
		places[a] = place
	}
	return p.start + (first-int(p.rows[0]))*p.stride, places
}

// Corner returns column j of the part of L that belongs to X, from the diagonal down.
func (s *System) Corner(j int) []float64 { return s.panels[len(s.panels)-1].column(s.root, j)[j:] }

// Solve replaces x by M⁻¹x.
func (s *System) Solve(x []float64) {
	for j := range s.panels {
		p := &s.panels[j]
		for c := range p.factor.width {
			column := p.column(s.root, c)
			solved := x[p.rows[c]] / column[c]
			x[p.rows[c]] = solved
			for a := c + 1; a < len(column); a++ {
				x[p.rows[a]] -= column[a] * solved
			}
		}
	}
	s.Backward(x)
}

// Backward replaces x by L'⁻¹x.
func (s *System) Backward(x []float64) {
	for j := len(s.panels) - 1; j >= 0; j-- {
		p := &s.panels[j]
		for c := p.factor.width - 1; c >= 0; c-- {
			column, rest := p.column(s.root, c), x[p.rows[c]]
			for a := c + 1; a < len(column); a++ {
				rest -= column[a] * x[p.rows[a]]
			}
			x[p.rows[c]] = rest / column[c]
		}
	}
}

// Invert finds K = L'⁻¹ diag(w) L⁻¹ wherever L has a cell. The weight w is 1 for
// the random effects, and is given for the columns of X. K is the derivative by M
// of Σ w log Lᵢᵢ², and is M⁻¹ if all weights are 1.
func (s *System) Invert(weights []float64) {
	dense := square{s.inverse[s.denseCell:], s.side}
	dense.invert(square{s.root[s.denseCell:], s.side})
	for j, weight := range weights {
		column := s.side - len(weights) + j
		blas64.Scal(math.Sqrt(weight), blas64.Vector{N: column + 1, Inc: s.side, Data: dense.cells[column:]})
	}
	dense.timesTranspose()
	for j := s.densePanel - 1; j >= s.independent(); j-- {
		s.invertPanel(&s.panels[j])
	}
	s.eachPanel(s.independent(), func(s *System, _ int, p *panel) { s.invertPanel(p) })
}

// invertPanel applies Takahashi's equations, which give a column of K from the
// later ones: with l the column of L below the pivot d, K's is −Kl/d.
func (s *System) invertPanel(p *panel) {
	k, height := p.factor.width, len(p.rows)
	clear(s.inverse[p.start:][:k*height])
	for b := k; b < height; b++ {
		start, places := s.locate(p.rows[b:])
		for c := range k {
			l, product := p.column(s.root, c)[b:][:len(places)], p.column(s.inverse, c)[b:][:len(places)]
			sum, times := s.inverse[start+int(places[0])]*l[0], l[0]
			for a := 1; a < len(places); a++ {
				cell := s.inverse[start+int(places[a])]
				product[a] += cell * times
				sum += cell * l[a]
			}
			product[0] += sum
		}
	}
	for c := k - 1; c >= 0; c-- {
		l, product := p.column(s.root, c), p.column(s.inverse, c)
		for b := c + 1; b < k; b++ {
			later := p.column(s.inverse, b)
			addScaled(product[k:], l[b], later[k:])
			product[b] = dot(later[c+1:], l[c+1:])
		}
		scale := 1 / l[c]
		product[c] = (1 + dot(product[c+1:], l[c+1:])) * scale * scale
		for a := c + 1; a < height; a++ {
			product[a] *= -scale
		}
		for b := c + 1; b < k; b++ { // the panel's own square is kept whole
			p.column(s.inverse, b)[c] = product[b]
		}
	}
}
