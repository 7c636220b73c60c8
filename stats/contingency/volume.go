package contingency

import (
	"context"
	"math"

	"mkreport/stats/montecarlo"
	"mkreport/stats/special"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// VolumeTest places a table's χ² among all tables with its margins.
type VolumeTest struct {
	Chi2 float64
	// Tables is their number, and TablesApprox is [ApproximateTables].
	Tables       Estimate
	TablesApprox wide.Number
	// Volume is their weighted share whose χ² is at most the observed.
	//
	// It and Tables are NaN if the draws' weights were too uneven to give them.
	Volume Estimate
	// Draws is the number of random tables behind Volume, or 0 if it is exact.
	Draws int
	// Laws is the distribution of χ². It is simulated if Volume is.
	Laws []Chi2Point
}

// The budget of the volume test, in steps.
const (
	enumerationSteps = 4e8
	volumeSteps      = 2e9
)

// VolumeError is the standard error at which a simulated volume aims.
const VolumeError = 0.001

// Volume is the volume test of Diaconis and Efron (1985). It asks whether t is
// closer to independence than most tables with its margins:
//
//	volume = Σ w(u) [χ²(u) ≤ χ²(t)] / Σ w(u)
//
// over those tables u, with w as at [Prior], and ties within 1e-7 relative. Up to
// several million tables are enumerated, and more are sampled by importance.
func Volume(ctx context.Context, t Table, prior Prior, simulation Simulation) (VolumeTest, error) {
	if err := prior.Validate(t); err != nil {
		return VolumeTest{}, err
	}
	a, even := arrange(t, prior), arrange(t, EvenPrior(t, 1))
	test := VolumeTest{Chi2: newChi2Terms(a).observed, TablesApprox: ApproximateTables(t)}
	if a.unique() {
		test.Tables.Value, test.Volume.Value, test.Laws = wide.One, wide.One, []Chi2Point{{0, 1, 1}}
		return test, nil
	}
	tables, err := totalWeight(ctx, even, Simulation{simulation.Seed.Named("tables"), simulation.Draws})
	if err != nil {
		return VolumeTest{}, err
	}
	test.Tables = tables.Estimate
	if steps := tables.Value.Float() * float64(40+2*a.cells()); tables.Exact() && steps <= enumerationSteps {
		if err := work.Spend(ctx, steps); err != nil {
			return VolumeTest{}, err
		}
		e := enumerate(a)
		test.Volume.Value = wide.New(e.weighted.within / e.weighted.weight)
		test.Laws = chi2Laws(&e.weighted.byChi2, &e.independent.byChi2)
		return test, nil
	}
	s, err := sampleTables(ctx, a, simulation, volumeSteps, (*sample).volumeShortfall)
	if err != nil {
		return VolumeTest{}, err
	}
	if test.Volume, test.Draws = s.volume(), s.all.draws; test.Volume.Value.IsNaN() || a.total > maxSimulatedTotal {
		return test, nil
	}
	independent, err := independentChi2(ctx, a, simulation.Seed.Named("independent"))
	test.Laws = chi2Laws(&s.all.byChi2, independent)
	return test, err
}

// ApproximateTables returns Diaconis and Efron's approximation to the number of
// tables with the margins of a valid I×J table t, or NaN if its total n is 0:
//
//	(n + IJ/2)^((I−1)(J−1)) (∏ r̄ᵢ)^(J−1) (∏ c̄ⱼ)^(k−1) Γ(Jk) / (Γ(J)^I Γ(k)^J)
//
// where r̄ᵢ = (rᵢ + J/2) / (n + IJ/2), c̄ⱼ likewise, and k = (J + 1)/(J Σ r̄ᵢ²) − 1/J.
// Transposing t changes it a little.
func ApproximateTables(t Table) wide.Number {
	if t.Total() == 0 {
		return notEstimable
	}
	height, width := float64(len(t)), float64(len(t[0]))
	size := float64(t.Total()) + height*width/2
	log, squares := (height-1)*(width-1)*math.Log(size), 0.0
	for _, total := range t.RowSums() {
		share := (float64(total) + width/2) / size
		log += (width - 1) * math.Log(share)
		squares += share * share
	}
	k := (width+1)/(width*squares) - 1/width
	for _, total := range t.ColumnSums() {
		log += (k - 1) * math.Log((float64(total)+height/2)/size)
	}
	return wide.Exp(log + special.LogGamma(width*k) - height*special.LogGamma(width) - width*special.LogGamma(k))
}

// volume estimates the share. Half a typical draw is added on each side of the
// observed χ², so that neither the share nor its error can be 0, nor the share 1.
func (s *sample) volume() Estimate {
	if s.all.effective() < fewestEffective {
		return Estimate{Value: notEstimable}
	}
	share := func(t *tally, extra float64) wide.Number {
		return wide.New((t.within/t.weight + extra/2) / (1 + extra))
	}
	extra := 1 / s.all.effective()
	volume := Estimate{Value: share(&s.all, extra), Batches: []wide.Number{share(&s.batches[0], extra*montecarlo.Batches)}}
	for i := 1; i < montecarlo.Batches; i++ {
		volume.Batches = append(volume.Batches, share(&s.batches[i], 0))
	}
	return volume
}

// volumeShortfall compares the volume's error with VolumeError, less a margin
// because that error is itself estimated. A small volume gets up to 65,536 draws
// to come within a tenth of itself.
func (s *sample) volumeShortfall() float64 {
	volume := s.volume()
	se := volume.StandardError().Float()
	return max(se/(0.85*VolumeError), min(10*se/volume.Value.Float(), 65536/float64(s.all.draws)))
}

// independentChi2 simulates the law of χ² under independence, well enough to draw.
func independentChi2(ctx context.Context, a arranged, seed montecarlo.Seed) (*chi2Histogram, error) {
	law := newNullLaw(a)
	histogram, draws := new(chi2Histogram), max(200, min(5000, 5e7/law.drawSteps))
	if err := work.Spend(ctx, draws*law.drawSteps); err != nil {
		return histogram, err
	}
	sampler, terms := law.sampler(seed.Stream(0)), newChi2Terms(a)
	for range int(draws) {
		histogram[chi2Bin(terms.total(sampler.draw()))]++
	}
	return histogram, nil
}

// enumeration visits every table with given margins.
type enumeration struct {
	arranged
	weights               [][]*weightTable
	logFactorials         logFactorials
	chi2                  chi2Terms
	remaining             []int
	weighted, independent tally
}

// scores are what a table's cells add up to.
type scores struct{ chi2, logWeight, logFactorials float64 }

func enumerate(a arranged) *enumeration {
	e := &enumeration{
		arranged: a, weights: newWeightTables(a).ofCells(a.prior), logFactorials: newLogFactorials(a.total),
		chi2: newChi2Terms(a), remaining: append([]int(nil), a.rows...),
	}
	e.fill(0, 0, a.columns[0], a.total, scores{})
	return e
}

func (e *enumeration) with(s scores, i, j, count int) scores {
	return scores{s.chi2 + e.chi2.of(i, j, count), s.logWeight + e.weights[i][j].of(count), s.logFactorials + e.logFactorials.of(count)}
}

// fill tries each count in row i of column j, which still wants that many from
// the rows from i on, which have room for that many.
func (e *enumeration) fill(i, j, wanted, room int, s scores) {
	switch {
	case i == len(e.rows):
		e.fill(0, j+1, e.columns[j+1], sum(e.remaining), s)
	case j == len(e.columns)-1:
		for i, count := range e.remaining {
			s = e.with(s, i, j, count)
		}
		e.weighted.add(s.chi2, s.logWeight, s.chi2 <= e.chi2.most)
		e.independent.add(s.chi2, -s.logFactorials, false)
	default:
		own := e.remaining[i]
		for x := max(0, wanted-(room-own)); x <= min(own, wanted); x++ {
			e.remaining[i] = own - x
			e.fill(i+1, j, wanted-x, room-own, e.with(s, i, j, x))
		}
		e.remaining[i] = own
	}
}
