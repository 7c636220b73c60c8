package mention

import (
	"slices"
	"strings"
	"testing"

	"mkreport/internal/paper/audit/quantity"
	"mkreport/internal/paper/flow"
)

func mentionsIn(text string) (phrases []string, all []*Mention) {
	for _, passage := range Find(&flow.Flow{Text: text}) {
		for _, phrase := range passage.Phrases {
			var texts []string
			for _, m := range phrase.Mentions {
				texts = append(texts, m.Text)
			}
			phrases, all = append(phrases, strings.Join(texts, " ")), append(all, phrase.Mentions...)
		}
	}
	return phrases, all
}

func TestNumbersAreGroupedAndLabelsLeftOut(t *testing.T) {
	for text, want := range map[string]string{
		"In 2019 (Table 2; Fig. 3) we assigned them 2:1, as before [4,5], for 12 weeks.":               "",
		"Those aged 65 or older counted; P < .05 was considered significant.":                          "",
		"It rose (OR 2.33; 95% CI, 1.05-5.19; P = .04) but not in men (0·96, 0·77–1·19).":              "2.33 1.05 5.19 .04|0·96 0·77 1·19",
		"It differed, F(2,157) = 4.10, p < .001.":                                                      "4.10 < .001 2 157",
		"In a 2 × 3 design, drinking 120 g or more mattered (F₂,₅₇ = 4.10, p = .02).":                  "4.10 .02 2 57",
		"Most survived (81.0%; 95% CI, 75.6%–86.8%).":                                                  "81.0% 75.6% 86.8%",
		"It fell (HR 0.66, 0.46 to 0.94; P = 0.005 for interaction; p for trend 0.04).":                "0.66 0.46 0.94|0.005|0.04",
		"Acuity fell below 5/200 more often, χ²(2, N = 90) = 6.1, p = .047; F_{1, 23.4} = 5.2.":        "6.1 .047 2 90|5.2 1 23.4",
		"It fitted (deviance = 6.76, df = 9), and more slopes did not improve it (χ² = 1.76, df = 1).": "6.76 9|1.76 1",
		"It is significant at the 5 percent level.":                                                    "",
		"They were on average 47 years old.":                                                           "47",
		"The slope fell to 0.60, and income no longer mattered (p = .07).":                             "0.60|.07",
		"By the end of 1977, 57 patients had died.":                                                    "57",
		"There were 357 347 participants and 2010 deaths.":                                             "357 347|2010",
		"Their ages were alike (mean [SD], 22.9 [5.0] vs 23.4 [5.5]).":                                 "22.9 5.0|23.4 5.5",
		"Glucose mattered (OR 1.035 per mg/dL, 95% CI 1.026–1.043), and it moved from 5 to 7.":         "1.035 1.026 1.043|5|7",
	} {
		if phrases, _ := mentionsIn(text); strings.Join(phrases, "|") != want {
			t.Errorf("%s gives %q, want %q", text, phrases, want)
		}
	}
}

func TestNumbersAreNamed(t *testing.T) {
	for text, want := range map[string][]quantity.Kind{
		"The median was 6.4 years (IQR 5.9–7.2).":                                      {quantity.Median, quantity.FirstQuartile, quantity.ThirdQuartile},
		"It took a median of 10 (i.q.r. 8–15) days.":                                   {quantity.Median, quantity.FirstQuartile, quantity.ThirdQuartile},
		"It fell (β = −2.38 ± 0.34, z = −6.91).":                                       {quantity.Estimate, quantity.Spread, quantity.Statistic},
		"The gap was 0.016 (s.e. 0.005) or 0.2 in logs.":                               {quantity.Estimate, quantity.SE, quantity.Unknown},
		"It raised pay by 7.2%, and cut the odds by 22% (χ² for trend = 5.4 on 1 df).": {quantity.Estimate, quantity.Ratio, quantity.Statistic, quantity.DF},
		"In the multiple regression, stature rose by 1.59 cm.":                         {quantity.Estimate},
		"They were large (mean ± s.e.: 34.6 ± 0.8 mm).":                                {quantity.Mean, quantity.Spread},
		"They weighed 61.5 kg (SD 9.2).":                                               {quantity.Mean, quantity.SD},
		"It was 13.2 points lower (95% CI [5.6, 20.8]).":                               {quantity.Estimate, quantity.Lower, quantity.Upper},
		"The HRs were 1.83 (1.60, 2.10).":                                              {quantity.Ratio, quantity.Lower, quantity.Upper},
		"It held, t(102) = 11.28 for one and 7.83 for the other.":                      {quantity.Statistic, quantity.DF, quantity.Statistic},
		"They were alike (SDs = 1.78 and 1.66).":                                       {quantity.SD, quantity.SD},
		"The shares were 28 and 21%, and I² fell to 33%.":                              {quantity.Share, quantity.Share, quantity.Index},
		"In all, 447 were male and 368 female.":                                        {quantity.Count, quantity.Count},
		"It cut the incidence by 22%.":                                                 {quantity.Ratio},
		"The AUC was 0.81, compared with 0.74.":                                        {quantity.Index, quantity.Index},
		"It mattered (df = 2, 57).":                                                    {quantity.DF, quantity.DF},
		"The OR for smoking was 2.02.":                                                 {quantity.Ratio},
		"Death occurred in 65 of 158 in one arm, and 60 in the other.":                 {quantity.Count, quantity.Count, quantity.Count},
		"It held in 18 trials with fewer patients.":                                    {quantity.Count},
		"In all, 74 women (39.2%) explained 25% of the variance.":                      {quantity.Count, quantity.Share, quantity.Index},
	} {
		_, all := mentionsIn(text)
		if !slices.EqualFunc(all, want, func(m *Mention, kind quantity.Kind) bool { return m.Kind == kind }) {
			t.Errorf("%s does not give the kinds %v", text, want)
		}
	}
}

func TestOtherWorkIsBackground(t *testing.T) {
	_, all := mentionsIn("Previous trials gave an HR of 0.78 (0.70–0.87), but we found an HR of 0.55.")
	if len(all) != 4 || all[0].Standing != Background || all[2].Standing != Background || all[3].Standing != Named {
		t.Errorf("the numbers are %+v", all)
	}
}

func TestWordsTellWhoseNumberItIs(t *testing.T) {
	for text, want := range map[string]Standing{
		"Rates have been reported to reach 12.5%.":                Background,
		"The national average is 12.5%.":                          Background,
		"A Danish cohort gave an HR of 0.78.":                     Variant,
		"We ran a trial, which gave an HR of 0.78.":               Named,
		"With usual care it was 12.5%.":                           Bare,
		"It was about 12%.":                                       Background,
		"It was about 12.47%.":                                    Bare,
		"The difference was 107 ms, 95% CI [98, 116].":            Named,
		"That is short of Ehrlich's two-stage estimate of −0.99.": Background,
		"It was 26.5%, close to the 25% typical of adults.":       Bare,
		"That is well below the 44% seen in prisons.":             Background,
		"Nausea was reported by 248 of 874.":                      Bare,
		"We excluded 363 patients.":                               Bare,
		"After excluding them, the HR was 0.72.":                  Variant,
		"Thresholds were 47.8 dB.":                                Bare,
		"It was 12 percent.":                                      Bare,
	} {
		if _, all := mentionsIn(text); all[0].Standing != want {
			t.Errorf("%s has the standing %d, want %d", text, all[0].Standing, want)
		}
	}
}
