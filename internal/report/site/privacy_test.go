package site

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"mkreport/internal/report/method/catalogue"
	"mkreport/internal/report/pipeline"
	page "mkreport/render/html"
)

// planted is a dataset with the columns that the methods' examples use, in which
// every label and every measurement is a marker that occurs nowhere else.
type planted struct {
	csv string
	// markers are all of them, and telling are those that mkreport must never print unasked.
	markers, telling []string
}

func plant(random *rand.Rand) (p planted) {
	const rows = 60
	word := func() string {
		letters := make([]byte, 7)
		for i := range letters {
			letters[i] = byte('a' + random.IntN(26))
		}
		return "zq" + string(letters)
	}
	// Labels are spelt in each of the ways that a screen must tell from prose.
	label := func() string {
		label := []string{word(), strings.ToUpper(word()), word() + " " + word(), word() + strconv.Itoa(random.IntN(99))}[random.IntN(4)]
		p.markers = append(p.markers, label)
		return label
	}
	number := func(x float64) string {
		text := fmt.Sprintf("%.2f%d7", x, 1000+random.IntN(9000))
		p.markers = append(p.markers, strings.TrimPrefix(text, "-"))
		return text
	}
	arms, sites, outcomes := []string{label(), label()}, []string{label(), label(), label()}, []string{label(), label()}
	var csv strings.Builder
	csv.WriteString("y,x,dose,arm,site,outcome,time,event,count,who,code,born\n")
	var who, born string
	for i := range rows {
		if i%3 == 0 {
			who, born = label(), fmt.Sprintf("%d-%02d-%02d", 1940+i, 1+random.IntN(12), 1+random.IntN(28))
			p.markers, p.telling = append(p.markers, born), append(p.telling, who, born)
		}
		code, x := strconv.Itoa(1e9+10*random.IntN(8e8)+1+random.IntN(9)), random.NormFloat64()
		p.markers, p.telling = append(p.markers, code), append(p.telling, code)
		fmt.Fprintf(&csv, "%s,%s,%v,%s,%s,%s,%s,%d,%d,%s,%s,%s\n", number(x+random.NormFloat64()), number(x), []float64{0.5, 1, 2}[i%3], arms[i%2],
			sites[i/20], outcomes[random.IntN(2)], number(1+9*random.ExpFloat64()), random.IntN(2), random.IntN(6), who, code, born)
	}
	p.csv = csv.String()
	return p
}

// routes are analyses and datasets that carry labels or cells further than the methods' examples do.
var routes = []string{
	"analyses: {a: {method: glm, data: d, model: y ~ x + who}}",
	"analyses: {a: {method: glm, data: d, model: y ~ arm * site}}",
	"analyses: {fit: {method: glm, data: d, model: y ~ x + who}, a: {method: means, fit: fit, by: who, compare: reference}}",
	"analyses: {fit: {method: glm, data: d, model: y ~ x + who}, a: {method: means, fit: fit, by: x, within: who, at: {x: [0, 1]}}}",
	"analyses: {fit: {method: glm, data: d, model: y ~ x}, a: {method: subgroups, fit: fit, term: x, by: [who, site]}}",
	"analyses: {a: {method: glm, data: d, model: y ~ x + who, one_at_a_time: true}}",
	"analyses: {a: {method: summary, data: d}}",
	"analyses: {a: {method: summary, data: d, by: who, columns: [y, site, code], compare: tests}}",
	"analyses: {a: {method: independence, data: d, rows: arm, columns: who}}",
	"analyses: {a: {method: rank_test, data: d, value: code, by: who}}",
	"analyses: {a: {method: kaplan_meier, data: d, time: time, event: event, by: who}}",
	"analyses: {a: {method: t_test, data: d, where: site == s, value: y, mean: 0, sweep: {s: d.site}}}",
	"analyses: {a: {method: formula, define: {top: max(d.code), name: first(d.who), low: min(d.y)}}}",
	"analyses: {a: {method: rank_test, data: d, value: y, by: born}}",
	"analyses: {a: {method: mixed, data: d, model: y ~ arm + (1 | who)}}",
	"analyses: {a: {method: anova, data: d, value: y, subject: who, within: [arm]}}",
	"analyses: {f: {method: glm, data: d, model: y ~ who + arm}, a: {method: means, fit: f, by: who, compare: reference}, b: {method: means, fit: f, by: arm, compare: pairs}}",
	"analyses: {f: {method: glm, data: d, model: y ~ x}, a: {method: subgroups, fit: f, term: x, by: [site, who]}}",
	"analyses: {a: {method: cox, data: d, time: time, event: event, model: site + arm, cluster: who, one_at_a_time: true}}",
	"  m: {from: d, where: count > 2, group: [who], summarise: {top: max(code)}}\n  j: {from: d, join: {table: m, on: who, unmatched: drop}}\nanalyses: {a: {method: summary, data: j, by: arm}}",
	"  u: {from: d, select: [code, y]}\n  k: {from: g, derive: {cell: 'u[max(u.code)].y'}}\nanalyses: {g: {method: formula, define: {one: 1}, sweep: {i: [1, 2]}}}",
	"values: {a: max(d.code), b: last(d.who), c: 'sum(d.who == \"PERSON\")'}",
	"  a: {from: d, group: [who], summarise: {top: max(y)}}",
	"  a: {from: d, where: who != \"PERSON\", select: [y]}\nvalues: {m: mean(a.y)}",
	"  m: {from: d, group: [who, arm], summarise: {y: mean(y)}}\n  w: {from: m, wider: {names: who, values: y}}\nanalyses: {a: {method: summary, data: w}}",
}

