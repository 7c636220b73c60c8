package trace

import (
	"math"
	"slices"

	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/quantity"
)

// aptnessWeights weigh how well a result suits a number, apart from its digits.
// An index of [2] is by a condition, which the clue's line names.
type aptnessWeights struct {
	// Of the terms of a result's label, heading and title.
	Echo, RareEcho                  [positions][mention.Nearnesses]float64
	Likeness                        [likenesses]float64
	ShortEcho, NumberEcho, KindEcho [positions]float64
	RemarkEcho, Echoes, Length      [positions]float64
	Unechoed                        [positions][2]float64

	// Of where the other numbers came from.
	TiedTerm      [2][ties][inTitle]float64
	TiedGroup     [2][ties][levels]float64
	Mate          [2][levels]float64
	Uncited, Size [levels]float64
	Retold        [genres][places][2]float64
	Repeated      [2]float64
	Order         [2][2][6]float64
	Next          [2][4]float64
	Expected      [2]float64

	// Of the result itself.
	Kinds  [quantity.Kinds][quantity.Kinds]float64
	Kind   [quantity.Kinds]float64
	Wholes [2][2]float64
	Tone   [tones][2]float64

	Fit, Symbol, OtherSymbol, Incomplete, Sample, Contradicted float64
	Trivial, Intercept, Coarse, Bound, NoPercentage            float64

	// Of having no source.
	None        [mention.Constant + 1][genres]float64
	NoneKind    [quantity.Kinds]float64
	NoneLink    [mention.Tight + 1]float64
	NoneMissing [2][2]float64

	NoneRound, NoneDigits, NoneAlone, NoneCoverage float64
}

// span brings the logarithm of a count or a rarity near 1, where the other clues lie.
const span = 3

// scoreTerms weighs how well the terms in one position go with the setting. The first few are names, and the rest are remarks.
func (w *worker) scoreTerms(s *score, c *company, at position, terms []int32, names int) {
	by := &fitted().Aptness
	var strength float64
	var unechoed [2]float64
	var tied [ties]float64
	for k, t := range terms {
		use, e := &w.terms[t], w.setting.echoes.find(t)
		if e != nil {
			w.scoreEcho(s, e, k >= names)
			strength += e.strength()
		} else if use.isParticular && k < names {
			// A term that the manuscript has elsewhere is missed more than an abbreviation that it never has.
			unechoed[bit(use.isSpoken)]++
		}
		if shares := w.setting.terms.find(t); shares != nil && (e == nil || !e.IsOwn()) {
			for i, share := range shares {
				tied[i] += min(1, share*share) * use.rarity / span
			}
		}
	}
	s.add(&by.Echoes[at], math.Log1p(2*strength))
	s.add(&by.Length[at], math.Log1p(float64(len(terms))))
	for i, count := range unechoed {
		s.add(&by.Unechoed[at][i], math.Sqrt(count))
	}
	for i := 0; i < len(tied) && at != inTitle; i++ {
		s.add(&by.TiedTerm[bit(c.Table != nil)][i][at], math.Sqrt(tied[i]))
	}
}

func (w *worker) scoreEcho(s *score, e *echo, isRemark bool) {
	by, use, strength := &fitted().Aptness, &w.terms[e.term], e.strength()
	at := use.position
	s.add(&by.Echo[at][e.Nearness], e.share())
	s.add(&by.RareEcho[at][e.Nearness], e.share()*use.rarity/span)
	s.add(&by.Likeness[e.likeness], strength)
	s.add(&by.RemarkEcho[at], one(isRemark)*strength)
	switch {
	case use.text[0] <= '9':
		s.add(&by.NumberEcho[at], strength)
	case len(use.text) < shortestStem:
		s.add(&by.ShortEcho[at], strength)
	case !use.isParticular && at != inTitle:
		s.add(&by.KindEcho[at], strength)
	}
}

