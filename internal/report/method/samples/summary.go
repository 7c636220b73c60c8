package samples

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"mkreport/figures"
	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/internal/report/privacy"
	"mkreport/stats/result"
	"mkreport/stats/sample"
	"mkreport/stats/work"
)

// Summary is the method summary.
var Summary = method.Method{
	Name:    "summary",
	Title:   "Summary of the data",
	Doc:     "Means, quartiles and counts of each column, overall and by group: the \"Table 1\" of a paper.",
	Example: "{method: summary, data: d, by: arm}",
	Inputs: []method.Input{
		method.DataInput,
		{Name: "by", Kind: method.Column, Doc: "the groups to set side by side"},
		{Name: "columns", Kind: method.Columns, Doc: "the columns to describe; by default all that could not identify a record"},
		{Name: "show", Kind: method.Choice, Choices: []string{showBoth, showMean, showMedian}, Default: showBoth, Doc: "what to print of a measurement"},
		{Name: showMean, Kind: method.Columns, Doc: "the columns to print as mean (SD), whatever `show` says"},
		{Name: showMedian, Kind: method.Columns, Doc: "the columns to print as median [IQR], whatever `show` says"},
		{Name: "overall", Kind: method.Flag, Default: "true", Doc: "whether to print a column for all rows beside the groups"},
		{Name: "compare", Kind: method.Choice, Choices: []string{compareSMD, compareTests}, Doc: "add a column of standardised differences, or of p-values, between the groups"},
	},
	Outputs: []method.Output{
		{Name: "n", Label: "Rows"},
		{Name: "characteristics", Label: "Characteristics of the sample", Doc: "column, statistic, then the text to print for each group and for all", Table: true},
		{Name: "columns", Label: "Numbers and dates", Doc: "column, n, missing, mean, sd, min, q1, median, q3, max", Table: true},
		{Name: "levels", Label: "Categories", Doc: "column, level, count, share", Table: true},
		{Name: "columns_by", Label: "Numbers and dates by group", Doc: "as `columns`, with group as the second key", Table: true},
		{Name: "levels_by", Label: "Categories by group", Doc: "as `levels`, with group as the third key", Table: true},
		{Name: "differences", Label: "Differences between the groups", Doc: "column, then smd, or p and test", Table: true},
	},
	Inline: `*N* = {{.n}}`,
	Tables: []string{"characteristics"},
	Figures: []method.Figure{{
		Caption: boxCaption,
		Layers:  []method.Layer{{Kind: figures.Box, Table: "columns", Columns: method.Roles{figures.X: "column"}}},
		Adjust:  drawFirstMeasurement,
	}},
	Run: runSummary,
}

// drawFirstMeasurement keeps one column, since the columns share no scale.
func drawFirstMeasurement(figure *figures.Figure, r *result.Result) {
	layer := &figure.Layers[0]
	if byGroup, ok := r.Get("columns_by"); ok {
		layer.Table, layer.Columns = byGroup.Table(), method.Roles{figures.X: "group"}
	}
	printed, _ := r.Get("characteristics")
	isPrinted := func(name string) bool { return slices.Contains(printed.Table().Get("column").Words(), name) }
	names, medians := layer.Table.Get("column"), layer.Table.Get("median")
	var rows []int
	for row := range names.Len() {
		if medians.At(row).Kind() == result.KindNumber && isPrinted(names.Text(row)) && (rows == nil || names.Text(row) == names.Text(rows[0])) {
			rows = append(rows, row)
		}
	}
	if rows == nil {
		figure.Layers = nil
		return
	}
	figure.Y.Label, layer.Table = names.LevelLabel(names.Text(rows[0])), layer.Table.Select(rows)
}

// described is one column, overall and then in each group.
type described struct {
	column   *result.Column
	measures []description // for numbers and dates
	values   [][]float64   // of those, in each group
	levels   []string      // for categories
	counts   [][]int       // of each level and last of the missing values; also of 0 and 1, if it holds no other number
	// yes is the position in counts of the one line that stands for a yes-or-no column, or else -1.
	yes      int
	show     string
	unlisted bool // left out of the printed table
	pooled   bool // its rare categories share a line

	difference difference
}

// description is a [sample.Description] of cells of one kind.
type description struct {
	sample.Description
	missing int
	date    bool
}

// The choices of show and compare.
const (
	showBoth, showMean, showMedian = "both", "mean", "median"
	compareSMD, compareTests       = "smd", "tests"
)

const (
	mostGroups = 5000
	mostLevels = 20 // in a column that the author did not ask for
)

