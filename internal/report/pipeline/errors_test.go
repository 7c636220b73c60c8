package pipeline

import (
	"fmt"
	"strings"
	"testing"

	"mkreport/internal/base/diag"
	"mkreport/internal/report/studytest"
)

// Each study must give exactly these errors: a place, then some of the message.
func TestErrors(t *testing.T) {
	const d = "data: {d: d.csv}\n"
	for name, c := range map[string][]string{
		"independent errors": {"titel: A\nvalues:\n  a: b + 1\n  c: 2 * a\n  e: log(-1)", `1:1 did you mean "title"`, `3:6 unknown name "b"`, "5:6 undefined"},
		"function's head":    {"functions:\n  f: 2\n  exp(x): x", "2:3 as in f(x, y)", "3:3 already"},
		"function's calls":   {"functions:\n  half(x): x / 2\n  loop(x): loop(x)\nvalues:\n  a: half(1, 2)\n  b: halve(1)\n  c: loop(1)", `3:12 no function "loop"`, "5:6 half(x) = x / 2", `6:6 did you mean "half"`},
		"function's growth":  {"functions:\n  a(x): x * x * x\n  b(x): a(a(a(x)))\n  c(x): b(b(b(x)))\nvalues:\n  v: c(1)", "3:9 over 10000 terms"},
		"a lost section":     {"value: {a: 1}\nclaims: [{that: a > 0}]", `1:1 did you mean "values"`},
		"dashes":             {"values:\n  - n: 3", "2:3 leave out the dashes"},
		"no space":           {"values:\n  n:3", "2:3 a space must follow"},
		"equals sign":        {"values:\n  n = 3", "2:3 values: {n: 529}"},
		"tab":                {"values:\n\tn: 3", "2:1 not tabs"},
		"indentation":        {"values:\n  a: 1\n   b: 2", "3:4 check the indentation"},
		"colon in text":      {"title: Results: a study", "1:1 in quotes"},
		"negation":           {d[:10] + "{file: d.csv, where: ! old}}\nvalues:\n  a: !b", "1:32 write not", "3:6 write not"},
		"unclosed quote":     {"title: A\nsubtitle: \"B\nvalues:\n  a: 1\n  t: {text: \"c\"}", "2 close the quotes"},
		"quote to the end":   {"title: A\nsubtitle: 'B\nvalues:\n  a: 1\n", "2 close the quotes"},
		"folded abstract":    {"abstract: >\n  One\n  two\n\n  three {{.a}}\n  four\ntitle: a\n  b {{.c}}", `5 "a"`, `8 "c"`},
		"links":              {"title: A\n-- report.md --\n[a](study.html) [b](report.md#x) [c](index.html)\n[d](studdy.html)", `2:1 "studdy.html"`},
		"cited fault":        {"bibliography: r.bib\n-- r.bib --\n@book{a, title=x}\n@book{b, title=y}\n-- report.md --\n@b", "2 no @string defines y"},
		"untaken formula":    {"values: {a: 0}\n-- report.md --\n{{if .a}}{{calc \"1 / a\"}}\n{{calc \"a + b\"}}{{end}}", `2:3 unknown name "b"`},
		"cut call":           {"values: {p: 'x', q: chisq_sf(3, 4)}", "1:21 in quotes"},
		"brackets":           {"claims:\n  - {value: t[1].x, printed: 1}", "2:3 in quotes"},
		"choice":             {"values:\n  x: 1 > 0 ? 1 : 0", "2:3 in quotes"},
		"bound":              {"claims:\n  - value: 1\n    printed: > .05", "3:5 in quotes"},
		"escape":             {`title: "$\theta$"`, "1:8 single quotes"},
		"printed thousands":  {"claims:\n  - {value: 1, printed: 25,263}", "2:25 in quotes"},
		"listed thousands":   {"values:\n  x: [25,263, 1]", "2:7 thousands"},
		"second document":    {"title: a\n---\ntitle: b", "2:1 second document"},
		"alias in itself":    {"values: &a\n  x: *a", "2:6 its own anchor"},
		"twice":              {"values:\n  a: 1\n  a: 2\n  b: c", "3:3 line 2", `4:6 unknown name "c"`},
		"one namespace":      {d + "values: {d: 1}" + people, "2:10 share one namespace"},
		"cycle":              {"values: {n: f.n, m: n}\nanalyses:\n  f: {method: independence, table: [[n, 1], [2, 3]]}", "1:10 n → f → n"},
		"inner cycle":        {"analyses:\n  f: {method: formula, define: {a: b, b: a}}", "2:36 a → b → a"},
		"unnamed analysis":   {"analyses:\n  method: t_test\n  data: d", "2:3 need a name"},
		"alpha for a level":  {d + "analyses:\n  x: {method: t_test, data: d, value: kg, by: arm, level: 0.05}" + people, "3:59 write 0.95"},
		"unnamed dataset":    {"data:\n  file: d.csv\nvalues: {m: mean(d.x)}", "2:3 need a name"},
		"inputs": {d + "analyses:\n  t: {method: ttest}\n  u: {method: t_test, data: d.csv, value: kg, by: arm}\n  v: {method: t_test, data: d, value: Kg, by: armm}\n" +
			"  w: {method: t_test, data: d, value: kg, group: arm}\n  x: {method: t_test, data: d, value: kg, by: arm, level: 95}" + people,
			`3:15 "t_test"`, "4:29 not a file's", `5:39 "kg"`, `5:47 "arm"`, `6:43 did you mean "by"`, "7:59 as a fraction"},
		"datasets": {"data:\n  e: {file: d.csv, derive: {x: 2 * kgg, y: x + 1, z: agee}}\n  g: {path: d.csv}\n  h: {from: e}\n  i: {file: d.csv, where: age}" + people,
			`2:36 "kg"`, `2:54 "age"`, `3:7 "file"`, "5:27 needs a condition"},
		"claims": {"values: {a: 1}\nclaims:\n  - value: a\n  - {value: a, printed: one}\n  - {that: a}\n  - {value: a, printed: 1, known: true}",
			"3:5 needs `printed`", "4:25 not a printed number", "5:12 needs a statement", "6:35 in words"},
		"words in rows":      {"data:\n  r: {rows: [{k: a, v: very high}]}", "2:24 text: [v]"},
		"a list to sweep":    {"analyses:\n  g: {method: formula, define: {y: x}, sweep: [1, 2]}", "2:47 sweep: {x: [1, 2, 3]}"},
		"dots for a range":   {sweepOf("x", "x: 1..10"), "2:53 {from: 1"},
		"step":               {sweepOf("x", "x: {from: 0, to: 1, step: 0.1}"), `2:70 "by"`},
		"log of zero":        {sweepOf("x", "x: {from: 0, to: 1, points: 3, scale: log}"), "2:53 above 0"},
		"swept and defined":  {sweepOf("2", "y: [1]"), "2:36 is swept"},
		"undefined in a row": {sweepOf("log(x)", "x: [1, -1]"), "2:37 (at x = -1)"},
		"undefined at first": {sweepOf("1/z*z", "z: [0, 1]"), "2:40 (at z = 0)"},
		"swept from swept":   {sweepOf("a * b", "a: [1, 2], b: [a, 2*a]"), "2:72 cannot use another"},
		"underscore":         {"values: {a: 1_000}", "1:14 no thousands separator"},
		"small matrix":       {"analyses:\n  f: {method: independence, table: [[1, 2]]}", "2:36 this is 1×2"},
		"offset":             {d + "analyses:\n  f: {method: glm, data: d, model: kg ~ age + offset(log(dose))}" + people, "3:47 `offset: log(dose)`"},
		"quoted csv":         {`data: {d: {csv: "k,x\na,1\nb,2\nc,3,4"}}`, "1 line 1 of the text"},
		"keys":               {sweepOf("a", "a: [5, 6], b: [3, 4]") + "values:\n  u: g[5].y\n  v: g[1][3].y", "4:6 ambiguous", "5:6 no row"},
		"printed rows":       {studytest.GridClaim("1", "", "a,b,y\n1,10,10\n3,10,1\n1,30,1\n"), "3 no row has the key 3", "4 no row has the keys [1][30]"},
		"ambiguous rows":     {"data: {p: p.csv}\nclaims: [{table: p, printed: p}]\n-- p.csv --\nk,y\n1,2\n1.0,3", "2 ambiguous", "3 ambiguous"},
		"known nowhere":      {studytest.GridClaim("1", "known: {5: Slip}", "a,b,y\n1,10,10\n"), "6:39 no cell"},
		"both roles":         {d + "figures:\n  f: {kind: scatter, table: d, x: agee, y: kgg}" + people, `3:35 "age"`, `3:44 "kg"`},
		"a report on what failed": {"analyses:\n  f: {method: independence, table: [[1, 2], [3, x]]}\nclaims: [{value: f.n, printed: one, source: T}]\n-- report.md --\n" +
			"{{.f.chi2}} {{inline \"f\"}}\n\n{{table \"f\"}}\n\n{{figure \"f\"}}\n\n{{claims \"T\"}}\n\n@fig-f {{.nope}}",
			`9:10 "nope"`, `2:49 unknown name "x"`, "3:32 not a printed number"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var errs diag.List
			errs.Add(runText(t, c[0], Options{}).Err)
			if len(errs) != len(c)-1 {
				t.Fatalf("want %d errors, got:\n%v", len(c)-1, errs)
			}
			for i, err := range errs {
				place, words, _ := strings.Cut(c[i+1], " ")
				if !strings.Contains(err.Error(), ":"+place+":") || !strings.Contains(err.Error(), words) {
					t.Errorf("want %s, got %v", c[i+1], err)
				}
			}
		})
	}
}

