package regression

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"mkreport/stats/model"
	"mkreport/stats/regression/linear"
	"mkreport/stats/work"
)

// likelihood is the log likelihood of a GLM, less that of a perfect fit.
type likelihood struct {
	design *linear.Design
	response
	cumulative *cumulative // only for the ordinal family
}

// weigh fills in a block, whose η does not yet include the offset.
func (l likelihood) weigh(block linear.Block) float64 {
	if l.offset != nil {
		floats.Add(block.Eta, l.offset[block.From:][:len(block.Eta)])
	}
	return l.distribution.weigh(block, l.y[block.From:], l.prior[block.From:])
}

func (l likelihood) Expand(ctx context.Context, beta []float64) (linear.Expansion, error) {
	expand := l.design.ExpandSparse
	if l.cumulative != nil { // the gaps link neighbouring thresholds, so their block is not diagonal
		expand = l.design.Expand
	}
	if beta == nil {
		start, err := expand(ctx, nil, l.starter())
		start.LogLikelihood = math.Inf(-1)
		return start, err
	}
	e, err := expand(ctx, beta, l.weigh)
	if err != nil {
		return e, err
	}
	l.cumulative.addGaps(&e, beta)
	if l.isConcave() || l.expected {
		return e, nil
	}
	// Where the likelihood curves the wrong way, Fisher's scoring still climbs.
	root, err := linear.Factorise(ctx, e, linear.Identified, nil)
	if err != nil || root.Aside == nil && floats.Min(e.Scale) > 0 {
		return e, err
	}
	l.expected = true
	return l.Expand(ctx, beta)
}

// starter returns the weighing whose parabola has a fair start as its maximum.
func (l likelihood) starter() func(linear.Block) float64 {
	if l.cumulative == nil && l.link == l.family.Links()[0] {
		// Each row is expanded about an η of its own, and that parabola followed back to β = 0.
		return func(block linear.Block) float64 {
			y := l.y[block.From:]
			for i := range block.Eta {
				block.Eta[i] = l.start(y[i])
			}
			l.distribution.weigh(block, y, l.prior[block.From:])
			for i, eta := range block.Eta {
				if l.offset != nil {
					eta -= l.offset[block.From+i]
				}
				block.Residual[i] += block.Weight[i] * eta
			}
			return 0
		}
	}
	// Other models start with no effects, where every mean is sure to be possible.
	common := l.commonEta()
	return func(block linear.Block) float64 {
		for i := range block.Eta {
			row, eta := block.From+i, common
			switch {
			case l.cumulative != nil:
				eta = l.cumulative.starts[l.cumulative.threshold.Codes[row]]
			case l.offset != nil && !l.isBounded():
				eta -= l.offset[row]
			}
			block.Weight[i], block.Residual[i] = l.prior[row], l.prior[row]*eta
		}
		return 0
	}
}

// commonEta returns an η near the mean response, which gives a possible mean at any of the offsets.
func (l likelihood) commonEta() float64 {
	mean := stat.Mean(l.y, l.prior)
	if n := float64(len(l.y)); l.family == Binomial {
		mean = (mean*n + 0.5) / (n + 1)
	}
	if !(mean > 0) {
		mean = 0.5
	}
	eta := l.link.Of(mean)
	switch {
	case l.offset == nil || !l.isBounded():
		return eta
	case l.link == model.Log:
		return eta - floats.Max(l.offset)
	}
	return eta - floats.Min(l.offset)
}

// Limit finds separation: move improves the fit of some rows without end and
// leaves the rest alone. Those rows then fit perfectly and lose their weight.
func (l likelihood) Limit(move []float64) linear.Likelihood {
	var separated []int
	for row, change := range move {
		switch gain := change * l.escape(l.y[row]); {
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
	l.cumulative = l.cumulative.limit(move)
	return l
}

// maximise fits the model; near, if not nil, is as in [linear.Search].
func (l likelihood) maximise(ctx context.Context, near []float64) (*linear.Maximum, error) {
	search := linear.Search{Near: near, Wary: l.cumulative != nil || l.isBounded() || !l.isConcave()}
	if l.link == model.Identity {
		search.Unit = floats.Norm(l.y, math.Inf(1)) + floats.Norm(l.offset, math.Inf(1))
	}
	m, err := linear.Maximise(ctx, l.design, l, search)
	if err != nil || !m.Converged || !l.isBounded() {
		return m, err
	}
	// A row of 0s or 1s lets the likelihood go on past the last possible mean. The
	// true maximum is then at that edge, where no Wald test holds.
	eta := make([]float64, len(l.y))
	err = l.design.Predict(ctx, m.Beta, eta)
	if l.offset != nil {
		floats.Add(eta, l.offset)
	}
	const edge = 1e-9
	for row, weight := range l.prior {
		mean := l.link.Mean(eta[row])
		if weight > 0 && (l.link == model.Identity && l.y[row] == 0 && mean < edge*search.Unit || l.family == Binomial && mean > 1-edge) {
			m.Converged = false
		}
	}
	return m, err
}

// derivatives returns each row's first derivative by η, and its expected information.
func (l likelihood) derivatives(ctx context.Context, beta []float64) (residuals, weights []float64, err error) {
	// Each residual takes the place of its η.
	residuals, weights = make([]float64, len(l.y)), make([]float64, len(l.y))
	if err := l.design.Predict(ctx, beta, residuals); err != nil {
		return nil, nil, err
	}
	l.expected = true
	eta := make([]float64, linear.BlockRows)
	for from := 0; from < len(l.y); from += linear.BlockRows {
		count := copy(eta, residuals[from:])
		l.weigh(linear.Block{From: from, Eta: eta[:count], Residual: residuals[from:][:count], Weight: weights[from:][:count]})
	}
	return residuals, weights, work.Spend(ctx, 20*float64(len(l.y)))
}
