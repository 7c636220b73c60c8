package result

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"mkreport/stats/printed"
	"mkreport/stats/wide"
)

// Column is a named list of scalars. To change a field of a shared column,
// copy it first: the cells are not copied.
type Column struct {
	Name  string
	Label string // heading for display; empty stands for Name
	Style Style
	Role  Role
	// Symbol stands for the column's numbers in a sentence, as Markdown: "HR" or "*b*".
	Symbol string
	// Measure is the heading of the measurement that the cells summarise, if there is one.
	Measure string
	// Terms describes each cell of a column that names coefficients.
	Terms map[string]Term
	// Secondary marks a column that a page shows only where an author asks for it.
	Secondary bool
	// Levels, if set, orders the categories, and makes a numeric column a
	// factor. Every cell that is not missing has the [Value.Key] of one of them.
	Levels []string
	// LevelLabels gives the display text of some levels.
	LevelLabels map[string]string
	// Origin leads back to the file, for a column that was read from one.
	Origin Origin
	// Doubt is set if the column is ambiguous as a whole, with "Male" beside
	// "male" or a word among numbers. Its cells can still be shown and looked
	// up, but Floats and Factor fail with this error.
	Doubt error
	// GroupDoubt is set if the cells are sound as numbers but not as categories,
	// with 1.1 beside 1.10. Factor fails with it, unless there are Levels.
	GroupDoubt error
	// Private marks a column that was taken, or computed, from a private table.
	Private bool
	// From is set on a column that a formula has taken or computed from a table.
	// It says whose rows the cells belong to. A typed list has none.
	From *Table
	// Reads names the columns of the source from which a formula computed this one.
	Reads []string
	// Copies, if set, has for each row how often its cell was drawn before in a
	// bootstrap. As categories, the copies of a cell are all different.
	Copies []int32

	source *Column // before any rows were selected

	// Exactly one of these four stores is in use.
	later  *pending
	floats []float64 // NaN is missing
	kind   Kind      // of floats
	codes  []int32   // indices into words; -1 is missing
	words  []string
	cells  []Value
}

// Floats returns a column of numbers, in which NaN is missing. It keeps values.
func Floats(name string, values []float64) *Column { return Measures(name, KindNumber, values) }

// Measures is [Floats] for KindNumber, KindBool (0 and 1) or KindDate (days).
func Measures(name string, kind Kind, values []float64) *Column {
	return &Column{Name: name, floats: values, kind: kind}
}

// Coded returns a column of text whose cells are indices into words, which
// must be distinct. The index -1 is missing. It keeps both slices.
func Coded(name string, codes []int32, words []string) *Column {
	return &Column{Name: name, codes: codes, words: words, kind: KindText}
}

// Texts returns a column of text.
func Texts(name string, texts []string) *Column {
	return Collect(name, texts, Text)
}

// Collect returns the column of cell(item) for each item.
func Collect[T any](name string, items []T, cell func(T) Value) *Column {
	builder := Builder{capacity: len(items)}
	for _, item := range items {
		builder.Append(cell(item))
	}
	return builder.Column(name)
}

// Values returns a column of any scalars.
func Values(name string, cells []Value) *Column {
	return Collect(name, cells, func(v Value) Value { return v })
}

// Named returns a copy of c with that name, whose other fields may then be changed too.
func (c *Column) Named(name string) *Column {
	other := *c
	other.Name = name
	return &other
}

// Source returns the column as it was before any filter, on which its labels and
// its coding are judged. Its rows need not be those of c.
func (c *Column) Source() *Column { return cmp.Or(c.source, c) }

// Roots names the columns of the source on which c rests: those that it reads, or else itself.
func (c *Column) Roots() []string {
	if c.Reads == nil {
		return []string{c.Name}
	}
	return c.Reads
}

// WithSource sets the [Column.Source] of a new column and returns it.
func (c *Column) WithSource(source *Column) *Column {
	c.source = source
	return c
}

// SameCells reports whether two columns are copies of one that is not empty.
func (c *Column) SameCells(other *Column) bool {
	c, other = c.held(), other.held()
	return sameStore(c.floats, other.floats) || sameStore(c.codes, other.codes) || sameStore(c.cells, other.cells)
}

func sameStore[T any](a, b []T) bool { return len(a) > 0 && len(a) == len(b) && &a[0] == &b[0] }

// Labelled sets the heading of a new column and returns it.
func (c *Column) Labelled(label string) *Column {
	c.Label = label
	return c
}

// Value returns c as a Value.
func (c *Column) Value() Value { return Value{kind: KindColumn, parts: c} }

// Heading returns the label, or else the name.
func (c *Column) Heading() string { return cmp.Or(c.Label, c.Name) }

// Len returns the number of cells.
func (c *Column) Len() int {
	if c.later != nil {
		return c.later.rows
	}
	return len(c.floats) + len(c.codes) + len(c.cells)
}

// Kind returns the kind of the cells that are defined: KindText if any is text.
func (c *Column) Kind() Kind { return c.held().kind }

// IsCategorical reports whether c holds categories and not quantities.
func (c *Column) IsCategorical() bool { return c.Kind() == KindText || c.Levels != nil }

// HoldsPValues reports whether the numbers of c are p-values. Where some cells
// are undefined or too small for a float64, only the cells say so.
func (c *Column) HoldsPValues() bool {
	cells := c.held().cells
	first := slices.IndexFunc(cells, func(v Value) bool { return v.kind != KindUndefined })
	return c.Style == StylePValue || first >= 0 && cells[first].style == StylePValue
}

