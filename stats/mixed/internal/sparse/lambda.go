package sparse

import (
	"gonum.org/v1/gonum/floats"

	"mkreport/internal/base/lists"
)

// This file has the operations with Λ.

// Effects returns Λu.
func (s *System) Effects(lambda Blocks, u []float64) []float64 {
	b := make([]float64, s.Size)
	for _, f := range s.random() {
		for at := f.first; at < f.end; at += f.width {
			for c := range f.width {
				b[at+c] = dot(u[at:at+f.width], lambda[f.given][c*f.width:])
			}
		}
	}
	return b
}

// Spherical returns Λ'b.
func (s *System) Spherical(lambda Blocks, b []float64) []float64 {
	u := make([]float64, s.Size)
	s.scaleRows(lambda, s.unknowns, u, b)
	return u
}

// AddOuter adds to each factor's block the sum over its levels of ab'.
func (s *System) AddOuter(sums Blocks, a, b []float64) {
	for _, f := range s.random() {
		for at := f.first; at < f.end; at += f.width {
			addOuter(sums[f.given], a[at:at+f.width], b[at:], 1)
		}
	}
}

func addOuter(sum, a, b []float64, times float64) {
	for r, x := range a {
		addScaled(sum[r*len(a):][:len(a)], times*x, b)
	}
}

// scaleRows sets to = Λ'from, for vectors that hold only these unknowns.
func (s *System) scaleRows(lambda Blocks, rows []int32, to, from []float64) {
	a := 0
	for i := range s.factors {
		f := &s.factors[i]
		if f.given < 0 {
			copy(to[a:len(rows)], from[a:])
			return
		}
		block, k := lambda[f.given], f.width
		for ; a < len(rows) && int(rows[a]) < f.end; a += k {
			for c := range k {
				sum := 0.0
				for d, x := range from[a : a+k] {
					sum += x * block[d*k+c]
				}
				to[a+c] = sum
			}
		}
	}
}

// mixColumns returns column c of a panel's cross-products times its own Λ.
func (s *System) mixColumns(lambda Blocks, p *panel, c int) []float64 {
	k, mixed := p.factor.width, s.column[:len(p.rows)]
	clear(mixed)
	for d := range k {
		if weight := lambda[p.factor.given][d*k+c]; weight != 0 {
			addScaled(mixed, weight, p.column(s.products, d))
		}
	}
	return mixed
}

// assemble puts M where its root will be.
func (s *System) assemble(lambda Blocks) {
	s.eachPanel(len(s.panels), func(s *System, _ int, p *panel) {
		for c := range p.factor.width {
			column := p.column(s.root, c)
			if p.factor.given < 0 {
				copy(column, p.column(s.products, c))
				continue
			}
			s.scaleRows(lambda, p.rows, column, s.mixColumns(lambda, p, c))
			column[c]++
		}
	})
}

// AddGradient adds the derivatives by Λ of the function that [System.Invert] was
// given, at fixed weights. They are those of tr(KM) with the inverse K held still.
func (s *System) AddGradient(lambda, gradient Blocks) {
	parts := make([]Blocks, len(s.panels)/panelsInPiece+1)
	s.eachPanel(len(s.panels), func(s *System, piece int, p *panel) {
		if parts[piece] == nil {
			// The spare room keeps the sums of two cores out of one cache line.
			parts[piece] = lists.Map(gradient, func(block []float64) []float64 { return make([]float64, len(block), len(block)+16) })
		}
		if p.factor.given >= 0 {
			s.addPanelGradient(lambda, parts[piece], p)
		}
	})
	for _, part := range parts {
		for i, block := range part {
			floats.Add(gradient[i], block)
		}
	}
}

func (s *System) addPanelGradient(lambda, gradient Blocks, p *panel) {
	factors, k, own := s.random(), p.factor.width, gradient[p.factor.given]
	for d := range k {
		scaled := s.column[:len(p.rows)]
		s.scaleRows(lambda, p.rows, scaled, p.column(s.products, d))
		for c := range k {
			own[d*k+c] += 2 * dot(scaled, p.column(s.inverse, c))
		}
	}
	if k == len(p.rows) || int(p.rows[k]) >= factors[len(factors)-1].end {
		return // no other level lies below
	}
	for c := range k {
		mixed, inverse, a := s.mixColumns(lambda, p, c), p.column(s.inverse, c), k
		for i := range factors {
			for g := &factors[i]; a < len(p.rows) && int(p.rows[a]) < g.end; a += g.width {
				addOuter(gradient[g.given], mixed[a:a+g.width], inverse[a:], 2)
			}
		}
	}
}

// dot and addScaled serve vectors of a few entries, for which a call into gonum
// costs more than the arithmetic. The first vector gives the length.
func dot(a, b []float64) float64 {
	sum := 0.0
	for i, x := range b[:len(a)] {
		sum += a[i] * x
	}
	return sum
}

func addScaled(to []float64, times float64, from []float64) {
	for i, x := range from[:len(to)] {
		to[i] += times * x
	}
}
