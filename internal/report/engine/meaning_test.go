package engine_test

import (
	"testing"

	"mkreport/internal/report/studytest"
)

const records = `
-- d.csv --
id,time,arm,y,day,item
1,pre,drug,8.2,2023-01-01,1.1
2,pre,placebo,7.0,2024-03-01,1.10
2,post,placebo,6.5,2024-04-01,1.2
1,post,drug,7.7,2024-05-01,1.1
`

const datasets = `data:
  d: {file: d.csv, text: [item]}
  pre: {from: d, where: time == "pre"}
  post: {from: d, where: time == "post"}
  sorted: {from: post, sort: id}
  named: {from: pre, where: y > 8, derive: {size: 'y > 8 ? "large" : "small"'}, levels: {arm: {drug: Active, none: None}}}
`

func TestValuesKeepTheirMeaning(t *testing.T) {
	studytest.Holds(t, datasets+"values: {weights: [1, 3], wanted: {text: post}}\n"+records,
		"sum(pre.y - sorted.y >= 0.5) == 2", "sd(pre.y - sorted.y) == 0", "0.1 * 3 == 0.3", "floor(0.29 * 100) == 29",
		"sum(weights * pre.y) == 29.2", "sum(pre.time == wanted) == 0",
		`sum(named.size == "small") == 0`, `sum(named.arm == "none") == 0`, `sum(named.arm == "placebo") == 0`,
		`sum(d.item == "1.10") == 1`, "sum(d.day >= 2024-01-01) == 3",
		"min((pre.day + sorted.day) / 2 - pre.day) == 15.5", `named[1].arm != "placebo"`, `first(named.arm) != "none"`, "max(min(d.day, 2024-01-01)) == 2024-01-01", "sum(k, 1, 0.29 * 100, 1) == 29",
		"abs((1 - normal_cdf(9, 0, 1)) / 1.128588405953841e-19 - 1) < 1e-12", "1 - binomial_cdf(1, 2, 0.5) == 0.25") // the tail is from R 4.2.2
}

func TestMisleadingFormulasAreRefused(t *testing.T) {
	for formula, part := range map[string]string{
		"mean(pre.y - post.y)":                "row 1 has id = 1 in one and id = 2 in the other",
		"mean(pre.y - d.y)":                   "´join´",
		"mean(weights * pre.y - post.y)":      "´join´",
		"mean(scaled - post.y)":               "´join´",
		"sum(d.arm == d.arm)":                 "with itself",
		`sum(d.arm != "placebos")`:            `did you mean "placebo"`,
		"sum(d.arm == wanted)":                `has no "Drug"`,
		`sum(among(d.arm, "drug", "plcebo"))`: `has no "plcebo"`,
		"sum(among(d.arm, arms))":             `has no "drg"`,
		`sum(named.arm == "Active")`:          `compare with "drug"`,
		`sum(named.size == "tiny")`:           `has no "tiny"`,
		`sum((d.y > 8 ? "a" : d.arm) == "b")`: `has no "b"`,
		`sum(cut(d.y, 7) == "< 7")`:           `has no "< 7"`,
		`sum(pre[d.id].arm == "Placebo")`:     `has no "Placebo"`,
		`pre[1].arm == "drgu"`:                `has no "drgu"`,
		`last(d.arm) != "Drug"`:               `has no "Drug"`,
		"mean(2024 - d.day)":                  "against a date",
		"mean(min(d.day, 2024))":              "against a date",
		"mean(d.day - 31/12/2020)":            "against a date",
		"sum(d.y == 6-10)":                    "x >= 6 and x <= 10",
		"mod(3^40, 10)":                       "16 digits",
		"sum(d.item == 1.1)":                  "one number",
		"sum(d.day >= 2024)":                  "compared with a date",
		"sum(d.day >= 2024/01/01)":            "compared with a date",
		"sum(d.y < 2024-01-01)":               "compared with a date",
		`sum(d.day == "01/03/2024")`:          "2024-12-31",
	} {
		t.Run(formula, func(t *testing.T) {
			studytest.Refused(t, datasets+"values:\n  weights: [1, 3]\n  scaled: 2 * pre.y\n  wanted: {text: Drug}\n  arms: [drug, drg]\n  x: '"+formula+"'\n"+records, part)
		})
	}
	studytest.Refused(t, datasets+"  e: {from: d, derive: {m: sum(d.y * (d.arm == arm))}}\n"+records, "with itself")
	studytest.Refused(t, datasets+"  e: {from: d, derive: {m: sum(abs(d.y - y) < 1)}}\n"+records, "with itself")
	studytest.Refused(t, "data: {d: {file: d.csv, derive: {key: 'concat(item, arm)'}}}\n"+records, "the same number")
	studytest.Refused(t, datasets+"analyses: {t: {method: t_test, data: post, value: y, minus: pre.y}}\n"+records, "´join´")
	studytest.Refused(t, datasets+"analyses: {t: {method: t_test, data: d, value: y, mean: 0, where: arm != a, sweep: {a: [drug, plcebo]}}}\n"+records, `has no "plcebo"`)
}

