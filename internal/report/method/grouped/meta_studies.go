package grouped

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/report/method"
	"mkreport/internal/report/method/fitted"
	"mkreport/stats/dist"
	"mkreport/stats/meta"
	"mkreport/stats/model"
	"mkreport/stats/printed"
	"mkreport/stats/regression"
	"mkreport/stats/regression/linear"
	"mkreport/stats/result"
)

// hazardRatio names only what given estimates are.
const hazardRatio meta.Measure = "hazard_ratio"

// scale is how a measure is shown.
type scale struct {
	heading, symbol string
	ratio           model.Ratio
}

func scaleOf(measure meta.Measure) scale {
	ofRatio := func(ratio model.Ratio) scale { return scale{ratio.Name, ratio.Symbol, ratio} }
	switch measure {
	case meta.RiskRatio:
		return ofRatio(model.RiskRatio)
	case meta.OddsRatio:
		return ofRatio(model.OddsRatio)
	case hazardRatio:
		return ofRatio(model.HazardRatio)
	case meta.RiskDifference:
		return scale{heading: "Risk difference", symbol: "RD"}
	case meta.Difference:
		return scale{heading: "Mean difference", symbol: "MD"}
	case meta.SMD:
		return scale{heading: "Standardised mean difference", symbol: "SMD"}
	}
	return scale{heading: "Estimate", symbol: "estimate"}
}

// form is one way to give a study.
type form struct {
	inputs   []string
	measures []meta.Measure // nil allows any, or none
	effect   func(measure meta.Measure, x []float64) (meta.Effect, error)
	arm      string // lays out the first or the second half of the inputs
}

var forms = []form{
	{inputs: []string{"estimate", "se"}, effect: func(_ meta.Measure, x []float64) (meta.Effect, error) {
		if !(x[1] > 0) {
			return meta.Effect{}, errors.New("a standard error must be above 0")
		}
		return meta.Effect{Estimate: x[0], Variance: x[1] * x[1]}, nil
	}},
	{[]string{"events1", "n1", "events0", "n0"}, meta.CountMeasures, func(measure meta.Measure, x []float64) (meta.Effect, error) {
		return meta.FromCounts(measure, meta.Counts{Events: x[0], N: x[1]}, meta.Counts{Events: x[2], N: x[3]})
	}, "%s/%s"},
	{[]string{"mean1", "sd1", "n1", "mean0", "sd0", "n0"}, meta.MeanMeasures, func(measure meta.Measure, x []float64) (meta.Effect, error) {
		return meta.FromMeans(measure, meta.Means{Mean: x[0], SD: x[1], N: x[2]}, meta.Means{Mean: x[3], SD: x[4], N: x[5]})
	}, "%s (%s), n = %s"},
}

// chooseForm returns the one form whose inputs are all given, and no others.
func chooseForm(args *method.Args) (form, meta.Measure, error) {
	var given []string
	for _, f := range forms {
		given = lists.Distinct(append(given, lists.Filter(f.inputs, args.Has)...))
	}
	at := slices.IndexFunc(forms, func(f form) bool {
		return len(f.inputs) == len(given) && !slices.ContainsFunc(f.inputs, func(name string) bool { return !args.Has(name) })
	})
	if at < 0 {
		return form{}, "", fmt.Errorf("give `estimate se`, or `events1 n1 events0 n0`, or `mean1 sd1 n1 mean0 sd0 n0`; this has %s", cmp.Or(english.List(given, len(given)), "none of them"))
	}
	var measure meta.Measure
	if args.Has("measure") {
		measure = meta.Measure(args.Choice("measure"))
	}
	if f := forms[at]; f.measures != nil && !slices.Contains(f.measures, measure) {
		return f, "", args.Errorf("measure", "with `%s`, give `measure` as %s", f.inputs[0], strings.Join(method.ChoicesOf(f.measures...), " or "))
	}
	return forms[at], measure, checkNames(args, measure)
}

// checkNames refuses a column whose name says that it holds another statistic than its input takes.
func checkNames(args *method.Args, measure meta.Measure) error {
	refuse := func(input, holds, remedy string) error {
		name := args.Column(input).Name
		return args.Errorf(input, "%s is named as %s; write `%s: %s`, or `1 * %[1]s` if it is not one", name, holds, input, fmt.Sprintf(remedy, name))
	}
	mayBeRatio := measure == "" || scaleOf(measure).ratio.Name != ""
	if mayBeRatio && args.IsNamed("estimate", "ratio", "or", "rr", "hr", "irr", "aor", "ahr") && !args.IsNamed("estimate", "log", "ln") {
		if values, _ := args.Column("estimate").Raw(); !slices.ContainsFunc(values, func(x float64) bool { return x <= 0 }) {
			return refuse("estimate", "a ratio, whose logarithm is needed, with the `se` of that", "log(%s)")
		}
	}
	if args.IsNamed("se", "vi", "var", "variance") {
		return refuse("se", "a variance", "sqrt(%s)")
	}
	for _, input := range []string{"sd1", "sd0"} {
		if args.IsNamed(input, "se", "sem") {
			return refuse(input, "a standard error", "%s * sqrt(n)")
		}
	}
	return nil
}

// studies is the complete rows of a meta-analysis.
type studies struct {
	form
	scale      scale
	labels     []string
	given      []*result.Column // the form's inputs
	effects    []meta.Effect
	moderators regression.Model
	variables  []*result.Column
	by         *result.Column // may be nil
	groups     result.Factor  // of by
}

