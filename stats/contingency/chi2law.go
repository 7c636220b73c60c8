package contingency

import "math"

// chi2Terms gives each cell's part of Pearson's χ², for tables with set margins.
type chi2Terms struct {
	expected, inverse [][]float64
	observed          float64
	most              float64 // the largest χ² that ties with the observed
}

func newChi2Terms(a arranged) chi2Terms {
	terms := chi2Terms{expected: newMatrix[float64](len(a.rows), len(a.columns)), inverse: newMatrix[float64](len(a.rows), len(a.columns))}
	for i, row := range a.rows {
		for j, column := range a.columns {
			terms.expected[i][j] = float64(row) * float64(column) / float64(a.total)
			terms.inverse[i][j] = 1 / terms.expected[i][j]
			terms.observed += terms.of(i, j, a.counts[i][j])
		}
	}
	terms.most = terms.observed * (1 + tieTolerance)
	return terms
}

func (c *chi2Terms) of(i, j, count int) float64 {
	excess := float64(count) - c.expected[i][j]
	return excess * excess * c.inverse[i][j]
}

// total returns the χ² of a table, given as its columns.
func (c *chi2Terms) total(columns Table) float64 {
	var chi2 float64
	for j, column := range columns {
		for i, count := range column {
			chi2 += c.of(i, j, count)
		}
	}
	return chi2
}

// A chi2Histogram has 16 bins to each doubling, from 1/16 to 2⁶⁰. A bin is read off
// the leading bits of a float, and includes its upper edge.
type chi2Histogram [64 * 16]float64

const (
	binShift  = 48
	firstEdge = (1023 - 4) << (52 - binShift)
)

func chi2Bin(chi2 float64) int {
	bin := int((math.Float64bits(chi2*(1-tieTolerance))+1<<binShift-1)>>binShift) - firstEdge
	return min(max(bin, 0), len(chi2Histogram{})-1)
}

// Chi2Point is a point on two distribution functions of χ², given the margins.
type Chi2Point struct {
	Chi2 float64
	// Weighted is the chance of at most Chi2 under the prior's weights, and
	// Hypergeometric is that under independence.
	Weighted, Hypergeometric float64
}

// chi2Laws tabulates both laws where either of them rises.
func chi2Laws(weighted, independent *chi2Histogram) []Chi2Point {
	const tail = 5e-4
	var points []Chi2Point
	var point Chi2Point
	totalWeighted, totalIndependent := sum(weighted[:]), sum(independent[:])
	for bin := range weighted {
		point.Chi2 = math.Float64frombits(uint64(bin+firstEdge) << binShift)
		point.Weighted = min(point.Weighted+weighted[bin]/totalWeighted, 1)
		point.Hypergeometric = min(point.Hypergeometric+independent[bin]/totalIndependent, 1)
		if max(point.Weighted, point.Hypergeometric) < tail {
			points = points[:0]
		}
		points = append(points, point)
		if min(point.Weighted, point.Hypergeometric) > 1-tail {
			break
		}
	}
	return points
}
