package render_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"mkreport/render"
	"mkreport/render/document"
	"mkreport/render/markdown"
)

// Each report must read as Quarto or bookdown would print it.
func TestProseFromQuartoAndBookdown(t *testing.T) {
	for report, want := range map[string]string{
		"a <!-- {{.nope}} @nobody --> b\n<!-- x\n\ny -->\nc":                                              "a b c",
		"`<!--` a `-->`\n\n```\n<!-- b -->\n```":                                                          "<!-- a --> <!-- b -->",
		"\\[\ny\n= \\alpha\n\\]\n\nwith \\(x^2\\), \\(n\\)":                                               "y=α with x2, n",
		`\[1\] and \(see above\), C:\data\beta`:                                                           `[1] and (see above), C:\data\beta`,
		"So\n\n```math\n\\theta +\nb\n```":                                                                "So θ+b",
		"So\n\\begin{align}\na &= b \\\\\n\n+ c (\\#eq:x)\n\\end{align}\nby \\@ref(eq:x), \\eqref{eq:x}.": "So a=b+c(1) by (1), (1).",
		`$A^{{-1}^{\top}}$ ${{a}+{b}}$ $\begin{array}{*{2}{c}} a & b \end{array}$`:                        "A−1⊤ a+b ab",
		"```\nf({{ var }})\n```":                                                                          "f({{ var }})",
		"\\newcommand{\\E}{\\alpha}\n\n$\\E$ \\index{a!b}\\newpage":                                       "α",
		`\emph{a} \textbf{b}\ c \times d`:                                                                 "a b c × d",

		"::: {#thm-a}\n## Pythagoras\nx\n:::\n\n::: proof\ny\n:::\n\n@thm-a":                    "Theorem 1 (Pythagoras) x Proof y Theorem 1",
		"::: {.lemma}\nx\n:::\n\n::: {.lemma #b name=\"Of $x$\"}\ny\n:::\n\n\\@ref(lem:b)":      "Lemma 1 x Lemma 2 (Of x) y 2",
		"::: sidebar\na\n:::\n\n::: {.content-visible when-format=\"pdf\"}\nb\n:::":             "a",
		"::: {.hidden}\n$$\\newcommand{\\E}{b}$$\nsecret\n:::\n\n$\\E$":                         "b",
		"::: {#fig-a}\n![](dot.svg)\n\nOne.\n:::\n\n@fig-a":                                     "Figure 1. One. Figure 1",
		"::: {#fig-a}\n![L](dot.svg){#fig-l}\n\n![R](dot.svg)\n\nTwo.\n:::\n\n@fig-l of @fig-a": "Figure 1a. L Figure 1b. R Figure 1. Two. Figure 1a of Figure 1",

		"# A\n# What's new\n# C {#c}\n\\@ref(whats-new), \\@ref(c), [What's new]":   "1 A 2 What’s new 3 C 2, 3, What’s new",
		"Table: (\\#tab:t) Cap\n\n|a|\n|-|\n|b|\n\n\\@ref(tab:t)":                   "Table 1. Cap a b 1",
		"(ref:c) A *dot*.\n\n![(ref:c)](dot.svg){#fig-d}\n\n\\@ref(fig:d)":          "Figure 1. A dot. 1",
		"[a](https://a.org){target=\"_blank\"} [b]{.smallcaps} `c`{.r} `r = 0.5`":   "a b c r = 0.5",
		"H<sub>0</sub>, <a href=\"https://a.org\">b</a> <span class=\"x\">c</span>": "H0, b c",
		"a. x\n\n    $y$\nb. z\n\n#. u\n#. v":                                       "a. x y b. z 1. u 2. v",
		"Yes![^a] End\\\n\n[^a]: b":                                                 "Yes!1 End Notes b ↩︎",
		"\\begin{align}a \\label{eq:a}\\\\ b (\\#eq:b)\\end{align}\n\\@ref(eq:b)":   "a(1) b(2) (2)",
		"```{=html}\n<!-- a -->\n```\n<ul><li>b</li></ul>":                          "• b",
		"Term\n:   its *sense*":                                                     "Term its sense",
		"$$a$$ {#eq-a}\n\n见@eq-a所示 @{eq-a}b [@eq-a, @eq-a]":                         "a(1) 见Equation (1)所示 Equation (1)b Equation (1), Equation (1)",

		`{{if has . "x"}}{{.x.y}}{{end}}{{if false}}{{calc "n"}}{{range .sweep}}{{.theta}}{{end}}{{end}}a`: "a",
	} {
		squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
		if got := visible(bodyHTML(t, material(report))); squeezed(got) != squeezed(want) {
			t.Errorf("%q\n got %q\nwant %q", report, got, want)
		}
	}
}

