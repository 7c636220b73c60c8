package scan

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"mkreport/internal/judge/findings"
	"mkreport/internal/paper/read"
	"mkreport/render/document"
)

func scanned(t testing.TB, content string) File {
	const name = "a.md"
	t.Helper()
	d, err := read.Parse(t.Context(), name, []byte(content), read.Options{})
	if err != nil {
		return File{Err: err}
	}
	s := scanner{File: File{Path: name}, alpha: DefaultAlpha}
	s.scan(t.Context(), d)
	return s.File
}

func tableExamples(t testing.TB) (all []example) {
	t.Helper()
	file, err := os.ReadFile("testdata/tables.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split(strings.ReplaceAll(string(file), "\r", ""), "\n# ")[1:] {
		heading, text, _ := strings.Cut(section, "\n")
		want, _, _ := strings.Cut(heading, ":")
		all = append(all, example{want, text})
	}
	return all
}

func TestTables(t *testing.T) {
	for _, e := range tableExamples(t) {
		file := scanned(t, e.text)
		var differences []string
		for _, f := range file.Results {
			if f.Unexpected {
				differences = append(differences, f.Subject+" "+f.Printed)
			}
		}
		got := strings.Join(differences, "; ")
		if got == "" {
			got = fmt.Sprint("nothing ", len(file.Results))
		}
		if got != e.want {
			t.Errorf("got %q, want %q, in%s", got, e.want, e.text)
		}
	}
}

func TestPlacesSeverityAndCoverage(t *testing.T) {
	file := scanned(t, `# Results

Sleep helped (p = .03), where p < .05 was considered significant.

Table 2. Risks

| Group | OR (95% CI) | p | Smokers (n = 13) |
|---|---|---|---|
| Men | 1.85 (1.20 to 2.85) | .005 | 2 (15.3%) |
| Women | 0.88 (0.66 to 1.17) | .001 | 4 (30.8%) |
| Old | 1.10 (0.90 to 1.34) | .35 | 5 (38.5%) |
| Young | 1.10 (0.90 to 1.34) | | 6 (46.2%) |
| All | | .2 | |

Table 3. Doses

| Drug | Dose |
|---|---|
| A | 20 |
`)
	report := Report([]File{file})
	var got []string
	for _, e := range report.WorstFirst() {
		got = append(got, fmt.Sprint(e.Line, " ", e.Section, ", ", e.Directions(), ": ", e.Severity))
	}
	for _, gap := range report.Gaps {
		got = append(got, gap.Directions()+": "+gap.Text)
	}
	want := []string{"10 Results, Table 2, row “Women”, column “p”: changes a conclusion", "9 Results, Table 2, row “Men”, column “Smokers (n = 13)”: last digit",
		"under “Results”: p = .03", "Table 2, row “All”, column “p”: .2", "Table 3: "}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if s := report.Summary(); s.Weak != 1 || *s.Scanned != (findings.Scanned{Files: 1, Unchecked: 2, Tables: 2, UncheckedTables: 1}) {
		t.Errorf("the summary is %s", s)
	}
}

func TestPatternGivesOneFinding(t *testing.T) {
	found, _ := Text(strings.Repeat("It rose, t(28) = 2.20, p = .018. ", 3), DefaultAlpha)
	if len(found) != 3 || !found[0].Unexpected || found[1].Unexpected || found[2].Unexpected || !strings.HasPrefix(found[0].Hints[1].Text, "3 results") {
		t.Errorf("%+v", found)
	}
}

func TestMethodsSectionHoldsForTheWholePaper(t *testing.T) {
	const result, statement = "# Results\n\nIt rose, t(28) = 2.20, p = .018.\n\n", "\n\nWe used a one-tailed test."
	for heading, differs := range map[string]bool{"# Methods": false, "# Pilot": true} {
		if found := scanned(t, result+heading+statement).Results; found[0].Unexpected != differs {
			t.Errorf("with %s: %s", heading, found[0].Verdict)
		}
	}
}

