package output

import (
	"cmp"
	"slices"
	"strings"

	"mkreport/internal/paper/audit/quantity"
)

// content is what a sheet holds.
type content uint8

const (
	records content = iota // one line for each person, animal or observation
	doubtful
	statistics
	correlations
)

// mostDoubtful is the most lines that a table can have and still be taken for a
// summary, when nothing else shows it to be one.
const mostDoubtful = 15

// mostSummarised is that limit for a table whose title calls it a summary.
const mostSummarised = 100

// isSummaryTitle reports whether the name of a file or a sheet promises a summary, and not one of each person.
func isSummaryTitle(title string) bool {
	words := quantity.Words(title)
	return !slices.ContainsFunc(words, namesRecords) && slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"summary", "means", "estimates", "metrics", "descriptives", "rates", "counts", "totals"}, word)
	})
}

// content tells results from records. Records may have a statistic or two of their own, such as a
// p-value for each person, so a table that is mostly plain measures is in doubt if it is long or wide, or names people.
func (s *sheet) content(l layout) content {
	const manyMeasures = 4
	if shown := s.shownContent(l); shown != statistics {
		return shown
	}
	headings, keys, labels := s.headingsOf(l.values), s.headingsOf(l.keys), s.labelsOf(l)
	across := censusOf(headings)
	isLong := len(s.lines) > mostDoubtful
	hasPeople := slices.ContainsFunc(keys, func(heading string) bool { return slices.Contains(quantity.Words(heading), "name") })
	isMeasured := 2*l.plain >= len(l.values) && !censusOf(labels).isSummary() && !slices.Equal(labels, headings)
	isPredicted := isLong && across.has[quantity.Lower] && across.all <= 3 && slices.Contains(keys, "")
	if isMeasured && (isLong || hasPeople || l.plain >= manyMeasures) || isPredicted {
		return doubtful
	}
	return statistics
}

// shownContent goes by what a table shows. It must show that it holds results:
// by cells such as "12 (34%)", by being a matrix or having both margins, or by statistics that name most
// of its columns or rows. A few lines with labels of their own, as a table of
// counts has, are doubtful. All else is records.
func (s *sheet) shownContent(l layout) content {
	headings, labels := s.headingsOf(l.values), s.labelsOf(l)
	across, down := censusOf(headings), censusOf(labels)
	isSmall := len(s.lines) <= mostDoubtful
	isIdentified := slices.ContainsFunc(l.keys, s.isIdentifier)
	// Statistics name the rows, and not a level that sounds like one, such as the N of "Bran N" or a lone "Freq".
	isTurned := down.isSummary() && (len(labels) < fewestIdentified || 4*down.spelledNames >= down.all) && (down.kinds > 1 || len(l.keys) == 1)
	switch {
	case across.isInference():
		return statistics
	case len(labels) > 1 && slices.Equal(labels, headings):
		if v, _ := plainValue(s.lines[0].cell(l.values[0])); v.X == 1 {
			return correlations
		}
		return statistics
	case len(labels) > 1 && isMargin(labels[len(labels)-1]) && isMargin(headings[len(headings)-1]) && len(labels) <= mostDoubtful && !isIdentified:
		return statistics
	case slices.ContainsFunc(l.keys, s.isNamedIdentifier):
		return records
	// Days, doses and materials are numbered as people are, but such a table is short and sums something up.
	case isIdentified && isSmall && !slices.Contains(l.keys, slices.Index(s.headings, "")) && (across.has[quantity.Mean] && (across.has[quantity.SD] || s.hasSizes(l))):
		return statistics
	case isIdentified:
		return records
	case across.isTested(), down.spelled[quantity.Index] && down.spelled[quantity.Count] && isSmall:
		return statistics
	case isSmall && len(l.keys) == 1 && len(l.values) == 1 && down.named == down.all && down.spelled[quantity.Count],
		s.isPrinted && len(s.lines) == 1 && len(l.keys) == 0 && across.named == across.all && across.spelled[quantity.Index]:
		return statistics
	case l.isFormatted, isTurned && s.areDistinct(l.keys), across.isSummary() && (isSmall && across.all > 1 || s.areDistinct(l.keys)):
		return statistics
	case isSmall && s.areDistinct(l.keys) && (across.hasWord && across.named >= 2 && 3*across.named >= across.all || s.hasSizes(l) || s.applied.Kind != quantity.Unknown):
		return statistics
	case l.isNumbered && len(s.lines) >= fewestIdentified && len(l.keys) > 0 && s.isNumeric(s.lines[0].cell(l.keys[0])):
		return records // the head of a dataset
	case len(l.values) > 2*mostDoubtful:
	case (isSmall || len(s.lines) <= mostSummarised && isSummaryTitle(s.title)) && s.areDistinct(l.keys), isSmall && s.isComputed(l):
		return doubtful
	}
	return records
}

func isMargin(name string) bool { return name == "Total" || name == "Sum" || name == "All" }

// isComputed reports whether all the values of the first line have more digits than anything is measured to.
func (s *sheet) isComputed(l layout) bool {
	return !slices.ContainsFunc(l.values, func(c int) bool {
		v, _ := plainValue(s.lines[0].cell(c))
		return v.IsWhole() || !v.isFull()
	})
}

// hasSizes reports whether the first values say how many records each line sums up.
func (s *sheet) hasSizes(l layout) bool {
	v, ok := plainValue(s.lines[0].cell(l.values[0]))
	return ok && v.IsWhole() && quantity.OfHeading(s.headings[l.values[0]]).Symbol == "n"
}

