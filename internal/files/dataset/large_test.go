package dataset

import (
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mkreport/internal/files/spelling"
	"mkreport/stats/result"
)

func onDisk(text string) Source {
	return Source{Name: "d.csv", Large: io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))}
}

func TestLargeFilesAgreeWithEncodingCSV(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	remarks := []string{"plain", "a, b", "two\nlines", `say "so"`, "\"\n\"", "é\n" + strings.Repeat("long ", 1000) + "x"}
	for _, c := range []struct {
		start string
		crlf  bool
	}{{"", false}, {"\ufeff", true}, {"sep=,\n", false}} {
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.UseCRLF = c.crlf
		want := [][]string{{"n", "remark", "x"}}
		for row := range 9000 {
			remark := remarks[random.IntN(len(remarks)-min(row%16, 1))]
			want = append(want, []string{strconv.Itoa(row), remark, strconv.Itoa(random.IntN(99))})
		}
		want[len(want)-1][0], want[len(want)-1][1] = "8999", "end"
		if err := w.WriteAll(want); err != nil {
			t.Fatal(err)
		}
		content := c.start + text.String()
		table, err := Read(t.Context(), onDisk(content), Options{Wanted: func(name string) bool { return name == "x" }})
		if err != nil || table.Len() != len(want)-1 {
			t.Fatalf("got the error %v, or another number of rows", err)
		}
		for row, cells := range want[1:] {
			for i, column := range table.Columns {
				if want := spelling.Tidy(cells[i]); column.At(row).String() != want || column.Text(row) != want {
					t.Fatalf("row %d has %v, typed %q, and not %q", row, column.At(row), column.Text(row), want)
				}
			}
		}
		wantError(t, table.Columns[2].Errorf(table.Len()-1, "here"), fmt.Sprintf("d.csv:%d: here", strings.Count(content, "\n")))
	}
}

func TestLargeFilesThatNeedConverting(t *testing.T) {
	const rows = 120_000
	text := "k,n\n" + strings.Repeat("abcdefgh,1\n", rows)
	_, err := Read(t.Context(), onDisk(text+"caf\xe9,2\n"), Options{})
	wantError(t, err, fmt.Sprint("d.csv:", rows+2), "encoding:")
	for _, content := range []string{text + "x,2\ry,3\r", utf16(text + "x,2\ny,3"), strings.ReplaceAll(text+"xxxxxxxx,2\nyyyyyyyy,3", ",", "  ")} {
		if table, err := Read(t.Context(), onDisk(content), Options{}); err != nil || table.Len() != rows+2 || table.Get("n").Text(rows+1) != "3" {
			t.Errorf("%q: got the error %v, or other rows", content[:20], err)
		}
	}
}

func TestUnwantedColumnsAreReadOnlyIfUsed(t *testing.T) {
	text := "id;x;share;late;y\n" + lines(2*leadingRecords, func(i int) string {
		late := "1"
		if i == leadingRecords+5 {
			late = "lost"
		}
		return fmt.Sprintf("p%d;1,%03d;%d%%;%s;0,5", i, i%1000, i%100, late)
	})
	whole := mustRead(t, text, Options{})
	var told []result.Note
	table := mustRead(t, text, Options{Wanted: func(name string) bool { return name == "x" }, Tell: func(_ string, notes []result.Note) { told = append(told, notes...) }})
	some := table.Select([]int{7, 3})
	for _, column := range some.Columns {
		if column.Unread() != (column.Name != "x") {
			t.Errorf("column %s is read or unread against the wish", column.Name)
		}
	}
	if got := some.Get("share").At(0).String(); got != "0.07" || !table.Get("id").Unread() {
		t.Errorf("got %s, or other columns were read with it", got)
	}
	_, err := some.Get("late").Floats()
	wantError(t, err, fmt.Sprint("d.csv:", leadingRecords+7), `"lost"`)
	if dump(table) != dump(whole) || len(told) != 1 || !slices.Equal(append(table.Notes, told...), whole.Notes) || table.Get("x").At(5).String() != "1.005" {
		t.Error("the table depends on which columns are wanted")
	}
	for _, bad := range []string{"p;1;2%;3;4;5", "Subtotal;1;2%;3;4\np1;1;2%;3;4"} {
		wantError(t, problem(read(text+bad, Options{Wanted: func(string) bool { return false }})), fmt.Sprint("d.csv:", 2*leadingRecords+2))
	}
}
