package actions

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"mkreport/internal/base/nearest"
)

// rewriter turns each step of a parse tree into a call of one of Run's functions.
type rewriter struct {
	*Program
	err *Error

	isMain    bool
	dot       []string            // the path to it; nil if that is not known
	variables map[string][]string // the paths to them, likewise
	guards    []string            // the names that has tests around the present node; "" is any
}

func (r *rewriter) fail(at parse.Pos, format string, args ...any) {
	r.err = cmp.Or(r.err, &Error{int(at), fmt.Sprintf(format, args...)})
}

// command returns the call of one of Run's functions at a new site.
func (r *rewriter) command(function string, at site, args ...parse.Node) *parse.CommandNode {
	number := &parse.NumberNode{NodeType: parse.NodeNumber, IsInt: true, Int64: int64(len(r.sites)), Text: strconv.Itoa(len(r.sites))}
	r.sites = append(r.sites, at)
	return &parse.CommandNode{NodeType: parse.NodeCommand, Args: append([]parse.Node{parse.NewIdentifier(function), number}, args...)}
}

func (r *rewriter) call(function string, at site, args ...parse.Node) *parse.PipeNode {
	return &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{r.command(function, at, args...)}}
}

func (r *rewriter) action(function string, at site) parse.Node {
	return &parse.ActionNode{NodeType: parse.NodeAction, Pipe: r.call(function, at)}
}

func (r *rewriter) list(list *parse.ListNode) {
	if list == nil {
		return
	}
	nodes := make([]parse.Node, 0, len(list.Nodes))
	for _, node := range list.Nodes {
		at := site{at: int(node.Position())}
		switch n := node.(type) {
		case *parse.TextNode:
			node = r.action("text", site{at: at.at, text: string(n.Text)})
		case *parse.ActionNode:
			guards := r.guards
			r.declare(n.Pipe, false)
			r.pipe(n.Pipe)
			if len(n.Pipe.Decl) == 0 {
				r.guards = guards // a variable keeps its test for the rest of the block
				n.Pipe.Cmds = append(n.Pipe.Cmds, r.command("show", at))
			} else {
				nodes = append(nodes, r.action("text", at)) // so that the Machine can count the step
			}
		case *parse.IfNode:
			r.branch(&n.BranchNode, "test")
		case *parse.WithNode:
			r.branch(&n.BranchNode, "test")
		case *parse.RangeNode:
			r.branch(&n.BranchNode, [...]string{"items", "items", "pairs"}[len(n.Pipe.Decl)])
		case *parse.TemplateNode:
			if r.trees[n.Name] == nil {
				r.fail(n.Pos, "no template %q is defined in this file%s", n.Name, nearest.Advice(n.Name, slices.Sorted(maps.Keys(r.trees))))
			}
			r.pipe(n.Pipe)
			nodes = append(nodes, r.action("enter", at), node)
			node = r.action("leave", at)
		}
		nodes = append(nodes, node)
	}
	list.Nodes = nodes
}

func (r *rewriter) branch(branch *parse.BranchNode, last string) {
	dot, guards := r.dot, r.guards
	inner := r.declare(branch.Pipe, branch.NodeType == parse.NodeRange)
	if branch.NodeType == parse.NodeIf {
		inner = dot
	}
	r.pipe(branch.Pipe)
	branch.Pipe.Cmds = append(branch.Pipe.Cmds, r.command(last, site{at: int(branch.Pos)}))
	r.dot = inner
	r.list(branch.List)
	r.dot = dot
	r.list(branch.ElseList)
	r.guards = guards
}

// pathOf returns the names that lead from the first dot to a field, or nil if they are not known.
func (r *rewriter) pathOf(node parse.Node) []string {
	if field, ok := node.(*parse.FieldNode); ok && r.dot != nil {
		return slices.Concat(r.dot, field.Ident)
	}
	variable, ok := node.(*parse.VariableNode)
	if !ok {
		return nil
	}
	if r.isMain && variable.Ident[0] == "$" && len(variable.Ident) > 1 {
		return slices.Clone(variable.Ident[1:])
	}
	if path := r.variables[variable.Ident[0]]; path != nil {
		return slices.Concat(path, variable.Ident[1:])
	}
	return nil
}

// declare returns the path to the value of a pipeline, or with isRange to its
// items, or nil. It notes that path for the variable that takes the value.
func (r *rewriter) declare(pipe *parse.PipeNode, isRange bool) (path []string) {
	if len(pipe.Cmds) == 1 && len(pipe.Cmds[0].Args) == 1 {
		path = r.pathOf(pipe.Cmds[0].Args[0])
	}
	if path != nil && isRange {
		path = append(path, "")
	}
	for i, variable := range pipe.Decl {
		// A name that is used twice may stand for either value.
		name := variable.Ident[0]
		if _, isTaken := r.variables[name]; isTaken || pipe.IsAssign || i < len(pipe.Decl)-1 {
			r.variables[name] = nil
		} else {
			r.variables[name] = path
		}
	}
	return path
}