func runSummary(args *method.Args) (*result.Result, error) {
	data, by := args.Table(method.DataName), args.Column("by")
	columns, named := args.Columns("columns"), args.Has("columns")
	if !named {
		columns = slices.DeleteFunc(slices.Clone(data.Columns), func(c *result.Column) bool { return by != nil && c.Name == by.Name })
	}
	r := new(result.Result).Add("n", result.Count(data.Len()))
	groups, err := summaryGroups(args, r, by)
	if err != nil {
		return nil, err
	}
	const stepsPerCell = 30
	if err := work.Spend(args.Context, stepsPerCell*float64(len(columns))*float64(data.Len())); err != nil {
		return nil, err
	}
	s := summary{by: by, groups: groups.Levels, sizes: countLevels(groups, nil, 0)[0], rows: data.Len(), overall: by == nil || args.Flag("overall")}
	var harmless []bool
	if !named && data.Private {
		harmless = privacy.AreHarmless(columns, mostLevels)
	}
	var unlisted []string
	for i, column := range columns {
		isUnlisted := harmless != nil && !harmless[i]
		hasStrayWord := column.IsMixed() && column.Ambiguity() != nil // among numbers, which must be refused
		isSkipped := !named && !hasStrayWord && (!privacy.HasFewLabels(column, mostLevels) || isUnlisted && column.Ambiguity() != nil)
		if isUnlisted || isSkipped {
			unlisted = append(unlisted, column.Name)
		}
		if isSkipped {
			continue
		}
		d, err := s.describe(column, groups)
		if err != nil {
			return nil, err
		}
		d.unlisted, d.pooled, d.show = isUnlisted, harmless != nil, args.Choice("show")
		if d.measures != nil && d.measures[0].N > 1 && d.measures[0].SD == 0 || len(d.levels) == 1 && data.Len() > 1 {
			r.Notef("The column %q is constant.", column.Name)
		}
		s.columns = append(s.columns, d)
	}
	if unlisted != nil {
		r.Notes = append(r.Notes, result.Notef("Left out, since they could identify records or have many categories: %s.", quotedList(unlisted)).
			Advise("List a column under `columns` to include it."))
	}
	if err := cmp.Or(s.choose(args, showMean), s.choose(args, showMedian), s.compare(args)); err != nil {
		return nil, err
	}
	s.addTables(r)
	return r, nil
}

// choose applies the input that lists the columns to print by one statistic.
func (s *summary) choose(args *method.Args, statistic string) error {
	for _, column := range args.Columns(statistic) {
		at := slices.IndexFunc(s.columns, func(d described) bool { return d.column.Name == column.Name && !d.unlisted })
		switch {
		case at < 0:
			return args.Errorf(statistic, "%q is not in the table; add it to `columns`", column.Name)
		case s.columns[at].measures == nil:
			return args.Errorf(statistic, "%q holds categories, which have no %s", column.Name, statistic)
		case statistic == showMedian && slices.ContainsFunc(args.Columns(showMean), func(c *result.Column) bool { return c.Name == column.Name }):
			s.columns[at].show = showBoth
		default:
			s.columns[at].show, s.columns[at].yes = statistic, -1
		}
	}
	return nil
}

// summaryGroups returns the groups of by, which may be nil.
func summaryGroups(args *method.Args, r *result.Result, by *result.Column) (result.Factor, error) {
	if by == nil {
		return result.Factor{}, nil
	}
	groups, err := by.Factor()
	if err != nil {
		return groups, err
	}
	if len(groups.Levels) > mostGroups || len(groups.Levels) == by.Len() && by.Len() > 2 {
		return groups, args.Errorf("by", "%q has %d distinct values in %d rows; `by` needs a column of at most %d groups", by.Name, len(groups.Levels), by.Len(), mostGroups)
	}
	if empty := absentLevels(by.Levels, groups.Levels); len(empty) > 0 {
		r.Notef("Groups of %q with no rows are left out: %s.", by.Name, quotedList(empty))
	}
	if missing := by.MarkUndefined(make([]bool, by.Len())); missing > 0 {
		r.Notef("Rows with a missing value in %q count overall, but in no group: %d of %d.", by.Name, missing, by.Len())
	}
	return groups, nil
}

// countLevels counts each level and then the missing values, overall and then
// in each group.
func countLevels(factor result.Factor, groupOf []int32, groups int) [][]int {
	counts := lists.NewMatrix[int](1+groups, len(factor.Levels)+1)
	for row, code := range factor.Codes {
		if code < 0 {
			code = int32(len(factor.Levels))
		}
		counts[0][code]++
		if groupOf != nil && groupOf[row] >= 0 {
			counts[1+groupOf[row]][code]++
		}
	}
	return counts
}

func (s *summary) describe(column *result.Column, groups result.Factor) (described, error) {
	d := described{column: column, yes: -1}
	if column.IsCategorical() || column.Kind() == result.KindBool {
		factor, err := column.Factor()
		d.levels, d.counts = factor.Levels, countLevels(factor, groups.Codes, len(groups.Levels))
		d.yes = yesAmong(factor.Levels)
		return d, err
	}
	values, err := column.Floats()
	if err != nil {
		return d, err
	}
	present := values
	if slices.ContainsFunc(values, math.IsNaN) {
		present = slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	}
	d.values = groupByLevel(values, groups)
	for i, part := range append([][]float64{present}, d.values...) {
		rows := s.rows
		if i > 0 {
			rows = s.sizes[i-1]
		}
		d.measures = append(d.measures, description{Description: sample.Describe(part), missing: rows - len(part), date: column.Kind() == result.KindDate})
	}
	if len(present) > 0 && !slices.ContainsFunc(present, func(x float64) bool { return x != 0 && x != 1 }) {
		d.yes = 1
		for _, m := range d.measures {
			ones := 0
			if m.N > 0 {
				ones = int(math.Round(m.Mean * float64(m.N)))
			}
			d.counts = append(d.counts, []int{m.N - ones, ones, m.missing})
		}
	}
	return d, nil
}

// yesAmong returns the position of yes or true, if the only other level is its opposite, and else -1.
func yesAmong(levels []string) int {
	opposites := map[string]string{"yes": "no", "y": "n", "true": "false"}
	for i, level := range levels {
		if no, ok := opposites[strings.ToLower(level)]; ok && len(levels) == 2 && strings.EqualFold(levels[1-i], no) {
			return i
		}
	}
	return -1
}
