package main

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"
)

const vocabulary = "the of and in to a that for with was were as than on by participants condition group scores effect analysis " +
	"between higher lower mean response trials results study model sample task measure significant difference 24 (2019) 3.5 Table"

// paragraph returns about 525 bytes that report one test. Every tenth has a wrong p.
func paragraph(i int, random *rand.Rand) string {
	var text strings.Builder
	words := strings.Fields(vocabulary)
	for sentence := range 5 {
		text.WriteString("The")
		for range 16 {
			text.WriteString(" " + words[random.IntN(len(words))])
		}
		if sentence == 2 {
			test, p := testResult(random)
			if i%10 == 0 {
				p = 1 - p/2
			}
			fmt.Fprintf(&text, ", %s, p = %s", test, strings.TrimPrefix(fmt.Sprintf("%.3f", p), "0"))
		}
		text.WriteString(". ")
	}
	return text.String()
}

// paragraphs writes n paragraphs, each in the given format.
func paragraphs(head, format, tail string) content {
	return func(w io.Writer, n int, random *rand.Rand) {
		fmt.Fprint(w, head)
		for i := range n {
			fmt.Fprintf(w, format, paragraph(i, random))
		}
		fmt.Fprint(w, tail)
	}
}

// testResult returns a test in APA style, and its p.
func testResult(random *rand.Rand) (string, float64) {
	df, t := float64(10+random.IntN(190)), 0.3+2.7*random.Float64()
	p := 2 * distuv.StudentsT{Sigma: 1, Nu: df}.Survival(t)
	normal := math.Erfc(t / math.Sqrt2)
	switch random.IntN(5) {
	case 0:
		return fmt.Sprintf("t(%.0f) = %.2f", df, t), p
	case 1:
		return fmt.Sprintf("F(1, %.0f) = %.2f", df, t*t), p
	case 2:
		return fmt.Sprintf("r(%.0f) = %s", df, fmt.Sprintf("%.2f", t/math.Sqrt(df+t*t))[1:]), p
	case 3:
		// One character beyond ASCII would make statcheck over ten times slower on a long text.
		return fmt.Sprintf("X2(1) = %.2f", t*t), normal
	default:
		return fmt.Sprintf("z = %.2f", t), normal
	}
}

func paper(name, head, format, tail string) input { return file(name, paragraphs(head, format, tail)) }

func wordPaper(name string) input {
	return archive(name, [][2]string{{"_rels/.rels", relationship("officeDocument", "word/document.xml")}}, "word/document.xml",
		paragraphs(`<w:document xmlns:w="`+officeXML+`wordprocessingml/2006/main"><w:body>`, "<w:p><w:r><w:t>%s</w:t></w:r></w:p>", "</w:body></w:document>"))
}

// pdfPaper sets each paragraph in one line, on a wide page of its own. The file
// has no table of offsets, which Poppler rebuilds.
func pdfPaper(w io.Writer, n int, random *rand.Rand) {
	fmt.Fprintf(w, "%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Count %d/MediaBox[0 0 4000 50]"+
		"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>/Kids[", n)
	for page := range n {
		fmt.Fprintf(w, "%d 0 R ", 3+2*page)
	}
	fmt.Fprintln(w, "]>> endobj")
	for page := range n {
		text := "BT /F 10 Tf 10 20 Td (" + paragraph(page, random) + ") Tj ET"
		fmt.Fprintf(w, "%d 0 obj <</Type/Page/Parent 2 0 R/Contents %d 0 R>> endobj\n%[2]d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", 3+2*page, 4+2*page, len(text), text)
	}
	fmt.Fprintln(w, "trailer <</Root 1 0 R>>")
}
