// Package rules judges reported results. Each rule recomputes one number from
// others that are printed with it, and package verdict compares the two.
//
// A false accusation costs more than a miss, so a doubtful reading can confirm
// a result, but one that fails is left unchecked.
package rules

import (
	"math"
	"slices"
	"strings"

	"mkreport/internal/base/lists"
	"mkreport/internal/judge/findings"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
	"mkreport/stats/wide"
)

// model recomputes a number from others that are printed beside it.
type model struct {
	inputs  []verdict.Input
	f       func(x []float64) wide.Number
	working string
	isWeak  bool
}

// with returns m with one more input, and that input's index.
func (m model) with(input verdict.Input) (model, int) {
	m.inputs = append(slices.Clip(m.inputs), input)
	return m, len(m.inputs) - 1
}

// between is an input that is not printed, such as an allowance for a method
// that the text does not name.
func between(low, value, high float64) verdict.Input {
	return verdict.Input{Value: wide.New(value), Low: wide.New(low), High: wide.New(high)}
}

func (m model) function() verdict.Func {
	x := make([]float64, len(m.inputs))
	return func(inputs []wide.Number) (wide.Number, error) {
		for i, input := range inputs {
			x[i] = max(-math.MaxFloat64, min(math.MaxFloat64, input.Float()))
		}
		return m.f(x), nil
	}
}

// atPrinted returns the model's value at the numbers as they are printed.
func (m model) atPrinted() wide.Number {
	return m.f(lists.Map(m.inputs, func(input verdict.Input) float64 { return input.Value.Float() }))
}

// check is the verdict on one number of a result.
type check struct {
	verdict.Finding
	subject                      string
	claimed                      printed.Number
	working                      string
	cell                         reported.Cell
	isP                          bool
	isCount, isQuotient, isStars bool
	isWeak                       bool // it only bounds the number, and does not recompute it
	isWithheld                   bool // it differs on a doubtful reading, and is only listed as unchecked
	// For a p-value that differs, gap is how far it is from the nearest
	// recomputation, and leastZ the lesser of the two, both in units of z.
	gap, leastZ float64
}

// judge tries each way to recompute a number, and keeps the first that fits,
// or else the first of all. A model never fails, so neither does the search.
func judge(subject string, claimed printed.Number, models ...model) *check {
	var first *check
	for _, m := range models {
		finding, _ := verdict.Judge(claimed, m.inputs, m.function())
		if finding.Verdict == verdict.Matches && len(m.inputs) > 0 {
			finding.Low, finding.High, _ = verdict.Span(m.inputs, m.function())
		}
		c := &check{Finding: finding, subject: subject, claimed: claimed, working: m.working, isWeak: m.isWeak}
		if c.Verdict != verdict.Differs {
			return c
		}
		if first == nil && !c.Computed.IsNaN() {
			first = c
		}
	}
	return first
}

func impossible(subject string, claimed printed.Number, why string) *check {
	return &check{Finding: verdict.Finding{Verdict: verdict.Differs, Computed: undefined, Low: undefined, High: undefined},
		subject: subject, claimed: claimed, working: "impossible: " + why}
}

// withheldIf holds back an accusation that rests on a doubtful reading. The
// number is then listed as unchecked.
func (c *check) withheldIf(doubtful bool) *check {
	if c != nil && doubtful && !c.fits() {
		c.isWithheld = true
	}
	return c
}

// counts reports whether c, which may be nil, was made and is not withheld.
func (c *check) counts() bool { return c != nil && !c.isWithheld }

// several is how many misfits of one kind suggest a method, and not so many slips.
const several = 3

// withoutClusters withholds the misfits of one kind of number, if they are several
// and not rare. Slips come singly, and what was misread fails in bulk.
func withoutClusters(checks []*check, alpha float64) {
	const rarest = 8 // fits to each misfit
	for _, alike := range lists.GroupBy(lists.Filter(checks, (*check).counts), func(c *check) string { return c.subject }) {
		gross := lists.Filter(alike, func(c *check) bool { return !c.fits() && c.severity(wide.New(alpha)) > findings.LastDigit })
		for _, c := range gross {
			c.withheldIf(len(gross) >= several && rarest*len(gross) > len(alike)-len(gross))
		}
	}
}

// checkPossible finds a value that no data could give, where the words around
// it leave no doubt of what it is.
func checkPossible(r *reported.Result) *check {
	s, p := r.Statistic, r.P
	aboutATest := r.Allowed&reported.Inferential != 0
	if s != nil && !s.Doubtful {
		hasDegrees := len(r.Degrees) > 0
		low, high := s.Range()
		beyondOne := wide.One.Less(low) || high.Less(wide.One.Neg())
		isSurelyCorrelation := s.Family.IsCorrelation() && (p != nil && (hasDegrees || s.Name[0] != 'R') || r.Allowed&reported.Correlational != 0 ||
			hasDegrees && r.Degrees[0][0].Value.Float() >= 10 && s.Value.Abs().Float() < 2)
		switch {
		case isSurelyCorrelation && beyondOne && s.Decimals() > 0 && s.Relation == printed.Equal:
			return impossible(s.Name, s.Number, "a correlation lies between −1 and 1")
		case s.Family.IsUpperTailed() && high.Sign() < 0 && hasDegrees && p != nil:
			return impossible(s.Name, s.Number, "this statistic cannot be negative")
		}
	}
	if p == nil || p.Doubtful || p.Name == "PR" && s == nil { // it may be a prevalence ratio
		return nil
	}
	inResult := s != nil && len(r.Degrees) > 0 || r.Interval != nil || r.Error != nil
	// A lone negative p is more likely Spearman's ρ.
	if !inResult && (!aboutATest && s == nil || !strings.EqualFold(p.Name, "p") || p.Decimals() == 0 || p.Relation != printed.Equal || p.Value.Float() >= 10 || p.Value.Sign() < 0) {
		return nil
	}
	low, high := p.Range()
	// A corrected p is sometimes left above 1 after multiplying.
	if wide.One.Less(low) && r.Allowed&reported.Bonferroni == 0 || high.Sign() < 0 || high.IsZero() && p.Relation == printed.Less && p.Decimals() > 0 {
		c := impossible("p", p.Number, "a p-value lies between 0 and 1")
		c.isP = true
		return c
	}
	return nil
}
