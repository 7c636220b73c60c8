package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mkreport/internal/files/office"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/flow"
	"mkreport/internal/paper/read"
	"mkreport/render/document"
)

type auditedNumber struct {
	Place, Printed, Text, Source string
	Verdict                      verdict.Verdict
}

func auditOf(t *testing.T, manuscript, study string) (numbers []auditedNumber, status int) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	status = run(t.Context(), []string{"audit", manuscript, "--against", study, "--format", "json"}, &stdout, &stderr)
	var report struct{ Claims []auditedNumber }
	if err := json.Unmarshal(stdout.Bytes(), &report); err != nil {
		t.Fatal(err, stderr.String())
	}
	return report.Claims, status
}

var auditSeeds = flag.Uint64("audit-seeds", 2, "how many times the round trip changes ten numbers of each example")

// TestAuditRoundTrip builds each example as Word and audits it against its study.
// It then changes ten of the numbers that matched. Those must differ, and no others.
func TestAuditRoundTrip(t *testing.T) {
	for _, name := range []string{"trial", "survey", "bcg", "recall"} {
		t.Run(name, func(t *testing.T) {
			dir, study := t.TempDir(), filepath.Join(repository, "reports", name)
			var output bytes.Buffer
			if run(t.Context(), []string{"build", study, "--format", "docx", "-o", dir}, &output, &output) != statusOK {
				t.Fatal(output.String())
			}
			built, edited := filepath.Join(dir, name+".docx"), filepath.Join(dir, "edited.docx")
			before, status := auditOf(t, built, study)
			matched := slices.DeleteFunc(slices.Clone(before), func(n auditedNumber) bool { return n.Verdict != verdict.Matches })
			if status != statusOK || 4*len(matched) < 3*len(before) {
				t.Fatalf("exit status %d, and %d of %d numbers match: %+v", status, len(matched), len(before), before)
			}
			found := 0
			for seed := range *auditSeeds {
				changed := changeNumbers(t, built, edited, matched, seed)
				after, _ := auditOf(t, edited, study)
				for _, n := range after {
					key := n.Place + " " + n.Printed
					if changed[key] && n.Verdict == verdict.Differs {
						found++
						delete(changed, key)
					} else if n.Verdict == verdict.Differs {
						t.Errorf("seed %d: a right number differs: %+v", seed, n)
					}
				}
				if len(changed) > 0 {
					t.Errorf("seed %d: these changes are not found: %v", seed, changed)
				}
			}
			t.Logf("%d of %d numbers match, and %d of %d that were changed differ", len(matched), len(before), found, 10**auditSeeds)
		})
	}
}

// changeNumbers copies a Word file with ten numbers changed by a few per cent, and returns
// each one's place and new text. It takes only those that their paragraph holds once.
func changeNumbers(t *testing.T, path, target string, numbers []auditedNumber, seed uint64) map[string]bool {
	const count = 10
	t.Helper()
	d, err := read.Read(t.Context(), path, read.Options{})
	if err != nil {
		t.Fatal(err)
	}
	random, changed := rand.New(rand.NewPCG(seed, 2)), map[string]bool{}
	editWord(t, path, target, func(body []byte) {
		digitsOf, offsets := regexp.MustCompile(`[\d.]+`), digitOffsets(d)
		for _, i := range random.Perm(len(numbers)) {
			n := numbers[i]
			digits := digitsOf.FindString(n.Printed)
			at := offsets[n.Place+" "+digits]
			if len(changed) == count || len(at) != 1 || strings.Contains(n.Printed, "<") || !bytes.HasPrefix(body[at[0]:], []byte(digits)) {
				continue
			}
			whole, _ := strconv.Atoi(strings.Replace(digits, ".", "", 1))
			other := fmt.Sprintf("%0*d", len(strings.Replace(digits, ".", "", 1)), whole+(2*random.IntN(2)-1)*max(1, whole*(2+random.IntN(10))/100))
			if point := strings.IndexByte(digits, '.'); point >= 0 {
				other = other[:point] + "." + other[point:]
			}
			key := n.Place + " " + strings.Replace(n.Printed, digits, other, 1)
			if !changed[key] && len(other) == len(digits) && other[0] != '-' && (other[0] == '0') == (digits[0] == '0') && offsets[n.Place+" "+other] == nil {
				copy(body[at[0]:], other)
				changed[key] = true
			}
		}
	})
	if len(changed) != count {
		t.Fatalf("only %d numbers could be changed", len(changed))
	}
	return changed
}

// digitOffsets lists where each run of digits stands in a Word file, by its paragraph and text.
func digitOffsets(d *document.Document) map[string][]int {
	flows := []*flow.Flow{flow.Of(d)}
	for _, table := range flows[0].Tables {
		for _, row := range slices.Concat(table.Head, table.Body) {
			for _, cell := range row.Cells {
				flows = append(flows, flow.Within(cell.Content))
			}
		}
	}
	offsets, digits := map[string][]int{}, regexp.MustCompile(`\d*\.?\d+`)
	for _, text := range flows {
		for _, match := range digits.FindAllStringIndex(text.Text, -1) {
			place := text.Place(match[0])
			key := place.String() + " " + text.Text[match[0]:match[1]]
			offsets[key] = append(offsets[key], place.Offset)
		}
	}
	return offsets
}

// editWord copies a Word file, with its main part changed in place.
func editWord(t *testing.T, path, target string, edit func(body []byte)) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	file, err := office.Open(content, nil)
	if err != nil {
		t.Fatal(err)
	}
	var parts []office.Part
	for _, name := range file.Names() {
		part, err := file.Read(name)
		if err != nil {
			t.Fatal(err)
		}
		if name == "word/document.xml" {
			edit(part)
		}
		parts = append(parts, office.Part{Name: name, Content: part})
	}
	if content, err = office.Write(parts); err == nil {
		err = os.WriteFile(target, content, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}