func TestALoneEdgeIsNoNumberOfBands(t *testing.T) {
	const ages = "\n-- d.csv --\nage\n19\n23\n31\n35\n38\n44\n47\n52\n58\n61\n70\n"
	studytest.Refused(t, "data: {d: {file: d.csv, derive: {band: 'cut(age, 3)'}}}"+ages, "not a number of bands")
	studytest.Holds(t, "data: {d: {file: d.csv, derive: {band: 'cut(age, 18)', decade: 'cut(age / 10, 3)'}}}"+ages, "distinct(d.band) == 1", `sum(d.decade == "<3") == 2`)
}

func TestSweepsOverGroups(t *testing.T) {
	e := studytest.Holds(t, datasets+`  other: {csv: "item,x\n1.2,1", text: item}
analyses:
  own: {method: t_test, data: d, value: y, mean: 0, where: arm == arm, sweep: {arm: d.arm}}
  absent: {method: formula, define: {n: sum(other.item == i)}, sweep: {i: d.item}}
  listed: {method: formula, define: {y: 'pre[k].y'}, sweep: {k: [1, 2]}}
`+records, `own["drug"].n == 2`, `own["placebo"].n == 2`, "count(absent) == 3", `absent["1.10"].n == 0`, "sum(absent.n) == 1")
	if !studytest.Eval(t, e, "listed").IsPrivate() || studytest.Eval(t, e, "own").IsPrivate() {
		t.Error("a sweep is private if, and only if, it lists records")
	}
}

func TestNaturalSlipsAreRefused(t *testing.T) {
	const numbered = "data:\n  a: {csv: \",id,x\\n1,p,1\\n2,q,2\"}\n  b: {csv: \",id,y\\n1,q,5\\n2,p,7\"}\n"
	for _, c := range []struct{ study, part string }{
		{numbered + "values: {v: sum(a.x * b.y)}", `id = "p" in one`},
		{"data: {d: {file: d.csv, where: id != 1 or id != 2}}", "the same in every row"},
		{"data: {d: {file: d.csv, where: id == 1 and id == 2}}", "the same in every row"},
		{"data: {d: {file: d.csv, where: id == 1 or 2}}", "2 is no condition"},
		{"data: {d: {file: d.csv, derive: {days: day - 2023-1-1}}}", "2024-01-05"},
		{"data: {d: {file: d.csv, where: item == 1.10}}", "the same number"},
		{"data: {d: {file: d.csv, where: arm != 1}}", "holds labels"},
		{"data: {d: {file: d.csv, recode: {arm: {Drug: active}}, where: arm == \"placebo\"}}", `spells it "Drug"`},
		{"data: {a: d.csv, b: d.csv, d: {stack: {tables: [a, b]}, group: item, summarise: {n: count()}}}", "the same number"},
		{"data: {d: {csv: \"a,b\\nyes,Yes\\nno,No\", where: a == b}}", `"Yes" where a has "yes"`},
		{"data: {d: {csv: \"id,y\\n1,10\\n2,12\\n3,20\\nMean,14\"}}\nvalues: {n: count(d)}", "totals"},
		{"data: {d: d.csv}\nanalyses: {a: {method: glm, family: ordinal, data: d, model: factor(arm) ~ y}}", "´levels´"},
	} {
		t.Run(c.part, func(t *testing.T) { studytest.Refused(t, c.study+"\n"+records, c.part) })
	}
	studytest.Holds(t, numbered+"  both: {from: a, join: {table: b, on: id}}\n", "sum(both.x * both.y) == 17", "mod(0.3, 0.1) == 0")
}

