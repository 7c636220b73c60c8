// Package tables holds the methods on tables of counts.
package tables

import (
	"mkreport/figures"
	"mkreport/internal/report/method"
	"mkreport/stats/contingency"
	"mkreport/stats/result"
)

var mosaicFigure = method.Figure{
	Caption: "Each tile's area is its count, and its shade shows how far that is from independence.",
	Layers:  []method.Layer{{Kind: figures.Mosaic, Table: "observed"}},
}

// Independence is the method independence.
var Independence = method.Method{
	Name:    "independence",
	Title:   "Test of independence",
	Doc:     "Pearson's χ² and the likelihood-ratio test for a table of counts.",
	Example: "{method: independence, table: [[12, 2], [5, 5]]}",
	Inputs:  method.WithCounts(),
	Outputs: []method.Output{
		{Name: "n", Label: "Total count"},
		{Name: "df", Label: "Degrees of freedom"},
		{Name: "chi2", Label: `Pearson's $\chi^2$`},
		{Name: "p", Label: "*p*"},
		{Name: "g2", Label: "Likelihood ratio $G^2$"},
		{Name: "g2_p", Label: "*p* from $G^2$"},
		{Name: "cramers_v", Label: "Cramér's $V$"},
		{Name: "chi2_yates", Label: `Yates's $\chi^2$`, Doc: "for a 2×2 table"},
		{Name: "p_yates", Label: "*p* with Yates's correction"},
		observedOutput,
		{Name: "expected", Label: "Counts expected under independence", Table: true},
		{Name: "residuals", Label: "Pearson residuals", Table: true},
		{Name: "adjusted_residuals", Label: "Adjusted residuals", Doc: "each standard normal under independence", Table: true},
	},
	Inline:  `χ²({{.df}}, *N* = {{.n}}) = {{fixed 2 .chi2}}, {{pvalue .p}}`,
	Tables:  []string{"observed", "expected"},
	Figures: []method.Figure{mosaicFigure},
	Run:     runIndependence,
}

func runIndependence(args *method.Args) (*result.Result, error) {
	counts, r, err := args.Counts()
	if err != nil {
		return nil, err
	}
	test, err := contingency.Independence(counts.Cells)
	if err != nil {
		return nil, args.Wrap("table", err)
	}
	r.Add("n", result.Count(test.N)).Add("df", result.Count(test.DF))
	r.Add("chi2", result.Float(test.Chi2)).Add("p", result.PValue(test.P))
	r.Add("g2", result.Float(test.G2)).Add("g2_p", result.PValue(test.G2P))
	r.Add("cramers_v", result.Float(test.CramersV))
	if test.DF == 1 {
		r.Add("chi2_yates", result.Float(test.Chi2Yates)).Add("p_yates", result.PValue(test.PYates))
	}
	r.Explain("fewer than two rows or columns have any count")
	addObserved(args, r, counts)
	for i, name := range []string{"expected", "residuals", "adjusted_residuals"} {
		if args.Wants(name) {
			r.Add(name, method.CellTable(counts, [][][]float64{test.Expected, test.Residuals, test.AdjustedResiduals}[i], result.Float))
		}
	}
	if empty := len(test.EmptyRows) + len(test.EmptyColumns); empty > 0 {
		r.Notef("Rows and columns with no counts are left out of the test: %d in all.", empty)
	}
	if test.SmallExpected > 0 && test.DF > 0 {
		r.Notes = append(r.Notes, result.Notef("The expected count is below 5 in %d of the cells, so the p-values are rough.", test.SmallExpected).Advise("The method fisher_test is exact."))
	}
	return r, nil
}
