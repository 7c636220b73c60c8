package linear

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// NotConverged is the problem of everything that an unfinished fit would give.
const NotConverged = "the fit did not converge"

// Gap says why a number is undefined. It is zero if there is no such reason.
type Gap struct {
	Cause   Cause
	Problem string // in words, for a reader
}

// Cause tells apart the gaps that a program may treat in a way of their own.
type Cause uint8

// The causes.
const (
	Other     Cause = iota
	Constant        // the column does not vary
	Collinear       // it repeats earlier columns
	Infinite        // the likelihood rises for ever as its coefficient grows
)

// Rank returns the number of coefficients that are not left out.
func (m *Maximum) Rank() int { return m.design.Rank() - len(m.StartRoot.Aside) }

// Magnitude returns the typical size of the products that add up to a row's η,
// by which its rounding error is judged.
func (m *Maximum) Magnitude() float64 {
	total := 0.0
	for k, estimate := range m.design.InColumns(m.Beta) {
		total += math.Abs(estimate) * m.design.Columns[k].length
	}
	return total / math.Sqrt(float64(m.design.rows))
}

// InCoordinates rewrites weights on the columns' coefficients as weights on the coordinates.
func (d *Design) InCoordinates(weights []float64) []float64 {
	first := max(slices.IndexFunc(weights, func(w float64) bool { return w != 0 }), 0)
	last := len(weights)
	for last > first && weights[last-1] == 0 {
		last--
	}
	inCoordinates := make([]float64, d.Rank())
	for j := range d.coordinates {
		c := &d.coordinates[j]
		if c.combination == nil {
			inCoordinates[j] = weights[c.column]
		} else if end := min(last, len(c.combination)); first < end {
			inCoordinates[j] = floats.Dot(weights[first:end], c.combination[first:end])
		}
	}
	return inCoordinates
}

// Express returns the combination of the coordinates that equals a column which is not left out.
func (d *Design) Express(column int) []float64 {
	rest, weights := make([]float64, len(d.Columns)), make([]float64, d.Rank())
	rest[column] = 1
	for j, c := range slices.Backward(d.coordinates) {
		weights[j] = rest[c.column]
		c.addTo(rest, -weights[j])
	}
	return weights
}

// Undetermined lists the directions, as weights of the columns, along which the
// likelihood does not fix the coefficients.
func (m *Maximum) Undetermined() [][]float64 {
	return slices.Concat(m.design.Aliases, m.escapes, m.uninformed())
}

// Determines reports whether a sum of the coefficients with these weights stays
// the same along each of the undetermined directions.
func (d *Design) Determines(weights []float64, undetermined [][]float64) bool {
	for _, null := range undetermined {
		sum, size := 0.0, 0.0
		for k, weight := range weights {
			sum, size = sum+weight*null[k], size+math.Abs(weight*null[k])
		}
		// Without the second test, rounding error in null would count as a real share.
		used := func(k int) bool { return weights[k] != 0 }
		if math.Abs(sum) > negligibleShare*size && slices.ContainsFunc(d.involved(null), used) {
			return false
		}
	}
	return true
}

// uninformed returns a direction for each coordinate that the design has but
// the likelihood cannot see.
func (m *Maximum) uninformed() (directions [][]float64) {
	for _, j := range m.StartRoot.Aside {
		directions = append(directions, m.design.InColumns(m.design.tidy(m.StartRoot.null(j))))
	}
	return directions
}

// Gaps says for each column why it has no estimate, if it has none. Infinite
// says why an estimate can be infinite.
func (m *Maximum) Gaps(infinite string) []Gap {
	d := m.design
	gaps := make([]Gap, len(d.Columns))
	for _, escape := range m.escapes {
		for _, k := range d.involved(escape) {
			gaps[k] = Gap{Infinite, infinite}
		}
	}
	for i, direction := range m.uninformed() {
		column := d.coordinates[m.StartRoot.Aside[i]].column
		gaps[column] = d.describeAlias(column, direction)
		if gaps[column].Cause == Constant {
			gaps[column].Problem = "it does not vary among the rows that are compared"
		}
	}
	for k, column := range d.Columns {
		gaps[k] = cmp.Or(column.Gap, gaps[k])
	}
	return gaps
}
