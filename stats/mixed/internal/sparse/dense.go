package sparse

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"mkreport/stats/work"
)

// square is the dense part of a system, row by row. Read so, the columns of L are
// the upper triangle L'.
//
// Its methods give each core whole rows. With gonum's LAPACK a crossed model takes
// up to twice as long: it inverts on one core, and elsewhere its cores write side by side.
type square struct {
	cells []float64
	side  int
}

// row returns row i from column j on.
func (m square) row(i, j int) []float64 { return m.cells[i*m.side+j : (i+1)*m.side] }

// inStrips shares out the rows from ≤ i < to, a few at a time, so that these stay
// in the cache while the other rows pass by.
func (m square) inStrips(from, to int, do func(from, to int)) {
	const strip, leastShared = 8, 150
	size := strip
	if m.side < leastShared {
		size = m.side
	}
	work.Pieces(to-from, size, func(first, end int) { do(from+first, from+end) })
}

// factorise replaces the upper triangle of M by U in U'U = M. If M has no such root,
// some pivot is not above 0.
func (m square) factorise() {
	const band = 64
	// takeOut takes the finished row k out of some later rows.
	takeOut := func(k, from, to int) {
		for i := from; i < to; i++ {
			finished := m.row(k, i)
			floats.AddScaled(m.row(i, i), -finished[0], finished)
		}
	}
	for first := 0; first < m.side; first += band {
		end := min(first+band, m.side)
		m.inStrips(first, end, func(from, to int) {
			for k := range first {
				takeOut(k, from, to)
			}
		})
		for k := first; k < end; k++ {
			row := m.row(k, k)
			floats.Scale(1/math.Sqrt(row[0]), row)
			takeOut(k, k+1, end)
		}
	}
}

// invert sets the upper triangle to the inverse of another. Each row is a forward solve.
func (m square) invert(upper square) {
	m.inStrips(0, m.side, func(from, to int) {
		for i := from; i < to; i++ {
			clear(m.row(i, i))
			m.row(i, i)[0] = 1
		}
		for k := from; k < m.side; k++ {
			pivots := upper.row(k, k)
			for i := from; i < min(k+1, to); i++ {
				row := m.row(i, k)
				row[0] /= pivots[0]
				floats.AddScaled(row[1:], -row[0], pivots[1:])
			}
		}
	})
}

// timesTranspose replaces the upper triangle V by all of VV'. The lower half comes
// first, since no other row reads it.
func (m square) timesTranspose() {
	m.inStrips(0, m.side, func(from, to int) {
		for i := range to {
			for j := max(from, i); j < to; j++ {
				m.row(j, i)[0] = floats.Dot(m.row(i, j), m.row(j, j))
			}
		}
	})
	m.inStrips(0, m.side, func(from, to int) {
		for j := from + 1; j < m.side; j++ {
			for i := from; i < min(j, to); i++ {
				m.row(i, j)[0] = m.row(j, i)[0]
			}
		}
	})
}
