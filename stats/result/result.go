package result

import "fmt"

// Result is what every method returns: named fields, which may be tables, and
// notes on anything doubtful.
type Result struct {
	Fields []Field
	// Notes are whole sentences of plain text. They reach the page and the terminal.
	Notes []string
	// Batch is nil unless the result is simulated. It returns the same result
	// from one batch of the draws alone, for 0 ≤ index < montecarlo.Batches.
	Batch func(index int) *Result
}

// Field is one output of a method.
type Field struct {
	Name  string
	Value Value
}

// Value returns r as a Value.
func (r *Result) Value() Value { return Value{kind: KindResult, parts: r} }

// Add appends a field and returns r.
func (r *Result) Add(name string, value Value) *Result {
	r.Fields = append(r.Fields, Field{name, value})
	return r
}

// Notef appends a note.
func (r *Result) Notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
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

// Names lists the fields.
func (r *Result) Names() []string {
	names := make([]string, len(r.Fields))
	for i, field := range r.Fields {
		names[i] = field.Name
	}
	return names
}
