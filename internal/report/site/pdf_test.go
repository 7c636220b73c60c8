package site

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mkreport/render/document"
	"mkreport/render/html"
	"mkreport/render/tex"
)

// randomTable returns a table of so many columns, and a word from each cell that no other cell has.
func randomTable(random *rand.Rand, width int, serial *int) (table *document.Table, words []string) {
	cell := func(format string) document.Cell {
		*serial++
		words = append(words, strconv.Itoa(*serial))
		return document.TextCell(fmt.Sprintf(format, *serial))
	}
	formats := []string{"%d", "%d.25", "−%d (12.5%%)", "%d [1,204.5 to 1,310.2]", "W%dMW", "group %d of those who were followed for more than a year", "治療群 %d"}
	table = &document.Table{Keys: 1, Head: make([]document.Row, 2), Body: make([]document.Row, 1+random.IntN(4))}
	for column := 0; column < width; {
		above := cell("Model %d")
		above.ColSpan = min(1+random.IntN(3), width-column, max(column, 1))
		table.Head[0].Cells, column = append(table.Head[0].Cells, above), column+above.ColSpan
	}
	for range width {
		table.Head[1].Cells = append(table.Head[1].Cells, cell([]string{"h%d", "Mean difference %d"}[random.IntN(2)]))
		format := formats[random.IntN(len(formats))]
		for r := range table.Body {
			table.Body[r].Cells = append(table.Body[r].Cells, cell(format))
		}
	}
	table.AlignNumbers()
	return table, words
}

// needPrinting skips a test unless a PDF can be made and read.
func needPrinting(t *testing.T) {
	t.Helper()
	if _, err := FindBrowser(); err != nil {
		t.Skip(err)
	}
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip(err)
	}
}

func pdfText(t *testing.T, pdf []byte, flags ...string) string {
	t.Helper()
	reader := exec.CommandContext(t.Context(), "pdftotext", append(flags, "-", "-")...)
	reader.Stdin = bytes.NewReader(pdf)
	text, err := reader.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEveryCellReachesThePDF(t *testing.T) {
	needPrinting(t)
	random, serial := rand.New(rand.NewPCG(1, 2)), 10000
	body, wanted := document.Join(document.Blocks, document.Join(document.Paragraph, document.Plain("Prose"))), []string(nil)
	for _, width := range []int{2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 30, 60} {
		table, words := randomTable(random, width, &serial)
		body, wanted = body.Add(table), append(wanted, words...)
	}
	long, err := new(tex.Converter).Convert(strings.Repeat(`\frac{\alpha_{ij}}{1 + x^2} + \log W + `, 14)+"99999", true)
	if err != nil {
		t.Fatal(err)
	}
	body.Add(document.Join(document.Paragraph, &document.Math{Tree: long, IsDisplayed: true}))
	// A page that is not made for paper is what a reader prints from a browser.
	for _, isPaged := range []bool{true, false} {
		page, err := html.Write(&document.Document{Body: body}, html.Frame{IsPaged: isPaged})
		if err != nil {
			t.Fatal(err)
		}
		pdf, err := printPDF(t.Context(), page)
		if err != nil {
			t.Fatal(err)
		}
		heights := map[string]float64{}
		for _, box := range regexp.MustCompile(`yMin="([\d.]+)" xMax="[\d.]+" yMax="([\d.]+)">[^<]*?(\d{5}|Prose)`).FindAllStringSubmatch(pdfText(t, pdf, "-bbox"), -1) {
			top, _ := strconv.ParseFloat(box[1], 64)
			bottom, _ := strconv.ParseFloat(box[2], 64)
			heights[box[3]] = bottom - top
		}
		if heights["Prose"] < 11 {
			t.Errorf("paged %t: the text is %.1f pt high, so the whole page has shrunk", isPaged, heights["Prose"])
		}
		if heights["99999"] == 0 {
			t.Errorf("paged %t: the end of a long equation is lost", isPaged)
		}
		lost := slices.DeleteFunc(slices.Clone(wanted), func(word string) bool { return heights[word] >= 8 || !isPaged && heights[word] > 0 })
		if len(lost) > 0 {
			t.Errorf("paged %t: of %d cells, these are lost or below 8 pt: %v", isPaged, len(wanted), lost)
		}
	}
}

func TestBrowserIsSoughtWhereItIsInstalled(t *testing.T) {
	getenv := func(name string) string {
		return map[string]string{"HOME": "/Users/a", "LocalAppData": `C:\Users\a\AppData\Local`}[name]
	}
	for system, want := range map[string]string{
		"darwin":  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		"windows": `C:\Users\a\AppData\Local\Google\Chrome\Application\chrome.exe`,
	} {
		if got := browsers(system, getenv); !slices.Contains(got, want) {
			t.Errorf("%s: %s is not among %q", system, want, got)
		}
	}
}

func TestSnapGetsAFolderThatItCanRead(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	snap := filepath.Join(home, "chromium")
	if err := os.WriteFile(snap, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if dir, err := workFolder(snap); err != nil || !strings.HasPrefix(dir, filepath.Join(home, "snap", "chromium", "common")) {
		t.Errorf("got %s, %v", dir, err)
	}
}
