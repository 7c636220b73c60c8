package tables

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"mkreport/internal/base/lazy"
	"mkreport/internal/paper/grid"
	"mkreport/internal/paper/prose"
	"mkreport/internal/paper/reported"
)

// role is what a column's heading says that it holds.
type role uint8

const (
	unnamed role = iota // often a group of subjects
	pValues
	statistics
	degrees
	errorsOfEstimate
	deviations
	limits // of an interval, in one cell or in two columns
	estimates
	counts
	percentages
)

// words is what a heading, a row's label or a note says about some numbers.
type words uint16

const (
	saysCount        words = 1 << iota // n (%)
	saysPercentFirst                   // % (n)
	saysNumber                         // n
	saysMean
	saysDeviation
	saysError
	saysMedian // or range, or quartiles
	saysQuartiles
	saysInterval
	saysTrend
	saysOtherLimits // which are not those of the number beside them
	saysTotal
	saysAdjusted
	saysOccasion // before or after, so that the groups may be the same subjects
	saysWhole    // the values behind a mean are whole numbers
)

// normal spells text for matching: in lower case, with a space at each end and
// between its words and signs, so that a phrase is found by its spaces.
func normal(text string) string {
	var out strings.Builder
	last := ' '
	out.WriteByte(' ')
	for _, r := range strings.ToLower(norm.NFKC.String(text)) {
		isSign := strings.ContainsRune("%±=/()<>", r)
		if r == '.' || r == '\'' || r == '’' {
			continue
		} else if !isSign && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		}
		if last != ' ' && (isSign || r == ' ' || strings.ContainsRune("%±=/()<>", last)) {
			out.WriteByte(' ')
		}
		if r != ' ' {
			out.WriteRune(r)
		}
		last = r
	}
	return strings.TrimRight(out.String(), " ") + " "
}

// has reports whether a text, as [normal] spells it, holds one of the phrases. They are separated by |.
func has(text, phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, "|") {
		for rest := text; ; {
			at := strings.Index(rest, phrase)
			if at < 0 {
				break
			}
			if end := at + len(phrase); at > 0 && rest[at-1] == ' ' && rest[end] == ' ' {
				return true
			}
			rest = rest[at+1:]
		}
	}
	return false
}

// is reports whether a normal text is one of the phrases, brackets aside.
func is(text, phrases string) bool {
	return strings.Contains("|"+phrases+"|", "|"+strings.Trim(text, " ()")+"|")
}

func wordsIn(text string) (found words) {
	for _, kind := range [...]struct {
		words
		phrases string
	}{
		{saysCount, "n ( %|no ( %|number ( %|n %|no %|n / n|( % )|n ( percent|number ( percent|number ( percentage|numbers ( percentages|number ( percentages|numbers ( %|count ( %|frequency ( %|n / %"},
		{saysPercentFirst, "% ( n|% ( no|% ( number|percent ( n|percentage ( n"},
		{saysNumber, "n|no|number"},
		{saysMean, "mean|means|average|m ( sd|m ± sd"},
		{saysDeviation, "sd|sds|s d|standard deviation|standard deviations|stdev|std dev"},
		{saysError, "se|rse|seadj|sem|ses|sems|s e|standard error|standard errors|std error|std err|std errors"},
		{saysMedian, "median|medians|iqr|range|interquartile|quartiles|min max|q1|percentile"},
		{saysQuartiles, "iqr|interquartile|quartiles|q1|percentile"},
		{saysOtherLimits, "normal range|reference range|normal values|reference values|reference interval|possible range|scale range|( age range|p ( 95|p value ( 95"},
		{saysTrend, "trend|ptrend|interaction|pinteraction|heterogeneity|order|carryover|carry over"},
		{saysInterval, "ci|cis|95ci|ci95|c i|cl|95 % ic|ic 95|ic95|confidence|credible|cri"},
		{saysTotal, "total|all|overall|entire|whole|combined|both|full sample"},
		{saysAdjusted, "adjusted|adj|ancova|covariance|regression|mixed|multivariable|multivariate|model|models|gee|controlling|cluster|clustering|log rank|logrank|cox|paired|mcnemar|repeated|within|stratified|weighted|trend|interaction|imputation|transformed|marginal means|least squares|ls means"},
		{saysOccasion, "baseline|pre|post|before|after|pretest|posttest|follow up|week|weeks|month|months"},
		{saysWhole, "whole numbers|integers|integer|number of|no of"},
	} {
		if has(text, kind.phrases) {
			found |= kind.words
		}
	}
	return found
}

