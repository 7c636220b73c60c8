package tables

import (
	"strings"

	"mkreport/internal/base/lazy"
	"mkreport/internal/base/lists"
	"mkreport/internal/base/scripts"
	"mkreport/internal/paper/flow"
	"mkreport/internal/paper/grid"
	"mkreport/internal/paper/reported"
	"mkreport/render/document"
)

// notes is what a table's caption and notes say.
type notes struct {
	text                                                   string // as printed
	plain                                                  string // as normal spells it
	words                                                  words
	remarks                                                reported.Remarks
	byMark                                                 map[string]reported.Remarks
	basis                                                  reported.Basis
	basisByMark                                            map[string]reported.Basis
	isOfCorrelations, hasMeansWithQuartiles, namesBrackets bool
	leavesOutLevels                                        bool      // from its tests
	sizes                                                  []float64 // each n that they state
}

// noteMark finds the mark that starts a note.
var noteMark = lazy.Regexp(`\^\{([^{}]{1,4})\}|([*†‡§¶#]+)|(?:^|\n)([a-h]) ?[: A-Z]|(?:^|\s)([` + scripts.RaisedDigits + `])`)

func notesOf(source *document.Table, g *grid.Grid) notes {
	lines := []string{flow.Line(source.Caption)}
	for _, note := range source.Notes {
		line := flow.Line(note.Text)
		if note.Mark != "" {
			line = "^{" + note.Mark + "}" + line
		}
		lines = append(lines, line)
	}
	for _, cell := range g.Notes {
		lines = append(lines, flow.Line(cell.Content))
	}
	if g.Width > 0 && g.Head != nil { // the heading of the labels may say "n (%)"
		for _, cell := range g.Head[0] {
			lines[0] += "; " + cell.Text
		}
	}
	const longest = 8000 // bytes, beyond any table's notes
	text := strings.NewReplacer("∗", "*", "⁎", "*").Replace(strings.Join(lines, "\n"))
	text = strings.ToValidUTF8(text[:min(len(text), longest)], "")
	n := notes{text: text, plain: normal(text), remarks: methodIn(text), byMark: map[string]reported.Remarks{}}
	n.words, n.namesBrackets = wordsIn(n.plain), has(n.plain, "parentheses|parenthesis|brackets")
	n.hasMeansWithQuartiles = has(n.plain, "geometric|mean ( iqr|means ( iqr|mean ( interquartile")
	n.isOfCorrelations = has(normal(lines[0]), "correlation|correlations|intercorrelations") && !has(n.plain, "partial|regression")
	n.leavesOutLevels = has(n.plain, "excluded from|omitted from|not included in")
	n.basis, n.basisByMark = basisIn(n.plain), map[string]reported.Basis{}
	n.sizes = lists.Map(groupSize().FindAllString(text, 8), sizeIn)
	matches := noteMark().FindAllStringSubmatchIndex(text, 100)
	for i, m := range matches {
		end := len(text)
		if i+1 < len(matches) {
			end = matches[i+1][0]
		}
		for group := 2; group < len(m); group += 2 {
			if m[group] >= 0 && m[0] >= len(lines[0]) && m[group+1] <= end {
				note, _, _ := strings.Cut(text[m[group+1]:end], "\n")
				n.byMark[text[m[group]:m[group+1]]] |= methodIn(note)
				n.basisByMark[text[m[group]:m[group+1]]] |= basisIn(normal(note))
			}
		}
	}
	return n
}

// calledBy returns what the notes that a cell calls say of the method.
func (n *notes) calledBy(cell *grid.Cell) (remarks reported.Remarks) {
	for _, mark := range cell.Marks {
		remarks |= n.byMark[mark]
	}
	// Raised digits stay in a cell's text, since they may be a power as well as the mark of a note.
	if raised := cell.Text[len(strings.TrimRight(cell.Text, scripts.RaisedDigits)):]; raised != "" {
		remarks |= n.byMark[raised] | n.byMark[strings.TrimSpace(normal(raised))]
	}
	return remarks
}