var (
	embedded = regexp.MustCompile(`data:text/csv[^,]*,[^"]*`)
	// unseen matches what a reader of an HTML page does not see, and the notes.
	unseen = regexp.MustCompile(`(?s)<style>.*?</style>|<section class="closing provenance">.*|<div class="callout note".*?</div>|<[^>]*>`)
)

// unpacked returns a file's text, or that of a Word file's parts.
func unpacked(content []byte) string {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return string(content)
	}
	var all []byte
	for _, file := range archive.File {
		part, _ := fs.ReadFile(archive, file.Name) // the archive was just written
		all = append(all, part...)
	}
	return string(all)
}

// runStudy runs a study on the file d.csv.
func runStudy(t *testing.T, spec, report, csv string) []*pipeline.Study {
	t.Helper()
	dir := t.TempDir()
	put(t, filepath.Join(dir, "d.csv"), csv)
	put(t, filepath.Join(dir, pipeline.SpecFile), spec)
	if report != "" {
		put(t, filepath.Join(dir, "report.md"), report)
	}
	studies, err := pipeline.RunAll(t.Context(), []pipeline.Target{{Name: "s", Path: filepath.Join(dir, pipeline.SpecFile)}}, pipeline.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, spec)
	}
	return studies
}

// publish returns the text that the study's page shows, and all that its files
// hold in any format. For a PDF that is the page which the browser is given.
func publish(t *testing.T, spec, report, csv string) (shown, everything string) {
	t.Helper()
	studies := runStudy(t, spec, report, csv)
	paged, err := studies[0].Pages[0].HTML(page.Frame{IsPaged: true})
	everything = html.UnescapeString(string(paged))
	var mutex sync.Mutex
	for _, format := range []Format{HTML, Markdown, Word} {
		if err != nil {
			break
		}
		err = Site{Studies: studies, Format: format, Figures: []FigureFormat{SVG}}.Each(t.Context(), func(file File) error {
			mutex.Lock()
			defer mutex.Unlock()
			everything += html.UnescapeString(unpacked(file.Bytes))
			if path.Ext(file.Path) == ".html" {
				shown = html.UnescapeString(unseen.ReplaceAllString(string(file.Bytes), " "))
			}
			return nil
		})
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, spec)
	}
	for _, address := range embedded.FindAllString(everything, -1) {
		_, content, _ := strings.Cut(address, ",")
		decoded, _ := base64.StdEncoding.DecodeString(content)
		unescaped, _ := url.PathUnescape(content)
		everything += string(decoded) + unescaped
	}
	return strings.Join(strings.Fields(shown), " "), regexp.MustCompile(`(\d),(\d{3}),(\d{3}),(\d{3})\b`).ReplaceAllString(everything, "$1$2$3$4")
}

// isRounded reports whether a number is shown to three digits or more.
func isRounded(shown, marker string) bool {
	x, err := strconv.ParseFloat(marker, 64)
	for digits := 3; err == nil && digits < len(marker); digits++ {
		if strings.Contains(shown, strconv.FormatFloat(x, 'g', digits, 64)) {
			return true
		}
	}
	return false
}

