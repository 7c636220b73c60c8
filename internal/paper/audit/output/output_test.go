package output

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"mkreport/internal/paper/audit/quantity"
	"mkreport/internal/paper/read"
)

// wanted is a result that must be found, in the row with this label.
type wanted struct {
	label string
	kind  quantity.Kind
	x     float64
}

// layouts holds output in the manner of several programs. The numbers are arbitrary.
var layouts = []struct {
	name, text string
	wanted     []wanted
}{
	{"htest.txt", `
	Welch Two Sample t-test

data:  len by supp
t = 3.1697, df = 14.969, p-value < 2.2e-16
95 percent confidence interval:
 1.719057 8.780943
sample estimates:
mean in group OJ mean in group VC 
           13.23             7.98 
`, []wanted{{"", quantity.Statistic, 3.1697}, {"", quantity.DF, 14.969}, {"", quantity.P, 2.2e-16}, {"", quantity.Lower, 1.719057}, {"", quantity.Upper, 8.780943}, {"", quantity.Mean, 7.98}}},
	{"wrapped.Rout", `
             coef exp(coef) se(coef)      z Pr(>|z|)   
sexfemale -0.5310    0.5880   0.1672 -3.176  0.00149 **

          exp(coef) exp(-coef) lower .95 upper .95
sexfemale     0.588      1.701    0.4237     0.816
`, []wanted{{"sexfemale", quantity.Ratio, 0.588}, {"sexfemale", quantity.P, 0.00149}, {"sexfemale", quantity.Upper, 0.816}}},
	{"stata.log", `
. logistic low age i.race, vce(robust)

Logistic regression                                     Number of obs =  1,189
                                                        Wald chi2(3)  =   6.34
Log pseudolikelihood = -114.06394                       Pseudo R2     = 0.0279

------------------------------------------------------------------------------
             |               Robust
         low | Odds ratio   std. err.      z    P>|z|     [95% conf. interval]
-------------+----------------------------------------------------------------
         age |   .9612592   .0295307    -1.29   0.198     .9050881    1.020916
             |
        race |
      Black  |   2.106974   .9932407     1.58   0.114     .8363679    5.307878
      Other  |   1.767748   .6229325     1.62   0.106     .8860686    3.526738
             |
       _cons |   .8121906   .6515964    -0.26   0.795     .1685638    3.913377
------------------------------------------------------------------------------
`, []wanted{{"", quantity.Count, 1189}, {"", quantity.Statistic, 6.34}, {"age", quantity.SE, .0295307}, {"Black", quantity.Ratio, 2.106974}, {"Other", quantity.Lower, .8860686}, {"_cons", quantity.Upper, 3.913377}}},
	{"statsmodels.txt", `
Dep. Variable:                    low   No. Observations:                  189
Date:                Sat, 02 Jan 2027   Pseudo R-squ.:                  0.1612
================================================================================
                   coef    std err          z      P>|z|      [0.025      0.975]
--------------------------------------------------------------------------------
C(race)[T.2]     1.2127      0.532      2.277      0.023       0.169       2.256
`, []wanted{{"", quantity.Count, 189}, {"", quantity.Index, 0.1612}, {"C(race)[T.2]", quantity.P, 0.023}, {"C(race)[T.2]", quantity.Lower, 0.169}}},
	{"stacked.txt", `
--------------------------------------------
                      (1)             (2)   
                    price           price   
--------------------------------------------
weight              2.044***        3.465***
                  (0.377)         (0.631)   

foreign                            3673.1***
                                  (684.0)   
--------------------------------------------
N                      74              74   
`, []wanted{{"weight", quantity.Estimate, 3.465}, {"weight", quantity.Spread, 0.377}, {"foreign", quantity.Spread, 684}, {"N", quantity.Count, 74}}},
	{"spss.txt", "Group Statistics\n\tGroup\tN\tMean\tStd. Deviation\nDays\tA\t69\t21.23\t17.719\n\tB\t77\t12.18\t13.561\n",
		[]wanted{{"Days A", quantity.Mean, 21.23}, {"Days B", quantity.SD, 13.561}}},
	{"noted.txt", "Estimates\narm\tMean\tStd. Error\tLower Bound\tUpper Bound\nA\t65.574a\t1.073\t63.458\t67.690\n", []wanted{{"A", quantity.Mean, 65.574}, {"A", quantity.SE, 1.073}}},
	{"boxed.txt", "Correlations\n|   |                   |a     |b     |\n|a  |Pearson Correlation|1     |-.31**|\n|   |Sig. (2-tailed)    |      |.004  |\n|b  |Pearson Correlation|-.31**|1     |\n|   |Sig. (2-tailed)    |.004  |      |\n",
		[]wanted{{"a b", quantity.Correlation, -0.31}, {"a b", quantity.P, 0.004}}},
	{"tabstat.log", "Summary statistics: Mean, SD\n\n arm |   age  dose\n   A |  41.2  3.61\n     |   9.7  1.91\n   B |  43.5  2.96\n     |   8.8  1.72\n",
		[]wanted{{"A age", quantity.Mean, 41.2}, {"B dose", quantity.SD, 1.72}}},
	{"cross.log", "   arm |     no    yes |  Total\n     A |     30     10 |     40\n       |  75.00  25.00 | 100.00\n Total |     30     10 |     40\n       |  75.00  25.00 | 100.00\n",
		[]wanted{{"A", quantity.Count, 10}, {"A", quantity.Share, 25}}},
	{"sizes.csv", "variable,early (n=34),late (n=129)\nmale,23 (67.6),80 (62.0)\nstay,9 (2.1),8 ± 6.2\n",
		[]wanted{{"n", quantity.Count, 129}, {"male", quantity.Share, 67.6}, {"stay", quantity.Spread, 2.1}, {"stay", quantity.Spread, 6.2}}},
	{"logger.log", "2025-09-18 14:02:11 INFO shape beta = 2.81 (2.09, 3.79)\n", []wanted{{"", quantity.Estimate, 2.81}, {"", quantity.Upper, 3.79}}},
	{"shares.json", `{"n": 90, "p_female": 0.51, "p_fisher": 0.03}`, []wanted{{"", quantity.Unknown, 0.51}, {"", quantity.P, 0.03}}},
	{"commas.csv", "term;OR;ci_low;ci_high\nage;1,25;0,98;1,61\n", []wanted{{"age", quantity.Ratio, 1.25}, {"age", quantity.Upper, 1.61}}},
	{"formatted.csv", "Table 1,,\n,Control,Treated\n\"Age, mean (SD)\",61.2 (9.1),60.4 (8.8)\nMale,85 (42.5%),93 (46.5%)\n",
		[]wanted{{"Age, mean (SD)", quantity.SD, 8.8}, {"Male", quantity.Count, 93}, {"Male", quantity.Share, 42.5}}},
	{"table.tex", `\begin{tabular}{lcc} & (1) & (2) \\ \hline weight & 2.044$^{***}$ & $-$3.465 \\ & (0.377) & (0.631) \\ Observations & 74 & 70 \\ \end{tabular}`,
		[]wanted{{"weight", quantity.Estimate, -3.465}, {"weight", quantity.Spread, 0.631}, {"Observations", quantity.Count, 70}}},
	{"tight.txt", `
                   Coef.  Std.Err.    z    P>|z|   [0.025  0.975]
Intercept         -0.9500   0.1560 -6.0890 0.0000 -1.2557 -0.6442
urban[T.Y]         0.7681   0.1062  7.2331 0.0000  0.5600  0.9762

TtestResult(statistic=np.float64(2.4495), pvalue=np.float64(0.0162))
`, []wanted{{"Intercept", quantity.Upper, -0.6442}, {"urban[T.Y]", quantity.SE, 0.1062}, {"", quantity.P, 0.0162}}},
	{"panel.log", `
     ln_wage | Coefficient  std. err.      t    P>|t|     [95% conf. interval]
-------------+----------------------------------------------------------------
         age |   .0121949   .0007414    16.45   0.000     .0107414    .0136485
-------------+----------------------------------------------------------------
         rho |  .63165531   (fraction of variance due to u_i)
`, []wanted{{"age", quantity.Statistic, 16.45}, {"age", quantity.Lower, .0107414}}},
	{"anova.txt", `
          Df Sum Sq Mean Sq
Diet       3  57164   19055
Residuals 41 167839    4094
          F value  Pr(>F)
Diet        4.655 0.00686

             Accuracy : 0.5938
`, []wanted{{"Diet", quantity.P, 0.00686}, {"Diet", quantity.DF, 41}, {"", quantity.Index, 0.5938}}},
	{"export.csv", ",,t-test for Equality of Means,,\n,,t,df,Sig.\nscore,equal,-4.7,1419,0.002\n,unequal,-4.69,1270.1,0.003\n",
		[]wanted{{"score equal", quantity.Statistic, -4.7}, {"score unequal", quantity.P, 0.003}}},
	{"sizes.csv", "aid,n,age,married\nno,216,24.2,0.134\nyes,210,25.0,0.111\n", []wanted{{"no", quantity.Count, 216}, {"no", quantity.Unknown, 24.2}}},
	{"text.json", `{"fit": {"or": "1.25", "p": "<0.001"}}`, []wanted{{"fit", quantity.Ratio, 1.25}, {"fit", quantity.P, 0.001}}},
	{"coloured.log", "  \x1b[1mterm\x1b[0m  estimate     SE\r  age     \x1b[31m-0.250\x1b[39m  0.100\r", []wanted{{"age", quantity.Estimate, -0.25}}},
	{"exponentiated.csv", "term,estimate,std.error,statistic\nage,1.411304,0.180065,1.913271\n", []wanted{{"age", quantity.Ratio, 1.411304}}},
	{"shares.csv", "group,n,died,died_p\ncase,83,55,0.66265\ncontrol,165,52,0.31515\n", []wanted{{"case", quantity.Share, 0.66265}}},
	{"applied.Rout", "> tapply(d$weight, d$diet, median)\n  oat  rice \n 61.5  70.2 \n> table(d$sex, d$smoker)\n        no yes Sum\n  f     12  30  42\n  m     20  25  45\n  Sum   32  55  87\n", []wanted{{"", quantity.Median, 70.2}, {"m", quantity.Count, 25}}},
	{"thresholds.txt", "    Estimate Std. Error z value\n1|2  -1.6237     0.6824  -2.379\n2|3   1.5134     0.6038   2.507\n", []wanted{{"2|3", quantity.Estimate, 1.5134}}},
	{"tabbed.txt", "\tF = 4.12, p = 0.021\n", []wanted{{"", quantity.Statistic, 4.12}}},
	{"rows.Rout", "> nrow(d)\n[1] 312\n", []wanted{{"", quantity.Count, 312}}},
	{"proportions.Rout", "> prop.table(table(d$sex, d$smoker), 2)\n      never former\n  f   0.375  0.545\n  m   0.625  0.455\n", []wanted{{"m", quantity.Share, 0.455}}},
	{"parts.csv", "group,n,mild,severe\ncase,80,0.375,0.625\ncontrol,160,0.75,0.25\n", []wanted{{"case", quantity.Share, 0.625}}},
	{"centres.csv", "group,n,weight,sd\ncase,80,61.5,9.2\ncontrol,160,70.2,8.8\n", []wanted{{"case", quantity.Mean, 61.5}}},
	{"limits.csv", "term,estimate,conf.low,conf.high\nsmoking,2.3312,1.0477,5.1873\n", []wanted{{"smoking", quantity.Ratio, 2.3312}}},
	{"logarithm.csv", "term,rr,se\nvaccine,-0.7145,0.1798\n", []wanted{{"vaccine", quantity.Estimate, -0.7145}}},
	{"median.csv", "group,median,lower,upper\ncase,61.5,52.5,68.5\n", []wanted{{"case", quantity.From, 52.5}}},
	{"bracketed.txt", "     Accuracy : 0.797\n       95% CI : (0.7603, 0.8304)\n", []wanted{{"", quantity.Lower, 0.7603}, {"", quantity.Upper, 0.8304}}},
	{"days.csv", "day,n,rt_mean,rt_sd\n0,18,265.4,29.5\n1,18,283.0,38.9\n2,18,288.6,42.5\n3,18,308.5,51.8\n4,18,312.2,63.2\n5,18,318.8,50.1\n", []wanted{{"3", quantity.SD, 51.8}}},
	{"lives.csv", "T_C,volts,life,life_lcb,life_ucb,factor,shape\n170,200,699.1,514.2,950.5,1.4,2.8\n170,250,486.7,374.7,632.1,1.9,2.8\n", []wanted{{"170 250", quantity.Upper, 632.1}}},
	{"scores.csv", "model,acc,auc\ntree,0.88,0.91\nforest,0.92,0.97\n", []wanted{{"forest", quantity.Index, 0.97}}},
	{"endings.csv", "test,n,sens,sens_l,sens_u,speed,speed_err\nswab,80,0.71,0.61,0.79,12.5,0.4\n", []wanted{{"swab", quantity.Lower, 0.61}, {"swab", quantity.SE, 0.4}}},
	{"tenure.csv", "status,n,size\nowner,736,0.43\nshare,79,0.35\n", []wanted{{"share", quantity.Unknown, 0.35}}},
	{"rows.json", `[{"term": "age", "est": 2.8, "se": 0.6, "ci": [1.6, 4.1], "fit": {"aic": 91.5}}]`, []wanted{{"table age", quantity.Upper, 4.1}, {"table age", quantity.Index, 91.5}}},
	{"described.txt", "         age  total\ncount  442.0  440.0\nmean    48.5   26.4\nstd     13.1    4.4\n", []wanted{{"age", quantity.Mean, 48.5}, {"total", quantity.SD, 4.4}}},
	{"summary.txt", "      age           site   \n Min.   :14.0   north:50  \n 1st Qu.:19.0   south:39  \n Median :23.0             \n", []wanted{{"age", quantity.Minimum, 14}, {"age", quantity.Median, 23}}},
	{"doses.Rout", "> with(d, tapply(len, list(supp, dose), mean))\n     0.5     1     2\nOJ 13.23 22.70 26.06\nVC  7.98 16.77 26.14\n", []wanted{{"VC", quantity.Mean, 7.98}}},
	{"letters.Rout", "> tapply(d$age, d$vote, mean)\n   A    N    U \n38.1 35.2 41.7 \n", []wanted{{"", quantity.Mean, 35.2}, {"", quantity.Mean, 41.7}}},
	{"pairwise.txt", "\tPairwise comparisons using t tests\n\ndata:  ozone and month\n\n  5       6      \n6 1.00000 -      \n7 0.00026 0.05113\n", []wanted{{"7", quantity.P, 0.05113}}},
	{"percent.txt", "        exp(Est.)  2.5% 97.5%\nsexM        1.485 0.902 2.444\n", []wanted{{"sexM", quantity.Ratio, 1.485}, {"sexM", quantity.Upper, 2.444}}},
	{"paths.txt", "           Estimate  Std.Err\n  med ~\n    x  (a)    1.440    0.248\n  out ~\n    med (b)   0.402    0.077\n", []wanted{{"med (b)", quantity.SE, 0.077}}},
	{"scipy.log", "age: Result(statistic=0.81, pvalue=0.04)\nsex: Result(statistic=0.19, pvalue=0.85)\n", []wanted{{"", quantity.P, 0.85}}},
	{"lines.log", "age: r=0.94 [0.88, 0.97] p=0.001\nsize: F(4,45)=79.2 p=0.002\nAUC: 0.73 +/- 0.02\n", []wanted{{"age", quantity.To, 0.97}, {"size", quantity.DF, 45}, {"", quantity.Spread, 0.02}}},
	{"nested.json", `{"alpha": {"agree": 0.71, "open": 0.62}, "test": {"t": 2.1, "ci": [0.1, 0.9]}}`,
		[]wanted{{"alpha", quantity.Index, 0.62}, {"test", quantity.Statistic, 2.1}, {"test", quantity.Upper, 0.9}}},
}

