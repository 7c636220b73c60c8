// Package reported holds the results that a paper reports, as plain values.
// They say nothing of the words or cells that they were read from.
package reported

import (
	"math"

	"mkreport/stats/printed"
	"mkreport/stats/wide"
)

// Result is the numbers that were printed together about one effect or test.
// A part that was not printed is nil.
type Result struct {
	Cell // where it starts, if it is in a table

	Statistic, P *Term
	// Families lists all that Statistic may be, if a heading names several.
	Families []Family
	// Degrees lists the ways to read the degrees of freedom, likeliest first.
	Degrees []Degrees
	// Coefficient is the estimate whose standard error is Error. Both or neither are set.
	Coefficient, Error *Term
	// Estimates lists what Interval may be about, likeliest first.
	Estimates []*Term
	Interval  *Interval
	Epsilon   *Term    // the factor of a correction for sphericity
	Between   *Between // the groups that P may compare
	Stars     *Stars
	Share     *Share
	Total     *Total
	Plan      *Plan
	WholeMean *Group // whose values are whole numbers

	// Stated is what is said of this result. Allowed adds what is said
	// elsewhere and may hold for it.
	Stated, Allowed Remarks
	// Comparisons is how many a correction is for, or 0 if that is not stated.
	Comparisons float64
}

// Cell is a position in a table. Results in one column, or in one row, are
// likely to have been found in one way.
type Cell struct{ Row, Column int }

// PlaceAt puts all of a result in one cell.
func (r *Result) PlaceAt(cell Cell) {
	r.Cell = cell
	for _, t := range append([]*Term{r.Statistic, r.P, r.Coefficient, r.Error}, r.Estimates...) {
		if t != nil {
			t.Cell = cell
		}
	}
	if r.Share != nil {
		r.Share.PercentCell = cell
	}
}

// Estimate returns the likeliest estimate of the interval, or nil.
func (r *Result) Estimate() *Term {
	if len(r.Estimates) == 0 {
		return nil
	}
	return r.Estimates[0]
}

// Term is one printed number with its name.
type Term struct {
	printed.Number
	Cell
	Name   string
	Family Family // of a statistic
	Scale  Scale  // of an estimate
	// MayBeStandardised means that a coefficient may be on another scale than its error.
	MayBeStandardised bool
	// Doubtful means that the number may have been misread. It can then confirm
	// a result, but never accuse one.
	Doubtful bool
}

// Degrees is one reading of a statistic's degrees of freedom: one number, or two for F.
type Degrees []printed.Number

// Interval is a confidence interval.
type Interval struct {
	Low, High printed.Number
	Level     float64 // 0 if it is not stated
	Doubtful  bool
	// IsRange means that it may be a range or quartiles, and so says nothing of p.
	IsRange bool
	// IsNamed means that its heading or its row's label says what it is.
	IsNamed bool
	// EitherSign means that High may be negative, as in -0.5--0.2.
	EitherSign bool
}

// Share is a count and its percentage.
type Share struct {
	Part, Percent printed.Number
	PercentCell   Cell
	Wholes        Wholes
	IsInferred    bool // no total is stated for it
	// Others holds further numbers nearby of which Part may be a part.
	Others []float64
	// Doubtful means that the two numbers may be something else.
	Doubtful bool
	Basis    Basis
}

// Basis is what the words around a percentage say of how it was found.
type Basis uint8

// The ways in which a percentage may be other than its count over its group.
const (
	Estimated  Basis = 1 << iota // it is weighted or imputed, and its count is not
	Rate                         // it is of time at risk
	OfFewer                      // it may be of a subgroup
	Incomplete                   // some values may be missing
)

// States reports whether a kind of total is printed for this very percentage.
func (s *Share) States(kind Whole) bool { return kind == OfOwn || kind == OfGroup && !s.IsInferred }

// LastDigit is how many units of its last digit a number may be off, for the
// fault to be one of rounding.
const LastDigit = 1.5

// Unit returns what 1 in the percentage's last digit is worth, as a fraction.
func (s *Share) Unit() float64 { return math.Pow(10, float64(s.Percent.Place())) }

// IsCloseTo reports whether a total gives the percentage but for a fault of rounding.
func (s *Share) IsCloseTo(total float64) bool {
	return math.Abs(s.Part.Value.Float()/total-s.Percent.Value.Float()) <= LastDigit*s.Unit()
}

// IsCutFrom reports whether the percentage is that of a total with its further
// decimals cut off, as 4.54% is for 1 of 22.
func (s *Share) IsCutFrom(total float64) bool {
	excess := s.Part.Value.Float()/total - s.Percent.Value.Float()
	return 0 < excess && excess < s.Unit()
}

// IsShareOf reports whether a count over a total rounds to a percentage.
func IsShareOf(percent printed.Number, count, total float64) bool {
	// Most totals that are tried are far off, which is quicker to see.
	if total <= 0 || percent.Relation == printed.Equal && math.Abs(count/total-percent.Value.Float()) > 0.01 {
		return false
	}
	return percent.Admits(wide.New(count / total))
}

// Wholes holds the totals that a percentage may be of, by kind. One that is not known is 0.
type Wholes [OfLabel + 1]float64

// Whole is a kind of total.
type Whole uint8

// The kinds of total, likeliest first.
const (
	OfOwn    Whole = iota // printed with the count, as in 23/80
	OfGroup               // the n of the column
	OfLevels              // the sum of the levels of its variable
	OfColumn              // the one that most of the column's percentages imply
	OfBeside              // the count in the column that gives most of this one's percentages
	OfRow
	OfLabel // the n of the row or of the whole table
)