// column is what the headings above a cell say.
type column struct {
	role   role
	words  words
	name   string // the lowest heading, as printed
	family []reported.Family
	scale  reported.Scale
	level  float64 // of an interval; 0 if it is not stated
	size   float64 // the n of its group; 0 if it is not stated
	// remarks is what the headings, and the notes that they call, say of the method.
	remarks  reported.Remarks
	occasion string // the heading that says when, such as "Baseline", if there is one
	group    string // the name that its top heading gives to its subjects
	// span is the heading that it shares with its neighbours, if there is one.
	span *grid.Cell
	// bracketed is a number in brackets after the name of its group, which may be its n.
	bracketed float64
	basis     reported.Basis
}

var (
	groupSize     = lazy.Regexp(`(?:^|[^A-Za-z/])[nN]\p{Zs}*[=:]\p{Zs}*(\d{1,3}(?:[, ]\d{3})+|\d+)(?:$|[^\d/.,–-]|[.,](?:\D|$))`)
	unsignedSize  = lazy.Regexp(`\(n\p{Zs}*(\d+)\)`) // as some journals print it
	intervalLevel = lazy.Regexp(` (\d\d) % (?:wald )?(?:c|ic)`)
	ratioName     = lazy.Regexp(`(?:^|[^A-Za-z])(?:[acsumAC]|adj|Adj)?(?:OR|HR|RR|IRR|PR|RRR|SHR|GMR)s?(?:$|[^A-Za-z]|adj)`)
)

// sizeIn returns the n that a heading or label states, or 0.
func sizeIn(text string) float64 {
	pattern := groupSize
	switch {
	case strings.ContainsAny(text, "=:"):
	case strings.Contains(text, "(n"):
		pattern = unsignedSize
	default:
		return 0
	}
	matches := pattern().FindAllStringSubmatch(text, 2)
	if len(matches) != 1 {
		return 0
	}
	size, _ := strconv.ParseFloat(strings.NewReplacer(",", "", " ", "").Replace(matches[0][1]), 64) // it is digits
	return size
}

// scaleIn returns the kind of estimate that a heading or label names.
func scaleIn(printedText, text string) reported.Scale {
	switch {
	case has(text, "log odds|log or|ln or|log hr|logit|log"):
		return reported.UnknownScale
	case has(text, "odds ratio|odds ratios|hazard ratio|hazard ratios|risk ratio|rate ratio|relative risk|exp ( b|exp ( β") || strings.Contains(printedText, "R") && ratioName().MatchString(printedText):
		return reported.Ratio
	case has(text, "b|β|ß|beta|coefficient|coefficients|coef|coeff|estimate|estimates|est|slope") && !has(text, "group b|arm b") && !strings.HasPrefix(text, " ( b ) "):
		return reported.Coefficient
	case has(text, "effect size|cohens|hedges") && !has(text, "ci"):
		return reported.EffectSize
	case has(text, "difference|differences|diff|md|smd|wmd|rd"):
		return reported.Difference
	}
	return reported.UnknownScale
}

