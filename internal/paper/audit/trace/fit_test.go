package trace

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mkreport/internal/base/lists"
	"mkreport/internal/paper/audit/marked"
	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/output"
	"mkreport/internal/paper/flow"
	"mkreport/internal/paper/read"
	"mkreport/stats/work"
)

var isRefit = flag.Bool("fit", false, "fit weights.json again, which takes a few minutes")

// TestWeightsHaveTheirShape fails if a clue or a kind was added without fitting again, since JSON would pass over that.
func TestWeightsHaveTheirShape(t *testing.T) {
	if *isRefit {
		refit(t)
	} else if !bytes.Equal(written(t), weightsFile) {
		t.Error("weights.json is out of date; run this test with -fit")
	}
}

func written(t *testing.T) []byte {
	text, err := json.Marshal(fitted())
	if err != nil {
		t.Fatal(err)
	}
	return append(regexp.MustCompile(`([{,])"`).ReplaceAll(text, []byte("$1\n\"")), '\n')
}

// refit starts from no weights. Those of aptness change what each reading finds, and so are fitted in rounds.
func refit(t *testing.T) {
	const rounds = 5
	own, err := marked.Load(os.DirFS("../testdata"))
	more, errOfArchive := marked.LoadArchive("../testdata/fitted.zip")
	if err := errors.Join(err, errOfArchive); err != nil {
		t.Fatal(err)
	}
	weightsFile = []byte("{}") // the old file need not have the new shape
	*fitted() = weights{}
	fitWeights(t, trialsOf(t, slices.Concat(own, more)), rounds)
	if err := os.WriteFile("weights.json", written(t), 0o644); err != nil {
		t.Fatal(err)
	}
}

func fitWeights(t *testing.T, trials []*trial, rounds int) {
	choicesOf := func(of func(*trial, *tracer) []choice, weight func(*trial) float64) []choice {
		choices := make([][]choice, len(trials))
		work.Do(len(trials), func(i int) {
			if weight(trials[i]) == 0 {
				return
			}
			tr := newTracer(trials[i].passages, trials[i].blocks)
			if err := tr.settle(t.Context()); err == nil {
				tr.isFitting = true
				choices[i] = of(trials[i], tr)
			}
			for k := range choices[i] {
				choices[i][k].weight = weight(trials[i])
			}
		})
		return slices.Concat(choices...)
	}
	for range rounds {
		fitLogit(t, choicesOf((*trial).sources, func(tr *trial) float64 { return tr.forAptness }))
	}
	fitLogit(t, choicesOf((*trial).verdicts, func(tr *trial) float64 { return tr.forVerdict }))
}

// trial is one audit whose right outcome is known.
type trial struct {
	passages               []*mention.Passage
	blocks                 []output.Block
	marks                  map[*mention.Mention]marked.Mark
	forAptness, forVerdict float64 // how much it counts in each fit
	isForeign              bool    // the results are another project's
}

