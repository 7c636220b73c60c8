package formula

import (
	"math"
	"slices"

	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// mostLandmarks bounds what a long formula adds to the work of a solver.
const mostLandmarks = 30

// features are the parts of a formula that tell where, in one variable, it may
// change abruptly. A solver only samples, and so could step over such a place.
type features struct {
	slot      int
	crossings [][2]term // linear in the variable, and equal at such a place: x + 7 and 0
	laws      []*call   // functions of a law at a linear argument, whose median is such a place
	constants []term    // free of the variable
}

// The ways in which a term depends on the variable. They add as powers do.
const (
	notAtAll = iota
	linearly
	otherwise
)

var zeroTerm = &constant{result.Float(0)}

func findFeatures(body term, slot int) features {
	found := features{slot: slot}
	found.parts(body)
	return found
}

// parts returns how each term depends on the variable, and notes each as a feature.
func (s *features) parts(terms ...term) []int {
	degrees := make([]int, len(terms))
	for i, t := range terms {
		degrees[i] = s.degree(t)
	}
	s.note(terms, degrees)
	return degrees
}

func (s *features) note(terms []term, degrees []int) {
	for i, t := range terms {
		switch _, isVariable := t.(*path); {
		case degrees[i] == notAtAll && len(s.constants) < mostLandmarks:
			s.constants = append(s.constants, t)
		case degrees[i] == linearly && !isVariable:
			s.cross(t, zeroTerm)
		}
	}
}

func (s *features) cross(a, b term) {
	if len(s.crossings) < mostLandmarks {
		s.crossings = append(s.crossings, [2]term{a, b})
	}
}

func (s *features) degree(t term) int {
	switch t := t.(type) {
	case *constant:
		return notAtAll
	case *path:
		switch {
		case t.keys == nil && t.slot < s.slot:
			return notAtAll
		case t.keys == nil && t.slot == s.slot:
			return linearly
		}
	case *call:
		return s.callDegree(t)
	case *memo:
		if !slices.ContainsFunc(t.slots, func(slot int) bool { return slot >= s.slot }) {
			return notAtAll
		}
		if inner, ok := t.term.(*bound); ok {
			s.parts(inner.from.term, inner.to.term, inner.body.term)
		}
	case *comparison:
		if slices.Max(s.parts(t.left.term, t.right.term)) == linearly {
			s.cross(t.left.term, t.right.term)
		}
	case *choice:
		s.parts(t.condition.term, t.then.term, t.otherwise.term)
	case *logic:
		s.parts(t.left.term, t.right.term)
	}
	return otherwise
}

func (s *features) callDegree(c *call) int {
	terms, degrees := make([]term, len(c.operands)), make([]int, len(c.operands))
	for i, o := range c.operands {
		terms[i], degrees[i] = o.term, s.degree(o.term)
	}
	switch name, highest := c.function.name, slices.Max(degrees); {
	case highest == notAtAll:
		return notAtAll
	case highest != linearly:
	case name == "+", name == "-", name == "*" && degrees[0] != degrees[1], name == "/" && degrees[1] == notAtAll:
		return linearly
	case c.function.median != nil && slices.Max(degrees[1:]) == notAtAll && len(s.laws) < mostLandmarks:
		s.laws = append(s.laws, c)
	}
	s.note(terms, degrees)
	return otherwise
}

// landmarks returns the places of the features. It changes the variable.
func (s *features) landmarks(f *Frame) []float64 {
	at := func(t term, x float64) float64 {
		f.Locals[s.slot] = result.Float(x)
		value, err := t.eval(f)
		if y, ok := value.Number(); ok && err == nil {
			return y.Float()
		}
		return math.NaN() // the solver meets any error again
	}
	var places []float64
	add := func(x float64) {
		if math.Abs(x) <= math.MaxFloat64 && len(places) < mostLandmarks && !slices.Contains(places, x) {
			places = append(places, x)
		}
	}
	meet := func(a, b term) {
		gap := at(a, 0) - at(b, 0)
		step := max(1, math.Abs(gap))
		add(step * (gap / (gap - (at(a, step) - at(b, step)))))
	}
	for _, c := range s.laws {
		var parameters []wide.Number
		for _, o := range c.operands[1:] {
			parameters = append(parameters, wide.New(at(o.term, 0)))
		}
		if median, err := c.function.median(parameters); err == nil && f.spend(quantileCost) == nil {
			meet(c.operands[0].term, &constant{result.Float(median)})
		}
	}
	for _, pair := range s.crossings {
		meet(pair[0], pair[1])
	}
	for _, t := range s.constants {
		add(at(t, 0))
	}
	return places
}

// Landmarks returns values of the last of [Scope.Locals] near which the formula
// may change abruptly, for package solve. The frame holds the other locals.
func (p *Program) Landmarks(f *Frame) []float64 {
	outer, found := f.Locals, findFeatures(p.root, p.locals-1)
	f.Locals = append(slices.Clip(outer[:found.slot]), result.Value{})
	defer func() { f.Locals = outer }()
	return found.landmarks(f)
}
