package syntax

import (
	"cmp"
	"slices"
	"strings"

	"mkreport/internal/base/limits"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// Binding powers, loosest first.
const (
	anyPower = iota
	modelPower
	choicePower
	orPower
	andPower
	notPower
	comparisonPower
	sumPower
	productPower
	interactionPower
	signPower
	exponentPower
)

// chainAllowance is how many operators in a row count as one level of nesting,
// so that a long sum is accepted while the depth of recursion stays bounded.
const chainAllowance = 50

// Parse reads a formula. An error is an [*Error].
func Parse(source string, bounds limits.Set) (*Expr, error) { return parse(source, bounds, false) }

func parse(source string, bounds limits.Set, model bool) (*Expr, error) {
	p := parser{source: source, bounds: bounds, model: model}
	p.advance()
	root := p.expression(anyPower)
	if p.next.kind != endToken {
		p.unexpected()
	}
	if p.err != nil {
		return nil, p.err
	}
	return &Expr{Source: source, Root: root}, nil
}

// parser is a Pratt parser. After its first error it sees only the end of the
// text, so that callers need not check.
type parser struct {
	source     string
	bounds     limits.Set
	model      bool // whether ~, : and | are operators
	last, next token
	depth      int
	err        error
}

func (p *parser) fail(err error) {
	p.err = cmp.Or(p.err, err)
	p.next = token{from: len(p.source), to: len(p.source)}
}

func (p *parser) advance() token {
	p.last = p.next
	if bar, ok := lexBar(p.source, p.last.to); ok && p.model {
		p.next = bar
		return p.last
	}
	var err error
	if p.next, err = lex(p.source, p.last.to); err != nil {
		p.fail(err)
	}
	return p.last
}

func (p *parser) accept(symbol string) bool {
	found := p.next.kind == symbolToken && p.next.text == symbol
	if found {
		p.advance()
	}
	return found
}

// expect consumes the symbol that must answer an earlier one.
func (p *parser) expect(symbol string, opener token) {
	switch {
	case p.accept(symbol):
	case p.next.kind == endToken:
		p.fail(errorAt(opener.from, "this %s has no %s after it", opener.text, symbol))
	default:
		p.unexpected()
	}
}

func (p *parser) unexpected() {
	t, advice := p.next, ""
	switch {
	case t.kind == endToken && p.last.to == 0:
		p.fail(errorAt(0, "the formula is empty"))
		return
	case t.kind == endToken:
		p.fail(errorAt(p.last.from, "the formula ends after %s; something is missing", p.last.text))
		return
	case p.last.kind == numberToken && (t.text == "," || t.kind == nameToken && strings.HasPrefix(t.text, "_") && isDigit(t.text, 1)):
		advice = "; write a number with a decimal point and no thousands separator"
	case t.kind == nameToken && t.text == "in":
		advice = `; write among(x, "a", "b")`
	case t.text == "[" && p.last.kind == symbolToken:
		advice = "; list the values with no brackets"
	case t.kind == symbolToken && strings.HasPrefix(t.text, "|"):
		advice = "; each random effect goes in its own brackets, as in y ~ x + (1 | subject), and a fixed effect is a term, as in y ~ x + factor(firm)"
	case t.text == "(" && p.last.kind == nameToken && strings.HasSuffix(p.source[:p.last.from], "."):
		advice = "; no function has a dot in its name, so write factor(x) for as.factor(x), and missing(x) for is.na(x)"
	case t.kind == nameToken && p.last.kind == nameToken:
		advice = "; a name with spaces goes in back quotes, and a text in double quotes"
	case (t.kind != symbolToken || t.text == "(") && (p.last.kind != symbolToken || p.last.text == ")"):
		advice = "; write * to multiply"
	}
	p.fail(errorAt(t.from, "unexpected %s%s", p.source[t.from:t.to], advice))
}

// finish makes a node that ends at the last token.
func (p *parser) finish(kind nodeKind, head token, from int, operands ...*Node) *Node {
	n := &Node{Kind: kind, Text: head.text, Operands: operands, From: from, To: max(from, p.last.to), At: head.from}
	for _, operand := range operands {
		n.height = max(n.height, operand.height+1)
	}
	p.checkDepth(n.height/chainAllowance, head)
	return n
}

func (p *parser) checkDepth(depth int, at token) {
	if err := p.bounds.Check(limits.Nesting, float64(depth)); err != nil {
		p.fail(&Error{at.from, err})
	}
}

func (p *parser) infixPower() int {
	if p.next.kind != symbolToken {
		return anyPower
	}
	switch symbol := p.next.text; {
	case symbol == "~" && p.model:
		return modelPower
	case symbol == ":" && p.model:
		return interactionPower
	case symbol == "?":
		return choicePower
	case symbol == "or":
		return orPower
	case symbol == "and":
		return andPower
	case slices.Contains(ComparisonSymbols, symbol):
		return comparisonPower
	case symbol == "+" || symbol == "-":
		return sumPower
	case symbol == "*" || symbol == "/":
		return productPower
	case symbol == "^":
		return exponentPower
	}
	return anyPower
}

// expression reads operands joined by operators that bind tighter than floor.
func (p *parser) expression(floor int) *Node {
	p.depth++
	defer func() { p.depth-- }()
	p.checkDepth(p.depth, p.next)
	from := p.next.from
	left := p.operand()
	for power := p.infixPower(); power > floor; power = p.infixPower() {
		operator := p.advance()
		switch power {
		case choicePower:
			then := p.enclosed()
			p.expect(":", operator)
			left = p.finish(OperatorNode, operator, from, left, then, p.expression(power-1))
		case exponentPower:
			left = p.finish(OperatorNode, operator, from, left, p.expression(power-1))
		case comparisonPower:
			left = p.comparison(left, operator, from)
		default:
			left = p.finish(OperatorNode, operator, from, left, p.expression(power))
		}
	}
	return left
}

// comparison reads a < b, and refuses a < b < c, which would compare a truth
// value with c.
func (p *parser) comparison(left *Node, operator token, from int) *Node {
	n := p.finish(OperatorNode, operator, from, left, p.expression(comparisonPower))
	if p.infixPower() == comparisonPower {
		p.fail(errorAt(p.next.from, "comparisons do not chain; write a < b and b < c"))
	}
	return n
}

// enclosed reads an argument or key, which is never part of a model's structure.
func (p *parser) enclosed() *Node {
	model := p.model
	p.model = false
	defer func() { p.model = model }()
	return p.expression(anyPower)
}

func (p *parser) operand() *Node {
	t := p.next
	switch {
	case t.kind == numberToken:
		x, err := wide.Parse(t.text)
		p.advance()
		if err != nil {
			p.fail(&Error{t.from, err})
		}
		return p.literal(t, result.Number(x))
	case t.kind == dateToken:
		days, ok := NumberLike(t.text, result.KindDate)
		p.advance()
		if !ok {
			p.fail(errorAt(t.from, "there is no date %s; write year-month-day", t.text))
		}
		return p.literal(t, result.Date(days.Float()))
	case t.kind == textToken:
		return p.literal(p.advance(), result.Text(t.text))
	case t.kind == nameToken:
		p.advance()
		if p.accept("(") {
			return p.call(t)
		}
		return p.path(t)
	case p.accept("("):
		inner := p.expression(anyPower)
		if p.accept("|") || p.accept("||") {
			bar := p.last
			inner = p.finish(OperatorNode, bar, inner.From, inner, p.expression(anyPower))
		}
		p.expect(")", t)
		return inner
	case p.accept("-"), p.accept("+"):
		return p.finish(OperatorNode, t, t.from, p.expression(signPower))
	case p.accept("not"):
		return p.finish(OperatorNode, t, t.from, p.expression(notPower))
	case p.model && p.accept("."):
		return p.finish(FieldNode, t, t.from)
	}
	p.unexpected()
	return &Node{}
}

func (p *parser) literal(t token, value result.Value) *Node {
	n := p.finish(LiteralNode, t, t.from)
	n.Value = value
	return n
}

func (p *parser) call(name token) *Node {
	opener := p.last
	var arguments []*Node
	if !p.accept(")") {
		for more := true; more; more = p.accept(",") {
			arguments = append(arguments, p.enclosed())
		}
		p.expect(")", opener)
	}
	return p.finish(CallNode, name, name.from, arguments...)
}

func (p *parser) path(name token) *Node {
	var steps []*Node
	for {
		switch opener := p.next; {
		case p.accept("."):
			if p.next.kind != nameToken && !result.IsKeyword(p.next.text) {
				p.fail(errorAt(opener.from, "a name must follow the dot; put an unusual one in back quotes"))
			}
			field := p.advance()
			steps = append(steps, p.finish(FieldNode, field, field.from))
		case p.accept("["):
			for more := true; more; more = p.accept(",") {
				steps = append(steps, p.enclosed())
			}
			p.expect("]", opener)
		default:
			return p.finish(PathNode, name, name.from, steps...)
		}
	}
}