// familiesOf returns the statistics that a heading such as "t/χ²" names, if it names nothing else.
func familiesOf(text string) (families []reported.Family) {
	for word := range strings.FieldsSeq(strings.NewReplacer("df =", "df", "chi square", "χ2", "chi 2", "χ2", "χ 2", "χ2", "x 2", "χ2").Replace(strings.TrimSuffix(text, "= "))) {
		switch word {
		case "t":
			families = append(families, reported.Student)
		case "z":
			families = append(families, reported.Normal)
		case "f":
			families = append(families, reported.Fisher)
		case "χ2", "x2", "χ", "chi2", "χ2d", "chisq", "chisquare":
			families = append(families, reported.ChiSquared)
		case "wald":
			families = append(families, reported.Wald)
		case "value", "values", "statistic", "statistics", "stat", "test", "ratio", "score", "or", "/", "(", ")", "df":
		default:
			if strings.Trim(word, "0123456789") != "" || !strings.Contains(text, "(") && !strings.Contains(text, "df") {
				return nil
			}
		}
	}
	if slices.Contains(families, reported.Wald) {
		return []reported.Family{reported.Wald}
	}
	return families
}

// roleIn returns the role that one heading gives.
func roleIn(printedText, text string) role {
	const pNames = "p|pvalue|pvalues|pval|padj|sig|significance|prob|pr ( >|ptrend|pinteraction"
	switch {
	case has(text, pNames) && (strings.Count(text, " p ") < 2 || strings.HasPrefix(text, " p ")) && !has(text, "group p|p %|p ( n|p ( mg|ci"):
		return pValues
	case familiesOf(text) != nil:
		return statistics
	case is(text, "df|df error|d f|dof|degrees of freedom|ddf|num df|den df|numdf|dendf|df1|df2"):
		return degrees
	case is(text, "se|sem|s e|se b|se ( b|se β|se ( β|seb|std error|std err|standard error|robust se|robust standard error|± se|error"):
		return errorsOfEstimate
	case is(text, "sd|s d|std dev|stdev|standard deviation|± sd|std deviation"):
		return deviations
	case is(text, "n|no|number|count|frequency|freq|n / n|cases|events|no of patients|number of patients"):
		return counts
	case is(text, "%|percent|percentage|per cent"):
		return percentages
	case is(text, "min|max|minimum|maximum|range|min max") || has(text, "minimum (|maximum ("):
		return limits
	case has(text, "lower|upper|ll|ul|lcl|ucl|llci|ulci|25 %|975 %|75 %|25th|75th") && !has(text, "n") && len(text) < 30:
		return limits
	case scaleIn(printedText, text) != reported.UnknownScale:
		return estimates
	case wordsIn(text)&(saysInterval|saysMean|saysMedian) == saysInterval:
		return limits
	}
	return unnamed
}

