package mention

import (
	"slices"
	"testing"

	"mkreport/internal/paper/audit/quantity"
	"mkreport/internal/paper/flow"
	"mkreport/internal/paper/read"
)

func cellsIn(t *testing.T, markdown string) (all []*Mention) {
	t.Helper()
	document, err := read.Parse(t.Context(), "paper.md", []byte(markdown), read.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for phrase := range Phrases(Find(flow.Of(document))) {
		all = append(all, phrase.Mentions...)
	}
	return all
}

func TestCellsAreNamed(t *testing.T) {
	const rule = "\n|---|---|\n"
	for table, want := range map[string][]quantity.Kind{
		"Table 1. Yield (mean ± SE)\n\n| Plot | Wheat |" + rule + "| Low dose | 5.4 ± 0.7 |":                                         {quantity.Mean, quantity.SE},
		"Table 1. Age, median (IQR)\n\n| Arm | Age |" + rule + "| Placebo | 60.5 (53–68) |":                                          {quantity.Median, quantity.FirstQuartile, quantity.ThirdQuartile},
		"Table 1. Regressions (t-ratios in brackets)\n\n| | (1) |" + rule + "| Crime rate | 0.16 (2.46) |":                           {quantity.Estimate, quantity.Statistic},
		"Table 1. Cox models\n\n| | HR |" + rule + "| Aid | 0.69 |\n| Log likelihood | −673.8 |":                                     {quantity.Ratio, quantity.Index},
		"Table 1. Harms\n\n| | Glue |" + rule + "| Seroma | 23 (9.5) |\n| Pain | 31/221 (14.0) |":                                    {quantity.Count, quantity.Share, quantity.Count, quantity.Count, quantity.Share},
		"Table 1. Pressure\n\n| | Men (n = 40) |" + rule + "| Systolic | 132 (15.2) |":                                               {quantity.Count, quantity.Unknown, quantity.Spread},
		"Table 1. Means and correlations\n\n| | M | 1 |" + rule + "| Trust | 2.2 | (.86) |\n| Fear | 3.4 | −.32 |":                   {quantity.Mean, quantity.Index, quantity.Mean, quantity.Correlation},
		"Table 1. Risk\n\n| Age | Lag | RR |\n|---|---|---|\n| All | 0 | 1.1 |\n| | 0–2 | 1.2 |\n| Old | 0 | 1.3 |\n| | 0–2 | 1.4 |": {quantity.Ratio, quantity.Ratio, quantity.Ratio, quantity.Ratio},
		"Table 1. Appeals\n\n| Judge | Granted |" + rule + "| A | 15 |\n| B | 24 |\n| F | 8 |":                                       {quantity.Unknown, quantity.Unknown, quantity.Unknown},
		"Table 1. Intake\n\n| | Men |" + rule + "| Energy (kcal/d) | 2565 |\n| Errors (max. 16) | 6.7 |":                             {quantity.Unknown, quantity.Unknown},
		"Table 1. Length\n\n| Dose (mg) | Juice, mean |" + rule + "| 0.5 | 13.2 |\n| 1.0 | 22.7 |\n| 2.0 | 26.1 |\n":                 {quantity.Mean, quantity.Mean, quantity.Mean},
	} {
		var got []quantity.Kind
		for _, m := range cellsIn(t, table) {
			got = append(got, m.Kind)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s\ngives the kinds %v, want %v", table, got, want)
		}
	}
}

func TestLimitsHaveTheScaleOfTheirEstimate(t *testing.T) {
	all := cellsIn(t, "| | n | OR | 95% CI | Risk (%) | 95% CI |\n|---|---|---|---|---|---|\n| Men | 40 | 2.3 | 1.1–5.2 | 12.5 | 8.1–17.0 |")
	for i, m := range all {
		if m.IsRatio != (1 <= i && i <= 3) || m.InPercent != (i > 3) {
			t.Errorf("%s is a ratio: %t, and in per cent: %t", m.Text, m.IsRatio, m.InPercent)
		}
	}
}
