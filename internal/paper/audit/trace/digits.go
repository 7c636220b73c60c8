package trace

import (
	"math"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/quantity"
	"mkreport/stats/printed"
)

// Form is what is done to an estimate and its limits together before they are typed.
type Form uint8

// The forms.
const (
	AsItIs Form = iota
	Negated
	Exponentiated
	forms
)

// Scale is the unit in which one number is typed.
type Scale uint8

// The scales.
const (
	Plain      Scale = iota
	Percent          // 0.31 as 31
	Change           // a ratio of 0.69 as 31 per cent less
	Multiplied       // an effect of one unit as that of several
	Raised           // the same for a ratio
	scales
)

// Reading is how a result becomes a typed number.
type Reading struct {
	Form
	Scale
	Units float64 // for Multiplied and Raised
}

// Apply returns what a result is under the reading, in the digits that are typed.
func (r Reading) Apply(x float64) float64 {
	switch r.Form {
	case Negated:
		x = -x
	case Exponentiated:
		x = math.Exp(x)
	}
	switch r.Scale {
	case Percent:
		return 100 * x
	case Change:
		return 100 * math.Abs(x-1)
	case Multiplied:
		return r.Units * x
	case Raised:
		return math.Pow(x, r.Units)
	}
	return x
}

// formOf returns the form that applies to a result: a p-value stays what it is
// when its estimate is exponentiated.
func formOf(form Form, c *cell) Form {
	isLocation := c.Kind == quantity.Estimate || c.Kind == quantity.Unknown && !c.class.isWhole || c.Kind == quantity.Mean || c.Kind == quantity.Lower || c.Kind == quantity.Upper || c.Kind == quantity.From || c.Kind == quantity.To
	isSigned := isLocation || c.X < 0 || c.Kind == quantity.Statistic || c.Kind == quantity.EffectSize || c.Kind == quantity.Correlation
	if form == Negated && isSigned || form == Exponentiated && isLocation && math.Abs(c.X) < 12 && !c.IsOfRatio {
		return form
	}
	return AsItIs
}

// digits is a typed number, with all that weighing it against a result needs.
type digits struct {
	*mention.Mention
	class
	x, low, high float64 // without any percent sign
	log, unit    float64 // of its size, and the value of its last digit
	swaps        []float64
	forms        [forms]float64  // the prior of each
	scales       [scales]float64 // likewise
	// chance is the probability that an unrelated number of its kind would be typed so.
	chance float64
	// copied is how many times likelier its digits are if they were copied from some other result.
	copied  float64
	matches []int32 // the cells that round to it, in order, unless they are too many to mean anything
}

func newDigits(m *mention.Mention) *digits {
	scale := 1.0
	if m.IsPercent() {
		scale = 100
	}
	low, high := m.Range()
	d := &digits{Mention: m, class: class{m.Kind, m.IsWhole()}, x: m.Value.Float() * scale, low: low.Float() * scale, high: high.Float() * scale}
	d.log, d.unit = math.Log(math.Abs(d.x)), math.Pow10(int(max(-300, min(300, m.Number.Place()))))*scale
	if d.isBound() && d.Kind == quantity.P {
		d.low, d.high = max(d.low, 0), min(d.high, 1)
	}
	if !d.isBound() && (m.Precision() > 1 || m.Decimals() == 2) {
		for _, slip := range verdict.Transpositions(m.Number) {
			d.swaps = append(d.swaps, slip.Value.Float()*scale)
		}
	}
	d.forms = [forms]float64{1, 0.0005, 0.05}
	if m.HasDirection && d.x > 0 && (d.Kind == quantity.Statistic || m.IsDecrease) {
		d.forms[Negated] = 1
	} else if m.HasDirection && d.x > 0 && !m.IsRatio {
		d.forms[Negated] = 0.2
	}
	switch {
	case m.IsRatio:
		d.forms[Exponentiated] = 1
	case m.InPercent && d.Kind == quantity.Estimate:
		d.forms[Exponentiated] = 0.3
	case d.x < 0 || d.Kind == quantity.Estimate || d.Kind == quantity.Mean:
		d.forms[Exponentiated] = 0.01
	case d.Kind == quantity.EffectSize || d.Kind == quantity.Correlation || d.Kind == quantity.Index:
		d.forms[Exponentiated] = 0.001
	}
	normalise(d.forms[:])
	d.scales = [scales]float64{1, 0.04, 0}
	switch {
	case d.IsTest() || d.Kind == quantity.Count:
		d.scales[Percent] = 0
	case m.InPercent && m.IsRatio:
		d.scales = [scales]float64{0.1, 0.1, 1}
	case m.InPercent && m.HasDirection:
		d.scales = [scales]float64{0.5, 1, 0.2}
	case m.InPercent, d.Kind == quantity.Share:
		d.scales = [scales]float64{0.5, 1, 0}
	}
	return d
}

// mayBeForUnits reports whether a number may be the effect of several units.
func (d *digits) mayBeForUnits() bool {
	return d.Units > 0 && !d.IsTest() && d.Kind != quantity.Count && d.Kind != quantity.Index && d.Kind != quantity.Correlation
}

