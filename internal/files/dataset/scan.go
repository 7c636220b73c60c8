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

// step reads one field.
type step struct {
	reading
	field      int
	needFloats func() []float64
	needCodes  func() []int32
	texts      *dictionary.Dictionary // of the words, as they are typed

	// Each core has its own copy of the step, for these.
	tally
	floats []float64
	words  dictionary.Batch // that await their codes
	others []int            // the cells of a block that are no bare numbers
}

// read takes the field from a block, whose rows are counted from first.
func (s *step) read(block *grid.Block, first int) {
	cells := block.Column(s.field)
	if s.floats == nil { // there has been no number, and likely is none here
		for i, cell := range cells {
			s.put(first+i, block.Content(cell))
		}
		return
	}
	var seen spelling.Seen
	seen, s.others = spelling.PlainNumbers(block.Bytes, cells, s.allowed, s.floats[first:], s.others[:0])
	s.numbers, s.seen = s.numbers+len(cells)-len(s.others), s.seen|seen
	for _, i := range s.others {
		// Only a cell that loses quotes or padding can still turn out to be a number.
		if content := block.Content(cells[i]); len(content) < int(cells[i].To-cells[i].From) {
			s.put(first+i, content)
		} else {
			dictionary.Put(&s.words, first+i, content)
		}
	}
}

// put takes one cell, without quotes or padding.
func (s *step) put(row int, content []byte) {
	if s.quantities && len(content) > 0 && content[0] <= '9' { // which spares most words a call
		if x, seen, ok := spelling.PlainCell(content, s.allowed); ok {
			if s.floats == nil {
				s.floats = s.needFloats()
			}
			s.floats[row], s.numbers, s.seen = x, s.numbers+1, s.seen|seen
			return
		}
	}
	dictionary.Put(&s.words, row, content)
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
	for field, r := range readings {
		if !r.skip {
			steps = append(steps, step{reading: r, field: field, texts: dictionary.New(len(records)),
				needFloats: once(&fields[field].floats, len(records)), needCodes: once(&fields[field].codes, len(records))})
		}
	}
	var mutex sync.Mutex
	odd := make([]oddRows, (len(records)+chunkRows-1)/chunkRows)
	err := work.Parallel(len(odd), 0, func() func(int) error {
		var block grid.Block
		steps, labels := slices.Clone(steps), totalFinder{field: l.labelField}
		return func(job int) error {
			start, odd := job*chunkRows, &odd[job]
			err := l.Blocks(records[start:min(start+chunkRows, len(records))], len(readings), &block, func() error {
				first := start + block.First
				for i := range steps {
					steps[i].read(&block, first)
				}
				odd.totals = labels.find(odd.totals, &block, first)
				for _, i := range block.Short {
					odd.short = append(odd.short, first+i)
				}
				for _, i := range block.Long {
					if err := l.checkRest(records[first+i], &block, i); err != nil {
						return err
					}
				}
				return nil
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

// checkRest refuses a row, the block's ith, that holds something beyond the last field.
func (l *reader) checkRest(row grid.Row, block *grid.Block, i int) error {
	text := block.Rest(i, len(l.Names))
	for field, next := len(l.Names), 0; next <= len(text.Bytes); field++ {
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
	// A few labels have all appeared within the first rows.
	met := make([]bool, 1+len(texts))
	for row, left := 0, len(texts); left > 0; row++ {
		if code := s.codes[row]; code != 0 && !met[code] {
			tidy := standsFor(code)
			if renumbered[tidy] == 0 {
				s.words = append(s.words, word{texts[code-1], row})
				renumbered[tidy] = int32(len(s.words))
			}
			renumbered[code], met[code], left = renumbered[tidy], true, left-1
		}
	}
	work.Ranges(len(s.codes), func(from, to int) {
		codes := s.codes[from:to]
		for i, code := range codes {
			if code != 0 { // memory that is not written costs nothing
				codes[i] = renumbered[code]
			}
		}
	})
}
