package contingency

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync/atomic"
)

// maxSimulatedTotal is the largest total for which sums of log factorials are
// accurate enough to rank tables by.
const maxSimulatedTotal = 1e11

// nullLaw is the hypergeometric law of the tables with given margins, which is
// their law under independence. Goroutines share it, each with its own sampler.
type nullLaw struct {
	arranged
	// deal draws column j from the row sums that remain, which have that total.
	deal      func(s *tableSampler, j, total int)
	drawSteps float64 // the work of one table
	// binomials holds, by column and trials, the laws made so far.
	binomials [][]atomic.Pointer[binomialTable]
	// Large numbers of trials are cut into a multiple of 2^grain and the rest, so
	// that fewer laws serve.
	grain    int
	shuffles bool
}

// newNullLaw chooses the quickest of three ways to draw.
func newNullLaw(a arranged) *nullLaw {
	free, last := float64(a.freeCells()), len(a.columns)-1
	law := &nullLaw{arranged: a, deal: (*tableSampler).dealByCells, drawSteps: 300 * free}
	longest := a.rows[len(a.rows)-1]
	if a.total >= 1<<13 {
		law.grain = min(bits.Len(uint(a.total))-10, 10)
	}
	kinds := 1<<law.grain + longest>>law.grain + 1
	tabulated := a.total <= 1<<25 && last*kinds <= 1<<21
	if tabulated {
		law.deal, law.drawSteps = (*tableSampler).dealByBinomials, (float64(8+min(law.grain, 1)*12)*free+10*float64(last))*math.Sqrt(float64(a.total)/float64(longest))
	}
	if steps := float64(8*(a.total-a.columns[last]) + a.cells()); steps < law.drawSteps && a.total < 100*a.cells() {
		law.deal, law.drawSteps, law.shuffles = (*tableSampler).dealByShuffling, steps, true
	} else if tabulated {
		for range last {
			law.binomials = append(law.binomials, make([]atomic.Pointer[binomialTable], kinds))
		}
	}
	law.drawSteps += float64(2 * a.cells())
	return law
}

type tableSampler struct {
	*nullLaw
	source    *rand.PCG // called directly in the hottest loop
	rand      *rand.Rand
	byColumn  Table // the table, transposed
	remaining []int // its last column

	labels []int32  // for shuffling: the row of each observation
	laws   []rowLaw // scratch
}

// rowLaw is the law of a row's count, as a sum of two.
type rowLaw struct{ most, rest *binomialTable }

func (l *nullLaw) sampler(seeds *rand.Rand) *tableSampler {
	s := &tableSampler{
		nullLaw: l, source: rand.NewPCG(seeds.Uint64(), seeds.Uint64()),
		byColumn: newMatrix[int](len(l.columns), len(l.rows)), laws: make([]rowLaw, len(l.rows)),
	}
	s.rand, s.remaining = rand.New(s.source), s.byColumn[len(l.columns)-1]
	if l.shuffles {
		for i, size := range l.rows {
			s.labels = append(s.labels, slices.Repeat([]int32{int32(i)}, size)...)
		}
	}
	return s
}

// draw returns the columns of a table, which the next draw overwrites.
func (s *tableSampler) draw() Table {
	copy(s.remaining, s.rows)
	total := s.total
	for j, size := range s.columns[:len(s.columns)-1] {
		s.deal(s, j, total)
		for i, count := range s.byColumn[j] {
			s.remaining[i] -= count
		}
		total -= size
	}
	return s.byColumn
}

// dealByCells draws each cell given those above it, however large the counts.
func (s *tableSampler) dealByCells(j, total int) {
	wanted := s.columns[j]
	for i, room := range s.remaining {
		total -= room
		s.byColumn[j][i] = int(hypergeometric(room, total, wanted).Random(s.rand))
		wanted -= s.byColumn[j][i]
	}
}

// dealByShuffling picks the column's observations one by one, which suits sparse tables.
func (s *tableSampler) dealByShuffling(j, total int) {
	column := s.byColumn[j]
	clear(column)
	for last := total - 1; last >= total-s.columns[j]; last-- {
		k := s.rand.IntN(last + 1)
		s.labels[k], s.labels[last] = s.labels[last], s.labels[k]
		column[s.labels[last]]++
	}
}

// dealByBinomials uses that independent binomial counts, given their sum, are
// hypergeometric. It draws all rows but the largest, and keeps them with a chance
// in proportion to that of what they leave for it. The laws can be tabulated, since
// each depends on one number where a hypergeometric law depends on three.
func (s *tableSampler) dealByBinomials(j, total int) {
	column, last := s.byColumn[j], len(s.rows)-1
	for i, room := range s.remaining {
		rest := room & (1<<s.grain - 1)
		s.laws[i].most = s.binomial(j, total, 1<<s.grain+room>>s.grain, room-rest)
		if s.grain > 0 {
			s.laws[i].rest = s.binomial(j, total, rest, rest)
		}
	}
	for {
		left, extra := s.columns[j], 0
		for i, law := range s.laws {
			if law.rest != nil {
				extra = law.rest.draw(s.source.Uint64())
			}
			if i < last {
				column[i] = extra + law.most.draw(s.source.Uint64())
				left -= column[i]
			}
		}
		if column[last] = left; s.laws[last].most.accepts(left-extra, uint32(s.source.Uint64())) {
			return
		}
	}
}

// binomial returns the law of how many of those trials fall in column j, when it
// and the later columns hold total. It is kept at that place.
func (l *nullLaw) binomial(j, total, place, trials int) *binomialTable {
	law := l.binomials[j][place].Load()
	if law == nil {
		law = newBinomialTable(trials, float64(l.columns[j])/float64(total-l.columns[j]))
		l.binomials[j][place].Store(law)
	}
	return law
}
