package check

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"mkreport/internal/judge/verdict"
	"mkreport/internal/report/engine"
	"mkreport/internal/report/formula/syntax"
	"mkreport/stats/montecarlo"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

type judge struct {
	*Checker
	base    *engine.Evaluator
	batches []*engine.Evaluator // shared by all checks
}

// quantity recomputes a number in some variant of the study.
type quantity func(*engine.Evaluator) (wide.Number, error)

var errUndefined = errors.New("undefined")

func numberOf(recompute func(*engine.Evaluator) (result.Value, error)) quantity {
	return func(e *engine.Evaluator) (wide.Number, error) {
		value, err := recompute(e)
		x, ok := value.Number()
		if err == nil && !ok {
			err = errUndefined
		}
		return x, err
	}
}

func (j *judge) judge(c *Check) error {
	x, defined := c.Computed.Number()
	switch {
	case !defined:
		c.Verdict, c.Working = verdict.Differs, "The value is missing."
		if reason := c.Computed.Reason(); reason != "" {
			c.Working = "The value is undefined: " + reason + "."
		}
		return nil
	case c.Statement:
		return j.judgeStatement(c, !x.IsZero())
	}
	standardError, err := j.standardError(c.expr, c.Computed, numberOf(c.recompute))
	if err != nil {
		return err
	}
	finding, err := j.compare(c, c.Number, x, standardError, numberOf(c.recompute))
	c.Verdict = finding.Verdict
	if finding.Low != finding.High {
		c.Low, c.High = result.Number(finding.Low), result.Number(finding.High)
	}
	switch {
	case standardError.IsZero() && c.Verdict == verdict.Undecided:
		c.Working = tooManyInputs
	case standardError.IsInf():
		c.Working = "The value is simulated, and its error cannot be estimated: there are too few draws, or a few of them outweigh the rest."
	case !standardError.IsZero():
		c.Working = fmt.Sprintf("The value is simulated, with a standard error of %v.", printed.Significant(standardError, 2))
	}
	return err
}

// judgeStatement asks whether a statement holds or fails by more than a
// simulation's error, and whether a false one could hold within its inputs' rounding.
func (j *judge) judgeStatement(c *Check, holds bool) error {
	c.Verdict = verdict.Differs
	if holds {
		c.Verdict = verdict.Matches
	}
	if holds && !j.base.MayBeSimulated(c.expr) {
		return nil
	}
	expr := c.expr.Margin()
	margin := numberOf(func(e *engine.Evaluator) (result.Value, error) {
		value, err := e.Scalar(expr)
		if x, ok := value.Number(); err == nil && ok && !x.IsZero() {
			return value, nil
		}
		return c.recompute(e) // a tie, or a comparison of texts, is settled by the statement itself
	})
	x, err := margin(j.base)
	if err != nil {
		return fatalOnly(err)
	}
	standardError, err := j.marginError(c.expr, x, margin)
	if err != nil {
		return err
	}
	positive, _ := printed.Parse("> 0")
	finding, err := j.compare(c, positive, x, standardError, margin)
	switch finding.Verdict {
	case verdict.Consistent:
		c.Verdict, c.Working = finding.Verdict, "It holds for some inputs within their rounding."
	case verdict.Undecided:
		c.Verdict, c.Working = finding.Verdict, "It fails by less than the simulation's error."
		if standardError.IsZero() {
			c.Working = tooManyInputs
		} else if holds {
			c.Working = "It holds by less than the simulation's error."
		}
	}
	return err
}

// marginError returns the Monte Carlo error of a statement's margin x. Its own
// batches allow for sides that vary together, but only the sides show what
// batches get wrong: a total, an event that never happened, a heavy tail.
func (j *judge) marginError(statement *syntax.Expr, x wide.Number, margin quantity) (wide.Number, error) {
	var ofSides wide.Number
	for _, side := range statement.Compared() {
		recompute := func(e *engine.Evaluator) (result.Value, error) { return e.Scalar(side) }
		value, err := recompute(j.base)
		if _, ok := value.Number(); !ok || err != nil { // a text, or a side that the statement does not reach
			continue
		}
		own, err := j.standardError(side, value, numberOf(recompute))
		if err != nil {
			return own, err
		}
		ofSides = ofSides.Add(own)
		// A simulated side that no batch changes is taken for a standard error, as in
		// abs(x - 0.5) < 4 * se. The statement then allows for the error itself.
		if first, _ := recompute(j.inBatches()[0]); own.IsZero() && j.base.MayBeSimulated(side) && first == value && value.Kind() == result.KindNumber {
			return wide.Number{}, nil
		}
	}
	unanimous := true
	own, err := j.batchError(statement, result.Number(x), func(e *engine.Evaluator) (wide.Number, error) {
		y, err := margin(e)
		unanimous = unanimous && y.Sign() > 0
		return y, err
	})
	switch {
	case own.IsZero():
		return ofSides, err
	case unanimous && x.Sign() > 0 && ofSides.IsFinite(): // as for a bound that no draw can pass
		return wide.Number{}, err
	case ofSides.IsInf():
		return ofSides, err
	case statement.Root.Text == "==" && x.Sign() > 0 && !ofSides.IsZero(): // the sides are equal, but not in every batch
		return wide.New(math.Inf(1)), err
	}
	return wide.Min(own, ofSides), err
}

