package result

import (
	"cmp"
	"math"
	"slices"

	"mkreport/internal/base/memory"
	"mkreport/stats/dictionary"
	"mkreport/stats/work"
)

// Concat joins columns end to end, in the most compact store that holds them.
func Concat(name string, parts []*Column) *Column {
	var first *Column // that has a defined cell
	length, plain, coded := 0, true, true
	for _, part := range parts {
		floats, raw := part.Raw()
		length += part.Len()
		if raw && !slices.ContainsFunc(floats, func(x float64) bool { return !math.IsNaN(x) }) {
			continue
		}
		first = cmp.Or(first, part)
		plain = plain && raw && part.Kind() == first.Kind() && part.held().Style == first.held().Style
		coded = coded && part.Codes() != nil && part.Len() >= len(part.Words())
	}
	switch {
	case first != nil && plain:
		joined := Column{Name: name, Style: first.held().Style, kind: first.Kind(), floats: memory.Make[float64](length)[:0]}
		for _, part := range parts {
			joined.floats = append(joined.floats, part.held().floats...)
		}
		return &joined
	case first != nil && coded:
		return concatCoded(name, parts, length)
	}
	builder := Builder{capacity: length}
	for _, part := range parts {
		for row := range part.Len() {
			builder.Append(part.At(row))
		}
	}
	return builder.Column(name)
}

// concatCoded joins columns that are text or empty. It looks each word up only once.
func concatCoded(name string, parts []*Column, length int) *Column {
	count := 0
	for _, part := range parts {
		count += len(part.Words())
	}
	known, codeOf := dictionary.New(count), make([]int32, 1+count) // by a word's number, and raised by 1
	joined, start := Coded(name, memory.Make[int32](length), nil), 0
	for _, part := range parts {
		words := part.Words()
		recode := dictionary.Numbers(len(words), known.Add, func(b *dictionary.Batch, i int) { dictionary.Put(b, i, words[i]) })
		joined.words = slices.Grow(joined.words, known.Len()-len(joined.words))
		for i, number := range recode {
			if codeOf[number] == 0 {
				joined.words = append(joined.words, words[i])
				codeOf[number] = int32(len(joined.words))
			}
			recode[i] = codeOf[number] - 1
		}
		own, codes := part.Codes(), joined.codes[start:]
		work.Ranges(part.Len(), func(from, to int) {
			for row := from; row < to; row++ {
				codes[row] = -1
				if own != nil && own[row] >= 0 {
					codes[row] = recode[own[row]]
				}
			}
		})
		start += part.Len()
	}
	return joined
}
