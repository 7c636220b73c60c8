package labelled

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"mkreport/internal/base/memory"
	"mkreport/internal/files/source"
	"mkreport/internal/files/spelling"
	"mkreport/stats/result"
)

// collector gathers the cells of one variable.
type collector struct {
	*Variable
	Choices
	// keeps is false if only enough is gathered to tell whether all values have labels.
	keeps bool
	notes []result.Note

	numbers []float64
	seen    map[float64]bool // if it does not keep them
	small   [256]bool        // the same for small whole numbers, which is faster

	codes  []int32 // indices into words
	words  []string
	codeOf map[string]int32
}

// add takes the cells of a block of records. The whole file has rows records, or -1 if it does not say.
func (c *collector) add(block []byte, width, rows int) {
	switch {
	case c.Text != nil:
		if c.codeOf == nil {
			c.codeOf, c.codes = map[string]int32{}, make([]int32, 0, max(rows, 0))
		}
		for at := c.Offset; at < len(block); at += width {
			raw := c.Trim(block[at : at+c.Width])
			code, known := c.codeOf[string(raw)]
			if !known {
				code = int32(len(c.words))
				c.codeOf[string(raw)], c.words = code, append(c.words, c.Text(raw))
			}
			c.codes = append(c.codes, code)
		}
	case c.keeps:
		if c.numbers == nil {
			c.numbers = memory.Make[float64](max(rows, 0))[:0]
		}
		for at := c.Offset; at < len(block); at += width {
			c.numbers = append(c.numbers, c.Number(block[at:at+c.Width]))
		}
	default:
		// Once there are more values than labels and missing codes, some value has no label.
		for at := c.Offset; at < len(block) && len(c.numbers) <= len(c.ValueLabels.OfNumbers)+len(c.Missing); at += width {
			c.notice(c.Number(block[at : at+c.Width]))
		}
	}
}

// notice keeps a number unless it is known already.
func (c *collector) notice(x float64) {
	small := 0 <= x && x < float64(len(c.small)) && x == float64(int(x))
	switch {
	case small && c.small[int(x)], math.IsNaN(x), !small && c.seen[x]:
		return
	case small:
		c.small[int(x)] = true
	case c.seen == nil:
		c.seen = map[float64]bool{x: true}
	default:
		c.seen[x] = true
	}
	c.numbers = append(c.numbers, x)
}

// column types the cells that were gathered.
func (f *File) column(c *collector) *result.Column {
	place := &origin{file: f.Source}
	var column *result.Column
	if c.Text != nil {
		column = c.fromTexts(place)
	} else {
		column = c.fromNumbers(place)
	}
	place.Column = column.Named(c.Name)
	column.Label, column.Origin, column.Private = c.Label, place, true
	return column
}

