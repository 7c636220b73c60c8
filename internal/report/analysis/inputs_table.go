package analysis

import (
	"fmt"
	"slices"
	"strings"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/nearest"
	"mkreport/internal/report/calc"
	"mkreport/internal/report/formula"
	"mkreport/internal/report/formula/syntax"
	"mkreport/internal/report/method"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

func (p *Plan) table(in *study.Input) (filler, error) {
	var errs diag.List
	programs := map[*study.Formula]*formula.Program{}
	formulas := []*study.Formula{in.Formula}
	if in.Matrix != nil {
		formulas = slices.Concat(in.Matrix.Rows...)
	}
	for _, f := range formulas {
		var err error
		programs[f], err = p.Compile(f.Expr)
		errs.Add(err)
	}
	return func(r *run, _ *method.Args, arg *method.Arg) (err error) {
		if table := p.Retyped(in); table != nil {
			arg.Value = table.Value()
		} else if in.Matrix != nil {
			var table *result.Table
			table, err = calc.Matrix(in.Matrix, func(f *study.Formula) (result.Value, error) { return programs[f].Scalar(r.Frame()) })
			arg.Value = table.Value()
		} else {
			arg.Value, err = programs[in.Formula].Eval(r.Frame())
		}
		if err == nil && arg.Value.Kind() == result.KindText {
			arg.Value, err = p.tableNamed(arg.Value.String())
		}
		switch {
		case err != nil:
			return err
		case in.Kind == method.Matrix && arg.Value.IsScalar():
			return checkDomain(in, arg.Value)
		}
		table, err := calc.AsTable(in.Formula, arg.Value)
		if err == nil && in.Name != method.DataName {
			err = work.Spend(p.Context, 10*stepsPerInputCell*calc.Cells(table.Columns...))
		}
		if where := p.entry.Analysis.Where; err == nil && where != nil && in.Name == method.DataName {
			arg.Value, err = r.filtered(table, where)
		}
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

// filtered returns the rows that `where` keeps, and saves what is to be said of the others.
func (r *run) filtered(table *result.Table, where *study.Formula) (result.Value, error) {
	kept, err := r.Filter(table, where)
	if err != nil {
		return result.Value{}, err
	}
	r.notes = kept.Notes[len(table.Notes):]
	kept.Notes = table.Notes
	return kept.Value(), work.Spend(r.Context, float64(kept.Len()*len(kept.Columns)))
}

// tableNamed serves a sweep over the names of datasets.
func (p *Plan) tableNamed(name string) (result.Value, error) {
	// Pages and rounded inputs recompute an analysis only for the datasets that it names, so it may use no other.
	if entry := p.Spec.Find(name); entry != nil && !slices.Contains(p.entry.Uses, entry) {
		return result.Value{}, fmt.Errorf("the dataset %s is named by a computed text; list the names in the sweep itself", name)
	}
	source, err := p.Env.Bind(name)
	if source == nil && err == nil {
		err = fmt.Errorf("there is no dataset %q%s", name, nearest.Advice(name, p.Spec.Names()))
	}
	if err != nil {
		return result.Value{}, err
	}
	return source(nil)
}

func (p *Plan) columns(in *study.Input, r *run, args *method.Args, detail *method.Detail) error {
	source := slices.IndexFunc(p.entry.Analysis.Inputs, holdsColumns)
	if source < 0 {
		return in.Errorf("%s names a column, so the analysis needs `data`", in.Name)
	}
	data := args.Table(p.entry.Analysis.Inputs[source].Name)
	if data == nil {
		return nil // its own error says what is wrong
	}
	model := in.Model
	for i, series := range p.entry.Analysis.Sweep {
		if in.Kind == method.Model && series.Name == in.Text {
			model = series.Models[r.Frame().Locals[i].String()]
		}
	}
	if model != nil {
		err := r.model(model, data, p.namedColumns(), detail)
		if err == nil && detail.Model.Random != nil && !in.Random {
			return in.Errorf("this model has a random effect, which needs `method: mixed`")
		}
		return err
	}
	for _, c := range in.Columns {
		column, err := r.Named(data, c)
		if err != nil {
			return err
		}
		detail.Columns = append(detail.Columns, column)
	}
	return nil
}

// namedColumns lists the columns that the analysis's inputs name, besides its model.
func (p *Plan) namedColumns() (names []string) {
	for _, in := range p.entry.Analysis.Inputs {
		for _, column := range in.Columns {
			names = append(names, column.Value)
		}
	}
	return names
}

// model evaluates the variables of a model. If it has no response, the named
// columns take that place, and so are not among those that a dot stands for.
func (r *run) model(model *syntax.ModelExpr, data *result.Table, named []string, detail *method.Detail) (err error) {
	var variables []syntax.Variable
	columns := data.Names()
	if model.Root.Text != "~" {
		columns = slices.DeleteFunc(columns, func(name string) bool { return slices.Contains(named, name) })
	}
	if detail.Model, variables, err = model.Expand(columns); err != nil {
		return err
	}
	for _, v := range variables {
		if name, bare := v.Expr.Name(); bare && !data.Has(name) {
			_, err := data.Column(name)
			return v.Expr.Wrap(err)
		}
		column, err := r.Column(data, v.Expr)
		if err != nil {
			return err
		}
		column.Name = v.Name
		if _, bare := v.Expr.Name(); !bare && column.Label == "" {
			column.Label = headingOf(v, data)
		}
		if v.Factor && !column.IsCategorical() {
			factor, err := column.Factor()
			if err != nil {
				return err
			}
			column.Levels = factor.Levels
		}
		detail.Columns = append(detail.Columns, column)
	}
	return nil
}

// headingOf spells a variable that is a function or a small power of one column
// with that column's heading: "log(Dose)" or "Age²". Otherwise it returns "".
func headingOf(v syntax.Variable, data *result.Table) string {
	names := v.Expr.Names()
	if len(names) != 1 || !data.Has(names[0]) {
		return ""
	}
	name, heading := result.QuoteName(names[0]), data.Get(names[0]).Heading()
	function, argument, _ := strings.Cut(strings.ReplaceAll(v.Name, " ^ ", "^"), "(")
	switch {
	case function == "I" && argument == name+"^2)":
		return heading + "²"
	case function == "I" && argument == name+"^3)":
		return heading + "³"
	case argument == name+")":
		return function + "(" + heading + ")"
	}
	return ""
}
