package render_test

import (
	"strings"
	"testing"

	"mkreport/figures"
	"mkreport/render"
	"mkreport/render/document"
	"mkreport/render/html"
	"mkreport/render/markdown"
	"mkreport/stats/result"
)

func TestNumbersReadAsTheyShould(t *testing.T) {
	for report, want := range map[string]string{
		`{{printf "%.2f; %.2f; %.2f; %.1e; %.2g" -0.004 2.675 0.125 1.25 0.125}}`: "0.00; 2.68; 0.13; 1.3e+00; 0.13",
		`{{percent 0.00033}} {{percent 0.99967}} {{percent 0 0.004}}`:             "< 0.1% > 99.9% < 1%",
		`{{percent 0}} {{percent 1}} {{percent 0.0005}} {{percent 1.0001}}`:       "0.0% 100.0% 0.1% 100.0%",
		`{{estimate "OR" 1.00039 1.00018 1.0006}}`:                                "OR = 1.0004, CI [1.0002, 1.0006]",
		`{{estimate (percent 0.5) (percent 0.25) (percent 0.75) 0.02}}`:           "50.0%, CI [25.0%, 75.0%], p = .020",
		"日本\n語、\n*語* a\nb":                                                        "日本語、語 a b",
		"a|b\n-|-\n1|2\n: Under $x|y$\nit {#tbl-a}\n\n@tbl-a":                     "Table 1. Under x|y it a b 1 2 Table 1",
	} {
		if got := visible(bodyHTML(t, material(report))); got != want {
			t.Errorf("%s\n got %q\nwant %q", report, got, want)
		}
	}
}

func TestInlineFormKeepsDegreesWholeAndGivesAReasonOnce(t *testing.T) {
	doc := material(`{{inline "fit"}}`)
	none := result.Undefined("all values are equal")
	doc.Study.(study)["fit"] = new(result.Result).Add("df", result.Count(29998)).Add("chi2", none).Add("p", none).Value()
	if got, want := visible(bodyHTML(t, doc)), "χ²(29998) = undefined, p undefined (all values are equal)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTitlesKeepTheirMeaningWithoutMarkup(t *testing.T) {
	doc := material("a")
	doc.Title.Text = "10^6^ of ~~12~~ 13 H~0~ at 10^-3^"
	pages := []*document.Document{compose(t, doc)}
	index, err := html.Index("All", pages, html.Frame{})
	if err != nil {
		t.Fatal(err)
	}
	const want = "10⁶ of 13 H₀ at 10⁻³"
	wantAll(t, pageHTML(t, doc), "<title>"+want+"<")
	wantAll(t, string(index), want)
	wantAll(t, string(markdown.Index("All", pages)), want)
}

func TestPunctuationIsTiedToMath(t *testing.T) {
	body := bodyHTML(t, material("So ($x$), and $y$ too."))
	wantAll(t, body, `So <span class="nowrap"><span class="nowrap">(<math>`, `</math></span>),</span> and <math>`)
}

func TestCalculatedNumberLeadsToItsOwnFormulaAndBack(t *testing.T) {
	page := pageHTML(t, material("# A\n{{calc \"fit.df / 2\"}} {{calc \"fit.df\"}}\n\n# B\n{{calc \"fit.df / 2\"}}"))
	wantAll(t, page, `id="use:1" href="#calc:1"`, `id="use:2" href="#def:fit"`, `<a href="#use:1">§1</a>, <a href="#use:3">§2</a>`)
	wantAll(t, visible(page), "Formulafit.df / 2. Rests on fit. Back to §1, §2.")
}

func TestCellCheckedTwiceCountsOnce(t *testing.T) {
	doc := material(`{{claims}}`)
	doc.Claims[1].Table = "printed"
	again := doc.Claims[1]
	again.Source, again.Checks = "Another way", []render.Check{cellCheck("0.04", "theta", "0.950", 0.7, "differs")}
	doc.Claims = append(doc.Claims, again)
	page := pageHTML(t, doc)
	wantAll(t, visible(page), "4 claims checked: 2 match, 1 is consistent, 1 differs (for a known reason). See Table 1. A second recomputation of 1 of them, in Table 2: 1 differs")
	wantAll(t, page, `See <a href="#tbl-claims-Table-1">`)
}

func TestTwoThousandFiguresFitTheDefaultLimits(t *testing.T) {
	doc := material(`{{range 2000}}{{figure "curve"}}{{end}}`)
	svg := []byte("<svg>" + strings.Repeat(" ", 25_000) + "</svg>")
	doc.Figures[0].Draw = func(string) (figures.Drawing, error) { return figures.Drawing{SVG: svg}, nil }
	if got := len(document.Children(document.Children(compose(t, doc).Body)[0])); got != 2000 {
		t.Errorf("got %d figures", got)
	}
}

func TestOutlineSetsLinesUnderTheirHeading(t *testing.T) {
	doc := material(`{{table "labels"}}`)
	table := result.NewTable(result.Texts("v", []string{"Age", "Sex", "Sex"}), result.Texts("s", []string{"Mean", "F", "M"}),
		result.Texts("all", []string{"61", "4", "5"}), result.Texts("smd", []string{"0.1", "0.2", ""}))
	table.Keys, table.IsOutline, doc.Study.(study)["labels"] = 2, true, table.Value()
	wantAll(t, pageMarkdown(t, doc), "| v | all | smd |", "| Age, Mean | 61 | 0.1 |\n| Sex |  | 0.2 |\n| &emsp;F | 4 |  |\n| &emsp;M | 5 |  |")
}

func TestEstimateAndLimitsShareTheirDecimals(t *testing.T) {
	ratios := result.NewTable(result.Texts("study", []string{"A", "B"}), result.Floats("ratio", []float64{6.3333, 21}).As(result.Estimate),
		result.Floats("low", []float64{2.0921, 1.2972}).As(result.LowerLimit), result.Floats("high", []float64{19.172, 339.96}).As(result.UpperLimit))
	doc := material(`{{table "ratios"}}` + "\n\n" + `{{table "ratios" (intervals)}}`)
	doc.Study.(study)["ratios"] = ratios.Value()
	wantAll(t, visible(bodyHTML(t, doc)), "A 6.3 2.1 19.2 B 21.0 1.3 340.0", "A 6.33 [2.09, 19.17] B 21.0 [1.3, 340.0]")
}

func TestNoLineEndsWithinAStatistic(t *testing.T) {
	doc := material(`{{inline "fit"}}`)
	doc.Analyses[0].Inline = "*F*({{.df}}, {{.df}}) = {{fixed 2 .chi2}}, {{pvalue .p}}"
	_, parts := word(t, doc)
	wantAll(t, parts["word/document.xml"].words("t"), "F(9,\u00a09)\u00a0=\u00a0138.29, p")
}
