package calc

import (
	"fmt"
	"slices"
	"strings"

	"mkreport/internal/base/diag"
	"mkreport/internal/report/formula"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// Ordered returns the positions of the wanted definitions and of those that they
// use, each after what it uses. A name that exists already, or a definition's
// own, refers to the old value until it is defined anew.
func Ordered(definitions []study.Definition, wanted []string, exists func(string) bool) ([]int, error) {
	position := map[string]int{}
	for i, d := range definitions {
		position[d.Name] = i
	}
	var order []int
	var path []string
	begun, done := make([]bool, len(definitions)), make([]bool, len(definitions))
	var visit func(i int) error
	visit = func(i int) error {
		d := definitions[i]
		if begun[i] {
			return d.Position.Wrap(Cycle(path[slices.Index(path, d.Name):]))
		}
		path, begun[i] = append(path, d.Name), true
		for _, name := range d.Names() {
			if j, ok := position[name]; ok && !done[j] && (j < i || j > i && !exists(name)) {
				if err := visit(j); err != nil {
					return err
				}
			}
		}
		path, done[i], order = path[:len(path)-1], true, append(order, i)
		return nil
	}
	for i, d := range definitions {
		if !done[i] && (wanted == nil || slices.Contains(wanted, d.Name)) {
			if err := visit(i); err != nil {
				return nil, err
			}
		}
	}
	return order, nil
}

// PayForNames charges for new names, each of which is looked up among the others.
// The charge is quadratic, so an entry with tens of thousands of names is refused.
func (c *Calculator) PayForNames(added, existing int) error {
	const stepsPerPair = 20
	return work.Spend(c.Context, stepsPerPair*float64(added)*float64(added+existing))
}

// Cycle returns the error for names that depend on each other in turn.
func Cycle(names []string) error {
	return fmt.Errorf("%s depends on itself: %s → %[1]s", names[0], strings.Join(names, " → "))
}

// Definitions is a compiled group of named formulas.
type Definitions struct {
	definitions []study.Definition
	order       []int
	programs    []*formula.Program // in that order
}

// Define compiles definitions so that each finds the earlier ones as locals,
// after those of the scope and then these.
func (c *Calculator) Define(definitions []study.Definition, locals ...string) (*Definitions, error) {
	outer := slices.Concat(c.Locals, locals)
	if err := c.PayForNames(len(definitions), len(outer)); err != nil {
		return nil, err
	}
	order, err := Ordered(definitions, nil, func(name string) bool { return slices.Contains(outer, name) })
	d := &Definitions{definitions: definitions, order: order}
	var errs diag.List
	errs.Add(err)
	for _, i := range order {
		program, err := c.Compile(definitions[i].Expr, locals...)
		errs.Add(err)
		if len(errs) > MostErrors {
			break
		}
		d.programs, locals = append(d.programs, program), append(slices.Clip(locals), definitions[i].Name)
	}
	return d, errs.Err()
}

// Run evaluates each definition with eval, and returns them in the author's order.
func (d *Definitions) Run(frame *formula.Frame, eval func(*formula.Program, string) (result.Value, error)) ([]result.Field, error) {
	outer := len(frame.Locals)
	defer func() { frame.Locals = frame.Locals[:outer] }()
	fields := make([]result.Field, len(d.order))
	for step, i := range d.order {
		value, err := eval(d.programs[step], d.definitions[i].Name)
		if err != nil {
			return nil, err
		}
		fields[i], frame.Locals = result.Field{Name: d.definitions[i].Name, Value: value}, append(frame.Locals, value)
	}
	return fields, nil
}

// Values evaluates each definition once.
func (d *Definitions) Values(frame *formula.Frame) ([]result.Field, error) {
	return d.Run(frame, func(program *formula.Program, _ string) (result.Value, error) { return program.Eval(frame) })
}
