package mention

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mkreport/internal/base/lazy"
	"mkreport/internal/base/scripts"
	"mkreport/internal/paper/audit/quantity"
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
	for _, n := range prose.Numbers(text) {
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
		if first, second, ok := strings.Cut(typed, ","); ok && strings.HasSuffix(before, "F(") && strings.HasPrefix(text[n.End:], ")") {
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

var (
	// pointer is a word that a number completes, as in "Table 2" or "aged 65".
	pointer = lazy.Regexp(`(?i)(?:\b(?:e?tables?|e?fig(?:ure)?s?\.?|sections?|chapters?|appendix|supplement|models?|hypothes[ie]s|stud(?:y|ies)|experiments?|columns?|rows?|panels?|equations?|eq\.|` +
		`specifications?|diets?|groups?|forms?|sites?|age|waves?|steps?|phases?|stages?|grades?|types?|items?|days?|weeks?|months?|time|visit|pp?\.|pages?|no\.|ref\.?|version|aged|ages|per|every|each|first|last|top|bottom|within|` +
		`january|february|march|april|may|june|july|august|september|october|november|december)|\bappendix p|[§#])` + space + `*$|(?:equations?|eq\.|columns?|specifications?) \($`)
	// comparison is what makes a number a threshold.
	comparison = lazy.Regexp(`(?i)\b(?:than|under|over|above|below|least|most|up to|beyond|exceeded|exceeding)` + space + `+$`)
	// period is a unit of time or dose, or a month.
	period = lazy.Regexp(`(?i)^` + space + `*(?:(?:years?|months?|weeks?|days?|(?-i:d|wks?|mo|yrs?|y)|h|hours?|min|minutes?|mg|january|february|march|april|may|june|july|august|september|october|november|december)\b)`)
	// openEnd is what follows a threshold.
	openEnd = lazy.Regexp(`^` + space + `*(?:\pL+ )?or (?:more|older|over|less|fewer|younger|above|higher|lower)\b`)
	// joint is what stands between the numbers of a list or range.
	joint = lazy.Regexp(`^` + space + `*(?:[-–—−,:/]|,? ?and|to|or|\) ?(?:and|to|[-–,]) ?\()` + space + `*$`)
	// interval is what follows a level of confidence.
	interval = lazy.Regexp(`(?i)^` + space + `*(?:%|percent|per cent)?[\s\x{a0}-]*(?:(?:\w+[ -]){0,2}(?:CIs?|CrIs?|HDI|PI|UI|confidence|credible|prediction|limits|intervals?|level)\b)`)
	// testLevel is what follows the 5 of "at the 5 percent level".
	testLevel = lazy.Regexp(`^` + space + `*(?:%|per ?cent)? (?:significance )?level\b`)
	// threshold is what makes a p-value the level of significance.
	threshold = lazy.Regexp(`(?i)[*†‡]+\}?` + space + `*p` + space + `*$|(?:significan\w+ (?:was )?(?:set|defined|declared|level|threshold)|threshold|alpha|α)[^.;(]{0,20}p(?: values?)?` + space + `*$|\bFDR` + space + `*$`)
	declared  = lazy.Regexp(`(?i)^[^.;)]{0,20}(?:considered|deemed|regarded|indicat\w+ (?:statistical )?significan|taken as)`)
	// allocation is a number # in a ratio such as 2:1, or a design such as 2 × 3.
	allocation = lazy.Regexp(`\d(?::| ?× ?)#|#(?::| ?× ?)[2-9]|#:1`)
	// shortUnit and divisor stand around the 100 of "mg 100 g⁻¹".
	shortUnit = lazy.Regexp(`\d` + space + `\pL{1,4}` + space + `$`)
	divisor   = lazy.Regexp(`^` + space + `\pL{1,4}(?:⁻|\^\{?[-−])`)
	// citation is a list of references in square brackets.
	citation = lazy.Regexp(`^[\d,–\- ]*\]`)
)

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

// withoutLabels drops the numbers that are no results: years, references, the
// numbers of tables, levels of confidence, thresholds and lengths of time.
func withoutLabels(text string, numbers []prose.Typed) (kept []prose.Typed) {
	wasLabel, end := false, 0
	for i, n := range numbers {
		before, after := tail(text[:n.Start], reach), head(text[n.End:], reach)
		isListed := i > 0 && n.Start >= end && joint().MatchString(text[end:n.Start])
		next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, "-‑"))
		isNamed := strings.HasSuffix(strings.TrimRight(before, spaces), "=")
		switch {
		case !strings.ContainsAny(text[n.Start:n.End], "0123456789₀₁₂₃₄₅₆₇₈₉"), n.IsWhole() && (n.Start == 0 && strings.HasPrefix(after, ". ") || allocation().MatchString(tail(before, 6)+"#"+head(after, 6))):
			wasLabel = true
		case quantity.IsLevel(n.Digits()) && interval().MatchString(after), strings.HasSuffix(before, "the ") && testLevel().MatchString(after):
			wasLabel = false
		case n.Relation != printed.Equal && (n.IsPercent() || n.Value.IsZero() || n.Value.Float() >= 1 && !strings.HasSuffix(strings.TrimRight(before, spaces), "F")):
			wasLabel = true
		case n.Relation != printed.Equal && (threshold().MatchString(before) || declared().MatchString(after)):
			wasLabel = false
		case !isNamed && (isListed && wasLabel && n.Decimals() == numbers[i-1].Decimals() && !n.IsPercent() && (text[end] != ',' || !people().MatchString(after)) || isLabel(n, before, after)),
			n.IsWhole() && unicode.IsLetter(next) && !strings.HasPrefix(after, "-fold"):
			wasLabel = true
		default:
			wasLabel, kept = false, append(kept, n)
		}
		end = n.End
	}
	return kept
}

