// Package builtin declares the functions and operators of formulas as tables of
// data: how each is called, computed and bounded, and what it costs.
package builtin

import (
	"slices"
	"strings"
)

// signature is how a function is called.
type signature struct {
	Name       string
	parameters []string
	optional   int // how many of the last parameters may be left out
	variadic   bool
	doc        string
}

// accepts reports whether it takes count arguments.
func (s signature) accepts(count int) bool {
	return len(s.parameters)-s.optional <= count && (count <= len(s.parameters) || s.variadic)
}

// fits reports whether a call with that name and count arguments is one of this function.
func (s signature) fits(name string, count int) bool { return name == s.Name && s.accepts(count) }

// fitting returns the first of the functions that fits a call, or nil.
func fitting[F interface{ fits(string, int) bool }](functions []F, name string, count int) *F {
	if i := slices.IndexFunc(functions, func(f F) bool { return f.fits(name, count) }); i >= 0 {
		return &functions[i]
	}
	return nil
}

func (s signature) describe(group string) Doc {
	parameters := slices.Clone(s.parameters)
	for i := len(parameters) - s.optional; i < len(parameters); i++ {
		parameters[i] = "[" + parameters[i] + "]"
	}
	if s.variadic {
		parameters = append(parameters, "…")
	}
	return Doc{Group: group, Name: s.Name, Parameters: parameters, Text: s.doc}
}

// Doc describes a function for help.
type Doc struct {
	Group, Name  string
	Parameters   []string
	Text         string
	Distribution string // whose function it is, if any
}

// Signature returns the call as it is written.
func (d Doc) Signature() string { return d.Name + "(" + strings.Join(d.Parameters, ", ") + ")" }

// Functions describes every function.
func Functions() []Doc {
	var docs []Doc
	add := func(group string, functions []Function) {
		for _, f := range functions {
			doc := signature{f.Name, f.Parameters, f.optional, f.variadic, f.doc}.describe(group)
			doc.Distribution = f.family
			docs = append(docs, doc)
		}
	}
	add("Numbers", elementary())
	for _, f := range valueFunctions() {
		docs = append(docs, f.describe("Labels, dates and rows"))
	}
	for _, f := range columnFunctions() {
		docs = append(docs, f.describe("Over a column"))
	}
	for _, b := range solvers {
		docs = append(docs, Doc{"With a bound variable", b.Name, []string{b.variable, "from", "to", "body"}, b.doc, ""})
	}
	add("Distributions", distributions())
	return docs
}