func spell(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func (c *collector) fromNumbers(place *origin) *result.Column {
	var labels map[float64]string
	if c.ValueLabels != nil {
		labels = c.ValueLabels.OfNumbers
	}
	codes := slices.Sorted(maps.Keys(labels))
	var missing []float64
	for _, text := range c.Missing {
		if x, err := strconv.ParseFloat(text, 64); err == nil {
			missing = append(missing, x)
		}
		for _, code := range codes {
			if labels[code] == text {
				missing = append(missing, code)
			}
		}
	}
	with, without := 0, 0 // a label
	example := 0.0
	if len(labels) > 0 || missing != nil {
		for row, x := range c.numbers {
			_, labelled := slices.BinarySearch(codes, x)
			switch {
			case slices.Contains(missing, x):
				c.numbers[row] = math.NaN()
			case labelled:
				with, example = with+1, x
			case !math.IsNaN(x):
				without++
			}
		}
	}
	factor := c.AsText || with > 0 && without == 0 && !c.AsNumbers && c.Days == nil
	if !factor && with > 0 && !c.AsNumbers {
		c.notes = append(c.notes, result.Notef("In column %q, only some values have labels, so all are read as they are stored.", c.Name).
			Advise("%s is labelled %q: `missing` makes it no value, `text: [%s]` makes categories, and `numbers: [%[3]s]` confirms numbers.", spell(example), labels[example], c.Name))
	}
	switch {
	case factor || c.Recode != nil:
		return c.byValue(place, labels, slices.DeleteFunc(codes, func(x float64) bool { return slices.Contains(missing, x) }), factor)
	case c.Days != nil && !c.AsNumbers:
		for row, x := range c.numbers {
			c.numbers[row] = c.Days(x)
		}
		return result.Measures(c.Name, result.KindDate, c.numbers)
	}
	return result.Floats(c.Name, c.numbers)
}

// byValue reads numbers through their texts: their labels if they are a factor.
// The labelled codes count as levels even if no record has them.
func (c *collector) byValue(place *origin, labels map[float64]string, labelled []float64, factor bool) *result.Column {
	values := labelled
	for _, x := range c.numbers {
		if _, known := slices.BinarySearch(labelled, x); !known && !math.IsNaN(x) {
			values = append(values, x)
		}
	}
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	for _, x := range values {
		word := spell(x)
		if c.Days != nil {
			word = result.Date(c.Days(x)).String()
		}
		if _, recoded := c.Recode[word]; factor && !recoded {
			word = cmp.Or(labels[x], word)
		}
		c.words = append(c.words, word)
	}
	c.words, c.codes = append(c.words, ""), make([]int32, len(c.numbers))
	for row, x := range c.numbers {
		at, known := slices.BinarySearch(values, x)
		if !known {
			at = len(values)
		}
		c.codes[row] = int32(at)
	}
	if !factor {
		return c.asNumbers(place)
	}
	column := c.asLabels()
	column.Levels = column.Words()
	return column
}

func (c *collector) fromTexts(place *origin) *result.Column {
	if c.AsNumbers {
		return c.asNumbers(place)
	}
	var labels map[string]string
	if c.ValueLabels != nil {
		labels = c.ValueLabels.OfTexts
	}
	isCode := func(word string) bool { return word != "" && !slices.Contains(c.Missing, word) }
	if len(labels) == 0 || c.AsText || slices.ContainsFunc(c.words, func(word string) bool { return isCode(word) && labels[word] == "" }) {
		return c.asLabels()
	}
	codes := slices.DeleteFunc(slices.Sorted(maps.Keys(labels)), func(word string) bool { return !isCode(word) })
	ranks := make([]int32, len(c.words))
	for i, word := range c.words {
		at, known := slices.BinarySearch(codes, word)
		if !known {
			at = len(codes)
		}
		ranks[i] = int32(at)
	}
	for row, code := range c.codes {
		c.codes[row] = ranks[code]
	}
	c.words = nil
	for _, code := range codes {
		c.words = append(c.words, labels[code])
	}
	c.words = append(c.words, "")
	column := c.asLabels()
	column.Levels = column.Words()
	return column
}

// meant returns a word as the study would have it, or "" if it is missing.
func (c *collector) meant(word string) string {
	if recoded, ok := c.Recode[word]; ok {
		word = recoded
	}
	if slices.Contains(c.Missing, word) {
		return ""
	}
	return word
}

// asLabels returns the column of the words. Equal ones are one category.
func (c *collector) asLabels() *result.Column {
	var texts []string
	codeOf, recode := map[string]int32{"": -1}, make([]int32, len(c.words))
	for i, word := range c.words {
		word = c.meant(word)
		code, known := codeOf[word]
		if !known {
			code = int32(len(texts))
			codeOf[word], texts = code, append(texts, word)
		}
		recode[i] = code
	}
	for row, code := range c.codes {
		c.codes[row] = recode[code]
	}
	return result.Coded(c.Name, c.codes, texts)
}

// asNumbers returns the column of the numbers or dates that the words spell.
func (c *collector) asNumbers(place *origin) *result.Column {
	kind := result.KindNumber
	if c.Days != nil {
		kind = result.KindDate
	}
	values, bad := make([]float64, len(c.words)), make([]bool, len(c.words))
	for i, word := range c.words {
		word = c.meant(word)
		x, err := strconv.ParseFloat(word, 64)
		ok := err == nil
		if kind == result.KindDate {
			date := spelling.ParseDate(word)
			x, ok = date.Days[0], date.IsSure()
		}
		if !ok {
			x = math.NaN()
		}
		values[i], bad[i] = x, !ok && !spelling.IsMissing(word)
	}
	numbers := make([]float64, len(c.codes))
	column := result.Measures(c.Name, kind, numbers)
	for row, code := range c.codes {
		numbers[row] = values[code]
		if bad[code] && column.Doubt == nil {
			column.Doubt = place.Locate(row, fmt.Errorf("%q in column %q is not %v; write `missing: [%[1]q]` if it means no value, or `text: [%[2]s]` if the column holds labels", c.meant(c.words[code]), c.Name, kind))
		}
	}
	return column
}

// origin places the cells of a column by the numbers of their records.
type origin struct {
	*result.Column
	file source.File
}

func (o *origin) Locate(row int, problem error) error {
	return o.file.At(0).Errorf("record %d: %w", row+1, problem)
}
