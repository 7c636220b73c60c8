package contingency

import (
	"context"
	"math"

	"mkreport/stats/special"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// Supremum is the largest chance of a set of tables, over the chance of success
// π that both groups share.
type Supremum struct {
	P      wide.Number
	Chance float64 // a π at which P is reached
	curve  *mixture
}

// At returns the chance of the set at π, from 0 to 1.
func (s Supremum) At(chance float64) wide.Number {
	m := s.curve
	if chance <= 0 || chance >= 1 {
		return wide.Exp(m.logGiven[int(min(max(chance, 0), 1))*m.n])
	}
	log, _ := m.at(math.Log(chance / (1 - chance)))
	return wide.Exp(log)
}

// mixture is Σ given[s] Binomial(s; n, π), as a function of π.
type mixture struct {
	n                   int
	logGiven, logChoose []float64
	top                 float64 // the largest of logGiven
}

// at returns the mixture's logarithm at the log odds of π, and how many terms it took.
func (m *mixture) at(logOdds float64) (log float64, terms int) {
	logSuccess, logFailure := -math.Log1p(math.Exp(-logOdds)), -math.Log1p(math.Exp(logOdds))
	mode := int(float64(m.n) * math.Exp(logSuccess))
	largest, total := math.Inf(-1), 0.0 // the sum is total × e^largest
	for _, walk := range [][2]int{{mode, 1}, {mode - 1, -1}} {
		for s := walk[0]; 0 <= s && s <= m.n; s += walk[1] {
			logBinomial := m.logChoose[s] + float64(s)*logSuccess + float64(m.n-s)*logFailure
			if logBinomial+m.top < largest-36 {
				break
			}
			terms++
			switch term := logBinomial + m.logGiven[s]; {
			case term > largest:
				largest, total = term, 1+total*math.Exp(largest-term)
			case term > largest-40:
				total += math.Exp(term - largest)
			}
		}
	}
	return min(largest+math.Log(total), 0), terms
}

// supremumTolerance is the relative error that a supremum is proved to be within.
const supremumTolerance = 1e-10

// supremum maximises a mixture by branch and bound. In the log odds θ, its
// logarithm is a convex function minus n log(1 + e^θ). So between two points h
// apart it lies at most n π(1 − π) h²/8 above their chord, and no peak is missed.
func supremum(ctx context.Context, given []wide.Number) (Supremum, error) {
	n := len(given) - 1
	m := &mixture{n: n, logGiven: make([]float64, n+1), logChoose: make([]float64, n+1), top: math.Inf(-1)}
	for s, chance := range given {
		m.logGiven[s], m.logChoose[s] = chance.Log(), special.LogChoose(float64(n), float64(s))
		m.top = max(m.top, m.logGiven[s])
	}
	// With no successes, or no failures, there is one table, in the set or not.
	for chance, s := range []int{0, n} {
		if !given[s].IsZero() {
			return Supremum{wide.One, float64(chance), m}, nil
		}
	}

	type point struct{ logOdds, log float64 }
	best, terms := point{log: math.Inf(-1)}, 0
	visit := func(logOdds float64) point {
		log, used := m.at(logOdds)
		if terms += used; log > best.log {
			best = point{logOdds, log}
		}
		return point{logOdds, log}
	}
	// Every term rises up to π = 1/n, and falls from 1 − 1/n.
	edge := math.Log(float64(n - 1))
	for open := [][2]point{{visit(-edge), visit(edge)}}; len(open) > 0; open = open[1:] {
		left, right := open[0][0], open[0][1]
		nearest := math.Exp(min(max(0, left.logOdds), right.logOdds)) // the odds nearest to even
		width := right.logOdds - left.logOdds
		bulge := float64(n) * nearest / ((1 + nearest) * (1 + nearest)) * width * width / 8
		if min(max(left.log, right.log)+bulge, m.top) <= best.log+supremumTolerance {
			continue
		}
		middle := visit(left.logOdds + width/2)
		open = append(open, [2]point{left, middle}, [2]point{middle, right})
		if err := work.Spend(ctx, float64(10*terms)); err != nil {
			return Supremum{}, err
		}
		terms = 0
	}
	return Supremum{wide.Exp(best.log), 1 / (1 + math.Exp(-best.logOdds)), m}, nil
}
