package sparse

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func normals(random *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return values
}

// layout gives each factor its width, its levels and a row's level; −1 stands for any.
type layout []struct {
	width, levels int
	level         func(row int) int
}

func TestAgreesWithDenseAlgebra(t *testing.T) {
	anyLevel := func(int) int { return -1 }
	for name, test := range map[string]struct {
		rows, dense int
		layout
	}{
		"one factor":      {60, 2, layout{{2, 15, anyLevel}}},
		"no X":            {60, 0, layout{{3, 15, anyLevel}}},
		"nested":          {240, 1, layout{{2, 30, func(r int) int { return r / 8 }}, {1, 120, func(r int) int { return r / 2 }}}},
		"nested, crossed": {240, 0, layout{{1, 3, anyLevel}, {2, 60, func(r int) int { return r / 4 }}, {2, 30, func(r int) int { return r / 8 }}}},
		"several pieces":  {1500, 1, layout{{1, 530, func(r int) int { return r % 530 }}, {1, 4, anyLevel}}},
		"thinly crossed":  {150, 2, layout{{1, 80, anyLevel}, {1, 70, anyLevel}}},
		"densely crossed": {1500, 3, layout{{2, 140, anyLevel}, {1, 270, anyLevel}}},
	} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			var factors []Factor
			var lambda, gradient Blocks
			for _, f := range test.layout {
				factor := Factor{Levels: f.levels}
				for row := range test.rows {
					level := f.level(row)
					if level < 0 {
						level = random.IntN(f.levels)
					}
					factor.Codes = append(factor.Codes, int32(level))
				}
				for range f.width {
					factor.Columns = append(factor.Columns, normals(random, test.rows))
				}
				factors, lambda, gradient = append(factors, factor), append(lambda, normals(random, f.width*f.width)), append(gradient, make([]float64, f.width*f.width))
			}
			var x [][]float64
			var ones []float64
			for range test.dense {
				x, ones = append(x, normals(random, test.rows)), append(ones, 1)
			}
			s, err := New(t.Context(), factors, x)
			if err != nil {
				t.Fatal(err)
			}
			weights := normals(random, test.rows)
			floats.Mul(weights, weights)
			s.Weigh(weights)
			logDet := func() float64 {
				sum := s.Factorise(lambda)
				for j := range x {
					sum += 2 * math.Log(s.Corner(j)[0])
				}
				return sum
			}

			scaled := denseDesign(s, factors, x, lambda, weights)
			m := mat.NewSymDense(s.Size, nil)
			m.SymOuterK(1, scaled.T())
			for i := range s.Size - len(x) {
				m.SetSym(i, i, m.At(i, i)+1)
			}
			var root mat.Cholesky
			root.Factorize(m)
			near(t, "log det", logDet(), root.LogDet(), 1e-9)
			solved := normals(random, s.Size)
			var want mat.VecDense
			_ = root.SolveVecTo(&want, mat.NewVecDense(s.Size, solved))
			s.Solve(solved)
			near(t, "error of the solution", floats.Distance(solved, want.RawVector().Data, 2), 0, 1e-9)

			s.Invert(ones)
			if x == nil {
				leverages := make([]float64, test.rows)
				s.Leverages(lambda, leverages)
				_ = root.SolveVecTo(&want, scaled.RowView(7))
				near(t, "leverage", leverages[7]*weights[7], mat.Dot(&want, scaled.RowView(7)), 1e-10)
			}
			s.AddGradient(lambda, gradient)
			for i, block := range lambda {
				for j, value := range block {
					block[j] = value + 1e-5
					above := logDet()
					block[j] = value - 1e-5
					near(t, "gradient", gradient[i][j], (above-logDet())/2e-5, 1e-5)
					block[j] = value
				}
			}
		})
	}
}

// denseDesign returns W^½ [ZΛ X].
func denseDesign(s *System, factors []Factor, x [][]float64, lambda Blocks, weights []float64) *mat.Dense {
	design := mat.NewDense(len(weights), s.Size, nil)
	for row, weight := range weights {
		cells := design.RawRowView(row)
		for i, f := range factors {
			k := len(f.Columns)
			for d, z := range f.Columns {
				floats.AddScaled(cells[s.Index(i, int(f.Codes[row])):][:k], z[row], lambda[i][d*k:][:k])
			}
		}
		for j, column := range x {
			cells[s.Size-len(x)+j] = column[row]
		}
		floats.Scale(math.Sqrt(weight), cells)
	}
	return design
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %.12g, want %.12g", what, got, want)
	}
}

func TestNestedFactorsStaySparse(t *testing.T) {
	const rows = 8000
	ones := make([]float64, rows)
	classes, schools := Factor{Levels: rows / 2, Columns: [][]float64{ones}}, Factor{Levels: rows / 8, Columns: [][]float64{ones}}
	for row := range int32(rows) {
		classes.Codes, schools.Codes = append(classes.Codes, row/2), append(schools.Codes, row/8)
	}
	s, err := New(t.Context(), []Factor{schools, classes}, [][]float64{ones})
	if err != nil || len(s.root) > 2*rows {
		t.Errorf("got %d cells, %v", len(s.root), err)
	}
}
