package models_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"mkreport/internal/report/studytest"
)

// study has the dataset d, with these further keys and rows, and some analyses.
func study(keys, rows string, analyses ...string) string {
	return fmt.Sprintf("data: {d: {file: d.csv, %s}}\nanalyses:\n  %s\n-- d.csv --\n%s\n", keys, strings.Join(analyses, "\n  "), strings.ReplaceAll(rows, " ", "\n"))
}

// near states that two formulas agree to eight decimals.
func near(got, want string) string { return fmt.Sprintf("abs(%s - (%s)) < 1e-8", got, want) }

// trial is 90 random records.
func trial() string {
	random := rand.New(rand.NewPCG(1, 1))
	rows := "y,x,dose,arm,site,time,event"
	for i := range 90 {
		x := random.NormFloat64()
		rows += fmt.Sprintf(" %.2f,%.2f,%v,%s,s%d,%.1f,%d", x+random.NormFloat64(), x, []float64{0.5, 1, 4}[i%3], []string{"a", "b"}[i%2], i/30, 1+9*random.ExpFloat64(), random.IntN(2))
	}
	return rows
}

func TestCodingsAreReadOnTheSource(t *testing.T) {
	const rows, survivors = "time,status,g,y 1,1,a,no 2,1,a,no 3,1,a,no 4,2,b,yes 5,1,b,no", `where: g == "a"`
	studytest.Holds(t, study(survivors, rows, "a: {method: kaplan_meier, data: d, time: time, event: status}", "b: {method: glm, data: d, family: binomial, model: y ~ 1}"),
		"a.events == 0", "sum(b.residuals.observed) == 0")
	studytest.Refused(t, study(survivors, rows, "a: {method: glm, data: d, family: binomial, model: status ~ 1}"), "status == 2")
}

func TestScoredCategoriesNeedAnOrder(t *testing.T) {
	// The odds ratio of the corners is 4, over two steps of a.
	const rows, model = "a,b,n low,1,20 low,2,10 high,1,10 high,2,20", "m: {method: association, data: d, rows: a, columns: b, count: n, structure: "
	studytest.Refused(t, study("", rows, model+"uniform}"), "´levels´")
	studytest.Refused(t, study("", rows, "m: {method: glm, data: d, family: ordinal, model: a ~ b}"), "´levels´")
	studytest.Holds(t, study("levels: {a: [low, medium, high]}", rows, model+"uniform}"), near(`m.parameters["association"].ratio`, "2"))
	studytest.Holds(t, study("", rows, model+"row_effects}"), near(`m.parameters["low"].ratio`, "1/4"))
	// Paired by label, (x, y) meets (y, x), and (x, z) meets nothing.
	studytest.Holds(t, study("", "a,b,n x,y,3 y,x,3 x,z,4", model+"symmetry}"), near("m.chi2", "4"))
}

func TestModelsThatWouldMisleadAreRefused(t *testing.T) {
	const cox, glm = "a: {method: cox, data: d, event: event, ", "a: {method: glm, data: d, model: event ~ x, "
	for analysis, want := range map[string]string{
		cox + "time: time, model: x + x:log(time)}":                                            "rests on the time",
		cox + "time: time / 12, model: x + late}":                                              "rests on the time",
		"a: {method: kaplan_meier, data: d, time: time, event: CNSR}":                          "CNSR == 0",
		cox + "time: time, start: time, model: x}":                                             "must end after it starts",
		glm + "family: binomial, weights: dose}":                                               "sampling_weights",
		glm + "family: ordinal, weights: dose}":                                                "sampling_weights",
		glm + "family: poisson, offset: time}":                                                 "offset: log(time)",
		"a: {method: glm, data: d, model: y ~ x, where: arm > \"a\"}":                          "among(",
		"a: {method: glm, data: d, model: event / 4 ~ x, family: binomial, trials: 4 + 0 * x}": "the trials as `weights`",
		glm + "link: probit}":                                                                  "does not take the link",
		glm + "errors: hc1, cluster: site}":                                                    "not both",
		glm + "family: ordinal, errors: robust}":                                               "hc1",
		"a: {method: means, fit: d, by: arm}":                                                  "must name an analysis",
		"a: {method: means, fit: f, by: site}":                                                 "no variable of the model",
		"a: {method: means, fit: f, by: x}":                                                    "at: {x:",
		"a: {method: means, fit: f, by: arm, at: {x: 1}}":                                      "cannot be computed",
		"a: {method: subgroups, fit: f, term: arm, by: x}":                                     "cut(x",
		"a: {method: subgroups, fit: f, term: arn, by: site}":                                  "no variable of the model",
	} {
		studytest.Refused(t, study("derive: {late: x * (time > 5), CNSR: 1 - event}", trial(), analysis, "f: {method: glm, data: d, model: y ~ arm + I(x - mean(x))}"), want)
	}
	studytest.Holds(t, study("", trial(), cox+"time: time + dose, model: dose}"), "a.df == 1")
	studytest.Holds(t, study("derive: {logged: log(time)}", trial(), glm+"family: poisson, offset: logged}"), "a.df == 1")
}

