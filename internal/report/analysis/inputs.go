package analysis

import (
	"cmp"
	"slices"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/limits"
	"mkreport/internal/base/nearest"
	"mkreport/internal/files/dataset"
	"mkreport/internal/report/calc"
	"mkreport/internal/report/formula"
	"mkreport/internal/report/formula/syntax"
	"mkreport/internal/report/method"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
	"mkreport/stats/solve"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// Every run pays for taking in its data, whatever the method then charges.
const (
	stepsPerInputCell = 10
	fileCost          = 5000 // opening one, in cells
)

// binding is an input made ready to evaluate.
type binding struct {
	*study.Input
	fill filler
}

// filler evaluates an input for a run. Args holds the inputs before it.
type filler func(r *run, args *method.Args, arg *method.Arg) error

func (p *Plan) bindAll(inputs []*study.Input) ([]binding, error) {
	// Columns are looked up in the data, so that comes first.
	inputs = slices.Clone(inputs)
	if i := slices.IndexFunc(inputs, holdsColumns); i > 0 {
		inputs[0], inputs[i] = inputs[i], inputs[0]
	}
	var errs diag.List
	bindings := make([]binding, len(inputs))
	for i, in := range inputs {
		fill, err := p.filler(in)
		errs.Add(err)
		bindings[i] = binding{in, fill}
	}
	return bindings, errs.Err()
}

func (p *Plan) filler(in *study.Input) (filler, error) {
	switch {
	case in.Printed != nil:
		value := p.Rounded(in)
		return func(_ *run, _ *method.Args, arg *method.Arg) error {
			arg.Value, arg.Detail = value, &method.Detail{Printed: *in.Printed}
			return checkDomain(in, result.Number(in.Printed.Value))
		}, nil
	case in.Kind == method.Function:
		return p.function(in), nil
	case in.Kind == method.RowFunction:
		return p.rowFunction(in), nil
	case in.Kind == method.Table || in.Kind == method.Matrix:
		return p.table(in)
	case in.Kind == method.Fit:
		return p.fit(in)
	case in.Formula != nil:
		return p.scalar(in)
	case in.Kind == method.Choice:
		return func(_ *run, _ *method.Args, arg *method.Arg) error { arg.Value = result.Text(in.Text); return nil }, nil
	case in.Kind == method.Recomputed:
		return p.recomputed(in)
	case in.Kind == method.Definitions:
		return p.definitions(in), nil
	case in.Kind == method.Groups || in.Kind == method.NamedGroups:
		return p.groups(in)
	}
	return func(r *run, args *method.Args, arg *method.Arg) error {
		arg.Detail = new(method.Detail)
		switch in.Kind {
		case method.Lists, method.Numbers:
			return r.lists(in, arg.Detail)
		case method.File:
			file, err := p.Read(in.Text, limits.Data)
			arg.File = dataset.Source{Name: file.Name, Bytes: file.Bytes}
			return cmp.Or(err, work.Spend(p.Context, stepsPerInputCell*float64(fileCost+len(file.Bytes))))
		}
		if err := p.columns(in, r, args, arg.Detail); err != nil {
			return err
		}
		return work.Spend(p.Context, stepsPerInputCell*calc.Cells(arg.Columns...))
	}, nil
}

func checkDomain(in *study.Input, value result.Value) error {
	if x, ok := value.Number(); !ok || !in.Domain.Contains(x) {
		advice := ""
		if in.Domain == method.Fraction && x.Float() > 1 && x.Float() < 100 {
			advice = "; write a percentage as a fraction"
		}
		return in.Errorf("%s is %s, but must be %v%s", in.Name, value.Quoted(), in.Domain, advice)
	}
	return nil
}

func (p *Plan) scalar(in *study.Input) (filler, error) {
	program, err := p.Compile(in.Formula.Expr)
	return func(r *run, _ *method.Args, arg *method.Arg) (err error) {
		if in.Kind == method.Choice {
			arg.Value, err = program.Scalar(r.Frame())
			if word := arg.Value.String(); err == nil && in.Choices != nil && !slices.Contains(in.Choices, word) {
				err = in.Errorf("%q is not a choice for %s%s", word, in.Name, nearest.Advice(word, in.Choices))
			}
			return err
		}
		x, err := program.Number(r.Frame())
		if err != nil {
			return err
		}
		arg.Value = result.Number(x)
		const largestAlpha = 0.1
		if alpha := x.Float(); in.Name == method.LevelName && in.Formula.Root.Kind == syntax.LiteralNode && 0 < alpha && alpha <= largestAlpha {
			return in.Errorf("`level` is the share that an interval covers, and not α; write %.10g", 1-alpha)
		}
		if in.Kind == method.Printed {
			number, err := p.printedInput(in.Formula, program, r)
			if err != nil {
				return err
			}
			arg.Detail = &method.Detail{Printed: number}
			return checkDomain(in, result.Number(number.Value))
		}
		return checkDomain(in, arg.Value)
	}, err
}

func (p *Plan) function(in *study.Input) filler {
	return func(r *run, _ *method.Args, arg *method.Arg) error {
		arg.Detail = new(method.Detail)
		arg.Function = func(variables []string) (method.Func, error) {
			program, err := p.Compile(in.Formula.Expr, variables...)
			frameAt := r.probe()
			return func(values ...float64) (wide.Number, error) { return program.Number(frameAt(values)) }, err
		}
		arg.Bounded = func(variable string) (solve.Function, error) {
			program, err := p.Compile(in.Formula.Expr, variable)
			if err != nil {
				return solve.Function{}, err
			}
			return program.Function(p.NewFrame(slices.Clone(r.Frame().Locals)...)), nil
		}
		return nil
	}
}

// probe returns a function that gives the frame in which a method's own variables have some values.
func (r *run) probe() func(values []float64) *formula.Frame {
	frame, swept := r.NewFrame(slices.Clone(r.Frame().Locals)...).Probing(), len(r.Frame().Locals)
	return func(values []float64) *formula.Frame {
		frame.Locals = frame.Locals[:swept]
		for _, x := range values {
			frame.Locals = append(frame.Locals, result.Float(x))
		}
		return frame
	}
}

func (p *Plan) rowFunction(in *study.Input) filler {
	return func(r *run, args *method.Args, arg *method.Arg) error {
		if in.Formula.IsDensity() {
			return in.Errorf("this is a density, but %s is its logarithm; put log(…) around it", in.Name)
		}
		arg.Detail = new(method.Detail)
		for _, name := range in.Formula.Names() {
			if data := args.Table(method.DataName); data != nil && data.Has(name) {
				arg.Columns = append(arg.Columns, data.Get(name))
			}
		}
		arg.RowFunction = func(data *result.Table, variables []string) (method.RowFunc, error) {
			program, err := p.Over(data).Compile(in.Formula.Expr, variables...)
			if err != nil {
				return method.RowFunc{}, err
			}
			frameAt, short := r.probe(), program.Subtotals()
			return method.RowFunc{
				Rows: func(values []float64) (*result.Column, error) {
					// A total in each row would count the data many times over.
					if whole, err := short.Eval(frameAt(values)); err == nil && whole.IsScalar() {
						return nil, in.Errorf("this is one number for all the data; write %s for one row, with no sum", in.Name)
					}
					return program.Over(frameAt(values), data)
				},
				Subtotals: func(values []float64) (*result.Column, error) { return short.Over(frameAt(values), data) },
			}, nil
		}
		return nil
	}
}

func (r *run) lists(in *study.Input, detail *method.Detail) error {
	for _, series := range in.Lists {
		column, err := r.Series(series)
		if err != nil {
			return err
		}
		for row := range column.Len() {
			if err := checkDomain(in, column.At(row)); err != nil {
				return err
			}
		}
		values, err := column.Floats()
		if err != nil {
			return err
		}
		detail.Lists = append(detail.Lists, method.List{Name: series.Name, Values: values})
	}
	return nil
}

func (p *Plan) groups(in *study.Input) (filler, error) {
	var errs diag.List
	var groups [][]binding
	for _, inputs := range in.Groups {
		bindings, err := p.bindAll(inputs)
		groups = append(groups, bindings)
		errs.Add(err)
	}
	return func(r *run, args *method.Args, arg *method.Arg) error {
		arg.Detail = new(method.Detail)
		for _, bindings := range groups {
			group := *args
			group.Position, group.Given = in.Position, nil
			if err := r.evaluate(bindings, &group); err != nil {
				return err
			}
			arg.Groups = append(arg.Groups, &group)
		}
		return nil
	}, errs.Err()
}
