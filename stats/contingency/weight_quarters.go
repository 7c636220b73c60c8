package contingency

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mkreport/stats/wide"
)

// quarterRows pairs the rows of a 4×4 table, a small one with a large one.
var quarterRows = [2][2]int{{0, 3}, {1, 2}}

func quartersSteps(a arranged) float64 {
	if len(a.rows) != 4 || len(a.columns) != 4 {
		return math.Inf(1)
	}
	left, length := float64(a.columns[0]+a.columns[1]+1), float64(a.columns[0]+a.columns[2]+2)
	top, bottom := min(float64(a.rows[0]+1), left), min(float64(a.rows[1]+1), left)
	return left * (top*bottom*(length/6+10) + (top*top+bottom*bottom)*(length/8+5) + (top+bottom)*length*4)
}

// sumByQuarters returns Σ w for a 4×4 table with any prior. Like countByHalves it
// sums over the row sums of the left pair of columns. A pair's weight is then a sum
// over how much of its first column lies in the top two rows, of the product of the
// weights of two 2×2 quarters, each of which serves many row sums.
func sumByQuarters(a arranged) wide.Number {
	s := newScaledWeights(a)
	var cells [4][4][]float64
	for i, row := range a.rows {
		for j, column := range a.columns {
			// Padding with zeros allows any count up to the row's sum.
			cells[i][j] = append(s.cellWeights(i, j, 0, min(row, column)), make([]float64, max(row-column, 0))...)
		}
	}
	// quarters returns, for each way that two rows can share their part of the left
	// pair, the weights of their left and right quarters by their first column's sum.
	quarters := func(rows [2]int, part int) (ways [][2][]float64) {
		i, k := rows[0], rows[1]
		for x := max(0, part-a.rows[k]); x <= min(part, a.rows[i]); x++ {
			ways = append(ways, [2][]float64{
				convolution(rowWeights(cells[i][:2], x), rowWeights(cells[k][:2], part-x), a.columns[0]),
				convolution(rowWeights(cells[i][2:], a.rows[i]-x), rowWeights(cells[k][2:], a.rows[k]-part+x), a.columns[2]),
			})
		}
		return ways
	}
	var total float64
	left := a.columns[0] + a.columns[1]
	for part := range left + 1 {
		tops, bottoms := quarters(quarterRows[0], part), quarters(quarterRows[1], left-part)
		for _, bottom := range bottoms {
			slices.Reverse(bottom[0])
			slices.Reverse(bottom[1])
			from, to := max(0, a.columns[0]-(left-part)), min(part, a.columns[0])+1
			for _, top := range tops {
				total += floats.Dot(top[0][from:to], bottom[0][from:to]) * floats.Dot(top[1], bottom[1])
			}
		}
	}
	return s.unscaled(total)
}

// rowWeights returns the weight of two cells with that sum, by the first's count.
func rowWeights(cells [][]float64, sum int) []float64 {
	weights := make([]float64, sum+1)
	for x := range weights {
		weights[x] = cells[0][x] * cells[1][sum-x]
	}
	return weights
}

// convolution returns the product of two polynomials, up to that degree.
func convolution(f, g []float64, degree int) []float64 {
	if len(f) > len(g) {
		f, g = g, f
	}
	product := make([]float64, degree+1)
	for x, weight := range f[:min(len(f), len(product))] {
		length := min(len(g), len(product)-x)
		floats.AddScaled(product[x:x+length], weight, g[:length])
	}
	return product
}
