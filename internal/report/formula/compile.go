// Package formula evaluates the formulas of a study. Package syntax parses them,
// and package builtin declares their functions.
//
// [Compile] binds an expression's names to a study's values and gives a
// [Program], which may then run many times, from many goroutines, each with a
// [Frame] of its own. Each term gives one value, or a block of float64 values
// where that loses nothing. Without blocks, a simulation takes twelve times as long.
package formula

import (
	"math"
	"slices"
	"strings"

	"mkreport/internal/base/nearest"
	"mkreport/internal/report/formula/builtin"
	"mkreport/internal/report/formula/syntax"
	"mkreport/stats/result"
)

// Env gives a formula its names.
type Env interface {
	// Bind returns what name stands for, or nil if it is unknown.
	Bind(name string) (Source, error)
	// Names lists the names that Bind knows.
	Names() []string
}

// Source follows the steps of a path from one name. It sees them all at once,
// so that it can compute only the cell that they lead to.
type Source func(steps []Step) (result.Value, error)

// Scope is what a formula may use.
type Scope struct {
	Env Env
	// Locals are values that change between runs: see [Frame.Locals].
	// They shadow Env, and later ones shadow earlier ones.
	Locals []string
	Random bool // whether random functions are allowed
	// Each is the name whose values each get a page. Observed lists the names,
	// that or swept ones, whose values come from a column of data.
	Each     string
	Observed []string
	// EachAmong, if set, is the column of labels from which Each takes its values.
	EachAmong *result.Column
	// Groups, if set, part the rows of the table at hand, and a function of a
	// whole column then works in each group.
	Groups *result.Groups
	// Summaries, if set, has a row for each group, and so has the formula. The
	// table at hand is then seen only inside summaries such as mean.
	Summaries *result.Table
	// Indexes, if set, is shared by all that compile one study's formulas.
	Indexes *Indexes
	// Passing marks a formula that answers one "what if". Nothing of it is published,
	// and a table that it only looks into need not be computed whole.
	Passing bool
}

// Program is a compiled formula.
type Program struct {
	Expr    *syntax.Expr
	root    term
	cost    float64 // steps of work for one value
	private bool    // whether its rows are records
	// Size counts its terms, with the study's functions written out.
	Size int
	// Lookups names the private tables in which it finds cells by computed keys.
	Lookups []string
	draws   bool
	summed  bool // whether its cells only go into a total, where noise does no harm
	// subtotals says that a block of rows may be replaced by its total.
	subtotals bool
	locals    int // how many its scope has
}

// term is a compiled node.
type term interface {
	// eval returns the value at the frame's row. With no row, a term that has
	// one value per row returns a *needsRows error.
	eval(f *Frame) (result.Value, error)
	// block fills out with the values from the frame's row on, and returns their
	// kind. A missing value is NaN. It fails if any is otherwise undefined, or
	// beyond float64; eval then takes over.
	block(f *Frame, out []float64) (result.Kind, bool)
}

// Steps of work, roughly in nanoseconds.
const (
	nodeCost   = 25
	lookupCost = 500
)

var constants = []result.Field{
	{Name: "pi", Value: result.Float(math.Pi)},
	{Name: "inf", Value: result.Float(math.Inf(1))},
	{Name: "true", Value: result.Bool(true)},
	{Name: "false", Value: result.Bool(false)},
}

// IsConstant reports whether name is built in.
func IsConstant(name string) bool {
	return (&result.Result{Fields: constants}).Has(name)
}

// Compile binds the names in a formula, and so computes those that are not yet.
func Compile(expr *syntax.Expr, scope Scope) (*Program, error) {
	c := compiler{Expr: expr, Scope: scope}
	c.Locals = slices.Clip(scope.Locals)
	root, err := c.compile(expr.Root)
	if err == nil && scope.Summaries != nil && c.own {
		err = c.Failf(expr.Root, "this has a value for each row, and not one for each group; take a summary, such as mean(…) or first(…)")
	}
	return &Program{Expr: expr, root: root, cost: c.cost, private: c.private, Size: c.size, Lookups: c.lookups, draws: scope.Random, locals: len(scope.Locals)}, err
}

// accounts is what is known of the terms compiled so far.
type accounts struct {
	cost    float64
	size    int // their number
	private bool
	own     bool // whether they use a column of the table at hand
	lookups []string
	slots   []int // the locals that they use; -1 stands for a random function
}

type compiler struct {
	*syntax.Expr
	Scope
	accounts
	expanded  int                 // how many of the terms are in the study's functions
	inBody    bool                // of a sum, an integral or the like
	arguments map[string]argument // in the body of such a function
}

