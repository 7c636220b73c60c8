package grid

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mkreport/internal/files/source"
)

// randomText has cells as programs write them and, unless it is tidy, as they never do.
func randomText(random *rand.Rand, tidy bool) []byte {
	parts := []string{"a", "-1.5", "", "é¬", `"b,c"`, `""`, `"d""e"`, "\"f\n,g\"", `"` + strings.Repeat("h,", 70) + `"`}
	if !tidy {
		parts = append(parts, `"`, ` "i" `, `j"k`, `"l"m`, " n\t", "\r")
	}
	parts = parts[:1+random.IntN(len(parts))]
	var text strings.Builder
	lineEnd := []string{"\n", "\r\n"}[random.IntN(2)]
	for range random.IntN(1 << random.IntN(13)) {
		text.WriteString(parts[random.IntN(len(parts))])
		text.WriteString([]string{",", ",", ",", lineEnd}[random.IntN(4)])
	}
	return []byte(text.String() + parts[random.IntN(len(parts))])
}

func TestBlocksAgreeWithCuttingEachCell(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var block Block
	for trial := range 1500 {
		g, width := delimited(source.File{}, randomText(random, trial%2 == 0), ','), 1+random.IntN(5)
		rows := slices.DeleteFunc(g.Rows(1<<20), func(Row) bool { return trial%3 == 0 && random.IntN(4) == 0 })
		var got [][]string
		var short, long []int
		err := g.Blocks(rows, width, &block, func() error {
			for field := range width {
				for i, cell := range block.Column(field) {
					if field == 0 {
						got = append(got, nil)
					}
					got[block.First+i] = append(got[block.First+i], string(block.Content(cell)))
				}
			}
			for _, i := range block.Short {
				short = append(short, block.First+i)
			}
			for _, i := range block.Long {
				long, got[block.First+i] = append(long, block.First+i), append(got[block.First+i], rawCells(block.Rest(i, width))...)
			}
			return nil
		})
		if err != nil || len(got) != len(rows) {
			t.Fatalf("got %d rows of %d, and %v", len(got), len(rows), err)
		}
		for i, row := range rows {
			want := rawCells(g.Text(row))
			if slices.Contains(short, i) != (len(want) < width) || slices.Contains(long, i) != (len(want) > width) {
				t.Fatalf("%q is wrongly taken for short or long against %d cells", want, width)
			}
			if want = append(want, make([]string, max(width-len(want), 0))...); !slices.Equal(got[i], want) {
				t.Fatalf("%q: got %q, want %q", g.Text(row).Bytes, got[i], want)
			}
		}
	}
}

func rawCells(text Text) (cells []string) {
	for next := 0; next <= len(text.Bytes); {
		var content []byte
		content, next = text.Cell(next)
		cells = append(cells, string(content))
	}
	return cells
}
