package figures

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"mkreport/figures/internal/svg"
	"mkreport/stats/printed"
	"mkreport/stats/wide"
)

// roundStep is digit × 10^power, where the digit is 1, 2 or 5.
type roundStep struct {
	digit float64
	power int
}

// roundSteps yields the round steps from the least that is at least size.
func roundSteps(size float64) iter.Seq[roundStep] {
	return func(yield func(roundStep) bool) {
		for power := int(math.Floor(math.Log10(clamp(size, 1/farAway, farAway)))); power <= 302; power++ {
			for _, digit := range []float64{1, 2, 5} {
				if step := (roundStep{digit, power}); step.times(1) >= size*(1-1e-9) && !yield(step) {
					return
				}
			}
		}
	}
}

// roundUp returns the least round step that is at least size.
func roundUp(size float64) (step roundStep) {
	for step = range roundSteps(min(size, farAway)) {
		break
	}
	return step
}

// times divides by a power of ten where it can, so that 3 × 0.1 is 0.3.
func (s roundStep) times(n float64) float64 {
	if s.power < 0 {
		return n * s.digit / math.Pow10(-s.power)
	}
	return n * s.digit * math.Pow10(s.power)
}

// multiples returns the multiples of s from low to high.
func (s roundStep) multiples(low, high float64) (at []float64) {
	for n := math.Ceil(low/s.times(1) - 1e-9); n <= high/s.times(1)+1e-9; n++ {
		at = append(at, clamp(s.times(n), low, high))
	}
	return at
}

// numberTicks returns the finest ticks whose labels have room on an axis of that length.
func (s *scale) numberTicks(low, high float64, length vg.Length) []plot.Tick {
	var best []plot.Tick
	for ticks := range s.tickChoices(low, high) {
		labelled := slices.DeleteFunc(slices.Clone(ticks), plot.Tick.IsMinor)
		if len(labelled) == 0 && best != nil {
			break
		}
		fits := len(labelled) > 0
		for i := 1; i < len(labelled); i++ {
			needed := vg.Length(26)
			if s.role != Y {
				needed = max(36, (svg.Measure(labelled[i].Label).X+svg.Measure(labelled[i-1].Label).X)/2+12)
			}
			fits = fits && vg.Length((labelled[i].Value-labelled[i-1].Value)/(high-low))*length >= needed
		}
		if fits {
			return ticks
		}
		best = ticks
	}
	return best
}

// finest is the most intervals into which ticks divide an axis.
const finest = 9

// tickChoices yields sets of ticks, from fine to coarse.
func (s *scale) tickChoices(low, high float64) iter.Seq[[]plot.Tick] {
	return func(yield func([]plot.Tick) bool) {
		switch size := (high - low) / finest; {
		case s.dates && s.unit == 0 && max(-low, high) < maxDays:
			dateChoices(low, high, yield)
		case s.Log && high-low < 1:
			// Within a decade, round values serve better than powers, but even steps
			// leave the lower half of a wide range bare.
			if high-low > 0.7 && !yield(logTicks(low, high, 1, 2, 3, 5)) {
				return
			}
			unit := math.Floor(low)
			from, to := math.Pow(10, low-unit), math.Pow(10, high-unit)
			for step := range roundSteps((to - from) / finest) {
				ticks := linearTicks(step, from, to, unit)
				for i := range ticks {
					ticks[i].Value = clamp(unit+math.Log10(ticks[i].Value), low, high)
				}
				if !yield(ticks) {
					return
				}
			}
		case s.Log:
			if high-low < 3 && (!yield(logTicks(low, high, 1, 2, 5)) || !yield(logTicks(low, high, 1, 3))) {
				return
			}
			for step := range roundSteps(max(1, size)) {
				if !yield(decadeTicks(step, low, high)) {
					return
				}
			}
		default:
			if !s.fractional && s.unit == 0 && s.Max == nil && high-low > 1 {
				size = max(size, 1)
			}
			for step := range roundSteps(size) {
				if !yield(linearTicks(step, low, high, s.unit)) {
					return
				}
			}
		}
	}
}

// linearTicks labels the multiples of a step, where 1 stands for 10^unit.
func linearTicks(step roundStep, low, high, unit float64) (ticks []plot.Tick) {
	at := step.multiples(low, high)
	if len(at) == 0 {
		return nil
	}
	power := math.Floor(wide.New(max(-at[0], at[len(at)-1], step.times(1))).Log10())
	for _, v := range at {
		label := "0"
		if power+unit >= -4 && power+unit < 7 {
			label = printed.Fixed(wide.Pow10(unit).Scale(v), max(0, -step.power-int(unit))).String()
		} else if v != 0 {
			label = printed.Fixed(wide.New(v).Div(wide.Pow10(power)), int(power)-step.power).String() + "×" + powerOfTen(power+unit)
		}
		ticks = append(ticks, plot.Tick{Value: v, Label: label})
	}
	return ticks
}

func powerOfTen(power float64) string {
	return "10" + svg.Raise + printed.Integer(wide.New(power)).String()
}

func decadeTicks(step roundStep, low, high float64) (ticks []plot.Tick) {
	if step.times(1) == 1 {
		return logTicks(low, high, 1)
	}
	for _, power := range step.multiples(low, high) {
		ticks = append(ticks, plot.Tick{Value: power, Label: logLabel(1, math.Round(power), false)})
	}
	return ticks
}

// logTicks labels the given digits in each decade, and marks the others if there is room.
func logTicks(low, high float64, labelled ...float64) (ticks []plot.Tick) {
	for power := math.Floor(low); power <= high; power++ {
		for digit := 1.0; digit < 10; digit++ {
			tick := plot.Tick{Value: power + math.Log10(digit)}
			if slices.Contains(labelled, digit) {
				tick.Label = logLabel(digit, power, low > -4 && high < 5)
			}
			if low-1e-9 <= tick.Value && tick.Value <= high+1e-9 && (!tick.IsMinor() || high-low <= 5) {
				tick.Value = clamp(tick.Value, low, high)
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}

func logLabel(digit, power float64, inFull bool) string {
	switch {
	case inFull || power == 0:
		return printed.Fixed(wide.Pow10(power).Scale(digit), max(0, -int(power))).String()
	case digit == 1:
		return powerOfTen(power)
	}
	return whole(int(digit)) + "×" + powerOfTen(power)
}
