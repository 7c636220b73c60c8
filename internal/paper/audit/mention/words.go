package mention

import (
	"strings"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/audit/quantity"
)

// Word is a word near a phrase.
type Word struct {
	Text   string
	Weight float64 // 1 for the nearest
}

// numberedModel is how a table heads a model, and how the text refers to it.
var numberedModel = lazy.Regexp(`(?i)\b(?:model|column|specification)\W{1,2}(\d)\b|^[^\d]*\((\d)\)`)

// appendWords adds the words of a text. A numbered model is one word, however it is called.
func appendWords(words []Word, text string, weight float64) []Word {
	if strings.ContainsAny(text, "123456789") {
		if match := numberedModel().FindStringSubmatch(text); match != nil {
			words = append(words, Word{"model" + match[1] + match[2], weight})
		}
	}
	for _, word := range quantity.Words(text) {
		words = append(words, Word{word, weight})
	}
	return words
}

// ownPart returns the words after a number up to the end of its clause.
func ownPart(after string) string {
	if strings.HasPrefix(after, ")") && strings.ContainsAny(head(after, 2), ",;") {
		return ""
	}
	for _, stop := range [...]string{",", ";", " and ", " but ", " than ", " whereas ", " while ", " nor ", " compared ", " versus ", " vs"} {
		after, _, _ = strings.Cut(after, stop)
	}
	return after
}

// addWords gives a phrase the words of its sentence, of which those of its own clause count most.
func (s *sentenceReader) addWords(index int) {
	const own, around = 1, 6
	const rest, before, after = 0.05, 0.15, 0.05
	phrase, from, to := s.phrases[index], s.firsts[index], s.firsts[index+1]
	for i := max(0, from-around); i < min(len(s.gaps), to+around); i++ {
		gap := s.gaps[i]
		former := ""
		if i > 0 && !strings.ContainsAny(head(gap, 1), ")]") {
			former = ownPart(gap)
		}
		switch {
		case i == from:
			phrase.Words = appendWords(appendWords(phrase.Words, former, before), gap[len(former):], own)
		case i == to:
			phrase.Words = appendWords(appendWords(phrase.Words, former, own), gap[len(former):], after)
		case from < i && i < to:
			phrase.Words = appendWords(phrase.Words, gap, own)
		default:
			phrase.Words = appendWords(phrase.Words, gap, rest)
		}
	}
	if from > around {
		phrase.Words = appendWords(phrase.Words, s.gaps[0], rest)
	}
}
