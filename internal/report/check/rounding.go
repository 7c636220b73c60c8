package check

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/report/engine"
	"mkreport/internal/report/study"
	"mkreport/stats/printed"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// rounding searches the rounded inputs of one quantity.
type rounding struct {
	ctx      context.Context
	thorough context.Context // pays for searching very many inputs one by one
	base     *engine.Evaluator
	quantity quantity
}

// inputs are the rounded numbers that a quantity uses.
type inputs struct {
	ranges   []verdict.Input
	position map[engine.Input]int
	bySource [][]int // the positions of each column's
}

const (
	// Up to manyInputs are searched one by one, which takes three recomputations each.
	manyInputs = 200
	// More are first moved together, in bands of like values. This is the number of bands.
	bandsPerColumn = 16
)

// judge compares a printed number with x, the quantity at the printed inputs.
func (r rounding) judge(c *Check, claimed printed.Number, x wide.Number) (verdict.Finding, error) {
	in, err := r.inputs(c)
	switch {
	case err != nil || len(in.ranges) == 0:
		return verdict.Finding{Verdict: verdict.Differs, Computed: x, Low: x, High: x}, err
	case len(in.ranges) > manyInputs:
		return r.judgeMany(claimed, x, in)
	}
	return verdict.Judge(claimed, in.ranges, r.at(r.ctx, in))
}

func (r rounding) inputs(c *Check) (in inputs, err error) {
	if !r.base.MayBeRounded(c.expr) {
		return in, nil
	}
	in.position = map[engine.Input]int{}
	type key struct {
		engine.Source
		value wide.Number
	}
	sources, keys, swept := map[engine.Source]int{}, map[key]int{}, sweptColumns(r.base.Behind(c.expr.Names()))
	_, err = r.quantity(r.base.Moving(r.ctx, func(input engine.Input, number *printed.Number) wide.Number {
		if _, seen := in.position[input]; seen {
			return number.Value
		}
		// Equal cells are one key of a sweep, which would gain rows if they moved apart.
		if k := (key{input.Source, number.Value}); swept[input.Column] {
			if first, seen := keys[k]; seen {
				in.position[input] = first
				return number.Value
			}
			keys[k] = len(in.ranges)
		}
		source, seen := sources[input.Source]
		if !seen {
			source = len(sources)
			sources[input.Source], in.bySource = source, append(in.bySource, nil)
		}
		in.bySource[source] = append(in.bySource[source], len(in.ranges))
		in.position[input], in.ranges = len(in.ranges), append(in.ranges, verdict.Rounded(*number))
		return number.Value
	}))
	return in, fatalOnly(err)
}

// sweptColumns returns the names of the columns that the sweeps among some entries run over.
func sweptColumns(entries []*study.Entry) map[string]bool {
	swept := map[string]bool{}
	for _, entry := range entries {
		for i := 0; entry.Analysis != nil && i < len(entry.Analysis.Sweep); i++ {
			if f := entry.Analysis.Sweep[i].Column; f != nil {
				_, column, isPath := f.ColumnPath()
				swept[column] = isPath
			}
		}
	}
	return swept
}

// at returns the quantity as a function of its inputs.
func (r rounding) at(ctx context.Context, in inputs) verdict.Func {
	return func(values []wide.Number) (wide.Number, error) {
		return r.quantity(r.base.Moving(ctx, func(input engine.Input, number *printed.Number) wide.Number {
			if i, ok := in.position[input]; ok {
				return values[i]
			}
			return number.Value
		}))
	}
}

