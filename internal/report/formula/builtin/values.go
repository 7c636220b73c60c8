package builtin

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"mkreport/internal/base/nearest"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// ValueFunction declares a function whose arguments need not be numbers.
type ValueFunction struct {
	signature
	Apply        func([]result.Value) (result.Value, error)
	PassesOn     bool // whether it gives one of its arguments
	SkipsMissing bool // whether it may be given missing ones
	OnTable      bool // whether its first argument is a table
}

var valueFunctions = sync.OnceValue(func() []ValueFunction {
	calendar := func(name, doc string, part func(time.Time) int) ValueFunction {
		return ValueFunction{signature: signature{Name: name, parameters: []string{"date"}, doc: doc}, Apply: func(x []result.Value) (result.Value, error) {
			days, _ := x[0].Number()
			if x[0].Kind() != result.KindDate {
				return x[0], fmt.Errorf("%s needs a date, and not %s", name, x[0].Quoted())
			}
			return result.Float(float64(part(time.Unix(0, 0).UTC().AddDate(0, 0, int(math.Floor(days.Float())))))), nil
		}}
	}
	counted := func(name, doc string, count func(result.StepCount) int) ValueFunction {
		return ValueFunction{signature: signature{Name: name, parameters: []string{"dataset", "step"}, doc: doc}, OnTable: true, Apply: func(x []result.Value) (result.Value, error) {
			var names []string
			for _, step := range x[0].Table().Steps {
				if step.Name == x[1].String() {
					return result.Count(count(step)), nil
				}
				names = append(names, step.Name)
			}
			return x[1], fmt.Errorf("the dataset has no step %s that can change its rows%s", x[1].Quoted(), nearest.Advice(x[1].String(), names))
		}}
	}
	return []ValueFunction{
		{signature: signature{"among", []string{"x", "value"}, 0, true, "whether x equals one of the values, or one in a list or in another table's column"}},
		{signature: signature{"coalesce", twoOperands, 0, true, "the first argument that is not missing"}, Apply: coalesce, PassesOn: true, SkipsMissing: true},
		{signature: signature{"row_mean", twoOperands, 0, true, "the mean of the arguments that are not missing, as for the items of a scale"}, Apply: rowMean, SkipsMissing: true},
		{signature: signature{"concat", twoOperands, 0, true, "the arguments as one text"}, Apply: concatenate},
		calendar("year", "the year of a date", time.Time.Year),
		calendar("month", "the month of a date, from 1 to 12", func(t time.Time) int { return int(t.Month()) }),
		counted("kept", `the rows that a dataset has after a step, such as "source", "join" or "where"`, func(s result.StepCount) int { return s.After }),
		counted("dropped", "the rows that a step has left out", func(s result.StepCount) int { return max(0, s.Before-s.After) }),
	}
})

// FindValueFunction returns the one with that name that takes count arguments, or nil.
func FindValueFunction(name string, count int) *ValueFunction {
	return fitting(valueFunctions(), name, count)
}

func coalesce(x []result.Value) (result.Value, error) {
	return x[max(0, slices.IndexFunc(x, func(v result.Value) bool { return v.Kind() != result.KindUndefined }))], nil
}

func rowMean(x []result.Value) (result.Value, error) {
	var total wide.Number
	count := 0
	for _, item := range x {
		number, isNumber := item.Number()
		switch {
		case item.Reason() != "":
			return item, nil
		case item.Kind() == result.KindUndefined:
		case !isNumber || item.Kind() == result.KindDate:
			return item, fmt.Errorf("row_mean needs numbers, and not %s; give labels numbers with `recode`", item.Quoted())
		default:
			total, count = total.Add(number), count+1
		}
	}
	if count == 0 {
		return x[0], nil
	}
	return result.Number(total.Div(wide.New(float64(count)))), nil
}

func concatenate(x []result.Value) (result.Value, error) {
	var text strings.Builder
	for _, part := range x {
		text.WriteString(part.String())
	}
	if text.Len() > longestText {
		return result.Value{}, fmt.Errorf("a text may have at most %d bytes", longestText)
	}
	return result.Text(text.String()), nil
}

// longestText bounds concat, whose texts could otherwise double with each formula.
const longestText = 1000
