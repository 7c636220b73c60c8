package trace

import (
	"math"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/quantity"
)

// The probabilities that verdicts need.
const (
	sureOfMatch = 0.9
	sureOfError = 0.8
	// More is needed if only its digits choose the source of a number that stands alone.
	sureOfLone = 0.9
	// Less will do if the rest of a phrase shows the row: by agreeing with it, or by being surely from an earlier run of it.
	sureOfHeld, sureOfFellow = 0.55, 0.35
	suspected                = 0.25 // for a hint, which is no verdict
	// leastShare is the part of a wrong number's probability that one value must have, to be named as its source.
	leastShare = 0.4
)

func (t *tracer) outcomes() (outcomes []Outcome) {
	// A few numbers that fit, in a manuscript of which nothing else does, are a coincidence.
	const fewest, leastCoverage = 8, 0.05
	j := t.newJudge()
	for _, p := range t.passages {
		for _, ph := range p.phrases {
			start := len(outcomes)
			for _, n := range ph.numbers {
				outcomes = append(outcomes, Outcome{Mention: n.Mention})
			}
			if len(t.citations) >= fewest || t.coverage >= leastCoverage {
				j.decide(ph, outcomes[start:])
			}
		}
	}
	return outcomes
}

// judge holds what the last reading shows of the whole manuscript, for the verdict on each number.
type judge struct {
	*tracer
	doubtful, typed map[int32]int         // how many of each block's cells might be records, and how many of those are typed
	byLabel         map[int32][]*number   // in the body of the text, by the label of their source
	columns         map[tableColumn]share // how much of each column of a table does not agree
}

type tableColumn struct {
	*passage
	column int
}

func (t *tracer) newJudge() *judge {
	const mostAlike = 64
	j := &judge{tracer: t, doubtful: map[int32]int{}, typed: map[int32]int{}, byLabel: map[int32][]*number{}, columns: map[tableColumn]share{}}
	for i := range t.rows {
		r := &t.rows[i]
		for c := r.from; c < r.to && r.IsDoubtful; c++ {
			j.doubtful[r.block]++
			j.typed[r.block] += min(1, t.citations[c])
		}
	}
	for _, p := range t.passages {
		for _, n := range p.numbers {
			b := &n.belief
			if column := (tableColumn{p, n.Slot.Column}); p.Table != nil {
				j.columns[column] = share{j.columns[column].part + one(!b.agrees()), j.columns[column].whole + 1}
			}
			if !b.agrees() {
				continue
			}
			if label := t.cells[b.anchor()].groups[sameLabel]; p.genre() == body && len(j.byLabel[label]) < mostAlike {
				j.byLabel[label] = append(j.byLabel[label], n)
			}
		}
	}
	return j
}

// finding is the likeliest account of one claim, and how probable the claim is.
type finding struct {
	*account
	ofClaim, ofAccount float64
}

// findingsOf weighs the accounts of a number against one another.
func (j *judge) findingsOf(n *number) (findings [claims]finding) {
	accounts := n.belief.accounts
	shares := make([]float64, len(accounts))
	for i := range accounts {
		shares[i] = math.Exp(j.scoreAccount(n, &accounts[i]).sum)
	}
	normalise(shares)
	for i, share := range shares {
		f := &findings[accounts[i].claim]
		if f.ofClaim += share; share > f.ofAccount {
			f.account, f.ofAccount = &accounts[i], share
		}
	}
	return findings
}

// decide names the source of each number of a phrase if one account of it is sure enough, and nothing speaks against that.
func (j *judge) decide(ph *phrase, outcomes []Outcome) {
	findings := lists.Map(ph.numbers, j.findingsOf)
	var staleRows []int32
	for i, n := range ph.numbers {
		if wrong := findings[i][unequal]; j.isFault(n, wrong, nil) && wrong.isStale() {
			staleRows = append(staleRows, j.cells[wrong.cell].row)
		}
	}
	for i, n := range ph.numbers {
		o, right, wrong := &outcomes[i], findings[i][equal], findings[i][unequal]
		if limit := j.limitIn(n, staleRows); limit != nil {
			wrong = finding{limit, 1 - right.ofClaim, 1 - right.ofClaim}
		}
		switch {
		case n.Standing == mention.Constant:
		case right.ofClaim >= sureOfMatch && !j.isMisplaced(n, right, wrong) && !j.isOtherKind(n, right.account):
			if j.mayConfirm(right.cell) && !n.isDoubled() {
				o.Source, o.Agrees = j.sourceOf(right.cell, right.reading), true
			}
		case j.isFault(n, wrong, staleRows):
			o.Source, o.IsStale, o.HasRivals = j.sourceOf(wrong.cell, wrong.reading), wrong.isStale(), 2*wrong.ofAccount <= wrong.ofClaim
			if !o.IsStale {
				o.Twin = j.twinOf(n, wrong.account)
			}
		case wrong.ofClaim >= suspected && j.mayBeBlamed(n, wrong) && !j.isFarFetched(n, wrong.account):
			o.Suspect = j.sourceOf(wrong.cell, wrong.reading)
		}
	}
}

// limitIn returns the account by which a limit is of one of some rows, or nil. The limits of a stale estimate belong to its row.
func (j *judge) limitIn(n *number, rows []int32) *account {
	for i := range n.belief.accounts {
		if a := &n.belief.accounts[i]; n.IsEnd() && a.claim == unequal && a.fit > 0.5 && slices.Contains(rows, j.cells[a.cell].row) {
			return a
		}
	}
	return nil
}

