package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"mkreport/internal/base/english"
	"mkreport/internal/base/nearest"
	"mkreport/render/internal/draft"
	"mkreport/stats/printed"
	"mkreport/stats/result"
)

// call is one use of a template function.
type call struct {
	*composer
	at   draft.Place
	name string
	args []*term
}

// function is a template function. Its example is shown with its errors.
type function struct {
	least, most int // arguments
	example     string
	run         func(call) (*term, error)
}

const many = 1 << 20

var (
	functionsOnce  sync.Once
	functionsByUse map[string]function
)

// functions is no sync.OnceValue because the functions in turn fill passages,
// which Go would take for a cycle of initialisers.
func functions() map[string]function {
	functionsOnce.Do(func() { functionsByUse = declareFunctions() })
	return functionsByUse
}

func declareFunctions() map[string]function {
	return map[string]function{
		"calc":    {1, 1, `{{calc "max(table1.theta)"}}`, call.calc},
		"index":   {2, many, `{{index .fit.expected "Brown" "Black"}}`, call.index},
		"len":     {1, 1, `{{len .table1}}`, call.len},
		"defined": {1, 1, `{{if defined .fit.p}}`, call.defined},
		"has":     {2, 2, `{{if has .fit "f"}}`, call.has},
		"not":     {1, 1, `{{if not .x}}`, call.not},
		"eq":      {2, many, `{{if eq .x 1}}`, call.equal},
		"ne":      {2, 2, `{{if ne .x 1}}`, call.equal},
		"lt":      {2, 2, `{{if lt .p 0.05}}`, ordered(-1, -1)},
		"le":      {2, 2, `{{if le .p 0.05}}`, ordered(-1, 0)},
		"gt":      {2, 2, `{{if gt .p 0.05}}`, ordered(1, 1)},
		"ge":      {2, 2, `{{if ge .p 0.05}}`, ordered(0, 1)},

		"sig":     {2, 2, `{{sig 3 .x}}`, formatter(1, printed.Significant)},
		"fixed":   {2, 2, `{{fixed 2 .x}}`, formatter(0, printed.Fixed)},
		"percent": {1, 2, `{{percent 1 .x}}`, formatter(0, printed.Percent)},
		"pvalue":  {1, 1, `{{pvalue .fit.p}}`, call.pvalue},
		"printf":  {1, many, `{{printf "%.2f for %s" .x .name}}`, call.printf},

		"estimate": {3, 5, `{{estimate "OR" .fit.ratio .fit.low .fit.high .fit.p}}`, call.estimate},
		"models":   {1, many, `{{models "crude" "adjusted"}}`, call.models},
		"inline":   {1, many, `{{inline "fit"}}`, call.inline},
		"section":  {1, 1, `{{section "fit"}}`, call.section},
		"notes":    {0, many, `{{notes "fit"}}`, call.notes},
		"table":    {1, many, `{{table "fit.expected" (digits 3)}}`, call.table},
		"values":   {0, many, `{{values}}`, call.values},
		"figure":   {1, many, `{{figure "evidence"}}`, call.figure},
		"claims":   {0, many, `{{claims "Table 1"}}`, call.claims},
		"verdicts": {0, many, `{{(verdicts "Table 1").matches}}`, call.verdicts},
		"outline":  {0, 0, `{{range (outline).analyses}}`, call.outline},

		"columns":       {1, many, `(columns "ratio" "theta")`, namesOption((*presentation).addColumns)},
		"terms":         {1, many, `(terms "arm" "sex:age")`, namesOption((*presentation).addTerms)},
		"fixed_effects": {1, many, `(fixed_effects "year" "firm")`, namesOption((*presentation).addFixedEffects)},
		"statistics":    {0, many, `(statistics "n" "r2")`, namesOption((*presentation).setStatistics)},
		"stars":         {0, 5, `(stars 0.1 0.05 0.01)`, call.stars},
		"intervals":     {0, 0, `(intervals)`, call.intervals},
		"heading":       {2, 2, `(heading "theta" "Weight")`, call.heading},
		"digits":        {1, many, `(digits 3 "theta")`, formatOption(1, printed.Significant)},
		"decimals":      {1, many, `(decimals 2 "theta")`, formatOption(0, printed.Fixed)},
		"percentages":   {1, many, `(percentages 1 "share")`, formatOption(0, printed.Percent)},
		"rows":          {1, 1, `(rows 100) or (rows "all")`, call.rows},
		"caption":       {1, 1, `(caption "Evidence by prior")`, call.caption},
		"note":          {1, 1, `(note "From the 1974 survey.")`, call.note},
		"label":         {1, 1, `(label "tbl-evidence")`, call.label},
	}
}

// otherFunctions pairs what newcomers call with what to do instead.
var otherFunctions = [...][2]string{
	{"round signif", "write {{fixed 2 .x}} for decimals, or {{sig 3 .x}} for digits"},
	{"plot graph chart", `write {{figure "NAME"}}`},
	{"x_label y_label x_range y_range size width height", "set it on a figure of the study, as in figures: {mine: {from: NAME, x_label: Years}}"},
	{"absorb indicate row add_rows", `a table of models says which has fixed effects with (fixed_effects "year")`},
}

