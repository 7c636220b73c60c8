package tables

import (
	"cmp"

	"mkreport/figures"
	"mkreport/internal/base/limits"
	"mkreport/internal/files/crosstab"
	"mkreport/internal/report/method"
	"mkreport/stats/contingency"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// McNemarTest is the method mcnemar_test.
var McNemarTest = method.Method{
	Name:    "mcnemar_test",
	Title:   "McNemar's test",
	Doc:     "Whether paired responses, counted in a square table, change as often one way as the other. Beyond 2×2 it is Bowker's test of symmetry.",
	Example: "{method: mcnemar_test, table: [[30, 12], [4, 24]]}",
	Inputs:  method.WithCounts(method.LevelInput),
	Outputs: []method.Output{
		{Name: "n", Label: "Pairs"},
		{Name: "discordant", Label: "Pairs that differ"},
		{Name: "df", Label: "Degrees of freedom"},
		{Name: "chi2", Label: `$\chi^2$`, Doc: "with no continuity correction"},
		{Name: "p", Label: "*p*"},
		{Name: "p_exact", Label: "Exact *p*", Doc: "for a 2×2 table, as are all that follow"},
		{Name: "difference", Label: "Difference in shares", Doc: "of the first category: in the rows minus in the columns"},
		{Name: "odds_ratio", Label: "Paired odds ratio", Doc: "b / c in [[a, b], [c, d]]"},
		{Name: "low", Label: method.LowerLimit, Doc: "exact"},
		{Name: "high", Label: method.UpperLimit},
		observedOutput,
	},
	Inline: `McNemar's χ²({{.df}}, *N* = {{.n}}) = {{fixed 2 .chi2}}, {{pvalue .p}}`,
	Tables: []string{"observed"},
	Figures: []method.Figure{{
		Caption: "The pairs by their two responses. The test compares each cell with its mirror image across the diagonal.",
		Layers:  []method.Layer{{Kind: figures.Heatmap, Table: "observed"}},
	}},
	Run: runMcNemar,
}

// MantelHaenszel is the method mantel_haenszel.
var MantelHaenszel = method.Method{
	Name:    "mantel_haenszel",
	Title:   "Mantel–Haenszel test",
	Doc:     "Tests for association between two categories within strata, and for 2×2 tables estimates their common odds ratio.",
	Example: "{method: mantel_haenszel, data: d, rows: arm, columns: event, strata: dose}",
	Inputs: []method.Input{
		method.DataInput,
		{Name: "rows", Kind: method.Column, Required: true, Doc: "the column that gives each table's rows"},
		{Name: "columns", Kind: method.Column, Unlike: "rows", Required: true, Doc: "the column that gives each table's columns"},
		{Name: "strata", Kind: method.Column, Required: true, Doc: "the column with one level for each table"},
		{Name: "count", Kind: method.Column, Aggregate: true, Doc: "how many cases each record stands for"},
		method.LevelInput,
	},
	Outputs: []method.Output{
		method.DroppedOutput,
		{Name: "n", Label: "Total count"},
		{Name: "df", Label: "Degrees of freedom"},
		{Name: "chi2", Label: `$\chi^2$`, Doc: "with no continuity correction"},
		{Name: "p", Label: "*p*"},
		{Name: "odds_ratio", Label: "Common odds ratio", Doc: "for 2×2 tables, as are the next five"},
		{Name: "low", Label: method.LowerLimit},
		{Name: "high", Label: method.UpperLimit},
		{Name: "homogeneity_chi2", Label: `Breslow–Day $\chi^2$`, Doc: "tests that the strata share one odds ratio"},
		{Name: "homogeneity_p", Label: "*p* for a common odds ratio"},
		{Name: "strata", Label: "Odds ratio in each stratum", Doc: "stratum, n, odds_ratio, low, high", Table: true},
		{Name: "observed", Label: "Counts over all strata", Table: true},
	},
	Inline: `Mantel–Haenszel χ²({{.df}}, *N* = {{.n}}) = {{fixed 2 .chi2}}, {{pvalue .p}}`,
	Tables: []string{"observed", "strata"},
	Figures: []method.Figure{{
		Caption: "The odds ratio in each stratum that has no empty cell, with its {level} confidence interval.",
		X:       figures.Axis{Log: true},
		Layers: []method.Layer{
			{Kind: figures.Forest, Table: "strata", Columns: method.Roles{figures.X: "odds_ratio", figures.Y: "stratum", figures.Low: "low", figures.High: "high"}},
			{Kind: figures.Rule, Columns: method.Roles{figures.X: "odds_ratio"}, Label: "common"},
		},
		Adjust: keepFiniteStrata,
	}},
	Run: runMantelHaenszel,
}

func runMcNemar(args *method.Args) (*result.Result, error) {
	counts, r, err := args.PairedCounts()
	if err != nil {
		return nil, err
	}
	table := contingency.Table(counts.Cells)
	test, err := contingency.McNemar(table, args.Float("level"))
	if err != nil {
		return nil, args.Wrap("table", err)
	}
	r.Add("n", result.Count(table.Total())).Add("discordant", result.Count(test.Discordant)).Add("df", result.Count(test.DF))
	r.Add("chi2", result.Float(test.Chi2)).Add("p", result.PValue(test.P))
	if table.Is2x2() {
		r.Add("p_exact", result.PValue(test.PExact)).Add("difference", result.Float(test.Difference))
		addInterval(r, "odds_ratio", test.OddsRatio)
	}
	r.Explain("no pair has two different responses")
	if test.DF > 0 && test.Discordant < 10*test.DF {
		r.Notef("Only %d pairs differ, so the p-value from χ² is rough.", test.Discordant)
	}
	return addObserved(args, r, counts), nil
}

func runMantelHaenszel(args *method.Args) (*result.Result, error) {
	r := new(result.Result)
	columns, err := method.Complete(r, args.Column("rows"), args.Column("columns"), args.Column("strata"), args.Column("count"))
	if err := cmp.Or(err, args.CheckCounted("rows", "columns", "strata")); err != nil {
		return nil, err
	}
	pooled, err := crosstab.Tabulate(columns[0], columns[1], columns[3])
	if err != nil {
		return nil, args.Wrap("rows", err)
	}
	names, strata, err := stratify(args.Limits, pooled, columns)
	if err != nil {
		return nil, args.Wrap("strata", err)
	}
	test, err := contingency.MantelHaenszel(args.Context, strata, args.Float("level"))
	if err != nil {
		return nil, err
	}
	r.Add("n", result.Count(test.N)).Add("df", result.Count(test.DF)).Add("chi2", result.Float(test.Chi2)).Add("p", result.PValue(test.P))
	r.Explain("no stratum has counts in two rows and two columns")
	if idle := len(strata) - test.Informative; idle > 0 {
		r.Notef("Strata with counts in only one row or column add nothing to the test: %d of %d.", idle, len(strata))
	}
	r.About = columns[0].Heading() + " against " + columns[1].Heading() + ", within " + columns[2].Heading()
	if !strata[0].Is2x2() {
		return addObserved(args, r, pooled), nil
	}
	r.About += ". The odds are those of " + columns[1].LevelLabel(pooled.Columns[0]) + ", in " + columns[0].LevelLabel(pooled.Rows[0]) + " over " + columns[0].LevelLabel(pooled.Rows[1])
	addInterval(r, "odds_ratio", test.OddsRatio)
	r.Explain("a diagonal of every stratum has an empty cell")
	r.Add("homogeneity_chi2", result.Float(test.HomogeneityChi2)).Add("homogeneity_p", result.PValue(test.HomogeneityP))
	r.Explain("it needs a finite common odds ratio, and at least two strata with 5 cases each on average")
	if test.HomogeneityP.Less(wide.New(1 - args.Float("level"))) {
		r.Notef("The odds ratio seems to differ between strata (Breslow–Day p = %s), so the common one is only an average.", twoDigits(test.HomogeneityP))
	}
	if args.Wants("strata") {
		stratum := method.LevelColumn(columns[2], names, func(name string) string { return name })
		stratum.Name = "stratum"
		table := result.NewTable(stratum,
			method.CountColumn("n", "Count", strata, func(t contingency.Table) int { return t.Total() }),
			method.FloatColumn("odds_ratio", "Odds ratio", test.Strata, func(i contingency.Interval) float64 { return i.Estimate }),
			method.FloatColumn("low", "", test.Strata, func(i contingency.Interval) float64 { return i.Low }).As(result.LowerLimit),
			method.FloatColumn("high", "", test.Strata, func(i contingency.Interval) float64 { return i.High }).As(result.UpperLimit),
		)
		// Strata of a few records each, such as matched pairs, would give the records away.
		table.Private = test.N < contingency.FewestPerStratum*len(strata)
		r.Add("strata", table.Value())
	}
	return addObserved(args, r, pooled), nil
}

// stratify parts the pooled table by stratum. The columns are the complete rows,
// columns, strata and, unless it is nil, count.
func stratify(set limits.Set, pooled crosstab.Table, columns []*result.Column) (names []string, strata []contingency.Table, err error) {
	var factors [3]result.Factor
	for k := range factors {
		if factors[k], err = columns[k].Factor(); err != nil {
			return nil, nil, err
		}
	}
	names = factors[2].Levels
	if err := set.Check(limits.Cells, float64(len(names))*float64(len(pooled.Rows)*len(pooled.Columns))); err != nil {
		return nil, nil, err
	}
	for range names {
		strata = append(strata, contingency.NewTable(len(pooled.Rows), len(pooled.Columns)))
	}
	rowAt, columnAt := method.PlacesOf(pooled.Rows), method.PlacesOf(pooled.Columns)
	for record, stratum := range factors[2].Codes {
		count := wide.One
		if columns[3] != nil {
			if count, err = columns[3].Number(record); err != nil {
				return nil, nil, err
			}
		}
		i, j := rowAt[factors[0].Levels[factors[0].Codes[record]]], columnAt[factors[1].Levels[factors[1].Codes[record]]]
		strata[stratum][i][j] += int(count.Float())
	}
	return names, strata, nil
}

// keepFiniteStrata leaves out of the forest the strata that have no interval, and
// the figure itself if none or too many remain.
func keepFiniteStrata(figure *figures.Figure, _ *result.Result) {
	const most = 40
	table := figure.Layers[0].Table
	var rows []int
	for row := range table.Len() {
		if table.Get("low").At(row).Kind() != result.KindUndefined {
			rows = append(rows, row)
		}
	}
	figure.Layers[0].Table = table.Select(rows)
	if len(rows) == 0 || len(rows) > most || table.Private {
		figure.Layers = nil
	}
}
