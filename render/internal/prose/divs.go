package prose

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"mkreport/internal/base/english"
	"mkreport/internal/base/nearest"
	"mkreport/render/document"
	"mkreport/render/internal/draft"
	"mkreport/render/internal/markup"
)

// statements are the kinds of theorem. Quarto knows one by the prefix of its label, and bookdown by its class.
var statements = []Kind{
	{"thm-", "Theorem"}, {"lem-", "Lemma"}, {"cor-", "Corollary"}, {"prp-", "Proposition"}, {"cnj-", "Conjecture"}, {"def-", "Definition"},
	{"exm-", "Example"}, {"exr-", "Exercise"}, {"hyp-", "Hypothesis"}, {"alg-", "Algorithm"}, {"sol-", "Solution"}, {"rem-", "Remark"},
}

// arguments are the classes of blocks that go with a theorem, and have no number.
var arguments = []string{"proof", "remark", "solution"}

// layoutClasses only arrange their content.
var layoutClasses = []string{"column", "columns", "center", "panel-tabset", "content-visible", "content-hidden"}

// div converts the blocks between two lines of colons. A class that means nothing
// here belongs to a style sheet of the author's, so its blocks are only set apart.
func (b *Builder) div(div ast.Node) document.Node {
	attributes, named, at := markup.AttributesOf(div), b.labelOf(div), b.placeOf(div)
	title := attributes.Values["title"] + attributes.Values["name"]
	if isHidden(attributes) {
		b.defineMacros(div)
		return nil
	}
	for _, class := range attributes.Classes {
		if slices.Contains(arguments, class) && !strings.HasPrefix(named.ID, class[:3]+"-") {
			return b.callout(div, "proof", b.anchor(named), english.Capitalised(class), title)
		}
		tones := strings.Fields("callout-" + strings.Join(markup.Tones, " callout-"))
		if tone := strings.TrimPrefix(strings.TrimPrefix(class, "rmd"), "callout-"); slices.Contains(markup.Tones, tone) {
			return b.callout(div, tone, b.anchor(named), "", title)
		} else if class == "callout" {
			return b.callout(div, markup.Tones[0], b.anchor(named), "", title)
		} else if _, isNear := nearest.Find(class, tones); isNear || strings.HasPrefix(class, "callout-") {
			b.Failf(at, "%s is no kind of call-out%s", class, nearest.Advice(class, tones))
		}
	}
	for _, kind := range statements {
		if strings.HasPrefix(named.ID, kind.prefix) || slices.Contains(attributes.Classes, strings.ToLower(kind.word)) {
			numbered := b.Number(kind, named, "")
			return b.callout(div, "theorem", numbered.ID, numbered.Label, title)
		}
	}
	if kind, _ := kindOfKey(named.ID); kind == Figure || kind == Table {
		return b.captionedDiv(div, kind)
	}
	group := &document.Group{Place: at.InDocument(), Role: document.Blocks, ID: b.anchor(named), Children: b.blocks(div)}
	if len(attributes.Classes) > 0 && !slices.Contains(layoutClasses, attributes.Classes[0]) {
		group.Children = []document.Node{document.Join(document.Quotation, group.Children...)}
	}
	return group
}

// isHidden reports whether Quarto would leave a div or span out of a web page, for which it knows no profile.
func isHidden(attributes markup.Attributes) bool {
	applies := true
	for key, value := range attributes.Values {
		holds := strings.HasSuffix(key, "-format") && strings.HasPrefix(value, "html")
		applies = applies && (!strings.HasPrefix(key, "when-") || holds) && (!strings.HasPrefix(key, "unless-") || !holds)
	}
	has := func(class string) bool { return slices.Contains(attributes.Classes, class) }
	return has("hidden") || has("content-hidden") && applies || has("content-visible") && !applies
}

// defineMacros reads the formulas of a hidden div that define macros, which is what such a div is often for.
func (b *Builder) defineMacros(div ast.Node) {
	_ = ast.Walk(div, func(node ast.Node, isEntering bool) (ast.WalkStatus, error) { // which never fails
		if math, ok := node.(*markup.Math); ok && isEntering {
			for _, line := range math.TeX {
				if source := string(line.Value(b.filled.Text)); strings.Contains(source, `\newcommand`) || strings.Contains(source, `\def`) || strings.Contains(source, `\Declare`) {
					b.formula(math, inLine)
					break
				}
			}
		}
		return ast.WalkContinue, nil
	})
}

