package survival

import (
	"context"
	"math"
	"slices"

	"mkreport/stats/regression/linear"
	"mkreport/stats/work"
)

// riskSet is one time with events. Its members are the rows of its stratum up
// to end, in the order of a [timeline], and those from firstEvent on fail.
// The rows from joining on are not in the set before it.
type riskSet struct {
	joining, firstEvent, end int32
	startsStratum            bool
}

// partial is Cox's log partial likelihood. With d tied events, whose risks
// e^η add up to E, in a set whose risks add up to S, it gains
//
//	Σ η − Σₖ log(S − fₖ E),   k = 0 … d − 1,
//
// where fₖ is k/d for Efron's method and 0 for Breslow's.
type partial struct {
	design   *linear.Design
	sets     []riskSet
	efron    bool
	excluded []bool // if not nil, the rows whose risk has vanished in a limit
	*scratch
}

// scratch is reused from one expansion to the next.
type scratch struct {
	risk   []float64 // for each row: first η, then e^η, then its expected events
	failed []float64 // for each row, 1 for an event
	hazard []hazard  // for each set
}

// hazard is what one risk set adds to the cumulative hazard, in its own unit of risk.
type hazard struct {
	survivor float64 // Σₖ 1/(S − fₖE)
	failure  float64 // Σₖ (1 − fₖ)/(S − fₖE)
	rescale  float64 // turns the previous set's unit of risk into this one's
}

func newPartial(design *linear.Design, sets []riskSet, efron bool) partial {
	rows := design.Rows()
	s := &scratch{make([]float64, rows), make([]float64, rows), make([]hazard, len(sets))}
	for _, set := range sets {
		for row := set.firstEvent; row < set.end; row++ {
			s.failed[row] = 1
		}
	}
	return partial{design: design, sets: sets, efron: efron, scratch: s}
}

// Expand writes the score as X'(events − expected), and the information as
// X' diag(expected) X less the outer product of each event's mean row.
func (p partial) Expand(ctx context.Context, beta []float64) (linear.Expansion, error) {
	rank := float64(p.design.Rank())
	if err := work.Spend(ctx, 20*float64(len(p.risk))+float64(len(p.sets))*(30+rank*(2+rank/8))); err != nil {
		return linear.Expansion{}, err
	}
	if beta == nil {
		clear(p.risk)
	} else if err := p.design.Predict(ctx, beta, p.risk); err != nil {
		return linear.Expansion{}, err
	}
	for row, gone := range p.excluded {
		if gone {
			p.risk[row] = math.Inf(-1)
		}
	}
	means := linear.NewExpansion(p.design.Rank()).Information
	logLikelihood := p.sweep(ctx, linear.NewDowndate(means, 2*len(p.sets)))
	p.expectEvents()
	e, err := p.design.Expand(ctx, nil, func(block linear.Block) float64 {
		for i := range block.Weight {
			block.Weight[i] = p.risk[block.From+i]
			block.Residual[i] = p.failed[block.From+i] - block.Weight[i]
		}
		return 0
	})
	for j, row := range e.Information {
		for k := range row {
			row[k] += means[j][k]
		}
	}
	e.LogLikelihood = logLikelihood
	return e, err
}

