package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mkreport/figures"
	"mkreport/internal/paper/scan"
	"mkreport/internal/report/method/catalogue"
)

func TestTheSurveyHasEveryMethodAndFigure(t *testing.T) {
	var wanted []string
	for _, m := range catalogue.All() {
		wanted = append(wanted, "method: "+m.Name)
	}
	for _, info := range figures.Kinds {
		wanted = append(wanted, "figure: "+string(info.Kind))
	}
	jobs := survey()
	for _, name := range wanted {
		if !slices.ContainsFunc(jobs, func(j job) bool { return strings.HasPrefix(j.name+" ", name+" ") }) {
			t.Errorf("there is no job %q; add a row to survey.go", name)
		}
	}
}

func TestThePaperHoldsAsManyResultsAsItsSize(t *testing.T) {
	dir := t.TempDir()
	write := paper("paper.txt", "", "%s\n\n", "")
	var texts [2][]byte
	for i := range texts {
		err := write(dir, 50)
		if texts[i], _ = os.ReadFile(filepath.Join(dir, "paper.txt")); err != nil {
			t.Fatal(err)
		}
	}
	if found, unchecked := scan.Text(string(texts[0]), scan.DefaultAlpha); len(found) != 50 || unchecked != 0 {
		t.Errorf("got %d results and %d unchecked, want 50 and 0", len(found), unchecked)
	}
	if !bytes.Equal(texts[0], texts[1]) {
		t.Error("one seed gave two papers")
	}
}

func TestAnAbsentPeerIsToldApartFromAFailure(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	b := bench{quarto: []string{"quarto"}}
	for _, j := range comparison() {
		for _, p := range j.peers {
			if _, err := b.timePeer(t.Context(), t.TempDir(), p, 1); !errors.Is(err, errAbsent) {
				t.Errorf("%s: got %v", p.name, err)
			}
		}
	}
}

func TestARatioJustUnderOneIsNotPrintedAsOne(t *testing.T) {
	for ratio, want := range map[float64]string{0.98: "0.98×", 1: "1×", 1.74: "1.7×", 9.97: "10×", 240.2: "240×"} {
		if got := times(ratio); got != want {
			t.Errorf("%v is printed as %s, want %s", ratio, got, want)
		}
	}
}
