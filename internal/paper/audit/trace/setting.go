package trace

import (
	"math"
)

// tie is a way in which another number, whose source is known, bears on the one in hand.
type tie uint8

const (
	inLine    tie = iota // it is in the same sentence, or the same row of a table
	inPassage            // in another sentence, or the same column of a table
	inWords              // it has the same words around it
	ties
)

// setting is what the words around a phrase, and the sources of the numbers tied to it, say of each term and group.
type setting struct {
	echoes        sparse[echo]
	terms, groups sparse[[ties]float64] // the share of tied numbers whose sources have each
	own           sparse[int32]         // how many numbers of the phrase have their source in a group
	scores        sparse[score]         // of blocks and columns
	beside        [2]bond               // the nearest sources before and after the phrase

	// These are for one number of the phrase.
	mates    sparse[float64] // the share of the others that have their source in a group
	parallel [2]int32        // the sources of those that play the same part in the lines before and after, or -1
}

func newSetting(x *index) setting {
	terms, groups := len(x.terms), int(x.groups)
	return setting{
		echoes: newSparse[echo](terms), terms: newSparse[[ties]float64](terms), groups: newSparse[[ties]float64](groups),
		own: newSparse[int32](groups), scores: newSparse[score](groups), mates: newSparse[float64](groups),
	}
}

// bond is a tied number's source, and how much it counts.
type bond struct {
	cell     int32
	weight   float64
	isInLine bool
}

// enterPhrase prepares the setting of a passage's phrase.
func (w *worker) enterPhrase(c *company, i int) {
	s, ph := &w.setting, c.phrases[i]
	s.echoes.clear()
	s.terms.clear()
	s.groups.clear()
	s.own.clear()
	s.scores.clear()
	for _, e := range ph.echoes {
		*s.echoes.at(e.term) = e
	}
	for _, n := range ph.numbers {
		if n.earlier.agrees() {
			for _, g := range w.cells[n.earlier.anchor()].groups {
				*s.own.at(g)++
			}
		}
	}
	w.bindNeighbours(c, i)
	// A word may mean here what it meant elsewhere, as "hypertension" may mean "ht".
	var alike []bond
	for _, word := range ph.Words {
		if uses := w.uses[word.Text]; word.IsOwn() && len(uses) <= mostUses {
			alike = alike[:0]
			for _, other := range uses {
				if other != ph {
					alike = append(alike, bond{cell: other.anchor(), weight: 1})
				}
			}
			w.bind(inWords, alike, 1.5)
		}
	}
}

func (w *worker) bindNeighbours(c *company, i int) {
	const farthest = 8
	var bonds [ties][]bond
	s, first := &w.setting, c.phrases[i].numbers[0]
	s.beside = [2]bond{{cell: -1}, {cell: -1}}
	for j := max(0, i-farthest); j < min(len(c.phrases), i+farthest+1); j++ {
		other := c.phrases[j]
		if j == i || other.anchor() < 0 {
			continue
		}
		b := bond{other.anchor(), 1 / math.Sqrt(math.Abs(float64(j-i))), first.isInLineWith(other.numbers[0])}
		if j < i || s.beside[1].cell < 0 {
			s.beside[bit(j > i)] = b
		}
		if b.isInLine {
			bonds[inLine] = append(bonds[inLine], b)
		} else if c.Table == nil {
			bonds[inPassage] = append(bonds[inPassage], b)
		}
	}
	if c.Table != nil {
		for _, other := range nearest(c.slots[c.slotOf(first)], first, farthest) {
			bonds[inPassage] = append(bonds[inPassage], bond{cell: other.earlier.anchor(), weight: 1})
		}
	}
	w.bind(inLine, bonds[inLine], 0.5)
	w.bind(inPassage, bonds[inPassage], 0.5)
}

// isInLineWith reports whether two numbers of a passage are in one sentence, or one row of a table.
func (n *number) isInLineWith(other *number) bool {
	if n.Cell != nil {
		return n.phrase.Line == other.phrase.Line
	}
	return n.Slot.Column == other.Slot.Column
}

// bind records the share of some bonds that each term and group has. A few bonds say less than many, by the given doubt.
func (w *worker) bind(by tie, bonds []bond, doubt float64) {
	total := doubt
	for _, b := range bonds {
		total += b.weight
	}
	for _, b := range bonds {
		c, r := &w.cells[b.cell], w.rowOf(b.cell)
		for _, g := range c.groups {
			w.setting.groups.at(g)[by] += b.weight / total
		}
		for _, terms := range [...][]int32{r.terms[:r.keys], w.columnTerms[c.column]} {
			for _, t := range terms {
				w.setting.terms.at(t)[by] += b.weight / total
			}
		}
	}
}

// enterNumber adds what is particular to one number of the phrase.
func (w *worker) enterNumber(c *company, n *number) {
	s, mates := &w.setting, n.phrase.numbers
	s.mates.clear()
	for _, other := range mates {
		// The first number is found by its words, and the chain then brings in the rest.
		if other != n && n != mates[0] && other.earlier.agrees() {
			for _, g := range w.cells[other.earlier.anchor()].groups {
				*s.mates.at(g) += 1 / float64(len(mates)-1)
			}
		}
	}
	for side := range s.parallel {
		s.parallel[side] = -1
		if other := c.at[spot{n.phrase.Line + 2*side - 1, c.slotOf(n)}]; other != nil {
			s.parallel[side] = other.earlier.anchor()
		}
	}
}

// The places where a result may be told besides: a passage of each genre, the same passage, or the same line.
const (
	samePassage = genres + iota
	sameLine
	places
)

// tellings marks where else the manuscript gives a result. A summary repeats what is given elsewhere, but a sentence seldom does.
func (t *tracer) tellings(n *number, cell int32) (told [places]bool) {
	for _, other := range t.citers[cell] {
		switch p := other.phrase.passage; {
		case other == n, other.useOf(cell) != n.useOf(cell):
		case p != n.phrase.passage:
			told[p.genre()] = true
		case n.isInLineWith(other):
			told[sameLine] = true
		default:
			told[samePassage] = true
		}
	}
	return told
}
