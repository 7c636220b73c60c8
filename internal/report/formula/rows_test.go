package formula

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mkreport/internal/base/lists"
	"mkreport/stats/result"
)

func randomFormula(r *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	if depth == 0 {
		return pick("a", "b", "a", "b", "0", "1", "-2", "0.3", "1e200", "1e-200", "mean(a)")
	}
	form := pick("(%s + %s)", "(%s - %s)", "(%s * %s)", "(%s / %s)", "(%s < +%s)", "(%s == +%s)", "(%s and %s)", "(%s or not %s)", "(a ? %s : %s)",
		"log(abs(%s)) + log(abs(%s), 2)", "max(%s, -%s)", "(abs(%s)^min(%s, 3))", "atan(1 / %s) + missing(%s)", "sqrt(abs(%s)) * floor(%s)", "(%s >= +%s ? b : true)",
		"logistic(%s) * normal_pdf(%s, a, 2)", "poisson_pdf(%s, abs(%s))")
	return fmt.Sprintf(form, randomFormula(r, r.IntN(depth)), randomFormula(r, depth-1))
}

func TestBlocksAgreeWithRows(t *testing.T) {
	const rows = 3
	r := rand.New(rand.NewPCG(1, 2))
	cells := []float64{0, 1, -1, 2.5, -0.1, 7, 3, 1e300, -1e-300, 5e-324, math.Inf(1), math.NaN()}
	column := func(name string) *result.Column {
		return result.Collect(name, make([]int, rows), func(int) result.Value { return result.Float(cells[r.IntN(1+r.IntN(len(cells)))]) })
	}
	inBlocks := 0
	for range 20_000 {
		source, table := randomFormula(r, 1+r.IntN(3)), result.NewTable(column("a"), column("b"))
		program, err := compile(source, Scope{Env: WithColumns(study(), table)})
		if err != nil {
			t.Fatal(source, err)
		}
		f, out := NewFrame(t.Context()), make([]float64, rows)
		f.row, f.rows = 0, rows
		kind, ok := program.root.block(f, out)
		if !ok {
			continue
		}
		inBlocks++
		program.tidy(f, kind, out)
		alone, err := program.oneByOne(f, lists.Range(0, rows))
		for row := range rows {
			if got := result.Measures("", kind, out).At(row); err != nil || got != alone.At(row) {
				t.Fatalf("%s over %s: row %d is %v in a block, but not alone (%v)", source, table.Value().AppendJSON(nil, ""), row, got, err)
			}
		}
	}
	if inBlocks < 10_000 {
		t.Errorf("only %d formulas ran in blocks", inBlocks)
	}
}

func draw(t *testing.T, source string, workers int) []float64 {
	t.Helper()
	program, err := compile(source, Scope{Env: study(), Random: true})
	if err != nil {
		t.Fatal(err)
	}
	f := NewFrame(t.Context())
	f.Workers = workers
	column, err := program.Column(f, 3*blockSize+5, 1)
	if err != nil {
		t.Fatal(err)
	}
	draws, err := column.Floats()
	if err != nil {
		t.Fatal(err)
	}
	return draws
}

func TestDrawsDoNotDependOnCores(t *testing.T) {
	const source = "normal_random(0, 1) + sum(k, 1, 2, poisson_random(k))"
	if one := draw(t, source, 1); !slices.Equal(one, draw(t, source, 3)) || one[0] == one[1] || one[0] == one[blockSize] {
		t.Error("the draws differ between runs, or repeat within one")
	}
}

// A block that overflows float64 is done again. Fresh draws would then replace
// just those blocks that hold an extreme one.
func TestOverflowKeepsTheDraws(t *testing.T) {
	plain, through := draw(t, "normal_random(0, 220)", 0), draw(t, "log(exp(normal_random(0, 220)))", 0)
	if slices.Max(plain) < 710 {
		t.Fatal("no draw overflows")
	}
	if !slices.EqualFunc(plain, through, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
		t.Error("the draws have changed")
	}
}