// trialsOf audits each project as it is, and in the ways in which real ones differ from it.
func trialsOf(t *testing.T, projects []marked.Project) (trials []*trial) {
	files := lists.Map(projects, func(p marked.Project) (files [][]output.Block) {
		for _, name := range slices.Sorted(maps.Keys(p.Results)) {
			if file, err := output.Parse(t.Context(), p.Name+"/"+name, []byte(p.Results[name]), read.Options{}); err == nil && len(file.Blocks) > 0 {
				files = append(files, file.Blocks)
			}
		}
		return files
	})
	for i, p := range projects {
		random, blocks, corrected := rand.New(rand.NewPCG(1, uint64(i))), slices.Concat(files[i]...), p.Paper.Corrected()
		add := func(paper marked.Paper, blocks []output.Block, forAptness, forVerdict float64) {
			trials = append(trials, newTrial(t, paper, trial{blocks: blocks, forAptness: forAptness, forVerdict: forVerdict}))
		}
		other := func() []output.Block { return slices.Concat(files[(i+1+random.IntN(len(files)-1))%len(files)]...) }
		add(p.Paper, blocks, 1, 1)
		add(p.Paper.Mistyped(random), blocks, 0, 0.3)
		add(p.Paper.Outdated(random), blocks, 0.3, 0.05)
		add(p.Paper.PartlyOutdated(random), blocks, 0, 0.3)
		add(corrected, withGaps(blocks, random), 0.1, 0.4)
		for range 2 {
			if missing := random.IntN(len(files[i])); len(files[i]) > 1 {
				add(corrected, slices.Concat(slices.Delete(slices.Clone(files[i]), missing, missing+1)...), 0.1, 0.2)
			}
		}
		switch i % 3 {
		case 0: // among much other output
			crowd := [][]output.Block{blocks}
			for range [...]int{3, 10, 40}[random.IntN(3)] {
				crowd = slices.Insert(crowd, random.IntN(len(crowd)+1), other())
			}
			add(p.Paper, slices.Concat(crowd...), 0.5, 0.3)
		case 1:
			add(p.Paper.Moved(random), blocks, 0, 0.2)
			add(corrected, blocks, 0, 1)
		default:
			add(corrected, other(), 0, 0.3)
			trials[len(trials)-1].isForeign = true
		}
	}
	return trials
}

// withGaps leaves out a few results that stand alone, as if the author had only seen them on the screen.
func withGaps(blocks []output.Block, random *rand.Rand) (kept []output.Block) {
	const few, oneIn = 2, 8
	for _, block := range blocks {
		if len(block.Rows) <= few && random.IntN(oneIn) == 0 {
			continue
		}
		block.Rows = slices.DeleteFunc(slices.Clone(block.Rows), func(r output.Row) bool { return r.Path != "" && random.IntN(oneIn) == 0 })
		kept = append(kept, block)
	}
	return kept
}

func newTrial(t *testing.T, paper marked.Paper, tr trial) *trial {
	document, err := read.Parse(t.Context(), "paper.md", []byte(paper.Typed()), read.Options{})
	if err != nil {
		t.Fatal(err)
	}
	tr.passages, tr.marks = mention.Find(flow.Of(document)), map[*mention.Mention]marked.Mark{}
	var mentions []*mention.Mention
	for _, p := range tr.passages {
		start := len(mentions)
		for _, phrase := range p.Phrases {
			mentions = append(mentions, phrase.Mentions...)
		}
		slices.SortStableFunc(mentions[start:], mention.Compare)
	}
	marks, _ := paper.Pair(lists.Map(mentions, func(m *mention.Mention) marked.Mark { return marked.Mark{Line: m.Place.Line, Typed: m.Text} }))
	for i, mark := range marks {
		tr.marks[mentions[i]] = mark
	}
	return &tr
}

// sources returns, for each number, the choice of a source before its digits are seen.
func (tr *trial) sources(t *tracer) (choices []choice) {
	w := t.newWorker()
	for _, p := range t.passages {
		company := w.companyOf(p)
		var steps []*step
		for i := range p.phrases {
			steps = append(steps, w.stepsOf(company, i)...)
		}
		w.run(steps)
		for k, n := range p.numbers {
			mark, isResult := tr.marks[n.Mention]
			blind := steps[k]
			if isResult && n == n.phrase.numbers[0] {
				blind = w.withoutDigits(steps[k : k+len(n.phrase.numbers)])
			}
			seen := steps[k]
			if mark.IsWrong() {
				seen = w.corrected(blind, mark.Right)
			}
			choices = append(choices, sourceOf(blind, seen, isResult))
		}
		w.states = w.states[:0]
	}
	return choices
}

