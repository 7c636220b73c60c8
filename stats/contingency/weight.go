package contingency

import (
	"context"
	"fmt"
	"math"

	"mkreport/stats/special"
	"mkreport/stats/wide"
)

// Prior holds the parameters of a Dirichlet law on a table's cell probabilities.
// Given the margins, it weighs a table t by
//
//	w(t) = ∏ Γ(tᵢⱼ + aᵢⱼ) / (Γ(aᵢⱼ) tᵢⱼ!)
//
// which is 1 for every table if each a is 1, and tends to the hypergeometric law
// as a common a grows.
type Prior [][]float64

// The range of a prior's entries.
const (
	MinPrior = 1e-12
	MaxPrior = 1e15
)

// EvenPrior returns the prior that is a in every cell of a valid table t.
func EvenPrior(t Table, a float64) Prior {
	prior := newMatrix[float64](len(t), len(t[0]))
	for _, row := range prior {
		for j := range row {
			row[j] = a
		}
	}
	return prior
}

// Validate reports an error unless t is valid, and p has its shape and entries
// from [MinPrior] to [MaxPrior].
func (p Prior) Validate(t Table) error {
	if err := t.Validate(); err != nil {
		return err
	}
	if len(p) != len(t) {
		return fmt.Errorf("the prior has %d rows, but the table has %d", len(p), len(t))
	}
	for i, row := range p {
		if len(row) != len(t[i]) {
			return fmt.Errorf("row %d of the prior has %d numbers, but the table has %d columns", i+1, len(row), len(t[i]))
		}
		for _, a := range row {
			if !(MinPrior <= a && a <= MaxPrior) {
				return fmt.Errorf("the prior holds %g, but must be positive, from %g to %g", a, MinPrior, MaxPrior)
			}
		}
	}
	return nil
}

// LogWeight returns log w(t), for a table of p's shape.
func (p Prior) LogWeight(t Table) float64 {
	var log float64
	for i, row := range t {
		for j, count := range row {
			log += logMultichoose(p[i][j], count)
		}
	}
	return log
}

// Margins returns the row sums and column sums of a valid prior.
func (p Prior) Margins() (rows, columns []float64) { return rowSums(p), columnSums(p) }

// uniform reports whether all tables weigh the same.
func (p Prior) uniform() bool {
	for _, row := range p {
		for _, a := range row {
			if a != 1 {
				return false
			}
		}
	}
	return true
}

// logMultichoose returns log(Γ(x + a) / (Γ(a) x!)). For a whole a, that counts
// the ways to put x like things in a places.
func logMultichoose(a float64, x int) float64 {
	if x == 0 || a == 1 {
		return 0
	}
	return -math.Log(float64(x)) - special.LogBeta(a, float64(x))
}

// WeightSum is the sum of w over all tables with the margins of one.
type WeightSum struct {
	// Estimate is NaN if the draws' weights were too uneven to give one.
	Estimate
	// Draws is the number of random tables, or 0 if the sum is exact.
	Draws int
}

// TotalWeight returns Σ w over all tables with the margins of t, as defined at
// [Prior]. With a prior of 1 it is the number of those tables.
//
// It is exact where that takes under half a second or so. Otherwise it comes from
// sequential importance sampling, which by default aims at a relative standard
// error of 0.2%.
func TotalWeight(ctx context.Context, t Table, prior Prior, simulation Simulation) (WeightSum, error) {
	if err := prior.Validate(t); err != nil {
		return WeightSum{}, err
	}
	return totalWeight(ctx, arrange(t, prior), simulation)
}

func totalWeight(ctx context.Context, a arranged, simulation Simulation) (WeightSum, error) {
	total, ok, err := exactWeight(ctx, a)
	if ok || err != nil {
		return WeightSum{Estimate: Estimate{Value: total}}, err
	}
	sample, err := sampleTables(ctx, a, simulation, 5e8, (*sample).totalShortfall)
	if err != nil {
		return WeightSum{}, err
	}
	return WeightSum{sample.total(), sample.all.draws}, nil
}

// weightTable holds logMultichoose(a, x) for small x.
type weightTable struct {
	a    float64
	logs []float64
	// From x = far on, (a − 1) log(x + a/2) − log Γ(a) is within 1e-4 or so.
	far       int
	logGammaA float64
}

// weightTables shares tables between cells that have the same parameter.
type weightTables struct {
	length int
	byA    map[float64]*weightTable
}

// newWeightTables sizes the tables so that all that a's cells may ask for stay small.
func newWeightTables(a arranged) weightTables {
	return weightTables{length: min(a.total, 1<<15, 1<<20/a.cells()) + 1, byA: map[float64]*weightTable{}}
}

func (w weightTables) get(a float64) *weightTable {
	if table, ok := w.byA[a]; ok {
		return table
	}
	table := &weightTable{a: a, logs: make([]float64, w.length), far: int(min(20*(a+1)*math.Sqrt(a+1), 2*MaxTotal)), logGammaA: special.LogGamma(a)}
	for x := 1; x < w.length && a != 1; x++ {
		table.logs[x] = table.logs[x-1] + math.Log((a+float64(x-1))/float64(x))
	}
	w.byA[a] = table
	return table
}

// ofCells returns the table of each cell.
func (w weightTables) ofCells(prior Prior) [][]*weightTable {
	tables := make([][]*weightTable, len(prior))
	for i, row := range prior {
		for _, a := range row {
			tables[i] = append(tables[i], w.get(a))
		}
	}
	return tables
}

func (t *weightTable) of(x int) float64 {
	if x < len(t.logs) {
		return t.logs[x]
	}
	return logMultichoose(t.a, x)
}

// roughly is a quicker of, good enough to shape a proposal.
func (t *weightTable) roughly(x int) float64 {
	if x < len(t.logs) {
		return t.logs[x]
	}
	return t.roughlyBeyond(x)
}

func (t *weightTable) roughlyBeyond(x int) float64 {
	if x < t.far || t.a == 1 {
		return logMultichoose(t.a, x)
	}
	return (t.a-1)*math.Log(float64(x)+t.a/2) - t.logGammaA
}

// steps returns what roughly costs beyond a look-up.
func (t *weightTable) steps(x int) int {
	switch {
	case x < len(t.logs) || t.a == 1:
		return 0
	case x < t.far:
		return 150
	}
	return 15
}

// notEstimable stands for a sum that the draws cannot give.
var notEstimable = wide.New(math.NaN())
