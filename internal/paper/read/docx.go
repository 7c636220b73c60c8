package read

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"mkreport/internal/files/office"
	"mkreport/render/document"
)

// readDOCX reads a Word document's body, footnotes and endnotes, with tracked
// changes accepted.
func readDOCX(ctx context.Context, b *builder, data []byte) error {
	file, err := office.Open(data, b.limits)
	if err != nil {
		return fmt.Errorf("this is not a DOCX file: %w; save it again as DOCX", err)
	}
	root, err := file.Related(ctx, "")
	if err != nil {
		return fmt.Errorf("this is not a DOCX file: %w", err)
	}
	main := root.OfType("officeDocument")
	links, err := file.Related(ctx, main)
	r := wordReader{builder: b, levels: map[string]int{}, calls: map[string]*document.FootnoteCall{}}
	if styles := links.OfType("styles"); styles != "" && err == nil {
		err = file.Walk(ctx, styles, r.readStyles)
	}
	for i, part := range []string{main, links.OfType("footnotes"), links.OfType("endnotes")} {
		if err == nil && (part != "" || i == 0) {
			r.inNotes = i > 0
			err = file.Walk(ctx, part, r.read)
		}
	}
	return err
}

type wordReader struct {
	*builder
	style   string         // that is being defined
	levels  map[string]int // of the styles that are headings
	calls   map[string]*document.FootnoteCall
	inNotes bool

	ends       []func() // what the end of each open element does
	skipped    int      // the depth within an element that is not part of the text
	paragraphs int      // so far, of those with text
	counted    bool     // the current paragraph is among them
	level      int      // of the current paragraph, if it is a heading
	inText     bool     // within w:t or m:t
	run        runStyle
	script     document.Role // that the last run left open

	openCell                  *document.Cell
	inEquation, followsSymbol bool // the last of an equation's runs ended in a letter
}

type runStyle struct {
	script         document.Role
	symbol, hidden bool
}

// readStyles finds the headings, whose names are in English in any language's Word.
func (r *wordReader) readStyles(t *office.Token) error {
	if t.Opens("style") {
		r.style = t.Attr("styleId")
	} else if level, ok := strings.CutPrefix(strings.ToLower(t.Attr("val")), "heading "); ok && t.Opens("name") {
		r.levels[r.style] = min(span(level), 9)
	}
	return nil
}

func (r *wordReader) read(t *office.Token) error {
	switch {
	case t.Kind == office.Start && len(r.ends) < deepest && r.skipped == 0 && !isUnseen(string(t.Name)):
		r.ends = append(r.ends, r.start(t))
	case t.Kind == office.Start:
		r.skipped++
	case t.Kind == office.End && r.skipped > 0:
		r.skipped--
	case t.Kind == office.End && len(r.ends) > 0:
		end := r.ends[len(r.ends)-1]
		r.ends = r.ends[:len(r.ends)-1]
		if end != nil {
			end()
		}
	case t.Kind == office.Text && r.inText && r.skipped == 0:
		// Word sets an operator apart by itself. Without a space, d−0.02 would be a name.
		subtracts := r.inEquation && r.followsSymbol && string(t.Text) == "−"
		if subtracts {
			r.write(" ")
		}
		r.characters(t, string(t.Text), r.run.symbol)
		if subtracts {
			r.write(" ")
		}
		last, _ := utf8.DecodeLastRune(t.Text)
		r.followsSymbol = unicode.IsLetter(last)
	}
	return nil
}

// isUnseen reports whether an element holds what is deleted, or a second copy.
func isUnseen(name string) bool {
	return name == "del" || name == "moveFrom" || name == "Fallback" || name == "tabs" || strings.HasSuffix(name, "Change")
}

// start does what a start tag stands for, and returns what its end does.
func (r *wordReader) start(e *office.Token) (end func()) {
	switch name := string(e.Name); name {
	case "p":
		return r.endWordParagraph
	case "pStyle":
		r.level = r.levels[e.Attr("val")]
	case "r":
		r.run = runStyle{}
	case "vertAlign":
		r.run.script = map[string]document.Role{"subscript": document.Subscript, "superscript": document.Superscript}[e.Attr("val")]
	case "rFonts":
		r.run.symbol = e.Attr("ascii") == "Symbol"
	case "vanish":
		r.run.hidden = isOn(e)
	case "t":
		r.inText = true
		return func() { r.inText = false }
	case "tab", "br", "cr":
		r.characters(e, " ", false)
	case "noBreakHyphen":
		r.characters(e, "-", false)
	case "sym":
		if code, err := strconv.ParseUint(e.Attr("char"), 16, 16); err == nil && e.Attr("font") == "Symbol" {
			r.characters(e, string(rune(code)), true)
		}
	case "oMath":
		r.inEquation, r.followsSymbol = true, false
		return func() { r.inEquation = false }
	case "sub":
		r.followsSymbol = false
		return r.openScript(document.Subscript)
	case "sup":
		r.followsSymbol = false
		return r.openScript(document.Superscript)
	case "den":
		r.write("/")
	case "d": // brackets in an equation, whose shape does not matter
		r.write("(")
		r.followsSymbol = false
		return func() { r.write(")") }
	case "footnoteReference", "endnoteReference":
		call := &document.FootnoteCall{Place: document.Place{Paragraph: r.paragraphs, Offset: e.From}, IsFirst: true}
		r.calls[strings.TrimSuffix(name, "Reference")+e.Attr("id")] = call
		r.add(call)
	case "footnote", "endnote":
		if e.Attr("type") != "" && e.Attr("type") != "normal" { // a separator
			return r.gather(func([]document.Node) {})
		}
		// A note is placed at its call, since Word allows no comment within it.
		r.place = document.Place{}
		if call := r.calls[name+e.Attr("id")]; call != nil {
			r.place, call.Number = call.Place, len(r.footnotes)+1
		}
		return r.footnote()
	default:
		return r.startInTable(e)
	}
	return nil
}