func TestColumnsOfRecordsStayPrivate(t *testing.T) {
	env := study()
	people, _ := env.Get("people")
	people.Table().Private = true
	for source, want := range map[string]bool{"people.age": true, "people.age + 1": true, "short.x + mean(people.age)": false, "people[people.name].age": true} {
		program, err := compile(source, Scope{Env: env})
		if err != nil {
			t.Fatal(err)
		}
		if value, err := program.Eval(NewFrame(t.Context())); err != nil || value.IsPrivate() != want {
			t.Errorf("%s: private is %v, %v", source, value.IsPrivate(), err)
		}
	}
}

func TestSummariesLeaveTheColumnAlone(t *testing.T) {
	cells := []float64{3, 1, 2}
	program, err := compile("median(x) + quantile(x, 0.2) + sd(x)", Scope{Env: WithColumns(study(), result.NewTable(result.Floats("x", cells)))})
	if err == nil {
		_, err = program.Eval(NewFrame(t.Context()))
	}
	if err != nil || !slices.Equal(cells, []float64{3, 1, 2}) {
		t.Errorf("the cells are now %v, %v", cells, err)
	}
}

// The short cuts of a sum change nothing: cells that are all missing have no total,
// and every copy of a cluster that a bootstrap drew twice is counted.
func TestShortCutsOfSumsKeepTheirMeaning(t *testing.T) {
	const rows = 200
	x, g, copies := make([]float64, rows), make([]float64, rows), make([]int32, rows)
	for row := range rows {
		x[row], g[row], copies[row] = 1, float64(row/2), int32(row%2)
	}
	x[6], x[7] = math.NaN(), math.NaN()
	table := result.NewTable(result.Floats("x", x), result.Floats("g", g), result.Floats("none", slices.Repeat([]float64{math.NaN()}, rows)))
	table.Get("g").Copies = copies
	for source, want := range map[string]bool{
		"missing(sum(none * 2))": true, "missing(sum(none > 3))": true, "sum(x * 2) == 396": true,
		"missing(sum(x * (g == k)))": false, "sum(g == k) == 2": true,
	} {
		program, err := compile(source, Scope{Env: WithColumns(study(), table), Locals: []string{"k"}})
		if err != nil {
			t.Fatal(err)
		}
		got, err := program.Eval(NewFrame(t.Context(), result.Float(3)))
		if err != nil || got != result.Bool(want) {
			t.Errorf("%s is %v, %v", source, got, err)
		}
	}
}

// A sum over one group reads only that group's rows, and any other sum keeps only subtotals.
func TestSumsOverAGroup(t *testing.T) {
	const rows, groups = 2*blockSize + 100, 50
	x, g, names := make([]float64, rows), make([]float64, rows), make([]string, rows)
	var want, size float64
	for row := range rows {
		x[row], g[row], names[row] = float64(row), float64(row%groups), fmt.Sprint("g", row%groups)
		switch {
		case row%7 == 0:
			x[row] = math.NaN()
		case row%groups == 3:
			want, size = want+x[row], size+1
		}
	}
	table := result.NewTable(result.Floats("x", x), result.Floats("g", g), result.Texts("name", names))
	for source, want := range map[string]float64{
		"sum(x * (g == k))": want, "sum((label == name) * x * 2)": 2 * want, "sum(g == k ? x : 0)": want, "sum(x > 0 and g == k)": size,
		"sum(x * (g == 3))": want, "sum(g == k ? 0 : 1)": rows - 84, "sum(g == k ? 0 : 1e-3) * 1000": rows - 84, "sum(g != k or x < 0)": rows - 84,
		"sum(x * (g == absent))": 0, "sum(1e308 * (g != k)) / 1e308": rows - 84,
	} {
		program, err := compile(source, Scope{Env: WithColumns(study(), table), Locals: []string{"k", "label", "absent"}})
		if err != nil {
			t.Fatal(err)
		}
		got, err := program.Number(NewFrame(t.Context(), result.Float(3), result.Text("g3"), result.Float(99)))
		if err != nil || !(math.Abs(got.Float()-want) <= 1e-14*want) {
			t.Errorf("%s is %v, %v; want %v", source, got, err, want)
		}
	}
	program, err := compile("sum(g == k ? name : 0)", Scope{Env: WithColumns(study(), table), Locals: []string{"k"}})
	if err == nil {
		_, err = program.Eval(NewFrame(t.Context(), result.Float(3)))
	}
	if err == nil || !strings.Contains(err.Error(), "row 4") {
		t.Errorf("the error does not name the first row of the group: %v", err)
	}
}
