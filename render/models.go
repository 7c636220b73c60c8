package render

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"mkreport/render/document"
	"mkreport/stats/result"
)

// fittedModel is one of the models that a table sets side by side.
type fittedModel struct {
	shown // the analysis, or a bare table of coefficients
	estimateColumns
	terms   *result.Column
	sizes   *result.Column // of each term's own model, if they were fitted one at a time
	about   result.Model
	rows    map[string]int // by term
	isRatio bool
}

// modelRow is a coefficient that at least one of the models has.
type modelRow struct {
	name string
	result.Term
}

// models sets the coefficients of some models side by side.
func (c call) models() (*term, error) {
	paths, chosen, err := c.presentation("terms", "fixed_effects", "stars", "statistics", "columns", "heading", "digits", "decimals", "caption", "note", "label")
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, errors.New(`models needs the names of some models, as in {{models "crude" "adjusted"}}`)
	}
	var models []*fittedModel
	known, outputs := slices.Concat(paths, []string{"term", "estimate", "ratio", "p", "outcome", "model"}), []string(nil)
	for _, path := range paths {
		model, err := c.findModel(path, chosen)
		if err != nil {
			return nil, err
		}
		if model.failed {
			return model.term, nil
		}
		models = append(models, model)
		if model.value.Result() != nil {
			outputs = append(outputs, model.value.Names()...)
		}
	}
	rows, err := modelRows(models, chosen.terms)
	if err != nil {
		return nil, err
	}
	absorbed, err := modelRows(models, append([]string{}, chosen.fixedEffects...))
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(row modelRow) bool { return slices.Contains(chosen.fixedEffects, row.Name) })
	known = append(known, chosen.fixedEffects...)
	for _, row := range rows {
		known = append(known, row.name, row.Name)
	}
	for _, name := range chosen.statistics {
		if !slices.Contains(outputs, name) {
			return nil, unknown("output", name, outputs)
		}
	}
	if err := chosen.checkColumns("model, term or column", append(known, outputs...)); err != nil {
		return nil, err
	}
	return blockTerm(func() document.Node { return c.modelTable(models, rows, absorbed, chosen) })
}

// findModel returns the coefficients of an analysis, or those that a path leads to.
func (c call) findModel(path string, chosen presentation) (*fittedModel, error) {
	model := &fittedModel{rows: map[string]int{}}
	if analysis := c.analyses[path]; analysis != nil {
		model.shown = shown{term: c.lookup(c.at, path), name: path, analysis: analysis, label: path}
	} else {
		model.shown = c.findShown(path)
	}
	if model.failed {
		return model, nil
	}
	candidates := tablesOf(model.term)
	if usual, ok := model.table("coefficients"); ok {
		candidates = []*term{usual.term}
	}
	at := slices.IndexFunc(candidates, func(t *term) bool {
		return t.value.Table().Has("estimate") && (t == model.term || !t.value.IsPrivate())
	})
	if at < 0 {
		return nil, fmt.Errorf("%q is not a fitted model: it has no table with the columns term and estimate", path)
	}
	table := candidates[at].value.Table()
	// Imported tables have no roles, and may have the names that R's broom gives.
	named := func(names ...string) (column *result.Column) {
		for _, name := range names {
			column = cmp.Or(column, table.Get(name))
		}
		return column
	}
	model.terms = cmp.Or(named("term"), table.Columns[0])
	if r := model.value.Result(); r != nil {
		model.about, model.sizes = r.Model, named("n")
	}
	model.estimateColumns = estimateColumns{
		estimate: named("estimate"), se: named("se", "std.error", "std_error"), p: named("p", "p.value", "p_value"),
		low: named("low", "conf.low", "conf_low"), high: named("high", "conf.high", "conf_high"),
	}
	// A standard error belongs to the logarithm, and so beside it.
	if ratio := named("ratio"); ratio != nil && chosen.stars == nil && (chosen.columns == nil || !slices.Contains(chosen.columns, "estimate")) {
		model.isRatio, model.estimate, model.se, model.low, model.high = true, ratio, nil, named("ratio_low"), named("ratio_high")
	}
	if chosen.stars != nil && (model.se == nil || model.p == nil) {
		return nil, fmt.Errorf("stars need standard errors and p-values, and %q lacks the column se or p", path)
	}
	for row := range table.Len() {
		name := model.terms.At(row).String()
		if _, repeats := model.rows[name]; repeats {
			return nil, fmt.Errorf("%q has the term %q twice; give each model's coefficients a table of their own", path, name)
		}
		model.rows[name] = row
	}
	return model, nil
}

// modelRows lists the coefficients of all the models, with those of one term together.
// Unless terms are chosen it leaves out an intercept that would be shown as a ratio.
func modelRows(models []*fittedModel, chosen []string) ([]modelRow, error) {
	var order []string
	byTerm, seen := map[string][]modelRow{}, map[string]bool{}
	for _, model := range models {
		for i := range model.terms.Len() {
			name := model.terms.At(i).String()
			if seen[name] || isIntercept(name) && model.isRatio && chosen == nil {
				continue
			}
			row := modelRow{name, model.terms.Terms[name]}
			if row.Name == "" {
				row.Term = result.Term{Name: name, Label: model.terms.LevelLabel(name)}
			}
			if byTerm[row.Name] == nil {
				order = append(order, row.Name)
			}
			seen[name], byTerm[row.Name] = true, append(byTerm[row.Name], row)
		}
	}
	var rows []modelRow
	if chosen == nil {
		chosen = order
	}
	for _, name := range chosen {
		if byTerm[name] == nil {
			return nil, unknown("term", name, order)
		}
		rows = append(rows, byTerm[name]...)
	}
	return rows, nil
}
