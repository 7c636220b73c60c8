package marked

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

const paper Paper = "Of [[1,884|2,216]] adults, [[12]]% smoked.\n\nThe HR was [[0·68]] (p = [[.03]]), in 12 weeks."

func TestMarksFindTheirNumbers(t *testing.T) {
	marks, unlisted := paper.Pair([]Mark{{Line: 1, Typed: "1,884"}, {Line: 1, Typed: "12%"}, {Line: 3, Typed: "12"}, {Line: 3, Typed: "0·68"}})
	if len(marks) != 3 || marks[0].Right != "2,216" || marks[1].Typed != "12" || marks[3].Line != 3 || !slices.Equal(unlisted, []Mark{{3, ".03", ""}}) {
		t.Errorf("the marks are %v, without %v", marks, unlisted)
	}
}

func TestChangesKeepTheRightNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		for _, changed := range []Paper{paper.Moved(random), paper.Outdated(random), paper.PartlyOutdated(random), paper.Mistyped(random)} {
			if changed.Corrected() != paper.Corrected() {
				t.Fatal(changed)
			}
		}
		for _, m := range paper.Moved(random).Marks() {
			typed, _ := strconv.ParseFloat(Digits(m.Typed), 64)
			right, _ := strconv.ParseFloat(Digits(m.Right), 64)
			if change := math.Abs(typed/right - 1); change < 0.01 || change > 0.34 {
				t.Errorf("%s is moved to %s", m.Right, m.Typed)
			}
		}
	}
}
