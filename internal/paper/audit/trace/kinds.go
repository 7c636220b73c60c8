package trace

import (
	"mkreport/internal/paper/audit/quantity"
)

// fit says how readily a result of one class is typed as a number of another.
func fit(typed, result class) float64 {
	f := quantity.Fit(typed.Kind, result.Kind)
	switch isCount := result.Kind == quantity.Count || result.Kind == quantity.Unknown || result.Kind == quantity.DF; {
	case !typed.isWhole && result.isWhole && isCount:
		return f / 50
	case typed.Kind == quantity.Count && result == class{quantity.Unknown, true}:
		return 0.8
	case typed.isWhole && !result.isWhole && (typed.Kind == quantity.Count || typed.Kind == quantity.DF):
		return f / 20
	case typed.isWhole && !result.isWhole && typed.Kind == quantity.Unknown:
		return f / 6
	}
	return f
}

// masses is the total fit of a class of typed number, in each group and in all.
type masses struct {
	fits   [quantity.Kinds][2]float64
	groups []float32
	all    float64
}

func (m *masses) fit(c class) float64 {
	if c.isWhole {
		return m.fits[c.Kind][1]
	}
	return m.fits[c.Kind][0]
}

func (x *index) massesOf(typed class) *masses {
	m := &masses{groups: make([]float32, x.groups)}
	for kind := range quantity.Kinds {
		m.fits[kind] = [2]float64{fit(typed, class{kind, false}), fit(typed, class{kind, true})}
	}
	for i := range x.cells {
		c := &x.cells[i]
		f := m.fit(c.class)
		m.all += f
		for _, g := range c.groups {
			m.groups[g] += float32(f)
		}
	}
	return m
}

// isLooseEnd reports whether a number ends a range in the text that qualifies no estimate, and so may run over several results.
func (n *number) isLooseEnd() bool {
	return n.Cell == nil && n.IsEnd() && n.phrase.numbers[0].IsEnd() && n.Kind != quantity.Lower && n.Kind != quantity.Upper
}

// looseFit corrects the fit of a cell to an end of a range that qualifies nothing.
// That is more often the extreme of a column than a confidence limit.
func looseFit(end quantity.Kind, c *cell, usual float64) float64 {
	switch low, _ := end.Ends(); {
	case c.extreme == quantity.Minimum && end == low, c.extreme == quantity.Maximum && end != low:
		return 1
	case c.Kind == quantity.Lower || c.Kind == quantity.Upper:
		return usual / 5
	}
	return usual
}

// fitOf returns the fit of a result to a number, and how each form changes that.
func (s *step) fitOf(c *cell, isExpected bool) (float64, [forms]float64) {
	fit := s.masses.fit(c.class)
	// Reversing the signs of an interval turns its lower limit into the upper. That
	// is rare, so the other limit gets a small weight, which inForm restores for the negated form.
	inForm := [forms]float64{1, 1, 1}
	if s.IsEnd() && c.Kind.IsEnd() && !isExpected {
		own, mirrored := fit, s.masses.fit(class{c.Kind.Mirrored(), c.class.isWhole})
		fit = max(own, mirrored/20)
		inForm = [forms]float64{AsItIs: own / fit, Negated: mirrored / fit, Exponentiated: own / fit}
	}
	if s.isLooseEnd {
		fit = looseFit(s.Kind, c, fit)
	}
	if c.Kind == quantity.Unknown && formOf(Exponentiated, c) == Exponentiated {
		inForm[Exponentiated] /= 10 // a logarithm is seldom saved without a name
	}
	switch {
	case s.Symbol == "", c.Symbol == s.Symbol:
	case c.Kind != s.Kind && s.Kind == quantity.Index && c.Kind != quantity.Share && c.Kind != quantity.Mean:
		fit /= 10
	case c.Kind == s.Kind && c.Kind != quantity.Count && c.Kind != quantity.P && (c.Symbol != "" || c.Kind != quantity.Statistic):
		fit /= 100
	}
	if s.hasLimits && c.Kind.IsEnd() {
		fit /= 50
	}
	if !s.IsEnd() && s.Cell == nil && (c.Kind == quantity.Lower || c.Kind == quantity.Upper) {
		fit /= 3 // the text seldom gives one limit alone
	}
	if c.IsDerived {
		fit /= 8
	}
	return fit, inForm
}
