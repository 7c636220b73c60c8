package pipeline

import (
	"strings"
	"testing"

	"mkreport/stats/result"
)

func TestNotesOnALongTableRestOnAllItsRows(t *testing.T) {
	// Nothing names the columns. The fault in weight lies beyond the first rows.
	csv := "weight,stage\n1,few\n2,some\n3,many\n" + strings.Repeat("70,1\n", 3000) + "#REF!,1\n" + strings.Repeat("70,1\n", 9)
	for analyses, want := range map[string]int{"values: {n: 1}": 0, "analyses: {a: {method: summary, data: d}}": 2} {
		d, _ := valuesOf(t, "data: {d: d.csv}\n"+analyses+"\n-- d.csv --\n"+csv).Get("d")
		if notes := d.Table().Notes; len(notes) != want || want > 0 && !strings.Contains(notes[0].Text, "spreadsheet") {
			t.Errorf("%s: got the notes %q", analyses, notes)
		}
	}
}

func TestOnlyANameAsksForAnOutput(t *testing.T) {
	const spec = "data: {d: {csv: \"x,y\\n1,2\\n2,3\\n3,5\\n4,4\"}}\nanalyses: {a: {method: glm, data: d, model: y ~ x}}\n"
	for more, want := range map[string]bool{
		"# residuals": false, "abstract: The residuals are small.": false, "values: {residuals_shown: 0}": false,
		"values: {top: max(a.residuals.fitted)}": true, `abstract: '{{calc "max(a.residuals.fitted)"}}'`: true,
		"figures: {f: {kind: scatter, table: a.residuals, x: fitted, y: residual}}": true,
	} {
		a, _ := valuesOf(t, spec+more).Get("a")
		if a.Result().Has("residuals") != want {
			t.Errorf("with %s, the residuals are computed: %t", more, !want)
		}
	}
}

func valuesOf(t *testing.T, text string) *result.Result {
	t.Helper()
	s := runText(t, text, Options{})
	if s.Err != nil {
		t.Fatal(s.Err)
	}
	return s.Pages[0].Values
}