// sweep goes backwards in time, turning η into risks. It fills in the hazards,
// takes the mean rows' products from information, and returns the log likelihood.
func (p partial) sweep(ctx context.Context, information *linear.Downdate) (logLikelihood float64) {
	const widestRange = 50 // of η above the unit of risk, so that nothing overflows
	atRisk, tied, mixed := p.design.NewRowSum(), p.design.NewRowSum(), p.design.NewRowSum()
	var total, unit float64
	for s, set := range p.sets {
		if s%1024 == 0 && ctx.Err() != nil {
			break
		}
		joining, failing := p.risk[set.joining:set.end], p.risk[set.firstEvent:set.end]
		p.hazard[s].rescale = 1
		if top := slices.Max(joining); set.startsStratum {
			atRisk.Clear()
			total, unit, p.hazard[s].rescale = 0, top, 0
		} else if top > unit+widestRange {
			rescale := math.Exp(unit - top)
			atRisk.Scale(rescale)
			total, unit, p.hazard[s].rescale = total*rescale, top, rescale
		}
		for _, eta := range failing {
			logLikelihood += eta - unit
		}
		for i, eta := range joining {
			joining[i] = math.Exp(eta - unit)
			total += joining[i]
		}
		atRisk.Add(int(set.joining), joining)
		if d := float64(len(failing)); d == 1 || !p.efron {
			logLikelihood -= d * math.Log(total)
			p.hazard[s].survivor, p.hazard[s].failure = d/total, d/total
			information.Subtract(math.Sqrt(d)/total, atRisk.At)
			continue
		}
		tie := efronSums(total, failing, &p.hazard[s])
		logLikelihood -= tie.logs
		tied.Clear()
		tied.Add(int(set.firstEvent), failing)
		mixed.Set(atRisk, -tie.mean, tied)
		information.Subtract(math.Sqrt(tie.weight), mixed.At)
		information.Subtract(math.Sqrt(tie.spread), tied.At)
	}
	information.Flush()
	return logLikelihood
}

// tie sums up Efron's d mean rows (A − fₖT)/(S − fₖE), where A and T are the
// sums of the rows at risk and tied. Their outer products add up to those of
// √weight·(A − mean·T) and √spread·T, whatever d is.
type tie struct {
	logs                 float64 // Σ log(S − fₖE)
	weight, mean, spread float64 // the total, mean and sum of squares of fₖ, weighted by (S − fₖE)⁻²
}

func efronSums(total float64, failing []float64, h *hazard) (t tie) {
	failed, d := 0.0, float64(len(failing))
	for _, risk := range failing {
		failed += risk
	}
	var first, second float64
	h.survivor, h.failure = 0, 0
	for k := range failing {
		f := float64(k) / d
		rest := total - f*failed
		inverse := 1 / rest
		t.logs += math.Log(rest)
		h.survivor, h.failure = h.survivor+inverse, h.failure+(1-f)*inverse
		square := inverse * inverse
		t.weight, first, second = t.weight+square, first+f*square, second+f*f*square
	}
	t.mean = first / t.weight
	t.spread = max(second-first*t.mean, 0)
	return t
}

// expectEvents goes forwards in time, and multiplies each risk by the
// cumulative hazard that its row has been through.
func (p partial) expectEvents() {
	cumulative, next := 0.0, int32(len(p.risk))
	for s, set := range slices.Backward(p.sets) {
		h := p.hazard[s]
		clear(p.risk[set.end:next]) // censored before any event
		for row := set.joining; row < set.firstEvent; row++ {
			p.risk[row] *= cumulative + h.survivor
		}
		for row := set.firstEvent; row < set.end; row++ {
			p.risk[row] *= cumulative + h.failure
		}
		cumulative, next = (cumulative+h.survivor)*h.rescale, set.joining
	}
	clear(p.risk[:next])
}

// Limit finds a monotone likelihood: each event has the largest move of its
// risk set. The rows that move less then lose their risk beside it, which
// splits the strata wherever the largest move grows.
func (p partial) Limit(move []float64) linear.Likelihood {
	limit := p
	limit.sets, limit.excluded = slices.Clone(p.sets), make([]bool, len(move))
	copy(limit.excluded, p.excluded)
	changed, top := false, 0.0
	for s, set := range p.sets {
		if set.startsStratum {
			top = math.Inf(-1)
		}
		previous := top
		for row := set.joining; row < set.end; row++ {
			if !limit.excluded[row] {
				top = max(top, move[row])
			}
		}
		if !(slices.Min(move[set.firstEvent:set.end]) >= top-linear.Still) {
			return nil
		}
		if !set.startsStratum && top > previous+linear.Moving {
			limit.sets[s].startsStratum, changed = true, true
		}
		for row := set.joining; row < set.firstEvent; row++ {
			if !limit.excluded[row] && move[row] < top-linear.Moving {
				limit.excluded[row], changed = true, true
			}
		}
	}
	if !changed {
		return nil
	}
	return limit
}
