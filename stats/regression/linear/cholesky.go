package linear

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mkreport/stats/work"
)

// Identified is the least share of its scale that a coordinate's information
// must keep, once the earlier ones are known, to be more than rounding error.
const Identified = 1e-11

// Cholesky is L in LL' = information. Unlike LAPACK's, it takes a singular
// matrix and keeps the order: a coordinate that adds nothing to the earlier
// ones is set aside, and held at zero in every solution. It also costs less:
// gonum's would make the many small fits of cox_small_sample a fifth slower.
//
// If the information has a diagonal block, the part of L within that block is
// not stored. Its cell (j, i) is the product of j's row before the block with a
// vector that belongs to i, so thousands of fixed effects cost little.
type Cholesky struct {
	Aside    []int
	lower    [][]float64 // each row without its diagonal; for a row of the block, the part before the block
	diagonal []float64   // zero for the coordinates set aside
	block    span
	vectors  [][]float64 // for each coordinate of the block
}

// span is the coordinates from ≤ j < to.
type span struct{ from, to int }

func (s span) has(j int) bool { return s.from <= j && j < s.to }

// width returns how many cells before its diagonal row j stores, if s is a diagonal block.
func (s span) width(j int) int {
	if s.has(j) {
		return s.from
	}
	return j
}

// cells returns how many cells below the diagonal a triangle of that size stores.
func (s span) cells(size int) int {
	length := s.to - s.from
	return (size*(size-1) - length*(length-1)) / 2
}

// Factorise sets aside the coordinates that are held, and those that keep no
// more than that share of their scale.
func Factorise(ctx context.Context, e Expansion, share float64, held []int) (*Cholesky, error) {
	size, block := len(e.Information), e.block
	length := block.to - block.from
	if err := work.Spend(ctx, float64(block.cells(size)+8*length)*float64(size-length+50)/8); err != nil {
		return nil, err
	}
	cells := make([]float64, block.cells(size)+size+(length+block.from)*block.from)
	c := &Cholesky{lower: make([][]float64, size), diagonal: carve(&cells, size), block: block}
	// Within the block, what is left of the information is D − A M A', where D is
	// diagonal, A holds the rows before the block, and M starts as the identity.
	var middle [][]float64
	for i := range block.from {
		middle = append(middle, carve(&cells, block.from))
		middle[i][i] = 1
	}
	for j := range size {
		c.lower[j] = carve(&cells, block.width(j))
		copy(c.lower[j], e.Information[j])
	}
	const band, leastShared = 64, 256
	solved := 0 // so many cells are done in each row of the present band
	for j, row := range c.lower {
		if j >= max(block.to, leastShared) && (solved == 0 || j == solved+band) {
			solved = j
			c.forwardAll(c.lower[j:min(j+band, size)], solved)
		}
		c.resume(row, solved)
		vector := row
		if block.has(j) {
			vector = carve(&cells, block.from)
			for i := range vector {
				vector[i] = floats.Dot(middle[i], row)
			}
		}
		inverse := 0.0
		if pivot := e.Information[j][len(row)] - floats.Dot(row, vector); pivot > share*e.Scale[j] && !slices.Contains(held, j) {
			c.diagonal[j] = math.Sqrt(pivot)
			inverse = 1 / c.diagonal[j]
		} else {
			c.Aside = append(c.Aside, j)
		}
		if block.has(j) {
			floats.Scale(-inverse, vector)
			for i, x := range vector {
				floats.AddScaled(middle[i], x, vector)
			}
			c.vectors = append(c.vectors, vector)
		}
	}
	return c, nil
}

// Cost returns about how many steps of work a solution takes.
func (c *Cholesky) Cost() float64 { return float64(c.block.cells(len(c.lower))/2 + 20*len(c.lower)) }

func (c *Cholesky) isAside(j int) bool { return c.diagonal[j] == 0 }

// divide returns x over a diagonal cell, or 0 for a coordinate that is set aside.
func (c *Cholesky) divide(x float64, j int) float64 {
	if c.isAside(j) {
		return 0
	}
	return x / c.diagonal[j]
}

// forward replaces x by L⁻¹x, using as many coordinates as x has.
func (c *Cholesky) forward(x []float64) { c.resume(x, 0) }

