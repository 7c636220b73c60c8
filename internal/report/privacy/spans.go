package privacy

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// reading says what a text is, and so which of its words may be labels.
type reading uint8

const (
	// asProse is for a sentence, in which "a" and "no" are only words unless they are quoted.
	asProse reading = iota
	// asKey is for a text that is made of names and labels, such as arm=drug or a formula.
	asKey
)

// span is a stretch of a text, in bytes.
type span struct{ start, end int }

// isBoundary reports whether an offset lies outside any word or number.
func isBoundary(text string, at int) bool {
	if at == 0 || at == len(text) {
		return true
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	isPoint := func(at int) bool {
		return at > 0 && at+1 < len(text) && (text[at] == '.' || text[at] == ',') && isDigit(text[at-1]) && isDigit(text[at+1])
	}
	return (!isWordRune(before) || !isWordRune(after)) && !isPoint(at) && !isPoint(at-1)
}

// mayPartLabels reports whether an offset is a boundary, or a seam within a word at
// which concat may have joined two labels, as in AnnLee or Ann17.
func mayPartLabels(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return unicode.IsLower(before) && unicode.IsUpper(after) || unicode.IsLetter(before) && unicode.IsDigit(after) ||
		unicode.IsDigit(before) && unicode.IsLetter(after) || isBoundary(text, at)
}

// isApart reports whether a stretch could be a label of its own. At a seam, a short one is as likely part of a word.
func isApart(text string, at span) bool {
	if at.end-at.start > 2 {
		return mayPartLabels(text, at.start) && mayPartLabels(text, at.end)
	}
	return isBoundary(text, at.start) && isBoundary(text, at.end)
}

// isWordRune leaves out the scripts that put no space between words.
func isWordRune(r rune) bool {
	return unicode.IsDigit(r) || unicode.IsLetter(r) && (r < 0x0E00 || !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai))
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// labelsIn finds the labels in a text, and of those that overlap the longest.
func (s secrets) labelsIn(text string, read reading) (spans []span) {
	next := 0
	for start := range text {
		if len(s.labels) == 0 || start < next || !mayPartLabels(text, start) {
			continue
		}
		for _, length := range s.lengths {
			_, ok := s.labels[text[start:min(start+length, len(text))]]
			if at := (span{start, start + length}); ok && at.end <= len(text) && isApart(text, at) && standsAsLabel(text, at, read) {
				spans, next = append(spans, at), at.end
				break
			}
		}
	}
	return spans
}

// standsAsLabel tells a label from a word that is spelt the same, such as that of "(missing)".
func standsAsLabel(text string, at span, read reading) bool {
	label := text[at.start:at.end]
	before, _ := utf8.DecodeLastRuneInString(text[:at.start])
	hasLetter, hasDigit := strings.ContainsFunc(label, unicode.IsLetter), strings.ContainsFunc(label, unicode.IsDigit)
	isLowerCase := !strings.ContainsFunc(label, func(r rune) bool { return !unicode.IsLower(r) })
	switch {
	case !hasLetter && len(label) < shortestCode:
		return strings.ContainsRune(`"“=`, before) || read == asKey && before != '('
	case label == text || strings.ContainsRune(`"“=`, before):
		return true
	case isLowerCase:
		return before != '(' && (read == asKey || len(label) > 3)
	}
	return len(label) > 2 || hasDigit || read == asKey && before != '('
}

// number is a number within a text, without its sign.
type number struct {
	span
	value  float64
	digits int
}

// dateAt reads a date at an offset of a text, as days.
func dateAt(text string, at int) (days float64, ok bool) {
	const secondsPerDay = 86400
	end := at + len(time.DateOnly)
	if end > len(text) || text[at+4] != '-' || text[at+7] != '-' {
		return 0, false
	}
	date, err := time.Parse(time.DateOnly, text[at:end])
	return float64(date.Unix() / secondsPerDay), err == nil
}

// numbersIn finds the numbers of a text, which may have commas between their thousands, and its dates, as days.
func numbersIn(text string) (numbers []number) {
	for start := 0; start < len(text); start++ {
		if !isDigit(text[start]) || !isBoundary(text, start) {
			continue
		}
		if days, isDate := dateAt(text, start); isDate {
			numbers = append(numbers, number{span{start, start + len(time.DateOnly)}, days, math.MaxInt})
			start += len(time.DateOnly)
			continue
		}
		end := start + 1
		for !isBoundary(text, end) && (isDigit(text[end]) || text[end] == '.' || text[end] == ',') {
			end++
		}
		plain := strings.ReplaceAll(text[start:end], ",", "")
		if value, err := strconv.ParseFloat(plain, 64); err == nil {
			numbers = append(numbers, number{span{start, end}, value, digitsOf(value)})
		}
		start = end
	}
	return numbers
}

// digitsOf counts the digits of x from the first that is not 0. A round number,
// which has under three significant ones, counts as having none.
func digitsOf(x float64) int {
	digits := strings.TrimLeft(strings.Replace(strconv.FormatFloat(x, 'f', -1, 64), ".", "", 1), "-0")
	if len(strings.TrimRight(digits, "0")) < 3 {
		return 0
	}
	return len(digits)
}