const tooManyInputs = "It rests on too many rounded inputs to search them all; --limit work=N allows a longer search."

func fatalOnly(err error) error {
	if engine.IsFatal(err) {
		return err
	}
	return nil
}

// compare judges a printed number against x, which is q in the study itself.
func (j *judge) compare(c *Check, claimed printed.Number, x, standardError wide.Number, q quantity) (finding verdict.Finding, err error) {
	finding.Verdict = verdict.Matches
	if !claimed.Admits(x) {
		finding, err = rounding{j.ctx, j.thorough, j.base, q}.judge(c, claimed, x)
	}
	if err != nil || standardError.IsZero() {
		return finding, err
	}
	// Of the values that rounding allows, the one nearest to the printed number counts.
	switch {
	case finding.Verdict == verdict.Undecided:
		return finding, nil
	case finding.Verdict == verdict.Consistent:
		furthest := finding.High // the value that satisfies a printed bound best
		if claimed.Side(x) > 0 {
			furthest = finding.Low
		}
		if !verdict.Supports(claimed, furthest, standardError) {
			finding.Verdict = verdict.Undecided
		}
		return finding, nil
	case claimed.Side(x) < 0:
		x = finding.High
	case claimed.Side(x) > 0:
		x = finding.Low
	}
	finding.Verdict = verdict.JudgeSimulated(claimed, x, standardError)
	return finding, nil
}

// standardError returns the Monte Carlo error of a value that rests on expr: 0 if
// it is exact, and infinite if it cannot be estimated.
func (j *judge) standardError(expr *syntax.Expr, value result.Value, q quantity) (wide.Number, error) {
	seen, err := j.batchError(expr, value, q)
	if err != nil || seen.IsInf() || !j.base.MayBeSimulated(expr) || value.Kind() != result.KindNumber {
		return seen, err
	}
	x, _ := value.Number()
	unseen, err := j.unseenError(expr, x, q)
	return wide.Max(seen, unseen), err
}

// batchError is the part of the standard error that the batches show.
func (j *judge) batchError(expr *syntax.Expr, value result.Value, q quantity) (wide.Number, error) {
	x, _ := value.Number()
	if !j.base.MayBeSimulated(expr) {
		return wide.Number{}, nil
	}
	values, exact := make([]wide.Number, montecarlo.Batches), true
	for i, batch := range j.inBatches() {
		var err error
		values[i], err = q(batch)
		if err != nil {
			return wide.New(math.Inf(1)), fatalOnly(err)
		}
		exact = exact && values[i] == x
	}
	if exact && value.Kind() == result.KindNumber && (x.IsZero() || x == wide.One) {
		// The batches also agree on an event that never or always happened.
		if draws := j.base.FewestDraws(expr); draws > 0 {
			return wide.New(unseenChance / draws), nil
		}
	}
	if exact || isNumberOfDraws(x, values) {
		return wide.Number{}, nil
	}
	if isTotal(x, values) {
		for i := range values {
			values[i] = values[i].Scale(montecarlo.Batches)
		}
	}
	if standardError := montecarlo.StandardError(x, values); !standardError.IsNaN() && !isDominated(x, standardError, values) {
		return standardError, nil
	}
	return wide.New(math.Inf(1)), nil
}

func (j *judge) inBatches() []*engine.Evaluator {
	for index := len(j.batches); index < montecarlo.Batches; index++ {
		j.batches = append(j.batches, j.base.InBatch(j.ctx, index))
	}
	return j.batches
}

// isDominated reports whether x rests on a few huge draws, so that most batches
// fall well short of it. Larger draws still are then likely, and unseen.
func isDominated(x, standardError wide.Number, batches []wide.Number) bool {
	typical := slices.SortedFunc(slices.Values(batches), wide.Number.Cmp)[len(batches)/2]
	return typical.Sign()*x.Sign() > 0 && typical.Abs().Scale(1.25).Less(x.Abs()) && standardError.Scale(2.5).Less(x.Sub(typical).Abs())
}

// isTotal reports whether x adds up over the draws, as a count of events does,
// so that a batch gives only its share.
func isTotal(x wide.Number, batches []wide.Number) bool {
	var sum wide.Number
	for _, batch := range batches {
		sum = sum.Add(batch)
	}
	return sum.Sub(x).Abs().Less(x.Abs().Scale(1e-9))
}

func isNumberOfDraws(x wide.Number, batches []wide.Number) bool {
	for i, batch := range batches {
		if from, to := montecarlo.Bounds(int(min(math.Abs(x.Float()), 1e15)), i); batch.Float() != float64(to-from) {
			return false
		}
	}
	return x.IsInteger()
}
