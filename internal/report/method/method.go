// Package method is what every statistical method is declared with.
//
// A [Method] declares its inputs, outputs and default presentation as data.
// Validation, help, the schema and the reference page all derive from that
// declaration. Its Run function receives evaluated [Args], calls a package
// under stats/, and returns the one result shape. The packages beneath this one
// hold the methods of one subject each, and package catalogue lists them all.
package method

import (
	"slices"

	"mkreport/figures"
	"mkreport/stats/printed"
	"mkreport/stats/result"
)

// Method declares one value of the `method:` key.
type Method struct {
	Name    string
	Title   string // heading of its default section
	Doc     string // a sentence or two for help
	Example string // an analysis in one line of YAML, which a test runs; see exampleData there
	Inputs  []Input
	Outputs []Output
	// Open marks a method whose outputs are also named by the author.
	Open bool

	// Inline is the one-call form for prose, written like a report with the
	// result as its dot.
	Inline string
	// Tables lists the outputs that the default section shows, after the
	// scalars. The first is what {{table "NAME"}} shows.
	Tables  []string
	Figures []Figure

	// Run may be called from several goroutines, and a million times in a sweep.
	// A plain error is placed at the analysis.
	Run func(*Args) (*result.Result, error)
}

// Output declares one field of a result. Some appear only for certain inputs.
type Output struct {
	Name string
	// Label is its display text, as Markdown; for a table, the caption.
	Label string
	Doc   string // for help, where the label does not say enough; a table's names its columns
	Table bool
	// Inline is the one-call form of a table's row, where the roles of its columns do not give it.
	Inline string
	// OnDemand marks a large private table that is wanted only if the study or
	// its report mentions its name.
	OnDemand bool
}

// Figure declares a default figure. Layers whose table or columns are absent
// from a result are left out, and so is the figure if its first layer is.
type Figure struct {
	Name    string // empty for the method's main figure
	Caption string // Markdown
	// Private marks a figure that shows single records, and so appears only
	// where an author names it.
	Private bool
	X, Y    figures.Axis
	// Notation is filled in from the study before the figure is made.
	Notation figures.Notation
	Layers   []Layer
	// Adjust, if set, makes the last changes that depend on the result.
	Adjust func(*figures.Figure, *result.Result)
}

// Layer is a [figures.Layer] whose table is an output.
type Layer struct {
	Kind    figures.Kind
	Table   string // empty for a table of one row, which holds the scalar outputs
	Columns Roles
	Label   string
	// Left and Right name the columns that a forest prints. One that the table lacks is left out.
	Left, Right []string
}

// Roles says which column plays each role.
type Roles = map[figures.Role]string

// For returns the figure for a result, if the result has what it needs.
func (f Figure) For(r *result.Result) (figures.Figure, bool) {
	figure := figures.Figure{X: f.X, Y: f.Y, Notation: f.Notation}
	for i, layer := range f.Layers {
		if table := layer.table(r); table != nil {
			absent := func(name string) bool { return !table.Has(name) }
			figure.Layers = append(figure.Layers, figures.Layer{
				Kind: layer.Kind, Table: table, Columns: layer.Columns, Label: layer.Label,
				Left: slices.DeleteFunc(slices.Clone(layer.Left), absent), Right: slices.DeleteFunc(slices.Clone(layer.Right), absent),
			})
		} else if i == 0 {
			return figure, false
		}
	}
	if f.Adjust != nil {
		f.Adjust(&figure, r)
	}
	return figure, len(figure.Layers) > 0
}

func (l Layer) table(r *result.Result) *result.Table {
	table := r.Scalars()
	if l.Table != "" {
		output, _ := r.Get(l.Table)
		table = output.Table()
	}
	for _, name := range l.Columns {
		if table == nil || table.Get(name) == nil {
			return nil
		}
	}
	return table
}

// RuleAt is a line across a figure, at one x or y.
func RuleAt(role figures.Role, at float64) figures.Layer {
	return figures.Layer{Kind: figures.Rule, Table: result.NewTable(result.Floats("at", []float64{at})), Columns: Roles{role: "at"}}
}

// StateP writes a p-value for a figure, as in "p = .036" or "P < .001". It is empty if there is none.
func StateP(style printed.Style, value result.Value) string {
	p, ok := value.Number()
	if !ok {
		return ""
	}
	number := style.PValue(p)
	if number.Relation == printed.Equal {
		return style.PSymbol() + " = " + number.String()
	}
	return style.PSymbol() + " " + number.String()
}

// QuantityFigures declares a figure of the table "summary", with an interval
// for each name. The last three arguments name its columns.
func QuantityFigures(caption, axis, centre, low, high string) []Figure {
	roles := Roles{figures.Y: "name", figures.X: centre, figures.Low: low, figures.High: high}
	return []Figure{{Caption: caption, X: figures.Axis{Label: axis}, Layers: []Layer{{Kind: figures.Interval, Table: "summary", Columns: roles}}}}
}
