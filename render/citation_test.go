package render_test

import (
	"strings"
	"testing"

	"mkreport/render"
	"mkreport/render/bibtex"
	"mkreport/render/document"
)

func medical(report string) render.Material {
	doc := material(report)
	doc.Citations = bibtex.Vancouver
	doc.Bibliography[0].Text = `@book{a, author={Aa, A}, title={T}, year=2001} @book{b, author={Bb, B}, title={T}, year=2002}
		@book{c, author={Cc, C and Dd, D and Ee, E}, title={T}, year=2003} @book{d, author={Ff, F}, title={T}, year=2004}`
	return doc
}

func TestRaisedCitationsStandWhereTheAMAPutsThem(t *testing.T) {
	for typed, want := range map[string]string{
		"It holds [@a]. Next":          "It holds.^1^ Next",
		"It holds.[@a] Next":           "It holds.^1^ Next",
		"It holds\n[@a], and":          "It holds,^1^ and",
		"It holds [@a]; and [@b]: so":  "It holds^1^; and^2^: so",
		"All [@c; @a; @b] do":          "All^1-3^ do",
		"Some [@a; @b; @d] do":         "Some^1,2,4^ do",
		"Two [@a] [@b].":               "Two^1^^,2^.",
		"Here [@a, p. 3; @b] too":      "Here^1(p3),2^ too",
		"So [see @a, chapter 2].":      "So (see reference 1, chapter 2).",
		"By @a, and @c. So":            "By Aa,^1^ and Cc et al.^3^ So",
		"At 10 [@b] or 5 mm [@a; @b]!": "At 10 (reference 2) or 5 mm (references 1, 2)!",
		"Of {{.n}} [@b] in 1990 [@a].": "Of 25,263 (reference 2) in 1990.^1^",
		"In COVID-19 [@b] too":         "In COVID-19^2^ too",
	} {
		_, body, _ := strings.Cut(bodyHTML(t, medical("@a @b @c @d\n\n"+typed)), "</p>")
		body, _, _ = strings.Cut(body, "</p>")
		if got := visible(strings.NewReplacer("<sup>", "^", "</sup>", "^").Replace(body)); got != want {
			t.Errorf("%q gives %q, want %q", typed, got, want)
		}
	}
}

func TestFootnotesTakeLettersBesideRaisedCitations(t *testing.T) {
	doc := medical("It holds [@a]. Mostly.^[Not always.]")
	wantAll(t, bodyHTML(t, doc), `role="doc-noteref">a</a>`, `<ol type="a">`)
	wantAll(t, pageMarkdown(t, doc), `It holds.$^{\text{1}}$ Mostly.[^1]`)
	_, parts := word(t, doc)
	body := parts["word/document.xml"]
	if body.all("numFmt")[0].attr("val") != "lowerLetter" || body.all("hyperlink")[0].all("vertAlign")[0].attr("val") != "superscript" {
		t.Error("in Word, the footnote has no letter or the citation is not raised")
	}
}

func TestManuscriptIsDoubleSpacedWithNumberedLines(t *testing.T) {
	for front, isManuscript := range map[string]bool{"": false, "---\nmanuscript: true\n---\n": true} {
		_, parts := word(t, material(front+"Text."))
		body, doubled := parts["word/document.xml"], 0
		for _, spacing := range parts["word/styles.xml"].all("spacing") {
			if spacing.attr("line") == "480" {
				doubled++
			}
		}
		if hasSums := strings.Contains(body.words("t"), "abab"); hasSums == isManuscript || (body.all("lnNumType") != nil) != isManuscript || (doubled > 0) != isManuscript {
			t.Errorf("with %q: sums %v, %d double-spaced styles, line numbers %v", front, hasSums, doubled, body.all("lnNumType"))
		}
	}
}

func TestCellIsAsWideAsItsCitation(t *testing.T) {
	page := compose(t, medical("| Study | n |\n|---|---|\n| @c | 12 |"))
	if cell := document.Children(page.Body)[0].(*document.Table).Body[0].Cells[0]; cell.Text != "Cc et al.1" {
		t.Errorf("the cell is measured as %q", cell.Text)
	}
}
