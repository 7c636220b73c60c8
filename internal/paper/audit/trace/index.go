package trace

import (
	"cmp"
	"iter"
	"math"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/output"
	"mkreport/internal/paper/audit/quantity"
)

// level is a way in which two results can belong together.
type level int

const (
	sameRow level = iota
	sameLabel
	sameColumn
	sameBlock
	sameFile
	levels
)

// cell is one result.
type cell struct {
	*output.Value
	log, exp float64 // the logarithm of its size, and its exponential
	// noise is how far sampling moves it, or 0 if its row does not say.
	noise  float64
	row    int32
	column int32         // its heading and part, whatever the file
	groups [levels]int32 // numbered across all levels
	class  class
	// extreme is Minimum or Maximum if it is that of its column in its block.
	extreme quantity.Kind
}

// row is a row of results, or a part of a very wide one.
type row struct {
	*output.Row
	block    int32
	from, to int32 // its cells
	address  address
	terms    []int32
	tone     tone
	keys     int // how many of its terms are those of its keys
}

// address names a row so that its like can be found in another place: by its
// block, its keys, and how many rows before it have the same.
type address [5]int32

// class is all that is known of a number apart from its digits and words.
type class struct {
	quantity.Kind
	isWhole bool
}

// index holds all results, by value, by word and by what they share.
type index struct {
	blocks     []*output.Block
	blockRows  []int32 // the first row of each block, and the end of the last
	blockTerms [][]int32
	rows       []row
	cells      []cell
	groups     int32
	sizes      []int32 // of the groups, in cells
	// largestSample is the largest number of observations.
	largestSample float64
	addresses     map[address]int32
	bySize        []sized
	byWording     map[mention.Wording][]int32
	vocabulary
	columnTerms [][]int32
}

// sized is a cell's place in the order of absolute values.
type sized struct {
	size float64
	cell int32
}

// widestRow bounds the cells of a row, so that a matrix costs no more than a table.
const widestRow = 48

// numbering gives consecutive numbers to things as they come.
type numbering[K comparable] map[K]int32

func (n numbering[K]) of(key K) int32 {
	number, ok := n[key]
	if !ok {
		number = int32(len(n))
		n[key] = number
	}
	return number
}

// indexer holds the numberings that only building needs.
type indexer struct {
	*index
	texts   numbering[string]
	columns numbering[column]
	shared  numbering[group]
}

type column struct {
	heading string
	part    uint8
}

type group struct {
	level
	first, second int32
}

func newIndex(blocks []output.Block) *index {
	x := indexer{index: &index{addresses: map[address]int32{}, byWording: map[mention.Wording][]int32{}, vocabulary: newVocabulary()}, texts: numbering[string]{"": 0}, columns: numbering[column]{}, shared: numbering[group]{}}
	total := 0
	for i := range blocks {
		for _, r := range blocks[i].Rows {
			total += len(r.Values)
		}
	}
	x.cells, x.bySize = make([]cell, 0, total), make([]sized, total)
	for i := range blocks {
		if len(blocks[i].Rows) > 0 {
			x.addBlock(&blocks[i])
		}
	}
	x.blockRows, x.groups = append(x.blockRows, int32(len(x.rows))), int32(len(x.shared))
	for i := range x.terms {
		x.terms[i].rarity = math.Log(float64(len(x.cells)) / float64(x.terms[i].cells))
	}
	x.sizes = make([]int32, x.groups)
	for i := range x.cells {
		x.bySize[i] = sized{math.Abs(x.cells[i].X), int32(i)}
		for _, g := range x.cells[i].groups {
			x.sizes[g]++
		}
	}
	slices.SortFunc(x.bySize, func(a, b sized) int {
		if a.size < b.size {
			return -1
		} else if a.size > b.size {
			return 1
		}
		return cmp.Compare(a.cell, b.cell)
	})
	return x.index
}

func (x *indexer) addBlock(block *output.Block) {
	number, firstCell := int32(len(x.blocks)), len(x.cells)
	x.blocks, x.blockRows = append(x.blocks, block), append(x.blockRows, int32(len(x.rows)))
	repeats := map[address]int32{}
	for i := range block.Rows {
		for values := range slices.Chunk(block.Rows[i].Values, widestRow) {
			r := row{Row: &block.Rows[i], block: number, address: address{number}}
			for k, key := range r.Keys[max(0, len(r.Keys)-3):] {
				r.address[1+k] = x.texts.of(key)
			}
			repeats[r.address]++
			r.address[4] = repeats[r.address]
			x.addRow(r, values)
		}
	}
	markExtremes(x.cells[firstCell:])
	name := strings.TrimSuffix(filepath.Base(block.File), filepath.Ext(block.File))
	terms := x.appendTerms(nil, name+" "+block.Title, inTitle)
	x.blockTerms = append(x.blockTerms, terms)
	x.count(terms, x.blockRows[number], len(x.cells)-firstCell)
}

