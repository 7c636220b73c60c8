package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"mkreport/figures"
	"mkreport/internal/base/diag"
	"mkreport/internal/base/nearest"
	"mkreport/internal/files/crosstab"
	"mkreport/internal/report/engine"
	"mkreport/internal/report/method"
	"mkreport/internal/report/study"
	"mkreport/render"
	"mkreport/render/tex"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// drawer turns the figures of a spec into what package figures draws.
type drawer struct{ *engine.Evaluator }

// defaultFigure returns one of an analysis's own figures, if its result has what that needs.
func (e drawer) defaultFigure(entry *study.Entry, declared method.Figure, r *result.Result) (figures.Figure, bool) {
	declared.Notation = figures.Notation{Style: e.Spec.Style, IntervalName: method.WithLevel("{level} CI", e.Level(entry))}
	return declared.For(r)
}

// figureName returns the name by which a report asks for an analysis's figure.
func figureName(entry *study.Entry, declared method.Figure) string {
	return strings.TrimSuffix(entry.Name+"."+declared.Name, ".")
}

// start returns the figure that `from` names, and what the page needs to know of it.
func (e drawer) start(from study.Text) (figure figures.Figure, shown render.Figure, err error) {
	var known []string
	for _, entry := range e.Spec.Entries {
		if entry.Analysis == nil || entry.Analysis.Method == nil {
			continue
		}
		for _, declared := range entry.Analysis.Method.Figures {
			known = append(known, figureName(entry, declared))
			if figureName(entry, declared) != from.Value {
				continue
			}
			value, err := namespace{Evaluator: e.Evaluator}.Lookup(entry.Name)
			if err != nil {
				return figure, shown, err
			}
			if r := value.Result(); r != nil {
				if figure, ok := e.defaultFigure(entry, declared, r); ok {
					return figure, shownFigure(entry, declared, e.Level(entry)), nil
				}
			}
		}
	}
	if slices.Contains(known, from.Value) {
		return figure, shown, from.Errorf("this result of the analysis has no figure %q; draw its tables with kind and table", from.Value)
	}
	return figure, shown, from.Errorf("no analysis has a figure %q%s", from.Value, nearest.Advice(from.Value, known))
}

// shownFigure describes an analysis's figure to the page, but for its drawing.
func shownFigure(entry *study.Entry, declared method.Figure, level float64) render.Figure {
	return render.Figure{
		Name: figureName(entry, declared), Private: declared.Private, Tables: []string{result.QuoteName(entry.Name)},
		Caption: render.Source{File: entry.File, Line: entry.Line, Text: method.WithLevel(declared.Caption, level)},
	}
}

// authorsFigure computes an entry of `figures`. One that is not sound keeps its
// name and draws nothing, so that references to it add no more errors.
func (e drawer) authorsFigure(ctx context.Context, f *study.Figure, caption render.Source) (render.Figure, error) {
	var errs diag.List
	figure, shown := figures.Figure{Notation: figures.Notation{Style: e.Spec.Style}}, render.Figure{}
	if f.From.Value != "" {
		var err error
		figure, shown, err = e.start(f.From)
		errs.Add(err)
	}
	if f.Caption.Value != "" || f.From.Value == "" {
		shown.Caption = caption
	}
	figure.Alt, figure.Width, figure.Height, figure.FacetColumns = f.Alt, f.Width, f.Height, f.FacetColumns
	var undivided error // why the figure's own facet fits none of its layers
	divided := f.Facet == nil
	for _, layer := range f.Layers {
		layers, err := e.layers(layer)
		errs.Add(layer.Wrap(err))
		if layer.Table != nil {
			shown.Tables = append(shown.Tables, layer.Table.Source)
		}
		facet := layer.Roles[figures.Facet]
		for i := range layers {
			var across int
			switch {
			case facet != nil:
				across, err = e.divide(&layers[i], facet)
				errs.Add(err)
				divided = true
			case f.Facet != nil && layer.Table != nil:
				across, err = e.divide(&layers[i], f.Facet)
				divided, undivided = divided || err == nil, cmp.Or(undivided, err)
			}
			figure.FacetColumns = cmp.Or(figure.FacetColumns, across)
			figure.Notation.IntervalName = cmp.Or(figure.Notation.IntervalName, e.intervalName(layer, layers[i]))
		}
		figure.Layers = append(figure.Layers, layers...)
	}
	if !divided && errs == nil && f.Layers != nil {
		errs.Add(cmp.Or(undivided, f.Facet[0].Errorf("facet needs a layer with a table")))
	}
	figure.Notation.IntervalName = cmp.Or(f.IntervalName, figure.Notation.IntervalName)
	figure.X, figure.Y = e.figureAxis(figure.X, f.X, figure.Layers, figures.X, &errs), e.figureAxis(figure.Y, f.Y, figure.Layers, figures.Y, &errs)
	shown.Name, shown.Private, shown.Draw = f.Name, false, blank
	if errs == nil && figure.Layers != nil {
		shown.Draw = drawing(ctx, figure, f.Position)
	}
	return shown, errs.Err()
}

