package audit

import (
	"bufio"
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"mkreport/internal/judge/findings"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/flow"
	"mkreport/render/document"
)

//go:embed page.html
var pageSource string

// page is what the template shows.
type page struct {
	Path, Summary   string
	Notes           []findings.Note
	Wrong, Untraced []*listed
	Blocks          []block
}

// listed is a number of the manuscript with its verdict.
type listed struct {
	*findings.Entry
	ID          int
	ShortSource string // without the folder that all sources share
	start, end  int
}

// Sign tells the verdict without colour.
func (m *listed) Sign() string {
	return map[verdict.Verdict]string{verdict.Matches: "✓", verdict.Consistent: "≈", verdict.Differs: "✗", verdict.Untraced: "?"}[m.Verdict]
}

// run is some text, which is a number if Number is set.
type run struct {
	Text   string
	Number *listed
}

// block is a heading, a paragraph or a table, with the numbers that stand beside it.
type block struct {
	IsTitle bool
	Runs    []run
	Rows    [][]tableCell
	Numbers []*listed
}

type tableCell struct {
	*document.Cell
	IsHead bool
	Runs   []run
}

// WriteHTML writes one page, with no script. It lists the numbers that are wrong
// or untraced, and then shows the manuscript with each number's source beside it.
func (a *Audit) WriteHTML(w io.Writer) error {
	layout, err := template.New("page").Parse(pageSource)
	if err != nil {
		return err
	}
	p := page{Path: a.Path, Summary: a.Summary().String(), Notes: a.Notes}
	var inText []*listed
	inCells := map[*document.Cell][]*listed{}
	for i, m := range a.mentions {
		number := &listed{&a.Entries[i], i + 1, strings.TrimPrefix(a.Entries[i].Source, a.folder), m.Start, m.End}
		if m.Cell != nil {
			inCells[m.Cell.Cell] = append(inCells[m.Cell.Cell], number)
		} else {
			inText = append(inText, number)
		}
		switch number.Verdict {
		case verdict.Differs:
			p.Wrong = append(p.Wrong, number)
		case verdict.Untraced:
			p.Untraced = append(p.Untraced, number)
		}
	}
	slices.SortStableFunc(p.Wrong, func(x, y *listed) int { return cmp.Compare(y.Severity, x.Severity) })
	slices.SortStableFunc(p.Untraced, func(x, y *listed) int { return len(y.Hints) - len(x.Hints) })
	p.Blocks = blocksOf(a.text, inText, inCells)
	out := bufio.NewWriter(w)
	if err := layout.Execute(out, p); err != nil {
		return err
	}
	return out.Flush()
}

func blocksOf(text *flow.Flow, numbers []*listed, inCells map[*document.Cell][]*listed) (blocks []block) {
	tables := text.Tables
	// A table follows the paragraph of its caption.
	addTablesBefore := func(offset int) {
		for ; len(tables) > 0 && (tables[0].Start < offset || tables[0].Start == offset && tables[0].Caption == nil); tables = tables[1:] {
			blocks = append(blocks, tableBlock(tables[0].Table, inCells))
		}
	}
	start := 0
	for paragraph := range strings.SplitSeq(text.Text, "\n\n") {
		addTablesBefore(start)
		count := 0
		for count < len(numbers) && numbers[count].start < start+len(paragraph) {
			count++
		}
		b := block{IsTitle: mention.IsTitle(text, start, paragraph), Runs: runsOf(paragraph, start, numbers[:count]), Numbers: numbers[:count]}
		if len(tables) > 0 && tables[0].Start == start && tables[0].Label != "" && !strings.HasPrefix(paragraph, tables[0].Label) {
			b.Runs = slices.Insert(b.Runs, 0, run{Text: tables[0].Label + ". "})
		}
		if paragraph != "" {
			blocks = append(blocks, b)
		}
		numbers, start = numbers[count:], start+len(paragraph)+len("\n\n")
	}
	addTablesBefore(math.MaxInt)
	return blocks
}

func tableBlock(table *document.Table, inCells map[*document.Cell][]*listed) (b block) {
	for i, row := range slices.Concat(table.Head, table.Body) {
		cells := make([]tableCell, len(row.Cells))
		for c := range row.Cells {
			cell := &row.Cells[c]
			runs := append(runsOf(cell.Text, 0, inCells[cell]), run{Text: strings.Join(cell.Marks, "")})
			cells[c], b.Numbers = tableCell{cell, i < len(table.Head), runs}, append(b.Numbers, inCells[cell]...)
		}
		b.Rows = append(b.Rows, cells)
	}
	return b
}

// runsOf cuts text that starts at some offset around its numbers.
func runsOf(text string, offset int, numbers []*listed) (runs []run) {
	at := 0
	for _, n := range numbers {
		start, end := max(at, n.start-offset), max(at, n.end-offset)
		runs, at = append(runs, run{Text: text[at:start]}, run{text[start:end], n}), end
	}
	return append(runs, run{Text: text[at:]})
}
