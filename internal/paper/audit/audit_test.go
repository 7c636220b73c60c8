package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mkreport/internal/judge/findings"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/audit/output"
)

// audited writes files to a folder, and audits paper.md against the others.
func audited(t testing.TB, files map[string]string) *Audit {
	t.Helper()
	dir := t.TempDir()
	var paths []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(files[name]), 0o644); err != nil {
			t.Fatal(err)
		}
		if name != "paper.md" {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	var results Results
	if err := results.AddFiles(t.Context(), paths, Options{}.Options); err != nil {
		t.Fatal(err)
	}
	a, err := Run(t.Context(), filepath.Join(dir, "paper.md"), &results, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func tally(a *Audit) map[verdict.Verdict]int {
	counts := map[verdict.Verdict]int{}
	for _, e := range a.Entries {
		counts[e.Verdict]++
	}
	return counts
}

const models = `model,term,estimate,std.error,p.value,conf.low,conf.high
crude,smoking,0.704059,0.319642,0.0276197,0.077572,1.330546
crude,age,-0.051153,0.031514,0.1045482,-0.112919,0.010613
adjusted,smoking,0.846402,0.408073,0.0380663,0.046594,1.646210
adjusted,age,-0.037749,0.037811,0.3181090,-0.111857,0.036359
adjusted,hypertension,1.838682,0.703245,0.0089336,0.460347,3.217017
`

func TestHintsSayWhereANumberCameFrom(t *testing.T) {
	const rest = "Crude odds rose with smoking (OR 2.02, 95% CI 1.08 to 3.78; p = .028).\n\n" +
		"Adjusted odds did not fall with age (OR 0.96, 95% CI 0.89 to 1.04; p = .32).\n\n"
	for sentence, want := range map[string]string{
		"Adjusted odds rose with hypertension (OR 6.92, 95% CI 1.58 to 24.95; p = .009).": "transposed",
		"Adjusted odds rose with hypertension (OR 2.33, 95% CI 1.58 to 24.95; p = .009).": "another_row",
		"Crude odds fell with age (OR 0.95, 95% CI 0.89 to 1.01; p = .318).":              "another_model",
		"Adjusted odds rose with hypertension (OR 6.01, 95% CI 1.49 to 23.80; p = .011).": "stale",
		"The adjusted coefficient of smoking was b = −0.846 (SE 0.408, p = .038).":        "sign",
	} {
		entries := audited(t, map[string]string{"paper.md": rest + sentence, "models.csv": models}).Entries
		at := slices.IndexFunc(entries, func(e findings.Entry) bool { return e.Verdict == verdict.Differs })
		if at < 0 || len(entries[at].Hints) == 0 || entries[at].Hints[0].Kind != want {
			t.Errorf("%s: want the hint %s, but got %+v", sentence, want, entries[max(at, 8):])
		}
	}
}

func TestResultsAreReadAsAuthorsPutThem(t *testing.T) {
	for _, sentence := range []string{
		"The crude log odds were 0.051 lower for each year of age (95% CI −0.011 to 0.113; p = .10).",
		"Per 10 years of age, the crude OR was 0.60 (95% CI 0.32 to 1.11; p = .10).",
		"The crude odds with smoking were 102% higher (95% CI 8% to 278%; p = .028).",
	} {
		a := audited(t, map[string]string{"paper.md": "Adjusted odds rose with hypertension (OR 6.29, 95% CI 1.58 to 24.95; p = .009).\n\n" + sentence, "models.csv": models})
		if counts := tally(a); counts[verdict.Matches] != 8 {
			t.Errorf("%s: the verdicts are %v", sentence, counts)
		}
	}
}

func TestATableMayGiveAResultInTwoForms(t *testing.T) {
	const table = `
| Term | B | SE | Factor | p |
|---|---|---|---|---|
| Smoking | 0.846 | 0.408 | 2.331 | .038 |
| Age | −0.038 | 0.038 | 0.936 | .318 |
| Hypertension | 1.839 | 0.703 | 6.288 | .009 |
`
	a := audited(t, map[string]string{"paper.md": table, "models.csv": models})
	if counts := tally(a); counts[verdict.Matches] != 11 || a.Entries[6].Verdict != verdict.Differs {
		t.Errorf("the verdicts are %v, and 0.936 is %s", counts, a.Entries[6].Verdict)
	}
}

func TestLikeResultsAreNotTakenForEarlierOnes(t *testing.T) {
	const crude = "Crude odds rose with smoking (OR 2.02, 95% CI 1.08 to 3.78; p = .028), but not with age (OR 0.95, 95% CI 0.89 to 1.01; p = .10).\n\n"
	onlyCrude, _, _ := strings.Cut(models, "adjusted")
	for _, sentence := range []string{
		"# Abstract\n\nAdjusted odds rose with smoking (OR 2.33, 95% CI 1.05 to 5.19; p = .038).",
		"When twins were excluded, the OR for smoking was 2.11 (95% CI 1.10 to 4.05).",
		"The crude OR for smoking was 2.02 ± 0.65.",
		"The crude OR of not smoking was 0.49 (p = .028).",
		"A Danish cohort gave an OR for smoking of 2.11 (95% CI 1.10 to 4.05).",
	} {
		if counts := tally(audited(t, map[string]string{"paper.md": crude + sentence, "models.csv": onlyCrude})); counts[verdict.Differs] > 0 || counts[verdict.Matches] < 8 {
			t.Errorf("%s: the verdicts are %v", sentence, counts)
		}
	}
}

func TestAMissingModelIsNotItsNeighbourMistyped(t *testing.T) {
	a := audited(t, map[string]string{"paper.md": `
| Term | OLS | Poisson | Negative binomial |
|---|---|---|---|
| Coinsurance | −0.208 | −0.071 | −0.070 |
| Deductible | −0.757 | −0.265 | −0.249 |
| Limitation | 1.058 | 0.267 | 0.261 |
| Disease | 0.125 | 0.035 | 0.039 |
`, "models.csv": "model,term,estimate,se\nols,coinsurance,-0.2080,0.0160\nols,deductible,-0.7570,0.0709\nols,limitation,1.0577,0.1311\nols,disease,0.1249,0.0062\n" +
		"poisson,coinsurance,-0.0712,0.0058\npoisson,deductible,-0.2651,0.0268\npoisson,limitation,0.2674,0.0334\npoisson,disease,0.0348,0.0015\n"})
	if counts := tally(a); counts[verdict.Differs] > 0 || counts[verdict.Matches] != 8 {
		t.Errorf("the verdicts are %v", counts)
	}
}

func TestATotalIsNoGroupMistyped(t *testing.T) {
	a := audited(t, map[string]string{
		"groups.csv": "group,n,age_mean,age_sd\nuntreated,2643,54.1372,12.9113\ntreated,339,62.5419,9.9275\n",
		"paper.md":   "Of 2982 women, 339 were treated. Their mean age was 62.5 (SD 9.9), against 54.1 (SD 12.9) in the untreated.",
	})
	if e := a.Entries[0]; e.Verdict != verdict.Untraced {
		t.Errorf("the total is %+v", e)
	}
}

func TestANumberFromTheNextRowDoesNotPass(t *testing.T) {
	a := audited(t, map[string]string{
		"use.csv":  "region,n,share\nnorth,530,0.250943\neast,356,0.460674\nsouth,305,0.481967\nwest,743,0.423956\n",
		"paper.md": "Of the 743 women in the west, 42.4% used it. Use was highest in the south (46.1%).",
	})
	if got := a.Entries[2].Verdict; got == verdict.Matches || a.Entries[1].Verdict != verdict.Matches {
		t.Errorf("46.1%% %s, and 42.4%% %s", got, a.Entries[1].Verdict)
	}
}

func TestOneResultTwiceInAPhraseDoesNotPass(t *testing.T) {
	a := audited(t, map[string]string{"models.csv": models, "paper.md": "Adjusted odds rose with hypertension (OR 6.29, 95% CI 1.58 to 24.95; p = .009).\n\n" +
		"Crude odds rose with smoking (OR 3.78, 95% CI 1.08 to 3.78; p = .028)."})
	if got := a.Entries[4].Verdict; got == verdict.Matches {
		t.Errorf("the estimate %s", got)
	}
}

func TestAGapInPointsNeedsNoSign(t *testing.T) {
	a := audited(t, map[string]string{"models.csv": models, "paper.md": "Crude odds rose with smoking (OR 2.02, 95% CI 1.08 to 3.78; p = .028).\n\n" +
		"A year of age accounts for 5.1 log points (p = .105)."})
	if counts := tally(a); counts[verdict.Matches] != 6 {
		t.Errorf("the verdicts are %v", counts)
	}
}

func TestRoundedOutputGainsNoDigit(t *testing.T) {
	a := audited(t, map[string]string{"means.csv": "group,mean,sd\nold,7.28,1.93512\n", "paper.md": "The mean in the old group was 7.82 (SD 1.94)."})
	if got := a.Entries[0].Recomputed() + " " + a.Entries[1].Recomputed(); got != "7.28 1.935" {
		t.Errorf("the results are shown as %s", got)
	}
}

func TestWordsAloneAccuseNoCount(t *testing.T) {
	a := audited(t, map[string]string{
		"columns.csv": "column,n,missing,mean,sd\nglucose,236,0,8.1342,0.9217\nweight,231,5,84.2173,14.3321\n",
		"paper.md":    "Mean glucose was 8.13 (SD 0.92), and mean weight 84.2 (SD 14.3).\n\nLeft out for a missing value in glucose at six months: 21 of 236 rows.",
	})
	if counts := tally(a); counts[verdict.Differs] > 0 || counts[verdict.Matches] < 4 {
		t.Errorf("the verdicts are %v", counts)
	}
}

func FuzzManuscript(f *testing.F) {
	f.Add("Odds rose (OR 2.02, 95% CI 1.08 to 3.78; *F*(2,157) = 1 200, p < .028), by 5 ± 2 per 10 years.\n\n| A | B (n = 4) |\n|-|-|\n| x | 0.85 (1–2) |\n| | (0.41) |\n")
	f.Add("It fell by 5%–9% (F~2,57~ = 4.1; t~1.5~ = 2; P = .2 for trend), in 3/4 of the 26 weeks.")
	var results Results
	file, err := output.Parse(f.Context(), "models.csv", []byte(models), Options{}.Options)
	if err := errors.Join(err, results.add("models.csv", file.Blocks, nil)); err != nil {
		f.Fatal(err)
	}
	path := filepath.Join(f.TempDir(), "paper.md")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if a, err := Run(t.Context(), path, &results, Options{}); err == nil {
			if err := errors.Join(a.WriteHTML(io.Discard), findings.WriteJSON(io.Discard, a.Report)); err != nil {
				t.Error(err)
			}
		}
	})
}

