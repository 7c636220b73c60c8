package result

import (
	"math"
	"slices"
	"sync/atomic"

	"mkreport/internal/base/lists"
	"mkreport/internal/base/memory"
	"mkreport/stats/dictionary"
	"mkreport/stats/internal/radix"
	"mkreport/stats/work"
)

// categories numbers the values of c from 0, either in order or as they are met,
// with -1 for a missing one. It also returns the first row of each.
func (c *Column) categories(sorted bool) (codes []int32, firsts []int) {
	held := c.held()
	codes, size := held.codes, len(held.words)
	shared := codes != nil && len(codes) >= size/8 // a few rows that were selected from many words get codes of their own
	if !shared {
		codes, size = held.anyCodes()
	}
	// place maps a code to its category. Both are raised by 1 in it, to admit the missing code.
	place := memory.Make[int32](1 + size)
	for row, code := range codes {
		if place[1+code] == 0 && code >= 0 {
			firsts = append(firsts, row)
			place[1+code] = int32(len(firsts))
		}
	}
	if sorted {
		firsts = c.inOrder(firsts)
		for rank, row := range firsts {
			place[1+codes[row]] = int32(1 + rank)
		}
	}
	numbered := codes
	if shared {
		numbered = memory.Make[int32](len(codes))
	}
	work.Ranges(len(codes), func(from, to int) {
		for row := from; row < to; row++ {
			numbered[row] = place[1+codes[row]] - 1
		}
	})
	if c.Copies != nil {
		firsts = partCopies(numbered, firsts, c.Copies)
	}
	return numbered, firsts
}

// anyCodes gives each distinct value a code below size, and a missing one -1.
func (c *Column) anyCodes() (codes []int32, size int) {
	switch {
	case c.cells != nil:
		plain := lists.Map(c.cells, func(cell Value) Value { return cell.Styled(StylePlain) }) // a style makes no other category
		return codesByMap(plain, func(v Value) bool { return v.kind == KindUndefined })
	case c.codes != nil:
		return codesByMap(c.codes, func(code int32) bool { return code < 0 })
	}
	if codes, size, ok := countsAsCodes(c.floats); ok {
		return codes, size
	}
	known := dictionary.New(len(c.floats))
	codes = dictionary.Numbers(len(c.floats), known.Add, func(b *dictionary.Batch, row int) { b.PutFloat(row, c.floats[row]) })
	for row := range codes {
		codes[row]--
	}
	return codes, known.Len()
}

// countsAsCodes spares the hashing for the usual codes, visits, years and serial
// numbers. It gives up at a cell that is no whole number of about the column's length.
func countsAsCodes(cells []float64) (codes []int32, size int, ok bool) {
	var failed atomic.Bool
	codes, bound := memory.Make[int32](len(cells)), int32(min(2*len(cells), math.MaxInt32))
	work.Ranges(len(cells), func(from, to int) {
		for row := from; row < to; row++ {
			switch x := cells[row]; {
			case 0 <= x && x < float64(bound) && float64(int32(x)) == x:
				codes[row] = int32(x)
			case math.IsNaN(x):
				codes[row] = -1
			default:
				failed.Store(true)
				return
			}
		}
	})
	if failed.Load() || len(cells) == 0 {
		return nil, 0, false
	}
	return codes, int(slices.Max(codes)) + 1, true
}

func codesByMap[T comparable](store []T, missing func(T) bool) (codes []int32, size int) {
	codes = make([]int32, len(store))
	seen := map[T]int32{}
	for row, cell := range store {
		code, known := seen[cell]
		switch {
		case missing(cell):
			code = -1
		case !known:
			code = int32(len(seen))
			seen[cell] = code
		}
		codes[row] = code
	}
	return codes, len(seen)
}

// inOrder sorts rows that have different values: by c.Levels, and then as [Compare] does.
func (c *Column) inOrder(rows []int) []int {
	picked := func(entries []radix.Entry) []int {
		return lists.Map(entries, func(e radix.Entry) int { return rows[e.Row] })
	}
	switch held := c.held(); {
	case held.cells != nil:
		slices.SortFunc(rows, func(a, b int) int { return Compare(held.cells[a], held.cells[b]) })
	case held.codes != nil:
		rows = picked(radix.SortedTexts(lists.Map(rows, func(row int) string { return held.words[held.codes[row]] })))
	default:
		rows = picked(radix.Sorted(lists.Pick(held.floats, rows)))
	}
	if c.Levels == nil {
		return rows
	}
	rankOf := c.LevelRanks()
	return picked(radix.Sorted(lists.Map(rows, func(row int) float64 {
		rank, _ := rankOf(c.At(row).String())
		return float64(rank)
	})))
}

// partCopies gives each further copy of a category a code of its own, and returns the first rows of all.
func partCopies(codes []int32, firsts []int, copies []int32) []int {
	codeOf := map[[2]int32]int32{}
	for row, code := range codes {
		if code < 0 || copies[row] == copies[firsts[code]] {
			continue
		}
		key := [2]int32{code, copies[row]}
		if _, known := codeOf[key]; !known {
			codeOf[key], firsts = int32(len(firsts)), append(firsts, row)
		}
		codes[row] = codeOf[key]
	}
	return firsts
}
