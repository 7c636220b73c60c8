package audit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"mkreport/internal/judge/verdict"
)

// crowd returns so many results, and a manuscript that types one in a hundred
// of them. Its tenth sentences each have a wrong p.
func crowd(results int) (files map[string]string, wrong int) {
	random := rand.New(rand.NewPCG(1, 2))
	var table, paper strings.Builder
	table.WriteString("model,term,estimate,std.error,statistic,p.value,conf.low,conf.high\n")
	sentences := 0
	for row := range results / 6 {
		z, se := 2.5*random.Float64()-1.25, 0.1+0.3*random.Float64()
		b, p := z*se, math.Erfc(math.Abs(z)/math.Sqrt2)
		fmt.Fprintf(&table, "outcome%d,exposure%d,%v,%v,%v,%v,%v,%v\n", row/20, row%20, b, se, z, p, b-1.96*se, b+1.96*se)
		if row*6/400 < sentences {
			continue
		}
		if sentences%10 == 0 {
			p, wrong = p/10, wrong+1
		}
		fmt.Fprintf(&paper, "The risk of outcome%d rose with exposure%d (OR %.2f, 95%% CI %.2f to %.2f; p = %.3f).\n\n", row/20, row%20, math.Exp(b), math.Exp(b-1.96*se), math.Exp(b+1.96*se), p)
		sentences++
	}
	return map[string]string{"paper.md": paper.String(), "results.csv": table.String()}, wrong
}

func TestNumbersAreFoundAmongManyResults(t *testing.T) {
	files, wrong := crowd(20_000)
	counts := tally(audited(t, files))
	if counts[verdict.Differs] != wrong || counts[verdict.Matches] != 200-wrong {
		t.Errorf("of 200 numbers, %d are wrong, but the verdicts are %v", wrong, counts)
	}
}

// Among this many, each number's digits are too common to lead anywhere, and only its two labels together name its row.
func TestTwoLabelsNameARowAmongVeryManyResults(t *testing.T) {
	files, _ := crowd(100_000)
	files["paper.md"] = regexp.MustCompile(`; p = [\d.]+`).ReplaceAllString(files["paper.md"], "")
	if counts := tally(audited(t, files)); counts[verdict.Differs] > 0 || counts[verdict.Matches] < 740 {
		t.Errorf("of 750 right numbers, the verdicts are %v", counts)
	}
}

func BenchmarkAudit(b *testing.B) {
	for _, results := range []int{25_000, 100_000, 400_000} {
		b.Run(fmt.Sprint(results), func(b *testing.B) {
			files, _ := crowd(results)
			for b.Loop() {
				audited(b, files)
			}
		})
	}
}