func TestRunawayStudiesAreRefused(t *testing.T) {
	repeat := func(count int, line string) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, line, i+1, i)
		}
		return text.String()
	}
	const thousand = "{from: 1, to: 1000}"
	for _, c := range [][2]string{
		{"nodes", "values:\n  a0: &a0 {printed: 1}\n" + repeat(40, "  a%[1]d: &a%[1]d {<<: [*a%[2]d, *a%[2]d]}\n")},
		{"nesting", "values:\n  x: " + strings.Repeat("[", 300) + strings.Repeat("]", 300)},
		{"nesting", "data:\n" + repeat(2100, "  d%[2]d: {from: d%[1]d}\n") + "  d2100: {rows: [{k: 1}]}"},
		{"points", sweepOf("a", "a: "+thousand+", b: "+thousand+", c: "+thousand)},
		{"draws", "analyses: {s: {method: simulate, draws: 1e12, define: {x: 1}}}"},
		{"cells", "analyses:\n  s:\n    method: simulate\n    draws: 2e7\n    define:\n" + repeat(21, "      x%d: %d\n")},
		{"pages", "each: {k: {from: 1, to: 50000}}"},
		{"work", "values:\n  x: sum(k, 1, 1e14, k)"},
		{"work", "analyses:\n  g:\n    method: formula\n    define:\n" + repeat(23000, "      x%d: %d\n")},
		{"work", "values:\n  t: {text: " + strings.Repeat("a", 1<<20) + "}\n" + sweepOf("t", "x: {from: 1, to: 1300}")},
	} {
		if err := runText(t, c[1], Options{ComputeOnly: true}).Err; err == nil || !strings.Contains(err.Error(), "--limit "+c[0]) {
			t.Errorf("%.70s: want the limit on %s, got %v", c[1], c[0], err)
		}
	}
}
