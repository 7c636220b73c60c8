package formula

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mkreport/internal/base/lists"
	"mkreport/internal/report/formula/syntax"
	"mkreport/stats/result"
)

// labelCheck refuses a comparison of a column with a text that is none of its
// labels, because that is a slip which would quietly select nothing, or everything.
type labelCheck struct {
	column, value operand
	// observed says that the value was itself taken from data, so that another
	// table may well lack it. Only a difference in case or spaces is then refused.
	observed bool
	// isOrdered says that the comparison asks which is the greater.
	isOrdered bool
}

// checkedLabel is the outcome of a labelCheck for one value.
type checkedLabel struct {
	value  result.Value
	column *result.Column // if it is stored as codes
	code   int32          // of the value in that column
	err    error
}

// labelCheck returns nil unless one side is a text as typed, or a name for a single value.
func (c *compiler) labelCheck(left, right operand) *labelCheck {
	for _, sides := range [...][2]operand{{left, right}, {right, left}} {
		var named bool
		switch t := sides[1].term.(type) {
		case *constant:
			named = true
		case *path:
			named = len(t.steps) == 0 && t.value.IsScalar() && !isSingle(sides[0].term)
		}
		if named && hasLabels(sides[0].term) {
			return &labelCheck{column: sides[0], value: sides[1], observed: sides[1].node.IsName() && slices.Contains(c.Observed, sides[1].node.Text)}
		}
	}
	return nil
}

// checkCategories refuses a test for equality whose answer would turn on how a
// category is spelt: 1.1 beside 1.10, or yes in one column and Yes in the other.
func (c *compiler) checkCategories(left, right operand) error {
	a, b := storedColumn(left.term), storedColumn(right.term)
	if err := cmp.Or(checkSpelling(a), checkSpelling(b)); err != nil || a == nil || b == nil {
		return err
	}
	ours, folded := map[string]bool{}, map[string]string{}
	for _, label := range a.Words() {
		ours[label], folded[strings.ToLower(label)] = true, label
	}
	for _, label := range b.Words() {
		if near, found := folded[strings.ToLower(label)]; found && !ours[label] {
			return c.Failf(right.node, "%s has %q where %s has %q; `recode` one of them where it is read", c.Text(right.node), label, c.Text(left.node), near)
		}
	}
	return nil
}

// checkSpelling refuses a column, which may be nil, in which 1.1 stands beside 1.10.
func checkSpelling(column *result.Column) error {
	if column == nil || column.Ambiguity() != nil {
		return nil
	}
	return column.CheckLabels()
}

// isSingle reports whether t is one value that is known at compile time.
func isSingle(t term) bool {
	p, ok := t.(*path)
	return ok && p.fixed && p.value.IsScalar()
}

// hasLabels reports whether labelsOf may know the labels of t.
func hasLabels(t term) bool {
	switch t := t.(type) {
	case *path:
		return t.value.Column() != nil || t.lookedUp != nil || t.source == nil && len(t.steps) > 0
	case *memo, *choice, *valueCall:
		return true
	}
	return false
}

// labelsOf returns a column whose source and levels hold every text that t can
// give, or nil if those are unknown.
func labelsOf(f *Frame, t term) *result.Column {
	switch t := t.(type) {
	case *path:
		if t.lookedUp != nil {
			return t.lookedUp
		}
	case *memo:
		if call, ok := t.term.(*columnCall); ok && call.Picks && call.Summary != nil {
			return labelsOf(f, call.column.root)
		}
	}
	if whole, ok := t.(columnar); ok {
		value, _ := whole.target(f) // any error is met again when t is evaluated
		return value.Column()
	}
	var words []string
	for _, o := range alternativesOf(t) {
		if value, err := withoutRow(f, o.term); err == nil && value.Kind() == result.KindText {
			words = append(words, value.String())
		} else if column := labelsOf(f, o.term); column != nil && column.Source().Kind() == result.KindText {
			words = append(words, column.Labels()...)
		} else {
			return nil
		}
	}
	if words == nil {
		return nil
	}
	return result.Texts("", words)
}

// Labels returns a column that holds every text that the formula can give, or nil if those are unknown.
func (p *Program) Labels(f *Frame) *result.Column { return labelsOf(f, p.root) }

