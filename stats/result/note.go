package result

import (
	"fmt"
	"strings"

	"mkreport/internal/base/lists"
)

// Note tells of something doubtful or left out, in whole sentences of plain text.
type Note struct {
	// Text is for the reader. It reaches the page and the terminal.
	Text string
	// Advice says what the author can do about it. It reaches only the terminal.
	Advice string
	// Form is the format of Text, if it had one. Notes of one form differ only in their details.
	Form string
	// IsLegend marks a note that says what a result's numbers are of. Like a heading, it
	// stands only with a table or figure of them, and shows the labels that it names.
	IsLegend bool
}

// Notef returns a note with no advice.
func Notef(format string, args ...any) Note {
	return Note{Text: fmt.Sprintf(format, args...), Form: format}
}

// Advise returns n with advice for the author.
func (n Note) Advise(format string, args ...any) Note {
	n.Advice = fmt.Sprintf(format, args...)
	return n
}

// String returns the text and the advice.
func (n Note) String() string { return strings.TrimSpace(n.Text + " " + n.Advice) }

// Notes returns a note for each text.
func Notes(texts ...string) []Note {
	return lists.Map(texts, func(text string) Note { return Note{Text: text} })
}
