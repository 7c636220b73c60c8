package pipeline

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNotesOnALongTableRestOnAllItsRows(t *testing.T) {
	// Nothing names the columns. The fault in weight lies beyond the first rows.
	csv := "weight,stage\n1,few\n2,some\n3,many\n" + strings.Repeat("70,1\n", 3000) + "#REF!,1\n" + strings.Repeat("70,1\n", 9)
	for analyses, want := range map[string]int{"values: {n: 1}": 0, "analyses: {a: {method: summary, data: d}}": 2} {
		dir := t.TempDir()
		for name, text := range map[string]string{"d.csv": csv, SpecFile: "data: {d: d.csv}\n" + analyses} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		studies, err := RunAll(t.Context(), []Target{{Name: "s", Path: filepath.Join(dir, SpecFile)}}, Options{})
		if err != nil {
			t.Fatal(err)
		}
		d, _ := studies[0].Pages[0].Values.Get("d")
		if notes := d.Table().Notes; len(notes) != want || want > 0 && !strings.Contains(notes[0].Text, "spreadsheet") {
			t.Errorf("%s: got the notes %q", analyses, notes)
		}
	}
}
