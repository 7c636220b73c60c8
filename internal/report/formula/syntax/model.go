package syntax

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"mkreport/internal/base/limits"
	"mkreport/stats/regression"
)

// mostTerms bounds the expansion of a model, which doubles with each *.
const mostTerms = 1024

// Variable is a variable of a model: a column, or a formula over columns.
type Variable struct {
	Name   string
	Expr   *Expr
	Factor bool // written factor(x), so categorical whatever it holds
}

// ParseModel reads a model such as y ~ a * b + log(c), or only its right side.
// Place is as in [Expr].
func ParseModel(source string, bounds limits.Set, place func(int, error) error) (*ModelExpr, error) {
	expr, err := parse(source, bounds, true)
	if err != nil {
		return nil, err
	}
	expr.Place = place
	return &ModelExpr{Expr: expr}, nil
}

// ModelExpr is a parsed model.
type ModelExpr struct {
	*Expr
	last atomic.Pointer[expansion] // since a sweep or a bootstrap asks for the same one again and again
}

// CheckArithmetic refuses x * x, and x - z where z is no other part of the model.
// R reads both as x, though their author means arithmetic.
func (m *ModelExpr) CheckArithmetic() error {
	seen := map[string]bool{}
	var check func(n *Node) error
	check = func(n *Node) error {
		if n.Kind != OperatorNode || len(n.Operands) != 2 {
			seen[m.Text(n)] = true
			return nil
		}
		left, right := n.Operands[0], n.Operands[1]
		if n.Text == "~" {
			return check(right)
		}
		if err := check(left); err != nil {
			return err
		}
		isVariable := right.Kind == PathNode || right.Kind == CallNode
		isSquare := (n.Text == "*" || n.Text == ":") && m.Text(left) == m.Text(right)
		if isVariable && (isSquare || n.Text == "-" && !seen[m.Text(right)] && !seen["."]) {
			return m.Failf(n, "in a model, %s %s changes nothing; put arithmetic in I(…), as in I(x^2) or I(a - b)", n.Text, m.Text(right))
		}
		return check(right)
	}
	return check(m.Root)
}

// Expand returns the terms, in R's order, and the variables in them. A dot
// stands for the given columns, less the response. The name of a column is
// taken whole even where it has dots, as R's columns often do. The caller must not change what it gets.
func (m *ModelExpr) Expand(columns []string) (regression.Model, []Variable, error) {
	x := m.last.Load()
	if x == nil || !slices.Equal(x.columns, columns) {
		x = m.expand(columns)
		m.last.Store(x)
	}
	return x.model, x.variables, x.err
}

func (m *ModelExpr) expand(columns []string) *expansion {
	x := &expansion{Expr: m.Expr, columns: columns, written: map[int]bool{}, used: map[int]bool{}}
	right := m.Root
	if right.Kind == OperatorNode && right.Text == "~" {
		if response := right.Operands[0]; response.Kind == CallNode && response.Text == "Surv" {
			x.failf(response, "give the inputs `time` and `event` in place of Surv(…), and write only the right side of the model")
		}
		x.variable(right.Operands[0])
		x.model.Response, right = x.variables[0].Name, right.Operands[1]
	}
	x.model.Terms = x.spell(right, x.terms(right, false))
	var variables []Variable
	for i, variable := range x.variables {
		if x.used[i] || variable.Name == x.model.Response {
			variables = append(variables, variable)
		}
	}
	x.variables = variables
	return x
}

// interaction is one term of a model: ascending indices into the variables.
type interaction []int

type expansion struct {
	*Expr
	columns   []string
	variables []Variable
	written   map[int]bool // for each variable that is not just in a dot, whether it is in factor(…)
	used      map[int]bool // the variables that are in some term
	model     regression.Model
	err       error
}

func (x *expansion) failf(n *Node, format string, args ...any) []interaction {
	if x.err == nil {
		x.err = x.Failf(n, format, args...)
	}
	return nil
}

// spell puts the terms of n in R's order, and names their variables.
func (x *expansion) spell(n *Node, terms []interaction) (spelt [][]string) {
	slices.SortStableFunc(terms, func(a, b interaction) int { return cmp.Compare(len(a), len(b)) })
	for _, t := range terms {
		var names []string
		for _, i := range t {
			names, x.used[i] = append(names, x.variables[i].Name), true
		}
		if slices.Contains(names, x.model.Response) {
			x.failf(n, "%s is on both sides of the model", x.model.Response)
		}
		spelt = append(spelt, names)
	}
	return spelt
}

func (x *expansion) read(n *Node) Variable {
	variable := Variable{Name: x.Text(n)}
	if n.Kind == CallNode && len(n.Operands) == 1 && (n.Text == "I" || n.Text == "factor") {
		variable.Factor, n = n.Text == "factor", n.Operands[0]
	}
	if slices.Contains(x.columns, x.Text(n)) {
		n = &Node{Kind: PathNode, Text: x.Text(n), From: n.From, To: n.To, At: n.At}
	}
	if n.IsName() {
		variable.Name = n.Text
	}
	variable.Expr = x.Part(n)
	return variable
}

func (x *expansion) variable(n *Node) []interaction {
	variable := x.read(n)
	i := x.index(variable)
	if factor, written := x.written[i]; written && factor != variable.Factor {
		return x.failf(n, "%s is in the model both with and without factor(…); derive a second column for one of them", variable.Name)
	}
	x.written[i], x.variables[i].Factor = variable.Factor, variable.Factor
	return []interaction{{i}}
}