func TestAClustersOwnEffectHasNoError(t *testing.T) {
	studytest.Holds(t, study("", trial(), "c: {method: cox, data: d, time: time, event: event, model: site + x, cluster: site}"),
		`missing(c.coefficients["site=s1"].p)`, `missing(c.terms["site"].p)`, `c.coefficients["x"].p > 0`)
}

func TestMeansTakeTheFitsOfOtherMethods(t *testing.T) {
	// The design is balanced, so every method gives the plain means.
	studytest.Holds(t, study("", "id,dose,y a,1,1 a,2,4 b,1,3 b,2,8 c,1,8 c,2,9",
		"anova: {method: anova, data: d, value: y, within: dose, subject: id}", "a: {method: means, fit: anova, by: dose}",
		"mixed: {method: mixed, data: d, model: y ~ dose + (1 | id)}", "m: {method: means, fit: mixed, by: dose}"),
		near("a.means[2].estimate", "7"), near("m.means[2].estimate", "7"), near("a.contrasts[2][1].se^2", "4/3"), "abs(m.p / a.p - 1) < 1e-4")
}

func TestResidualsPairWithTheirRecords(t *testing.T) {
	studytest.Holds(t, study("", trial(), "fit: {method: glm, data: d, model: y ~ arm}"), near("sum(d.y - fit.residuals.fitted)", "0"))
}

// The cases from here to the next comment are worked in docs/methods.
func TestRobustErrorsByHand(t *testing.T) {
	const line, se = "{method: glm, data: d, model: y ~ x, ", `.coefficients["x"].se^2`
	studytest.Holds(t, study("", "x,y,g,w 0,1,a,7 1,3,a,7 2,2,b,7 3,6,b,7",
		"hc0: "+line+"errors: hc0}", "hc1: "+line+"errors: hc1}", "hc2: "+line+"errors: hc2}", "hc3: "+line+"errors: robust}",
		"pairs: "+line+"cluster: g}", "one: "+line+"cluster: w}", "weighted: "+line+"sampling_weights: w}", "own: {method: glm, data: d, model: y ~ g, cluster: g}"),
		near("hc0"+se, "2.69/25"), near("hc1"+se, "2*2.69/25"), near("hc2"+se, "(1.845/0.3 + 0.845/0.7)/25"), near("hc3"+se, "(1.845/0.09 + 0.845/0.49)/25"),
		near("pairs"+se, "0.06"), "pairs.df_residual == 1", near("pairs.f", "1.4^2/0.06"), near(`pairs.covariance["x"].x`, "0.06"),
		near("weighted"+se, "4/3*2.69/25"), `missing(one.coefficients["x"].p)`, `missing(own.coefficients["g=b"].p)`, "missing(own.p)")
}

func TestMeansAndSubgroupsByHand(t *testing.T) {
	studytest.Holds(t, study("", "arm,sex,y a,f,1 a,f,3 a,m,6 b,f,4 b,m,7 b,m,9 b,m,11",
		"fit: {method: glm, data: d, model: y ~ arm * sex}", "grid: {method: means, fit: fit, by: arm}", "own: {method: means, fit: fit, by: arm, average: records}",
		"each: {method: means, fit: fit, by: arm, within: sex}",
		"plain: {method: glm, data: d, model: y ~ arm}", "parts: {method: subgroups, fit: plain, term: arm, by: sex}", "same: {method: subgroups, fit: fit, term: arm, by: sex}"),
		near(`grid.means["a"].estimate`, "4"), near(`grid.means["b"].se^2`, "10/9"), near(`grid.contrasts["b"]["a"].se^2`, "85/36"), near("grid.estimate", "2.5"),
		near(`fit.terms["arm"].statistic`, "45/17"), near(`fit.terms["arm"].p`, "grid.p"), near("own.estimate", "18/7"), near(`each.contrasts["m"]["b"]["a"].estimate`, "3"),
		near(`parts.groups["sex"]["m"].se^2`, "16/3"), near(`parts.interactions["sex"].q`, "0.12"), near(`same.interactions["sex"].q`, "0.12"))
}

