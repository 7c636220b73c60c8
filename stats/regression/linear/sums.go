package linear

import (
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"mkreport/stats/work"
)

// BlockRows is the most rows in a [Block]: few enough to stay in the cache.
const BlockRows = 256

// Expansion is a log likelihood with its first two derivatives at one point.
type Expansion struct {
	LogLikelihood float64
	Score         []float64
	// Information is the lower triangle of minus the second derivative.
	Information [][]float64
	// Scale is the size of the sums behind each diagonal entry, by which a
	// small entry is told from rounding error.
	Scale []float64

	// block is some coordinates that share no information. Their rows of the
	// triangle leave out the zeros between its start and the diagonal.
	block span
}

// NewExpansion returns zeros for that many coordinates.
func NewExpansion(size int) Expansion { return newExpansion(size, span{}) }

func newExpansion(size int, block span) Expansion {
	cells := make([]float64, block.cells(size)+3*size)
	e := Expansion{Score: carve(&cells, size), Scale: carve(&cells, size), Information: make([][]float64, size), block: block}
	for j := range size {
		e.Information[j] = carve(&cells, block.width(j)+1)
	}
	return e
}

// Times returns the information times x.
func (e Expansion) Times(x []float64) []float64 {
	product := make([]float64, len(x))
	for j, row := range e.Information {
		width := len(row) - 1
		product[j] = floats.Dot(row[:width], x[:width]) + row[width]*x[j]
		floats.AddScaled(product[:width], x[j], row[:width])
	}
	return product
}

// carve cuts a slice off the front of a larger one, to save allocations.
func carve(cells *[]float64, size int) []float64 {
	cut := (*cells)[:size:size]
	*cells = (*cells)[size:]
	return cut
}

// Block is a run of rows that starts at From. Given Eta, a likelihood fills in
// its first derivative by η as Residual, and minus the second as Weight.
type Block struct {
	From                  int
	Eta, Residual, Weight []float64
}

var ones = sync.OnceValue(func() *[BlockRows]float64 {
	var block [BlockRows]float64
	floats.AddConst(1, block[:])
	return &block
})

// inParallel calls do with each index below count, on all cores if the jobs are large.
func inParallel(count int, large bool, do func(int)) {
	if !large {
		for i := range count {
			do(i)
		}
		return
	}
	work.Do(count, do)
}

// shares returns how many shares the rows are cut into, if each needs that many
// cells. It does not depend on the number of cores, so neither does the order of any sum.
func (d *Design) shares(cells int) int {
	const mostShares, leastRows, mostCells = 32, 8192, 4 << 20
	return max(1, min(mostShares, d.rows/leastRows, mostCells/cells))
}

// isLarge reports whether the rows are worth sharing between cores.
func (d *Design) isLarge() bool { return d.shares(1) > 1 }

// eachBlock visits the blocks of one of so many shares, unless ctx is cancelled.
func (d *Design) eachBlock(ctx context.Context, share, shares int, visit func(from, to int)) {
	end := d.rows * (share + 1) / shares
	for from := d.rows * share / shares; from < end && ctx.Err() == nil; from += BlockRows {
		visit(from, min(from+BlockRows, end))
	}
}

// bySlot spreads coordinates over the slots. It keeps nil.
func (d *Design) bySlot(beta []float64) []float64 {
	if beta == nil {
		return nil
	}
	spread := make([]float64, d.slots)
	for j, c := range d.coordinates {
		spread[c.slot] = beta[j]
	}
	return spread
}

// load returns the part's entries in some rows, in buffer if they need centring.
func (p *part) load(from, to int, buffer []float64) []float64 {
	switch {
	case p.values == nil:
		return ones()[:to-from]
	case p.centre == 0:
		return p.values[from:to]
	}
	return floats.AddScaledTo(buffer[:to-from], p.values[from:to], -p.centre, ones()[:to-from])
}

// addTo adds the part's share of the linear predictor.
func (p *part) addTo(eta []float64, from int, values, beta []float64) {
	if p.slots == nil {
		floats.AddScaled(eta, beta[p.slot], values)
		return
	}
	for i, slot := range p.slots[from : from+len(eta)] {
		eta[i] += beta[slot] * values[i]
	}
}

// Predict sets eta, which has a cell for each row, to Xβ.
func (d *Design) Predict(ctx context.Context, beta, eta []float64) error {
	if err := work.Spend(ctx, float64(d.rows*len(d.parts))/2); err != nil {
		return err
	}
	beta = d.bySlot(beta)
	clear(eta)
	inParallel(d.shares(1), d.isLarge(), func(share int) {
		buffer := make([]float64, min(d.rows, BlockRows))
		d.eachBlock(ctx, share, d.shares(1), func(from, to int) {
			for i := range d.parts {
				p := &d.parts[i]
				p.addTo(eta[from:to], from, p.load(from, to, buffer), beta)
			}
		})
	})
	return ctx.Err()
}

// sums are X'r and X'WX by slot. A pair of slots has its sum in either of its
// two cells, or partly in each. Two slots of one part have none, so the slots of
// the widest part need no rows.
type sums struct {
	total           float64
	cells           []float64 // that hold all the rest
	score, diagonal []float64
	gram            [][]float64
}