// isGuarded reports whether a path or formula has a name that has tests.
func (r *rewriter) isGuarded(text string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return !isNameRune(r) })
	return slices.ContainsFunc(r.guards, func(name string) bool {
		isOneWord := name != "" && strings.TrimFunc(name, isNameRune) == ""
		return slices.Contains(words, name) || !isOneWord && strings.Contains(text, name)
	})
}

// field returns the call that takes a chain of fields.
func (r *rewriter) field(node parse.Node, at int, names []string, of parse.Node) parse.Node {
	r.Words = append(r.Words, names...)
	if path := r.pathOf(node); path != nil && !r.isGuarded(strings.Join(path, " ")) {
		r.Paths = append(r.Paths, Path{at, path})
	}
	return r.call("field", site{at: at, names: names}, of)
}

// textOf returns the argument at a position if it is a text in quotes, and else "".
func textOf(args []parse.Node, position int) string {
	if position < len(args) {
		if text, ok := args[position].(*parse.StringNode); ok {
			return text.Text
		}
	}
	return ""
}

func (r *rewriter) pipe(pipe *parse.PipeNode) {
	if pipe == nil {
		return
	}
	for i, command := range pipe.Cmds {
		function, isCall := command.Args[0].(*parse.IdentifierNode)
		if !isCall {
			if i > 0 || len(command.Args) > 1 {
				r.fail(command.Pos, "%s is not a function; put the function first, as in {{sig 3 .x}}, or use calc for arithmetic", command.Args[0])
			}
			command.Args[0] = r.operand(command.Args[0])
			continue
		}
		args := command.Args[1:]
		subject, tested := textOf(args, 0), textOf(args, 1)
		for j := range args {
			args[j] = r.operand(args[j])
		}
		if function.Ident == "has" {
			r.guards = append(slices.Clip(r.guards), tested)
		}
		if function.Ident != "and" && function.Ident != "or" {
			pipe.Cmds[i] = r.command("apply", r.callSite(function, subject), args...)
			continue
		}
		// The built-in and and or stop early, and return their last argument untested.
		if i == 0 && len(args) == 0 {
			r.fail(command.Pos, "%s needs arguments, as in {{if %[1]s .a .b}}", function.Ident)
		}
		for j := range len(args) - 1 + min(i, 1) {
			args[j] = r.call("test", site{at: int(command.Pos)}, args[j])
		}
	}
}

func (r *rewriter) callSite(function *parse.IdentifierNode, subject string) site {
	if r.isGuarded(subject) {
		subject = ""
	}
	r.Calls = append(r.Calls, Call{int(function.Pos), function.Ident, subject})
	return site{at: int(function.Pos), text: function.Ident}
}

func (r *rewriter) operand(node parse.Node) parse.Node {
	at := int(node.Position())
	switch n := node.(type) {
	case *parse.PipeNode:
		r.pipe(n)
	case *parse.IdentifierNode:
		return r.call("apply", r.callSite(n, ""))
	case *parse.FieldNode:
		if len(n.Ident) > 1 {
			at -= len(n.Ident[0]) + 1 // a chain has the position of its second step
		}
		return r.field(n, at, n.Ident, &parse.DotNode{NodeType: parse.NodeDot})
	case *parse.ChainNode:
		return r.field(n, at, n.Field, r.operand(n.Node))
	case *parse.VariableNode:
		if len(n.Ident) > 1 {
			return r.field(n, at, n.Ident[1:], &parse.VariableNode{NodeType: parse.NodeVariable, Ident: n.Ident[:1]})
		}
	case *parse.StringNode:
		if n.Quoted[0] == '"' && hasEscapeInMath(n.Text) {
			r.fail(n.Pos, backslashAdvice)
		}
		r.Words = append(r.Words, n.Text)
		return r.call("constant", site{at: at, kind: String, text: n.Text})
	case *parse.NumberNode:
		return r.call("constant", site{at: at, kind: Number, text: n.Text})
	case *parse.BoolNode:
		return r.call("constant", site{at: at, kind: Bool, text: n.String()})
	case *parse.NilNode:
		r.fail(n.Pos, "a report has no nil; test for a value with {{if defined .x}}")
	}
	return node
}

// hasEscapeInMath finds the tab of "$\theta$" and the line end of "$\nu$".
func hasEscapeInMath(text string) bool {
	parts := strings.Split(text, "$")
	for i := 1; i < len(parts)-1; i += 2 {
		if strings.ContainsAny(parts[i], "\a\b\f\n\r\t\v") {
			return true
		}
	}
	return false
}
