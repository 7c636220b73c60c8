package contingency

import (
	"math"
	"math/rand/v2"
)

// proposal draws tables with given margins, a cell at a time, from a law close to
// the prior's weights. Every table can be drawn, and its chance is known, so
// w / chance has mean Σ w however rough the likeness.
//
// To draw a cell, it collapses what is left of the table to 2×2: the cell, the
// rest of its row, the rest of its column, and all else. Each part's total has the
// weight of one cell with the part's summed prior.
type proposal struct {
	arranged
	weights [][]*weightTable
	parts   [][][3]*weightTable // for each free cell: the other three parts
	// tolerance is the share of a cell's chance that one straight piece may miss by.
	tolerance float64
	chi2      chi2Terms
}

func newProposal(a arranged) *proposal {
	tables := newWeightTables(a)
	p := &proposal{
		arranged: a, weights: tables.ofCells(a.prior), chi2: newChi2Terms(a),
		parts:     make([][][3]*weightTable, len(a.rows)-1),
		tolerance: min(0.25, max(0.03, 1/math.Sqrt(float64(a.freeCells())))),
	}
	below := make([]float64, len(a.columns)) // the prior of each column, under row i
	for i := len(a.rows) - 2; i >= 0; i-- {
		for j, prior := range a.prior[i+1] {
			below[j] += prior
		}
		p.parts[i] = make([][3]*weightTable, len(a.columns)-1)
		var row, rest float64
		for j := len(a.columns) - 2; j >= 0; j-- {
			row, rest = row+a.prior[i][j+1], rest+below[j+1]
			// The margins inside the rest are fixed too, which leaves it less freedom.
			height, width := float64(len(a.rows)-1-i), float64(len(a.columns)-1-j)
			freedom := rest - (min(height, width)-1)*min(rest/(height*width), 1)
			p.parts[i][j] = [3]*weightTable{tables.get(row), tables.get(below[j]), tables.get(freedom)}
		}
	}
	return p
}

// drawSteps estimates the work of one draw.
func (p *proposal) drawSteps() float64 {
	perCell := 40 + min(float64(4*p.total/p.cells()), 15/p.tolerance)
	if p.total >= len(p.weights[0][0].logs) {
		perCell *= 3
	}
	return float64(p.freeCells()) * perCell
}

// proposer is one goroutine's use of a proposal.
type proposer struct {
	*proposal
	rand         *rand.Rand
	remaining    []int
	knots, spare []knot
}

// draw returns the χ² of a random table, and the logarithm of w / chance.
func (p *proposer) draw() (chi2, logWeight float64) {
	p.remaining = append(p.remaining[:0], p.rows...)
	total, chance := p.total, 1.0
	for j, size := range p.columns {
		below, wanted := total, size
		for i, room := range p.remaining {
			below -= room
			x := max(0, wanted-below)
			if high := min(room, wanted); x < high {
				var own float64
				x, own = p.drawCell(collapsed{p.weights[i][j], &p.parts[i][j], room, wanted, below - wanted}, x, high)
				if chance *= own; chance < 1e-200 {
					logWeight, chance = logWeight-math.Log(chance), 1
				}
			}
			logWeight += p.weights[i][j].of(x)
			chi2 += p.chi2.of(i, j, x)
			p.remaining[i] -= x
			wanted -= x
		}
		total -= size
	}
	return chi2, logWeight - math.Log(chance)
}

// collapsed is the 2×2 table whose first cell is to be drawn.
type collapsed struct {
	cell              *weightTable
	parts             *[3]*weightTable
	row, column, rest int // the other parts' totals if the cell is 0
}

func (c *collapsed) knotAt(x int) knot {
	return knot{x: x, log: c.cell.roughly(x) + c.parts[0].roughly(c.row-x) + c.parts[1].roughly(c.column-x) + c.parts[2].roughly(c.rest+x)}
}

// knot is a count at which the collapsed table's weight is evaluated. Up to the
// next knot, the chance of a count follows a straight line.
type knot struct {
	x           int
	log, height float64
	through     float64 // the sum of the heights of all counts before the next knot
}

// firstPieces is the number of straight pieces before any is halved.
const firstPieces = 4

// drawCell returns a count from low to high, and the chance that it had.
func (p *proposer) drawCell(c collapsed, low, high int) (x int, chance float64) {
	p.knots = p.knots[:0]
	if high-low < firstPieces {
		for x := low; x <= high; x++ {
			p.knots = append(p.knots, c.knotAt(x))
		}
	} else {
		for k := range firstPieces + 1 {
			p.knots = append(p.knots, c.knotAt(low+(high-low)*k/firstPieces))
		}
	}
	total := measure(p.knots)
	for p.refine(&c, total) {
		total = measure(p.knots)
	}

	u, k := p.rand.Float64()*total, 0
	for k+1 < len(p.knots) && p.knots[k].through <= u {
		k++
	}
	from := &p.knots[k]
	if k+1 == len(p.knots) || p.knots[k+1].x == from.x+1 {
		return from.x, from.height / total
	}
	// Mirror images in a straight piece have the same summed height, so pick a
	// pair evenly and then one of the two.
	width := p.knots[k+1].x - from.x
	slope := (p.knots[k+1].height - from.height) / float64(width)
	step := p.rand.IntN(width)
	if p.rand.Float64()*(2*from.height+slope*float64(width-1)) >= from.height+slope*float64(step) {
		step = width - 1 - step
	}
	return from.x + step, (from.height + slope*float64(step)) / total
}

// measure sets the knots' heights and running sums, and returns the last.
func measure(knots []knot) float64 {
	top := knots[0].log
	for k := range knots {
		if knots[k].log > top {
			top = knots[k].log
		}
	}
	var total float64
	for k := range knots {
		this := &knots[k]
		this.height = roughExp(this.log - top)
		if k > 0 {
			before := &knots[k-1]
			total += (before.height + this.height) * float64(this.x-before.x-1) / 2
			before.through = total
		}
		total += this.height
	}
	return total
}

// refine halves the pieces that are steep, or may hide a peak, and reports
// whether there were any.
func (p *proposer) refine(c *collapsed, total float64) bool {
	finer, copied := p.spare[:0], 0
	for k := 1; k < len(p.knots); k++ {
		from, to := &p.knots[k-1], &p.knots[k]
		width := float64(to.x - from.x)
		if width > 1 && (math.Abs(to.height-from.height)*width > p.tolerance*total || (from.height+to.height)*width > total) {
			finer, copied = append(append(finer, p.knots[copied:k]...), c.knotAt((from.x+to.x)/2)), k
		}
	}
	if copied > 0 {
		p.knots, p.spare = append(finer, p.knots[copied:]...), p.knots
	}
	return copied > 0
}

// roughExp returns e^x within 7% for x ≤ 0, and never 0, by writing x / log 2 into
// a float's exponent and fraction.
func roughExp(x float64) float64 {
	if x < -100 {
		x = -100
	}
	return math.Float64frombits(uint64(int64(x*(1<<52/math.Ln2)) + 1023<<52))
}
