// Package resampling declares the methods that recompute a study on other rows:
// the bootstrap and the permutation test.
package resampling

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"mkreport/internal/base/english"
	"mkreport/internal/base/limits"
	"mkreport/internal/report/method"
	"mkreport/stats/montecarlo"
	"mkreport/stats/resample"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

var (
	dataInput   = method.Input{Name: method.DataName, Kind: method.Table, Required: true, Doc: "the dataset; all that lies between it and the formulas is recomputed"}
	strataInput = method.Input{Name: "strata", Kind: method.Columns, Doc: "columns within whose groups the rows are drawn"}

	countOutputs = []method.Output{{Name: "n", Label: "Draws"}, {Name: "failed", Label: "Draws that failed"}}
	drawsOutput  = method.Output{Name: "draws", Label: "The draws", Table: true, Doc: "a column for each name"}
)

// mostFailed is the share of draws that may fail before the rest no longer stand for all.
const mostFailed = 0.25

var tooManyFailed = result.Undefined("over a quarter of the draws failed")

// design returns how the rows are drawn. Cluster names the input that has the clusters, if any.
func design(args *method.Args, cluster string) (*resample.Design, error) {
	rows := args.Table(method.DataName).Len()
	if rows < 2 {
		return nil, args.Errorf(method.DataName, "the dataset has %s, too few to draw from", english.Count(rows, "row"))
	}
	group := func(name string) (*result.Groups, error) {
		for _, column := range args.Columns(name) {
			marks := make([]bool, rows)
			if column.MarkUndefined(marks) > 0 {
				return nil, args.Wrap(name, column.Errorf(slices.Index(marks, true), "%q is missing here, and `%s` needs it in every row; leave such rows out with `where`", column.Name, name))
			}
		}
		return result.Group(rows, args.Columns(name))
	}
	strata, err := group("strata")
	if err != nil {
		return nil, err
	}
	var clusters *result.Groups
	if args.Has(cluster) {
		if clusters, err = group(cluster); err != nil {
			return nil, err
		}
	}
	d, err := resample.NewDesign(strata, clusters)
	if err != nil {
		return nil, args.Errorf("strata", "%w; stratify only by columns that are the same throughout a cluster", err)
	}
	if units, lone := d.Units(); units == lone {
		return nil, args.Errorf("strata", "no stratum has two rows or clusters to draw from, so every draw would be the data themselves")
	}
	return d, nil
}

// drawn is the values of some formulas on the data and in each draw.
type drawn struct {
	observed []result.Field
	values   [][]float64 // by formula and draw; NaN where it failed
	failure  error       // of the first draw that had one
}

// A drawer makes the table of one draw, which holds until the next.
type drawer func(*rand.Rand) *result.Table

// run recomputes the formulas of an input in each draw. Each core has a drawer of its own.
func run(args *method.Args, input string, newDrawer func() drawer) (*drawn, error) {
	formulas, count := args.Recomputed(input), args.Int("draws")
	if err := cmp.Or(args.Limits.Check(limits.Draws, float64(count)), args.Limits.Check(limits.Cells, float64(count*formulas.Count))); err != nil {
		return nil, args.Wrap("draws", err)
	}
	data, before := args.Table(method.DataName), work.Left(args.Context)
	observed, err := formulas.On(args.Context, data)
	if err != nil {
		return nil, err
	}
	d := &drawn{observed: observed}
	for _, field := range observed {
		if _, ok := field.Value.Number(); !ok {
			return nil, args.Errorf(input, "%s must be a single number, but is %s", field.Name, cmp.Or(reason(field.Value), field.Value.Kind().String()))
		}
		d.values = append(d.values, slices.Repeat([]float64{math.NaN()}, count))
	}
	// The draws are paid for at once, by what the data themselves cost, so that too many are refused at once.
	perDraw := before - work.Left(args.Context) + float64(data.Len()*len(data.Columns))
	if err := work.Spend(args.Context, perDraw*float64(count)/discount); err != nil {
		return nil, args.Wrap("draws", err)
	}
	ctx, failures := work.WithBudget(args.Context, int64(overrun*perDraw*float64(count)+spareSteps)), make([]error, count)
	err = work.Parallel(count, formulas.Workers, func() func(int) error {
		draw := newDrawer()
		return func(i int) error {
			fields, err := formulas.On(ctx, draw(args.Seed.Stream(i)))
			if errors.Is(err, work.ErrExhausted) {
				return err
			}
			failures[i] = err
			for j, field := range fields {
				if x, ok := field.Value.Number(); ok && x.FitsFloat() {
					d.values[j][i] = x.Float()
				}
			}
			return args.Context.Err()
		}
	})
	d.failure = cmp.Or(failures...)
	if err == nil && !slices.Contains(failures, nil) {
		err = d.failure
	}
	return d, err
}

const (
	// discount is how many times more work resampling may do than other jobs,
	// since it is meant to repeat one thousands of times.
	discount = 20
	// The draws may take overrun times their estimate, and spareSteps more.
	overrun, spareSteps = 5, 1e9
)

func reason(v result.Value) string {
	if v.Reason() == "" {
		return ""
	}
	return "undefined: " + v.Reason()
}

// results returns what summarise makes of all draws, and of each batch of them.
// isFirst says that the values begin with the first draw.
func (d *drawn) results(summarise func(r *result.Result, values [][]float64, isFirst bool)) *result.Result {
	part := func(from, to int) *result.Result {
		table := &result.Table{Private: true, Exchangeable: true}
		values, failed := make([][]float64, len(d.values)), make([]bool, to-from)
		for j, field := range d.observed {
			table.Columns = append(table.Columns, result.Floats(field.Name, d.values[j][from:to]))
			table.Columns[j].MarkUndefined(failed)
			values[j] = slices.DeleteFunc(slices.Clone(d.values[j][from:to]), math.IsNaN)
			if float64(len(values[j])) < (1-mostFailed)*float64(to-from) && to-from == len(d.values[j]) {
				values[j] = nil
			}
		}
		r := new(result.Result).Add("n", result.Count(to-from))
		r.Add("failed", result.Count(len(slices.DeleteFunc(failed, func(f bool) bool { return !f }))))
		summarise(r, values, from == 0)
		return r.Add("draws", table.Value())
	}
	count := len(d.values[0])
	r := part(0, count)
	r.Batch = func(index int) *result.Result { return part(montecarlo.Bounds(count, index)) }
	if failed, _ := r.Get("failed"); failed != result.Count(0) {
		note := result.Notef("Left out because a value could not be computed: %v of %d draws.", failed, count)
		if d.failure != nil {
			note = note.Advise("The first error was: %v", d.failure)
		}
		r.Notes = append(r.Notes, note)
	}
	return r
}