// labelsOf returns the most particular labels of a sheet's first lines.
func (s *sheet) labelsOf(l layout) (labels []string) {
	for _, line := range s.lines[:min(len(s.lines), sampleLines)] {
		if len(l.keys) > 0 && line.cell(l.keys[len(l.keys)-1]) != "" {
			labels = append(labels, line.cell(l.keys[len(l.keys)-1]))
		}
	}
	return labels
}

// fewestIdentified is how many lines must be numbered for that to show records, and not models or quartiles.
const fewestIdentified = 6

// isIdentifier reports whether a column numbers its lines, or gives each a code such as P017.
func (s *sheet) isIdentifier(column int) bool {
	if len(s.lines) < fewestIdentified || !s.areDistinct([]int{column}) {
		return false
	}
	var codes []string
	for _, line := range s.lines[:min(len(s.lines), sampleLines)] {
		codes = append(codes, line.cell(column))
	}
	return s.isSerial(column) || namesRecords(s.headings[column]) || areCodes(codes) && codes[0][0] > '9'
}

// isNamedIdentifier reports whether a column is an identifier, and is headed as one.
func (s *sheet) isNamedIdentifier(column int) bool {
	return namesRecords(s.headings[column]) && s.isIdentifier(column)
}

// namesRecords reports whether a heading is that of a column of identifiers.
func namesRecords(heading string) bool {
	words := quantity.Words(heading)
	return len(words) > 0 && slices.Contains(individuals, strings.TrimSuffix(words[len(words)-1], "s"))
}

var individuals = strings.Fields("id pid sid uid subj subjid subject participant patient respondent person individual user student pupil child animal mouse rat")

// areCodes reports whether names differ only in the digits that end them.
func areCodes(names []string) bool {
	stem := func(name string) string { return strings.TrimRight(name, "0123456789") }
	return !slices.ContainsFunc(names, func(name string) bool { return stem(name) == name || stem(name) != stem(names[0]) })
}

// census counts the statistics among some names.
type census struct {
	all, named, kinds int
	spelledNames      int // that name one by more than a stray letter
	has               [quantity.Kinds]bool
	hasWord           bool // and not only letters, as in x, y, z and t
	isSure            bool // some name is no ordinary word either, as "no" is
	// spelled marks the kinds that a word of their own names, as "lcl" does and "low" does not.
	spelled [quantity.Kinds]bool
}

// scores are the names of a classifier's scores that mean something else in other fields.
var scores = map[string]quantity.Name{
	"precision": {Kind: quantity.Index, Symbol: "ppv"},
	"recall":    {Kind: quantity.Index, Symbol: "accuracy"}, // counted as an accuracy, since a person may have both
}

func censusOf(names []string) (c census) {
	seen := map[quantity.Name]bool{}
	for _, name := range names {
		c.all++
		q := cmp.Or(quantity.OfHeading(name), scores[strings.ToLower(name)])
		c.hasWord = c.hasWord || len(name) > 1 && q.Kind != quantity.Unknown
		if q.Kind == quantity.Unknown || isMeasure(name) {
			continue
		}
		c.isSure = c.isSure || len(name) > 2 || name == "n" || len(names) > 3 && len(name) > 1
		c.named++
		if q.Kind != quantity.Index { // an AUC and an accuracy are two kinds
			q.Symbol = ""
		}
		seen[q], c.has[q.Kind] = true, true
		for i, f := range quantity.InHeading(name) {
			if i == 0 && (!f.IsAmbiguous || len(name) > 1 && !strings.Contains(name, " ")) {
				c.spelledNames++
			}
			c.spelled[f.Kind] = c.spelled[f.Kind] || !f.IsAmbiguous
		}
	}
	c.kinds = len(seen)
	return c
}

// isMeasure reports whether a name is that of a statistic only by a common word in it, as "heart_rate" is.
func isMeasure(name string) bool {
	words := quantity.Words(name)
	return len(words) > 1 && quantity.OfHeading(name).Kind == quantity.Share && !slices.ContainsFunc(quantity.Find(words), func(f quantity.Found) bool { return !f.IsAmbiguous })
}

// isSummary reports whether most names are those of statistics, and not all of one.
func (c census) isSummary() bool {
	return 2*c.named > c.all && (c.kinds > 1 || c.all == 1 && !c.has[quantity.Index]) && (c.hasWord || c.named == c.all && c.has[quantity.Count])
}

// isInference reports whether the names include an error, a p-value or limits beside another statistic.
func (c census) isInference() bool {
	return c.kinds > 1 && 2*c.named >= c.all && (c.hasWord || c.named == c.all) && (c.has[quantity.SE] || c.has[quantity.P] || c.has[quantity.Lower] && c.has[quantity.Upper])
}

// isTested reports whether some names can only be those of a p-value or of confidence limits, whatever the others are.
func (c census) isTested() bool {
	return c.spelled[quantity.P] || c.spelled[quantity.Lower] && c.spelled[quantity.Upper]
}

// isOfInterval reports whether some name is surely that of a confidence interval or of its upper limit.
func (c census) isOfInterval() bool { return c.spelled[quantity.Interval] || c.spelled[quantity.Upper] }

// doubtLoops puts in doubt the lines that a loop printed for many things, if they are mostly plain measures.
func (f *File) doubtLoops() {
	alike := map[string][]*Row{}
	for _, block := range f.Blocks {
		for i := range block.Rows {
			row := &block.Rows[i]
			if !row.isNamed {
				continue
			}
			plain := slices.DeleteFunc(slices.Clone(row.Values), func(v Value) bool { return v.Kind != quantity.Unknown })
			if 2*len(plain) >= len(row.Values) {
				heading := plain[len(plain)-1].Heading
				alike[heading] = append(alike[heading], row)
			}
		}
	}
	for _, rows := range alike {
		for _, row := range rows {
			row.IsDoubtful = row.IsDoubtful || len(rows) > mostDoubtful
		}
	}
}