func isLabel(n prose.Typed, before, after string) bool {
	if strings.HasSuffix(before, "×") {
		return true // a factor in an equation
	}
	if !n.IsWhole() {
		lower := strings.ToLower(strings.TrimRight(before, spaces))
		return !n.IsPercent() && n.Decimals() == 1 && (strings.HasSuffix(lower, "section") || strings.HasSuffix(lower, "table") || strings.HasSuffix(lower, "version") || strings.HasSuffix(lower, "figure"))
	}
	x := n.Value.Float()
	isYear := 1800 <= x && x <= 2099 && n.End-n.Start == 4 && !strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(after, ")"), spaces), "=") && !isCounted(before, after)
	isCited := strings.HasSuffix(before, " [") && citation().MatchString(after) && !strings.ContainsAny(tail(before, 3), "0123456789I")
	isPeriod := period().MatchString(after) && (x < 100 || strings.Contains(head(after, 4), "mg")) && !hasCentre(before) && !strings.HasSuffix(before, " the ")
	isOfUnit := (x == 10 || x == 100 || x == 1000) && divisor().MatchString(after) && shortUnit().MatchString(before)
	return isYear || isOfUnit || isCited || isPeriod || openEnd().MatchString(after) || pointer().MatchString(tail(before, 20)) || comparison().MatchString(tail(before, 16)) && !IsExact(n.Number)
}

// IsExact reports whether a whole number has too many digits for a threshold or a rough figure.
func IsExact(n printed.Number) bool {
	x := n.Value.Float()
	return n.IsWhole() && x > 400 && math.Mod(x, 5) != 0
}

// counted is what follows a count: a plural, or a percentage.
var counted = lazy.Regexp(`^` + space + `+(?:[(\[][\d.·]+%|(?:[\w-]+ )?(?:women|men|children|people|[a-z]{3,}[^su ]s)\b)`)

// people is what follows the size of a sample.
var people = lazy.Regexp(`^` + space + `+(?:[\w-]+ )?(?:women|men|children|people|adults|patients|participants|respondents|students|subjects|individuals|observations|volunteers|undergraduates|pupils|employees|workers|households|firms|infants|animals|specimens|deaths|cases|events)\b`)

// units are the plurals that measure.
var units = lazy.Regexp(`^` + space + `+(?:[\w-]+ )?(?:\w*(?:point|unit|second|minute|hour|day|week|month|year|time|gram|metre|meter|mile|dollar|euro|pound|degree|deviation)s|less|more|fewer)\b`)

var dated = lazy.Regexp(`(?i)\b(?:in|the|a|since|from|until|between|and|to|for|by|during|spring|summer|autumn|fall|winter)` + space + `$|[-–/]$`)

// isCounted reports whether a number that could be a year counts something.
func isCounted(before, after string) bool {
	return counted().MatchString(after) && (!dated().MatchString(tail(before, 12)) || strings.HasSuffix(before, " and ") && people().MatchString(after))
}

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

// hasCentre reports whether a mean, a median or a range is spoken of, of which a length of time is then a result.
func hasCentre(before string) bool {
	before = strings.ToLower(before)
	return !strings.HasSuffix(before, " at ") && !strings.HasSuffix(before, " after ") &&
		(strings.Contains(before, "median") || strings.Contains(before, "mean") || strings.Contains(before, "average") || strings.Contains(before, "iqr") || strings.Contains(before, "range") || strings.Contains(before, " ci"))
}
