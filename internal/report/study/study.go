// Package study loads a spec: YAML text in, a checked [Spec] out.
//
// Each section's keys are declared once, as a table that drives decoding, the
// suggestions for unknown keys and the JSON [Schema]. Formulas are parsed here,
// and evaluated by package engine.
package study

import (
	"mkreport/figures"
	"mkreport/internal/base/diag"
	"mkreport/internal/base/lists"
	"mkreport/internal/files/dataset"
	"mkreport/internal/report/formula/syntax"
	"mkreport/internal/report/method"
	"mkreport/stats/printed"
)

// Spec is a study as its author wrote it.
type Spec struct {
	File                      string
	Title, Subtitle, Abstract Text
	Authors                   []Author
	Date                      string
	Report                    Text // a path
	Bibliography              []Text
	Style                     printed.Style
	Citations                 string // as chosen; empty leaves it to Style
	Seed                      uint64

	Library *syntax.Library // its own functions
	Entries []*Entry        // the namespace, in the author's order
	Each    *Entry          // the entry whose values each get a page, if any
	Figures []*Figure
	Claims  []*Claim

	// Basis is the same for two specs that differ only in what [Spec.WithTextOf] takes.
	Basis string
	// Scalars holds every key and value that can name a column or an output.
	Scalars []string

	byName map[string]*Entry
}

// textKeys are the keys that no value or verdict rests on.
var textKeys = []string{"title", "subtitle", "abstract", "authors", "date", "report", "bibliography", "citations", "figures"}

// WithTextOf returns a copy of s with the title, report, figures and other text of another spec.
func (s Spec) WithTextOf(other *Spec) *Spec {
	s.Title, s.Subtitle, s.Abstract, s.Authors, s.Date = other.Title, other.Subtitle, other.Abstract, other.Authors, other.Date
	s.Report, s.Bibliography, s.Citations, s.Figures = other.Report, other.Bibliography, other.Citations, other.Figures
	return &s
}

// Find returns the entry of that name, or nil.
func (s *Spec) Find(name string) *Entry { return s.byName[name] }

// Names lists the namespace.
func (s *Spec) Names() []string {
	return lists.Map(s.Entries, func(entry *Entry) string { return entry.Name })
}

// Text is a string with its place.
type Text struct {
	Value string
	diag.Position
}

// Values returns the strings of texts.
func Values(texts []Text) []string {
	return lists.Map(texts, func(text Text) string { return text.Value })
}

// Author is one name in the title block.
type Author struct{ Name, Affiliation string }

// Formula is a parsed formula with its place.
type Formula struct {
	*syntax.Expr
	diag.Position
}

// Definition is a named formula.
type Definition struct {
	Name string
	*Formula
}

// Entry is one name of the namespace. One of Value, Data and Analysis is set.
type Entry struct {
	Name string
	diag.Position
	Value    *Value
	Data     *Data
	Analysis *Analysis

	// Uses lists the entries that its formulas name. It may list too many, since
	// a column or a swept name can shadow an entry.
	Uses []*Entry
	// Words lists the names, fields and texts in its formulas.
	Words []string
	// Typed gives its keys as written, such as "n: 529", but never any records.
	Typed []string
	// Err is set if the entry is ill-formed, and so cannot be computed.
	Err error
}

// Value is an entry of `values`, or of `each`. One field is set.
type Value struct {
	Formula *Formula
	Printed *printed.Number // a rounded input
	Text    *Text
	List    *Series
	Matrix  *Matrix
}

// Series is the values of a sweep, or any list of numbers. One of Items, Range
// and Column is set.
type Series struct {
	Name string
	diag.Position
	Items  []Item
	Range  *Range
	Column *Formula
	// Models holds its items by their text, if they stand for a model input.
	Models map[string]*syntax.ModelExpr
}

// Names lists the names that a range or a column uses.
func (s *Series) Names() (names []string) {
	formulas := []*Formula{s.Column}
	if r := s.Range; r != nil {
		formulas = []*Formula{r.From, r.To, r.Points, r.By}
	}
	for _, f := range formulas {
		if f != nil {
			names = append(names, f.Names()...)
		}
	}
	return names
}

