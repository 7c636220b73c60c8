// Package mention lists the numbers of a manuscript that look like results, each
// with its company: what it is called, the numbers that go with it, and the words
// around it.
package mention

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"iter"
	"math"
	"slices"
	"strings"

	"mkreport/internal/base/lists"
	"mkreport/internal/judge/findings"
	"mkreport/internal/paper/audit/quantity"
	"mkreport/internal/paper/flow"
	"mkreport/internal/paper/grid"
	"mkreport/stats/printed"
	"mkreport/stats/work"
)

// Passage is a paragraph or a table.
type Passage struct {
	Phrases []*Phrase
	Table   *flow.Table // nil for a paragraph
	Grid    *grid.Grid
	// IsSummary marks an abstract or conclusion, which repeats results from elsewhere.
	IsSummary bool
}

// Phrase is numbers that are typed as one result, such as an estimate with its
// interval and p-value, or those of one cell.
type Phrase struct {
	Mentions []*Mention
	Words    []Word
	// Line is its row in a table, and in a paragraph its own number.
	Line int
}

// longestPhrase is more numbers than one result has.
const longestPhrase = 32

// Link is how closely a number follows the one before it.
type Link uint8

// The links, loosest first.
const (
	Apart  Link = iota // in another sentence, or another row
	Clause             // in the same sentence
	Across             // in the next cell
	Close              // it qualifies the number before it, after a few words
	Tight              // and with none between
)

// Standing is how surely a number is one of the manuscript's own results.
type Standing uint8

// The standings, surest first.
const (
	Named      Standing = iota // it has a name such as "OR", or stands in a table
	Bare                       // it has decimals or a percent sign, or counts something
	Whole                      // it may be a count, or a constant of the design
	Variant                    // it is of an analysis beside the main one, which may lie close to that and not be at hand
	Background                 // it is told of other work, of a plan, or roughly
	Constant                   // it is known to be no result
)

// Mention is one typed number.
type Mention struct {
	printed.Number
	quantity.Name
	Link     Link
	Standing Standing
	// Slot is equal for the numbers of a passage that play the same part in different lines.
	Slot Slot
	// What the words say of its scale: that it is a percentage, that it is a ratio,
	// and which way it points, so that it may lack its sign.
	InPercent, IsRatio, HasDirection bool
	IsDecrease                       bool    // its own clause says so
	Units                            float64 // the 10 of "per 10 years", or 0
	Wording                          Wording
	// Restates marks a ratio that the number before it puts into words, as in "41% lower (HR 0.59)".
	Restates bool

	Text       string // as typed
	Context    string // the words or the cell around it
	Start, End int    // its bytes in the running text, or in its cell
	Cell       *grid.Cell
	Place      flow.Place
	Last       int // the offset of its last character in a Word file
	Within     findings.Within
}

// IsComputed reports whether a number of a study's report came from its results. Those of an equation are mostly constants.
func (m *Mention) IsComputed() bool { return !m.Place.IsTyped && !m.Place.InEquation }

// Compare orders the numbers of a passage as they are typed.
func Compare(a, b *Mention) int {
	if a.Cell == nil || b.Cell == nil {
		return a.Start - b.Start
	}
	return cmp.Or(a.Cell.Row-b.Cell.Row, a.Cell.Column-b.Cell.Column, a.Start-b.Start)
}

// Wording is the same for a number in two copies of a sentence or table, whatever its digits.
type Wording struct {
	Words uint64 // a hash of them
	Index int    // among the numbers of the sentence or cell
}

// Slot is a column of a table or a sentence of a paragraph, and a place among the numbers there.
type Slot struct {
	Column, Part int
	Kind         quantity.Kind
}

// Find returns the passages of a manuscript that have numbers, in order.
func Find(text *flow.Flow) []*Passage {
	var readers []func() *Passage
	tables := text.Tables
	addTablesBefore := func(offset int) {
		for ; len(tables) > 0 && tables[0].Start <= offset; tables = tables[1:] {
			table := &tables[0]
			readers = append(readers, func() *Passage { return inTable(text, table) })
		}
	}
	next := 0
	for paragraph := range strings.SplitSeq(text.Text, "\n\n") {
		start := next
		addTablesBefore(start)
		if part := partOf(text.Section(start)); part != references && strings.ContainsAny(paragraph, "0123456789") && !IsTitle(text, start, paragraph) {
			readers = append(readers, func() *Passage { return inParagraph(text, start, paragraph, part) })
		}
		next += len(paragraph) + len("\n\n")
	}
	addTablesBefore(math.MaxInt)
	passages := make([]*Passage, len(readers))
	work.Do(len(readers), func(i int) { passages[i] = readers[i]() })
	return slices.DeleteFunc(passages, func(p *Passage) bool { return len(p.Phrases) == 0 })
}