func TestAMarkerLeavesOnlyWhereThePageShowsIt(t *testing.T) {
	cases := append([]string(nil), routes...)
	for _, m := range catalogue.All() {
		// The other examples use no records, or spell labels of their own.
		if strings.Contains(m.Example, "data: d") && !strings.Contains(m.Example, `"`) {
			cases = append(cases, "analyses:\n  a: "+m.Example)
		}
	}
	for seed, analyses := range cases {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			p := plant(rand.New(rand.NewPCG(uint64(seed), 1)))
			spec := "data:\n  d: d.csv\n" + strings.ReplaceAll(analyses, "PERSON", p.telling[0])
			_, silent := publish(t, spec, "Nothing to see.", p.csv)
			shown, builtIn := publish(t, spec, "", p.csv)
			for _, marker := range p.markers {
				if strings.Contains(silent, marker) {
					at := strings.Index(silent, marker)
					t.Fatalf("%s leaves a page that shows nothing, in %q:\n%s", marker, silent[max(at-80, 0):min(at+40, len(silent))], spec)
				}
				if strings.Contains(builtIn, marker) && !strings.Contains(shown, marker) && !isRounded(shown, marker) {
					t.Fatalf("%s leaves unseen with the built-in report:\n%s", marker, spec)
				}
			}
			for _, marker := range p.telling {
				if strings.Contains(builtIn, marker) {
					t.Fatalf("the built-in report prints %s:\n%s", marker, spec)
				}
			}
		})
	}
}

// The page has a figure and a sentence with some markers, and its analyses hold
// many more. Finding the former shows that the search can read each format.
func TestEachFileHoldsTheShownMarkersAndNoOthers(t *testing.T) {
	p := plant(rand.New(rand.NewPCG(3, 4)))
	arm := p.markers[0]
	studies := runStudy(t, `data: {d: d.csv}
analyses:
  a: {method: glm, data: d, model: y ~ x + who + site}
  b: {method: t_test, data: d, value: y, by: arm}
  c: {method: rank_test, data: d, value: code, by: born}`, "{{inline \"a\" \"x\"}}, {{inline \"c\"}}, {{calc `sum(d.arm == \""+arm+"\")`}} in "+arm+".\n\n{{figure \"b\"}}", p.csv)
	for _, format := range []Format{HTML, Markdown, Word, PDF} {
		t.Run(string(format), func(t *testing.T) {
			if format == PDF {
				needPrinting(t)
			}
			err := Site{Studies: studies, Format: format, Figures: []FigureFormat{SVG, PNG}}.Each(t.Context(), func(file File) error {
				text := unpacked(file.Bytes)
				if path.Ext(file.Path) == ".pdf" {
					text += pdfText(t, file.Bytes)
				}
				if extension := path.Ext(file.Path); extension != ".png" && extension != ".csv" && !strings.Contains(text, strings.Fields(arm)[0]) {
					t.Errorf("%s lacks the label that the page shows", file.Path)
				}
				for _, marker := range p.markers[2:] {
					if strings.Contains(text, strings.Fields(marker)[0]) {
						t.Errorf("%s holds %s", file.Path, marker)
					}
				}
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

func TestWhatThePageShowsIsPublished(t *testing.T) {
	p := plant(rand.New(rand.NewPCG(1, 2)))
	spec := "data: {d: d.csv}\nanalyses: {a: {method: glm, data: d, model: y ~ x + who}}"
	second := max(p.telling[0], p.telling[5]) // which is not the reference level
	_, everything := publish(t, spec, fmt.Sprintf("{{calc `a.coefficients[\"who=%s\"].estimate`}} for %[1]s.", second), p.csv)
	for _, row := range []string{`"term": "x"`, `"term": "who=` + second + `"`, "who=" + second + ","} {
		if !strings.Contains(everything, row) {
			t.Errorf("the JSON or the download lacks %s", row)
		}
	}
}

func TestATableOfALogisticModelSaysWhatItsEventIs(t *testing.T) {
	csv := "x,fell\n" + strings.Repeat("1,never\n2,often\n3,never\n4,often\n5,often\n", 4)
	spec := "data: {d: d.csv}\nanalyses: {a: {method: glm, data: d, model: fell ~ x, family: binomial}}"
	if page, _ := publish(t, spec, `{{table "a"}}`, csv); !strings.Contains(page, "often") || strings.Contains(page, "withheld") {
		t.Errorf("the table does not name its event:\n%s", page)
	}
	if page, everything := publish(t, spec, `{{.a.p}}`, csv); strings.Contains(everything, "often") || strings.Contains(page, "withheld") {
		t.Errorf("a page with no table speaks of the event:\n%s", page)
	}
}
