package study

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"mkreport/internal/base/lists"
	"mkreport/internal/report/formula/syntax"
	"mkreport/internal/report/method"
	"mkreport/internal/report/method/catalogue"
	"mkreport/stats/printed"
)

// analysisKeys declares the keys of an analysis by that method.
func analysisKeys(m *method.Method) []key[Analysis] {
	keys := []key[Analysis]{
		{"method", m.Doc, enumShape([]string{m.Name}), func(*decoder, *yaml.Node, *Analysis) {}},
		{"sweep", "Runs the analysis for each value of a list, a range or a column: {name: values}.", mapOf(seriesShape), func(*decoder, *yaml.Node, *Analysis) {}},
		{"keep", "More outputs, computed from the method's own: {name: formula}.", mapOf(formulaShape),
			func(d *decoder, n *yaml.Node, a *Analysis) { a.Keep = d.definitions(n) }},
	}
	if m.Name == "" || slices.ContainsFunc(m.Inputs, func(in method.Input) bool { return in.Name == method.DataName }) {
		keys = append(keys, key[Analysis]{"where", "Keeps the rows of `data` for which this is true. It sees swept names.", formulaShape,
			func(d *decoder, n *yaml.Node, a *Analysis) { a.Where = d.formula(n) }})
	}
	return append(keys, inputKeys(m.Inputs)...)
}

func inputKeys(inputs []method.Input) []key[Analysis] {
	keys := make([]key[Analysis], len(inputs))
	for i := range inputs {
		keys[i] = key[Analysis]{inputs[i].Name, inputs[i].Doc, inputShape(&inputs[i]), func(d *decoder, n *yaml.Node, a *Analysis) {
			a.Inputs = append(a.Inputs, d.input(&inputs[i], n, a))
		}}
	}
	return keys
}

func (d *decoder) analysis(n *yaml.Node, entry *Entry) {
	a := new(Analysis)
	entry.Analysis = a
	var pairs []pair
	sound := d.clean(func() { pairs = d.mappingLike(n, "{method: summary, data: trial}") })
	if !sound {
		return
	}
	name := find(pairs, "method")
	if name == nil {
		d.errorf(n, "an analysis needs the key `method`; `mkreport methods` lists the choices")
		return
	}
	a.Method = catalogue.Find(name.Value)
	if a.Method == nil {
		d.errorf(name, "there is no method %q%s", name.Value, methodAdvice(name.Value))
		return
	}
	if sweep := find(pairs, "sweep"); sweep != nil {
		pairs = d.sweep(sweep, pairs, a)
	}
	if readKeys(d, pairs, analysisKeys(a.Method), a) {
		d.complete(n, a.Method.Name, a.Method.Inputs, a)
	}
	if a.Where != nil && find(pairs, method.DataName) == nil {
		d.errs.Add(a.Where.Errorf("`where` keeps rows of `data`, which this analysis lacks; filter the table in a dataset"))
	}
	swept := map[string]bool{}
	for _, series := range a.Sweep {
		swept[series.Name] = true
	}
	for _, in := range a.Inputs {
		for _, defined := range in.Definitions {
			if swept[defined.Name] && defined.Formula != nil {
				d.errs.Add(defined.Errorf("%s is swept, so it cannot be defined too; give one of them another name", defined.Name))
			}
		}
	}
}

// sweep reads the swept names. One that is also an input's name stands for that
// input, so sweep returns pairs with such inputs added.
func (d *decoder) sweep(n *yaml.Node, pairs []pair, a *Analysis) []pair {
	for _, p := range d.mappingLike(n, "sweep: {x: [1, 2, 3]}") {
		words, areModels := false, false
		for _, input := range a.Method.Inputs {
			given := find(pairs, input.Name)
			if given == nil && input.Name == p.name {
				given, pairs = p.key, append(pairs, pair{p.name, p.key, p.key})
			}
			if given == nil {
				continue
			}
			areModels = areModels || given.Value == p.name && input.Kind == method.Model
			words = words || areModels || given.Value == p.name && slices.Contains([]method.Kind{method.Choice, method.Column, method.Columns, method.Table, method.Fit}, input.Kind)
			if input.Name == p.name && given.Value != p.name && !d.mentions(given, p.name) {
				d.errorf(given, "%s is swept, but this value would hold for every row; remove one of the two", p.name)
			}
		}
		series := d.series(p.name, p.value, words)
		if areModels {
			series.Models = d.models(p.value, series)
		}
		if !words {
			d.checkIndependent(p, n)
		}
		for _, item := range series.Items {
			d.named = append(d.named, item.Value) // it may name a dataset
		}
		a.Sweep = append(a.Sweep, series)
	}
	return pairs
}

