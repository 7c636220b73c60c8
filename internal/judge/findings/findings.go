// Package findings is the one output of checking, whether of a study's claims
// or of a scanned paper: a [Report] of entries, written as text, JSON, GitHub
// annotations or CSV.
package findings

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/english"
	"mkreport/internal/judge/verdict"
	"mkreport/stats/printed"
	"mkreport/stats/result"
)

// Entry is the verdict on one printed number or reported result.
type Entry struct {
	File  string `json:"file"`
	Line  int    `json:"line,omitempty"`
	Place string `json:"place,omitempty"` // "page 3", where a file has no lines
	Within
	Source  string `json:"source,omitempty"`  // where the number was printed, as a study cites it
	Subject string `json:"subject,omitempty"` // what the number is: a path, a formula or "p"
	Text    string `json:"text,omitempty"`    // the passage that holds a scanned result
	Printed string `json:"printed"`

	Computed result.Value `json:"computed"`
	// IsRounded means that Computed is known to no more digits than were printed.
	IsRounded bool `json:"-"`
	// Low and High bound the value over its inputs' rounding, if they have any.
	Low  result.Value `json:"low,omitzero"`
	High result.Value `json:"high,omitzero"`

	Verdict             verdict.Verdict `json:"verdict"`
	Working             string          `json:"working,omitempty"` // how the value was recomputed
	Known               string          `json:"known,omitempty"`   // why it is expected to differ
	Unexpected          bool            `json:"unexpected,omitempty"`
	SignificanceChanges bool            `json:"significance_changes,omitempty"`
	Severity            Severity        `json:"severity,omitzero"` // of a scanned result that differs
	// Weak means that the number was only bounded, as by its interval, and not recomputed.
	Weak  bool           `json:"weak,omitempty"`
	Hints []verdict.Hint `json:"hints,omitempty"`
}

// Within says where a person finds something in a paper.
type Within struct {
	Section string `json:"section,omitempty"`
	Table   string `json:"table,omitempty"`
	Row     string `json:"row,omitempty"`
	Column  string `json:"column,omitempty"`
}

// Directions words the place, as in `Table 2, row "Age", column "p"`. It may be empty.
func (w Within) Directions() string {
	text := w.Table
	if w.Table == "" && w.Section != "" {
		text = "under “" + w.Section + "”"
	}
	if w.Row != "" {
		text += ", row “" + w.Row + "”"
	}
	if w.Column != "" {
		text += ", column “" + w.Column + "”"
	}
	return text
}

// Severity grades a difference in a paper.
type Severity uint8

// The grades, least first.
const (
	LastDigit Severity = iota + 1
	Substantive
	ChangesConclusion
)

func (s Severity) String() string {
	return [...]string{"", "last digit", "substantive", "changes a conclusion"}[s]
}

// MarshalText writes the grade in words.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Gap is a number or a table that a scan did not check.
type Gap struct {
	File  string `json:"file"`
	Line  int    `json:"line,omitempty"`
	Place string `json:"place,omitempty"`
	Within
	// Text is the number as it is printed. It is empty for a whole table.
	Text   string `json:"text,omitempty"`
	Reason string `json:"reason"`
}

// Where gives the gap's file with its line or other place.
func (g *Gap) Where() string { return (&Entry{File: g.File, Line: g.Line, Place: g.Place}).Where() }

// Note is a remark that is no verdict, such as a doubt about an analysis or a
// file that could not be read.
type Note struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

// Report is all that one run found.
type Report struct {
	Entries []Entry
	Notes   []Note
	Gaps    []Gap
	Scanned *Scanned // nil unless papers were scanned
	Audited *Audited // nil unless a manuscript was audited
}

// Audited says what a manuscript was audited against.
type Audited struct {
	Results     int `json:"results"`
	ResultFiles int `json:"result_files"`
	Untraced    int `json:"untraced"` // numbers of the manuscript
}

// Scanned says how much a scan covered, so that an empty list is not taken to mean no errors.
type Scanned struct {
	Files           int `json:"files"`
	Unreadable      int `json:"unreadable"`
	Unchecked       int `json:"unchecked"` // p-values, and other numbers that fit no sure reading
	Tables          int `json:"tables"`    // that hold numbers, or could not be read
	UncheckedTables int `json:"unchecked_tables"`
}

// Summary counts a report's entries.
type Summary struct {
	printed.Tally
	SignificanceChanges int `json:"significance_changes,omitempty"`
	LastDigit           int `json:"last_digit,omitempty"`
	Weak                int `json:"weak,omitempty"`
	*Scanned
	*Audited
}

// Summary counts the entries.
func (r Report) Summary() Summary {
	s := Summary{Scanned: r.Scanned, Audited: r.Audited}
	for i := range r.Entries {
		e := &r.Entries[i]
		s.Add(e.Verdict, e.Unexpected)
		if e.SignificanceChanges {
			s.SignificanceChanges++
		}
		if e.Severity == LastDigit {
			s.LastDigit++
		}
		if e.Weak {
			s.Weak++
		}
	}
	return s
}

