package linear

import (
	"context"
	"fmt"
	"math"
	"slices"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"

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
func (d *Design) condition(ctx context.Context) error {
	d.centre()
	for round := 0; ; round++ {
		gram, err := d.ExpandSparse(ctx, nil, func(block Block) float64 {
			copy(block.Weight, ones()[:])
			return 0
		})
		if err != nil {
			return err
		}
		if round == 0 {
			if err := d.measure(gram.Scale); err != nil {
				return err
			}
		}
		root, err := Factorise(ctx, gram, soundShare, nil)
		if err != nil {
			return err
		}
		if replaced, err := d.mend(ctx, root); err != nil || !replaced {
			return err
		}
	}
}

// centre starts with one coordinate for each column. It takes a typical value
// from each numeric term whose cells have columns of their own: from x if
// there is an intercept, and from a:x if there is a.
func (d *Design) centre() {
	// A column's base has the same levels and no numeric variable.
	bases, plain := make([]int, len(d.Columns)), map[string]int{}
	lacksBase := map[int]bool{}
	for j, column := range d.Columns {
		levels := lists.Filter(column.Pieces, func(p Piece) bool { return p.Variable.IsFactor() })
		name := newColumn(0, levels).Name
		base, found := plain[name]
		bases[j] = base
		if !found {
			lacksBase[column.Term] = true
		}
		if len(levels) == len(column.Pieces) {
			plain[name] = j
		}
	}
	centres, peaks := make([]float64, 1+len(d.Terms)), make([]float64, 1+len(d.Terms))
	for i := range d.parts {
		p := &d.parts[i]
		peaks[p.term] = 1
		if p.values == nil {
			continue
		}
		if !lacksBase[p.term] {
			p.centre = typical(p.values)
		}
		peak := 0.0
		for _, x := range p.values {
			if distance := math.Abs(x - p.centre); distance > peak {
				peak = distance
			}
		}
		centres[p.term], peaks[p.term] = p.centre, peak
	}
	for j, column := range d.Columns {
		var combination []float64
		if centre := centres[column.Term]; centre != 0 {
			combination = make([]float64, j+1)
			combination[bases[j]], combination[j] = -centre, 1
		}
		d.coordinates = append(d.coordinates, coordinate{j, j + 1, combination, peaks[column.Term]})
	}
}

// typical returns the median of a sample of the values. Unlike the mean, it
// stays among the bulk of them when one is a far outlier.
func typical(values []float64) float64 {
	sample := make([]float64, min(len(values), 21))
	for i := range sample {
		sample[i] = values[i*len(values)/len(sample)]
	}
	slices.Sort(sample)
	return sample[len(sample)/2]
}

// measure records the columns' sizes, given their sums of squares when centred.
// It raises a sum that is only rounding error, so that its column is set aside.
func (d *Design) measure(squares []float64) error {
	for j, c := range d.coordinates {
		column := &d.Columns[j]
		if !(squares[j] < math.MaxFloat64) {
			return fmt.Errorf("the values of %s are too large for a model; rescale its columns", column.Name)
		}
		column.size = math.Sqrt(squares[j])
		column.length = column.size
		for base, centre := range c.combination[:max(len(c.combination)-1, 0)] {
			column.length += math.Abs(centre) * d.Columns[base].length
		}
		noise := aliasShare * column.length
		squares[j] = max(squares[j], noise*noise/soundShare)
	}
	return nil
}

// mend drops or replaces the coordinates that root has set aside, and reports
// whether it replaced any.
func (d *Design) mend(ctx context.Context, root *Cholesky) (replaced bool, err error) {
	var mended []coordinate
	var added []part
	remainder := make([]float64, d.rows*min(len(root.Aside), 1))
	for j, c := range d.coordinates {
		if !root.isAside(j) {
			mended = append(mended, c)
			continue
		}
		null := root.null(j)
		combination, cancelled := d.InColumns(null), 0.0
		for k, weight := range combination {
			cancelled += math.Abs(weight) * d.Columns[k].length
		}
		clear(remainder)
		if d.Columns[c.column].size > 0 {
			if err := d.Predict(ctx, null, remainder); err != nil {
				return false, err
			}
		}
		if math.Sqrt(floats.Dot(remainder, remainder)) <= aliasShare*cancelled {
			d.Columns[c.column].Gap = d.describeAlias(c.column, combination)
			d.Aliases = append(d.Aliases, combination)
			for _, later := range d.coordinates[j+1:] { // none may lean on a column that is left out
				if later.combination != nil && later.combination[c.column] != 0 {
					floats.AddScaled(later.combination, -later.combination[c.column], combination[:len(later.combination)])
				}
			}
			continue
		}
		slot := d.slots + len(added)
		added = append(added, part{term: d.Columns[c.column].Term, values: slices.Clone(remainder), slot: slot})
		mended = append(mended, coordinate{c.column, slot, combination[:c.column+1], floats.Norm(remainder, math.Inf(1))})
	}
	for _, p := range added {
		d.addPart(p)
	}
	d.coordinates, d.slots = mended, d.slots+len(added)
	return len(added) > 0, nil
}

// InColumns rewrites coefficients of the coordinates as coefficients of the columns.
func (d *Design) InColumns(beta []float64) []float64 {
	weights := make([]float64, len(d.Columns))
	for j, c := range d.coordinates {
		c.addTo(weights, beta[j])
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
func (d *Design) describeAlias(column int, weights []float64) Gap {
	var others []string
	for _, k := range d.involved(weights) {
		if k != column && d.Columns[k].Term > 0 {
			others = append(others, d.Columns[k].Name)
		}
	}
	switch c := d.Columns[column]; {
	case c.length == 0 && slices.ContainsFunc(c.Pieces, func(p Piece) bool { return p.Variable.IsFactor() }):
		return Gap{Problem: "its cell is empty"}
	case others == nil || len(c.Pieces) == 1 && c.size <= aliasShare*c.length:
		return Gap{Constant, "it is constant"}
	}
	return Gap{Collinear, "it is collinear with " + english.List(others, 6)}
}
