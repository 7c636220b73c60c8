package mention

import (
	"strings"
	"testing"
)

func TestOnlyWordsCarryASign(t *testing.T) {
	for text, want := range map[string]string{
		"Speed fell by 3.2 (95% CI 1.1 to 5.3).":                  "3.2 1.1 5.3",
		"Speed fell by 1.7 (95% CI −3.5 to 0.1).":                 "1.7",
		"Speed fell by 1.7 in men and 2.4 in women.":              "1.7 2.4",
		"They were 3.2 kg lighter, a deficit of 4.5%.":            "3.2 4.5%",
		"It is 0.91 logits harder than the other.":                "0.91",
		"Scores were lower, and the coefficient was 3.50.":        "",
		"Scores were lower (b = 3.50, t = 2.10).":                 "2.10",
		"It mattered for one (t = −2.10) and another (t = 2.50).": "",
		"The changes were −1.20, 0.40 and 0.75.":                  "",
		"That answer was chosen by 16.0% of them.":                "",
		"The fit was y = 2.75 + 0.36 A − 0.27 B.":                 "0.27",
	} {
		var got []string
		_, all := mentionsIn(text)
		for _, m := range all {
			if m.HasDirection && !isNegative(m) {
				got = append(got, m.Text)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("in %s the words carry the signs of %q, want %q", text, got, want)
		}
	}
}