func normalise(weights []float64) {
	total := lists.Sum(weights)
	for i := range weights {
		weights[i] /= total
	}
}

func (d *digits) isBound() bool { return d.Relation != printed.Equal }

// isRepeated reports whether a number is of a sort that many results share, as a size or a bound is.
func (d *digits) isRepeated() bool { return d.Kind == quantity.DF || d.Symbol == "n" || d.isBound() }

// mostMatches is how many results can round to a number before it tells nothing of which is meant.
const mostMatches = 1500

// survey finds the results that round to d, and how often that happens by chance:
// as often as for numbers spread over a few powers of ten, or more often if many
// results lie near it, since unrelated numbers are then likely to lie there too.
func (d *digits) survey(x *index, m *masses) {
	const spread, window, sampled = 0.22, 0.35, 64
	if d.isBound() || d.x == 0 {
		d.chance, d.copied = 0.3, 1
		return
	}
	// share estimates the fit of some cells from a sample, as a share of all.
	share := func(cells []sized) float64 {
		step, total := 1+len(cells)/sampled, 0.0
		for i := 0; i < len(cells); i += step {
			total += m.fit(x.cells[cells[i].cell].class)
		}
		return total * float64(step) / (m.all + 1)
	}
	size, half := math.Abs(d.x), d.unit/2*(1+1e-9)
	crowding, matching := 0.0, 0.0
	for form, formPrior := range [...]float64{AsItIs: 1, Exponentiated: d.forms[Exponentiated]} {
		for scale, factor := range [...]float64{Plain: 1, Percent: 0.01} {
			prior := formPrior * d.scales[scale]
			if prior == 0 || Form(form) == Exponentiated && d.x < 0 {
				continue
			}
			find := func(low, high float64) []sized {
				low, high = low*factor, high*factor
				if Form(form) == Exponentiated {
					a, b := math.Log(max(low, 1e-300)), math.Log(high)
					low, high = max(0, a, -b), max(-a, b)
				}
				return x.between(low, high)
			}
			exact := find(size-half, size+half)
			matching += prior * share(exact)
			crowding += prior * max(0, share(find(size*math.Exp(-window)-half, size*math.Exp(window)+half))-share(exact))
			if prior > 0.005 && len(d.matches)+len(exact) <= mostMatches {
				for _, s := range exact {
					d.matches = append(d.matches, s.cell)
				}
			}
		}
	}
	slices.Sort(d.matches)
	d.chance = min(0.5, d.unit/size*max(spread, math.Sqrt(spread*crowding/(2*window))))
	d.copied = max(1, matching/d.chance)
}

// How a typed number comes to be wrong. The shares are rough, and no verdict hangs on one of them.
const (
	transposed   = 0.2
	signLost     = 0.06
	pointMoved   = 0.02
	digitChanged = 0.1
	nearMiss     = 0.25
	misplaced    = 0.3  // it is a result beside its own
	strayed      = 0.03 // or any other
	arbitrary    = 0.04
)

// leastMoved is the share of stale results that are nothing like the current one.
const leastMoved = 0.1

// evidence is how many times likelier the typed digits are given a result than by
// chance, if that result is current and if it is stale.
type evidence struct {
	right, slipped   float64 // it is current, and was typed correctly or not
	unchanged, moved float64 // it is stale, and rounds the same or not
	sized            float64 // by the rough size of the digits alone
	form             Form
	scale            Scale
}

func (e evidence) times(factor float64) evidence {
	return evidence{e.right * factor, e.slipped * factor, e.unchanged * factor, e.moved * factor, e.sized * factor, e.form, e.scale}
}

// weigh compares the digits with a result in one form, at whichever scale suits it best.
func (d *digits) weigh(c *cell, form Form, slipRate float64) (best evidence) {
	x, low, high := c.X, c.Low, c.High
	switch form {
	case Negated:
		x, low, high = -x, -high, -low
	case Exponentiated:
		x = c.exp
		low, high = x*(1+low-c.X), x*(1+high-c.X)
	}
	log, noise := c.log, c.noise
	if form == Exponentiated {
		log, noise = c.X, x*noise
	}
	for scale, prior := range d.scales {
		var e evidence
		switch {
		case prior == 0, Scale(scale) == Plain && form == Exponentiated && d.InPercent:
			continue
		case Scale(scale) == Plain:
			e = d.compare(x, low, high, log, noise, c)
		case Scale(scale) == Percent && math.Abs(x) <= 1 && !c.class.isWhole:
			e = d.compare(100*x, 100*low, 100*high, log+math.Ln10*2, 100*noise, c)
		case Scale(scale) == Multiplied && !d.IsRatio && !c.class.isWhole, Scale(scale) == Raised && low > 0 && (d.IsRatio || form == Exponentiated):
			r := Reading{Scale: Scale(scale), Units: d.Units}
			e = d.compare(r.Apply(x), r.Apply(low), r.Apply(high), math.Log(math.Abs(r.Apply(x))), 0, c)
		case Scale(scale) == Change && (form == Exponentiated || c.Kind == quantity.Ratio || c.IsOfRatio):
			change := 100 * math.Abs(x-1)
			e = d.compare(change, change-100*(high-x), change+100*(high-x), math.Log(change), 100*noise, c)
		}
		if d.scales[Percent] == 1 && Scale(scale) == Plain && math.Abs(x) > 1 {
			prior = 1 // it cannot be a proportion
		}
		e = evidence{e.right * (1 - slipRate), e.slipped * slipRate, e.unchanged, e.moved, e.sized, form, Scale(scale)}.times(prior)
		if e.right+e.slipped > best.right+best.slipped {
			best = e
		}
	}
	return best
}

