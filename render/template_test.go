package render_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"mkreport/internal/base/diag"
	"mkreport/render"
	"mkreport/render/docx"
	"mkreport/render/html"
	"mkreport/render/markdown"
	"mkreport/stats/work"
)

func TestActions(t *testing.T) {
	for report, want := range map[string]string{
		`{{.n}} {{.big}} {{.fit.chi2}} {{.yes}} {{.day}}`:                    "25,263 5.44 × 10²² 138.3 true 1971-01-01",
		`{{.none}}; {{fixed 2 .none}}`:                                       "undefined (all values are equal); undefined (all values are equal)",
		`{{sig 2 .fit.chi2}} {{.fit.chi2 | fixed 1}} {{percent .fit.p}}`:     "1.4 × 10² 138.3 3.6%",
		`{{pvalue .fit.p}}, {{pvalue .tiny}}`:                                "p = .036, p < .001",
		`{{inline "fit"}}`:                                                   "χ²(9) = 138.29, p = .036",
		`{{calc "fit.df"}} {{(calc "fit").df}} {{index . "fit" "df"}}`:       "9 9 9",
		`{{index .fit.expected "Blue" "Black"}} {{len .sweep}}`:              "9.063 3",
		`{{if .zero}}a{{else if .none}}b{{else if .tiny}}c{{end}}`:           "c",
		`{{with .zero}}a{{else}}b{{end}}{{with .fit}}{{.df}}{{end}}`:         "b9",
		`{{gt .tiny 0}} {{lt .tiny 1e-400}} {{le .n 25263}} {{ge 1 .big}}`:   "true true true false",
		`{{eq .n 1 25263}} {{ne .word "a_b"}} {{eq .none .none}}`:            "true false false",
		`{{eq .day "1971-01-01"}} {{lt .day "1980-01-01"}} {{eq .yes true}}`: "true true true",
		`{{or .zero .none .n}} {{and .n .word}} {{not .zero}}`:               "25,263 a_b true",
		`{{if and (defined .none) (lt .none 1)}}a{{else}}b{{end}}`:           "b",
		`{{has .fit "df"}} {{has .fit "f"}} {{has . "n"}}`:                   "true false true",
		`{{range $i, $r := .sweep}}{{$i}}:{{.ratio}}/{{$.zero}} {{end}}`:     "0:0.04/0 1:0.1/0 2:800/0",
		`{{range .patients}}{{.dose}} {{end}}`:                               "0.50 2019",
		`{{range .sweep.ratio}}{{if gt . 1}}{{break}}{{end}}{{.}} {{end}}`:   "0.04 0.1",
		"a{{if .zero}}[^x]{{end}}\n\n[^x]: b":                                "a",
		`{{range 3}}{{.}}{{end}}{{range 0}}a{{else}}b{{end}}`:                "012b",
		`{{define "x"}}<{{.df}}>{{end}}{{template "x" .fit}}`:                "<9>",
		`{{printf "%.1f%% *of* %d %s" .fit.chi2 .n .word}}`:                  "138.3% of 25263 a_b",
		`{{calc (printf "fit.%s" "df")}} {{printf "%.2f" .tiny}}`:            "9 1 × 10⁻⁴³²",
		`{{(verdicts "Table 1′").matches}} of {{(verdicts).total}}`:          "1 of 4",
		`{{"{{"}}a}} {{/* it's {{ */}}{{0.50}}`:                              "{{a}} 0.50",
		`"{{.word}}" and {{.word}}'s **{{.n}}**`:                             "“a_b” and a_b’s 25,263",
	} {
		if got := visible(bodyHTML(t, material(report))); got != want {
			t.Errorf("%s\n got %q\nwant %q", report, got, want)
		}
	}
}

func TestValuesAreTeXInMath(t *testing.T) {
	for report, want := range map[string]string{
		`$B = {{.big}}$`:             `$B = {5.44 \times 10^{22}}$`,
		`$\frac{{{.fit.df}}}{2}$`:    `$\frac{{9}}{2}$`,
		`${{.big}}^2 = 1/{{.big}}$`:  `${(5.44 \times 10^{22})}^2 = 1/{(5.44 \times 10^{22})}$`,
		`${{-2.5}}^2 - {{-2.5}}$`:    `${(-2.5)}^2 - {(-2.5)}$`,
		`$x_{{-2.5}}^2 = {{2.5}}^2$`: `$x_{-2.5}^2 = {2.5}^2$`,
		`$x^{{10}}$`:                 `$x^{10}$`,
		`$x^{{.fit.df}} {{\bf y}}$`:  `$x^{9} {{\bf y}}$`,
		`${{pvalue .fit.p}}$`:        `${p = .036}$`,
		`${{.word}}$`:                `${\text{a\_b}}$`,
		`$\text{is {{.fit.chi2}}}x$`: `$\text{is 138.3}x$`,
	} {
		wantAll(t, pageMarkdown(t, material(report)), want)
	}
}

