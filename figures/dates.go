package figures

import (
	"math"
	"time"

	"gonum.org/v1/plot"
)

const (
	secondsPerDay = 86400
	maxDays       = 700_000 // from 1970; beyond, a date is ticked as a number
)

func dateOf(days float64) time.Time { return time.Unix(int64(math.Round(days*secondsPerDay)), 0).UTC() }

// dateChoices yields ticks at round times, from seconds to millennia.
func dateChoices(low, high float64, yield func([]plot.Tick) bool) {
	// offer labels each time, and adds its context below wherever that changes.
	offer := func(times []time.Time, layout, contextLayout string) bool {
		var ticks []plot.Tick
		previous := ""
		for _, t := range times {
			tick := plot.Tick{Value: float64(t.Unix()) / secondsPerDay, Label: t.Format(layout)}
			if tick.Value < low || tick.Value > high {
				continue
			}
			if context := t.Format(contextLayout); context != previous {
				tick.Label, previous = tick.Label+"\n"+context, context
			}
			ticks = append(ticks, tick)
		}
		return yield(ticks)
	}
	const minute, hour, day = time.Minute, time.Hour, 24 * time.Hour
	first, last, least := dateOf(low), dateOf(high), (high-low)/finest
	for _, step := range []time.Duration{
		time.Second, 5 * time.Second, 15 * time.Second, minute, 5 * minute, 15 * minute, hour, 3 * hour, 6 * hour, 12 * hour,
		day, 2 * day, 7 * day, 14 * day,
	} {
		if step.Hours()/24 < least {
			continue
		}
		var times []time.Time
		for t := first.Truncate(step); !t.After(last); t = t.Add(step) {
			times = append(times, t)
		}
		layout, context := "2 Jan", "2006"
		if step < minute {
			layout, context = time.TimeOnly, "2 Jan 2006"
		} else if step < day {
			layout, context = "15:04", "2 Jan 2006"
		}
		if !offer(times, layout, context) {
			return
		}
	}
	for _, months := range []int{1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12000} {
		if float64(months)*30.5 < least {
			continue
		}
		var times []time.Time
		for month := first.Year() * 12 / months * months; month < (last.Year()+1)*12; month += months {
			times = append(times, time.Date(month/12, time.Month(month%12+1), 1, 0, 0, 0, 0, time.UTC))
		}
		layout, context := "Jan", "2006"
		if months >= 12 {
			layout, context = "2006", ""
		}
		if !offer(times, layout, context) {
			return
		}
	}
}