// Item is a cell that the author typed: a formula, or else plain text.
type Item struct {
	Text
	Formula *Formula
}

// Range is evenly spaced numbers. It has Points or By.
type Range struct {
	From, To, Points, By *Formula
	Log                  bool
}

// Matrix is a literal table of formulas.
type Matrix struct {
	diag.Position
	Rows [][]*Formula
}

// Data is an entry of `data`. One of File, CSV, From, Rows and Stack is set.
type Data struct {
	File, CSV *Text
	From      *Formula
	Rows      *Rows
	Stack     *Stack
	Options   dataset.Options

	// Package steps says in which order these apply.
	Rename    []Pair
	Joins     []*Join
	Longer    *Longer
	Split     []Listed
	Rounded   []Text
	Where     *Formula
	Derive    []Definition
	Group     []Text
	Summarise []Definition
	Wider     *Wider
	Sort      []SortKey
	Levels    []Listed
	Labels    []Pair
	Select    []Text

	Public bool
}

// Rows is a table assembled from formulas.
type Rows struct {
	Columns []string
	Cells   [][]Item // by row; an empty Item is missing
}

// Pair maps a column to another name.
type Pair struct{ From, To Text }

// Listed gives a column a list of texts.
type Listed struct {
	Column Text
	Items  []Text
	// Labels has display texts for some of the items.
	Labels map[string]string
}

// Analysis is an entry of `analyses`.
type Analysis struct {
	Method *method.Method
	Inputs []*Input
	Where  *Formula // the rows of its data that it uses
	Keep   []Definition
	Sweep  []*Series
}

// Input is one input of a method. Its kind decides which fields are set, but
// any input that is a single value may instead be a Formula.
type Input struct {
	*method.Input
	diag.Position
	Formula     *Formula
	Text        string          // Choice, File; for a Model that is swept, the swept name
	Printed     *printed.Number // typed in place
	Matrix      *Matrix
	Columns     []Column
	Model       *syntax.ModelExpr
	Definitions []Definition
	Lists       []*Series
	Groups      [][]*Input
}

// Column names a column or, if no column has that name, is a formula over them.
type Column struct {
	Text
	Formula *Formula
	Err     error // why it is no formula
}

// Figure is an entry of `figures`.
type Figure struct {
	Name string
	diag.Position
	Caption Text
	Alt     string
	X, Y    Axis
	Layers  []*Layer
	From    Text // the analysis's figure that this one starts from, or empty
	// Facet divides each layer that has these columns, and no facet of its own.
	Facet         []Column
	FacetColumns  int
	Width, Height float64 // in millimetres, or 0
	IntervalName  string
}

// Axis is one axis of a figure.
type Axis struct {
	Label    string
	Log      bool
	Min, Max *Formula
	Reversed bool
	Ends     [2]string
}

// Layer is one layer of a figure. With no Table, its roles are formulas that
// give a single point.
type Layer struct {
	diag.Position
	Kind        figures.Kind
	Table       *Formula
	Where       *Formula
	Roles       map[figures.Role][]Column // only y and facet may have several
	Label       string
	Left, Right []TextColumn
}

// TextColumn is a column that a forest prints, under its own heading if that is empty.
type TextColumn struct {
	Column
	Heading string
}

// Claim is an entry of `claims`. One of Value, That and Table is set.
type Claim struct {
	diag.Position
	Value, That, Table *Formula
	// Printed is the number as typed or, with a Formula, the path to it or to
	// the printed table.
	Printed Item
	Number  printed.Number
	Columns []Pair // printed heading to computed column
	Only    []Text // the printed columns to check, if not all
	Source  string
	Says    string
	Known   []Known
	// Err is set if the claim is ill-formed, and so cannot be judged.
	Err error
}

// Known marks an expected difference. With no Path it covers the whole claim.
type Known struct {
	diag.Position
	Path   []string // a row's keys, then perhaps a column
	Reason string
}