// checkIndependent refuses values of a swept name that are computed from another.
func (d *decoder) checkIndependent(series pair, sweep *yaml.Node) {
	isSwept := func(name string) bool {
		return name != series.name && !d.isKnown(name) && slices.ContainsFunc(sweep.Content, func(key *yaml.Node) bool { return key.Value == name })
	}
	for _, item := range series.value.Content {
		if item.Kind != yaml.ScalarNode || !strings.ContainsAny(item.Value, "+-*/^(") { // a bare name may be a label
			continue
		}
		f, err := d.tryFormula(item)
		if err != nil || slices.ContainsFunc(f.Names(), func(name string) bool { return !isSwept(name) && !d.isKnown(name) }) {
			continue
		}
		if at := slices.IndexFunc(f.Names(), isSwept); at >= 0 {
			d.errorf(item, "one swept name cannot use another; sweep a factor, and write the formula in %s where %s is used", f.Names()[at], series.name)
			return
		}
	}
}

func (d *decoder) mentions(n *yaml.Node, name string) bool {
	f, err := d.tryFormula(n)
	return err != nil && n.Kind == yaml.ScalarNode || err == nil && slices.Contains(f.Names(), name) ||
		slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return d.mentions(child, name) })
}

// complete adds the defaults, and reports the required inputs that are absent.
func (d *decoder) complete(n *yaml.Node, owner string, declared []method.Input, a *Analysis) {
	for i, input := range declared {
		switch {
		case slices.ContainsFunc(a.Inputs, func(given *Input) bool { return given.Name == input.Name }):
		case input.Default != "":
			node := &yaml.Node{Kind: yaml.ScalarNode, Value: input.Default, Line: n.Line, Column: n.Column}
			a.Inputs = append(a.Inputs, d.input(&declared[i], node, &Analysis{}))
		case input.Required:
			d.errorf(n, "%s needs `%s`: %s", owner, input.Name, input.Doc)
		}
	}
}

func (d *decoder) input(declared *method.Input, n *yaml.Node, a *Analysis) *Input {
	in := &Input{Input: declared, Position: d.at(n)}
	swept := slices.ContainsFunc(a.Sweep, func(s *Series) bool { return s.Name == n.Value })
	switch kind := declared.Kind; {
	case kind == method.Choice && !swept && declared.Choices != nil:
		in.Text = d.choice(n, declared.Choices...)
	case kind == method.Choice && !swept:
		in.Text = d.text(n).Value
	case kind == method.Flag && slices.Contains([]string{"yes", "no", "on", "off"}, n.Value) && !swept:
		d.errorf(n, "write true or false")
	case kind == method.Printed && isPrinted(n):
		in.Printed = d.rounded(n)
	case (kind == method.Table || kind == method.Matrix) && n.Kind == yaml.SequenceNode:
		in.Matrix = d.matrix(n)
	case kind == method.Table:
		in.Formula = d.table(n)
	case kind == method.Column:
		in.Columns = []Column{d.column(n)}
	case kind == method.Columns:
		in.Columns = d.columns(n)
	case kind == method.Model && swept:
		in.Text = n.Value
	case kind == method.Model:
		in.Model = d.model(n)
	case kind == method.Recomputed && n.Kind == yaml.ScalarNode:
		in.Definitions = []Definition{{declared.Name, d.formula(n)}}
	case kind == method.Recomputed && len(n.Content) == 0:
		d.errorf(n, "%s is empty", declared.Name)
	case kind == method.Definitions || kind == method.Recomputed:
		in.Definitions = d.definitions(n)
	case kind == method.Lists:
		for _, p := range d.mapping(n) {
			in.Lists = append(in.Lists, d.numbers(p.name, p.value, a))
		}
	case kind == method.Numbers:
		in.Lists = []*Series{d.numbers(declared.Name, n, a)}
	case kind == method.Groups:
		in.Groups = d.groups(declared, n, a)
	case kind == method.NamedGroups:
		in.Groups = d.namedGroups(declared, n, a)
	case kind == method.File:
		in.Text = d.path(n).Value
	default:
		in.Formula = d.formula(n)
	}
	return in
}

