package prose

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mkreport/internal/base/lazy"
	"mkreport/internal/base/lists"
	"mkreport/internal/paper/reported"
)

// The parts of a calculation of sample size are spread over a paragraph, and are
// sought there only if it speaks of power.
const (
	sizePattern  = `(\d*\.?\d+)`
	aboutPattern = `(?:at least |about |around |approximately )?`
	// ofWhatPattern is the words between a name and its value: "in mean weight of".
	ofWhatPattern = `[\])]?(?:(?: [^ .,;%]*[a-zA-Z)][^ .,;%]*){0,14}? (?:of|is|was|be)| ?[=:])? ?` + aboutPattern
)

var (
	statedPower      = lazy.Regexp(`(?i)(\d\d(?:\.\d)?) ?% (?:statistical )?power|power(?: \([^)]{1,8}\))?(?: of| was| at| ?[=:])? ?` + aboutPattern + `(0?\.[6-9]\d?|[6-9]\d ?%)`)
	statedBeta       = lazy.Regexp(`(?:β|[Bb]eta)(?: error)?(?: of| ?=|(?: were| was) set at(?: 0?\.05 and)?) ?(0?\.(?:[12]0?|05))\b`)
	lenientAlpha     = lazy.Regexp(`(?i)(?:alpha|α|significance|type (?:I|1))[^.\d]{0,20}(?:0?\.[12]0?|[12]0 ?%)|[12]0 ?%(?: [\w-]+)? (?:significance|level)`)
	statedEffectSize = lazy.Regexp(`(?i)(?:effect size|\bd)` + ofWhatPattern + `(\d?\.\d+)`)
	statedDifference = lazy.Regexp(`(?i)(?:difference|reduction|change|increase|decrease|improvement)s?` + ofWhatPattern + sizePattern + `[^-\d]|` + sizePattern + `[ -]?(?:[^ \d.,;]+ ){0,2}(?:difference|reduction|change|increase|decrease|improvement)`)
	statedDeviation  = lazy.Regexp(`(?:[Ss]tandard deviation|SD)` + ofWhatPattern + sizePattern + `|± ?` + sizePattern)
	statedChange     = lazy.Regexp(sizePattern + ` ?(%|± ?[\d.]+)(?:(?:[^.,;]|\.\d){0,90}? (?:to|vs\.?|versus|compared with)|(?:[^.,;]){0,30}? and) (?:a mean of )?` + sizePattern + `( ?%)?`)
	// otherDesign finds the words of a design that may need fewer subjects than two plain groups do.
	otherDesign = lazy.Regexp(`(?i)paired|cross-?over|repeated|correlation|ancova|covari|baseline|within|inferior|equivalen|factorial|\d:\d ratio|respectively|regression|surviv|hazard|interaction|mixed|anova|log|size f|relative|odds|cluster|facilit|simon|fleming|two-stage|single-arm|phase (?:II|2)\b|% confidence`)
)

// numbersIn returns the number of each match, which is in whichever group matched.
func numbersIn(pattern *regexp.Regexp, text string) []float64 {
	const most = 6
	return lists.Map(pattern.FindAllStringSubmatch(text, most), func(match []string) float64 { return floatOf(strings.Join(match[1:], "")) })
}

func floatOf(digits string) float64 {
	x, _ := strconv.ParseFloat(strings.TrimRight(digits, " %"), 64) // it is digits
	return x
}

// paragraphAround returns the sentence with as much of its paragraph as a calculation takes.
func paragraphAround(text string, s sentence) sentence {
	const reach = 600
	from, to := max(0, s.start-reach), min(len(text), s.end+reach)
	if i := strings.IndexByte(text[s.end-1:to], '\n'); i >= 0 {
		to = s.end - 1 + i
	}
	return sentence{start: from + strings.LastIndexByte(text[from:s.start], '\n') + 1, end: to}
}

// planIn returns the size of each group that a paragraph plans for some power, or nil.
func planIn(text string, paragraph sentence) *Passage {
	words := text[paragraph.start:paragraph.end]
	powers := powersIn(words)
	if len(powers) == 0 {
		return nil
	}
	counts := headcountsIn(text, paragraph)
	sizes := lists.Filter(counts, func(h headcount) bool { return h.of == eachGroup })
	isOfBoth := len(sizes) == 0
	if isOfBoth {
		sizes = lists.Filter(counts, func(h headcount) bool { return h.of == allSubjects })
	}
	plan := &reported.Plan{Power: powers[0], IsOfBoth: isOfBoth, Effects: effectsIn(statedPower().ReplaceAllString(words, "power")), IsTwoTailed: RemarksIn(words)&(reported.OneTailed|reported.TwoTailed) == reported.TwoTailed,
		Doubtful: len(powers) > 1 || strings.Count(words, "%") > 3 || lenientAlpha().MatchString(words) || otherDesign().MatchString(words)}
	// With many readings, the right one may not be among them.
	plan.Doubtful = plan.Doubtful || len(plan.Effects) > 2
	// A difference in percent may be relative, and then not in the units of the SD.
	plan.Doubtful = plan.Doubtful || slices.ContainsFunc(statedDifference().FindAllString(words, 6), func(difference string) bool { return strings.Contains(difference, "%") })
	if len(sizes) == 0 || len(plan.Effects) == 0 || plan.Power <= 0.5 {
		return nil
	}
	for _, h := range sizes {
		plan.Sizes = append(plan.Sizes, h.Number)
	}
	return &Passage{Result: reported.Result{Plan: plan}, Start: sizes[0].start, End: sizes[0].end}
}

// powersIn lists the different powers that a paragraph states.
func powersIn(words string) []float64 {
	powers := numbersIn(statedPower(), words)
	for i, power := range powers {
		if power > 1 {
			powers[i] /= 100
		}
	}
	if len(powers) == 0 {
		powers = lists.Map(numbersIn(statedBeta(), words), func(beta float64) float64 { return 1 - beta })
	}
	return lists.Distinct(powers)
}

// effectsIn lists the standardised effects that a paragraph may have planned for.
func effectsIn(words string) (effects []reported.Effect) {
	add := func(size float64, text string) {
		if 0.01 < size && size < 5 {
			effects = append(effects, reported.Effect{Size: size, Text: text})
		}
	}
	spell := func(x float64) string { return strconv.FormatFloat(x, 'g', 6, 64) }
	for _, d := range numbersIn(statedEffectSize(), words) {
		add(d, "an effect size of "+spell(d))
	}
	differences := numbersIn(statedDifference(), words)
	for _, match := range statedChange().FindAllStringSubmatch(words, 4) {
		from, to := floatOf(match[1]), floatOf(match[3])
		if match[2] != "%" {
			differences = append(differences, math.Abs(from-to))
		} else if match[4] != "" {
			// Cohen's h is the effect size of two proportions.
			add(2*math.Abs(math.Asin(math.Sqrt(from/100))-math.Asin(math.Sqrt(to/100))), match[1]+"% against "+match[3]+"%")
		}
	}
	if means := meanAndSpread().FindAllStringSubmatch(words, 3); len(means) == 2 {
		differences = append(differences, math.Abs(floatOf(means[0][1])-floatOf(means[1][1])))
	}
	for _, deviation := range numbersIn(statedDeviation(), words) {
		for _, difference := range differences {
			add(difference/deviation, "a difference of "+spell(difference)+" with an SD of "+spell(deviation))
		}
	}
	return effects
}
