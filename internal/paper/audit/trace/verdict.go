package trace

import (
	"math"
	"slices"

	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/quantity"
)

// verdictWeights correct the probability of an account by what the chain cannot see, or sees too sharply.
type verdictWeights struct {
	Claim    [claims]accountWeights
	Slip     [7]float64
	Distance [3][6]float64
	Noise    [3]float64
	Doubt    [6]float64
}

// accountWeights are the weights for the accounts of one claim.
type accountWeights struct {
	LogProbability, Probability, Blind float64
	LogSized, Sized, SurelySized       float64

	Standing [mention.Constant + 1][genres]float64
	Kind     [quantity.Kinds]float64
	Form     [forms]float64
	Told     [genres][places][2]float64

	Round, Few, Fit, Unnamed, Stale, Held, LaidOut, Fellows, Mixed, Fall float64
	Coverage, Agreement, Wrongness                                       float64
	Missing, Around                                                      [2]float64
}

// logOf is the logarithm of a probability. It is bounded, as the model is rough.
func logOf(p float64) float64 { return math.Log(p + 1e-4) }

// surely grows as a probability nears 1, and is bounded likewise.
func surely(p float64) float64 { return -math.Log(1.003 - p) }

// scoreAccount weighs one account of a number, given the last reading of all the others.
func (j *judge) scoreAccount(n *number, a *account) score {
	by, s := &fitted().Verdict.Claim[a.claim], j.newScore()
	s.sum = logOf(a.probability)
	if n.isCopy {
		return s // its words leave no doubt
	}
	s.add(&by.LogProbability, logOf(a.probability))
	s.add(&by.Probability, a.probability)
	s.add(&by.Blind, surely(a.blind))
	s.add(&by.LogSized, logOf(a.sized))
	s.add(&by.Sized, a.sized)
	s.add(&by.SurelySized, surely(a.sized))
	if a.claim == sourceless {
		return s
	}
	genre, holders := n.phrase.passage.genre(), j.holders(n, a)
	s.add(&by.Standing[n.Standing][genre], 1)
	s.add(&by.Kind[n.Kind], 1)
	s.add(&by.Form[a.reading.Form], 1)
	s.addIf(&by.Round, n.isRound())
	s.addIf(&by.Few, n.isFew())
	s.add(&by.Fit, math.Log(a.fit))
	s.add(&by.Stale, a.stale/a.probability)
	s.addIf(&by.Unnamed, j.isUnnamed(n, a))
	s.add(&by.Held, math.Sqrt(float64(holders)))
	s.add(&by.LaidOut, a.laidOut)
	s.add(&by.Fellows, math.Sqrt(j.fellows(n, a)))
	s.addIf(&by.Mixed, !n.Follows() && slices.ContainsFunc(n.phrase.numbers, func(other *number) bool {
		return other != n && other.IsEnd() && other.belief.agrees() && (other.belief.right.reading.Form == Negated) != (a.reading.Form == Negated)
	}))
	s.addIf(&by.Fall, a.reading.Form == Negated && n.phrase.numbers[0].IsDecrease)
	for where, isTold := range j.tellings(n, a.cell) {
		s.addIf(&by.Told[genre][where][bit(n.isRepeated() || j.cells[a.cell].class.isWhole)], isTold)
	}
	j.scoreManuscript(&s, by, n, j.isPlaced(n, a, 1))
	if a.claim == unequal {
		j.scoreMistake(&s, n, a)
	}
	return s
}

// scoreManuscript weighs how the rest of the manuscript fares. The more is missing, the likelier
// a near miss is from a like result that is not at hand. The more is wrong, the likelier this is too.
func (j *judge) scoreManuscript(s *score, by *accountWeights, n *number, isHeld bool) {
	const neighbours = 10
	wrong, around := j.disagreeing, guess(0, 1)
	for _, own := range n.phrase.numbers {
		if own.showsMissing() {
			wrong.add(-one(own.belief.disagrees()), -1)
		}
	}
	for _, other := range n.phrase.passage.around(n, neighbours) {
		if other.phrase != n.phrase && other.Standing < mention.Whole {
			around.add(1-other.belief.sourced, 1)
		}
	}
	s.add(&by.Coverage, math.Log(j.coverage+0.01))
	s.add(&by.Agreement, min(0, math.Log(2*j.agreeing.value())))
	s.add(&by.Wrongness, math.Log(wrong.value()/leastRate))
	s.add(&by.Missing[bit(isHeld)], math.Log1p(100*j.missingBeside(n.phrase)))
	s.add(&by.Around[bit(isHeld)], around.value())
}

// scoreMistake weighs how a wrong number differs from its source, and what else would explain that.
func (j *judge) scoreMistake(s *score, n *number, a *account) {
	by, x := &fitted().Verdict, j.valueOf(a)
	steps := n.stepsFrom(x)
	for i, holds := range [...]bool{n.rounds(-x), n.rounds(-x) && n.HasDirection && n.x > 0, x*n.x < 0, n.isTransposed(x), n.slips(x) > 0, steps <= 1, steps <= 4} {
		s.addIf(&by.Slip[i], holds)
	}
	distance := n.distanceFrom(x)
	for i, limit := range [...]float64{0.02, 0.06, 0.15, 0.3, 0.6, 1.5} {
		s.addIf(&by.Distance[bit(n.Kind == quantity.P)+2*bit(n.isWhole && j.cells[a.cell].class.isWhole && n.Kind != quantity.P)][i], distance < limit)
	}
	for i, limit := range [...]float64{0.1, 0.3, 0.8} {
		s.addIf(&by.Noise[i], math.Abs(x-n.x) < limit*j.cells[a.cell].noiseOf(a.reading))
	}
	for i, holds := range [...]bool{n.phrase.numbers[0].Standing >= mention.Variant, j.isTaken(n, a), j.isRetold(n, a), n.isBlamedTwice(a), j.isFarFetched(n, a), j.isOtherReading(n, a)} {
		s.addIf(&by.Doubt[i], holds)
	}
}

// fellows is how many other numbers of a phrase are probably mistakes for results in the row of an account.
func (j *judge) fellows(n *number, a *account) (count float64) {
	for _, other := range n.phrase.numbers {
		if wrong := &other.belief.wrong; other != n && j.cells[wrong.cell].row == j.cells[a.cell].row {
			count += wrong.probability
		}
	}
	return count
}

// isNamedBy reports whether the words around a number name one of some terms that few results have.
func (j *judge) isNamedBy(n *number, terms []int32) bool {
	return slices.ContainsFunc(n.phrase.echoes, func(e echo) bool {
		use := &j.terms[e.term]
		return use.isParticular && e.strength()*min(1, use.rarity/2) >= 0.3 && slices.Contains(terms, e.term)
	})
}

// isUnnamed reports whether the words around a number name neither the row nor the column of an account.
func (j *judge) isUnnamed(n *number, a *account) bool {
	return !j.isNamedBy(n, j.rowOf(a.cell).terms) && !j.isNamedBy(n, j.columnTerms[j.cells[a.cell].column])
}