func (s *sums) at(a, b int) (sum float64) {
	if s.gram[a] != nil {
		sum = s.gram[a][b]
	}
	if s.gram[b] != nil {
		sum += s.gram[b][a]
	}
	return sum
}

// Expand returns X'r and X'WX at beta, or at 0 if beta is nil. It calls weigh
// on all cores, to fill in each block and return its share of the log likelihood.
func (d *Design) Expand(ctx context.Context, beta []float64, weigh func(Block) float64) (Expansion, error) {
	return d.expand(ctx, beta, weigh, span{})
}

// ExpandSparse is [Design.Expand] for a caller that only factorises the
// information. It leaves out the zeros among the levels of a large factor.
func (d *Design) ExpandSparse(ctx context.Context, beta []float64, weigh func(Block) float64) (Expansion, error) {
	const fewest = 32
	var block span
	from := 0
	for j, c := range d.coordinates {
		if !d.widest.has(c.slot) {
			from = j + 1
		} else if length := j + 1 - from; length > max(fewest, from, block.to-block.from) {
			block = span{from, j + 1}
		}
	}
	return d.expand(ctx, beta, weigh, block)
}

func (d *Design) expand(ctx context.Context, beta []float64, weigh func(Block) float64, block span) (Expansion, error) {
	cells := d.slots * (d.slots - (d.widest.to - d.widest.from) + 2)
	parts, shares := float64(len(d.parts)), make([]sums, d.shares(cells))
	if err := work.Spend(ctx, float64(d.rows)*(10+parts*(1+parts/16))+float64(len(shares)*cells+4*block.cells(d.Rank()))); err != nil {
		return Expansion{}, err
	}
	beta = d.bySlot(beta)
	inParallel(len(shares), len(shares) > 1, func(share int) {
		shares[share] = d.newSums(cells)
		d.sumShare(ctx, &shares[share], share, len(shares), beta, weigh)
	})
	all := &shares[0]
	for _, share := range shares[1:] {
		all.total += share.total
		floats.Add(all.cells, share.cells)
	}
	e := newExpansion(d.Rank(), block)
	e.LogLikelihood = all.total
	for j, a := range d.coordinates {
		row, width := e.Information[j], block.width(j)
		for k := range width {
			row[k] = all.at(a.slot, d.coordinates[k].slot)
		}
		e.Score[j], e.Scale[j], row[width] = all.score[a.slot], all.diagonal[a.slot], all.diagonal[a.slot]
	}
	return e, ctx.Err()
}

func (d *Design) newSums(count int) sums {
	cells := make([]float64, count)
	s := sums{cells: cells, gram: make([][]float64, d.slots)}
	s.score, s.diagonal = carve(&cells, d.slots), carve(&cells, d.slots)
	for slot := range s.gram {
		if !d.widest.has(slot) {
			s.gram[slot] = carve(&cells, d.slots)
		}
	}
	return s
}

// buffers holds the cells in which blocks are worked, so that a small fit allocates few.
var buffers = sync.Pool{New: func() any { return new([]float64) }}

func (d *Design) sumShare(ctx context.Context, s *sums, share, shares int, beta []float64, weigh func(Block) float64) {
	buffer, size := buffers.Get().(*[]float64), min(d.rows, BlockRows)*(len(d.parts)+4)
	defer buffers.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], size)[:size]
	values := make([][]float64, len(d.parts))
	d.eachBlock(ctx, share, shares, func(from, to int) {
		free, n := *buffer, to-from
		block := Block{from, carve(&free, n), carve(&free, n), carve(&free, n)}
		clear((*buffer)[:3*n])
		for a := range d.parts {
			values[a] = d.parts[a].load(from, to, carve(&free, n))
			if beta != nil {
				d.parts[a].addTo(block.Eta, from, values[a], beta)
			}
		}
		s.total += weigh(block)
		for a := range d.parts {
			weighted := block.Weight
			if d.parts[a].values != nil {
				weighted = floats.MulTo(free[:n], weighted, values[a])
			}
			d.addProducts(s, a, block, values, weighted)
		}
	})
}

// addProducts adds part a's products with the residuals and with the parts up to it.
func (d *Design) addProducts(s *sums, a int, block Block, values [][]float64, weighted []float64) {
	p := &d.parts[a]
	if p.slots == nil {
		s.score[p.slot] += floats.Dot(block.Residual, values[a])
		s.diagonal[p.slot] += floats.Dot(weighted, values[a])
		for b := range a {
			s.gram[p.slot][d.parts[b].slot] += floats.Dot(weighted, values[b])
		}
		return
	}
	slots := p.slots[block.From:][:len(weighted)]
	scatter(s.score, slots, block.Residual, values[a])
	scatter(s.diagonal, slots, weighted, values[a])
	for b := range a {
		q, other := &d.parts[b], values[b][:len(slots)]
		if q.slots == nil {
			scatter(s.gram[q.slot], slots, weighted, other)
			continue
		}
		down, across := q.slots[block.From:][:len(slots)], slots
		if d.widest.has(q.slot) {
			down, across = across, down
		}
		for i, slot := range down {
			s.gram[slot][across[i]] += weighted[i] * other[i]
		}
	}
}

func scatter(sums []float64, slots []int32, x, y []float64) {
	x, y = x[:len(slots)], y[:len(slots)]
	for i, slot := range slots {
		sums[slot] += x[i] * y[i]
	}
}
