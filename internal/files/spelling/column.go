package spelling

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"
	"sync"
)

// Span is the place of a cell in a text.
type Span struct{ From, To uint32 }

// PlainNumbers reads each cell that is wholly a [PlainNumber] into its place in numbers.
// It appends the places of the other cells to others, and gives them 0.
func PlainNumbers(text []byte, cells []Span, allowed Marks, numbers []float64, others []int) (Seen, []int) {
	mark := Point
	for _, cell := range cells[:min(len(cells), 4)] { // a wrong guess only costs time
		if bytes.IndexByte(text[cell.From:cell.To], ',') >= 0 {
			mark = Comma
		}
	}
	done := readDigits(text, cells, numbers)
	all, left := shapesWith[mark&allowed]().read(text, cells[done:], numbers[done:])
	for i := done; left > 0; i++ {
		if !math.IsNaN(numbers[i]) {
			continue
		}
		left--
		if x, seen, ok := PlainCell(text[cells[i].From:cells[i].To], allowed); ok {
			numbers[i], all = x, all|seen
		} else {
			numbers[i], others = 0, append(others, i)
		}
	}
	return all, others
}

// readDigits reads cells for as long as each is one digit, as those of many columns are. It returns how many.
func readDigits(text []byte, cells []Span, numbers []float64) int {
	for i, cell := range cells {
		if cell.To != cell.From+1 || text[cell.From]-'0' > 9 {
			return i
		}
		numbers[i] = float64(text[cell.From] - '0')
	}
	return len(cells)
}

// shape is one way to lay out a number in at most eight bytes, such as -##.###.
// Its masks apply to the word that ends with the number, less [zeros].
type shape struct {
	signs, spelled  uint64 // where the minus and the decimal mark stand, and what they are
	whole, fraction uint64 // the digits before the mark, and all the others
	least           uint64 // digits that spell less have a leading zero, as an identifier may
	divisor         float64
	seen            [4]Seen // 1 if the last digit is 0, plus 2 if the digits spell 1000 or more
}

// shapes are all the shapes with one decimal mark. The first is that of no number.
type shapes struct {
	list  [256]shape
	index [9][256]uint8 // by a cell's length and its [nonDigits]
}

var shapesWith = [...]func() *shapes{
	0:     sync.OnceValue(func() *shapes { return newShapes(0, "") }),
	Point: sync.OnceValue(func() *shapes { return newShapes(Point, ".") }),
	Comma: sync.OnceValue(func() *shapes { return newShapes(Comma, ",") }),
}

// newShapes learns each shape from examples, so that [PlainNumber] alone says what a number is.
func newShapes(mark Marks, spelled string) *shapes {
	all, count := new(shapes), uint8(0)
	all.list[0].least = math.MaxUint64
	for _, minus := range []string{"", "-"} {
		for whole := 1; whole <= 8; whole++ {
			for decimals := 0; decimals == 0 || mark != 0 && decimals < 8; decimals++ {
				start, end := minus+strings.Repeat("0", whole), strings.Repeat("0", decimals)
				if decimals > 0 {
					end = spelled + end
				}
				example := []byte(start + end)
				if len(example) > 8 {
					break
				}
				word := binary.LittleEndian.Uint64(append(bytes.Repeat([]byte{'0'}, 8-len(example)), example...)) ^ zeros
				s := shape{spelled: word, fraction: lastBytes[whole], divisor: powersOfTen[decimals]}
				if decimals > 0 {
					s.whole, s.fraction = lastBytes[whole+len(end)]&^lastBytes[len(end)], lastBytes[decimals]
				}
				s.signs = ^(s.whole | s.fraction)
				if whole > 1 {
					s.least = uint64(powersOfTen[whole+decimals-1])
				}
				if minus != "" {
					s.divisor = -s.divisor
				}
				for kind := range s.seen {
					example[len(minus)] = "01"[max(kind/2, min(whole-1, 1))]
					example[len(example)-1] = "10"[kind%2]
					_, _, s.seen[kind] = PlainNumber(example, mark)
				}
				count++
				all.list[count], all.index[len(example)][nonDigits(word)] = s, count
			}
		}
	}
	return all
}

// read reads the cells that have one of the shapes, with no branch on their
// digits. It gives NaN to those that are left, and counts them.
func (all *shapes) read(text []byte, cells []Span, numbers []float64) (seen Seen, left int) {
	numbers = numbers[:len(cells)]
	for i, cell := range cells {
		if to, length := int(cell.To), cell.To-cell.From; length <= 8 && to >= 8 && to <= len(text) {
			word := (binary.LittleEndian.Uint64(text[to-8:to:to]) ^ zeros) & lastBytes[length]
			s := &all.list[all.index[length][nonDigits(word)]]
			if digits := joinDigits(word&s.whole<<8 | word&s.fraction); word&s.signs == s.spelled && digits >= s.least {
				numbers[i] = float64(int64(digits)) / s.divisor
				seen |= s.seen[oneIf(word < 1<<56)|2*oneIf(digits >= 1000)]
				continue
			}
		}
		numbers[i] = math.NaN()
		left++
	}
	return seen, left
}

func oneIf(condition bool) uint8 {
	if condition {
		return 1
	}
	return 0
}