// Phrases yields the phrases of some passages in order.
func Phrases(passages []*Passage) iter.Seq[*Phrase] {
	return func(yield func(*Phrase) bool) {
		for _, p := range passages {
			for _, phrase := range p.Phrases {
				if !yield(phrase) {
					return
				}
			}
		}
	}
}

// IsTitle reports whether the paragraph at an offset is the title of a section.
func IsTitle(text *flow.Flow, start int, paragraph string) bool {
	titles := text.Section(start)
	return len(titles) > 0 && (start == 0 || !slices.Equal(text.Section(start-1), titles)) && len(paragraph) < 2*len(titles[len(titles)-1])+8
}

// part is the job of a section.
type part uint8

const (
	results part = iota
	summary
	setting // an introduction or the methods
	discussion
	references
)

// isAway reports whether a section tells of other work as much as of its own results.
func (p part) isAway() bool { return p == setting || p == discussion }

// longestTitle is how many bytes of a title or caption describe the numbers under it.
const longestTitle = 400

func partOf(titles []string) part {
	for i, title := range titles {
		words := strings.Fields(strings.ToLower(strings.TrimLeft(head(title, longestTitle), "0123456789. ")))
		if len(words) == 0 || len(words) > 4 && i == 0 {
			continue // the paper's own title
		}
		switch strings.Trim(words[0], ":.") {
		case "results", "findings":
			return results
		case "abstract", "summary", "highlights", "conclusion", "conclusions":
			return summary
		case "introduction", "background", "method", "methods", "materials", "literature":
			return setting
		case "discussion":
			return discussion
		case "references", "bibliography", "acknowledgements", "acknowledgments", "funding", "provenance":
			return references
		}
	}
	return results
}

// wordingOf hashes the words of some texts, without their spaces and punctuation.
func wordingOf(texts ...string) uint64 {
	hash := fnv.New64a()
	for _, text := range texts {
		fmt.Fprint(hash, strings.Join(quantity.Words(text), ""), "#")
	}
	return hash.Sum64()
}

// finish gives a phrase's numbers what they share. Degrees of freedom, and any N among them, go after
// the rest of their test, since output often keeps them apart from it.
func (p *Phrase) finish() {
	links := lists.Map(p.Mentions, func(m *Mention) Link { return m.Link })
	for i := len(p.Mentions) - 2; i >= 0; i-- {
		isDegrees := p.Mentions[i].Kind == quantity.DF || i > 0 && p.Mentions[i].Symbol == "n" && p.Mentions[i-1].Kind == quantity.DF
		for at := i; isDegrees && at+1 < len(p.Mentions) && p.Mentions[at+1].Kind != quantity.DF && p.Mentions[at+1].Kind.Follows(); at++ {
			p.Mentions[at], p.Mentions[at+1] = p.Mentions[at+1], p.Mentions[at]
		}
	}
	head := p.Mentions[0]
	if head.Kind == quantity.Unknown && len(p.Mentions) > 1 && p.Mentions[1].Kind == quantity.SD {
		head.Kind = quantity.Mean
	}
	p.shareDirection()
	for i, m := range p.Mentions {
		m.Link, m.Slot.Part, m.Slot.Kind = links[i], i, m.Kind
		m.InPercent = m.InPercent || m.IsPercent()
		m.IsRatio = m.IsRatio || m.Kind == quantity.Ratio
		if i > 0 && (m.Kind.IsEnd() || m.Kind.IsSpread()) {
			m.InPercent, m.IsRatio, m.Units = m.InPercent || head.InPercent, head.IsRatio, head.Units
		}
		if head.Standing >= Variant {
			m.Standing = max(m.Standing, head.Standing)
		} else if m.Kind.Follows() && m.Kind != quantity.From && m.Kind != quantity.To {
			head.Standing = Named
		}
	}
}