// numbers reads a series of numbers, whose items may use swept names.
func (d *decoder) numbers(name string, n *yaml.Node, a *Analysis) *Series {
	series := d.series(name, n, false)
	for i, item := range series.Items {
		if item.Formula == nil && slices.ContainsFunc(a.Sweep, func(s *Series) bool { return d.mentions(n.Content[i], s.Name) }) {
			series.Items[i].Formula = d.formula(n.Content[i])
		}
	}
	return series
}

func isPrinted(n *yaml.Node) bool {
	_, err := printed.Parse(n.Value)
	return err == nil
}

func (d *decoder) model(n *yaml.Node) *syntax.ModelExpr {
	if _, ok := d.scalar(n); !ok {
		return nil
	}
	model, err := syntax.ParseModel(n.Value, d.bounds, d.placer(n))
	d.errs.Add(d.placed(n, err))
	if err == nil {
		d.errs.Add(model.CheckArithmetic())
		d.mention(model.Expr)
	}
	return model
}

// models reads the items of a series as models, and returns them by their text.
func (d *decoder) models(list *yaml.Node, series *Series) map[string]*syntax.ModelExpr {
	if list.Kind != yaml.SequenceNode {
		d.errorf(list, "list the models to sweep, as in [y ~ x, y ~ x + z]")
	}
	models := map[string]*syntax.ModelExpr{}
	for i, item := range series.Items {
		models[item.Value] = d.model(list.Content[i])
	}
	return models
}

func (d *decoder) groups(declared *method.Input, n *yaml.Node, a *Analysis) (groups [][]*Input) {
	var records [][]pair
	if n.Kind == yaml.MappingNode {
		records = d.transposed(declared.Fields, n)
	} else {
		records = lists.Map(d.items(n), d.mapping)
	}
	if len(records) == 0 {
		d.errorf(n, "%s is empty", declared.Name)
	}
	for _, record := range records {
		groups = append(groups, d.group(declared, n, record, a))
	}
	return groups
}

func (d *decoder) group(declared *method.Input, n *yaml.Node, record []pair, a *Analysis) []*Input {
	group := Analysis{Sweep: a.Sweep}
	if readKeys(d, record, inputKeys(declared.Fields), &group) {
		d.complete(n, "each part of "+declared.Name, declared.Fields, &group)
	}
	return group.Inputs
}

func (d *decoder) namedGroups(declared *method.Input, n *yaml.Node, a *Analysis) (groups [][]*Input) {
	first := declared.Fields[0].Name
	for _, p := range d.mappingLike(n, "{name: {"+first+": 1}}") {
		record := []pair{{first, p.key, p.value}}
		if p.value.Kind != yaml.ScalarNode || isNull(p.value) {
			record = d.mapping(p.value)
		}
		name := &Input{Input: &method.Input{Name: "name", Kind: method.Choice}, Position: d.at(p.key), Text: p.name}
		groups = append(groups, append(d.group(declared, p.key, record, a), name))
	}
	return groups
}

// transposed reads {weights: [1, 2], priors: [3, 4]} as a list of mappings.
func (d *decoder) transposed(fields []method.Input, n *yaml.Node) (records [][]pair) {
	for i, p := range d.mapping(n) {
		if at := slices.IndexFunc(fields, func(field method.Input) bool { return field.Name+"s" == p.name }); at >= 0 {
			p.name = fields[at].Name
		}
		items := d.items(p.value)
		if i == 0 {
			records = make([][]pair, len(items))
		} else if len(items) != len(records) {
			d.errorf(p.value, "this list has %d items, but the one before has %d", len(items), len(records))
			continue
		}
		for row, item := range items {
			records[row] = append(records[row], pair{p.name, p.key, item})
		}
	}
	return records
}
