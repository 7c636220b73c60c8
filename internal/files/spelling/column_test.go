package spelling

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestPlainNumbersAgreeWithReadingEachCell(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		text, cells := []byte("12345678;")[:random.IntN(10)], make([]Span, 1+random.IntN(3))
		alphabet := []string{"0019-.", "0123456789,", "0123456789.", "01-.,e :/\xff"}[random.IntN(4)]
		for i := range cells {
			cells[i].From = uint32(len(text))
			text = append(text, "-"[:random.IntN(2)]...)
			for range random.IntN(11) {
				text = append(text, alphabet[random.IntN(len(alphabet))])
			}
			cells[i].To = uint32(len(text))
		}
		allowed, numbers := Marks(random.IntN(4)), make([]float64, len(cells))
		seen, others := PlainNumbers(text, cells, allowed, numbers, nil)
		var all Seen
		for i, span := range cells {
			cell := text[span.From:span.To]
			want, length, spelled := PlainNumber(cell, allowed)
			isOther := len(others) > 0 && others[0] == i
			if isOther {
				others = others[1:]
			}
			if length == 0 || length < len(cell) {
				want, length, spelled = 0, 0, 0
			}
			if all |= spelled; isOther != (length == 0) || math.Float64bits(numbers[i]) != math.Float64bits(want) {
				t.Fatalf("%q with marks %d: got %v (no number: %v), want %v", cell, allowed, numbers[i], isOther, want)
			}
		}
		if seen != all {
			t.Fatalf("%q at %v: saw %b, want %b", text, cells, seen, all)
		}
	}
}
