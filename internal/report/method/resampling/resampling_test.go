package resampling_test

import (
	"testing"

	"mkreport/internal/report/studytest"
)

const records = `
-- d.csv --
id,pair,g,y,x
1,u,a,1,0
2,v,a,2,0
3,w,a,3,0
4,u,b,4,0
5,v,b,5,0
6,w,b,6,1
`

func study(analysis string) string {
	return `data:
  d: {file: d.csv, derive: {late: g == "b"}}
  few: {from: d, where: id > 2}
  names: {csv: "pair,weight\nu,1\nv,1\nw,1"}
  pairs: {from: d, join: {table: names, on: pair}, group: pair, summarise: {n: sum(weight)}}
analyses:
  test: {method: t_test, data: d, value: y, by: g}
  r: {` + analysis + "}\n" + records
}

// The exact values are worked in docs/methods/resampling.md, or beside each case.
// Each tolerance is at least four Monte Carlo errors.
func TestAgainstExactDistributions(t *testing.T) {
	for name, c := range map[string][]string{
		"a mean": {"method: bootstrap, data: few, draws: 4000, define: {m: mean(few.x), twice: 2 * m}",
			`r.summary["m"].estimate == 0.25`, `abs(r.summary["m"].se - 0.2165) < 0.01`, `r.summary["m"].low == 0`, `r.summary["twice"].high == 1.5`},
		// Each group's mean has the variance (2/3)/3.
		"through an analysis": {"method: bootstrap, data: d, strata: g, draws: 4000, define: {gap: abs(test.difference)}", `abs(r.summary["gap"].se - 2/3) < 0.04`},
		"a cluster drawn twice counts as two": {"method: bootstrap, data: d, cluster: pair, draws: 200, define: {groups: count(pairs), size: max(pairs.n), m: mean(d.y)}",
			"min(r.draws.groups) == 3", "max(r.draws.size) == 2", "min(r.draws.m) == 2.5", "r.failed == 0"},
		// Row 6 is absent from (5/6)⁶ = 33.5% of the draws.
		"failures":      {"method: bootstrap, data: d, draws: 2000, define: {z: 0 / sum(d.x)}", "abs(r.failed / 2000 - 0.335) < 0.045", `missing(r.summary["z"].se)`},
		"a permutation": {"method: permutation, data: d, shuffle: g, draws: 4000, statistic: test.difference", "abs(r.p - 0.1) < 0.03", "max(r.p_less, r.p_greater) == 1"},
		// One of the 2³ ways to swap within pairs is as extreme.
		"within pairs": {"method: permutation, data: d, shuffle: y, strata: pair, draws: 4000, statistic: sum(d.y * d.late)", "abs(r.p_greater - 1/8) < 0.025"},
		"in a sweep":   {`method: bootstrap, data: d, where: g == k, draws: 100, define: {m: min(d.y)}, sweep: {k: d.g}, keep: {low: 'summary["m"].low'}`, `r["a"].low == 1`, `r["b"].low == 4`},
	} {
		t.Run(name, func(t *testing.T) { studytest.Holds(t, study(c[0]), c[1:]...) })
	}
}

// Every draw has six subjects, whichever column names them and whatever steps lie between.
func TestASubjectDrawnTwiceCountsAsTwo(t *testing.T) {
	const subjects = `data:
  d: {csv: "site,id,seat,pre,post\nu,p,1,1.5,2.5\nu,q,2,2.5,4.5\nv,r,1,3.5,3.5\nv,s,2,1.5,6.5\nw,t,1,4.5,2.5\nw,o,2,2.5,2.5"}
  long: {from: d, longer: {columns: [pre, post], names: time, values: y}}
  each: {from: long, group: id, summarise: {m: mean(y)}}
  twice: {stack: {tables: [d, long]}, group: id, summarise: {n: count()}}
  named: {from: long, derive: {who: 'concat(site, id)'}, group: who, summarise: {n: count()}}
  joined: {from: long, join: {table: each, on: id}}
analyses:
  own: {method: formula, define: {m: sum(long.y * (long.id == i))}, sweep: {i: long.id}}
`
	for _, unit := range []string{"", "cluster: site, "} {
		bootstrap := subjects + "  r: {method: bootstrap, data: d, draws: 50, " + unit
		studytest.Holds(t, bootstrap+"define: {a: count(each), b: count(twice), c: count(named), seats: distinct(d.seat), rest: sum(joined.y - joined.m)}}",
			"r.failed == 0", "min(r.draws.a) == 6", "min(r.draws.b) == 6", "min(r.draws.c) == 6", "max(r.draws.seats) == 2", "max(abs(r.draws.rest)) == 0")
		studytest.Refused(t, bootstrap+"define: {m: mean(own.m)}}", "dataset ´from´ the sweep")
	}
}

func TestSlipsAreRefused(t *testing.T) {
	for analysis, part := range map[string]string{
		"method: bootstrap, data: few, define: {gap: test.difference}":                      "not computed from few",
		"method: bootstrap, data: d, define: {all: d.y}":                                    "single number",
		"method: bootstrap, data: d, cluster: pair, strata: g, define: {m: mean(d.y)}":      "several strata",
		"method: bootstrap, data: d, strata: id, define: {m: mean(d.y)}":                    "no stratum",
		"method: bootstrap, data: d, draws: 1e9, define: {m: mean(d.y)}":                    "--limit draws",
		"method: permutation, data: d, draws: 50, shuffle: x, statistic: test.difference":   "never changes",
		"method: permutation, data: d, draws: 50, shuffle: g, statistic: sum(d.y * d.late)": "was derived from",
	} {
		t.Run(part, func(t *testing.T) { studytest.Refused(t, study(analysis), part) })
	}
}
