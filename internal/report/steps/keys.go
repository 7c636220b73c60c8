package steps

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/base/memory"
	"mkreport/internal/files/spelling"
	"mkreport/stats/dictionary"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// numberKeys numbers the distinct keys of their rows from 1 to count, and gives
// our rows the same numbers. A key that is missing, or that they lack, is 0.
func numberKeys(ourColumns, theirColumns []*result.Column) (ours, theirs []int32, count int) {
	for i := range ourColumns {
		a, b, distinct := numberCells(ourColumns[i], theirColumns[i])
		if i == 0 {
			ours, theirs, count = a, b, distinct
			continue
		}
		pair := func(x, y []int32) keys {
			return keys{len(x), func(b *dictionary.Batch, row int) {
				if x[row] != 0 && y[row] != 0 {
					b.PutBits(row, uint64(x[row])<<32|uint64(y[row]))
				}
			}}
		}
		ours, theirs, count = number(pair(ours, a), pair(theirs, b))
	}
	return ours, theirs, count
}

// keys is a list of count keys. put adds key i to a batch, unless it is missing.
type keys struct {
	count int
	put   func(b *dictionary.Batch, i int)
}

// number numbers their distinct keys, and finds ours among them.
func number(ourKeys, theirKeys keys) (ours, theirs []int32, count int) {
	known := dictionary.New(theirKeys.count)
	theirs = dictionary.Numbers(theirKeys.count, known.Add, theirKeys.put)
	return dictionary.Numbers(ourKeys.count, known.Find, ourKeys.put), theirs, known.Len()
}

// numberCells is numberKeys for one column.
func numberCells(a, b *result.Column) (ours, theirs []int32, count int) {
	if a.Codes() != nil && b.Codes() != nil { // each text is then looked up once, however many rows have it
		words := func(words []string) keys {
			return keys{len(words), func(b *dictionary.Batch, i int) { dictionary.Put(b, i, words[i]) }}
		}
		ours, theirs, count = number(words(a.Words()), words(b.Words()))
		return byRow(a.Codes(), ours), byRow(b.Codes(), theirs), count
	}
	x, rawA := a.Raw()
	y, rawB := b.Raw()
	if rawA && rawB {
		numbers := func(cells []float64) keys {
			return keys{len(cells), func(b *dictionary.Batch, row int) { b.PutFloat(row, cells[row]) }}
		}
		return number(numbers(x), numbers(y))
	}
	texts := func(c *result.Column) keys {
		return keys{c.Len(), func(b *dictionary.Batch, row int) {
			if cell := c.At(row); cell.Kind() != result.KindUndefined {
				dictionary.Put(b, row, cell.String())
			}
		}}
	}
	return number(texts(a), texts(b))
}

func byRow(codes, numbers []int32) []int32 {
	out := memory.Make[int32](len(codes))
	work.Ranges(len(codes), func(from, to int) {
		for row := from; row < to; row++ {
			if code := codes[row]; code >= 0 {
				out[row] = numbers[code]
			}
		}
	})
	return out
}

// looseSpelling is the same for texts that differ only in case, spaces or leading zeros.
func looseSpelling(v result.Value) string {
	text := strings.ToLower(strings.ReplaceAll(v.String(), " ", ""))
	digits := strings.IndexFunc(text, spelling.IsDigit)
	if digits <= 0 || text[digits] != '0' || text[digits-1] == '.' {
		return strings.TrimLeft(text, "0")
	}
	if number := strings.TrimLeft(text[digits:], "0"); number != "" && spelling.IsDigit(rune(number[0])) {
		return text[:digits] + number // P01 is P1
	}
	return text
}

// checkKinds refuses two columns that are to be matched or put end to end, if
// one holds text and the other numbers, or the like. An empty column fits any.
func checkKinds(a *result.Column, inA string, b *result.Column, inB string) error {
	if a.Kind() == b.Kind() || a.IsEmpty() || b.IsEmpty() {
		return nil
	}
	advice := "make them alike with `derive` or `recode`"
	if a.Kind() == result.KindText || b.Kind() == result.KindText {
		advice = "where they are read, list both under `text`, or under `numbers`"
	}
	return cmp.Or(a.Ambiguity(), b.Ambiguity(), fmt.Errorf("%q holds %v in %s, but %q holds %v in %s; %s", a.Name, a.Kind(), inA, b.Name, b.Kind(), inB, advice))
}

// describeRows shows the first few distinct keys of some rows, as in `id = "P3", "P7" and others`.
func describeRows(keys []*result.Column, rows []int) string {
	const most = 4
	var shown []string
	for _, row := range rows {
		cells := lists.Map(keys, func(column *result.Column) string { return describe(column.At(row)) })
		switch key := strings.Join(cells, " / "); {
		case slices.Contains(shown, key):
		case len(shown) == most:
			shown = append(shown, "others")
		case len(shown) < most:
			shown = append(shown, key)
		}
		if len(shown) > most {
			break
		}
	}
	return strings.Join(result.NewTable(keys...).Names(), " / ") + " = " + english.List(shown, len(shown))
}

func describe(cell result.Value) string { return cmp.Or(cell.Quoted(), "(missing)") }