func (c *compiler) compile(n *syntax.Node) (term, error) {
	c.cost, c.size = c.cost+nodeCost, c.size+1
	switch n.Kind {
	case syntax.LiteralNode:
		return &constant{n.Value}, nil
	case syntax.PathNode:
		if t, ok, err := c.parameter(n); ok {
			return t, err
		}
		return c.path(n)
	case syntax.CallNode:
		return c.call(n)
	}
	if slices.Contains(syntax.ComparisonSymbols, n.Text) {
		return c.comparison(n)
	}
	if n.Text == "?" {
		return c.choice(n)
	}
	if tail := c.upperTail(n); tail != nil {
		return c.call(tail)
	}
	operands, err := c.operands(n.Operands)
	if err != nil {
		return nil, err
	}
	switch n.Text {
	case "-", "/":
		// The bare name is meant as this row's value, and the other as the whole column.
		if len(operands) == 2 && n.Operands[0].IsName() != n.Operands[1].IsName() && lastName(n.Operands[0]) == lastName(n.Operands[1]) {
			if err := c.checkTwoColumns(operands[0], operands[1]); err != nil {
				return nil, err
			}
		}
	case "and", "or":
		if last := n.Operands[1]; continuesList(n.Operands[0], last) {
			return nil, c.Failf(last, "%s is no condition; repeat the comparison, or write among(x, a, b)", c.Text(last))
		}
		if c.isSettled(n) {
			return nil, c.Failf(n, "this is the same in every row, since no value equals both; write among(x, a, b) for either, or not among(x, a, b) for neither")
		}
		return &logic{operands[0], operands[1], n.Text == "or"}, nil
	}
	operator := builtin.FindOperator(n.Text, len(operands))
	c.cost += operator.Cost
	return &call{c.Expr, n, operator, operands}, nil
}

// upperTail returns D_sf(…) for 1 - D_cdf(…), which would leave only rounding in a far tail, and otherwise nil.
func (c *compiler) upperTail(n *syntax.Node) *syntax.Node {
	if n.Text != "-" || len(n.Operands) != 2 || n.Operands[0].Kind != syntax.LiteralNode || c.Text(n.Operands[0]) != "1" {
		return nil
	}
	tail := *n.Operands[1]
	family, isLower := strings.CutSuffix(tail.Text, "_cdf")
	tail.Text = family + "_sf"
	if f := builtin.FindFunction(tail.Text); !isLower || tail.Kind != syntax.CallNode || f == nil || !f.Accepts(len(tail.Operands)) || c.Callee(&tail) != nil || c.Callee(n.Operands[1]) != nil {
		return nil
	}
	return &tail
}

// operand is a term with its place in the formula.
type operand struct {
	term
	expr *syntax.Expr
	node *syntax.Node
}

func (c *compiler) operands(nodes []*syntax.Node) ([]operand, error) {
	operands := make([]operand, len(nodes))
	for i, n := range nodes {
		t, err := c.compile(n)
		if err != nil {
			return nil, err
		}
		operands[i] = operand{t, c.Expr, n}
	}
	return operands, nil
}

func (c *compiler) call(n *syntax.Node) (term, error) {
	count := len(n.Operands)
	if f := c.Callee(n); f != nil {
		return c.expand(n, f)
	}
	if n.Binds() {
		return c.remembered(n, c.solverCall)
	}
	if builtin.FindColumnFunction(n.Text, len(n.Operands)) != nil {
		return c.remembered(n, c.columnCall)
	}
	if f := builtin.FindValueFunction(n.Text, len(n.Operands)); f != nil {
		return c.valueCall(n, f)
	}
	function := builtin.FindFunction(n.Text)
	if function == nil || !function.Accepts(count) {
		return nil, c.badCall(n)
	}
	operands, err := c.operands(n.Operands)
	if err != nil {
		return nil, err
	}
	c.cost += function.Cost
	switch {
	case function.Name == "missing":
		return &missing{operands[0]}, nil
	case function.Distribution == nil:
		return &call{c.Expr, n, function, operands}, nil
	case !c.Random:
		return nil, c.Failf(n, "%s draws at random, so it belongs in the `define` of a `simulate` analysis, outside any summary or argument of the study's functions", n.Text)
	}
	c.slots = append(c.slots, -1)
	return &random{&call{c.Expr, n, function, operands}}, nil
}

func (c *compiler) badCall(n *syntax.Node) error {
	var names, forms []string
	for f := c.Library; f != nil; f = f.Earlier() {
		names = append(names, f.Name)
	}
	for _, doc := range builtin.Functions() {
		names = append(names, doc.Name)
		if doc.Name == n.Text || doc.Name == "row_"+n.Text {
			forms = append(forms, doc.Signature())
		}
	}
	if forms != nil {
		return c.Failf(n, "wrong arguments for %s; write %s", n.Text, strings.Join(forms, " or "))
	}
	if ours, ok := builtin.ForeignName(n.Text); ok {
		return c.Failf(n, "there is no function %q; write %s", n.Text, ours)
	}
	if meant, ok := nearest.Find(n.Text, names); ok {
		return c.Failf(n, "there is no function %q; did you mean %q?", n.Text, meant)
	}
	return c.Failf(n, "there is no function %q; `mkreport methods functions` lists them, and * multiplies", n.Text)
}

// remembered compiles a costly call so that it is evaluated again only when a
// local that it uses has changed.
func (c *compiler) remembered(n *syntax.Node, compile func(*syntax.Node) (term, error)) (term, error) {
	from := len(c.slots)
	t, err := compile(n)
	slots := slices.DeleteFunc(slices.Clone(c.slots[from:]), func(slot int) bool { return slot >= len(c.Locals) })
	if err != nil || slices.Contains(slots, -1) {
		return t, err
	}
	slices.Sort(slots)
	return &memo{operand{t, c.Expr, n}, slices.Compact(slots)}, nil
}
