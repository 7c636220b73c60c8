package render_test

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"io"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"mkreport/render"
	"mkreport/render/docx"
)

// element is a node of a Word file's XML.
type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Text     string     `xml:",chardata"`
	Children []*element `xml:",any"`
}

func (e *element) attr(name string) string {
	for _, attr := range e.Attrs {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// all returns the elements of a name below e, or with "" every one.
func (e *element) all(name string) (found []*element) {
	for _, child := range e.Children {
		if name == "" || child.XMLName.Local == name {
			found = append(found, child)
		}
		found = append(found, child.all(name)...)
	}
	return found
}

func (e *element) words(name string) (text string) {
	for _, run := range e.all(name) {
		text += run.Text
	}
	return text
}

// word returns a Word file, and its parts by name. Those that are not XML are nil.
func word(t *testing.T, doc render.Material) ([]byte, map[string]*element) {
	t.Helper()
	file, err := docx.Write(compose(t, doc))
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	parts := map[string]*element{}
	for _, part := range archive.File {
		parts[part.Name] = nil
		if strings.HasPrefix(part.Name, "word/media/") {
			continue
		}
		reader, err := part.Open()
		if err != nil {
			t.Fatal(err)
		}
		content, err := io.ReadAll(reader)
		parts[part.Name] = new(element)
		if err != nil || xml.Unmarshal(content, parts[part.Name]) != nil {
			t.Fatalf("%s is not well formed: %.2000s", part.Name, content)
		}
	}
	return file, parts
}

// manuscript has every kind of node, some where Word has no place for them.
const manuscript = article + `
## More

3. three[^why]
   - $$x$$ {#eq-x}
   - {{table "fit"}}

> Quoted ~~out~~ H~0~ **[a link](https://example.org/?a=1&b=2)**, [back](#sec-methods) and @eq-x.^[Outer^[inner].]

` + "```\na\n\tb\n```" + `

---

$$\begin{aligned} a &= \sum_{i=1}^n \frac{x_i}{n} + \int f \\ &\le \binom nk \sqrt[3]{x} \lim_{n} \sqrt{y} \end{aligned}$$
$$\hat x \underbrace{a}_n \overline x \boxed y \cancel z \phantom w \left. f' \right|_0^1 \xrightarrow[a]{d} \text{a<b}$$

{{claims}} {{table "labels"}}
`

// schemaOrder gives, from ECMA-376, the order of those children of each element that may appear here.
var schemaOrder = map[string]string{
	"pPr":         "pStyle keepNext keepLines widowControl numPr pBdr shd tabs spacing ind contextualSpacing jc outlineLvl",
	"rPr":         "nor sty rStyle rFonts b i strike color sz szCs u vertAlign",
	"tbl":         "tblPr tblGrid tr",
	"tblPr":       "tblStyle tblW jc tblInd tblBorders tblLayout tblCellMar tblLook",
	"tr":          "trPr tc",
	"tcPr":        "tcW gridSpan vMerge tcBorders shd vAlign",
	"style":       "name basedOn next semiHidden qFormat pPr rPr tblPr",
	"numbering":   "abstractNum num",
	"lvl":         "start numFmt pStyle lvlText lvlJc pPr",
	"sectPr":      "footerReference footnotePr pgSz pgMar lnNumType",
	"settings":    "footnotePr compat mathPr",
	"nary":        "naryPr sub sup e",
	"naryPr":      "chr limLoc subHide supHide",
	"rad":         "radPr deg e",
	"dPr":         "begChr endChr",
	"mPr":         "plcHide cGpRule cGp mcs",
	"groupChrPr":  "chr pos vertJc",
	"borderBoxPr": "hideTop hideBot hideLeft hideRight strikeBLTR",
}

func TestWordKeepsTheSchemasOrder(t *testing.T) {
	_, parts := word(t, material(manuscript))
	seen := map[string]bool{}
	for name, root := range parts {
		if root == nil {
			continue
		}
		for _, e := range append(root.all(""), root) {
			order, last := strings.Fields(schemaOrder[e.XMLName.Local]), 0
			seen[e.XMLName.Local] = true
			for i, child := range e.Children {
				at := slices.Index(order, child.XMLName.Local)
				if len(order) > 0 && at < last || i > 0 && child.XMLName.Local == e.XMLName.Local+"Pr" {
					t.Errorf("%s: %s is out of place in %s", name, child.XMLName.Local, e.XMLName.Local)
				}
				last = at
			}
			if kind := e.XMLName.Local; (kind == "tc" || kind == "footnote" && name != "word/settings.xml") && e.Children[len(e.Children)-1].XMLName.Local != "p" {
				t.Errorf("%s: a %s does not end with a paragraph", name, kind)
			}
		}
	}
	for name := range schemaOrder {
		if !seen[name] {
			t.Errorf("the manuscript makes no %s", name)
		}
	}
}

func TestAllThatWordRefersToIsThere(t *testing.T) {
	_, parts := word(t, material(manuscript))
	known := map[string]bool{"numId 0": true}
	for _, list := range []struct{ part, name, attr, as string }{
		{"styles", "style", "styleId", "style"}, {"numbering", "num", "numId", "numId"}, {"footnotes", "footnote", "id", "note"},
		{"document", "bookmarkStart", "name", "mark"}, {"footnotes", "bookmarkStart", "name", "mark"},
	} {
		for _, e := range parts["word/"+list.part+".xml"].all(list.name) {
			known[list.as+" "+e.attr(list.attr)] = true
		}
	}
	for _, name := range []string{"document", "footnotes"} {
		for _, link := range parts["word/_rels/"+name+".xml.rels"].Children {
			_, isThere := parts[path.Join("word", link.attr("Target"))]
			known[name+" "+link.attr("Id")] = isThere || link.attr("TargetMode") == "External"
		}
		for _, e := range parts["word/"+name+".xml"].all("") {
			field := append(strings.Fields(e.Text), "", "")
			wanted := map[string]string{
				"pStyle": "style " + e.attr("val"), "rStyle": "style " + e.attr("val"), "tblStyle": "style " + e.attr("val"), "numId": "numId " + e.attr("val"),
				"footnoteReference": "note " + e.attr("id"), "blip": name + " " + e.attr("embed"), "svgBlip": name + " " + e.attr("embed"), "hyperlink": name + " " + e.attr("id"),
			}[e.XMLName.Local]
			if e.attr("anchor") != "" {
				wanted = "mark " + e.attr("anchor")
			} else if e.XMLName.Local == "instrText" && strings.HasSuffix(field[0], "REF") {
				wanted = "mark " + field[1]
			}
			if wanted != "" && !known[wanted] {
				t.Errorf("%s refers to the %s, which is not there", name, wanted)
			}
		}
	}
	if calls := parts["word/footnotes.xml"].all("footnoteReference"); calls != nil {
		t.Error("a footnote calls another, which Word refuses")
	}
}

func TestWordHasLiveNumbersAndRepeatedHeadings(t *testing.T) {
	_, parts := word(t, material(manuscript))
	body := parts["word/document.xml"]
	wantAll(t, body.words("instrText"), `SEQ Table \* ARABIC`, `SEQ Figure \* ARABIC`, `SEQ Equation \* ARABIC`, ` \r \h`, "NOTEREF")
	wantAll(t, body.words("t"), "Equation\u00a0(1), Table\u00a01, Table\u00a02 and Figure\u00a01 hold.", "Table 2. Typed", "Partial likelihood")
	wantAll(t, parts["word/footnotes.xml"].words("t"), "Because of 25,263.", "Outer [inner].")
	// The table of claims has two rows of headings, and the upper ones span three columns.
	at := slices.IndexFunc(body.all("tbl"), func(table *element) bool { return table.all("gridSpan") != nil })
	if at < 0 || len(body.all("tbl")[at].all("tblHeader")) != 2 || body.all("gridSpan")[0].attr("val") != "3" {
		t.Error("the table of claims lacks its spans or its repeated headings")
	}
}

func TestWordHoldsDataAsTextAndNothingElse(t *testing.T) {
	doc := material(`{{section "fit"}} {{table "labels"}} {{range .labels}}{{.label}} ${{.label}}$ {{end}}` + "\x01")
	file, parts := word(t, doc)
	if again, _ := word(t, doc); !bytes.Equal(file, again) {
		t.Error("two builds differ")
	}
	body := parts["word/document.xml"]
	wantAll(t, body.words("t"), hostileLabels...)
	wantNone(t, body.words("t"), "Secret")
	if len(body.all("hyperlink"))+len(body.all("script")) > 0 || len(parts["docProps/core.xml"].Children) != 1 {
		t.Error("the file has a link, a script, or properties besides its title")
	}
}

func TestWordReadsBackThroughPandoc(t *testing.T) {
	if _, err := exec.LookPath("pandoc"); err != nil {
		t.Skip(err)
	}
	file, _ := word(t, material(manuscript))
	pandoc := exec.CommandContext(t.Context(), "pandoc", "-f", "docx", "-t", "markdown", "--wrap=none")
	pandoc.Stdin = bytes.NewReader(file)
	text, err := pandoc.Output()
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, string(text), "# Methods", "[^1]: Because of 25,263.", "3.  three", "4.7 × 10^−8^", `\sum_{i = 1}^{n}\frac{x_{i}}{n}`, `\sqrt[3]{x}`, "](https://example.org/?a=1&b=2)")
}
