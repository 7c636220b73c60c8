package contingency

import (
	"context"
	"math"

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
	within          float64 // the weight of the tables whose χ² is at most the observed
	byChi2          chi2Histogram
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
	}
}

func (t *tally) rescale(logUnit float64) {
	if t.draws > 0 {
		factor := math.Exp(t.logUnit - logUnit)
		t.weight, t.within = t.weight*factor, t.within*factor
		t.squares *= factor * factor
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
	t.squares += other.squares
	floats.Add(t.byChi2[:], other.byChi2[:])
}

// effective returns the number of evenly weighted draws that would do as well.
func (t *tally) effective() float64 {
	if t.draws == 0 {
		return 0
	}
	return t.weight * t.weight / t.squares
}

func (t *tally) mean() wide.Number { return wide.Exp(t.logUnit).Scale(t.weight / float64(t.draws)) }

// sample holds weighted random tables, in all and by batch.
type sample struct {
	all       tally
	batches   [montecarlo.Batches]tally
	proposers [montecarlo.Batches]*proposer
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

// totalShortfall compares the relative error of the total with its aim of 0.2%.
func (s *sample) totalShortfall() float64 {
	total := s.total()
	return total.StandardError().Div(total.Value).Float() / 0.002
}

// sampleTables draws from the proposal until shortfall, the ratio of an error to
// its aim, is at most 1, or the budget of steps is used. If the simulation sets
// the number of draws, it makes just those.
func sampleTables(ctx context.Context, a arranged, simulation Simulation, budget float64, shortfall func(*sample) float64) (*sample, error) {
	if simulation.Draws <= 0 && float64(2*fewestEffective*(cellSteps+4*knotSteps)*a.cells()) > budget {
		return new(sample), nil // not even the fewest useful draws fit
	}
	p, s := newProposal(a), new(sample)
	// So that too many draws are refused at once, their cells are paid for first.
	if err := work.Spend(ctx, float64(simulation.Draws)*float64(cellSteps*a.cells())); err != nil {
		return nil, err
	}
	draws := simulation.Draws
	if draws <= 0 {
		draws = int(min(4096, budget/float64(2000*a.cells())))
	}
	for {
		spent, err := s.extend(ctx, p, simulation.Seed, fillBatches(draws))
		if err != nil {
			return nil, err
		}
		affordable, effective, growth := budget/spent, s.all.effective(), 3.0
		if effective >= fewestEffective {
			growth = shortfall(s)
		}
		hopeless := effective*affordable < 2*fewestEffective || effective < 5
		if simulation.Draws > 0 || growth <= 1 || affordable <= 1.05 || hopeless {
			return s, nil
		}
		// An error falls no faster than 1/draws, so this seldom overshoots.
		draws = int(float64(s.all.draws) * (min(max(growth, 1.3), affordable) - 1))
	}
}

// extend adds draws, and returns the steps that all draws so far have taken.
func (s *sample) extend(ctx context.Context, p *proposal, seed montecarlo.Seed, draws int) (float64, error) {
	spent, err := montecarlo.Run(ctx, seed, draws, func(batch montecarlo.Batch) (int, error) {
		if s.proposers[batch.Index] == nil {
			s.proposers[batch.Index] = p.start(batch.Rand)
		}
		proposer := s.proposers[batch.Index]
		charged := proposer.spent
		for left := batch.Size(); left > 0; left-- {
			chi2, logWeight := proposer.draw()
			s.batches[batch.Index].add(chi2, logWeight, chi2 <= p.chi2.most)
			if left == 1 || proposer.spent-charged > 1e6 {
				if err := work.Spend(ctx, float64(proposer.spent-charged)); err != nil {
					return 0, err
				}
				charged = proposer.spent
			}
		}
		return proposer.spent, nil
	})
	s.all = tally{}
	for i := range s.batches {
		s.all.merge(s.batches[i])
	}
	return float64(sum(spent)), err
}
