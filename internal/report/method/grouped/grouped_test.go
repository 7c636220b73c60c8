package grouped_test

import (
	"fmt"
	"strings"
	"testing"

	"mkreport/internal/report/studytest"
)

// visits has 8 people in 2 arms, each seen up to 4 times by one of 3 nurses. Its numbers follow no model.
func visits() string {
	var d strings.Builder
	d.WriteString("\n-- d.csv --\nid,arm,time,nurse,y,count,trials\n")
	for i := range 31 {
		id, time := i/4, i%4
		fmt.Fprintf(&d, "p%d,%c,%d,n%d,%d,%d,12\n", id, 'a'+id%2, time, i%3, id*id%7*3+time*(id%3+1)+i*i%5+2*(i%3), id*id%7+i*i%5)
	}
	return d.String()
}

func study(analyses ...string) string {
	return "data: {d: d.csv}\nanalyses:\n  " + strings.Join(analyses, "\n  ") + visits()
}

func mixed(model, more string) string {
	return study(fmt.Sprintf("x: {method: mixed, data: d, model: %q%s}", model, more))
}

func near(path string, want float64) string {
	return fmt.Sprintf("abs(%s / %g - 1) < 1e-4", path, want)
}

// The values are from R 4.2.2, with lme4 1.1.31 and lmerTest 3.1.3 at tight tolerances.
func TestMixedModelsAgreeWithR(t *testing.T) {
	studytest.Holds(t, mixed("y ~ arm * time + (time | id) + (1 | nurse)", ""),
		near(`x.log_likelihood`, -74.26238),
		near(`x.coefficients["time"].estimate`, 2.123434),
		near(`x.coefficients["time"].se`, 0.8501613),
		near(`x.variances["id"]["intercept"].sd`, 5.581991),
		near(`x.coefficients["time"].df`, 5.549631),
		near(`x.correlations["id"]["intercept"]["time"].correlation`, 0.1200945),
		near(`x.terms["time"].statistic`, 10.3722))
	studytest.Holds(t, mixed("y ~ time + (time || id)", ", estimation: ml"),
		near(`x.log_likelihood`, -86.93467),
		near(`x.coefficients["time"].estimate`, 2.005847),
		near(`x.coefficients["time"].se`, 0.5759896),
		near(`x.variances["id"]["intercept"].sd`, 5.077212),
		near(`x.aic`, 183.8693),
		near(`x.sigma`, 2.568777))
	studytest.Holds(t, mixed("count ~ time + (1 | id)", ", family: binomial, trials: trials"),
		near(`x.log_likelihood`, -67.43927),
		near(`x.coefficients["time"].estimate`, 0.1044253),
		near(`x.coefficients["time"].se`, 0.1049697),
		near(`x.variances["id"]["intercept"].sd`, 0.535281))
	studytest.Holds(t, mixed("count ~ time + (1 | id)", ", family: poisson, offset: log(1 + time)"),
		near(`x.log_likelihood`, -68.55604),
		near(`x.coefficients["time"].estimate`, -0.3818738),
		near(`x.coefficients["time"].se`, 0.08794482),
		near(`x.variances["id"]["intercept"].sd`, 0.329756))
}

func TestNestingIsTwoGroupings(t *testing.T) {
	studytest.Holds(t, study("a: {method: mixed, data: d, model: y ~ time + (1 | nurse/id)}", "b: {method: mixed, data: d, model: \"y ~ time + (1 | nurse) + (1 | nurse:id)\"}"),
		`a.log_likelihood == b.log_likelihood`, `a.variances["nurse:id"]["intercept"].levels == 24`)
}

