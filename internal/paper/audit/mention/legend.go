package mention

import (
	"slices"
	"strings"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/audit/quantity"
	"mkreport/internal/paper/flow"
)

// legend is what a table's caption and notes say of the numbers that no heading names.
type legend struct {
	centre quantity.Kind // of the first number of a cell
	spread quantity.Kind // of a number after ± or in brackets
	pair   quantity.Kind // of a range
	// isSubject says that the caption starts with the centre, as in "Mean yield by variety".
	isSubject bool
	hasRatios bool // by its caption
	// hasShares and hasCorrelations say that those are among the things that it names.
	hasShares, hasCorrelations bool
}

// noteStart is how a paragraph shows that it explains the table above it.
var noteStart = lazy.Regexp(`(?i)^\W*(?:notes?\b|(?:values|data|results|entries|figures) (?:are|represent|show)|(?:\w+ ){0,2}standard (?:errors|deviations))`)

// What shows in a legend that the table holds coefficients, with or without their tests in brackets.
var (
	regression = lazy.Regexp(`(?i)\b(?:regressions?|logit|probit|OLS|models?|effects? of|determinants)\b`)
	meanEffect = lazy.Regexp(`(?i)\b(?:mean|average) (?:\w+ )?(?:effects?|differences?)\b`)
	statistics = lazy.Regexp(`(?i)\b[tz][- ](?:ratio|statistic|value)s?\b[^.;]{0,20}(?:parenthes|bracket)`)
)

// legendOf reads a table's caption and notes, with a note that is typed as the next paragraph.
// A stacked table has its standard errors in rows of their own.
func legendOf(text *flow.Flow, table *flow.Table, caption string, isStacked bool) legend {
	words := head(text.Text[table.Start:table.End], 2*longestTitle)
	if next, _, _ := strings.Cut(strings.TrimLeft(head(text.Text[table.End:], longestTitle), "\n"), "\n\n"); noteStart().MatchString(next) {
		words += " " + next
	}
	hasStatistics := statistics().MatchString(words)
	found, opening := quantity.Find(legendWords(words)), legendWords(caption)
	l := legend{centre: soleKind(found, isCentre), spread: soleKind(found, quantity.Kind.IsSpread), pair: soleKind(found, quantity.Kind.IsPair)}
	l.hasShares = slices.ContainsFunc(found, func(f quantity.Found) bool { return f.Kind == quantity.Share && !f.IsAmbiguous })
	l.hasCorrelations = slices.ContainsFunc(found, func(f quantity.Found) bool { return f.Kind == quantity.Correlation })
	if hasStatistics && l.spread == quantity.Unknown {
		l.spread = quantity.Statistic
	}
	l.isSubject = l.centre != quantity.Unknown && soleKind(quantity.Find(opening[:min(len(opening), 4)]), isCentre) == l.centre
	// A mean or median in the notes of a regression is one of its variables.
	inCaption := slices.DeleteFunc(quantity.Find(opening), func(f quantity.Found) bool { return !isCentre(f.Kind) || f.IsAmbiguous })
	l.hasRatios = slices.ContainsFunc(inCaption, isRatio)
	if len(inCaption) == 0 && !slices.ContainsFunc(found, isRatio) && l.spread != quantity.SD && (isStacked || regression().MatchString(caption) && (l.centre != quantity.Mean || l.spread == quantity.Unknown)) {
		l.centre = quantity.Estimate
	}
	return l
}

// legendWords returns the words of a legend, in which t-ratios are no ratios and a mean effect is no mean.
func legendWords(text string) []string {
	return quantity.Words(meanEffect().ReplaceAllString(statistics().ReplaceAllString(text, ""), "estimate"))
}

func isRatio(f quantity.Found) bool { return f.Kind == quantity.Ratio && !f.IsAmbiguous }

func isCentre(k quantity.Kind) bool {
	return k == quantity.Mean || k == quantity.Median || k == quantity.Estimate || k == quantity.Ratio || k == quantity.Correlation
}

// soleKind returns the wanted kind among some names, or Unknown if there are none or several.
func soleKind(found []quantity.Found, wanted func(quantity.Kind) bool) (kind quantity.Kind) {
	for _, f := range found {
		if !wanted(f.Kind) || f.IsAmbiguous {
			continue
		}
		if kind != quantity.Unknown && kind != f.Kind {
			return quantity.Unknown
		}
		kind = f.Kind
	}
	return kind
}

// name gives the numbers of a cell the kinds that its headings left open.
func (l legend) name(mentions []*Mention, shape string) {
	first := mentions[0]
	mayBeShare := first.IsWhole() && !strings.Contains(shape, "±") // as in "12 (34)"
	for i, m := range mentions {
		switch {
		case m.Kind == quantity.Spread && l.spread != quantity.Unknown && (i == 0 || !mayBeShare):
			m.Kind = l.spread
		case m.Kind == quantity.From && i > 0:
			m.Kind, _ = l.pair.Ends()
		case m.Kind == quantity.To && i > 1:
			_, m.Kind = l.pair.Ends()
		}
	}
	isQualified := len(mentions) > 1 && mentions[1].Kind.Follows()
	isCorrelation := l.centre == quantity.Correlation && first.Value.Float() <= 1 && first.Value.Float() >= -1
	if first.Kind == quantity.Unknown && !mayBeShare && (isCorrelation || l.centre != quantity.Correlation && (isQualified || l.isSubject)) {
		first.Kind = l.centre
	}
}

// tells reports whether the names in a row's label say what its numbers are. Among
// coefficients, "Incarceration rate" and "School mean IQ" are only predictors.
func (l legend) tells(label string) bool {
	if l.centre != quantity.Estimate && l.centre != quantity.Ratio {
		return true
	}
	found := quantity.InHeading(label)
	isWhollyNamed := len(found) > 0 && found[0].From == 0 && found[len(found)-1].To == len(quantity.Words(label))
	return isWhollyNamed || slices.ContainsFunc(found, func(f quantity.Found) bool {
		return !isCentre(f.Kind) && f.Kind != quantity.Share && (!f.Kind.IsEnd() || !f.IsAmbiguous) || f.Kind == quantity.Mean && f.From == 0
	})
}
