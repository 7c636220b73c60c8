package pipeline

import (
	"cmp"
	"fmt"
	"strings"

	"mkreport/internal/base/limits"
	"mkreport/internal/report/engine"
	"mkreport/internal/report/formula/syntax"
	"mkreport/internal/report/study"
	"mkreport/render"
	"mkreport/stats/result"
)

// namespace implements [render.Study].
type namespace struct {
	*engine.Evaluator
	limits limits.Set
}

func (n namespace) Lookup(name string) (result.Value, error) {
	source, err := n.Bind(name)
	if source == nil || err != nil {
		return result.Value{}, cmp.Or(err, fmt.Errorf("unknown name %q", name))
	}
	return source(nil)
}

func (n namespace) parse(text string) (*syntax.Expr, error) {
	expr, err := syntax.Parse(text, n.limits)
	if err == nil {
		expr.Library = n.Spec.Library
	}
	return expr, err
}

func (n namespace) Calc(text string) (result.Value, error) {
	expr, err := n.parse(text)
	if err != nil {
		return result.Value{}, err
	}
	return n.Eval(expr)
}

func (n namespace) Labels(text string) *result.Column {
	expr, err := n.parse(text)
	if err != nil {
		return nil
	}
	program, err := n.Compile(expr)
	if err != nil {
		return nil
	}
	return program.Labels(n.NewFrame())
}

func (n namespace) Trace(text string) (definitions []render.Definition) {
	expr, err := n.parse(text)
	if err != nil {
		return nil
	}
	for _, name := range expr.Names() {
		if entry := n.Spec.Find(name); entry != nil {
			definitions = append(definitions, n.definition(entry))
		}
	}
	return definitions
}

func (n namespace) definition(entry *study.Entry) render.Definition {
	d := render.Definition{Name: entry.Name, Kind: "value", Text: strings.Join(entry.Typed, ", ")}
	for _, used := range n.Uses(entry) {
		d.Uses = append(d.Uses, used.Name)
	}
	switch {
	case entry == n.Spec.Each:
		d.Text = "this page’s own" // the list would name the other pages
	case entry.Analysis != nil && entry.Analysis.Method != nil:
		d.Kind, d.Text, d.Inputs = "analysis", entry.Analysis.Method.Name, entry.Typed
	case entry.Data != nil && entry.Data.File != nil:
		d.Kind, d.Text, d.Inputs = "data", entry.Data.File.Value, entry.Typed
	case entry.Data != nil && entry.Data.From != nil:
		d.Kind, d.Text, d.Inputs = "data", "from "+entry.Data.From.Source, entry.Typed
	case entry.Data != nil && entry.Data.Stack != nil:
		d.Kind, d.Text, d.Inputs = "data", "stacked", entry.Typed
	case entry.Data != nil:
		d.Kind, d.Text, d.Inputs = "data", "typed in the spec", entry.Typed
	}
	return d
}
