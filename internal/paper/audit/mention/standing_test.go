package mention

import "testing"

func TestFiguresThatAreNotTheAuthorsResults(t *testing.T) {
	for text, want := range map[string]bool{
		"This agrees with findings from Kenya (OR 0.58, 95% CI 0.41 to 0.83).": true,
		"This is consistent with a benefit (OR 0.58, 95% CI 0.41 to 0.83).":    false,
		"Gain at 10% (P = 0.23) did not differ.":                               true,
		"Our gain was estimated at 12.3% (P = 0.23).":                          false,
	} {
		if first := cellsIn(t, "## Discussion\n\n"+text)[0]; (first.Standing == Background) != want {
			t.Errorf("%s gives %s the standing %d", text, first.Text, first.Standing)
		}
	}
}
