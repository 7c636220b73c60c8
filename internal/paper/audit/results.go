package audit

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/limits"
	"mkreport/internal/judge/findings"
	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/output"
	"mkreport/internal/paper/audit/quantity"
	"mkreport/internal/paper/flow"
	"mkreport/internal/paper/read"
	"mkreport/render/document"
	"mkreport/stats/result"
	"mkreport/stats/work"
)

// Results gathers what a manuscript is audited against. The zero value has none.
type Results struct {
	// Notes names the files that could not be read, or that gave no result.
	Notes []findings.Note

	blocks       []output.Block
	count, files int
	standings    map[mention.Wording]mention.Standing // of the numbers in the studies' reports
}

// IsEmpty reports whether no result has been found.
func (r *Results) IsEmpty() bool { return r.count == 0 }

// AddStudy adds the values of a study, or of one of its pages, and what its report prints.
func (r *Results) AddStudy(path, page string, values *result.Result, report *document.Document, set limits.Set) error {
	passages := mention.Find(flow.Of(report))
	if r.standings == nil {
		r.standings = map[mention.Wording]mention.Standing{}
	}
	for phrase := range mention.Phrases(passages) {
		// What the report's author types by hand is a constant of the design, unless it has a test or an interval.
		isResult := slices.ContainsFunc(phrase.Mentions, func(m *mention.Mention) bool { return m.Kind.IsTest() || m.Kind == quantity.Lower })
		for _, m := range phrase.Mentions {
			if m.IsComputed() {
				r.standings[m.Wording] = mention.Named
			} else if !isResult && m.Cell == nil {
				r.standings[m.Wording] = mention.Constant
			}
		}
	}
	return r.add(path, append(output.OfStudy(path, page, values), output.OfReport(path, passages)...), set)
}

// recognise corrects the standing of each number that a report has in the same words, and counts them all.
func (r *Results) recognise(passages []*mention.Passage) (count int) {
	for phrase := range mention.Phrases(passages) {
		for _, m := range phrase.Mentions {
			if standing, ok := r.standings[m.Wording]; ok {
				m.Standing = standing
			}
		}
		count += len(phrase.Mentions)
	}
	return count
}

// AddFiles reads files of output in parallel. One that cannot be read becomes a
// note. It fails if ctx is cancelled or the results are too many.
func (r *Results) AddFiles(ctx context.Context, paths []string, options read.Options) error {
	files, errs := make([]output.File, len(paths)), make([]error, len(paths))
	err := work.Each(len(paths), func(i int) error {
		files[i], errs[i] = output.Read(ctx, paths[i], options)
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	for i, file := range files {
		note := findings.Note{File: paths[i]}
		switch problem, isPlaced := errors.AsType[*diag.Error](errs[i]); {
		case isPlaced:
			note.Line, note.Text = problem.Line, "not read: "+problem.Err.Error()
		case errs[i] != nil:
			note.Text = "not read: " + errs[i].Error()
		case file.HasRecords && len(file.Blocks) == 0:
			note.Text = "left out, as it looks like records and not results"
		case file.HasRecords:
			note.Text = "a table is left out, as it looks like records and not results"
		case len(file.Blocks) == 0:
			note.Text = "no result was found in it"
		}
		if note.Text != "" {
			r.Notes = append(r.Notes, note)
		}
		if err := r.add(paths[i], file.Blocks, options.Limits); err != nil {
			return err
		}
	}
	return nil
}

func (r *Results) add(path string, blocks []output.Block, set limits.Set) error {
	before := r.count
	for _, block := range blocks {
		for _, row := range block.Rows {
			for i := range row.Values {
				if !row.Values[i].IsDerived {
					r.count++
				}
			}
		}
	}
	if r.count > before {
		r.blocks, r.files = append(r.blocks, blocks...), r.files+1
	}
	return diag.Position{File: path}.Wrap(set.Check(limits.Results, float64(r.count)))
}

// folder returns the longest path of a folder that holds all the results.
func (r *Results) folder() (shared string) {
	for i, block := range r.blocks {
		if i == 0 {
			shared, _ = filepath.Split(block.File)
		}
		for !strings.HasPrefix(block.File, shared) {
			shared, _ = filepath.Split(shared[:len(shared)-1])
		}
	}
	return shared
}
