package engine

import (
	"cmp"
	"slices"

	"mkreport/internal/base/limits"
	"mkreport/internal/report/study"
	"mkreport/stats/result"
)

// Page is one repetition of a study.
type Page struct {
	*Evaluator
	// Value is the page's value of `each`, and is undefined if the study has none.
	Value result.Value
}

// Repeats reports whether the page has its own value of an entry.
func (p Page) Repeats(entry *study.Entry) bool { return p.affects(entry) }

// Pages returns the study once, or once for each value of `each`.
func (e *Evaluator) Pages() ([]Page, error) {
	entry := e.Spec.Each
	if entry == nil {
		return []Page{{Evaluator: e}}, nil
	}
	o := e.outcome(entry)
	if o.err != nil {
		return nil, o.err
	}
	values := o.value.Column()
	with, err := e.Replacing(e.Context, entry)
	if err := cmp.Or(e.Limits.Check(limits.Pages, float64(values.Len())), err); err != nil {
		return nil, entry.Wrap(err)
	}
	pages := make([]Page, values.Len())
	for i := range pages {
		pages[i] = Page{with(values.At(i)), values.At(i)}
		pages[i].Passing = false
		if entry.Value.List.Column != nil && values.Kind() == result.KindText {
			pages[i].EachAmong = values
		}
	}
	slices.SortStableFunc(pages, func(a, b Page) int { return result.Compare(a.Value, b.Value) })
	return pages, nil
}
