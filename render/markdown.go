package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// markdownWriter writes the Markdown that GitHub and Pandoc read alike. It has
// no raw HTML, so references within the page are plain text.
type markdownWriter struct {
	folder string
	files  map[string][]byte
	macros map[string]string // the definitions so far, by command
}

// Markdown returns the page as Markdown, and the files that it shows or offers,
// by their relative paths under NAME_files/.
func (p *Page) Markdown() (text []byte, files map[string][]byte) {
	w := markdownWriter{folder: p.Name + "_files/", files: map[string][]byte{}, macros: map[string]string{}}
	blocks := []string{"# " + w.inline(p.title), w.inline(p.subtitle)}
	for _, author := range p.authors {
		blocks = append(blocks, w.inline(plainWords(strings.TrimSuffix(author.Name+", "+author.Affiliation, ", "))))
	}
	blocks = append(blocks, w.inline(plainWords(p.date)))
	if p.abstract != nil {
		blocks = append(blocks, indent("**Abstract**\n\n"+w.block(p.abstract), "> ", "> "))
	}
	blocks = append(blocks, p.Verdicts.String(), w.block(p.body))
	if p.references != nil {
		blocks = append(blocks, "## "+referencesTitle)
	}
	for _, work := range p.references {
		blocks = append(blocks, strings.TrimSpace(w.inline(plainWords(work.label))+" "+w.inline(work.text)))
	}
	blocks = append(blocks, "## "+provenanceTitle)
	for _, note := range p.dataNotes {
		blocks = append(blocks, w.block(note.paragraph(true)))
	}
	blocks = append(blocks, w.definitions(p.definitions), w.inline(plainWords(p.colophon())))
	var inputs []string
	for _, input := range p.inputs {
		inputs = append(inputs, "- "+codeSpan(input.Path)+": "+codeSpan(input.SHA256))
	}
	blocks = append(blocks, strings.Join(inputs, "\n"))
	for _, note := range p.footnotes {
		blocks = append(blocks, indent(w.block(note), fmt.Sprintf("[^%d]: ", note.number), "    "))
	}
	return []byte(joinBlocks(blocks) + "\n"), w.files
}

func (w *markdownWriter) definitions(definitions []definition) string {
	var items []string
	for _, defined := range definitions {
		line := holding(&run{}, codeWords(defined.Name), plainWords(". "), defined.wording())
		for _, offered := range defined.downloads {
			address := w.attach(&attachment{name: offered.fileName(), content: offered.csv()})
			holding(line, plainWords(" "), holding(&link{url: address}, plainWords(offered.fileName())))
		}
		items = append(items, "- "+w.inline(line))
	}
	return strings.Join(items, "\n")
}

func joinBlocks(blocks []string) string {
	return strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n\n")
}

// indent puts first before the first line of text, and rest before the others.
func indent(text, first, rest string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if lines[i] = first + line; line == "" {
			lines[i] = strings.TrimRight(first, " ")
		}
		first = rest
	}
	return strings.Join(lines, "\n")
}

func (w *markdownWriter) block(node ast.Node) string {
	switch n := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		return w.paragraph(node)
	case *ast.ThematicBreak:
		return "* * *"
	case *ast.Blockquote:
		return indent(joinBlocks(w.children(n)), "> ", "> ")
	case *ast.List:
		return w.list(n)
	case *heading:
		return strings.TrimSpace(strings.Repeat("#", min(n.level+1, 6))+" "+n.number) + " " + w.inline(n)
	case *listing:
		fence := "``" + fenceFor(n.text)
		return fence + n.language + "\n" + strings.TrimSuffix(n.text, "\n") + "\n" + fence
	case *callout:
		return indent(joinBlocks(append([]string{"**" + w.inline(n.title) + "**"}, w.children(n)...)), "> ", "> ")
	case *figure:
		// With its caption in the same paragraph, Pandoc does not print the description as another.
		return joinBlocks(append([]string{w.inline(n.picture) + "  \n" + w.caption(n.float)}, w.floatNotes(n.float)...))
	case *grid:
		return joinBlocks(append([]string{w.caption(n.float), w.grid(n)}, w.floatNotes(n.float)...))
	}
	return joinBlocks(w.children(node))
}

func (w *markdownWriter) children(parent ast.Node) (blocks []string) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		blocks = append(blocks, w.block(child))
	}
	return blocks
}

func (w *markdownWriter) list(list *ast.List) string {
	items := w.children(list)
	for i, item := range items {
		marker := string(list.Marker)
		if list.IsOrdered() {
			marker = strconv.Itoa(list.Start+i) + marker
		}
		items[i] = indent(item, marker+" ", strings.Repeat(" ", len(marker)+1))
	}
	if list.IsTight {
		return strings.Join(items, "\n")
	}
	return strings.Join(items, "\n\n")
}

func (w *markdownWriter) caption(f float) string {
	if f.name == "" {
		return ""
	}
	return strings.TrimSpace("**" + f.name + ".** " + w.inline(f.caption))
}

func (w *markdownWriter) floatNotes(f float) (blocks []string) {
	for _, note := range f.notes {
		blocks = append(blocks, strings.TrimSpace(marksText(strings.Fields(note.mark))+" "+w.inline(note.text)))
	}
	return blocks
}

func marksText(marks []string) string {
	if len(marks) == 0 {
		return ""
	}
	return `\[` + strings.Join(marks, ", ") + `\]`
}

// grid writes a pipe table. It has one row of headings, so those above are joined to it.
func (w *markdownWriter) grid(g *grid) string {
	head, rule := w.cells(g.head), make([]string, len(g.head))
	column := 0
	for i, above := range w.cells(g.groups) {
		for range g.groups[i].span {
			if above != "" && head[column] != "" {
				head[column] = above + ", " + strings.ToLower(head[column])
			}
			column++
		}
	}
	for i, align := range g.align {
		switch rule[i] = "--:"; align {
		case alignLeft:
			rule[i] = ":--"
		case "center":
			rule[i] = ":-:"
		}
	}
	lines := []string{strings.Join(head, " | "), strings.Join(rule, " | ")}
	for _, row := range g.rows {
		lines = append(lines, strings.Join(w.cells(row), " | "))
	}
	return "| " + strings.Join(lines, " |\n| ") + " |"
}

func (w *markdownWriter) cells(row []cell) []string {
	texts := make([]string, len(row))
	for i, c := range row {
		line := markdownLine{markdownWriter: w, inCell: true}
		if c.node != nil {
			line.node(c.node)
		} else {
			line.text(c.text)
		}
		texts[i] = strings.TrimSpace(string(line.out) + " " + marksText(c.marks))
	}
	return texts
}