// markExtremes marks the least and the greatest of each column of estimates, which an author may give as a range.
func markExtremes(cells []cell) {
	const fewest = 3
	type span struct {
		least, greatest *cell
		count           int
	}
	spans := map[int32]*span{}
	for i := range cells {
		c := &cells[i]
		if c.Kind.Follows() {
			continue
		}
		s := spans[c.column]
		if s == nil {
			s = &span{least: c, greatest: c}
			spans[c.column] = s
		}
		s.count++
		if c.X < s.least.X {
			s.least = c
		} else if c.X > s.greatest.X {
			s.greatest = c
		}
	}
	for _, s := range spans {
		if s.count >= fewest && s.least != s.greatest {
			s.least.extreme, s.greatest.extreme = quantity.Minimum, quantity.Maximum
		}
	}
}

func (x *indexer) addRow(r row, values []output.Value) {
	number, file := int32(len(x.rows)), x.texts.of(x.blocks[r.block].File)
	groups := [levels]int32{
		sameRow:   x.shared.of(group{sameRow, number, 0}),
		sameLabel: x.shared.of(group{sameLabel, -1, r.block}),
		sameBlock: x.shared.of(group{sameBlock, r.block, 0}),
		sameFile:  x.shared.of(group{sameFile, file, 0}),
	}
	if len(r.Keys) > 0 {
		groups[sameLabel] = x.shared.of(group{sameLabel, x.texts.of(r.Keys[len(r.Keys)-1]), 0})
	}
	r.from, r.terms = int32(len(x.cells)), x.keyTerms(r.Row)
	r.keys, r.terms = len(r.terms), x.appendTerms(r.terms, r.Words, inLabel)
	for i := range values {
		v := &values[i]
		c := cell{Value: v, log: math.Log(math.Abs(v.X)), exp: math.Exp(v.X), row: number, column: x.columns.of(column{v.Heading, v.Part}), groups: groups, class: class{v.Kind, v.IsWhole()}}
		if int(c.column) == len(x.columnTerms) {
			x.columnTerms = append(x.columnTerms, x.appendTerms(nil, v.Heading, inHeading))
		}
		c.groups[sameColumn] = x.shared.of(group{sameColumn, file, c.column})
		x.count(x.columnTerms[c.column], number, 1)
		if v.Symbol == "n" {
			x.largestSample = max(x.largestSample, v.X)
		}
		if v.Printed != nil {
			x.byWording[v.Printed.Wording] = append(x.byWording[v.Printed.Wording], int32(len(x.cells)))
		}
		x.cells = append(x.cells, c)
	}
	setNoise(x.cells[r.from:])
	r.to, r.tone = int32(len(x.cells)), toneOfRow(values)
	x.count(r.terms, number, len(values))
	x.rows, x.addresses[r.address] = append(x.rows, r), number
}

// between returns the cells whose absolute values lie in a range.
func (x *index) between(low, high float64) []sized {
	from := sort.Search(len(x.bySize), func(i int) bool { return x.bySize[i].size >= low })
	rest := x.bySize[from:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].size > high })]
}

// fourth returns the cell that is to a as b is to corner, or -1. Each part of its
// address is a's where b agrees with the corner, and b's where a does.
func (x *index) fourth(a, b, corner int32) int32 {
	pick := func(a, b, corner int32) int32 {
		if b == corner {
			return a
		} else if a == corner {
			return b
		}
		return -1
	}
	var wanted address
	for k := range wanted {
		wanted[k] = pick(x.rowOf(a).address[k], x.rowOf(b).address[k], x.rowOf(corner).address[k])
	}
	number, ok := x.addresses[wanted]
	if !ok {
		return -1
	}
	column := pick(x.cells[a].column, x.cells[b].column, x.cells[corner].column)
	for c := x.rows[number].from; c < x.rows[number].to; c++ {
		if x.cells[c].column == column && (c != a || b == corner) && c != b {
			return c
		}
	}
	return -1
}

// copiesOf returns the cells that a report prints in the very words of a number,
// unless it has those words so often that they tell nothing.
func (x *index) copiesOf(m *mention.Mention) []int32 {
	const most = 8
	if cells := x.byWording[m.Wording]; len(cells) <= most {
		return cells
	}
	return nil
}

// columnOf yields the cells under the same heading as one, in the first rows of its block.
func (x *index) columnOf(c int32) iter.Seq[*cell] {
	const mostRows = 30
	block := x.rowOf(c).block
	rows := x.rows[x.blockRows[block]:x.blockRows[block+1]]
	return func(yield func(*cell) bool) {
		for i := rows[0].from; i < rows[min(len(rows), mostRows)-1].to; i++ {
			if x.cells[i].column == x.cells[c].column && !yield(&x.cells[i]) {
				return
			}
		}
	}
}

func (x *index) fileOf(row int32) int32 { return x.cells[x.rows[row].from].groups[sameFile] }

func (x *index) rowOf(c int32) *row { return &x.rows[x.cells[c].row] }