func (c *composer) unknownFunction(name string) error {
	if _, isName := c.named[name]; isName {
		return fmt.Errorf("there is no function %q; a name of the study's takes a dot, as in {{.%[1]s}}, or quotes after a function, as in {{table %[1]q}}", name)
	}
	for _, other := range otherFunctions {
		if slices.Contains(strings.Fields(other[0]), name) {
			return fmt.Errorf("there is no function %q; %s", name, other[1])
		}
	}
	// The first of equals wins, and the examples of options sort last: "tabel" is not "label".
	known := slices.SortedFunc(maps.Keys(functions()), func(a, b string) int { return strings.Compare(functions()[b].example, functions()[a].example) })
	if meant, ok := nearest.Find(name, known); ok && len(name) > 2 {
		return fmt.Errorf("there is no function %q; did you mean %q?", name, meant)
	}
	return fmt.Errorf(`there is no function %q; a formula goes through calc, as in {{calc "sqrt(n)"}}`, name)
}

func (f *filler) Call(offset int, name string, args []*term) *term {
	f.ran[offset] = true
	value := f.call(f.from.Place(offset), name, args)
	if _, isKnown := functions()[name]; value.failed && (!isKnown || slices.Contains(labelling, name)) {
		f.Incomplete = true
	}
	return value
}

// labelling lists the functions whose output a cross-reference may lead to.
var labelling = []string{"table", "models", "values", "figure", "claims", "section"}

func (f *filler) call(at draft.Place, name string, args []*term) *term {
	declared, ok := functions()[name]
	steps := draft.ActionSteps * (1 + len(args))
	for i, arg := range args {
		args[i] = orFalse(arg)
		ok = ok && !args[i].failed
		if args[i].value.Kind() == result.KindText {
			steps += 10 * len(arg.value.String())
		}
	}
	f.Spend(at, float64(steps))
	if !ok || f.Stopped {
		return &term{failed: true}
	}
	if len(args) < declared.least || len(args) > declared.most {
		return f.reject(at, fmt.Errorf("%s cannot take %s; write it as in %s", name, english.Count(len(args), "argument"), declared.example))
	}
	value, err := declared.run(call{f.composer, at, name, args})
	if err != nil {
		return f.reject(at, err)
	}
	return value
}

// misuse is the error for an argument of the wrong kind.
func (c call) misuse(wanted string, got *term) error {
	what := got.what()
	if got.isScalar() && got.value.Kind() != result.KindUndefined {
		what = got.value.Quoted()
	}
	return fmt.Errorf("%s needs %s, not %s; write it as in %s", c.name, wanted, what, functions()[c.name].example)
}

// texts returns arguments that must be text.
func (c call) texts(args []*term) ([]string, error) {
	texts := make([]string, len(args))
	for i, arg := range args {
		if arg.value.Kind() != result.KindText {
			return nil, c.misuse("text in double quotes", arg)
		}
		texts[i] = arg.value.String()
	}
	return texts, nil
}

// whole returns an argument that must be a whole number within bounds.
func (c call) whole(arg *term, least, most int) (int, error) {
	x, ok := arg.value.Number()
	if !ok || !x.IsInteger() || x.Float() < float64(least) || x.Float() > float64(most) {
		return 0, c.misuse(fmt.Sprintf("a whole number from %d to %d", least, most), arg)
	}
	return int(x.Float()), nil
}

func (c call) calc() (*term, error) {
	formula, err := c.texts(c.args)
	if err != nil {
		return nil, err
	}
	value := c.calculated(c.at, formula[0], c.material.Study.Calc)
	if study, ok := c.material.Study.(Labeller); ok && value.value.Kind() == result.KindText {
		value.column = study.Labels(formula[0])
	}
	if typed := c.args[0].markdown; typed == nil || typed.Text != formula[0] {
		value.path = hidden // a key put in by printf may be a record's
	}
	return value, nil
}

func (c call) index() (*term, error) {
	of := c.args[0]
	for _, key := range c.args[1:] {
		if row := of.value.Row(); row != nil && row.Named(key.value) != nil {
			of = c.field(c.at, of, row.Named(key.value).Name)
			continue
		}
		if of.isNamespace || of.failed {
			of = c.field(c.at, of, key.value.String())
			continue
		}
		value, err := of.value.Index(key.value)
		if err != nil {
			return nil, err
		}
		step := "[…]" // a key from the data may be a record's
		if key.formula == "" {
			step = "[" + key.value.Quoted() + "]"
		}
		of = of.step(value, step)
	}
	return of, nil
}

func (c call) len() (*term, error) {
	length, ok := c.args[0].length()
	if !ok {
		return nil, c.misuse("a table, a column or text", c.args[0])
	}
	return c.args[0].step(result.Count(length), " (its length)"), nil
}

func truth(b bool) (*term, error) { return &term{value: result.Bool(b)}, nil }

func (c call) defined() (*term, error) { return truth(c.args[0].value.Kind() != result.KindUndefined) }

func (c call) has() (*term, error) {
	names := c.args[0].value.Names()
	if c.args[0].isNamespace {
		names = c.material.Study.Names()
	}
	return truth(slices.Contains(names, c.args[1].value.String()))
}

func (c call) not() (*term, error) { return truth(!c.args[0].isTrue()) }
