package contingency

import (
	"math"
	"math/rand/v2"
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
	table         Table
	remaining     []int
	labels        []int32 // the row of each observation, if drawing by shuffling
}

// shuffles reports whether shuffling the observations is quicker than drawing
// each cell.
func (a arranged) shuffles() bool { return a.total-a.columns[len(a.columns)-1] < 6*a.freeCells() }

func (a arranged) freeCells() int { return (len(a.rows) - 1) * (len(a.columns) - 1) }

// drawSteps estimates the work of one draw.
func (a arranged) drawSteps() float64 {
	if a.shuffles() {
		return float64(5*(a.total-a.columns[len(a.columns)-1]) + 2*a.cells())
	}
	return float64(a.freeCells()) * min(30+2*math.Sqrt(float64(a.total/a.cells())), 400)
}

func newTableSampler(a arranged, logs logFactorials, rand *rand.Rand) *tableSampler {
	s := &tableSampler{
		arranged: a, logFactorials: logs, rand: rand,
		table: newMatrix[int](len(a.rows), len(a.columns)), remaining: make([]int, len(a.rows)),
	}
	if a.shuffles() && a.total < 1<<16+20*a.cells() {
		for i, size := range a.rows {
			for range size {
				s.labels = append(s.labels, int32(i))
			}
		}
	}
	return s
}

// draw returns a table, which the next draw overwrites.
func (s *tableSampler) draw() Table {
	copy(s.remaining, s.rows)
	if s.labels != nil {
		s.shuffle()
	} else {
		s.drawCells()
	}
	for i, count := range s.remaining {
		s.table[i][len(s.columns)-1] = count
	}
	return s.table
}

// shuffle deals observations at random to all columns but the last.
func (s *tableSampler) shuffle() {
	for _, row := range s.table {
		clear(row)
	}
	undealt := s.labels
	for j, size := range s.columns[:len(s.columns)-1] {
		for range size {
			k := s.rand.IntN(len(undealt))
			i := undealt[k]
			undealt[k], undealt[0] = undealt[0], i
			undealt = undealt[1:]
			s.table[i][j]++
			s.remaining[i]--
		}
	}
}

// drawCells draws each cell of all columns but the last, given those before it.
func (s *tableSampler) drawCells() {
	total := s.total
	for j, size := range s.columns[:len(s.columns)-1] {
		below, wanted := total, size
		for i, good := range s.remaining {
			below -= good
			x := s.hypergeometric(good, below, wanted)
			s.table[i][j] = x
			s.remaining[i] -= x
			wanted -= x
		}
		total -= size
	}
}

// hypergeometric draws the number of good items among those drawn, by inversion
// outwards from the mode.
func (s *tableSampler) hypergeometric(good, bad, draws int) int {
	low, high := max(0, draws-bad), min(good, draws)
	if low == high {
		return low
	}
	f, total := s.logFactorials, good+bad
	mode := min(max(int(float64(good+1)*float64(draws+1)/float64(total+2)), low), high)
	// The four cells of the 2×2 table at the mode.
	a, b, c, d := mode, good-mode, draws-mode, bad-draws+mode
	logCells := f.of(a) + f.of(b) + f.of(c) + f.of(d)
	if min(a, b, c, d) > 2000 {
		return mode + s.ratioOfUniforms(a, b, c, d, logCells)
	}
	peak := math.Exp(f.of(good) + f.of(bad) + f.of(draws) + f.of(total-draws) - f.of(total) - logCells)
	fa, fb, fc, fd := float64(a), float64(b), float64(c), float64(d)
	for {
		u := s.rand.Float64() - peak
		if u < 0 {
			return mode
		}
		// Past the support a factor is 0, and the chance stays 0.
		for k, up, down := 0.0, peak, peak; up+down > 1e-30; k++ {
			up *= (fb - k) * (fc - k) / ((fa + k + 1) * (fd + k + 1))
			down *= (fa - k) * (fd - k) / ((fb + k + 1) * (fc + k + 1))
			if u -= up + down; u < 0 {
				step := int(k) + 1
				if u+down >= 0 {
					step = -step
				}
				return mode + step
			}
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
