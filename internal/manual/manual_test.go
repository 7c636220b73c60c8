package manual

import (
	"strings"
	"testing"
)

func TestEveryNameHasPlainHelp(t *testing.T) {
	for _, name := range Names() {
		section, err := Find(name)
		if err != nil {
			t.Fatal(err)
		}
		if text := section.Plain(); section.Tables == nil || strings.Contains(text, `\`) {
			t.Errorf("the help on %s has no table, or shows TeX:\n%s", name, text)
		}
		for _, table := range section.Tables {
			for _, row := range table.Rows {
				if len(row) != len(table.Header) || row[len(row)-1] == "" {
					t.Errorf("in the help on %s, %q is incomplete", name, row)
				}
			}
		}
	}
}

func TestMarkdownKeepsBarsInTheirCell(t *testing.T) {
	section, _ := Find("lgamma")
	if got := section.Markdown(); !strings.HasSuffix(got, "| `lgamma(x)` | log \\|Γ(x)\\| |\n") {
		t.Errorf("got\n%s", got)
	}
}