// mayBeBlamed reports whether a number may be the manuscript's own, and has a source that could be named.
func (j *judge) mayBeBlamed(n *number, wrong finding) bool {
	return wrong.account != nil && n.Standing < mention.Background && j.isQuotable(wrong.cell)
}

// isPlaced reports whether the layout of a table, the words of a report, or so many other numbers of its phrase, point to an account of a number.
func (j *judge) isPlaced(n *number, a *account, holders int) bool {
	return (n.Cell != nil || n.isCopy) && a.laidOut > 0.9 || j.holders(n, a) >= holders
}

// isMisplaced reports whether a number equals one result while its company points to another of its kind.
func (j *judge) isMisplaced(n *number, right, wrong finding) bool {
	const timesLikelier = 9
	return wrong.account != nil && wrong.fit > 0.3 && wrong.blind > max(0.5, timesLikelier*right.blind) && j.isPlaced(n, wrong.account, 1)
}

// isOtherKind reports whether nothing but its digits ties a number to a result that is never typed so, as a z is not as a ratio.
func (j *judge) isOtherKind(n *number, a *account) bool {
	const never = 0.002
	v := &j.cells[a.cell]
	return quantity.Fit(n.Kind, v.Kind) < never && !j.isPlaced(n, a, 1) && !j.isNamedBy(n, j.columnTerms[v.column]) && n.chance > 0.001 && v.Kind.Follows()
}

// isFault reports whether a number is surely wrong, given the rows of which its phrase is surely an earlier run.
func (j *judge) isFault(n *number, wrong finding, staleRows []int32) bool {
	if !j.mayBeBlamed(n, wrong) || wrong.ofAccount < leastShare*wrong.ofClaim || !j.mayAccuse(n, wrong.account) {
		return false
	}
	sureness, a := sureOfError, wrong.account
	switch {
	case slices.Contains(staleRows, j.cells[a.cell].row):
		sureness = sureOfFellow
	case j.cells[a.cell].IsDerived, j.isOneOfMany(n, a):
		return false // only the rest of its phrase could show that this is its source
	case a.blind > 0.99 && a.fit > 0.5 && j.isPlaced(n, a, 2):
		return true // its company leaves no doubt, whatever else it equals
	case j.holders(n, a) > 1:
		sureness = sureOfHeld
	case a.blind < 0.5 && n.isAlone() && n.slips(j.valueOf(a)) == 0:
		sureness = sureOfLone
	}
	return 1-wrong.ofClaim <= (1-sureness)/j.caution(n, a)
}

func (n *number) isAlone() bool { return n.Cell == nil && len(n.phrase.numbers) == 1 }

// caution is how many times surer a fault must be, for what is missing from the output. A near miss
// may then come from a like result that is not at hand, unless other numbers show that this is its own.
func (j *judge) caution(n *number, a *account) float64 {
	const usual, steepness = 0.03, 60
	if j.isPlaced(n, a, 2) || n.isTransposed(j.valueOf(a)) {
		return 1
	}
	return 1 + steepness*max(0, j.missingBeside(n.phrase)-usual)
}

// mayConfirm reports whether a result that a number equals may be named. Where nearly all is wrong, any match is luck.
func (j *judge) mayConfirm(c int32) bool {
	const mostWrongPerRight = 4
	return j.disagreeing.value() <= mostWrongPerRight*j.agreeing.value() && (j.isQuotable(c) || j.cells[c].IsComputed() || j.rowOf(c).IsShown)
}

// isDoubled reports whether another number of the same sentence or row equals the same result. One of them
// may have been pasted, and its own result is then nearly as likely. Only a count is meant to repeat.
func (n *number) isDoubled() bool {
	return !n.isRepeated() && !n.isWhole && slices.ContainsFunc(n.phrase.passage.around(n, 8), func(other *number) bool {
		right := &other.belief.right
		return other != n && n.isInLineWith(other) && other.Text == n.Text && right.probability > 0.1 && right.cell == n.belief.right.cell && n.belief.right.blind < 0.5
	})
}

func (a *account) isStale() bool { return a.stale > a.probability/2 }

func (t *tracer) sourceOf(c int32, reading Reading) *Source {
	r := t.rowOf(c)
	return &Source{t.blocks[r.block], r.Row, t.cells[c].Value, reading}
}

// isQuotable reports whether a cell's value may be shown. One that might be a
// private record may be, if the manuscript prints a third of such cells in its block.
func (j *judge) isQuotable(c int32) bool {
	r := j.rowOf(c)
	return !r.IsDoubtful || r.IsTally || 3*j.typed[r.block] >= j.doubtful[r.block]
}

// twinOf returns the result that a wrong number was probably copied from: one
// that it equals, of the same kind and in the row, column or label of its source.
func (t *tracer) twinOf(n *number, a *account) *Source {
	source, masses := &t.cells[a.cell], n.masses
	var twin *Source
	best := levels
	for _, c := range n.matches {
		other := &t.cells[c]
		for l := range min(best, sameBlock) {
			if other.groups[l] != source.groups[l] || t.rowOf(c).IsDoubtful || l != sameRow && masses.fit(other.class) < 0.3 || float64(masses.groups[other.groups[l]])*n.chance > 0.5 {
				continue
			}
			for _, form := range [...]Form{a.reading.Form, AsItIs, Exponentiated} {
				if e := n.weigh(other, formOf(form, other), 0); e.right > 0 && l < best {
					twin, best = t.sourceOf(c, Reading{formOf(form, other), e.scale, n.Units}), l
				}
			}
		}
	}
	return twin
}
