package render

import (
	"slices"

	"mkreport/internal/base/lists"
	"mkreport/render/document"
	"mkreport/render/internal/draft"
	"mkreport/stats/result"
)

// remark is a note on one of the study's names.
type remark struct {
	name, text string
	isLegend   bool
}

func (r remark) paragraph(showsName bool) document.Node {
	paragraph := document.Join(document.Paragraph)
	if showsName {
		paragraph.Add(document.Verbatim(r.name), document.Plain(": "))
	}
	return paragraph.Add(document.Plain(r.text))
}

func (c *composer) notesOf(at draft.Place, name string) (notes []remark) {
	whole := c.lookup(at, name)
	var texts []result.Note
	if results := whole.value.Result(); results != nil {
		texts = slices.Clip(results.Notes)
	}
	for _, table := range tablesOf(whole) {
		texts = append(texts, table.value.Table().Notes...)
	}
	for _, note := range texts {
		c.Spend(at, float64(draft.ActionSteps+len(note.Text)))
		if note.Text != "" {
			notes = append(notes, remark{name, note.Text, note.IsLegend})
		}
	}
	return lists.Distinct(notes)
}

// takeNotes returns those notes on the names that the page does not show yet, which it now will.
func (c *composer) takeNotes(at draft.Place, names ...string) (notes []remark) {
	for _, name := range names {
		for _, note := range c.notesOf(at, name) {
			if !c.shownNotes[note] {
				c.shownNotes[note], notes = true, append(notes, note)
			}
		}
	}
	return notes
}

// takeOtherNotes takes all notes that the page does not show yet, but for legends, which explain nothing on their own.
func (c *composer) takeOtherNotes(at draft.Place) []remark {
	return lists.Filter(c.takeNotes(at, c.material.Study.Names()...), func(note remark) bool { return !note.isLegend })
}

// addNotesOn puts under a table or figure the notes, not yet shown, on the name that it draws on, if any.
func (c call) addNotesOn(f *document.Captioned, name string) {
	if name != "" {
		for _, note := range c.takeNotes(c.at, name) {
			f.AddNote(note.text)
		}
	}
}

// notes shows the notes on some names, or else all that are not shown yet.
func (c call) notes() (*term, error) {
	names, err := c.texts(c.args)
	if err != nil {
		return nil, err
	}
	return blockTerm(func() document.Node {
		if len(names) == 0 {
			return document.Join(document.Blocks, notesBox(c.takeOtherNotes(c.at), true))
		}
		var notes []remark
		for _, name := range names {
			c.takeNotes(c.at, name)
			notes = append(notes, c.notesOf(c.at, name)...)
		}
		return document.Join(document.Blocks, notesBox(notes, len(names) > 1))
	})
}

// notesBox returns a call-out of notes, or nil if there is none.
func notesBox(notes []remark, showsNames bool) document.Node {
	if len(notes) == 0 {
		return nil
	}
	box := &document.Callout{Tone: "note", Title: document.Plain("Notes on the results")}
	for _, note := range notes {
		box.Children = append(box.Children, note.paragraph(showsNames))
	}
	return box
}

// appendUnshown ends the body with the notes and unexpected verdicts that the author's text left out.
// Notes on how data were read go with the provenance.
func (c *composer) appendUnshown(body *document.Group) {
	var unshown []*Claim
	for _, claim := range c.allClaims() {
		if c.shownClaims[claim] == nil && tally([]*Claim{claim}).Unexpected > 0 {
			unshown = append(unshown, claim)
		}
	}
	if unshown != nil {
		body.Add(c.Unnumbered("Unexpected verdicts"), call{composer: c, at: c.start}.claimTables(unshown, defaultPresentation()))
	}
	var onResults []remark
	for _, note := range c.takeOtherNotes(c.start) {
		if c.analyses[note.name] == nil {
			c.Page.Provenance.Notes = append(c.Page.Provenance.Notes, note.paragraph(true))
		} else {
			onResults = append(onResults, note)
		}
	}
	body.Add(notesBox(onResults, true))
}