func TestOutputIsReadByItsLayout(t *testing.T) {
	for _, c := range layouts {
		for _, ending := range []string{"\n", "\r\n"} {
			file, err := Parse(t.Context(), c.name, []byte(strings.ReplaceAll(c.text, "\n", ending)), read.Options{})
			if err != nil {
				t.Fatal(c.name, err)
			}
			found := map[string]bool{}
			for _, block := range file.Blocks {
				for _, row := range block.Rows {
					for _, v := range row.Values {
						found[fmt.Sprintf("%s|%d|%.7g", strings.TrimSpace(strings.Join(row.Keys, " ")), v.Kind, v.X)] = !row.IsDoubtful
					}
				}
			}
			for _, w := range c.wanted {
				if !found[fmt.Sprintf("%s|%d|%.7g", w.label, w.kind, w.x)] {
					t.Errorf("%s lacks %v, and has %v", c.name, w, found)
					break
				}
			}
		}
	}
}

func TestMeasuresThatSoundLikeStatisticsAreRecords(t *testing.T) {
	for _, heading := range []string{"heart_rate", "accuracy", "heart_rate,accuracy"} {
		text := "name," + heading + "\n"
		for i := range 26 {
			text += fmt.Sprintf("%cname%s\n", 'A'+i, strings.Repeat(fmt.Sprintf(",%d.5", 60+i), 1+strings.Count(heading, ",")))
		}
		if file, err := Parse(t.Context(), "people.csv", []byte(text), read.Options{}); err != nil || len(file.Blocks) > 0 {
			t.Errorf("records of %s give %d blocks, and the error %v", heading, len(file.Blocks), err)
		}
	}
}

