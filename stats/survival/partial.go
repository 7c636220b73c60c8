package survival

import (
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/base/lists"
	"mkreport/internal/base/memory"
	"mkreport/stats/internal/radix"
	"mkreport/stats/regression/linear"
	"mkreport/stats/work"
)

// partial is Cox's log partial likelihood. With d tied events of mean weight m,
// whose weighted risks w·e^η add up to E, in a set where those add up to S, it gains
//
//	Σ wη − m Σₖ log(S − fₖ E),   k = 0 … d − 1,
//
// where fₖ is k/d for Efron's method and 0 for Breslow's.
type partial struct {
	design  *linear.Design
	sets    []riskSet
	efron   bool
	weights []float64 // for each row; nil if all are 1
	failed  []float64 // for each row, its weight if it is an event
	// origins is set in a limit, and gives each row's place in the first likelihood.
	origins []int
	*scratch
}

// scratch is reused from one expansion to the next.
type scratch struct {
	risk   []float64 // for each row: first η, then w·e^η, then its expected events
	hazard []hazard  // for each set
}

// hazard is what one risk set adds to the cumulative hazard, in its own unit of risk.
type hazard struct {
	survivor float64 // m Σₖ 1/(S − fₖE)
	failure  float64 // m Σₖ (1 − fₖ)/(S − fₖE)
	rescale  float64 // turns the previous set's unit of risk into this one's
}

func newPartial(design *linear.Design, sets []riskSet, weights []float64, efron bool) partial {
	p := partial{design: design, sets: sets, efron: efron, weights: weights, failed: memory.Make[float64](design.Rows())}
	p.scratch = &scratch{memory.Make[float64](design.Rows()), make([]hazard, len(sets))}
	for _, set := range sets {
		for row := set.firstEvent; row < set.end; row++ {
			p.failed[row] = p.weight(row)
		}
	}
	return p
}

func (p *partial) weight(row int32) float64 {
	if p.weights == nil {
		return 1
	}
	return p.weights[row]
}

// Expand writes the score as X'(events − expected), and the information as
// X' diag(expected) X less the outer product of each event's mean row.
func (p partial) Expand(ctx context.Context, beta []float64) (linear.Expansion, error) {
	rank := float64(p.design.Rank())
	if err := work.Spend(ctx, 20*float64(len(p.risk))+float64(len(p.sets))*(30+rank*(2+rank/16))); err != nil {
		return linear.Expansion{}, err
	}
	if beta == nil {
		clear(p.risk)
	} else if err := p.design.Predict(ctx, beta, p.risk); err != nil {
		return linear.Expansion{}, err
	}
	means := linear.NewExpansion(p.design.Rank()).Information
	information, mixed := linear.NewDowndate(means, 2*len(p.sets)), p.design.NewRowSum()
	logLikelihood := p.sweep(ctx, func(_ int, t tie, atRisk, tied linear.RowSum) {
		if t.spread == 0 {
			information.Subtract(math.Sqrt(t.weight), atRisk.At)
			return
		}
		mixed.Set(atRisk, -t.mean, tied)
		information.Subtract(math.Sqrt(t.weight), mixed.At)
		information.Subtract(math.Sqrt(t.spread), tied.At)
	})
	information.Flush()
	p.expectEvents()
	e, err := p.design.Expand(ctx, nil, func(block linear.Block) float64 {
		for i := range block.Weight {
			block.Weight[i] = p.risk[block.From+i]
			block.Residual[i] = p.failed[block.From+i] - block.Weight[i]
		}
		return 0
	})
	for j, row := range e.Information {
		floats.Add(row, means[j])
	}
	e.LogLikelihood = logLikelihood
	return e, err
}

// sweep goes backwards in time, turning η into risks. It fills in the hazards and
// returns the log likelihood. For each set it calls visit with the sums of the rows at
// risk and tied, weighted by their risks; the second is stale if the tie has no spread.
func (p *partial) sweep(ctx context.Context, visit func(set int, t tie, atRisk, tied linear.RowSum)) (logLikelihood float64) {
	const widestRange = 50  // of η above the unit of risk, so that nothing overflows
	const leastLeft = 1e-11 // of the risks that have joined, once spells have cancelled the rest
	atRisk, tied := p.design.NewRowSum(), p.design.NewRowSum()
	var total, gross, unit float64
	for s, set := range p.sets {
		if s%1024 == 0 && ctx.Err() != nil {
			break
		}
		joining, failing, h := p.risk[set.joining:set.end], p.risk[set.firstEvent:set.end], &p.hazard[s]
		h.rescale = 1
		if top := slices.Max(joining); set.startsStratum {
			atRisk.Clear()
			total, gross, unit, h.rescale = 0, 0, top, 0
		} else if top > unit+widestRange {
			h.rescale = math.Exp(unit - top)
			atRisk.Scale(h.rescale)
			total, gross, unit = total*h.rescale, gross*h.rescale, top
		}
		events := 0.0
		for i, weight := range p.failed[set.firstEvent:set.end] {
			logLikelihood, events = logLikelihood+weight*(failing[i]-unit), events+weight
		}
		for i, eta := range joining {
			joining[i] = p.weight(set.joining+int32(i)) * math.Exp(eta-unit)
			total, gross = total+joining[i], gross+math.Abs(joining[i])
		}
		if total < leastLeft*gross {
			logLikelihood = math.NaN()
		}
		atRisk.Add(int(set.joining), joining)
		t := tie{events: events, weight: events / total / total}
		if len(failing) == 1 || !p.efron {
			t.logs, h.survivor, h.failure = events*math.Log(total), events/total, events/total
		} else {
			t = efronSums(total, events, failing, h)
			tied.Clear()
			tied.Add(int(set.firstEvent), failing)
		}
		logLikelihood -= t.logs
		visit(s, t, atRisk, tied)
	}
	return logLikelihood
}