func TestMinusSignsMayBeLostFromAPDF(t *testing.T) {
	for page, differs := range []bool{true, false} {
		text := &document.Text{Text: "Pain fell (WMD = 4.63, 95% CI 16.07, 6.82).", Place: document.Place{Page: page}}
		s := scanner{alpha: DefaultAlpha}
		s.scan(t.Context(), &document.Document{Body: text})
		if got := len(s.Results) == 1 && s.Results[0].Unexpected; got != differs || !differs && len(s.Gaps) != 1 {
			t.Errorf("on page %d: %+v", page, s.File)
		}
	}
}

func TestOddOneOutAndEstimateOutsideItsInterval(t *testing.T) {
	found, _ := Text("It rose, b = 0.52, SE = 0.21, z = 3.48, p = .013. Risk fell, OR 3.40 (95% CI 1.15 to 2.60).", DefaultAlpha)
	if len(found) != 2 || found[0].Subject != "z" || found[1].Comparison() != "OR printed 3.40" {
		t.Errorf("%+v", found)
	}
}

func FuzzTables(f *testing.F) {
	for _, e := range tableExamples(f) {
		f.Add(e.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, finding := range scanned(t, text).Results {
			if finding.Unexpected != (finding.Severity != 0) {
				t.Errorf("%s has the severity %q", finding.Verdict, finding.Severity)
			}
			finding.Explanation()
		}
	})
}

func TestStrayColonMakesNoFraction(t *testing.T) {
	// 12 and 6 are 30% and 15% of 40.
	s := Report([]File{scanned(t, "| Event | A (n = 40) | % |\n|---|---|---|\n| Any | 12: | 30.0 |\n| Nausea | 6 | 15.0 |\n")}).Summary()
	if s.Unexpected != 0 {
		t.Errorf("%d right percentages differ", s.Unexpected)
	}
}

func TestSecondExceptionLeavesGroupsUnchecked(t *testing.T) {
	// The pooled t test of these groups gives p = .486.
	const row = "| Score | 50.0 (9.0) | 52.0 (9.0) | %s |\n"
	table := "| Mean (SD) | A (n = 20) | B (n = 20) | p |\n|---|---|---|---|\n" + strings.Repeat(fmt.Sprintf(row, "0.49"), 20)
	for exceptions, want := range map[int][2]int{1: {1, 0}, 2: {0, 2}} {
		s := Report([]File{scanned(t, table+strings.Repeat(fmt.Sprintf(row, "0.002"), exceptions))}).Summary()
		if got := [2]int{s.Unexpected, s.Unchecked}; got != want {
			t.Errorf("with %d exceptions, %v differ and are unchecked, want %v", exceptions, got, want)
		}
	}
}

func TestDoubtfulPercentageIsListedAsUnchecked(t *testing.T) {
	file := scanned(t, `| Outcome | A (n = 48) |
|---|---|
| Pregnant | 24 (50.0%) |
| Live birth | 12 (25.0%) |
| Miscarried | 6 (12.5%) |
| Twins, of live births | 3 (33.3%) |
`)
	if len(file.Results) != 3 || len(file.Gaps) != 1 || file.Gaps[0].Text != "3 (33.3%)" {
		t.Errorf("%d checked, and unchecked %+v", len(file.Results), file.Gaps)
	}
}

func TestPaddedPercentageIsOffInItsLastDigit(t *testing.T) {
	found, _ := Text("It helped 7 of 12 (58.30%). It harmed 4 of 12 (33.20%).", DefaultAlpha)
	if len(found) != 2 || found[0].Severity != findings.LastDigit || found[1].Severity != findings.Substantive {
		t.Errorf("%+v", found)
	}
}

func TestScriptsAreShownWithoutMarkup(t *testing.T) {
	file := scanned(t, "As in H~a~, z~AB~ = 1.20, p = .03, and F~(2,57)~ = 1.84, p = .017.")
	var got []string
	for _, f := range file.Results {
		got = append(got, f.Text)
	}
	if want := []string{"z(AB) = 1.20, p = .03", "F(2,57) = 1.84, p = .017"}; !slices.Equal(got, want) || file.Results[0].Before != "As in H(a), " {
		t.Errorf("got %q after %q, want %q", got, file.Results[0].Before, want)
	}
}