func refusal(t *testing.T, doc render.Material, options render.Options) string {
	t.Helper()
	page, err := render.Compose(t.Context(), doc, options)
	if _, ok := errors.AsType[*render.Error](err); !ok || page != nil {
		t.Errorf("%.80q: got the error %v, want a *render.Error and no page", doc.Report.Text, err)
		return ""
	}
	return err.Error()
}

func TestMistakes(t *testing.T) {
	for report, want := range map[string]string{
		"# A\n\nIt is {{.wrd}}.":                       `report.md:3:9: there is no name "wrd"; did you mean "word"?`,
		"é {{.fit.chi}}":                               `report.md:1:5: there is no field "chi"; did you mean "chi2"?`,
		"{{range .sweep}}\n\n{{.n}}{{end}}":            `$.n`,
		"{{range 9}}\n\n{{end}}See @fig-none.":         `report.md:3:12: nothing on the page has the label "fig-none"`,
		"See @fig-curve.":                              `show it with {{figure "curve"}}`,
		"{{.n}}\r\n$a +\r\n{{.big}} \\fracc{1}{2}$":    `report.md:3:10: `,
		"$\\frac{a$ and so":                            `report.md:1:`,
		"a\n\n$$x\n\ny":                                `report.md:3:1: this $$ is not closed`,
		"$x^{{n}}$":                                    `as in {{.n}}`,
		"\n$x^{{n+b}}$":                                `report.md:2:4: cannot read this action`,
		"{{.sweep[1].theta}}":                          `look up a key with calc`,
		"{{if .n}}":                                    `add its {{end}}`,
		"a\n{{.n\n\nb":                                 `report.md:2:1: this {{ has no }}`,
		"{{if false}}{{tabel 1}}{{end}}":               `did you mean "table"?`,
		"{{n}}":                                        `as in {{.n}}`,
		"{{.n .n}}":                                    `is not a function`,
		`{{template "x"}}`:                             `no template "x"`,
		"{{.sweep}}":                                   `show it with {{table "sweep"}}`,
		"{{sig .fit.chi2 3}}":                          `sig needs a whole number from 1 to 30`,
		"{{fixed 2}}":                                  `fixed cannot take 1 argument`,
		"{{pvalue .n}}":                                `from 0 to 1`,
		"{{lt .none 1}}":                               `undefined (all values are equal)`,
		`{{table “sweep”}}`:                            `straight quotes`,
		`{{estimate "OR" 1 2 3}}`:                      `lies outside its limits`,
		`{{estimate "OR" 2 3 1}}`:                      `lies outside its limits`,
		`{{.sweep[1].ratio}}`:                          `cannot hold brackets`,
		`{{.n / 2}}`:                                   `arithmetic goes through calc`,
		`{{calc "a[1] \q"}}`:                           `a backslash`,
		`{{$x}}`:                                       `undefined variable`,
		`{{eq .n "many"}}`:                             `never equals "many"`,
		`{{lt .n "3"}}`:                                `without quotes`,
		`{{index .sweep 7}}`:                           `no row has the key 7`,
		`{{printf "%999999999d" 1}}`:                   `up to 100`,
		`{{printf "%d" .fit.chi2}}`:                    `a whole number`,
		`{{range .word}}{{end}}`:                       `range takes a table`,
		`{{table "sweep" (columns "thet")}}`:           `did you mean "theta"?`,
		`{{table "sweep" (caption "$\theta$")}}`:       `report.md:1:26: a backslash`,
		`{{table "n"}}`:                                `not a table`,
		`{{figure "curv"}}`:                            `did you mean "curve"?`,
		`{{figure "curve" (digits 2)}}`:                `does not take the option digits`,
		`{{claims "Table 1"}}`:                         `did you mean "Table 1′"?`,
		`{{inline "sweep"}}`:                           `no one-line form`,
		`*a {{table "sweep"}}*`:                        `a paragraph of its own`,
		`    {{table "sweep"}}`:                        `do not indent`,
		"a\n\nb[^x]":                                   `report.md:3:2: the footnote [^x] is not defined`,
		"a[^x]\n\n[^x]: b\n[^y]: c":                    `report.md:4:1: nothing calls the footnote [^y]`,
		"[^x]: a\n[^x]: b":                             `defined twice`,
		"[see\n@cox1957]":                              `report.md:2:1: `,
		"# A {#sec-a}\n# B {#sec-a}":                   `report.md:2:5: the label "sec-a" is already used on line 1`,
		"[a](#nowhere)":                                `nothing on the page has the id "nowhere"`,
		"[a](JavaScript&colon;alert(1))":               `cannot link to`,
		"[a](<java&#9;script:alert(1)>)":               `cannot link to`,
		"[a](< javascript:alert(1)>)":                  `cannot link to`,
		"<data:text/html,x>":                           `cannot link to`,
		"![a](https://example.org/a.png)":              `loads nothing from elsewhere`,
		"![a](//example.org/a.png)":                    `loads nothing from elsewhere`,
		"![a](../../a.png)":                            `outside the study's folder`,
		"![a](data.csv)":                               `not an image`,
		"![a](gone.png)":                               `cannot read the image "gone.png"`,
		"![a](dot.svg){width=1;color:red}":             `cannot read the width`,
		"::: {.callout-not}\na\n:::":                   `did you mean "callout-note"?`,
		"::: callout-tip\na":                           `never closed`,
		"a|b\n-|-\n1|2|3":                              `report.md:3:1: this row has 3 cells`,
		"---\ntoc: false\ntitle: A\n---\n":             `report.md:3:1: the study gives its title too`,
		"---\nnumber-sections: false\n---\n\n{{.wrd}}": `report.md:5:3:`,
	} {
		wantAll(t, refusal(t, material(report), render.Options{}), want)
	}
}

