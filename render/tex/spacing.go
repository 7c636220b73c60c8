package tex

import (
	"math"
	"strconv"
	"strings"
)

// gaps is TeX's space between two atoms, in mu, by the classes of the left and
// the right one. A negative entry is left out in scripts.
var gaps = [glue][glue]int8{
	ordinary:    {0, 3, -4, -5, 0, 0, 0, -3},
	operator:    {3, 3, 0, -5, 0, 0, 0, -3},
	binary:      {-4, -4, 0, 0, -4, 0, 0, -4},
	relation:    {-5, -5, 0, 0, -5, 0, 0, -5},
	opening:     {},
	closing:     {0, 3, -4, -5, 0, 0, 0, -3},
	punctuation: {-3, -3, 0, -3, -3, -3, -3, -3},
	inner:       {-3, 3, -4, -5, -3, 0, -3, -3},
}

// gapAfter returns the space that follows atoms[i], in mu.
func gapAfter(atoms []*node, i int, inScript bool) int {
	if atoms[i].class == glue {
		return 0
	}
	for _, next := range atoms[i+1:] {
		if next.class == glue {
			continue
		}
		gap := int(gaps[atoms[i].class][next.class])
		if inScript {
			return max(gap, 0)
		}
		return max(gap, -gap)
	}
	return 0
}

// settleClasses makes a binary operator ordinary where it lacks an operand, as
// the minus of −x does. Beyond TeX, a bar in such a place opens, as in |−x|.
func settleClasses(atoms []*node) {
	previous := &node{class: opening}
	for _, atom := range atoms {
		afterOperand := previous.class == ordinary || previous.class == closing || previous.class == inner
		switch atom.class {
		case glue:
			continue
		case binary:
			if !afterOperand {
				atom.class = ordinary
			}
		case ordinary:
			if !afterOperand && previous.class != operator && (atom.text == "|" || atom.text == "‖") {
				atom.class = opening
			}
		case relation, closing, punctuation:
			if previous.class == binary {
				previous.class = ordinary
			}
		}
		previous = atom
	}
	if previous.class == binary {
		previous.class = ordinary
	}
}

const (
	widestSpace     = 20 * 18 // mu
	widestBackspace = 6       // thin spaces
)

// space makes glue. MathML Core has no negative width, so CSS steps back by thin spaces.
func (p *parser) space(mu float64) *node {
	if mu >= 0 {
		width := strconv.FormatFloat(math.Round(min(mu, widestSpace)/18*1000)/1000, 'f', -1, 64)
		return p.tree.add(node{tag: "mspace", attrs: ` width="` + width + `em"`, plain: " ", class: glue})
	}
	steps := make([]*node, int(min(math.Round(-mu/3), widestBackspace)))
	for i := range steps {
		steps[i] = p.tree.leaf("mspace", ` class="tex-back"`, "").as(glue)
	}
	return p.tree.element("mrow", "", steps...).core().as(glue)
}

// muPerUnit takes the type to be 10 pt.
var muPerUnit = map[string]float64{"mu": 1, "em": 18, "ex": 7.75, "pt": 1.8, "px": 1.35, "mm": 5.12, "cm": 51.2, "in": 130}

// length reads a number and a unit, and returns it in mu.
func length(text string) (float64, bool) {
	text = strings.ReplaceAll(text, " ", "")
	number := strings.TrimRight(text, "abcdefghijklmnopqrstuvwxyz")
	value, err := strconv.ParseFloat(number, 64)
	unit, ok := muPerUnit[text[len(number):]]
	return value * unit, ok && err == nil && math.Abs(value) < 1e6
}

// customSpace reads \hspace{1em} or \kern1em.
func (p *parser) customSpace(t token) *node {
	p.accept("*")
	var text string
	if p.peek().text == "{" {
		text = p.word(t)
	} else {
		const longest = 20
		for next := p.peek().text; len(text) < longest && len(next) == 1 && strings.ContainsAny(next, "+-.0123456789"); next = p.peek().text {
			text += p.take().text
		}
		text += p.take().text + p.take().text
	}
	mu, ok := length(text)
	if !ok {
		p.fail(t.at, "%s needs a length, such as 1em or 5pt", t.text)
		return nil
	}
	return p.space(mu)
}