func TestWhatIsNotUnderstoodIsRefused(t *testing.T) {
	for report, want := range map[string]string{
		"a\n\n<!-- b":                          "report.md:3:1: this comment is never closed",
		"<!-- a\nb -->\n{{.wrd}}":              "report.md:3:3: ",
		"\\[\nx\n\nb":                          `report.md:1:1: this formula has no \]`,
		"\\begin{align}x":                      `has no \end{align}`,
		`\begin{itemize}x\end{itemize}`:        `unknown environment "itemize"`,
		`see \cite{a}`:                         `\cite is TeX`,
		`Let $\theta be small.`:                "this $ is not closed",
		"{{typo}}":                             "report.md:1:1: these braces hold no action",
		"{{< include a.qmd >}}":                "shortcodes",
		"```{r setup}\n1\n```":                 "runs no code",
		"It is `r mean(x)`.":                   "runs no code",
		"```{=html}\n<b>\n```":                 "raw html",
		"<table><tr></tr></table>":             "this <table> is HTML",
		"a <b>c":                               "this <b> is not closed",
		`<span style="display: none">a</span>`: "this <span> is HTML",
		"a {.b}":                               "belong to nothing",
		"a\n\n:::":                             "report.md:3:1: this ::: closes nothing",
		"::: {.calout-note}\na\n:::":           `did you mean "callout-note"?`,
		"+---+\n| a |\n+---+":                  "only pipe tables",
		"| a | b |\n| 1 | 2 |":                 "no table",
		"See [a][nowhere].":                    "[nowhere] is not defined",
		"[a](gone.md)":                         `"gone.md" leads to no page`,
		"结果见@fig-nope。":                        `"fig-nope"`,
		"See @{fig-nope}A.":                    `"fig-nope"`,
		`\@ref(fig:nope)`:                      `"fig-nope"`,
		"a (ref:nope)":                         "(ref:nope)",
		"---\ntitel: A\n---\n":                 `did you mean "title"?`,

		"a\n{{if .n}}\n\n{{with .n}}{{end}}\n\nb":             "report.md:2:1: this {{if}} is still open",
		"a\n{{calc \"n}}\n\n{{calc \"n\"}}":                   `report.md:2:1: a " in this action is never closed`,
		"a\n{{calc `n}}\n\n{{calc `n`}}":                      "report.md:2:1: a ` in this action is never closed",
		"{{$v := .fit}}{{if .n}}{{else}}{{$v.typo}}{{end}}":   `"typo"`,
		"{{if .n}}{{else}}{{.typo}}{{end}}":                   `"typo"`,
		"{{if false}}{{$.fit.chi}}{{end}}":                    `did you mean "chi2"?`,
		"{{if false}}{{range .sweep}}{{.thet}}{{end}}{{end}}": `did you mean "theta"?`,
		`{{if false}}{{calc "fit.chi"}}{{end}}`:               `did you mean "chi2"?`,
		`{{if false}}{{figure "curv"}}{{end}}`:                `did you mean "curve"?`,
		`{{if has .fit "f"}}{{.fit.chi}}{{end}}`:              `did you mean "chi2"?`,
	} {
		doc := material(report)
		doc.Exists = func(string) bool { return false }
		wantAll(t, refusal(t, doc, render.Options{}), want)
	}
}

func TestFrontMatterGivesTheTitleAndAuthors(t *testing.T) {
	doc := material("---\ntitle: Of {{.n}}\nauthor:\n  - A\n  - {name: B, affiliation: C}\ndate: 2020\noutput: html_document\n---\nText")
	doc.Title, doc.Authors, doc.Date = render.Source{}, nil, ""
	page := compose(t, doc)
	if document.PlainText(page.Title) != "Of 25,263" || len(page.Authors) != 2 || page.Authors[1] != (document.Author{Name: "B", Affiliation: "C"}) || page.Date != "2020" {
		t.Errorf("got %q by %v in %q", document.PlainText(page.Title), page.Authors, page.Date)
	}
}

var markupPieces = []string{
	"\n", "\n\n", " ", "    ", "\t", "a", "é见", "a. ", "(i) ", "#. ", ": ", "- ", "> ", "# ", "|", "|-|", "!", "*", "`", "```", "~~~", "$", "$$", "^", "@", "@{", "{", "}", "[", "]", "(", ")", `"`, `\`,
	`\[`, `\]`, `\(`, `\)`, `\begin{align}`, `\end{align}`, `\label{a}`, `(\#eq:a)`, `(\#tab:a)`, `\@ref(`, `\emph{`, `\footnote{`, `\index{`, `\newcommand`, `\alpha`, "(ref:a) ",
	":::", "::: {#fig-a}\n", "::: {#thm-a}\n", "::: hidden\n", "{#a}", "{.b}", "{=html}", "<!--", "-->", "<b>", "</b>", "<li>", "<span>", "</span>", `<a href="#a">`, "</a>", `<img src="dot.svg">`,
	"![](dot.svg)", "[^a]", "{{", "}}", "{{.n}}", "{{if .n}}", "{{end}}", "---\n", "title: a\n",
}

func TestAnyMixOfMarkupGivesAPageOrAnError(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		var report strings.Builder
		for range 1 + random.IntN(12) {
			report.WriteString(markupPieces[random.IntN(len(markupPieces))])
		}
		page, err := render.Compose(t.Context(), material(report.String()), render.Options{MaxBytes: 1 << 20})
		if _, isPlaced := errors.AsType[*render.Error](err); err != nil && !isPlaced {
			t.Errorf("%q: %v", &report, err)
		} else if err == nil {
			if text, _ := markdown.Write(page); bytes.Contains(text, []byte("\x02")) {
				t.Errorf("%q leaves the trace of a comment", &report)
			}
		}
	}
}
