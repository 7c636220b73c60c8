package dataset

import (
	"math/bits"
	"slices"
	"time"

	"mkreport/internal/files/spelling"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// readDates gives the column's dates their values, in the one order of day,
// month and year that fits them all.
func (d *draft) readDates(c *census) {
	orders := uint8(spelling.AnyOrder)
	for order, name := range spelling.DateOrders {
		if name == d.options.Dates {
			orders = 1 << order
		}
	}
	var open []int // the words whose value depends on the order
	var readings []spelling.DateReadings
	shortYear := false
	for i, w := range d.words {
		if c.classes[i] != date || !c.numbers[i].IsNaN() {
			continue
		}
		r := spelling.ParseDate(w.text)
		shortYear = shortYear || r.ShortYear
		if orders&r.Orders == 0 {
			d.doubtf(w.first, "has day, month and year in another order than `dates` or the cells above it; correct it")
			return
		}
		open, readings, orders = append(open, i), append(readings, r), orders&r.Orders
	}
	first := bits.TrailingZeros8(orders)
	for i, r := range readings {
		for order, days := range r.Days {
			if orders&(1<<order) != 0 && days != r.Days[first] {
				d.doubtf(d.words[open[i]].first, "could be %v or %v; write `dates: dmy`, `dates: mdy` or `dates: ymd`", result.Date(r.Days[first]), result.Date(days))
				return
			}
		}
	}
	if d.grid.Sheet != "" {
		d.checkSwapped(c, open, readings)
	}
	for i, r := range readings {
		c.numbers[open[i]] = wide.New(r.Days[first])
	}
	if shortYear {
		d.note("years of two digits are read as 1930 to 2029", "")
	}
}

// checkSwapped looks for the marks of a spreadsheet that took dates in the wrong
// order: it has swapped day and month where it could, and left the rest as text.
func (d *draft) checkSwapped(c *census, texts []int, readings []spelling.DateReadings) {
	const fewest, months = 3, 12
	dayOf := func(days float64) int { return time.Unix(int64(days)*24*60*60, 0).UTC().Day() }
	if len(texts) < fewest || c.count[date]-len(texts) < fewest {
		return
	}
	if slices.ContainsFunc(readings, func(r spelling.DateReadings) bool { return r.Orders&0b11 == 0b11 }) { // as dmy and as mdy
		return
	}
	for i, kind := range c.classes {
		if kind == date && !c.numbers[i].IsNaN() && dayOf(c.numbers[i].Float()) > months {
			return
		}
	}
	d.doubtf(d.words[texts[0]].first, "is text, as all dates after the 12th are, so the spreadsheet has likely swapped day and month in the others; import them again in the right order, or make all of them dates")
}
