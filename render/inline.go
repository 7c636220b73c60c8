package render

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mkreport/internal/base/lists"
	"mkreport/render/document"
	"mkreport/render/internal/draft"
	"mkreport/render/internal/prose"
	"mkreport/render/tex"
	"mkreport/stats/printed"
	"mkreport/stats/result"
	"mkreport/stats/wide"
)

// inline states an analysis, or one row of one of its tables, within a sentence.
func (c call) inline() (*term, error) {
	path, err := c.texts(c.args[:1])
	if err != nil {
		return nil, err
	}
	if _, isName := c.named[path[0]]; !isName && len(c.args) > 1 && strings.Contains(path[0], ".") {
		return c.inlineRow(c.findShown(path[0]))
	}
	whole, err := c.analysis()
	switch {
	case err != nil || whole.failed:
		return whole.term, err
	case len(c.args) > 1:
		return c.inlineRow(whole.tables(whole.value.Names())...)
	case whole.analysis.Inline == "":
		return nil, fmt.Errorf("%q has no one-line form; show it with {{table %[1]q}}", whole.name)
	}
	return &term{build: func() document.Node { return c.inlineForm(whole.analysis.Inline, whole.term) }}, nil
}

// inlineForm fills a one-line form. The reasons for any undefined numbers follow it, once each.
func (c call) inlineForm(form string, dot *term) document.Node {
	c.reasons = []string{}
	line := c.line(draft.BuiltIn(c.at, form), dot)
	tie(line)
	if len(c.reasons) > 0 {
		line = document.Join(document.Run, line, document.Plain(" ("+strings.Join(c.reasons, "; ")+")"))
	}
	c.reasons = nil
	return line
}

// tie keeps a line from ending within a statistic, as in "F(1, 38) = 0.31".
func tie(line document.Node) {
	depth := 0
	document.Walk(line, func(node document.Node) bool {
		if text, ok := node.(*document.Text); ok && text.Style == document.Words {
			if strings.Trim(text.Text, ", =)") == "" && (depth > 0 || strings.Contains(text.Text, "=")) {
				text.Style = document.Number
			}
			depth += strings.Count(text.Text, "(") - strings.Count(text.Text, ")")
		}
		return true
	})
}

// inlineRow states the row that the call's keys name. An estimate comes before
// a test of the same name: "age" is a coefficient as well as a term.
func (c call) inlineRow(tables ...shown) (*term, error) {
	var estimates, tests []shown
	for _, table := range tables {
		switch data := table.value.Table(); {
		case table.failed:
			return table.term, nil
		case data == nil || rowForm(table) == "":
		case estimateOf(data).estimate != nil:
			estimates = append(estimates, table)
		default:
			tests = append(tests, table)
		}
	}
	var known []string
	var short error
	for _, table := range append(estimates, tests...) {
		keys := table.value.Table().KeyColumns()
		lookup := c
		lookup.args = append([]*term{table.term}, c.args[1:]...)
		row, err := lookup.index()
		if err == nil && len(keys) == len(c.args)-1 && row.value.Row() != nil {
			return &term{build: func() document.Node { return c.inlineForm(rowForm(table), row) }}, nil
		}
		if _, missing := table.value.Index(c.args[1].value); missing == nil {
			short = cmp.Or(err, fmt.Errorf("a row of %s is named by its %s; give a key for each", table.path, strings.Join(table.value.Table().Names()[:len(keys)], ", ")))
		}
		known = lists.Distinct(append(known, keys[0].FirstKeys()...))
	}
	if known == nil {
		return nil, fmt.Errorf("%q has no terms; write {{inline %[1]q}}", c.args[0].value.String())
	}
	if row := c.inOtherOrder(append(estimates, tests...)); row != "" {
		return nil, fmt.Errorf("these names go in another order, which for a contrast decides its sign; write %s", row)
	}
	return nil, cmp.Or(short, unknown("term", c.args[1].value.String(), known))
}

// inOtherOrder returns the keys of a row that has the call's names in another
// order, as "a:b" has those of "b:a". It returns "" if there is none.
func (c call) inOtherOrder(tables []shown) string {
	const mostRows = 1000
	parts := func(keys []string) []string { return slices.Sorted(strings.SplitSeq(strings.Join(keys, ":"), ":")) }
	wanted := parts(lists.Map(c.args[1:], func(key *term) string { return key.value.String() }))
	for _, table := range tables {
		data := table.value.Table()
		for row := range min(data.Len(), mostRows) {
			keys := lists.Map(data.KeyColumns(), func(column *result.Column) string { return column.At(row).String() })
			if slices.Equal(parts(keys), wanted) {
				return strings.Join(lists.Map(keys, strconv.Quote), " ")
			}
		}
	}
	return ""
}

// estimateColumns are the columns of a table that state an estimate. Any may be nil.
type estimateColumns struct{ estimate, se, low, high, statistic, p *result.Column }

// estimateOf finds the last estimate of a table, which is the ratio if it has one.
func estimateOf(table *result.Table) (found estimateColumns) {
	for _, column := range table.Columns {
		switch {
		case column.Role == result.Estimate:
			found.estimate, found.se, found.low, found.high = column, nil, nil, nil
		case column.Role == result.StandardError:
			found.se = column
		case column.Role == result.LowerLimit:
			found.low = column
		case column.Role == result.UpperLimit:
			found.high = column
		case column.Role == result.Statistic:
			found.statistic = column
		case column.HoldsPValues(), column.Name == "p" && found.statistic != nil: // its cells may all be undefined
			found.p = column
		}
	}
	return found
}

