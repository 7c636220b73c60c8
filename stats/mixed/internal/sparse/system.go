// Package sparse solves the equations of a mixed model.
//
// Z has a few columns for each level of each grouping factor, and X has dense
// columns. With weights W, and a small matrix Λ for each factor that is repeated
// along the diagonal for its levels, the matrix of the equations is
//
//	M = | Λ'Z'WZΛ + I   Λ'Z'WX |
//	    | X'WZΛ         X'WX   |
//
// A [System] eliminates one level at a time, from the largest factor on. Levels
// that share no row stay apart, so a single or nested factor costs time in
// proportion to its levels. What crossing has filled in is factorised as one dense
// matrix. Gradients need M⁻¹ only where M is not zero, which costs about twice as
// much as the factorisation.
package sparse

import (
	"cmp"
	"context"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/base/memory"
	"mkreport/stats/work"
)

// Factor is the part of Z that belongs to one grouping.
type Factor struct {
	Codes   []int32 // each row's level
	Levels  int
	Columns [][]float64 // each row's values in the columns of its level
}

// Blocks holds a square matrix for each factor, row by row.
type Blocks [][]float64

// System holds M and what is derived from it. A vector of unknowns has the random
// effects, at the places that [System.Index] gives, and then an entry for each
// column of X.
type System struct {
	Size int // of a vector of unknowns

	rows     int
	factors  []factor // in the order of elimination; X is the last, with one level
	panels   []panel  // one for each level
	unknowns []int32  // 0, 1, … Size − 1
	owner    []int32  // the panel of each unknown before the dense part

	// The dense part begins at this panel, unknown and cell, and has this side.
	densePanel, denseUnknown, denseCell, side int

	// These have the cells of the panels: [Z X]'W[Z X], L in LL' = M, and M⁻¹.
	products, root, inverse []float64

	column []float64
	places []int32
	steps  float64 // of one factorisation
}

type factor struct {
	Factor
	given      int // its place in Blocks, or −1 for X
	width      int
	first, end int // its unknowns
	firstPanel int
	panel      []int32   // of each level
	meets      [][]int32 // for itself and each later factor, where each row falls in its panel
}

// panel is the columns of one level, from the diagonal down.
type panel struct {
	rows          []int32 // the unknowns that are not zero in it, its own first
	start, stride int
	factor        *factor
}

func (p *panel) column(cells []float64, c int) []float64 {
	return cells[p.start+c*p.stride:][:len(p.rows)]
}

// New lays out the equations of at least one factor. X may have no columns.
func New(ctx context.Context, factors []Factor, x [][]float64) (*System, error) {
	s := &System{rows: len(factors[0].Codes)}
	for i, f := range factors {
		s.factors = append(s.factors, factor{Factor: f, given: i, width: len(f.Columns)})
	}
	slices.SortStableFunc(s.factors, func(a, b factor) int { return cmp.Compare(b.Levels*b.width, a.Levels*a.width) })
	if len(x) > 0 {
		s.factors = append(s.factors, factor{Factor: Factor{make([]int32, s.rows), 1, x}, given: -1, width: len(x)})
	}
	s.number()
	err := s.fillIn(ctx)
	if err != nil {
		return nil, err
	}
	// No fit takes fewer factorisations, so a hopeless one is refused before it takes memory.
	err = work.Spend(ctx, 3*s.steps+float64(s.rows*len(s.factors)*len(s.factors))*5)
	if err != nil {
		return nil, err
	}
	s.allocate()
	s.findMeetings()
	return s, nil
}

// number gives each level a panel and its own unknowns.
func (s *System) number() {
	levels := 0
	for _, f := range s.factors {
		s.Size, levels = s.Size+f.Levels*f.width, levels+f.Levels
	}
	s.unknowns, s.panels = lists.Range(0, int32(s.Size)), make([]panel, 0, levels)
	next := 0
	for i := range s.factors {
		f := &s.factors[i]
		order := lists.Range(0, int32(f.Levels))
		if i > 0 { // levels with few rows go first, since they fill in least
			sizes := make([]int, f.Levels)
			for _, code := range f.Codes {
				sizes[code]++
			}
			slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(sizes[a], sizes[b]) })
		}
		f.first, f.firstPanel, f.panel = next, len(s.panels), make([]int32, f.Levels)
		for _, level := range order {
			f.panel[level] = int32(len(s.panels))
			s.panels = append(s.panels, panel{rows: s.unknowns[next : next+f.width], factor: f})
			next += f.width
		}
		f.end = next
	}
}