// callout sets blocks apart. Its title is the one given or else a heading that opens
// them, and stands in parentheses after the name, if it has one such as "Theorem 2".
func (b *Builder) callout(body ast.Node, tone, id, name, given string) document.Node {
	at := b.placeOf(body)
	box := &document.Callout{Place: at.InDocument(), Tone: tone, ID: id}
	if strings.TrimSpace(given) != "" {
		var title draft.Buffer
		title.Write(draft.BuiltIn(at, given))
		box.Title = b.Line(title)
	} else if first, ok := body.FirstChild().(*ast.Heading); ok {
		box.Title = b.run(first, inLine)
		if box.ID == "" {
			box.ID = b.anchor(b.labelOf(first))
		}
		body.RemoveChild(body, first)
	}
	switch {
	case name != "" && box.Title != nil:
		box.Title = document.Join(document.Run, document.Plain(name+" ("), box.Title, document.Plain(")"))
	case name != "":
		box.Title = document.Plain(name)
	case box.Title == nil:
		box.Title = document.Plain(english.Capitalised(tone))
	}
	box.Children = b.blocks(body)
	return box
}

// captionedDiv numbers a div as a figure or table, with its last paragraph as the caption.
func (b *Builder) captionedDiv(div ast.Node, kind Kind) document.Node {
	captioned := b.Number(kind, b.labelOf(div), "")
	if last := div.LastChild(); ast.IsParagraph(last) && last.FirstChild() != nil && last.FirstChild().Kind() != ast.KindImage {
		captioned.Caption = b.run(last, inLine)
		div.RemoveChild(div, last)
	}
	// Its images are its panels, which take letters.
	outer := b.panels
	b.panels = &panels{of: strconv.Itoa(captioned.Number)}
	content := b.blocks(div)
	b.panels = outer
	if len(content) == 1 {
		switch only := content[0].(type) {
		case *document.Table:
			if only.Label == "" {
				only.Captioned = captioned
				return only
			}
		case *document.Group:
			if picture, ok := cmp.Or(only.Children...).(*document.Picture); ok && len(slices.DeleteFunc(slices.Clone(only.Children), isBlank)) == 1 {
				return &document.Figure{Place: only.Place, Captioned: captioned, Picture: picture}
			}
		}
	}
	caption := document.Join(document.Paragraph, document.Join(document.Strong, document.Plain(captioned.Label+".")), document.Plain(" "), captioned.Caption)
	return &document.Group{Place: b.placeOf(div).InDocument(), Role: document.Blocks, ID: captioned.ID, Children: append(content, caption)}
}

// panels letters the parts of one figure or table.
type panels struct {
	of    string // the number of the whole
	count int
}

// item converts an item of a lettered list, which keeps its marker as typed, or a definition.
func (b *Builder) item(item *markup.Item) document.Node {
	group := &document.Group{Place: b.placeOf(item).InDocument(), Role: document.Quotation, Children: b.blocks(item)}
	if item.Marker == "" {
		return group
	}
	group.Role = document.Blocks
	marker := document.Plain(item.Marker + "\u00a0")
	if first, ok := cmp.Or(group.Children...).(*document.Group); ok && first.Role == document.Paragraph {
		first.Children = slices.Insert(first.Children, 0, document.Node(marker))
	} else {
		group.Children = slices.Insert(group.Children, 0, document.Node(document.Join(document.Paragraph, marker)))
	}
	return group
}

// fencedCode converts a listing. What is meant to be run, or to go into the page as it stands, cannot be.
func (b *Builder) fencedCode(code *ast.FencedCodeBlock) document.Node {
	var info []byte
	if code.Info != nil {
		info = code.Info.Value(b.filled.Text)
	}
	attributes, isChunk := markup.InfoOf(info)
	at := b.placeOf(code)
	if isChunk {
		b.Failf(at, "%s; to print this chunk, take the braces off its language", runsNoCode)
	}
	if string(info) == "math" { // as GitHub writes a displayed formula
		math := &markup.Math{Display: true, TeX: code.Lines().Sliced(0, code.Lines().Len())}
		math.SetPos(code.Pos())
		return b.formula(math, inLine)
	}
	text := b.plainLines(code)
	if b.isRaw(at, attributes, text) {
		return nil
	}
	return &document.Listing{Place: at.InDocument(), Language: document.Slug(cmp.Or(attributes.Classes...)), Text: text}
}

const runsNoCode = "a report runs no code, so compute this in the study and print it with an action such as {{.name}}"

// isRaw reports whether code is raw content. That for LaTeX is no part of
// any page, as in Pandoc, and neither is that which holds only comments.
func (b *Builder) isRaw(at draft.Place, attributes markup.Attributes, code string) bool {
	format := attributes.Format
	if format == "" || format == "latex" || format == "tex" {
		return format != ""
	}
	if rest, _ := markup.HideComments(code); strings.Trim(rest, markup.Hidden+" \n") != "" {
		b.Failf(at, "a report cannot hold raw %s; write this in Markdown", format)
	}
	return true
}