// TestRecordsAreNeitherResultsNorQuoted plants markers in records of each format.
// The manuscript types one record's weight, and is one digit off another's.
func TestRecordsAreNeitherResultsNorQuoted(t *testing.T) {
	for _, count := range []int{4, 12, 300} {
		var table, printed strings.Builder
		table.WriteString("name,weight,height,p\n")
		printed.WriteString("> people\n           name   weight  height\n")
		var list []map[string]any
		byName := map[string]any{}
		for i := range count {
			name, weight := "Zq"+string(rune('a'+i%26))+string(rune('a'+i/26))+"marker", fmt.Sprintf("%.3f", 71.317+1.01*float64(i))
			fmt.Fprintf(&table, "%s,%s,%d,0.5\n", name, weight, 150+i%40)
			fmt.Fprintf(&printed, "%-4d %10s %8s %7d\n", i+1, name, weight, 150+i%40)
			list = append(list, map[string]any{"name": name, "weight": json.Number(weight), "height": 150 + i%40})
			byName[name] = map[string]any{"weight": json.Number(weight), "height": 150 + i%40}
		}
		asList, _ := json.Marshal(list)
		asLines := strings.ReplaceAll(strings.Trim(string(asList), "[]"), "},", "}\n")
		asObject, _ := json.Marshal(byName)
		for name, content := range map[string]string{"a.csv": table.String(), "b.log": printed.String(), "c.json": string(asList), "d.json": string(asObject), "e.txt": table.String(), "f.jsonl": asLines, "g.dat": printed.String()} {
			a := audited(t, map[string]string{name: content, "models.csv": models, "paper.md": "Crude odds rose with smoking (OR 2.02, 95% CI 1.08 to 3.78; p = .028).\n\n" +
				"The weight was 71.317 kg, against a weight of 72.328 kg."})
			var out bytes.Buffer
			for _, err := range []error{a.WriteText(&out), a.WriteHTML(&out), findings.WriteJSON(&out, a.Report)} {
				if err != nil {
					t.Fatal(err)
				}
			}
			if counts := tally(a); counts[verdict.Untraced] != 2 || strings.Contains(out.String(), "marker") || strings.Contains(out.String(), "72.327") {
				t.Errorf("%d records in %s are used or quoted: %+v", count, name, a.Entries[4:])
			}
		}
	}
}

