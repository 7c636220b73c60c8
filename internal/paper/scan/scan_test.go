package scan

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"mkreport/internal/judge/findings"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/prose"
)

type example struct{ want, text string }

func examples(t testing.TB) (all []example) {
	t.Helper()
	file, err := os.ReadFile("testdata/results.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(file)) {
		if want, text, ok := strings.Cut(strings.TrimSpace(line), " "); ok && want != "#" {
			all = append(all, example{strings.Trim(want, "0"), strings.ReplaceAll(text, "⏎", "\n")})
		}
	}
	return all
}

func signs(text string) (got string) {
	found, _ := Text(text, DefaultAlpha)
	for _, f := range found {
		got += map[verdict.Verdict]string{verdict.Matches: "+", verdict.Consistent: "+", verdict.Differs: "-"}[f.Verdict]
	}
	return got
}

func TestSpellings(t *testing.T) {
	for _, e := range examples(t) {
		if got := signs(e.text); got != e.want {
			t.Errorf("%s: got %q, want %q", e.text, got, e.want)
		}
	}
}

// A result that fits only because its p-value was not read would pass TestSpellings.
func TestWrongPDiffersInEverySpelling(t *testing.T) {
	rightP := regexp.MustCompile(`([.,·])0(36|26|16|09|15|13|04|05|18)\b`)
	changed := 0
	for _, e := range examples(t) {
		if wrong := rightP.ReplaceAllString(e.text, "${1}777"); e.want == "+" && wrong != e.text {
			changed++
			if signs(wrong) != "-" {
				t.Errorf("%s: got %q, want it to differ", wrong, signs(wrong))
			}
		}
	}
	if changed < 150 {
		t.Errorf("only %d texts were changed", changed)
	}
}

func TestFinding(t *testing.T) {
	const text = "Naps helped ($t(50) = 1.75$,\n$p = .043$), as did rest (p = .03; ps < .05)."
	found, unchecked := Text(text, DefaultAlpha)
	if len(found) != 1 || unchecked != 2 {
		t.Fatalf("%d found and %d unchecked, want 1 and 2", len(found), unchecked)
	}
	f := found[0]
	// SciPy 1.10.1: 2 * t.sf([1.75, 1.755, 1.745], 50)
	if got := f.Recomputed(); got != ".0863 (.0854 to .0871)" {
		t.Errorf("recomputed %s", got)
	}
	if text[f.Start:f.End] != "$t(50) = 1.75$,\n$p = .043$" || !f.SignificanceChanges || f.Hints[0].Kind != "one_tailed" {
		t.Errorf("%+v", f)
	}
	if found, _ := Text(text, 0.01); found[0].SignificanceChanges {
		t.Error("significance changes at .01")
	}
}

func TestStatementOnAllTestsReachesBothEndsOfALongText(t *testing.T) {
	const result = "Scores rose, t(28) = 2.20, p = .018.\n\n"
	filler := strings.Repeat("Nothing to see.\n\n", 20000)
	text := result + filler + "All tests were one-tailed. " + filler + result
	if got := signs(text); got != "++" {
		t.Errorf("got %q", got)
	}
	if found, _ := Text(text, DefaultAlpha); text[found[1].Start:found[1].End] != found[1].Text {
		t.Errorf("the last result is placed at %d", found[1].Start)
	}
}

func FuzzText(f *testing.F) {
	for _, e := range examples(f) {
		f.Add(e.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		found, _ := Text(text, DefaultAlpha)
		for _, f := range found {
			if f.Start >= f.End || utf8.ValidString(text) && !utf8.ValidString(text[f.Start:f.End]) {
				t.Errorf("a finding covers bytes %d to %d", f.Start, f.End)
			}
			f.Recomputed()
		}
		for _, n := range prose.Numbers(text) {
			if text[n.Start:n.End] == "" {
				t.Errorf("the number at %d is empty", n.Start)
			}
		}
	})
}

func BenchmarkText(b *testing.B) {
	const prose = "Participants in Study 2 read each of the passages twice, and then rated how well they had understood it. " +
		"We expected that those who had slept would recall more of the details than those who had only rested. "
	var text strings.Builder
	for all, i := examples(b), 0; text.Len() < 1<<20; i++ {
		text.WriteString(strings.Repeat(prose, 2) + all[i%len(all)].text + ".\n\n")
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		Text(text.String(), DefaultAlpha)
	}
}

func TestStatisticCutShortIsALastDigit(t *testing.T) {
	for text, want := range map[string]findings.Severity{
		"t(10) = 0.75, p = .4651": findings.LastDigit,
		"t(10) = 0.75, p = .4251": findings.Substantive,
	} {
		if found, _ := Text(text, DefaultAlpha); len(found) != 1 || found[0].Severity != want {
			t.Errorf("%s: got %+v, want the severity %v", text, found, want)
		}
	}
}
