package contingency

import (
	"math"
	"math/rand/v2"
	"slices"
)

// maxSimulatedTotal is the largest total for which differences of log factorials
// are accurate enough to draw tables by.
const maxSimulatedTotal = 1e11

// tableSampler draws tables with given margins from the hypergeometric law, the
// law under independence. Each goroutine needs its own.
type tableSampler struct {
	arranged
	logFactorials logFactorials
	rand          *rand.Rand
	// tables are drawn together, and handed out from next on. The last column of
	// each holds what is left of the row sums while the others are drawn.
	tables []Table
	next   int
	cells  []pendingCell // one for each table
	labels []int32       // the row of each observation, if drawing by shuffling
}

// pendingCell is the 2×2 table [[a, b], [c, d]] that a cell is the corner of,
// given the cells before it.
type pendingCell struct {
	below, wanted int // c + d and a + c
	a, b, c, d    int // at the mode
	logCells      float64
	peak          float64 // the chance of the mode
}

// shuffles reports whether shuffling the observations is quicker than drawing
// each cell.
func (a arranged) shuffles() bool {
	return a.total-a.columns[len(a.columns)-1] < 7*a.freeCells() && a.total < 100*a.cells()
}

func (a arranged) freeCells() int { return (len(a.rows) - 1) * (len(a.columns) - 1) }

// drawSteps estimates the work of one draw.
func (a arranged) drawSteps() float64 {
	if a.shuffles() {
		return float64(5*(a.total-a.columns[len(a.columns)-1]) + 2*a.cells())
	}
	return float64(a.freeCells()) * min(30+2*math.Sqrt(float64(a.total/a.cells())), 250)
}

func newTableSampler(a arranged, logs logFactorials, rand *rand.Rand) *tableSampler {
	s := &tableSampler{arranged: a, logFactorials: logs, rand: rand}
	for range min(16, 1+4096/a.cells()) {
		s.tables = append(s.tables, newMatrix[int](len(a.rows), len(a.columns)))
	}
	s.next, s.cells = len(s.tables), make([]pendingCell, len(s.tables))
	if a.shuffles() {
		for i, size := range a.rows {
			s.labels = append(s.labels, slices.Repeat([]int32{int32(i)}, size)...)
		}
	}
	return s
}

// draw returns a table, which a later draw overwrites.
func (s *tableSampler) draw() Table {
	if s.next == len(s.tables) {
		s.next = 0
		for _, t := range s.tables {
			for i, row := range t {
				clear(row)
				row[len(row)-1] = s.rows[i]
			}
			if s.labels != nil {
				s.shuffle(t)
			}
		}
		if s.labels == nil {
			s.drawCells()
		}
	}
	s.next++
	return s.tables[s.next-1]
}

// shuffle deals observations at random to all columns but the last.
func (s *tableSampler) shuffle(t Table) {
	undealt, last := s.labels, len(s.columns)-1
	for j, size := range s.columns[:last] {
		for range size {
			k := s.rand.IntN(len(undealt))
			i := undealt[k]
			undealt[k], undealt[0] = undealt[0], i
			undealt = undealt[1:]
			t[i][j]++
			t[i][last]--
		}
	}
}

// drawCells draws each cell given those before it. It takes each step for all
// tables in turn, so that the processor can overlap them.
func (s *tableSampler) drawCells() {
	total, last := s.total, len(s.columns)-1
	for j, size := range s.columns[:last] {
		for k := range s.cells {
			s.cells[k].below, s.cells[k].wanted = total, size
		}
		for i := range len(s.rows) - 1 {
			for k, t := range s.tables {
				s.cells[k].prepare(s.logFactorials, t[i][last])
			}
			for k := range s.cells {
				s.cells[k].peak = math.Exp(s.cells[k].peak)
			}
			for k, t := range s.tables {
				cell, row := &s.cells[k], t[i]
				row[j] = cell.a + s.distance(cell)
				row[last] -= row[j]
				cell.wanted -= row[j]
			}
		}
		for k, t := range s.tables {
			row := t[len(t)-1]
			row[j], row[last] = s.cells[k].wanted, row[last]-s.cells[k].wanted
		}
		total -= size
	}
}

// prepare moves on to a row with that much room, and leaves peak as a logarithm.
func (p *pendingCell) prepare(f logFactorials, room int) {
	total := p.below
	p.below -= room
	p.a = min(max(int(float64(room+1)*float64(p.wanted+1)/float64(total+2)), p.wanted-p.below), room, p.wanted)
	p.b, p.c, p.d = room-p.a, p.wanted-p.a, p.below-p.wanted+p.a
	p.logCells = f.of(p.a) + f.of(p.b) + f.of(p.c) + f.of(p.d)
	p.peak = f.of(room) + f.of(p.below) + f.of(p.wanted) + f.of(total-p.wanted) - f.of(total) - p.logCells
}

// distance draws the cell's distance from its mode, by inversion outwards.
func (s *tableSampler) distance(p *pendingCell) int {
	if min(p.a, p.b, p.c, p.d) > 2000 {
		return s.ratioOfUniforms(p.a, p.b, p.c, p.d, p.logCells)
	}
	a, b, c, d := float64(p.a), float64(p.b), float64(p.c), float64(p.d)
	for { // again, in the rare case that rounding leaves u above the total
		u := s.rand.Float64() - p.peak
		var k, last float64
		// Past the support a factor is 0, and the chance stays 0.
		for up, down := p.peak, p.peak; u >= 0 && up+down > 1e-30; k++ {
			up *= (b - k) * (c - k) / ((a + k + 1) * (d + k + 1))
			down *= (a - k) * (d - k) / ((b + k + 1) * (c + k + 1))
			u, last = u-(up+down), down
		}
		if u < 0 {
			return int(math.Copysign(k, -(u + last)))
		}
	}
}

// ratioOfUniforms draws the distance from the modal 2×2 table in constant time,
// for tables so large that the law is close to normal. The box is a tenth wider
// than the normal law needs.
func (s *tableSampler) ratioOfUniforms(a, b, c, d int, logCells float64) int {
	f := s.logFactorials
	sd := 1 / math.Sqrt(1/float64(a)+1/float64(b)+1/float64(c)+1/float64(d))
	width := 1.1 * math.Sqrt(8/math.E) * (sd + 1)
	for {
		u := 1 - s.rand.Float64()
		x := math.Round(width * (s.rand.Float64() - 0.5) / u)
		if math.Abs(x) > 20*sd {
			continue
		}
		k := int(x)
		if 2*math.Log(u) <= logCells-f.of(a+k)-f.of(b-k)-f.of(c-k)-f.of(d+k) {
			return k
		}
	}
}