// Each of these has something that a table of results has too.
func TestRecordsWithStatisticsAreNotQuoted(t *testing.T) {
	for _, c := range []struct {
		file, head, line, foot string
		count                  int
	}{
		{"p.csv", "who,age,weight,height,p_value\n", "%s,41,%.2f,170,0.0312\n", "", 40},
		{"share.csv", "who,age,weight,height,errors\n", "%s,41,%.2f,170,11 (22%%)\n", "", 40},
		{"short.csv", "name,age,weight,height,hr_min,hr_max\n", "%s,41,%.2f,170,55,140\n", "", 6},
		{"predicted.csv", ",fit,lwr,upr\n", "%s,%.2f,50.125,140.375\n", "", 40},
		{"loop.log", "", "%s: age = 63, weight = %.2f, z = -0.49\n", "", 40},
		{"gap.json", "{", `"%s": {"age": 41, "weight": %.2f, "height": 170},`, `"last": {"age": 52, "height": 181}, "n": 41}`, 40},
		{"nested.json", "{", `"%s": {"baseline": {"age": 41, "weight": %.2f}},`, `"last": {"baseline": {"age": 52}}}`, 40},
	} {
		content := c.head
		for i := range c.count {
			content += fmt.Sprintf(c.line, "Zq"+string(rune('a'+i%26))+string(rune('a'+i/26))+"marker", 71.37+3.01*float64(i))
		}
		a := audited(t, map[string]string{c.file: content + c.foot, "models.csv": models, "paper.md": opening + "One participant, aged 41, had a weight of 74.83 kg."})
		var out bytes.Buffer
		if err := a.WriteText(&out); err != nil || strings.Contains(out.String(), "marker") || strings.Contains(out.String(), "74.38") {
			t.Error(c.file, err, out.String())
		}
	}
}
