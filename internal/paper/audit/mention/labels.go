package mention

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/audit/quantity"
	"mkreport/internal/paper/prose"
	"mkreport/stats/printed"
)

const (
	months    = `january|february|march|april|may|june|july|august|september|october|november|december`
	timeUnits = `years?|months?|weeks?|days?|(?-i:d|wks?|mo|yrs?|y)|h|hours?|min|minutes?`
	// measures are the symbols of physical units.
	measures = `[°º] ?[CF]|[µμmkcdnM]?(?:[gLlmMsVW]|Hz|mol|Pa|Gy|J)|K|dB|IU|ppm|ppb|mph|rpm|lb|mmHg`
)

// The words and signs around a number that is no result.
var (
	// pointer is a word that a number completes, as in "Table 2" or "aged 65".
	pointer = lazy.Regexp(`(?i)(?:\b(?:e?tables?|tab\.|e?fig(?:ure)?s?\.?|sections?|chapters?|appendix|supplement|exhibit|box|models?|hypothes[ie]s|stud(?:y|ies)|experiments?|columns?|rows?|panels?|equations?|eqs?\.|` +
		`specifications?|diets?|groups?|sites?|age|waves?|steps?|phases?|stages?|grades?|types?|items?|days?|weeks?|wk|months?|time|visit|pp?\.|pages?|no\.|ref\.?|version|aged|ages|per|first|last|top|bottom|within|` +
		`lags?|genotype|(?-i:Result|Year)|axis|axes|factor|component|cluster|class|level|block|session|round|cycle|scenario|laboratory|batch|qu(?:ar|in)tile|base|seed(?: of)?|(?:each|every)(?: additional| extra| further)?|` +
		months + `)|\bappendix p|\bICC ?\(|\biso|[§#])` + space + `*$`)
	// outline is what a number such as 2.1 completes.
	outline = lazy.Regexp(`(?i)(?:\b(?:section|table|version|figure|fig\.|nearest|(?:at|above|below) pH|(?-i:Analysis))|§)` + space + `*$`)
	// properName is a capital word within a sentence, which a small number completes as in "from Plant 7".
	properName = lazy.Regexp(`[\pL,(] ?\b\p{Lu}\p{Ll}{2,} $`)
	// comparison is what makes a number a threshold.
	comparison = lazy.Regexp(`(?i)\b(?:than|under|over|above|below|least|most|up to|beyond|exceeded|exceeding)` + space + `+$`)
	// period is a unit of time or dose, or a month.
	period = lazy.Regexp(`(?i)^` + space + `*(?:` + timeUnits + `|mg|` + months + `)\b`)
	// measure is a physical unit.
	measure = lazy.Regexp(`^` + space + `*(?:` + measures + `)(?:$|[^\pL.]|\.(?:$|\PL))`)
	// outcome is what precedes an amount that was measured, and detail what follows one.
	outcome = lazy.Regexp(`(?i)(?:\b(?:was|were|being|took|lasted|spen[dt]|waited|all|remaining|vs\.?|versus|against|compared (?:with|to)|(?:estimated|stood|stands|peak\w+|put) at|` + changeNouns + ` of)|, at|only) $`)
	detail  = lazy.Regexp(`(?i)^(?: [^\s,;()]+)?(?:` + space + `*±|,? [(\[]?(?:9\d%|(?:M|mean|median|SD|SE|IQR|CI|range)\b)| (?:longer|shorter|sooner|faster|slower|more|fewer|less)\b)`)
	// applied is what precedes a dose or another setting of an experiment.
	applied = lazy.Regexp(`(?i)\b(?:at|fed|given|received?|doses? of|exposed to|response to|relative to|increments of) $`)
	// procedure is what follows a setting of a method, a time of day, or the first of "18- and 19-year-olds".
	procedure = lazy.Regexp(`(?i)^(?: (?:[\w-]+ )?(?:bootstrap|permutations|resampl|seeds\)|folds|iterations|simulat|imput|replications|epochs|lags|draws|chains|hidden|knots)|[- ]fold (?:\w+ )?(?:cross|CV)|/\d+(?:/\d+)? split|:[0-5]\d\b|[²³] |- (?:and|to|or) \d+-)`)
	// scale is what precedes the points of a rating scale, and anchor the meaning that follows one.
	scale  = lazy.Regexp(`(?i)\b(?:(?:coded|scored|graded)(?: as| from)?|rated from|scale(?: score)?(?: of| from| ranging from)?|possible (?:range|scores?)(?: of)?)[ ,:(]+$`)
	anchor = lazy.Regexp(`^ (?:= ["“]?\pL|\((?:very|not|strongly|never|always|extremely|completely)\b)`)
	// ofOne is what follows the 1 of "1 in 500" or "1 SD above the mean".
	ofOne = lazy.Regexp(`^ (?:in \d|SD\b|standard deviation\b)`)
	// openEnd is what follows a threshold.
	openEnd = lazy.Regexp(`^` + space + `*(?:\pL+ )?or (?:more|older|over|less|fewer|younger|above|higher|lower|better|worse)\b`)
	// joint is what stands between the numbers of a list or range.
	joint = lazy.Regexp(`^` + space + `*(?:[-–—−,:/]|,? ?(?:and|or)|to|\) ?(?:and|to|[-–,]) ?\()` + space + `*$`)
	// interval is what follows a level of confidence.
	interval = lazy.Regexp(`(?i)^` + space + `*(?:%|percent|per cent)?[\s\x{a0}-]*(?:(?:\w+[ -]){0,2}(?:CIs?|c\.i|CrIs?|HDI|HPD|PI|UI|confidence|credible|prediction|limits?|bounds?|intervals?|level|power)\b)`)
	// testLevel is what follows the 5 of "at the 5 percent level".
	testLevel = lazy.Regexp(`^` + space + `*(?:%|per ?cent)? (?:(?:significance )?level|critical)\b`)
	// threshold is what makes a p-value the level of significance, and alpha what names that level.
	threshold = lazy.Regexp(`(?i)[*†‡]+\}?` + space + `*(?:significant at )?p` + space + `*$|(?:significan\w+ (?:was )?(?:set|defined|declared|level|threshold)|threshold|alpha|α|(?:declared|considered) \w+ at)[^.;(]{0,20}p(?: values?)?` + space + `*$|\bFDR` + space + `*$`)
	alpha     = lazy.Regexp(`(?i)(?:\balpha|α|significance)(?: level)?(?: (?:was )?set (?:at|to)| of| was)?` + space + `*=?` + space + `*0?[.·](?:05|01|001|10)$`)
	declared  = lazy.Regexp(`(?i)^[^.;)]{0,20}(?:considered|deemed|regarded|indicat\w+ (?:statistical )?significan|taken as)`)
	// allocation is a number # in a ratio such as 2:1, or a design such as 2 × 3.
	allocation = lazy.Regexp(`\d(?::| ?× ?)#|#(?::| ?× ?)[2-9]|#:1`)
	// plusMinus is what precedes the spread of a number.
	plusMinus = lazy.Regexp(`\d` + space + `*±` + space + `*$`)
	// nextResult is what follows the 91 of "159 in stage 2, 91 in stage 3", or a result with its range.
	nextResult = lazy.Regexp(`^ (?:in \pL+ \d|(?:\pL+ )?[(\[][\d.]+[-–])`)
	// shortUnit and divisor stand around the 100 of "mg 100 g⁻¹".
	shortUnit = lazy.Regexp(`\d` + space + `\pL{1,4}` + space + `$`)
	divisor   = lazy.Regexp(`^` + space + `\pL{1,4}(?:⁻|\^\{?[-−])`)
	// citation is a number # among references in square brackets or raised, or that of an equation.
	citation = lazy.Regexp(`(?:[^\dI]{2} |\pL{2}[.,]?)\[#[\d,–\- ]*\]|[\pL.,)]\^\{#[\d,–\- ]*\}|(?i:\b(?:in|of|from|into|equations?|eqs?\.|columns?|specifications?|models?)| ) \(#\)`)
	// dated is what precedes a year: a preposition, a season, a month or an author.
	dated = lazy.Regexp(`(?i)\b(?:in|the|a|since|from|until|between|and|to|for|by|during|before|after|spring|summer|autumn|fall|winter|` + months + `)` + space + `$|[-–/]$|(?:(?-i:\p{Lu})[\pL'’]+|al\.|colleagues)(?:, | \()$`)
	// tally is what follows a count and never a label.
	tally = lazy.Regexp(`^ (?:(?:out )?of (?:the )?\d|[(\[][\d.·]+%|(?:who|died)\b)`)
)