func readStudies(args *method.Args, r *result.Result) (s studies, err error) {
	var measure meta.Measure
	s.form, measure, err = chooseForm(args)
	if err != nil {
		return s, err
	}
	s.scale = scaleOf(measure)
	s.moderators, s.variables = args.Model("model")
	if s.moderators.Response != "" {
		return s, args.Errorf("model", "the model lists only the moderators; leave out %s and the ~", s.moderators.Response)
	}
	columns := []*result.Column{studyLabels(args.Column("label"), args.Table(method.DataName).Len()), args.Column("by")}
	columns = append(columns, lists.Map(s.inputs, args.Column)...)
	s.variables, columns, err = fitted.ModelColumns(r, s.variables, columns...)
	if err != nil {
		return s, err
	}
	s.by, s.given = columns[1], columns[2:]
	if s.by != nil {
		s.groups, err = s.by.Factor()
		if err != nil {
			return s, err
		}
	}
	var reader linear.Reader
	numbers := lists.Map(s.given, reader.Numbers)
	if reader.Err != nil {
		return s, reader.Err
	}
	var corrected []string
	x := make([]float64, len(numbers))
	s.effects, s.labels = make([]meta.Effect, 0, reader.Rows), make([]string, 0, reader.Rows)
	for row := range reader.Rows {
		for i := range x {
			x[i] = numbers[i][row]
		}
		effect, err := s.effect(measure, x)
		if err != nil {
			return s, s.given[0].Errorf(row, "in this study, %v", err)
		}
		s.effects, s.labels = append(s.effects, effect), append(s.labels, columns[0].At(row).String())
		if effect.Corrected {
			corrected = append(corrected, strconv.Quote(s.labels[row]))
		}
	}
	if corrected != nil {
		r.Notef("Because of an empty cell, ½ is added to each cell of %s.", english.List(corrected, 6))
	}
	return s, nil
}

// studyLabels names each row once. A study with no label is kept, under its number.
func studyLabels(given *result.Column, rows int) *result.Column {
	labels, uses := make([]string, rows), map[string]int{}
	for row := range labels {
		labels[row] = "Study " + strconv.Itoa(row+1)
		if given == nil {
			continue
		}
		if cell := given.At(row); cell.Kind() != result.KindUndefined {
			labels[row] = given.LevelLabel(cell.String())
		}
		for label := labels[row]; uses[labels[row]] > 0; {
			uses[label]++
			labels[row] = fmt.Sprintf("%s (%d)", label, uses[label])
		}
		uses[labels[row]]++
	}
	return distinctLabels(labels)
}

// distinctLabels returns the column of labels that are known to differ.
func distinctLabels(labels []string) *result.Column {
	return result.Coded("study", lists.Range(0, int32(len(labels))), labels)
}

func (s studies) table(fit *meta.Fit) result.Value {
	type effect = meta.Effect
	labels := distinctLabels(s.labels).Labelled("Study")
	labels.Levels = labels.Words()
	table := result.NewTable(labels)
	if s.by != nil {
		table.Columns = append(table.Columns, method.GroupColumn(s.by, s.groups.Levels, s.groups.Codes))
	}
	if half := len(s.given) / 2; s.arm != "" {
		table.Columns = append(table.Columns, s.armColumn("treated", s.given[:half]).Labelled("Treated"), s.armColumn("control", s.given[half:]).Labelled("Control"))
	}
	critical := dist.Critical(dist.NormalDF, fit.Level)
	add := func(name, heading string, role result.Role, side float64, transform func(float64) float64) *result.Column {
		column := method.FloatColumn(name, heading, s.effects, func(e effect) float64 { return transform(e.Estimate + side*critical*math.Sqrt(e.Variance)) })
		table.Columns = append(table.Columns, column.As(role))
		return column
	}
	same := func(x float64) float64 { return x }
	estimate := add("estimate", s.scale.heading, result.Estimate, 0, same)
	table.Columns = append(table.Columns, method.FloatColumn("se", "", s.effects, func(e effect) float64 { return math.Sqrt(e.Variance) }).As(result.StandardError))
	low, high := add("low", "", result.LowerLimit, -1, same), add("high", "", result.UpperLimit, 1, same)
	if s.scale.ratio.Name != "" {
		estimate.Label, low.Secondary, high.Secondary = "log "+s.scale.symbol, true, true
		estimate = add("ratio", s.scale.heading, result.Estimate, 0, math.Exp)
		add("ratio_low", "", result.LowerLimit, -1, math.Exp)
		add("ratio_high", "", result.UpperLimit, 1, math.Exp)
	}
	estimate.Symbol = s.scale.symbol
	table.Columns = append(table.Columns, result.Floats("weight", fit.Shares).Labelled("Share of weight").As(result.Share))
	return table.Value()
}

// armColumn lays out one arm's numbers as they were typed.
func (s studies) armColumn(name string, columns []*result.Column) *result.Column {
	texts := make([]string, len(s.effects))
	for row := range texts {
		var cells []any
		for _, column := range columns {
			x, _ := column.Number(row) // the effects have read it
			text := printed.Default(x).String()
			if column.Origin != nil {
				text = column.Text(row)
			}
			cells = append(cells, text)
		}
		texts[row] = fmt.Sprintf(s.arm, cells...)
	}
	return result.Texts(name, texts)
}
