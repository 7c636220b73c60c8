package figures

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

const (
	lineWidth = 1.6
	// maxVertices is how many points a layer may have before it is condensed.
	maxVertices = 2500
)

func (c *chart) addLine(l *layer) error {
	x, y, err := c.readPoints(l)
	if err != nil {
		return err
	}
	g, err := c.split(l)
	if err != nil {
		return err
	}
	looks := c.looks(l, g, lineSample)
	// A line breaks at a bound, since the true value lies elsewhere.
	shown := func(row int) bool { return finite(y.at[row]) && x.bounds[row] == 0 && y.bounds[row] == 0 }
	c.paint(l, func(a area) {
		for i, rows := range g.rows(x.at) {
			a.bounds(looks[i].colour, rows, x, y)
			style := looks[i].line(lineWidth)
			if len(looks) > maxSeries {
				style.Width = 0.5
			}
			for _, run := range runs(a.thin(g, sortedBy(rows, x.at), x.at, shown, y.at), shown, l.Kind == Step) {
				if points := slices.Compact(a.course(run, x.at, y.at, l.Kind == Step)); len(points) == 1 {
					a.symbol(looks[i].symbol(2), points[0])
				} else {
					a.lines(style, points)
				}
			}
		}
	})
	return nil
}

func (c *chart) addBand(l *layer) error {
	x, err := c.read(c.x, l.role[X])
	if err != nil {
		return err
	}
	c.x.include(x.at...)
	low, high, err := c.readEnds(c.y, l)
	if err != nil {
		return err
	}
	g, err := c.split(l)
	if err != nil {
		return err
	}
	const opacity = 0.2
	looks := c.looks(l, g, func(a area, look look, centre vg.Point) { a.FillPolygon(tint(look.colour, opacity), swatch(a, centre)) })
	shown := func(row int) bool { return !math.IsNaN(low.at[row]) && !math.IsNaN(high.at[row]) }
	stepped := l.Kind == StepBand
	c.paint(l, func(a area) {
		for i, rows := range g.rows(x.at) {
			for _, run := range runs(a.thin(g, sortedBy(rows, x.at), x.at, shown, low.at, high.at), shown, stepped) {
				back := a.course(run, x.at, high.at, stepped)
				slices.Reverse(back)
				a.FillPolygon(tint(looks[i].colour, opacity), a.ClipPolygonXY(append(a.course(run, x.at, low.at, stepped), back...)))
			}
		}
	})
	return nil
}

// sortedBy orders rows by x, and keeps the order of ties.
func sortedBy(rows []int, x []float64) []int {
	if slices.IsSortedFunc(rows, func(i, j int) int { return cmp.Compare(x[i], x[j]) }) {
		return rows
	}
	type keyed struct { // sorting these spares a cache miss for each comparison
		x   float64
		row int
	}
	keys := make([]keyed, len(rows))
	for i, row := range rows {
		keys[i] = keyed{x[row], row}
	}
	slices.SortFunc(keys, func(a, b keyed) int {
		if a.x == b.x {
			return a.row - b.row
		}
		return cmp.Compare(a.x, b.x)
	})
	for i, key := range keys {
		rows[i] = key.row
	}
	return rows
}

// run is a stretch of rows without a gap. A stepped one lasts until the row after it.
type run struct {
	rows  []int
	until int // a row, or -1
}

func runs(rows []int, shown func(row int) bool, stepped bool) (all []run) {
	for len(rows) > 0 {
		length := slices.IndexFunc(rows, func(row int) bool { return !shown(row) })
		if length < 0 {
			return append(all, run{rows, -1})
		}
		if length > 0 && stepped {
			all = append(all, run{rows[:length], rows[length]})
		} else if length > 0 {
			all = append(all, run{rows[:length], -1})
		}
		rows = rows[length+1:]
	}
	return all
}

func (a area) course(r run, x, y []float64, stepped bool) (points []vg.Point) {
	for i, row := range r.rows {
		if stepped && i > 0 {
			points = append(points, a.point(x[row], y[r.rows[i-1]]))
		}
		points = append(points, a.point(x[row], y[row]))
	}
	if r.until >= 0 {
		points = append(points, vg.Point{X: a.across(x[r.until]), Y: points[len(points)-1].Y})
	}
	return points
}

// thin condenses the sorted rows of a large layer. Of each narrow strip it keeps
// the first, the last and the extremes, so that no spike is lost.
func (a area) thin(g groups, rows []int, x []float64, shown func(row int) bool, heights ...[]float64) []int {
	if g.size <= maxVertices {
		return rows
	}
	width := clamp(vg.Length(len(g.names))/4, 1, 40) // many series share the budget
	strip := func(row int) int {
		place := a.across(x[row])
		if within := a.inside(a.turn(place, 0)).Dot(a.turn(1, 0)); place != within {
			return int(math.Copysign(1e6, float64(place-within))) // one strip on each side of the frame
		}
		return int(place / width)
	}
	var kept []int
	for rest := rows; len(rest) > 0; {
		first := strip(rest[0])
		length, _ := slices.BinarySearchFunc(rest, first, func(row, first int) int {
			if strip(row) == first {
				return -1
			}
			return 1
		})
		kept = append(kept, extremes(rest[:length], shown, heights)...)
		rest = rest[length:]
	}
	if len(kept) < len(rows) {
		a.chart.note("The %s are thinned to the first, last, lowest and highest in each narrow strip.", counted(g.size, "point"))
	}
	return kept
}

// extremes picks, in order, the rows that outline a strip. If none can be shown, one stays as a gap.
func extremes(rows []int, shown func(row int) bool, heights [][]float64) []int {
	visible := slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return !shown(row) })
	if len(visible) == 0 {
		return rows[:1]
	}
	picks := []int{0, len(visible) - 1}
	for _, height := range heights {
		lowest, highest := 0, 0
		for i, row := range visible {
			if height[row] < height[visible[lowest]] {
				lowest = i
			} else if height[row] > height[visible[highest]] {
				highest = i
			}
		}
		picks = append(picks, lowest, highest)
	}
	slices.Sort(picks)
	picks = slices.Compact(picks)
	for i, pick := range picks {
		picks[i] = visible[pick]
	}
	return picks
}