// label is a reason why a number is no result.
type label uint8

const (
	noLabel label = iota
	lone          // such as a level of confidence, after which a result may follow at once
	year
	listed // such as the number of a table, which more of its kind may follow
	dose
)

// typed is a number with the text around it.
type typed struct {
	prose.Typed
	before, after string
	// joint is the text since the number before, if the two may be in one list.
	joint string
	// rising is how many numbers its list has from here on, each above the last, and afterList what follows them.
	rising    int
	afterList string
}

// withoutLabels drops the numbers that are no results: years, references, the numbers
// of tables, levels of confidence, thresholds, and the times and doses of the design.
func withoutLabels(text string, numbers []prose.Typed) (kept []prose.Typed) {
	all := make([]typed, len(numbers))
	for i, n := range slices.Backward(numbers) {
		t := typed{Typed: n, before: tail(text[:n.Start], reach), after: head(text[n.End:], reach), rising: 1}
		if i > 0 && n.Start >= numbers[i-1].End && joint().MatchString(text[numbers[i-1].End:n.Start]) {
			t.joint = text[numbers[i-1].End:n.Start]
		}
		t.afterList = t.after
		if i+1 < len(all) && all[i+1].joint != "" && !all[i+1].IsPercent() && all[i+1].Value.Float() > n.Value.Float() {
			t.rising, t.afterList = all[i+1].rising+1, all[i+1].afterList
		}
		all[i] = t
	}
	last := noLabel
	for i, t := range all {
		if i == 0 || !t.continues(all[i-1], last) {
			last = t.label(text[t.Start:t.End], i > 0 && last == noLabel && t.sharesUnit(all[i-1]))
		}
		if last == noLabel {
			kept = append(kept, t.Typed)
		}
	}
	return kept
}

