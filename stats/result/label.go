package result

import (
	"fmt"
	"slices"
	"strings"

	"mkreport/internal/base/nearest"
)

// CheckLabel refuses a text that is compared with the column and is none of its
// [Column.Labels], because that slip would quietly select no row, or every row.
// If the column may lack it, only a near miss is refused. The error is to follow
// the column's name.
func (c *Column) CheckLabel(text string, mayLack bool) error {
	labels := c.Labels()
	if slices.Contains(labels, text) {
		return nil
	}
	if i := slices.IndexFunc(labels, func(label string) bool { return strings.EqualFold(label, strings.TrimSpace(text)) }); i >= 0 {
		return fmt.Errorf("has no %q; did you mean %q?", text, labels[i])
	}
	if i := slices.IndexFunc(c.Levels, func(level string) bool { return c.LevelLabels[level] == text }); i >= 0 && text != "" {
		return fmt.Errorf("has no %q; that is how %q is shown, so compare with %[2]q", text, c.Levels[i])
	}
	if mayLack {
		return nil
	}
	return fmt.Errorf("has no %q, in any row or in its `levels`%s", text, nearest.Advice(text, labels))
}