// intervalName names a layer's intervals if they are an analysis's own, whose level is known.
func (e drawer) intervalName(layer *study.Layer, drawn figures.Layer) string {
	low := drawn.Table.Get(drawn.Columns[figures.Low])
	if low == nil || low.Role != result.LowerLimit || layer.Table == nil || !layer.Table.IsPath() {
		return ""
	}
	if entry := e.Spec.Find(layer.Table.Names()[0]); entry != nil && entry.Analysis != nil {
		return method.WithLevel("{level} CI", e.Level(entry))
	}
	return ""
}

// divide gives a layer its facet. Several columns are crossed, and the number of
// the last one's categories is then returned as that of the panels in a row.
func (e drawer) divide(layer *figures.Layer, named []study.Column) (across int, err error) {
	var columns []*result.Column
	for _, c := range named {
		column, err := e.Named(layer.Table, c)
		if err != nil && strings.Contains(c.Value, "~") {
			return 0, c.Errorf("facet takes a column, or a list of two for rows and columns, as in [sex, site]")
		}
		if err != nil {
			return 0, err
		}
		columns = append(columns, column)
	}
	facet := columns[0]
	if len(columns) > 1 {
		if facet, across, err = figures.Cross(columns...); err != nil {
			return 0, named[0].Wrap(err)
		}
	}
	layer.Columns[figures.Facet] = include(layer.Table, facet)
	return across, nil
}

// include adds a column to a table that is being put together, under a name that
// no other column has, and returns that name.
func include(table *result.Table, column *result.Column) string {
	name := column.Name
	for table.Has(name) && table.Get(name) != column {
		name += "′"
	}
	if !table.Has(name) {
		table.Columns = append(table.Columns, column.Named(name).Labelled(column.Heading()))
	}
	return name
}

// figureAxis changes an axis by what the author has said of it.
func (e drawer) figureAxis(base figures.Axis, axis study.Axis, layers []figures.Layer, role figures.Role, errs *diag.List) figures.Axis {
	dates := slices.ContainsFunc(layers, func(l figures.Layer) bool {
		column := l.Table.Get(l.Columns[role])
		return column != nil && column.Kind() == result.KindDate
	})
	end := func(f *study.Formula) *wide.Number {
		if f == nil {
			return nil
		}
		value, err := e.Scalar(f.Expr)
		x, isNumber := value.Number()
		switch {
		case err != nil:
			errs.Add(err)
		case dates && value.Kind() != result.KindDate:
			errs.Add(f.Errorf("the %s axis holds dates, so its range ends at dates, as in 2024-12-31", role))
		case !dates && value.Kind() == result.KindDate && len(*errs) == 0:
			errs.Add(f.Errorf("the %s axis holds no dates, so its range ends at numbers", role))
		case !isNumber:
			errs.Add(f.Errorf("a range ends at numbers, and this is %v", value.Kind()))
		}
		return &x
	}
	if axis.Min != nil || axis.Max != nil {
		base.Min, base.Max = end(axis.Min), end(axis.Max)
	}
	base.Label, base.Ends = cmp.Or(axis.Label, base.Label), cmp.Or(axis.Ends, base.Ends)
	base.Log, base.Reversed = base.Log || axis.Log, base.Reversed || axis.Reversed
	return base
}