// withoutDigits returns the first step of a phrase as if the digits of the rest were not
// known either. They would give its source away, and leave its words nothing to show.
func (w *worker) withoutDigits(steps []*step) *step {
	steps = lists.Map(steps, func(s *step) *step {
		blind := *s
		blind.states = slices.Clone(s.states)
		for i := range blind.states {
			blind.states[i].emission = modes{1, 1, 1, 1, 1, 1}
		}
		return &blind
	})
	for i := len(steps) - 2; i >= 0; i-- {
		w.backward(steps[i], steps[i+1])
	}
	return steps[0]
}

// corrected returns a step as it would be with the right digits.
func (w *worker) corrected(s *step, right string) *step {
	x, _ := strconv.ParseFloat(marked.Digits(right), 64)
	if strings.IndexAny(right, "-−–") == 0 {
		x = -x
	}
	typed, corrected := *s.digits, *s
	typed.x, typed.low, typed.high, typed.log = x, x-s.unit/2, x+s.unit/2, math.Log(math.Abs(x))
	corrected.digits, corrected.states = &typed, slices.Clone(s.states)
	for i := range corrected.states {
		w.weighState(&corrected, &corrected.states[i], [forms]float64{1, 1, 1})
	}
	return &corrected
}

// sourceOf makes the choice among the states of a step, given the number's rough size.
// No source is marked, so each is right as far as the digits say. What is no result may only equal one by chance.
func sourceOf(blind, seen *step, isResult bool) choice {
	const leastSized = 0.03
	prior, posterior := []float64{blind.before * blind.after}, []float64{seen.before * seen.after}
	scores := []score{blind.none}
	for i := range blind.states {
		b, s := &blind.states[i], &seen.states[i]
		var before, after float64
		for current, e := range s.evidence {
			stale := int(forms) + current
			if !isResult {
				e.right, e.unchanged = min(1, e.right), min(1, e.unchanged)
			}
			before += (b.before[current]*b.after[current] + b.before[stale]*b.after[stale]) * (leastSized + e.sized)
			after += s.before[current]*s.after[current]*e.right + s.before[stale]*s.after[stale]*e.unchanged
		}
		prior, posterior, scores = append(prior, before), append(posterior, after), append(scores, b.score)
	}
	normalise(prior)
	normalise(posterior)
	var c choice
	var rest float64 // too unlikely to be worth their time
	for i, p := range prior {
		if p > 2e-4 || p > 0 && posterior[i] > 1e-3 {
			c.alternatives = append(c.alternatives, alternative{math.Log(p), posterior[i] / p, *scores[i].clues})
		} else {
			rest += p
		}
	}
	c.alternatives = append(c.alternatives, alternative{logOdds: math.Log(rest + 1e-9)})
	return c
}

// verdicts returns, for each number, the choice among its accounts.
func (tr *trial) verdicts(t *tracer) (choices []choice) {
	j := t.newJudge()
	for _, p := range t.passages {
		for _, n := range p.numbers {
			var c choice
			for i := range n.belief.accounts {
				a := &n.belief.accounts[i]
				s := j.scoreAccount(n, a)
				c.alternatives = append(c.alternatives, alternative{s.sum, tr.meritOf(t, n, a), *s.clues})
			}
			choices = append(choices, c)
		}
	}
	return choices
}

// meritOf says how good an account of a number is, from 0 for a false verdict to 1 for the truth.
func (tr *trial) meritOf(t *tracer, n *number, a *account) float64 {
	mark, isResult := tr.marks[n.Mention]
	right, _ := strconv.ParseFloat(marked.Digits(mark.Right), 64)
	switch {
	case tr.isForeign:
		return one(a.claim == sourceless)
	case !isResult:
		return [claims]float64{sourceless: 1, equal: 0.5}[a.claim]
	case !mark.IsWrong():
		return [claims]float64{sourceless: min(0.3, n.chance), equal: 1}[a.claim]
	case a.claim == unequal && math.Abs(math.Abs(t.valueOf(a))-right) < n.unit:
		return 1
	}
	return [claims]float64{sourceless: 0.003, unequal: 0.1}[a.claim]
}