func TestOneFileReadTwiceHasTheSameRows(t *testing.T) {
	studytest.Holds(t, "data: {a: d.csv, b: {file: d.csv, derive: {z: 2 * y}}}\n-- d.csv --\ng,y\nu,1\nu,2\n", "sum(b.z - a.y) == 3")
}

func TestAGroupsMaximumKeepsItsCoding(t *testing.T) {
	studytest.Holds(t, `data:
  d: {csv: "time,status\n1,1\n2,1\n3,2", where: time < 3, group: time, summarise: {status: max(status)}}
analyses:
  a: {method: kaplan_meier, data: d, time: time, event: status}
`, "a.events == 0")
}

func TestRowsPairByAKeyInAnyColumn(t *testing.T) {
	const study = `data:
  paper: {csv: "label,ratio,twice\na,0.04,0.08\nb,0.1,0.2"}
  other: {csv: "rank,y\n1,5\n2,7"}
  counted: {csv: "name,line\nu,1\nv,2"}
analyses:
  grid: {method: formula, define: {z: 2 * r}, sweep: {r: paper.ratio}}
values:
  typed: [[1, 2], [3, 4]]
`
	studytest.Holds(t, study, "max(abs(grid.z - paper.twice)) == 0", "sum(typed.´1´ * other.y) == 26")
	studytest.Refused(t, "data: {a: {csv: \"id,x\\n7,1\\n9,2\"}, b: {csv: \"id,partner,y\\n9,7,5\\n7,9,6\"}}\nvalues: {s: sum(a.x * b.y)}", "´join´")
	studytest.Refused(t, study+"  v: sum(other.y * counted.line)\n", "´join´")
}

func TestLongerTakesAllOthersAndPartsTheirNames(t *testing.T) {
	const wide = "data:\n  d:\n    csv: \"id,rt_1_left,rt_1_right,rt_2_left\\na,1,2,4\\nb,8,16,32\"\n    longer: "
	studytest.Holds(t, wide+"{columns: [-id], names: [visit, side], values: rt}\n",
		"count(d) == 6", `d["b"][1]["right"].rt == 16`, "sum(d.visit * d.rt) == 99")
	studytest.Refused(t, wide+"{columns: [id, rt_1_left], names: [visit, side], values: rt}\n", "underscores")
}

func TestResamplingSeesBareColumns(t *testing.T) {
	studytest.Holds(t, `data: {d: {csv: "y\n1\n2\n6\n7"}}
analyses:
  b: {method: bootstrap, data: d, draws: 200, define: {bare: mean(y), whole: mean(d.y)}}
`, `b.summary["bare"].estimate == 4`, `b.summary["bare"].se == b.summary["whole"].se`, `b.summary["bare"].se > 1`)
}

func TestRanksFollowTheLevels(t *testing.T) {
	const study = `data:
  d:
    csv: "pain,x,g\nmild,2,a\nnone,1,a\nsevere,4,b\nmoderate,3,b\n,5,b"
    levels: {pain: [none, mild, moderate, severe]}
analyses:
  c: {method: correlation, kind: spearman, data: d, x: pain, y: x}
  w: {method: rank_test, data: d, value: pain, by: g}
`
	studytest.Holds(t, study, "c.r == 1", "c.n == 4", "w.p == 1/3", `w.groups["b"].median == 3.5`)
	studytest.Refused(t, study+"values: {m: mean(d.pain)}\n", "´recode´")
}

func TestSelectTellsThatItComesLast(t *testing.T) {
	studytest.Refused(t, "data: {d: {csv: \"id,t,y\\n1,a,2\\n1,b,3\", select: [id, t, y], wider: {names: t, values: y}}}\n", "applies last")
}

func TestADotLeavesOutTheOutcomeOfCox(t *testing.T) {
	studytest.Holds(t, `data: {d: {csv: "x,days,died\n1,1,1\n0,2,1\n1,3,1\n0,4,0"}}
analyses:
  dot: {method: cox, data: d, time: days, event: died, model: .}
  plain: {method: cox, data: d, time: days, event: died, model: x}`,
		"count(dot.coefficients) == 1", `dot.coefficients["x"].estimate == plain.coefficients["x"].estimate`)
}