// scoreGroup weighs whether other numbers have their sources in a group, above all those that are tied to this one.
func (w *worker) scoreGroup(s *score, c *company, l level, group int32) {
	by, size := &fitted().Aptness, float64(w.sizes[group])
	if shares := w.setting.groups.find(group); shares != nil {
		for i, tied := range shares {
			if tied > 0 {
				s.add(&by.TiedGroup[bit(c.Table != nil)][i][l], math.Log1p(min(1, tied*tied)*float64(len(w.cells))/size)/span)
			}
		}
	}
	cited := w.cited[group]
	if own := w.setting.own.find(group); own != nil {
		cited -= *own
	}
	s.addIf(&by.Uncited[l], cited == 0 && !w.isFirst)
	s.add(&by.Size[l], math.Log(size)/span-1)
}

// scoreRow weighs what all the cells of a row share.
func (w *worker) scoreRow(c *company, number int32) score {
	by, s, r := &fitted().Aptness, w.newScore(), &w.rows[number]
	groups := &w.cells[r.from].groups
	s.include(w.setting.scores.cached(groups[sameBlock], func() score {
		block := w.newScore()
		w.scoreTerms(&block, c, inTitle, w.blockTerms[r.block], 0)
		w.scoreGroup(&block, c, sameBlock, groups[sameBlock])
		w.scoreGroup(&block, c, sameFile, groups[sameFile])
		return block
	}))
	w.scoreTerms(&s, c, inLabel, r.terms, r.keys)
	w.scoreGroup(&s, c, sameRow, groups[sameRow])
	w.scoreGroup(&s, c, sameLabel, groups[sameLabel])
	s.addIf(&by.Intercept, slices.ContainsFunc(r.terms[:r.keys], func(t int32) bool { return isIntercept(w.terms[t].text) && w.setting.echoes.find(t) == nil }))
	// The text tends to go through the output in its order.
	for side, other := range w.setting.beside {
		if other.cell < 0 || c.Table != nil {
			continue
		}
		o, way := &w.cells[other.cell], int32(1-2*side)
		rows, blocks, isInFile := (number-o.row)*way, (r.block-w.rows[o.row].block)*way, o.groups[sameFile] == groups[sameFile]
		for i, holds := range [...]bool{rows == 0, blocks == 0 && rows == 1, blocks == 0 && rows > 0, blocks == 0, isInFile && blocks == 1, isInFile && blocks > 0} {
			s.addIf(&by.Order[side][bit(other.isInLine)][i], holds)
		}
	}
	return s
}

// isIntercept reports whether a word labels a row that every model has, and that few papers report.
func isIntercept(word string) bool {
	switch word {
	case "intercept", "cons", "const", "constant", "residual", "residuals":
		return true
	}
	return false
}

// scoreCell weighs a result as the source of a number, given the score of its row.
func (w *worker) scoreCell(c *company, n *number, k *candidate, ofRow score) score {
	s, v := w.newScore(), &w.cells[k.cell]
	if n.isCopy {
		return s // its words leave no doubt
	}
	s.include(ofRow)
	s.include(w.setting.scores.cached(v.groups[sameColumn], func() score {
		column, terms := w.newScore(), w.columnTerms[v.column]
		w.scoreTerms(&column, c, inHeading, terms, len(terms))
		w.scoreGroup(&column, c, sameColumn, v.groups[sameColumn])
		return column
	}))
	w.scorePlace(&s, c, n, k)
	w.scoreValue(&s, c, n, k)
	return s
}

