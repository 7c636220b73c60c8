package findings

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/english"
	"mkreport/internal/base/lists"
	"mkreport/internal/judge/verdict"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// WriteText writes a table of the entries, then the working of each that needs
// attention, the notes and the summary. A "!" marks what is unexpected,
// and a "~" a weak check. What fits in a paper's tables is only counted.
func WriteText(w io.Writer, r Report) error {
	out := bufio.NewWriter(w)
	if slices.ContainsFunc(r.Entries, func(e Entry) bool { return e.Table == "" || e.needsAttention() }) {
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "  verdict\tplace\tprinted\tcomputed\twhat")
		for _, rows := range tableRows(r.Entries) {
			fmt.Fprint(table, rows)
		}
		if err := table.Flush(); err != nil {
			return err
		}
		fmt.Fprintln(out)
	}
	if r.Audited == nil {
		writeCoverage(out, r)
	}
	for _, e := range r.WorstFirst() {
		fmt.Fprintf(out, "%s: %s\n    %s\n\n", Harmless(e.Where()), Harmless(e.title()), strings.Join(e.Explanation(), "\n    "))
	}
	for _, note := range r.Notes {
		fmt.Fprintln(out, Harmless(diag.Position{File: note.File, Line: note.Line}.String()+": note: "+note.Text))
	}
	fmt.Fprintln(out, r.Summary())
	return out.Flush()
}

// writeCoverage counts the checks in each table, and lists what was not checked.
// The numbers of one column or section share a line.
func writeCoverage(out io.Writer, r Report) {
	var lines []string
	for i, from, weak := 0, 0, 0; i < len(r.Entries); i++ {
		e := &r.Entries[i]
		if e.Weak {
			weak++
		}
		if i+1 == len(r.Entries) || r.Entries[i+1].Table != e.Table || r.Entries[i+1].File != e.File {
			if e.Table != "" {
				lines = append(lines, fmt.Sprintf("%s, %s: %d checked, %d of them weakly", e.File, e.Table, i+1-from, weak))
			}
			from, weak = i+1, 0
		}
	}
	first, texts := map[Gap]int{}, map[int][]string{}
	for _, g := range r.Gaps {
		key := Gap{File: g.File, Within: Within{Section: g.Section, Table: g.Table, Column: g.Column}, Reason: g.Reason}
		if _, ok := first[key]; !ok {
			first[key] = len(lines)
			lines = append(lines, strings.TrimSuffix(g.Where()+", "+key.Directions(), ", ")+": not checked, as "+g.Reason)
		}
		if g.Text != "" {
			texts[first[key]] = append(texts[first[key]], g.Text)
		}
	}
	for i, line := range lines {
		if texts[i] != nil {
			line += ": " + english.List(texts[i], 4)
		}
		fmt.Fprintln(out, Harmless(line))
	}
	if lines != nil {
		fmt.Fprintln(out)
	}
}

// tableRows returns the lines of the table in batches, which are made in parallel.
func tableRows(entries []Entry) []string {
	parts := slices.Collect(slices.Chunk(entries, 256))
	batches := make([]string, len(parts))
	work.Do(len(parts), func(part int) {
		var rows strings.Builder
		for i := range parts[part] {
			e, mark := &parts[part][i], " "
			switch {
			case e.Table != "" && !e.needsAttention():
				continue // writeCoverage counts these
			case e.Unexpected:
				mark = "!"
			case e.Weak:
				mark = "~"
			}
			fmt.Fprintf(&rows, "%s %s\t%s\t%s\t%s\t%s\n", mark, e.Verdict, Harmless(e.Where()), Harmless(e.Printed), Harmless(e.Recomputed()), Harmless(e.title()))
		}
		batches[part] = rows.String()
	})
	return batches
}

func (e *Entry) needsAttention() bool {
	return e.Unexpected || e.Verdict == verdict.Differs || e.Verdict == verdict.Undecided || e.Verdict == verdict.Untraced
}