// judgeMany settles most claims on a long rounded column in some hundred
// recomputations, where moving each input alone would take its length squared.
func (r rounding) judgeMany(claimed printed.Number, x wide.Number, in inputs) (verdict.Finding, error) {
	bands, f := in.bands(), r.at(r.ctx, in)
	shares := slices.Repeat([]verdict.Input{{Low: wide.New(-1), High: wide.One}}, len(bands))
	banded := func(shares []wide.Number) (wide.Number, error) {
		values := in.values()
		for b, band := range bands {
			for _, i := range band {
				values[i] = in.ranges[i].Value.Add(in.ranges[i].High.Sub(in.ranges[i].Value).Mul(shares[b]))
			}
		}
		return f(values)
	}
	low, high, err := verdict.Span(shares, banded)
	finding := verdict.Finding{Verdict: verdict.Differs, Computed: x, Low: low, High: high}
	if err != nil {
		return finding, err
	}
	if claimed.Side(low) <= 0 && claimed.Side(high) >= 0 {
		finding, err = verdict.Judge(claimed, shares, banded)
		if err != nil || finding.Verdict != verdict.Differs {
			return finding, err
		}
	}
	slack, active, err := in.slack(bands, f, x)
	if err != nil || claimed.Side(high.Add(slack)) < 0 || claimed.Side(low.Sub(slack)) > 0 {
		return finding, err
	}
	ranges, f := lists.Pick(in.ranges, active), r.at(r.thorough, in)
	values := in.values()
	searched, err := verdict.Judge(claimed, ranges, func(moved []wide.Number) (wide.Number, error) {
		for k, i := range active {
			values[i] = moved[k]
		}
		return f(values)
	})
	if errors.Is(err, work.ErrExhausted) {
		finding.Verdict = verdict.Undecided
		return finding, nil
	}
	searched.Low, searched.High = wide.Min(searched.Low, low), wide.Max(searched.High, high)
	return searched, err
}

func (in inputs) values() []wide.Number {
	return lists.Map(in.ranges, func(input verdict.Input) wide.Number { return input.Value })
}

// bands groups each column's inputs by value, since like values mostly pull alike.
func (in inputs) bands() (bands [][]int) {
	for _, column := range in.bySource {
		slices.SortStableFunc(column, func(a, b int) int { return in.ranges[a].Value.Cmp(in.ranges[b].Value) })
		bands = slices.AppendSeq(bands, slices.Chunk(column, 1+len(column)/bandsPerColumn))
	}
	return bands
}

// slack estimates, generously, how much further f could go if the inputs of a
// band did not move together, and lists the inputs of the bands that matter.
//
// Moving a random half of m inputs up and the rest down changes f by about the
// Euclidean length of their effects' spread. The sum of their sizes, which is
// all that they could do, is at most √m times that.
func (in inputs) slack(bands [][]int, f verdict.Func, x wide.Number) (slack wide.Number, active []int, err error) {
	const probes, caution = 3, 2
	random := rand.New(rand.NewPCG(1, 1))
	probe := func(down, up []int) wide.Number {
		values := in.values()
		for _, i := range down {
			values[i] = in.ranges[i].Low
		}
		for _, i := range up {
			values[i] = in.ranges[i].High
		}
		y, failure := f(values)
		if failure != nil {
			y, err = wide.New(math.Inf(1)), cmp.Or(err, fatalOnly(failure))
		}
		return y
	}
	for _, band := range bands {
		// If moving half of a band gives a value that moving all of it gave, as it does
		// for a maximum or a median, moving its inputs apart cannot go further.
		known := []wide.Number{x, probe(band, nil), probe(nil, band)}
		var largest wide.Number
		for range probes {
			random.Shuffle(len(band), func(i, j int) { band[i], band[j] = band[j], band[i] })
			half := len(band) / 2
			y, opposite := probe(band[:half], band[half:2*half]), probe(band[half:2*half], band[:half])
			switch {
			case !y.IsFinite() || !opposite.IsFinite():
				largest = wide.New(math.Inf(1))
			case !slices.Contains(known, y) || !slices.Contains(known, opposite):
				// What both moves do alike is curvature, which does not grow with √m.
				curvature := y.Add(opposite).Scale(0.5).Sub(x).Abs().Scale(1 / math.Sqrt(float64(len(band))))
				largest = wide.Max(largest, y.Sub(opposite).Abs().Scale(0.5).Add(curvature))
			}
		}
		if err != nil {
			return slack, nil, err
		}
		slack = slack.Add(largest.Scale(caution * math.Sqrt(float64(len(band)))))
		if !largest.IsZero() || known[1] != known[2] {
			active = append(active, band...)
		}
	}
	return slack, active, nil
}
