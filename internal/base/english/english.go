// Package english writes the small phrases that messages and notes share.
package english

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Count writes a count with its noun: "1 row" or "12,000 rows". The plural adds
// an s, unless it is given.
func Count(n int, noun string, plural ...string) string {
	if n != 1 {
		noun = append(plural, noun+"s")[0]
	}
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits + " " + noun
}

// List joins items as a sentence does: "a, b and c". Of more than most items it
// names the first few and counts the rest, as in "a, b and 7 more".
func List(items []string, most int) string {
	if len(items) > most {
		items = append(slices.Clip(items[:most-1]), strconv.Itoa(len(items)-most+1)+" more")
	}
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// Shorten puts text on one line, and cuts it after most characters.
func Shorten(text string, most int) string {
	text = strings.Join(strings.Fields(text), " ")
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

// Capitalised gives text a capital first letter.
func Capitalised(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// Letters counts from 1 as a, b, … z, aa, ab.
func Letters(n int) (letters string) {
	for ; n > 0; n = (n - 1) / 26 {
		letters = string(rune('a'+(n-1)%26)) + letters
	}
	return letters
}

// OrdinalSuffix returns the "nd" of 2nd, or the "th" of 12th.
func OrdinalSuffix(n int) string {
	if ones := n % 10; 1 <= ones && ones <= 3 && n/10%10 != 1 {
		return [...]string{"st", "nd", "rd"}[ones-1]
	}
	return "th"
}

// HasWord reports whether one of these lower-case words is a run of letters in a name.
func HasWord(name string, words ...string) bool {
	own := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(own, func(word string) bool { return slices.Contains(words, word) })
}