// alternativesOf returns the operands of which t gives one as it is.
func alternativesOf(t term) []operand {
	switch t := t.(type) {
	case *choice:
		return []operand{t.then, t.otherwise}
	case *valueCall:
		if t.PassesOn {
			return t.operands
		}
	}
	return nil
}

// passedOn returns the first stored column whose cells t may give as they are, or nil.
func passedOn(t term) *result.Column {
	for _, o := range alternativesOf(t) {
		if column := cmp.Or(storedColumn(o.term), passedOn(o.term)); column != nil {
			return column
		}
	}
	return nil
}

func (l *labelCheck) run(f *Frame) error {
	if l == nil {
		return nil
	}
	return l.outcome(f).err
}

// remember notes that a value has passed a check, and returns the note.
func (f *Frame) remember(l *labelCheck, value result.Value) *checkedLabel {
	if f.labels == nil {
		f.labels = map[*labelCheck]*checkedLabel{}
	}
	f.labels[l] = &checkedLabel{value: value}
	return f.labels[l]
}

// outcome checks the value, unless the frame has done so.
func (l *labelCheck) outcome(f *Frame) *checkedLabel {
	value, _ := withoutRow(f, l.value.term)
	if last := f.labels[l]; last != nil && last.value == value {
		return last
	}
	checked := f.remember(l, value)
	if value.Kind() != result.KindText && value.Kind() != result.KindNumber {
		return checked
	}
	column := labelsOf(f, l.column.term)
	if column == nil {
		return checked
	}
	if err := l.check(column, value); err != nil {
		checked.err = l.value.expr.Failf(l.value.node, "%s %w", l.column.expr.Text(l.column.node), err)
	}
	if column == storedColumn(l.column.term) && column.Codes() != nil && column.Ambiguity() == nil && value.Kind() == result.KindText {
		checked.column, checked.code = column, int32(slices.Index(column.Words(), value.String()))
	}
	return checked
}

func (l *labelCheck) check(column *result.Column, value result.Value) error {
	text, kind := value.String(), column.Source().Kind()
	if kind != result.KindText {
		if _, ok := syntax.NumberLike(text, kind); ok || value.Kind() == result.KindNumber || slices.Contains(column.Levels, text) {
			return nil
		}
		advice := map[result.Kind]string{result.KindDate: "; write a date as 2024-12-31", result.KindBool: "; write true or false, with no quotes"}[kind]
		return cmp.Or(column.CheckLabel(text, true), fmt.Errorf("holds %v in each row, which cannot be compared with %q%s", kind, text, advice))
	}
	if value.Kind() == result.KindNumber {
		labels := column.Labels()
		same := lists.Filter(labels, func(label string) bool { return result.SameKey(result.Text(label), value) })
		if len(same) > 1 {
			return fmt.Errorf("has the labels %q and %q, which are one number; put the label in quotes", same[0], same[1])
		}
		if len(labels) > 0 && column.Ambiguity() == nil && !column.IsMixed() && !slices.ContainsFunc(labels, func(label string) bool { return strings.ContainsAny(label, "0123456789") }) {
			return fmt.Errorf("holds labels, which cannot be compared with %s; name one, such as %q, or keep the codes of an SPSS or Stata file with `numbers`", text, labels[0])
		}
		return nil
	}
	if l.isOrdered && column.Ambiguity() == nil && !column.IsMixed() {
		return fmt.Errorf("holds labels, and none is above or below %q; list those that you mean with among(…), or read times as seconds with `numbers`", text)
	}
	if (strings.TrimSpace(text) == "" || text == "NA") && !slices.Contains(column.Labels(), text) {
		return fmt.Errorf("has no %q; test for a missing cell with missing(…)", text)
	}
	return column.CheckLabel(text, l.observed)
}

// codes returns the cells of a column of text, and the code of the text that it is compared with.
func (l *labelCheck) codes(f *Frame) (cells []int32, code int32, ok bool) {
	if l == nil {
		return nil, 0, false
	}
	checked := l.outcome(f)
	if checked.column == nil || f.admit(checked.column) != nil {
		return nil, 0, false
	}
	return checked.column.Codes(), checked.code, true
}
