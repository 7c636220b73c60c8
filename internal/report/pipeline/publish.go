package pipeline

import (
	"cmp"
	"html"
	"slices"
	"strings"
	"sync"

	"mkreport/internal/base/lists"
	"mkreport/internal/report/engine"
	"mkreport/internal/report/method/catalogue"
	"mkreport/internal/report/privacy"
	"mkreport/internal/report/study"
	"mkreport/render"
	"mkreport/render/document"
	"mkreport/stats/result"
)

// publisher is the one gate between a page's values and the files that leave the machine.
type publisher struct {
	*engine.Evaluator
	page    *Page
	records privacy.Records
	// exposed holds the entries that rest on a private dataset, and personal those
	// of them that take its rows for single records.
	exposed, personal map[string]bool
	unseen            *privacy.Screen // set once the page is composed
}

func newPublisher(e *engine.Evaluator, page *Page) *publisher {
	p := &publisher{Evaluator: e, page: page, records: privacy.Records{Names: e.Spec.Names(), IsOwnWord: isOwnWord}}
	p.exposed = p.restingOnRecords(func(*study.Entry) bool { return false })
	p.personal = p.restingOnRecords(func(entry *study.Entry) bool {
		return entry.Analysis != nil && slices.ContainsFunc(entry.Analysis.Inputs, func(in *study.Input) bool { return in.Aggregate })
	})
	for _, field := range page.Values.Fields {
		if entry := e.Spec.Find(field.Name); entry.Data != nil && p.exposed[field.Name] {
			if table := e.AsRead(entry); table != nil {
				p.records.Sources = append(p.records.Sources, table)
			}
			for _, listed := range entry.Data.Levels {
				p.records.Levels = append(p.records.Levels, study.Values(listed.Items)...)
			}
			if field.Value.IsPrivate() {
				p.records.Derived = append(p.records.Derived, field.Value.Table())
			}
		}
	}
	if joined := e.JoinedLabels(privacy.FewestRecords); joined.Len() > 0 {
		p.records.Derived = append(p.records.Derived, joined)
	}
	return p
}

// restingOnRecords names the private datasets that were read, and all that uses
// them. The chain ends at a public dataset, and at an entry that is excepted.
func (p *publisher) restingOnRecords(isExcepted func(*study.Entry) bool) map[string]bool {
	rests := map[string]bool{}
	var visit func(*study.Entry) bool
	visit = func(entry *study.Entry) bool {
		if _, isVisited := rests[entry.Name]; !isVisited {
			rests[entry.Name] = false // which also ends a cycle
			isPublic := entry.Data != nil && entry.Data.Public || isExcepted(entry)
			rests[entry.Name] = !isPublic && (p.AsRead(entry) != nil || slices.ContainsFunc(entry.Uses, visit))
		}
		return rests[entry.Name]
	}
	for _, entry := range p.Spec.Entries {
		visit(entry)
	}
	return rests
}

// ownWords holds the words with which the methods declare their outputs and columns.
var ownWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for _, m := range catalogue.All() {
		for _, output := range m.Outputs {
			for word := range strings.FieldsFuncSeq(output.Name+" "+output.Doc, func(r rune) bool { return strings.ContainsRune(" ,;:`()", r) }) {
				words[word] = true
			}
		}
	}
	return words
})

func isOwnWord(name string) bool { return ownWords()[name] }

// valuesOf returns the values of some entries.
func (p *publisher) valuesOf(names map[string]bool) (values []result.Value) {
	for _, field := range p.page.Values.Fields {
		if names[field.Name] {
			values = append(values, field.Value)
		}
	}
	return values
}

// unasked is a study as the built-in report may show it.
type unasked struct {
	render.Study
	screen   *privacy.Screen
	screened map[string]result.Value
}

var withheldNote = result.Notef("Labels that cover fewer than %d records, and values that could identify one, are withheld.", privacy.FewestRecords)

// unasked returns the study without its rare labels and identifying values.
func (p *publisher) unasked(all render.Study) render.Study {
	var typed []string
	for _, entry := range p.Spec.Entries {
		typed = append(typed, entry.Typed...)
	}
	u := unasked{all, p.records.Telling(p.valuesOf(p.personal), typed), map[string]result.Value{}}
	for _, field := range p.page.Values.Fields {
		if !p.personal[field.Name] {
			continue
		}
		value := u.screen.Value(field.Value)
		if value == field.Value {
			continue
		}
		u.screened[field.Name] = value
		if r := value.Result(); r != nil {
			if !hidesPrinted(p.Spec.Find(field.Name), field.Value.Result(), r) {
				continue
			}
			r.Notes = append(r.Notes, withheldNote)
		} else if table := value.Table(); table != nil {
			table.Notes = append(table.Notes, withheldNote)
		}
		p.page.Masked = append(p.page.Masked, field.Name)
	}
	return u
}

// hidesPrinted reports whether a screen has changed a part of an analysis that its section prints.
func hidesPrinted(entry *study.Entry, before, after *result.Result) bool {
	return entry.Analysis != nil && slices.ContainsFunc(before.Fields, func(field result.Field) bool {
		m := entry.Analysis.Method
		screened, _ := after.Get(field.Name)
		return screened != field.Value && (field.Value.IsScalar() || m.Open || slices.Contains(m.Tables, field.Name))
	})
}

