package meta

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"mkreport/stats/regression/linear"
	"mkreport/stats/solve"
	"mkreport/stats/work"
)

// studies is effects with their design.
type studies struct {
	ctx     context.Context
	effects []Effect
	design  *linear.Design
	fitted  []float64 // is reused from one regression to the next
}

func newStudies(ctx context.Context, effects []Effect, terms [][]*linear.Variable, intercept bool) (studies, error) {
	for i, e := range effects {
		if !(e.Variance > 1e-100 && e.Variance < 1e100 && math.Abs(e.Estimate) < 1e50) {
			return studies{}, fmt.Errorf("study %d has the estimate %g and the variance %g, which are out of range; rescale them", i+1, e.Estimate, e.Variance)
		}
	}
	design, err := linear.NewDesign(ctx, len(effects), terms, intercept)
	if err == nil && design.Rank() == 0 {
		err = errors.New("the model has nothing to estimate")
	}
	return studies{ctx, effects, design, make([]float64, len(effects))}, err
}

// weighted is the regression with weights W = 1/(variance + τ²). It is described by
// P = W − WX(X'WX)⁻¹X'W.
type weighted struct {
	tau2    float64
	beta    []float64
	root    *linear.Cholesky
	squares float64 // y'Py
	trace   float64 // of P
	spread  float64 // y'PPy
}

// slope returns that of the restricted deviance, by τ².
func (w weighted) slope() float64 { return w.trace - w.spread }

func (s studies) regress(tau2 float64) (weighted, error) {
	rank := s.design.Rank()
	w := weighted{tau2: tau2}
	err := work.Spend(s.ctx, float64(10*len(s.effects)+rank*rank*rank))
	if err != nil {
		return w, err
	}
	sums, err := s.design.Expand(s.ctx, nil, func(block linear.Block) float64 {
		for i, e := range s.effects[block.From:][:len(block.Eta)] {
			weight := 1 / (e.Variance + tau2)
			block.Weight[i], block.Residual[i] = weight, weight*e.Estimate
		}
		return 0
	})
	if err != nil {
		return w, err
	}
	w.root, err = linear.Factorise(s.ctx, sums, linear.Identified, nil)
	if err != nil {
		return w, err
	}
	if w.root.Aside != nil {
		return w, errors.New("a few studies outweigh the others so far that the moderators cannot be told apart; check the smallest standard errors")
	}
	w.beta = w.root.Solve(sums.Score)
	squared, err := s.design.Expand(s.ctx, w.beta, func(block linear.Block) float64 { // X'W²X
		copy(s.fitted[block.From:], block.Eta)
		for i, e := range s.effects[block.From:][:len(block.Eta)] {
			weight := 1 / (e.Variance + tau2)
			block.Weight[i], block.Residual[i] = weight*weight, 0
		}
		return 0
	})
	if err != nil {
		return w, err
	}
	size := 0.0
	for i, e := range s.effects {
		residual, weight := e.Estimate-s.fitted[i], 1/(e.Variance+tau2)
		w.squares, size = w.squares+weight*residual*residual, size+weight*e.Estimate*e.Estimate
		w.trace, w.spread = w.trace+weight, w.spread+weight*weight*residual*residual
	}
	column := make([]float64, rank)
	for j := range rank {
		for k := range column {
			column[k] = squared.Information[max(j, k)][min(j, k)]
		}
		w.trace -= w.root.Solve(column)[j]
	}
	if w.squares <= 1e-26*size { // only rounding is left
		w.squares = 0
	}
	return w, nil
}

// deviance returns the restricted one, less a constant.
func (s studies) deviance(w weighted) float64 {
	deviance := w.squares + w.root.LogDet()
	for _, e := range s.effects {
		deviance += math.Log(e.Variance + w.tau2)
	}
	return deviance
}

// maximiseRestricted returns the τ² of the highest restricted likelihood. That can
// have several peaks, so the whole range is searched for changes in its slope.
func (s studies) maximiseRestricted(common weighted) (float64, error) {
	least, most := math.Inf(1), 0.0
	for _, e := range s.effects {
		least, most = min(least, e.Variance), max(most, e.Variance)
	}
	// Beyond this τ² the likelihood only falls, since most · Q bounds the plain sum of squares.
	end := 2 * most * (1 + 2*common.squares/float64(len(s.effects)-s.design.Rank()))
	var failure error
	at := func(tau2 float64) weighted {
		w, err := s.regress(tau2)
		failure = cmp.Or(failure, err)
		return w
	}
	best, deviance := 0.0, s.deviance(common)
	var search func(from, to weighted)
	search = func(from, to weighted) {
		switch {
		// Both parts of the slope fall as τ² rises, so their values at the ends can show that it keeps its sign.
		case failure != nil || from.trace < to.spread || to.trace > from.spread:
		case to.tau2 > max(1.5*from.tau2, least/8):
			middle := at(cmp.Or(math.Sqrt(from.tau2)*math.Sqrt(to.tau2), least/8))
			search(from, middle)
			search(middle, to)
		case from.slope() < 0 && to.slope() >= 0:
			peak, err := solve.Brent(func(tau2 float64) float64 { return at(tau2).slope() }, from.tau2, to.tau2)
			failure = cmp.Or(failure, err)
			if failure != nil {
				return
			}
			there := at(peak)
			if failure == nil && s.deviance(there) < deviance {
				best, deviance = peak, s.deviance(there)
			}
		}
	}
	search(common, at(end))
	return best, failure
}
