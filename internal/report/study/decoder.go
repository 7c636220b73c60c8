package study

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"gopkg.in/yaml.v3"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/english"
	"mkreport/internal/base/limits"
	"mkreport/internal/base/lists"
	"mkreport/internal/base/nearest"
	"mkreport/internal/report/formula/syntax"
)

// decoder reads nodes. It records each error and carries on with a zero value,
// so that one run finds them all.
type decoder struct {
	file   string
	bounds limits.Set
	spec   *Spec
	errs   diag.List
	named  []string          // the names in the formulas of the present entry
	words  []string          // and all their other words
	called []*syntax.Library // and the functions
}

func (d *decoder) at(n *yaml.Node) diag.Position { return positionOf(d.file, n) }

func (d *decoder) errorf(n *yaml.Node, format string, args ...any) {
	d.errs.Add(d.at(n).Errorf(format, args...))
}

// key declares one key of a mapping that is read into a T.
type key[T any] struct {
	name, doc string
	shape     shape
	read      func(d *decoder, n *yaml.Node, into *T)
}

func keyNames[T any](keys []key[T]) []string {
	return lists.Map(keys, func(k key[T]) string { return k.name })
}

// readKeys reads the pairs of a mapping in the order of keys, so that a key can
// depend on an earlier one. It reports whether all were known.
func readKeys[T any](d *decoder, pairs []pair, keys []key[T], into *T) bool {
	known := true
	for _, p := range pairs {
		if !slices.ContainsFunc(keys, func(k key[T]) bool { return k.name == p.name }) {
			d.errorf(p.key, "unknown key %q%s", p.name, keyAdvice(p.name, keyNames(keys)))
			known = false
		}
	}
	for _, k := range keys {
		if value := find(pairs, k.name); value != nil {
			k.read(d, value, into)
		}
	}
	return known
}

// readMapping reads a mapping by its keys, and reports whether it met no error.
// The example is for an author who wrote something else.
func readMapping[T any](d *decoder, n *yaml.Node, example string, keys []key[T], into *T) (pairs []pair, ok bool) {
	before := len(d.errs)
	pairs = d.mappingLike(n, example)
	readKeys(d, pairs, keys, into)
	return pairs, len(d.errs) == before
}

// anyMapping is the example of a mapping where there is no better one.
const anyMapping = "key: value"

// pair is one key and value of a mapping.
type pair struct {
	name       string
	key, value *yaml.Node
}

func find(pairs []pair, name string) *yaml.Node {
	return lists.Find(pairs, func(p pair) bool { return p.name == name }).value
}

// mapping returns the pairs of n, with those merged in by << after its own.
// An empty value counts as an empty mapping.
func (d *decoder) mapping(n *yaml.Node) []pair { return d.mappingLike(n, anyMapping) }

// mappingLike is mapping with an example for the author who wrote something else.
func (d *decoder) mappingLike(n *yaml.Node, example string) []pair {
	if n.Kind != yaml.MappingNode && !isNull(n) {
		d.errorf(n, "expected keys and values, not %s; %s", describe(n), mappingAdvice(n, example))
		return nil
	}
	var pairs, merged []pair
	seen := map[string]*yaml.Node{}
	for i := 0; i < len(n.Content); i += 2 {
		p := pair{norm.NFC.String(n.Content[i].Value), n.Content[i], n.Content[i+1]}
		switch earlier := seen[p.name]; {
		case p.key.Tag == "!!merge":
			for _, source := range d.items(p.value) {
				merged = append(merged, d.mapping(source)...)
			}
		case p.key.Kind != yaml.ScalarNode:
			d.errorf(p.key, "a key must be a plain name; put text that starts with {{ or [ in quotes")
		case earlier != nil:
			d.errorf(p.key, "%q is here twice; the first is on line %d", p.name, earlier.Line)
		case n.Style == yaml.FlowStyle && isNull(p.value) && p.value.Value == "" && i > 0:
			d.errorf(n.Content[i-1], "inside { }, a comma ends the value before %q; put the whole value in quotes", p.name)
			return nil
		default:
			seen[p.name], pairs = p.key, append(pairs, p)
		}
	}
	for _, p := range merged {
		if seen[p.name] == nil {
			seen[p.name], pairs = p.key, append(pairs, p)
		}
	}
	return pairs
}

// items returns the items of a list. Anything else counts as a list of one.
func (d *decoder) items(n *yaml.Node) []*yaml.Node {
	switch {
	case isNull(n):
		return nil
	case n.Kind != yaml.SequenceNode:
		return []*yaml.Node{n}
	case n.Style == yaml.FlowStyle:
		d.checkCommas(n.Content)
	}
	return n.Content
}

