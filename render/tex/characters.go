package tex

import (
	"slices"
	"strings"
)

// Characters returns, in order, every character that a command can put on the
// page, in every alphabet. A math font should have them all.
func Characters() []rune {
	var all strings.Builder
	all.WriteString("′⏞⏟𝚤𝚥" + noBreakSpace)
	for r := ' '; r <= '~'; r++ {
		all.WriteRune(r)
	}
	tables := letterSymbols + " " + arrowSymbols + " " + textSymbols
	for _, group := range symbolTables {
		tables += " " + group.table
	}
	for _, character := range pairs(tables) {
		all.WriteString(character + negate(character))
	}
	for _, accent := range accentSymbols {
		all.WriteString(accent.spacing + string(accent.combining))
	}
	typed := all.String()
	for _, font := range alphabets {
		if font.alphabet != nil {
			all.WriteString(strings.Map(font.letter, typed))
		}
	}
	characters := []rune(all.String())
	slices.Sort(characters)
	return slices.Compact(characters)
}