// Each of these once took time that grew with the square of its length.
func TestLongInputsTakeLinearTime(t *testing.T) {
	for name, text := range map[string]string{
		"questions":        "Take 5. " + strings.Repeat("Is this so? Yes it is! ", 100_000) + "Take 6.",
		"spaced thousands": "| a | b |\n|---|---|\n| x | " + strings.Repeat("1 234 ", 400_000) + "|\n",
	} {
		start := time.Now()
		if file := scanned(t, text); file.Err != nil || time.Since(start) > 20*time.Second {
			t.Errorf("%s: took %v, with the error %v", name, time.Since(start), file.Err)
		}
	}
}

func TestWholePaperMayUseAnUnnamedVariant(t *testing.T) {
	for _, c := range []struct {
		methods, result string
		differs         bool
	}{
		{"We compared the arms.", "t(28) = 1.80, p = .041", false},
		{"All tests were two-tailed.", "t(28) = 1.80, p = .041", true},
		{"We compared the arms.", "t(28) = 1.80, p = .004", true},
		{"We used Holm's correction.", "t(28) = 1.80, p = .06", true},
		{"We compared the arms.", "χ²(1) = 4.20, p = .09", false},
		{"We compared the arms.", "χ²(1) = 4.20, p = .90", true},
		{"We compared the arms.", "χ²(2) = 6.40, p = .09", true},
		{"We used Bonferroni's correction.", "F(2, 57) = 5.12, p = .027", false},
		{"We compared the arms.", "F(2, 57) = 5.12, p = .027", true},
		{"We fitted a line.", "β = .12, SE = 0.80, p = .01", false},
		{"We fitted a line.", "b = .12, SE = 0.80, p = .01", true},
	} {
		file := scanned(t, "# Methods\n\n"+c.methods+"\n\n# Results\n\nIt rose, "+c.result+".")
		if differs := len(file.Results) == 1 && file.Results[0].Unexpected; differs != c.differs || !differs && len(file.Gaps) != 1 {
			t.Errorf("%s %s: got %+v and the gaps %+v", c.methods, c.result, file.Results, file.Gaps)
		}
	}
}

func TestWholePaperShowsItsTails(t *testing.T) {
	const lone = "It rose, t(50) = 1.75, p = .043."
	for others, want := range map[string]int{
		"": 0,
		"So did sleep, t(50) = 2.10, p = .020, and mood, t(40) = 1.80, p = .040.":                               1, // one finding for the pattern
		"So did sleep, t(50) = 2.10, p = .041, mood, t(40) = 1.80, p = .079, and rest, t(30) = 2.00, p = .055.": 1,
	} {
		file := scanned(t, "# Methods\n\nWe compared the arms.\n\n# Results\n\n"+lone+" "+others)
		differing := slices.DeleteFunc(file.Results, func(f Finding) bool { return !f.Unexpected })
		if len(differing) != want || want > 0 && differing[0].Printed != ".043" {
			t.Errorf("beside %q: got %+v, want %d", others, differing, want)
		}
	}
}

func TestLevelMayReachIntoTheColumnOfP(t *testing.T) {
	file := scanned(t, `<table><tr><th>n (%)</th><th>Day (n = 100)</th><th>Night (n = 100)</th><th>p (chi-square test)</th></tr>
<tr><td colspan="3">Travel</td><td>&lt;0.001</td></tr>
<tr><td>Bus</td><td>20 (20.0)</td><td colspan="2">20 (20.0)</td></tr>
<tr><td>Car</td><td>60 (60.0)</td><td colspan="2">20 (20.0)</td></tr>
<tr><td>Train</td><td>20 (20.0)</td><td colspan="2">60 (60.0)</td></tr></table>`)
	if !slices.ContainsFunc(file.Results, func(f Finding) bool { return f.Subject == "p" && !f.Unexpected }) {
		t.Errorf("got %+v", file.Results)
	}
}