func (u unasked) Lookup(name string) (result.Value, error) {
	if value, ok := u.screened[name]; ok {
		return value, nil
	}
	return u.Study.Lookup(name)
}

func (u unasked) Trace(formula string) []render.Definition {
	definitions := u.Study.Trace(formula)
	for i := range definitions {
		definitions[i].Text = u.screen.Code(definitions[i].Text)
	}
	return definitions
}

// publish takes out of the page's notes, provenance, downloads and values each
// label and cell of a private dataset that the rest of the page does not show.
func (p *publisher) publish() {
	page, values := p.page, p.valuesOf(p.exposed)
	page.Published = page.Values
	if p.records.Sources == nil {
		return
	}
	remarks := slices.Concat(lists.Map(values, privacy.Remarks)...)
	for _, claim := range page.Claims {
		for _, c := range claim.Checks {
			for _, hint := range c.Hints {
				remarks = append(remarks, hint.Text)
			}
		}
	}
	slices.SortFunc(remarks, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	remarks = slices.DeleteFunc(slices.Compact(remarks), func(text string) bool { return text == "" })
	replacer := func(with func(string) string) *strings.Replacer {
		var pairs []string
		for _, text := range remarks {
			pairs = append(pairs, text, with(text))
		}
		return strings.NewReplacer(pairs...)
	}

	parts := partsOf(page.Document, p.exposed)
	shown := replacer(func(string) string { return "\n" }).Replace(page.Each.String() + "\n" + parts.shown.String())
	texts := slices.Clone(remarks)
	for _, code := range parts.code {
		texts = append(texts, *code)
	}
	p.unseen = p.records.Unseen(shown, values, texts)

	screenRemarks := replacer(p.unseen.Prose)
	for _, text := range parts.prose {
		*text = screenRemarks.Replace(*text)
	}
	for _, code := range parts.code {
		*code = p.unseen.Code(*code)
	}
	page.Published = new(result.Result)
	for _, field := range page.Values.Fields {
		value := field.Value
		if p.exposed[field.Name] {
			value = p.unseen.Value(value)
		}
		page.Withheld = append(page.Withheld, changedParts(field.Name, field.Value, value)...)
		page.Published.Add(field.Name, value)
	}
}

// changedParts returns the paths of the outputs, or else of the whole, from which a screen has taken something.
func changedParts(name string, before, after result.Value) (paths []string) {
	switch {
	case before == after:
	case before.Result() == nil:
		paths = []string{name}
	default:
		for _, field := range before.Result().Fields {
			if screened, _ := after.Result().Get(field.Name); screened != field.Value {
				paths = append(paths, name+"."+field.Name)
			}
		}
	}
	return paths
}

// download screens a table of one of the study's names. It is called when the page is written.
func (p *publisher) download(name string, table *result.Table) *result.Table {
	if !p.exposed[name] || p.unseen == nil {
		return table
	}
	screen := *p.unseen
	return screen.Value(table.Value()).Table()
}

// pageParts sorts the texts of a page by how a reader meets them.
type pageParts struct {
	shown strings.Builder // all that is in sight
	prose []*string       // the pieces of that, and the notes on the data
	code  []*string       // tooltips and definitions
}

func partsOf(page *document.Document, exposed map[string]bool) *pageParts {
	parts := &pageParts{}
	nodes := slices.Concat([]document.Node{page.Title, page.Subtitle, page.Abstract, page.Body}, page.Provenance.Notes)
	for _, note := range page.Footnotes {
		nodes = append(nodes, note)
	}
	for _, node := range nodes {
		document.Walk(node, parts.add)
	}
	for _, definition := range page.Provenance.Definitions {
		document.Walk(definition.Wording, func(node document.Node) bool {
			if text, ok := node.(*document.Text); ok && text.Style == document.Code && exposed[definition.Name] {
				parts.code = append(parts.code, &text.Text)
			}
			return true
		})
	}
	return parts
}

// addDrawn adds the words of a figure, which are the content of its SVG's text elements.
func (parts *pageParts) addDrawn(svg string) {
	for _, element := range strings.Split(svg, "<text")[1:] {
		element, _, _ = strings.Cut(element, "</text>")
		for piece := range strings.SplitSeq(element, "<") {
			_, words, _ := strings.Cut(piece, ">")
			parts.shown.WriteString(html.UnescapeString(words))
		}
		parts.shown.WriteString(" ") // a long label goes on in the next element
	}
}

func (parts *pageParts) add(node document.Node) bool {
	show := func(text *string) {
		parts.shown.WriteString(*text + "\n")
		parts.prose = append(parts.prose, text)
	}
	switch n := node.(type) {
	case *document.Text:
		show(&n.Text)
		parts.code = append(parts.code, &n.Source.Title)
	case *document.Math:
		show(&n.Text)
		parts.code = append(parts.code, &n.Source.Title)
	case *document.Figure:
		parts.code = append(parts.code, &n.Source.Title)
		if n.Picture.Drawing != nil {
			parts.addDrawn(string(n.Picture.Image.Content()))
		}
	case *document.Table:
		parts.code = append(parts.code, &n.Source.Title)
		for _, row := range slices.Concat(n.Head, n.Body) {
			for i := range row.Cells {
				show(&row.Cells[i].Text)
				document.Walk(row.Cells[i].Content, parts.add)
			}
		}
	}
	return true
}