// checkCommas refuses a list that commas have cut where its author did not mean
// them to: in [25,263, 1,200] or [f(a, b)].
func (d *decoder) checkCommas(items []*yaml.Node) {
	var tight *yaml.Node // the first item that looks like the thousands of the next
	spaced := false
	for i, item := range items {
		if item.Style == 0 && strings.Count(item.Value, "(") > strings.Count(item.Value, ")") {
			d.errorf(item, "inside [ ], a comma ends the item %q; put the whole item in quotes", item.Value)
			return
		}
		if i == 0 || item.Kind != yaml.ScalarNode {
			continue
		}
		before := items[i-1]
		adjacent := item.Line == before.Line && item.Column == before.Column+len(before.Value)+1
		group, _, _ := strings.Cut(item.Value, ".")
		thousands := adjacent && len(group) == 3 && len(before.Value) <= 3 && strings.Trim(before.Value+group, "0123456789") == ""
		spaced = spaced || !adjacent || thousands && group[0] == '0'
		if thousands && tight == nil {
			tight = before
		}
	}
	if tight != nil && spaced {
		d.errorf(tight, "inside [ ], a comma starts a new number; leave out thousands separators or put such numbers in quotes, and put a space after each comma between numbers")
	}
}

func describe(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.MappingNode:
		return "keys and values"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case isNull(n) && n.Value == "":
		return "an empty value"
	}
	return strconv.Quote(english.Shorten(n.Value, 80))
}

// scalar returns a single value as it was typed, and whether n is one.
func (d *decoder) scalar(n *yaml.Node) (Text, bool) {
	text := Text{n.Value, d.at(n)}
	switch {
	case n.Kind != yaml.ScalarNode:
		d.errorf(n, "expected a single value, not %s; give just one, or put text that starts with { or [ in quotes", describe(n))
		return text, false
	case !strings.HasPrefix(n.Tag, "!!") && n.Tag != "":
		d.errorf(n, "YAML reads %s as a tag; put the whole value in quotes", n.Tag)
		return text, false
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		text.Line, text.Column = n.Line+1, 0
	}
	return text, true
}

// text reads a name or a label.
func (d *decoder) text(n *yaml.Node) Text {
	text, _ := d.scalar(n)
	text.Value = norm.NFC.String(text.Value)
	return text
}

// prose reads text for readers, which may hold TeX.
func (d *decoder) prose(n *yaml.Node) Text {
	if n.Style == yaml.DoubleQuotedStyle {
		for i, part := range strings.Split(n.Value, "$") {
			if strings.ContainsAny(part, "\a\b\t\v\f\r\x1b") || i%2 == 1 && strings.Contains(part, "\nu") {
				d.errorf(n, `in double quotes a backslash starts an escape, so that \theta holds a tab; use single quotes`)
				break
			}
		}
	}
	return d.wholeText(n)
}

// wholeText reads a text in which "Trial #2" may be meant as it stands.
func (d *decoder) wholeText(n *yaml.Node) Text {
	if comment := n.LineComment; n.Style == 0 && len(comment) > 1 && unicode.IsDigit(rune(comment[1])) {
		d.errorf(n, "YAML takes %q for a comment and drops it; put the whole text in quotes, or a space after the #", comment)
	}
	return d.text(n)
}

func (d *decoder) texts(n *yaml.Node) []Text {
	return lists.Map(d.items(n), d.text)
}

func (d *decoder) strings(n *yaml.Node) []string { return Values(d.texts(n)) }

// choice reads one of a few words, in any letter case.
func (d *decoder) choice(n *yaml.Node, choices ...string) string {
	text, ok := d.scalar(n)
	if i := slices.IndexFunc(choices, func(c string) bool { return strings.EqualFold(c, text.Value) }); i >= 0 {
		return choices[i]
	}
	if ok {
		d.errorf(n, "%q is not a choice here%s", text.Value, nearest.Advice(text.Value, choices))
	}
	return ""
}

func (d *decoder) flag(n *yaml.Node) bool { return d.choice(n, "true", "false") == "true" }

// pairs reads a mapping of texts to texts.
func (d *decoder) pairs(n *yaml.Node) []Pair {
	return lists.Map(d.mapping(n), func(p pair) Pair { return Pair{d.text(p.key), d.wholeText(p.value)} })
}

// exactlyOne checks that a mapping has one of the names and no other.
func (d *decoder) exactlyOne(n *yaml.Node, pairs []pair, what string, names ...string) {
	given := lists.Filter(pairs, func(p pair) bool { return slices.Contains(names, p.name) })
	switch {
	case len(given) == 0:
		d.errorf(n, "%s needs one of the keys %s", what, strings.Join(names, ", "))
	case len(given) > 1:
		d.errorf(given[1].key, "%s has either %s or %s, not both", what, given[0].name, given[1].name)
	}
}

// errorsOf runs read, and returns the errors that it recorded.
func (d *decoder) errorsOf(read func()) error {
	before := len(d.errs)
	read()
	return d.errs[before:].Err()
}

// clean runs read, and reports whether it met no error.
func (d *decoder) clean(read func()) bool { return d.errorsOf(read) == nil }
