package marked

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"

	"mkreport/internal/base/lazy"
)

// Moved returns the manuscript with every result changed by 2% to 20%, and by at least its last digit.
func (p Paper) Moved(random *rand.Rand) Paper {
	return p.retyped(func(right string) string {
		return changed(right, func(x, unit float64) float64 {
			change := max(unit, x*(0.02+0.18*random.Float64()))
			if change < x && random.IntN(2) == 0 {
				change = -change
			}
			return x + change
		})
	})
}

// Outdated returns the manuscript with some of its paragraphs and tables as an earlier run would have given them.
func (p Paper) Outdated(random *rand.Rand) Paper {
	share, size := [...]float64{0.25, 0.5, 1}[random.IntN(3)], [...]float64{0.01, 0.03, 0.06}[random.IntN(3)]
	return p.outdated(random, passage(), share, size)
}

// PartlyOutdated does the same to a few sentences and rows.
func (p Paper) PartlyOutdated(random *rand.Rand) Paper {
	return p.outdated(random, sentence(), 0.08, [...]float64{0.02, 0.05, 0.1}[random.IntN(3)])
}

var passage, sentence = lazy.Regexp(`(?s).+?(?:\n\n|$)`), lazy.Regexp(`.+?(?:\. |\n|$)`)

func (p Paper) outdated(random *rand.Rand, part *regexp.Regexp, share, size float64) Paper {
	return Paper(part.ReplaceAllStringFunc(string(p.Corrected()), func(text string) string {
		if random.Float64() >= share {
			return text
		}
		return string(Paper(text).retyped(func(right string) string {
			if strings.Contains(right, "<") {
				return right
			}
			return changed(right, func(x, _ float64) float64 { return x * (1 + size*random.NormFloat64()) })
		}))
	}))
}

// Mistyped returns the manuscript with one result in twelve given a slip of some kind.
func (p Paper) Mistyped(random *rand.Rand) Paper {
	marks, at := p.Corrected().Marks(), -1
	return p.retyped(func(right string) string {
		if at++; random.IntN(12) > 0 || strings.Contains(right, "<") {
			return right
		}
		switch kind := random.IntN(11); {
		case kind < 3:
			return transposed(right)
		case kind < 4:
			return strings.TrimLeft(right, "−-")
		case kind < 7:
			return lookalike(marks, at, random)
		case kind < 8:
			return changed(right, func(x, unit float64) float64 { return x + unit*float64(1+random.IntN(3)) })
		}
		return changed(right, func(x, _ float64) float64 { return x * math.Exp(0.08*random.NormFloat64()) })
	})
}

// changed types a number anew with as many decimals. The change is given its size, and the value of its last digit.
func changed(typed string, change func(x, unit float64) float64) string {
	plain := Digits(typed)
	_, fraction, _ := strings.Cut(plain, ".")
	x, err := strconv.ParseFloat(plain, 64)
	text := strconv.FormatFloat(change(x, math.Pow10(-len(fraction))), 'f', len(fraction), 64)
	if strings.HasPrefix(plain, ".") {
		text = strings.TrimPrefix(text, "0")
	}
	if err != nil || text == plain {
		return typed
	}
	return strings.Replace(typed, digits().FindString(typed), text, 1)
}

// lookalike returns a number near another that has as many digits on each side of its point, or else that number.
func lookalike(marks []Mark, at int, random *rand.Rand) string {
	const farthest = 12
	nearby, own := marks[max(0, at-farthest):min(len(marks), at+farthest)], marks[at].Typed
	for _, i := range random.Perm(len(nearby)) {
		if other := nearby[i].Typed; anyDigit().ReplaceAllString(other, "0") == anyDigit().ReplaceAllString(own, "0") && other != own {
			return other
		}
	}
	return own
}

var anyDigit = lazy.Regexp(`\d`)

// transposed swaps the last two digits of a number, if they stand together and neither then leads as a zero.
func transposed(typed string) string {
	text := digits().FindString(typed)
	last := len(text) - 1
	if last < 1 || text[last-1] < '0' || text[last-1] > '9' || last == 1 && text[last] == '0' {
		return typed
	}
	return strings.Replace(typed, text, text[:last-1]+text[last:]+text[last-1:last], 1)
}