// isDegrees reports whether an output is degrees of freedom, as df, df1 and df_residual are.
func isDegrees(name string) bool {
	return strings.TrimRight(name, "12") == "df" || strings.HasPrefix(name, "df_")
}

// symbolOf returns, as Markdown, what stands for a column's numbers in a sentence.
func symbolOf(column *result.Column) string {
	if heading := column.Heading(); column.Symbol == "" && len(heading) == 1 {
		return "*" + heading + "*"
	}
	return cmp.Or(column.Symbol, strings.ToLower(column.Heading()))
}

// rowForm returns the one-line form of a table's rows, or "" if it holds neither estimates nor tests.
func rowForm(table shown) string {
	if table.analysis != nil && table.analysis.RowInlines[table.output] != "" {
		return table.analysis.RowInlines[table.output]
	}
	data := table.value.Table()
	found := estimateOf(data)
	cell := func(column *result.Column) string {
		if column == nil {
			return ""
		}
		return fmt.Sprintf("(index . %q)", column.Name)
	}
	if found.estimate != nil && found.low != nil && found.high != nil {
		return fmt.Sprintf("{{estimate %q %s %s %s %s}}", symbolOf(found.estimate), cell(found.estimate), cell(found.low), cell(found.high), cell(found.p))
	}
	if found.statistic == nil || found.p == nil {
		return ""
	}
	var degrees []string
	for _, column := range data.Columns {
		if isDegrees(column.Name) {
			degrees = append(degrees, "{{"+cell(column)+"}}")
		}
	}
	name := symbolOf(found.statistic)
	if degrees != nil {
		name += "(" + strings.Join(degrees, ", ") + ")"
	}
	return fmt.Sprintf("%s = {{fixed 2 %s}}, {{pvalue %s}}", name, cell(found.statistic), cell(found.p))
}

// estimate states an estimate with its interval, and its name and p-value if they are given.
func (c call) estimate() (*term, error) {
	style, args, name := c.material.Style, c.args, ""
	if args[0].value.Kind() == result.KindText {
		name, args = c.markdownOf(c.at, args[0]).Text, args[1:]
	}
	if len(args) < 3 || len(args) > 4 {
		return nil, errors.New("estimate takes a name, an estimate, its two limits and a p-value, of which the first and last may be left out")
	}
	numbers, err := c.estimates(args[:3])
	if err != nil {
		return nil, err
	}
	c.trace(args[1])
	interval := c.analyses[c.traced[args[1].formula].Name].interval()
	show := func(t *term) string { return c.markdownOf(c.at, t).Text }
	// The limits are one phrase, so that no line ends between them.
	limits := style.Range(numbers[1].printed().Text, numbers[2].printed().Text)
	equals, next, before := " = ", ", ", " "
	if style == printed.AMA {
		equals, next, before = ", ", "; ", ", "
	}
	text := show(numbers[0]) + next + interval + before + show(args[1].shownAs(prose.Phrase{Text: limits, TeX: `\text{` + tex.EscapeText(limits) + "}"}))
	if name != "" {
		text = name + equals + text
	}
	if len(args) == 4 {
		c.args = args[3:]
		p, err := c.pvalue()
		if err != nil {
			return nil, err
		}
		text += next + show(p)
	}
	filled := draft.BuiltIn(c.at, text)
	return &term{value: numbers[0].value, markdown: &filled}, nil
}

// estimates formats those of an estimate and its limits that are defined and have no format yet.
func (c call) estimates(args []*term) ([]*term, error) {
	var defined []wide.Number
	for _, arg := range args {
		if x, ok := arg.value.Number(); ok {
			defined = append(defined, x)
		} else if !arg.isScalar() || arg.value.Kind() != result.KindUndefined {
			return nil, c.misuse("numbers", arg)
		}
	}
	isAuthors := c.reasons == nil // and not part of a method's one-line form
	if isAuthors && len(defined) == 3 && (defined[0].Less(defined[1]) || defined[2].Less(defined[0])) {
		return nil, errors.New("this estimate lies outside its limits; give the estimate, the lower limit and the upper limit, in that order and on one scale")
	}
	shown, numbers := slices.Clone(args), c.material.Style.Estimates(defined...)
	for i, arg := range args {
		if _, ok := arg.value.Number(); ok {
			if !arg.isFormatted {
				shown[i] = arg.shownAs(numberPhrase(numbers[0]))
			}
			numbers = numbers[1:]
		}
	}
	return shown, nil
}

// withReason adds the reason for an undefined value to its phrase, or leaves it for the end of a one-line form.
func (c *composer) withReason(t *term) prose.Phrase {
	phrase, reason := t.printed(), t.value.Reason()
	switch {
	case reason == "" || t.value.Style() == result.StyleReason:
	case c.reasons == nil:
		phrase.Text += " (" + reason + ")"
	case !slices.Contains(c.reasons, reason):
		c.reasons = append(c.reasons, reason)
	}
	return phrase
}
