// Package scan checks papers. It joins the stages: package read makes a document
// of a file, packages prose and tables find its results, and package rules
// judges them.
package scan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/judge/findings"
	"mkreport/internal/paper/flow"
	"mkreport/internal/paper/grid"
	"mkreport/internal/paper/prose"
	"mkreport/internal/paper/reported"
	"mkreport/internal/paper/rules"
	"mkreport/internal/paper/tables"
	"mkreport/render/document"
	"mkreport/stats/work"
)

// DefaultAlpha is the customary level of significance.
const DefaultAlpha = 0.05

// Finding is the verdict on one result.
type Finding struct {
	findings.Entry
	Start, End int // the bytes of the running text that hold it, if it is there

	// Before and After are the words around a result in the text, and Cells is
	// the row around one in a table.
	Before, After string
	Cells         []Cell
	from, to      int // the offsets of its ends in a Word file
}

// Cell is a cell in the row of a finding.
type Cell struct {
	Heading, Text string
	IsMarked      bool
}

// Text checks the results in plain text, Markdown or LaTeX. It also counts the
// p-values that could not be checked. alpha is the level at which a change of
// significance is reported. The findings have no file or line.
func Text(text string, alpha float64) (found []Finding, unchecked int) {
	s := scanner{alpha: alpha}
	s.scanText(context.Background(), &flow.Flow{Text: text})
	return s.Results, len(s.Gaps)
}

// scanner gathers the outcome for one paper.
type scanner struct {
	File
	alpha float64
	paper tables.Paper
}

func (s *scanner) scan(ctx context.Context, d *document.Document) {
	text := flow.Of(d)
	s.paper.Said = s.scanText(ctx, text)
	for _, table := range text.Tables {
		if ctx.Err() == nil {
			s.scanTable(ctx, table, text.SectionName(table.Start))
		}
	}
}

func isAboutMethods(title string) bool {
	title = strings.ToLower(title)
	return strings.Contains(title, "method") || strings.Contains(title, "statistic") || strings.HasSuffix(title, "analysis") && len(title) < 20 || title == "analyses"
}

// scanText checks the running text, and returns what it says of the paper's methods.
func (s *scanner) scanText(ctx context.Context, text *flow.Flow) reported.Remarks {
	passages, general := prose.Results(ctx, text.Text, func(offset int) bool { return slices.ContainsFunc(text.Section(offset), isAboutMethods) })
	var ofSource reported.Remarks
	if text.Place(0).Page > 0 {
		ofSource = reported.MayLackSigns
	}
	// A PDF's sections are not known, but one of several pages is no excerpt.
	if text.HasSection(isAboutMethods) || text.Place(len(text.Text)).Page > 2 {
		ofSource |= reported.InPaper
	}
	for _, p := range passages {
		p.Allow(ofSource)
	}
	results := lists.Map(passages, func(p *prose.Passage) *reported.Result { return &p.Result })
	outcomes := rules.Text(results, s.alpha)
	// Each piece fills its own part of one list, which is then closed up.
	const pieceSize = 256
	all, pieces := make([]Finding, len(results)), make([]scanner, len(results)/pieceSize+1)
	work.Pieces(len(results), pieceSize, func(from, to int) {
		piece := &pieces[from/pieceSize]
		piece.Path, piece.Results = s.Path, all[from:from:to]
		for i := from; i < to; i++ {
			piece.addInText(outcomes[i], text, passages[i])
		}
	})
	s.Results = all[:0]
	for _, piece := range pieces {
		s.Results, s.Gaps = append(s.Results, piece.Results...), append(s.Gaps, piece.Gaps...)
	}
	return general | ofSource
}

func (s *scanner) addInText(outcome rules.Outcome, text *flow.Flow, p *prose.Passage) {
	f := Finding{Start: p.Start, End: p.End, from: text.Place(p.Start).Offset, to: text.Place(p.End - 1).Offset}
	if outcome.Entry != nil {
		f.Before, f.After = surroundings(text.Text, p.Start, p.End)
	}
	if outcome.Withheld != nil {
		outcome.Reason = cmp.Or(outcome.Reason, rules.Doubtful)
	}
	s.add(outcome, f, text.Place(p.Start), findings.Within{Section: text.SectionName(p.Start)}, flow.Readable(strings.Join(strings.Fields(text.Text[p.Start:p.End]), " ")))
}

