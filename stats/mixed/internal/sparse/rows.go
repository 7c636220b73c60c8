package sparse

import "gonum.org/v1/gonum/floats"

// This file has the operations that visit every row of the data.

// Weigh forms the cross-products with these weights, one for each row.
func (s *System) Weigh(weights []float64) {
	clear(s.products)
	for i := range s.factors {
		f := &s.factors[i]
		if f.given < 0 {
			s.weighDense(f, weights)
		} else {
			s.weighLevels(i, weights)
		}
	}
}

// weighLevels forms the panels of one factor.
func (s *System) weighLevels(i int, weights []float64) {
	f := &s.factors[i]
	for row, code := range f.Codes {
		p := &s.panels[f.panel[code]]
		for k, places := range f.meets {
			at, others := p.start+int(places[row]), s.factors[i+k].Columns
			for _, z := range f.Columns {
				if wz := weights[row] * z[row]; wz != 0 {
					cells := s.products[at:][:len(others)]
					for d, other := range others {
						cells[d] += wz * other[row]
					}
				}
				at += p.stride
			}
		}
	}
}

// weighDense forms X'WX.
func (s *System) weighDense(x *factor, weights []float64) {
	p, weighted := &s.panels[x.panel[0]], make([]float64, s.rows)
	for c, column := range x.Columns {
		floats.MulTo(weighted, weights, column)
		for d := c; d < x.width; d++ {
			p.column(s.products, c)[d] = floats.Dot(weighted, x.Columns[d])
		}
	}
}

// random returns the factors without X.
func (s *System) random() []factor {
	if last := len(s.factors) - 1; s.factors[last].given < 0 {
		return s.factors[:last]
	}
	return s.factors
}

// firstOf returns the first unknown of a level.
func (f *factor) firstOf(level int32) int {
	return f.first + (int(f.panel[level])-f.firstPanel)*f.width
}

// AddEffects adds Zb to a value for each row.
func (s *System) AddEffects(values, b []float64) {
	for _, f := range s.random() {
		for c, z := range f.Columns {
			for row, code := range f.Codes {
				values[row] += z[row] * b[f.firstOf(code)+c]
			}
		}
	}
}

// Totals returns Z'values.
func (s *System) Totals(values []float64) []float64 {
	totals := make([]float64, s.Size)
	for _, f := range s.random() {
		for c, z := range f.Columns {
			for row, code := range f.Codes {
				totals[f.firstOf(code)+c] += z[row] * values[row]
			}
		}
	}
	return totals
}

// Leverages sets each row's z'ΛM⁻¹Λ'z, after [System.Invert].
func (s *System) Leverages(lambda Blocks, leverages []float64) {
	factors := s.random()
	scaled := make([][]float64, len(factors)) // Λ'z of one row
	for i, f := range factors {
		scaled[i] = make([]float64, f.width)
	}
	for row := range leverages {
		for i := range factors {
			f := &factors[i]
			for c := range scaled[i] {
				sum := 0.0
				for d, z := range f.Columns {
					sum += z[row] * lambda[f.given][d*f.width+c]
				}
				scaled[i][c] = sum
			}
		}
		total := 0.0
		for i := range factors {
			f := &factors[i]
			p, times := &s.panels[f.panel[f.Codes[row]]], 1.0
			for k, other := range scaled[i:] {
				for c, z := range scaled[i] {
					total += times * z * dot(other, s.inverse[p.start+c*p.stride+int(f.meets[k][row]):])
				}
				times = 2 // a block off the diagonal stands for its mirror image too
			}
		}
		leverages[row] = total
	}
}
