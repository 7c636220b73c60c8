package result

import "cmp"

// Role says what a column of results holds, so that nothing need read its heading.
// A p-value is told by its [Style].
type Role uint8

// The roles. The limits of an interval follow its estimate in a table.
const (
	NoRole Role = iota
	Estimate
	StandardError
	Statistic
	LowerLimit
	UpperLimit
	Share   // of a whole, such as η²
	Degrees // of freedom, which need not be whole
	MainP   // the p-value to report, in a column that is not named p
)

// As gives a new column a role, and that role's heading unless it has one.
func (c *Column) As(role Role) *Column {
	c.Role = role
	c.Label = cmp.Or(c.Label, [...]string{"", "Estimate", "SE", "Statistic", "Lower limit", "Upper limit", "Share", "df", "p"}[role])
	return c
}

// Term says what a coefficient of a model stands for, in words for display.
type Term struct {
	Name, Label string // of its term: "sex:age", "Sex × Age"
	// Level is its category within that term, and empty if the term has only numbers.
	Level string
	// Reference is the category that Level is compared with, if the term is one factor.
	Reference string
}