// Explanation returns the verdict and its remarks, as harmless lines.
func (e *Entry) Explanation() []string {
	lines := append([]string{fmt.Sprintf("%s: %s", e.Verdict, e.Comparison())}, e.Remarks()...)
	if directions := e.Directions(); directions != "" {
		lines = append(lines, directions)
	}
	for i, line := range lines {
		lines[i] = Harmless(line)
	}
	return lines
}

// Harmless returns text as one line that cannot steer a terminal.
func Harmless(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// WriteJSON writes the entries as "claims", anything "unchecked", any "notes" and the "summary".
func WriteJSON(w io.Writer, r Report) error {
	if r.Entries == nil {
		r.Entries = []Entry{}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Claims  []Entry `json:"claims"`
		Gaps    []Gap   `json:"unchecked,omitempty"`
		Notes   []Note  `json:"notes,omitempty"`
		Summary Summary `json:"summary"`
	}{r.Entries, r.Gaps, r.Notes, r.Summary()})
}

// The escapes of a workflow command's message and of its properties.
var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// WriteGitHub writes GitHub Actions annotations: an error for each unexpected
// entry, a notice for a known or undecided one, and a warning for each note.
func WriteGitHub(w io.Writer, r Report) error {
	out := bufio.NewWriter(w)
	for i := range r.Entries {
		e, level := &r.Entries[i], "notice"
		if e.Unexpected {
			level = "error"
		}
		if e.needsAttention() {
			title := strings.TrimPrefix(e.Place+": "+e.title(), ": ")
			annotate(out, level, e.File, e.Line, Harmless(title)+"\n"+strings.Join(e.Explanation(), "\n"))
		}
	}
	for _, note := range r.Notes {
		annotate(out, "warning", note.File, note.Line, Harmless(note.Text))
	}
	fmt.Fprintln(out, r.Summary())
	return out.Flush()
}

// AnnotateErrors writes a GitHub Actions annotation for each error that err joins.
func AnnotateErrors(w io.Writer, err error) {
	var errs diag.List
	errs.Add(err)
	for _, err := range errs {
		at := diag.PositionOf(err)
		annotate(w, "error", at.File, at.Line, Harmless(strings.TrimPrefix(err.Error(), at.String()+": ")))
	}
}

func annotate(w io.Writer, level, file string, line int, message string) {
	place := ""
	if file != "" {
		place = " file=" + escapeProperty.Replace(Harmless(filepath.ToSlash(file)))
	}
	if line > 0 {
		place += ",line=" + strconv.Itoa(line)
	}
	fmt.Fprintf(w, "::%s%s::%s\n", level, place, escapeMessage.Replace(message))
}

// WriteCSV writes one row for each entry. No cell is taken for a formula by a
// spreadsheet.
func WriteCSV(w io.Writer, r Report) error {
	rows := [][]string{{"file", "line", "place", "source", "subject", "text", "printed", "computed", "low", "high",
		"verdict", "unexpected", "significance_changes", "working", "known", "hints",
		"severity", "weak", "section", "table", "row", "column"}}
	for i := range r.Entries {
		e, line := &r.Entries[i], ""
		if e.Line > 0 {
			line = strconv.Itoa(e.Line)
		}
		hints := lists.Map(e.Hints, func(hint verdict.Hint) string { return hint.Text })
		row := []string{e.File, line, e.Place, e.Source, e.Subject, e.Text, e.Printed, e.Computed.String(), e.Low.String(), e.High.String(),
			string(e.Verdict), strconv.FormatBool(e.Unexpected), strconv.FormatBool(e.SignificanceChanges), e.Working, e.Known, strings.Join(hints, "; "),
			e.Severity.String(), strconv.FormatBool(e.Weak), e.Section, e.Table, e.Row, e.Column}
		for j, cell := range row {
			row[j] = SpreadsheetText(Harmless(cell))
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// SpreadsheetText puts an apostrophe before a cell that a spreadsheet would
// run as a formula. A plain number is left alone.
func SpreadsheetText(cell string) string {
	if start := strings.TrimSpace(cell); start == "" || !strings.ContainsRune("=+-@", rune(start[0])) {
		return cell
	}
	if _, err := wide.Parse(cell); err == nil {
		return cell
	}
	return "'" + cell
}
