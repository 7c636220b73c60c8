// Package survival analyses times to an event, some of them censored.
//
// [Cox] fits proportional hazards by partial likelihood. [KaplanMeier]
// estimates survival curves and compares them by the log-rank test.
// [SmallSample] gives the exact behaviour of Cox's estimate for two small groups.
package survival

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/base/memory"
	"mkreport/stats/internal/radix"
	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// readOutcome reads times, and events as 1 for an event and 0 for a censoring.
// A column of 1s and 2s is read as R reads it, and the note says so.
func readOutcome(reader *linear.Reader, time, event *result.Column) (times, events []float64, notes []result.Note) {
	if time == nil || event == nil {
		reader.Err = errors.New("both a time and an event column are needed")
	}
	times = readTimes(reader, time)
	if reader.Err == nil && event.Kind() == result.KindText && event.Doubt == nil {
		if levels := reader.Categories(event).Levels; reader.Err == nil {
			reader.Err = fmt.Errorf("the event column %q holds text; say which value is an event with a comparison, as in %s == %q",
				event.Name, result.QuoteName(event.Name), levels[len(levels)-1])
		}
	}
	events = reader.Numbers(event)
	if reader.Err != nil {
		return nil, nil, nil
	}
	censored := 0.0
	if linear.CodedOneTwo(event) {
		censored = 1
	}
	if row := slices.IndexFunc(events, func(x float64) bool { return x != censored && x != censored+1 }); row >= 0 {
		reader.Err = event.Errorf(row, "the event column %q has %g, but must be 1 for an event and 0 for a censored time; say which value is an event with a comparison, as in %s == 1",
			event.Name, events[row], result.QuoteName(event.Name))
	} else if censored == 1 {
		events = slices.Clone(events)
		floats.AddConst(-1, events)
		notes = []result.Note{result.Notef("In %q, 2 is read as an event and 1 as a censored time.", event.Name)}
	}
	return times, events, notes
}

func readTimes(reader *linear.Reader, time *result.Column) []float64 {
	if reader.Err == nil && time.Kind() == result.KindDate {
		reader.Err = fmt.Errorf("%q holds dates, not lengths of time; subtract the date of entry, as in %[1]s - entry", time.Name)
	}
	return reader.Amounts(time, "a time")
}

// timeline orders the rows backwards in time, in which direction a risk set
// only grows. Among equal times the censored rows come first, since they
// count as at risk. It returns the rows with their times, in which those that
// differ only by rounding error are made equal, as in R.
func timeline(ctx context.Context, times, events []float64) (rows []int, tidied []float64, err error) {
	if err := work.Spend(ctx, 80*float64(len(times))); err != nil {
		return nil, nil, err
	}
	entries := make([]radix.Entry, len(times))
	for row, time := range times {
		entries[row] = radix.Entry{Key: ^math.Float64bits(math.Abs(time)), Row: row}
	}
	entries = radix.Sort(entries)
	timeOf := func(i int) float64 { return math.Float64frombits(^entries[i].Key) }
	sum, distinct := 0.0, 0.0
	for i := range entries {
		if i == 0 || entries[i].Key != entries[i-1].Key {
			sum, distinct = sum+timeOf(i), distinct+1
		}
	}
	tolerance := 0x1p-26 * sum / distinct
	rows, tidied = memory.Make[int](len(times))[:0], memory.Make[float64](len(times))
	for from, to := 0, 1; from < len(entries); from, to = to, to+1 {
		for to < len(entries) && timeOf(to-1)-timeOf(to) <= tolerance {
			to++
		}
		for event := range 2 {
			for _, e := range entries[from:to] {
				if events[e.Row] == float64(event) {
					tidied[len(rows)], rows = timeOf(to-1), append(rows, e.Row)
				}
			}
		}
	}
	return rows, tidied, nil
}
