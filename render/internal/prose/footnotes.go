package prose

import (
	"maps"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"mkreport/render/document"
	"mkreport/render/internal/draft"
	"mkreport/render/internal/markup"
)

// footnote is a note's parsed blocks. It has a number once it is called.
type footnote struct {
	blocks ast.Node
	number int
	at     draft.Place // of its definition
}

// collectFootnotes takes the definitions out of a parsed passage.
func (b *Builder) collectFootnotes(parent ast.Node) {
	for node := parent.FirstChild(); node != nil && node.Type() == ast.TypeBlock; {
		next := node.NextSibling()
		b.collectFootnotes(node)
		switch n := node.(type) {
		case *extast.FootnoteList:
			parent.RemoveChild(parent, n)
		case *extast.Footnote:
			name := b.plain(n.Ref, false)
			if b.footnotes[name] != nil {
				b.Failf(b.filled.Place(n.Pos()), "the footnote [^%s] is defined twice; rename one", name)
			}
			b.footnotes[name] = &footnote{blocks: n, at: b.filled.Place(n.Pos())}
		}
		node = next
	}
}

// CheckFootnotes refuses each footnote that would be lost because nothing calls
// it. One that the report calls in a branch not taken, or in a comment, passes.
func (b *Builder) CheckFootnotes(report string) {
	mentions := map[string]int{}
	for _, rest := range strings.Split(report, "[^")[1:] {
		name, _, _ := strings.Cut(rest, "]")
		mentions[name]++
	}
	for _, name := range slices.Sorted(maps.Keys(b.footnotes)) {
		if note := b.footnotes[name]; note.number == 0 && mentions[name] == 1 {
			b.Failf(note.at, "nothing calls the footnote [^%s]; write [^%[1]s] where it belongs, or remove it", name)
		}
	}
}

// callFootnote numbers and converts a footnote where it is first called.
func (b *Builder) callFootnote(call *markup.Note) document.Node {
	at, name, defined := b.placeOf(call), b.plain([]byte(call.Label), false), &footnote{}
	if call.Label != "" {
		defined = b.footnotes[name]
	}
	if defined == nil {
		b.Failf(at, "the footnote [^%s] is not defined; add a line that begins with [^%[1]s]:", name)
		return nil
	}
	if defined.number > 0 {
		return &document.FootnoteCall{Place: at.InDocument(), Number: defined.number}
	}
	note := &document.Footnote{Place: at.InDocument(), Number: len(b.Page.Footnotes) + 1}
	b.Page.Footnotes, defined.number = append(b.Page.Footnotes, note), note.Number
	b.Nest(at, 1)
	defer b.Nest(at, -1)
	if defined.blocks != nil {
		note.Children = b.blocks(defined.blocks)
	} else {
		note.Children = []document.Node{document.Join(document.Paragraph, b.lineAt(call.Body.Start, call.Body.Stop))}
	}
	return &document.FootnoteCall{Place: note.Place, Number: note.Number, IsFirst: true}
}
