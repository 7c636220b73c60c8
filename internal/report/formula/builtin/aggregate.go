package builtin

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mkreport/stats/result"
	"mkreport/stats/sample"
	"mkreport/stats/wide"
)

// aggregate is a numeric summary of a column. Missing cells are skipped.
type aggregate struct {
	fewest  int  // values that it needs
	locates bool // whether it lies among the values, so that dates give a date
	// Either moment, which scales as the values to the power degree, or else
	// the quantile at probability.
	moment      func([]float64) float64
	degree      int64
	probability float64
}

func summaries() []ColumnFunction {
	numeric := func(name, doc string, a aggregate) ColumnFunction {
		f := ColumnFunction{signature: ofColumn(name, doc), Summary: a.of, Cost: 20}
		if a.moment != nil {
			f.Cost, f.Sums = 3, a.fewest < 2
		}
		return f
	}
	count := ColumnFunction{signature: ofColumn("count", "the cells that are not missing; the rows of a table; or with no argument, the rows at hand"), Summary: countDefined, Cost: 3}
	count.optional = 1
	quantile := numeric("quantile", "the quantile, interpolated as by R's default", aggregate{fewest: 1, locates: true})
	quantile.parameters = []string{"column", "p"}
	return []ColumnFunction{
		count,
		numeric("sum", "the total; of a condition, the rows that meet it", aggregate{moment: total, degree: 1}),
		numeric("mean", "the mean", aggregate{fewest: 1, locates: true, moment: sample.Mean, degree: 1}),
		numeric("sd", "the standard deviation, with n - 1", aggregate{fewest: 2, moment: deviation, degree: 1}),
		numeric("variance", "the variance, with n - 1", aggregate{fewest: 2, moment: sample.Variance, degree: 2}),
		numeric("min", "the least value", aggregate{fewest: 1, locates: true}),
		numeric("median", "the median", aggregate{fewest: 1, locates: true, probability: 0.5}),
		numeric("max", "the greatest value", aggregate{fewest: 1, locates: true, probability: 1}),
		quantile,
		{signature: ofColumn("first", "the first value that is not missing"), Summary: firstDefined(1), Picks: true, Ordered: true, Cost: 3},
		{signature: ofColumn("last", "the last value that is not missing"), Summary: firstDefined(-1), Picks: true, Ordered: true, Cost: 3},
		{signature: ofColumn("distinct", "the number of different values"), Summary: countDistinct, Cost: 30},
	}
}

func countDefined(column *result.Column, _ []result.Value) (result.Value, error) {
	return result.Count(column.Len() - column.MarkUndefined(make([]bool, column.Len()))), nil
}

func countDistinct(column *result.Column, _ []result.Value) (result.Value, error) {
	factor, err := column.FactorAsMet()
	return result.Count(len(factor.Levels)), err
}

// firstDefined returns the summary that gives the row of the first cell with a
// value, from the top or, with the direction -1, from the bottom.
func firstDefined(direction int) summariser {
	return func(column *result.Column, _ []result.Value) (result.Value, error) {
		for row := max(0, -direction*(column.Len()-1)); 0 <= row && row < column.Len(); row += direction {
			if column.At(row).Kind() != result.KindUndefined {
				return result.Count(row), nil
			}
		}
		return result.Undefined("there are no values"), nil
	}
}

// total adds the values, and carries the rounding error of each addition.
func total(x []float64) float64 {
	sum, lost := compensatedSum(x)
	if math.IsNaN(lost) { // of infinite values, the plain sum is right
		return sum
	}
	return sum + lost
}

// Subtotal returns a few values with the same total as those of x that are not
// missing, and one NaN if any is. It overwrites x.
func Subtotal(x []float64) []float64 {
	sum, lost := compensatedSum(x)
	if isFinite(lost) {
		return []float64{sum, lost}
	}
	defined := slices.DeleteFunc(x, math.IsNaN)
	if len(defined) == len(x) { // their total is beyond float64
		return slices.Clone(x)
	}
	if len(defined) == 0 {
		return []float64{math.NaN()}
	}
	return append(Subtotal(defined), math.NaN())
}

