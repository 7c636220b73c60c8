package render

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"mkreport/render/internal/markup"
	"mkreport/render/tex"
)

// texSource is a formula with its values put in.
type texSource struct {
	tape
	// inText has an entry for each open brace: whether it holds text, as \text{…} does.
	inText []bool
}

func (s *texSource) isInText() bool { return len(s.inText) > 0 && s.inText[len(s.inText)-1] }

// track follows the braces of typed TeX, before it is written.
func (s *texSource) track(typed []byte) {
	for i := 0; i < len(typed); i++ {
		switch last := len(s.inText) - 1; {
		case typed[i] == '\\':
			i++
		case typed[i] == '{':
			s.inText = append(s.inText, s.isInText() || endsInTextCommand(typed[:i]))
		case typed[i] == '}' && last >= 0:
			s.inText = s.inText[:last]
		case typed[i] == '$' && last >= 0:
			s.inText[last] = !s.inText[last]
		}
	}
}

func endsInTextCommand(typed []byte) bool {
	typed = bytes.TrimRight(typed, " ")
	before := bytes.TrimRight(typed, "abcdefghijklmnopqrstuvwxyz")
	name := string(typed[len(before):])
	return bytes.HasSuffix(before, []byte(`\`)) &&
		(strings.HasPrefix(name, "text") && name != "textstyle" && name != "textcolor" || name == "mbox" || name == "tag")
}

// guarded puts a number in parentheses where its sign or its power of ten would
// otherwise change the formula: in -2.5^2, 3 - -2.5 and 1/5 × 10^22.
func guarded(before []byte, number phrase, after []byte) phrase {
	before, after = bytes.TrimRight(before, " \n"), bytes.TrimLeft(after, " \n")
	follows := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return bytes.HasSuffix(before, []byte(sign)) })
	}
	negative, product := strings.HasPrefix(number.tex, "-"), strings.Contains(number.tex, `\times`)
	raised := bytes.HasPrefix(after, []byte("^")) && !follows("_") || bytes.HasPrefix(after, []byte("!"))
	if number.symbol == "" && (raised && (negative || strings.Contains(number.tex, "^")) ||
		negative && follows("+", "-", "/", `\times`, `\cdot`, `\pm`) || product && follows("/", `\div`)) {
		number.tex = "(" + number.tex + ")"
	}
	return number
}

func (c *composer) resolveMath(math *markup.Math, inLink bool) ast.Node {
	var filled texSource
	node, at, isSound := &formula{isDisplayed: math.Display}, c.tape.place(math.Pos()), true
	var held *slot // a value waits for what follows it, which may call for parentheses
	release := func(next []byte) {
		if held != nil {
			filled.write(builtIn(held.at, guarded(filled.text, held.printed(), next).inTeX(filled.isInText())))
		}
		held = nil
	}
	for _, line := range math.TeX {
		c.eachPiece(c.tape.text[line.Start:line.Stop], func(offset int, typed []byte) {
			from := markAt(c.tape.marks, line.Start+offset)
			release(typed)
			filled.track(typed)
			filled.write(passage{text: string(typed), at: from.place(line.Start + offset), pinned: from.from.pinned})
		}, func(value slot) {
			isSound = isSound && !value.failed
			node.source = node.source.and(c.trace(value.term))
			release(nil)
			held = &value
		})
	}
	release(nil)
	node.tex = string(filled.text)
	c.spend(at, 200*float64(len(node.tex)))
	converted, err := c.math.Convert(node.tex, math.Display)
	if mistake, ok := errors.AsType[*tex.Error](err); ok && isSound {
		c.failf(filled.place(mistake.Offset), "%s", mistake.Message)
	}
	node.mathML, node.text = converted.MathML, converted.Text
	c.grow(at, len(node.mathML))
	c.spend(at, 20*float64(len(node.mathML)))
	if inLink {
		node.source = source{}
	}
	if math.Display {
		c.numberEquation(node, converted, cmp.Or(c.labelOf(math), label{at: at, id: converted.Label}))
	}
	return node
}

// numberEquation numbers an equation that has a label or a tag.
func (c *composer) numberEquation(node *formula, converted tex.Math, named label) {
	node.number = converted.Tag
	if named.id == "" {
		return
	}
	if node.number == "" {
		c.counts[equationKind]++
		node.number = strconv.Itoa(c.counts[equationKind])
	}
	node.id = c.declare(equationKind, named, &node.number)
}
