package dataset

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"mkreport/internal/base/english"
	"mkreport/internal/base/memory"
	"mkreport/internal/files/grid"
	"mkreport/internal/files/spelling"
	"mkreport/stats/dictionary"
	"mkreport/stats/work"
)

// chunkRows is the size of the jobs of a scan.
const chunkRows = 1 << 13

// reading says which cells of a field a scan reads as numbers.
type reading struct {
	skip       bool
	quantities bool           // if not, every cell is a word
	allowed    spelling.Marks // the decimal marks that a number may have
}

// scanned holds a field's cells. Each is either a plain number or a word, which
// is any other text.
type scanned struct {
	floats []float64 // nil if there is no plain number
	codes  []int32   // 0 for a plain number, else 1 + an index into words; nil if there is no word
	words  []word    // in order of appearance
	tally
}

// word is a distinct text of a field.
type word struct {
	text  string
	first int // row
}

// tally describes the plain numbers of a field.
type tally struct {
	numbers int
	seen    spelling.Seen
}

// step reads one field of a row, after passing over others.
type step struct {
	reading
	field, skip int
	inline      spelling.Marks // the decimal marks that can stand in a cell without quotes
	needFloats  func() []float64
	needCodes   func() []int32
	texts       *dictionary.Dictionary // of the words, as they are typed

	// Each core has its own copy of the step, for these.
	tally
	floats []float64
	words  dictionary.Batch // that await their codes
}

func (s *step) putNumber(row int, x float64, seen spelling.Seen) {
	if s.floats == nil {
		s.floats = s.needFloats()
	}
	s.floats[row], s.numbers, s.seen = x, s.numbers+1, s.seen|seen
}

// once returns a function that allocates *cells at its first call, so that a column pays only for the stores it uses.
func once[T float64 | int32](cells *[]T, count int) func() []T {
	return sync.OnceValue(func() []T {
		*cells = memory.Make[T](count)
		return *cells
	})
}

// oddRows are the records that a scan notices, by their positions.
type oddRows struct {
	short  []int
	totals []int // labelled as a total or the like
}

// scan reads some fields of the records.
func (l *reader) scan(ctx context.Context, records []grid.Row, readings []reading) ([]scanned, oddRows, error) {
	fields := make([]scanned, len(readings))
	var steps []step
	passed := 0
	for field, r := range readings {
		if r.skip {
			continue
		}
		s := step{reading: r, field: field, skip: field - passed, inline: r.allowed, texts: dictionary.New(len(records)),
			needFloats: once(&fields[field].floats, len(records)), needCodes: once(&fields[field].codes, len(records))}
		if l.Separator == ',' {
			s.inline &^= spelling.Comma
		}
		steps, passed = append(steps, s), field+1
	}
	var mutex sync.Mutex
	odd := make([]oddRows, (len(records)+chunkRows-1)/chunkRows)
	err := work.Parallel(len(odd), 0, func() func(int) error {
		var buffer []byte
		steps, labels := slices.Clone(steps), totalFinder{field: l.labelField}
		return func(job int) error {
			first := job * chunkRows
			err := l.Each(records[first:min(first+chunkRows, len(records))], &buffer, func(i int, text *grid.Text) error {
				next, short := scanRow(text, first+i, steps)
				lacking := 0
				if passed < len(readings) {
					next, lacking = text.Skip(next, len(readings)-passed)
				}
				if short || lacking > 0 {
					odd[job].short = append(odd[job].short, first+i)
				}
				if labels.isTotal(text) {
					odd[job].totals = append(odd[job].totals, first+i)
				}
				if next > len(text.Bytes) {
					return nil
				}
				return l.checkRest(records[first+i], text, next)
			})
			for i := range steps {
				s := &steps[i]
				if s.words.Len() > 0 {
					s.texts.Add(&s.words, s.needCodes())
				}
				mutex.Lock()
				fields[s.field].numbers, fields[s.field].seen = fields[s.field].numbers+s.numbers, fields[s.field].seen|s.seen
				mutex.Unlock()
				s.tally = tally{}
			}
			return cmp.Or(ctx.Err(), err)
		}
	})
	var all oddRows
	if err != nil {
		return nil, all, err
	}
	for _, found := range odd {
		all.short, all.totals = append(all.short, found.short...), append(all.totals, found.totals...)
	}
	return fields, all, inParallel(ctx, len(steps), func(i int) error {
		fields[steps[i].field].listWords(steps[i].texts)
		return nil
	})
}

// scanRow takes the steps in one row. It returns the start of the next cell,
// and whether the row ended too soon.
func scanRow(text *grid.Text, row int, steps []step) (next int, short bool) {
	line, separator := text.Bytes, text.Separator
	for i := range steps {
		s := &steps[i]
		if s.skip > 0 {
			next, _ = text.Skip(next, s.skip)
		}
		if next > len(line) {
			dictionary.Put(&s.words, row, "")
			short = true
			continue
		}
		if s.quantities && next < len(line) && line[next] <= '9' {
			x, length, seen := spelling.PlainNumber(line[next:], s.inline)
			if end := next + length; length > 0 && (end == len(line) || line[end] == separator) {
				s.putNumber(row, x, seen)
				next = end + 1
				continue
			}
		}
		var content []byte
		content, next = text.Cell(next)
		if s.quantities && len(content) > 0 && content[0] <= '9' {
			if x, length, seen := spelling.PlainNumber(content, s.allowed); length > 0 && length == len(content) {
				s.putNumber(row, x, seen)
				continue
			}
		}
		dictionary.Put(&s.words, row, content)
	}
	return next, short
}

// checkRest refuses a row that holds something beyond the last field, from next on.
func (l *reader) checkRest(row grid.Row, text *grid.Text, next int) error {
	for field := len(l.Names); next <= len(text.Bytes); field++ {
		var content []byte
		content, next = text.Cell(next)
		if len(content) > 0 && spelling.Tidy(string(content)) != "" {
			return l.ErrorAt(l.Line(row), field, fmt.Errorf("%q stands beyond the %s of the header on %s; put quotes around a cell that holds the separator, or set `separator` or `header`",
				spelling.Tidy(string(content)), english.Count(len(l.Names), "column"), l.Place(l.Header)))
		}
	}
	return nil
}

// listWords tidies the texts of a field, and numbers them in order of appearance,
// which the cores did not keep.
func (s *scanned) listWords(known *dictionary.Dictionary) {
	texts := known.Texts()
	if len(texts) == 0 {
		return
	}
	var untidy atomic.Bool
	work.Ranges(len(texts), func(from, to int) {
		for i := from; i < to; i++ {
			if tidy := spelling.Tidy(texts[i]); tidy != texts[i] {
				texts[i] = tidy
				untidy.Store(true)
			}
		}
	})
	standsFor := func(code int32) int32 { return code }
	if untidy.Load() {
		tidyCodes := dictionary.Numbers(len(texts), known.Add, func(b *dictionary.Batch, i int) { dictionary.Put(b, i, texts[i]) })
		standsFor = func(code int32) int32 { return tidyCodes[code-1] }
	}
	renumbered := memory.Make[int32](1 + known.Len())
	s.words = memory.Make[word](len(texts))[:0]
	for row, code := range s.codes {
		if code != 0 && renumbered[code] == 0 {
			tidy := standsFor(code)
			if renumbered[tidy] == 0 {
				s.words = append(s.words, word{texts[code-1], row})
				renumbered[tidy] = int32(len(s.words))
			}
			renumbered[code] = renumbered[tidy]
		}
		if code != 0 { // memory that is not written costs nothing
			s.codes[row] = renumbered[code]
		}
	}
}