// continues reports whether a number goes on with a list of labels.
func (t typed) continues(previous typed, last label) bool {
	switch {
	case t.joint == "" || t.IsPercent():
		return false
	case last == year: // as in 1995–97 or 2003:958, but not "from 4 in 1977 to 12 in 1990"
		return t.IsWhole() && !strings.Contains(t.joint, " ")
	case last == dose:
		return previous.rising > 1
	}
	return last == listed && t.Decimals() == previous.Decimals() && !t.isCount() && !(t.Value.Float() > previous.Value.Float()+10 && previous.Value.Float() < 10 && t.joint != " to " && nextResult().MatchString(t.after))
}

func (t typed) isCount() bool { return people().MatchString(t.after) || tally().MatchString(t.after) }

// sharesUnit reports whether a number soon follows another in the same unit of time, as the other group's result does.
func (t typed) sharesUnit(previous typed) bool {
	unit := period().FindString(t.after)
	return unit != "" && strings.HasPrefix(previous.after, unit) && t.Start-previous.End < reach && !pointer().MatchString(tail(t.before, 20)) && !applied().MatchString(t.before)
}

// label tells why a number is no result. One that is paired with a result is no time or dose.
func (t typed) label(digits string, isPaired bool) label {
	sign := strings.TrimRight(t.before, spaces)
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(t.after, "-‑"))
	switch {
	case !strings.ContainsAny(digits, "0123456789₀₁₂₃₄₅₆₇₈₉"), t.IsWhole() && (t.Start == 0 && strings.HasPrefix(t.after, ". ") || allocation().MatchString(tail(t.before, 6)+"#"+head(t.after, 6))):
		return listed
	case quantity.IsLevel(t.Digits()) && interval().MatchString(t.after), t.Decimals() == 0 && t.Value.Float() <= 10 && testLevel().MatchString(t.after), t.Value.Float() < 1 && alpha().MatchString(t.before+digits):
		return lone
	case t.Relation != printed.Equal && (t.IsPercent() || t.Value.IsZero() || t.Value.Float() >= 1 && !strings.HasSuffix(sign, "F")):
		return listed
	case t.Relation != printed.Equal && (threshold().MatchString(t.before) || declared().MatchString(t.after)):
		return lone
	case t.IsWhole() && unicode.IsLetter(next) && !strings.HasPrefix(t.after, "-fold"):
		return listed
	case strings.HasSuffix(sign, "="), plusMinus().MatchString(t.before):
		return noLabel
	case t.isYear():
		return year
	case !isPaired && t.isDose():
		return dose
	case strings.HasSuffix(t.before, "×"), t.isName(), t.IsWhole() && t.isConstant():
		return listed
	}
	return noLabel
}

