package mention

import (
	"strings"

	"mkreport/internal/base/english"
	"mkreport/internal/judge/findings"
	"mkreport/internal/paper/audit/quantity"
	"mkreport/internal/paper/flow"
	"mkreport/internal/paper/prose"
)

func inParagraph(text *flow.Flow, start int, paragraph string, part part) *Passage {
	section := text.SectionName(start)
	p := &Passage{Phrases: (&textReader{text: paragraph, part: part}).read(), IsSummary: part == summary || part == discussion}
	for _, phrase := range p.Phrases {
		phrase.addSetting(paragraph, section)
		phrase.finish()
		for _, m := range phrase.Mentions {
			m.Context = contextOf(paragraph, m)
			m.Start, m.End = start+m.Start, start+m.End
			m.Place, m.Last, m.Within = text.Place(m.Start), text.Place(m.End-1).Offset, findings.Within{Section: section}
		}
	}
	return p
}

// contextOf returns a number with a few whole words on each side.
func contextOf(paragraph string, m *Mention) string {
	before, after := tail(paragraph[:m.Start], 32), head(paragraph[m.End:], 20)
	if len(before) < m.Start {
		before = before[strings.IndexByte(before, ' ')+1:]
	}
	if at := strings.LastIndexByte(after, ' '); at >= 0 && m.End+len(after) < len(paragraph) {
		after = after[:at]
	}
	return english.Shorten(before+paragraph[m.Start:m.End]+after, 2*flow.LongestName)
}

// textReader cuts running text into sentences, and their numbers into phrases.
type textReader struct {
	text    string
	part    part
	phrases []*Phrase
}

// InLine returns the phrases of a line or cell that stands alone.
func InLine(text string) []*Phrase { return (&textReader{text: text, part: results}).read() }

func (r *textReader) read() []*Phrase {
	numbers := withoutLabels(r.text, typedNumbers(r.text))
	start, line := 0, 0
	readTo := func(end int) {
		count := 0
		for count < len(numbers) && numbers[count].Start < end {
			count++
		}
		if count > 0 {
			r.readSentence(start, max(end, numbers[count-1].End), numbers[:count], line)
			end = max(end, numbers[count-1].End)
		}
		numbers, start, line = numbers[count:], max(start, end), line+1
	}
	for _, match := range sentenceEnd().FindAllStringIndex(r.text, -1) {
		if !abbreviated().MatchString(tail(r.text[:match[0]], 8)) {
			readTo(match[0] + 1)
		}
	}
	readTo(len(r.text))
	return r.phrases
}

func (r *textReader) readSentence(start, end int, numbers []prose.Typed, sentence int) {
	// gaps[i] is the text before number i, and the last that after them all.
	gaps := make([]string, len(numbers)+1)
	mentions := make([]*Mention, len(numbers))
	at := start
	for i, n := range numbers {
		gaps[i], at = r.text[min(at, n.Start):n.Start], n.End
		mentions[i] = &Mention{Number: n.Number, Text: onTheLine(r.text[n.Start:n.End]), Start: n.Start, End: n.End, Slot: Slot{Column: sentence}}
	}
	gaps[len(numbers)] = r.text[at:end]
	s := sentenceReader{gaps: gaps, mentions: mentions, models: make([]*Mention, len(mentions))}
	s.findPercentages()
	wording := wordingOf(gaps...)
	for i, m := range mentions {
		m.Wording = Wording{wording, i}
		others := s.name(i)
		m.Link = s.link(i, others)
		m.IsRatio = s.isMultiple(i)
		m.InPercent = m.InPercent || m.Kind == quantity.Estimate && points().MatchString(head(gaps[i+1], reach))
		if i > 0 && m.Kind == quantity.Ratio && !m.InPercent && opensBrackets().MatchString(gaps[i]) {
			restate(mentions[i-1], m)
		}
		if m.Link < Close {
			s.phrases, s.firsts = append(s.phrases, &Phrase{Line: len(r.phrases) + len(s.phrases)}), append(s.firsts, i)
		}
		phrase := s.phrases[len(s.phrases)-1]
		phrase.Mentions = append(phrase.Mentions, m)
		m.Standing = s.standing(i, r.part)
	}
	s.firsts = append(s.firsts, len(mentions))
	units := unitsIn(r.text[start:end])
	for i, phrase := range s.phrases {
		phrase.Mentions[0].Units = units
		if i > 0 {
			inherit(phrase, s.phrases[i-1])
		}
		s.addWords(i)
	}
	s.direct()
	s.weigh(r.text[start:end], r.part)
	r.phrases = append(r.phrases, s.phrases...)
}

// isSymbol reports whether the text before a number ends as "r =" does.
func isSymbol(before string) bool { return strings.Contains(tail(before, 3), "=") }

// restate ties a ratio to the number before its brackets, if that is a change in per cent.
func restate(change, ratio *Mention) {
	if change.InPercent && (change.Kind == quantity.Ratio || change.Kind == quantity.Estimate) {
		change.Kind, ratio.Restates = quantity.Ratio, true
	}
}

// lastClause drops the words before a comma, if a subject and its verb may follow that.
func lastClause(text string) string {
	for _, start := range [...]string{" while ", " whereas ", "; "} {
		text = text[max(0, strings.LastIndex(text, start)):]
	}
	if at := strings.LastIndex(text, ", "); at >= 0 && len(strings.Fields(text[at+1:])) > 1 && !strings.HasPrefix(text[at:], ", which") {
		return text[at:]
	}
	return text
}

// inherit names the estimate of a phrase after that of the one before it, if they go on alike.
func inherit(phrase, before *Phrase) {
	own, other := phrase.Mentions, before.Mentions
	// What counts something and has a range is a centre, as in "and 19 seizures (range 6 to 111)".
	isUnnamed := own[0].Kind == quantity.Unknown || own[0].Kind == quantity.Count && len(own) > 1 && (own[1].Kind.IsEnd() || own[1].Kind == quantity.SD)
	if isUnnamed && len(own) > 1 && len(other) > 1 && (own[1].Kind == other[1].Kind || own[1].Kind.IsSpread() && other[1].Kind.IsSpread()) {
		own[0].Name = other[0].Name
	}
}
