package audit

import (
	"context"
	"io"
	"slices"
	"strings"

	"mkreport/internal/base/limits"
	"mkreport/internal/judge/findings"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/comment"
)

// needsAttention reports whether a number is wrong or untraced.
func needsAttention(e *findings.Entry) bool {
	return e.Verdict == verdict.Differs || e.Verdict == verdict.Untraced
}

// WriteText writes the report for a terminal. Beside a number that is right it
// gives only the source, which is long enough. A cell is named by its row and column.
func (a *Audit) WriteText(w io.Writer) error {
	report := a.Report
	report.Entries = slices.Clone(a.Entries)
	for i := range report.Entries {
		e := &report.Entries[i]
		if !needsAttention(e) {
			e.Text, e.Source = e.Source, ""
		} else if e.Table != "" {
			e.Text, e.Within = e.Directions(), findings.Within{}
		}
		if e.Verdict == verdict.Untraced && e.Hints != nil {
			e.Source = e.Hints[0].Text // it has no paragraph below the table
		}
	}
	return findings.WriteText(w, report)
}

// Commented returns a Word manuscript with a comment at each number that is wrong or untraced.
func (a *Audit) Commented(ctx context.Context, set limits.Set) ([]byte, error) {
	var comments []comment.Comment
	for i, m := range a.mentions {
		e := a.Entries[i]
		if !needsAttention(&e) {
			continue
		}
		e.Within = findings.Within{} // the comment stands at the place
		lines := e.Explanation()
		if e.Source != "" {
			lines = slices.Insert(lines, 1, "source: "+findings.Harmless(e.Source))
		}
		comments = append(comments, comment.Comment{From: m.Place.Offset, To: m.Last, Text: strings.Join(lines, "\n")})
	}
	return comment.Add(ctx, a.data, comments, set)
}
