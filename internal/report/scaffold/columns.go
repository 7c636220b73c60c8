package scaffold

import (
	"fmt"
	"math"
	"slices"

	"mkreport/internal/base/english"
	"mkreport/internal/judge/findings"
	"mkreport/internal/report/privacy"
	"mkreport/stats/result"
)

// role is what a column seems to hold, as the study's comments say it.
type role string

const (
	unclear     role = "unclear: see below"
	nothing     role = "nothing"
	identifying role = "could identify a record, so it is left out"
	rare        role = "categories, left out since one has under five records"
	categories  role = "categories"
	numbers     role = "numbers"
)

const (
	mostGroups = 6
	// More labels than this may well be people or places, and are not listed.
	mostCategories = 12
)

// These words in the names of columns only guide the guess at a first analysis. They keep nothing private.
var (
	keyWords     = []string{"id"}
	groupWords   = []string{"arm", "group", "treatment", "treated", "condition", "trt"}
	outcomeWords = []string{"outcome", "score", "response", "result", "change", "y"}
	eventWords   = []string{"event", "status", "died", "death", "dead", "relapsed", "relapse", "failed"}
	timeWords    = []string{"time", "days", "weeks", "months", "survival", "followup", "futime"}
)

// column is a column of the data, and a guess at what it holds.
type column struct {
	*result.Column
	Holds role
	Doubt string
	// factor has a code for each row, but for a column of many numbers it tells
	// only which are missing, and has just the first levels.
	factor result.Factor
}

// categoriesOf spares a column of many numbers the cost of sorting them.
func categoriesOf(c *result.Column) (result.Factor, error) {
	const glance = 1000
	values, plain := c.Raw()
	if !plain || len(values) <= glance {
		return c.Factor()
	}
	factor, err := result.NewTable(c).Slice(0, glance).Columns[0].Factor()
	if err != nil || len(factor.Levels) <= mostCategories {
		return c.Factor()
	}
	factor.Codes = make([]int32, len(values))
	for row, x := range values {
		if math.IsNaN(x) {
			factor.Codes[row] = -1
		}
	}
	return factor, nil
}

func describe(c *result.Column, isHarmless bool) *column {
	factor, err := categoriesOf(c)
	if err == nil && c.Kind() != result.KindText {
		_, err = c.Floats()
	}
	d := &column{Column: c, factor: factor, Holds: numbers}
	switch count := len(factor.Levels); {
	case err != nil:
		d.Holds, d.Doubt = unclear, findings.Harmless(err.Error())
	case count == 0:
		d.Holds = nothing
	case !isHarmless || d.named(keyWords):
		d.Holds = identifying
	case c.Kind() == result.KindText && !d.fills(d):
		d.Holds = rare
	case c.Kind() != result.KindNumber || d.isBinary() || count <= mostGroups && d.named(groupWords) && d.fills(d):
		d.Holds = categories
	default:
		if code, found := d.missingCode(); found {
			d.Holds, d.Doubt = unclear, fmt.Sprintf("%v in column %q stands far from the rest; if it means no value, write `missing: [%[1]v]`, and either way add the column below", code, c.Name)
		}
	}
	return d
}

// missingCode finds a number such as -99 that lies far outside all the others.
func (c *column) missingCode() (float64, bool) {
	values, _ := c.Floats() // describe has checked them
	for _, code := range [...]float64{-9, -99, -999, -9999, 99, 999, 9999} {
		isNear := func(x float64) bool {
			return x != code && (code < 0 && x < 0 || code == -9 && x > 10 || code > 0 && x > code/5)
		}
		if len(c.factor.Levels) > 2 && slices.Contains(values, code) && !slices.ContainsFunc(values, isNear) {
			return code, true
		}
	}
	return 0, false
}

func (c *column) named(words []string) bool { return english.HasWord(c.Name, words...) }

func (c *column) isBinary() bool {
	return c.Kind() == result.KindBool || slices.Equal(c.factor.Levels, []string{"0", "1"})
}

// isGrouping reports whether the column makes a few groups, none of them small.
func (c *column) isGrouping() bool {
	count := len(c.factor.Levels)
	return c.Holds == categories && 2 <= count && count <= mostGroups && c.fills(c)
}

// fills reports whether c has enough values in each group to describe it.
func (c *column) fills(groups *column) bool {
	sizes := make([]int, len(groups.factor.Levels))
	for row, code := range groups.factor.Codes {
		if code >= 0 && c.factor.Codes[row] >= 0 {
			sizes[code]++
		}
	}
	return slices.Min(sizes) >= privacy.FewestRecords
}

// pairs counts the rows in which both columns have a value.
func (c *column) pairs(other *column) (count int) {
	for row, code := range c.factor.Codes {
		if code >= 0 && other.factor.Codes[row] >= 0 {
			count++
		}
	}
	return count
}

// holdsOnly reports whether each cell of a column of numbers passes a test. A missing one is NaN.
func (c *column) holdsOnly(test func(float64) bool) bool {
	values, err := c.Floats()
	return err == nil && !slices.ContainsFunc(values, func(x float64) bool { return !test(x) })
}
