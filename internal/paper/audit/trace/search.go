package trace

import (
	"cmp"
	"math"
	"slices"
)

// survey finds, for each phrase, the rows to which its digits and words lead.
func (w *worker) survey(p *passage) {
	const neighbours, mostRows = 3, 10
	for _, n := range p.numbers {
		n.survey(w.index, n.masses)
	}
	at := 0
	for _, ph := range p.phrases {
		ph.echoes, ph.tone, ph.adjustment = w.echoesOf(ph.Words), toneOfWords(ph.Words), adjustmentOfWords(ph.Words)
		for _, n := range p.numbers[max(0, at-neighbours):min(len(p.numbers), at+min(len(ph.numbers), 8)+neighbours)] {
			weight := -math.Log(n.chance)
			if n.phrase != ph {
				weight /= 2
			}
			for _, c := range n.matches {
				w.pointTo(w.cells[c].row, weight*min(1, 0.3+n.masses.fit(w.cells[c].class)))
			}
		}
		w.pointByWords(ph)
		ph.rows, at = w.takeBest(mostRows), at+len(ph.numbers)
	}
}

// pointByWords adds the evidence of a phrase's words. A term that many rows have
// leads to none of them, but chooses among those to which something else leads.
func (w *worker) pointByWords(ph *phrase) {
	evidenceOf := func(e *echo) float64 { return 2 * e.strength() * min(3, w.terms[e.term].rarity) }
	common := &w.setting.echoes
	common.clear()
	for _, e := range ph.echoes {
		rows := w.terms[e.term].rows
		if len(rows) > mostRowsOfTerm {
			*common.at(e.term) = e
			continue
		}
		for _, r := range rows {
			w.pointTo(r, evidenceOf(&e))
		}
	}
	for _, r := range w.scored {
		for _, t := range w.rows[r].terms {
			if e := common.find(t); e != nil {
				w.scores[r] += evidenceOf(e)
			}
		}
	}
}

func (w *worker) pointTo(row int32, evidence float64) {
	if w.scores[row] == 0 {
		w.scored = append(w.scored, row)
	}
	w.scores[row] += evidence + 1e-9
}

// takeBest returns the rows with the highest scores, and clears all scores.
func (w *worker) takeBest(most int) (best []int32) {
	for _, row := range w.scored {
		if len(best) < most || w.scores[row] > w.scores[best[most-1]] {
			at, _ := slices.BinarySearchFunc(best, w.scores[row], func(r int32, score float64) int { return cmp.Or(cmp.Compare(score, w.scores[r]), -1) })
			best = slices.Insert(best, at, row)
			best = best[:min(len(best), most)]
		}
	}
	for _, row := range w.scored {
		w.scores[row] = 0
	}
	w.scored = w.scored[:0]
	return best
}

// mostCandidates bounds the results that are weighed for one number. Fewer are
// weighed among very many, where those that nothing points to could never be identified.
const mostCandidates, fewerCandidates, manyResults = 700, 160, 5000

// rowsFor lists the rows in which a phrase's sources may lie, likeliest first, and holds those that anything points to.
func (w *worker) rowsFor(c *company, i int, expected [][]option) []int32 {
	budget := mostCandidates
	if len(w.cells) > manyResults {
		budget = fewerCandidates
	}
	offer := func(row int32) {
		if w.scores[row] == 0 && budget > 0 {
			w.pointTo(row, 1)
			budget -= int(w.rows[row].to - w.rows[row].from)
		}
	}
	for _, options := range expected {
		for _, o := range options {
			offer(w.cells[o.cell].row)
		}
	}
	nearby := c.phrases[max(0, i-2):min(len(c.phrases), i+3)]
	var anchored []int32
	for _, ph := range nearby {
		for _, n := range ph.numbers {
			for _, a := range n.earlier.anchors {
				anchored = append(anchored, w.cells[a].row)
				offer(w.cells[a].row)
			}
		}
		if len(ph.rows) > 0 {
			offer(ph.rows[0])
		}
	}
	for _, row := range c.phrases[i].rows {
		offer(row)
	}
	w.held.clear()
	for _, row := range w.scored {
		w.held.at(row)
	}
	for distance := int32(1); distance < 16; distance++ {
		for _, row := range anchored {
			block := w.rows[row].block
			offer(max(w.blockRows[block], row-distance))
			offer(min(w.blockRows[block+1]-1, row+distance))
		}
	}
	for _, row := range w.citedRows[:min(len(w.citedRows), mostCandidates)] {
		if c.IsSummary {
			offer(row)
		}
	}
	for _, row := range anchored {
		for _, way := range [...]int32{1, -1} {
			for other := row; budget > 0 && 0 <= other && int(other) < len(w.rows) && w.fileOf(other) == w.fileOf(row); other += way {
				offer(other)
			}
		}
	}
	for row := 0; row < len(w.rows) && budget > 0 && len(w.cells) <= manyResults; row++ {
		offer(int32(row))
	}
	rows := slices.Clone(w.scored)
	w.takeBest(1)
	return rows
}