// compensatedSum returns the rounded sum, and what rounding has lost. Two running
// sums let the processor work on both at once.
func compensatedSum(x []float64) (sum, lost float64) {
	add := func(sum, lost, x float64) (float64, float64) {
		next := sum + x
		taken := next - sum
		return next, lost + ((sum - (next - taken)) + (x - taken))
	}
	var a, lostA, b, lostB float64
	for i := 1; i < len(x); i += 2 {
		a, lostA = add(a, lostA, x[i-1])
		b, lostB = add(b, lostB, x[i])
	}
	if len(x)%2 == 1 {
		a, lostA = add(a, lostA, x[len(x)-1])
	}
	return add(a, lostA+lostB, b)
}

func deviation(x []float64) float64 { return math.Sqrt(sample.Variance(x)) }

func (a aggregate) of(column *result.Column, arguments []result.Value) (result.Value, error) {
	p := a.probability
	for _, argument := range arguments {
		x, ok := argument.Number()
		p = x.Float()
		if !ok || p < 0 || p > 1 {
			return argument, fmt.Errorf("the probability is %v, but must be from 0 to 1", argument)
		}
	}
	if a.fewest == 0 && column.Kind() == result.KindDate {
		return result.Value{}, errors.New("dates have no total; subtract a date from them to get days")
	}
	if cells, raw := column.Raw(); raw && a.fewest == 0 && column.Ambiguity() == nil {
		if sum := total(cells); math.Abs(sum) <= math.MaxFloat64 { // so none is missing or too large
			return result.Float(sum), nil
		}
	}
	values, beyond, undefined, err := definedValues(column)
	switch {
	case err != nil || undefined.Reason() != "":
		return undefined, err
	case len(values) < max(a.fewest, min(1, column.Len())): // a total of cells that are all missing is not 0
		return result.Undefined([]string{"there are no values", "there is only one value"}[len(values)]), nil
	}
	var x wide.Number
	switch {
	case a.moment != nil:
		x = a.scaledMoment(values, beyond)
	case beyond != nil:
		x = wideQuantile(beyond, p)
	case p == 0:
		x = wide.New(floats.Min(values))
	case p == 1:
		x = wide.New(floats.Max(values))
	default:
		x = wide.New(sample.Quantiles(values, p)[0])
	}
	switch {
	case x.IsNaN():
		return result.Undefined("the column holds infinite values"), nil
	case a.locates && column.Kind() == result.KindDate:
		return result.Date(x.Float()), nil
	}
	return result.Number(x), nil
}

// definedValues returns the cells that are not missing. If any is so large or
// small that its square is beyond float64, it also returns them as wide numbers.
// It stops at a cell that is undefined for a reason.
func definedValues(column *result.Column) (values []float64, beyond []wide.Number, undefined result.Value, err error) {
	extreme := func(x float64) bool { return x != 0 && math.Abs(x) < 1e-140 || math.Abs(x) > 1e140 }
	if err := column.Ambiguity(); err != nil {
		return nil, nil, undefined, err
	}
	if raw, ok := column.Raw(); ok {
		missing, extremes := 0, false
		for _, x := range raw {
			if square := x * x; !(square <= 1e280) || square < 1e-280 && x != 0 {
				missing, extremes = missing+1, extremes || !math.IsNaN(x)
			}
		}
		if missing > 0 {
			raw = slices.DeleteFunc(slices.Clone(raw), math.IsNaN)
		}
		if !extremes {
			return raw, nil, undefined, nil
		}
	}
	fits := true
	for row := range column.Len() {
		x, err := column.Number(row)
		if cell := column.At(row); err != nil || cell.Reason() != "" {
			return nil, nil, cell, err
		}
		if !x.IsNaN() {
			values, beyond = append(values, x.Float()), append(beyond, x)
			fits = fits && x.FitsFloat() && !extreme(x.Float())
		}
	}
	if fits {
		beyond = nil
	}
	return values, beyond, undefined, nil
}

// scaledMoment brings extreme values near 1 by a power of two, which is exact.
func (a aggregate) scaledMoment(values []float64, beyond []wide.Number) wide.Number {
	var largest wide.Number
	for _, x := range beyond {
		largest = wide.Max(largest, x.Abs())
	}
	_, exp := largest.Frexp()
	for i, x := range beyond {
		values[i] = x.Mul(wide.Ldexp(1, -exp)).Float()
	}
	return wide.Ldexp(a.moment(values), a.degree*exp)
}

func wideQuantile(values []wide.Number, p float64) wide.Number {
	slices.SortFunc(values, wide.Number.Cmp)
	place, share := math.Modf(p * float64(len(values)-1))
	if share == 0 {
		return values[int(place)]
	}
	return values[int(place)].Scale(1 - share).Add(values[int(place)+1].Scale(share))
}
