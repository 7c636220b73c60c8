package linear

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"gonum.org/v1/gonum/floats"

	"mkreport/internal/base/lists"
	"mkreport/stats/work"
)

// MostColumns is the greatest number of coefficients in a model.
const MostColumns = 5000

// Intercept is the name of the constant column.
const Intercept = "intercept"

// Design is a model matrix X.
//
// A term has at most one entry in a row that is not zero, so it is stored as
// that entry and its place, and a factor of 200 levels costs no more than one
// of 2. Likelihoods work in coordinates that span the same space as the
// Columns but are far from collinear.
type Design struct {
	Columns []Column
	Terms   [][]*Variable
	// Aliases are the combinations of the columns that are zero in every row.
	Aliases [][]float64

	rows        int
	parts       []part // the dense ones first
	slots       int    // places that parts refer to; slot 0 takes the reference levels
	widest      span   // the slots of the factor term that has most
	coordinates []coordinate
	ofSlot      []int32 // the coordinate of each slot, or -1
}

// Column is one column of X: the product of its pieces.
type Column struct {
	Name, Label string
	Term        int // counted from 1; the intercept has 0
	Pieces      []Piece
	Gap         // why the column is left out, if it is

	// size is the root of its sum of squares once it is centred, and length bounds that before.
	size, length float64
}

// Piece is a numeric variable, or the indicator of one level of a factor.
type Piece struct {
	Variable *Variable
	Level    int
}

// part stores a term, or one column that replaces a nearly collinear one.
type part struct {
	term   int
	values []float64 // nil stands for ones
	centre float64   // to subtract from values
	slot   int       // of a dense part
	slots  []int32   // for each row, if the part is not dense
}

// coordinate is one free parameter of a likelihood.
type coordinate struct {
	column, slot int
	combination  []float64 // its weight on each column up to its own; nil if it is just that column
	peak         float64   // bounds its absolute value in any row
}

// addTo adds a multiple of the coordinate's combination to weights on the columns.
func (c coordinate) addTo(weights []float64, factor float64) {
	switch {
	case factor == 0:
	case c.combination == nil:
		weights[c.column] += factor
	default:
		floats.AddScaled(weights[:len(c.combination)], factor, c.combination)
	}
}

// NewDesign builds the design for terms whose variables have that many rows
// and no missing value. Factors get treatment contrasts, as in R: a factor's
// first level is left out of a term if the rest of that term lies within an
// earlier one. With no intercept, the first factor keeps all its levels.
func NewDesign(ctx context.Context, rows int, terms [][]*Variable, intercept bool) (*Design, error) {
	d, err := layOut(ctx, rows, terms, intercept)
	if err != nil {
		return nil, err
	}
	err = d.condition(ctx)
	d.index()
	return d, err
}

// Replace returns the design with other values for some variables, which keep
// their levels. Its coordinates are simply its columns, and it serves only to
// predict and to add up rows.
func (d *Design) Replace(ctx context.Context, replaced map[*Variable]*Variable) (*Design, error) {
	terms := make([][]*Variable, len(d.Terms))
	for t, term := range d.Terms {
		for _, v := range term {
			terms[t] = append(terms[t], cmp.Or(replaced[v], v))
		}
	}
	other, err := layOut(ctx, d.rows, terms, len(d.Columns) > 0 && d.Columns[0].Term == 0)
	if err != nil {
		return nil, err
	}
	for k := range other.Columns {
		other.coordinates = append(other.coordinates, coordinate{column: k, slot: k + 1})
	}
	return other, nil
}

func (d *Design) index() {
	d.ofSlot = slices.Repeat([]int32{-1}, d.slots)
	for j, c := range d.coordinates {
		d.ofSlot[c.slot] = int32(j)
	}
}

// layOut returns a design that has columns, but no coordinates yet.
func layOut(ctx context.Context, rows int, terms [][]*Variable, intercept bool) (*Design, error) {
	d := &Design{Terms: terms, rows: rows, slots: 1}
	if intercept {
		d.addTerm(0, nil, nil)
	}
	spanned := intercept
	for t, term := range terms {
		firsts, width := make([]int, len(term)), 1
		for i, v := range term {
			if !v.IsFactor() {
				continue
			}
			if spanned && len(v.Levels) > 1 && marginal(terms[:t], term, v) {
				firsts[i] = 1
			}
			spanned = true
			width = min(width*(len(v.Levels)-firsts[i]), MostColumns+1)
		}
		if len(d.Columns)+width > MostColumns {
			name, _ := NameTerm(term)
			return nil, fmt.Errorf("with the term %s the model has more than %d coefficients; each level of a text column takes one, so leave out identifiers and merge rare levels", name, MostColumns)
		}
		if err := work.Spend(ctx, float64(rows*len(term))*4); err != nil {
			return nil, err
		}
		d.addTerm(t+1, term, firsts)
	}
	return d, nil
}

// marginal reports whether term, less v, is empty or lies within an earlier term.
func marginal(earlier [][]*Variable, term []*Variable, v *Variable) bool {
	return len(term) == 1 || slices.ContainsFunc(earlier, func(other []*Variable) bool {
		return !slices.ContainsFunc(term, func(u *Variable) bool { return u != v && !slices.Contains(other, u) })
	})
}

