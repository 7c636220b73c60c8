package prose

import (
	"slices"
	"strings"

	"mkreport/internal/base/lazy"
	"mkreport/render/bibtex"
	"mkreport/render/document"
)

// quantityEnd matches text that ends in a number or its unit, where a superscript would read as a power.
var quantityEnd = lazy.Regexp(`(^|[^\pL\d-])\d+(\pZ?(\pL{1,2}|\pL+/\pL+))?$`)

// neighbours returns the nodes on each side of a citation in its line.
func (c citation) neighbours() (before, after []document.Node) {
	if nodes := c.line.Children; c.index < len(nodes) && nodes[c.index] == c.worded {
		return nodes[:c.index], nodes[c.index+1:]
	}
	return nil, nil
}

// takeStop takes a full stop or comma from the text that follows a citation, and returns it.
func (c citation) takeStop() (stop string) {
	if _, after := c.neighbours(); len(after) > 0 {
		if text, ok := after[0].(*document.Text); ok && text.Style == document.Words && strings.IndexAny(text.Text, ".,") == 0 {
			stop, text.Text = text.Text[:1], text.Text[1:]
		}
	}
	return stop
}

// closeUp takes away the space before a citation, and returns the nodes that then end the line.
func (c citation) closeUp() []document.Node {
	before, _ := c.neighbours()
	for ; len(before) > 0; before = before[:len(before)-1] {
		text, ok := before[len(before)-1].(*document.Text)
		if !ok || text.Style != document.Words {
			break
		}
		text.Text = strings.TrimRight(text.Text, " \n\u00a0")
		if text.Text != "" {
			break
		}
	}
	return before
}

// raise sets a citation whose numbers are superscripts: close to the word
// before it, and after any full stop or comma that the author typed behind it.
// lastRaised is the latest citation that ends in a superscript, if there is one.
func (c citation) raise(spans []bibtex.Span, lastRaised document.Node, onTheLine func() []bibtex.Span) []bibtex.Span {
	stop := c.takeStop()
	if first := slices.IndexFunc(spans, func(span bibtex.Span) bool { return span.Raised }); first > 0 {
		if strings.HasSuffix(spans[first-1].Text, stop) { // et al.
			return spans
		}
		return slices.Insert(spans, first, bibtex.Span{Text: stop})
	}
	const glance = 3 // nodes, which hold a number, a space and a unit
	before := c.closeUp()
	if len(before) == 0 {
		return append(spans, bibtex.Span{Text: stop})
	}
	last, ending := before[len(before)-1], document.PlainText(document.Join(document.Run, before[max(len(before)-glance, 0):]...))
	_, followsMath := last.(*document.Math)
	_, followsNote := last.(*document.FootnoteCall)
	switch {
	case followsNote || last == lastRaised:
		return slices.Concat([]bibtex.Span{{Text: ",", Raised: true}}, spans, []bibtex.Span{{Text: stop}})
	case stop == "" && (followsMath || quantityEnd().MatchString(ending)):
		return slices.Insert(onTheLine(), 0, bibtex.Span{Text: " "})
	}
	return slices.Insert(spans, 0, bibtex.Span{Text: stop})
}