// scorePlace weighs where a result lies, seen from the sources of the other numbers.
func (w *worker) scorePlace(s *score, c *company, n *number, k *candidate) {
	by, v, inTable := &fitted().Aptness, &w.cells[k.cell], bit(c.Table != nil)
	for l, g := range v.groups {
		if share := w.setting.mates.find(g); share != nil {
			s.add(&by.Mate[inTable][l], *share)
		}
	}
	if w.cited[v.groups[sameRow]] > 0 {
		told := w.tellings(n, k.cell)
		for where, isTold := range told {
			s.addIf(&by.Retold[c.genre()][where][bit(n.isRepeated() || v.class.isWhole)], isTold)
		}
		if c.IsSummary && (told[body] || told[table]) {
			s.add(&by.Repeated[bit(n.isRepeated())], w.repeatedBeside(n.phrase))
		}
	}
	for side, other := range w.setting.parallel {
		if other >= 0 {
			o, way := &w.cells[other], int32(1-2*side)
			rows, isInColumn := (v.row-o.row)*way, o.column == v.column
			for i, holds := range [...]bool{isInColumn && rows == 1, isInColumn && rows > 0, rows == 0 && (k.cell-other)*way > 0, isInColumn} {
				s.addIf(&by.Next[inTable][i], holds)
			}
		}
	}
	s.add(&by.Expected[inTable], k.expected)
	if n == n.phrase.numbers[0] {
		// Someone who types an interval or a p-value usually has it beside the estimate.
		for _, other := range n.phrase.numbers[1:min(len(n.phrase.numbers), 6)] {
			s.addIf(&by.Incomplete, other.Link == mention.Tight && other.Follows() && other.Kind != quantity.DF && other.masses.groups[v.groups[sameRow]] < 0.25)
		}
	}
}

// scoreValue weighs whether a result is the sort of thing that a number's name and words describe.
func (w *worker) scoreValue(s *score, c *company, n *number, k *candidate) {
	by, v := &fitted().Aptness, &w.cells[k.cell]
	s.add(&by.Kinds[n.Kind][v.Kind], 1)
	s.add(&by.Kind[v.Kind], 1)
	s.add(&by.Wholes[bit(n.isWhole)][bit(v.class.isWhole)], 1)
	s.add(&by.Fit, math.Log(k.fit)/span)
	s.addIf(&by.Symbol, n.Symbol != "" && v.Symbol == n.Symbol)
	s.addIf(&by.OtherSymbol, n.Symbol != "" && v.Symbol != "" && v.Symbol != n.Symbol)
	s.addIf(&by.Sample, v.X == w.largestSample && n == c.numbers[0]) // a passage often opens with that
	s.addIf(&by.Contradicted, w.contradicts(n.phrase, k.cell))
	s.addIf(&by.Trivial, v.X == 0 || v.X == 1)
	s.addIf(&by.Coarse, !v.IsBound && !n.InPercent && v.High-v.Low > 1.5*n.unit)
	s.addIf(&by.Bound, v.Kind == quantity.P && !n.isBound() && (v.IsBound || v.X < n.unit/2))
	s.addIf(&by.NoPercentage, n.InPercent && (math.Abs(v.X) > 100 || v.class.isWhole))
	if said := n.phrase.tone; said != 0 && c.Table == nil {
		found := w.toneOf(v)
		for i := range tones {
			s.addIf(&by.Tone[i][0], said.has(i) && found.has(i))
			s.addIf(&by.Tone[i][1], said.has(i) && found.has(opposite(i)))
		}
	}
}

// scoreNone weighs having no source at all.
func (w *worker) scoreNone(c *company, n *number) score {
	by, s := &fitted().Aptness, w.newScore()
	if n.isCopy || n.Standing == mention.Constant {
		return s
	}
	s.add(&by.None[n.Standing][c.genre()], 1)
	s.add(&by.NoneKind[n.Kind], 1)
	s.add(&by.NoneLink[n.Link], 1)
	s.addIf(&by.NoneRound, n.isRound())
	s.add(&by.NoneDigits, float64(min(4, n.Precision())-2))
	s.addIf(&by.NoneAlone, len(n.phrase.numbers) == 1)
	s.add(&by.NoneCoverage, -math.Log(max(0.01, c.coverage)))
	s.add(&by.NoneMissing[bit(n.Standing <= mention.Bare)][bit(n.Link == mention.Tight)], math.Log1p(100*w.missingBeside(n.phrase)))
	return s
}