func TestRunningNumbersDoNotPairOtherSubjects(t *testing.T) {
	const study = `data:
  a: {csv: "no,id,rank,y\n1,A,1,5\n2,B,2,3\n3,C,3,9"}
  same: {csv: "no,id,rank,y\n1,A,3,9\n2,B,1,5\n3,C,2,3"}
  other: {csv: "no,id,z\n1,C,1\n2,A,2\n3,B,3"}
`
	studytest.Holds(t, study, "sum(a.y * same.rank) == 36")
	studytest.Refused(t, study+"values: {x: sum(a.y * other.z)}", `id = "A" in one and id = "C"`)
}

func TestACodingOutlivesAChoice(t *testing.T) {
	const study = `data:
  d:
    csv: "time,status,arm\n1,1,a\n9,2,a\n3,1,a\n4,2,b"
    where: arm == "a"
    derive: {early: 'time > 5 ? 1 : status'}
analyses: {km: {method: kaplan_meier, data: d, time: time, event: early}}
`
	studytest.Holds(t, study, "km.events == 0")
}

func TestAColumnCannotExplainItself(t *testing.T) {
	const study = `data: {d: {csv: "t,e,g,w\n1,1,a,1.5\n2,0,b,2.5\n3,1,b,1\n4,1,a,2\n5,0,a,3"}}
analyses:
  x: `
	for analysis, part := range map[string]string{
		"{method: independence, data: d, rows: g, columns: g}":              "both",
		"{method: correlation, data: d, x: t, y: t}":                        "both",
		"{method: anova, data: d, value: t, between: [g, t]}":               "both",
		"{method: t_test, data: d, value: t, mean: 0, sweep: {g: d.g}}":     "´where: g == g´",
		"{method: kaplan_meier, data: d, time: t, event: e, by: t > 2}":     "rests on the time",
		"{method: cox, data: d, time: t, event: e, model: g + e}":           "gives the event",
		"{method: glm, data: d, family: binomial, model: e ~ g, trials: w}": "´sampling_weights´",
	} {
		t.Run(analysis, func(t *testing.T) { studytest.Refused(t, study+analysis, part) })
	}
	studytest.Holds(t, study+"{method: cox, data: d, time: t, event: e, model: 'coalesce(lag(e), 0)'}", "x.n == 5")
	studytest.Holds(t, study+`{method: formula, define: {size: 'k > 5 ? "big" : "small"'}, sweep: {k: [1, 2]}}`, `x[1].size != "big"`)
	studytest.Holds(t, study+"{method: correlation, data: d, sweep: {x: [t, w], y: [t, w]}}", `x["t"]["t"].r == 1`)
	studytest.Holds(t, study+"{method: t_test, data: d, value: t, mean: 0, where: g == g, sweep: {g: d.g}}", `x["b"].n == 2`)
}

func TestANumberSignDoesNotCutATitle(t *testing.T) {
	studytest.Refused(t, "title: Trial #2 in adults\n", "quotes")
	studytest.Refused(t, "data:\n  d:\n    csv: \"a,b\\n1,2\"\n    labels:\n      b: Item #3\n", "quotes")
	studytest.Holds(t, "title: 'Trial #2' #3 of the series\nsubtitle: In adults # 2 is the second\n")
}

func TestCountsAreNotTakenForRecords(t *testing.T) {
	const study = `data: {d: {csv: "arm,well,n\na,yes,10\na,no,20\nb,yes,30\nb,no,5"}}
analyses: {x: {method: independence, data: d, rows: arm, columns: well`
	studytest.Refused(t, study+"}}", "´count: n´")
	studytest.Holds(t, study+", count: n}}", "x.n == 65")
	studytest.Holds(t, study+", count: 1}}", "x.n == 4")
}

func TestTwoCurrenciesAreNotAdded(t *testing.T) {
	const study = `data: {a: {csv: "id,y\n1,$5"}, b: {csv: "id,y\n2,€6"}, c: {csv: "id,y\n3,$7"}, d: {stack: {tables: `
	studytest.Refused(t, study+"[a, b]}}}\nvalues: {x: sum(d.y)}", "two currencies")
	studytest.Holds(t, study+"[a, c]}}}", "sum(d.y) == 12")
}
