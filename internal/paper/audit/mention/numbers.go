package mention

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"mkreport/internal/base/lazy"
	"mkreport/internal/base/scripts"
	"mkreport/internal/paper/prose"
	"mkreport/stats/printed"
)

const (
	spaces = " \u00a0\u2009\u202f"
	space  = `[\s\x{a0}\x{2009}\x{202f}]`
)

// typedNumbers lists the numbers of a text as authors type them: with their
// relations, with spaces between thousands, and as two in F(2,157).
func typedNumbers(text string) (numbers []prose.Typed) {
	for _, n := range prose.Numbers(withoutDollars(text)) {
		typed, before := text[n.Start:n.End], strings.TrimRight(text[:n.Start], spaces)
		if last := len(numbers) - 1; last >= 0 && len(before) == numbers[last].End && len(before) < n.Start && isGroupOf(numbers[last], typed) {
			if joined, err := printed.Parse(strings.Join(strings.Fields(text[numbers[last].Start:n.End]), "")); err == nil {
				numbers[last].Number, numbers[last].End = joined, n.End
				continue
			}
		}
		if dash, size := utf8.DecodeRuneInString(typed); strings.HasSuffix(text[:n.Start], "%") && strings.ContainsRune("-–−", dash) {
			n.Number, _ = printed.Notation{}.Prefix(typed[size:]) // the end of a range such as 5%–9%
			n.Start += size
		}
		if first, second, ok := strings.Cut(typed, ","); ok && (strings.HasSuffix(before, "F(") || strings.HasSuffix(before, "F[")) && strings.IndexAny(head(text[n.End:], 1), ")]") == 0 {
			a, _ := printed.Notation{}.Prefix(first)
			b, _ := printed.Notation{}.Prefix(second)
			numbers = append(numbers, prose.Typed{Number: a, Start: n.Start, End: n.Start + len(first)}, prose.Typed{Number: b, Start: n.End - len(second), End: n.End})
			continue
		}
		for _, sign := range [...]string{"<=", ">=", "<", ">", "≤", "≥"} {
			if strings.HasSuffix(before, sign) {
				n.Relation, _ = printed.RelationPrefix(sign)
				n.Start = len(before) - len(sign)
				break
			}
		}
		numbers = append(numbers, n)
	}
	for _, match := range loweredDegrees().FindAllStringSubmatchIndex(text, -1) {
		for ends := range slices.Chunk(match[2:], 2) {
			if ends[0] >= 0 {
				n, _ := printed.Notation{}.Prefix(onTheLine(text[ends[0]:ends[1]]))
				numbers = append(numbers, prose.Typed{Number: n, Start: ends[0], End: ends[1]})
			}
		}
	}
	slices.SortStableFunc(numbers, func(a, b prose.Typed) int { return a.Start - b.Start })
	return slices.CompactFunc(numbers, func(a, b prose.Typed) bool { return a.Start == b.Start })
}

var nationalDollar = lazy.Regexp(`\b([A-Z]{1,3})\$(\d)`)

// withoutDollars blanks the sign in US$12, which would otherwise be read as one name.
func withoutDollars(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	return nationalDollar().ReplaceAllString(text, "$1 $2")
}

// onTheLine returns text with ordinary digits for its subscripts.
func onTheLine(text string) string {
	return strings.Map(func(r rune) rune { return cmp.Or(scripts.Lowered.Ordinary(r), r) }, text)
}

// loweredDegrees is a statistic with its degrees of freedom as a subscript.
var loweredDegrees = lazy.Regexp(`(?:\b[FtH]|χ²)(?:([₀-₉]{1,7})(?:,([₀-₉]{1,7}))?|_\{(\d[\d.]{0,7})(?:, ?(\d[\d.]{0,7}))?\})` + space + `*=`)

// isGroupOf reports whether three digits go on from a whole number.
func isGroupOf(n prose.Typed, digits string) bool {
	const longest = 24
	return n.End-n.Start < longest && n.IsWhole() && len(digits) == 3 && strings.Trim(digits, "0123456789") == "" && (len(n.Digits()) <= 3 || n.End-n.Start > len(n.Digits()))
}

// reach is how many bytes around a number can tell what it is.
const reach = 48

func tail(text string, size int) string {
	start := max(0, len(text)-size)
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}

func head(text string, size int) string {
	end := min(len(text), size)
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}

// IsExact reports whether a whole number has too many digits for a threshold or a rough figure.
func IsExact(n printed.Number) bool {
	x := n.Value.Float()
	return n.IsWhole() && x > 400 && math.Mod(x, 5) != 0
}

// counted is what follows a count: a plural, or a percentage.
var counted = lazy.Regexp(`^` + space + `+(?:[(\[][\d.·]+(?:%| per ?cent)|(?:[\w-]+ ){0,2}?(?:women|men|children|people|mice|fish|(?:\w+-)?[a-z]{2,}[^siu\W]s)\b)`)

// people is what follows the size of a sample.
var people = lazy.Regexp(`^` + space + `+(?:[\w-]+ )?(?:women|men|children|people|adults|patients|participants|respondents|students|subjects|individuals|observations|volunteers|undergraduates|pupils|employees|workers|households|firms|infants|animals|specimens|deaths|cases|events)\b`)

// units are the plurals that measure.
var units = lazy.Regexp(`^` + space + `+(?:[\w-]+ )?(?:\w*(?:point|unit|second|minute|hour|day|week|month|year|time|gram|metre|meter|mile|dollar|euro|pound|degree|deviation)s|less|more|fewer)\b`)

var perUnits = lazy.Regexp(`(?i)\b(?:per|each|every|further|additional)` + space + `(?:(?:additional|extra|further) )?(\d[\d,]*|five|ten|hundred|decade)\b(?:[^.%]|$)|\b(five|ten) (?:more|further|degrees|years|units|points)\b|\ban? (\d+)[- ]\w+ (?:increase|rise|decrease|change|higher)`)

// unitsIn returns the 10 of "per 10 years", or 0.
func unitsIn(text string) float64 {
	match := perUnits().FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	count := strings.ToLower(match[1] + match[2] + match[3])
	if n, err := printed.Parse(count); err == nil && n.Value.Float() <= 1e4 && n.Value.Float() > 1 && !(1800 <= n.Value.Float() && n.Value.Float() <= 2099) {
		return n.Value.Float()
	}
	return map[string]float64{"five": 5, "ten": 10, "decade": 10, "hundred": 100}[count]
}
