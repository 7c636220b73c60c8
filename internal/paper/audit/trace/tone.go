package trace

import (
	"strings"
	"sync"

	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/output"
	"mkreport/internal/paper/audit/quantity"
)

// tone is a set of things that words say of a result's value.
type tone uint8

// The tones, in pairs.
const (
	greatest tone = 1 << iota
	least
	upward
	downward
	null // it is not significant
	significant
	tones = iota
)

func (t tone) has(i int) bool { return t&(1<<i) != 0 }

// opposite returns the other tone of a pair.
func opposite(i int) int { return i ^ 1 }

var toneWords = [tones]string{
	"highest largest longest greatest strongest most peak peaked maximum best up oldest latest",
	"lowest smallest shortest least weakest minimum worst fewest earliest youngest",
	"higher more greater larger longer increase increased increases raised raises rose gain positive positively faster",
	"lower less fewer smaller shorter decrease decreased reduced reduces reduction fell decline declined negative negatively slower inversely",
	"no not nor neither little similar unrelated nonsignificant insignificant ns cannot unaffected unchanged indistinguishable",
	"significant significantly differed strongly highly associated reliable rejects rejected",
}

// toneOfWords gathers the tones of a phrase's own words.
func toneOfWords(words []mention.Word) (t tone) {
	for _, word := range words {
		if word.IsOwn() {
			t |= tonesByWord()[word.Text]
		}
	}
	if t&null != 0 {
		t &^= significant
	}
	return t
}

var tonesByWord = sync.OnceValue(func() map[string]tone {
	byWord := map[string]tone{}
	for i, words := range toneWords {
		for word := range strings.FieldsSeq(words) {
			byWord[word] |= 1 << i
		}
	}
	return byWord
})

// toneOf returns the tones that suit a result.
func (x *index) toneOf(v *cell) (t tone) {
	switch v.extreme {
	case quantity.Maximum:
		t |= greatest
	case quantity.Minimum:
		t |= least
	}
	return t | x.rows[v.row].tone
}

// toneOfRow goes by the first estimate and p-value of a row.
func toneOfRow(values []output.Value) (t tone) {
	for _, v := range values {
		switch {
		case v.Kind == quantity.P && t&(null|significant) == 0:
			t |= [...]tone{null, significant}[bit(v.X < 0.05)]
		case v.Kind == quantity.Ratio && t&(upward|downward) == 0:
			t |= [...]tone{upward, downward}[bit(v.X < 1)]
		case (v.Kind == quantity.Estimate || v.Kind == quantity.Correlation) && t&(upward|downward) == 0:
			t |= [...]tone{upward, downward}[bit(v.X < 0)]
		}
	}
	return t
}

// adjustment is whether a model has covariates, as a set of what some words say.
type adjustment uint8

const (
	crude adjustment = 1 << iota
	adjusted
)

func adjustmentOf(word string) adjustment {
	switch word {
	case "unadjusted", "unadj", "crude", "univariable", "univariate":
		return crude
	case "adjusted", "adj", "adjustment", "adjusting", "controlling", "multivariable", "multivariate":
		return adjusted
	}
	return 0
}

func adjustmentOfWords(words []mention.Word) (a adjustment) {
	for _, word := range words {
		if word.IsOwn() {
			a |= adjustmentOf(word.Text)
		}
	}
	return a
}

// contradicts reports whether a phrase is called adjusted and a result crude, or the other way round.
func (x *index) contradicts(p *phrase, c int32) bool {
	if p.adjustment == 0 {
		return false
	}
	var found adjustment
	r := x.rowOf(c)
	for _, terms := range [...][]int32{r.terms, x.columnTerms[x.cells[c].column], x.blockTerms[r.block]} {
		for _, t := range terms {
			found |= x.terms[t].adjustment
		}
	}
	return found != 0 && found&p.adjustment == 0
}