// tie sums up Efron's d mean rows (A − fₖT)/(S − fₖE), where A and T are the
// sums of the rows at risk and tied. Their outer products, times m, add up to
// those of √weight·(A − mean·T) and √spread·T, whatever d is.
type tie struct {
	events               float64 // m·d
	logs                 float64 // m Σ log(S − fₖE)
	weight, mean, spread float64 // the total, mean and sum of squares of fₖ, weighted by m (S − fₖE)⁻²
}

func efronSums(total, events float64, failing []float64, h *hazard) tie {
	t, d, failed := tie{events: events}, float64(len(failing)), 0.0
	for _, risk := range failing {
		failed += risk
	}
	if events == 0 {
		h.survivor, h.failure = 0, 0
		return t
	}
	var first, second, survivor, failure float64
	for k := range failing {
		f := float64(k) / d
		rest := total - f*failed
		inverse := 1 / rest
		t.logs += math.Log(rest)
		survivor, failure = survivor+inverse, failure+(1-f)*inverse
		square := inverse * inverse
		t.weight, first, second = t.weight+square, first+f*square, second+f*f*square
	}
	m := events / d
	t.mean = first / t.weight
	t.logs, t.weight, t.spread = m*t.logs, m*t.weight, m*max(second-first*t.mean, 0)
	h.survivor, h.failure = m*survivor, m*failure
	return t
}

// expectEvents goes forwards in time, and multiplies each risk by the
// cumulative hazard that its row has been through.
func (p *partial) expectEvents() {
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
// risk set. The rows that move less then lose their risk beside it, so the
// limit compares only rows of equal move, as if those were strata.
func (p partial) Limit(move []float64) linear.Likelihood {
	if p.origins != nil {
		move = lists.Pick(move, p.origins)
	}
	var rows []int
	var strata []int32
	next := int32(0)
	for sets := range eachStratum(p.sets) {
		from, to := sets[0].joining, sets[len(sets)-1].end
		if !p.eventsLead(sets, move) {
			return nil
		}
		own, entries := make([]int32, to-from), radix.Sorted(move[from:to])
		for i, e := range entries {
			if i == 0 || move[from:][e.Row] > move[from:][entries[i-1].Row]+linear.Moving {
				next++
			}
			own[e.Row] = next
		}
		for row := from; row < to; row++ {
			rows = append(rows, int(row))
		}
		strata = append(strata, own...)
	}
	places := byStratum(len(rows), func(i int) uint64 { return uint64(strata[i]) })
	rows, strata = lists.Pick(rows, places), lists.Pick(strata, places)
	sets := riskSets(len(rows), func(i int) (int32, float64, bool) {
		set := sort.Search(len(p.sets), func(s int) bool { return int(p.sets[s].end) > rows[i] })
		return strata[i], float64(set), p.failed[rows[i]] > 0
	})
	limit := newPartial(p.design.Select(rows), sets, lists.Pick(p.weights, rows), p.efron)
	limit.origins = rows
	if p.origins != nil {
		limit.origins = lists.Pick(p.origins, rows)
	}
	return limit
}

// eventsLead reports whether no row at risk in these sets of one stratum moves more than an event of its set.
func (p *partial) eventsLead(sets []riskSet, move []float64) bool {
	from := sets[0].joining
	sorted := slices.Sorted(slices.Values(move[from:sets[len(sets)-1].end]))
	atRisk, count := make(fenwick, len(sorted)+1), 0.0
	for _, set := range sets {
		for row := set.joining; row < set.end; row++ {
			sign := math.Copysign(1, p.weight(row))
			atRisk.add(int32(sort.SearchFloat64s(sorted, move[row])), sign)
			count += sign
		}
		least := slices.Min(move[set.firstEvent:set.end])
		if math.IsNaN(least) || atRisk.below(int32(sort.Search(len(sorted), func(i int) bool { return sorted[i] > least+linear.Still }))) != count {
			return false
		}
	}
	return true
}
