package pipeline

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"mkreport/figures"
	"mkreport/internal/base/diag"
	"mkreport/internal/base/limits"
	"mkreport/internal/base/lists"
	"mkreport/internal/files/source"
	"mkreport/internal/report/check"
	"mkreport/internal/report/engine"
	"mkreport/internal/report/method"
	"mkreport/internal/report/study"
	"mkreport/render"
	"mkreport/render/bibtex"
	"mkreport/render/document"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
	"mkreport/stats/work"
)

// document gathers what package render needs for one page.
func (s *Study) document(ctx context.Context, gate *publisher, options Options) (render.Material, error) {
	spec, e, page := s.spec, gate.Evaluator, gate.page
	doc := render.Material{
		Name: page.Name, Title: s.prose(spec.Title), Subtitle: s.prose(spec.Subtitle), Abstract: s.prose(spec.Abstract), Date: spec.Date,
		Style: spec.Style, Citations: citationStyle(spec), Seed: spec.Seed, Version: options.Version,
		Files: s.folder, ImageDir: s.reportDir(),
		Study:    namespace{e, options.Limits},
		Exists:   s.exists,
		Download: gate.download,
		Inputs: func() (inputs []document.Input) {
			digests := slices.Concat(s.folder.Digests(), s.digests())
			slices.SortFunc(digests, func(a, b source.Digest) int {
				return strings.Compare(path.Join(s.folder.Dir, a.Path), path.Join(s.folder.Dir, b.Path))
			})
			for _, digest := range slices.Compact(digests) {
				inputs = append(inputs, document.Input(digest))
			}
			return inputs
		},
	}
	if spec.Each != nil {
		doc.Among = map[string]*result.Column{spec.Each.Name: e.EachAmong}
	}
	// Pages that repeat a study need titles that tell them apart.
	if spec.Each != nil && doc.Title.Text != "" && !strings.Contains(doc.Title.Text, "{{") {
		doc.Title.Text += fmt.Sprintf(": {{calc %q}}", result.QuoteName(spec.Each.Name))
	}
	for _, author := range spec.Authors {
		doc.Authors = append(doc.Authors, document.Author(author))
	}
	var errs diag.List
	text := func(file source.File) render.Source {
		text, err := file.Text()
		errs.Add(err)
		return render.Source{File: file.Name, Line: 1, Text: text}
	}
	doc.Report = text(s.report)
	shown := doc.Study
	if doc.Report.File == "" {
		doc.Unasked = gate.unasked(doc.Study)
		shown = doc.Unasked
	}
	for _, name := range spec.Bibliography {
		file, err := s.folder.Read(name.Value, limits.Spec)
		errs.Add(name.Wrap(err))
		if err == nil {
			doc.Bibliography = append(doc.Bibliography, text(file))
		}
	}
	for _, entry := range spec.Entries {
		if entry.Analysis == nil {
			continue
		}
		if value, err := shown.Lookup(entry.Name); err == nil {
			doc.Analyses = append(doc.Analyses, analysis(ctx, e, entry, value))
		} else {
			doc.Analyses = append(doc.Analyses, failedAnalysis(entry))
		}
	}
	for _, f := range spec.Figures {
		figure, err := drawer{e}.authorsFigure(ctx, f, s.prose(f.Caption))
		errs.Add(err)
		doc.Figures = append(doc.Figures, figure)
	}
	doc.Claims = lists.Map(page.Claims, shownClaim)
	return doc, errs.Err()
}

// citationStyle returns the style that a spec names, or else that of its house style.
func citationStyle(spec *study.Spec) bibtex.Style {
	switch {
	case spec.Citations == "numeric":
		return bibtex.Numeric
	case spec.Citations == "" && spec.Style == printed.AMA:
		return bibtex.Vancouver
	}
	return bibtex.AuthorYear
}