func TestMixedModelsRefuseSlips(t *testing.T) {
	for model, want := range map[string]string{
		"y ~ time":                          "no random effect",
		"y ~ time + 1 | id":                 "its own brackets",
		"y ~ time * (1 | id)":               "joins the model with +",
		"y ~ time + (1 | id + nurse)":       "(1 | a) + (1 | b)",
		"y ~ (1 | id) + (time | id)":        "in two terms",
		"y ~ (1 | trials)":                  "only one level",
		"y ~ (0 | id)":                      "nothing varies",
		"y ~ ((1 | id) | arm)":              "cannot hold another",
		"y ~ (time + I(2 * time) | id)":     "collinear",
		"y ~ time + (1 | id) - (1 | nurse)": "cannot be taken away",
	} {
		studytest.Refused(t, mixed(model, ""), want)
	}
	studytest.Refused(t, mixed("count ~ (1 | id)", ", family: poisson, estimation: reml"), "maximum likelihood")
	studytest.Refused(t, mixed("I(count / 12) ~ (1 | id)", ", family: binomial"), "whole numbers")
	studytest.Refused(t, study("x: {method: glm, data: d, model: y ~ time + (1 | id)}"), "method: mixed")
}

// With two times, the interaction is the t test of the changes.
func TestMeansTakeAnAnalysisOfVariance(t *testing.T) {
	studytest.Holds(t, study(
		"x: {method: anova, data: d, where: time >= 2, value: y, between: arm, within: time, subject: id}",
		"m: {method: means, fit: x, by: time}",
		"s: {method: mixed, data: d, where: time >= 2 and id != 'p7', model: y ~ arm * factor(time) + (1 | id)}",
	), `x.subjects == 7 and x.n == 14`, `abs(m.contrasts[3][2].p / x.terms["time"].p - 1) < 1e-9`, `abs(s.terms["arm:time"].p / x.terms["arm:time"].p - 1) < 1e-4`)
}

func TestMetaAnalysisKeepsEveryStudy(t *testing.T) {
	const trials = "\n-- d.csv --\nname,a,n,c\nLee,0,4,2\nLee,1,4,2\n,2,4,2\n"
	meta := func(more string) string {
		return "data: {d: d.csv}\nanalyses:\n  x: {method: meta_analysis, data: d, label: name, n1: n, events0: c, n0: n" + more + "}" + trials
	}
	studytest.Holds(t, meta(", events1: a, measure: risk_ratio"),
		near(`x.studies["Lee"].ratio`, 0.2), near(`x.studies["Lee (2)"].ratio`, 0.5), near(`x.studies["Study 3"].ratio`, 1), near("sum(x.studies.weight)", 1))
	studytest.Refused(t, meta(", events1: a"), "give `measure`")
	studytest.Refused(t, meta(", events1: a, measure: smd"), "give `measure`")
	studytest.Refused(t, meta(", events1: a, se: a, measure: risk_ratio"), "give `estimate se`")
	studytest.Refused(t, meta(", events1: 3 * a, measure: risk_ratio"), "from 0 to its size")
}

func TestAColumnNamedAsAnotherStatisticIsNotPooled(t *testing.T) {
	pool := func(estimate string) string {
		return `data: {d: {csv: "OR,log OR,s\n2,0.5,1\n8,1.5,1"}}` + "\nanalyses: {x: {method: meta_analysis, data: d, se: s, measure: odds_ratio, estimate: " + estimate + "}}"
	}
	studytest.Refused(t, pool("OR"), "estimate: log(OR)")
	studytest.Refused(t, `data: {d: {csv: "yi,vi\n1,4\n2,4"}}`+"\nanalyses: {x: {method: meta_analysis, data: d, estimate: yi, se: vi}}", "se: sqrt(vi)")
	studytest.Holds(t, pool("log(OR)"), near("x.ratio", 4))
	studytest.Holds(t, pool("log OR"), near("x.estimate", 1))
}

// With a common effect and errors of 1, each subgroup's estimate is its mean, with variance ½.
func TestSubgroupsOfAPooledEffect(t *testing.T) {
	studytest.Holds(t, `data: {d: {csv: "g,y,s\na,1,1\na,3,1\nb,4,1\nb,6,1"}}
analyses:
  all: {method: meta_analysis, data: d, estimate: y, se: s, tau2: none}
  x: {method: subgroups, fit: all, by: g}
`, near(`x.groups["g"]["b"].estimate`, 5), near(`x.groups["g"]["a"].se^2`, 0.5), near(`x.interactions["g"].q`, 9), near("x.estimate", 3.5))
}