func TestFamiliesAndLinksByHand(t *testing.T) {
	studytest.Holds(t, study("", "g,y a,1 a,1 a,2 a,3 b,1 b,2 b,3 b,3", "m: {method: glm, data: d, model: y ~ g, family: ordinal}", "two: {method: glm, data: d, model: (y > 2) ~ g, family: ordinal}"),
		near(`m.coefficients["g=b"].ratio`, "3"), near(`m.thresholds["1|2"].estimate`, "0"), near(`m.thresholds["2|3"].estimate`, "log(3)"),
		near("m.log_likelihood", "-12*log(2)"), near("sum(two.thresholds.estimate)", "log(3)"), near("sum(two.thresholds.se^2)", "4/3"))
	studytest.Holds(t, study("", "y,z 0,0 4,2", "a: {method: glm, data: d, model: y ~ 1, family: negative_binomial}", "b: {method: glm, data: d, model: z ~ 1, family: negative_binomial}"),
		near("a.theta", "0.6278343525"), near(`a.coefficients["intercept"].se^2`, "(1/2 + 1/a.theta)/2"), "1/b.theta == 0", near(`b.coefficients["intercept"].se^2`, "1/2"))
	const shares, b = "{method: glm, data: d, model: k ~ g, family: binomial, trials: n, link: ", `.coefficients["g=b"]`
	studytest.Holds(t, study("", "g,k,n,all a,5,20,5 b,15,20,20", "rr: "+shares+"log}", "rd: "+shares+"identity}", "z: "+shares+"probit}", "hr: "+shares+"cloglog}",
		"edge: "+strings.Replace(shares, "k ~", "all ~", 1)+"log}", "endless: "+strings.Replace(shares, "k ~", "all ~", 1)+"probit}"),
		near("rr"+b+".ratio", "3"), near("rr"+b+".se^2", "1/6"), near("rd"+b+".se^2", "3/160"), near("z"+b+".estimate", "2*0.6744897502"), near("hr"+b+".ratio", "log(1/4)/log(3/4)"),
		"missing(edge"+b+".estimate)", "missing(endless"+b+".estimate)", near(`endless.coefficients["intercept"].estimate`, "-0.6744897502"))
}

func TestSurvivalByHand(t *testing.T) {
	const cox = "c: {method: cox, data: d, time: time, event: event, model: x, ties: breslow"
	studytest.Holds(t, study("", "entry,time,event,x 0,1,1,1 0,1,1,0 0,2,0,0 1,3,1,0", cox+", start: entry}"), near(`c.coefficients["x"].ratio`, "2"))
	studytest.Holds(t, study("", "time,event,x,id 1,1,1,a 1.5,0,0,b 2,1,0,c 3,0,1,d", cox+"}", "r"+cox[1:]+", cluster: id}"),
		near(`c.proportional["x"].chi2`, "2"),
		// The scores are 3/8, 1/8, −1/8 and −3/8, and the information is 1/2.
		near(`r.coefficients["x"].se^2`, "4*20/64"))
	studytest.Holds(t, study("", "time,event 1,1 2,1 2,0 3,1", "k: {method: kaplan_meier, data: d, time: time, event: event, times: [2.5, 1], horizon: 3}",
		"short: {method: kaplan_meier, data: d, where: time < 3, time: time, event: event, horizon: 3}"),
		near("k.survival[2.5].survival", "1/2"), "k.survival[1].at_risk == 4", near("sum(k.groups.restricted_mean)", "2.25"), near("sum(k.groups.restricted_mean_se^2)", "1.25^2/12 + 0.5^2/6"),
		`missing(short.groups["all"].restricted_mean)`)
}

