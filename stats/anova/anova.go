// Package anova is the analysis of variance of a factorial experiment, with factors
// that vary between subjects, within them, or both.
//
// Each subject's cells are turned into orthonormal contrasts. The contrasts of one
// within-subject term are then analysed between subjects, against an error of their
// own. Tests are of type III: all cells count alike, whatever their sizes.
package anova

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"mkreport/stats/dist"
	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// MostFactors is the greatest number of factors.
const MostFactors = 8

// Experiment is a measurement with its factors. All columns have the same rows, and
// no missing value.
type Experiment struct {
	Value           *result.Column
	Between, Within []*result.Column
	Subject         *result.Column // if nil, each row is a subject
}

// Term is the test of a main effect or an interaction.
type Term struct {
	Name, Label string
	DF1, DF2    int
	// Squares and Error are the sums of squares of the term and of its error.
	Squares, Error float64
	F              float64
	P              wide.Number
	// PartialEta2 is Squares/(Squares + Error). GeneralizedEta2 has the errors of all terms in place of Error.
	PartialEta2, GeneralizedEta2 float64
	// Epsilon is Greenhouse and Geisser's, by which PCorrected multiplies both degrees of freedom.
	Epsilon    float64
	PCorrected wide.Number
	// Problem says why there is no test, if there is none.
	Problem string
}

// Analysis is an analysed [Experiment].
type Analysis struct {
	Terms []Term // those between subjects first
	Rows  []int  // that were used, in order
	Notes []result.Note
	cells
}

// Analyse tests every term of the full factorial model. Several rows in one
// subject's cell are averaged, and a subject with an empty cell is left out.
func (e Experiment) Analyse(ctx context.Context) (*Analysis, error) {
	switch factors := len(e.Between) + len(e.Within); {
	case factors == 0:
		return nil, errors.New("there is no factor; give `between`, `within` or both")
	case factors > MostFactors:
		return nil, fmt.Errorf("there are %d factors, and the most is %d", factors, MostFactors)
	case len(e.Within) > 0 && e.Subject == nil:
		return nil, errors.New("`within` needs `subject`, the column that says whose each row is")
	}
	a := new(Analysis)
	err := a.read(ctx, e)
	if err != nil {
		return nil, err
	}
	allErrors := 0.0
	for _, within := range subsets(len(a.within)) {
		s, err := a.stratum(ctx, within)
		if err != nil {
			return nil, err
		}
		allErrors += s.errorSquares
		for _, between := range subsets(len(a.between)) {
			if between == 0 && within == 0 {
				continue
			}
			t := Term{Error: s.errorSquares, Epsilon: s.epsilon, DF1: len(s.means) * a.between.pick(between).df(), DF2: len(s.means) * a.dfError()}
			t.Name, t.Label = linear.NameTerm(slices.Concat(a.between.pick(between), a.within.pick(within)))
			t.Squares, err = a.squares(ctx, between, s.means)
			if err != nil {
				return nil, err
			}
			a.Terms = append(a.Terms, t)
		}
	}
	for i := range a.Terms {
		a.Terms[i].test(allErrors, a.rounding)
	}
	return a, nil
}

// test counts a sum of squares up to rounding as 0.
func (t *Term) test(allErrors, rounding float64) {
	if t.Squares <= rounding {
		t.Squares = 0
	}
	if t.Error <= rounding {
		t.Problem = "the values do not vary about the means that this term compares, so there is no measure of error"
		t.Error, t.F, t.PartialEta2, t.GeneralizedEta2, t.Epsilon = 0, math.NaN(), math.NaN(), math.NaN(), math.NaN()
		t.P, t.PCorrected = wide.New(math.NaN()), wide.New(math.NaN())
		return
	}
	df1, df2 := float64(t.DF1), float64(t.DF2)
	t.F = t.Squares / df1 / (t.Error / df2)
	t.P, t.PCorrected = dist.F{DF1: df1, DF2: df2}.SF(t.F), dist.F{DF1: t.Epsilon * df1, DF2: t.Epsilon * df2}.SF(t.F)
	t.PartialEta2, t.GeneralizedEta2 = t.Squares/(t.Squares+t.Error), t.Squares/(t.Squares+allErrors)
}

// subset has a bit for each factor that is in a term.
type subset uint

// subsets lists the subsets of the factors, the smaller first.
func subsets(factors int) []subset {
	all := make([]subset, 1<<factors)
	for i := range all {
		all[i] = subset(i)
	}
	slices.SortStableFunc(all, func(a, b subset) int { return bits.OnesCount(uint(a)) - bits.OnesCount(uint(b)) })
	return all
}

// grid is the combinations of some factors' levels. In the numbers of its cells the
// first factor varies fastest.
type grid []*linear.Variable

func (g grid) pick(s subset) (picked grid) {
	for i, factor := range g {
		if s>>i&1 == 1 {
			picked = append(picked, factor)
		}
	}
	return picked
}

// size stops growing once it is beyond any number of rows.
func (g grid) size() int {
	size := 1
	for _, factor := range g {
		size = min(size*len(factor.Levels), math.MaxInt32)
	}
	return size
}

// df returns the degrees of freedom of the factors' interaction.
func (g grid) df() int {
	df := 1
	for _, factor := range g {
		df *= len(factor.Levels) - 1
	}
	return df
}

// cellOf returns the cell that has these levels.
func (g grid) cellOf(level func(factor int) int) int {
	cell := 0
	for i, factor := range slices.Backward(g) {
		cell = cell*len(factor.Levels) + level(i)
	}
	return cell
}

func (g grid) cellOfRow(row int) int {
	return g.cellOf(func(i int) int { return int(g[i].Codes[row]) })
}

// levelsOf undoes cellOf.
func (g grid) levelsOf(cell int) []int {
	levels := make([]int, len(g))
	for i, factor := range g {
		levels[i], cell = cell%len(factor.Levels), cell/len(factor.Levels)
	}
	return levels
}

// raised returns the factors that are not at their first level in a cell.
func (g grid) raised(cell int) (s subset) {
	for i, level := range g.levelsOf(cell) {
		s |= subset(min(level, 1)) << i
	}
	return s
}