// String words the counts as one or two sentences.
func (s Summary) String() string {
	text := fmt.Sprintf("%d checked", s.Total())
	if s.Scanned != nil {
		text += " in " + english.Count(s.Files, "file")
	}
	text += fmt.Sprintf(": %s, %d consistent, %s", english.Count(s.Matches, "matches", "match"), s.Consistent, english.Count(s.Differs, "differs", "differ"))
	if s.Undecided > 0 {
		text += fmt.Sprintf(", %d undecided", s.Undecided)
	}
	var grades []string
	if s.SignificanceChanges > 0 {
		grades = append(grades, fmt.Sprintf("significance changes in %d", s.SignificanceChanges))
	}
	if s.LastDigit > 0 {
		grades = append(grades, fmt.Sprintf("%d only in the last digit", s.LastDigit))
	}
	if grades != nil {
		text += " (" + strings.Join(grades, "; ") + ")"
	}
	if s.Audited != nil {
		return text + fmt.Sprintf(". %s untraced, among %s in %s.", english.Count(s.Untraced, "other number is", "other numbers are"), english.Count(s.Results, "result"), english.Count(s.ResultFiles, "file"))
	}
	if s.Scanned == nil {
		return text + fmt.Sprintf("; %d unexpected.", s.Unexpected)
	}
	if s.Weak > 0 {
		text += ". " + english.Count(s.Weak, "check is", "checks are") + " weak"
	}
	text += ". " + english.Count(s.Unchecked, "other number")
	if s.UncheckedTables > 0 {
		text += fmt.Sprintf(" and %d of %s", s.UncheckedTables, english.Count(s.Tables, "table"))
	}
	text += " could not be checked."
	if s.Unreadable > 0 {
		text += " " + english.Count(s.Unreadable, "file") + " could not be read."
	}
	return text
}

// Writer writes a report in one format.
type Writer func(io.Writer, Report) error

// WriterFor returns the writer of the format "text", "json", "github" or "csv",
// or nil if there is no such format.
func WriterFor(format string) Writer {
	return map[string]Writer{"text": WriteText, "json": WriteJSON, "github": WriteGitHub, "csv": WriteCSV}[format]
}

// Where gives the entry's file with its line or other place.
func (e *Entry) Where() string {
	if e.Place != "" {
		return e.File + ", " + e.Place
	}
	return diag.Position{File: e.File, Line: e.Line}.String()
}

// Recomputed prints the computed value, and its range if it has one, in the
// notation of the printed number with one digit more.
func (e *Entry) Recomputed() string {
	if e.Verdict == verdict.Untraced {
		return ""
	}
	like := printed.Default
	if claimed, err := (printed.Notation{}).ParseReported(e.Printed); err == nil {
		like = claimed.Beside
		if e.IsRounded {
			like = claimed.Like
		}
	}
	show := func(v result.Value) string {
		if x, ok := v.Number(); ok && v.Kind() == result.KindNumber {
			return like(x).String()
		}
		return cmp.Or(v.String(), "undefined")
	}
	text := show(e.Computed)
	if low, high := show(e.Low), show(e.High); low != high && e.isUndefined() {
		return low + " to " + high
	} else if low != high {
		text += " (" + low + " to " + high + ")"
	}
	return text
}

// Comparison sets the printed number beside the computed one, if there is one.
func (e *Entry) Comparison() string {
	if e.Verdict == verdict.Untraced {
		return "printed " + e.Printed + ", for which no result is identified"
	}
	if e.Severity != 0 && e.isUndefined() {
		return e.Subject + " printed " + e.Printed
	}
	return "printed " + e.Printed + ", computed " + e.Recomputed()
}

// isUndefined reports whether nothing was recomputed, as for an estimate that is
// only placed in its interval.
func (e *Entry) isUndefined() bool {
	x, _ := e.Computed.Number()
	return x.IsNaN() || e.Computed.String() == ""
}

// Remarks returns the sentences that explain the verdict.
func (e *Entry) Remarks() []string {
	var remarks []string
	if e.Working != "" {
		remarks = append(remarks, e.Working)
	}
	if e.SignificanceChanges {
		remarks = append(remarks, "significance changes")
	} else if e.Severity != 0 {
		remarks = append(remarks, "severity: "+e.Severity.String())
	}
	switch {
	case e.Known != "" && e.Unexpected:
		remarks = append(remarks, "marked as known, but it no longer differs; remove `known`")
	case e.Known != "":
		remarks = append(remarks, "known: "+e.Known)
	}
	for _, hint := range e.Hints {
		remarks = append(remarks, "hint: "+hint.Text)
	}
	return remarks
}

// WorstFirst returns the entries that need attention, by severity and then in order.
func (r Report) WorstFirst() (entries []*Entry) {
	for i := range r.Entries {
		if r.Entries[i].needsAttention() && r.Entries[i].Verdict != verdict.Untraced {
			entries = append(entries, &r.Entries[i])
		}
	}
	slices.SortStableFunc(entries, func(a, b *Entry) int { return cmp.Compare(b.Severity, a.Severity) })
	return entries
}

// title says what was checked.
func (e *Entry) title() string {
	title := cmp.Or(e.Text, e.Subject)
	if e.Source == "" {
		return title
	}
	return strings.TrimSpace(title + " (" + e.Source + ")")
}
