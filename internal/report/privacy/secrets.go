package privacy

import (
	"hash/maphash"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mkreport/stats/result"
)

// Records are the private data of a study.
type Records struct {
	// Sources are the tables as they were read, and Derived all that steps made of them.
	Sources, Derived []*result.Table
	// Levels are the labels that the author has listed as categories.
	Levels []string
	// Names are the study's own. Like a source's headings, they are no secret even if a cell is spelt the same.
	Names []string
	// IsOwnWord reports whether a name is one that methods give to their outputs, such as "low".
	IsOwnWord func(name string) bool
}

// secret is a label or a number that a private table holds.
type secret struct {
	records    int  // that it covers
	identifies bool // a column that holds it does
	display    []string
}

func (s secret) isTelling() bool { return s.identifies || s.records < FewestRecords }

// secrets are those of a study's labels and numbers that some output may hold.
type secrets struct {
	labels  map[string]secret
	lengths []int // of the labels, longest first
	numbers map[float64]secret
	// proseDigits is the length from which a number in a sentence is no count of rows.
	proseDigits int
}

// Unseen returns the screen that withholds, from these values and texts, each
// label and cell that the page's text does not show. It leaves out the rows and
// columns that such a label names.
func (r Records) Unseen(page string, values []result.Value, texts []string) *Screen {
	s := r.gather(values, texts, nil)
	s.forget(page)
	maps.DeleteFunc(s.labels, func(_ string, found secret) bool {
		return slices.ContainsFunc(found.display, func(text string) bool { return strings.Contains(page, text) })
	})
	printed := sync.OnceValue(func() map[float64]bool {
		printed := map[float64]bool{}
		for _, number := range numbersIn(page) {
			printed[number.value] = true
		}
		return printed
	})
	maps.DeleteFunc(s.numbers, func(x float64, found secret) bool {
		return slices.ContainsFunc(found.display, func(text string) bool { return strings.Contains(page, text) }) || printed()[x] || isPrinted(math.Abs(x), printed())
	})
	return &Screen{secrets: s, isOwnWord: r.IsOwnWord}
}

// forget takes out the labels that a text shows, with any shorter ones within them.
func (s secrets) forget(text string) {
	for _, span := range s.labelsIn(text, asKey) {
		label := text[span.start:span.end]
		if _, isSecret := s.labels[label]; isSecret {
			delete(s.labels, label)
			s.forget(label)
		}
	}
}

// isPrinted reports whether x is among the printed numbers, as it is or rounded to three digits or more.
func isPrinted(x float64, printed map[float64]bool) bool {
	for digits := 3; digits <= 17; digits++ {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // a finite number parses
		if printed[rounded] {
			return true
		}
	}
	return false
}

// Telling returns the screen that hides, in these values and texts, each label that covers
// too few records and each value of a column that [Identifies], unless it is
// one of the Levels. It keeps the rows.
func (r Records) Telling(values []result.Value, texts []string) *Screen {
	aliases := map[string]int{}
	s := r.gather(values, texts, aliases)
	for _, level := range r.Levels {
		delete(s.labels, level)
		if x, err := strconv.ParseFloat(level, 64); err == nil {
			delete(s.numbers, x)
		}
	}
	maps.DeleteFunc(s.labels, func(_ string, found secret) bool { return !found.isTelling() })
	maps.DeleteFunc(s.numbers, func(_ float64, found secret) bool { return !found.isTelling() })
	return &Screen{secrets: s, isOwnWord: r.IsOwnWord, aliases: aliases}
}

