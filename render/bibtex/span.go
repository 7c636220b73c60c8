package bibtex

import "strings"

// Span is a run of text in one form. Nothing in it is escaped.
type Span struct {
	Text   string
	Italic bool
	Raised bool
	Math   bool   // Text is TeX that package tex converts
	Link   string // an http or https address
	Key    string // in a citation, the entry that the text stands for
}

// Plain returns the text of spans, with any math as its TeX.
func Plain(spans []Span) string {
	var text strings.Builder
	for _, span := range spans {
		text.WriteString(span.Text)
	}
	return text.String()
}

// phrase builds spans, merging neighbours of the same form.
type phrase struct {
	done []Span
	form Span // of the open span, without its text
	open []byte
}

func (p *phrase) add(spans ...Span) {
	for _, span := range spans {
		text := span.Text
		span.Text = ""
		if text == "" {
			continue
		}
		if span != p.form || span.Math {
			p.flush()
			p.form = span
		}
		p.open = append(p.open, text...)
	}
}

func (p *phrase) text(parts ...string) {
	for _, part := range parts {
		p.add(Span{Text: part})
	}
}

func (p *phrase) flush() {
	if len(p.open) > 0 {
		span := p.form
		span.Text, p.open = string(p.open), p.open[:0]
		p.done = append(p.done, span)
	}
}

func (p *phrase) spans() []Span {
	p.flush()
	return p.done
}

// sentence adds a space, the spans and a full stop, unless they are empty.
func (p *phrase) sentence(spans ...Span) {
	if Plain(spans) == "" {
		return
	}
	if len(p.open) > 0 {
		p.text(" ")
	}
	p.add(spans...)
	if p.form.Math || !strings.ContainsRune(".?!", rune(p.open[len(p.open)-1])) {
		p.text(".")
	}
}

// joined puts a separator between the parts that are not empty.
func joined(separator string, parts ...[]Span) []Span {
	var p phrase
	for _, part := range parts {
		if len(part) > 0 && len(p.open) > 0 {
			p.text(separator)
		}
		p.add(part...)
	}
	return p.spans()
}

// wrapped puts text around spans, unless there are none.
func wrapped(before string, spans []Span, after string) []Span {
	if len(spans) == 0 {
		return nil
	}
	return joined("", plain(before), spans, plain(after))
}

func plain(text string) []Span {
	if text == "" {
		return nil
	}
	return []Span{{Text: text}}
}

// emphasised sets spans in italic, and what was italic upright.
func emphasised(spans []Span) []Span {
	for i := range spans {
		spans[i].Italic = !spans[i].Italic && !spans[i].Math
	}
	return spans
}