// index adds a variable if it is new.
func (x *expansion) index(variable Variable) int {
	i := slices.IndexFunc(x.variables, func(v Variable) bool { return v.Name == variable.Name })
	if i < 0 {
		i, x.variables = len(x.variables), append(x.variables, variable)
	}
	return i
}

// terms expands n. Removed says that n follows a minus sign.
func (x *expansion) terms(n *Node, removed bool) []interaction {
	switch {
	case x.err != nil:
		return nil
	case n.Kind == LiteralNode && (n.Text == "0" || n.Text == "1"):
		x.model.NoIntercept = removed == (n.Text == "1")
		return nil
	case n.isRandom() && removed:
		return x.failf(n, "a random effect cannot be taken away; leave it out")
	case n.isRandom():
		x.random(n)
		return nil
	case n.Kind == OperatorNode && n.Text != "+" && n.Text != "-" && slices.ContainsFunc(n.Operands, (*Node).holdsRandom):
		return x.failf(n, "a random effect joins the model with +, as in y ~ a * b + (1 | subject)")
	case n.Kind == FieldNode:
		return x.others(n)
	case n.Kind == CallNode && n.Text == "C", n.Kind == PathNode && strings.HasPrefix(x.Text(n), "i.") && !slices.Contains(x.columns, x.Text(n)):
		return x.failf(n, "%s is not read here; write factor(x) to take x as categories", x.Text(n))
	case n.Kind == CallNode && n.Text == "strata":
		return x.failf(n, "strata are not part of the model; give them as the input `strata`")
	case n.Kind == CallNode && n.Text == "offset" && len(n.Operands) == 1:
		return x.failf(n, "an offset is not part of the model; give it as the input `offset: %s`", x.Text(n.Operands[0]))
	case n.Kind == PathNode || n.Kind == CallNode:
		return x.variable(n)
	case n.Kind != OperatorNode:
		return x.failf(n, "%s cannot be a term; put a column's name in back quotes, and arithmetic in I(…)", x.Text(n))
	case len(n.Operands) == 1 && n.Text == "-":
		x.terms(n.Operands[0], !removed)
		return nil
	case len(n.Operands) != 2 || !slices.Contains([]string{"+", "-", "*", ":", "^"}, n.Text):
		return x.failf(n, "a model joins its terms with +, -, *, : and ^; put arithmetic in I(…)")
	}
	left := x.terms(n.Operands[0], removed)
	if n.Text == "^" {
		return x.power(n, left)
	}
	right := x.terms(n.Operands[1], removed != (n.Text == "-"))
	switch n.Text {
	case "+":
		return x.union(n, left, right)
	case "-":
		return without(left, right)
	case ":":
		return x.cross(n, left, right)
	}
	return x.union(n, left, right, x.cross(n, left, right))
}

func (x *expansion) others(dot *Node) []interaction {
	var taken []string
	if x.model.Response != "" {
		taken = x.variables[0].Expr.Names()
	}
	var terms []interaction
	for _, column := range x.columns {
		if !slices.Contains(taken, column) && len(terms) <= mostTerms {
			i := x.index(Variable{Name: column, Expr: x.Part(&Node{Kind: PathNode, Text: column, At: dot.At})})
			terms = append(terms, interaction{i})
		}
	}
	return x.union(dot, terms)
}

// power expands (a + b + c)^k into all interactions of up to k variables.
func (x *expansion) power(n *Node, base []interaction) []interaction {
	order, ok := n.Operands[1].Value.Number()
	if !ok || !order.IsInteger() || order.Sign() < 1 || len(base) < 2 {
		return x.failf(n, "in a model, (a + b)^2 means interactions; for a power write I(%s)", x.Text(n))
	}
	terms := base
	for range int(min(order.Float(), float64(len(base)))) - 1 {
		terms = x.cross(n, base, terms) // which holds each of terms, crossed with a part of itself
	}
	return terms
}

func (x *expansion) cross(n *Node, left, right []interaction) []interaction {
	const mostPairs = 32 * mostTerms // many coincide, as in a power
	if len(left)*len(right) > mostPairs {
		return x.tooMany(n)
	}
	var terms []interaction
	for _, a := range left {
		for _, b := range right {
			both := slices.Concat(a, b)
			slices.Sort(both)
			terms = append(terms, slices.Compact(both))
		}
	}
	return x.union(n, terms)
}

// union joins lists of terms, and keeps the first of each.
func (x *expansion) union(n *Node, lists ...[]interaction) []interaction {
	if terms := without(slices.Concat(lists...), nil); len(terms) <= mostTerms {
		return terms
	}
	return x.tooMany(n)
}

func (x *expansion) tooMany(n *Node) []interaction {
	return x.failf(n, "the model has more than %d terms", mostTerms)
}

// without deletes the unwanted terms, and any repeats.
func without(terms, unwanted []interaction) []interaction {
	seen := make(map[string]bool, len(terms))
	repeats := func(t interaction) bool {
		var key []byte
		for _, i := range t {
			key = append(strconv.AppendInt(key, int64(i), 36), ':')
		}
		repeated := seen[string(key)]
		seen[string(key)] = true
		return repeated
	}
	for _, t := range unwanted {
		repeats(t)
	}
	return slices.DeleteFunc(terms, repeats)
}
