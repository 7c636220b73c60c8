package steps_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mkreport/internal/report/engine"
	"mkreport/internal/report/studytest"
)

const files = `
-- visits.csv --
id,week,y
b,0,10
a,0,4
a,4,7
b,4,
c,0,1.50
-- people.csv --
id,arm,born
a,drug,1980-03-01
b,placebo,1975-12-31
d,drug,1990-01-01
-- wide.csv --
id,pre,post,arm
a,1.0,2.50,x
b,3,,y
`

// with is a study in which d has these keys.
func with(keys string) string {
	return "data:\n  visits: visits.csv\n  people: people.csv\n  wide: wide.csv\n  d: {" + keys + "}\n" + files
}

// Each statement is worked by hand from the files above.
func TestSteps(t *testing.T) {
	const joined = "from: visits, join: {table: people, on: id, unmatched: "
	for name, c := range map[string][]string{
		"join and keep":         {joined + "keep}", "count(d) == 5", "count(d.arm) == 4", `d["a"][4].arm == "drug"`, `dropped(d, "join") == 0`},
		"join and drop":         {joined + "drop}, where: week == 0", `kept(d, "source") == 5`, `kept(d, "join") == 4`, `dropped(d, "where") == 2`},
		"join on two columns":   {"from: visits, rename: {y: z}, join: {table: visits, on: [id, week]}", "sum(d.z - d.y) == 0", "count(d.y) == 4"},
		"join by other names":   {"from: wide, select: [who, born], rename: {id: who, arm: side}, join: {table: people, on: {who: id}}", `year(d["b"].born) == 1975`, `month(d["b"].born) == 12`},
		"longer by numbers":     {"from: wide, longer: {columns: {pre: 0, post: 4}, names: week, values: y}", "count(d) == 4", `d["a"][4].y == 2.5`, `missing(d["b"][4].y)`},
		"longer by names":       {"from: wide, longer: {columns: [pre, post], names: time, values: y}, sort: [time, -id]", `first(d.time) == "pre"`, "first(d.y) == 3"},
		"wider":                 {"from: visits, wider: {names: week, values: y}", `first(d.id) == "b"`, `d["a"].´4´ == 7`, `missing(d["c"].´4´)`},
		"wider of two values":   {"from: visits, derive: {z: 2 * y}, wider: {names: week, values: [y, z]}", `d["a"].z_4 == 14`},
		"stack":                 {"stack: {tables: [visits, people], names: part}", "count(d) == 8", "count(d.y) == 4", `d["people"]["d"].arm == "drug"`},
		"summarise":             {"from: visits, group: id, summarise: {y: mean(y), s: sd(y), n: count(), twice: 2 * y}", `d["a"].y == 5.5`, `d["a"].s == sqrt(4.5)`, `d["b"].n == 2`, `missing(d["b"].s)`, `d["c"].twice == 3`},
		"summarise all":         {"from: visits, summarise: {n: count(y), kinds: distinct(id), end: last(id)}", "count(d) == 1", "first(d.n) == 4", "first(d.kinds) == 3", `first(d.end) == "c"`},
		"a total of no values":  {"from: visits, where: week == 4, group: id, summarise: {s: sum(y)}", `d["a"].s == 7`, `missing(d["b"].s)`},
		"a total of no rows":    {"from: visits, where: week > 9, summarise: {s: sum(y)}", "first(d.s) == 0"},
		"noise makes no group":  {`from: visits, derive: {dose: "week == 0 ? 0.1 * 3 : 0.3"}, group: dose, summarise: {n: count()}`, "count(d) == 1"},
		"summarise nothing":     {"from: visits, where: week > 9, summarise: {n: count()}", "first(d.n) == 0"},
		"nested summaries":      {"from: visits, group: week, summarise: {spread: mean(abs(y - median(y))), share: sum(y) / sum(visits.y)}", "d[0].spread == 8.5 / 3", "d[4].share == 7 / 22.5"},
		"a missing group":       {"from: visits, group: y, summarise: {n: count()}", "count(d) == 5", "count(d.y) == 4"},
		"groups by levels":      {"from: visits, group: id, summarise: {n: count()}, levels: {id: [c, b, a]}", `first(d.id) == "c"`},
		"groups that are made":  {"from: visits, derive: {gap: y - mean(y), band: 'cut(y, 4, 10)'}, group: band", "sum(d.gap^2) == 4.5", `d["a"][0].band == "4 to <10"`, `d["b"][0].band == "≥10"`},
		"series in groups":      {"from: visits, group: id, derive: {step: y - lag(y), next: 'lag(week, -1)', total: cumsum(y), place: rank(y)}", "sum(d.step) == 3", "sum(d.next) == 8", `d["a"][4].total == 11`, `missing(d["b"][4].total)`, "sum(d.place) == 5"},
		"where in groups":       {"from: visits, group: id, where: count(y) == 2, derive: {m: mean(y)}", "count(d) == 2", "max(d.m) == 5.5"},
		"a mean across a row":   {"from: wide, derive: {m: 'row_mean(pre, post)', none: 'row_mean(post, post)'}", `d["a"].m == 1.75`, `d["b"].m == 3`, `missing(d["b"].none)`},
		"a branch that is NA":   {"from: visits, derive: {z: 'y > 5 ? NA : y', label: 'y > 5 ? \"high\" : NA'}", "count(d.z) == sum(visits.y <= 5)", "count(d.label) == sum(visits.y > 5)"},
		"missing sorts last":    {"from: visits, sort: [-y]", "first(d.y) == 10", `last(d.id) == "b"`},
		"a column left out":     {"from: people, select: [-id], where: id == \"b\"", `year(d["placebo"].born) == 1975`},
		"sort is stable":        {"from: visits, sort: week", `first(d.id) == "b"`, `last(d.id) == "b"`},
		"a copy of a factor":    {"from: visits, derive: {time: week}, levels: {week: [4, 0]}, sort: time", "first(d.week) == 0"},
		"levels after a filter": {`from: visits, where: id != "c", levels: {id: [b, a]}`, "count(d) == 4"},
		"whole groups filtered": {`from: visits, group: id, derive: {z: y - first(y)}, where: id != "b"`, "sum(d.z) == 3"},
		"a filter comes first":  {"from: visits, group: id, where: week == 4, derive: {z: y - first(y)}", "sum(d.z) == 0"},
		"a mean of those kept":  {"from: visits, derive: {z: mean(y)}, where: week == 4", "first(d.z) == 7"},
		"new values filtered":   {"from: visits, derive: {y: log(y)}, where: y > 1", "count(d) == 3"},
		"either values alike":   {"from: visits, where: y > 0, derive: {y: 2 * y}", "sum(d.y) == 45"},
		"labels and texts": {`from: visits, derive: {known: 'among(id, people.id)', some: 'among(id, "a", "c")', z: 'coalesce(y, 0)', key: 'concat(id, "-", week)'}`,
			"sum(d.known) == 4", "sum(d.some) == 3", "count(d.z) == 5", `last(d.key) == "c-0"`},
		// The values are those of R's p.adjust.
		"adjusted p-values": {`csv: "k,p\na,0.01\nb,0.04\nc,\nd,0.03", derive: {h: holm(p), q: fdr(p), b: bonferroni(p)}`, `d["b"].h == 0.06`, `d["d"].q == 0.04`, `d["b"].b == 0.12`, `missing(d["c"].h)`},
	} {
		t.Run(name, func(t *testing.T) { studytest.Holds(t, with(c[0]), c[1:]...) })
	}
}