// Cutting each time in two spells changes nothing, once the two share a cluster.
func TestSpellsAddUpToTheirSubject(t *testing.T) {
	whole, cut := "id,entry,time,event,x,g", "id,entry,time,event,x,g"
	random := rand.New(rand.NewPCG(2, 3))
	for id := range 60 {
		time, event, rest := 2+random.IntN(12), random.IntN(2), fmt.Sprintf("%.2f,g%d", random.NormFloat64(), id%3)
		if id%3 == 2 {
			event = 0 // an infinite estimate, so that the limit is tested too
		}
		middle := 1 + random.IntN(time-1)
		whole += fmt.Sprintf(" %d,0,%d,%d,%s", id, time, event, rest)
		cut += fmt.Sprintf(" %d,0,%d,0,%s %[1]d,%[2]d,%[4]d,%[5]d,%[3]s", id, middle, rest, time, event)
	}
	const cox = "c: {method: cox, data: d, time: time, event: event, model: x + g, cluster: id"
	want := studytest.Holds(t, study("", whole, cox+"}"))
	statements := []string{`missing(c.coefficients["g=g2"].estimate)`, `missing(c.terms["g"].p)`}
	for _, path := range []string{`c.coefficients["x"].estimate`, `c.coefficients["g=g1"].se`, "c.log_likelihood"} {
		statements = append(statements, near(path, studytest.Eval(t, want, path).String()))
	}
	studytest.Holds(t, study("", cut, cox+", start: entry}"), statements...)
}

func TestMeansFollowTheFormulasOfTheModel(t *testing.T) {
	const b = `f.coefficients["%s"].estimate`
	at := func(dose string) string {
		return fmt.Sprintf(b+" + log(%s) * "+b+" + (%[2]s)^2 * "+strings.Replace(b, "%s", "%[4]s", 1), "intercept", dose, "log(dose)", "I(dose^2)")
	}
	studytest.Holds(t, study("", trial(), "f: {method: glm, data: d, model: y ~ arm + log(dose) + I(dose^2)}", "m: {method: means, fit: f, by: arm}",
		"curve: {method: means, fit: f, by: arm, at: {dose: [2, 3]}}", "own: {method: means, fit: f, by: arm, at: {dose: 3}, average: records}",
		"swept: {method: means, fit: f, by: dose, at: {dose: [1, top]}, sweep: {top: [2, 3]}}"),
		near(`m.means["a"].estimate`, at("mean(d.dose)")), near(`curve.means[3]["a"].estimate`, at("3")), near(`own.means["a"].estimate`, at("3")),
		near("swept[3].estimate", at("3")+" - ("+at("1")+")"))
}

func TestAnEmptyCellLeavesOnlyWhatItMust(t *testing.T) {
	studytest.Holds(t, study(`where: arm != "a" or site != "s0"`, trial(), "f: {method: glm, data: d, model: y ~ arm * site}", "m: {method: means, fit: f, by: site}",
		"parts: {method: subgroups, fit: f, term: arm, by: site}"),
		`f.terms["arm:site"].df == 1`, near(`f.terms["arm:site"].p`, `f.anova["arm:site"].p`), `missing(f.terms["arm"].p)`,
		`missing(m.means["s0"].estimate)`, `missing(m.contrasts["s1"]["s0"].p)`, `m.contrasts["s2"]["s1"].p > 0`,
		`missing(parts.groups["site"]["s0"].estimate)`, `parts.interactions["site"].df == 1`)
}

func TestOneAtATimeKeepsEachTermsOwnRows(t *testing.T) {
	studytest.Holds(t, study("", trial()+" 1,NA,1,b,s0,2,1", "each: {method: cox, data: d, time: time, event: event, model: arm * x, one_at_a_time: true}",
		"arm: {method: cox, data: d, time: time, event: event, model: arm}", "both: {method: cox, data: d, time: time, event: event, model: arm * x}"),
		`each.coefficients["arm=b"].se == arm.coefficients["arm=b"].se`, `each.coefficients["arm=b"].n == 91`, `each.coefficients["x"].n == 90`,
		`each.terms["arm:x"].p == both.terms["arm:x"].p`)
}

// A factor of many levels is factorised and tested in ways of its own. As the
// last term of a linear model, its Wald test is the sequential one.
func TestManyFixedEffects(t *testing.T) {
	random, rows := rand.New(rand.NewPCG(4, 5)), "y,x,id"
	for i := range 1800 {
		rows += fmt.Sprintf(" %.3f,%.3f,p%d", random.NormFloat64(), random.NormFloat64(), i%600)
	}
	studytest.Holds(t, study("group: [id], derive: {dx: x - mean(x), dy: y - mean(y)}", rows, "f: {method: glm, data: d, model: y ~ id + x, cluster: id}",
		"plain: {method: glm, data: d, model: y ~ x + id}", "within: {method: glm, data: d, model: dy ~ dx, cluster: id}"),
		near(`f.coefficients["x"].estimate`, `within.coefficients["dx"].estimate`), near(`f.coefficients["x"].se^2 * 1199`, `within.coefficients["dx"].se^2 * 1798`),
		near(`plain.terms["id"].statistic`, `plain.anova["id"].statistic`), `missing(f.terms["id"].p)`)
}
