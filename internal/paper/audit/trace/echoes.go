package trace

import (
	"cmp"
	"slices"
	"strings"

	"mkreport/internal/paper/audit/mention"
)

// likeness is how a term resembles a word of the manuscript.
type likeness uint8

const (
	spelt     likeness = iota // the same, but for its ending
	shortened                 // to its first letters
	synonym
	joined     // to another word
	contracted // to its consonants
	initialled
	likenesses
)

// echo is a term that a word near a phrase may stand for.
type echo struct {
	term int32
	likeness
	mention.Nearness
}

// strength is a rough measure of an echo, which tells the better of two.
func (e echo) strength() float64 {
	near := [...]float64{mention.Adjacent: 1, mention.Following: 1, mention.Preceding: 0.9, mention.Beside: 0.4, mention.InSentence: 0.3, mention.Earlier: 0.15, mention.InTitle: 0.1}
	return near[e.Nearness] * e.share()
}

// share is how far a likeness counts as the same word.
func (l likeness) share() float64 {
	return [...]float64{spelt: 1, shortened: 0.9, synonym: 0.7, joined: 0.6, contracted: 0.5, initialled: 0.7}[l]
}

// echoesOf returns the strongest echo of each term among some words.
func (w *worker) echoesOf(words []mention.Word) (echoes []echo) {
	for i, word := range words {
		alike, ok := w.similar[word.Text]
		if !ok {
			for _, piece := range pieces([]string{word.Text}) {
				alike = append(alike, w.like(piece)...)
			}
			w.similar[word.Text] = alike
		}
		for _, e := range alike {
			echoes = append(echoes, echo{e.term, e.likeness, word.Nearness})
		}
		echoes = append(echoes, w.initialsOf(words[i:])...)
	}
	slices.SortFunc(echoes, func(a, b echo) int {
		return cmp.Or(cmp.Compare(a.term, b.term), cmp.Compare(b.strength(), a.strength()), cmp.Compare(a.Nearness, b.Nearness))
	})
	return slices.CompactFunc(echoes, func(a, b echo) bool { return a.term == b.term })
}

// markSpoken marks the terms that some phrase has among its own words.
func (t *tracer) markSpoken() {
	for _, p := range t.passages {
		for _, ph := range p.phrases {
			for _, e := range ph.echoes {
				use := &t.terms[e.term]
				use.isSpoken = use.isSpoken || e.IsOwn() && e.likeness <= shortened
			}
		}
	}
}

// like lists the terms that a word of the manuscript may stand for.
func (v *vocabulary) like(word string) []echo {
	echoes := v.speltLike(word)
	for _, other := range synonyms(word) {
		for _, e := range v.speltLike(other) {
			if e.likeness <= shortened {
				echoes = append(echoes, echo{term: e.term, likeness: synonym})
			}
		}
	}
	return echoes
}

func sharedStart(a, b string) (letters int) {
	for letters < min(len(a), len(b)) && a[letters] == b[letters] {
		letters++
	}
	return letters
}

// areForms reports whether two words differ only in their endings.
func areForms(a, b string) bool {
	shared := sharedStart(a, b)
	return shared >= 6 || shared >= 4 && shared >= min(len(a), len(b))-1 && shared+3 >= max(len(a), len(b)) || strings.TrimSuffix(a, "s") == strings.TrimSuffix(b, "s")
}

func (v *vocabulary) speltLike(word string) (echoes []echo) {
	const most = 64
	add := func(term int32, as likeness) {
		if len(echoes) < most {
			echoes = append(echoes, echo{term: term, likeness: as})
		}
	}
	for _, t := range v.byStem[stemOf(word)] {
		switch text := v.terms[t].text; {
		case areForms(text, word):
			add(t, spelt)
		case strings.HasPrefix(word, text):
			add(t, shortened)
		case strings.HasPrefix(text, word) || sharedStart(text, word) >= shortestEnding:
			add(t, joined)
		}
	}
	if len(word) < shortestEnding || word[0] <= '9' {
		return echoes
	}
	for _, e := range v.byEnding[stemOf(word)] {
		// Three letters end many words, so they count only after a prefix such as the l of a logarithm.
		if areForms(e.text, word) || strings.HasPrefix(word, e.text) && (len(e.text) > shortestStem || len(v.terms[e.term].text) <= shortestStem+2) {
			add(e.term, joined)
		}
	}
	for _, t := range v.byStem[word[:1]+"*"] {
		if abbreviates(v.terms[t].text, word) {
			add(t, contracted)
		}
	}
	return echoes
}

// initialsOf lists the terms that are the initials of the first few words, as "fp" is of "false positives".
func (v *vocabulary) initialsOf(words []mention.Word) (echoes []echo) {
	const most = 4
	var initials []byte
	for _, word := range words {
		if word.Text == "of" && initials != nil {
			continue
		}
		if len(word.Text) < shortestStem || isCommon(word.Text) || len(initials) == most || word.Nearness > mention.InSentence {
			break
		}
		initials = append(initials, word.Text[0])
		for at := range positions {
			if t, ok := v.numbers[term{string(initials), at}]; ok && len(initials) > 1 && v.terms[t].isParticular {
				echoes = append(echoes, echo{t, initialled, word.Nearness})
			}
		}
	}
	return echoes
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