// add records an outcome's finding and gap, whichever it has.
func (s *scanner) add(outcome rules.Outcome, f Finding, place flow.Place, within findings.Within, text string) {
	if outcome.Entry != nil {
		f.Entry = *outcome.Entry
		f.File, f.Line, f.Place, f.Within, f.Text = s.Path, place.Line, place.String(), within, text
		s.Results = append(s.Results, f)
	}
	if outcome.Reason != "" {
		s.Gaps = append(s.Gaps, findings.Gap{File: s.Path, Line: place.Line, Place: place.String(), Within: within, Text: text, Reason: string(outcome.Reason)})
	}
}

// The reasons for which a whole table is not checked.
const (
	noCells    = "its cells could not be read"
	noRelation = "no relation between its numbers was found"
)

func (s *scanner) scanTable(ctx context.Context, table flow.Table, section string) {
	found := s.paper.Read(ctx, table.Table)
	before := len(s.Results)
	results := slices.Concat(found.Results, found.Spelled)
	outcomes := slices.Concat(rules.Table(found.Results, s.alpha), rules.Text(found.Spelled, s.alpha))
	order := make([]int, len(results))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(results[a].Row-results[b].Row, results[a].Column-results[b].Column)
	})
	within := findings.Within{Section: section, Table: table.Name}
	for _, i := range order {
		// What looks like a table in a PDF may be a figure or a formula, unless it has a label.
		if o := &outcomes[i]; table.Page > 0 && table.Label == "" && o.Entry != nil && o.Entry.Unexpected {
			*o = rules.Outcome{}
			if results[i].P != nil {
				o.Reason = rules.Doubtful
			}
		}
		if o := outcomes[i]; o.Entry != nil {
			s.addInTable(rules.Outcome{Entry: o.Entry}, found.Grid, o.Cell, within)
		}
		if o := outcomes[i]; o.Reason != "" {
			s.addInTable(rules.Outcome{Reason: o.Reason}, found.Grid, results[i].P.Cell, within)
		}
		for _, cell := range outcomes[i].Withheld {
			s.addInTable(rules.Outcome{Reason: rules.Doubtful}, found.Grid, cell, within)
		}
	}
	isUnread := len(table.Head)+len(table.Body) == 0
	if !isUnread && !found.HasNumbers && len(s.Results) == before {
		return
	}
	s.Tables++
	if len(s.Results) == before {
		reason := rules.Reason(noRelation)
		if isUnread {
			reason = noCells
		}
		s.add(rules.Outcome{Reason: reason}, Finding{}, flow.Place{Place: table.Place}, within, "")
	}
}

func (s *scanner) addInTable(outcome rules.Outcome, g *grid.Grid, at reported.Cell, within findings.Within) {
	row := &g.Rows[at.Row]
	cell := row.Cells[at.Column]
	within.Row, within.Column = row.Name(), english.Shorten(row.Heading(at.Column), flow.LongestName)
	var f Finding
	if outcome.Entry != nil && outcome.Entry.Unexpected {
		content := flow.Within(cell.Content)
		f.from, f.to = content.Place(0).Offset, content.Place(len(strings.TrimRight(content.Text, " \n"))-1).Offset
		const reach = 8 // columns on each side
		for c, other := range row.Cells {
			if other.Column == c && other.Text != "" && (c == 0 || at.Column-reach <= c && c <= at.Column+reach) {
				f.Cells = append(f.Cells, Cell{english.Shorten(row.Heading(c), flow.LongestName), english.Shorten(other.Text, flow.LongestName) + strings.Join(other.Marks, ""), other == cell})
			}
		}
	}
	s.add(outcome, f, flow.Place{Place: cell.Place}, within, english.Shorten(cell.Text, 2*flow.LongestName)+strings.Repeat("*", strings.Count(strings.Join(cell.Marks, ""), "*")))
}

// surroundings returns the whole words near a passage, within its paragraph.
// They are copies, so that the paper itself can be freed.
func surroundings(text string, start, end int) (before, after string) {
	const reach = 200
	before, after = text[max(0, start-reach):start], text[end:min(len(text), end+reach/2)]
	if i := strings.LastIndex(before, "\n\n"); i >= 0 {
		before = before[i+2:]
	} else if start > reach {
		_, words, _ := strings.Cut(before, " ")
		before = "… " + words
	}
	if i := strings.Index(after, "\n\n"); i >= 0 {
		after = after[:i]
	} else if end+len(after) < len(text) {
		after = after[:strings.LastIndexByte(after, ' ')+1] + "…"
	}
	return strings.Clone(flow.Readable(before)), strings.Clone(flow.Readable(after))
}
