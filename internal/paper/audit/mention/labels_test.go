package mention

import (
	"strings"
	"testing"
)

func TestLabelsAreToldFromResults(t *testing.T) {
	for text, want := range map[string]string{
		// Counts beside years, and counts that look like years.
		"It grew from 4 in 1977 to 12 in 1990.":                   "4|12",
		"In spring 1986, 1,738 were enrolled (Smith, 2003:958).":  "1,738",
		"The commonest were oak (1861) and ash (983) in 1995–97.": "1861|983",
		"Of 1987 respondents, 1950 were weighed.":                 "1987|1950",
		// Lengths of time.
		"They were seen at 8, 10 and 12 years, for 3 weeks.": "",
		"Travellers spent 61 min there and others 36 min.":   "61|36",
		"Recovery came 3 days sooner.":                       "3",
		// Doses and other settings.
		"We exposed them to 0, 80, or 160 µg/L.":                           "",
		"Life rose to 597 cycles at 300 mm.":                               "597",
		"The level peaked at 168 ppb.":                                     "168",
		"We used 1,000 bootstrap samples and 5-fold cross-validation.":     "",
		"Items were rated from 1 (never) to 6 (always), with α = .05.":     "",
		"The coefficient in (3) was small for Plant 7, as others saw.[8]":  "",
		"In Norway 12 patients died, and in the older group 9 of 40 died.": "12|9 40",
		"The risk was 1 in 484 for women 1 SD above the mean.":             "484",
		"There were 159 cats in stage 2, 91 in stage 3.":                   "159|91",
		"It had faded by lag 3 below pH 5.5, ICC(1) = .39.":                ".39",
		// Spellings.
		"It fell (RR 0.56, 95 per cent c.i. 0.38 to 0.83).":                      "0.56 0.38 0.83",
		"It held 415 ± 89 mg.":                                                   "415 89",
		"Neither diet (OR 1.04, 95% CI 0.85, 1.28) nor age (P = 0.70) mattered.": "1.04 0.85 1.28|0.70",
		"The fare was US$85.25.":                                                 "85.25",
		"It fell by 1.7 (95% CI −3.5 to +0.1).":                                  "1.7 −3.5 0.1",
		"It differed (F[4,45] = 79.2; Δχ²(6) = 8.19).":                           "79.2 4 45|8.19 6",
		"The mean was 1.7 (SD 1.5); 26 women had none.":                          "1.7 1.5|26",
	} {
		if phrases, _ := mentionsIn(text); strings.Join(phrases, "|") != want {
			t.Errorf("%s gives %q, want %q", text, phrases, want)
		}
	}
}
