package samples

import (
	"math"
	"slices"
	"strings"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/stats/contingency"
	"mkreport/stats/result"
	"mkreport/stats/sample"
	"mkreport/stats/wide"
)

// difference is how far the groups differ in one column.
type difference struct {
	value result.Value // a standardised difference or a p-value
	test  string
}

// compare works out the differences that the input compare asks for.
func (s *summary) compare(args *method.Args) error {
	s.comparison = args.Choice("compare")
	if s.comparison != "" && len(s.groups) < 2 {
		return args.Errorf("compare", "there is nothing to compare; give `by` a column of two or more groups")
	}
	for i := range s.columns {
		var err error
		switch d := &s.columns[i]; s.comparison {
		case compareSMD:
			d.difference.value = d.standardisedDifference(len(s.groups))
		case compareTests:
			d.difference, err = d.test(args)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isCounted reports whether the column is printed, and so compared, as categories.
func (d *described) isCounted() bool { return d.measures == nil || d.yes >= 0 }

// countsIn returns a group's count of each category.
func (d *described) countsIn(group int) []int {
	counts := d.counts[1+group]
	return counts[:len(counts)-1]
}

// standardisedDifference is the mean over all pairs of groups.
func (d *described) standardisedDifference(groups int) result.Value {
	sum := 0.0
	for i := range groups {
		for j := range i {
			if d.isCounted() {
				sum += sample.StandardisedShares(d.countsIn(i), d.countsIn(j))
			} else {
				a, b := d.measures[1+i], d.measures[1+j]
				sum += sample.StandardisedDifference(a.Mean, a.SD, b.Mean, b.SD)
			}
		}
	}
	if math.IsNaN(sum) || math.IsInf(sum, 0) {
		return result.Undefined("a group has too few values, or the groups do not overlap or vary")
	}
	return result.Float(sum / float64(groups*(groups-1)/2))
}

// test chooses the test that fits what is printed. Groups with no values are left out.
func (d *described) test(args *method.Args) (difference, error) {
	if d.isCounted() {
		return d.testCounts(args)
	}
	groups := slices.DeleteFunc(slices.Clone(d.values), func(values []float64) bool { return len(values) == 0 })
	byRanks := d.show == showMedian || d.measures[0].date
	moments := lists.Map(groups, sample.MomentsOf)
	switch {
	case byRanks && len(groups) == 2:
		test, err := sample.Wilcoxon(groups[0], groups[1])
		return tested("Wilcoxon’s rank-sum test", test.P, err), nil
	case byRanks:
		test, err := sample.KruskalWallis(groups)
		return tested("the Kruskal–Wallis test", test.P, err), nil
	case len(groups) == 2:
		const level = 0.95 // of an interval that is not used
		test, err := sample.WelchT(moments[0], moments[1], level)
		return tested("Welch’s t test", test.P, err), nil
	}
	test, err := sample.WelchOneWay(moments)
	return tested("Welch’s analysis of variance", test.P, err), nil
}

// testCounts takes Fisher's test where an expected count is below 5, unless the table is too large for it.
func (d *described) testCounts(args *method.Args) (difference, error) {
	const mostCellsForFisher = 20
	var table contingency.Table
	for group := range len(d.counts) - 1 {
		table = append(table, d.countsIn(group))
	}
	test, err := contingency.Independence(table)
	if err != nil || test.DF == 0 || test.SmallExpected == 0 {
		return tested("Pearson’s χ² test", test.P, err), nil
	}
	if len(table)*len(table[0]) <= mostCellsForFisher {
		exact, err := contingency.Fisher(args.Context, table, contingency.Simulation{Seed: args.Seed})
		if err != nil || exact.P.Exact() {
			return tested("Fisher’s exact test", exact.P.Value, nil), err
		}
	}
	return tested("Pearson’s χ² test (rough, since some cells are small)", test.P, nil), nil
}

// tested leaves undefined the p-value of a test that the data do not allow, so that the other rows stand.
func tested(name string, p wide.Number, err error) difference {
	if err != nil || p.IsNaN() {
		return difference{result.Undefined("there are too few values or too little variation for a test"), name}
	}
	return difference{result.PValue(p), name}
}

// differences lists the differences by column.
func (s *summary) differences() result.Value {
	var rows []summaryRow
	for i := range s.columns {
		rows = append(rows, summaryRow{described: &s.columns[i]})
	}
	table := result.NewTable(columnKey(rows), s.differenceColumn(rows, func(row summaryRow) result.Value { return row.difference.value }))
	if s.comparison == compareTests {
		table.Columns = append(table.Columns, result.Collect("test", rows, func(row summaryRow) result.Value { return result.Text(row.difference.test) }).Labelled("Test"))
	}
	return table.Value()
}

func (s *summary) differenceColumn(rows []summaryRow, cell func(summaryRow) result.Value) *result.Column {
	if s.comparison == compareSMD {
		return result.Collect("smd", rows, cell).Labelled("SMD")
	}
	return result.Collect("p", rows, cell)
}

// legend explains the last column of the characteristics.
func (s *summary) legend() result.Note {
	switch {
	case s.comparison == compareSMD && len(s.groups) == 2:
		return result.Notef("SMD is the absolute standardised difference.")
	case s.comparison == compareSMD:
		return result.Notef("SMD is the absolute standardised difference, averaged over all pairs of groups.")
	}
	var parts []string
	listed := lists.Filter(s.columns, func(d described) bool { return !d.unlisted })
	for _, group := range lists.GroupBy(listed, func(d described) string { return d.difference.test }) {
		headings := lists.Map(group, func(d described) string { return d.column.Heading() })
		parts = append(parts, group[0].difference.test+" for "+english.List(headings, len(headings)))
	}
	return result.Notef("The p-values are from %s.", strings.Join(parts, "; "))
}
