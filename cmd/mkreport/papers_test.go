package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"

	"mkreport/internal/judge/verdict"
)

// madeUpFiles returns text files with the columns that the recipes name.
func madeUpFiles() map[string]string {
	r := rand.New(rand.NewPCG(1, 1))
	table := func(header string, rows int, row func(i int) string) string {
		lines := []string{header}
		for i := range rows {
			lines = append(lines, row(i+1))
		}
		return strings.Join(lines, "\n")
	}
	ratings := func(first int) string {
		return table("id,MP_plausible,MP_implausible,AC_plausible,AC_implausible", 20, func(i int) string {
			return fmt.Sprintf("%d,%d,%d,%d,%d", first+i, 50+r.IntN(50), 40+r.IntN(50), 30+r.IntN(50), r.IntN(70))
		})
	}
	return map[string]string{
		"baseline.csv": table("PatID,rx,age,sex,nodes,randomised", 120, func(i int) string {
			return fmt.Sprintf("%d,%s,%d,%s,%d,2010-03-%02d", i, []string{"drug", "placebo"}[i%2], 40+r.IntN(40), []string{"F", "M"}[r.IntN(2)], r.IntN(12), 1+r.IntN(28))
		}),
		"followup.csv": table("Patient ID,Last contact,Vital status", 120, func(i int) string {
			return fmt.Sprintf("%d,%d-%02d-15,%s", 121-i, 2011+r.IntN(7), 1+r.IntN(12), []string{"Alive", "Dead"}[r.IntN(2)])
		}),
		"deductive.csv":     ratings(0),
		"probabilistic.csv": ratings(100),
		"extraction.csv": table("Study,Year,Responders (hypericum),N (hypericum),Responders (placebo),N (placebo),Major depression", 12, func(i int) string {
			return fmt.Sprintf("Trial %c,%d,%d,%d,%d,%d,%s", 'A'+i, 1990+i, 20+r.IntN(20), 50+r.IntN(30), 8+r.IntN(15), 50+r.IntN(30), []string{"no", "yes"}[i%2])
		}),
		"innovation.csv": table("firm,year,cites,inst,sales", 300, func(i int) string {
			return fmt.Sprintf("%d,%d,%d,%.2f,%d", 1+i%60, 1991+(i-1)/60, r.IntN(200), r.Float64(), 10+r.IntN(900))
		}),
	}
}

// TestPaperRecipes takes each recipe of the manual to Word, and audits that against its study.
func TestPaperRecipes(t *testing.T) {
	var studies, reports []string
	walkMarkdown(t, filepath.Join(repository, "docs", "papers.md"), func(node ast.Node, source []byte) {
		if block, ok := node.(*ast.FencedCodeBlock); ok && string(block.Language(source)) == "yaml" {
			studies = append(studies, string(block.Lines().Value(source)))
		} else if ok {
			reports = append(reports, string(block.Lines().Value(source)))
		}
	})
	if len(studies) != 4 || len(reports) != 4 {
		t.Fatalf("found %d studies and %d reports, want four of each", len(studies), len(reports))
	}
	for i, study := range studies {
		dir, files := filepath.Join(t.TempDir(), "paper"), madeUpFiles()
		files["study.yaml"], files["report.md"] = regexp.MustCompile(`\.(xlsx|sav|dta)\b`).ReplaceAllString(study, ".csv"), reports[i]
		if err := os.Mkdir(dir, 0o755); err != nil {
			t.Fatal(err)
		}
		for name, content := range files {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		var output bytes.Buffer
		site := t.TempDir()
		if run(t.Context(), []string{"build", dir, "--format", "docx", "-o", site}, &output, &output) != statusOK {
			t.Fatalf("recipe %d: %s", i+1, &output)
		}
		numbers, status := auditOf(t, filepath.Join(site, "paper.docx"), dir)
		if status != statusOK || !slices.ContainsFunc(numbers, func(n auditedNumber) bool { return n.Verdict == verdict.Matches }) {
			t.Errorf("recipe %d: the audit exits %d with %+v", i+1, status, numbers)
		}
	}
}