func TestRecordsWithTheWordsOfStatisticsAreNotQuoted(t *testing.T) {
	for _, text := range []string{
		"conc,rate,state\n0.02,76,treated\n0.02,47,treated\n0.06,97,treated\n0.06,107,treated\n",
		"        fat\nAnn N  3.03\nBob K  2.66\nCyd G  1.49\nDee Q  2.98\nEve P  0.75\nFay R  1.33\n",
	} {
		file, err := Parse(t.Context(), "data.txt", []byte(text), read.Options{})
		if err != nil || len(file.Blocks) > 0 && !file.Blocks[0].Rows[0].IsDoubtful {
			t.Errorf("%q gives %+v, and the error %v", text, file.Blocks, err)
		}
	}
}

func TestAColumnOfIdentifiersShowsRecords(t *testing.T) {
	const text = "subject,mean,sd\n308,342.1,79.8\n309,215.2,10.8\n330,303.2,22.9\n331,309.4,27.2\n335,250.1,13.8\n349,275.8,37.9\n"
	if file, err := Parse(t.Context(), "people.csv", []byte(text), read.Options{}); err != nil || len(file.Blocks) > 0 {
		t.Errorf("the records give %d blocks, and the error %v", len(file.Blocks), err)
	}
}

func TestLimitsMayBeExponentiatedBesideALogarithm(t *testing.T) {
	file, err := Parse(t.Context(), "model.csv", []byte("term,coef,lower,upper\nsmoking,0.8464,1.0477,5.1873\n"), read.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if v := file.Blocks[0].Rows[0].Values; v[0].IsOfRatio || !v[1].IsOfRatio || !v[2].IsOfRatio {
		t.Errorf("the values are %+v", v)
	}
}

// rowsIn describes each row of a text on a line: its keys and words, and then its numbers.
func rowsIn(t *testing.T, name, text string) string {
	file, err := Parse(t.Context(), name, []byte(text), read.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, block := range file.Blocks {
		for _, row := range block.Rows {
			words := strings.Fields(strings.Join(row.Keys, " ") + " " + row.Words + " |")
			for _, v := range row.Values {
				if !v.IsDerived {
					words = append(words, fmt.Sprint(v.X))
				}
			}
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n")
}

func TestRowsHoldTheirOwnNumbersAndWords(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a hypothesis", "            Estimate Std. Error\n80 - 0 == 0    0.125      1.765\n", "80 - 0 == 0 | 0.125 1.765"},
		{"a power", "               coef  std err\nI(age ** 2)  -0.294    0.051\n", "I(age ** 2) | -0.294 0.051"},
		{"bins", "         no yes\n(10,20]  46  23\n(20,30]  67  33\n", "(10,20] | 46 23\n(20,30] | 67 33"},
		{"levels below their name", "am\n 0  1 \n19 13 \n", "am | 19 13"},
		{"numbered lines below a name", "sex\n1    235\n2    207\n", "1 sex | 235\n2 | 207"},
		{"numbers of models", "   Model df   AIC   Test p-value\nm0     1  5 443.1               \nm1     2  6 366.2 1 vs 2  0.0012\n", "m0 | 5 443.1\nm1 1 vs 2 | 6 366.2 0.0012"},
		{"a legend", "m0: y ~ age\nm1: y ~ age + sex\n   npar   AIC\nm0    4 146.5\nm1    5 125.2\n", "m0 m0: y ~ age | 4 146.5\nm1 m1: y ~ age + sex | 5 125.2"},
		{"strata", "d$am: 0\n  mpg   wt \n17.15 3.77 \nd$am: 1\n  mpg   wt \n24.39 2.41 \n", "d$am: 0 | 17.15 3.77\nd$am: 1 | 24.39 2.41"},
		{"Stata's strata", "-> sex = male\n     Obs  Mean\nage   52  46.4\n-> sex = female\n     Obs  Mean\nage   22  41.4\n", "age sex = male | 52 46.4\nage sex = female | 22 41.4"},
		{"a gap among models", "      Model 1  Model 2\nage              0.56\n                (0.07)\nsex    0.21      0.68\n      (0.05)    (0.08)\n", "age | 0.56 0.07\nsex | 0.21 0.05 0.68 0.08"},
		{"a wrapped vector", "  mpg   cyl \n20.09  6.18 \n   wt \n 3.21 \n", "| 20.09 6.18 3.21"},
		{"a ratio with unnamed limits", "  arm             \n0.525 0.401 0.688 \n", "arm | 0.525 0.401 0.688"},
		{"two levels of labels", "      n  mean    sd\nT  C\n25 1  7  91.8  0.36\n   3  8  89.6  0.44\n", "25 1 T C | 7 91.8 0.36\n25 3 T C | 8 89.6 0.44"},
		{"two tests", "Wald test = 10.1 on 1 df, p=0.002\nScore test = 11.7 on 1 df, p=0.001\n", "| 10.1 1 0.002\n| 11.7 1 0.001"},
		{"a line after a table", "    chao chao.se\nAll 236.4    6.54\nstress 0.25\n", "All | 236.4 6.54\nstress | 0.25"},
		{"footnotes", "AIC: 222.1\nNumber of Fisher Scoring iterations: 6\nP value adjustment: tukey method for 3 tests\n", "| 222.1"},
		{"the structure of records", " $ age   : int  52 47 45 40 ...\n $ weight: num  71.3 80.1 66.2 59.9 ...\n", ""},
		{"the residual of each record", "Residuals:\n   Ann    Bob    Cy \n-0.148  0.459 0.107 \n", ""},
	} {
		if got := rowsIn(t, "output.log", c.text); got != c.want {
			t.Errorf("%s: the rows are\n%s\nwant\n%s", c.name, got, c.want)
		}
	}
}

func TestOnlyASummaryMayBeLongAndUnnamed(t *testing.T) {
	text := "sex,year,e0,e65\n"
	for i := range 20 {
		text += fmt.Sprintf("%c,%d,7%d.5,17.2\n", "FM"[i/10], 1990+i%10, i%10)
	}
	for name, isRead := range map[string]bool{"life_summary.csv": true, "life.csv": false, "patient_summary.csv": false} {
		if got := rowsIn(t, name, text); (got != "") != isRead {
			t.Errorf("%s gives %q", name, got)
		}
	}
}

func TestWhatMayBeRecordsIsDoubtful(t *testing.T) {
	for _, text := range []string{
		"> tail(d)\n    name Min.Price Max.Price\n92 Acura      12.9      18.8\n93  Audi      25.9      32.3\n",
		"Ann: 71.3 (2.1)\n",
		"   name     age    \n Ann :1   Min.   :NA  \n Bob :1   Max.   :NA  \n",
	} {
		file, err := Parse(t.Context(), "output.log", []byte(text), read.Options{})
		if err != nil || len(file.Blocks) != 1 || slices.ContainsFunc(file.Blocks[0].Rows, func(r Row) bool { return !r.IsDoubtful }) {
			t.Errorf("%q gives %+v, and the error %v", text, file.Blocks, err)
		}
	}
}

func TestAListInARowOfJSONIsLeftOut(t *testing.T) {
	if got, want := rowsIn(t, "a.json", `[{"mean": 2.5, "sd": 0.5, "weights": [71.3, 80.1, 66.2]}]`), "table | 2.5 0.5"; got != want {
		t.Errorf("the rows are %q, want %q", got, want)
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(`[{"est": 2.8, "ci": [1.6, 4.1], "fit": {"aic": NaN, "rows": [{"a": []}]}}]`)
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Parse(t.Context(), "output.json", []byte(text), read.Options{}) // it must not panic
	})
}

func FuzzConsole(f *testing.F) {
	for _, c := range layouts {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, _ := Parse(t.Context(), "output.log", []byte(text), read.Options{})
		for _, block := range file.Blocks {
			for _, row := range block.Rows {
				for _, v := range row.Values {
					if math.IsNaN(v.X) || v.Low > v.High || v.Line < 1 {
						t.Errorf("the value %+v cannot be", v)
					}
				}
			}
		}
	})
}

func TestAVeryLongLogIsRefused(t *testing.T) {
	if _, err := Parse(t.Context(), "train.log", []byte(strings.Repeat("loss = 0.41\n", mostLines+1)), read.Options{}); err == nil {
		t.Error("it was read")
	}
}