// IsMixed reports whether the cells differ in kind, style or range, as numbers
// with a word among them do.
func (c *Column) IsMixed() bool { return c.held().cells != nil }

// Words lists the distinct texts of a column that holds only text. It may hold
// some that no row has. The caller must not change them.
func (c *Column) Words() []string { return c.held().words }

// Codes returns the cells of a column that holds only text, as indices into
// [Column.Words] with -1 for a missing one, or else nil. The caller must not change them.
func (c *Column) Codes() []int32 { return c.held().codes }

// Labels lists the texts that the column holds before any filter, and its levels.
// The caller must not change them.
func (c *Column) Labels() []string {
	source := c.Source()
	labels := slices.Clip(source.Words())
	seen := map[string]bool{}
	if source.IsMixed() {
		for _, cell := range source.held().cells {
			if cell.kind == KindText && !seen[cell.text] {
				seen[cell.text], labels = true, append(labels, cell.text)
			}
		}
	}
	if c.Levels == nil {
		return labels
	}
	rankOf := c.LevelRanks()
	return append(slices.Clone(c.Levels), slices.DeleteFunc(slices.Clone(labels), func(label string) bool {
		rank, listed := rankOf(label)
		return listed && c.Levels[rank] == label
	})...)
}

// At returns one cell.
func (c *Column) At(row int) Value {
	switch {
	case c.later != nil:
		return c.held().At(row)
	case c.cells != nil:
		if c.Style != StylePlain {
			return c.cells[row].Styled(c.Style)
		}
		return c.cells[row]
	case c.codes != nil:
		if c.codes[row] >= 0 {
			return Text(c.words[c.codes[row]])
		}
	case !math.IsNaN(c.floats[row]):
		return Value{kind: c.kind, style: c.Style, number: wide.New(c.floats[row])}
	}
	return Value{}
}

// Text returns a cell as it was typed, or else as plain text.
func (c *Column) Text(row int) string {
	if c.Origin != nil {
		return c.Origin.Text(row)
	}
	return c.At(row).String()
}

// Printed reads a cell as a printed number, with its precision and any bound.
func (c *Column) Printed(row int) (printed.Number, error) {
	if c.Origin != nil {
		return c.Origin.Printed(row)
	}
	return printed.Parse(c.Text(row))
}

// LevelLabel returns the display text of a level.
// Truth values read as yes and no.
func (c *Column) LevelLabel(level string) string {
	usual := level
	if (level == "true" || level == "false") && c.Kind() == KindBool {
		usual = map[string]string{"true": "Yes", "false": "No"}[level]
	}
	return cmp.Or(c.LevelLabels[level], usual)
}

// Locate returns problem, placed at a cell in its file if it has one. With Text
// and Printed, it lets a column be the [Origin] of another.
func (c *Column) Locate(row int, problem error) error {
	return cmp.Or[Origin](c.Origin, noOrigin{}).Locate(row, problem)
}

// Errorf returns an error about a cell, placed as by [Column.Locate].
func (c *Column) Errorf(row int, format string, args ...any) error {
	return c.Locate(row, fmt.Errorf(format, args...))
}

// Raw returns the cells without a copy or a check, if they are stored as float64.
func (c *Column) Raw() ([]float64, bool) {
	held := c.held()
	return held.floats, held.cells == nil && held.codes == nil && (held == c || held.Doubt == nil)
}

// Floats returns the cells as numbers, with NaN for the undefined ones. It
// refuses text, and numbers beyond float64. The caller must not change them.
func (c *Column) Floats() ([]float64, error) {
	if floats, ok := c.Raw(); ok || c.Ambiguity() != nil {
		return floats, c.Ambiguity()
	}
	floats := make([]float64, c.Len())
	for row := range floats {
		x, err := c.Number(row)
		if err != nil {
			return nil, err
		}
		if !x.FitsFloat() {
			return nil, c.Errorf(row, "%v in column %q is too large or small for this method; take logarithms first", x, c.Name)
		}
		floats[row] = x.Float()
	}
	return floats, nil
}

// Number returns a cell as a number, which is NaN if the cell is undefined.
func (c *Column) Number(row int) (wide.Number, error) {
	cell := c.At(row)
	if x, ok := cell.Number(); ok {
		return x, nil
	}
	if cell.kind == KindUndefined {
		return wide.New(math.NaN()), nil
	}
	advice := ""
	if _, err := time.Parse(time.TimeOnly, cell.text); err == nil {
		advice = fmt.Sprintf("; `numbers: [%s]` reads such times as seconds", c.Name)
	} else if c.Levels != nil && c.Origin != nil {
		advice = fmt.Sprintf("; give its labels numbers with `recode`, or keep the codes of an SPSS or Stata file with `numbers: [%s]`", c.Name)
	} else if c.Origin != nil && !c.IsMixed() {
		advice = "; give its labels numbers with `recode`, or for a test of ranks an order with `levels`"
	}
	return wide.Number{}, c.Errorf(row, "%q in column %q is not a number%s", cell.text, c.Name, advice)
}

// MarkUndefined sets marks[row] for each undefined cell, and returns their number.
func (c *Column) MarkUndefined(marks []bool) (count int) {
	c = c.held()
	for row, x := range c.floats {
		if math.IsNaN(x) {
			marks[row], count = true, count+1
		}
	}
	for row, code := range c.codes {
		if code < 0 {
			marks[row], count = true, count+1
		}
	}
	for row, cell := range c.cells {
		if cell.kind == KindUndefined {
			marks[row], count = true, count+1
		}
	}
	return count
}

// ErrBound is wrapped by the Doubt of a column that holds a bound, such as <5, among its numbers.
var ErrBound = errors.New("a bound, not a number")