// Total is a count that should be the sum of others.
type Total struct {
	Sum          printed.Number
	Parts        []float64
	Ungrouped    float64 // how many may be in the sum but in none of its parts
	MayBeRounded bool    // nothing shows that the numbers are counts
	MayOverlap   bool    // the same thing may be counted in several parts, as a species may
	// IsHeadcount means that words, and not a table's layout, say what its parts are.
	IsHeadcount     bool
	IsOfEqualGroups bool // whose number is not stated
	Doubtful        bool // the parts may be of something else
	IsBelow         bool // it stands below its parts, and not beside them
}

// Plan is a calculation of the sample size for two groups.
type Plan struct {
	Sizes       []printed.Number // of each group, as before and after allowing for losses
	Effects     []Effect         // all that it may be for
	Power       float64
	IsOfBoth    bool // the sizes are of both groups together
	IsTwoTailed bool
	Doubtful    bool // the design may need fewer subjects, as a paired one does
}

// Effect is a standardised difference between two groups.
type Effect struct {
	Size float64
	Text string // what it was found from
}

// Stars is the stars of significance on an estimate.
type Stars struct {
	Count int
	// Bounds holds the one or two that they put on p.
	Bounds []printed.Number
	// MayBeUnmarked means that the estimate might have no stars whatever its p.
	MayBeUnmarked bool
}

// Between is the groups that stand near a p-value.
type Between struct {
	Groups []Group
	// Choices lists the sets of groups that it may compare, by index and likeliest
	// first. It is the same throughout a column.
	Choices            [][]int
	MayBeOfOtherCounts bool // as those of rows nearby are, or these may be no counts
	SizesAreUnsure     bool // they are not stated with the groups
	// What the spreads may be, by what is said of them.
	MayBeDeviations, MayBeErrors bool
}

// Group describes some subjects, by a mean or by counts.
type Group struct {
	Size         float64 // 0 if it is not known
	Mean, Spread *printed.Number
	// Occasion says when it was measured, if that is stated. Groups of different
	// occasions may be the same subjects.
	Occasion string
	// Counts holds two readings, of which either may be nil: those with and without
	// one trait, and those at each level of a variable.
	Counts [2][]float64
}

// Family is the reference distribution of a statistic.
type Family uint8

// The families.
const (
	Student Family = iota + 1
	Fisher
	ChiSquared
	Wald     // χ², on 1 df beside a coefficient
	Lettered // χ² by another letter: G, H or Q
	Normal   // z
	Pearson  // r
	Spearman // ρ
	RankSum  // Mann and Whitney's U, or Wilcoxon's W
)

// IsCorrelation reports whether the statistic is a correlation coefficient.
func (f Family) IsCorrelation() bool { return f == Pearson || f == Spearman }

// IsUpperTailed reports whether the statistic is never negative, as F and χ² are.
func (f Family) IsUpperTailed() bool { return Fisher <= f && f <= Lettered }

// Scale is the kind of an estimate.
type Scale uint8

// The scales.
const (
	UnknownScale Scale = iota
	Ratio              // null at 1, with an interval that is even in logarithms
	Difference         // null at 0
	Coefficient        // a difference that its standard error divides into the statistic
	EffectSize         // standardised, so a nearby interval may be of the raw effect
)

// Remarks is a set of things that a paper says of its results.
type Remarks uint64

// The remarks.
const (
	OneTailed Remarks = 1 << iota
	TwoTailed
	Bonferroni
	Stepwise     // a correction that is at most Bonferroni's
	Corrected    // any other correction for multiplicity
	CorrectedP   // the p-value itself is labelled as corrected
	NonSpherical // Greenhouse–Geisser or Huynh–Feldt
	OtherMethod  // p is not from the reference distribution, or is of something else
	Universal    // the remark is about all tests
	Inferential  // a test is being reported
	Correlational
	Standardised
	Weighted
	Modelled  // p is adjusted, paired or from a model, so that the groups' summaries do not give it
	OfSeveral // p may test several rows at once
	Resampled // p is from permutations or the bootstrap
	TTest     // or an analysis of variance
	CountsTest
	RankTest
	Equivalence    // is tested by two one-sided tests
	OfCoefficients // the remark is about estimates of a regression
	Repeated       // the same subjects were measured several times
	Paired         // each subject had every treatment
	Headcount      // the sentence may count subjects by sex or by group
	Allocation     // subjects were divided into groups, or left for several reasons
	Powered        // the sentence may plan a sample size
	Aged           // the sentence may give ages
	MayLackSigns   // its minus signs may have been lost, as they are from some PDFs
	ExactTest      // p may be exact, whatever statistic is printed with it
	Threshold      // a p that is a bound may be the level of significance
	InPaper        // it stands in a whole paper, whose methods seldom name every variant of a test
	Multiplicity   // some p-values of the paper are corrected for multiplicity

	NamedTests  = TTest | CountsTest
	Corrections = Bonferroni | Stepwise | Corrected
)

// Allow adds remarks that may hold for r. What is stated of its tails prevails.
func (r *Result) Allow(remarks Remarks) {
	r.Allowed |= remarks
	if r.Stated&(OneTailed|TwoTailed) == TwoTailed {
		r.Allowed &^= OneTailed
	}
}