func TestJoinWithAnEmptyTable(t *testing.T) {
	studytest.Holds(t, `data:
  nobody: {file: people.csv, where: born > 2000-01-01}
  d: {file: visits.csv, join: {table: nobody, on: id, unmatched: keep}}`+files, "count(d) == 5", "count(d.arm) == 0")
}

// Subject a has two weeks and c has one, so `[-id]` stands for other columns on each page.
func TestEachPageFindsItsOwnOtherColumns(t *testing.T) {
	e, err := studytest.Open(t, `each: {who: [c, a]}
data:
  w: {file: visits.csv, where: id == who, wider: {names: week, values: y}}
  d: {from: w, longer: {columns: [-id], names: week, values: y}}`+files, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	pages, err := e.Pages()
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range slices.Backward(pages) {
		want := map[string]string{"a": "11", "c": "1.5"}[page.Value.String()]
		if got := studytest.Eval(t, page.Evaluator, "sum(d.y)"); got.String() != want {
			t.Errorf("the total of %v is %v, not %s", page.Value, got, want)
		}
	}
}

func TestSlipsAreRefused(t *testing.T) {
	for name, c := range map[string][]string{
		"no partner":               {"from: visits, join: {table: people, on: id}", `id = "c"`, "unmatched"},
		"a repeated key":           {"from: people, join: {table: visits, on: id, unmatched: drop}", "visits.csv:4", `id = "a" and "b"`},
		"another case":             {`csv: "id,x\nA,1", join: {table: people, on: id, unmatched: keep}`, `"A" is "a"`, "recode"},
		"another type":             {`csv: "id,x\n1,1", join: {table: people, on: id, unmatched: keep}`, "´text´"},
		"a column in both":         {"from: wide, join: {table: people, on: id}", `"arm"`, "rename"},
		"a file for a table":       {"from: wide, join: {table: people.csv, on: id}", "not a file's"},
		"no key":                   {"from: wide, join: {table: people}", "needs ´on´"},
		"a table twice":            {"stack: [visits, visits]", "twice"},
		"words among numbers":      {"from: wide, longer: {columns: [pre, arm], names: k, values: v}, derive: {z: 2 * v}", `column "arm"`},
		"a name that is taken":     {"from: wide, longer: {columns: [pre, post], names: arm, values: v}", "already"},
		"two values in a cell":     {"from: visits, derive: {week: 0}, wider: {names: week, values: y}", "visits.csv:4", "summarise"},
		"a second measurement":     {"from: visits, derive: {z: 2 * y}, wider: {names: week, values: y}", `"z" changes within one id`},
		"a comparison with NA":     {"from: visits, where: y != NA", "missing("},
		"a count of a condition":   {"from: visits, group: id, summarise: {n: count(y > 5)}", "sum(y > 5)"},
		"a count of missing cells": {"from: visits, summarise: {n: count(missing(y))}", "sum(missing(y))"},
		"a count of a list":        {"from: visits, summarise: {n: 'count(among(id, \"a\"))'}", "sum(among("},
		"a count of a look-up":     {"from: visits, summarise: {n: 'count(among(id, people.id))'}", "sum(among("},
		"a count of a negation":    {"from: visits, summarise: {n: count(not missing(y))}", "sum(not missing(y))"},
		"a total of dates":         {"from: people, summarise: {n: sum(born)}", "no total"},
		"no summary":               {"from: visits, group: id, summarise: {z: 2 * y}", "for each group"},
		"a group for nothing":      {"from: visits, group: id", "no effect"},
		"filtered too early":       {"from: visits, group: id, summarise: {m: mean(y)}, where: m > 3", "made by ´summarise´"},
		"derived too early":        {"from: visits, wider: {names: week, values: y}, derive: {z: '´4´ - ´0´'}", "made by ´wider´"},
		"a label with no quotes":   {"from: people, where: arm == drug", `as in "drug"`},
		"an empty label":           {`from: people, where: arm != ""`, "missing(…)"},
		"kept and left out":        {"from: people, select: [id, -arm]", "either"},
		"sorted too late":          {"from: visits, sort: week, derive: {z: lag(y)}", "applies after"},
		"a baseline filtered away": {"from: visits, group: id, derive: {z: y - first(y)}, where: week == 4", "only the rows that ´where´ keeps"},
		"a series filtered first":  {"from: visits, derive: {z: lag(y)}, where: week == 0", "only the rows that ´where´ keeps"},
		"a filter of new values":   {"from: visits, where: y > 1, derive: {y: log(y)}", `sees "y" after`},
		"as many other rows":       {"from: wide, where: pre > 2, derive: {pre: 4 - pre}", `sees "pre" after`},
		"a filter of summaries":    {"from: visits, group: id, summarise: {y: mean(y)}, where: y > 5", `the records' "y"`},
		"a formula of summaries":   {"from: visits, group: id, summarise: {y: mean(y)}, derive: {y: log(y)}", `the records' "y"`},
		"two levels of one label":  {"from: visits, levels: {id: {a: Ward, b: Ward, c: Home}}", `recode: {id: {"b": "a"}}`},
		"a rename turned round":    {"from: visits, rename: {score: y}", "{y: score}"},
		"a level that is absent":   {"from: visits, group: week, summarise: {n: count()}, levels: {id: [a, b]}", "visits.csv:6", `"c"`},
		"an unknown step":          {`from: visits, derive: {n: 'kept(people, "where")'}`, "no step"},
	} {
		t.Run(name, func(t *testing.T) { studytest.Refused(t, with(c[0]), c[1:]...) })
	}
	const two = "data: {a: {csv: \"k,%s\"}, b: {csv: \"k,%s\"}, d: {stack: [a, b], group: sex, summarise: {n: count()}}}"
	studytest.Refused(t, fmt.Sprintf(two, `sex\n1,m`, `Sex\n2,f`), `"Sex"`, "rename")
	studytest.Refused(t, fmt.Sprintf(two, `sex\n1,m`, `sex\n2,M`), `"M" in b`, "recode")
}

func TestStackedNumbersAreWrittenAlike(t *testing.T) {
	stacked := func(a, b, more string) string {
		return fmt.Sprintf(`data: {a: {csv: "k,x\n1,%s"}, b: {csv: "k,x\n2,%s"}, d: {stack: [a, b], %s}}`, a, b, more)
	}
	const sum, count = "summarise: {s: sum(x)}", "group: x, summarise: {n: count()}"
	studytest.Refused(t, stacked("10%", "30", sum), `"10%" in a`, `"30" in b`)
	studytest.Refused(t, stacked("30", "10%", sum), `"10%" in b`, `"30" in a`)
	studytest.Holds(t, stacked("50%", "0.25", sum), "first(d.s) == 0.75")
	studytest.Holds(t, stacked("50%", "150%", sum), "first(d.s) == 2")
	studytest.Holds(t, `data: {a: {csv: "k,x\n1,50%"}, b: {csv: "k,x\n2,150", derive: {x: x / 100}}, d: {stack: [a, b]}}`, "sum(d.x) == 2")
	studytest.Refused(t, stacked("1.1", "1.10", count), `"1.10" in b`, `"1.1" in a`)
	studytest.Holds(t, stacked("1.5", "1.50", sum), "first(d.s) == 3")
	studytest.Holds(t, stacked("1.5", "1.50", count+", levels: {x: [1.5]}"), "first(d.n) == 2")
}

func TestStackedCodesKeepTheirMeaning(t *testing.T) {
	stacked := func(a, b string) string {
		return fmt.Sprintf(`data: {a: {csv: "k,g\n1,x\n2,z", levels: {g: %s}}, b: {csv: "k,g\n3,y\n4,z", levels: {g: %s}}, d: {stack: [a, b], sort: g}}`, a, b)
	}
	studytest.Refused(t, stacked("{x: Low, z: High}", "{y: High, z: Low}"), `"z" stands for "High" in a`, "recode")
	studytest.Refused(t, stacked("{x: Low, z: High}", "{y: Low, z: High}"), `both shown as "Low"`, "recode")
	studytest.Holds(t, stacked("{x: Low, z: High}", "{x: Low, y: Mid, z: High}"), `last(d.g) == "z"`)
}

func TestOneFileIsNotStackedTwice(t *testing.T) {
	site := "\n-- site.csv --\nk,y\n"
	for i := range 20 {
		site += fmt.Sprintf("%d,%d\n", i, i*i%7)
	}
	studytest.Refused(t, "data: {a: site.csv, b: site.csv, d: {stack: {tables: [a, b], names: site}}}"+site, "b holds the very records of a")
	studytest.Holds(t, "data: {a: site.csv, b: {from: a}, d: {stack: {tables: [a, b], names: set}}}"+site, "count(d) == 40")
}

func TestKeysThatDifferInPadding(t *testing.T) {
	joined := func(ours, theirs string) string {
		return fmt.Sprintf(`data: {b: {csv: "id,z\n%s,1"}, d: {csv: "id,y\n%s,1", join: {table: b, on: id, unmatched: keep}}}`, theirs, ours)
	}
	studytest.Refused(t, joined("P-1", "P-001"), "leading zeros")
	for ours, theirs := range map[string]string{"P1": "P10", "P": "P0", "v.5": "v.05", "P11": "P101"} {
		studytest.Holds(t, joined(ours, theirs), "count(d.z) == 0")
	}
}

func TestCellsKeepTheirSource(t *testing.T) {
	e := studytest.Holds(t, with("stack: [wide, visits], where: not missing(pre), longer: {columns: [pre, post], names: time, values: v}, sort: [-v], derive: {pre: 1}"))
	table := studytest.Eval(t, e, "d").Table()
	values := table.Get("v")
	if values.Text(1) != "2.50" || !strings.HasPrefix(values.Errorf(1, "here").Error(), "wide.csv:2") || !table.Private {
		t.Errorf("the cell is %q, at %v, and private is %v", values.Text(1), values.Errorf(1, "here"), table.Private)
	}
}