// columnOf reads the headings above a column, of which the first so many are in the head.
func (t *table) columnOf(headings []*grid.Cell, inHead int) *column {
	c := &column{}
	for i, cell := range slices.Backward(headings) {
		text := normal(cell.Start())
		said, size := wordsIn(text), sizeIn(cell.Start())
		if roleIn(cell.Start(), text) == limits && has(text, "min|max|minimum|maximum") {
			said |= saysMedian
		}
		if said&saysOccasion != 0 && c.occasion == "" {
			c.occasion = text
		}
		if c.words&saysInterval != 0 { // a heading such as "p (95% CI)" may be split over two rows
			said |= wordsIn(normal(cell.Start()+" "+headings[i+1].Start())) & saysOtherLimits
		}
		c.name, c.basis = cmp.Or(c.name, cell.Start()), c.basis|basisIn(text)
		// A heading over several columns gives them no role, unless they have no other.
		found := roleIn(cell.Start(), text)
		// A row of headings further down, or one that names a measure, overrules what the column held before.
		isOverruled := i < inHead && len(headings) > inHead && headings[len(headings)-1].ColSpan <= 1
		if found != unnamed && (isOverruled && found != pValues || (found == counts || found == percentages) && c.words&(saysMean|saysMedian|saysDeviation) != 0) {
			c.size = cmp.Or(c.size, size)
			continue
		}
		if c.role == unnamed && (cell.ColSpan <= 1 || i == len(headings)-1 || found == pValues) || c.role == limits && found == estimates && cell.ColSpan <= 1 {
			c.role, c.family = found, familiesOf(text)
		}
		if cell.ColSpan > 1 && i < len(headings)-1 {
			c.span, said = cmp.Or(c.span, cell), said&^saysTotal
			if wordsIn(text)&saysTotal != 0 && (c.role == counts || c.role == percentages) {
				said |= saysTotal
			}
		}
		c.words, c.size, c.scale = c.words|said, cmp.Or(c.size, size), cmp.Or(c.scale, scaleIn(cell.Start(), text))
		if match := intervalLevel().FindStringSubmatch(text); said&saysInterval != 0 && match != nil && c.level == 0 {
			percent, _ := strconv.Atoi(match[1]) // it is digits
			c.level = float64(percent) / 100
		}
		if c.role == pValues {
			c.remarks |= methodIn(cell.Start()) | t.notes.calledBy(cell)
		}
	}
	if c.role == unnamed && len(headings) > 0 {
		name, _, _ := strings.Cut(normal(headings[0].Start()), " n = ")
		c.group = strings.TrimSuffix(strings.Trim(name, " ("), " group")
		if lowest := headings[len(headings)-1]; lowest.Shape == "w(#)" && isCount(lowest.Numbers[0].Number) {
			c.bracketed = lowest.Numbers[0].Value.Float()
		}
	}
	return c
}

// methodIn returns what some words say of how a p-value was found.
func methodIn(text string) reported.Remarks {
	remarks := prose.RemarksIn(text)
	plain := normal(text)
	if wordsIn(plain)&saysAdjusted != 0 {
		remarks |= reported.Modelled
	}
	if has(plain, "as continuous|as a continuous|continuous covariate|continuous covariates") { // it tests a trend across the levels
		remarks |= reported.OfSeveral
	}
	return remarks
}

// label is what the words at the start of a row say.
type label struct {
	own, words words // of the row itself, and with those of its group
	text       string
	scale      reported.Scale
	size       float64
	basis      reported.Basis
}

// continuesSeries reports whether a letter follows another as a group, a sex or
// a coordinate does, so that it names no coefficient or statistic.
func continuesSeries(before, name string) bool {
	pair := before + " " + name
	return pair == "A B" || pair == "M F" || strings.EqualFold(pair, "y z")
}

func (t *table) readHeadings() {
	var columns []*column
	group, groupWords := "", words(0)
	for r, row := range t.Rows {
		if r == 0 || &row.Headings[0] != &t.Rows[r-1].Headings[0] {
			columns = make([]*column, t.Width)
			for c := range columns {
				columns[c] = t.columnOf(row.Headings[c], len(t.Rows[0].Headings[c]))
				if c > 0 && continuesSeries(columns[c-1].name, columns[c].name) {
					columns[c].role, columns[c].scale = unnamed, reported.UnknownScale
				}
			}
		}
		if row.Group != group {
			group, groupWords = row.Group, wordsIn(normal(row.Group))
		}
		text := normal(row.Label)
		l := &label{own: wordsIn(text), text: text, size: cmp.Or(sizeIn(row.Label), sizeIn(row.Group)), basis: basisIn(normal(row.Group) + text)}
		if l.own&saysDeviation != 0 && !has(text, "n|no|number|or") { // the % of "Body fat (%), mean (SD)" is its unit
			l.own &^= saysCount
		}
		l.words = l.own
		if l.own&(saysCount|saysMean|saysMedian|saysDeviation|saysPercentFirst) == 0 {
			l.words |= groupWords &^ saysTotal
		}
		if l.own&saysInterval != 0 {
			l.scale = scaleIn(row.Label, text)
		}
		t.columns, t.labels = append(t.columns, columns), append(t.labels, l)
	}
}
