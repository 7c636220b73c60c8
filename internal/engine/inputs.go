package engine

import (
	"fmt"
	"slices"
	"sync"

	"mkreport/internal/dataset"
	"mkreport/internal/diag"
	"mkreport/internal/formula"
	"mkreport/internal/limits"
	"mkreport/internal/method"
	"mkreport/internal/nearest"
	"mkreport/internal/study"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// binding is an input made ready to evaluate.
type binding struct {
	*study.Input
	fill filler
}

// filler evaluates an input for a run. Args holds the inputs before it.
type filler func(r *run, args *method.Args, arg *method.Arg) error

func (p *plan) bindAll(inputs []*study.Input) ([]binding, error) {
	// Columns are looked up in the data, so that comes first.
	inputs = slices.Clone(inputs)
	if i := slices.IndexFunc(inputs, func(in *study.Input) bool { return in.Name == method.DataInput }); i > 0 {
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

func (p *plan) filler(in *study.Input) (filler, error) {
	switch {
	case in.Printed != nil:
		value := p.moved(Input{Name: p.entry.Name, Column: in.Name}, *in.Printed)
		return func(_ *run, _ *method.Args, arg *method.Arg) error {
			arg.Value, arg.Detail = value, &method.Detail{Printed: *in.Printed}
			return checkDomain(in, result.Number(in.Printed.Value))
		}, nil
	case in.Kind == method.Function:
		return p.function(in), nil
	case in.Kind == method.Table || in.Kind == method.Matrix:
		return p.table(in)
	case in.Formula != nil:
		return p.scalar(in)
	case in.Kind == method.Choice:
		return func(_ *run, _ *method.Args, arg *method.Arg) error { arg.Value = result.Text(in.Text); return nil }, nil
	case in.Kind == method.Definitions:
		return p.definitions(in), nil
	case in.Kind == method.Groups:
		return p.groups(in)
	}
	return func(r *run, args *method.Args, arg *method.Arg) error {
		arg.Detail = new(method.Detail)
		switch in.Kind {
		case method.Lists:
			return p.lists(in, r, arg.Detail)
		case method.File:
			file, err := p.Read(in.Text, limits.Data)
			arg.File = dataset.Source{Name: file.Name, Bytes: file.Bytes}
			return err
		}
		return p.columns(in, r, args, arg.Detail)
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

func (p *plan) scalar(in *study.Input) (filler, error) {
	program, err := p.compile(in.Formula.Expr, p.scope)
	return func(r *run, _ *method.Args, arg *method.Arg) (err error) {
		if in.Kind == method.Choice {
			arg.Value, err = program.Scalar(r.Frame)
			if word := arg.Value.String(); err == nil && in.Choices != nil && !slices.Contains(in.Choices, word) {
				err = in.Errorf("%q is not a choice for %s%s", word, in.Name, nearest.Advice(word, in.Choices))
			}
			return err
		}
		x, err := program.Number(r.Frame)
		if arg.Value = result.Number(x); err != nil {
			return err
		}
		if in.Kind == method.Printed {
			number, err := p.printedInput(in.Formula, program, r)
			if arg.Detail = (&method.Detail{Printed: number}); err != nil {
				return err
			}
			return checkDomain(in, result.Number(number.Value))
		}
		return checkDomain(in, arg.Value)
	}, err
}

func (p *plan) table(in *study.Input) (filler, error) {
	var errs diag.List
	programs := map[*study.Formula]*formula.Program{}
	formulas := []*study.Formula{in.Formula}
	if in.Matrix != nil {
		formulas = slices.Concat(in.Matrix.Rows...)
	}
	for _, f := range formulas {
		var err error
		programs[f], err = p.compile(f.Expr, p.scope)
		errs.Add(err)
	}
	return func(r *run, _ *method.Args, arg *method.Arg) (err error) {
		if in.Matrix != nil {
			var table *result.Table
			table, err = matrix(in.Matrix, func(f *study.Formula) (result.Value, error) { return programs[f].Scalar(r.Frame) })
			arg.Value = table.Value()
		} else if arg.Value, err = programs[in.Formula].Eval(r.Frame); err == nil && arg.Value.Kind() == result.KindText {
			arg.Value, err = p.tableNamed(arg.Value.String())
		}
		switch {
		case err != nil:
			return err
		case in.Kind == method.Matrix && arg.Value.IsScalar():
			return checkDomain(in, arg.Value)
		}
		table, err := asTable(in.Formula, arg.Value)
		if err != nil || in.Kind == method.Table {
			return err
		}
		for _, column := range table.Columns[1:] {
			for row := range column.Len() {
				if err := checkDomain(in, column.At(row)); err != nil {
					return err
				}
			}
		}
		return nil
	}, errs.Err()
}

// tableNamed serves a sweep over the names of datasets.
func (p *plan) tableNamed(name string) (result.Value, error) {
	source, err := p.scope.Env.Bind(name)
	if source == nil && err == nil {
		err = fmt.Errorf("there is no dataset %q%s", name, nearest.Advice(name, p.Names()))
	}
	if err != nil {
		return result.Value{}, err
	}
	return source(nil)
}

func (p *plan) columns(in *study.Input, r *run, args *method.Args, detail *method.Detail) error {
	data := args.Table(method.DataInput)
	if data == nil {
		if slices.ContainsFunc(p.entry.Analysis.Inputs, func(in *study.Input) bool { return in.Name == method.DataInput }) {
			return nil // its own error says what is wrong
		}
		return in.Errorf("%s names a column, so the analysis needs `data`", in.Name)
	}
	if in.Model != nil {
		return p.model(in.Model, data, r, detail)
	}
	for _, c := range in.Columns {
		column, err := p.named(data, c, p.scope, r.Frame)
		if err != nil {
			return err
		}
		detail.Columns = append(detail.Columns, column)
	}
	return nil
}

func (p *plan) model(model *formula.ModelExpr, data *result.Table, r *run, detail *method.Detail) (err error) {
	var variables []formula.Variable
	if detail.Model, variables, err = model.Expand(data.Names()); err != nil {
		return err
	}
	for _, v := range variables {
		if name, bare := v.Expr.Name(); bare && !data.Has(name) {
			_, err := data.Column(name)
			return v.Expr.Wrap(err)
		}
		column, err := p.column(data, v.Expr, p.scope, r.Frame)
		if err != nil {
			return err
		}
		if column = renamed(column, v.Name); v.Factor && column.Levels == nil {
			factor, err := column.Factor()
			if column.Levels = factor.Levels; err != nil {
				return err
			}
		}
		detail.Columns = append(detail.Columns, column)
	}
	return nil
}

func (p *plan) function(in *study.Input) filler {
	return func(r *run, _ *method.Args, arg *method.Arg) error {
		arg.Detail = &method.Detail{Function: func(variables []string) (method.Func, error) {
			program, err := p.compile(in.Formula.Expr, formula.Scope{Env: p.scope.Env, Locals: slices.Concat(p.scope.Locals, variables)})
			frame, swept := p.frame(slices.Clone(r.Locals)...).Probing(), len(r.Locals)
			return func(values ...float64) (wide.Number, error) {
				frame.Locals = frame.Locals[:swept]
				for _, x := range values {
					frame.Locals = append(frame.Locals, result.Float(x))
				}
				return program.Number(frame)
			}, err
		}}
		return nil
	}
}

func (p *plan) definitions(in *study.Input) filler {
	compiled := func(random bool) func() (*program, error) {
		return sync.OnceValues(func() (*program, error) {
			return p.program(in.Definitions, formula.Scope{Env: p.scope.Env, Locals: p.scope.Locals, Random: random})
		})
	}
	plain, random := compiled(false), compiled(true)
	return func(r *run, _ *method.Args, arg *method.Arg) error {
		if r.defined == nil {
			r.defined = map[*study.Input]*method.Detail{}
		}
		if r.defined[in] == nil {
			r.defined[in] = &method.Detail{Definitions: &defined{p.Evaluator, r.Frame, plain, random, p.scope.Locals != nil}}
		}
		arg.Detail = r.defined[in]
		return nil
	}
}

func (p *plan) lists(in *study.Input, r *run, detail *method.Detail) error {
	for _, series := range in.Lists {
		column, err := p.series(series, p.scope, r.Frame)
		if err != nil {
			return err
		}
		for row := range column.Len() {
			if err := checkDomain(in, column.At(row)); err != nil {
				return err
			}
		}
		values, err := column.Floats()
		if detail.Lists = append(detail.Lists, method.List{Name: series.Name, Values: values}); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) groups(in *study.Input) (filler, error) {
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
