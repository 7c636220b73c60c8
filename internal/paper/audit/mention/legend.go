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
}

// noteStart is how a paragraph shows that it explains the table above it.
var noteStart = lazy.Regexp(`(?i)^\W*(?:notes?\b|(?:values|data|results|entries|figures) (?:are|represent|show)|(?:\w+ ){0,2}standard (?:errors|deviations))`)

// regression is what shows in a caption that the table holds coefficients.
var regression = lazy.Regexp(`(?i)\b(?:regressions?|logit|probit|OLS|models?|effects? of|determinants)\b`)

// legendOf reads a table's caption and notes, with a note that is typed as the next paragraph.
func legendOf(text *flow.Flow, table *flow.Table, caption string) legend {
	words := head(text.Text[table.Start:table.End], 2*longestTitle)
	if next, _, _ := strings.Cut(strings.TrimLeft(head(text.Text[table.End:], longestTitle), "\n"), "\n\n"); noteStart().MatchString(next) {
		words += " " + next
	}
	found := quantity.Find(quantity.Words(words))
	l := legend{centre: soleKind(found, isCentre), spread: soleKind(found, quantity.Kind.IsSpread), pair: soleKind(found, quantity.Kind.IsPair)}
	opening := quantity.Words(caption)
	l.isSubject = l.centre != quantity.Unknown && soleKind(quantity.Find(opening[:min(len(opening), 4)]), isCentre) == l.centre
	if !slices.ContainsFunc(found, func(f quantity.Found) bool { return isCentre(f.Kind) && !f.IsAmbiguous }) && regression().MatchString(caption) && l.spread != quantity.SD {
		l.centre = quantity.Estimate
	}
	return l
}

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
	if first.Kind == quantity.Ratio && isNegative(first) { // its row is a predictor, such as "Pupil-teacher ratio"
		first.Kind = quantity.Unknown
	}
	isQualified := len(mentions) > 1 && mentions[1].Kind.Follows()
	isCorrelation := l.centre == quantity.Correlation && first.Value.Float() <= 1 && first.Value.Float() >= -1
	if first.Kind == quantity.Unknown && !mayBeShare && (isCorrelation || l.centre != quantity.Correlation && (isQualified || l.isSubject)) {
		first.Kind = l.centre
	}
}
