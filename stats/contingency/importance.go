package contingency

import (
	"context"
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"mkreport/stats/montecarlo"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// fewestEffective is the effective number of draws below which a few heavy ones
// decide the answer, and its standard error cannot be trusted.
const fewestEffective = 100

// tally sums the weights of tables, in units of e^logUnit.
type tally struct {
	draws           int
	logUnit         float64
	weight, squares float64
	// within and withinSquares cover the tables whose χ² is at most the observed.
	within, withinSquares float64
	byChi2                chi2Histogram
}

func (t *tally) add(chi2, logWeight float64, within bool) {
	if t.draws == 0 || logWeight > t.logUnit+50 {
		t.rescale(logWeight)
	}
	weight := 1.0
	if logWeight != t.logUnit {
		weight = math.Exp(logWeight - t.logUnit)
	}
	t.draws++
	t.weight += weight
	t.squares += weight * weight
	t.byChi2[chi2Bin(chi2)] += weight
	if within {
		t.within += weight
		t.withinSquares += weight * weight
	}
}

func (t *tally) rescale(logUnit float64) {
	if t.draws > 0 {
		factor := math.Exp(t.logUnit - logUnit)
		t.weight, t.within = t.weight*factor, t.within*factor
		t.squares, t.withinSquares = t.squares*factor*factor, t.withinSquares*factor*factor
		floats.Scale(factor, t.byChi2[:])
	}
	t.logUnit = logUnit
}

func (t *tally) merge(other tally) {
	if t.draws == 0 || t.logUnit < other.logUnit {
		t.rescale(other.logUnit)
	}
	other.rescale(t.logUnit)
	t.draws += other.draws
	t.weight, t.within = t.weight+other.weight, t.within+other.within
	t.squares, t.withinSquares = t.squares+other.squares, t.withinSquares+other.withinSquares
	floats.Add(t.byChi2[:], other.byChi2[:])
}

// effective returns the number of evenly weighted draws that would do as well.
func (t *tally) effective() float64 { return t.weight * t.weight / t.squares }

func (t *tally) mean() wide.Number { return wide.Exp(t.logUnit).Scale(t.weight / float64(t.draws)) }

// sample holds weighted random tables, in all and by batch.
type sample struct {
	all     tally
	batches [montecarlo.Batches]tally
}

// total estimates Σ w.
func (s *sample) total() Estimate {
	if s.all.effective() < fewestEffective {
		return Estimate{Value: notEstimable}
	}
	total := Estimate{Value: s.all.mean()}
	for i := range s.batches {
		total.Batches = append(total.Batches, s.batches[i].mean())
	}
	return total
}

// totalShortfall returns how many times the draws so far would bring the relative
// error of the total down to 0.2%.
func (s *sample) totalShortfall() float64 {
	return (1/s.all.effective() - 1/float64(s.all.draws)) / (0.002 * 0.002)
}

// sampleTables draws from the proposal until shortfall is at most 1 or the budget
// of steps is used, unless the simulation sets the number of draws.
func sampleTables(ctx context.Context, a arranged, simulation Simulation, budget float64, shortfall func(*sample) float64) (*sample, error) {
	p, s := newProposal(a), new(sample)
	most := budget / p.drawSteps()
	draws := simulation.Draws
	if draws <= 0 {
		draws = int(max(2*fewestEffective, min(4096, most/8)))
	}
	for round := 0; ; round++ {
		if err := s.extend(ctx, p, simulation.Seed.Named(strconv.Itoa(round)), fillBatches(draws)); err != nil {
			return nil, err
		}
		drawn, factor := float64(s.all.draws), shortfall(s)
		hopeless := s.all.effective()*most/drawn < 2*fewestEffective || s.all.effective() < 5
		if simulation.Draws > 0 || factor <= 1 || drawn >= most || hopeless {
			return s, nil
		}
		draws = int(min(1.1*factor*drawn, most) - drawn)
	}
}

func (s *sample) extend(ctx context.Context, p *proposal, seed montecarlo.Seed, draws int) error {
	if err := work.Spend(ctx, float64(draws)*p.drawSteps()); err != nil {
		return err
	}
	_, err := montecarlo.Run(ctx, seed, draws, func(batch montecarlo.Batch) (struct{}, error) {
		proposer := proposer{proposal: p, rand: batch.Rand}
		for range batch.Size() {
			chi2, logWeight := proposer.draw()
			s.batches[batch.Index].add(chi2, logWeight, chi2 <= p.chi2.most)
		}
		return struct{}{}, nil
	})
	s.all = tally{}
	for i := range s.batches {
		s.all.merge(s.batches[i])
	}
	return err
}
