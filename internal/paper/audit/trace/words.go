package trace

import (
	"slices"
	"strings"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/audit/output"
	"mkreport/internal/paper/audit/quantity"
)

// position is where a word stands in the output.
type position uint8

const (
	inLabel position = iota
	inHeading
	inTitle
	positions
)

// term is a word in one position.
type term struct {
	text string
	position
}

// vocabulary knows which results each word describes.
type vocabulary struct {
	numbers numbering[term]
	terms   []termUse
	byText  map[term][]int32 // since labels repeat
	// byStem lists the terms by their first three letters, and byEnding their endings likewise.
	byStem   map[string][]int32
	byEnding map[string][]ending
}

// ending is the last letters of a term, which may be a word of their own, as in "sexfemale" or "lwage".
type ending struct {
	text string
	term int32
}

type termUse struct {
	term
	cells int     // that it describes
	rows  []int32 // the first few of them
	// isParticular marks a label or heading that is not just the name of a statistic.
	isParticular bool
	adjustment   adjustment
	isSpoken     bool    // somewhere in the manuscript
	rarity       float64 // the logarithm of how many results there are for each that it describes
}

func newVocabulary() vocabulary {
	return vocabulary{numbers: numbering[term]{}, byText: map[term][]int32{}, byStem: map[string][]int32{}, byEnding: map[string][]ending{}}
}

// pieces cuts words where letters meet digits, as in "age65", and leaves out the commonest.
func pieces(words []string) (all []string) {
	for _, word := range words {
		if letters := strings.TrimRight(word, "0123456789"); len(letters) > 1 && len(letters) < len(word) {
			all = append(all, letters, word[len(letters):])
			if letters == "model" {
				all = append(all, "m"+word[len(letters):]) // as scripts name it
			}
			continue
		}
		if !isCommon(word) {
			all = append(all, word)
		}
	}
	return all
}

func isCommon(word string) bool {
	switch word {
	case "the", "of", "in", "and", "a", "to", "for", "by", "with", "is", "was", "were", "on", "at", "as", "than", "that", "not", "or", "data", "value", "percent", "between", "model", "0":
		return true
	}
	return false
}

const shortestStem, shortestEnding, longestWord = 3, 4, 24

// appendTerms appends those terms of a text that are new to a list.
func (v *vocabulary) appendTerms(terms []int32, text string, at position) []int32 {
	own, ok := v.byText[term{text, at}]
	if !ok {
		own = v.termsOf(text, at)
		v.byText[term{text, at}] = own
	}
	for _, t := range own {
		if !slices.Contains(terms, t) {
			terms = append(terms, t)
		}
	}
	return terms
}

func (v *vocabulary) termsOf(text string, at position) (terms []int32) {
	const mostWords = 300
	words := pieces(withNamesJoined(quantity.Words(text)))
	for _, word := range words[:min(len(words), mostWords)] {
		number := v.numbers.of(term{word, at})
		if int(number) == len(v.terms) {
			v.terms = append(v.terms, termUse{term: term{word, at}, adjustment: adjustmentOf(word), isParticular: at != inTitle && quantity.Find([]string{word}) == nil})
			v.byStem[stemOf(word)] = append(v.byStem[stemOf(word)], number)
			if isSkeleton(word) {
				v.byStem[word[:1]+"*"] = append(v.byStem[word[:1]+"*"], number)
			}
			for from := 1; word[0] > '9' && len(word) <= longestWord && from <= len(word)-shortestStem; from++ {
				v.byEnding[stemOf(word[from:])] = append(v.byEnding[stemOf(word[from:])], ending{word[from:], number})
			}
		}
		terms = append(terms, number)
	}
	return terms
}

// withNamesJoined makes one word of each statistic's name, so that the "error" of "Std. Error" describes nothing.
func withNamesJoined(words []string) []string {
	for _, f := range slices.Backward(quantity.Find(words)) {
		if f.To > f.From+1 && f.Kind != quantity.Unknown && f.Kind != quantity.Count && f.Kind != quantity.P {
			words = slices.Replace(words, f.From, f.To, strings.Join(words[f.From:f.To], ""))
		}
	}
	return words
}

// product is how a formula joins the parts of an interaction.
var product = lazy.Regexp(`[\pL\d)][:#]\pL`)

// keyTerms returns the terms that name a row.
func (v *vocabulary) keyTerms(r *output.Row) (terms []int32) {
	for _, key := range r.Keys {
		if strings.ContainsAny(key, ":#") && product().MatchString(key) {
			key += " interaction"
		}
		terms = v.appendTerms(terms, key, inLabel)
	}
	return terms
}

func stemOf(word string) string {
	if word[0] <= '9' {
		return word
	}
	return word[:min(len(word), shortestStem)]
}

// mostRowsOfTerm is how many rows a word can describe and still lead to one of them.
const mostRowsOfTerm = 40

func (v *vocabulary) count(terms []int32, row int32, cells int) {
	for _, t := range terms {
		use := &v.terms[t]
		use.cells += cells
		if last := len(use.rows) - 1; len(use.rows) <= mostRowsOfTerm && (last < 0 || use.rows[last] != row) {
			use.rows = append(use.rows, row)
		}
	}
}
