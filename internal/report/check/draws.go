package check

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/base/lists"
	"mkreport/internal/report/formula/syntax"
	"mkreport/stats/result"
	"mkreport/stats/sample"
	"mkreport/stats/wide"
)

// Batches can all miss a rare event, or the far end of a heavy tail. A simulation's
// own summary allows for that. Here the same is done where a formula takes a mean
// or a spread of the draws itself.

// unseenChance, over the number of draws, is the standard error of a share of 0 or 1.
// No hit in n draws is as rare as four standard errors if the chance is about 10/n.
const unseenChance = 2.5

// unseenError returns the error that batches cannot show in x. That is the value
// of expr, and of q in the study itself.
func (j *judge) unseenError(expr *syntax.Expr, x wide.Number, q quantity) (wide.Number, error) {
	var worst wide.Number
	consider := func(formula *syntax.Expr, effect func(result.Value) (wide.Number, error)) error {
		moved, dominated, err := j.moveShares(formula, formula.Root)
		if dominated {
			worst = wide.New(math.Inf(1))
		}
		if err != nil || moved == formula.Root {
			return err
		}
		value, err := j.base.Scalar(formula.Part(moved))
		if err != nil {
			return fatalOnly(err)
		}
		y, err := effect(value)
		if err == nil {
			worst = wide.Max(worst, y.Sub(x).Abs())
		}
		return fatalOnly(err)
	}
	err := consider(expr, func(value result.Value) (wide.Number, error) {
		y, _ := value.Number() // it is of the kind of x
		return y, nil
	})
	for _, entry := range j.base.Behind(expr.Names()) {
		if err != nil || entry.Value == nil || entry.Value.Formula == nil {
			continue
		}
		err = consider(entry.Value.Formula.Expr, func(value result.Value) (wide.Number, error) {
			with, err := j.base.Replacing(j.ctx, entry)
			if err != nil {
				return x, err
			}
			return q(with(value))
		})
	}
	return worst, err
}

// moveShares returns a part of a formula in which each share of the draws that is 0
// or 1 has moved inward by its standard error, or n itself if there is none. It
// also reports whether the part takes a moment that a few draws dominate.
func (j *judge) moveShares(formula *syntax.Expr, n *syntax.Node) (moved *syntax.Node, dominated bool, err error) {
	if n.Kind == syntax.CallNode && len(n.Operands) == 1 && slices.Contains([]string{"mean", "sd", "variance"}, n.Text) && j.base.MayBeSimulated(formula.Part(n)) {
		value, err := j.base.Eval(formula.Part(n.Operands[0]))
		column := value.Column()
		if err != nil || column == nil || column.From == nil || !column.From.Exchangeable { // as within a bound variable's body
			return n, false, fatalOnly(err)
		}
		draws, _ := column.Raw()
		if n.Text == "mean" && column.Kind() == result.KindBool && len(draws) > 0 && !slices.Contains(draws, 1-draws[0]) {
			share := math.Abs(draws[0] - unseenChance/float64(len(draws)))
			return &syntax.Node{Kind: syntax.LiteralNode, Value: result.Float(share), From: n.From, To: n.To, At: n.At}, false, nil
		}
		mean, spread := sample.Dominated(draws)
		mean = mean || floats.Norm(draws, 1) == 0 // an amount that was never drawn may be of any size
		return n, column.Kind() != result.KindBool && (mean || spread && n.Text != "mean"), nil
	}
	copied := *n
	copied.Operands = lists.Map(n.Operands, func(operand *syntax.Node) *syntax.Node {
		moved, heavy, failure := j.moveShares(formula, operand)
		dominated, err = dominated || heavy, cmp.Or(err, failure)
		return moved
	})
	if slices.Equal(copied.Operands, n.Operands) {
		return n, dominated, err
	}
	return &copied, dominated, err
}
