package audit

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"mkreport/internal/judge/findings"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/audit/marked"
)

// opening shows that a manuscript reports the results in models.
const opening = "Crude odds rose with smoking (OR 2.02, 95% CI 1.08 to 3.78; p = .028), but not with age (OR 0.95, 95% CI 0.89 to 1.01; p = .10).\n\n"

// TestRules gives each rule a few lines, and the verdict on the last number that is typed so.
func TestRules(t *testing.T) {
	const cells = "site,n,mean,sd,se\nnorth,18,31.0556,12.2112,2.8782\neast,18,40.5556,13.3117,3.1376\nsouth,18,50.0212,16.8558,3.9729\nwest,18,67.2778,16.5523,3.9014\n"
	const sites = "| Site | Yield |\n|-|-|\n| North | 31.1 ± 2.9 |\n| East | 40.6 ± 3.1 |\n| South | 50.0 ± 4.0 |\n| West | 67.3 ± 16.6 |\n"
	const omitted = "estimate,ci.lb,ci.ub\n0.49308,0.33980,0.71550\n0.51995,0.36488,0.74091\n0.50412,0.35021,0.72566\n0.53340,0.37741,0.75386\n0.45170,0.31762,0.64238\n0.48811,0.33240,0.71677\n"
	const twoModels = "model,term,estimate,se\nm1,school,0.06335,0.00238\nm1,tenure,0.04691,0.00155\nm1,female,-0.22365,0.01266\nm2,school,0.06331,0.00239\nm2,tenure,0.04688,0.00156\nm2,female,-0.22381,0.01264\n" +
		"m3,school,0.07216,0.00336\nm3,tenure,0.04112,0.00231\nm3,female,-0.1071,0.0203\n"
	const sharedTable = "| | All | All | Young |\n|-|-|-|-|\n| Female | −0.224 (0.013) | −0.224 (0.020) | −0.107 (0.02) |\n" +
		"| School | 0.063 (0.002) | 0.063 (0.002) | 0.07 (0.003) |\n| Tenure | 0.047 (0.002) | 0.047 (0.002) | 0.041 (0.002) |\n"
	for _, c := range []struct {
		name, output, paper, typed string
		want                       verdict.Verdict
	}{
		{"a caption names the spread", cells, "Table 1. Yield (mean ± SEM)\n\n" + sites, "16.6", verdict.Differs},
		{"so does a note", cells, sites + "\nValues are means ± standard errors.", "16.6", verdict.Differs},
		{"a change is the ratio in its brackets", "", "The odds were 128% higher (adjusted OR 2.33, 95% CI 1.05 to 5.19).", "128%", verdict.Differs},
		{"a list keeps its name", "marker,auc,ppv\nalpha1,0.73136,0.6512\nkinase,0.61195,0.4531\ngrade,0.82367,0.8412\n", "The AUC was 0.73 for alpha1, 0.61 for kinase and 0.84 for grade.", "0.84", verdict.Differs},
		{"a range runs over a column", cells, "Yields at the sites were between 31.1 and 65.3.", "65.3", verdict.Differs},
		{"one of many like rows accuses nobody", omitted, "The pooled risk ratio was 0.49 (95% CI 0.34 to 0.70).", "0.70", verdict.Untraced},
		{"a file drops final zeros", "group,median,q1,q3\ngood,0.11,0.08,0.17\npoor,0.3,0.12,0.56\n", "The median with a poor outcome was 0.27 (IQR 0.12 to 0.56).", "0.27", verdict.Differs},
		{"pH is no p-value", "depth,pH_mean,pH_se\ntop,5.3975,0.0718\ndeep,4.0012,0.0621\n", "Mean pH at the top was 5.40 (SE 0.09).", "0.09", verdict.Differs},
		{"a tally may be told", "> table(d$sex, d$joined)\n        \n          no yes\n  female 431 349\n  male   393 248\n", "In all, 349 women and 284 men joined.", "284", verdict.Differs},
		{"an exact count is no threshold", "n,person_years\n7871,78924\n", "We followed 7871 people over 78,924 person-years.", "78,924", verdict.Matches},
		{"another study is the subject", "", "A German cohort of 4350 adults reported an adjusted OR for smoking of 2.21 (95% CI 1.01 to 4.95).", "2.21", verdict.Untraced},
		{"a citation may follow", "", "# Introduction\n\nSmoking raised the adjusted odds in Brazil (OR 2.31, 95% CI 1.04 to 5.13; Silva et al., 2010).", "2.31", verdict.Untraced},
		{"or end the sentence", "", "# Introduction\n\nSmoking raised the adjusted odds (OR 2.31, 95% CI 1.04 to 5.13) in Brazil (Silva, 2010).", "2.31", verdict.Untraced},
		{"an author is the subject", "", "# Introduction\n\nKramer reported an adjusted odds ratio of 2.31 (95% CI 1.04 to 5.13) for smoking.", "2.31", verdict.Untraced},
		{"a ratio is no z", "term,estimate,se,z\npreterm,1.02391,0.39245,2.609\n", "In a second model, preterm labour had an OR of 2.61.", "2.61", verdict.Untraced},
		{"a plan is no result", "n,deaths\n312,125\n", "Of 312 patients, we had anticipated 130 deaths.", "130", verdict.Untraced},
		{"nor are those who were invited", "n,mean,sd\n4059,31.0556,12.2112\n", "The mean was 31.06 (SD 12.21). We invited 4200 pupils.", "4200", verdict.Untraced},
		{"a result is told once in any form", "term,coef,exp(coef),se\nedema,1.00020,2.71884,0.29370\n", "The HR for edema was 2.72. In Dutch patients, the HR for edema was 2.61.", "2.61", verdict.Untraced},
		{"points are a change", "term,estimate,se\nsupport,0.38662,0.00426\n", "Support went with a 37.9-point rise.", "37.9", verdict.Differs},
		{"a fall has lost its sign", "term,estimate,se\nfemale,-0.2237,0.0127\nschooling,0.2633,0.0238\n", "Women earn 25.1 log points less.", "25.1", verdict.Differs},
		{"two models may share a value", twoModels, sharedTable, "0.020", verdict.Differs},
		{"a lone figure in a discussion is anyone's", "", "# Discussion\n\nFor hypertension, an adjusted odds ratio of 6.10 is large.", "6.10", verdict.Untraced},
		{"an earlier result lies within its interval", "term,estimate,conf.low,conf.high\nlimit,0.0996,0.0273,0.1720\n", "The limit was null (OR 1.01, 95% CI 0.96 to 1.08).", "1.01", verdict.Untraced},
		{"an interaction is a product", "term,statistic,p.value\nsex,62.519,0.4524\nhigh:sex,0.7012,0.4024\n", "There was no interaction (p = 0.43).", "0.43", verdict.Differs},
		{"a heading may count twice before its percentage", "group,deaths,pct_died\nwomen,129,35.73407\nmen,46,47.91667\n", "| | Deaths, n (%) |\n|-|-|\n| Women | 129 (35.7) |\n| Men | 46 (47.9) |\n", "47.9", verdict.Matches},
		{"counts after serial numbers are no labels", ",servings,mean,sd\n1,739,3.69688,1.95688\n2,369,4.61788,1.80512\n3,184,5.05978,1.58604\n", "The mean was 3.70 (SD 1.96) over 739 servings.", "739", verdict.Matches},
		{"a short list is an estimate and its limits", `{"n": 123, "indirect": [0.188955, 0.11459, 0.426552]}`, "The indirect effect was 0.189 (95% CI 0.115 to 0.472).", "0.472", verdict.Differs},
		{"or quartiles", `{"n": 123, "distance_quartiles": [21.11725, 36.7615, 64.041]}`, "The median distance was 36.8 m (IQR 21.1 to 64.0).", "36.8", verdict.Matches},
		{"a file may have an object on each line", "{\"term\": \"dose\", \"estimate\": 0.4213, \"se\": 0.1172}\n\n{\"term\": \"week\", \"estimate\": 0.1874, \"se\": 0.0631}\n", "The effect of dose was 0.42 (SE 0.21).", "0.21", verdict.Differs},
		{"a limit goes with its earlier estimate", "", "Adjusted odds rose with hypertension (OR 6.01, 95% CI 1.49 to 19.80; p = .011).", "19.80", verdict.Differs},
		{"a statistic keeps its sign beside a fall", "term,estimate,se,t\ndecade,-0.12354,0.02371,-5.212\n", "Scores were 0.124 points lower per decade (SE = 0.024, t = −5.21).", "−5.21", verdict.Matches},
		{"a tie may round either way", "group,n,accuracy\nmixed,10,0.7575000000000001\nblocked,10,0.9151234567891\n", "Accuracy was 91.5% when blocked, and 75.8% when mixed.", "75.8%", verdict.Matches},
		{"output may have fewer digits", "model,deviance\nnull,16253\nfull,15032\n", "The deviance of the null model was 16253.2.", "16253.2", verdict.Untraced},
		{"an index is no coefficient", "", "The AUC was 0.76.", "0.76", verdict.Untraced},
		{"a long list is records", `{"n": 123, "distance": [21.11725, 36.7615, 64.041, 3.25, 8.75, 9.5]}`, "One distance was 36.76 m.", "36.76", verdict.Untraced},
		{"a level may be named P", `{"n": 1703, "share_by_school": {"P": 0.609538, "S": 0.441219, "U": 0.358601}}`, "The share by school was 61.0%, 44.1% and 35.9%.", "61.0%", verdict.Matches},
		{"limits may follow a semicolon", "", "Smoking mattered after adjustment too (2.33; 1.05, 5.91).", "5.91", verdict.Differs},
		{"a hedge reaches over a symbol", "term,estimate,se\nprotest,0.4926,0.1893\n", "Protest has effects near b = 0.50.", "0.50", verdict.Untraced},
		{"a power law is no plan", "term,estimate,se\namplitude,-5.6532,0.3858\nlength,4.9504,0.2557\n", "Life followed a power law with exponents of 4.95 for length and −5.56 for amplitude.", "−5.56", verdict.Differs},
		{"a unit may hold a number", "term,estimate,se\nline,10.13402,1.69531\n", "The line added 10.1 mg 100 g⁻¹ (SE 1.70).", "100", verdict.Untraced},
		{"an effect may be near several models", "model,HR,lo,hi\nfirst,1.4712,1.0501,2.0611\nsecond,1.5503,1.1072,2.1721\nthird,1.3805,0.9824,1.9382\n", "Men died sooner (HR 1.52, 95% CI 1.08 to 2.13).", "1.52", verdict.Differs},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := map[string]string{"models.csv": models, "paper.md": opening + c.paper}
			switch {
			case strings.HasPrefix(c.output, ">"):
				files["more.log"] = c.output
			case strings.Contains(c.output, "}\n"):
				files["more.jsonl"] = c.output
			case strings.HasPrefix(c.output, "{"):
				files["more.json"] = c.output
			case c.output != "":
				files["more.csv"] = c.output
			}
			entries := audited(t, files).Entries
			slices.Reverse(entries)
			e := findings.Entry{Verdict: verdict.Untraced} // a constant is not listed
			if at := slices.IndexFunc(entries, func(e findings.Entry) bool { return e.Printed == c.typed }); at >= 0 {
				e = entries[at]
			}
			if e.Verdict != c.want {
				t.Errorf("%s %s (%s)", c.typed, e.Verdict, e.Source)
			}
		})
	}
}

