package check_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"mkreport/internal/judge/verdict"
	"mkreport/internal/report/studytest"
	"mkreport/stats/sample"
)

// claimsOn writes a claim for each pair of a formula and a printed number, or a
// statement if the number is empty.
func claimsOn(pairs ...string) string {
	claims := "claims:\n"
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] == "" {
			claims += fmt.Sprintf("  - {that: '%s'}\n", pairs[i])
		} else {
			claims += fmt.Sprintf("  - {value: '%s', printed: '%s'}\n", pairs[i], pairs[i+1])
		}
	}
	return claims
}

const simulations = `analyses:
  s: {method: simulate, draws: 10000, define: {x: 'normal_random(0, 1)', e: x > 0}}
  g: {method: simulate, draws: 10000, define: {x: 'normal_random(mu, 1)'}, keep: {m: 'summary["x"].mean'}, sweep: {mu: [1, 2]}}
  h: {method: formula, define: {y: 'k * g[2].m'}, sweep: {k: [1, 10]}}
values:
  v: s.summary["x"].variance
  r: {printed: 1.0}
`

func TestVerdicts(t *testing.T) {
	const cells, two = "a,b,y,z\n1,10,15,11\n1,20,30.9,21\n2,10,,12\n2,20,70,22\n", "values: {t: {printed: 2.0}}\n"
	for name, c := range map[string]struct{ study, want string }{
		"two keys":          {studytest.GridClaim("{printed: 1.5}", "", cells), "mmcmmDm"},
		"known cell":        {studytest.GridClaim("{printed: 1.5}", "known: {2: {20: {y: Slip}}}", cells), "mmcmmdm"},
		"stale cell":        {studytest.GridClaim("{printed: 1.5}", "known: {2: {20: {y: Slip, z: Gone}}}", cells), "mmcmmdM"},
		"known table":       {studytest.GridClaim("1.5", "known: All", cells), "mmdmmdm"},
		"known row":         {studytest.GridClaim("1.5", "known: {1.0: {20: Slip}}", cells), "mmdmmDm"},
		"keys in any order": {studytest.GridClaim("1.5", "", "b,a,z\n10,1,11\n20,2,22\n"), "mm"},
		"mapped headings":   {studytest.GridClaim("1.5", "columns: {A: a, B: b, Z: z}, known: {2: {20: {Z: Slip}}}", "A,B,Z\n1,10,11\n2,20,25\n"), "md"},
		"only":              {studytest.GridClaim("1.5", "only: z", "a,b,y,z,note\n1,10,99,11,fine\n"), "m"},
		"parentheses":       {studytest.GridClaim("1", "", "a,b,y\n1,10,10\n(2),(20),(40)\n"), "mm"},
		"notations": {studytest.GridClaim("1e-3", "", "a,b,y,z\n1,10,1.0%,1.1×10^1\n1,20,<.05,(21)\n2,10,$2 \\times 10^{-2}$,> 13\n2,20,.040*,22.0 (max)\n"),
			"mmmmmDmm"},
		"printed keys": {"data: {p: p.csv}\nclaims: [{table: g, printed: p}]\n" + sweepOf("2*x", "x: p.x") + "-- p.csv --\nx,y\n1,2\n6×10^6,1.2×10^7\n(800),(1600)\n", "mmm"},
		"a second key for some rows": {"data: {p: p.csv, c: {from: p, derive: {y: 2 * b}}}\nclaims: [{table: c, printed: p}]\n-- p.csv --\na,b,y\nu,1,2\nu,2,4\nv,1,3\n",
			"mmD"},
		"an output table": {"data: {p: p.csv}\nanalyses: {f: {method: independence, table: [[12, 2], [5, 5]]}}\nclaims: [{table: f.expected, printed: p}]\n-- p.csv --\nrow,1,2\n1,9.9,4.1\n2,7.1,2.0\n",
			"mmmD"},
		"bounds":           {two + claimsOn("t", "> 2.04", "t", "> 2.06", "t", "≤ 2"), "cDm"},
		"statements":       {two + claimsOn("t > 2.04", "", "t > 2.06", "", "round(100 * t) == 203", "", `(t > 2.04 ? "a" : "b") == "a"`, ""), "cDcc"},
		"known statements": {"claims: [{that: 1 > 2, known: Wrong}, {that: 1 < 2, known: Gone}]", "dM"},
		"known consistent": {two + "claims: [{value: t, printed: 2.04, known: Gone}]", "C"},
		"rounded notations": {"values: {s: {printed: 28.8%}, B: {printed: 8.00×10^6}}\n" + claimsOn("1e4 * s", "2884", "1e4 * s", "2887", "B", "8004000"),
			"cDc"},
		"rounded swept column": {"data: {p: {file: p.csv, rounded: x}}\n" + sweepOf("x^2", "x: p.x") + claimsOn("g[2].y", "4.15", "max(g.y)", "9.25") +
			"  - {table: g, printed: p}\n-- p.csv --\nx,y\n2.0,4.1\n3.0,9.5\n", "cccD"},
		"rounded range": {"values: {k: {printed: 2}}\n" + sweepOf("x", "x: {from: 0, to: k, points: 3}") + claimsOn("g[1].y", "1.2", "g[1].y", "1.4"), "cD"},
		"rounded through datasets": {`data:
  a: {file: p.csv, rename: {B: b}, rounded: [b, se], where: b > 0}
  c: {from: a, derive: {t: b / se}}
  e: {from: c, derive: {u: t * f.k, w: b / sum(b)}}
analyses: {f: {method: formula, define: {k: 2}}}
` + claimsOn(`e["age"].u`, "4.8", `e["age"].u`, "6.8", `e["age"].w`, "0.080", "mean(c.t)", "3.7") + "-- p.csv --\nterm,B,se\nneg,-1,1\nage,0.04,0.02\ndose,0.50,0.10\n", "cDcc"},
		"rounded parts": {"data:\n  p: {file: p.csv, split: {m: [b, se]}, rounded: [b, se]}\n  r: {from: p, derive: {t: b / se}}\nclaims: [{table: r, printed: p}]\n" +
			"-- p.csv --\nterm,m,t\nage,0.04** (0.02),2.41\nx,0.62 (0.24),2.95\n", "mmcmmD"},
		"rounded rows": {"values: {k: {printed: 1.0}}\ndata: {p: p.csv, r: {rows: [{n: a, y: 2*k}, {n: b, y: 3*k}]}}\nclaims: [{table: r, printed: p}]\n-- p.csv --\nn,y\na,2.08\nb,3.3\n", "cD"},
		"rounded beside a list": {"values: {w: [1, 10]}\ndata: {p: {file: p.csv, rounded: b, derive: {z: b * w}}}\n" + claimsOn(`p["y"].z`, "20.4") + "-- p.csv --\nn,b\nx,1.0\ny,2.0\n",
			"c"},
		"another column's domain": {"data: {p: {file: p.csv, rounded: b, derive: {root: sqrt(b), z: b + 1}}}\n" + claimsOn(`p["x"].z`, "0.96") + "-- p.csv --\nn,b\nx,0.0\n", "c"},
		"rounded groups": {"analyses:\n  t: {method: t_test_summary, groups: [{mean: 5.2, sd: 1.1, n: 15}, {mean: 4.3, sd: 1.2, n: 15}]}\n" + claimsOn("t.t", "2.35", "t.t", "2.9"),
			"cD"},
		"simulated":         {simulations + claimsOn("2*v", "2.0000", "2*v", "2.5", "2*v", "2", `s.summary["x"].q975`, "1.9600", "r * v", "1.01000"), "uDmuu"},
		"simulated sweeps":  {simulations + claimsOn("g[2].m", "2.0000", "g[2].m", "2.2", "h[10].y", "20.000", "h[10].y", "22.0", "mean(g.m)", "1.50000"), "uDuDu"},
		"simulated totals":  {simulations + claimsOn("mean(s.draws.e)", "0.50000", "sum(s.draws.e)", "5001", "sum(s.draws.e)", "5600", "s.n", "10000"), "uuDm"},
		"no draw hits":      {simulations + claimsOn("mean(s.draws.x > 6)", "9.9e-10", "sum(s.draws.x < 6) / s.n", "0.99999", "mean(s.draws.x > 6)", "0.01", "mean(s.draws.x > 6)", "0.00"), "uuDm"},
		"simulated claims":  {simulations + claimsOn("abs(v - 1) < 1e-6", "", "v > 2", "", "v < 2", ""), "uDm"},
		"a simulated table": {simulations + "data: {p: p.csv}\nclaims: [{table: g, printed: p}]\n-- p.csv --\nmu,m\n1,1.0000\n2,2.30\n", "uD"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := letters(checksOf(t, c.study)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestInsideRoundingNeverDiffers(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	within := func(x, unit float64) float64 { return x + unit*(random.Float64()-0.5) }
	for formula, f := range map[string]func(a, b float64) float64{
		"a / b":              func(a, b float64) float64 { return a / b },
		"(a - b)^2":          func(a, b float64) float64 { return (a - b) * (a - b) },
		"abs(a - 2) * b":     func(a, b float64) float64 { return math.Abs(a-2) * b },
		"exp(-9 * (a-b)^2)":  func(a, b float64) float64 { return math.Exp(-9 * (a - b) * (a - b)) },
		"max(a, b) - log(a)": func(a, b float64) float64 { return max(a, b) - math.Log(a) },
	} {
		b := 1 + float64(random.IntN(200))/100
		table := "k,a,y\n"
		trueB := within(b, 0.01)
		for k := range 60 {
			a := 1 + float64(random.IntN(20))/10
			table += fmt.Sprintf("%d,%.1f,%.5f\n", k, a, f(within(a, 0.1), trueB))
		}
		study := fmt.Sprintf("values: {b: {printed: %.2f}}\ndata:\n  p: {file: p.csv, rounded: a}\n  q: {from: p, derive: {z: '%s'}}\n", b, formula) +
			sweepOf("q[k].z", "k: p.k") + "claims: [{table: g, printed: p, only: y}]\n-- p.csv --\n" + table
		for _, c := range checksOf(t, study) {
			if c.Verdict == verdict.Differs {
				t.Errorf("%s: %s, printed %s, differs", formula, c.Formula, c.Printed)
			}
		}
	}
}

// The sweep has four rows, and sum(g.y) is 30 (r₁ + r₂), which is from 33 to 39.
func TestRoundingAddsNoRowsToASweep(t *testing.T) {
	checks := checksOf(t, `data:
  paper: {csv: "n,r\n10,0.5\n20,0.5\n10,0.7\n20,0.7", rounded: r}
  back: {from: paper, derive: {y: 'g[n][r].y'}}
analyses:
  g: {method: formula, define: {y: n * r}, sweep: {n: paper.n, r: paper.r}}
claims:
  - {value: sum(g.y), printed: 38.5}
  - {value: sum(g.y), printed: 60.0}
  - {value: count(g), printed: 6}
  - {value: 'back[20][0.5].y', printed: 10.9}
  - {value: 'paper[10][0.5].r - paper[20][0.5].r', printed: 0.08}
`)
	if got := letters(checks); got != "cDDcc" {
		t.Errorf("the verdicts are %s, want cDDcc", got)
	}
}

// Each cell is pushed most of the way to an end of its rounding: all up, away
// from the centre, or as a column that is not rounded says.
func TestLongRoundedColumn(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	var table strings.Builder
	var up, spread, signed []float64
	for range 300 {
		x, sign := math.Round(100*random.NormFloat64())/10, float64(2*random.IntN(2)-1)
		fmt.Fprintf(&table, "%.1f,%v\n", x, sign)
		up, spread, signed = append(up, x+0.045), append(spread, x+math.Copysign(0.04, x)), append(signed, (x+0.045*sign)*sign)
	}
	typed := func(x float64) string { return fmt.Sprintf("%.4f", x) }
	median := sample.Quantiles(up, 0.5)[0]
	study := "data: {d: {file: d.csv, rounded: x}}\n" + claimsOn(
		"mean(d.x)", typed(sample.Mean(up)), "mean(d.x)", typed(sample.Mean(up)+0.01),
		"sd(d.x)", typed(math.Sqrt(sample.Variance(spread))), "median(d.x)", typed(median), "median(d.x)", typed(median+0.02),
		"mean(d.x * d.s)", typed(sample.Mean(signed)), "mean(d.x * d.s)", typed(sample.Mean(signed)+0.01),
	) + "-- d.csv --\nx,s\n" + table.String()
	if got, want := letters(checksOf(t, study)), "cDccDcD"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestReportedPValues(t *testing.T) {
	checks := checksOf(t, `data:
  ours: {csv: "k,p\na,0.2\nb,0.0361\nc,0.01\nd,0.5\ne,0.3"}
  paper: {csv: "k,p\na,ns\nb,p = .036\nc,n.s.\nd,.50\ne,.30"}
`+claimsOn("0.2", "ns", "0.01", "ns", "0.0361", "p = .036")+"  - {table: ours, printed: paper}")
	if got := letters(checks); got != "mDmmmDmm" {
		t.Errorf("got %s", got)
	}
}

// A chain may be far longer than any limit on nesting, in either order.
func TestLongChain(t *testing.T) {
	var spec strings.Builder
	spec.WriteString("claims: [{value: v3000, printed: 3001.4}]\nvalues:\n  v0: {printed: 1}\n")
	for i := 3000; i > 0; i-- {
		fmt.Fprintf(&spec, "  v%d: v%d + 1\n", i, i-1)
	}
	if got := letters(checksOf(t, spec.String())); got != "c" {
		t.Errorf("got %s, want c", got)
	}
}

// sweepOf is a study whose analysis g tabulates y.
func sweepOf(y, sweep string) string {
	return fmt.Sprintf("analyses:\n  g: {method: formula, define: {y: '%s'}, sweep: {%s}}\n", y, sweep)
}