// prose returns a text of the spec, with the lines that YAML has joined in it.
func (s *Study) prose(text study.Text) render.Source {
	source := render.Source{File: text.File, Line: text.Line, Text: text.Value}
	if text.Line > 0 && text.Line <= len(s.lines) {
		source.Lines = slices.Clone(s.lines[text.Line-1 : min(text.Line+len(text.Value), len(s.lines))])
		first := []rune(source.Lines[0])
		source.Lines[0] = string(first[min(max(text.Column-1, 0), len(first)):])
	}
	return source
}

func analysis(ctx context.Context, e *engine.Evaluator, entry *study.Entry, value result.Value) render.Analysis {
	m, level := entry.Analysis.Method, e.Level(entry)
	a := render.Analysis{Name: entry.Name, Title: m.Title, Labels: map[string]string{}, RowInlines: map[string]string{}, Level: level}
	for _, output := range m.Outputs {
		a.Labels[output.Name] = method.WithLevel(output.Label, level)
		a.RowInlines[output.Name] = method.WithLevel(output.Inline, level)
	}
	r := value.Result()
	if r == nil {
		return a // a sweep
	}
	a.Inline, a.Tables = method.WithLevel(m.Inline, level), m.Tables
	if m.Open {
		for _, field := range r.Fields {
			if field.Value.Table() != nil && !field.Value.IsPrivate() {
				a.Tables = append(a.Tables, field.Name)
			}
		}
	}
	for _, declared := range m.Figures {
		figure, ok := drawer{e}.defaultFigure(entry, declared, r)
		if !ok {
			continue
		}
		shown := shownFigure(entry, declared, level)
		shown.Draw = drawing(ctx, figure, entry.Position)
		a.Figures = append(a.Figures, shown)
	}
	return a
}

func drawing(ctx context.Context, figure figures.Figure, at diag.Position) func(string) (figures.Drawing, error) {
	return func(id string) (figures.Drawing, error) {
		if err := work.Spend(ctx, figure.Steps()); err != nil {
			return figures.Drawing{}, at.Wrap(err)
		}
		drawing, err := figures.Draw(id, figure)
		return drawing, at.Wrap(err)
	}
}

// blank stands for a figure whose errors are told already.
func blank(string) (figures.Drawing, error) { return figures.Drawing{}, nil }

// failedAnalysis keeps the names of an analysis that has failed, so that references to it add no more errors.
func failedAnalysis(entry *study.Entry) render.Analysis {
	a := render.Analysis{Name: entry.Name, Inline: "…", Figures: []render.Figure{{Name: entry.Name, Draw: blank}}}
	if m := entry.Analysis.Method; m != nil {
		for _, declared := range m.Figures {
			if declared.Name != "" {
				a.Figures = append(a.Figures, render.Figure{Name: entry.Name + "." + declared.Name, Draw: blank})
			}
		}
	}
	return a
}

func shownClaim(claim *check.Claim) render.Claim {
	shown := render.Claim{Source: claim.Source, Table: claim.Table, Keys: claim.Keys, Columns: claim.Columns}
	for _, c := range claim.Checks {
		check := render.Check{
			Subject: c.Subject, Formula: c.Formula, Keys: c.Keys, Column: c.Column, Statement: c.Statement,
			Printed: c.Printed, Number: c.Number, Computed: c.Computed,
			Verdict: c.Verdict, Working: c.Working, Known: c.Known, Unexpected: c.Unexpected,
		}
		low, _ := c.Low.Number()
		if high, ranges := c.High.Number(); ranges && isNear(c.Number.Value, low, high) {
			check.Working = strings.TrimSpace(fmt.Sprintf("Within its inputs’ rounding it runs from %v to %v. %s", c.Number.LikeExtra(low, 1), c.Number.LikeExtra(high, 1), c.Working))
		}
		for _, hint := range c.Hints {
			check.Hints = append(check.Hints, hint.Text)
		}
		shown.Checks = append(shown.Checks, check)
	}
	return shown
}

// isNear reports whether x is so near a range that a reader might blame rounding.
func isNear(x, low, high wide.Number) bool {
	margin := high.Sub(low).Scale(3)
	return !x.Less(low.Sub(margin)) && !high.Add(margin).Less(x)
}