func TestAnEstimateFromAnotherRowThanItsLimitsDoesNotPass(t *testing.T) {
	all := projects(t)
	p := all[slices.IndexFunc(all, func(p marked.Project) bool { return p.Name == "epilepsy" })]
	paper := strings.NewReplacer("[[0.72]]", "0.76", "[[0.76]]", "0.67", "0.082|", "").Replace(string(p.Paper))
	entries := against(t, marked.Paper(paper), p.Results).Entries
	if e := entries[slices.IndexFunc(entries, func(e findings.Entry) bool { return e.Printed == "0.76" })]; e.Verdict == verdict.Matches {
		t.Errorf("it matches %s", e.Source)
	}
}

// The levels of a tally are the values of records. The manuscript is one digit off one of them.
func TestTheLevelsOfATallyAreNotQuoted(t *testing.T) {
	for _, log := range []string{
		"> table(d$weight)\n\n7131.7 7232.7 7333.7 \n     1      1      1 \n",
		"> with(d, table(weight, sex))\n      sex\nweight f m\n  7131 1 0\n  7232 0 1\n  7333 1 0\n",
		"> with(d, table(sex, weight))\n   weight\nsex 7131.7 7232.7 7333.7\n  f      1      0      1\n  m      0      1      0\n",
	} {
		for _, typed := range []string{"7232.8", "7322"} {
			for _, e := range audited(t, map[string]string{"a.log": log, "models.csv": models, "paper.md": opening + "The mean weight was " + typed + " g."}).Entries {
				if e.Printed == typed && e.Verdict != verdict.Untraced {
					t.Errorf("%s %s, against %s", typed, e.Verdict, log)
				}
			}
		}
	}
}

func TestAnExactCountInTheMethodsIsListed(t *testing.T) {
	paper := opening + "# Methods\n\nWe showed each list for 500 ms, and dropped the errors, leaving 12,874 for analysis."
	entries := audited(t, map[string]string{"models.csv": models, "paper.md": paper}).Entries
	if last, before := entries[len(entries)-1], entries[len(entries)-2]; last.Printed != "12,874" || last.Verdict != verdict.Untraced || before.Printed == "500" {
		t.Errorf("the last entries are %+v and %+v", before, last)
	}
}

func TestAnUntracedNumberNamesTheResultThatItMayBeMeantFor(t *testing.T) {
	a := audited(t, map[string]string{"models.csv": models, "more.csv": "term,estimate,conf.low,conf.high\nlimit,0.0996,0.0273,0.1720\n",
		"paper.md": opening + "The limit was null (OR 1.01, 95% CI 0.96 to 1.08). Our survey had 17.5 pages."})
	var out bytes.Buffer
	if err := a.WriteText(&out); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(out.String(), "it may be meant for 1.10, in ") || a.Entries[len(a.Entries)-1].Hints != nil || tally(a)[verdict.Differs] != 0 {
		t.Error(out.String())
	}
}