// gather finds the secrets that the values and texts may hold. The output is
// small and the data may be vast, so it marks the output in a sieve, through
// which each cell of the data then passes once.
func (r Records) gather(values []result.Value, texts []string, aliases map[string]int) secrets {
	s := secrets{labels: map[string]secret{}, numbers: map[float64]secret{}, proseDigits: shortestCode}
	tables, rows := slices.Concat(r.Sources, r.Derived), 0
	if len(tables) == 0 {
		return s
	}
	for _, table := range r.Sources {
		rows += table.Len()
	}
	s.proseDigits = max(shortestCode, len(strconv.Itoa(rows))+2)
	marker := Screen{secrets: s, sieve: new(sieve), aliases: aliases}
	for _, value := range values {
		marker.Value(value)
	}
	for _, text := range texts {
		marker.Code(text)
	}
	var scanned []*result.Column
	for _, table := range tables {
		// A table that repeats its records, as a long one does, adds none.
		weight := min(1, float64(max(rows, 1))/float64(max(table.Len(), 1)))
		for _, column := range table.Columns {
			if column.Unread() { // nothing can have come of it
				continue
			}
			isScanned := slices.ContainsFunc(scanned, column.SameCells)
			if !isScanned {
				scanned = append(scanned, column)
			}
			s.add(column, marker.sieve, weight, isScanned)
		}
	}
	names := r.Names
	for _, table := range r.Sources {
		names = slices.Concat(names, table.Names())
	}
	for _, name := range names {
		delete(s.labels, name)
	}
	for label := range s.labels {
		s.lengths = append(s.lengths, len(label))
	}
	slices.Sort(s.lengths)
	s.lengths = slices.Compact(s.lengths)
	slices.Reverse(s.lengths)
	return s
}

// add takes the cells of a column that pass the sieve. Of a column whose cells
// are scanned already, only the display texts are new.
func (s secrets) add(column *result.Column, sieve *sieve, weight float64, isScanned bool) {
	if isScanned && column.LevelLabels == nil {
		return
	}
	counts := map[result.Value]int{}
	values, isPlain := column.Raw()
	for row, x := range values {
		if sieve.hasNumber(x) && !math.IsNaN(x) {
			counts[column.At(row)]++
		}
	}
	if !isPlain && (column.IsMixed() || slices.ContainsFunc(column.Words(), sieve.hasLabel)) {
		for row := range column.Len() {
			cell := column.At(row)
			if x, isNumber := cell.Number(); isNumber && sieve.hasNumber(x.Float()) || cell.Kind() == result.KindText && sieve.hasLabel(cell.String()) {
				counts[cell]++
			}
		}
	}
	identifies := sync.OnceValue(func() bool { return Identifies(column) })
	for cell, count := range counts {
		update := func(found secret) secret {
			found.records = max(found.records, int(weight*float64(count)))
			// A text is judged by its own count, since a table of look-ups names each place once.
			found.identifies = found.identifies || isAddress(cell.String()) && cell.Kind() == result.KindText || cell.Kind() != result.KindText && identifies()
			if display := column.LevelLabels[cell.String()]; display != "" {
				found.display = append(found.display, display)
			}
			return found
		}
		if x, isNumber := cell.Number(); isNumber {
			s.numbers[x.Float()] = update(s.numbers[x.Float()])
		} else {
			s.labels[cell.String()] = update(s.labels[cell.String()])
		}
	}
}

// sieve is a set that may also hold some members that were never put in it.
type sieve [1 << (sieveBits - 6)]uint64

const (
	sieveBits = 20
	// labelStart is how many of a label's bytes the sieve looks at.
	labelStart = 8
)

var sieveSeed = maphash.MakeSeed()

func (s *sieve) word(hash uint64) (word *uint64, bit uint64) {
	hash = hash * 0x9E3779B97F4A7C15 >> (64 - sieveBits)
	return &s[hash>>6], 1 << (hash & 63)
}

func (s *sieve) put(hash uint64) {
	word, bit := s.word(hash)
	*word |= bit
}

func (s *sieve) has(hash uint64) bool {
	word, bit := s.word(hash)
	return *word&bit != 0
}

func (s *sieve) putNumber(x float64) { s.put(math.Float64bits(math.Abs(x))) }

func (s *sieve) hasNumber(x float64) bool { return s.has(math.Float64bits(math.Abs(x))) }

// putText puts in every label that could begin at a word of the text.
func (s *sieve) putText(text string) {
	for start := range text {
		for end := start + 1; end <= min(start+labelStart, len(text)) && mayPartLabels(text, start); end++ {
			s.put(maphash.String(sieveSeed, text[start:end]))
		}
	}
}

func (s *sieve) hasLabel(label string) bool {
	return label != "" && s.has(maphash.String(sieveSeed, label[:min(len(label), labelStart)]))
}
