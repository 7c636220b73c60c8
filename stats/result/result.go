package result

import "mkreport/internal/base/lists"

// Result is what every method returns: named fields, which may be tables, and
// notes on anything doubtful.
type Result struct {
	Fields []Field
	// About says what was done to which columns, in plain text with no full stop:
	// "Welch's t test of weight by arm". It may be empty.
	About string
	Notes []Note
	// Batch is nil unless the result is simulated. It returns the same result
	// from one batch of the draws alone, for 0 ≤ index < montecarlo.Batches.
	Batch func(index int) *Result
	// Fit is the fitted model behind the fields, if there is one.
	Fit Fit
	// Model describes a regression, for a table that sets it beside others.
	Model Model
}

// Model describes a regression in plain text. Any part may be empty.
type Model struct {
	Name    string // of its kind: "Poisson"
	Outcome string // the heading of its response
	Errors  string // how they differ from the usual ones: "clustered by firm"
}

// Fit is implemented by the Fit of package model, which imports this one.
type Fit interface{ Columns() int }

// Field is one output of a method.
type Field struct {
	Name  string
	Value Value
}

// Value returns r as a Value.
func (r *Result) Value() Value { return Value{kind: KindResult, parts: r} }

// Add appends a field and returns r.
func (r *Result) Add(name string, value Value) *Result {
	if r.Fields == nil {
		r.Fields = make([]Field, 0, 12) // a sweep builds a million results, so spare the regrowth
	}
	r.Fields = append(r.Fields, Field{name, value})
	return r
}

// Notef appends a note.
func (r *Result) Notef(format string, args ...any) {
	r.Notes = append(r.Notes, Notef(format, args...))
}

// Get returns the field of that name.
func (r *Result) Get(name string) (Value, bool) {
	for i := range r.Fields {
		if r.Fields[i].Name == name {
			return r.Fields[i].Value, true
		}
	}
	return Value{}, false
}

// Has reports whether there is a field of that name.
func (r *Result) Has(name string) bool {
	_, ok := r.Get(name)
	return ok
}

// Names lists the fields.
func (r *Result) Names() []string {
	return lists.Map(r.Fields, func(field Field) string { return field.Name })
}

// Scalars returns the scalar fields as a table of one row.
func (r *Result) Scalars() *Table {
	table := NewTable()
	for _, field := range r.Fields {
		if field.Value.IsScalar() {
			table.Columns = append(table.Columns, Values(field.Name, []Value{field.Value}))
		}
	}
	return table
}

// Explain gives a reason to every field so far that is undefined without one,
// as a field made from NaN is.
func (r *Result) Explain(reason string) {
	for i, field := range r.Fields {
		if field.Value.kind == KindUndefined && field.Value.text == "" {
			r.Fields[i].Value = Undefined(reason)
		}
	}
}