// isYear reports whether a number is a year. One that is far from the present needs words to say so.
func (t typed) isYear() bool {
	x := t.Value.Float()
	if !t.IsWhole() || x < 1800 || x > 2099 || t.End-t.Start != 4 || strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(t.after, ")"), spaces), "=") {
		return false
	}
	if dated().MatchString(tail(t.before, 20)) {
		return !tally().MatchString(t.after) && !measure().MatchString(t.after) && (!strings.HasSuffix(t.before, " and ") || !t.isCount())
	}
	return 1900 <= x && x <= 2035 && !t.isCount() && !ofThe().MatchString(t.after) && !counted().MatchString(t.after) && !measure().MatchString(t.after) && !detail().MatchString(t.after)
}

// isDose reports whether a number is a time, a dose or another amount that the design fixed.
func (t typed) isDose() bool {
	isPeriod := period().MatchString(t.afterList) && !degreesAfter().MatchString(t.afterList)
	if t.IsPercent() || !isPeriod && !measure().MatchString(t.afterList) || outcome().MatchString(t.before) {
		return false
	}
	switch {
	case applied().MatchString(t.before):
		return t.IsWhole() || t.rising > 2
	case t.rising > 2:
		return t.Value.IsZero() || t.IsWhole() && isPeriod
	}
	isShort := t.Value.Float() < 100 || strings.Contains(head(t.afterList, 4), "mg") && t.Value.Float() <= 1000 && !IsExact(t.Number)
	return isPeriod && t.IsWhole() && isShort && !hasCentre(t.before) && !detail().MatchString(t.afterList) && !strings.HasSuffix(t.before, " the ")
}

// isName reports whether a number completes a name, or refers to another part of the text.
func (t typed) isName() bool {
	if t.IsPercent() || percent().MatchString(t.after) {
		return false
	}
	if !t.IsWhole() {
		return t.Decimals() == 1 && outline().MatchString(t.before) || strings.HasSuffix(t.before, " per ")
	}
	if word := pointer().FindString(tail(t.before, 20)); word != "" {
		isSample := strings.HasPrefix(word, "age") && t.rising == 2 && detail().MatchString(t.afterList) // as in "aged 18 to 61 (M = 24.6)"
		isCounted := (word == "within " || t.Value.Float() > 100) && counted().MatchString(t.after) && !units().MatchString(t.after) || word == "group " && t.Value.Float() > 100
		return word == "per " || !isSample && !isCounted && !tally().MatchString(t.after)
	}
	if t.Value.Float() < 100 && properName().MatchString(t.before) && !t.isCount() && !counted().MatchString(t.after) && !detail().MatchString(t.after) && !hasCentre(tail(t.before, 12)) {
		return true
	}
	return citation().MatchString(tail(t.before, 20) + "#" + t.after)
}

// isConstant reports whether a whole number is a threshold, a point of a scale, a setting of a method or part of a unit.
func (t typed) isConstant() bool {
	x := t.Value.Float()
	isOfUnit := (x == 10 || x == 100 || x == 1000) && divisor().MatchString(t.after) && shortUnit().MatchString(t.before)
	isPoint := !t.IsPercent() && (anchor().MatchString(t.after) || x <= 10 && scale().MatchString(t.before))
	isOne := math.Abs(x) == 1 && (ofOne().MatchString(t.after) || t.joint == " to " && strings.IndexAny(t.after, ".,;") == 0)
	return isOfUnit || isOne || isPoint || procedure().MatchString(t.after) || openEnd().MatchString(t.after) || comparison().MatchString(tail(t.before, 16)) && !IsExact(t.Number)
}

// hasCentre reports whether a mean, a median or a range is spoken of, of which a length of time is then a result.
func hasCentre(before string) bool {
	before = strings.ToLower(before)
	return !strings.HasSuffix(before, " after ") &&
		slices.ContainsFunc([]string{"median", "mean", "average", "iqr", "range", " ci"}, func(word string) bool { return strings.Contains(before, word) })
}
