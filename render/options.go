package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"mkreport/render/document"
	"mkreport/render/internal/draft"
	"mkreport/render/internal/prose"
	"mkreport/stats/wide"
)

// option is an argument such as (digits 3).
type option struct {
	name  string
	apply func(*presentation)
}

// presentation is what the options of one call ask for.
type presentation struct {
	columns  []string
	headings map[string]draft.Passage
	formats  []columnFormat
	rows     int
	caption  draft.Passage
	notes    []draft.Passage
	label    prose.Label
	// joinsIntervals puts the limits of each estimate in its cell.
	joinsIntervals bool
	// These are for a table of models.
	terms, fixedEffects, statistics []string
	stars                           []wide.Number // the thresholds, from the greatest
	// named lists every column that an option names.
	named []string
}

// columnFormat applies to some columns, or with none named to all that hold measures.
type columnFormat struct {
	columns []string
	format  numberFormat
	digits  int
}

const defaultRows = 60

func defaultPresentation() presentation {
	return presentation{headings: map[string]draft.Passage{}, rows: defaultRows}
}

// presentation splits a call's arguments into its leading texts and its options.
func (c call) presentation(allowed ...string) (names []string, chosen presentation, err error) {
	chosen = defaultPresentation()
	first := slices.IndexFunc(c.args, func(arg *term) bool { return arg.option != nil })
	if first < 0 {
		first = len(c.args)
	}
	for _, arg := range c.args[first:] {
		if arg.option == nil {
			return nil, chosen, c.misuse("its options last, each in parentheses", arg)
		}
		if !slices.Contains(allowed, arg.option.name) {
			return nil, chosen, fmt.Errorf("%s does not take the option %s; it takes %s", c.name, arg.option.name, strings.Join(allowed, ", "))
		}
		arg.option.apply(&chosen)
	}
	names, err = c.texts(c.args[:first])
	return names, chosen, err
}

// subject is presentation for a call that shows one thing.
func (c call) subject(allowed ...string) (string, presentation, error) {
	names, chosen, err := c.presentation(allowed...)
	if err == nil && len(names) != 1 {
		err = fmt.Errorf("%s takes one name and then options in parentheses, as in %s", c.name, functions()[c.name].example)
	}
	if err != nil {
		return "", chosen, err
	}
	return names[0], chosen, nil
}

func (c call) newOption(apply func(*presentation)) (*term, error) {
	return &term{option: &option{c.name, apply}}, nil
}

// namesOption returns the function of an option whose arguments are all names.
func namesOption(apply func(p *presentation, names []string)) func(call) (*term, error) {
	return func(c call) (*term, error) {
		names, err := c.texts(c.args)
		if err != nil {
			return nil, err
		}
		return c.newOption(func(p *presentation) { apply(p, names) })
	}
}

func (p *presentation) addColumns(names []string) {
	p.columns, p.named = append(p.columns, names...), append(p.named, names...)
}

func (p *presentation) addTerms(names []string) { p.terms = append(p.terms, names...) }

func (p *presentation) addFixedEffects(names []string) {
	p.fixedEffects = append(p.fixedEffects, names...)
}

func (p *presentation) setStatistics(names []string) { p.statistics = names }

func (c call) intervals() (*term, error) {
	return c.newOption(func(p *presentation) { p.joinsIntervals = true })
}

func (c call) stars() (*term, error) {
	var thresholds []wide.Number
	for _, arg := range c.args {
		x, ok := arg.value.Number()
		if !ok || x.Sign() <= 0 || x.Float() >= 1 || thresholds != nil && !x.Less(thresholds[len(thresholds)-1]) {
			return nil, c.misuse("p-values that fall from first to last", arg)
		}
		thresholds = append(thresholds, x)
	}
	if thresholds == nil {
		thresholds = []wide.Number{wide.New(0.05), wide.New(0.01), wide.New(0.001)}
	}
	return c.newOption(func(p *presentation) { p.stars = thresholds })
}

func (c call) heading() (*term, error) {
	name, text := c.args[0].value.String(), c.markdownOf(c.at, c.args[1])
	return c.newOption(func(p *presentation) { p.headings[name], p.named = text, append(p.named, name) })
}

func formatOption(fewest int, format numberFormat) func(call) (*term, error) {
	return func(c call) (*term, error) {
		digits, err := c.whole(c.args[0], fewest, mostDigits)
		if err != nil {
			return nil, err
		}
		names, err := c.texts(c.args[1:])
		if err != nil {
			return nil, err
		}
		return c.newOption(func(p *presentation) {
			p.formats, p.named = append(p.formats, columnFormat{names, format, digits}), append(p.named, names...)
		})
	}
}

func (c call) rows() (_ *term, err error) {
	rows := math.MaxInt32
	if c.args[0].value.String() != "all" {
		rows, err = c.whole(c.args[0], 1, rows)
		if err != nil {
			return nil, err
		}
	}
	return c.newOption(func(p *presentation) { p.rows = rows })
}

func (c call) caption() (*term, error) {
	text := c.markdownOf(c.at, c.args[0])
	return c.newOption(func(p *presentation) { p.caption = text })
}

func (c call) note() (*term, error) {
	text := c.markdownOf(c.at, c.args[0])
	return c.newOption(func(p *presentation) { p.notes = append(p.notes, text) })
}

func (c call) label() (*term, error) {
	id, err := c.texts(c.args)
	if err != nil {
		return nil, err
	}
	return c.newOption(func(p *presentation) { p.label = prose.Label{At: c.at, ID: id[0]} })
}

// checkColumns refuses an option that names a column that is not there.
func (p presentation) checkColumns(what string, known []string) error {
	for _, name := range p.named {
		if !slices.Contains(known, name) {
			return unknown(what, name, known)
		}
	}
	return nil
}

// formatOf returns the format that names a column, or else one for all, if the column takes that.
func (p presentation) formatOf(name string, takesGeneral bool) (format *columnFormat) {
	for i, candidate := range p.formats {
		if slices.Contains(candidate.columns, name) {
			return &p.formats[i]
		}
		if len(candidate.columns) == 0 && takesGeneral {
			format = &p.formats[i]
		}
	}
	return format
}

// captioned numbers a table or figure, and gives it the author's caption and
// notes. If there is no caption it takes the default one.
func (c call) captioned(kind prose.Kind, shows string, chosen presentation, byDefault func() draft.Passage) document.Captioned {
	if chosen.label.ID == "" {
		chosen.label.At = c.at
	}
	numbered := c.Number(kind, chosen.label, shows)
	if chosen.caption == (draft.Passage{}) {
		chosen.caption = byDefault()
	}
	numbered.Caption = c.line(chosen.caption, c.root)
	for _, note := range chosen.notes {
		if text := c.line(note, c.root); text != nil {
			numbered.Notes = append(numbered.Notes, document.Note{Text: text})
		}
	}
	return numbered
}
