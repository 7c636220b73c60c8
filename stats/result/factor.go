package result

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"mkreport/internal/base/lists"
)

// Factor is a column seen as categories.
type Factor struct {
	Codes  []int32 // for each row, an index into Levels, or -1 if it is missing
	Levels []string
}

// Factor returns the categories that occur in c. They are in the order of
// c.Levels, or else numbers by value and then texts by code point.
func (c *Column) Factor() (Factor, error) { return c.factor(true) }

// FactorAsMet is [Column.Factor] with the categories in the order in which they first appear.
func (c *Column) FactorAsMet() (Factor, error) { return c.factor(false) }

// factor is Factor, with the categories either in order or as they are met.
func (c *Column) factor(sorted bool) (Factor, error) {
	if err := c.CheckLabels(); err != nil {
		return Factor{}, err
	}
	codes, firsts := c.categories(sorted)
	return Factor{Codes: codes, Levels: lists.Map(firsts, func(row int) string {
		if c.Copies != nil && c.Copies[row] > 0 {
			return fmt.Sprintf("%s (%d)", c.At(row), c.Copies[row]+1)
		}
		return c.At(row).String()
	})}, nil
}

// FirstRows returns the row in which each distinct value first appears, in ascending order.
func (c *Column) FirstRows() []int {
	_, firsts := c.WithCopies(nil).categories(false)
	return firsts
}

// WithCopies returns a column like c whose Copies are these.
func (c *Column) WithCopies(copies []int32) *Column {
	other := *c
	other.Copies = copies
	return &other
}

// Identifies reports whether c names units or their parts, as an identifier of
// pupils does within schools: it holds texts or whole numbers, and none of them is
// in two units. A nil unit makes each row one.
func (c *Column) Identifies(unit *Column) bool {
	if numbers, raw := c.Raw(); raw && slices.ContainsFunc(numbers, func(x float64) bool { return math.Abs(x-math.Trunc(x)) > 0 }) {
		return false
	}
	values := len(c.FirstRows())
	if unit == nil {
		return values == c.Len()
	}
	pairs, err := GroupInAnyOrder(c.Len(), []*Column{c.WithCopies(nil), unit.WithCopies(nil)})
	return err == nil && pairs.Len() == values
}

// CheckLabels returns any doubt that keeps the cells from serving as categories or keys.
func (c *Column) CheckLabels() error {
	if c.Levels != nil {
		return c.Ambiguity()
	}
	return cmp.Or(c.Ambiguity(), c.held().GroupDoubt)
}

// LevelRanks returns the function that finds a category's place among c.Levels.
// A level that is spelt the same is preferred to one of the same value.
func (c *Column) LevelRanks() func(category string) (rank int, ok bool) {
	byText, byKey := make(map[string]int, len(c.Levels)), map[string]int{}
	for rank, level := range c.Levels {
		byText[level] = rank
	}
	return func(category string) (int, bool) {
		if rank, ok := byText[category]; ok {
			return rank, true
		}
		if len(byKey) == 0 {
			for rank, level := range c.Levels {
				byKey[Text(level).Key()] = rank
			}
		}
		rank, ok := byKey[Text(category).Key()]
		return rank, ok
	}
}

// AllLevels lists the categories that c could hold, in order: its levels, or else
// those that occur before any filter.
func (c *Column) AllLevels() []string {
	if c.Levels != nil {
		return c.Levels
	}
	factor, err := c.Source().Factor()
	if err != nil { // the rows in doubt may be among those that are gone
		factor, _ = c.Factor()
	}
	return factor.Levels
}

// Compare orders scalars: numbers by value, then texts by code point, then
// undefined values.
func Compare(a, b Value) int {
	class := func(v Value) int {
		switch v.kind {
		case KindUndefined:
			return 2
		case KindText:
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(class(a), class(b)), a.number.Cmp(b.number), cmp.Compare(a.text, b.text))
}
