package mention

import (
	"strings"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/audit/quantity"
)

// Word is a word near a phrase.
type Word struct {
	Text string
	Nearness
}

// Nearness is where a word stands, seen from a phrase.
type Nearness uint8

// The nearnesses, nearest first.
const (
	Adjacent   Nearness = iota // among the last words before it, or in the label or heading of its cell
	Following                  // after it, in its own clause
	Preceding                  // further before it, since the last number
	Beside                     // with the number before or after it, or above its group of rows
	InSentence                 // elsewhere in its sentence
	Earlier                    // in its paragraph
	InTitle                    // of its section or table
	Nearnesses                 // how many there are
)

// IsOwn reports whether a word is in the phrase's own clause or cell.
func (n Nearness) IsOwn() bool { return n < Beside }

// numberedModel is how a table heads a model, and how the text refers to it.
var numberedModel = lazy.Regexp(`(?i)\b(?:model|column|specification)\W{1,2}(\d)\b|^[^\d]*\((\d)\)`)

// appendWords adds the words of a text. A numbered model is one word, however it is called.
func appendWords(words []Word, text string, at Nearness) []Word {
	if strings.ContainsAny(text, "123456789") {
		if match := numberedModel().FindStringSubmatch(text); match != nil {
			words = append(words, Word{"model" + match[1] + match[2], at})
		}
	}
	for _, word := range quantity.Words(text) {
		words = append(words, Word{word, at})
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

// addWords gives a phrase the words of its sentence.
func (s *sentenceReader) addWords(index int) {
	const around, adjacent = 6, 4
	phrase, from, to := s.phrases[index], s.firsts[index], s.firsts[index+1]
	for i := max(0, from-around); i < min(len(s.gaps), to+around); i++ {
		gap := s.gaps[i]
		former := ""
		if i > 0 && !strings.ContainsAny(head(gap, 1), ")]") {
			former = ownPart(gap)
		}
		switch {
		case i == from:
			phrase.Words = appendWords(phrase.Words, former, Beside)
			own := appendWords(nil, gap[len(former):], Preceding)
			for k, count := len(own)-1, 0; k >= 0 && count < adjacent; k-- {
				if own[k].Nearness = Adjacent; !isFiller(own[k].Text) {
					count++
				}
			}
			phrase.Words = append(phrase.Words, own...)
		case i == to:
			phrase.Words = appendWords(appendWords(phrase.Words, former, Following), gap[len(former):], InSentence)
		case from < i && i < to:
			phrase.Words = appendWords(phrase.Words, gap, Following)
		default:
			phrase.Words = appendWords(phrase.Words, gap, InSentence)
		}
	}
	// A dose or a time that is listed as a number may name the row of the one beside it.
	if from > 0 && len(s.gaps[from]) < reach/2 && s.mentions[from-1].Standing >= Whole {
		phrase.Words = appendWords(phrase.Words, s.mentions[from-1].Text, Preceding)
	}
	if to < len(s.mentions) && len(s.gaps[to]) < reach/2 && ownPart(s.gaps[to]) == s.gaps[to] {
		phrase.Words = appendWords(phrase.Words, s.mentions[to].Text, Following)
	}
	if from > around {
		phrase.Words = appendWords(phrase.Words, s.gaps[0], InSentence)
	}
}

// addSetting gives a phrase the words of its section's title, and those that lead up to it in its paragraph.
func (p *Phrase) addSetting(paragraph, section string) {
	const opening, before = 80, 320
	text := paragraph[:p.Mentions[0].Start]
	if len(text) > opening+before {
		text = head(text, opening) + " " + tail(text, before)
	}
	p.Words = appendWords(appendWords(p.Words, text, Earlier), section, InTitle)
}