// layers returns one layer for each column in y.
func (e drawer) layers(layer *study.Layer) ([]figures.Layer, error) {
	table, err := e.layerTable(layer)
	if err != nil {
		return nil, err
	}
	table = e.withHeadings(table, layer)
	drawn := table.With(slices.Clone(table.Columns))
	roles := map[figures.Role]string{}
	var errs diag.List
	var ys []*result.Column
	for _, role := range slices.Sorted(maps.Keys(layer.Roles)) {
		if role == figures.Facet {
			continue
		}
		for _, c := range layer.Roles[role] {
			column, err := e.roleColumn(table, c, layer.Table == nil)
			if err != nil {
				errs.Add(err)
				continue
			}
			roles[role] = column.Name
			if !drawn.Has(column.Name) {
				drawn.Columns = append(drawn.Columns, column)
			}
			if role == figures.Y {
				ys = append(ys, column)
			}
		}
	}
	beside := func(named []study.TextColumn) (names []string) {
		for _, c := range named {
			column, err := e.roleColumn(table, c.Column, layer.Table == nil)
			errs.Add(err)
			if err == nil {
				names = append(names, include(drawn, column.Named(column.Name).Labelled(cmp.Or(c.Heading, column.Heading()))))
			}
		}
		return names
	}
	whole := figures.Layer{Kind: layer.Kind, Table: drawn, Columns: roles, Label: layer.Label, Left: beside(layer.Left), Right: beside(layer.Right)}
	if errs != nil {
		return nil, errs.Err()
	}
	if len(ys) < 2 {
		return []figures.Layer{whole}, nil
	}
	var layers []figures.Layer
	for _, y := range ys {
		roles[figures.Y] = y.Name
		whole.Columns, whole.Label = maps.Clone(roles), y.Heading()
		layers = append(layers, whole)
	}
	return layers, nil
}

// withHeadings labels the outputs that a layer draws from a sweep as its method does.
func (e drawer) withHeadings(table *result.Table, layer *study.Layer) *result.Table {
	if layer.Table == nil {
		return table
	}
	entry := e.Spec.Find(layer.Table.Source)
	if entry == nil || entry.Analysis == nil {
		return table
	}
	drawn := slices.Concat(slices.Collect(maps.Values(layer.Roles))...)
	table = table.With(slices.Clone(table.Columns))
	for _, output := range entry.Analysis.Method.Outputs {
		if i := slices.Index(table.Names(), output.Name); i >= 0 && slices.ContainsFunc(drawn, func(c study.Column) bool { return c.Value == output.Name }) {
			table.Columns[i] = table.Columns[i].Named(output.Name).Labelled(tex.Plain(method.WithLevel(output.Label, 0)))
		}
	}
	return table
}

func (e drawer) roleColumn(table *result.Table, c study.Column, point bool) (*result.Column, error) {
	if !point {
		return e.Named(table, c)
	}
	if c.Formula == nil {
		return nil, c.Err
	}
	value, err := e.Scalar(c.Formula.Expr)
	if err != nil && len(c.Formula.Names()) > 0 && e.Spec.Find(c.Formula.Names()[0]) == nil {
		return nil, c.Errorf("%q is not a name of the study; if it is a column, give the layer a `table`", c.Formula.Names()[0])
	}
	return result.Values(c.Value, []result.Value{value}), err
}

func (e drawer) layerTable(layer *study.Layer) (*result.Table, error) {
	if layer.Table == nil {
		return result.NewTable(), nil
	}
	table, err := e.Table(layer.Table)
	if err != nil {
		return nil, err
	}
	if layer.Where != nil {
		if table, err = e.Filter(table, layer.Where); err != nil {
			return nil, err
		}
	}
	if layer.Kind == figures.Mosaic {
		counts, err := crosstab.Read(table)
		if err != nil {
			return nil, err
		}
		// Totals may have stood first or last.
		top, left := 0, 1
		if table.Columns[0].Text(0) != counts.Rows[0] {
			top++
		}
		if table.Columns[1].Name != counts.Columns[0] {
			left++
		}
		columns := slices.Concat(table.Columns[:1], table.Columns[left:][:len(counts.Columns)])
		return table.With(columns).Slice(top, top+len(counts.Rows)), nil
	}
	return table, nil
}
