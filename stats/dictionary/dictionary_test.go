package dictionary

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func numbersOf(texts []string, ask func(*Batch, []int32)) []int32 {
	return Numbers(len(texts), ask, func(b *Batch, row int) { Put(b, row, texts[row]) })
}

// awkwardTexts are of every length around that of a key, and differ only by zero bytes or at their ends.
func awkwardTexts(random *rand.Rand, count int) []string {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = strings.Repeat("\x00", random.IntN(12)) + []string{"", "a", fmt.Sprint(random.IntN(900))}[random.IntN(3)] + strings.Repeat("\x00", random.IntN(3))
	}
	return texts
}

func TestNumbersAgreeWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	added, sought := slices.Repeat(awkwardTexts(random, 60_000), 2), awkwardTexts(random, 20_000)
	d, want := New(100), map[string]int32{}
	numbers, texts := numbersOf(added, d.Add), d.Texts()
	for row, number := range numbers {
		want[added[row]] = number
		if texts[number-1] != added[row] {
			t.Fatalf("%q has the number of %q", added[row], texts[number-1])
		}
	}
	for row, number := range numbersOf(sought, d.Find) {
		if number != want[sought[row]] {
			t.Fatalf("%q is found as %d, want %d", sought[row], number, want[sought[row]])
		}
	}
	if d.Len() != len(want) {
		t.Errorf("there are %d texts, want %d", d.Len(), len(want))
	}
}

func TestZerosAreOneNumberAndNaNIsNone(t *testing.T) {
	cells := []float64{0, math.NaN(), math.Copysign(0, -1), 0.5}
	got := Numbers(len(cells), New(100).Add, func(b *Batch, row int) { b.PutFloat(row, cells[row]) })
	if want := []int32{1, 0, 1, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkIdentifiers(b *testing.B) {
	for _, distinct := range []int{10, 100_000, 1_000_000} {
		var all strings.Builder
		random := rand.New(rand.NewPCG(1, 2))
		for range 1_000_000 {
			fmt.Fprintf(&all, "P%07d ", random.IntN(distinct))
		}
		texts := strings.Fields(all.String())
		b.Run(fmt.Sprint(distinct), func(b *testing.B) {
			for b.Loop() {
				numbersOf(texts, New(len(texts)).Add)
			}
		})
		b.Run(fmt.Sprint(distinct, " by a map"), func(b *testing.B) {
			for b.Loop() {
				numbers := map[string]int{}
				for _, text := range texts {
					if numbers[text] == 0 {
						numbers[text] = len(numbers) + 1
					}
				}
			}
		})
	}
}