// fillIn finds the rows of each panel: those of the levels that it shares a record
// with, and those that eliminated panels hand on. It stops where the rest is dense.
func (s *System) fillIn(ctx context.Context) error {
	below := s.neighbours()
	seen := make([]int, len(s.panels))
	for j := range s.panels {
		p := &s.panels[j]
		height := p.factor.width
		others := slices.DeleteFunc(below[j], func(other int32) bool {
			repeated := seen[other] == j+1
			seen[other] = j + 1
			return repeated
		})
		for _, other := range others {
			height += s.panels[other].factor.width
		}
		// A dense cell costs about a sixteenth as much, so a quarter of the rows tip the balance.
		if p.factor != &s.factors[0] && 4*height > s.Size-int(p.rows[0]) {
			break
		}
		err := work.Spend(ctx, float64(height*p.factor.width)*24)
		if err != nil {
			return err
		}
		slices.Sort(others)
		p.rows = append(make([]int32, 0, height), p.rows...)
		for _, other := range others {
			p.rows = append(p.rows, s.panels[other].rows...)
		}
		if len(others) > 1 {
			below[others[0]] = append(below[others[0]], others[1:]...)
		}
		below[j], p.start, p.stride = nil, s.denseCell, height
		for range p.factor.width {
			s.owner = append(s.owner, int32(j))
		}
		s.densePanel, s.denseUnknown, s.denseCell = j+1, len(s.owner), s.denseCell+height*p.factor.width
		s.steps += float64(p.factor.width * (height*height/2 + 40))
	}
	s.side = s.Size - s.denseUnknown
	side := float64(s.side)
	s.steps += side * side * (side/36 + 4)
	for j := s.densePanel; j < len(s.panels); j++ {
		p := &s.panels[j]
		p.start, p.stride = s.denseCell+(int(p.rows[0])-s.denseUnknown)*(s.side+1), s.side
		p.rows = s.unknowns[p.rows[0]:]
	}
	return nil
}

// neighbours lists for each panel the later ones that share a record with it, with repeats.
func (s *System) neighbours() [][]int32 {
	below := make([][]int32, len(s.panels))
	for i, f := range s.factors {
		for _, g := range s.factors[i+1:] {
			for row, code := range f.Codes {
				list, other := &below[f.panel[code]], g.panel[g.Codes[row]]
				if n := len(*list); n == 0 || (*list)[n-1] != other {
					*list = append(*list, other)
				}
			}
		}
	}
	return below
}

func (s *System) allocate() {
	cells := s.denseCell + s.side*s.side
	s.products, s.root, s.inverse = memory.Make[float64](cells), memory.Make[float64](cells), memory.Make[float64](cells)
	tallest := 0
	for _, p := range s.panels {
		tallest = max(tallest, len(p.rows))
	}
	s.makeScratch(tallest)
}

func (s *System) makeScratch(height int) {
	const cacheLine = 32 // cells at most; no other core then writes beside these
	s.column, s.places = make([]float64, height, height+cacheLine), make([]int32, height, height+cacheLine)
}

// independent returns the number of leading panels that do not depend on one another:
// those of the first factor, whose levels share no row.
func (s *System) independent() int { return s.factors[0].Levels }

const panelsInPiece = 512

// eachPanel visits the first count panels, in fixed pieces on all cores. It
// passes a system that has the same cells, and scratch space of its own.
func (s *System) eachPanel(count int, visit func(s *System, piece int, p *panel)) {
	work.Pieces(count, panelsInPiece, func(from, to int) {
		own := *s
		own.makeScratch(len(s.column))
		for j := from; j < to; j++ {
			visit(&own, from/panelsInPiece, &s.panels[j])
		}
	})
}

func (s *System) findMeetings() {
	for i := range s.factors {
		f := &s.factors[i]
		for _, g := range s.factors[i:] {
			places := make([]int32, s.rows)
			for row := 0; row < s.rows && g.first != f.first; row++ {
				place, _ := slices.BinarySearch(s.panels[f.panel[f.Codes[row]]].rows, int32(g.firstOf(g.Codes[row])))
				places[row] = int32(place)
			}
			f.meets = append(f.meets, places)
		}
	}
}

// Index returns the place of a level's first effect among the unknowns.
func (s *System) Index(given, level int) int {
	i := slices.IndexFunc(s.factors, func(f factor) bool { return f.given == given })
	return s.factors[i].firstOf(int32(level))
}

// Steps estimates the work of [System.Factorise]. [System.Invert] takes twice as much.
func (s *System) Steps() float64 { return s.steps }
