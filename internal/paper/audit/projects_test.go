package audit

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"testing"

	"mkreport/internal/base/lists"
	"mkreport/internal/judge/findings"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/audit/marked"
)

// projects returns the folders in testdata.
func projects(t *testing.T) []marked.Project {
	t.Helper()
	all, err := marked.Load(os.DirFS("testdata"))
	if err != nil || len(all) == 0 {
		t.Fatal("there are no projects: ", err)
	}
	return all
}

func against(t *testing.T, paper marked.Paper, results map[string]string) *Audit {
	files := maps.Clone(results)
	files["paper.md"] = paper.Typed()
	return audited(t, files)
}

// record counts the verdicts on marked numbers.
type record struct {
	right, traced, wrong, caught int
	accused, passed              []string // falsely
}

func (r record) String() string {
	return fmt.Sprintf("caught %d of %d, traced %d of %d, accused %d falsely, passed %d", r.caught, r.wrong, r.traced, r.right, len(r.accused), len(r.passed))
}

// add audits a project. A number without a mark is no result, and must not differ.
func (r *record) add(t *testing.T, p marked.Project) {
	entries := against(t, p.Paper, p.Results).Entries
	marks, _ := p.Paper.Pair(lists.Map(entries, func(e findings.Entry) marked.Mark { return marked.Mark{Line: e.Line, Typed: e.Printed} }))
	for _, m := range p.Paper.Marks() {
		if m.IsWrong() {
			r.wrong++
		} else {
			r.right++
		}
	}
	for i, e := range entries {
		m, isResult := marks[i]
		switch place := fmt.Sprintf("%s:%d: %s", p.Name, e.Line, e.Printed); {
		case e.Verdict == verdict.Untraced:
		case e.Verdict == verdict.Differs && m.IsWrong():
			r.caught++
		case e.Verdict == verdict.Differs:
			r.accused = append(r.accused, place)
		case m.IsWrong():
			r.passed = append(r.passed, place)
		case isResult:
			r.traced++
		}
	}
}

func TestWrongNumbersAreCaughtAndRightOnesTraced(t *testing.T) {
	var r record
	for _, p := range projects(t) {
		r.add(t, p)
	}
	t.Log(r)
	if 100*r.traced < 95*r.right || 100*r.caught < 95*r.wrong || r.accused != nil || r.passed != nil {
		t.Errorf("it accused %v, and passed %v", r.accused, r.passed)
	}
}

// withheld audits the corrected manuscript without each file in turn, and lists the numbers that differ.
func withheld(t *testing.T, p marked.Project) (accused []string) {
	for missing := range p.Results {
		rest := maps.Clone(p.Results)
		delete(rest, missing)
		var r record
		r.add(t, marked.Project{Name: p.Name + " without " + missing, Paper: p.Paper.Corrected(), Results: rest})
		accused = append(accused, r.accused...)
	}
	return accused
}

func TestMissingOutputAccusesNobody(t *testing.T) {
	for _, p := range projects(t) {
		var whole record
		whole.add(t, marked.Project{Name: p.Name, Paper: p.Paper.Corrected(), Results: p.Results})
		if accused := append(withheld(t, p), whole.accused...); accused != nil {
			t.Error(accused)
		}
	}
}

// chance counts the verdicts on numbers that no result should match.
type chance map[verdict.Verdict]int

func (c chance) add(a *Audit) {
	for v, count := range tally(a) {
		c[v] += count
	}
}

func (c chance) check(t *testing.T) {
	t.Helper()
	passed := c[verdict.Matches] + c[verdict.Consistent]
	all := passed + c[verdict.Differs] + c[verdict.Untraced]
	t.Logf("%d of %d match, and %d differ", passed, all, c[verdict.Differs])
	if 100*passed >= all {
		t.Error("that is 1% or more")
	}
}

func againstOthers(t *testing.T, all []marked.Project) chance {
	c := chance{}
	for _, p := range all {
		for _, other := range all {
			if other.Name != p.Name {
				c.add(against(t, p.Paper, other.Results))
			}
		}
	}
	return c
}

func TestOtherResultsNeitherConfirmNorAccuse(t *testing.T) {
	c := againstOthers(t, projects(t))
	if c.check(t); c[verdict.Differs] > 0 {
		t.Errorf("%d numbers differ from another project's results", c[verdict.Differs])
	}
}

func whenMoved(t *testing.T, all []marked.Project) chance {
	c := chance{}
	for _, p := range all {
		for seed := range uint64(3) {
			c.add(against(t, p.Paper.Moved(rand.New(rand.NewPCG(seed, 1))), p.Results))
		}
	}
	return c
}

func TestMovedNumbersSeldomMatch(t *testing.T) { whenMoved(t, projects(t)).check(t) }

var archive = flag.String("projects", "", "measure audit on the projects in this zip file")

// TestMeasure gives the figures in the manual.
func TestMeasure(t *testing.T) {
	if *archive == "" {
		t.Skip("it needs -projects")
	}
	all, err := marked.LoadArchive(*archive)
	if err != nil {
		t.Fatal(err)
	}
	var typed, outdated record
	var files, accused int
	for i, p := range all {
		typed.add(t, p)
		outdated.add(t, marked.Project{Name: p.Name, Paper: p.Paper.Outdated(rand.New(rand.NewPCG(uint64(i), 2))), Results: p.Results})
		files, accused = files+len(p.Results), accused+len(withheld(t, p))
	}
	t.Logf("as typed: %v\noutdated: %v\nwithout each of %d files: accused %d falsely", typed, outdated, files, accused)
	againstOthers(t, all[:min(len(all), 40)]).check(t)
	whenMoved(t, all).check(t)
}
