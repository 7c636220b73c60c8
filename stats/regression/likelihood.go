package regression

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mkreport/stats/regression/linear"
)

// likelihood is the log likelihood of a GLM, less that of a perfect fit.
type likelihood struct {
	design *linear.Design
	response
}

// weigh fills in a block, whose η does not yet include the offset.
func (l likelihood) weigh(block linear.Block) float64 {
	if l.offset != nil {
		floats.Add(block.Eta, l.offset[block.From:][:len(block.Eta)])
	}
	return l.family.weigh(block, l.y[block.From:], l.prior[block.From:])
}

func (l likelihood) Expand(ctx context.Context, beta []float64) (linear.Expansion, error) {
	if beta != nil {
		return l.design.Expand(ctx, beta, l.weigh)
	}
	// The start expands each row about an η of its own, and follows that parabola back to β = 0.
	start, err := l.design.Expand(ctx, nil, func(block linear.Block) float64 {
		y := l.y[block.From:]
		for i := range block.Eta {
			block.Eta[i] = l.family.start(y[i])
		}
		l.family.weigh(block, y, l.prior[block.From:])
		for i, eta := range block.Eta {
			if l.offset != nil {
				eta -= l.offset[block.From+i]
			}
			block.Residual[i] += block.Weight[i] * eta
		}
		return 0
	})
	start.LogLikelihood = math.Inf(-1)
	return start, err
}

// Limit finds separation: move improves the fit of some rows without end and
// leaves the rest alone. Those rows then fit perfectly and lose their weight.
func (l likelihood) Limit(move []float64) linear.Likelihood {
	var separated []int
	for row, change := range move {
		switch gain := change * l.family.escape(l.y[row]); {
		case l.prior[row] == 0:
		case gain > linear.Moving:
			separated = append(separated, row)
		case !(gain > 0 || math.Abs(change) <= linear.Still):
			return nil
		}
	}
	if separated == nil {
		return nil
	}
	l.prior = slices.Clone(l.prior)
	for _, row := range separated {
		l.prior[row] = 0
	}
	return l
}

// maximise fits the model; near, if not nil, is as in [linear.Search].
func (l likelihood) maximise(ctx context.Context, near []float64) (*linear.Maximum, error) {
	search := linear.Search{Near: near}
	if l.family == Gaussian {
		search.Unit = floats.Norm(l.y, math.Inf(1)) + floats.Norm(l.offset, math.Inf(1))
	}
	return linear.Maximise(ctx, l.design, l, search)
}
