package dataset

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"mkreport/internal/base/lists"
	"mkreport/internal/base/memory"
	"mkreport/internal/base/nearest"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// labels returns a column of text.
func (d *draft) labels(c *census) *result.Column {
	d.checkSpellings(c)
	d.checkRecode()
	d.checkRecodedNumbers()
	d.checkNumbersAmongLabels(c)
	texts := memory.Make[string](len(d.words))[:0]
	codeOf := map[string]int32{} // words are equal only after a recode
	codes := make([]int32, len(d.words)+1)
	for i, w := range d.words {
		code, seen := codeOf[w.text]
		switch {
		case c.classes[i] <= failed:
			code = -1
		case !seen:
			code, texts = int32(len(texts)), append(texts, w.text)
			if d.recode != nil {
				codeOf[w.text] = code
			}
		}
		codes[i+1] = code
	}
	work.Ranges(len(d.codes), func(from, to int) {
		for row := from; row < to; row++ {
			d.codes[row] = codes[d.codes[row]]
		}
	})
	if c.count[identifier] > 0 && c.count[label] == 0 {
		d.note("the digits are kept as text, since some have leading zeros or are too many for a quantity", "`numbers: [%s]` reads them as numbers.", d.yamlName())
	}
	if text := c.first[marker].text; text != "" && !slices.Contains(d.levels, text) {
		d.note("a usual sign for no value is a category like any other", "`missing: [%q]` would make it a missing value.", text)
	}
	if slices.ContainsFunc(d.words, func(w word) bool { return w.text == "NA" }) && !slices.Contains(texts, "NA") && !slices.Contains(d.options.Missing, "NA") && areInitials(texts) {
		d.note("the usual sign for no value counts as missing, though it is like the labels", "Write `text: [%s]` if NA is a label, or `missing: [NA]` if not.", d.yamlName())
	}
	return result.Coded(d.name, d.codes, texts)
}

// areInitials reports whether all labels are two capitals, as the codes of countries are.
func areInitials(labels []string) bool {
	return !slices.ContainsFunc(labels, func(text string) bool {
		return len(text) != 2 || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsUpper(r) })
	})
}

// checkNumbersAmongLabels looks for quantities that words have turned into labels.
// A scale such as 0, 1, 2–3, 4+ has no letters, and passes.
func (d *draft) checkNumbersAmongLabels(c *census) {
	if c.count[number] == 0 || c.count[identifier] > 0 {
		return
	}
	numbers, words, first := 0, 0, 0
	for row, code := range d.codes {
		switch kind := c.classes[code-1]; {
		case kind == number:
			numbers++
		case kind == label && strings.ContainsFunc(d.words[code-1].text, unicode.IsLetter):
			words++
			if words == 1 {
				first = row
			}
		}
	}
	switch {
	case words == 0:
	case numbers > words && c.count[number] > 1:
		d.doubtStray(first, result.KindNumber)
	default:
		d.note("there are numbers among the words, and all are read as labels", "`missing` or `recode` deals with words among quantities, and `text: [%s]` confirms labels.", d.yamlName())
	}
}

// checkSpellings looks for categories that are probably one, as Male and male are.
func (d *draft) checkSpellings(c *census) {
	const mostCategories = 10_000
	if d.asText || len(d.words) > mostCategories {
		return
	}
	spelled := map[string]int{}
	for i, w := range d.words {
		key := strings.ToLower(strings.TrimSuffix(width.Fold.String(w.text), "."))
		j, seen := spelled[key]
		if c.classes[i] <= failed {
			continue
		}
		spelled[key] = i
		if !seen || d.words[j].text == w.text {
			continue
		}
		rare, usual := w, d.words[j]
		if d.occurrences(i) > d.occurrences(j) {
			rare, usual = usual, rare
		}
		d.doubtf(rare.first, "is nearly the same as %q; write `recode: {%s: {%q: %[1]q}}` if they are one category, or `text: [%[2]s]` if not", usual.text, d.yamlName(), rare.text)
		return
	}
}

// checkRecode looks for a label that `recode` misses by its letter case, or by a slip.
func (d *draft) checkRecode() {
	if d.recode == nil || d.asText {
		return
	}
	listed, meant := map[string]string{}, map[string]bool{}
	for _, typed := range slices.Sorted(maps.Keys(d.recode)) {
		listed[strings.ToLower(typed)], meant[d.recode[typed]] = typed, true
	}
	for _, w := range d.words {
		if typed, found := listed[strings.ToLower(w.text)]; found && !meant[w.text] {
			d.doubtf(w.first, "is not recoded, since `recode` spells it %q; correct that, or list both", typed)
		}
	}
	const mostCategories = 100
	if len(d.words) > mostCategories {
		return
	}
	kept := lists.Filter(lists.Map(d.words, func(w word) string { return w.text }), func(text string) bool { return !meant[text] })
	for _, typed := range slices.Sorted(maps.Keys(d.recode)) {
		near, found := nearest.Find(typed, kept)
		if found && !slices.ContainsFunc(d.words, func(w word) bool { return d.grid.Field(d.records[w.first], d.field) == typed }) {
			d.notes = append(d.notes, result.Note{}.Advise("In column %q, `recode` lists %q, which no cell has, and leaves %q as it is.", d.name, typed, near))
		}
	}
}

// checkRecodedNumbers looks for a number that `recode` misses by its spelling, as 1 misses 1.0.
func (d *draft) checkRecodedNumbers() {
	if d.recode == nil {
		return
	}
	listed := map[wide.Number]string{}
	for _, typed := range slices.Sorted(maps.Keys(d.recode)) {
		n, err := d.notation.Parse(typed)
		// Another spelling of the same number, as 1.1 is of 1.10, changes nothing.
		if meant, failed := d.notation.Parse(d.recode[typed]); err == nil && n.Relation == printed.Equal && (failed != nil || meant.Value != n.Value) {
			listed[n.Value] = typed
		}
	}
	c := d.census()
	for i := 0; i < len(d.words) && len(listed) > 0; i++ {
		if typed, found := listed[c.numbers[i]]; found && c.classes[i] == number {
			if _, recoded := d.recode[d.grid.Field(d.records[d.words[i].first], d.field)]; !recoded {
				d.doubtf(d.words[i].first, "is not recoded, since `recode` spells it %q; correct that, or list both", typed)
			}
		}
	}
}

func (d *draft) occurrences(word int) (count int) {
	for _, code := range d.codes {
		if int(code) == word+1 {
			count++
		}
	}
	return count
}