func isOn(e *office.Token) bool {
	return !slices.Contains([]string{"0", "false", "off"}, e.Attr("val"))
}

// merged marks a cell that continues the one above it, until its table ends.
const merged = -1

func (r *wordReader) startInTable(e *office.Token) (end func()) {
	if e.Opens("tbl") {
		r.place.Paragraph = r.paragraphs + 1
		table, end := r.table()
		return func() {
			table.Head, table.Body = mergeDown(table.Body, table.headRows)
			end()
		}
	}
	if len(r.tables) == 0 {
		return nil
	}
	switch table := r.tables[len(r.tables)-1]; string(e.Name) {
	case "tr":
		table.startRow()
	case "tblHeader":
		if isOn(e) && table.headRows == len(table.Body)-1 {
			table.headRows++
		}
	case "gridBefore":
		if e.Attr("val") != "0" {
			cell, end := r.cell(table)
			cell.ColSpan = span(e.Attr("val"))
			end()
		}
	case "tc":
		r.openCell, end = r.cell(table)
	case "gridSpan":
		if r.openCell != nil {
			r.openCell.ColSpan = span(e.Attr("val"))
		}
	case "vMerge":
		if r.openCell != nil && e.Attr("val") != "restart" {
			r.openCell.RowSpan = merged
		}
	}
	return end
}

// mergeDown turns the cells that continue the one above into its span. It parts
// the rows into a head and a body.
func mergeDown(rows []document.Row, headRows int) (head, body []document.Row) {
	above := map[int]*document.Cell{} // by column
	for r := range rows {
		column, kept := 0, rows[r].Cells[:0]
		for _, cell := range rows[r].Cells {
			if top := above[column]; cell.RowSpan == merged && top != nil {
				top.RowSpan++
			} else {
				cell.RowSpan = 1
				kept = append(kept, cell)
				above[column] = &kept[len(kept)-1]
			}
			column += max(cell.ColSpan, 1)
		}
		rows[r].Cells = kept
	}
	return rows[:headRows:headRows], rows[headRows:]
}

func (r *wordReader) endWordParagraph() {
	if r.level > 0 && len(r.open) > 0 && len(r.outer) == 0 {
		r.blocks[len(r.blocks)-1] = &document.Section{Place: r.open[0].Place, Level: r.level, Title: r.open[0]}
	}
	r.endParagraph()
	r.level, r.counted, r.script = 0, false, document.Run
}

func (r *wordReader) characters(t *office.Token, text string, symbolFont bool) {
	if r.run.hidden {
		return
	}
	if !r.inNotes {
		if !r.counted && strings.TrimSpace(text) != "" {
			r.counted = true
			r.paragraphs++
		}
		r.place = document.Place{Paragraph: r.paragraphs, Offset: t.From}
	}
	// Neighbouring runs of one script are joined, since Word splits them at will.
	if r.run.script != r.script {
		if r.script != document.Run {
			r.closeScript()
		}
		r.script = r.run.script
		if r.script != document.Run {
			r.openScript(r.script)
		}
	}
	r.write(strings.Map(func(c rune) rune {
		const privateUse = 0xF000 // Word keeps the Symbol font's codes from here
		if c&^0xFF == privateUse || symbolFont && c <= 0xFF {
			return fromSymbolFont(c & 0xFF)
		}
		return c
	}, text))
}

// fromSymbolFont returns the character at a code of Adobe's Symbol encoding,
// as far as results use it.
func fromSymbolFont(code rune) rune {
	if i := slices.Index([]rune("abcdeghlmnrstwCD-£³´±»×"), code); i >= 0 {
		return []rune("αβχδεγηλμνρστωΧΔ−≤≥×±≈⋅")[i]
	}
	return code
}