// NameTerm spells a term as a model does, a:b, and for display.
func NameTerm(term []*Variable) (name, label string) {
	var names, labels []string
	for _, v := range term {
		names, labels = append(names, v.Column.Name), append(labels, v.Column.Heading())
	}
	return strings.Join(names, ":"), strings.Join(labels, " × ")
}

// addTerm appends a term whose factors start at the levels firsts.
func (d *Design) addTerm(index int, term []*Variable, firsts []int) {
	p, cells := part{term: index, slot: d.slots}, [][]Piece{nil}
	for i, v := range term {
		var longer [][]Piece
		for level := firsts[i]; level < max(len(v.Levels), 1); level++ {
			for _, pieces := range cells {
				longer = append(longer, append(slices.Clip(pieces), Piece{v, level}))
			}
		}
		switch {
		case v.IsFactor():
			p.cross(v.Codes, int32(firsts[i]), int32(len(cells)))
		case p.values == nil:
			p.values = v.Values
		default:
			p.values = floats.MulTo(make([]float64, d.rows), p.values, v.Values)
		}
		cells = longer
	}
	for _, pieces := range cells {
		d.Columns = append(d.Columns, newColumn(index, pieces))
	}
	if p.slots != nil && len(cells) > d.widest.to-d.widest.from {
		d.widest = span{d.slots, d.slots + len(cells)}
	}
	d.slots += len(cells)
	d.addPart(p)
}

// at returns the part's entry in one row.
func (p *part) at(row int) (slot int, value float64) {
	slot, value = p.slot, 1
	if p.slots != nil {
		slot = int(p.slots[row])
	}
	if p.values != nil {
		value = p.values[row] - p.centre
	}
	return slot, value
}

// cross splits each of the part's cells by a factor.
func (p *part) cross(codes []int32, first, cells int32) {
	if p.slots == nil {
		p.slots = slices.Repeat([]int32{int32(p.slot)}, len(codes))
	}
	for row, code := range codes {
		if code < first || p.slots[row] == 0 {
			p.slots[row] = 0
		} else {
			p.slots[row] += (code - first) * cells
		}
	}
}

func (d *Design) addPart(p part) {
	at := slices.IndexFunc(d.parts, func(q part) bool { return q.slots != nil })
	if at < 0 || p.slots != nil {
		at = len(d.parts)
	}
	d.parts = slices.Insert(d.parts, at, p)
}

func newColumn(term int, pieces []Piece) Column {
	if len(pieces) == 0 {
		return Column{Name: Intercept, Label: "Intercept"}
	}
	var names, labels []string
	for _, piece := range pieces {
		column := piece.Variable.Column
		name, label := column.Name, column.Heading()
		if piece.Variable.IsFactor() {
			level := piece.Variable.Levels[piece.Level]
			name, label = name+"="+level, label+": "+column.LevelLabel(level)
		}
		names, labels = append(names, name), append(labels, label)
	}
	return Column{Name: strings.Join(names, ":"), Label: strings.Join(labels, " × "), Term: term, Pieces: pieces}
}

// Row returns a row of X, given the value of each piece.
func (d *Design) Row(value func(Piece) float64) []float64 {
	row := slices.Repeat([]float64{1}, len(d.Columns))
	for k := range d.Columns {
		for _, piece := range d.Columns[k].Pieces {
			row[k] *= value(piece)
		}
	}
	return row
}

// Entry is one coordinate of a vector whose others are mostly zero.
type Entry struct {
	At    int
	Value float64
}

// AppendRow appends one row of X, in coordinates and times a factor. The entries
// are in no order, and there is at most about one for each term.
func (d *Design) AppendRow(entries []Entry, row int, factor float64) []Entry {
	for i := range d.parts {
		slot, value := d.parts[i].at(row)
		if j := d.ofSlot[slot]; j >= 0 {
			entries = append(entries, Entry{int(j), factor * value})
		}
	}
	return entries
}

// Span returns the columns of a term, which is counted from 1, as from ≤ k < to.
func (d *Design) Span(term int) (from, to int) {
	before := func(term int) int {
		return sort.Search(len(d.Columns), func(k int) bool { return d.Columns[k].Term >= term })
	}
	return before(term), before(term + 1)
}

// Rows returns the number of rows.
func (d *Design) Rows() int { return d.rows }

// Rank returns the number of coordinates.
func (d *Design) Rank() int { return len(d.coordinates) }

// Prefix returns the design of the intercept and that many terms. Its
// coordinates are the first ones of d.
func (d *Design) Prefix(terms int) *Design {
	short := *d
	short.parts = slices.DeleteFunc(slices.Clone(d.parts), func(p part) bool { return p.term > terms })
	short.coordinates = slices.DeleteFunc(slices.Clone(d.coordinates), func(c coordinate) bool { return d.Columns[c.column].Term > terms })
	return &short
}

// Select returns the design of these rows, which may repeat, in the same coordinates.
func (d *Design) Select(rows []int) *Design {
	other := *d
	other.rows, other.parts = len(rows), slices.Clone(d.parts)
	inParallel(len(d.parts), other.isLarge(), func(i int) {
		p := &other.parts[i]
		p.values, p.slots = lists.Pick(p.values, rows), lists.Pick(p.slots, rows)
	})
	return &other
}
