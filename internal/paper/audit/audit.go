// Package audit checks a manuscript against the analysis behind it. It joins the
// stages: package mention lists the manuscript's numbers, package output reads the
// results, and package trace finds the one behind the other. What is traced is then judged.
package audit

import (
	"context"
	"math"
	"slices"

	"mkreport/internal/base/diag"
	"mkreport/internal/base/limits"
	"mkreport/internal/judge/findings"
	"mkreport/internal/judge/verdict"
	"mkreport/internal/paper/audit/mention"
	"mkreport/internal/paper/audit/output"
	"mkreport/internal/paper/audit/quantity"
	"mkreport/internal/paper/audit/trace"
	"mkreport/internal/paper/flow"
	"mkreport/internal/paper/read"
	"mkreport/internal/paper/reported"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// Options say how to audit.
type Options struct {
	read.Options
	// Strict makes a number that is untraced as unexpected as one that differs.
	Strict bool
}

// Audit is the outcome for one manuscript.
type Audit struct {
	findings.Report
	Path string

	folder   string // that holds all files of results, with its last separator
	data     []byte
	text     *flow.Flow
	passages []*mention.Passage
	mentions []*mention.Mention // one for each entry
}

// Run audits a manuscript.
func Run(ctx context.Context, path string, results *Results, options Options) (*Audit, error) {
	at := diag.Position{File: path}
	data, err := read.Load(path, options.Limits)
	if err != nil {
		return nil, at.Wrap(err)
	}
	d, err := read.Parse(ctx, path, data, options.Options)
	if err != nil {
		return nil, at.Wrap(err)
	}
	a := &Audit{Path: path, folder: results.folder(), data: data, text: flow.Of(d)}
	a.Notes, a.Audited = results.Notes, &findings.Audited{Results: results.count, ResultFiles: results.files}
	a.passages = mention.Find(a.text)
	if err := options.Limits.Check(limits.Numbers, float64(results.recognise(a.passages))); err != nil {
		return nil, at.Wrap(err)
	}
	outcomes, err := trace.All(ctx, a.passages, results.blocks)
	if err != nil {
		return nil, err
	}
	for _, passage := range a.passages {
		count := 0
		for _, phrase := range passage.Phrases {
			count += len(phrase.Mentions)
		}
		a.add(outcomes[:count], options.Strict)
		outcomes = outcomes[count:]
	}
	return a, nil
}

// add judges the numbers of one passage, in the order in which they are typed.
func (a *Audit) add(outcomes []trace.Outcome, isStrict bool) {
	slices.SortStableFunc(outcomes, func(x, y trace.Outcome) int { return mention.Compare(x.Mention, y.Mention) })
	for _, o := range outcomes {
		if o.Source == nil && o.Standing >= mention.Background && o.IsWhole() && !mention.IsExact(o.Number) {
			continue // a dose, a date or a length of time
		}
		e := findings.Entry{File: a.Path, Line: o.Place.Line, Place: o.Place.String(), Within: o.Within, Text: o.Context, Printed: o.Text, Verdict: verdict.Untraced, Unexpected: isStrict}
		if o.Source != nil {
			judge(&e, o)
		} else {
			a.Audited.Untraced++
			e.Hints = suspicion(o)
		}
		a.Entries, a.mentions = append(a.Entries, e), append(a.mentions, o.Mention)
	}
}

// typedAs returns a result as the number would give it, under its reading.
func typedAs(n printed.Number, reading trace.Reading, x float64) wide.Number {
	if n.IsPercent() {
		return wide.New(reading.Apply(x) / 100)
	}
	return wide.New(reading.Apply(x))
}

// judge gives the verdict on a number whose source is known.
func judge(e *findings.Entry, o trace.Outcome) {
	s := o.Source
	computed := typedAs(o.Number, s.Reading, s.X)
	e.Computed, e.Source, e.Working = result.Number(computed), s.Block.Where(s.Row, s.Value), working(s)
	if o.Relation == printed.Equal && !s.IsBound {
		low, high := o.Range()
		e.IsRounded = math.Abs(typedAs(o.Number, s.Reading, s.High).Sub(typedAs(o.Number, s.Reading, s.Low)).Float()/high.Sub(low).Float()-1) < 0.01
	}
	if s.Row.IsDoubtful && o.Agrees {
		e.Computed = result.Number(o.Value) // its further digits may be a record's
	}
	e.Verdict, e.Unexpected = verdict.Matches, !o.Agrees
	switch {
	case !o.Agrees:
		e.Verdict, e.Hints = verdict.Differs, hints(o, computed)
		e.Severity = severity(o, computed)
		e.SignificanceChanges = e.Severity == findings.ChangesConclusion && o.Kind == quantity.P
	case s.IsBound && o.Relation == printed.Equal, !s.IsBound && !o.Admits(computed):
		e.Verdict = verdict.Consistent // within the rounding of the output
	}
}

// working says what was done to a result, if anything.
func working(s *trace.Source) string {
	units := "for " + printed.Default(wide.New(s.Units)).String() + " units"
	form := [...]string{trace.Negated: "with the other sign", trace.Exponentiated: "exponentiated"}[s.Form]
	scale := [...]string{trace.Percent: "as a percentage", trace.Change: "as a change in per cent", trace.Multiplied: units, trace.Raised: units}[s.Scale]
	switch {
	case s.Row.IsDoubtful, form == "" && scale == "":
		return ""
	case form != "" && scale != "":
		form += " and "
	}
	return "the result is " + printed.Default(wide.New(s.X)).String() + ", " + form + scale
}

func severity(o trace.Outcome, computed wide.Number) findings.Severity {
	const alpha = 0.05
	typed, x := o.Value.Float(), computed.Float()
	null := 0.0
	if o.IsRatio || o.Source.Form == trace.Exponentiated {
		null = 1
	}
	isLimit := o.Source.Kind == quantity.Lower || o.Source.Kind == quantity.Upper
	switch {
	case o.Source.Kind == quantity.P && (typed < alpha || typed == alpha && o.Relation == printed.Less) != (x < alpha),
		isLimit && (typed-null)*(x-null) < 0:
		return findings.ChangesConclusion
	case o.Relation == printed.Equal && !wide.Pow10(float64(o.Number.Place())).Scale(reported.LastDigit).Less(computed.Sub(o.Value).Abs()):
		return findings.LastDigit
	}
	return findings.Substantive
}

// hints say where a wrong number may have come from.
func hints(o trace.Outcome, computed wide.Number) (found []verdict.Hint) {
	if o.HasRivals {
		found = append(found, verdict.Hint{Kind: "several_sources", Text: "it is near several results and equals none; this is the likeliest"})
	}
	if o.IsStale {
		return append(found, verdict.Hint{Kind: "stale", Text: "the whole result lies close to the current one, so it may be from an earlier run"})
	}
	if twin := o.Twin; twin != nil {
		kind, place := "another_model", "another model or table"
		if twin.Row == o.Source.Row {
			kind, place = "another_column", "another column"
		} else if twin.Block == o.Source.Block && !sameLabel(twin.Row, o.Source.Row) {
			kind, place = "another_row", "another row"
		}
		found = append(found, verdict.Hint{Kind: kind, Text: "it may be from " + place + ": " + twin.Block.Where(twin.Row, twin.Value)})
	}
	for _, hint := range verdict.Hints(o.Number, computed) {
		if hint.Kind != verdict.OneTailed || o.Source.Kind == quantity.P {
			found = append(found, hint)
		}
	}
	return found
}

// suspicion names the result that an untraced number may be meant for, so that it is soon checked by eye.
func suspicion(o trace.Outcome) []verdict.Hint {
	s := o.Suspect
	if s == nil {
		return nil
	}
	value := o.Like(typedAs(o.Number, s.Reading, s.X))
	return []verdict.Hint{{Kind: "near_result", Text: "it may be meant for " + value.String() + ", in " + s.Block.Where(s.Row, s.Value)}}
}

func sameLabel(a, b *output.Row) bool {
	return len(a.Keys) > 1 && len(b.Keys) > 1 && a.Keys[len(a.Keys)-1] == b.Keys[len(b.Keys)-1]
}