// compare weighs the digits against a value that lies between low and high.
func (d *digits) compare(x, low, high, log, noise float64, c *cell) (e evidence) {
	tolerance := 1e-9 * math.Abs(x)
	if x == 0 && high > 0 { // a p-value that is printed as 0.000 is small, and not unknown
		x, log = high/2, math.Log(high/2)
	}
	near := max(d.nearness(x, log), d.nearnessIn(x, noise))
	if low <= d.high+tolerance && high >= d.low-tolerance && (high-low <= tolerance || low < d.high-tolerance && high > d.low+tolerance) {
		// Output with fewer digits than were typed says little about the rest.
		share := 1.0
		if !d.isBound() && !c.IsBound {
			share = d.unit / max(d.unit, high-low)
		} else if !d.isBound() {
			share = min(1, 3*d.chance)
		}
		return evidence{right: share / d.chance, unchanged: share * max(0.1, min(1, near*d.chance)) / d.chance, sized: d.likeSize(d.log)}
	}
	far := d.likeSize(log)
	if c.IsDerived { // the author need not have used it, so it only keeps an earlier result together
		return evidence{moved: near / 4, sized: far / 4}
	}
	e.sized = far
	e.slipped = nearMiss*near + far*(strayed*d.copied+arbitrary) + d.slips(x)/d.chance
	e.moved = (1-leastMoved)*near + leastMoved*far
	return e
}

// likeSize is how many times likelier the digits are than by chance, for a wrong
// number that has only its rough size in common with a result. A p-value need not have that.
func (d *digits) likeSize(log float64) float64 {
	change := d.log - log
	if d.Kind == quantity.P || d.isBound() || math.IsNaN(change) || math.IsInf(change, 0) {
		return 1
	}
	return 2 / (1 + change*change)
}

// nearness is how many times likelier the digits are for an earlier version of x
// than by chance. The change in the logarithm has a Cauchy distribution.
func (d *digits) nearness(x, log float64) float64 {
	if d.isBound() || d.x == 0 || x == 0 {
		return 0.5
	}
	if (x < 0) != (d.x < 0) {
		return 0.05
	}
	width := max(0.06, d.unit/math.Abs(d.x))
	if d.Kind == quantity.P {
		width = max(0.5, -log/5)
	}
	change := (d.log - log) / width
	return min(1, d.unit/math.Abs(d.x)/(math.Pi*width*(1+change*change))) / d.chance
}

// nearnessIn is the same for a change that is a part of the result's noise.
func (d *digits) nearnessIn(x, noise float64) float64 {
	const usualShare = 0.2
	if d.isBound() || !(noise > 0) {
		return 0
	}
	width := max(d.unit, usualShare*noise)
	change := (d.x - x) / width
	return d.unit / (math.Pi * width * (1 + change*change)) / d.chance
}

func (d *digits) rounds(x float64) bool { return math.Abs(d.x-x) <= d.unit/2 }

// stepsFrom is how many units of the last digit lie between the digits and x as it would be typed.
func (d *digits) stepsFrom(x float64) float64 {
	return math.Abs(math.Round(x/d.unit) - math.Round(d.x/d.unit))
}

// distanceFrom is the logarithm of the factor by which the digits and x differ in size.
func (d *digits) distanceFrom(x float64) float64 { return math.Abs(math.Log(math.Abs(x / d.x))) }

func (d *digits) isTransposed(x float64) bool {
	return slices.ContainsFunc(d.swaps, func(swap float64) bool { return math.Abs(swap-x) <= d.unit/2 })
}

// slips is the probability that x is mistyped as these digits.
func (d *digits) slips(x float64) float64 {
	if d.isBound() {
		return 0
	}
	gap := d.stepsFrom(x)
	for gap >= 10 && gap < 1e9 && int64(gap)%10 == 0 {
		gap /= 10
	}
	switch {
	case d.rounds(-x):
		return signLost
	case d.Precision() > 1 && (d.rounds(10*x) || d.rounds(x/10)):
		return pointMoved / 2
	case d.isTransposed(x):
		return transposed / float64(len(d.swaps))
	case gap < 10 && x/d.x > 0.1:
		return digitChanged / float64(9*max(1, d.Precision()))
	}
	return 0
}
