package trace

import (
	"slices"
	"strconv"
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
	// byStem lists the terms by their first three letters, and by each ending that may be a word.
	byStem map[string][]int32
}

type termUse struct {
	term
	cells int     // that it describes
	rows  []int32 // the first few of them
	// isParticular marks a label or heading that is not just the name of a statistic.
	isParticular bool
}

func newVocabulary() vocabulary {
	return vocabulary{numbers: numbering[term]{}, byStem: map[string][]int32{}}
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

func (v *vocabulary) termsOf(text string, at position) (terms []int32) {
	const mostWords = 300
	words := pieces(quantity.Words(text))
	for _, word := range words[:min(len(words), mostWords)] {
		number := v.numbers.of(term{word, at})
		if int(number) == len(v.terms) {
			v.terms = append(v.terms, termUse{term: term{word, at}, isParticular: at != inTitle && quantity.Find([]string{word}) == nil})
			v.byStem[stemOf(word)] = append(v.byStem[stemOf(word)], number)
			if isSkeleton(word) {
				v.byStem[word[:1]+"*"] = append(v.byStem[word[:1]+"*"], number)
			}
			// R runs a factor's name and its level together, as in "sexfemale".
			for from := 2; at == inLabel && word[0] > '9' && len(word) <= longestWord && from <= len(word)-shortestEnding; from++ {
				v.byStem[word[from:]] = append(v.byStem[word[from:]], number)
			}
		}
		if !slices.Contains(terms, number) {
			terms = append(terms, number)
		}
	}
	return terms
}

// product is how a formula joins the parts of an interaction.
var product = lazy.Regexp(`[\pL\d)][:#]\pL`)

// labelOf returns the words that describe a row.
func labelOf(r *output.Row) string {
	keys := strings.Join(r.Keys, " ")
	if strings.ContainsAny(keys, ":#") && product().MatchString(keys) {
		keys += " interaction"
	}
	return keys + " " + r.Words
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

// like lists the terms that a word of the manuscript may stand for: itself,
// another form of it, its abbreviation, or a synonym.
func (v *vocabulary) like(word string) []int32 {
	terms := v.speltLike(word)
	for _, synonym := range synonyms(word) {
		terms = append(terms, v.speltLike(synonym)...)
	}
	return terms
}

func (v *vocabulary) speltLike(word string) (terms []int32) {
	const most = 64
	for _, t := range v.byStem[stemOf(word)] {
		text, common := v.terms[t].text, 0
		for common < min(len(text), len(word)) && text[common] == word[common] {
			common++
		}
		if len(terms) < most && (common == len(text) || common >= 6 || common >= 4 && common >= min(len(text), len(word))-1) {
			terms = append(terms, t)
		}
	}
	for _, t := range v.byStem[word[:1]+"*"] {
		if len(terms) < most && len(word) >= shortestEnding && abbreviates(v.terms[t].text, word) {
			terms = append(terms, t)
		}
	}
	if len(word) >= shortestEnding && word[0] > '9' {
		endings := v.byStem[word]
		terms = append(terms, endings[:min(len(endings), most)]...)
	}
	return terms
}

// isSkeleton reports whether a word may be another without its vowels, as "ctrl" and "trt" are.
func isSkeleton(word string) bool {
	return 2 <= len(word) && len(word) <= 5 && !strings.ContainsAny(word[1:], "aeiouy0123456789") && 'a' <= word[0] && word[0] <= 'z'
}

// abbreviates reports whether a word holds the letters of another in their order.
func abbreviates(short, word string) bool {
	for _, letter := range short {
		_, rest, ok := strings.Cut(word, string(letter))
		if !ok {
			return false
		}
		word = rest
	}
	return true
}

// adjustment is whether a model has covariates, as a set of what some words say.
type adjustment uint8

const (
	crude adjustment = 1 << iota
	adjusted
)

func adjustmentOf(word string) adjustment {
	switch word {
	case "unadjusted", "crude", "univariable", "univariate":
		return crude
	case "adjusted", "adjustment", "adjusting", "multivariable", "multivariate":
		return adjusted
	}
	return 0
}

// synonyms gives the names that data have for some words of prose.
func synonyms(word string) []string {
	switch word {
	case "women", "woman", "girls":
		return []string{"female", "f"}
	case "men", "man", "boys":
		return []string{"male", "m"}
	case "omitted", "omitting", "omission":
		return []string{"leave", "loo"}
	case "prediction":
		return []string{"pi"}
	case "died", "mortality":
		return []string{"deaths", "events"}
	case "studies", "trials", "experiments":
		return []string{"k"}
	case "egger", "eggers":
		return []string{"regtest", "asymmetry"}
	case "schooling":
		return []string{"education"}
	}
	switch adjustmentOf(word) {
	case crude:
		return []string{"unadjusted", "crude", "univariable"}
	case adjusted:
		return []string{"adjusted", "multivariable", "full"}
	}
	if at := slices.Index([]string{"two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}, word); at >= 0 {
		return []string{strconv.Itoa(at + 2)}
	}
	return nil
}

// lift is how many times likelier a result is for being described by a term that
// stands near the number. A rare term says more, and one in a title less.
func (v *vocabulary) lift(t int32, nearness float64, cells int) float64 {
	use := &v.terms[t]
	strength := [...]float64{inLabel: 8, inHeading: 8, inTitle: 5}[use.position]
	if len(use.text) < shortestStem {
		strength /= 4
	}
	rarity := float64(cells) / float64(use.cells)
	return 1 + nearness*min(rarity-1, strength*max(1, nearness*rarity/100))
}