func TestIndependentMistakesAreAllReported(t *testing.T) {
	doc := material("{{range 3}}{{fixed 2 .x}}{{end}}\n\n$\\nope$ [^a]\n\n{{figure \"curve\"}} @nobody @fig-none")
	doc.Figures[0].Caption.Text = "{{.nn}}"
	_, err := render.Compose(t.Context(), doc, render.Options{})
	var list diag.List
	list.Add(err)
	var places []string
	for _, part := range list {
		places = append(places, diag.PositionOf(part).String())
	}
	if got, want := strings.Join(places, " "), "report.md:1:22 report.md:3:2 report.md:3:9 report.md:5:20 report.md:5:28 study.yaml:7"; got != want {
		t.Errorf("got errors at %s, want %s\n%v", got, want, err)
	}
}

func TestReferenceToWhatAMistakeKeptOutIsNoMistake(t *testing.T) {
	for _, report := range []string{`{{table "sweep" (digits 0)}}`, `{{tabel "sweep"}}`, `{{if .x}}{{table "sweep"}}{{end}}`} {
		wantNone(t, refusal(t, material(report+"\n\n@tbl-sweep"), render.Options{}), "tbl-sweep")
	}
}

func TestRunawayReportsAreRefused(t *testing.T) {
	const n = 20000
	for _, report := range []string{
		"{{range 1e12}}{{end}}",
		"{{range 1000}}{{range 1000}}{{range 1000}}{{end}}{{end}}{{end}}",
		"{{range 1000}}" + strings.Repeat("a", n) + "{{end}}",
		`{{$s := "aa"}}{{range 60}}{{$s = printf "%s%s" $s $s}}{{end}}`,
		`{{define "a"}}{{template "a"}}{{end}}{{template "a"}}`,
		`{{table "sweep" (caption "{{range 9}}{{table \"sweep\"}}{{end}}")}}`,
		`{{range 1000}}{{figure "curve"}}{{end}}`,
		strings.Repeat("{{if 1}}", 300) + strings.Repeat("{{end}}", 300),
		"{{if 0}}" + strings.Repeat("{{else if 0}}", 300) + "{{end}}",
		strings.Repeat("*a_ ", n), strings.Repeat("[a](", n), strings.Repeat("[", n) + "a" + strings.Repeat("]", n),
		strings.Repeat("${ ", n), strings.Repeat("^[", n), strings.Repeat("> ", n), strings.Repeat("- ", n) + "a",
		strings.Repeat("*", 1000) + "a" + strings.Repeat("*", 1000), strings.Repeat("[a]: b\n", n),
		"[a]: " + strings.Repeat("b", n) + strings.Repeat("\n\n[a]", 100),
		strings.Repeat("{{$a := 1}}", 2001), "{{range 1000}}" + strings.Repeat("{{$a := $}}", 1000) + "{{end}}",
		strings.Repeat("- ", 25) + "a" + strings.Repeat("\n", n/2),
		strings.Repeat("a|", 1000) + "\n" + strings.Repeat("-|", 1000) + strings.Repeat("\nx", 1000),
	} {
		refusal(t, material(report), render.Options{MaxBytes: 1 << 20})
	}
}

func TestLoopsSpendTheStudysWork(t *testing.T) {
	doc := material("{{range 1000}}{{end}}")
	if _, err := render.Compose(work.WithBudget(t.Context(), 1e5), doc, render.Options{}); !errors.Is(err, work.ErrExhausted) {
		t.Errorf("got %v, want the budget's error", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := render.Compose(ctx, doc, render.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func FuzzCompose(f *testing.F) {
	for _, seed := range []string{article, "# a {id=1}", "{{range .labels}}[{{.label}}]({{.label}}) `{{.label}}`{{end}}", "> - $$a\n>\t$$ {#eq-a}\n\n![@cox1975 ^[a]](dot.svg)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, report string) {
		page, err := render.Compose(t.Context(), material(report), render.Options{MaxBytes: 1 << 20})
		if err != nil {
			return
		}
		_, _ = docx.Write(page) // it refuses only an image that it cannot read
		markdown.Write(page)
		text, _ := html.Write(page, html.Frame{})
		wantNone(t, strings.ToLower(string(text)), "<script", `href="javascript`, "<iframe")
	})
}
