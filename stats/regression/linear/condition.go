package linear

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
)

const (
	// A column that keeps less than this share of its sum of squares, once the
	// earlier ones are taken out, would lose too many digits in X'X.
	soundShare = 1e-5
	// A column whose remainder is below this share of the terms that cancel
	// in it is collinear. R's glm has the same tolerance.
	aliasShare = 1e-11
	// Smaller shares of a combination of columns are rounding error.
	negligibleShare = 1e-7
)

// condition chooses the coordinates. It centres the numeric columns, then
// replaces each nearly collinear one by its remainder after the earlier ones,
// computed row by row, or drops it if nothing remains. X'X is then as accurate
// as a QR decomposition of X would be.
func (d *Design) condition(ctx context.Context, intercept bool) error {
	means := d.centre(intercept)
	var lengths []float64 // of the columns before centring
	for {
		gram, err := d.Expand(ctx, nil, func(block Block) float64 {
			copy(block.Weight, ones()[:])
			return 0
		})
		if err != nil {
			return err
		}
		for j := len(lengths); j < len(d.Columns); j++ {
			if squares := gram.Scale[j]; !(squares < math.MaxFloat64) {
				return fmt.Errorf("the values of %s are too large for a model; rescale its columns", d.Columns[j].Name)
			}
			d.Columns[j].size = math.Sqrt(gram.Scale[j])
			lengths = append(lengths, math.Sqrt(gram.Scale[j]+float64(d.rows)*means[j]*means[j]))
		}
		root, err := Factorise(ctx, gram, soundShare, nil)
		if err != nil {
			return err
		}
		if replaced, err := d.mend(ctx, root, lengths); err != nil || !replaced {
			return err
		}
	}
}

// centre starts with one coordinate for each column, and returns the means
// that it has taken out.
func (d *Design) centre(intercept bool) []float64 {
	means := make([]float64, len(d.Columns))
	peaks := make(map[int]float64, len(d.parts))
	for i := range d.parts {
		p := &d.parts[i]
		if peaks[p.term] = 1; p.values == nil {
			continue
		}
		sum, low, high := 0.0, p.values[0], p.values[0]
		for _, x := range p.values {
			sum += x
			if x < low {
				low = x
			} else if x > high {
				high = x
			}
		}
		if intercept && p.slots == nil {
			p.centre = min(max(sum/float64(d.rows), low), high)
			means[p.slot-1] = p.centre
		}
		peaks[p.term] = max(high-p.centre, p.centre-low)
	}
	for j, column := range d.Columns {
		recipe := make([]float64, j+1)
		recipe[0], recipe[j] = -means[j], 1
		d.coordinates = append(d.coordinates, coordinate{j, j + 1, recipe, peaks[column.Term]})
	}
	return means
}

// mend drops or replaces the coordinates that root has set aside, and reports
// whether it replaced any.
func (d *Design) mend(ctx context.Context, root *Cholesky, lengths []float64) (replaced bool, err error) {
	var mended []coordinate
	var added []part
	remainder := make([]float64, d.rows*min(len(root.Aside), 1))
	for j, c := range d.coordinates {
		if !root.isAside(j) {
			mended = append(mended, c)
			continue
		}
		null := root.null(j)
		recipe, cancelled := d.inColumns(null), 0.0
		for k, weight := range recipe {
			cancelled += math.Abs(weight) * lengths[k]
		}
		if clear(remainder); d.Columns[c.column].size > 0 {
			if err := d.Predict(ctx, null, remainder); err != nil {
				return false, err
			}
		}
		if math.Sqrt(floats.Dot(remainder, remainder)) <= aliasShare*cancelled {
			d.Columns[c.column].Problem = d.describeAlias(c.column, recipe, lengths[c.column] == 0)
			d.aliases = append(d.aliases, recipe)
			continue
		}
		slot := d.slots + len(added)
		added = append(added, part{term: d.Columns[c.column].Term, values: slices.Clone(remainder), slot: slot})
		mended = append(mended, coordinate{c.column, slot, recipe[:c.column+1], floats.Norm(remainder, math.Inf(1))})
	}
	for _, p := range added {
		d.addPart(p)
	}
	d.coordinates, d.slots = mended, d.slots+len(added)
	return len(added) > 0, nil
}

// inColumns rewrites a combination of coordinates as one of columns.
func (d *Design) inColumns(beta []float64) []float64 {
	weights := make([]float64, len(d.Columns))
	for j, c := range d.coordinates {
		if beta[j] != 0 {
			floats.AddScaled(weights[:len(c.recipe)], beta[j], c.recipe)
		}
	}
	return weights
}

// involved lists the columns that have a real share in a combination.
func (d *Design) involved(weights []float64) []int {
	var columns []int
	most := 0.0
	for k, weight := range weights {
		most = max(most, math.Abs(weight)*d.Columns[k].size)
	}
	for k, weight := range weights {
		if size := d.Columns[k].size; math.Abs(weight)*size > negligibleShare*most || size == 0 && weight != 0 {
			columns = append(columns, k)
		}
	}
	return columns
}

// describeAlias says why a column cannot be estimated, given the combination
// of it and earlier columns that carries no information.
func (d *Design) describeAlias(column int, weights []float64, zero bool) string {
	var others []string
	for _, k := range d.involved(weights) {
		if k != column && d.Columns[k].Term > 0 {
			others = append(others, d.Columns[k].Name)
		}
	}
	switch {
	case zero && slices.ContainsFunc(d.Columns[column].Pieces, func(p Piece) bool { return p.Variable.IsFactor() }):
		return "its cell is empty"
	case others == nil:
		return constantColumn
	}
	return collinearWith + listNames(others)
}

const constantColumn, collinearWith = "it is constant", "it is collinear with "

func isCollinear(problem string) bool { return strings.HasPrefix(problem, collinearWith) }

// listNames joins a few names, and counts the rest.
func listNames(names []string) string {
	const mostNamed = 6
	if len(names) > mostNamed {
		names = append(slices.Clip(names[:mostNamed-1]), fmt.Sprintf("%d more", len(names)-mostNamed+1))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}
