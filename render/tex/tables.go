package tex

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
)

// command reads its arguments and returns its atom, or nil if it shows nothing.
type command func(p *parser, t token) *node

// vocabulary indexes the tables of symbols.go and commands.go by token.
type vocabulary struct {
	commands   map[string]command
	macros     map[string]macro
	delimiters map[string]string
	text       map[string]string
	accents    map[rune]string // from combining to spacing
}

var (
	builtin     vocabulary
	builtinOnce sync.Once
)

func tables() *vocabulary {
	builtinOnce.Do(builtin.load)
	return &builtin
}

// pairs yields each command of a table, with its backslash, and its character.
// A character with no command is its own token.
func pairs(table string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		fields := strings.Fields(table)
		for i := 0; i < len(fields); i += 2 {
			name, character := `\`+fields[i], fields[i+1]
			if name == `\_` {
				name = character
			}
			if !yield(name, character) {
				return
			}
		}
	}
}

// symbolTables gives the element that each table's characters become. Of two
// entries for a character that is typed directly, the first counts.
var symbolTables = []struct {
	table string
	node
}{
	{barSymbols, node{tag: "mo", attrs: rigid}},
	{openingSymbols, node{tag: "mo", attrs: rigid, class: opening}},
	{closingSymbols, node{tag: "mo", attrs: rigid, class: closing}},
	{tallRelationSymbols, node{tag: "mo", attrs: rigid, class: relation}},
	{relationSymbols, node{tag: "mo", class: relation}},
	{binarySymbols, node{tag: "mo", class: binary}},
	{ordinarySymbols, node{tag: "mi", attrs: unslanted}},
	{finalSymbols, node{tag: "mo", class: closing}},
	{punctuationSymbols, node{tag: "mo", class: punctuation}},
	{dotSymbols, node{tag: "mo", class: inner}},
	{sumSymbols, node{tag: "mo", attrs: ` movablelimits="false"`, class: operator, limits: stackedInDisplay}},
	{integralSymbols, node{tag: "mo", class: operator}},
}

func (v *vocabulary) load() {
	v.commands = make(map[string]command, 1024)
	v.delimiters = map[string]string{".": "", "<": "⟨", ">": "⟩"}
	v.text = maps.Collect(pairs(textSymbols))
	v.text[`\_`] = "_"
	v.loadSymbols()
	v.loadCommands()
	v.macros = map[string]macro{}
	for line := range strings.SplitSeq(builtinMacros, "\n") {
		name, body, _ := strings.Cut(line, " ")
		m := macro{body: tokenize(nil, body)}
		slices.Reverse(m.body)
		for i := range m.body {
			m.parameters = max(m.parameters, parameterAt(m.body, i))
		}
		v.macros[name] = m
	}
}

func (v *vocabulary) loadSymbols() {
	for name, letter := range pairs(letterSymbols) {
		v.commands[name] = func(p *parser, _ token) *node { return p.identifier(letter) }
	}
	for i := range symbolTables {
		group := &symbolTables[i]
		for name, character := range pairs(group.table) {
			v.commands[name] = symbol(&group.node, character)
			typed := !strings.ContainsAny(character, `\{}$&#`) && v.commands[character] == nil
			if typed {
				v.commands[character] = v.commands[name]
			}
			if group.attrs == rigid {
				v.delimiters[name] = character
				if typed {
					v.delimiters[character] = character
				}
			}
		}
	}
	v.commands[`\_`] = symbol(&node{tag: "mi"}, "_")
	v.commands[`\prime`] = symbol(&node{tag: "mo", attrs: primeForm}, "′")
	v.commands["'"] = v.commands[`\prime`]
	v.delimiters[`\mid`], v.delimiters[`\parallel`] = "|", "‖" // the font stretches only these
	v.commands["-"] = v.commands["−"]
	v.commands["*"] = v.commands["∗"]
}

func symbol(model *node, character string) command {
	return func(p *parser, _ token) *node {
		n := p.tree.add(*model)
		n.text = character
		return n
	}
}

// commandNames lists what a mistyped command may have meant.
func commandNames() []string {
	names := []string{`\right`, `\middle`, `\end`, `\over`, `\choose`, `\atop`, `\limits`, `\nolimits`, `\hline`}
	names = slices.AppendSeq(names, maps.Keys(tables().commands))
	names = slices.AppendSeq(names, maps.Keys(tables().macros))
	names = slices.DeleteFunc(names, func(name string) bool { return name[0] != '\\' })
	slices.Sort(names)
	slices.Reverse(names) // of equals the first is suggested: \theta before \Theta
	return names
}
