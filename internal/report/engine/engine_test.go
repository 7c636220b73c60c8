package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mkreport/internal/base/limits"
	"mkreport/internal/report/engine"
	"mkreport/internal/report/studytest"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

func open(t *testing.T, text string, started *[]string) *engine.Evaluator {
	t.Helper()
	e, err := studytest.Open(t, text, engine.Options{Starting: func(name string) { *started = append(*started, name) }})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestNamesAreComputedOnceWhenNeeded(t *testing.T) {
	var started []string
	e := open(t, "values: {c: a + b, b: 2 * a, a: 1, unused: 1 / 0}", &started)
	studytest.Eval(t, e, "c")
	if got := studytest.Eval(t, e, "c + b"); got != result.Float(5) || !slices.Equal(started, []string{"a", "b", "c"}) {
		t.Errorf("got %v, after computing %v", got, started)
	}
	studytest.Refused(t, "values: {a: b, b: count(d)}\ndata: {d: {rows: [{k: 1, x: a}]}}", "a → b → d → a")
}

func TestPagesShareWhatDoesNotDependOnThem(t *testing.T) {
	var started []string
	pages, err := open(t, "each: {arm: d.arm}\ndata: {d: d.csv, own: {from: d, where: arm == arm}}"+records, &started).Pages()
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []float64{15.9, 13.5} {
		if got := studytest.Eval(t, pages[i].Evaluator, fmt.Sprintf("sum(own.y) == %v", want)); got != result.Bool(true) {
			t.Errorf("page %v has other rows", pages[i].Value)
		}
	}
	if want := []string{"arm", "d", "own", "own"}; !slices.Equal(started, want) {
		t.Errorf("computed %v, want %v", started, want)
	}
}

// A variant moves each rounded cell up by 1. Where it can, it recomputes one row alone.
func TestVariantsFollowRowsThroughSteps(t *testing.T) {
	e := studytest.Holds(t, `data:
  d: {csv: "k,g,b\nx,u,1.0\ny,u,2.0\nz,v,3.0", rounded: b}
  names: {csv: "g,name\nu,first\nv,second"}
  sorted: {from: d, where: b > 1, derive: {twice: 2 * b}, sort: -b}
  chained: {from: sorted, rename: {twice: t}, derive: {more: t + 1}}
  centred: {from: d, where: k != "x", derive: {share: b / sum(b)}, sort: -k}
  joined: {from: d, join: {table: names, on: g}, group: name, summarise: {total: sum(b)}}
  stacked: {stack: {tables: [d, names], names: part}}
analyses:
  swept: {method: formula, define: {y: 'chained[k].more'}, sweep: {k: sorted.k}}
`)
	for _, c := range []struct {
		path  string
		want  float64
		moved []int
	}{
		{`sorted["y"].twice`, 6, []int{1}},
		{`chained["z"].more`, 9, []int{2}},
		{`swept["y"].y`, 7, []int{1}},
		{`centred["y"].share`, 3.0 / 7, []int{0, 1, 2}},
		{`joined["first"].total`, 5, []int{0, 1, 2}},
		{`stacked["d"]["z"].b`, 4, []int{0, 1, 2}},
	} {
		var moved []int
		variant := e.Moving(t.Context(), func(input engine.Input, number *printed.Number) wide.Number {
			moved = append(moved, input.Row)
			return number.Value.Add(wide.One)
		})
		if got := studytest.Eval(t, variant, c.path); got != result.Float(c.want) || !slices.Equal(moved, c.moved) {
			t.Errorf("%s is %v, with rows %v moved; want %v and %v", c.path, got, moved, c.want, c.moved)
		}
	}
}

func TestEachPageMovesItsOwnJoinedCells(t *testing.T) {
	pages, err := open(t, `each: {p: [u, v]}
data:
  all: {csv: "k,s,x\na,u,1.0\nb,u,2.0\na,v,10.0\nb,v,20.0"}
  own: {from: all, where: s == p}
  d: {csv: "k,q\na,1\nb,1", join: {table: own, on: k}, rounded: x}`, new([]string)).Pages()
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []float64{5, 32} {
		variant := pages[i].Moving(t.Context(), func(_ engine.Input, number *printed.Number) wide.Number { return number.Value.Add(wide.One) })
		if got := studytest.Eval(t, variant, "sum(d.x)"); got != result.Float(want) {
			t.Errorf("page %v has %v, want %v", pages[i].Value, got, want)
		}
	}
}

func TestAKeptTableKeepsItsOwnLevel(t *testing.T) {
	e := studytest.Holds(t, `data: {d: d.csv}
analyses:
  usual: {method: glm, data: d, model: y ~ arm}
  narrow: {method: glm, data: d, model: y ~ arm, level: 0.9, keep: {other: usual.coefficients}}`+records)
	for name, want := range map[string]string{"usual": "Lower 95% limit", "narrow": "Lower 90% limit"} {
		if got := studytest.Eval(t, e, name+".coefficients").Table().Get("low").Label; got != want {
			t.Errorf("%s has the heading %q, want %q", name, got, want)
		}
	}
}

func TestOnlyTheLargestFileEarnsWork(t *testing.T) {
	left := func(datasets string) float64 {
		e := studytest.Holds(t, "data: {"+datasets+"}\n-- d.csv --\nk,y\n"+strings.Repeat("a,1.5\n", 20_000))
		return work.Left(e.Context) - float64(limits.Work.Default)
	}
	// The file has 120 kB, and so earns 12 million steps, of which reading it takes a few.
	if once, twice := left("a: d.csv"), left("a: d.csv, b: d.csv"); once < 10e6 || once > 12e6 || twice > once {
		t.Errorf("the budget grew by %g steps, and by %g with the file named twice", once, twice)
	}
}