// forwardAll is forward for the first so many cells of several vectors, on all cores.
// A few vectors take each stretch of L in turn, while it is in the cache.
func (c *Cholesky) forwardAll(vectors [][]float64, count int) {
	const together, stretch = 16, 8
	work.Pieces(len(vectors), together, func(first, end int) {
		for from, to := 0, c.block.to; from < count; from, to = to, min(to+stretch, count) {
			for _, x := range vectors[first:end] {
				c.resume(x[:to], from)
			}
		}
	})
}

// resume is forward where so many cells are done: none, or at least those to the end of the block.
func (c *Cholesky) resume(x []float64, done int) {
	first := slices.IndexFunc(x, func(value float64) bool { return value != 0 })
	var carried []float64 // what a row of the block multiplies: the start of x, and the vectors so far
	for j := max(first, done); first >= 0 && j < len(x); j++ {
		if !c.block.has(j) {
			x[j] = c.divide(x[j]-floats.Dot(c.lower[j][first:], x[first:j]), j)
			continue
		}
		if carried == nil {
			carried = append([]float64{}, x[:c.block.from]...)
		}
		x[j] = c.divide(x[j]-floats.Dot(c.lower[j], carried), j)
		floats.AddScaled(carried, x[j], c.vectors[j-c.block.from])
	}
}

// transposed adds the rows of L, without their diagonal, to sum. It goes backwards,
// and asks for a row's weight once all later rows have been added to that row's cell.
func (c *Cholesky) transposed(sum []float64, weight func(j int) float64) {
	var carried []float64 // the weighted sum of the later rows of the block
	for j := len(sum) - 1; j >= 0; j-- {
		if !c.block.has(j) {
			if w := weight(j); w != 0 {
				floats.AddScaled(sum[:j], w, c.lower[j])
			}
			continue
		}
		if carried == nil {
			carried = make([]float64, c.block.from)
		}
		sum[j] += floats.Dot(carried, c.vectors[j-c.block.from])
		floats.AddScaled(carried, weight(j), c.lower[j])
		if j == c.block.from {
			floats.Add(sum[:j], carried)
		}
	}
}

// backward replaces x by L'⁻¹x, using as many coordinates as x has.
func (c *Cholesky) backward(x []float64) {
	c.transposed(x, func(j int) float64 {
		x[j] = c.divide(x[j], j)
		return -x[j]
	})
}

// effects returns L'x.
func (c *Cholesky) effects(x []float64) []float64 {
	effects := floats.MulTo(make([]float64, len(x)), x, c.diagonal)
	c.transposed(effects, func(j int) float64 { return x[j] })
	return effects
}

// Solve returns information⁻¹ b.
func (c *Cholesky) Solve(b []float64) []float64 {
	x := slices.Clone(b)
	c.forward(x)
	c.backward(x)
	return x
}

// Quadratic returns x' information⁻¹ x.
func (c *Cholesky) Quadratic(x []float64) float64 {
	x = slices.Clone(x)
	c.forward(x)
	return floats.Dot(x, x)
}

// Loss returns the least of (b − beta)' information (b − beta) among the b that
// are zero in the held coordinates. Its work grows with the number of the others.
func (c *Cholesky) Loss(ctx context.Context, beta []float64, held []bool) (float64, error) {
	var basis [][]float64 // orthonormal, of what the other coordinates can make up for
	rest := func(x []float64) []float64 {
		x = c.effects(x)
		for _, u := range basis {
			floats.AddScaled(x, -floats.Dot(u, x), u)
		}
		return x
	}
	lost := slices.Clone(beta)
	for j := range beta {
		if held[j] || c.isAside(j) {
			continue
		}
		if err := work.Spend(ctx, c.Cost()+float64(len(beta)*len(basis))); err != nil {
			return 0, err
		}
		unit := make([]float64, len(beta))
		unit[j], lost[j] = 1, 0
		u := rest(unit)
		basis = append(basis, floats.ScaleTo(u, 1/floats.Norm(u, 2), u))
	}
	lost = rest(lost)
	return floats.Dot(lost, lost), nil
}

// LogDet returns the logarithm of the determinant of the information.
func (c *Cholesky) LogDet() float64 {
	sum := 0.0
	for _, cell := range c.diagonal {
		sum += 2 * math.Log(cell)
	}
	return sum
}

// null returns coordinate j, which was set aside, less its regression on the
// earlier ones: a direction that carries no information.
func (c *Cholesky) null(j int) []float64 {
	v := make([]float64, len(c.lower))
	v[j] = -1
	v = c.effects(v)
	c.backward(v[:j])
	v[j] = 1
	return v
}
