package study

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"sort"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/limits"
)

// parseYAML returns the root of the one document in text, or an empty mapping.
// Aliases are replaced by the nodes that they stand for.
func parseYAML(file, text string, bounds limits.Set) (*yaml.Node, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, syntaxError(file, text, err)
		}
		if len(document.Content) == 0 || isNull(document.Content[0]) {
			continue
		}
		if root != nil {
			return nil, positionOf(file, &document).Errorf("a second document starts here; remove the --- line")
		}
		root = document.Content[0]
	}
	if root == nil {
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	}
	if err := checkScalars(file, strings.Split(text, "\n"), root); err != nil {
		return nil, err
	}
	expander := expander{file, bounds, map[*yaml.Node]extent{}}
	_, err := expander.expand(root, 0)
	return root, err
}

// checkScalars refuses a value that begins with a lone !, which YAML drops
// without trace, and which would turn a condition into its opposite.
func checkScalars(file string, lines []string, root *yaml.Node) error {
	var errs diag.List
	var line []rune
	decoded := 0 // the number of that line
	var visit func(n *yaml.Node)
	visit = func(n *yaml.Node) {
		for _, child := range n.Content {
			visit(child)
		}
		if n.Kind != yaml.ScalarNode || n.Line > len(lines) {
			return
		}
		if decoded != n.Line {
			decoded, line = n.Line, []rune(lines[n.Line-1])
		}
		if n.Column <= len(line) && line[n.Column-1] == '!' && !strings.HasPrefix(string(line[n.Column-1:min(n.Column+1, len(line))]), "!!") {
			errs.Add(positionOf(file, n).Errorf("YAML takes a leading ! for a tag and drops it; for a negation write not, as in `where: not smoker`, and else put the whole value in quotes"))
		}
	}
	visit(root)
	return errs.Err()
}

func positionOf(file string, n *yaml.Node) diag.Position {
	return diag.Position{File: file, Line: n.Line, Column: n.Column}
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

// expander resolves aliases, and refuses cycles and explosive growth.
type expander struct {
	file    string
	bounds  limits.Set
	anchors map[*yaml.Node]extent // of those that are complete
}

type extent struct{ nodes, bytes, height float64 }

func (x *expander) expand(n *yaml.Node, depth float64) (extent, error) {
	size := extent{1, float64(len(n.Value)), 1}
	for i, child := range n.Content {
		part, complete := x.anchors[child.Alias]
		var err error
		switch {
		case child.Kind != yaml.AliasNode:
			part, err = x.expand(child, depth+1)
		case !complete:
			err = errors.New("this alias stands inside its own anchor")
		default:
			n.Content[i] = child.Alias
		}
		size = extent{size.nodes + part.nodes, size.bytes + part.bytes, max(size.height, part.height+1)}
		if err == nil {
			err = x.check(size, depth)
		}
		if err != nil {
			return size, positionOf(x.file, child).Wrap(err)
		}
	}
	if n.Anchor != "" {
		x.anchors[n] = size
	}
	return size, nil
}

func (x *expander) check(size extent, depth float64) error {
	return cmp.Or(x.bounds.Check(limits.Nodes, size.nodes), x.bounds.Check(limits.Spec, size.bytes), x.bounds.Check(limits.Nesting, depth+size.height))
}

// syntaxError places a YAML error, and guesses its cause from the line.
func syntaxError(file, text string, err error) error {
	problem, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if number, rest, ok := strings.Cut(strings.TrimPrefix(problem, "line "), ": "); ok {
		if n, err := strconv.Atoi(number); err == nil {
			problem, line = rest, n
		}
	}
	lines := strings.SplitAfter(text, "\n")
	line = firstFailingLine(lines, max(1, min(line, len(lines))), problem)
	if open := unclosedQuote(lines[:line]); open > 0 {
		return diag.Position{File: file, Line: open}.Errorf("this is not valid YAML: a quote opens on this line and does not close on it; close the quotes")
	}
	indent := len(lines[line-1]) - len(strings.TrimLeft(lines[line-1], " "))
	return diag.Position{File: file, Line: line, Column: indent + 1}.Errorf("this is not valid YAML (%s)%s", problem, syntaxAdvice(lines[line-1]))
}

// unclosedQuote returns the number of the line on which a quoted value opens
// that runs on into the last of the lines, or 0. The library reports only where
// such a value happens to end.
func unclosedQuote(lines []string) int {
	// A start of the text that ends inside quotes is sound once they are closed.
	endsInQuotes := func(count int) bool {
		start := strings.Join(lines[:count], "")
		isSound := func(text string) bool { return yaml.Unmarshal([]byte(text), new(yaml.Node)) == nil }
		return !isSound(start) && slices.ContainsFunc([]string{`"`, `'`, `"}`, `'}`, `"]`, `']`}, func(closer string) bool { return isSound(start + " " + closer) })
	}
	last := len(lines) - 1
	if last == 0 || len(lines) > longestSearched || !endsInQuotes(last) {
		return 0
	}
	return 1 + sort.Search(last, func(i int) bool { return endsInQuotes(i + 1) })
}

// longestSearched is the most lines in which an error is sought by parsing again and again.
const longestSearched = 5000

// firstFailingLine corrects the library's line, which is often that of the
// enclosing block, by bisecting for the shortest start of the text that has the
// same problem.
func firstFailingLine(lines []string, reported int, problem string) int {
	if len(lines) > longestSearched {
		return reported
	}
	return reported + sort.Search(len(lines)-reported, func(more int) bool {
		err := yaml.Unmarshal([]byte(strings.Join(lines[:reported+more], "")), new(yaml.Node))
		return err != nil && strings.HasSuffix(err.Error(), problem)
	})
}

func syntaxAdvice(line string) string {
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	_, value, _ := strings.Cut(line, ": ")
	_, quoted, _ := strings.Cut(line, `"`)
	value, inBraces := strings.TrimSpace(value), strings.Contains(line, "{")
	switch {
	case strings.Contains(indent, "\t"):
		return "; indent with spaces, not tabs, or if this tab stands for the empty first cell of a table, write `csv: |2` above it"
	case strings.Contains(quoted, `\`):
		return "; a backslash is special in double quotes, so use single quotes"
	case strings.Count(line, "{") != strings.Count(line, "}") || strings.Count(line, "[") != strings.Count(line, "]"):
		return "; close each { and ["
	case strings.Count(line, `"`)%2 == 1 || strings.HasPrefix(value, "'") && strings.Count(value, "'")%2 == 1:
		return "; close the quotes"
	case strings.HasPrefix(value, "`") || inBraces && strings.Contains(value, ": `"):
		return "; a value that starts with a back quote goes in single quotes, as in died: '`Vital status` == \"Dead\"'"
	case value != "" && strings.ContainsAny(value[:1], ">|*&!%@`\"'["), strings.HasPrefix(value, "{{"),
		!inBraces && strings.Contains(value, ": "), inBraces && strings.ContainsAny(line, "[?>`"):
		return `; put the whole value in quotes, as in printed: "> .05" or value: 't["a"].x'`
	}
	return "; check the indentation, and that a space follows each colon"
}
